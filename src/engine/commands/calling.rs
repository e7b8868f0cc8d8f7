//! Runs the body of a row: reads its operands as the types that it asks for, and hands its value to the VM.

use super::Operand;
use crate::engine::Engine;
use crate::sqf::{Halt, Input, Reply, Value};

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

/// The inputs are a left operand, and the first two elements of a list.
#[inline(always)]
pub(super) fn on_pair<Left: Operand, First: Operand>(
    engine: &mut Engine,
    inputs: &[Input],
    body: impl FnOnce(&mut Engine, Left, First, &Value) -> Result<Value, Halt>,
) -> Result<Reply, Halt> {
    let Some(left) = engine.vm.input(&inputs[0]) else { return Ok(Reply::Declined) };
    let Some(first) = engine.vm.input(&inputs[1]) else { return Ok(Reply::Declined) };
    let Some(second) = engine.vm.input(&inputs[2]) else { return Ok(Reply::Declined) };
    let left = Left::peek(left)?;
    let first = First::peek(first)?;
    let second = second.duplicate();
    for input in inputs {
        engine.vm.release(input);
    }
    let value = body(engine, left, first, &second)?;
    second.discard();
    Ok(engine.vm.reply(value))
}
