//! Runs the body of a row: reads its operands as the types that it asks for, and hands its value to the VM.

use std::mem::ManuallyDrop;

use super::Operand;
use crate::engine::Engine;
use crate::sqf::{Halt, Input, Reply, Value, Vm};

#[inline(always)]
pub(super) fn nular(engine: &mut Engine, body: impl FnOnce(&mut Engine) -> Result<Value, Halt>) -> Result<Reply, Halt> {
    let value = body(engine)?;
    Ok(engine.vm.reply(value))
}

#[inline(always)]
pub(super) fn unary<Right: Operand>(
    engine: &mut Engine,
    input: &Input,
    body: impl FnOnce(&mut Engine, Right) -> Result<Value, Halt>,
) -> Result<Reply, Halt> {
    let Some(right) = engine.vm.input(input) else { return Ok(Reply::Declined) };
    let right = Right::peek(right)?;
    engine.vm.release(input);
    let value = body(engine, right)?;
    Ok(engine.vm.reply(value))
}

#[inline(always)]
pub(super) fn binary<Left: Operand, Right: Operand>(
    engine: &mut Engine,
    inputs: &[Input; 2],
    body: impl FnOnce(&mut Engine, Left, Right) -> Result<Value, Halt>,
) -> Result<Reply, Halt> {
    let Some(left) = engine.vm.input(&inputs[0]) else { return Ok(Reply::Declined) };
    let Some(right) = engine.vm.input(&inputs[1]) else { return Ok(Reply::Declined) };
    let left = Left::peek(left)?;
    let right = Right::peek(right)?;
    engine.vm.release(&inputs[1]);
    engine.vm.release(&inputs[0]);
    let value = body(engine, left, right)?;
    Ok(engine.vm.reply(value))
}

#[inline(always)]
pub(super) fn unary_on_any(
    engine: &mut Engine,
    input: &Input,
    body: impl FnOnce(&mut Engine, &Value) -> Result<Value, Halt>,
) -> Result<Reply, Halt> {
    let mut right = Held::default();
    let Some(value) = engine.vm.input(input) else { return Ok(Reply::Declined) };
    right.0.copy_from(value);
    engine.vm.release(input);
    let value = body(engine, &right.0)?;
    Ok(engine.vm.reply(value))
}

#[inline(always)]
pub(super) fn binary_on_any<Given: Output>(
    engine: &mut Engine,
    inputs: &[Input; 2],
    body: impl FnOnce(&mut Engine, &Value, &Value) -> Result<Given, Halt>,
) -> Result<Reply, Halt> {
    let mut left = Held::default();
    let mut right = Held::default();
    let Some(value) = engine.vm.input(&inputs[0]) else { return Ok(Reply::Declined) };
    left.0.copy_from(value);
    let Some(value) = engine.vm.input(&inputs[1]) else { return Ok(Reply::Declined) };
    right.0.copy_from(value);
    engine.vm.release(&inputs[1]);
    engine.vm.release(&inputs[0]);
    let given = body(engine, &left.0, &right.0)?;
    Ok(given.hand_to(&mut engine.vm))
}

/// The inputs are a left operand, and a list of at least two elements.
#[inline(always)]
pub(super) fn on_pair<Left: Operand, First: Operand>(
    engine: &mut Engine,
    inputs: &[Input],
    body: impl FnOnce(&mut Engine, Left, First, &Value) -> Result<Reply, Halt>,
) -> Result<Reply, Halt> {
    let mut second = Held::default();
    let Some(value) = engine.vm.input(&inputs[2]) else { return Ok(Reply::Declined) };
    second.0.copy_from(value);
    let Some(left) = engine.vm.input(&inputs[0]) else { return Ok(Reply::Declined) };
    let Some(first) = engine.vm.input(&inputs[1]) else { return Ok(Reply::Declined) };
    let left = Left::peek(left)?;
    let first = First::peek(first)?;
    for input in inputs {
        engine.vm.release(input);
    }
    body(engine, left, first, &second.0)
}

/// What a body gives: a value, or the reply with which it has handed one over itself.
pub(super) trait Output {
    fn hand_to(self, vm: &mut Vm) -> Reply;
}

impl<T: Into<Value>> Output for T {
    #[inline(always)]
    fn hand_to(self, vm: &mut Vm) -> Reply {
        vm.reply(self.into())
    }
}

impl Output for Reply {
    #[inline(always)]
    fn hand_to(self, _: &mut Vm) -> Reply {
        self
    }
}

/// A copy of an operand. Its drop costs no call for the values that own nothing.
#[derive(Default)]
struct Held(ManuallyDrop<Value>);

impl Drop for Held {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.let_go();
    }
}
