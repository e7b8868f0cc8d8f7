//! Our own stand-ins for the few scripts and functions that come with the game.

use crate::sqf::Files;

/// Defines the functions of the game's Functions module that we stand in for. Those that only draw are empty.
pub const LIBRARY_FUNCTIONS: &str = include_str!("functions.sqf");

/// By path in lower case.
const GAME_FILES: [(&str, &str); 1] =
    [("ca\\modules\\dyno\\data\\scripts\\objectmapper.sqf", include_str!("place_objects.sqf"))];

/// A mission's files, and ours behind them.
pub struct WithGameFiles<F>(pub F);

impl<F: Files> Files for WithGameFiles<F> {
    fn read(&self, path: &str) -> Option<(String, String)> {
        self.0.read(path).or_else(|| {
            let (_, text) = GAME_FILES.iter().find(|(known, _)| known.eq_ignore_ascii_case(path))?;
            Some((format!("(stand-in for {path})"), (*text).into()))
        })
    }
}

pub(super) fn is_game_path(path: &str) -> bool {
    path.starts_with('\\') || path.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("ca\\"))
}
