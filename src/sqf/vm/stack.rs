//! Changes a list without moving its items.
//!
//! `Vec::push` makes an item field by field and then copies it whole, and the processor stalls on such a copy.

use super::Value;

pub(super) trait Stack<T> {
    /// Makes the item where it will lie.
    fn push_made(&mut self, make: impl FnOnce() -> T);
}

pub(super) trait ValueStack {
    fn push_copy(&mut self, value: &Value);

    fn drop_top(&mut self);

    fn move_top_to(&mut self, target: &mut Value);
}

impl<T> Stack<T> for Vec<T> {
    #[inline(always)]
    fn push_made(&mut self, make: impl FnOnce() -> T) {
        self.extend(std::iter::once_with(make));
    }
}

impl ValueStack for Vec<Value> {
    #[inline(always)]
    fn push_copy(&mut self, value: &Value) {
        match value {
            Value::Number(number) => self.push_made(|| Value::Number(*number)),
            Value::Object(handle) => self.push_made(|| Value::Object(*handle)),
            Value::Array(array) => self.push_made(|| Value::Array(array.clone())),
            _ => push_other(self, value),
        }
    }

    #[inline(always)]
    fn drop_top(&mut self) {
        if let Some(top) = self.last_mut() {
            top.let_go();
            std::mem::forget(self.pop());
        }
    }

    #[inline(always)]
    fn move_top_to(&mut self, target: &mut Value) {
        if let Some(top) = self.last() {
            target.copy_from(top);
            self.drop_top();
        }
    }
}

#[inline(never)]
fn push_other(values: &mut Vec<Value>, value: &Value) {
    values.push_made(|| Value::Nil);
    if let Some(top) = values.last_mut() {
        top.fill_with_copy(value);
    }
}
