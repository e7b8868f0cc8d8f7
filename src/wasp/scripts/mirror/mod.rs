//! A [`World`] inside the engine. It is loaded as plain objects and groups with variables, and read back from them.

mod broadcasts;
mod config;
mod load;
mod read_back;
mod side_effects;
mod values;

pub use values::{plain_value, world_side};

use foldhash::HashMap;
use smol_str::SmolStr;
use std::rc::Rc;
use std::sync::Arc;

use crate::engine::{Class, Engine, EntityRef, MachineId, NewEntity, Role, Setup, Snapshot};
use crate::sqf::{Assumptions, Halt, Value};
use crate::wasp::world::{self, CampId, Machine, NEW_UNIT_PREFIX, NEW_VEHICLE_PREFIX, Name, PLAYER, Side, World};

/// What an object or group of the engine is in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Thing {
    Entity(Name),
    Logic(Side),
    Bunker(CampId),
}

impl Thing {
    pub fn name(self) -> Name {
        match self {
            Thing::Entity(name) => name,
            Thing::Logic(side) => side.logic(),
            Thing::Bunker(camp) => Name::cut(&format!("bunker of {camp}")),
        }
    }
}

pub struct Mirror {
    pub engine: Engine,
    /// As it was when it was last loaded or read back.
    world: World,
    entities: HashMap<Thing, EntityRef>,
    things: HashMap<EntityRef, Thing>,
    /// The machine on which calls run.
    caller: MachineId,
    headless: MachineId,
    /// By the index of each kind of the world.
    classes: Vec<Option<Rc<Class>>>,
}

impl Mirror {
    pub fn new(setup: Setup, assumptions: Assumptions) -> Mirror {
        let mut engine = Engine::new(setup, assumptions);
        engine.keep_journal();
        Mirror {
            engine,
            world: World::default(),
            entities: HashMap::default(),
            things: HashMap::default(),
            caller: MachineId::SERVER,
            headless: MachineId::SERVER,
            classes: Vec::new(),
        }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// Begins a run on that machine. Its globals are the snapshot's, with the world's variables laid over them.
    pub fn enter(&mut self, world: &World, on: Machine, snapshot: Option<&Arc<Snapshot>>) {
        self.engine.reset(snapshot);
        self.engine.clock.set_time(world.time);
        self.engine.config_override = Some(config::tree_of(world.config()));
        self.engine.entities.labels.custom = Some(Box::new(namer(world.clone())));
        self.headless = self.engine.add_machine(Role::Headless);
        self.caller = if on == Machine::Headless { self.headless } else { MachineId::SERVER };
        self.engine.here = self.caller;
        self.entities.clear();
        self.things.clear();
        self.world = World::default();
        self.add_logics();
        self.load(world);
        if let Some(player) = world.vars.get(PLAYER).and_then(world::Value::as_name) {
            self.play_as(player);
        }
    }

    /// Turns the calling machine into a player's. It goes on seeing what the world says of the server.
    pub fn play_as(&mut self, player: Name) {
        let unit = self.object(player);
        let machine = self.engine.machine_mut(self.caller);
        machine.role = Role::Player;
        machine.player = unit;
        if let Some(object) = self.engine.object_mut(unit) {
            object.owner = self.caller;
        }
        self.engine.restart_journal();
    }

    /// Makes `towns` the list of towns and each id a global, as names given in the editor are.
    pub fn name_entities(&mut self) {
        self.provide_towns();
        for name in self.world.names().collect::<Vec<Name>>() {
            let entity = self.import(&name.into());
            self.engine.provide(name.as_str(), entity);
        }
    }

    pub fn provide_towns(&mut self) {
        let towns = Value::array(self.world.towns().map(|town| Value::Object(self.object(town.id.0))));
        self.engine.provide("towns", towns);
    }

    /// Changes the world from outside the scripts, which keep what they hold. Their globals stay their own.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut World) -> T) -> Result<T, Halt> {
        self.engine.vm.refuel();
        self.read_back_entities()?;
        let mut world = self.world.clone();
        let result = change(&mut world);
        self.load(&world);
        self.engine.entities.labels.custom = Some(Box::new(namer(world)));
        Ok(result)
    }

    fn register(&mut self, thing: Thing, entity: EntityRef) {
        self.entities.insert(thing, entity);
        self.things.insert(entity, thing);
    }
}

/// Gives the ids that the models give, and none twice.
fn namer(mut world: World) -> impl FnMut(NewEntity) -> SmolStr {
    let mut last_unit = 0;
    let mut last_vehicle = 0;
    move |new| {
        let (prefix, number) = match new {
            NewEntity::Group(_) => return world.next_group_id().0.as_str().into(),
            NewEntity::Unit(_) => (NEW_UNIT_PREFIX, &mut last_unit),
            NewEntity::Vehicle => (NEW_VEHICLE_PREFIX, &mut last_vehicle),
        };
        loop {
            *number += 1;
            let name = Name::numbered(prefix, *number);
            if !world.has_name(name) {
                return name.as_str().into();
            }
        }
    }
}
