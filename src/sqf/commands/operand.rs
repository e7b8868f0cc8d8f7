//! The types that commands ask of their operands.

use std::rc::Rc;

use crate::sqf::vm::value::{self, Handle};
use crate::sqf::vm::{Block, Fault, Halt, Value};
use crate::wasp::world::Side;

pub type Array = Rc<value::Array>;
pub type Text = Rc<value::Text>;
pub type Code = Rc<Block>;

/// What a script expects a value to be. Beyond the engine's types it tells what is usual, which only a search heeds.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumString, strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Sort {
    Number,
    Bool,
    #[strum(serialize = "string")]
    Text,
    Side,
    Position,
    Array,
    Group,
    Unit,
    Vehicle,
    Town,
    Camp,
    Logic,
    Object,
}

#[derive(Clone, Copy)]
pub struct Object(pub Handle);

/// An object that is usually a unit.
#[derive(Clone, Copy)]
pub struct Man(pub Handle);

/// An object that is usually a vehicle.
#[derive(Clone, Copy)]
pub struct Hull(pub Handle);

/// A group, or an object that stands for its own. A null from the world is of neither type.
#[derive(Clone, Copy)]
pub struct Team(pub Handle);

/// A position, or an object that stands for its own.
pub struct Place(pub Value);

pub trait Operand: Sized {
    const SORT: Option<Sort> = None;

    fn read(value: Value) -> Result<Self, Halt>;
}

#[cold]
pub fn mistyped(value: &Value, expected: &str) -> Halt {
    Fault::of_type(format!("got {}, expected {expected}", value.type_name()))
}

macro_rules! operands {
    ($($type:ty, $sort:expr, $expected:literal: $pattern:pat => $read:expr;)*) => {$(
        impl Operand for $type {
            const SORT: Option<Sort> = $sort;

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
    bool, Some(Sort::Bool), "BOOL": Value::Bool(flag) => flag;
    f32, Some(Sort::Number), "SCALAR": Value::Number(number) => number;
    Text, Some(Sort::Text), "STRING": Value::Text(text) => text;
    Array, Some(Sort::Array), "ARRAY": Value::Array(array) => array;
    Code, None, "CODE": Value::Code(block) => block;
    Option<Side>, Some(Sort::Side), "SIDE": Value::Side(side) => side;
    Object, Some(Sort::Object), "OBJECT": Value::Object(handle) => Object(handle);
    Man, Some(Sort::Unit), "OBJECT": Value::Object(handle) => Man(handle);
    Hull, Some(Sort::Vehicle), "OBJECT": Value::Object(handle) => Hull(handle);
    Team, Some(Sort::Group), "GROUP or OBJECT": Value::Object(handle) | Value::Group(handle) => Team(handle);
    Place, Some(Sort::Position), "OBJECT or a position": place @ (Value::Object(_) | Value::Array(_)) => Place(place);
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
