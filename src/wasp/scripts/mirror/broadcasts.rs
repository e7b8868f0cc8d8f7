//! What a run sent to other machines, with its values.

use super::Mirror;
use crate::engine::Event;
use crate::sqf::{Halt, Value};
use crate::wasp::model::Broadcast;

/// A [`Broadcast`] with the VM's values.
struct Sent {
    by: String,
    name: Option<String>,
    target: Option<Value>,
    value: Value,
}

impl Mirror {
    pub fn broadcasts(&mut self) -> Result<Vec<Broadcast>, Halt> {
        let events = self.engine.journal.iter().flat_map(|journal| &journal.events);
        let mut broadcasts = Vec::new();
        for Sent { by, name, target, value } in events.filter_map(sent_in).collect::<Vec<_>>() {
            let target = target.map(|target| self.export(&target)).transpose()?;
            broadcasts.push(Broadcast { by, name, target, value: self.export(&value)? });
        }
        Ok(broadcasts)
    }
}

fn sent_in(event: &Event) -> Option<Sent> {
    if let Some(function) = event.command.strip_prefix("call ") {
        return Some(Sent { by: function.into(), name: None, target: None, value: event.left.clone()? });
    }
    let by = match event.command.as_str() {
        command if command.starts_with("publicVariable") => command,
        command if command.starts_with("broadcasts ") => "setVariable",
        _ => return None,
    };
    let Some(Value::Array(payload)) = &event.right else { return None };
    let Value::Text(name) = payload.get(0)? else { return None };
    Some(Sent { by: by.into(), name: Some(name.to_string()), target: event.left.clone(), value: payload.get(1)? })
}
