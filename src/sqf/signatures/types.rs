//! The types of SQF values.

use enumset::{EnumSet, EnumSetType};

/// The type of a value. `If` to `Exception` are the values that the halves of a control structure pass to each other.
#[derive(Debug, Hash, PartialOrd, Ord, EnumSetType, strum::Display, strum::EnumString)]
#[enumset(repr = "u32")]
pub enum Type {
    /// Nil, which is also the result of a command that returns nothing.
    Nothing,
    Bool,
    Number,
    String,
    Array,
    Code,
    Side,
    Object,
    Group,
    Config,
    Namespace,
    Script,
    /// Structured text.
    Text,
    Control,
    Display,
    Location,
    Task,
    TeamMember,
    DiaryRecord,
    If,
    While,
    For,
    Switch,
    With,
    Exception,
}

/// The types that a value may have. `Types::all()` is anything, nil included.
pub type Types = EnumSet<Type>;
