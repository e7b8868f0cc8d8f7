//! Changes to an input that need no clue from a run.

use strum::VariantArray;

use super::Input;
use super::generator::InputGenerator;
use crate::search::index::{DEPTH_MAX, Shape};
use crate::wasp::model::Function;
use crate::wasp::scripts::Sort;
use crate::wasp::world::{
    Behaviour, Bunker, GROUP_CAP, Group, GroupId, Kind, Machine, Owner, Preset, Side, Unit, UnitId, Value, Vehicle,
    VehicleId, WorldSpec,
};

/// Copies are made until a count reaches a limit, but no further than this.
const ENTITIES_MAX: usize = 330;
/// A crowd comes last in its list, and its members are alike, so only the first few entities are worth changing.
const DISTINCT_MAX: usize = 8;
const EARLIER_CALLS_MAX: usize = 5;

impl InputGenerator<'_> {
    pub fn mutate(&mut self, input: &mut Input) {
        match self.choices.below(16) {
            0..6 if self.hints.has_free_arguments(&input.call) && !self.hints.arguments.is_blank() => {
                self.change_arguments(input)
            }
            0 | 6 | 7 => {
                let sort = self.choices.pick([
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
                if let Some(pos) = self.choices.among_mut(&mut input.places()) {
                    **pos = to;
                }
            }
            2 | 9 => self.change_circumstances(input),
            3 | 10 => {
                let side = self.choices.pick(Side::WARRING);
                let name = self.choices.pick([
                    "wfbe_hq",
                    "wfbe_hq_deployed",
                    "wfbe_teams",
                    "wfbe_teams",
                    "wfbe_structures",
                    "wfbe_commander",
                ]);
                self.change_logic(side, name, input);
            }
            4 | 5 | 12 if self.choices.one_in(2) => self.retune(input),
            11 => {
                let number = self.number();
                let mut numbers: Vec<_> =
                    input.leaves().into_iter().filter(|leaf| leaf.as_number().is_some()).collect();
                if let Some(leaf) = self.choices.among_mut(&mut numbers) {
                    **leaf = number.into();
                }
            }
            _ => self.change_entity(input),
        }
    }

    /// Adds a few calls to the end of the series, with the same arguments or with others.
    pub fn call_again(&mut self, input: &mut Input) {
        let keeps_arguments = self.choices.one_in(2);
        for _ in 0..self.choices.pick([1, 1, 2, 3, 4]).min(EARLIER_CALLS_MAX - input.earlier_calls.len()) {
            input.earlier_calls.push(input.call.clone());
            if !keeps_arguments && self.hints.has_free_arguments(&input.call) {
                input.call.args = self.value(&self.hints.arguments, input, 0);
            }
        }
    }

    fn change_arguments(&mut self, input: &mut Input) {
        let mut args = std::mem::take(&mut input.call.args);
        self.change_value(&mut args, &self.hints.arguments, input, 0);
        input.call.args = args;
    }

    /// Goes down to some part, and makes that anew, or wrong.
    pub fn change_value(&mut self, value: &mut Value, shape: &Shape, input: &mut Input, depth: usize) {
        let blank = Shape::default();
        if let Value::List(items) = value
            && depth < DEPTH_MAX
            && !self.choices.one_in(6)
        {
            let at = self.choices.below(items.len() + 1);
            let own = shape.items.get(at).filter(|item| !item.is_blank()).or(shape.each.as_deref());
            let like = items.first().filter(|_| shape.items.is_empty()).map(|item| Shape::like(item, &input.world));
            let inner = own.or(like.as_ref()).unwrap_or(&blank);
            match items.get_mut(at) {
                Some(item) => self.change_value(item, inner, input, depth + 1),
                None if self.choices.one_in(2) => items.push(self.value(inner, input, depth + 1)),
                None => drop(items.pop()),
            }
            return;
        }
        *value = match self.choices.below(10) {
            0 => Value::Nil,
            1 => {
                let sort = self.choices.among(Sort::VARIANTS).copied().unwrap_or(Sort::Number);
                self.of_sort(sort, input)
            }
            2 if self.choices.one_in(2) => Value::Null,
            2 => value.as_list().and_then(<[_]>::first).cloned().unwrap_or_else(|| Value::list([value.clone()])),
            _ if shape.is_blank() => self.value(&Shape::like(value, &input.world), input, depth),
            _ => self.value(shape, input, depth),
        };
    }

    fn change_circumstances(&mut self, input: &mut Input) {
        let call = &mut input.call;
        match (self.choices.below(6), call.function) {
            (0..3, Function::GroupsGC) => call.args = self.choices.pick([1.0, 1.0, 2.0, 3.0, 5.0, 7.0]).into(),
            (0..3, Function::Other) if self.hints.can_wait => call.watch = self.watch(),
            (3, _) if self.choices.one_in(3) => call.on = self.choices.pick([Machine::Server, Machine::Headless]),
            (3, _) if self.hints.lobby_eighths > 0 => {
                input.world.defaults = self.choices.pick([Preset::Lobby, Preset::Fallback])
            }
            (4, _) => input.world.time = (input.world.time + self.number()).max(0.0),
            _ => call.seed = self.choices.below(1000) as u32,
        }
    }

    /// One of the fields in which the world keeps a logic's variable.
    pub fn change_logic(&mut self, side: Side, name: &str, input: &mut Input) {
        let mut logic = input.world.sides.remove(&side).unwrap_or_default();
        let is_cleared = self.choices.one_in(5);
        logic.vars.unset(name);
        match name {
            "wfbe_hq" => logic.hq = (!is_cleared).then(|| self.vehicle(input)),
            "wfbe_hq_deployed" => logic.hq_deployed = !is_cleared && !logic.hq_deployed,
            "wfbe_commander" => logic.commander = (!is_cleared).then(|| self.group(input)),
            "wfbe_teams" if is_cleared => logic.teams.clear(),
            "wfbe_teams" => logic.teams.push((!self.choices.one_in(8)).then(|| self.group(input))),
            _ if is_cleared => logic.structures.clear(),
            _ => logic.structures.push(self.vehicle(input)),
        }
        if is_cleared && !self.choices.one_in(3) {
            logic.vars.set(name, Value::Nil);
        }
        input.world.sides.insert(side, logic);
    }

    pub fn owner(&mut self) -> Option<Owner> {
        if self.choices.one_in(6) {
            self.choices.pick([None, Some(Owner::Neutral)])
        } else {
            self.choices.pick(Side::WARRING).as_owner()
        }
    }

    pub fn bunker(&mut self) -> Bunker {
        self.choices.pick([Bunker::Alive, Bunker::Dead, Bunker::Deleted, Bunker::Unset])
    }

    fn change_entity(&mut self, input: &mut Input) {
        match self.choices.below(8) {
            0..3 => self.change_unit(&mut input.world),
            3..6 => self.change_vehicle(&mut input.world),
            6 => self.change_group(&mut input.world),
            _ => self.change_camp(&mut input.world),
        }
    }

    fn change_unit(&mut self, world: &mut WorldSpec) {
        let count = world.units.len().min(DISTINCT_MAX);
        let Some(unit) = self.choices.among_mut(&mut world.units[..count]) else { return };
        match self.choices.below(8) {
            0 | 1 => unit.alive ^= true,
            2 | 3 => unit.player ^= true,
            4 => unit.behaviour = self.choices.among(Behaviour::VARIANTS).copied().unwrap_or_default(),
            5 => {
                unit.playable = self.choices.one_in(2);
                unit.damage = self.damage();
            }
            _ if self.choices.one_in(4) => unit.vehicle = None,
            _ => unit.vehicle = self.choices.among(&world.vehicles).map(|vehicle| vehicle.id),
        }
    }

    fn change_vehicle(&mut self, world: &mut WorldSpec) {
        let Some(vehicle) = self.choices.among_mut(&mut world.vehicles) else { return };
        match self.choices.below(8) {
            0..3 => vehicle.alive ^= true,
            3 | 4 => vehicle.local ^= true,
            5 => vehicle.kind = self.choices.among(Kind::VARIANTS).copied().unwrap_or_default(),
            6 => vehicle.speed = self.number(),
            _ => {
                vehicle.can_move = self.choices.one_in(2);
                vehicle.damage = self.damage();
            }
        }
    }

    fn change_group(&mut self, world: &mut WorldSpec) {
        let count = world.groups.len().min(DISTINCT_MAX);
        let Some(group) = self.choices.among_mut(&mut world.groups[..count]) else { return };
        match self.choices.below(8) {
            0..3 => group.local ^= true,
            3..6 => group.side = self.side(),
            _ => {
                group.waypoints = self.choices.pick([1, 2, 3]);
                group.current_waypoint = self.choices.pick([1, 2, 3]);
            }
        }
    }

    fn change_camp(&mut self, world: &mut WorldSpec) {
        let Some(camp) = self.choices.among_mut(&mut world.camps) else { return };
        match self.choices.below(8) {
            0..4 => camp.owner = self.owner(),
            4..7 => camp.bunker = self.bunker(),
            _ => camp.deleted ^= true,
        }
    }

    fn damage(&mut self) -> Option<f32> {
        self.choices.pick([None, Some(0.5), Some(0.9)])
    }

    /// Makes that many more of something, to bring a count to a limit.
    pub fn multiply(&mut self, copies: usize, input: &mut Input) {
        if input.size() + copies > ENTITIES_MAX {
            return;
        }
        let kind = self.choices.below(if copies > 30 { 1 } else { 4 });
        let world = &input.world;
        let group = self.choices.among(&world.groups).cloned();
        let unit = self.choices.among(&world.units).cloned();
        let vehicle = self.choices.among(&world.vehicles).cloned();
        match (kind, group, unit, vehicle) {
            (0 | 1, Some(group), ..) => {
                for _ in 0..copies.min(GROUP_CAP) {
                    copy_group(&group, copies <= 30, input);
                }
            }
            (2, _, Some(unit), _) => {
                for _ in 0..copies {
                    let id = UnitId(input.unused_name("unit"));
                    input.world.units.push(Unit { id, ..unit.clone() });
                }
            }
            (.., Some(vehicle)) => {
                for _ in 0..copies.min(30) {
                    let id = VehicleId(input.unused_name("vehicle"));
                    input.world.vehicles.push(Vehicle { id, ..vehicle.clone() });
                }
            }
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
    for logic in input.world.sides.values_mut() {
        if logic.teams.contains(&Some(group.id)) {
            logic.teams.push(Some(id));
        }
    }
}
