//! A user's mission: its files, from a folder, a git revision or a PBO, and what they hold.

mod code;
mod description;
mod files;
mod launch;
mod slots;
pub mod sqm;
mod stringtable;
#[cfg(test)]
mod tests;

pub use code::{MissionCode, Piece, PieceKind};
pub use description::{DESCRIPTION_FILE, Description};
pub use files::{History, MAP_FILE, MissionFiles, Surroundings, TestKind, is_mission_folder, split_revision};
pub use launch::{Launch, Lobby, Session};
pub use slots::Slot;
pub use sqm::Sqm;
pub use stringtable::Stringtable;

use crate::sqf::syntax::SyntaxError;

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

    /// For a command that cannot go on without the file.
    pub fn from_syntax(files: &MissionFiles, error: SyntaxError) -> MissionError {
        MissionError::new(files.describe_place(&error.place.file, error.place.line), error.message)
    }
}
