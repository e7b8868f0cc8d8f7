//! The values of running SQF.

use smol_str::SmolStr;
use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::sync::Arc;

use super::array::{Items, account};
use super::{Array, Code, Module, NamespaceId, ScriptId, Symbol};
use crate::sqf::Side;
use crate::sqf::bytecode::{BlockId, ScriptFile};
use crate::sqf::config::NodeId;
use crate::sqf::signatures::Type;

/// The variants that own nothing come first, so that one comparison finds them.
#[derive(Clone, Default)]
pub enum Value {
    #[default]
    Nil,
    Bool(bool),
    Number(f32),
    Side(Side),
    Object(Handle),
    Group(Handle),
    Namespace(NamespaceId),
    Script(ScriptId),
    /// The null of a type that is no object or group, such as a display.
    Null(Type),
    /// A display, control or task of the host's.
    Widget(Type, Handle),
    /// What the first word of a control structure hands to the next.
    If(bool),
    Case(bool),
    With(NamespaceId),
    /// Given by a command that has started a block or paused the script, in place of a value.
    Pending,
    Text(Rc<Text>),
    Array(Rc<Array>),
    Code(Rc<Module>, BlockId),
    StructuredText(Rc<Text>),
    Config(Rc<ConfigEntry>),
    While(Rc<Module>, BlockId),
    For(Rc<ForHeader>),
    Switch(Rc<Array>),
    /// Holds what was thrown, if anything was.
    Tried(Rc<Array>),
}

/// Refers to one of the host's objects or groups. A slot that is used again has a new generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Handle {
    pub index: u32,
    pub generation: u32,
}

impl Handle {
    pub const NULL: Handle = Handle { index: u32::MAX, generation: 0 };
}

/// A place in a config tree, where there may be nothing.
pub struct ConfigEntry {
    /// `None` for a root.
    pub outer: Option<Rc<ConfigEntry>>,
    pub name: SmolStr,
    /// Which of the host's trees the node is of.
    pub tree: u8,
    pub node: Option<NodeId>,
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
    Blocks([Code; 3]),
}

pub struct Text {
    text: SmolStr,
    /// Set once the text has served as a name.
    pub(super) symbol: Cell<Option<Symbol>>,
    /// The preprocessed file that this is the text of, so that `compile` finds its code and its lines.
    pub(super) file: Option<Arc<ScriptFile>>,
}

impl Text {
    pub fn new(text: impl Into<SmolStr>) -> Rc<Text> {
        let text = text.into();
        account(text.len() / size_of::<Value>(), 0);
        Rc::new(Text { text, symbol: Cell::new(None), file: None })
    }

    pub(super) fn of_file(file: Arc<ScriptFile>) -> Rc<Text> {
        Rc::new(Text { text: SmolStr::default(), symbol: Cell::new(None), file: Some(file) })
    }
}

impl std::ops::Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.file.as_ref().map_or(self.text.as_str(), |file| &file.source.text)
    }
}

impl Drop for Text {
    fn drop(&mut self) {
        account(0, self.text.len() / size_of::<Value>());
    }
}

impl ConfigEntry {
    /// The entries from this one up to its root.
    pub fn ancestors(&self) -> impl Iterator<Item = &ConfigEntry> {
        std::iter::successors(Some(self), |entry| entry.outer.as_deref())
    }

    /// The names from the root down, without the root's.
    pub fn path(&self) -> Vec<SmolStr> {
        let inner = self.ancestors().filter(|entry| entry.outer.is_some());
        let mut names: Vec<SmolStr> = inner.map(|entry| entry.name.clone()).collect();
        names.reverse();
        names
    }
}

impl Value {
    pub const NULL_OBJECT: Value = Value::Object(Handle::NULL);

    pub fn array(items: impl IntoIterator<Item = impl Into<Value>>) -> Value {
        Value::Array(Array::new(items.into_iter().map(Into::into).collect::<Items>()))
    }

    pub fn empty_array() -> Value {
        Value::Array(Array::filled(0, |_| ()))
    }

    /// `clone`, with the commonest types inline.
    #[inline(always)]
    pub fn duplicate(&self) -> Value {
        let mut copy = Value::Nil;
        copy.copy_from(self);
        copy
    }

    /// `clone_from`. The commonest types are written field by field, straight into their place.
    #[inline(always)]
    pub fn copy_from(&mut self, source: &Value) {
        self.let_go();
        match source {
            Value::Number(number) => self.fill(Value::Number(*number)),
            Value::Object(handle) => self.fill(Value::Object(*handle)),
            Value::Array(array) => self.fill(Value::Array(array.clone())),
            _ => self.fill_with_copy(source),
        }
    }

    /// The old value must own nothing.
    #[inline(never)]
    pub(super) fn fill_with_copy(&mut self, source: &Value) {
        if let Value::Text(text) = source {
            return self.fill(Value::Text(text.clone()));
        }
        match source {
            Value::Nil => self.fill(Value::Nil),
            Value::Bool(flag) => self.fill(Value::Bool(*flag)),
            Value::Side(side) => self.fill(Value::Side(*side)),
            Value::Group(handle) => self.fill(Value::Group(*handle)),
            Value::Namespace(id) => self.fill(Value::Namespace(*id)),
            Value::Code(module, block) => self.fill(Value::Code(module.clone(), *block)),
            Value::Case(flag) => self.fill(Value::Case(*flag)),
            Value::Switch(held) => self.fill(Value::Switch(held.clone())),
            rare => self.fill(rare.clone()),
        }
    }

    /// The old value must own nothing.
    #[inline(always)]
    fn fill(&mut self, new: Value) {
        debug_assert!(self.owns_nothing());
        std::mem::forget(std::mem::replace(self, new));
    }

    #[inline(always)]
    pub(super) fn owns_nothing(&self) -> bool {
        use Value::*;
        matches!(self, Nil | Bool(_) | Number(_) | Side(_) | Object(_) | Group(_) | Namespace(_) | Script(_) | Null(_))
            || matches!(self, Widget(..) | If(_) | Case(_) | With(_) | Pending)
    }

    /// Leaves a value that owns nothing, and so needs no drop.
    #[inline(always)]
    pub fn let_go(&mut self) {
        if !self.owns_nothing() {
            self.clear();
        }
    }

    #[inline(never)]
    fn clear(&mut self) {
        if let Value::Array(array) = self
            && Rc::strong_count(array) == 1
        {
            Array::keep_spare(array);
        }
        *self = Value::Nil;
    }

    /// `drop`, without a call for the values that own nothing.
    #[inline(always)]
    pub fn discard(self) {
        if self.owns_nothing() {
            std::mem::forget(self);
        }
    }

    #[inline(always)]
    pub fn overwrite(&mut self, new: Value) {
        // Were it to be dropped by a panic meanwhile, it would be made in memory and then copied.
        let new = ManuallyDrop::new(new);
        self.let_go();
        self.fill(ManuallyDrop::into_inner(new));
    }

    #[inline]
    pub fn is_nil(&self) -> bool {
        matches!(self, Value::Nil)
    }

    pub fn type_of(&self) -> Type {
        match self {
            Value::Nil | Value::Pending => Type::Nothing,
            Value::Bool(_) => Type::Bool,
            Value::Number(_) => Type::Number,
            Value::Text(_) => Type::String,
            Value::StructuredText(_) => Type::Text,
            Value::Array(_) => Type::Array,
            Value::Code(..) => Type::Code,
            Value::Side(_) => Type::Side,
            Value::Object(_) => Type::Object,
            Value::Group(_) => Type::Group,
            Value::Config(_) => Type::Config,
            Value::Namespace(_) => Type::Namespace,
            Value::Script(_) => Type::Script,
            Value::Null(of) | Value::Widget(of, _) => *of,
            Value::If(_) => Type::If,
            Value::While(..) => Type::While,
            Value::For(_) => Type::For,
            Value::Switch(_) | Value::Case(_) => Type::Switch,
            Value::With(_) => Type::With,
            Value::Tried(_) => Type::Exception,
        }
    }

    /// As `typeName` gives it.
    pub fn type_name(&self) -> &'static str {
        match self.type_of() {
            Type::Nothing => "NOTHING",
            Type::Bool => "BOOL",
            Type::Number => "SCALAR",
            Type::String => "STRING",
            Type::Array => "ARRAY",
            Type::Code => "CODE",
            Type::Side => "SIDE",
            Type::Object => "OBJECT",
            Type::Group => "GROUP",
            Type::Config => "CONFIG",
            Type::Namespace => "NAMESPACE",
            Type::Script => "SCRIPT",
            Type::Text => "TEXT",
            Type::Control => "CONTROL",
            Type::Display => "DISPLAY",
            Type::Location => "LOCATION",
            Type::Task => "TASK",
            Type::TeamMember => "TEAM_MEMBER",
            Type::DiaryRecord => "DIARY_RECORD",
            Type::If => "IF",
            Type::While => "WHILE",
            Type::For => "FOR",
            Type::Switch => "SWITCH",
            Type::With => "WITH",
            Type::Exception => "EXCEPTION",
        }
    }
}

macro_rules! conversions {
    ($($from:ty => $convert:expr),* $(,)?) => {$(
        impl From<$from> for Value {
            #[inline]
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
    &str => |text: &str| Value::Text(Text::new(text)),
    String => |text: String| Value::Text(Text::new(text)),
    Rc<Text> => Value::Text,
    Side => Value::Side,
    Rc<Array> => Value::Array,
    Code => |code: Code| Value::Code(code.module, code.block),
}

#[cfg(test)]
#[test]
fn a_value_fits_two_registers() {
    assert_eq!(size_of::<Value>(), 16);
}
