//! A booted mission on one thread, which answers calls.

use foldhash::HashMap;
use smol_str::SmolStr;
use std::sync::Arc;

use super::booted::did_not_start;
use super::mirror::Mirror;
use super::stand_ins::SKIPPED_SCRIPTS;
use super::{Booted, Clue, log_lines};
use crate::engine::Chance;
use crate::sqf::{Code, Fault, FaultKind, Halt, Value, Vm};
use crate::wasp::model::{Call, Function, Outcome};
use crate::wasp::world::{self, Assumptions, HEADLESS_CLIENTS, Machine, Preset, Side, THREE_WAY, World};

/// The editor names of the side logics.
pub(super) const LOGICS: [(Side, &str, &str); 3] = [
    (Side::West, "WFBE_L_BLU", "WFBE_WEST_PRESENT"),
    (Side::East, "WFBE_L_OPF", "WFBE_EAST_PRESENT"),
    (Side::Resistance, "WFBE_L_GUE", "WFBE_GUER_PRESENT"),
];

/// The globals through which the mission knows the world, and which a world cannot override.
pub const DERIVED: [&str; 5] = ["towns", "WFBE_PRESENTSIDES", LOGICS[0].2, LOGICS[1].2, LOGICS[2].2];

pub struct Runtime {
    pub booted: Arc<Booted>,
    pub mirror: Mirror,
    /// The code that answers each function, or why there is none.
    pub(super) entries: HashMap<Function, Result<Code, Halt>>,
    /// What ended the last call before its time.
    pub halt: Option<Halt>,
    /// The last call had not returned when the time for which it is watched was over.
    pub is_waiting: bool,
}

impl Runtime {
    pub fn new(booted: &Arc<Booted>) -> Runtime {
        let mut mirror = Mirror::new(booted.launch.setup.clone(), booted.program().grammar);
        mirror.engine.skipped_scripts = &SKIPPED_SCRIPTS;
        Runtime { booted: booted.clone(), mirror, entries: HashMap::default(), halt: None, is_waiting: false }
    }

    pub fn vm(&self) -> &Vm {
        &self.mirror.engine.vm
    }

    pub fn vm_mut(&mut self) -> &mut Vm {
        &mut self.mirror.engine.vm
    }

    pub fn is_logic(global: &str) -> bool {
        LOGICS.iter().any(|(_, name, _)| name.eq_ignore_ascii_case(global))
    }

    /// What the boot left in each global that is known and is no function, by its name as the mission spells it.
    pub fn constants(&mut self, preset: Preset) -> Result<Vec<(SmolStr, world::Value)>, Halt> {
        let snapshot = self.booted.globals(preset)?.own.clone();
        self.mirror.enter(&World::default(), Machine::Server, Some(&snapshot));
        let mut constants = Vec::new();
        for name in snapshot.names().filter(|name| snapshot.function(name).is_none()) {
            self.vm_mut().refuel();
            let value = self.mirror.engine.global_named(name).and_then(|value| self.mirror.export(&value));
            constants.extend(value.ok().map(|value| (name.clone(), value)));
        }
        Ok(constants)
    }

    pub fn answer(&mut self, world: &World, call: &Call, engine: Assumptions) -> Outcome {
        self.vm_mut().assumptions = engine;
        self.is_waiting = false;
        let mut outcome = Outcome::blank(world, call);
        self.halt = self.run(world, call, &mut outcome).err();
        outcome.world.time = if call.function == Function::GroupsGC { outcome.world.time } else { world.time };
        for fault in self.faults() {
            match fault.kind {
                FaultKind::Script(kind) => {
                    outcome.errors |= kind;
                    outcome.error_places.push(fault.to_string());
                }
                FaultKind::Unknown | FaultKind::Budget => return Outcome::unknown(world, call, fault.to_string()),
            }
        }
        outcome
    }

    /// Runs the call for its clues, each with the number of steps before it. The VM must be tracing.
    pub fn clues(&mut self, world: &World, call: &Call, engine: Assumptions) -> Vec<(usize, Clue)> {
        self.vm_mut().trace.iter_mut().for_each(|trace| trace.observations = Some(Vec::new()));
        self.answer(world, call, engine);
        self.vm_mut().refuel();
        let observations = self.vm_mut().trace.as_mut().and_then(|trace| trace.observations.take()).unwrap_or_default();
        observations
            .into_iter()
            .filter_map(|(step, observation)| Some((step, self.mirror.clue(observation)?)))
            .collect()
    }

    /// All that went wrong in the last call.
    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.mirror.engine.errors().chain(self.halt.as_deref())
    }

    pub(super) fn enter(&mut self, world: &World, call: &Call) -> Result<(), Halt> {
        self.enter_world(world, call.on)?;
        self.mirror.engine.chance = Chance::Dice(call.dice());
        Ok(())
    }

    /// Begins a run on the world, with the globals through which the mission knows that world.
    pub fn enter_world(&mut self, world: &World, on: Machine) -> Result<(), Halt> {
        let globals = self.booted.globals_for(world);
        self.mirror.enter(world, on, globals.as_ref().ok().map(|globals| &globals.stubbed));
        globals.map_err(|failure| did_not_start(&failure))?;
        if let Some(state) = self.booted.match_state_for(world)? {
            state.furnish(&mut self.mirror, world);
        }
        self.mirror.provide_towns();
        for (side, logic, is_present) in LOGICS {
            let value = self.mirror.logic(side);
            self.provide_unless_given(logic, value);
            self.mirror.engine.provide(is_present, world.logic(side).is_some());
        }
        let present = Side::WARRING.into_iter().filter(|&side| world.logic(side).is_some());
        self.mirror.engine.provide("WFBE_PRESENTSIDES", Value::array(present));
        self.mirror.engine.provide(THREE_WAY, world.is_three_way());
        self.provide_unless_given(HEADLESS_CLIENTS, Value::empty_array());
        self.provide_unless_given("WFBE_C_GUER_PLAYERSIDE", usize::from(world.is_three_way()).into());
        Ok(())
    }

    fn provide_unless_given(&mut self, name: &str, value: Value) {
        if self.mirror.world().vars.stored(name).is_none() {
            self.mirror.engine.provide(name, value);
        }
    }

    /// Puts what the run did into the outcome. `result` is the call's value, and the frame in which it returned.
    pub(super) fn leave(
        &mut self,
        result: Option<(Value, u64)>,
        call: &Call,
        outcome: &mut Outcome,
    ) -> Result<(), Halt> {
        self.vm_mut().refuel_in_full();
        let globals = self.booted.globals_for(self.mirror.world())?;
        if let Some((value, _)) = &result {
            outcome.value = self.mirror.export(value)?;
        }
        let leftovers = self.mirror.read_back()?;
        // A model could not follow the scripts from there.
        if let Some(leftover) = leftovers.first().filter(|_| call.function != Function::Other) {
            return Err(Fault::unknown(format!("the world cannot hold it: the script {leftover}")));
        }
        outcome.world = self.mirror.world().clone();
        outcome.effects = self.mirror.reveals();
        outcome.broadcasts = Some(self.mirror.broadcasts()?);
        outcome.log = self.mirror.engine.lines().map(|(time, text)| log_lines::read(time, text)).collect();
        let result = result.as_ref().map(|(value, frame)| (value, *frame));
        let mut acts = self.mirror.side_effects(result, &|code| globals.function_name(code))?;
        acts.extend(leftovers);
        acts.sort_unstable();
        outcome.acts = Some(acts);
        Ok(())
    }
}
