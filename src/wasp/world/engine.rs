//! The engine's commands over a world, shared by every implementation.

use super::{Assumption, Assumptions, Class, Group, GroupId, Object, Pos, Side, Unit, UnitId, VehicleId, World};

/// Groups a side, empty ones included. `createGroup` fails beyond it.
pub const GROUP_CAP: usize = 144;

impl World {
    pub fn pos(&self, object: Object<'_>) -> Pos {
        match object {
            Object::Town(town) => town.pos,
            Object::Camp(camp) => camp.pos,
            Object::Unit(unit) => self.unit_pos(unit),
            Object::Vehicle(vehicle) => vehicle.pos,
        }
    }

    /// `side`: the dead and empty vehicles are civilian, and a crewed vehicle follows its first
    /// living crew member.
    pub fn side(&self, object: Object<'_>) -> Side {
        match object {
            Object::Town(_) | Object::Camp(_) => Side::Logic,
            Object::Unit(unit) => self.unit_side(unit),
            Object::Vehicle(vehicle) => {
                let commander = self.crew(vehicle.id).find(|unit| unit.alive && vehicle.alive);
                commander.map_or(Side::Civilian, |unit| self.unit_side(unit))
            }
        }
    }

    pub fn unit_side(&self, unit: &Unit) -> Side {
        if unit.alive { self.group_side(unit.group) } else { Side::Civilian }
    }

    pub fn group_side(&self, group: GroupId) -> Side {
        self.group(group).map_or(Side::Civilian, |group| group.side)
    }

    /// `canMove` of what the unit is in, or of the unit on foot.
    pub fn can_move(&self, unit: &Unit) -> bool {
        unit.vehicle.and_then(|id| self.vehicle(id)).map_or(unit.alive, |vehicle| vehicle.alive && vehicle.can_move)
    }

    pub fn has_player_leader(&self, group: GroupId) -> bool {
        self.leader(group).is_some_and(|leader| leader.player)
    }

    /// `leader`: the first member, even if dead.
    pub fn leader(&self, group: GroupId) -> Option<&Unit> {
        self.members(group).next()
    }

    pub fn living(&self, group: GroupId) -> usize {
        self.members(group).filter(|unit| unit.alive).count()
    }

    /// `allUnits`: the living only.
    pub fn all_units(&self) -> impl Iterator<Item = &Unit> {
        self.units().filter(|unit| unit.alive)
    }

    /// `local`, on the server. A player's body belongs to the player's machine.
    pub fn is_local(&self, unit: &Unit) -> bool {
        !unit.player && self.group(unit.group).is_some_and(|group| group.local)
    }

    pub fn group_count(&self, side: Side) -> usize {
        self.groups().filter(|group| group.side == side).count()
    }

    /// `nearEntities`: never a building, nor a unit inside a vehicle.
    pub fn near<'a>(
        &'a self,
        centre: Pos,
        classes: &[Class],
        radius_m: f32,
        engine: Assumptions,
    ) -> impl Iterator<Item = Object<'a>> {
        // Most scans ask for one or two families, so the others are not walked at all.
        let is_near = move |pos| engine.is_near(pos, centre, radius_m);
        let towns = self.towns.iter_if(Class::Town.is_any(classes)).filter(move |town| is_near(town.pos));
        let camps =
            self.camps.iter_if(Class::Camp.is_any(classes)).filter(move |camp| is_near(camp.pos) && !camp.deleted);
        let units = self
            .units
            .iter_if(Class::Man.is_any(classes))
            .filter(move |unit| is_near(unit.pos) && unit.vehicle.is_none());
        let vehicles = self
            .vehicles()
            .filter(move |it| is_near(it.pos) && it.kind.class().is_any(classes) && !it.kind.is(Class::Building));
        let objects = towns.map(Object::Town).chain(camps.map(Object::Camp)).chain(units.map(Object::Unit));
        objects
            .chain(vehicles.map(Object::Vehicle))
            .filter(move |object| object.is_alive() || engine.has(Assumption::NearFindsCorpses))
    }

    /// Where each man and vehicle is that [`World::near`] could find within about that radius, and that is neither
    /// civilian nor of this side. One list serves many questions, where a scan for each would take time in the square of
    /// the units.
    pub fn foes_around(
        &self,
        side: Side,
        centre: Pos,
        vehicles: &[Class],
        radius_m: f32,
        engine: Assumptions,
    ) -> Vec<Pos> {
        // With room for the rounding in a radius that is a sum of distances.
        let radius_m = (radius_m * 1.01 + 1.0).min(f32::INFINITY);
        let is_hostile = |other: Side| other != side && other != Side::Civilian;
        let mut foes = Vec::new();
        // A base is full of friends, so a man's side is tested before his place.
        for (group, members) in self.groups_with_members() {
            if !is_hostile(group.side) {
                continue;
            }
            for unit in members {
                if unit.vehicle.is_none() && engine.is_near(unit.pos, centre, radius_m) && unit.alive {
                    foes.push(unit.pos);
                }
            }
        }
        for (vehicle, mut crew) in self.vehicles_with_crew() {
            if !engine.is_near(vehicle.pos, centre, radius_m)
                || !vehicle.alive
                || !vehicle.kind.class().is_any(vehicles)
            {
                continue;
            }
            if crew.find(|unit| unit.alive).is_some_and(|unit| is_hostile(self.group_side(unit.group))) {
                foes.push(vehicle.pos);
            }
        }
        foes
    }

    /// Where each living player is.
    pub fn player_places(&self) -> Vec<Pos> {
        self.all_units().filter(|unit| unit.player).map(|unit| self.unit_pos(unit)).collect()
    }

    /// `createGroup`.
    pub fn create_group(&mut self, side: Side) -> Option<GroupId> {
        (self.group_count(side) < GROUP_CAP).then(|| {
            let id = self.next_group_id();
            self.insert_group(Group::new(id, side));
            id
        })
    }

    /// `deleteGroup`. Says whether the group went, which the engine does not.
    pub fn delete_group(&mut self, id: GroupId, engine: Assumptions) -> bool {
        let in_reach = |group: &Group| group.local || engine.has(Assumption::DeleteWorksAnywhere);
        let goes = self.group_with_members(id).is_some_and(|(group, members)| members.is_empty() && in_reach(group));
        if goes {
            self.remove_group(id);
        }
        goes
    }

    /// `deleteVehicle` on a unit. Says whether it went.
    pub fn delete_unit(&mut self, id: UnitId, engine: Assumptions) -> bool {
        let in_reach =
            |unit: &Unit| !unit.player && (self.is_local(unit) || !engine.has(Assumption::DeleteNeedsLocality));
        let goes = self.unit(id).is_some_and(in_reach);
        if goes {
            self.remove_unit(id);
        }
        goes
    }

    /// `deleteVehicle` on a vehicle. Says whether it went.
    pub fn delete_vehicle(&mut self, id: VehicleId, engine: Assumptions) -> bool {
        let goes =
            self.vehicle(id).is_some_and(|vehicle| vehicle.local || !engine.has(Assumption::DeleteNeedsLocality));
        if goes {
            self.remove_vehicle(id);
        }
        goes
    }

    /// `join`. Joining a null group puts the unit into a new one, if its side has room.
    pub fn join(&mut self, unit: UnitId, group: impl Into<Option<GroupId>>, engine: Assumptions) {
        let Some(left) = self.unit(unit).map(|unit| unit.group) else { return };
        let existing = group.into().filter(|&group| self.group(group).is_some());
        let Some(group) = existing.or_else(|| self.create_group(self.group_side(left))) else { return };
        self.transfer(unit, group);
        if engine.has(Assumption::JoinDeletesGroup) && self.size(left) == 0 {
            self.remove_group(left);
        }
    }
}
