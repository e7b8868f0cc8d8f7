//! `execFSM`. A state machine's code runs unscheduled, and all of it shares one set of locals.

use foldhash::HashMap;
use smol_str::{SmolStr, StrExt};
use std::collections::BTreeMap;
use std::rc::Rc;

use super::library::is_game_path;
use super::{Engine, Guess, MachineId};
use crate::sqf::config::Fsm;
use crate::sqf::syntax::Source;
use crate::sqf::{Code, Fault, FaultCode, Halt, Symbol, Value};

const RUNNING_MAX: usize = 2_000;
/// The game follows one link a frame. We look once a second, and then follow up to this many.
const LINKS_A_STEP: usize = 8;

#[derive(Default)]
pub(super) struct StateMachines {
    /// By path in lower case.
    files: HashMap<SmolStr, Rc<Fsm<Code>>>,
    /// By the number that `execFSM` gave.
    running: BTreeMap<u32, Running>,
    started: u32,
}

struct Running {
    fsm: Rc<Fsm<Code>>,
    machine: MachineId,
    state: usize,
    locals: Vec<(Symbol, Value)>,
    /// A user's test led to it.
    is_probed: bool,
}

impl Engine {
    /// Gives its number, or 0 if it cannot start.
    pub(super) fn start_state_machine(&mut self, this: Value, path: &str) -> Result<f32, Halt> {
        // Only a whole match moves them on.
        if self.watch.is_none() {
            return self.guess(Guess::Stub("execFSM")).map(|()| 0.0);
        }
        if self.state_machines.running.len() == RUNNING_MAX {
            return Err(Fault::budget(format!("more than {RUNNING_MAX} state machines run at once")));
        }
        let Some(fsm) = self.load_state_machine(path)? else { return Ok(0.0) };
        self.state_machines.started += 1;
        let number = self.state_machines.started;
        let locals = vec![(Symbol::THIS, this), (self.vm.symbols.of("_thisFSM"), (number as f32).into())];
        let state = fsm.initial_state;
        let running = Running { fsm: fsm.clone(), machine: self.here, state, locals, is_probed: self.is_probed() };
        self.state_machines.running.insert(number, running);
        self.enter_state(number, &fsm, state).map(|()| number as f32)
    }

    fn load_state_machine(&mut self, path: &str) -> Result<Option<Rc<Fsm<Code>>>, Halt> {
        let key = path.to_ascii_lowercase_smolstr();
        if let Some(fsm) = self.state_machines.files.get(&key) {
            return Ok(Some(fsm.clone()));
        }
        let program = self.vm.program.clone();
        match program.files().read(path).map(|(path, text)| Fsm::read(program.files(), &path, text.as_bytes())) {
            Some(Ok(fsm)) => {
                let fsm = Rc::new(fsm.map(|source: Source| self.link_embedded(source)));
                self.state_machines.files.insert(key, fsm.clone());
                return Ok(Some(fsm));
            }
            Some(Err(error)) => self.vm.log_error(error.into()),
            None if is_game_path(path) => self.guess(Guess::GameFile(path.into()))?,
            None => {
                let message = format!("the state machine {path} does not exist");
                self.vm.log_error(Fault::error(FaultCode::MissingScript, message).about(path));
            }
        }
        Ok(None)
    }

    pub(super) fn end_state_machines_of(&mut self, machine: MachineId) {
        self.state_machines.running.retain(|_, running| running.machine != machine);
    }

    /// `None` once it has ended.
    pub(super) fn state_machine_locals(&mut self, number: f32) -> Option<&mut Vec<(Symbol, Value)>> {
        self.state_machines.running.get_mut(&(number as u32)).map(|running| &mut running.locals)
    }

    /// Each follows its links until none is open.
    pub(super) fn step_state_machines(&mut self) -> Result<(), Halt> {
        for number in self.state_machines.running.keys().copied().collect::<Vec<u32>>() {
            self.vm.refuel();
            self.begin_turn(self.state_machines.running.get(&number).is_some_and(|running| running.is_probed));
            let followed = self.follow_links(number);
            self.end_turn(followed.as_ref().err());
            followed?;
        }
        Ok(())
    }

    fn follow_links(&mut self, number: u32) -> Result<(), Halt> {
        for _ in 0..LINKS_A_STEP {
            if !self.follow_link(number)? {
                break;
            }
        }
        Ok(())
    }

    fn follow_link(&mut self, number: u32) -> Result<bool, Halt> {
        let Some(running) = self.state_machines.running.get(&number) else { return Ok(false) };
        let fsm = running.fsm.clone();
        let state = &fsm.states[running.state];
        self.run_piece(number, &state.precondition)?;
        for link in &state.links {
            self.run_piece(number, &link.precondition)?;
            if matches!(self.run_piece(number, &link.condition)?, None | Some(Value::Bool(true))) {
                self.run_piece(number, &link.action)?;
                return self.enter_state(number, &fsm, link.to).map(|()| true);
            }
        }
        Ok(false)
    }

    fn enter_state(&mut self, number: u32, fsm: &Fsm<Code>, state: usize) -> Result<(), Halt> {
        self.state_machines.running.entry(number).and_modify(|running| running.state = state);
        self.run_piece(number, &fsm.states[state].init)?;
        if fsm.states[state].is_final {
            self.state_machines.running.remove(&number);
        }
        Ok(())
    }

    /// `None` if there is no such code. A machine that runs into a limit ends.
    fn run_piece(&mut self, number: u32, code: &Option<Code>) -> Result<Option<Value>, Halt> {
        let Some((code, running)) = code.clone().zip(self.state_machines.running.get(&number)) else { return Ok(None) };
        let ran = self.run_now_keeping_locals(running.machine, code, running.locals.clone());
        let (value, script) = ran.inspect_err(|_| drop(self.state_machines.running.remove(&number)))?;
        let locals = script.locals().map(|(name, value)| (name, value.clone()));
        let by_name: indexmap::IndexMap<Symbol, Value, foldhash::fast::FixedState> = locals.collect();
        self.state_machines.running.entry(number).and_modify(|running| running.locals = by_name.into_iter().collect());
        Ok(Some(value))
    }
}
