//! Arithmetic in 32 bits, with angles in degrees.

use super::operand::{Array, Operand, Text, mistyped};
use crate::sqf::vm::{Clue, Halt, Value, Vm};
use crate::wasp::model::ErrorKind;

commands! {
    "+" (vm, left: Value, right: Value) => match left {
        Value::Number(left) => Value::from(left + f32::read(right)?),
        Value::Text(left) => {
            let right = Text::read(right)?;
            vm.make_room_for_text(left.len() + right.len())?;
            [&**left, &**right].concat().into()
        }
        Value::Array(left) => super::arrays::joined(vm, &left, &Array::read(right)?)?,
        other => return Err(mistyped(&other, "SCALAR, STRING or ARRAY")),
    };
    "-" (vm, left: Value, right: Value) => match left {
        Value::Array(left) => super::arrays::without(vm, &left, &Array::read(right)?)?,
        left => Value::from(f32::read(left)? - f32::read(right)?),
    };
    "+" (vm, operand: Value) => match operand {
        Value::Number(_) | Value::Array(_) => vm.deep_copy(&operand)?,
        other => return Err(mistyped(&other, "SCALAR or ARRAY")),
    };
    "-" (_, number: f32) => -number;
    "*" (_, left: f32, right: f32) => left * right;
    "/" (vm, left: Value, right: Value) => match left {
        Value::Config(path) => super::config::child(vm, &path, &Text::read(right)?)?,
        left => divided(vm, f32::read(left)?, f32::read(right)?, |left, right| left / right)?,
    };
    "%" | "mod" (vm, left: f32, right: f32) => divided(vm, left, right, libm::fmodf)?;
    "^" (_, base: f32, exponent: f32) => libm::powf(base, exponent);
    "min" (vm, left: f32, right: f32) => if vm.compared(left, right).0 < right { left } else { right };
    "max" (vm, left: f32, right: f32) => if vm.compared(left, right).0 > right { left } else { right };
    "abs" (_, number: f32) => number.abs();
    "floor" (_, number: f32) => libm::floorf(number);
    "ceil" (_, number: f32) => libm::ceilf(number);
    "round" (vm, number: f32) => vm.engine.round(number);
    "sqrt" (_, number: f32) => number.sqrt();
    "exp" (_, number: f32) => libm::expf(number);
    "ln" (_, number: f32) => libm::logf(number);
    "log" (_, number: f32) => libm::log10f(number);
    "sin" (_, degrees: f32) => libm::sinf(degrees.to_radians());
    "cos" (_, degrees: f32) => libm::cosf(degrees.to_radians());
    "tan" (_, degrees: f32) => libm::tanf(degrees.to_radians());
    "asin" (_, number: f32) => libm::asinf(number).to_degrees();
    "acos" (_, number: f32) => libm::acosf(number).to_degrees();
    "atan" (_, number: f32) => libm::atanf(number).to_degrees();
    "atan2" (_, left: f32, right: f32) => libm::atan2f(left, right).to_degrees();
    "rad" (_, degrees: f32) => degrees.to_radians();
    "deg" (_, radians: f32) => radians.to_degrees();
    "finite" (_, number: f32) => number.is_finite();
    "pi" (_) => std::f32::consts::PI;
    "random" (vm, bound: f32) => {
        vm.note(|_| Clue::Random);
        vm.dice.random(bound)
    };
}

/// The engine logs a zero divisor, and goes on with 0.
fn divided(vm: &mut Vm, left: f32, right: f32, divide: fn(f32, f32) -> f32) -> Result<Value, Halt> {
    if right == 0.0 {
        vm.log_error(ErrorKind::ZeroDivisor, "zero divisor".into());
        return Ok(0.0.into());
    }
    Ok(divide(left, right).into())
}
