//! What a client sends to the server. The host delivers it, if it plays both machines.

use std::rc::Rc;

use super::operand::{Code, Text};
use crate::sqf::vm::{Block, Value, Vm};
use crate::wasp::world;

const KEPT_MAX: usize = 1_000;

#[derive(Default)]
pub struct Network {
    sent: Vec<(String, world::Value)>,
    handlers: Vec<(String, Rc<Block>)>,
}

commands! {
    "publicVariableServer" (vm, name: Text) => {
        let symbol = vm.symbol(&name)?;
        let value = vm.global(symbol).and_then(|value| vm.export(&value))?;
        vm.act(None, "publicVariableServer", Some(&Value::Text(name.clone())))?;
        if vm.scratch.network.sent.len() < KEPT_MAX {
            vm.scratch.network.sent.push((name.to_string(), value));
        }
    };
    "addPublicVariableEventHandler" (vm, name: Text, handler: Code) => {
        if vm.scratch.network.handlers.len() < KEPT_MAX {
            vm.scratch.network.handlers.push((name.to_string(), handler));
        }
    };
}

impl Vm {
    /// Each variable sent to the server, with the value that it had then.
    pub fn take_sent(&mut self) -> Vec<(String, world::Value)> {
        std::mem::take(&mut self.scratch.network.sent)
    }

    pub fn handler_of(&self, name: &str) -> Option<Rc<Block>> {
        let handlers = &self.scratch.network.handlers;
        handlers.iter().rfind(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, handler)| handler.clone())
    }
}
