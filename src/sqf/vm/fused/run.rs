//! The loop that runs instructions.

use std::rc::Rc;

use super::{End, Fused, Instruction, NO_ENTRY, translate};
use crate::sqf::number::whole;
use crate::sqf::vm::execute::step;
use crate::sqf::vm::frames::DEPTH_MAX;
use crate::sqf::vm::stack::{Stack, ValueStack};
use crate::sqf::vm::{Array, GlobalSlot, Halt, Host, Input, Module, Reply, Symbol, Text, Value, Vm};

/// The instructions of a module, and the one that runs next.
pub(super) struct Cursor<'a> {
    pub instructions: &'a [Instruction],
    pub at: usize,
}

/// Runs the script until it pauses, ends or leaves the module.
pub fn run<H: Host>(host: &mut H, module: &Rc<Module>) -> Result<(), Halt> {
    let fused = module.fused.get_or_init(|| translate(module, H::takes_list));
    loop {
        let has_changed_block = match fused.entry(host.vm()) {
            Some(at) => run_from(host, module, fused, at)?,
            None => false,
        };
        let has_changed_block = has_changed_block || step::<H, false>(host, module)?;
        if has_changed_block && !host.vm().script.goes_on_in(module) {
            return Ok(());
        }
    }
}

impl Fused {
    /// Near the limit on depth every block needs its frame, which is what counts it.
    #[inline(always)]
    fn entry(&self, vm: &Vm) -> Option<usize> {
        let at = self.entries[vm.script.next as usize];
        (at != NO_ENTRY && vm.script.frames.len() + self.nesting < DEPTH_MAX).then_some(at as usize)
    }
}

/// Says true if the frames have changed, and false if an instruction has declined.
#[inline(always)]
fn run_from<H: Host>(host: &mut H, module: &Rc<Module>, fused: &Fused, at: usize) -> Result<bool, Halt> {
    let mut cursor = Cursor { instructions: &fused.instructions, at };
    loop {
        let mut reply = run_instruction(host, module, &mut cursor)?;
        let vm = host.vm();
        if let Reply::False | Reply::True = reply {
            reply = vm.go_on_with_flag(reply == Reply::True, module, &mut cursor);
        }
        match reply {
            Reply::Nil => vm.go_on_with_nil(&mut cursor),
            Reply::Pending => return Ok(true),
            Reply::Declined => {
                vm.script.next = fused.first_ops[cursor.at - 1];
                return Ok(false);
            }
            Reply::Done | Reply::False | Reply::True => {}
        }
    }
}

#[inline(always)]
fn run_instruction<H: Host>(host: &mut H, module: &Rc<Module>, cursor: &mut Cursor) -> Result<Reply, Halt> {
    let vm = host.vm();
    Ok(match cursor.take() {
        Instruction::Push(input) => vm.push_input(input),
        Instruction::Global(name) => vm.push_global(*name),
        Instruction::Code(block) => {
            vm.script.values.push_made(|| Value::Code(module.clone(), *block));
            Reply::Done
        }
        Instruction::Array { stacked, rest } => vm.push_array(*stacked as usize, rest),
        Instruction::Pop => {
            vm.script.values.drop_top();
            Reply::Done
        }
        Instruction::SetLocal { name, next, value } => vm.assign_input(*name, *next, value),
        Instruction::Private { next, names } => {
            vm.script.next = *next;
            vm.make_private(names.iter().copied());
            Reply::Nil
        }
        Instruction::IsNil(name) => vm.is_local_nil(name),
        Instruction::Nular { command, next } => {
            vm.script.next = *next;
            host.nular(*command)?
        }
        Instruction::Case { label, .. } if vm.passes_over_case(label) => {
            cursor.at += 2;
            Reply::Nil
        }
        Instruction::Unary { command, next, input } | Instruction::Case { command, next, label: input } => {
            vm.script.next = *next;
            host.unary(*command, input)?
        }
        Instruction::Binary { command, next, inputs } => {
            vm.script.next = *next;
            host.binary(*command, inputs)?
        }
        Instruction::OnList { command, next, inputs } => {
            vm.script.next = *next;
            host.on_list(*command, inputs)?
        }
        Instruction::Arithmetic { arithmetic, command, next, inputs } => {
            match vm.calculate(*arithmetic, inputs, cursor) {
                Reply::Declined => {
                    vm.script.next = *next;
                    host.binary(*command, inputs)?
                }
                reply => reply,
            }
        }
        Instruction::Select { command, next, inputs } => match vm.select(inputs) {
            Some(reply) => reply,
            None => {
                vm.script.next = *next;
                host.binary(*command, inputs)?
            }
        },
        Instruction::End(end) if vm.script.frameless_blocks == 0 => {
            vm.script.next = end.op;
            vm.end_block()?;
            Reply::Pending
        }
        Instruction::End(end) if !end.is_lazy => vm.leave_branch(end, module, cursor),
        Instruction::End(End { has_value: false, .. }) | Instruction::Rare => Reply::Declined,
        Instruction::Not
        | Instruction::If { .. }
        | Instruction::Lazy { .. }
        | Instruction::ExitWith
        | Instruction::End(_) => vm.take_up_flag(cursor),
    })
}

impl<'a> Cursor<'a> {
    #[inline(always)]
    pub fn peek(&self) -> &'a Instruction {
        &self.instructions[self.at]
    }

    #[inline(always)]
    pub fn take(&mut self) -> &'a Instruction {
        let instruction = self.peek();
        self.at += 1;
        instruction
    }
}

impl Vm {
    #[inline(always)]
    fn go_on_with_nil(&mut self, cursor: &mut Cursor) {
        match cursor.peek() {
            Instruction::Pop => cursor.at += 1,
            _ => self.script.values.push_made(|| Value::Nil),
        }
    }

    #[inline(always)]
    fn push_input(&mut self, input: &Input) -> Reply {
        if let Input::Local(name) = input {
            let Some(index) = self.binding_index(*name) else { return Reply::Declined };
            return push_variable(&mut self.script.values, &self.script.bindings[index].value);
        }
        if let Input::Constant(value) = input { push_variable(&mut self.script.values, value) } else { Reply::Done }
    }

    #[inline(always)]
    fn push_global(&mut self, name: Symbol) -> Reply {
        match self.globals.get(GlobalSlot { namespace: self.script.namespace, name }) {
            Some(value) => push_variable(&mut self.script.values, value),
            None => Reply::Declined,
        }
    }

    #[inline(never)]
    fn push_array(&mut self, stacked: usize, rest: &[Input]) -> Reply {
        let mut is_whole = true;
        let array = Array::filled(stacked + rest.len(), |items| {
            let (front, back) = items.split_at_mut(stacked);
            for (item, value) in front.iter_mut().rev().zip(self.script.values.iter().rev()) {
                item.copy_from(value);
            }
            for (item, input) in back.iter_mut().zip(rest) {
                match self.input(input) {
                    Some(value) => item.copy_from(value),
                    None => is_whole = false,
                }
            }
        });
        if !is_whole {
            return Reply::Declined;
        }
        for _ in 0..stacked {
            self.script.values.drop_top();
        }
        self.script.values.push_made(|| Value::Array(array));
        Reply::Done
    }

    #[inline(always)]
    fn assign_input(&mut self, name: Symbol, next: u32, input: &Input) -> Reply {
        if self.input(input).is_none() {
            return Reply::Declined;
        }
        let target = match self.binding_index(name) {
            Some(index) => index,
            None => {
                self.script.next = next;
                self.bind_anew(name)
            }
        };
        match input {
            Input::Stack { .. } => self.script.values.move_top_to(&mut self.script.bindings[target].value),
            Input::Constant(value) => self.script.bindings[target].value.copy_from(value),
            Input::Local(source) => {
                // A variable that is assigned to itself stays as it is.
                if let Some(source) = self.binding_index(*source)
                    && let Ok([target, source]) = self.script.bindings.get_disjoint_mut([target, source])
                {
                    target.value.copy_from(&source.value);
                }
            }
        }
        Reply::Done
    }

    /// The command itself gives the name its symbol, when it first runs.
    #[inline(always)]
    fn is_local_nil(&self, name: &Text) -> Reply {
        name.symbol.get().map_or(Reply::Declined, |symbol| self.local(symbol).is_nil().into())
    }

    #[inline(always)]
    fn select(&mut self, [left, right]: &[Input; 2]) -> Option<Reply> {
        let (Value::Array(array), &Value::Number(index)) = (self.input(left)?, self.input(right)?) else { return None };
        let position = whole(index).filter(|&position| (position as usize) < array.len())?;
        let array = array.clone();
        self.release(right);
        self.release(left);
        self.script.values.push_copy(&array.items()[position as usize]);
        Some(Reply::Done)
    }
}

#[inline(always)]
fn push_variable(values: &mut Vec<Value>, value: &Value) -> Reply {
    match value {
        Value::Nil => Reply::Declined,
        Value::Bool(flag) => (*flag).into(),
        _ => {
            values.push_copy(value);
            Reply::Done
        }
    }
}
