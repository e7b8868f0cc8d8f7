//! Arrays. `set` and `resize` change one in place, and `+` and `-` make a new, shallow one.

use std::rc::Rc;

use super::operand::{Array, Operand, element, mistyped};
use crate::sqf::vm::{Fault, FaultKind, Halt, Value, Vm};
use crate::wasp::model::ErrorKind;

const CANDIDATES_NOTED: usize = 6;

commands! {
    "count" (vm, subject: Value) => match subject {
        Value::Array(array) => array.len(),
        Value::Config(path) => super::config::entry(vm, &path).entries().len(),
        other => return Err(mistyped(&other, "ARRAY")),
    };
    "select" (vm, subject: Value, index: Value) => {
        let index = match index {
            Value::Bool(flag) => i64::from(flag),
            index => vm.engine.index(f32::read(index)?),
        };
        match subject {
            Value::Array(array) => match usize::try_from(index) {
                Ok(at) if at <= array.len() => array.get(at).unwrap_or_default(),
                _ => return Err(out_of_range(index, array.len())),
            },
            Value::Config(path) => super::config::nth(vm, &path, index)?,
            other => return Err(mistyped(&other, "ARRAY")),
        }
    };
    "set" (vm, array: Array, arguments: Array) => set(vm, array.into(), element(&arguments, 0)?, element(&arguments, 1)?)?;
    "resize" (vm, array: Array, length: f32) => {
        let length = usize::try_from(vm.engine.index(length)).map_err(|_| Fault::of_type("an array cannot have a negative size"))?;
        vm.grow(array.len(), length)?;
        array.resize(length)
    };
    "find" (vm, array: Array, wanted: Value) => position(vm, &array, &wanted)?.map_or(-1.0, |at| at as f32);
    "in" (vm, wanted: Value, holder: Value) => match holder {
        Value::Object(vehicle) => super::objects::is_aboard(vm, Operand::read(wanted)?, vehicle),
        array => position(vm, &Array::read(array)?, &wanted)?.is_some(),
    };
}

#[inline]
pub fn set(vm: &mut Vm, array: Value, index: Value, value: Value) -> Result<(), Halt> {
    let (array, index) = (Array::read(array)?, vm.engine.index(f32::read(index)?));
    let at = usize::try_from(index).map_err(|_| out_of_range(index, array.len()))?;
    if at >= array.len() {
        vm.grow(array.len(), at.saturating_add(1))?;
    }
    if holds(vm, &value, &array, 0)? {
        return Err(Fault::of_type("an array cannot contain itself"));
    }
    array.set(at, value);
    Ok(())
}

#[cold]
pub fn out_of_range(index: i64, count: usize) -> Halt {
    Fault::new(
        FaultKind::Script(ErrorKind::ZeroDivisor),
        format!("zero divisor: there is no element {index} among {count}"),
    )
}

#[inline]
fn position(vm: &mut Vm, array: &Array, wanted: &Value) -> Result<Option<usize>, Halt> {
    if vm.trace.is_some() {
        array.items().iter().take(CANDIDATES_NOTED).for_each(|item| vm.note_compared(wanted, item));
    }
    let weight = if let Value::Text(text) = wanted { 1 + text.len() / 64 } else { 1 };
    vm.spend(array.len() * weight)?;
    Ok(array.items().iter().position(|item| vm.matches(item, wanted)))
}

/// Whether `array` is the value, or lies somewhere inside it.
fn holds(vm: &mut Vm, value: &Value, array: &Array, depth: usize) -> Result<bool, Halt> {
    let (Value::Array(inner) | Value::Switch(inner) | Value::Tried(inner)) = value else { return Ok(false) };
    if Rc::ptr_eq(inner, array) {
        return Ok(true);
    }
    let depth = vm.descend(depth, inner.len())?;
    inner.items().iter().try_fold(false, |found, item| Ok(found || holds(vm, item, array, depth)?))
}

pub fn joined(vm: &mut Vm, left: &Array, right: &Array) -> Result<Value, Halt> {
    vm.make_room(left.len() + right.len())?;
    Ok(Value::array(left.items().iter().chain(right.items().iter()).cloned()))
}

pub fn without(vm: &mut Vm, left: &Array, right: &Array) -> Result<Value, Halt> {
    vm.make_room(left.len())?;
    let mut kept = Vec::with_capacity(left.len());
    for item in left.items().iter() {
        if position(vm, right, item)?.is_none() {
            kept.push(item.clone());
        }
    }
    Ok(Value::array(kept))
}
