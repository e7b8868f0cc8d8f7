//! Starts a mission in the engine as the game would: the editor's objects, their init fields, then the init scripts.

use std::sync::Arc;

use super::slots::{Slot, make_playable};
use super::sqm;
use super::{Description, MissionError, MissionFiles, Sqm, Stringtable};
use crate::engine::{
    Chance, Clock, Engine, Family, Guesses, LIBRARY_FUNCTIONS, MachineId, Seat, Setup, TIME_SLICE, Vector,
    WithGameFiles,
};
use crate::sqf::bytecode::{self, Compiled, Program};
use crate::sqf::syntax::SyntaxError;
use crate::sqf::{Assumptions, Halt, Handle, Side, Value};

/// The game runs each of these that a mission has, in this order.
const INIT_FILES: [&str; 2] = ["init.sqf", "initJIPCompatible.sqf"];
/// How long a server has been up when it loads the mission, and how long `time` then stands still.
const UPTIME_S: f32 = 120.0;
const BRIEFING_S: f32 = 5.0;
/// The editor gives heights above the sea. What stands lower than this is on the shore, or on a pier.
const SHORE_M: f32 = 1.0;

/// All that starting a mission takes from its files. Threads share it.
pub struct Launch {
    pub setup: Setup,
    pub description: Description,
    /// With one of these the game would not load the mission, and we start it without that file.
    pub description_error: Option<SyntaxError>,
    pub map_error: Option<MissionError>,
    sqm: Option<Sqm>,
    /// For each of the editor's objects.
    init_fields: Vec<Option<Arc<Compiled>>>,
    init_files: Vec<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lobby {
    /// `paramsArray` has the defaults of `description.ext`, as on a dedicated server.
    Defaults,
    /// The mission has no parameters, so its scripts fall back on their own values.
    Absent,
}

/// A match that has been set up on the server.
pub struct Session {
    /// For each of the editor's objects. One that was not made is null.
    pub(super) objects: Vec<Handle>,
    parameters: Vec<f32>,
    pub slots: Vec<Slot>,
}

impl Launch {
    pub fn read(files: &Arc<MissionFiles>, assumptions: Assumptions) -> Launch {
        let description = Description::read(files);
        let description_error = description.as_ref().err().cloned();
        let description = description.unwrap_or_else(|_| Description { config: Arc::default() });
        let (sqm, map_error) = match Sqm::read(files) {
            Ok(sqm) => (sqm, None),
            Err(error) => (None, Some(error)),
        };
        let texts = Stringtable::read(files).ok();
        let setup = Setup {
            mission_config: description.config.clone(),
            localize: Arc::new(move |key| Some(texts.as_ref()?.get(key)?.to_owned())),
            world_name: files.world_name.clone(),
            mission_name: files.mission_name.clone(),
            ..Setup::bare(Program::new(WithGameFiles(files.clone()), assumptions))
        };
        let compile = |source| Arc::new(bytecode::compile(Arc::new(source), assumptions.of_syntax()));
        let init_fields = sqm.iter().flat_map(Sqm::objects).map(|object| object.init.clone().map(compile)).collect();
        let init_files = INIT_FILES.into_iter().filter(|name| files.get(name).is_some()).collect();
        Launch { setup, description, description_error, map_error, sqm, init_fields, init_files }
    }

    pub fn init_fields(&self) -> impl Iterator<Item = &Arc<Compiled>> {
        self.init_fields.iter().flatten()
    }

    /// The line of the first trigger that has code. The engine runs none of them.
    pub fn first_trigger_line(&self) -> Option<u32> {
        let mut triggers = self.sqm.iter().flat_map(|sqm| &sqm.triggers);
        let has_code = |trigger: &&sqm::Trigger| trigger.on_activation.is_some() || trigger.on_deactivation.is_some();
        triggers.find(has_code).map(|trigger| trigger.line)
    }

    /// How many of west, east and resistance have a slot for a player.
    pub fn playable_sides(&self) -> u8 {
        let groups = || self.sqm.iter().flat_map(|sqm| &sqm.groups);
        let is_playable = |unit: &sqm::Object| ![sqm::Slot::None, sqm::Slot::HeadlessClient].contains(&unit.slot);
        let has_slot = |side: Side| groups().any(|it| side_named(&it.side) == side && it.units.iter().any(is_playable));
        [Side::West, Side::East, Side::Resistance].into_iter().map(|side| u8::from(has_slot(side))).sum()
    }

    pub fn has_reserved_slot(&self) -> bool {
        self.sqm.iter().flat_map(Sqm::objects).any(|object| object.slot == sqm::Slot::HeadlessClient)
    }

    /// Whether starting it runs any script.
    pub fn has_code(&self) -> bool {
        !self.init_files.is_empty() || self.init_fields().next().is_some()
    }

    /// An engine for a whole match, in which the mission has not been started yet.
    pub fn engine(&self, lobby: Lobby, assumptions: Assumptions, seed: u64) -> Engine {
        let mut engine = Engine::new(self.setup.clone(), assumptions);
        if lobby == Lobby::Absent {
            engine.setup.mission_config = Arc::default();
        }
        engine.clock = Clock::before_start(UPTIME_S, BRIEFING_S);
        engine.chance = Chance::streams(seed);
        engine.guesses = Some(Guesses::default());
        engine.entities.index_by_place();
        engine.vm.set_time_slice(Some(TIME_SLICE));
        engine
    }

    /// Places the editor's objects, and starts the server's scripts.
    pub fn start_server(&self, engine: &mut Engine, lobby: Lobby) -> Result<Session, Halt> {
        let parameters = self.description.parameters().into_iter().filter(|_| lobby == Lobby::Defaults);
        let session = self.place(engine, parameters.map(|parameter| parameter.default).collect())?;
        self.start_scripts(engine, &session, MachineId::SERVER).map(|()| session)
    }

    /// Makes what the editor placed. `parameters` become `paramsArray`.
    pub fn place(&self, engine: &mut Engine, parameters: Vec<f32>) -> Result<Session, Halt> {
        let mut session = Session { objects: Vec::new(), parameters, slots: Vec::new() };
        let Some(sqm) = &self.sqm else { return Ok(session) };
        let [year, month, day, hour, minute] = sqm.date;
        engine.set_date([year, month, day], hour + minute / 60.0)?;
        let has_ai_in_slots =
            self.description.config.number(crate::sqf::config::Config::ROOT, "disabledAI").unwrap_or(0.0) == 0.0;
        for group in &sqm.groups {
            let is_made = |unit: &sqm::Object| has_ai_in_slots || unit.slot == sqm::Slot::None;
            let handle = if group.units.iter().any(is_made) {
                engine.create_group(side_named(&group.side))?
            } else {
                Handle::NULL
            };
            for unit in &group.units {
                let (placed, man) =
                    if is_made(unit) { place_member(engine, handle, unit)? } else { (Handle::NULL, Handle::NULL) };
                if unit.slot != sqm::Slot::None {
                    make_playable(engine, man, session.slots.len());
                    session.slots.push(Slot {
                        side: side_named(&group.side),
                        is_reserved: unit.slot == sqm::Slot::HeadlessClient,
                        taken_by: None,
                        object: session.objects.len(),
                        group: handle,
                        class: unit.class.as_str().into(),
                        name: unit.name.clone(),
                        position: ground_position(unit.position),
                    });
                }
                session.objects.push(placed);
            }
        }
        for vehicle in &sqm.vehicles {
            let class = engine.class_named(&vehicle.class);
            session.objects.push(engine.create_vehicle(class, ground_position(vehicle.position))?);
        }
        dress_objects(engine, sqm, &session.objects);
        sqm.markers.iter().try_for_each(|marker| place_marker(engine, marker))?;
        Ok(session)
    }

    /// What every machine does when it has loaded the mission.
    pub fn start_scripts(&self, engine: &mut Engine, session: &Session, machine: MachineId) -> Result<(), Halt> {
        engine.here = machine;
        engine.provide("paramsArray", Value::array(session.parameters.iter().copied()));
        let objects = || self.sqm.iter().flat_map(Sqm::objects).zip(&session.objects);
        for (name, &handle) in objects().filter_map(|(object, handle)| Some((object.name.as_ref()?, handle))) {
            engine.provide(name, Value::Object(handle));
        }
        for (init, &handle) in self.init_fields.iter().zip(&session.objects) {
            if let Some(init) = init.as_ref().filter(|_| engine.entities.object(handle).is_some()) {
                let code = engine.vm.link(init);
                engine.run_as_init_field(machine, handle, code)?;
            }
        }
        // A folder of scripts has no map to place the module on.
        if self.sqm.is_none() || objects().any(|(object, _)| object.class.eq_ignore_ascii_case("FunctionsManager")) {
            self.load_functions(engine)?;
        }
        engine.replay_init_code(machine)?;
        let files = self.init_files.iter().map(|path| engine.vm.compile_file(path)).collect::<Result<_, _>>()?;
        engine.start_init_files(files)?;
        engine.flush_errors();
        Ok(())
    }

    /// The game's Functions module.
    fn load_functions(&self, engine: &mut Engine) -> Result<(), Halt> {
        for function in self.description.functions() {
            let code = engine.vm.compile_file(&function.path)?;
            engine.provide(&function.name, code);
        }
        let library = engine.vm.compile_string("(stand-ins for the game's functions)", LIBRARY_FUNCTIONS);
        engine.run_now(engine.here, library, Vec::new()).map(drop)
    }
}

fn side_named(name: &str) -> Side {
    let sides = [Side::West, Side::East, Side::Resistance, Side::Civilian];
    sides.into_iter().find(|side| side.to_string().eq_ignore_ascii_case(name)).unwrap_or(Side::Logic)
}

fn ground_position(position: sqm::Position) -> Vector {
    Vector::new(position.east, position.north, 0.0)
}

/// Gives the object, and its man. A vehicle in a group comes with a driver, or a gunner if it has no driver's seat.
fn place_member(engine: &mut Engine, group: Handle, object: &sqm::Object) -> Result<(Handle, Handle), Halt> {
    let class = engine.class_named(&object.class);
    let position = ground_position(object.position);
    let vehicle = class.family.is_vehicle().then(|| engine.create_vehicle(class.clone(), position)).transpose()?;
    let seat = if class.family == Family::StaticWeapon { Seat::Gunner } else { Seat::Driver };
    let class = if vehicle.is_some() { engine.class_named("CAManBase") } else { class };
    let unit = engine.create_unit(group, class, position)?;
    if let Some(vehicle) = vehicle {
        engine.board(unit, vehicle, seat)?;
    }
    if let Some(group) = engine.group_mut(group).filter(|_| object.is_leader) {
        group.units.sort_by_key(|&member| member != unit);
    }
    Ok((vehicle.unwrap_or(unit), unit))
}

/// Names, directions and synchronisations, and what the heights tell of the coast.
fn dress_objects(engine: &mut Engine, sqm: &Sqm, handles: &[Handle]) {
    let by_id: foldhash::HashMap<u32, Handle> =
        sqm.objects().zip(handles).filter_map(|(object, &handle)| Some((object.id?, handle))).collect();
    for (object, &handle) in sqm.objects().zip(handles) {
        match object.position.height {
            height if height > SHORE_M => engine.coast.land.push(ground_position(object.position)),
            height if height <= 0.0 => engine.coast.sea.push(ground_position(object.position)),
            _ => {}
        }
        let Some(own) = engine.object_mut(handle) else { continue };
        own.properties.provide("dir", object.direction.rem_euclid(360.0).into());
        own.synchronized = object.synchronizations.iter().filter_map(|id| by_id.get(id).copied()).collect();
        if let Some(name) = &object.name {
            own.label = name.clone();
            own.properties.provide("varname", name.as_str().into());
        }
    }
}

fn place_marker(engine: &mut Engine, marker: &sqm::Marker) -> Result<(), Halt> {
    let properties = [
        ("position", ground_position(marker.position).into()),
        ("text", marker.text.as_str().into()),
        ("shape", marker.shape.as_str().into()),
        ("type", marker.kind.as_str().into()),
        ("color", marker.color.as_str().into()),
        ("size", Value::array(marker.size)),
        ("dir", marker.direction.into()),
    ];
    engine.place_marker(&marker.name, &properties)
}
