//! An interpreter of Arma 2 OA 1.64 SQF over a [`crate::world::World`]. It does no I/O of its own.

mod commands;
pub mod syntax;
mod vm;

pub use commands::{acts_only, runnable};
pub use syntax::Files;
pub use vm::{Block, Coverage, Fault, FaultKind, Halt, Reached, ScriptId, Value, Vm};

/// Enough for the parser at its limit on nesting, in any build. Windows gives a main thread only 1 MiB.
pub const STACK_BYTES: usize = 16 << 20;
