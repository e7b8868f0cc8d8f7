//! A user's mission: its files, in a folder or a git revision.

pub mod config;
mod files;

pub use files::{MAP_FILE, MissionFiles, Surroundings, marks_mission};

/// Names the file, the place and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct MissionError {
    place: String,
    cause: String,
}

impl MissionError {
    pub fn new(place: impl ToString, cause: impl ToString) -> MissionError {
        MissionError { place: place.to_string(), cause: cause.to_string() }
    }
}
