//! What the machines write to their logs.

use super::{Engine, MachineId};
use crate::sqf::{Fault, Halt, Site};

const LINES_MAX: usize = 100_000;
/// The engine cuts a line at 1023 bytes, quotes included.
const LINE_BYTES_MAX: usize = 1021;

pub struct Output {
    pub machine: MachineId,
    pub time: f32,
    pub message: Message,
}

pub enum Message {
    /// `diag_log`, which puts a string in quotes and anything else not.
    Line { text: String, is_quoted: bool, site: Option<Site> },
    /// An error after which the script went on. With the guess that it may stem from.
    Error(Halt, Option<super::Guess>),
}

impl Engine {
    pub(super) fn write_log(&mut self, mut text: String, is_quoted: bool) -> Result<(), Halt> {
        if self.output.len() >= LINES_MAX {
            return Err(Fault::budget(format!("more than {LINES_MAX} lines are logged")));
        }
        self.flush_errors();
        self.note_effect();
        text.truncate(text.floor_char_boundary(LINE_BYTES_MAX));
        text.shrink_to_fit();
        self.tell_probe_of_line(&text);
        self.tape_log_line(&text);
        let site = self.vm.script.call_sites().find(Site::is_in_file);
        self.output.push(Output {
            machine: self.here,
            time: self.clock.time(),
            message: Message::Line { text, is_quoted, site },
        });
        Ok(())
    }

    /// Moves the VM's errors into the log of the machine that runs now.
    pub fn flush_errors(&mut self) {
        if self.vm.errors.is_empty() {
            return;
        }
        for fault in std::mem::take(&mut self.vm.errors) {
            self.tell_probe_of_fault(&fault);
            // An error of a user's test is the probe's to report, and is in no log of the match.
            if self.is_probed() {
                continue;
            }
            let guess = self.guess_before(fault.logged_at);
            let message = Message::Error(fault, guess);
            self.output.push(Output { machine: self.here, time: self.clock.time(), message });
        }
    }

    /// The errors that have been logged.
    pub fn errors(&self) -> impl Iterator<Item = &Fault> {
        let flushed = self.output.iter().filter_map(|output| match &output.message {
            Message::Error(fault, _) => Some(&**fault),
            Message::Line { .. } => None,
        });
        flushed.chain(self.vm.errors.iter().map(|fault| &**fault))
    }

    /// Each `diag_log`, with its time.
    pub fn lines(&self) -> impl Iterator<Item = (f32, &str)> {
        self.output.iter().filter_map(|output| match &output.message {
            Message::Line { text, .. } => Some((output.time, text.as_str())),
            Message::Error(..) => None,
        })
    }
}
