//! The faults that one mission has: known quirks, script errors and broken invariants.

mod blame;
mod errors;
mod invariants;
mod known_globals;
mod quirks;

pub use quirks::{Presence, QuirkState, fixed_quirks};

use serde::Serialize;
use std::time::Duration;

use crate::search::Limits;
use crate::search::Reach;
use crate::search::Scenario;
use crate::search::{MissionIndex, Settings};
use crate::sqf::syntax::Place;
use crate::wasp::Scripts;
use crate::wasp::world::Assumption;

/// Cuts a default run short on a slow machine, and only then does the result depend on the machine.
const DEFAULT_TIME: Duration = Duration::from_secs(180);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "lowercase")]
pub enum Class {
    #[strum(to_string = "script error")]
    ScriptError,
    Quirk,
    #[strum(to_string = "broken invariant")]
    BrokenInvariant,
}

#[derive(Serialize)]
pub struct Finding {
    /// Holds no line number, so that it outlives edits elsewhere.
    pub id: String,
    pub class: Class,
    pub reach: Reach,
    pub headline: String,
    #[serde(flatten)]
    pub place: Place,
    pub remedy: String,
    /// What the mission does in the replay.
    pub outcome: Vec<String>,
    /// The baseline has it.
    pub accepted: bool,
    #[serde(skip)]
    pub gone_under: Vec<Assumption>,
    #[serde(skip)]
    pub scenario: Scenario,
}

pub struct Audit {
    pub quirks: Vec<QuirkState>,
    /// Those that a live server can reach come first.
    pub findings: Vec<Finding>,
    /// The routines searched for errors, and those of them in which some run met a command that we cannot run.
    pub searched: usize,
    pub partly_unknown: usize,
}

/// With `is_suspicious`, an error counts even where it may stem from a world that no server has.
pub fn audit(
    scripts: &Scripts,
    survey: &MissionIndex,
    settings: &Settings,
    limits: Limits,
    is_suspicious: bool,
) -> Audit {
    let deadline = limits.deadline(DEFAULT_TIME);
    let (quirks, mut findings) = quirks::survey_quirks(scripts, survey, &settings.pins);
    findings.extend(invariants::broken(scripts, survey, &settings.pins, limits));
    let hunt = errors::ErrorSearch { index: survey, settings, limits, deadline, is_suspicious }.run();
    findings.extend(hunt.findings);
    findings.sort_by(|a, b| (a.reach, a.class, &a.id).cmp(&(b.reach, b.class, &b.id)));
    Audit { quirks, findings, searched: hunt.searched, partly_unknown: hunt.partly_unknown }
}
