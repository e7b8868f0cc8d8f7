//! The global variables of every namespace.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::{Symbol, Value};

/// The host numbers the namespaces, from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NamespaceId(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GlobalSlot {
    pub namespace: NamespaceId,
    pub name: Symbol,
}

#[derive(Default)]
pub struct Globals {
    /// [`Value::Pending`] marks a variable that this run has not touched.
    namespaces: Vec<Vec<Value>>,
    touched: Vec<GlobalSlot>,
    /// Scripts cannot assign to these.
    pinned: Vec<GlobalSlot>,
    /// The host makes each assignment of a script.
    pub is_watched: bool,
    /// What scripts have assigned to, while the host asks for that.
    pub assigned: Option<IndexSet<GlobalSlot, FixedState>>,
}

impl Globals {
    /// `None` if this run has not touched it.
    #[inline]
    pub fn get(&self, slot: GlobalSlot) -> Option<&Value> {
        let value = self.namespaces.get(usize::from(slot.namespace.0))?.get(slot.name.index())?;
        (!matches!(value, Value::Pending)).then_some(value)
    }

    /// Sets it as part of the run's setting, and not as something that a script did.
    pub fn provide(&mut self, slot: GlobalSlot, value: Value) {
        let namespace = usize::from(slot.namespace.0);
        if self.namespaces.len() <= namespace {
            self.namespaces.resize_with(namespace + 1, Vec::new);
        }
        let values = &mut self.namespaces[namespace];
        if values.len() <= slot.name.index() {
            values.resize(slot.name.index() + 1, Value::Pending);
        }
        if let Value::Pending = std::mem::replace(&mut values[slot.name.index()], value) {
            self.touched.push(slot);
        }
    }

    /// Gives it a value that no script can replace.
    pub fn pin(&mut self, slot: GlobalSlot, value: Value) {
        self.provide(slot, value);
        self.pinned.push(slot);
    }

    #[inline]
    pub fn assign(&mut self, slot: GlobalSlot, value: Value) {
        if self.pinned.contains(&slot) {
            return;
        }
        self.provide(slot, value);
        if let Some(assigned) = &mut self.assigned {
            assigned.insert(slot);
        }
    }

    /// All that this run has read or written, in the order of the first touch.
    pub fn touched(&self) -> impl Iterator<Item = (GlobalSlot, &Value)> {
        self.touched.iter().filter_map(|&slot| Some((slot, self.get(slot)?)))
    }

    pub(super) fn reset(&mut self) {
        self.pinned.clear();
        for slot in self.touched.drain(..) {
            self.namespaces[usize::from(slot.namespace.0)][slot.name.index()] = Value::Pending;
        }
        if let Some(assigned) = &mut self.assigned {
            assigned.clear();
        }
    }
}
