//! Writes what scripts did to the engine's entities and globals back into the world.

use strum::VariantArray;

use super::load::{BUNKER, CAMP_FIELDS, TOWN_FIELDS};
use super::values::world_side;
use super::{Mirror, Thing};
use crate::engine::{Engine, EntityRef, Family, MachineId};
use crate::sqf::{GlobalSlot, Halt, Handle, Symbol, Value};
use crate::wasp::world::{
    self, Behaviour, Bunker, CampId, Group, GroupId, Kind, Name, Owner, Side, TownId, Unit, UnitId, Vehicle, VehicleId,
};

/// The properties that a world keeps, each as a variable with `@` before its name.
pub(super) const KEPT_PROPERTIES: [&str; 4] = ["fuel", "dir", "velocity", "locked"];
const CLASS_BYTES_MAX: usize = 256;

/// What the world cannot hold, in words.
pub type Leftovers = Vec<String>;

impl Mirror {
    /// Brings the world up to date with the journal.
    pub fn read_back(&mut self) -> Result<Leftovers, Halt> {
        let leftovers = self.read_back_entities()?;
        for (slot, value) in
            self.changed_globals().into_iter().filter(|(slot, _)| Engine::namespace_name(*slot).is_none())
        {
            let name = self.engine.vm.symbols.key(slot.name).clone();
            let value = self.export(&value)?;
            if !self.holds(self.world.vars.stored(&name), &value) {
                self.world.vars.set(&name, value);
            }
        }
        Ok(leftovers)
    }

    /// All but the globals.
    pub(super) fn read_back_entities(&mut self) -> Result<Leftovers, Halt> {
        self.engine.here = self.caller;
        self.engine.close_journal()?;
        self.world.time = self.engine.clock.time();
        let mut leftovers = Vec::new();
        self.read_entities(&mut leftovers)?;
        for (entity, name) in self.changed_variables() {
            self.read_variable(entity, name, &mut leftovers)?;
        }
        Ok(leftovers)
    }

    /// The caller's globals that were assigned, or whose arrays were changed in place.
    pub(super) fn changed_globals(&self) -> Vec<(GlobalSlot, Value)> {
        let is_assigned = |slot| self.engine.journal.iter().any(|journal| journal.globals.contains(&slot));
        let changed =
            self.engine.vm.globals.touched().filter(|&(slot, value)| is_assigned(slot) || is_changed_array(value));
        changed.filter(|(slot, _)| self.caller.has(*slot)).map(|(slot, value)| (slot, value.clone())).collect()
    }

    pub(super) fn changed_variables(&self) -> Vec<(EntityRef, Symbol)> {
        let Some(journal) = &self.engine.journal else { return Vec::new() };
        let was_changed = |&&(entity, name): &&(EntityRef, Symbol)| {
            !journal.variables.contains(&(entity, name))
                && self.engine.entities.variable(entity, self.caller, name).is_some_and(is_changed_array)
        };
        let changed = journal.variables.iter().chain(journal.shared_arrays.iter().filter(was_changed));
        changed.copied().filter(|&(entity, _)| !self.engine.entities.is_gone(entity)).collect()
    }

    /// Whether the stored value is that one, once what is gone is null.
    fn holds(&self, stored: Option<&world::Value>, value: &world::Value) -> bool {
        stored.cloned().is_some_and(|mut stored| {
            self.world.nullify(&mut stored);
            stored == *value
        })
    }

    fn read_entities(&mut self, leftovers: &mut Leftovers) -> Result<(), Halt> {
        let changed = self.engine.journal.iter().flat_map(|journal| &journal.entities);
        let mut changed: Vec<(EntityRef, Thing)> =
            changed.filter_map(|&entity| Some((entity, self.thing(entity)?))).collect();
        // A unit needs its group and its vehicle to be there first.
        changed.sort_by_key(|&(entity, _)| match entity {
            EntityRef::Group(_) => 0,
            EntityRef::Object(handle) => 1 + usize::from(self.engine.entities.unit(handle).is_some()),
        });
        for &(entity, thing) in
            changed.iter().filter(|(entity, _)| !self.things.contains_key(entity)).collect::<Vec<_>>()
        {
            self.add_to_world(entity, thing.name(), leftovers);
        }
        let (gone, present): (Vec<_>, Vec<_>) =
            changed.into_iter().partition(|&(entity, _)| self.engine.entities.is_gone(entity));
        for (entity, thing) in present {
            match entity {
                EntityRef::Group(handle) => self.read_group(handle, GroupId(thing.name())),
                EntityRef::Object(handle) => self.read_object(handle, thing, leftovers)?,
            }
        }
        for (_, thing) in gone.into_iter().rev() {
            self.remove_from_world(thing, leftovers);
        }
        Ok(())
    }

    fn add_to_world(&mut self, entity: EntityRef, name: Name, leftovers: &mut Leftovers) {
        if let EntityRef::Group(_) = entity {
            // Its id is used up even if it has gone again.
            self.world.next_group_id();
        }
        if self.engine.entities.is_gone(entity) {
            return;
        }
        let is_added = match entity {
            EntityRef::Group(handle) => self.add_group(handle, GroupId(name)),
            EntityRef::Object(handle) => self.add_unit_or_vehicle(handle, name),
        };
        match is_added {
            Some(()) => self.register(Thing::Entity(name), entity),
            None => leftovers.push(format!("makes {name}, which is of no side that fights")),
        }
    }

    fn add_group(&mut self, handle: Handle, id: GroupId) -> Option<()> {
        let group = self.engine.entities.group(handle)?;
        let side = world_side(group.side).filter(|side| side.as_owner().is_some())?;
        self.world.insert_group(Group { local: group.owner == MachineId::SERVER, ..Group::new(id, side) });
        Some(())
    }

    fn add_unit_or_vehicle(&mut self, handle: Handle, name: Name) -> Option<()> {
        let position = self.engine.entities.position(handle)?.into();
        if let Some(unit) = self.engine.entities.unit(handle) {
            let group = self.world.group(GroupId(self.thing(EntityRef::Group(unit.group))?.name()))?.id;
            self.world.insert_unit(Unit::new(UnitId(name), group, position));
            return Some(());
        }
        let class = self.engine.entities.object(handle)?.class.clone();
        let is_of_kind = |kind: &&Kind| class.descends_from(&self.engine.class_named(&kind.class().to_string()));
        // A narrower kind comes after the one that it is of.
        let kind = Kind::VARIANTS.iter().rev().find(is_of_kind).copied().filter(|_| class.family != Family::Unknown);
        let mut vehicle = Vehicle::new(VehicleId(name), kind.unwrap_or(Kind::Building), position);
        vehicle.vars.set("@class", &class.name[..class.name.floor_char_boundary(CLASS_BYTES_MAX)]);
        self.world.insert_vehicle(vehicle);
        Some(())
    }

    fn remove_from_world(&mut self, thing: Thing, leftovers: &mut Leftovers) {
        self.entities.remove(&thing);
        let name = thing.name();
        match (thing, self.world.object(name)) {
            (Thing::Bunker(camp), _) => {
                self.world.camp_mut(camp).into_iter().for_each(|camp| camp.bunker = Bunker::Deleted)
            }
            (Thing::Logic(_), _) | (_, Some(world::Object::Town(_))) => leftovers.push(format!("deletes {name}")),
            (_, Some(world::Object::Camp(_))) => {
                self.world.camp_mut(CampId(name)).into_iter().for_each(|camp| camp.deleted = true)
            }
            (_, Some(world::Object::Unit(_))) => self.world.remove_unit(UnitId(name)),
            (_, Some(world::Object::Vehicle(_))) => self.world.remove_vehicle(VehicleId(name)),
            (_, None) => self.world.remove_group(GroupId(name)),
        }
    }

    fn read_group(&mut self, handle: Handle, id: GroupId) {
        if let Some((own, group)) = self.engine.entities.group(handle).zip(self.world.group_mut(id)) {
            group.waypoints = own.waypoints.len().try_into().unwrap_or(u16::MAX);
            group.current_waypoint = own.current_waypoint.try_into().unwrap_or(u16::MAX);
        }
    }

    fn read_object(&mut self, handle: Handle, thing: Thing, leftovers: &mut Leftovers) -> Result<(), Halt> {
        let name = thing.name();
        let Some(object) = self.engine.entities.object(handle) else { return Ok(()) };
        let position = self.engine.entities.position(handle).unwrap_or_default().into();
        let (is_alive, damage) = (object.is_alive, object.damage);
        let kept = object.properties.changes().filter(|(property, _)| KEPT_PROPERTIES.contains(property));
        let properties: Vec<(String, Value)> =
            kept.map(|(property, value)| (format!("@{property}"), value.clone())).collect();
        if let Some(own) = object.unit {
            self.read_place_of_unit(own, UnitId(name), leftovers);
        }
        if let Some(unit) = self.world.unit_mut(UnitId(name)) {
            unit.pos = if unit.vehicle.is_none() { position } else { unit.pos };
            unit.damage = if unit.damage() == damage { unit.damage } else { Some(damage) };
            unit.alive = is_alive;
        } else if let Some(vehicle) = self.world.vehicle_mut(VehicleId(name)) {
            vehicle.pos = position;
            vehicle.damage = if vehicle.damage() == damage { vehicle.damage } else { Some(damage) };
            vehicle.alive = is_alive;
        } else {
            self.read_fixture(thing, position, damage, leftovers);
        }
        for (property, value) in properties {
            let value = self.export(&value)?;
            self.store(thing, &property, value, leftovers);
        }
        Ok(())
    }

    fn read_place_of_unit(&mut self, own: crate::engine::Unit, id: UnitId, leftovers: &mut Leftovers) {
        let group = self.thing(EntityRef::Group(own.group)).map(|group| GroupId(group.name()));
        match group.filter(|&group| self.world.group(group).is_some()) {
            Some(group) => self.world.transfer(id, group),
            None => leftovers.push(format!("puts {id} into a group of no side that fights")),
        }
        let vehicle =
            own.seat.and_then(|(vehicle, _)| self.thing(vehicle.into())).map(|vehicle| VehicleId(vehicle.name()));
        self.world.seat(id, vehicle.filter(|&vehicle| self.world.vehicle(vehicle).is_some()));
        let behaviour = Behaviour::VARIANTS.iter().find(|&&it| <&str>::from(it) == <&str>::from(own.behaviour));
        if let Some((unit, &behaviour)) = self.world.unit_mut(id).zip(behaviour) {
            unit.behaviour = behaviour;
        }
    }

    /// A town, a camp, a bunker or a side's logic.
    fn read_fixture(&mut self, thing: Thing, position: world::Pos, damage: f32, leftovers: &mut Leftovers) {
        let home = match thing {
            Thing::Entity(name) => self.world.object(name).map(|object| self.world.pos(object)),
            Thing::Bunker(camp) => self.world.camp(camp).map(|camp| camp.pos),
            Thing::Logic(_) => Some(world::Pos::default()),
        };
        if home != Some(position) {
            leftovers.push(format!("moves {} to {position}", thing.name()));
        }
        match thing {
            Thing::Bunker(camp) if damage == 1.0 => {
                self.world.camp_mut(camp).into_iter().for_each(|camp| camp.bunker = Bunker::Dead)
            }
            _ if damage > 0.0 => leftovers.push(format!("damages {} to {damage}", thing.name())),
            _ => {}
        }
    }

    fn read_variable(&mut self, entity: EntityRef, symbol: Symbol, leftovers: &mut Leftovers) -> Result<(), Halt> {
        let name = self.engine.vm.symbols.key(symbol).clone();
        let machines =
            if let EntityRef::Group(_) = entity { vec![MachineId::SERVER, self.headless] } else { vec![self.caller] };
        for machine in machines {
            let Some(value) = self.engine.entities.variable(entity, machine, symbol).cloned() else { continue };
            let value = self.export(&value)?;
            match (self.thing(entity), entity) {
                (Some(thing), EntityRef::Group(_)) if machine == self.headless => {
                    let id = GroupId(thing.name());
                    let is_held =
                        self.world.group(id).is_none_or(|group| self.holds(group.headless_vars.stored(&name), &value));
                    self.world
                        .group_mut(id)
                        .filter(|_| !is_held)
                        .into_iter()
                        .for_each(|it| it.headless_vars.set(&name, value.clone()));
                }
                (Some(thing), _) => self.store(thing, &name, value, leftovers),
                (None, _) => {
                    leftovers.push(format!("sets {name} of {} to {value}", self.label(entity).unwrap_or_default()))
                }
            }
        }
        Ok(())
    }

    fn store(&mut self, thing: Thing, name: &str, value: world::Value, leftovers: &mut Leftovers) {
        let stored = match thing {
            Thing::Entity(entity) => self.store_on_entity(entity, name, &value),
            Thing::Logic(side) => self.store_on_logic(side, name, &value),
            Thing::Bunker(_) => None,
        };
        if stored.is_none() {
            leftovers.push(format!("sets {name} of {} to {value}", thing.name()));
        }
    }

    /// `None` if the world cannot hold it.
    fn store_on_entity(&mut self, entity: Name, name: &str, value: &world::Value) -> Option<()> {
        let owner = || if value.is_nil() { Some(None) } else { value.as_number().and_then(Owner::from_id).map(Some) };
        match self.world.object(entity) {
            Some(world::Object::Town(_)) if TOWN_FIELDS.contains(&name) => {
                let town = self.world.town_mut(TownId(entity))?;
                match name {
                    "sideid" => town.owner = owner()?,
                    "supplyvalue" if value.is_nil() || value.as_number().is_some() => town.supply = value.as_number(),
                    _ => return None,
                }
            }
            Some(world::Object::Camp(_)) if name == "sideid" => self.world.camp_mut(CampId(entity))?.owner = owner()?,
            Some(world::Object::Camp(_)) if CAMP_FIELDS.contains(&name) => {
                let is_same_bunker = name == BUNKER && value.as_name() == Some(Thing::Bunker(CampId(entity)).name());
                return is_same_bunker.then_some(());
            }
            _ if self.holds(self.world.vars_of(entity)?.stored(name), value) => {}
            _ => self.world.set_var(entity, name, value.clone()),
        }
        Some(())
    }

    fn store_on_logic(&mut self, side: Side, name: &str, value: &world::Value) -> Option<()> {
        let logic = self.world.logic_or_new(side);
        let names = || value.as_list().map(|items| items.iter().map(world::Value::as_name));
        match name {
            "wfbe_hq" => logic.hq = value.as_name().map(VehicleId),
            "wfbe_hq_deployed" => logic.hq_deployed = value.as_bool()?,
            "wfbe_commander" => logic.commander = value.as_name().map(GroupId),
            "wfbe_teams" => logic.teams = names()?.map(|team| team.map(GroupId)).collect(),
            "wfbe_structures" => logic.structures = names()?.flatten().map(VehicleId).collect(),
            _ => logic.vars.set(name, value.clone()),
        }
        Some(())
    }
}

fn is_changed_array(value: &Value) -> bool {
    matches!(value, Value::Array(array) if array.was_changed())
}
