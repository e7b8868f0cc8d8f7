//! A user's mission: its files, in a folder or a git revision, the map in its `mission.sqm`, and its scripts.

mod config;
mod files;
mod init_field;
mod map;
pub mod recorder;
pub mod scripts;

pub use files::{MissionFiles, Surroundings};
pub use map::{Map, MapTown};
pub use scripts::{STAND_INS, Scripts};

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
