//! A server or a player's machine, which runs on after a script error as the engine does.

use std::rc::Rc;
use std::sync::Arc;

use super::super::runtime::Runtime;
use super::logged;
use crate::log::{Event, ScriptError};
use crate::mission::MissionFiles;
use crate::sqf::{Block, Fault, FaultKind, Halt, Value};
use crate::wasp::recorder::RECORDER_FILE;
use crate::wasp::world::{self, Assumptions, UnitId, Vars, World};

/// A script error is logged at most this long after it was raised.
const SLICE_S: f32 = 1.0;
/// Where a call leaves its answer. It is cleared before each.
const ANSWER: &str = "WASPLIVE_answer";

pub struct Machine {
    runtime: Runtime,
    is_recorded: bool,
    pub events: Vec<Event>,
    pub operations: u64,
}

impl Machine {
    pub fn start(files: &Arc<MissionFiles>, engine: Assumptions, is_recorded: bool) -> Result<Machine, Halt> {
        let mut runtime = Runtime::start(files, engine.of_syntax());
        runtime.failure.take().map_or(Ok(()), Err)?;
        runtime.vm.engine = engine;
        // Start-up runs with the recorder turned off, which leaves its hooks defined and empty.
        if is_recorded && !matches!(runtime.vm.global_named("WASPREC_before")?, Value::Code(_)) {
            return Err(Fault::unknown("the mission's start-up does not reach the recorder's hook"));
        }
        Ok(Machine { runtime, is_recorded, events: Vec::new(), operations: 0 })
    }

    pub fn world(&self) -> &World {
        &self.runtime.vm.world
    }

    pub fn engine(&self) -> Assumptions {
        self.runtime.vm.engine
    }

    pub fn log(&mut self, text: String) {
        self.events.push(logged(text));
    }

    /// Enters the match afresh: runs `set_up`, then the recorder as its hook would.
    pub fn join(&mut self, world: &World, player: Option<UnitId>, set_up: &str) -> Result<(), Halt> {
        self.runtime.enter_world(world)?;
        self.runtime.vm.player = player;
        self.run_text(set_up, Value::Nil)?;
        if self.is_recorded {
            self.runtime.vm.provide("WASPREC_OFF", false);
            self.spawn_file(RECORDER_FILE)?;
        }
        Ok(())
    }

    pub fn spawn_file(&mut self, path: &str) -> Result<(), Halt> {
        let script = self.runtime.vm.compile_file(path)?;
        self.run(script, Value::array([(); 0]), true)
    }

    /// The answer is nil if the call failed.
    pub fn call(&mut self, function: &str, args: &world::Value) -> Result<world::Value, Halt> {
        self.runtime.vm.provide(ANSWER, Value::Nil);
        let this = self.runtime.vm.import(args);
        self.run_text(&format!("{ANSWER} = _this call {function}"), this)?;
        let answer = self.runtime.vm.global_named(ANSWER)?;
        self.runtime.vm.export(&answer)
    }

    /// Delivers what this machine has sent to the server.
    pub fn send_to(&mut self, server: &mut Machine) -> Result<(), Halt> {
        self.events.clear();
        for (name, value) in self.runtime.vm.take_sent() {
            if let Some(handler) = server.runtime.vm.handler_of(&name) {
                let this = server.runtime.vm.import(&world::Value::List(vec![name.as_str().into(), value]));
                server.run(handler, this, false)?;
            }
        }
        Ok(())
    }

    /// Changes the world from outside the scripts.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut World) -> T) -> Result<T, Halt> {
        self.runtime.vm.refuel();
        self.runtime.vm.store_shared_variables()?;
        Ok(change(&mut self.runtime.vm.world))
    }

    pub fn provide(&mut self, globals: &Vars) {
        for (name, value) in globals.iter() {
            let value = self.runtime.vm.import(value);
            self.runtime.vm.provide(name, value);
        }
    }

    pub fn wait(&mut self, seconds: f32) -> Result<(), Halt> {
        let end = self.world().time + seconds;
        self.world().clone().set_time(end).map_err(|error| Fault::unknown(error.to_string()))?;
        while self.world().time < end {
            self.run_until(end.min(self.world().time + SLICE_S))?;
        }
        Ok(())
    }

    fn run_text(&mut self, code: &str, this: Value) -> Result<(), Halt> {
        let script = self.runtime.vm.compile_string("(match)", code);
        self.run(script, this, true)
    }

    fn run(&mut self, script: Rc<Block>, this: Value, is_scheduled: bool) -> Result<(), Halt> {
        self.runtime.vm.start(script, this, Vec::new(), is_scheduled)?;
        self.run_until(self.world().time)
    }

    fn run_until(&mut self, time: f32) -> Result<(), Halt> {
        let vm = &mut self.runtime.vm;
        let spent = vm.operations;
        vm.refuel();
        loop {
            let ran = vm.run_until(time);
            self.events.extend(vm.log.drain(..).map(|(_, text)| logged(text)));
            self.events.extend(vm.errors.drain(..).map(error_event));
            match ran {
                Ok(()) => break,
                Err(fault) if matches!(fault.kind, FaultKind::Script(_)) => self.events.push(error_event(*fault)),
                Err(fault) => return Err(fault),
            }
        }
        vm.world.time = time;
        self.operations += vm.operations - spent;
        Ok(())
    }
}

/// As the engine logs it: code that was compiled from a string has no file, and no hint follows the message.
fn error_event(Fault { message, stack, .. }: Fault) -> Event {
    let place = stack.into_iter().next().unwrap_or_default();
    let has_file = !place.file.is_empty() && !place.file.starts_with('(');
    Event::Error(ScriptError {
        message: message.split(" (the last unset").next().unwrap_or_default().into(),
        position: place.excerpt.chars().skip(place.caret).collect(),
        file: has_file.then(|| place.file.to_string()),
        line: has_file.then_some(place.line),
        ..ScriptError::default()
    })
}
