//! An entity's variables, as each machine sees them.

use crate::engine::MachineId;
use crate::sqf::{Symbol, Value};

/// A variable is unset, set to nil, or has a value.
#[derive(Clone, Default)]
pub struct Variables {
    /// Sorted, and apart from the values, so that a search reads little memory.
    keys: Vec<Key>,
    values: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    name: Symbol,
    machine: MachineId,
}

impl Variables {
    /// The index of the first key of that name, or else of the next name.
    #[inline]
    fn first_of(&self, name: Symbol) -> usize {
        self.keys.partition_point(|key| key.name < name)
    }

    #[inline]
    fn index_of(&self, machine: MachineId, name: Symbol) -> Option<usize> {
        let first = self.first_of(name);
        let mut views = self.keys[first..].iter().take_while(|key| key.name == name);
        views.position(|key| key.machine == machine).map(|offset| first + offset)
    }

    #[inline]
    pub fn get(&self, machine: MachineId, name: Symbol) -> Option<&Value> {
        self.index_of(machine, name).map(|index| &self.values[index])
    }

    pub fn is_set_anywhere(&self, name: Symbol) -> bool {
        self.keys.get(self.first_of(name)).is_some_and(|key| key.name == name)
    }

    pub fn set(&mut self, machine: MachineId, name: Symbol, value: Value) {
        if let Some(index) = self.index_of(machine, name) {
            return self.values[index].overwrite(value);
        }
        let key = Key { name, machine };
        let index = self.keys.partition_point(|other| *other < key);
        self.keys.insert(index, key);
        self.values.insert(index, value);
    }

    pub fn unset(&mut self, machine: MachineId, name: Symbol) {
        if let Some(index) = self.index_of(machine, name) {
            self.keys.remove(index);
            self.values.remove(index);
        }
    }

    pub fn count(&self, machine: MachineId) -> usize {
        self.on(machine).count()
    }

    pub fn has_at_least(&self, machine: MachineId, count: usize) -> bool {
        self.keys.len() >= count && self.count(machine) >= count
    }

    /// In no particular order.
    pub fn on(&self, machine: MachineId) -> impl Iterator<Item = (Symbol, &Value)> {
        let all = self.keys.iter().zip(&self.values);
        all.filter(move |(key, _)| key.machine == machine).map(|(key, value)| (key.name, value))
    }
}
