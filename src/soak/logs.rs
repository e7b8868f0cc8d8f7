//! The log of each machine, in the game's own shape, and marked as simulated.

use crate::engine::{Engine, MachineId};
use crate::log::{Event, MatchStart, ScriptError, server_lines};
use crate::sqf::{Assumptions, Fault, FaultCode};

/// Past this size a log says so and takes no more.
const BYTES_MAX: usize = 256 << 20;

pub struct MachineLog {
    /// Such as `server` or `hc-1`.
    pub name: String,
    pub text: String,
}

pub struct Logs {
    logs: Vec<MachineLog>,
    /// Which log each machine writes to. A client that comes back goes on with its old one.
    log_of: foldhash::HashMap<MachineId, usize>,
    label: Event,
    /// What the game puts before the path of a mission's script.
    script_prefix: String,
}

/// As a log's file and a finding call it.
pub fn machine_name(engine: &Engine, machine: MachineId) -> String {
    engine.machine(machine).name.to_string()
}

impl Logs {
    pub fn new(engine: &Engine, seed: u64, assume: Assumptions) -> Logs {
        let label = Event::Match(MatchStart { title: format!("Soak, seed {seed}"), simulated: true, assume });
        let script_prefix = format!("mpmissions\\__cur_mp.{}\\", engine.setup.world_name);
        Logs { logs: Vec::new(), log_of: foldhash::HashMap::default(), label, script_prefix }
    }

    pub fn open(&mut self, engine: &Engine, machine: MachineId) {
        let name = machine_name(engine, machine);
        let index = self.logs.iter().position(|log| log.name == name).unwrap_or_else(|| {
            self.logs.push(MachineLog { name, text: String::new() });
            self.logs.len() - 1
        });
        self.log_of.insert(machine, index);
        self.write_event(machine, &self.label.clone());
    }

    pub fn write_line(&mut self, machine: MachineId, text: &str, is_quoted: bool) {
        let log = self.log_of.get(&machine).map(|&index| &mut self.logs[index]);
        let Some(log) = log.filter(|log| log.text.len() < BYTES_MAX) else { return };
        let quote = if is_quoted { "\"" } else { "" };
        log.text.extend([quote, text, quote, "\r\n"]);
        if log.text.len() >= BYTES_MAX {
            log.text += &format!("The simulated log ends here, at {} MiB.\r\n", BYTES_MAX >> 20);
        }
    }

    /// The game logs a syntax error twice.
    pub fn write_error(&mut self, machine: MachineId, fault: &Fault) {
        if fault.code == FaultCode::MissingScript {
            let path = fault.subject.as_deref().unwrap_or_default();
            return self.write_line(machine, &format!("Warning Message: Script {path} not found"), false);
        }
        let mut error = ScriptError::from(fault);
        error.file = error.file.map(|file| self.script_prefix.clone() + &file);
        let event = Event::Error(error);
        for _ in 0..if fault.code == FaultCode::SyntaxError { 2 } else { 1 } {
            self.write_event(machine, &event);
        }
    }

    fn write_event(&mut self, machine: MachineId, event: &Event) {
        for line in server_lines(event).expect("a label and an error are short") {
            self.write_line(machine, &line, false);
        }
    }

    pub fn finish(self) -> Vec<MachineLog> {
        self.logs
    }
}
