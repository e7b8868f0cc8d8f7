//! The faults that one mission has: known quirks, script errors and broken invariants.

mod blame;
mod errors;
mod invariants;
mod known_globals;
mod quirks;
mod rerun;

pub use quirks::{Presence, QuirkState, fixed_quirks};
pub use rerun::{Rerun, Retried};

use serde::Serialize;
use std::time::Duration;

use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::search::{Limits, MissionIndex, Reach, Scenario, Settings};
use crate::sqf::syntax::Place;
use crate::wasp::Scripts;

/// Cuts a default run short on a slow machine, and only then does the result depend on the machine.
const DEFAULT_TIME: Duration = Duration::from_secs(180);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Class {
    ScriptError,
    Quirk,
    BrokenInvariant,
}

impl Class {
    /// The id is one that users' baselines hold.
    fn diagnostic(self, id: String, reach: Reach, place: &Place, message: String) -> Diagnostic {
        let severity = if reach == Reach::Injected { Severity::Warning } else { Severity::Error };
        Diagnostic::new(severity, self.into(), Location::from(place), "", message).with_id(id)
    }
}

/// A finding, with a scenario that shows it.
pub struct Reproduction {
    pub diagnostic: Diagnostic,
    pub class: Class,
    pub reach: Reach,
    pub scenario: Scenario,
    /// What the mission does in the scenario.
    pub outcome: Vec<String>,
    /// The baseline has it.
    pub accepted: bool,
}

pub struct Audit {
    pub quirks: Vec<QuirkState>,
    /// Those that a live server can reach come first.
    pub findings: Vec<Reproduction>,
    /// The routines searched for errors, and those of them in which some run met a command that we cannot run.
    pub searched: usize,
    pub partly_unknown: usize,
}

/// With `is_suspicious`, an error counts even where it may stem from a world that no server has.
pub fn audit(
    scripts: &Scripts,
    index: &MissionIndex,
    settings: &Settings,
    limits: Limits,
    is_suspicious: bool,
) -> Audit {
    let deadline = limits.deadline(DEFAULT_TIME);
    let (quirks, mut findings) = quirks::judge_all(scripts, index, &settings.pins);
    findings.extend(invariants::broken(scripts, index, &settings.pins, limits));
    let errors = errors::ErrorSearch { index, settings, limits, deadline, is_suspicious }.run();
    findings.extend(errors.findings);
    findings.sort_by(|a, b| (a.reach, a.class, &a.diagnostic.id).cmp(&(b.reach, b.class, &b.diagnostic.id)));
    Audit { quirks, findings, searched: errors.searched, partly_unknown: errors.partly_unknown }
}
