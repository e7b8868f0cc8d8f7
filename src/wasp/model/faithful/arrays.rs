//! The array helpers.

use super::{Script, Step};
use crate::wasp::model::{ErrorKind, Quirk};
use crate::wasp::world::{Assumption, Dice, Value};

const SENTINEL: &str = "wfbe_nil";

impl Script {
    pub fn push(&mut self, array: &[Value], value: &Value) -> Value {
        self.out.argument.insert(Value::list(array.iter().chain([value]).cloned())).clone()
    }

    pub fn remove_index(&mut self, array: &[Value], index: f32) -> Step<Vec<Value>> {
        self.out.argument = Some(array.to_vec().into());
        let mut copy = array.to_vec();
        if copy.is_empty() {
            return Ok(copy);
        }
        match usize::try_from(self.engine.index(index)) {
            Ok(index) if index < copy.len() => drop(copy.remove(index)),
            _ if !self.quirk(Quirk::RemoveIndexOutOfRange) => {}
            Ok(index) => copy.resize(index, Value::Nil),
            Err(_) => return Err(ErrorKind::ZeroDivisor),
        }
        copy.retain(|item| item.as_text() != Some(SENTINEL) || !self.quirk(Quirk::RemoveIndexSentinel));
        Ok(copy)
    }

    /// ArrayShift and ReplaceArray differ only in whether nested arrays are shared, which data cannot show.
    pub fn shift(&mut self, array: &[Value], indices: &[Value]) -> Vec<Value> {
        self.out.argument = Some(array.to_vec().into());
        let kept = array.iter().enumerate().filter(|&(index, _)| !indices.contains(&index.into()));
        kept.map(|(_, item)| item.clone()).collect()
    }

    /// `floor random count`, which is one past the end when `random` yields its bound.
    pub fn draw<T>(&self, items: &[T], dice: &mut Dice, overshoot: Quirk) -> Option<usize> {
        let index = dice.random(items.len() as f32) as usize;
        if index < items.len() { Some(index) } else { (!self.quirk(overshoot)).then_some(items.len() - 1) }
    }

    pub fn shuffle(&self, array: &[Value], mut dice: Dice) -> Vec<Value> {
        let mut rest = array.to_vec();
        let mut next = || match self.draw(&rest, &mut dice, Quirk::ShuffleUpperBound) {
            Some(index) => rest.remove(index),
            None => {
                self.log_error(ErrorKind::Undefined);
                Value::Nil
            }
        };
        array.iter().map(|_| next()).collect()
    }

    pub fn find_nested(&self, arrays: &[&[Value]], value: &Value) -> Value {
        let loop_yields_false = !arrays.is_empty() && self.engine.has(Assumption::ExitWithYieldsFalse);
        match arrays.iter().position(|array| array.iter().any(|item| value.matches(item))) {
            Some(index) => index.into(),
            None if loop_yields_false && self.quirk(Quirk::NestedFindNoMatch) => false.into(),
            None => Value::Number(-1.0),
        }
    }
}
