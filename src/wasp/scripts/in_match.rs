//! What the server and one player's machine hold once a simulated match is under way. A call can start from either.
//!
//! The call still brings a small world of its own. That world's logics, towns, camps and players get the variables
//! that their like had in the match, wherever the world does not give one.

use smol_str::SmolStr;

use super::booted::Globals;
use super::runtime::LOGICS;
use super::{Booted, Mirror, Thing};
use crate::engine::{Engine, EntityRef, MachineId, Role};
use crate::mission::Lobby;
use crate::sqf::{self, FaultKind, Halt, Handle, Value};
use crate::wasp::world::{self, PLAYER, Side, Vars, World};

/// A world with this variable set to true is one of a match that is under way.
pub const IN_MATCH: &str = "@in-match";
pub const PLAYER_UID: &str = "76561000000000101";
pub const PLAYER_SIDE: Side = Side::West;
/// By then the player has finished his init.
const PLAYED_S: u16 = 60;
/// A script that spins takes a whole budget each time.
const OVERRUNS_MAX: usize = 2;
const NESTING_MAX: usize = 4;
const LIST_LENGTH_MAX: usize = 64;

pub struct InMatch {
    server: MachineState,
    player: MachineState,
}

pub struct MachineState {
    pub globals: Globals,
    /// The globals that hold something for which each world has one of its own.
    aliases: Vec<(SmolStr, Alias)>,
    logics: Vec<(Side, Vars)>,
    town: Vars,
    camp: Vars,
    player: Vars,
    players_group: Vars,
}

#[derive(Clone, Copy)]
enum Alias {
    Logic(Side),
    Player,
    PlayersGroup,
}

pub fn is_in_match(vars: &Vars) -> bool {
    vars.get(IN_MATCH).and_then(world::Value::as_bool) == Some(true)
}

impl InMatch {
    pub(super) fn play(booted: &Booted) -> Result<InMatch, Halt> {
        let launch = &booted.launch;
        let mut engine = booted.engine(Lobby::Defaults)?;
        let parameters = launch.description.parameters().iter().map(|parameter| parameter.default).collect();
        let mut session = launch.place(&mut engine, parameters)?;
        let client = engine.connect(Role::Player)?;
        engine.machine_mut(client).player_name = "Player 1".into();
        engine.machine_mut(client).player_uid = PLAYER_UID.into();
        let free = || session.slots.iter().enumerate().filter(|(_, slot)| !slot.is_reserved);
        let slot = free().find(|(_, slot)| slot.side == sqf::Side::from(PLAYER_SIDE)).or(free().next());
        if let Some((index, _)) = slot {
            let unit = session.take_slot(&mut engine, index, client)?;
            engine.play_as(client, unit);
        }
        launch.start_scripts(&mut engine, &session, MachineId::SERVER)?;
        launch.start_scripts(&mut engine, &session, client)?;
        run_match(&mut engine, client);
        let unit = engine.machine(client).player;
        Ok(InMatch {
            server: MachineState::of(booted, &mut engine, MachineId::SERVER, unit)?,
            player: MachineState::of(booted, &mut engine, client, unit)?,
        })
    }

    pub fn state_for(&self, world: &World) -> &MachineState {
        if world.vars.get(PLAYER).and_then(world::Value::as_name).is_some() { &self.player } else { &self.server }
    }
}

/// Errors are for `soak` to report.
fn run_match(engine: &mut Engine, client: MachineId) {
    let mut overruns = 0;
    for second in 0..=PLAYED_S {
        let end = engine.clock.frame_at(second.into());
        engine.vm.refuel();
        while overruns < OVERRUNS_MAX {
            engine.output.clear();
            match engine.run_next(end) {
                Ok(false) => break,
                Err(fault) if fault.kind == FaultKind::Budget => {
                    overruns += 1;
                    engine.vm.refuel();
                }
                Ok(true) | Err(_) => {}
            }
        }
        if second == 0 {
            engine.announce(client).ok();
        }
    }
}

impl MachineState {
    fn of(booted: &Booted, engine: &mut Engine, machine: MachineId, unit: Handle) -> Result<MachineState, Halt> {
        engine.here = machine;
        let mut logics = Vec::new();
        for (side, name, _) in LOGICS {
            logics.extend(EntityRef::of(&engine.global_named(name)?).map(|logic| (side, logic)));
        }
        let town = first_in(&engine.global_named("towns")?);
        let camps = engine.vm.symbols.of("camps");
        let camp = town.and_then(|town| first_in(engine.entities.variable(town, machine, camps)?));
        let player = EntityRef::Object(unit);
        let players_group = engine.entities.unit(unit).map(|unit| EntityRef::Group(unit.group));

        let mut meanings: Vec<_> = logics.iter().map(|&(side, logic)| (logic, Alias::Logic(side))).collect();
        meanings.extend(players_group.into_iter().flat_map(|it| [(it, Alias::PlayersGroup), (player, Alias::Player)]));
        let variables = |entity: Option<EntityRef>| entity.map(|it| plain_variables(engine, it)).unwrap_or_default();
        Ok(MachineState {
            aliases: aliases(engine, &meanings),
            logics: logics.into_iter().map(|(side, logic)| (side, variables(Some(logic)))).collect(),
            town: variables(town),
            camp: variables(camp),
            player: variables(Some(player)),
            players_group: variables(players_group),
            globals: booted.keep_globals(engine, machine)?,
        })
    }

    /// To be called when the mirror has just entered the world.
    pub(super) fn furnish(&self, mirror: &mut Mirror, world: &World) {
        for (side, variables) in &self.logics {
            mirror.provide_missing_variables(Thing::Logic(*side), variables);
        }
        for town in world.towns() {
            mirror.provide_missing_variables(Thing::Entity(town.id.0), &self.town);
        }
        for camp in world.camps() {
            mirror.provide_missing_variables(Thing::Entity(camp.id.0), &self.camp);
        }
        for unit in world.units().filter(|unit| unit.player) {
            mirror.provide_missing_variables(Thing::Entity(unit.id.0), &self.player);
            mirror.provide_missing_variables(Thing::Entity(unit.group.0), &self.players_group);
        }
        let named = world.vars.get(PLAYER).and_then(world::Value::as_name);
        let player = world.units().find(|unit| named.map_or(unit.player, |name| name == unit.id.0));
        for (name, alias) in self.aliases.iter().filter(|(name, _)| world.vars.stored(name).is_none()) {
            let entity = match alias {
                Alias::Logic(side) => Some(side.logic()),
                Alias::Player => player.map(|unit| unit.id.0),
                Alias::PlayersGroup => player.map(|unit| unit.group.0),
            };
            if let Some(entity) = entity {
                let value = mirror.import(&entity.into());
                mirror.engine.provide(name, value);
            }
        }
    }
}

fn first_in(list: &Value) -> Option<EntityRef> {
    let Value::Array(items) = list else { return None };
    EntityRef::of(&items.get(0)?)
}

/// The globals of the machine that runs now which hold one of those entities.
fn aliases(engine: &Engine, meanings: &[(EntityRef, Alias)]) -> Vec<(SmolStr, Alias)> {
    let mut aliases = Vec::new();
    for (slot, value) in engine.vm.globals.touched().filter(|(slot, _)| *slot == engine.here.global(slot.name)) {
        if let Some(&(_, alias)) = meanings.iter().find(|&&(entity, _)| EntityRef::of(value) == Some(entity)) {
            aliases.push((engine.vm.symbols.key(slot.name).clone(), alias));
        }
    }
    aliases
}

/// As the machine that runs now sees them.
fn plain_variables(engine: &Engine, entity: EntityRef) -> Vars {
    let mut plain = Vars::default();
    for (name, value) in engine.entities.variables(entity).into_iter().flat_map(|all| all.on(engine.here)) {
        if let Some(value) = without_entities(value, 0).filter(|value| !value.is_nil()) {
            plain.set(engine.vm.symbols.key(name), value);
        }
    }
    plain
}

/// An entity becomes null, and a list of entities empty. `None` for what is large, or what a world cannot hold.
fn without_entities(value: &Value, depth: usize) -> Option<world::Value> {
    Some(match value {
        Value::Nil => world::Value::Nil,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => (*number).into(),
        Value::Text(text) => (&***text).into(),
        Value::Side(side) => world::Value::Side(super::mirror::world_side(*side)?),
        Value::Object(_) | Value::Group(_) => world::Value::Null,
        Value::Array(list) if list.items().iter().all(|item| EntityRef::of(item).is_some()) => {
            world::Value::List(Vec::new())
        }
        Value::Array(list) if depth < NESTING_MAX && list.len() <= LIST_LENGTH_MAX => {
            let items: Option<_> = list.items().iter().map(|item| without_entities(item, depth + 1)).collect();
            world::Value::List(items?)
        }
        _ => return None,
    })
}
