//! SQF values as data: what a call is given and gives back, and what a variable holds.

use serde::de::{self, MapAccess, SeqAccess};
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use std::fmt;

use super::{CampId, GroupId, Name, Pos, Side, TownId, UnitId, VehicleId};

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Nil,
    Bool(bool),
    Number(f32),
    Text(SmolStr),
    List(Vec<Value>),
    Side(Side),
    Ref(Name),
    /// `objNull` or `grpNull`.
    Null,
}

/// Sameness of data, not SQF's `==`: NaN equals NaN, and nil equals nil.
impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        use Value::*;
        match (self, other) {
            (Nil, Nil) | (Null, Null) => true,
            (Bool(a), Bool(b)) => a == b,
            (Number(a), Number(b)) => a == b || (a.is_nan() && b.is_nan()),
            (Text(a), Text(b)) => a == b,
            (List(a), List(b)) => a == b,
            (Side(a), Side(b)) => a == b,
            (Ref(a), Ref(b)) => a == b,
            _ => false,
        }
    }
}

impl Value {
    pub fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Value {
        Value::List(items.into_iter().map(Into::into).collect())
    }

    /// A reference, or a null where there is nothing to refer to.
    pub fn or_null(entity: Option<impl Into<Name>>) -> Value {
        entity.map_or(Value::Null, |entity| Value::Ref(entity.into()))
    }

    /// As `format` inserts it: text without its quotes.
    pub fn bare_text(&self) -> SmolStr {
        if let Value::Text(text) = self { text.clone() } else { smol_str::format_smolstr!("{self}") }
    }

    pub fn is_nil(&self) -> bool {
        matches!(self, Value::Nil)
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(flag) = self { Some(*flag) } else { None }
    }

    pub fn as_number(&self) -> Option<f32> {
        if let Value::Number(number) = self { Some(*number) } else { None }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_list(&self) -> Option<&[Value]> {
        if let Value::List(items) = self { Some(items) } else { None }
    }

    pub fn as_side(&self) -> Option<Side> {
        if let Value::Side(side) = self { Some(*side) } else { None }
    }

    pub fn as_name(&self) -> Option<Name> {
        if let Value::Ref(name) = self { Some(*name) } else { None }
    }

    pub fn as_pos(&self) -> Option<Pos> {
        match self.as_list()? {
            [x, y] => Some(Pos::flat(x.as_number()?, y.as_number()?)),
            [x, y, z] => Some(Pos { x: x.as_number()?, y: y.as_number()?, z: z.as_number()? }),
            _ => None,
        }
    }

    /// The test of `in`, `find` and array `-`: case counts, and nested arrays and nil never match.
    pub fn matches(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::List(_) | Value::Nil, _) => false,
            (Value::Number(a), Value::Number(b)) => a == b,
            _ => self == other,
        }
    }

    /// Whether this value, or one nested in it, passes the test.
    pub fn any(&self, test: &mut impl FnMut(&Value) -> bool) -> bool {
        test(self) || self.as_list().is_some_and(|items| items.iter().any(|item| item.any(test)))
    }

    /// Collects the ids that the value refers to.
    pub fn mentions(&self, names: &mut Vec<Name>) {
        names.extend(self.as_name());
        self.as_list().into_iter().flatten().for_each(|item| item.mentions(names));
    }

    /// Rewrites every value that is not a list, at any depth.
    pub fn map_leaves(&mut self, change: &mut impl FnMut(&mut Value)) {
        match self {
            Value::List(items) => items.iter_mut().for_each(|item| item.map_leaves(change)),
            leaf => change(leaf),
        }
    }
}

macro_rules! conversions {
    ($($from:ty => $convert:expr),* $(,)?) => {$(
        impl From<$from> for Value {
            fn from(source: $from) -> Value {
                $convert(source)
            }
        }
    )*};
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::Nil, Into::into)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Value {
        Value::list(items)
    }
}

conversions! {
    () => |()| Value::Nil,
    SmolStr => Value::Text,
    bool => Value::Bool,
    f32 => Value::Number,
    usize => |count| Value::Number(count as f32),
    &str => |text| Value::Text(SmolStr::new(text)),
    Side => Value::Side,
    Name => Value::Ref,
    Pos => |pos: Pos| Value::list([pos.x, pos.y, pos.z]),
    TownId => |id: TownId| Value::Ref(id.0),
    CampId => |id: CampId| Value::Ref(id.0),
    GroupId => |id: GroupId| Value::Ref(id.0),
    UnitId => |id: UnitId| Value::Ref(id.0),
    VehicleId => |id: VehicleId| Value::Ref(id.0),
}

/// For people: numbers in full, so that two that differ never look alike.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Nil => f.write_str("nil"),
            Value::Null => f.write_str("null"),
            Value::Bool(flag) => flag.fmt(f),
            Value::Number(number) => number.fmt(f),
            Value::Text(text) => write!(f, "\"{text}\""),
            Value::Side(side) => side.fmt(f),
            Value::Ref(name) => name.fmt(f),
            Value::List(items) => {
                f.write_str("[")?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
                }
                f.write_str("]")
            }
        }
    }
}

impl Serialize for Value {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        fn tagged<S: serde::Serializer>(serializer: S, tag: &str, inner: impl Serialize) -> Result<S::Ok, S::Error> {
            let mut map = serializer.serialize_map(Some(1))?;
            map.serialize_entry(tag, &inner)?;
            map.end()
        }
        match self {
            Value::Nil => serializer.serialize_unit(),
            Value::Bool(flag) => serializer.serialize_bool(*flag),
            Value::Number(number) => serializer.serialize_f32(*number),
            Value::Text(text) => serializer.serialize_str(text),
            Value::List(items) => items.serialize(serializer),
            Value::Side(side) => tagged(serializer, "side", side),
            Value::Ref(name) => tagged(serializer, "ref", name),
            Value::Null => tagged(serializer, "ref", ()),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

pub(super) struct ValueVisitor;

impl<'de> de::Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a number, Boolean, string, array, null, {"ref": ID} or {"side": SIDE}"#)
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Nil)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number as f32))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number as f32))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Value, E> {
        match number as f32 {
            narrow if narrow.is_finite() => Ok(Value::Number(narrow)),
            _ => Err(E::custom(format_args!("{number:e} does not fit an SQF number"))),
        }
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Value, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(seq)).map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let value = match map.next_key::<SmolStr>()?.as_deref() {
            Some("ref") => Some(map.next_value::<Option<Name>>()?.map_or(Value::Null, Value::Ref)),
            Some("side") => Some(Value::Side(map.next_value()?)),
            _ => None,
        };
        match value {
            Some(value) if map.next_key::<SmolStr>()?.is_none() => Ok(value),
            _ => Err(de::Error::invalid_value(de::Unexpected::Map, &self)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_print_as_the_engine_prints_them() {
        let cases = [
            (2.5, "2.5"),
            (1.0 / 3.0, "0.333333"),
            (123_456.7, "123457"),
            (999_999.9, "1e+006"),
            (1e10, "1e+010"),
            (f32::EPSILON, "1.19209e-007"),
            (0.0001, "0.0001"),
            (-7.0, "-7"),
        ];
        for (number, text) in cases {
            assert_eq!(crate::sqf::Number(number).to_string(), text);
        }
    }

    #[test]
    fn nested_arrays_are_the_same_data_but_never_match() {
        let nested = Value::list([1.0]);
        assert_eq!(nested, nested.clone());
        assert!(!nested.matches(&nested));
    }
}
