//! Replays, snapshots and fuzzes the camp getters and the group collector of WASP Warfare.
//!
//! The product is the `wasp-replay` program, whose commands all report as JSON too. The library offers its main job,
//! [`replay()`], to other Rust programs. Hidden items are no part of its interface.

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
mod replay;
mod report;
mod search;
mod soak;
mod sqf;
mod wasp;
#[doc(hidden)]
pub mod workloads;

pub use library::{Error, Verdict, replay};

#[doc(hidden)]
pub use cli::main;
#[doc(hidden)]
pub use hunt::fuzzing;
