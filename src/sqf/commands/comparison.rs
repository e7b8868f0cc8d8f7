//! The engine's two kinds of equality, and order.

use super::operand::mistyped;
use crate::sqf::vm::{Fault, Halt, Value, Vm};

commands! {
    "==" (vm, left: Value, right: Value) => are_equal(vm, &left, &right)?;
    "!=" (vm, left: Value, right: Value) => !are_equal(vm, &left, &right)?;
    "<" (vm, left: f32, right: f32) => {
        vm.compared(left, right);
        left < right
    };
    ">" (vm, left: f32, right: f32) => {
        vm.compared(left, right);
        left > right
    };
    "<=" (vm, left: f32, right: f32) => {
        vm.compared(left, right);
        left <= right
    };
    ">=" (vm, left: f32, right: f32) => {
        vm.compared(left, right);
        left >= right
    };
    "isNull" (vm, subject: Value) => match subject {
        Value::Object(handle) | Value::Group(handle) => vm.thing(handle).is_none(),
        other => return Err(mistyped(&other, "OBJECT or GROUP")),
    };
    "typeName" (_, value: Value) => value.type_name();
}

/// `==`: strings ignore case, a null equals nothing, and Booleans and arrays are an error.
fn are_equal(vm: &mut Vm, left: &Value, right: &Value) -> Result<bool, Halt> {
    use Value::*;
    vm.note_compared(left, right);
    Ok(match (left, right) {
        (Number(left), Number(right)) => left == right,
        (Side(left), Side(right)) => left == right,
        (Text(left), Text(right)) => {
            vm.spend(left.len().min(right.len()) / 16).map(|()| left.eq_ignore_ascii_case(right))?
        }
        (Object(left), Object(right)) | (Group(left), Group(right)) => left == right && vm.thing(*left).is_some(),
        (Object(object), Group(_)) | (Group(_), Object(object)) if vm.thing(*object).is_none() => false,
        (Config(_), Config(_)) => vm.matches(left, right),
        _ => return Err(Fault::of_type(format!("{} cannot be compared with {}", left.type_name(), right.type_name()))),
    })
}

impl Vm {
    /// The test of `in`, `find`, array `-` and `case`: case counts, nulls match, and arrays never do.
    #[inline]
    pub(super) fn matches(&self, left: &Value, right: &Value) -> bool {
        use Value::*;
        match (left, right) {
            (Number(left), Number(right)) => left == right,
            (Bool(left), Bool(right)) => left == right,
            (Side(left), Side(right)) => left == right,
            (Text(left), Text(right)) => ***left == ***right,
            (Object(left) | Group(left), Object(right) | Group(right)) => {
                left == right || (self.thing(*left).is_none() && self.thing(*right).is_none())
            }
            (Config(left), Config(right)) => left.join("/").eq_ignore_ascii_case(&right.join("/")),
            _ => false,
        }
    }
}
