//! All that one run did beyond its result, for comparing it with another.

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use smol_str::SmolStr;

use super::{Engine, EntityRef};
use crate::sqf::{Fault, GlobalSlot, Halt, Symbol, Value};

const EVENTS_MAX: usize = 100_000;
/// A loop sets the same things at every turn, and its first turns tell enough.
const TIMELINE_EVENTS_MAX: usize = 200;

/// A command with its operands as they were then.
pub struct Event {
    pub frame: u64,
    pub kind: EventKind,
    pub left: Option<Value>,
    pub command: SmolStr,
    pub right: Option<Value>,
}

/// Says among which other events its order can be observed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventKind {
    /// A message. Each machine gets them in the order of their sending.
    Network,
    /// Ordered among all that is done to the same target.
    Action,
    /// Ordered among the uses of the same command on the same target.
    Setting,
    /// What other scripts could see when the frame ended. It has no order but its time.
    Visible,
    /// `reveal`, which has no order.
    Reveal,
}

type Set<T> = IndexSet<T, FixedState>;

#[derive(Default)]
pub struct Journal {
    pub events: Vec<Event>,
    /// Whether what is set between two sleeps counts, and when.
    pub has_timeline: bool,
    pub globals: Set<GlobalSlot>,
    /// The entities' variables that were written.
    pub variables: Set<(EntityRef, Symbol)>,
    /// Those whose arrays were handed out, and so may have been changed in place.
    pub shared_arrays: Set<(EntityRef, Symbol)>,
    /// The entities that were made, changed or deleted.
    pub entities: Set<EntityRef>,
    /// What the deleted ones were called.
    pub labels: foldhash::HashMap<EntityRef, SmolStr>,
    /// Of the above, those since the last frame ended.
    recent_variables: Set<(EntityRef, Symbol)>,
    recent_entities: Set<EntityRef>,
    recent_markers: Set<SmolStr>,
    pub(super) has_new_environment: bool,
    timeline_events: usize,
}

impl Journal {
    pub(super) fn clear(&mut self) {
        self.events.clear();
        self.globals.clear();
        self.variables.clear();
        self.shared_arrays.clear();
        self.entities.clear();
        self.recent_variables.clear();
        self.recent_entities.clear();
        self.labels.clear();
        self.recent_markers.clear();
        self.has_new_environment = false;
        self.timeline_events = 0;
    }

    fn has_recent_changes(&self) -> bool {
        self.has_new_environment
            || !self.recent_variables.is_empty()
            || !self.recent_entities.is_empty()
            || !self.recent_markers.is_empty()
    }

    pub(super) fn note_variable(&mut self, entity: EntityRef, name: Symbol) {
        self.variables.insert((entity, name));
        if self.has_timeline {
            self.recent_variables.insert((entity, name));
        }
    }

    pub(super) fn note_marker(&mut self, name: &str) {
        if self.has_timeline {
            self.recent_markers.insert(name.to_ascii_lowercase().into());
        }
    }

    pub(super) fn note_entity(&mut self, entity: EntityRef) {
        self.entities.insert(entity);
        if self.has_timeline {
            self.recent_entities.insert(entity);
        }
    }
}

impl Engine {
    pub fn keep_journal(&mut self) {
        self.journal = Some(Journal::default());
        self.vm.globals.assigned = Some(Set::default());
    }

    /// Forgets what has been noted, which was the setting up of a run.
    pub fn restart_journal(&mut self) {
        if let Some(journal) = &mut self.journal {
            journal.clear();
        }
        self.vm.globals.assigned.iter_mut().for_each(Set::clear);
    }

    /// The operands are built only if there is a journal or a tape.
    #[inline]
    pub(super) fn record(
        &mut self,
        kind: EventKind,
        command: &str,
        operands: impl FnOnce() -> [Option<Value>; 2],
    ) -> Result<(), Halt> {
        self.note_effect();
        if self.journal.is_some() {
            return self.keep_event(kind, command, operands());
        }
        if self.tape.is_some() {
            self.tape_command(command, operands());
        }
        Ok(())
    }

    fn keep_event(&mut self, kind: EventKind, command: &str, [left, right]: [Option<Value>; 2]) -> Result<(), Halt> {
        self.vm.spend(32)?;
        let left = left.map(|value| self.vm.deep_copy(&value)).transpose()?;
        let right = right.map(|value| self.vm.deep_copy(&value)).transpose()?;
        let Some(journal) = &mut self.journal else { return Ok(()) };
        if journal.events.len() == EVENTS_MAX {
            return Err(Fault::budget(format!("more than {EVENTS_MAX} commands act")));
        }
        journal.events.push(Event { frame: self.clock.frame, kind, left, command: command.into(), right });
        Ok(())
    }

    /// Ends the journal. What a run sets in its only frame is just its final state, and needs no time.
    pub fn close_journal(&mut self) -> Result<(), Halt> {
        if self.clock.frame == 0 {
            self.take_assigned_globals();
            return Ok(());
        }
        self.note_visible_state()
    }

    fn take_assigned_globals(&mut self) -> Vec<GlobalSlot> {
        let assigned: Vec<GlobalSlot> = self.vm.globals.assigned.iter_mut().flat_map(|set| set.drain(..)).collect();
        if let Some(journal) = &mut self.journal {
            journal.globals.extend(&assigned);
        }
        assigned
    }

    /// A frame ends, so other scripts can see what was set in it.
    pub(super) fn note_visible_state(&mut self) -> Result<(), Halt> {
        // Most frames of a wait set nothing.
        let has_assigned = self.vm.globals.assigned.as_ref().is_some_and(|set| !set.is_empty());
        if !self.journal.as_ref().is_some_and(|journal| has_assigned || journal.has_recent_changes()) {
            return Ok(());
        }
        let globals = self.take_assigned_globals();
        let Some(journal) = self.journal.as_mut().filter(|journal| journal.has_timeline) else { return Ok(()) };
        let variables = std::mem::take(&mut journal.recent_variables);
        let entities = std::mem::take(&mut journal.recent_entities);
        let markers = std::mem::take(&mut journal.recent_markers);
        let has_new_environment = std::mem::take(&mut journal.has_new_environment);
        if journal.timeline_events >= TIMELINE_EVENTS_MAX {
            return Ok(());
        }
        journal.timeline_events += globals.len() + variables.len() + entities.len() + markers.len();
        for slot in globals {
            let command = format!("has set {} to", self.vm.symbols.key(slot.name));
            let value = self.global(slot)?;
            self.keep_event(EventKind::Visible, &command, [None, Some(value)])?;
        }
        for (entity, name) in variables {
            let command = format!("has its {} set to", self.vm.symbols.key(name));
            let value = self.entities.variable(entity, self.here, name).cloned().unwrap_or_default();
            self.keep_event(EventKind::Visible, &command, [Some(entity.into()), Some(value)])?;
        }
        for entity in entities {
            let state = self.visible_state(entity);
            self.keep_event(EventKind::Visible, "is in the state", [Some(entity.into()), Some(state)])?;
        }
        for name in markers {
            let state = self.marker(self.here, &name).map(|marker| marker.properties.changes_as_value());
            self.keep_event(EventKind::Visible, &format!("marker {name} is in the state"), [None, state])?;
        }
        if has_new_environment {
            self.keep_event(
                EventKind::Visible,
                "the environment is",
                [None, Some(self.environment.changes_as_value())],
            )?;
        }
        Ok(())
    }

    fn visible_state(&self, entity: EntityRef) -> Value {
        let Some(properties) = self.entities.properties(entity).filter(|_| !self.entities.is_gone(entity)) else {
            return "deleted".into();
        };
        let EntityRef::Object(handle) = entity else { return properties.changes_as_value() };
        let Some(object) = self.entities.object(handle) else { return Value::Nil };
        Value::array([
            self.entities.position(handle).unwrap_or_default().into(),
            object.damage.into(),
            Value::Object(object.vehicle().unwrap_or(handle)),
            properties.changes_as_value(),
        ])
    }
}
