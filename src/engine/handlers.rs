//! Event handlers on objects. One runs on the machine that added it.

use smol_str::SmolStr;

use super::{Engine, MachineId};
use crate::sqf::{Code, Halt, Handle, Symbol, Value};

#[derive(Clone)]
pub struct Handler {
    pub machine: MachineId,
    /// In lower case.
    pub event: SmolStr,
    pub code: Code,
    /// Where it was added.
    pub added_at: Option<crate::sqf::Site>,
}

/// On which machines an event is raised.
#[derive(Clone, Copy)]
pub(super) enum Raised {
    WhereLocal,
    Everywhere,
}

impl Engine {
    pub(super) fn handlers_of(&self, object: Handle, event: &str, raised: Raised) -> Vec<Handler> {
        let Some(object) = self.entities.object(object) else { return Vec::new() };
        let hears = |handler: &&Handler| {
            handler.event == event && (matches!(raised, Raised::Everywhere) || handler.machine == object.owner)
        };
        object.handlers.iter().filter(hears).cloned().collect()
    }

    /// The handlers run unscheduled, once the script that caused the event has yielded.
    pub(super) fn raise(
        &mut self,
        object: Handle,
        event: &str,
        raised: Raised,
        arguments: &[Value],
    ) -> Result<(), Halt> {
        for handler in self.handlers_of(object, event, raised) {
            let this = Value::array([Value::Object(object)].into_iter().chain(arguments.iter().cloned()));
            // A handler added with `addMPEventHandler` runs on every machine.
            let machines = if event.starts_with("mp") { self.machine_ids().collect() } else { vec![handler.machine] };
            for machine in machines {
                self.start_on(machine, handler.code.clone(), vec![(Symbol::THIS, this.clone())], false)?;
            }
        }
        Ok(())
    }
}
