//! Runs code that is no part of the mission, such as a user's test, and tells what that code causes from the rest.
//!
//! A script or a message is *probed* if the probe started it, or a probed script or message did.

use smol_str::SmolStr;
use std::cell::RefCell;
use std::rc::Rc;

use super::machine::Namespace;
use super::{Engine, Guess, MachineId};
use crate::sqf::{Code, Fault, FaultCode, Halt, Observation, Pause, ScriptId, Symbol, Trace, Value, execute};

pub trait Probe {
    /// Runs `assert`, through which the probe's code also makes its other requests.
    fn assert(&mut self, engine: &mut Engine, operand: Value) -> Result<Value, Halt>;

    /// Any script logged this line.
    fn note_line(&mut self, engine: &Engine, text: &str);

    /// Any script sent this value to other machines.
    fn note_broadcast(&mut self, engine: &Engine, name: &str, value: &Value);

    /// Any script ran into this.
    fn note_fault(&mut self, engine: &Engine, fault: &Fault);
}

#[derive(Default)]
pub(super) struct Probing {
    probe: Option<Rc<RefCell<dyn Probe>>>,
    /// Whether what runs now is probed.
    is_active: bool,
    trusted: Vec<SmolStr>,
}

impl Engine {
    pub fn attach_probe(&mut self, probe: Rc<RefCell<dyn Probe>>) {
        self.probing.probe = Some(probe);
    }

    pub fn is_probed(&self) -> bool {
        self.probing.is_active
    }

    /// Queues the probe's code as a scheduled script of the server.
    pub fn start_probed(&mut self, code: Code) -> Result<ScriptId, Halt> {
        self.probing.is_active = true;
        let started = self.start_on(MachineId::SERVER, code, vec![(Symbol::THIS, Value::empty_array())], true);
        self.probing.is_active = false;
        started
    }

    /// Runs the probe's code on the server to its end, between two turns. The probe is told of its faults.
    pub fn run_probed(&mut self, code: Code) -> Option<Value> {
        // What the probe reads says nothing of the mission's mistakes between machines.
        let watch = self.watch.take();
        let outer_machine = std::mem::replace(&mut self.here, MachineId::SERVER);
        self.vm.refuel();
        self.begin_turn(true);
        let ran = self.run_without_pause(code);
        self.end_turn(ran.as_ref().err());
        self.here = outer_machine;
        self.watch = watch;
        ran.ok()
    }

    fn run_without_pause(&mut self, code: Code) -> Result<Value, Halt> {
        let locals = vec![(Symbol::THIS, Value::empty_array())];
        let mut script = self.vm.new_script(code, locals, self.here.namespace(Namespace::Mission))?;
        // Only a scheduled script reports undefined variables.
        script.is_scheduled = true;
        let idle = self.vm.switch_to(script);
        let mut ran = execute(self);
        while ran.is_ok() && self.vm.script.pause.take_if(|pause| *pause == Pause::Preempted).is_some() {
            ran = execute(self);
        }
        let script = self.vm.switch_to(idle);
        ran?;
        script.result().ok_or_else(|| {
            let mut fault = Fault::error(FaultCode::CannotSuspend, "this code runs in one go, and cannot wait");
            fault.stack = script.call_stack();
            fault
        })
    }

    /// The script that runs now goes on on that machine.
    pub fn move_script_to(&mut self, machine: MachineId) {
        self.flush_errors();
        self.here = machine;
        self.vm.script.namespace = machine.namespace(Namespace::Mission);
    }

    /// A guess of probed code is an unknown, as is a global that was set from one, unless it has one of these names.
    pub fn trust(&mut self, names: &[SmolStr]) {
        self.probing.trusted = names.to_vec();
    }

    pub(super) fn may_guess(&self, subject: &str) -> bool {
        !self.probing.is_active || self.probing.trusted.iter().any(|name| name.eq_ignore_ascii_case(subject))
    }

    /// A script is resumed, or a message is delivered.
    #[inline]
    pub(super) fn begin_turn(&mut self, is_probed: bool) {
        if is_probed {
            self.probing.is_active = true;
            // The trace tells which globals are read.
            self.vm.trace = Some(Trace { steps: Vec::new(), observations: Some(Vec::new()) });
        }
    }

    /// With the fault that ended the turn.
    #[inline]
    pub(super) fn end_turn(&mut self, fault: Option<&Halt>) {
        if self.probing.probe.is_some() {
            self.end_watched_turn(fault);
        }
    }

    fn end_watched_turn(&mut self, fault: Option<&Halt>) {
        self.flush_errors();
        self.report_doubtful_read();
        if let Some(fault) = fault {
            self.tell_probe_of_fault(fault);
        }
        if std::mem::take(&mut self.probing.is_active) {
            self.vm.trace = None;
        }
    }

    /// Probed code that reads what the mission made of a guess rests on that guess.
    fn report_doubtful_read(&mut self) {
        let Some(trace) = self.vm.trace.as_mut().filter(|_| self.probing.is_active) else { return };
        trace.steps.clear();
        for (_, observation) in trace.observations.replace(Vec::new()).unwrap_or_default() {
            let Observation::Variable { holder: Value::Nil, name, .. } = observation else { continue };
            let symbol = self.vm.symbols.of(&name);
            if self.is_doubtful(symbol) && !self.may_guess(&name) {
                let name = self.vm.symbols.spelling(symbol);
                let message = format!("the mission set {name} from something that we could only guess");
                let mut fault = Fault::unknown(message).about(name);
                fault.stack = self.vm.script.call_stack();
                self.tell_probe_of_fault(&fault);
            }
        }
    }

    /// Whether the global was assigned in a statement that held a guess.
    pub fn is_doubtful(&self, name: Symbol) -> bool {
        self.guesses.as_ref().is_some_and(|guesses| guesses.doubtful_globals.contains(&name))
    }

    pub(super) fn tell_probe_of_fault(&mut self, fault: &Fault) {
        self.report_doubtful_read();
        if let Some(probe) = &self.probing.probe {
            probe.borrow_mut().note_fault(self, fault);
        }
    }

    pub(super) fn tell_probe_of_line(&self, text: &str) {
        if let Some(probe) = &self.probing.probe {
            probe.borrow_mut().note_line(self, text);
        }
    }

    pub(super) fn tell_probe_of_broadcast(&self, name: Symbol, value: &Value) {
        if let Some(probe) = &self.probing.probe {
            probe.borrow_mut().note_broadcast(self, self.vm.symbols.key(name), value);
        }
    }

    /// `assert`.
    pub(super) fn assert(&mut self, operand: Value) -> Result<Value, Halt> {
        // The probe may be told of these, so they come before it is borrowed.
        self.flush_errors();
        self.report_doubtful_read();
        let is_for_probe = self.probing.is_active || matches!(operand, Value::Array(_));
        match (self.probing.probe.clone().filter(|_| is_for_probe), operand) {
            (Some(probe), operand) => probe.borrow_mut().assert(self, operand),
            (None, Value::Bool(true)) => Ok(true.into()),
            // What the game does on a failed assertion depends on its build.
            (None, Value::Bool(false)) => self.guess(Guess::Stub("assert")).map(|()| false.into()),
            (None, other) => Err(Fault::mistyped(&other, "BOOL")),
        }
    }
}
