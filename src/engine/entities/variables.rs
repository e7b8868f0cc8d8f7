//! An entity's variables, as each machine sees them.

use crate::engine::MachineId;
use crate::sqf::{Symbol, Value};

/// A list for each machine, sorted by symbol. A variable is unset, set to nil, or has a value.
#[derive(Clone, Default)]
pub struct Variables(Vec<Vec<(Symbol, Value)>>);

impl Variables {
    #[inline]
    pub fn get(&self, machine: MachineId, name: Symbol) -> Option<&Value> {
        let view = self.0.get(machine.index())?;
        let index = view.binary_search_by_key(&name, |(symbol, _)| *symbol).ok()?;
        Some(&view[index].1)
    }

    pub fn set(&mut self, machine: MachineId, name: Symbol, value: Value) {
        if self.0.len() <= machine.index() {
            self.0.resize_with(machine.index() + 1, Vec::new);
        }
        let view = &mut self.0[machine.index()];
        match view.binary_search_by_key(&name, |(symbol, _)| *symbol) {
            Ok(index) => view[index].1.overwrite(value),
            Err(index) => view.insert(index, (name, value)),
        }
    }

    pub fn unset(&mut self, machine: MachineId, name: Symbol) {
        if let Some(view) = self.0.get_mut(machine.index()) {
            view.retain(|(symbol, _)| *symbol != name);
        }
    }

    pub fn count(&self, machine: MachineId) -> usize {
        self.0.get(machine.index()).map_or(0, Vec::len)
    }

    /// In no particular order.
    pub fn on(&self, machine: MachineId) -> impl Iterator<Item = (Symbol, &Value)> {
        self.0.get(machine.index()).into_iter().flatten().map(|(name, value)| (*name, value))
    }
}
