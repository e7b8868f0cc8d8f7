//! The values of running SQF. Arrays are shared, as in the engine.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use super::variables::Symbol;
use super::{Block, ScriptId};
use crate::sqf::syntax::Source;
use crate::wasp::world::Side;

thread_local! {
    /// The elements of all arrays that are alive, and the same room's worth of strings.
    static LIVE_CELLS: Cell<usize> = const { Cell::new(0) };
}

pub fn live_cells() -> usize {
    LIVE_CELLS.get()
}

fn account(added: usize, removed: usize) {
    LIVE_CELLS.set((LIVE_CELLS.get() + added).saturating_sub(removed));
}

#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Nil,
    Bool(bool),
    Number(f32),
    Text(Rc<Text>),
    Array(Rc<Array>),
    Code(Rc<Block>),
    /// `None` is the side of a null object.
    Side(Option<Side>),
    Object(Handle),
    Group(Handle),
    /// The names from the root down.
    Config(Rc<Vec<String>>),
    MissionNamespace,
    Script(ScriptId),
    /// What the first word of a control structure hands to the next.
    If(bool),
    While(Rc<Block>),
    For(Rc<ForHeader>),
    Switch(Rc<Array>),
    Case(bool),
    With,
    /// Holds what was thrown, if anything was.
    Tried(Rc<Array>),
    /// Start-up could not work this variable out, and reading it makes the run unknown.
    Undetermined,
    /// Returned by a command that has started a block or suspended the script, in place of a value.
    Pending,
}

/// An index into the run's table of things. 0 is null.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle(pub u32);

impl Handle {
    pub const NULL: Handle = Handle(0);
}

#[derive(Clone)]
pub enum ForHeader {
    Counted {
        variable: Symbol,
        from: f32,
        to: f32,
        step: f32,
    },
    /// Start, condition and step.
    Blocks([Rc<Block>; 3]),
}

pub struct Text {
    text: Box<str>,
    /// Set once the text has served as a variable's name.
    pub(super) symbol: Cell<Option<Symbol>>,
    /// The preprocessed file that this is the text of, for `compile`.
    pub source: Option<Rc<Source>>,
}

impl Text {
    pub fn new(text: impl Into<Box<str>>, source: Option<Rc<Source>>) -> Rc<Text> {
        let text = text.into();
        account(text.len() / size_of::<Value>(), 0);
        Rc::new(Text { text, symbol: Cell::new(None), source })
    }
}

impl std::ops::Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        self.source.as_ref().map_or(&self.text, |source| &source.text)
    }
}

impl Drop for Text {
    fn drop(&mut self) {
        account(0, self.text.len() / size_of::<Value>());
    }
}

/// Never contains itself: `set` refuses that, so counting references frees every array.
pub struct Array(RefCell<Vec<Value>>);

impl Array {
    pub fn new(items: Vec<Value>) -> Rc<Array> {
        account(items.len(), 0);
        Rc::new(Array(RefCell::new(items)))
    }

    #[inline]
    pub fn items(&self) -> Ref<'_, [Value]> {
        Ref::map(self.0.borrow(), Vec::as_slice)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.0.borrow().len()
    }

    pub fn get(&self, index: usize) -> Option<Value> {
        self.0.borrow().get(index).cloned()
    }

    pub fn resize(&self, length: usize) {
        account(length, self.len());
        self.0.borrow_mut().resize(length, Value::Nil);
    }

    #[inline]
    pub fn set(&self, index: usize, value: Value) {
        let mut items = self.0.borrow_mut();
        if let Some(item) = items.get_mut(index) {
            return item.overwrite(value);
        }
        account(index + 1 - items.len(), 0);
        if index > items.len() {
            items.resize(index, Value::Nil);
        }
        items.push(value);
    }
}

/// Without recursion, since a script can nest arrays as deep as it likes.
impl Drop for Array {
    fn drop(&mut self) {
        let doomed = self.0.get_mut();
        account(0, doomed.len());
        while let Some(value) = doomed.pop() {
            if matches!(value, Value::Number(_)) {
                std::mem::forget(value);
            } else if let Value::Array(inner) | Value::Switch(inner) | Value::Tried(inner) = value
                && let Some(mut inner) = Rc::into_inner(inner)
            {
                account(0, inner.len());
                doomed.append(inner.0.get_mut());
            }
        }
    }
}

impl Value {
    pub fn array(items: impl IntoIterator<Item = impl Into<Value>>) -> Value {
        Value::Array(Array::new(items.into_iter().map(Into::into).collect()))
    }

    /// An assignment that skips the call to drop a number.
    #[inline(always)]
    pub fn overwrite(&mut self, new: Value) {
        let old = std::mem::replace(self, new);
        if matches!(old, Value::Number(_)) {
            std::mem::forget(old);
        }
    }

    pub fn is_nil(&self) -> bool {
        matches!(self, Value::Nil)
    }

    /// As `typeName` gives it.
    pub fn type_name(&self) -> &'static str {
        match self {
            Value::Nil | Value::Undetermined | Value::Pending => "NOTHING",
            Value::Bool(_) => "BOOL",
            Value::Number(_) => "SCALAR",
            Value::Text(_) => "STRING",
            Value::Array(_) => "ARRAY",
            Value::Code(_) => "CODE",
            Value::Side(_) => "SIDE",
            Value::Object(_) => "OBJECT",
            Value::Group(_) => "GROUP",
            Value::Config(_) => "CONFIG",
            Value::MissionNamespace => "NAMESPACE",
            Value::Script(_) => "SCRIPT",
            Value::If(_) => "IF",
            Value::While(_) => "WHILE",
            Value::For(_) => "FOR",
            Value::Switch(_) | Value::Case(_) => "SWITCH",
            Value::With => "WITH",
            Value::Tried(_) => "EXCEPTION",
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

conversions! {
    () => |()| Value::Nil,
    bool => Value::Bool,
    f32 => Value::Number,
    usize => |count| Value::Number(count as f32),
    &str => |text: &str| Value::Text(Text::new(text, None)),
    String => |text: String| Value::Text(Text::new(text, None)),
    Side => |side| Value::Side(Some(side)),
    Rc<Array> => Value::Array,
    crate::wasp::world::Pos => |pos: crate::wasp::world::Pos| Value::array([pos.x, pos.y, pos.z]),
}

#[cfg(test)]
#[test]
fn a_value_fits_two_registers() {
    assert_eq!(size_of::<Value>(), 16);
}
