//! Makes the engine's entities those of a world. Only what differs from the last world is touched.

use std::rc::Rc;

use super::{Mirror, Thing};
use crate::engine::{self, Class, EntityRef, MachineId, Object, Properties, Seat, Vector, Waypoint};
use crate::sqf::{Handle, Value};
use crate::wasp::world::{
    self, Bunker, Camp, Group, Kind, NEW_VEHICLE_PREFIX, Name, Owner, Side, SideLogic, Town, Unit, Vars, Vehicle, World,
};

pub(super) const BUNKER: &str = "wfbe_camp_bunker";
/// The variables that are typed fields of the world.
pub(super) const TOWN_FIELDS: [&str; 5] = ["sideid", "name", "supplyvalue", "startingsupplyvalue", "camps"];
pub(super) const CAMP_FIELDS: [&str; 4] = ["sideid", "town", "wfbe_flag", BUNKER];

impl Mirror {
    pub(super) fn load(&mut self, world: &World) {
        let old = std::mem::replace(&mut self.world, world.clone());
        self.remove_missing(&old, world);
        self.add_new(&old, world);
        for (group, members) in world.groups_with_members() {
            let is_same =
                old.group(group.id) == Some(group) && old.members(group.id).map(|it| it.id).eq(members.map(|it| it.id));
            if !is_same {
                self.update_group(old.group(group.id), group, world);
            }
        }
        for unit in
            world.units().filter(|&unit| old.unit(unit.id) != Some(unit) || old.is_local(unit) != world.is_local(unit))
        {
            self.update_unit(old.unit(unit.id), unit, world);
        }
        for vehicle in world.vehicles() {
            if old.vehicle(vehicle.id) != Some(vehicle) {
                self.update_vehicle(old.vehicle(vehicle.id), vehicle);
            }
            if !old.crew(vehicle.id).map(|unit| unit.id).eq(world.crew(vehicle.id).map(|unit| unit.id)) {
                self.seat_crew(vehicle, world);
            }
        }
        self.update_places(&old, world);
        self.update_logics(&old, world);
        self.update_globals(&old, world);
        self.engine.restart_journal();
    }

    fn remove_missing(&mut self, old: &World, world: &World) {
        for name in old.names().filter(|&name| !world.exists(name)) {
            for thing in [Thing::Entity(name), Thing::Bunker(world::CampId(name))] {
                self.remove(thing);
            }
        }
        self.engine.entities.forget_deleted();
    }

    fn remove(&mut self, thing: Thing) {
        match self.entities.remove(&thing) {
            Some(EntityRef::Object(handle)) => self.engine.remove_object(handle),
            Some(EntityRef::Group(handle)) => self.engine.remove_group(handle, false),
            None => {}
        }
    }

    /// In the order in which the models' scans list them.
    fn add_new(&mut self, old: &World, world: &World) {
        for town in world.towns().filter(|town| old.town(town.id).is_none()) {
            self.add_object(Thing::Entity(town.id.0), world::Class::Town, town.pos.into());
        }
        for camp in world.camps().filter(|camp| !camp.deleted && !old.exists(camp.id.0)) {
            self.add_object(Thing::Entity(camp.id.0), world::Class::Camp, camp.pos.into());
        }
        for group in world.groups().filter(|group| old.group(group.id).is_none()) {
            let new = engine::Group::new(group.id.0.as_str().into(), group.side.into(), MachineId::SERVER);
            let handle = self.engine.entities.add_group(new);
            self.register(Thing::Entity(group.id.0), EntityRef::Group(handle));
        }
        for unit in world.units().filter(|unit| old.unit(unit.id).is_none()) {
            self.add_object(Thing::Entity(unit.id.0), world::Class::Man, unit.pos.into());
        }
        for vehicle in world.vehicles().filter(|vehicle| old.vehicle(vehicle.id).is_none()) {
            self.add_object(Thing::Entity(vehicle.id.0), vehicle.kind.class(), vehicle.pos.into());
        }
    }

    /// The world's kinds, hung into the game's tree.
    fn class(&mut self, kind: world::Class) -> Rc<Class> {
        let index = kind as usize;
        self.classes.resize(self.classes.len().max(index + 1), None);
        let class = self.classes[index].get_or_insert_with(|| {
            let name = kind.to_string();
            let parent = match kind {
                world::Class::Man => "CAManBase",
                world::Class::Ambulance => "Car",
                world::Class::CommandCentre => "Building",
                world::Class::Town | world::Class::Camp => "LocationLogic",
                _ => &name,
            };
            self.engine.kind_class(&name, parent)
        });
        class.clone()
    }

    fn add_object(&mut self, thing: Thing, kind: world::Class, position: Vector) {
        let mut object = Object::new(thing.name().as_str().into(), self.class(kind), position, MachineId::SERVER);
        object.is_listed = matches!(thing, Thing::Entity(_));
        let handle = self.engine.entities.add_object(object);
        self.register(thing, handle.into());
    }

    pub(super) fn add_logics(&mut self) {
        for side in Side::WARRING {
            self.add_object(Thing::Logic(side), world::Class::Logic, Vector::default());
        }
    }

    fn owner(&self, is_local: bool) -> MachineId {
        if is_local { MachineId::SERVER } else { self.headless }
    }

    fn update_group(&mut self, old: Option<&Group>, group: &Group, world: &World) {
        let handle = self.object(group.id.0);
        let owner = self.owner(group.local);
        let units = world.members(group.id).map(|unit| self.object(unit.id.0)).collect();
        if let Some(own) = self.engine.entities.group_mut(handle) {
            own.side = group.side.into();
            own.owner = owner;
            own.units = units;
            own.waypoints.resize(group.waypoints.into(), Waypoint::default());
            own.current_waypoint = group.current_waypoint.into();
        }
        let entity = EntityRef::Group(handle);
        self.update_variables(entity, MachineId::SERVER, old.map(|old| &old.vars), &group.vars, &[]);
        self.update_variables(entity, self.headless, old.map(|old| &old.headless_vars), &group.headless_vars, &[]);
    }

    fn update_unit(&mut self, old: Option<&Unit>, unit: &Unit, world: &World) {
        let handle = self.object(unit.id.0);
        let group = self.object(unit.group.0);
        // A player's machine is none of those that a call can run on.
        let owner = if unit.player { MachineId::ELSEWHERE } else { self.owner(world.is_local(unit)) };
        if unit.vehicle.is_none() {
            self.engine.leave_seat(handle);
            self.engine.entities.move_to(handle, unit.pos.into());
        }
        if let Some(object) = self.engine.entities.object_mut(handle) {
            object.owner = owner;
            object.is_alive = unit.alive;
            object.damage = unit.damage();
            let own = object.unit.get_or_insert(engine::Unit::in_group(group));
            own.group = group;
            own.is_player = unit.player;
            own.is_playable = unit.playable;
            own.behaviour = <&str>::from(unit.behaviour).parse().unwrap_or_default();
        }
        self.update_variables(handle.into(), self.caller, old.map(|old| &old.vars), &unit.vars, &[]);
    }

    fn update_vehicle(&mut self, old: Option<&Vehicle>, vehicle: &Vehicle) {
        let handle = self.object(vehicle.id.0);
        let owner = self.owner(vehicle.local);
        // A script made it in an earlier call, so its class says more than its kind.
        let made_as = vehicle.vars.get("@class").and_then(world::Value::as_text);
        let class = match made_as.filter(|_| vehicle.id.0.as_str().starts_with(NEW_VEHICLE_PREFIX)) {
            Some(name) => self.engine.class_named(name),
            None => self.class(vehicle.kind.class()),
        };
        self.engine.entities.move_to(handle, vehicle.pos.into());
        if let Some(object) = self.engine.entities.object_mut(handle) {
            object.class = class;
            object.owner = owner;
            object.is_alive = vehicle.alive;
            object.damage = vehicle.damage();
            object.speed_kmh = vehicle.speed;
            object.can_move = vehicle.can_move;
        }
        self.update_variables(handle.into(), self.caller, old.map(|old| &old.vars), &vehicle.vars, &[]);
    }

    /// The world has a crew in order, so the first drives, the second guns and the third commands.
    fn seat_crew(&mut self, vehicle: &Vehicle, world: &World) {
        let handle = self.object(vehicle.id.0);
        let seats = [Seat::Driver, Seat::Gunner, Seat::Commander]
            .into_iter()
            .skip(usize::from(vehicle.kind == Kind::StaticWeapon));
        for (unit, seat) in world.crew(vehicle.id).zip(seats.chain(std::iter::repeat(Seat::Cargo))) {
            let unit = self.object(unit.id.0);
            self.engine.leave_seat(unit);
            self.engine.entities.seat(unit, handle, seat);
        }
    }

    fn update_places(&mut self, old: &World, world: &World) {
        let mut has_new_camps = false;
        for camp in world.camps().filter(|&camp| old.camp(camp.id) != Some(camp)) {
            has_new_camps |= old.camp(camp.id).is_none();
            if !camp.deleted {
                self.update_camp(old.camp(camp.id), camp);
            }
        }
        for town in world.towns().filter(|&town| has_new_camps || old.town(town.id) != Some(town)) {
            self.update_town(old.town(town.id), town, world);
        }
    }

    fn update_town(&mut self, old: Option<&Town>, town: &Town, world: &World) {
        let handle = self.object(town.id.0);
        self.engine.entities.move_to(handle, town.pos.into());
        self.update_variables(handle.into(), self.caller, old.map(|old| &old.vars), &town.vars, &TOWN_FIELDS);
        let camps = || Value::array(world.camps_of(town.id).map(|camp| Value::Object(self.object(camp.id.0))));
        let fields = [
            owner_id(town.owner),
            Some(town.name().into()),
            town.supply.map(Value::from),
            Some(town.starting_supply.into()),
            town.camps_listed.then(camps),
        ];
        self.set_fields(handle, TOWN_FIELDS, fields);
    }

    fn update_camp(&mut self, old: Option<&Camp>, camp: &Camp) {
        let handle = self.object(camp.id.0);
        self.engine.entities.move_to(handle, camp.pos.into());
        self.update_variables(handle.into(), self.caller, old.map(|old| &old.vars), &camp.vars, &CAMP_FIELDS);
        let thing = Thing::Bunker(camp.id);
        if !matches!(camp.bunker, Bunker::Alive | Bunker::Dead) {
            self.remove(thing);
            self.engine.entities.forget_deleted();
        } else if self.engine.entities.is_gone(self.handle(thing).into()) {
            self.add_object(thing, world::Class::Building, camp.pos.into());
        }
        let bunker = self.handle(thing);
        if let Some(object) = self.engine.entities.object_mut(bunker) {
            object.is_alive = camp.bunker == Bunker::Alive;
            object.damage = f32::from(!object.is_alive);
        }
        let fields = [
            owner_id(camp.owner),
            Some(Value::Object(self.object(camp.town.0))),
            Some(Value::NULL_OBJECT),
            (camp.bunker != Bunker::Unset).then_some(Value::Object(bunker)),
        ];
        self.set_fields(handle, CAMP_FIELDS, fields);
    }

    fn update_logics(&mut self, old: &World, world: &World) {
        let unlisted = SideLogic::default();
        for side in Side::WARRING {
            let handle = self.handle(Thing::Logic(side));
            let is_loaded = self.engine.entities.variables(handle.into()).is_some_and(|it| it.count(self.caller) > 0);
            if is_loaded && old.logic(side) == world.logic(side) {
                continue;
            }
            let logic = world.logic(side).unwrap_or(&unlisted);
            self.update_variables(
                handle.into(),
                self.caller,
                old.logic(side).map(|old| &old.vars),
                &logic.vars,
                &SideLogic::FIELDS,
            );
            let entity = |name: Option<Name>| self.import(&world::Value::or_null(name));
            let fields = [
                entity(logic.hq.map(Name::from)),
                logic.hq_deployed.into(),
                entity(logic.commander.map(Name::from)),
                Value::array(logic.teams.iter().map(|team| entity(team.map(Name::from)))),
                Value::array(logic.structures.iter().map(|&structure| entity(Some(structure.0)))),
            ];
            let mut names = SideLogic::FIELDS.into_iter();
            let fields = fields.map(|value| names.next().filter(|name| !logic.leaves_unset(name)).map(|_| value));
            self.set_fields(handle, SideLogic::FIELDS, fields);
        }
    }

    fn update_globals(&mut self, old: &World, world: &World) {
        for (name, value) in differences(Some(&old.vars), &world.vars).filter(|(name, _)| !world.is_lobby_default(name))
        {
            let value = value.map(|value| self.import(value));
            match name.strip_prefix('@') {
                Some(property) => set_property(&mut self.engine.environment, property, value),
                None => self.engine.provide(name, value.unwrap_or_default()),
            }
        }
    }

    /// A name that starts with `@` is a property. `fields` are the names that the caller sets itself.
    fn update_variables(
        &mut self,
        entity: EntityRef,
        machine: MachineId,
        old: Option<&Vars>,
        new: &Vars,
        fields: &[&str],
    ) {
        for (name, value) in differences(old, new).filter(|(name, _)| !fields.contains(name)) {
            let value = value.map(|value| self.import(value));
            match (name.strip_prefix('@'), entity) {
                (Some(property), EntityRef::Object(handle)) => {
                    if let Some(object) = self.engine.entities.object_mut(handle) {
                        set_property(&mut object.properties, property, value);
                    }
                }
                _ => self.set_variable(entity, machine, name, value),
            }
        }
    }

    /// Sets those of the variables that the thing does not have, as part of the run's setting.
    pub fn provide_missing_variables(&mut self, thing: Thing, variables: &Vars) {
        let Some(&entity) = self.entities.get(&thing) else { return };
        for (name, value) in variables.iter() {
            let symbol = self.engine.vm.symbols.of(name);
            if self.engine.entities.variable(entity, self.caller, symbol).is_none() {
                self.set_variable(entity, self.caller, name, Some(self.import(value)));
            }
        }
    }

    fn set_fields<const COUNT: usize>(&mut self, object: Handle, names: [&str; COUNT], values: [Option<Value>; COUNT]) {
        for (name, value) in names.into_iter().zip(values) {
            self.set_variable(object.into(), self.caller, name, value);
        }
    }

    /// `None` unsets it.
    fn set_variable(&mut self, entity: EntityRef, machine: MachineId, name: &str, value: Option<Value>) {
        let name = self.engine.vm.symbols.of(name);
        match (self.engine.entities.variables_mut(entity), value) {
            (Some(variables), Some(value)) => variables.set(machine, name, value),
            (Some(variables), None) => variables.unset(machine, name),
            (None, _) => {}
        }
    }
}

fn owner_id(owner: Option<Owner>) -> Option<Value> {
    owner.map(|owner| f32::from(owner.id()).into())
}

fn set_property(properties: &mut Properties, name: &str, value: Option<Value>) {
    match value {
        Some(value) => properties.provide(name, value),
        None => properties.unset(name),
    }
}

/// The variables that have another value in `new`, or none.
fn differences<'a>(old: Option<&'a Vars>, new: &'a Vars) -> impl Iterator<Item = (&'a str, Option<&'a world::Value>)> {
    let changed = new.iter().filter(move |(name, value)| old.and_then(|old| old.stored(name)) != Some(value));
    let unset = old.into_iter().flat_map(Vars::iter).filter(|(name, _)| new.stored(name).is_none());
    changed.map(|(name, value)| (name.as_str(), Some(value))).chain(unset.map(|(name, _)| (name.as_str(), None)))
}
