//! What an implementation is, what it can be asked, and the two that are written in Rust.

pub mod argument;
mod call;
mod catalogue;
mod compare;
mod faithful;
mod fixed;
pub mod flags;
mod line;
mod outcome;
mod query;
mod remedy;
mod rule;

pub use crate::sqf::ErrorKind;
pub use call::{Call, WATCH_S};
pub use catalogue::{Grade, Quirk, Quirks};
pub use compare::{Fact, FactsByTopic, Topic, surplus};
pub use faithful::Faithful;
pub use fixed::Fixed;
pub use line::{Line, Logged};
pub use outcome::{Broadcast, Effect, Outcome, Waypoint};
pub use query::{Function, PASS_INTERVAL_S, Query};
pub use remedy::Remedy;
pub use rule::Rule;

use crate::wasp::world::{Assumptions, World};

/// The revision of the mission that the models describe.
pub const REVISION: &str = "f8a76de3";

/// Something that answers calls as the mission might.
pub trait Implementation: Sync {
    fn name(&self) -> &str;

    /// Whether it can be asked for functions that no model has.
    fn runs_scripts(&self) -> bool {
        false
    }

    /// Leaves `world` as it is: the outcome holds the world afterwards.
    fn answer(&self, world: &World, call: &Call, engine: Assumptions) -> Outcome;
}
