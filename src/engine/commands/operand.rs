//! The types that commands ask of their operands.

use std::rc::Rc;

use crate::engine::{Engine, EntityRef, Vector};
use crate::sqf::signatures::{Type, Types};
use crate::sqf::{self, Code, Fault, Halt, Handle, Side, Value};

pub type Array = Rc<sqf::Array>;
pub type Text = Rc<sqf::Text>;

/// What an operand usually is. It tells more than the engine's types, and only a search for inputs heeds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usual {
    Number,
    Bool,
    Text,
    Side,
    Position,
    Array,
    Group,
    Unit,
    Vehicle,
    Object,
}

impl Usual {
    /// `None` unless there is just one type.
    pub(super) fn of_types(types: Types) -> Option<Usual> {
        Some(match types.iter().next().filter(|_| types.len() == 1)? {
            Type::Number => Usual::Number,
            Type::Bool => Usual::Bool,
            Type::String => Usual::Text,
            Type::Side => Usual::Side,
            Type::Array => Usual::Array,
            Type::Group => Usual::Group,
            Type::Object => Usual::Object,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy)]
pub struct Object(pub Handle);

/// An object that is usually a unit.
#[derive(Clone, Copy)]
pub struct Man(pub Handle);

/// An object that is usually a vehicle.
#[derive(Clone, Copy)]
pub struct Vehicle(pub Handle);

/// A group, or an object that stands for its own.
#[derive(Clone, Copy)]
pub struct Team(pub EntityRef);

/// A position, or an object that stands for its own.
pub struct Place(pub Value);

pub trait Operand: Sized {
    const USUAL: Option<Usual> = None;

    fn read(value: Value) -> Result<Self, Halt>;

    /// `read`, of a value that stays where it is.
    #[inline(always)]
    fn peek(value: &Value) -> Result<Self, Halt> {
        Self::read(value.duplicate())
    }
}

macro_rules! operands {
    ($($type:ty, $usual:expr, $expected:literal: $pattern:pat => $read:expr;)*) => {$(
        impl Operand for $type {
            const USUAL: Option<Usual> = $usual;

            #[inline(always)]
            fn read(value: Value) -> Result<Self, Halt> {
                Self::peek(&value)
            }

            #[inline(always)]
            fn peek(value: &Value) -> Result<Self, Halt> {
                match value {
                    $pattern => Ok($read),
                    other => Err(Fault::mistyped(other, $expected)),
                }
            }
        }
    )*};
}

operands! {
    bool, Some(Usual::Bool), "BOOL": Value::Bool(flag) => *flag;
    f32, Some(Usual::Number), "SCALAR": Value::Number(number) => *number;
    Text, Some(Usual::Text), "STRING": Value::Text(text) => text.clone();
    Array, Some(Usual::Array), "ARRAY": Value::Array(array) => array.clone();
    Code, None, "CODE": Value::Code(module, block) => Code { module: module.clone(), block: *block };
    Side, Some(Usual::Side), "SIDE": Value::Side(side) => *side;
    Object, Some(Usual::Object), "OBJECT": Value::Object(handle) => Object(*handle);
    Man, Some(Usual::Unit), "OBJECT": Value::Object(handle) => Man(*handle);
    Vehicle, Some(Usual::Vehicle), "OBJECT": Value::Object(handle) => Vehicle(*handle);
    Place, Some(Usual::Position), "OBJECT or a position": place @ (Value::Object(_) | Value::Array(_)) => Place(place.duplicate());
}

impl Operand for Team {
    const USUAL: Option<Usual> = Some(Usual::Group);

    #[inline]
    fn read(value: Value) -> Result<Team, Halt> {
        Team::peek(&value)
    }

    #[inline]
    fn peek(value: &Value) -> Result<Team, Halt> {
        EntityRef::of(value).map(Team).ok_or_else(|| Fault::mistyped(value, "GROUP or OBJECT"))
    }
}

impl Operand for Vector {
    const USUAL: Option<Usual> = Some(Usual::Position);

    fn read(value: Value) -> Result<Vector, Halt> {
        let parts = Array::read(value)?;
        let z = if parts.len() > 2 { element(&parts, 2)? } else { 0.0 };
        Ok(Vector::new(element(&parts, 0)?, element(&parts, 1)?, z))
    }
}

impl Operand for Value {
    #[inline(always)]
    fn read(value: Value) -> Result<Value, Halt> {
        Ok(value)
    }
}

/// An element of a command's list of arguments.
#[inline]
pub fn element<T: Operand>(array: &Array, index: usize) -> Result<T, Halt> {
    let missing = || Fault::of_type(format!("got {} elements, expected at least {}", array.len(), index + 1));
    T::peek(array.items().get(index).ok_or_else(missing)?)
}

pub fn optional<T: Operand>(array: &Array, index: usize) -> Result<Option<T>, Halt> {
    array.items().get(index).map(T::peek).transpose()
}

/// The elements of an array, or the one value that stands in its place.
pub fn one_or_many<T: Operand>(value: &Value) -> Result<Vec<T>, Halt> {
    match value {
        Value::Array(array) => array.items().iter().map(T::peek).collect(),
        single => Ok(vec![T::peek(single)?]),
    }
}

impl Engine {
    /// `None` is a null object.
    #[inline]
    pub(super) fn locate(&self, place: Place) -> Result<Option<Vector>, Halt> {
        match place.0 {
            Value::Object(handle) => Ok(self.entities.position(handle)),
            parts => Vector::read(parts).map(Some),
        }
    }

    /// Where something is to be put. A null object stands for the map's corner.
    pub(super) fn destination(&self, place: Place) -> Result<Vector, Halt> {
        let position = self.locate(place)?.unwrap_or_default();
        if position.is_finite() { Ok(position) } else { Err(Fault::unknown("a position is too large")) }
    }

    #[inline]
    pub(super) fn objects_value(&mut self, objects: impl AsRef<[Handle]>) -> Result<Value, Halt> {
        let objects = objects.as_ref();
        self.vm.make_room(objects.len())?;
        let array = sqf::Array::filled(objects.len(), |items| {
            for (item, &object) in items.iter_mut().zip(objects) {
                item.overwrite(Value::Object(object));
            }
        });
        Ok(array.into())
    }
}

pub fn object_or_null(object: Option<Handle>) -> Value {
    Value::Object(object.unwrap_or(Handle::NULL))
}
