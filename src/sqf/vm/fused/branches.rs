//! Conditions, and the blocks that they enter without a frame.

use std::rc::Rc;

use super::run::Cursor;
use super::{Branch, End, Instruction};
use crate::sqf::Assumption;
use crate::sqf::bytecode::BlockId;
use crate::sqf::vm::frames::Frame;
use crate::sqf::vm::stack::{Stack, ValueStack};
use crate::sqf::vm::{FrameRole, Input, Module, Reply, Script, Value, Vm};

impl Vm {
    /// The instruction that was just taken wants the Boolean on the stack. It is put back, to run with that.
    #[inline(always)]
    pub(super) fn take_up_flag(&mut self, cursor: &mut Cursor) -> Reply {
        let Some(&Value::Bool(flag)) = self.script.values.last() else { return Reply::Declined };
        self.script.values.drop_top();
        cursor.at -= 1;
        flag.into()
    }

    /// Runs the instructions that want this Boolean, and stacks it for any other.
    #[inline(always)]
    pub(super) fn go_on_with_flag(&mut self, mut flag: bool, module: &Module, cursor: &mut Cursor) -> Reply {
        let reply = loop {
            match cursor.take() {
                Instruction::Not => flag = !flag,
                Instruction::Lazy { deciding, skip, .. } if flag == *deciding => cursor.at = *skip as usize,
                Instruction::Lazy { fuel, .. } if self.enter_branch(*fuel) => return Reply::Done,
                Instruction::If { fuel, .. } if flag && self.enter_branch(*fuel) => return Reply::Done,
                Instruction::If { then, else_fuel, skip, .. }
                    if !flag && else_fuel.is_none_or(|fuel| self.enter_branch(fuel)) =>
                {
                    module.note_skipped(*then);
                    cursor.at = *skip as usize;
                    return if else_fuel.is_some() { Reply::Done } else { Reply::Nil };
                }
                Instruction::ExitWith if !flag && !self.assumptions.has(Assumption::ExitWithYieldsFalse) => {
                    return Reply::Nil;
                }
                Instruction::Lazy { .. } | Instruction::If { .. } | Instruction::ExitWith => break Reply::Declined,
                Instruction::End(end) if self.script.frameless_blocks > 0 => {
                    if self.leave_branch(end, module, cursor) == Reply::Declined {
                        break Reply::Declined;
                    }
                }
                _ => {
                    cursor.at -= 1;
                    break Reply::Done;
                }
            }
        };
        self.script.values.push_made(|| Value::Bool(flag));
        reply
    }

    /// Whether a `case` with this label surely does nothing.
    #[inline]
    pub(super) fn passes_over_case(&self, label: &Input) -> bool {
        let Some(Frame { role: FrameRole::Switch(switch), .. }) = self.script.frames.last() else { return false };
        let differs = match (&switch.held.items()[0], label) {
            (Value::Number(value), Input::Constant(Value::Number(label))) => value != label,
            (Value::Text(value), Input::Constant(Value::Text(label))) => ***value != ***label,
            (Value::Side(value), Input::Constant(Value::Side(label))) => value != label,
            _ => false,
        };
        differs && !switch.is_falling
    }

    /// Says false, having done nothing, if the script must pause there.
    #[inline(always)]
    fn enter_branch(&mut self, fuel: u32) -> bool {
        let is_entered = self.script.pause.is_none() && self.spend_within_slice(fuel as usize);
        if is_entered {
            self.script.frameless_blocks += 1;
        }
        is_entered
    }

    /// A block without a frame has made no variable, and its value lies where the block around it wants it.
    #[inline(always)]
    pub(super) fn leave_branch(&mut self, end: &End, module: &Module, cursor: &mut Cursor) -> Reply {
        if self.script.pause.is_some() {
            return Reply::Declined;
        }
        self.script.frameless_blocks -= 1;
        self.operations += u64::from(end.length);
        module.block(end.block).begun.set(end.length);
        cursor.at = end.resume as usize;
        if end.has_value { Reply::Done } else { Reply::Nil }
    }
}

impl Script {
    /// Gives each open block its frame. It must precede whatever changes frames or makes a variable.
    #[inline(always)]
    pub(in crate::sqf::vm) fn frame_open_blocks(&mut self) {
        if self.frameless_blocks > 0 {
            self.push_missing_frames();
        }
    }

    #[inline(never)]
    fn push_missing_frames(&mut self) {
        let Some(module) = self.frames.last().map(|frame| frame.module.clone()) else { return };
        let Some(fused) = module.fused.get() else { return };
        let count = std::mem::take(&mut self.frameless_blocks);
        self.push_frames_up_to(&module, &fused.branches, fused.blocks[self.next as usize], count);
    }

    /// The frames of that block and of those around it, so many in all.
    fn push_frames_up_to(&mut self, module: &Rc<Module>, branches: &[Option<Branch>], block: BlockId, count: u32) {
        let branch = branches[block.index()].expect("only a branch is entered without a frame");
        if count > 1 {
            self.push_frames_up_to(module, branches, branch.outer, count - 1);
        }
        let outer_values = self.frames.last().map_or(0, |outer| outer.outer_values) + branch.outer_values;
        let outer_bindings = self.bindings.len() as u32;
        self.frames.push_made(|| Frame {
            module: module.clone(),
            block,
            caller_next: branch.caller_next,
            outer_values,
            outer_bindings,
            role: if branch.is_lazy { FrameRole::Lazy } else { FrameRole::Plain },
        });
    }
}
