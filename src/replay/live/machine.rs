//! A server or a player's machine, which runs on after a script error as the engine does.

use std::sync::Arc;

use super::logged;
use crate::engine::{FRAMES_PER_S, Message};
use crate::log::{Event, ScriptError};
use crate::sqf::{Code, Fault, FaultKind, Halt, Text, Value};
use crate::wasp::recorder::RECORDER_FILE;
use crate::wasp::scripts::{Booted, Runtime};
use crate::wasp::world::{self, Assumptions, UnitId, World};

/// Where a call leaves its answer. It is cleared before each.
const ANSWER: &str = "WASPLIVE_answer";

pub struct Machine {
    runtime: Runtime,
    is_recorded: bool,
    /// The scenario's clock, which need not fall on a frame.
    time: f32,
    pub events: Vec<Event>,
}

impl Machine {
    pub fn new(booted: &Arc<Booted>, engine: Assumptions, is_recorded: bool) -> Machine {
        let mut runtime = Runtime::new(booted);
        runtime.vm_mut().assumptions = engine;
        Machine { runtime, is_recorded, time: 0.0, events: Vec::new() }
    }

    pub fn world(&self) -> &World {
        self.runtime.mirror.world()
    }

    pub fn engine(&self) -> Assumptions {
        self.runtime.vm().assumptions
    }

    pub fn operations(&self) -> u64 {
        self.runtime.vm().operations
    }

    pub fn log(&mut self, text: String) {
        self.events.push(logged(text));
    }

    /// Enters the match afresh: runs `set_up`, then the recorder as its hook would.
    pub fn join(&mut self, world: &World, player: Option<UnitId>, set_up: &str) -> Result<(), Halt> {
        self.time = world.time;
        self.runtime.enter_world(world, world::Machine::Server)?;
        if let Some(player) = player {
            self.runtime.mirror.play_as(player.0);
        }
        self.run_text(set_up, Value::Nil)?;
        if !self.is_recorded {
            return Ok(());
        }
        // The boot runs with the recorder turned off, which leaves its hooks defined and empty.
        if !matches!(self.runtime.mirror.engine.global_named("WASPREC_before")?, Value::Code(..)) {
            return Err(Fault::unknown("the mission's start-up does not reach the recorder's hook"));
        }
        self.runtime.mirror.engine.provide("WASPREC_OFF", false);
        self.spawn_file(RECORDER_FILE)
    }

    pub fn spawn_file(&mut self, path: &str) -> Result<(), Halt> {
        let script = self.runtime.vm_mut().compile_file(path)?;
        self.run(script, Value::empty_array())
    }

    /// The answer is nil if the call failed.
    pub fn call(&mut self, function: &str, args: &world::Value) -> Result<world::Value, Halt> {
        self.runtime.mirror.engine.provide(ANSWER, Value::Nil);
        let this = self.runtime.mirror.import(args);
        self.run_text(&format!("{ANSWER} = _this call {function}"), this)?;
        let answer = self.runtime.mirror.engine.global_named(ANSWER)?;
        self.runtime.mirror.export(&answer)
    }

    /// Delivers what this machine has sent to the server.
    pub fn send_to(&mut self, server: &mut Machine) -> Result<(), Halt> {
        self.events.clear();
        let journal = self.runtime.mirror.engine.journal.iter_mut();
        let sent = journal
            .flat_map(|journal| journal.events.drain(..))
            .filter(|event| event.command == "publicVariableServer");
        for message in sent.filter_map(|event| event.right).collect::<Vec<Value>>() {
            let message = self.runtime.mirror.export(&message)?;
            let Some([name, value]) = message.as_list() else { continue };
            let value = server.runtime.mirror.import(value);
            let engine = &mut server.runtime.mirror.engine;
            engine.raise_variable_handler(engine.here, Text::new(name.bare_text().as_str()), value)?;
            server.run_due()?;
        }
        Ok(())
    }

    /// Changes the world from outside the scripts.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut World) -> T) -> Result<T, Halt> {
        self.runtime.mirror.change(|world| {
            world.time = self.time;
            change(world)
        })
    }

    /// The world is up to date only after the next change.
    pub fn wait(&mut self, seconds: f32) -> Result<(), Halt> {
        self.time += seconds;
        World::default().set_time(self.time).map_err(|error| Fault::unknown(error.to_string()))?;
        let clock = self.runtime.mirror.engine.clock;
        // The recorder ends its lines on a pass one frame after it.
        let end = clock.frame_at(self.time) + 1;
        // Each second has a budget of its own.
        for frame in (clock.frame..end).step_by(FRAMES_PER_S as usize).skip(1).chain([end]) {
            self.run_until(frame)?;
        }
        Ok(())
    }

    fn run_text(&mut self, code: &str, this: Value) -> Result<(), Halt> {
        let script = self.runtime.vm_mut().compile_string("(match)", code);
        self.run(script, this)
    }

    fn run(&mut self, script: Code, this: Value) -> Result<(), Halt> {
        self.runtime.mirror.engine.spawn(script, this)?;
        self.run_due()
    }

    fn run_due(&mut self) -> Result<(), Halt> {
        self.run_until(self.runtime.mirror.engine.clock.frame)
    }

    fn run_until(&mut self, frame: u64) -> Result<(), Halt> {
        let engine = &mut self.runtime.mirror.engine;
        engine.vm.refuel();
        loop {
            let ran = engine.run_until(frame);
            self.events.extend(engine.output.drain(..).map(|output| match output.message {
                Message::Line { text, .. } => logged(text),
                Message::Error(fault, _) => Event::Error(ScriptError::from(&*fault)),
            }));
            match ran {
                Ok(()) => return engine.advance_to(frame),
                Err(fault) if matches!(fault.kind, FaultKind::Script(_)) => {
                    self.events.push(Event::Error(ScriptError::from(&*fault)))
                }
                Err(fault) => return Err(fault),
            }
        }
    }
}
