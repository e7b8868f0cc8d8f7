//! The language of Arma 2 OA 1.64: its syntax, config text, bytecode and VM. It knows no world, and does no I/O.

pub mod analysis;
mod assumptions;
pub mod bytecode;
pub mod config;
mod number;
mod side;
pub mod signatures;
pub mod syntax;
mod vm;

pub use assumptions::{Assumption, Assumptions};
pub use bytecode::{Role, Token};
pub use number::Number;
pub use side::Side;
pub use syntax::Files;
pub use vm::{
    Answer, Array, Code, ConfigEntry, Coverage, ErrorKind, Fault, FaultCode, FaultKind, ForHeader, FrameRole,
    GlobalSlot, Halt, Handle, Host, Input, NamespaceId, Observation, Pause, Reached, Reply, Script, ScriptId, Site,
    Spot, Step, Switch, Symbol, Text, Trace, Value, Vm, execute,
};

/// Enough for the parser at its limit on nesting, in any build. Windows gives a main thread only 1 MiB.
pub const STACK_BYTES: usize = 16 << 20;
