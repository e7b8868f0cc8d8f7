//! An interpreter of Arma 2 OA 1.64 SQF over a [`crate::wasp::world::World`]. It does no I/O of its own.

pub mod analysis;
mod assumptions;
mod commands;
#[allow(dead_code, unused_imports)]
pub mod config;
#[allow(dead_code, unused_imports)]
pub mod signatures;
#[allow(dead_code)]
pub mod syntax;
mod vm;

pub use assumptions::{Assumption, Assumptions};
pub use commands::{SKIPPED_SCRIPT, Sort, acts_only, operand_sorts, runnable};
pub use syntax::Files;
pub use vm::{
    Answer, Block, Clue, Coverage, Fault, FaultKind, Halt, Reached, Role, Spot, Step, Thing, Token, Trace, Value, Vm,
};

/// Enough for the parser at its limit on nesting, in any build. Windows gives a main thread only 1 MiB.
pub const STACK_BYTES: usize = 16 << 20;
