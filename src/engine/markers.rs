//! Map markers. Each machine has its own, and a global command writes to all.

use smol_str::{SmolStr, StrExt};
use std::collections::BTreeMap;

use super::{Engine, MachineId, Properties};
use crate::sqf::{Fault, Halt, Value};

const MARKERS_MAX: usize = 10_000;

/// By name in lower case.
pub(super) type Markers = BTreeMap<SmolStr, Marker>;

#[derive(Clone, Default)]
pub struct Marker {
    /// `None` where a single run sets a marker that it did not make: one may be there from earlier in the match.
    pub exists: Option<bool>,
    pub properties: Properties,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    ThisMachine,
    Everywhere,
}

impl Engine {
    pub fn markers(&self, machine: MachineId) -> impl Iterator<Item = (&SmolStr, &Marker)> {
        self.machine(machine).markers.iter()
    }

    pub fn marker(&self, machine: MachineId, name: &str) -> Option<&Marker> {
        self.machine(machine).markers.get(&name.to_ascii_lowercase_smolstr())
    }

    pub(super) fn marker_position(&self, machine: MachineId, name: &str) -> Option<super::Vector> {
        let Value::Array(parts) = self.marker(machine, name)?.properties.get("position")? else { return None };
        let [Value::Number(x), Value::Number(y), ..] = parts.items()[..] else { return None };
        Some(super::Vector::new(x, y, 0.0))
    }

    fn reached(&self, reach: Reach) -> Vec<MachineId> {
        if reach == Reach::Everywhere { self.views().collect() } else { vec![self.here] }
    }

    /// A marker of the editor's, which all machines have.
    pub fn place_marker(&mut self, name: &str, properties: &[(&str, Value)]) -> Result<(), Halt> {
        self.create_marker(name, Reach::Everywhere)?;
        properties.iter().try_for_each(|(key, value)| self.set_marker(name, key, value, Reach::Everywhere))
    }

    /// Says false if the name is taken.
    pub(super) fn create_marker(&mut self, name: &str, reach: Reach) -> Result<bool, Halt> {
        if self.marker(self.here, name).is_some_and(|marker| marker.exists == Some(true)) {
            return Ok(false);
        }
        self.begin_change_of_marker(name, "is made", None)?;
        for machine in self.reached(reach) {
            let marker = Marker { exists: Some(true), properties: Properties::default() };
            self.machine_mut(machine).markers.insert(name.to_ascii_lowercase_smolstr(), marker);
        }
        Ok(true)
    }

    fn begin_change_of_marker(&mut self, name: &str, change: &str, value: Option<&Value>) -> Result<(), Halt> {
        if self.tape.is_some() {
            self.tape_command(&format!("marker {name} {change}"), [None, value.cloned()]);
        }
        if self.machine(self.here).markers.len() >= MARKERS_MAX || name.len() > 1024 {
            return Err(Fault::budget(format!("more than {MARKERS_MAX} markers, or a name of over 1024 bytes")));
        }
        if let Some(journal) = &mut self.journal {
            journal.note_marker(name);
        }
        Ok(())
    }

    pub(super) fn delete_marker(&mut self, name: &str, reach: Reach) -> Result<(), Halt> {
        self.begin_change_of_marker(name, "is deleted", None)?;
        let is_single_run = self.journal.is_some();
        for machine in self.reached(reach) {
            let markers = &mut self.machine_mut(machine).markers;
            if is_single_run {
                markers.insert(name.to_ascii_lowercase_smolstr(), Marker { exists: Some(false), ..Marker::default() });
            } else {
                markers.remove(&name.to_ascii_lowercase_smolstr());
            }
        }
        Ok(())
    }

    pub(super) fn set_marker(&mut self, name: &str, key: &str, value: &Value, reach: Reach) -> Result<(), Halt> {
        self.begin_change_of_marker(name, key, Some(value))?;
        let value = self.vm.deep_copy(value)?;
        let name = name.to_ascii_lowercase_smolstr();
        let is_single_run = self.journal.is_some();
        for machine in self.reached(reach) {
            let markers = &mut self.machine_mut(machine).markers;
            if is_single_run {
                markers.entry(name.clone()).or_default();
            }
            if let Some(marker) = markers.get_mut(&name).filter(|marker| marker.exists != Some(false)) {
                marker.properties.set(key, value.clone());
            }
        }
        Ok(())
    }

    /// A marker that this run has not made may still be there, so what is read of it is part of the environment.
    pub(super) fn read_marker(&mut self, name: &str, key: &str, default: Value) -> Result<Value, Halt> {
        let marker = self.marker(self.here, name);
        match marker.and_then(|marker| marker.properties.get(key)).cloned() {
            Some(value) => self.vm.deep_copy(&value),
            None if marker.is_some_and(|marker| marker.exists.is_some()) => Ok(default),
            None => self.read_environment(&format!("{key} of marker {}", name.trim().to_ascii_lowercase()), default),
        }
    }
}
