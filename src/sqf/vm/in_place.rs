//! The commonest operations on their commonest operands, done where the values lie. Moving a value costs more than
//! most operations do. Each case here gives what `execute` and the command's row would.

use std::rc::Rc;

use super::{GlobalSlot, Module, Value, Vm};
use crate::sqf::bytecode::{Arithmetic, Op};

impl Vm {
    /// Says false, having done nothing, if the operation must take the long way.
    #[inline(always)]
    pub(super) fn run_in_place(&mut self, op: Op, module: &Rc<Module>) -> bool {
        let values = &mut self.script.values;
        match op {
            Op::Number(number) => push(values, || Value::Number(number)),
            Op::Text(index) => push(values, || Value::Text(module.texts[index as usize].clone())),
            Op::Local(name) => {
                let Some(index) = self.binding_index(module.symbol(name)) else { return false };
                return push_copy(&mut self.script.values, &self.script.bindings[index].value);
            }
            Op::Global(name) => {
                let slot = GlobalSlot { namespace: self.script.namespace, name: module.symbol(name) };
                return self.globals.get(slot).is_some_and(|value| push_copy(values, value));
            }
            Op::SetLocal(name) => return self.set_number(module, name),
            Op::Arithmetic(arithmetic, _) => return calculate(values, arithmetic),
            Op::Select(_) => return select(values),
            Op::Not(_) => match values.last_mut() {
                Some(Value::Bool(flag)) => *flag = !*flag,
                _ => return false,
            },
            Op::And(_) => return matches!(values.last(), Some(Value::Bool(false))),
            Op::Or(_) => return matches!(values.last(), Some(Value::Bool(true))),
            Op::If(then) => match values.last_mut() {
                Some(condition @ Value::Bool(false)) => {
                    condition.overwrite(Value::Nil);
                    module.note_skipped(then);
                }
                _ => return false,
            },
            _ => return false,
        }
        true
    }

    #[inline(always)]
    fn set_number(&mut self, module: &Module, name: u32) -> bool {
        let Some(&Value::Number(number)) = self.script.values.last() else { return false };
        let Some(index) = self.binding_index(module.symbol(name)) else { return false };
        self.script.bindings[index].value.overwrite(Value::Number(number));
        drop_top(&mut self.script.values);
        true
    }
}

#[inline(always)]
pub(super) fn drop_top(values: &mut Vec<Value>) {
    if let Some(value) = values.pop() {
        value.discard();
    }
}

/// Makes the value where it will lie. `Vec::push` makes it elsewhere first, and the copy stalls the processor.
#[inline(always)]
fn push(values: &mut Vec<Value>, make: impl FnOnce() -> Value) {
    values.extend(std::iter::once_with(make));
}

#[inline(always)]
fn push_copy(values: &mut Vec<Value>, value: &Value) -> bool {
    match value {
        Value::Number(number) => push(values, || Value::Number(*number)),
        Value::Bool(flag) => push(values, || Value::Bool(*flag)),
        Value::Object(handle) => push(values, || Value::Object(*handle)),
        Value::Array(array) => push(values, || Value::Array(array.clone())),
        _ => return false,
    }
    true
}

/// With a whole index of an element that is there.
#[inline(always)]
fn select(values: &mut Vec<Value>) -> bool {
    let [.., Value::Array(array), Value::Number(index)] = &values[..] else { return false };
    let position = *index as u32;
    let Some(item) = array.get(position as usize).filter(|_| position as f32 == *index) else { return false };
    drop_top(values);
    if let Some(top) = values.last_mut() {
        *top = item;
    }
    true
}

#[inline(always)]
fn calculate(values: &mut Vec<Value>, arithmetic: Arithmetic) -> bool {
    let [.., top, Value::Number(right)] = &mut values[..] else { return false };
    let Value::Number(left) = top else { return false };
    let right = *right;
    let is_natural = |number: f32| (1.0..2e9).contains(&number) && number as i32 as f32 == number;
    let mut verdict = None;
    match arithmetic {
        Arithmetic::Add => *left += right,
        Arithmetic::Subtract => *left -= right,
        Arithmetic::Multiply => *left *= right,
        Arithmetic::Divide if right != 0.0 => *left /= right,
        Arithmetic::Remainder if is_natural(*left) && is_natural(right) => *left = (*left as i32 % right as i32) as f32,
        Arithmetic::Divide | Arithmetic::Remainder => return false,
        Arithmetic::AtMost => verdict = Some(*left <= right),
        Arithmetic::AtLeast => verdict = Some(*left >= right),
        Arithmetic::Less => verdict = Some(*left < right),
        Arithmetic::Greater => verdict = Some(*left > right),
        Arithmetic::Equal => verdict = Some(*left == right),
        Arithmetic::Unequal => verdict = Some(*left != right),
    }
    if let Some(flag) = verdict {
        top.overwrite(Value::Bool(flag));
    }
    drop_top(values);
    true
}
