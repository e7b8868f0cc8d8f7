//! What is wrong with a match whatever the mission means to do.

mod errors;
mod growth;
mod locality;
mod names;
mod waits;

pub use errors::{alarm, fault, logged_error, loop_left};
pub use growth::{Growth, find_undeleted_groups};
pub use names::NameUses;
pub use waits::find_endless_on;

use super::Mission;
use super::findings::Findings;
use crate::engine::Engine;

/// The oracles that judge a match as a whole.
pub fn at_end(engine: &mut Engine, mission: &Mission, growth: &Growth, findings: &mut Findings) {
    waits::find_endless(engine, mission, findings);
    growth.find_leaks(engine, findings);
    locality::find_remote_uses(engine, findings);
    locality::find_missed_variables(engine, findings);
    locality::find_dropped_messages(engine, mission, findings);
    locality::find_discarded_messages(engine, findings);
}
