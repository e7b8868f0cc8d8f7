//! Values as assertions show and compare them.

use crate::engine::{Engine, EntityRef};
use crate::sqf::bytecode::CommandId;
use crate::sqf::signatures::Arity;
use crate::sqf::{Fault, Halt, Host, Input, Value};

const SHOWN_CHARS_MAX: usize = 500;

pub fn shortened(mut text: String, chars_max: usize) -> String {
    if let Some((end, _)) = text.char_indices().nth(chars_max) {
        text.replace_range(end.., "...");
    }
    text
}

/// A number has all its digits, since `str` prints two near numbers alike.
pub fn shown(engine: &mut Engine, value: &Value) -> Result<String, Halt> {
    Ok(match value {
        Value::Nil => "nil".into(),
        Value::Number(number) => number.to_string(),
        _ => shortened(engine.text(value)?, SHOWN_CHARS_MAX),
    })
}

/// As the game's command, except that `==` and `!=` also take two Booleans or two arrays.
pub fn compare(engine: &mut Engine, command: &str, left: &Value, right: &Value) -> Result<Value, Halt> {
    match (command, left, right) {
        (_, Value::Nil, _) | (_, _, Value::Nil) => Ok(Value::Nil),
        ("==" | "!=", Value::Bool(_), Value::Bool(_)) | ("==" | "!=", Value::Array(_), Value::Array(_)) => {
            Ok((are_equal(engine, left, right, 0)? == (command == "==")).into())
        }
        _ => run(engine, command, left, right),
    }
}

fn run(engine: &mut Engine, command: &str, left: &Value, right: &Value) -> Result<Value, Halt> {
    let command = CommandId::of(command, Arity::Binary).ok_or_else(|| Fault::of_type("this is no comparison"))?;
    let reply = engine.binary(command, &[Input::Constant(left.clone()), Input::Constant(right.clone())])?;
    Ok(engine.vm.take_reply(reply))
}

/// Inside an array, values of unlike types just differ, and nil and null equal themselves.
fn are_equal(engine: &mut Engine, left: &Value, right: &Value, depth: usize) -> Result<bool, Halt> {
    let is_null = |value| EntityRef::of(value).is_some_and(|entity| engine.entities.is_null(entity));
    Ok(match (left, right) {
        _ if left.type_of() != right.type_of() => false,
        _ if is_null(left) && is_null(right) => true,
        (Value::Nil, Value::Nil) | (Value::Null(_), Value::Null(_)) => true,
        (Value::Bool(left), Value::Bool(right)) => left == right,
        (Value::Code(..), Value::Code(..)) => engine.text(left)? == engine.text(right)?,
        (Value::Array(left), Value::Array(right)) => {
            let depth = engine.vm.descend(depth, left.len())?;
            for (left, right) in left.items().iter().zip(right.items().iter()) {
                if !are_equal(engine, left, right, depth)? {
                    return Ok(false);
                }
            }
            left.len() == right.len()
        }
        _ => matches!(run(engine, "==", left, right)?, Value::Bool(true)),
    })
}
