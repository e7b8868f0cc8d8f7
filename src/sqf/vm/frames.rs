//! Entering and leaving blocks.

use std::rc::Rc;

use super::loops::Loop;
use super::{Array, Code, Fault, Halt, Module, NamespaceId, Pause, Script, Symbol, Value, Vm};
use crate::sqf::Assumption;
use crate::sqf::bytecode::BlockId;

const DEPTH_MAX: usize = 2_000;

pub(super) struct Frame {
    pub module: Rc<Module>,
    pub block: BlockId,
    /// Where the block around this one goes on.
    pub caller_next: u32,
    /// How much of the value stack and of the bindings belongs to the blocks around this one.
    pub outer_values: u32,
    pub outer_bindings: u32,
    pub role: FrameRole,
}

/// Why a block runs. A loop keeps one frame, and swaps its block from turn to turn.
pub enum FrameRole {
    Plain,
    Call,
    /// Its value ends the block around it too.
    Exit,
    ForEach {
        array: Rc<Array>,
        index: u32,
    },
    Count {
        array: Rc<Array>,
        index: u32,
        total: u32,
    },
    For {
        variable: Symbol,
        to: f32,
        step: f32,
    },
    /// `while`, or `for` with three blocks.
    Loop(Box<Loop>),
    Switch(Box<Switch>),
    /// The right side of `and` or `or`.
    Lazy,
    IsNil {
        was_scheduled: bool,
    },
    With {
        outer: NamespaceId,
    },
    Try,
    WaitUntil {
        polls: u32,
    },
}

#[derive(Default)]
pub struct Switch {
    pub value: Value,
    /// A `case` without a body has matched, and shares the next one.
    pub is_falling: bool,
    pub chosen: Option<Code>,
    pub default: Option<Code>,
}

impl Script {
    #[inline(always)]
    pub(super) fn push_frame(&mut self, module: Rc<Module>, block: BlockId, role: FrameRole) {
        let caller_next = std::mem::replace(&mut self.next, module.compiled.block(block).ops.start);
        let outer_values = self.values.len() as u32;
        let outer_bindings = self.bindings.len() as u32;
        self.frames.push(Frame { module, block, caller_next, outer_values, outer_bindings, role });
    }
}

impl Vm {
    /// A command that starts a block gives [`Value::Pending`]. The block's value becomes the command's.
    #[inline(always)]
    pub fn enter(&mut self, code: Code, role: FrameRole) -> Result<Value, Halt> {
        if self.script.frames.len() == DEPTH_MAX {
            return Err(too_deep());
        }
        self.spend(code.module.compiled.block(code.block).ops.len() + 1)?;
        self.script.push_frame(code.module, code.block, role);
        Ok(Value::Pending)
    }

    pub fn enter_with(&mut self, code: Code, role: FrameRole, variable: Symbol, value: Value) -> Result<Value, Halt> {
        self.enter(code, role)?;
        self.bind(variable, value);
        Ok(Value::Pending)
    }

    /// Drops the innermost frame and its variables, and leaves its values.
    #[inline(always)]
    fn drop_frame(&mut self) -> Option<Frame> {
        let frame = self.script.frames.pop()?;
        self.operations += u64::from(frame.module.note_progress(frame.block, self.script.next));
        self.script.next = frame.caller_next;
        // A script's outermost variables stay, for the host to read.
        if !self.script.frames.is_empty() {
            self.unbind_to(frame.outer_bindings as usize);
        }
        Some(frame)
    }

    /// Drops the innermost frame, with its values and variables.
    #[inline(always)]
    fn leave(&mut self) -> Option<FrameRole> {
        let frame = self.drop_frame()?;
        if self.script.values.len() > frame.outer_values as usize {
            self.script.values.truncate(frame.outer_values as usize);
        }
        match frame.role {
            FrameRole::IsNil { was_scheduled } => self.script.is_scheduled = was_scheduled,
            FrameRole::With { outer } => self.script.namespace = outer,
            _ => {}
        }
        Some(frame.role)
    }

    /// Leaves blocks until that many are left.
    pub fn unwind_to(&mut self, depth: usize) {
        while self.script.frames.len() > depth {
            self.leave();
        }
    }

    /// The depth of the innermost block whose role passes the test.
    pub fn innermost(&self, test: impl Fn(&FrameRole) -> bool) -> Option<usize> {
        self.script.frames.iter().rposition(|frame| test(&frame.role))
    }

    pub fn innermost_switch(&mut self) -> Result<&mut Switch, Halt> {
        let switch = self.script.frames.iter_mut().rev().find_map(|frame| match &mut frame.role {
            FrameRole::Switch(switch) => Some(&mut **switch),
            _ => None,
        });
        switch.ok_or_else(|| Fault::of_type("case and default belong in a switch"))
    }

    /// Runs the body of a `case`. The rest of the switch's block does not run.
    pub fn choose_case(&mut self, body: Code) -> Result<Value, Halt> {
        self.innermost_switch()?.chosen = Some(body);
        let depth = self.innermost(|role| matches!(role, FrameRole::Switch(_))).unwrap_or(0);
        self.unwind_to(depth + 1);
        self.script.values.truncate(self.script.frames[depth].outer_values as usize);
        self.end_block().map(|()| Value::Pending)
    }

    /// Starts the frame's block again, or another in its place.
    #[inline(always)]
    pub(super) fn restart(&mut self, code: Option<Code>, kept_bindings: usize) -> Result<(), Halt> {
        self.unbind_to(kept_bindings);
        let Some(frame) = self.script.frames.last_mut() else { return Ok(()) };
        self.operations += u64::from(frame.module.note_progress(frame.block, self.script.next));
        if let Some(code) = code {
            frame.module = code.module;
            frame.block = code.block;
        }
        let ops = frame.module.compiled.block(frame.block).ops.clone();
        self.script.next = ops.start;
        self.spend(ops.len() + 1)
    }

    /// The innermost block has run to its end.
    #[inline(always)]
    pub(super) fn end_block(&mut self) -> Result<(), Halt> {
        let Some(frame) = self.script.frames.last() else { return Ok(()) };
        let own_values = self.script.values.len().saturating_sub(frame.outer_values as usize);
        let is_plain = match frame.role {
            FrameRole::Plain | FrameRole::Call => own_values <= 1,
            FrameRole::Lazy => own_values == 1 && matches!(self.script.values.last(), Some(Value::Bool(_))),
            _ => false,
        };
        if is_plain {
            // The block's value already lies where the block around it wants it.
            if own_values == 0 {
                self.script.values.push(Value::Nil);
            }
            self.drop_frame();
            return Ok(());
        }
        let has_value = own_values > 0;
        let value = if has_value { self.script.values.pop().unwrap_or_default() } else { Value::Nil };
        match frame.role {
            FrameRole::ForEach { .. } => self.turn_for_each(value),
            FrameRole::Count { .. } => self.turn_count(value),
            FrameRole::For { variable, to, step } => self.turn_for(variable, to, step, value),
            FrameRole::Loop(_) => self.turn_loop(value),
            FrameRole::Switch(_) => self.end_switch(),
            _ => self.finish(value),
        }
    }

    fn end_switch(&mut self) -> Result<(), Halt> {
        let Some(frame) = self.script.frames.last_mut() else { return Ok(()) };
        let FrameRole::Switch(switch) = std::mem::replace(&mut frame.role, FrameRole::Plain) else { return Ok(()) };
        let first_own = frame.outer_bindings as usize;
        match switch.chosen.or(switch.default) {
            Some(body) => self.restart(Some(body), first_own),
            None if self.assumptions.has(Assumption::SwitchYieldsValue) => self.finish(switch.value),
            None => self.finish(true.into()),
        }
    }

    /// Ends the innermost block for good, and hands its value to the one around it.
    pub fn finish(&mut self, mut value: Value) -> Result<(), Halt> {
        loop {
            if let Some(Frame { role: FrameRole::WaitUntil { polls }, outer_bindings, .. }) =
                self.script.frames.last_mut()
            {
                *polls = polls.saturating_add(1);
                let pause = Pause::Poll(*polls);
                let first_own = *outer_bindings as usize;
                if !self.loop_condition(&value)? {
                    self.restart(None, first_own)?;
                    return self.pause(pause);
                }
            }
            match self.leave() {
                Some(FrameRole::Exit) => {
                    self.script.note_loop_exit();
                    continue;
                }
                Some(FrameRole::Lazy) if !matches!(value, Value::Bool(_)) => {
                    return Err(Fault::of_type(format!("the block gave {}, expected BOOL", value.type_name())));
                }
                Some(FrameRole::IsNil { .. }) => value = value.is_nil().into(),
                Some(FrameRole::Try) => value = Value::Tried(Array::new(Vec::new())),
                Some(FrameRole::WaitUntil { .. }) => value = Value::Nil,
                _ => {}
            }
            self.script.values.push(value);
            return Ok(());
        }
    }
}

#[cold]
fn too_deep() -> Halt {
    Fault::budget(format!("blocks and calls nest deeper than {DEPTH_MAX}: is the recursion endless?"))
}
