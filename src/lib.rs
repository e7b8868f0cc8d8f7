//! Replays, snapshots and fuzzes the camp getters and the group collector of WASP Warfare.

mod audit;
mod cli;
mod diff;
mod explore;
mod hunt;
mod log;
mod mission;
mod model;
mod replay;
mod report;
mod sqf;
mod world;

#[doc(hidden)]
pub use cli::main;
#[doc(hidden)]
pub use hunt::fuzzing;
