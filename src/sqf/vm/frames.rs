//! Entering and leaving blocks.

use std::rc::Rc;

use super::linking::LinkedBlock;
use super::loops::Loop;
use super::stack::{Stack, ValueStack};
use super::{Array, Code, Fault, Halt, Module, NamespaceId, Pause, Script, Symbol, Value, Vm};
use crate::sqf::Assumption;
use crate::sqf::bytecode::BlockId;

pub(super) const DEPTH_MAX: usize = 2_000;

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

pub struct Switch {
    /// Its one element is the value that is switched on.
    pub held: Rc<Array>,
    /// A `case` without a body has matched, and shares the next one.
    pub is_falling: bool,
    pub chosen: Option<Code>,
    pub default: Option<Code>,
}

impl Frame {
    #[inline(always)]
    pub fn linked_block(&self) -> &LinkedBlock {
        self.module.block(self.block)
    }
}

impl Script {
    #[inline(always)]
    pub(super) fn push_frame(&mut self, code: Code) -> &mut Frame {
        let Code { module, block } = code;
        let caller_next = std::mem::replace(&mut self.next, module.block(block).start);
        let outer_values = self.values.len() as u32;
        let outer_bindings = self.bindings.len() as u32;
        self.frames.push_made(|| Frame {
            module,
            block,
            caller_next,
            outer_values,
            outer_bindings,
            role: FrameRole::Plain,
        });
        self.frames.last_mut().expect("it was just pushed")
    }
}

impl Vm {
    /// A command that starts a block gives [`Value::Pending`]. The block's value becomes the command's.
    #[inline(always)]
    pub fn enter(&mut self, code: Code, role: FrameRole) -> Result<Value, Halt> {
        // The plain role owns nothing.
        std::mem::forget(std::mem::replace(&mut self.enter_plain(code)?.role, role));
        Ok(Value::Pending)
    }

    fn enter_plain(&mut self, code: Code) -> Result<&mut Frame, Halt> {
        self.script.frame_open_blocks();
        if self.script.frames.len() == DEPTH_MAX {
            return Err(too_deep());
        }
        self.spend(code.module.block(code.block).fuel())?;
        Ok(self.script.push_frame(code))
    }

    #[inline(always)]
    pub fn enter_with(&mut self, code: Code, role: FrameRole, variable: Symbol, value: &Value) -> Result<Value, Halt> {
        self.enter(code, role)?.discard();
        self.bind(variable, value);
        Ok(Value::Pending)
    }

    /// Drops the innermost frame and its variables, and leaves its values.
    pub(super) fn drop_frame(&mut self) {
        let Some(frame) = self.script.frames.last() else { return };
        self.operations += frame.linked_block().note_progress(self.script.next);
        self.script.next = frame.caller_next;
        let depth = self.script.frames.len() - 1;
        // A script's outermost variables stay, for the host to read.
        if depth > 0 {
            self.unbind_to(frame.outer_bindings as usize);
        }
        self.script.frames.truncate(depth);
    }

    /// Drops the innermost frame, with its values and variables.
    fn leave(&mut self) {
        let Some(frame) = self.script.frames.last() else { return };
        while self.script.values.len() > frame.outer_values as usize {
            self.script.values.drop_top();
        }
        match frame.role {
            FrameRole::IsNil { was_scheduled } => self.script.is_scheduled = was_scheduled,
            FrameRole::With { outer } => self.script.namespace = outer,
            _ => {}
        }
        self.drop_frame();
    }

    /// Leaves blocks until that many are left.
    pub fn unwind_to(&mut self, depth: usize) {
        self.script.frame_open_blocks();
        while self.script.frames.len() > depth {
            self.leave();
        }
    }

    /// The depth of the innermost block whose role passes the test.
    pub fn innermost(&self, test: impl Fn(&FrameRole) -> bool) -> Option<usize> {
        self.script.frames.iter().rposition(|frame| test(&frame.role))
    }

    #[inline]
    pub fn innermost_switch(&mut self) -> Result<&mut Switch, Halt> {
        let switch = self.script.frames.iter_mut().rev().find_map(|frame| match &mut frame.role {
            FrameRole::Switch(switch) => Some(&mut **switch),
            _ => None,
        });
        switch.ok_or_else(|| Fault::of_type("case and default belong in a switch"))
    }

    /// Runs the body of a `case`. The rest of the switch's block does not run.
    pub fn choose_case(&mut self, body: Code) -> Result<(), Halt> {
        self.innermost_switch()?.chosen = Some(body);
        let depth = self.innermost(|role| matches!(role, FrameRole::Switch(_))).unwrap_or(0);
        self.unwind_to(depth + 1);
        self.script.values.truncate(self.script.frames[depth].outer_values as usize);
        self.end_block()
    }

    /// Starts the frame's block again.
    #[inline(always)]
    pub(super) fn restart(&mut self, kept_bindings: usize) -> Result<(), Halt> {
        self.unbind_to(kept_bindings);
        let Some(block) = self.script.frames.last().map(Frame::linked_block) else { return Ok(()) };
        self.operations += block.note_progress(self.script.next);
        self.script.next = block.start;
        self.spend(block.fuel())
    }

    /// Starts another block in the place of the frame's.
    #[inline(always)]
    pub(super) fn restart_as(&mut self, code: Code, kept_bindings: usize) -> Result<(), Halt> {
        self.unbind_to(kept_bindings);
        let Some(frame) = self.script.frames.last_mut() else { return Ok(()) };
        self.operations += frame.linked_block().note_progress(self.script.next);
        frame.module = code.module;
        frame.block = code.block;
        let block = frame.linked_block();
        self.script.next = block.start;
        let fuel = block.fuel();
        self.spend(fuel)
    }

    /// The innermost block has run to its end. It must have its frame.
    #[inline(always)]
    pub(super) fn end_block(&mut self) -> Result<(), Halt> {
        let Some(frame) = self.script.frames.last() else { return Ok(()) };
        // From here on the block's value lies on top, which is where the block around it wants it.
        if self.script.values.len() <= frame.outer_values as usize {
            self.script.values.push_made(|| Value::Nil);
        }
        match frame.role {
            FrameRole::Plain | FrameRole::Call => self.drop_frame(),
            FrameRole::Lazy if matches!(self.script.values.last(), Some(Value::Bool(_))) => self.drop_frame(),
            FrameRole::ForEach { .. } => return self.turn_for_each(),
            FrameRole::Count { .. } => return self.turn_count(),
            FrameRole::For { to, step } => return self.turn_for(frame.outer_bindings as usize, to, step),
            FrameRole::Loop(_) => return self.turn_loop(),
            FrameRole::Switch(_) => return self.end_switch(),
            _ => return self.finish_with_top(),
        }
        Ok(())
    }

    fn end_switch(&mut self) -> Result<(), Halt> {
        self.script.values.drop_top();
        let Some(frame) = self.script.frames.last_mut() else { return Ok(()) };
        let FrameRole::Switch(switch) = std::mem::replace(&mut frame.role, FrameRole::Plain) else { return Ok(()) };
        let first_own = frame.outer_bindings as usize;
        match switch.chosen.or(switch.default) {
            Some(body) => self.restart_as(body, first_own),
            None if self.assumptions.has(Assumption::SwitchYieldsValue) => self.finish(&switch.held.items()[0]),
            None => self.finish(&true.into()),
        }
    }

    fn finish_with_top(&mut self) -> Result<(), Halt> {
        let mut value = Value::Nil;
        self.script.values.move_top_to(&mut value);
        self.finish(&value)
    }

    /// Ends the innermost block for good, and hands its value to the one around it. It must have its frame.
    pub fn finish(&mut self, value: &Value) -> Result<(), Halt> {
        while let Some(Frame { role: FrameRole::Exit, .. }) = self.script.frames.last() {
            self.leave();
            self.script.note_exit();
        }
        let replacement = match self.script.frames.last().map(|frame| &frame.role) {
            Some(FrameRole::WaitUntil { .. }) => return self.finish_poll(value),
            Some(FrameRole::Lazy) if !matches!(value, Value::Bool(_)) => {
                self.leave();
                return Err(Fault::of_type(format!("the block gave {}, expected BOOL", value.type_name())));
            }
            Some(FrameRole::IsNil { .. }) => Some(value.is_nil().into()),
            Some(FrameRole::Try) => Some(Value::Tried(Array::new(Vec::new()))),
            _ => None,
        };
        self.leave();
        self.script.values.push_copy(replacement.as_ref().unwrap_or(value));
        Ok(())
    }

    /// The condition of a `waitUntil` has given that value.
    fn finish_poll(&mut self, value: &Value) -> Result<(), Halt> {
        let Some(Frame { role: FrameRole::WaitUntil { polls }, outer_bindings, outer_values, .. }) =
            self.script.frames.last_mut()
        else {
            return Ok(());
        };
        *polls = polls.saturating_add(1);
        let pause = Pause::Poll(*polls);
        let first_own = *outer_bindings as usize;
        // An `exitWith` inside an expression leaves the rest of it on the stack.
        self.script.values.truncate(*outer_values as usize);
        if self.loop_condition(value)? {
            self.leave();
            self.script.values.push_made(|| Value::Nil);
            return Ok(());
        }
        self.restart(first_own)?;
        self.pause(pause)
    }
}

#[cold]
fn too_deep() -> Halt {
    Fault::budget(format!("blocks and calls nest deeper than {DEPTH_MAX}: is the recursion endless?"))
}
