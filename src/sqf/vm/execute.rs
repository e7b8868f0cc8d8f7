//! The loop that runs a script's operations.

use std::rc::Rc;

use super::in_place::drop_top;
use super::{Array, Code, Fault, FrameRole, GlobalSlot, Halt, Host, Module, Observation, Symbol, Value, Vm};
use crate::sqf::Assumption;
use crate::sqf::bytecode::{BlockId, Op};

/// Runs the VM's current script until it ends or pauses. A fault that ends it is given back, with its call stack.
pub fn execute<H: Host>(host: &mut H) -> Result<(), Halt> {
    loop {
        let ran = if host.vm().trace.is_some() { run::<H, true>(host) } else { run::<H, false>(host) };
        let vm = host.vm();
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

fn run<H: Host, const IS_TRACED: bool>(host: &mut H) -> Result<(), Halt> {
    while let Some(frame) = host.vm().script.frames.last() {
        let module = frame.module.clone();
        loop {
            let script = &host.vm().script;
            if script.pause.is_some() {
                return Ok(());
            }
            if !script.frames.last().is_some_and(|frame| Rc::ptr_eq(&frame.module, &module)) {
                break;
            }
            run_line::<H, IS_TRACED>(host, &module)?;
        }
    }
    Ok(())
}

/// Runs operations until one of them enters or leaves a block.
#[inline(always)]
fn run_line<H: Host, const IS_TRACED: bool>(host: &mut H, module: &Rc<Module>) -> Result<(), Halt> {
    let ops = &module.compiled.ops[..];
    let mut next = host.vm().script.next;
    loop {
        let op = ops[next as usize];
        let vm = host.vm();
        if let Op::End = op {
            vm.script.next = next;
            return vm.end_block();
        }
        if IS_TRACED && !matches!(op, Op::Pop) {
            vm.begin_step(module.spot(next));
        }
        next += 1;
        if !IS_TRACED && vm.run_in_place(op, module) {
            continue;
        }
        vm.script.next = next;
        let value = match op {
            Op::Number(number) => Value::Number(number),
            Op::Text(index) => Value::Text(module.texts[index as usize].clone()),
            Op::Code(block) => Value::Code(module.clone(), block),
            Op::Array(count) => {
                let first = vm.script.values.len() - count as usize;
                Value::Array(Array::new(vm.script.values.drain(first..).collect()))
            }
            Op::Local(name) => match vm.local(module.symbol(name)) {
                Value::Nil => vm.undefined_local(module, name),
                value => value.duplicate(),
            },
            Op::Global(name) => read_global::<H, IS_TRACED>(host, module, name)?,
            Op::Nular(command) => host.nular(command)?,
            Op::Unary(command) | Op::Not(command) => match vm.pop() {
                Value::Nil => vm.given_nil()?,
                right => host.unary(command, right)?,
            },
            Op::Binary(command) | Op::Arithmetic(_, command) | Op::Select(command) => match (vm.pop(), vm.pop()) {
                (Value::Nil, _) | (_, Value::Nil) => vm.given_nil()?,
                (right, left) => host.binary(command, left, right)?,
            },
            Op::BinaryOnAny(command) => match (vm.pop(), vm.pop()) {
                (Value::Nil, _) => vm.given_nil()?,
                (right, left) => host.binary(command, left, right)?,
            },
            Op::BinaryOnPair(command) => match (vm.pop(), vm.pop(), vm.pop()) {
                (_, _, Value::Nil) => vm.given_nil()?,
                (second, first, left) => host.binary_on_pair(command, left, [first, second])?,
            },
            Op::If(then) => vm.branch::<IS_TRACED>(module, then, None)?,
            Op::IfElse(then) => vm.branch::<IS_TRACED>(module, then, Some(then.next()))?,
            Op::ExitWith(block) => vm.exit_with::<IS_TRACED>(module, block)?,
            Op::And(block) => vm.short_circuit(module, block, false)?,
            Op::Or(block) => vm.short_circuit(module, block, true)?,
            Op::Private(list) => {
                for &name in &module.compiled.name_lists[list as usize] {
                    vm.make_private(module.symbol(name));
                }
                Value::Nil
            }
            Op::RecordCall(function) => {
                let arguments = vm.local(Symbol::THIS).clone();
                host.record_call(&module.texts[function as usize], arguments)?.into()
            }
            Op::Pop => {
                drop_top(&mut vm.script.values);
                continue;
            }
            Op::SetLocal(name) | Op::SetOwnLocal(name) => {
                let value = vm.pop();
                if IS_TRACED {
                    vm.end_step(&value);
                }
                if let Op::SetOwnLocal(_) = op {
                    vm.make_private(module.symbol(name));
                }
                vm.set_local(module.symbol(name), value);
                continue;
            }
            Op::SetGlobal(name) => {
                let value = vm.pop();
                let slot = GlobalSlot { namespace: vm.script.namespace, name: module.symbol(name) };
                if !vm.globals.is_watched {
                    vm.globals.assign(slot, value);
                } else if host.assign_watched(slot, value)? {
                    return Ok(());
                }
                continue;
            }
            Op::SyntaxError => {
                vm.report_syntax_error_once(module);
                continue;
            }
            Op::End => continue,
        };
        if let Value::Pending = value {
            value.discard();
            return Ok(());
        }
        let vm = host.vm();
        if IS_TRACED && !matches!(op, Op::If(_) | Op::IfElse(_) | Op::ExitWith(_)) {
            vm.end_step(&value);
        }
        vm.script.values.push(value);
    }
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
        self.script.values.pop().unwrap_or_default()
    }

    /// The operand of `if`, from the stack. `None` is nil, with which neither branch runs.
    #[inline(always)]
    fn pop_condition<const IS_TRACED: bool>(&mut self) -> Result<Option<bool>, Halt> {
        let value = self.pop();
        if IS_TRACED {
            self.end_step(&value);
        }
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
