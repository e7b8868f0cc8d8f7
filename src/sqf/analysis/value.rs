//! What is known of a value without running the code.

use smol_str::SmolStr;
use std::sync::Arc;

use super::machines::Truth;
use super::tree::NodeId;
use crate::sqf::signatures::{Type, Types};

/// A longer array is kept as a list of like items.
const TUPLE_ITEMS_MAX: usize = 24;
/// Text is followed for the sake of names and paths, which are shorter than this.
const TEXT_BYTES_MAX: usize = 200;
/// A value that may be any of more routines than this counts as unknown code.
pub const ROUTINES_MAX: usize = 128;

#[derive(Clone, Debug)]
pub struct Value {
    /// It is certainly one of these, or nil.
    pub types: Types,
    /// What the mission suggests, such as what callers pass or other scripts store. All types if nothing does.
    pub likely: Types,
    pub detail: Detail,
    /// Set if the value is the routine's argument, or a part of it.
    pub parameter: Option<Parameter>,
}

#[derive(Clone, Debug)]
pub enum Detail {
    None,
    Number(f32),
    /// It may have holes: see [`super::pattern`].
    Text(SmolStr),
    Truth(Truth),
    /// Code that is one of these routines, or the text of their files. Sorted.
    Code(Arc<[NodeId]>),
    Tuple(Arc<[Value]>),
    List(Arc<Value>),
    /// The index of a handler of this event.
    Handler(SmolStr),
}

/// `_this`, `_this select outer`, or `(_this select outer) select inner`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Parameter {
    outer: Option<u8>,
    inner: Option<u8>,
}

impl Detail {
    pub fn of_text(text: impl Into<SmolStr>) -> Detail {
        Some(text.into()).filter(|text| text.len() <= TEXT_BYTES_MAX).map_or(Detail::None, Detail::Text)
    }
}

impl Parameter {
    pub fn select(self, index: usize) -> Option<Parameter> {
        let index = Some(u8::try_from(index).ok()?);
        match (self.outer, self.inner) {
            (None, _) => Some(Parameter { outer: index, inner: None }),
            (outer, None) => Some(Parameter { outer, inner: index }),
            _ => None,
        }
    }

    pub fn indices(self) -> impl Iterator<Item = usize> {
        self.outer.into_iter().chain(self.inner).map(usize::from)
    }

    /// The array that holds it, and its index there.
    pub fn split(self) -> Option<(Parameter, usize)> {
        match (self.outer, self.inner) {
            (outer, Some(index)) => Some((Parameter { outer, inner: None }, index.into())),
            (index, None) => Some((Parameter::default(), index?.into())),
        }
    }
}

impl std::fmt::Display for Parameter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("_this")?;
        self.indices().try_for_each(|index| write!(f, " select {index}"))
    }
}

impl Value {
    pub const UNKNOWN: Value = Value::of_types(Types::all());
    /// No value yet. Joining it to another gives the other.
    pub const NONE: Value = Value::of_types(Types::empty());

    pub const fn of_types(types: Types) -> Value {
        Value { types, likely: types, detail: Detail::None, parameter: None }
    }

    /// A choice among several types tells only what a value is not.
    pub fn narrowed(mut self, types: Types, likely: Types) -> Value {
        self.types &= types;
        let likely = self.likely & likely;
        if !self.is_unknown() && !likely.is_empty() {
            self.likely = likely;
        } else {
            self.likely = if (self.types & likely).len() == 1 { self.types & likely } else { Types::all() };
        }
        self
    }

    pub fn of(only: Type) -> Value {
        Value::of_types(only.into())
    }

    pub fn with(mut self, detail: Detail) -> Value {
        self.detail = detail;
        self
    }

    pub fn code(routines: &[NodeId]) -> Value {
        Value::of(Type::Code).with(Detail::Code(routines.into()))
    }

    pub fn tuple(items: Vec<Value>) -> Value {
        if items.len() > TUPLE_ITEMS_MAX {
            return Value::list(items.iter().fold(Value::NONE, |all, item| all.join(&item.clone().flat())));
        }
        Value::of(Type::Array).with(Detail::Tuple(items.into_iter().map(Value::shallow).collect()))
    }

    /// Any script may add to an array that it shares, so the type of the items is never certain.
    pub fn list(item: Value) -> Value {
        Value::of(Type::Array).with(Detail::List(Arc::new(item.shallow().assumed())))
    }

    /// Forgets what lies two arrays deep. That bounds the size of a value.
    fn shallow(self) -> Value {
        match &self.detail {
            Detail::Tuple(items) if items.iter().any(Value::has_items) => {
                let items = items.iter().cloned().map(Value::flat).collect();
                self.with(Detail::Tuple(items))
            }
            Detail::List(item) if item.has_items() => {
                let item = Arc::new(Value::clone(item).flat());
                self.with(Detail::List(item))
            }
            _ => self,
        }
    }

    fn flat(self) -> Value {
        if self.has_items() { self.with(Detail::None) } else { self }
    }

    fn has_items(&self) -> bool {
        matches!(self.detail, Detail::Tuple(_) | Detail::List(_))
    }

    /// The same value as another script sees it: its types are likely, and no longer certain.
    pub fn assumed(&self) -> Value {
        let detail = match &self.detail {
            Detail::Number(_) | Detail::Text(_) | Detail::Truth(_) => Detail::None,
            Detail::Tuple(items) => Detail::Tuple(items.iter().map(Value::assumed).collect()),
            other => other.clone(),
        };
        Value { types: Types::all(), likely: self.likely, detail, parameter: None }
    }

    pub fn is_unknown(&self) -> bool {
        (self.likely | Type::Nothing) == Types::all()
    }

    pub fn likely_types(&self) -> Types {
        Some(self.likely & self.types).filter(|likely| !(*likely - Type::Nothing).is_empty()).unwrap_or(self.types)
    }

    fn is_nil(&self) -> bool {
        (self.types - Type::Nothing).is_empty()
    }

    pub fn text(&self) -> Option<&SmolStr> {
        if let Detail::Text(text) = &self.detail { Some(text) } else { None }
    }

    pub fn index(&self) -> Option<usize> {
        match self.detail {
            Detail::Number(number) if number >= 0.0 && number.fract() == 0.0 => Some(number as usize),
            _ => None,
        }
    }

    pub fn truth(&self) -> Truth {
        if let Detail::Truth(truth) = self.detail { truth } else { Truth::UNKNOWN }
    }

    pub fn routines(&self) -> &[NodeId] {
        if let Detail::Code(routines) = &self.detail { routines } else { &[] }
    }

    pub fn items(&self) -> Option<&[Value]> {
        if let Detail::Tuple(items) = &self.detail { Some(items) } else { None }
    }

    pub fn item(&self, index: usize) -> Value {
        let item = match &self.detail {
            Detail::Tuple(items) => items.get(index).cloned().unwrap_or(Value::UNKNOWN),
            _ => self.any_item(),
        };
        let parameter = self.parameter.map_or(item.parameter, |array| array.select(index));
        Value { parameter, ..item }
    }

    /// What `forEach` may give as `_x`.
    pub fn any_item(&self) -> Value {
        match &self.detail {
            Detail::Tuple(items) if !items.is_empty() => {
                items.iter().fold(Value::NONE, |all, item| all.join(item)).assumed()
            }
            Detail::List(item) => Value::clone(item),
            _ => Value::UNKNOWN,
        }
    }

    /// The part of an argument that a parameter stands for.
    pub fn part(&self, parameter: Parameter) -> Value {
        parameter.indices().fold(self.clone(), |array, index| array.item(index))
    }

    /// A value that is this one on some paths, and the other on the rest.
    pub fn join(&self, other: &Value) -> Value {
        if self.is_nil() || other.is_nil() {
            return if self.is_nil() && !other.types.is_empty() { other.clone() } else { self.clone() };
        }
        Value {
            types: self.types | other.types,
            likely: self.likely | other.likely,
            detail: self.join_details(other, Value::join),
            parameter: self.parameter.filter(|_| self.parameter == other.parameter),
        }
    }

    /// Like [`Value::join`], but an unknown value is taken to be like the known one.
    pub fn merge(&self, other: &Value) -> Value {
        match (self.is_unknown(), other.is_unknown()) {
            (true, false) if !other.is_nil() => other.assumed(),
            (false, true) if !self.is_nil() => self.assumed(),
            _ if self.is_nil() || other.is_nil() => self.join(other),
            _ => Value {
                types: self.types | other.types,
                likely: self.likely | other.likely,
                detail: self.merge_details(other),
                parameter: None,
            },
        }
    }

    /// Arrays of unlike length are taken to differ in optional items at their end.
    fn merge_details(&self, other: &Value) -> Detail {
        let Some((a, b)) = self.items().zip(other.items()).filter(|(a, b)| a.len() != b.len()) else {
            return self.join_details(other, Value::merge);
        };
        let item = |items: &[Value], index| items.get(index).cloned().unwrap_or(Value::UNKNOWN);
        Detail::Tuple((0..a.len().max(b.len())).map(|index| item(a, index).merge(&item(b, index))).collect())
    }

    fn join_details(&self, other: &Value, combine: fn(&Value, &Value) -> Value) -> Detail {
        match (&self.detail, &other.detail) {
            (Detail::Number(a), Detail::Number(b)) if a == b => self.detail.clone(),
            (Detail::Text(a), Detail::Text(b)) if a == b => self.detail.clone(),
            (Detail::Truth(a), Detail::Truth(b)) if a == b => self.detail.clone(),
            (Detail::Handler(a), Detail::Handler(b)) if !a.eq_ignore_ascii_case(b) => Detail::None,
            (Detail::Handler(_), Detail::Handler(_)) => self.detail.clone(),
            (Detail::Code(a), Detail::Code(b)) => join_routines(a, b),
            (code @ Detail::Code(_), _) | (_, code @ Detail::Code(_)) => code.clone(),
            (Detail::Tuple(a), Detail::Tuple(b)) if Arc::ptr_eq(a, b) => self.detail.clone(),
            // An empty array says nothing of the items that it will get.
            (Detail::Tuple(empty), _) if empty.is_empty() => other.assumed().detail,
            (_, Detail::Tuple(empty)) if empty.is_empty() => self.assumed().detail,
            (Detail::Tuple(a), Detail::Tuple(b)) if a.len() == b.len() => {
                Detail::Tuple(a.iter().zip(b.iter()).map(|(a, b)| combine(a, b)).collect())
            }
            (Detail::List(_), Detail::List(_) | Detail::Tuple(_)) | (Detail::Tuple(_), Detail::List(_)) => {
                Detail::List(Arc::new(combine(&self.any_item(), &other.any_item())))
            }
            _ => Detail::None,
        }
    }
}

fn join_routines(a: &[NodeId], b: &[NodeId]) -> Detail {
    let mut routines = [a, b].concat();
    routines.sort_unstable();
    routines.dedup();
    if routines.len() > ROUTINES_MAX { Detail::None } else { Detail::Code(routines.into()) }
}
