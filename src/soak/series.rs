//! The matches of one run of `soak`: what they share, and what each has of its own.

use std::sync::atomic::{AtomicBool, Ordering};

use super::findings::{FindingKey, Sighting, Sightings};
use super::play::Match;
use super::{Edits, Ending, Mission, Mix, Plan, Visit};
use crate::diagnostic::Severity;
use crate::search::in_parallel;

/// Booting the mission costs about as much as playing it for this long.
const BOOT_COST_MINUTES: f32 = 2.0;

pub struct Series<'a> {
    pub mission: &'a Mission,
    pub base: Option<&'a Mission>,
    /// Since the base. Without one there are none.
    pub edits: Edits,
    /// Without the visits and hardships, which each case adds.
    pub plan: Plan,
    pub headless_clients: u8,
    pub players: u8,
    pub threads: usize,
    pub stop: &'a AtomicBool,
}

/// One match of a series. A command line can give all of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub seed: u64,
    pub minutes: f32,
    pub players: u8,
    pub mix: Mix,
}

/// A match that is played only to see whether it shows certain findings. It stops once it has.
pub(super) struct Trial {
    pub case: Case,
    /// Each as it has been seen elsewhere.
    pub wanted: Vec<(FindingKey, Sighting)>,
}

pub(super) struct TrialResult {
    pub case: Case,
    /// The minute at which it was stopped before its end.
    stopped_at: Option<f32>,
    sightings: Sightings,
}

impl Series<'_> {
    pub fn case(&self, seed: u64, mix: Mix) -> Case {
        Case { seed, minutes: self.plan.minutes, players: self.players, mix }
    }

    pub fn plan_of(&self, case: &Case) -> Plan {
        let visits = Visit::usual(self.headless_clients, case.players);
        let mut plan = Plan { minutes: case.minutes, visits, ..self.plan.clone() };
        case.mix.add_to(&mut plan);
        plan
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    pub(super) fn try_all(&self, mission: &Mission, trials: &[Trial]) -> Vec<TrialResult> {
        in_parallel(trials.len(), self.threads, || (), |(), index| self.try_one(mission, &trials[index]))
    }

    pub(super) fn try_one(&self, mission: &Mission, trial: &Trial) -> TrialResult {
        let case = trial.case.clone();
        let plan = self.plan_of(&case);
        let mut game = Match::start(mission, &plan, case.seed);
        let mut minutes = 0.0;
        loop {
            minutes = case.minutes.min(minutes + 1.0);
            let ending = game.run_until(minutes * 60.0, self.stop, &|_| ());
            if ending != Ending::Interrupted && (ending != Ending::TimeIsUp || minutes == case.minutes) {
                return TrialResult { case, stopped_at: None, sightings: game.finish(ending).sightings };
            }
            let sightings = game.sightings();
            let has_shown = |(key, wanted): &(FindingKey, Sighting)| {
                sightings.get(key).is_some_and(|sighting| sighting.severity <= wanted.severity)
            };
            if ending == Ending::Interrupted || trial.wanted.iter().all(has_shown) {
                return TrialResult { case, stopped_at: Some(minutes), sightings };
            }
        }
    }
}

impl Case {
    /// Whether the shorter of the two matches is the start of the longer.
    pub(super) fn starts_like(&self, other: &Case) -> bool {
        self.seed == other.seed && self.players == other.players && self.mix == other.mix
    }

    /// Of two cases that show a finding, the smaller is the easier to follow.
    pub(super) fn size(&self) -> (usize, u8, f32) {
        (self.mix.hardships().len(), self.players, self.minutes)
    }

    /// Without the minutes that follow the finding.
    pub(super) fn cut_at(&self, sighting: Sighting) -> Case {
        let minutes = if sighting.needs_end { self.minutes } else { self.minutes.min(sighting.minutes()) };
        Case { minutes, ..self.clone() }
    }
}

impl Trial {
    pub fn cost_of(minutes: f32) -> f32 {
        minutes + BOOT_COST_MINUTES
    }
}

impl TrialResult {
    pub fn minutes_played(&self) -> f32 {
        self.stopped_at.unwrap_or(self.case.minutes)
    }

    /// Only if it is at least that severe.
    pub fn sighting_of(&self, key: &FindingKey, severity: Severity) -> Option<Sighting> {
        self.sightings.get(key).copied().filter(|sighting| sighting.severity <= severity)
    }

    /// Whether playing that case would tell nothing more about a finding that was seen so.
    pub fn answers(&self, case: &Case, sighting: Sighting) -> bool {
        let is_long_enough = match sighting.needs_end {
            true => self.stopped_at.is_none() && self.case.minutes == case.minutes,
            false => self.minutes_played() >= case.minutes,
        };
        is_long_enough && self.case.starts_like(case)
    }
}
