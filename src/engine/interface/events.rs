//! The event handlers of displays and controls: those of `description.ext`, and those that scripts add.

use smol_str::{SmolStr, StrExt};

use crate::engine::Engine;
use crate::sqf::config::NodeId;
use crate::sqf::signatures::Type;
use crate::sqf::{Code, Fault, Halt, Handle, Symbol, Value};

const HANDLERS_MAX: usize = 2_000;

#[derive(Default)]
pub struct Handlers {
    /// Each with its event in lower case, and its number.
    added: Vec<(SmolStr, u32, Code)>,
    /// The events whose handler in the config has been replaced.
    replaced: Vec<SmolStr>,
    next_number: u32,
}

impl Handlers {
    pub fn add(&mut self, event: &str, code: Code) -> Result<f32, Halt> {
        if self.added.len() == HANDLERS_MAX {
            return Err(Fault::budget(format!("one display or control has more than {HANDLERS_MAX} event handlers")));
        }
        self.added.push((event.to_ascii_lowercase_smolstr(), self.next_number, code));
        self.next_number += 1;
        Ok((self.next_number - 1) as f32)
    }

    pub fn remove(&mut self, event: &str, number: f32) {
        self.added.retain(|(own, own_number, _)| !own.eq_ignore_ascii_case(event) || *own_number as f32 != number);
    }

    pub fn remove_all(&mut self, event: &str) {
        let event = event.to_ascii_lowercase_smolstr();
        self.added.retain(|(own, ..)| *own != event);
        if !self.replaced.contains(&event) {
            self.replaced.push(event);
        }
    }

    fn of(&self, event: &str) -> impl Iterator<Item = &Code> {
        self.added.iter().filter(move |(own, ..)| own == event).map(|(.., code)| code)
    }

    /// The class whose handler of that event still counts.
    fn class_for(&self, event: &str, node: Option<NodeId>) -> Option<NodeId> {
        node.filter(|_| !self.replaced.iter().any(|replaced| replaced == event))
    }
}

impl Engine {
    /// `event` is in lower case. Says whether a handler has taken it, by giving true.
    pub(super) fn raise_on_display(&mut self, handle: Handle, event: &str, details: &[Value]) -> Result<bool, Halt> {
        let Some(display) = self.screen().display(handle) else { return Ok(false) };
        let class = display.handlers.class_for(event, display.node);
        let added = display.handlers.of(event).cloned().collect();
        self.run_handlers(Value::Widget(Type::Display, handle), event, class, added, details)
    }

    pub(in crate::engine) fn raise_on_control(
        &mut self,
        handle: Handle,
        event: &str,
        details: &[Value],
    ) -> Result<bool, Halt> {
        let Some(control) = self.screen().control(handle) else { return Ok(false) };
        let class = control.handlers.class_for(event, control.node);
        let added = control.handlers.of(event).cloned().collect();
        self.run_handlers(Value::Widget(Type::Control, handle), event, class, added, details)
    }

    fn run_handlers(
        &mut self,
        subject: Value,
        event: &str,
        class: Option<NodeId>,
        added: Vec<Code>,
        details: &[Value],
    ) -> Result<bool, Halt> {
        let configured = class.and_then(|class| self.code_in_class(class, &format!("on{event}")));
        let mut is_taken = false;
        for code in configured.into_iter().chain(added) {
            let this = Value::array([subject.clone()].into_iter().chain(details.iter().cloned()));
            is_taken |= matches!(self.run_now(self.here, code, vec![(Symbol::THIS, this)])?, Value::Bool(true));
        }
        Ok(is_taken)
    }

    pub(super) fn code_in_class(&mut self, class: NodeId, property: &str) -> Option<Code> {
        let config = &self.setup.mission_config;
        let source = config.source(config.child(class, property)?).filter(|source| !source.text.trim().is_empty())?;
        Some(self.link_embedded(source))
    }
}
