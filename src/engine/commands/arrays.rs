//! Arrays. `set` and `resize` change one in place, and `+` and `-` make a new, shallow one.

use std::rc::Rc;

use super::calling;
use super::operand::{Array, Object, Operand, element};
use crate::engine::Engine;
use crate::sqf::{self, Fault, FaultCode, Halt, Input, Reply, Value, Vm};

const CANDIDATES_OBSERVED: usize = 6;

commands! {
    Exact "count" (e, subject: &Value) => match subject {
        Value::Array(array) => array.len(),
        Value::Config(entry) => e.config_entries(entry)?.len(),
        other => return Err(Fault::mistyped(other, "ARRAY")),
    };
    Exact "select" (e, subject: Value, index: Value) => {
        let index = match index {
            Value::Bool(flag) => i64::from(flag),
            index => e.vm.assumptions.index(f32::read(index)?),
        };
        match subject {
            Value::Array(array) => match usize::try_from(index) {
                Ok(position) if position <= array.len() => array.get(position).unwrap_or_default(),
                _ => return Err(out_of_range(index, array.len())),
            },
            Value::Config(entry) => e.nth_config_entry(entry, index)?,
            other => return Err(Fault::mistyped(&other, "ARRAY")),
        }
    };
    Exact "set" (e, array: Array, pair: Array) => {
        let index: Value = element(&pair, 0)?;
        let value = element(&pair, 1)?;
        set(e, array, f32::read(index)?, &value)?
    };
    Exact "resize" (e, array: Array, length: f32) => {
        let length = usize::try_from(e.vm.assumptions.index(length));
        let length = length.map_err(|_| Fault::of_type("an array cannot have a negative size"))?;
        e.vm.grow(array.len(), length)?;
        array.resize(length)
    };
    Exact "find" (e, array: Array, wanted: Value) => position(e, &array, &wanted)?.map_or(-1.0, |index| index as f32);
    Exact "in" (e, wanted: &Value, holder: &Value) => match holder {
        Value::Object(vehicle) => {
            let unit = Object::peek(wanted)?.0;
            e.entities.object(unit).is_some_and(|object| object.unit.is_some() && object.vehicle().unwrap_or(unit) == *vehicle)
        }
        Value::Array(array) => position(e, array, wanted)?.is_some(),
        other => return Err(Fault::mistyped(other, "ARRAY")),
    };
}

pub(super) fn set_on_list(engine: &mut Engine, inputs: &[Input]) -> Result<Reply, Halt> {
    calling::on_pair(engine, inputs, |engine, array, index, value| {
        set(engine, array, index, value).map(|()| Reply::Nil)
    })
}

#[inline(always)]
fn set(engine: &mut Engine, array: Array, index: f32, value: &Value) -> Result<(), Halt> {
    let vm = &mut engine.vm;
    let index = vm.assumptions.index(index);
    let position = usize::try_from(index).map_err(|_| out_of_range(index, array.len()))?;
    if position >= array.len() {
        vm.grow(array.len(), position.saturating_add(1))?;
    }
    if matches!(value, Value::Array(_) | Value::Switch(_) | Value::Tried(_)) && holds(vm, value, &array, 0)? {
        return Err(Fault::of_type("an array cannot contain itself"));
    }
    array.set(position, value);
    Ok(())
}

#[cold]
pub(super) fn out_of_range(index: i64, count: usize) -> Halt {
    Fault::error(FaultCode::IndexOutOfRange, format!("zero divisor: there is no element {index} among {count}"))
}

#[inline(always)]
fn position(engine: &mut Engine, array: &Array, wanted: &Value) -> Result<Option<usize>, Halt> {
    if engine.vm.is_observing() {
        for item in array.items().iter().take(CANDIDATES_OBSERVED) {
            engine.vm.observe_comparison(wanted, item);
        }
    }
    let weight = if let Value::Text(text) = wanted { 1 + text.len() / 64 } else { 1 };
    engine.vm.spend(array.len() * weight)?;
    Ok(array.items().iter().position(|item| engine.matches(item, wanted)))
}

/// Whether `array` is the value, or lies somewhere inside it.
#[inline]
fn holds(vm: &mut Vm, value: &Value, array: &Array, depth: usize) -> Result<bool, Halt> {
    let (Value::Array(inner) | Value::Switch(inner) | Value::Tried(inner)) = value else { return Ok(false) };
    if Rc::ptr_eq(inner, array) {
        return Ok(true);
    }
    let depth = vm.descend(depth, inner.len())?;
    inner.items().iter().try_fold(false, |found, item| Ok(found || holds(vm, item, array, depth)?))
}

#[inline]
pub(super) fn joined(vm: &mut Vm, left: &Array, right: &Array) -> Result<Value, Halt> {
    vm.make_room(left.len() + right.len())?;
    Ok(sqf::Array::joined(&left.items(), &right.items()).into())
}

pub(super) fn without(engine: &mut Engine, left: &Array, right: &Array) -> Result<Value, Halt> {
    engine.vm.make_room(left.len())?;
    let mut kept = Vec::with_capacity(left.len());
    for item in left.items().iter() {
        if position(engine, right, item)?.is_none() {
            kept.push(item.duplicate());
        }
    }
    Ok(sqf::Array::new(kept).into())
}
