//! The live world: its tables, and the writes that keep them consistent.

use indexmap::IndexMap;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::{
    Camp, CampId, Class, Config, Group, GroupId, HEADLESS_CLIENTS, Name, Owner, Pos, Setting, Side, SideLogic,
    THREE_WAY, Town, TownId, Unit, UnitId, Value, Vars, Vehicle, VehicleId,
};

/// Starts the id of a group that `createGroup` makes.
pub const NEW_GROUP_PREFIX: &str = "new-group-";

/// And that of a unit that `createUnit` makes.
pub const NEW_UNIT_PREFIX: &str = "new-unit-";

pub const NEW_VEHICLE_PREFIX: &str = "new-vehicle-";

/// Keeps engine order, and is shared between copies of a world until one of them writes.
pub(super) type Table<T> = Arc<IndexMap<Name, T, foldhash::fast::FixedState>>;

/// A copy is cheap, so each implementation gets its own.
#[derive(Clone, Debug, Default)]
pub struct World {
    /// Mission time in seconds.
    pub time: f32,
    pub vars: Vars,
    /// The collector's own locals that outlive a pass.
    pub collector: Vars,
    pub config: Arc<Config>,
    pub(super) towns: Table<Town>,
    pub(super) camps: Table<Camp>,
    pub(super) groups: Table<Group>,
    pub(super) units: Table<Unit>,
    pub(super) vehicles: Table<Vehicle>,
    pub(super) sides: Arc<BTreeMap<Side, SideLogic>>,
    /// The members of each group and the crew of each vehicle, in order.
    rosters: Table<Vec<UnitId>>,
    /// Only ever rises, so that a new group never takes the id of a deleted one.
    groups_created: usize,
}

/// Anything that has a position.
#[derive(Clone, Copy, Debug)]
pub enum Object<'a> {
    Town(&'a Town),
    Camp(&'a Camp),
    Unit(&'a Unit),
    Vehicle(&'a Vehicle),
}

impl<'a> Object<'a> {
    pub fn as_camp(self) -> Option<&'a Camp> {
        if let Object::Camp(camp) = self { Some(camp) } else { None }
    }

    pub fn name(self) -> Name {
        match self {
            Object::Town(town) => town.id.0,
            Object::Camp(camp) => camp.id.0,
            Object::Unit(unit) => unit.id.0,
            Object::Vehicle(vehicle) => vehicle.id.0,
        }
    }

    pub fn class(self) -> Class {
        match self {
            Object::Town(_) => Class::Town,
            Object::Camp(_) => Class::Camp,
            Object::Unit(_) => Class::Man,
            Object::Vehicle(vehicle) => vehicle.kind.class(),
        }
    }

    pub fn is_alive(self) -> bool {
        match self {
            Object::Town(_) | Object::Camp(_) => true,
            Object::Unit(unit) => unit.alive,
            Object::Vehicle(vehicle) => vehicle.alive,
        }
    }
}

macro_rules! tables {
    ($($table:ident: $entity:ty, $id:ty, $get:ident, $get_mut:ident;)*) => {
        impl World {$(
            pub fn $table(&self) -> impl ExactSizeIterator<Item = &$entity> + Clone {
                self.$table.values()
            }

            pub fn $get(&self, id: $id) -> Option<&$entity> {
                self.$table.get(&id.0)
            }

            pub fn $get_mut(&mut self, id: $id) -> Option<&mut $entity> {
                let index = self.$table.get_index_of(&id.0)?;
                Some(&mut Arc::make_mut(&mut self.$table)[index])
            }
        )*}
    };
}

tables! {
    towns: Town, TownId, town, town_mut;
    camps: Camp, CampId, camp, camp_mut;
    groups: Group, GroupId, group, group_mut;
    units: Unit, UnitId, unit, unit_mut;
    vehicles: Vehicle, VehicleId, vehicle, vehicle_mut;
}

impl World {
    pub fn setting(&self, setting: Setting) -> f32 {
        self.vars.get(setting.name()).and_then(Value::as_number).unwrap_or(setting.fallback())
    }

    pub fn is_three_way(&self) -> bool {
        self.vars.get(THREE_WAY) == Some(&Value::Bool(true))
    }

    pub fn logic(&self, side: Side) -> Option<&SideLogic> {
        self.sides.get(&side)
    }

    pub fn logic_mut(&mut self, side: Side) -> Option<&mut SideLogic> {
        Arc::make_mut(&mut self.sides).get_mut(&side)
    }

    pub fn logic_or_new(&mut self, side: Side) -> &mut SideLogic {
        Arc::make_mut(&mut self.sides).entry(side).or_default()
    }

    /// The side's HQ, even as a wreck.
    pub fn hq(&self, side: Side) -> Option<&Vehicle> {
        self.vehicle(self.logic(side)?.hq?)
    }

    pub fn is_hq(&self, vehicle: VehicleId) -> bool {
        self.sides.values().any(|logic| logic.hq == Some(vehicle))
    }

    /// The side's listed teams that still exist.
    pub fn teams(&self, side: Side) -> impl Iterator<Item = &Group> {
        self.logic(side).into_iter().flat_map(|logic| &logic.teams).filter_map(|&team| self.group(team?))
    }

    /// Appends the group to the side's teams.
    pub fn enlist(&mut self, side: Side, group: GroupId) {
        self.logic_mut(side).into_iter().for_each(|logic| logic.teams.push(Some(group)));
    }

    /// The group of the side's human commander.
    pub fn commander(&self, side: Side) -> Option<&Group> {
        self.group(self.logic(side)?.commander?)
    }

    pub fn headless_clients(&self) -> impl Iterator<Item = GroupId> {
        let listed = self.vars.get(HEADLESS_CLIENTS).and_then(Value::as_list).unwrap_or_default();
        listed.iter().filter_map(Value::as_name).map(GroupId)
    }

    /// Gives a town and its camps to a new owner.
    pub fn hand_over(&mut self, id: TownId, owner: Option<Owner>) {
        let Some(town) = self.town_mut(id) else { return };
        town.owner = owner;
        if town.camps_listed {
            let camps = Arc::make_mut(&mut self.camps).values_mut();
            camps.filter(|camp| camp.town == id && !camp.deleted).for_each(|camp| camp.owner = owner);
        }
    }

    /// `allGroups`: a fresh list, which deletions do not disturb.
    pub fn group_ids(&self) -> Vec<GroupId> {
        self.groups().map(|group| group.id).collect()
    }

    pub fn structures(&self, side: Side) -> impl Iterator<Item = &Vehicle> {
        self.logic(side).into_iter().flat_map(|logic| &logic.structures).filter_map(|&id| self.vehicle(id))
    }

    /// The entries of the town's list of camps, deleted ones included.
    pub fn camps_of(&self, town: TownId) -> impl Iterator<Item = &Camp> + Clone {
        self.camps().filter(move |camp| camp.town == town)
    }

    /// `units`: the dead included.
    pub fn members(&self, group: GroupId) -> impl Iterator<Item = &Unit> + Clone {
        self.roster(group.0).iter().filter_map(|&id| self.unit(id))
    }

    pub fn size(&self, group: GroupId) -> usize {
        self.roster(group.0).len()
    }

    /// `crew`: the dead included.
    pub fn crew(&self, vehicle: VehicleId) -> impl Iterator<Item = &Unit> + Clone {
        self.roster(vehicle.0).iter().filter_map(|&id| self.unit(id))
    }

    fn roster(&self, of: Name) -> &[UnitId] {
        self.rosters.get(&of).map_or(&[], Vec::as_slice)
    }

    pub fn object(&self, name: Name) -> Option<Object<'_>> {
        (self.units.get(&name).map(Object::Unit))
            .or_else(|| self.vehicles.get(&name).map(Object::Vehicle))
            .or_else(|| self.towns.get(&name).map(Object::Town))
            .or_else(|| self.camps.get(&name).filter(|camp| !camp.deleted).map(Object::Camp))
    }

    /// Whether a reference by this name is not null.
    pub fn exists(&self, name: Name) -> bool {
        self.object(name).is_some() || self.groups.contains_key(&name)
    }

    pub fn names(&self) -> impl Iterator<Item = Name> {
        let places = self.towns.keys().chain(self.camps.keys());
        places.chain(self.groups.keys()).chain(self.units.keys()).chain(self.vehicles.keys()).copied()
    }

    pub fn entity_count(&self) -> usize {
        self.towns.len() + self.camps.len() + self.groups.len() + self.units.len() + self.vehicles.len()
    }

    /// Turns each reference to something that is gone into a null.
    pub fn nullify(&self, value: &mut Value) {
        value.map_leaves(&mut |leaf| {
            if leaf.as_name().is_some_and(|name| !self.exists(name) && Side::of_logic(name).is_none()) {
                *leaf = Value::Null;
            }
        });
    }

    /// A name that starts with `prefix` and belongs to nothing.
    pub fn unused_name(&self, prefix: &str, first_number: usize) -> Name {
        let mut number = first_number;
        while self.exists(Name::numbered(prefix, number)) {
            number += 1;
        }
        Name::numbered(prefix, number)
    }

    pub(super) fn next_group_id(&mut self) -> GroupId {
        self.groups_created += 1;
        GroupId(self.unused_name(NEW_GROUP_PREFIX, self.groups_created))
    }

    /// Heeds no cap, unlike `createGroup`.
    pub fn insert_group(&mut self, group: Group) {
        Arc::make_mut(&mut self.groups).insert(group.id.0, group);
    }

    pub fn insert_vehicle(&mut self, vehicle: Vehicle) {
        Arc::make_mut(&mut self.vehicles).insert(vehicle.id.0, vehicle);
    }

    pub fn insert_unit(&mut self, unit: Unit) {
        self.enrol(unit.group.0, unit.id);
        if let Some(vehicle) = unit.vehicle {
            self.enrol(vehicle.0, unit.id);
        }
        Arc::make_mut(&mut self.units).insert(unit.id.0, unit);
    }

    pub(super) fn remove_unit(&mut self, id: UnitId) {
        let Some(unit) = Arc::make_mut(&mut self.units).shift_remove(&id.0) else { return };
        self.strike_off(unit.group.0, id);
        if let Some(vehicle) = unit.vehicle {
            self.strike_off(vehicle.0, id);
        }
    }

    /// Whoever is aboard is left standing where the vehicle was.
    pub(super) fn remove_vehicle(&mut self, id: VehicleId) {
        for rider in self.roster(id.0).to_vec() {
            self.seat(rider, None);
        }
        Arc::make_mut(&mut self.vehicles).shift_remove(&id.0);
    }

    pub(super) fn remove_group(&mut self, id: GroupId) {
        for member in self.roster(id.0).to_vec() {
            self.remove_unit(member);
        }
        Arc::make_mut(&mut self.groups).shift_remove(&id.0);
    }

    /// Makes the unit the group's last member.
    pub(super) fn transfer(&mut self, id: UnitId, group: GroupId) {
        let Some(unit) = self.unit_mut(id).filter(|unit| unit.group != group) else { return };
        let left = std::mem::replace(&mut unit.group, group);
        self.strike_off(left.0, id);
        self.enrol(group.0, id);
    }

    /// Puts the unit in the vehicle's last seat, or on foot where it is.
    pub fn seat(&mut self, id: UnitId, vehicle: Option<VehicleId>) {
        let Some(here) = self.unit(id).map(|unit| self.unit_pos(unit)) else { return };
        let Some(unit) = self.unit_mut(id).filter(|unit| unit.vehicle != vehicle) else { return };
        unit.pos = here;
        if let Some(left) = std::mem::replace(&mut unit.vehicle, vehicle) {
            self.strike_off(left.0, id);
        }
        if let Some(boarded) = vehicle {
            self.enrol(boarded.0, id);
        }
    }

    pub fn unit_pos(&self, unit: &Unit) -> Pos {
        unit.vehicle.and_then(|id| self.vehicle(id)).map_or(unit.pos, |vehicle| vehicle.pos)
    }

    fn enrol(&mut self, roster: Name, unit: UnitId) {
        Arc::make_mut(&mut self.rosters).entry(roster).or_default().push(unit);
    }

    fn strike_off(&mut self, roster: Name, unit: UnitId) {
        let rosters = Arc::make_mut(&mut self.rosters);
        let Some(units) = rosters.get_mut(&roster) else { return };
        units.retain(|&listed| listed != unit);
        if units.is_empty() {
            rosters.swap_remove(&roster);
        }
    }
}
