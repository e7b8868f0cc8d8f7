//! `night`: what the jobs of a night found, and whether that is green. `cli/night` runs them.

mod base;
mod canary;
mod record;
mod reports;

pub use base::{DefaultBase, default_base};
pub use canary::{has_caught_canary, planted_file, with_canary_hook};
pub use record::{Colour, Counts, Job, Night, Part, Progress};
pub use reports::SOAK_FILE_NAME;
