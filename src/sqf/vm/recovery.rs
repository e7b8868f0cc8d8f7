//! What becomes of an error: the engine logs some and goes on, and others end more or less of the script.

use smol_str::SmolStr;

use super::{Fault, FaultCode, FaultKind, FrameRole, Halt, Value, Vm};
use crate::sqf::Assumption;

/// An error in a loop comes thousands of times, and its call stack is dear.
const ERRORS_KEPT: usize = 20;

impl Vm {
    /// A variable with no value was read.
    #[cold]
    pub(super) fn undefined(&mut self, name: &SmolStr) -> Value {
        if !self.script.is_scheduled {
            self.last_unset = Some(name.clone());
        } else if self.has_room_for_error(FaultCode::UndefinedVariable.kind()) {
            self.log_error(
                Fault::error(FaultCode::UndefinedVariable, format!("undefined variable {name}")).about(name),
            );
        }
        Value::Nil
    }

    /// An error after which the script goes on. It gets the script's call stack, unless it has a place of its own.
    pub fn log_error(&mut self, mut fault: Halt) {
        if !self.has_room_for_error(fault.kind) {
            return;
        }
        if fault.stack.is_empty() {
            fault.stack = self.script.call_stack();
        }
        fault.logged_at = self.operations;
        self.error_count += 1;
        self.errors.push(fault);
    }

    /// What one script failed to read says nothing of another's errors.
    pub fn forget_unset_variable(&mut self) {
        self.last_unset = None;
    }

    fn has_room_for_error(&self, kind: FaultKind) -> bool {
        self.error_count < ERRORS_KEPT || self.errors.iter().all(|kept| kept.kind != kind)
    }

    /// Lets the script go on after a fault, where an assumption says that it does.
    pub(super) fn recover(&mut self, mut fault: Halt) -> Result<(), Halt> {
        if fault.stack.is_empty() {
            fault.stack = self.script.call_stack();
        }
        if !matches!(fault.kind, FaultKind::Script(_)) {
            return Err(fault);
        }
        if let Some(name) = self.last_unset.take() {
            fault.blame_unset(&name);
        }
        if self.assumptions.has(Assumption::ErrorEndsStatement) {
            self.log_error(fault);
            self.skip_statement();
        } else if self.assumptions.has(Assumption::ErrorEndsFunction) {
            self.log_error(fault);
            self.unwind_to(self.innermost(|role| matches!(role, FrameRole::Call)).unwrap_or(0));
            self.script.values.push(Value::Nil);
        } else {
            return Err(fault);
        }
        Ok(())
    }

    /// Goes on with the next statement. A loop whose last statement failed ends, or its condition would fail for ever.
    fn skip_statement(&mut self) {
        while let Some(frame) = self.script.frames.last() {
            let block = frame.module.compiled.block(frame.block);
            let end = block.statement_ends.iter().copied().find(|&end| end >= self.script.next);
            self.script.next = end.unwrap_or(block.ops.end);
            self.script.values.truncate(frame.outer_values as usize);
            let is_loop =
                matches!(frame.role, FrameRole::Loop(_) | FrameRole::Count { .. } | FrameRole::WaitUntil { .. });
            let depth = self.script.frames.len() - 1;
            if depth == 0 || !is_loop || self.script.next < block.ops.end {
                return;
            }
            self.unwind_to(depth);
        }
    }
}
