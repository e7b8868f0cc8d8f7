//! Runs a script, and says what each operation does.

use std::rc::Rc;

use super::stack::{Stack, ValueStack};
use super::{
    Array, Code, Fault, FrameRole, GlobalSlot, Halt, Host, Input, Module, Observation, Reply, Symbol, Value, Vm, fused,
};
use crate::sqf::Assumption;
use crate::sqf::bytecode::{BlockId, CommandId, Op};

/// The operands of each kind of operation.
const ONE: &Input = &Input::stacked(0);
const TWO: &[Input; 2] = &[Input::stacked(1), Input::stacked(0)];
const ANY_AND_ONE: &[Input; 2] = &[Input::stacked_or_nil(1), Input::stacked(0)];
const ONE_AND_PAIR: &[Input; 3] = &[Input::stacked(2), Input::stacked_or_nil(1), Input::stacked_or_nil(0)];

/// Runs the VM's current script until it ends or pauses. A fault that ends it is given back, with its call stack.
pub fn execute<H: Host>(host: &mut H) -> Result<(), Halt> {
    loop {
        let ran = run(host);
        let vm = host.vm();
        vm.script.frame_open_blocks();
        let Err(fault) = ran else {
            vm.note_progress_of_open_blocks();
            return Ok(());
        };
        if let Err(fault) = vm.recover(fault) {
            vm.unwind_to(0);
            vm.script.pause = None;
            return Err(fault);
        }
    }
}

/// A pause takes effect at the next change of block.
fn run<H: Host>(host: &mut H) -> Result<(), Halt> {
    let is_traced = host.vm().trace.is_some();
    while host.vm().script.pause.is_none()
        && let Some(frame) = host.vm().script.frames.last()
    {
        let module = frame.module.clone();
        if is_traced {
            while !step::<H, true>(host, &module)? {}
        } else {
            fused::run(host, &module)?;
        }
    }
    Ok(())
}

/// Runs the next operation. Says whether it has entered or left a block, or paused the script.
pub(super) fn step<H: Host, const IS_TRACED: bool>(host: &mut H, module: &Rc<Module>) -> Result<bool, Halt> {
    let vm = host.vm();
    vm.script.frame_open_blocks();
    let op = module.compiled.ops[vm.script.next as usize];
    if let Op::End = op {
        return vm.end_block().map(|()| true);
    }
    if IS_TRACED && !matches!(op, Op::Pop) {
        vm.begin_step(module.spot(vm.script.next));
    }
    vm.script.next += 1;
    let reply = run_op::<H, IS_TRACED>(host, module, op)?;
    let vm = host.vm();
    match reply {
        Reply::Pending => return Ok(true),
        Reply::Done => {}
        Reply::False | Reply::True => vm.script.values.push_made(|| Value::Bool(reply == Reply::True)),
        Reply::Nil => vm.script.values.push_made(|| Value::Nil),
        Reply::Declined => {
            vm.given_nil()?;
            vm.script.values.truncate(vm.script.values.len() - op.operands() as usize);
            vm.script.values.push(Value::Nil);
        }
    }
    if IS_TRACED && op.has_value() && !matches!(op, Op::If(_) | Op::IfElse(_) | Op::ExitWith(_)) {
        vm.end_step();
    }
    Ok(false)
}

#[inline(always)]
fn run_op<H: Host, const IS_TRACED: bool>(host: &mut H, module: &Rc<Module>, op: Op) -> Result<Reply, Halt> {
    let vm = host.vm();
    let value = match op {
        Op::Nular(command) => return host.nular(command),
        Op::Unary(command) | Op::Not(command) => return host.unary(command, ONE),
        Op::Binary(command) | Op::Arithmetic(_, command) | Op::Select(command) => return host.binary(command, TWO),
        Op::BinaryOnAny(command) => return host.binary(command, ANY_AND_ONE),
        Op::BinaryOnPair(command) => return run_on_pair(host, command),
        Op::Number(number) => Value::Number(number),
        Op::Text(index) => Value::Text(module.texts[index as usize].clone()),
        Op::Code(block) => Value::Code(module.clone(), block),
        Op::Array(count) => vm.pop_array(count as usize),
        Op::Local(name) => match vm.local(module.symbol(name)) {
            Value::Nil => vm.undefined_local(module, name),
            value => value.duplicate(),
        },
        Op::Global(name) => read_global::<H, IS_TRACED>(host, module, name)?,
        Op::If(then) => vm.branch::<IS_TRACED>(module, then, None)?,
        Op::IfElse(then) => vm.branch::<IS_TRACED>(module, then, Some(then.next()))?,
        Op::ExitWith(block) => vm.exit_with::<IS_TRACED>(module, block)?,
        Op::And(block) => vm.short_circuit(module, block, false)?,
        Op::Or(block) => vm.short_circuit(module, block, true)?,
        Op::Private(list) => {
            vm.make_private(module.compiled.name_lists[list as usize].iter().map(|&name| module.symbol(name)));
            Value::Nil
        }
        Op::RecordCall(function) => {
            let arguments = vm.local(Symbol::THIS).clone();
            host.record_call(&module.texts[function as usize], arguments)?.into()
        }
        Op::Pop => {
            vm.script.values.drop_top();
            return Ok(Reply::Done);
        }
        Op::SetLocal(name) | Op::SetOwnLocal(name) => {
            if IS_TRACED {
                vm.end_step();
            }
            let value = vm.pop();
            if let Op::SetOwnLocal(_) = op {
                vm.make_private([module.symbol(name)]);
            }
            vm.set_local(module.symbol(name), value);
            return Ok(Reply::Done);
        }
        Op::SetGlobal(name) => {
            let value = vm.pop();
            let slot = GlobalSlot { namespace: vm.script.namespace, name: module.symbol(name) };
            if !vm.globals.is_watched {
                vm.globals.assign(slot, value);
            } else if host.assign_watched(slot, value)? {
                return Ok(Reply::Pending);
            }
            return Ok(Reply::Done);
        }
        Op::SyntaxError => {
            vm.report_syntax_error_once(module);
            return Ok(Reply::Done);
        }
        Op::End => return Ok(Reply::Done),
    };
    Ok(host.vm().reply(value))
}

fn run_on_pair<H: Host>(host: &mut H, command: CommandId) -> Result<Reply, Halt> {
    if H::takes_list(command, 2) {
        return host.on_list(command, ONE_AND_PAIR);
    }
    let vm = host.vm();
    if vm.input(&ONE_AND_PAIR[0]).is_none() {
        return Ok(Reply::Declined);
    }
    let pair = vm.pop_array(2);
    vm.script.values.push_made(|| pair);
    host.binary(command, TWO)
}

#[inline(always)]
fn read_global<H: Host, const IS_TRACED: bool>(host: &mut H, module: &Module, name: u32) -> Result<Value, Halt> {
    let vm = host.vm();
    let slot = GlobalSlot { namespace: vm.script.namespace, name: module.symbol(name) };
    let value = match vm.globals.get(slot) {
        Some(value) => Ok(value.duplicate()),
        None => host.initial_global(slot),
    };
    let vm = host.vm();
    if IS_TRACED {
        vm.observe_global(slot.name, value.as_ref().unwrap_or(&Value::Nil));
    }
    match value? {
        Value::Nil => Ok(vm.undefined(&module.compiled.names[name as usize])),
        value => Ok(value),
    }
}

impl Vm {
    #[inline(always)]
    fn pop(&mut self) -> Value {
        let mut value = Value::Nil;
        self.script.values.move_top_to(&mut value);
        value
    }

    /// An array of the top values.
    fn pop_array(&mut self, count: usize) -> Value {
        let first = self.script.values.len() - count;
        let array = Array::joined(&self.script.values[first..], &[]);
        self.script.values.truncate(first);
        Value::Array(array)
    }

    /// The operand of `if`, from the stack. `None` is nil, with which neither branch runs.
    #[inline(always)]
    fn pop_condition<const IS_TRACED: bool>(&mut self) -> Result<Option<bool>, Halt> {
        if IS_TRACED {
            self.end_step();
        }
        let value = self.pop();
        match value {
            Value::Bool(flag) => {
                value.discard();
                Ok(Some(flag))
            }
            Value::Nil => self.given_nil().map(|_| None),
            other => self.condition(&other).map(Some),
        }
    }

    #[inline(always)]
    fn branch<const IS_TRACED: bool>(
        &mut self,
        module: &Rc<Module>,
        then: BlockId,
        otherwise: Option<BlockId>,
    ) -> Result<Value, Halt> {
        let taken = match self.pop_condition::<IS_TRACED>()? {
            Some(true) => Some(then),
            Some(false) => {
                module.note_skipped(then);
                otherwise
            }
            None => None,
        };
        match taken {
            Some(block) => self.enter(Code { module: module.clone(), block }, FrameRole::Plain),
            None => Ok(Value::Nil),
        }
    }

    #[inline(always)]
    fn exit_with<const IS_TRACED: bool>(&mut self, module: &Rc<Module>, block: BlockId) -> Result<Value, Halt> {
        match self.pop_condition::<IS_TRACED>()? {
            Some(true) => self.enter(Code { module: module.clone(), block }, FrameRole::Exit),
            Some(false) => Ok(self.untaken_exit()),
            None => Ok(Value::Nil),
        }
    }

    /// What an `exitWith` yields if its condition is false.
    pub fn untaken_exit(&self) -> Value {
        if self.assumptions.has(Assumption::ExitWithYieldsFalse) { false.into() } else { Value::Nil }
    }

    /// `&&` and `||` with a block, which runs unless the left side is `deciding`.
    #[inline(always)]
    fn short_circuit(&mut self, module: &Rc<Module>, block: BlockId, deciding: bool) -> Result<Value, Halt> {
        match self.pop() {
            left @ Value::Bool(flag) if flag == deciding => Ok(left),
            left @ Value::Bool(_) => {
                left.discard();
                self.enter(Code { module: module.clone(), block }, FrameRole::Lazy)
            }
            Value::Nil => self.given_nil(),
            other => Err(Fault::mistyped(&other, "BOOL")),
        }
    }

    /// The operand of `if`.
    pub fn condition(&self, value: &Value) -> Result<bool, Halt> {
        match value {
            Value::Bool(flag) => Ok(*flag),
            Value::Number(_) if self.assumptions.has(Assumption::NumberIsFalse) => Ok(false),
            Value::Number(_) if self.assumptions.has(Assumption::NumberIsTrue) => Ok(true),
            other => Err(Fault::of_type(format!("if got {}, expected BOOL", other.type_name()))),
        }
    }

    /// What a command does in place of running.
    #[cold]
    fn given_nil(&self) -> Result<Value, Halt> {
        if self.assumptions.has(Assumption::NilIsError) {
            return Err(Fault::of_type("a command got nil"));
        }
        Ok(Value::Nil)
    }

    #[cold]
    fn undefined_local(&mut self, module: &Module, name: u32) -> Value {
        self.observe(|vm| Observation::UnboundLocal(vm.symbols.key(module.symbol(name)).clone()));
        self.undefined(&module.compiled.names[name as usize])
    }
}
