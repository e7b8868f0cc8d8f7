//! Plays whole matches with the mission's own scripts, and watches them for faults.

pub mod assertions;
mod base;
mod chaos;
mod clients;
mod findings;
mod log_checks;
mod logs;
mod oracles;
mod play;
mod races;
mod series;
mod summary;

pub use base::{Comparison, Difference, Edits, Event, new_findings, on_edited_lines, play_both};
pub use chaos::{Chaos, Hardship, Mix, shrink};
pub use clients::{Client, Visit};
pub use findings::FindingKey;
pub use play::{Inspection, Match, Played, play};
pub use series::{Case, Series};
pub use summary::{Ending, Evidence, Soak};

use smol_str::SmolStr;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::engine::{GameConfig, Hardships};
use crate::mission::{Launch, MissionFiles};
use crate::search::Pin;
use crate::sqf::Assumptions;
use crate::sqf::bytecode::Compiled;
use assertions::TestScript;
use oracles::NameUses;

/// Long enough for a mission's server to have finished its init, and to have started its loops.
const BOOT_MINUTES: f32 = 0.5;

/// A mission that is ready to be played. Threads share it.
pub struct Mission {
    pub files: Arc<MissionFiles>,
    pub launch: Launch,
    names: OnceLock<NameUses>,
}

/// What is played. With the mission and a seed, it decides every byte of a match.
#[derive(Clone)]
pub struct Plan {
    pub minutes: f32,
    pub visits: Vec<Visit>,
    /// Lobby parameters and constants that have these values, whatever the scripts assign.
    pub pins: Vec<Pin>,
    pub assumptions: Assumptions,
    pub inspection: Option<Inspection>,
    pub invariants: Vec<Arc<TestScript>>,
    pub hardships: Hardships,
    /// The lobby parameters that do not have their defaults.
    pub lobby: Vec<(SmolStr, f32)>,
    /// Whether the engine keeps a tape of events, to be compared with another build's.
    pub is_taped: bool,
}

impl Plan {
    pub fn new(minutes: f32, visits: Vec<Visit>, assumptions: Assumptions) -> Plan {
        let assumptions = assumptions.for_whole_match();
        Plan {
            minutes,
            visits,
            pins: Vec::new(),
            assumptions,
            inspection: None,
            invariants: Vec::new(),
            hardships: Hardships::default(),
            lobby: Vec::new(),
            is_taped: false,
        }
    }

    fn lobby_value(&self, name: &str) -> Option<f32> {
        let pinned = self.pins.iter().rfind(|pin| pin.0.eq_ignore_ascii_case(name)).and_then(|pin| pin.1.as_number());
        pinned.or_else(|| self.lobby.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| *value))
    }
}

impl Mission {
    pub fn new(files: Arc<MissionFiles>, game: &GameConfig, assumptions: Assumptions) -> Mission {
        Mission { launch: crate::wasp::scripts::launch(&files, game, assumptions), files, names: OnceLock::new() }
    }

    /// Every script that can be preprocessed.
    fn scripts(&self) -> impl Iterator<Item = Arc<Compiled>> {
        let paths = self.files.paths().filter(|path| path.to_ascii_lowercase().ends_with(".sqf"));
        paths.filter_map(|path| self.launch.setup.program.file(path)?.ok()).map(|file| file.compiled().clone())
    }

    fn names(&self) -> &NameUses {
        self.names.get_or_init(|| NameUses::of(self))
    }

    /// Whether it is a lobby parameter, or a global that some script names.
    pub fn knows_name(&self, name: &str) -> bool {
        let key = name.to_ascii_lowercase();
        self.launch.description.parameters().iter().any(|parameter| parameter.name.eq_ignore_ascii_case(name))
            || [&self.names().read, &self.names().settable].iter().any(|names| names.contains(key.as_str()))
    }

    /// What the lobby offers for that parameter.
    pub fn lobby_values(&self, name: &str) -> Vec<f32> {
        let mut parameters = self.launch.description.parameters().into_iter();
        parameters.find(|it| it.name.eq_ignore_ascii_case(name)).map(|it| it.values).unwrap_or_default()
    }

    /// A mission that never asks for an interface would take a headless client for a player. WASP holds its players
    /// back until two have come.
    fn expected_headless_clients(&self) -> u8 {
        let mentions = |word: &str| {
            let mut files = self.files.paths().filter_map(|path| self.files.get(path));
            files.any(|file| file.bytes.windows(word.len()).any(|text| text.eq_ignore_ascii_case(word.as_bytes())))
        };
        let expects_any = self.launch.has_reserved_slot() || mentions("hasInterface");
        u8::from(expects_any) + u8::from(expects_any && crate::wasp::is_wasp(&self.files))
    }

    /// Why the game would not load it.
    pub fn load_errors(&self) -> Vec<Diagnostic> {
        let description = self.launch.description_error.iter().map(Diagnostic::from);
        let map = self.launch.map_error.iter().map(|error| {
            let location = Location::in_mission(crate::mission::MAP_FILE, 0);
            Diagnostic::new(Severity::Error, "unreadable-map", location, "", error.to_string())
        });
        let scripts = (!self.launch.has_code()).then(|| {
            let message = "the mission has no init.sqf, initJIPCompatible.sqf or init field, so nothing runs";
            Diagnostic::new(Severity::Unknown, "nothing-to-run", Location::default(), "", message)
        });
        description.chain(map).chain(scripts).collect()
    }
}

/// What goes wrong when the mission starts, with an idle player of each side that has slots, and the headless clients
/// that it expects.
pub fn boot(mission: &Mission, assumptions: Assumptions) -> Vec<Diagnostic> {
    let visits = Visit::from_the_start(mission.expected_headless_clients(), mission.launch.playable_sides());
    let plan = Plan::new(BOOT_MINUTES, visits, assumptions);
    let mut game = Match::start(mission, &plan, 1);
    game.clients.are_players_idle = true;
    let ending = game.run_until(BOOT_MINUTES * 60.0, &AtomicBool::new(false), &|_| ());
    game.finish(ending).findings
}
