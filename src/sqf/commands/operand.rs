//! The types that commands ask of their operands.

use std::rc::Rc;

use crate::sqf::vm::value::{self, Handle};
use crate::sqf::vm::{Block, Fault, Halt, Value};
use crate::world::Side;

pub type Array = Rc<value::Array>;
pub type Text = Rc<value::Text>;
pub type Code = Rc<Block>;

#[derive(Clone, Copy)]
pub struct Object(pub Handle);

/// A group, or an object that stands for its own. A null from the world is of neither type.
#[derive(Clone, Copy)]
pub struct Team(pub Handle);

pub trait Operand: Sized {
    fn read(value: Value) -> Result<Self, Halt>;
}

#[cold]
pub fn mistyped(value: &Value, expected: &str) -> Halt {
    Fault::of_type(format!("got {}, expected {expected}", value.type_name()))
}

macro_rules! operands {
    ($($type:ty, $expected:literal: $pattern:pat => $read:expr;)*) => {$(
        impl Operand for $type {
            #[inline]
            fn read(value: Value) -> Result<Self, Halt> {
                match value {
                    $pattern => Ok($read),
                    other => Err(mistyped(&other, $expected)),
                }
            }
        }
    )*};
}

operands! {
    bool, "BOOL": Value::Bool(flag) => flag;
    f32, "SCALAR": Value::Number(number) => number;
    Text, "STRING": Value::Text(text) => text;
    Array, "ARRAY": Value::Array(array) => array;
    Code, "CODE": Value::Code(block) => block;
    Option<Side>, "SIDE": Value::Side(side) => side;
    Object, "OBJECT": Value::Object(handle) => Object(handle);
    Team, "GROUP or OBJECT": Value::Object(handle) | Value::Group(handle) => Team(handle);
}

impl Operand for Value {
    #[inline]
    fn read(value: Value) -> Result<Value, Halt> {
        Ok(value)
    }
}

/// An element of a command's list of arguments.
#[inline]
pub fn element<T: Operand>(array: &Array, index: usize) -> Result<T, Halt> {
    T::read(
        array
            .get(index)
            .ok_or_else(|| Fault::of_type(format!("got {} elements, expected at least {}", array.len(), index + 1)))?,
    )
}
