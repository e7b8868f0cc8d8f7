//! A mission against an earlier build of it: where their matches part, and which findings are new.

mod difference;
mod edits;
mod novelty;

pub use difference::{Comparison, Difference, Event, play_both};
pub use edits::Edits;
pub use novelty::{new_findings, on_edited_lines};
