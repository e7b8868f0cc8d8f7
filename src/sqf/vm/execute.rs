//! The loop that runs a script's operations, and what becomes of an error in it.

use super::code::Op;
use super::frames::Role;
use super::shortcuts::Went;
use super::value::Array;
use super::variables::{Symbol, THIS};
use super::{Block, Clue, Fault, FaultKind, Halt, Spot, Value, Vm};
use crate::sqf::commands::set_element;
use crate::sqf::syntax::Place;
use crate::wasp::model::ErrorKind;
use crate::wasp::world::Assumption;

const ERRORS_KEPT: usize = 20;
const STACK_SHOWN: usize = 12;

impl Vm {
    /// Runs the current script until it ends or is suspended.
    pub(super) fn execute(&mut self) -> Result<(), Halt> {
        loop {
            let ran = if self.trace.is_some() { self.run_operations::<true>() } else { self.run_operations::<false>() };
            let Err(mut fault) = ran else { return Ok(()) };
            fault.stack = self.call_stack();
            self.recover(fault)?;
        }
    }

    fn run_operations<const IS_TRACED: bool>(&mut self) -> Result<(), Halt> {
        'blocks: while self.script.wakes_at.is_none() {
            let Some(frame) = self.script.frames.last() else { break };
            let (block, mut next, depth) = (frame.block.clone(), frame.next, self.script.frames.len() - 1);
            loop {
                if !IS_TRACED && let Some(Some(shortcut)) = block.shortcuts.get(next) {
                    match self.take(shortcut, &block) {
                        Went::Nowhere => {}
                        Went::To(end) => {
                            next = end;
                            continue;
                        }
                        Went::Inside => continue 'blocks,
                    }
                }
                let Some(op) = block.ops.get(next) else {
                    if IS_TRACED || !self.count_on() {
                        break;
                    }
                    next = 0;
                    continue;
                };
                next += 1;
                if !IS_TRACED && self.runs_quickly(op) {
                    continue;
                }
                self.script.frames[depth].next = next;
                if IS_TRACED && !matches!(op, Op::Pop) {
                    self.begin_step(Spot(if block.origin == 0 {
                        0
                    } else {
                        block.origin.saturating_add(block.offsets[next - 1])
                    }));
                }
                let value = match op {
                    Op::Push(value) => value.clone(),
                    Op::Local(symbol) => match self.local(*symbol) {
                        Value::Nil => {
                            self.note(|vm| Clue::Local(vm.symbols.name(*symbol).clone()));
                            self.undefined(*symbol)
                        }
                        Value::Undetermined => return Err(self.undetermined(*symbol)),
                        value => value.clone(),
                    },
                    Op::Global(symbol) => match self.global(*symbol)? {
                        Value::Nil => self.undefined(*symbol),
                        value => value,
                    },
                    Op::Array(count) => {
                        let first = self.script.values.len() - *count as usize;
                        Value::Array(Array::new(self.script.values.split_off(first)))
                    }
                    Op::Nular(run) => run(self)?,
                    Op::Unary(run) => match self.pop() {
                        Value::Nil => self.given_nil()?,
                        operand => run(self, operand)?,
                    },
                    Op::SetElement => match (self.pop(), self.pop(), self.pop()) {
                        (.., Value::Nil) => self.given_nil()?,
                        (value, index, array) => set_element(self, array, index, value)?.into(),
                    },
                    Op::Binary(run) | Op::Arithmetic(_, run) => match (self.pop(), self.pop()) {
                        (Value::Nil, _) | (_, Value::Nil) => self.given_nil()?,
                        (right, left) => run(self, left, right)?,
                    },
                    Op::BinaryOnAny(run) => match (self.pop(), self.pop()) {
                        (Value::Nil, _) => self.given_nil()?,
                        (right, left) => run(self, left, right)?,
                    },
                    Op::Branch(branch) => {
                        let condition = self.pop();
                        if IS_TRACED {
                            self.end_step(&condition);
                        }
                        let taken = match condition {
                            Value::Nil => self.given_nil().map(|_| None)?,
                            condition if self.condition(&condition)? => Some(&branch.then),
                            _ => {
                                branch.was_false.set(true);
                                branch.otherwise.as_ref()
                            }
                        };
                        let Some(taken) = taken else {
                            self.script.values.push(Value::Nil);
                            continue;
                        };
                        self.enter(taken.clone(), Role::Plain)?
                    }
                    Op::Act(function) => {
                        let this = self.local(THIS).clone();
                        self.act(Some(&this), &format!("call {function}"), None)?.into()
                    }
                    Op::Private(symbols) => {
                        symbols.iter().for_each(|&symbol| self.make_private(symbol));
                        Value::Nil
                    }
                    Op::Unknown(name, operands) => {
                        if (0..*operands).fold(true, |all_given, _| !self.pop().is_nil() && all_given) {
                            return Err(Fault::unknown(format!("the command {name} cannot be run here")));
                        }
                        self.given_nil()?
                    }
                    Op::Pop => {
                        self.script.values.pop();
                        continue;
                    }
                    Op::SetLocal(symbol) => {
                        let value = self.pop();
                        if IS_TRACED {
                            self.end_step(&value);
                        }
                        self.set_local(*symbol, value);
                        continue;
                    }
                    Op::SetGlobal(symbol) => {
                        let value = self.pop();
                        self.set_global(*symbol, value);
                        continue;
                    }
                    Op::Report(fault) => {
                        self.keep_error((**fault).clone());
                        continue;
                    }
                };
                if matches!(value, Value::Pending) {
                    continue 'blocks;
                }
                if IS_TRACED {
                    self.end_step(&value);
                }
                self.script.values.push(value);
            }
            self.script.frames[depth].next = next;
            self.end_block()?;
        }
        Ok(())
    }

    /// The commonest operations, where they cannot fail and so need not note their place.
    #[inline(always)]
    fn runs_quickly(&mut self, op: &Op) -> bool {
        let value = match op {
            &Op::Push(Value::Number(number)) => Value::Number(number),
            Op::Local(symbol) => match self.local(*symbol) {
                &Value::Number(number) => Value::Number(number),
                Value::Array(array) => Value::Array(array.clone()),
                _ => return false,
            },
            Op::Arithmetic(arithmetic, _) => {
                let [.., Value::Number(left), Value::Number(right)] = self.script.values[..] else { return false };
                let Some(result) = arithmetic.of(left, right) else { return false };
                // Both are numbers, which own nothing, and asking that again costs a call.
                std::mem::forget(self.script.values.pop());
                self.script.values.last_mut().into_iter().for_each(|left| left.overwrite(result.into()));
                return true;
            }
            _ => return false,
        };
        self.script.values.push(value);
        true
    }

    #[inline]
    fn pop(&mut self) -> Value {
        self.script.values.pop().unwrap_or_default()
    }

    /// The operand of `if`.
    #[inline]
    pub fn condition(&self, value: &Value) -> Result<bool, Halt> {
        match value {
            Value::Bool(flag) => Ok(*flag),
            Value::Number(_) if self.engine.has(Assumption::NumberIsFalse) => Ok(false),
            Value::Number(_) if self.engine.has(Assumption::NumberIsTrue) => Ok(true),
            other => Err(Fault::of_type(format!("if got {}, expected BOOL", other.type_name()))),
        }
    }

    #[cold]
    pub fn given_nil(&self) -> Result<Value, Halt> {
        if self.engine.has(Assumption::NilIsError) { Err(Fault::of_type("a command got nil")) } else { Ok(Value::Nil) }
    }

    #[cold]
    fn undefined(&mut self, symbol: Symbol) -> Value {
        if self.script.is_scheduled {
            self.log_error(ErrorKind::Undefined, format!("undefined variable {}", self.symbols.name(symbol)));
        } else {
            self.last_unset = Some(symbol);
        }
        Value::Nil
    }

    /// An error that the engine logs, and after which the script goes on.
    pub fn log_error(&mut self, kind: ErrorKind, message: String) {
        let stack = if self.errors.len() < ERRORS_KEPT { self.call_stack() } else { Vec::new() };
        self.keep_error(Fault { kind: FaultKind::Script(kind), message, stack });
    }

    pub fn keep_error(&mut self, fault: Fault) {
        if self.errors.len() < ERRORS_KEPT || self.errors.iter().all(|kept| kept.kind != fault.kind) {
            self.errors.push(fault);
        }
    }

    fn call_stack(&self) -> Vec<Place> {
        let frames = &self.script.frames;
        let callers = frames.windows(2).filter(|pair| matches!(pair[1].role, Role::Call)).map(|pair| &pair[0]);
        let place = |frame: &super::frames::Frame| {
            Some(frame.block.source.place(*frame.block.offsets.get(frame.next.saturating_sub(1))?))
        };
        frames.last().into_iter().chain(callers.rev()).take(STACK_SHOWN).filter_map(place).collect()
    }

    /// Lets the script go on after a fault, where start-up or an assumption says that it does.
    fn recover(&mut self, mut fault: Halt) -> Result<(), Halt> {
        let is_error = matches!(fault.kind, FaultKind::Script(_));
        if let Some(symbol) = self.last_unset.take().filter(|_| is_error) {
            fault.message += &format!(" (the last unset variable read was {})", self.symbols.name(symbol));
        }
        if self.is_starting_up && fault.kind != FaultKind::Budget {
            self.skip_statement();
        } else if is_error && self.engine.has(Assumption::ErrorEndsStatement) {
            self.keep_error(*fault);
            self.skip_statement();
        } else if is_error && self.engine.has(Assumption::ErrorEndsFunction) {
            self.keep_error(*fault);
            self.unwind_to(self.script.frames.iter().rposition(|frame| matches!(frame.role, Role::Call)).unwrap_or(0));
            self.script.values.push(Value::Nil);
        } else {
            return Err(fault);
        }
        Ok(())
    }

    /// Goes on with the next statement. If the failed one was to give its block's value, the statement
    /// around that block fails with it at start-up, and what each might have assigned is undetermined.
    fn skip_statement(&mut self) {
        let mut has_run_blocks = false;
        while let Some(frame) = self.script.frames.last_mut() {
            let (block, is_loop) = (
                frame.block.clone(),
                matches!(frame.role, Role::Loop(_) | Role::Count { .. } | Role::WaitUntil { .. }),
            );
            let number = block.statement_ends.partition_point(|&end| (end as usize) < frame.next);
            let start = number.checked_sub(1).map_or(0, |previous| block.statement_ends[previous] as usize);
            frame.next = block.statement_ends.get(number).map_or(block.ops.len(), |&end| end as usize);
            let (skipped, is_last) = (&block.ops[start..frame.next], frame.next == block.ops.len());
            self.script.values.truncate(frame.outer_values);
            if self.is_starting_up {
                self.taint(skipped, !has_run_blocks);
            }
            let gives_value = is_last && !matches!(skipped.last(), Some(Op::SetLocal(_) | Op::SetGlobal(_)));
            if self.script.frames.len() == 1 || !((gives_value && self.is_starting_up) || (is_last && is_loop)) {
                return;
            }
            has_run_blocks = true;
            self.leave();
        }
    }

    fn taint(&mut self, ops: &[Op], with_blocks: bool) {
        for op in ops {
            match *op {
                Op::SetGlobal(symbol) => self.set_global(symbol, Value::Undetermined),
                Op::SetLocal(symbol) => self.set_local(symbol, Value::Undetermined),
                _ => {}
            }
        }
        if with_blocks {
            Block::children(ops).for_each(|block| self.taint(&block.ops, true));
        }
    }
}
