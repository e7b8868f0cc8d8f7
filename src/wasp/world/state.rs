//! The live world: its tables, and what is read from them.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::rosters::Manned;
use super::table::{Row, Table};
use super::{
    Camp, CampId, Class, Config, Group, GroupId, HEADLESS_CLIENTS, Name, Owner, Pos, Preset, Setting, Side, SideLogic,
    THREE_WAY, Town, TownId, Unit, UnitId, Value, Vars, Vehicle, VehicleId,
};

/// Starts the id of a group that `createGroup` makes.
pub const NEW_GROUP_PREFIX: &str = "new-group-";

/// And that of a unit that `createUnit` makes.
pub const NEW_UNIT_PREFIX: &str = "new-unit-";

pub const NEW_VEHICLE_PREFIX: &str = "new-vehicle-";

/// A copy is cheap, so each implementation gets its own.
#[derive(Clone, Debug, Default)]
pub struct World {
    /// Mission time in seconds.
    pub time: f32,
    pub vars: Vars,
    /// The collector's own locals that outlive a pass.
    pub collector: Vars,
    /// With the lobby's defaults: those of `vars` that only stand for them. A mission has its own in their place.
    pub(super) lobby_vars: Option<Vars>,
    config: Option<Rc<Config>>,
    pub(super) towns: Table<Town>,
    pub(super) camps: Table<Camp>,
    pub(super) groups: Table<Manned<Group>>,
    pub(super) units: Table<Unit>,
    pub(super) vehicles: Table<Manned<Vehicle>>,
    sides: Option<Rc<BTreeMap<Side, SideLogic>>>,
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
    ($($table:ident $(.$inner:ident)?: $entity:ty, $id:ty, $get:ident, $get_mut:ident;)*) => {$(
        impl Row for $entity {
            fn name(&self) -> &Name {
                &self.id.0
            }
        }

        impl World {
            pub fn $table(&self) -> impl Iterator<Item = &$entity> + Clone {
                self.$table.iter()$(.map(|row| &row.$inner))?
            }

            #[inline]
            pub fn $get(&self, id: $id) -> Option<&$entity> {
                self.$table.get(&id.0)$(.map(|row| &row.$inner))?
            }

            pub fn $get_mut(&mut self, id: $id) -> Option<&mut $entity> {
                self.$table.get_mut(&id.0)$(.map(|row| &mut row.$inner))?
            }
        }
    )*};
}

tables! {
    towns: Town, TownId, town, town_mut;
    camps: Camp, CampId, camp, camp_mut;
    groups.entity: Group, GroupId, group, group_mut;
    units: Unit, UnitId, unit, unit_mut;
    vehicles.entity: Vehicle, VehicleId, vehicle, vehicle_mut;
}

impl World {
    pub fn config(&self) -> &Config {
        static NONE: Config = Config::Class(Vec::new());
        self.config.as_deref().unwrap_or(&NONE)
    }

    pub(super) fn set_config(&mut self, config: &Config) {
        self.config = (*config != Config::default()).then(|| Rc::new(config.clone()));
    }

    pub(super) fn sides(&self) -> &BTreeMap<Side, SideLogic> {
        self.sides.as_deref().unwrap_or(const { &BTreeMap::new() })
    }

    #[inline(always)]
    pub fn setting(&self, setting: Setting) -> f32 {
        self.vars.get(setting.name()).and_then(Value::as_number).unwrap_or(setting.fallback())
    }

    pub fn preset(&self) -> Preset {
        if self.lobby_vars.is_some() { Preset::Lobby } else { Preset::Fallback }
    }

    /// Whether the variable holds the models' idea of a lobby default, and not a value that the world was given.
    pub fn is_lobby_default(&self, name: &str) -> bool {
        let default = self.lobby_vars.as_ref().and_then(|defaults| defaults.stored(name));
        default.is_some() && default == self.vars.stored(name)
    }

    /// For a world that was rebuilt from the other's variables, and then given a value for one of them.
    pub fn take_defaults_of(&mut self, other: &World, except: &str) {
        self.lobby_vars = other.lobby_vars.clone();
        self.lobby_vars.iter_mut().for_each(|defaults| defaults.unset(except));
    }

    pub fn is_three_way(&self) -> bool {
        self.vars.get(THREE_WAY) == Some(&Value::Bool(true))
    }

    pub fn logic(&self, side: Side) -> Option<&SideLogic> {
        self.sides().get(&side)
    }

    pub fn logic_mut(&mut self, side: Side) -> Option<&mut SideLogic> {
        Rc::make_mut(self.sides.as_mut()?).get_mut(&side)
    }

    pub fn logic_or_new(&mut self, side: Side) -> &mut SideLogic {
        Rc::make_mut(self.sides.get_or_insert_default()).entry(side).or_default()
    }

    /// The side's HQ, even as a wreck.
    pub fn hq(&self, side: Side) -> Option<&Vehicle> {
        self.vehicle(self.logic(side)?.hq?)
    }

    pub fn is_hq(&self, vehicle: VehicleId) -> bool {
        self.sides().values().any(|logic| logic.hq == Some(vehicle))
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
            for camp in self.camps_of(id).filter(|camp| !camp.deleted).map(|camp| camp.id).collect::<Vec<_>>() {
                self.camp_mut(camp).into_iter().for_each(|camp| camp.owner = owner);
            }
        }
    }

    pub fn structures(&self, side: Side) -> impl Iterator<Item = &Vehicle> {
        self.logic(side).into_iter().flat_map(|logic| &logic.structures).filter_map(|&id| self.vehicle(id))
    }

    /// The entries of the town's list of camps, deleted ones included.
    pub fn camps_of(&self, town: TownId) -> impl Iterator<Item = &Camp> + Clone {
        self.camps().filter(move |camp| camp.town == town)
    }

    pub fn object(&self, name: Name) -> Option<Object<'_>> {
        (self.units.get(&name).map(Object::Unit))
            .or_else(|| self.vehicle(VehicleId(name)).map(Object::Vehicle))
            .or_else(|| self.towns.get(&name).map(Object::Town))
            .or_else(|| self.camps.get(&name).filter(|camp| !camp.deleted).map(Object::Camp))
    }

    /// Whether a reference by this name is not null.
    pub fn exists(&self, name: Name) -> bool {
        self.object(name).is_some() || self.groups.get(&name).is_some()
    }

    /// Whether the name is taken, if only by a deleted camp.
    pub fn has_name(&self, name: Name) -> bool {
        self.exists(name) || self.camps.get(&name).is_some()
    }

    pub fn names(&self) -> impl Iterator<Item = Name> {
        let places = self.towns.iter().map(Row::name).chain(self.camps.iter().map(Row::name));
        let forces = self.groups.iter().map(Row::name).chain(self.units.iter().map(Row::name));
        places.chain(forces).chain(self.vehicles.iter().map(Row::name)).copied()
    }

    pub fn entity_count(&self) -> usize {
        self.towns.len() + self.camps.len() + self.groups.len() + self.units.len() + self.vehicles.len()
    }

    /// Whether the value refers to something that is gone.
    pub fn is_dangling(&self, value: &Value) -> bool {
        matches!(*value, Value::Ref(name) if !self.exists(name) && Side::of_logic(name).is_none())
    }

    /// Turns each reference to something that is gone into a null.
    pub fn nullify(&self, value: &mut Value) {
        value.map_leaves(&mut |leaf| {
            if self.is_dangling(leaf) {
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

    pub fn next_group_id(&mut self) -> GroupId {
        self.groups_created += 1;
        GroupId(self.unused_name(NEW_GROUP_PREFIX, self.groups_created))
    }

    #[inline]
    pub fn unit_pos(&self, unit: &Unit) -> Pos {
        unit.vehicle.and_then(|id| self.vehicle(id)).map_or(unit.pos, |vehicle| vehicle.pos)
    }
}
