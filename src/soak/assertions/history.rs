//! What the machines logged and broadcast, as far as a test can ask for it.

use smol_str::SmolStr;

use crate::engine::MachineId;
use crate::sqf::{Fault, Halt, Value};

/// Of lines, or of values with all their elements.
const ITEMS_MAX: usize = 1_000_000;
const NESTING_MAX: usize = 56;

/// Texts or values, each with the machine that it came from.
pub struct History<T> {
    entries: Vec<(MachineId, T)>,
    /// `None` once something has been left out.
    room: Option<usize>,
}

pub struct Broadcast {
    /// In lower case.
    name: SmolStr,
    value: Value,
}

impl<T> Default for History<T> {
    fn default() -> Self {
        History { entries: Vec::new(), room: Some(ITEMS_MAX) }
    }
}

impl<T> History<T> {
    fn from(&self, sender: Option<MachineId>) -> Result<impl Iterator<Item = &T>, Halt> {
        if self.room.is_none() {
            return Err(Fault::unknown(format!("only the first {ITEMS_MAX} lines or values are kept")));
        }
        let entries = self.entries.iter().filter(move |(machine, _)| sender.is_none_or(|sender| sender == *machine));
        Ok(entries.map(|(_, entry)| entry))
    }

    fn take_room(&mut self) -> Option<()> {
        self.room = self.room?.checked_sub(1);
        self.room.map(drop)
    }
}

impl History<String> {
    pub fn add_line(&mut self, machine: MachineId, text: &str) {
        if self.take_room().is_some() {
            self.entries.push((machine, text.into()));
        }
    }

    /// The lines that hold this text, in any case.
    pub fn lines_with(&self, text: &str, machine: Option<MachineId>) -> Result<Value, Halt> {
        let text = text.to_lowercase();
        let lines = self.from(machine)?.filter(|line| line.to_lowercase().contains(&text));
        Ok(Value::array(lines.map(String::as_str)))
    }
}

impl History<Broadcast> {
    pub fn add_broadcast(&mut self, machine: MachineId, name: &str, value: &Value) {
        match self.copy(value, 0) {
            Some(value) => self.entries.push((machine, Broadcast { name: name.into(), value })),
            None => self.room = None,
        }
    }

    /// The VM's own copy would cost the sender fuel, and so change the match.
    fn copy(&mut self, value: &Value, depth: usize) -> Option<Value> {
        self.take_room().filter(|()| depth < NESTING_MAX)?;
        let Value::Array(array) = value else { return Some(value.clone()) };
        let items: Option<Vec<Value>> = array.items().iter().map(|item| self.copy(item, depth + 1)).collect();
        items.map(Value::array)
    }

    pub fn values_of(&self, name: &str, sender: Option<MachineId>) -> Result<Value, Halt> {
        let broadcasts = self.from(sender)?.filter(|broadcast| broadcast.name.eq_ignore_ascii_case(name));
        Ok(Value::array(broadcasts.map(|broadcast| broadcast.value.clone())))
    }
}
