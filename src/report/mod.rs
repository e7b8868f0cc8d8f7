//! Results for people and for programs. Nothing here decides anything.

pub mod annotations;
pub mod audit;
pub mod catalogue;
pub mod check;
pub mod commands;
pub mod diagnostic;
pub mod diff;
pub mod html;
pub mod hunt;
pub mod map;
pub mod markdown;
mod match_markdown;
mod matches;
pub mod night;
mod page;
pub mod recorder;
pub mod review;
pub mod rules;
pub mod runner;
pub mod sarif;
mod screen;
pub mod shell;
pub mod snapshot;
pub mod soak;
mod soak_base;
pub mod sqf;
pub mod sqf_check;
mod story;
pub mod testing;
mod wording;

pub use matches::{Choice, Report, Style};
pub use page::{Page, plain};
pub use story::Story;

/// Ends each page and each Markdown file, so that a rerun knows its own output.
pub const SIGNATURE: &str = "Made by wasp-replay.";

/// The version of every JSON report. Fields may be added under it, but none is changed or removed.
pub const JSON_VERSION: u32 = 1;

/// The report as one line of JSON, with the version first.
pub fn json(report: &impl serde::Serialize) -> std::io::Result<String> {
    #[derive(serde::Serialize)]
    struct Versioned<'a, T> {
        version: u32,
        #[serde(flatten)]
        report: &'a T,
    }
    Ok(crate::log::json::to_string(&Versioned { version: JSON_VERSION, report })? + "\n")
}
