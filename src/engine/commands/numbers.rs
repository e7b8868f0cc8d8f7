//! Arithmetic in 32 bits, with angles in degrees.

use super::operand::{Array, Operand, Text};
use crate::sqf::{Fault, FaultCode, Observation, Value, Vm};

commands! {
    Exact "+" (e, left: &Value, right: &Value) => match left {
        Value::Number(left) => Value::from(left + f32::peek(right)?),
        Value::Text(left) => {
            let right = Text::peek(right)?;
            e.vm.make_room_for_text(left.len() + right.len())?;
            [&***left, &**right].concat().into()
        }
        Value::Array(left) => super::arrays::joined(&mut e.vm, left, &Array::peek(right)?)?,
        other => return Err(Fault::mistyped(other, "SCALAR, STRING or ARRAY")),
    };
    Exact "-" (e, left: &Value, right: &Value) => match left {
        Value::Array(left) => super::arrays::without(e, left, &Array::peek(right)?)?,
        left => Value::from(f32::peek(left)? - f32::peek(right)?),
    };
    Exact "+" (e, operand: Value) => match operand {
        Value::Number(_) | Value::Array(_) => e.vm.deep_copy(&operand)?,
        other => return Err(Fault::mistyped(&other, "SCALAR or ARRAY")),
    };
    Exact "-" (_, number: f32) => -number;
    Exact "*" (_, left: f32, right: f32) => left * right;
    Exact "/" (e, left: Value, right: Value) => match left {
        Value::Config(entry) => e.config_child(entry, &Text::read(right)?)?,
        left => divided(&mut e.vm, f32::read(left)?, f32::read(right)?, |left, right| left / right).into(),
    };
    Exact "%" | "mod" (e, left: f32, right: f32) => divided(&mut e.vm, left, right, libm::fmodf);
    Exact "^" (_, base: f32, exponent: f32) => libm::powf(base, exponent);
    Exact "min" (e, left: f32, right: f32) => if e.compare(left, right, f32::lt) { left } else { right };
    Exact "max" (e, left: f32, right: f32) => if e.compare(left, right, f32::gt) { left } else { right };
    Exact "abs" (_, number: f32) => number.abs();
    Exact "floor" (_, number: f32) => libm::floorf(number);
    Exact "ceil" (_, number: f32) => libm::ceilf(number);
    Exact "round" (e, number: f32) => e.vm.assumptions.round(number);
    Exact "sqrt" (_, number: f32) => number.sqrt();
    Exact "exp" (_, number: f32) => libm::expf(number);
    Exact "ln" (_, number: f32) => libm::logf(number);
    Exact "log" (_, number: f32) => libm::log10f(number);
    Exact "sin" (_, degrees: f32) => libm::sinf(degrees.to_radians());
    Exact "cos" (_, degrees: f32) => libm::cosf(degrees.to_radians());
    Exact "tan" (_, degrees: f32) => libm::tanf(degrees.to_radians());
    Exact "asin" (_, number: f32) => libm::asinf(number).to_degrees();
    Exact "acos" (_, number: f32) => libm::acosf(number).to_degrees();
    Exact "atan" (_, number: f32) => libm::atanf(number).to_degrees();
    Exact "atan2" (_, left: f32, right: f32) => libm::atan2f(left, right).to_degrees();
    Exact "rad" (_, degrees: f32) => degrees.to_radians();
    Exact "deg" (_, radians: f32) => radians.to_degrees();
    Exact "finite" (_, number: f32) => number.is_finite();
    Exact "pi" (_) => std::f32::consts::PI;
    Approximate "random" (e, bound: f32) => {
        e.vm.observe(|_| Observation::Random);
        e.random(bound)
    };
}

/// The engine logs a zero divisor, and goes on with 0.
fn divided(vm: &mut Vm, left: f32, right: f32, divide: fn(f32, f32) -> f32) -> f32 {
    if right == 0.0 {
        vm.log_error(Fault::error(FaultCode::ZeroDivisor, "zero divisor"));
        return 0.0;
    }
    divide(left, right)
}
