//! Changes to an input that need no clue from a run.

use strum::VariantArray;

use super::Input;
use super::maker::Maker;
use super::shape::{DEPTH_MAX, Shape};
use crate::sqf::Sort;
use crate::wasp::model::Function;
use crate::wasp::world::{
    Behaviour, Bunker, GROUP_CAP, Group, GroupId, Kind, Machine, Owner, Side, Unit, UnitId, Value, Vehicle, VehicleId,
};

/// Copies are made until a count reaches a limit, but no further than this.
const ENTITIES_MAX: usize = 330;

impl Maker<'_> {
    pub fn mutate(&mut self, input: &mut Input) {
        match self.rng.below(16) {
            0..6 if !self.lore.is_view && !self.lore.arguments.is_blank() => {
                let mut args = std::mem::take(&mut input.call.args);
                self.change_value(&mut args, &self.lore.arguments, input, 0);
                input.call.args = args;
            }
            0 | 6 | 7 => {
                let sort = self.pick([
                    Sort::Unit,
                    Sort::Unit,
                    Sort::Group,
                    Sort::Vehicle,
                    Sort::Vehicle,
                    Sort::Town,
                    Sort::Camp,
                ]);
                self.of_sort(sort, input);
            }
            1 | 8 => {
                let to = self.position(input);
                self.among_mut(&mut input.places()).into_iter().for_each(|pos| **pos = to);
            }
            2 | 9 => self.change_circumstances(input),
            3 | 10 => {
                let side = self.pick(Side::WARRING);
                let name = self.pick([
                    "wfbe_hq",
                    "wfbe_hq_deployed",
                    "wfbe_teams",
                    "wfbe_teams",
                    "wfbe_structures",
                    "wfbe_commander",
                ]);
                self.change_logic(side, name, input);
            }
            4 | 5 | 12 if self.one_in(2) => self.retune(input),
            11 => {
                let number = self.number();
                let mut numbers: Vec<_> =
                    input.leaves().into_iter().filter(|leaf| leaf.as_number().is_some()).collect();
                self.among_mut(&mut numbers).into_iter().for_each(|leaf| **leaf = number.into());
            }
            _ => self.change_entity(input),
        }
    }

    /// Goes down to some part, and makes that anew, or wrong.
    pub fn change_value(&mut self, value: &mut Value, shape: &Shape, input: &mut Input, depth: usize) {
        let blank = Shape::default();
        if let Value::List(items) = value
            && depth < DEPTH_MAX
            && !self.one_in(6)
        {
            let at = self.rng.below(items.len() + 1);
            let own = shape.items.get(at).filter(|item| !item.is_blank()).or(shape.each.as_deref());
            let like = items.first().filter(|_| shape.items.is_empty()).map(|item| Shape::like(item, &input.world));
            let inner = own.or(like.as_ref()).unwrap_or(&blank);
            match items.get_mut(at) {
                Some(item) => self.change_value(item, inner, input, depth + 1),
                None if self.one_in(2) => items.push(self.value(inner, input, depth + 1)),
                None => drop(items.pop()),
            }
            return;
        }
        *value = match self.rng.below(10) {
            0 => Value::Nil,
            1 => {
                let sort = self.among(Sort::VARIANTS).copied().unwrap_or(Sort::Number);
                self.of_sort(sort, input)
            }
            2 if self.one_in(2) => Value::Null,
            2 => value.as_list().and_then(<[_]>::first).cloned().unwrap_or_else(|| Value::list([value.clone()])),
            _ if shape.is_blank() => self.value(&Shape::like(value, &input.world), input, depth),
            _ => self.value(shape, input, depth),
        };
    }

    fn change_circumstances(&mut self, input: &mut Input) {
        let call = &mut input.call;
        match (self.rng.below(6), call.function) {
            (0..3, Function::GroupsGC) => call.args = self.pick([1.0, 1.0, 2.0, 3.0, 5.0, 7.0]).into(),
            (0..3, Function::Other) if self.lore.can_wait => call.watch = self.watch(),
            (3, _) if self.one_in(3) => call.on = self.pick([Machine::Server, Machine::Headless]),
            (4, _) => input.world.time = (input.world.time + self.number()).max(0.0),
            _ => call.seed = self.rng.below(1000) as u32,
        }
    }

    /// One of the fields in which the world keeps a logic's variable.
    pub fn change_logic(&mut self, side: Side, name: &str, input: &mut Input) {
        let mut logic = input.world.sides.remove(&side).unwrap_or_default();
        let is_cleared = self.one_in(5);
        logic.vars.unset(name);
        match name {
            "wfbe_hq" => logic.hq = (!is_cleared).then(|| self.vehicle(input)),
            "wfbe_hq_deployed" => logic.hq_deployed = !is_cleared && !logic.hq_deployed,
            "wfbe_commander" => logic.commander = (!is_cleared).then(|| self.group(input)),
            "wfbe_teams" if is_cleared => logic.teams.clear(),
            "wfbe_teams" => logic.teams.push((!self.one_in(8)).then(|| self.group(input))),
            _ if is_cleared => logic.structures.clear(),
            _ => logic.structures.push(self.vehicle(input)),
        }
        if is_cleared && !self.one_in(3) {
            logic.vars.set(name, Value::Nil);
        }
        input.world.sides.insert(side, logic);
    }

    pub fn owner(&mut self) -> Option<Owner> {
        if self.one_in(6) { self.pick([None, Some(Owner::Neutral)]) } else { self.pick(Side::WARRING).as_owner() }
    }

    pub fn bunker(&mut self) -> Bunker {
        self.pick([Bunker::Alive, Bunker::Dead, Bunker::Deleted, Bunker::Unset])
    }

    fn change_entity(&mut self, input: &mut Input) {
        let (world, field) = (&mut input.world, self.rng.below(8));
        let ride = self.among(&world.vehicles).filter(|_| !self.one_in(4)).map(|it| it.id);
        // A crowd comes last, and its members are alike.
        let (units, groups) = (world.units.len().min(8), world.groups.len().min(8));
        match self.rng.below(8) {
            0..3 => self.among_mut(&mut world.units[..units]).into_iter().for_each(|unit| match field {
                0 | 1 => unit.alive ^= true,
                2 | 3 => unit.player ^= true,
                4 => unit.behaviour = self.among(Behaviour::VARIANTS).copied().unwrap_or_default(),
                5 => (unit.playable, unit.damage) = (self.one_in(2), self.pick([None, Some(0.5), Some(0.9)])),
                _ => unit.vehicle = ride,
            }),
            3..6 => self.among_mut(&mut world.vehicles).into_iter().for_each(|hull| match field {
                0..3 => hull.alive ^= true,
                3 | 4 => hull.local ^= true,
                5 => hull.kind = self.among(Kind::VARIANTS).copied().unwrap_or_default(),
                6 => hull.speed = self.number(),
                _ => (hull.can_move, hull.damage) = (self.one_in(2), self.pick([None, Some(0.5), Some(0.9)])),
            }),
            6 => self.among_mut(&mut world.groups[..groups]).into_iter().for_each(|group| match field {
                0..3 => group.local ^= true,
                3..6 => group.side = self.side(),
                _ => (group.waypoints, group.current_waypoint) = (self.pick([1, 2, 3]), self.pick([1, 2, 3])),
            }),
            _ => self.among_mut(&mut world.camps).into_iter().for_each(|camp| match field {
                0..4 => camp.owner = self.owner(),
                4..7 => camp.bunker = self.bunker(),
                _ => camp.deleted ^= true,
            }),
        }
    }

    /// Makes that many more of something, to bring a count to a limit.
    pub fn multiply(&mut self, copies: usize, input: &mut Input) {
        if input.size() + copies > ENTITIES_MAX {
            return;
        }
        let kind = self.rng.below(if copies > 30 { 1 } else { 4 });
        let world = &input.world;
        let (group, unit) = (self.among(&world.groups).cloned(), self.among(&world.units).cloned());
        let vehicle = self.among(&world.vehicles).cloned();
        match (kind, group, unit, vehicle) {
            (0 | 1, Some(group), ..) => {
                (0..copies.min(GROUP_CAP)).for_each(|_| copy_group(&group, copies <= 30, input))
            }
            (2, _, Some(unit), _) => (0..copies).for_each(|_| {
                let id = UnitId(input.unused_name("unit"));
                input.world.units.push(Unit { id, ..unit.clone() });
            }),
            (.., Some(vehicle)) => (0..copies.min(30)).for_each(|_| {
                let id = VehicleId(input.unused_name("vehicle"));
                input.world.vehicles.push(Vehicle { id, ..vehicle.clone() });
            }),
            _ => {}
        }
    }
}

/// A copy of a listed team is listed too.
fn copy_group(group: &Group, with_members: bool, input: &mut Input) {
    let id = GroupId(input.unused_name("group"));
    input.world.groups.push(Group { id, ..group.clone() });
    let members: Vec<Unit> =
        input.world.units.iter().filter(|unit| with_members && unit.group == group.id).take(2).cloned().collect();
    for member in members {
        let own = UnitId(input.unused_name("unit"));
        input.world.units.push(Unit { id: own, group: id, ..member });
    }
    input
        .world
        .sides
        .values_mut()
        .filter(|logic| logic.teams.contains(&Some(group.id)))
        .for_each(|logic| logic.teams.push(Some(id)));
}
