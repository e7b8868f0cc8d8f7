//! Self-contained pages that work offline. A user's text reaches them only escaped.

mod findings;
mod matches;
mod shell;

pub use findings::{Column, Findings, Section, Tone};
pub(super) use matches::MatchPage;
