//! Plays generated scenarios through the oracles: for `hunt`, the cargo-fuzz targets and the tests.

mod campaign;
mod canary;
mod counterexample;
pub mod fuzzing;
mod kind;
mod ledger;
mod oracle;
mod panics;
pub mod self_tests;
mod stats;

pub use campaign::{Campaign, Event as CampaignEvent, Rank, Shard};
pub use canary::Canary;
pub use counterexample::Counterexample;
pub use kind::{Class, Kind};
pub use ledger::{Entry, Ledger, Run};
pub use oracle::Oracle;
pub use panics::catch as catch_panic;
pub use stats::Counts;
