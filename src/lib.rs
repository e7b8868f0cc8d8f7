//! Tests WASP Warfare, a mission for Arma 2: Operation Arrowhead, outside the game.
//!
//! The product is the `wasp-replay` program. It replays a server's log through a faithful model of the mission and a
//! fixed variant, reads the mission's scripts for faults, and plays simulated matches with them.
//!
//! The library offers the first of these, [`replay()`], to other Rust programs. For the rest, run the program with
//! `--format json`. Hidden items are no part of the interface.

#![warn(missing_docs)]

mod audit;
mod check;
mod cli;
mod diagnostic;
mod diff;
mod encoding;
mod engine;
mod hunt;
mod library;
mod log;
mod mission;
mod night;
mod replay;
mod report;
mod search;
mod soak;
mod sqf;
mod testing;
mod wasp;
#[doc(hidden)]
pub mod workloads;

pub use library::{Error, Verdict, replay};

#[doc(hidden)]
pub use cli::main;
#[doc(hidden)]
pub use hunt::fuzzing;

/// Tests that need private items and reach most of the crate. `tests/cli/self_tests.rs` runs them. As unit tests, they
/// would have `cargo test` compile all that they reach a second time.
#[doc(hidden)]
pub mod self_tests {
    pub use crate::cli::self_tests::*;
    pub use crate::engine::commands::self_tests::*;
    pub use crate::hunt::self_tests::*;
    pub use crate::report::commands::self_tests::*;
}
