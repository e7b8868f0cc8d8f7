//! Generators, oracles and the shrinker: one set for `hunt`, the cargo-fuzz targets and the tests.

mod campaign;
mod canary;
mod finding;
pub mod fuzzing;
mod generate;
mod invariants;
mod kind;
mod ledger;
mod oracle;
mod panics;
mod reach;
mod scenario;
mod shrink;
mod stats;
#[cfg(test)]
mod tests;

pub use campaign::{Campaign, Event as CampaignEvent, Rank, Shard};
pub use canary::Canary;
pub use finding::Finding;
pub use generate::{Target, example};
pub use invariants::{Breach, breach};
pub use kind::{Class, Kind};
pub use ledger::{Entry, Ledger, Run};
pub use oracle::Oracle;
pub use panics::catch as catch_panic;
pub use reach::{Reach, of as reach_of};
pub use scenario::Scenario;
pub use shrink::shrink_within;
pub use stats::Counts;
