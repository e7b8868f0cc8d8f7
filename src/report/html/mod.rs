//! Self-contained pages that work offline. A user's text reaches them only escaped.

mod findings;
mod matches;
mod shell;

pub use findings::findings_page;
pub(super) use matches::MatchPage;
