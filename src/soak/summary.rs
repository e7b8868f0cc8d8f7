//! What several matches found together. These types are the JSON report, so a field is a promise.

use serde::Serialize;
use std::collections::BTreeMap;

use super::findings::{FindingKey, Sighting};
use super::{Case, Comparison, Mission, Played};
use crate::diagnostic::{self, Diagnostic, Location, Severity};
use crate::engine::{Guess, Guesses};
use crate::mission::{MAP_FILE, TestKind};
use crate::sqf::{Coverage, Reached};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    TimeIsUp,
    /// By `endMission` or `failMission` on the server.
    EndedByMission,
    Interrupted,
    /// Too many scripts ran into our limits.
    OverBudget,
    NotLoaded,
}

#[derive(Clone, Debug, Serialize)]
pub struct MatchSummary {
    pub seed: u64,
    pub ending: Ending,
    pub seconds: f32,
    /// As `--mix` takes it. A calm match has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mix: Option<String>,
    #[serde(flatten)]
    pub comparison: Option<Comparison>,
}

/// The lines that hold a statement, of one file or folder.
#[derive(Clone, Debug, Default, Serialize)]
pub struct LineCounts {
    pub lines: usize,
    pub ran: usize,
}

/// What the matches tell of one finding.
pub struct Evidence {
    /// From the match that showed it earliest.
    diagnostic: Diagnostic,
    /// The shortest or smallest match known to show it, and how that does.
    pub case: Case,
    pub(super) sighting: Sighting,
    /// The case is no longer the match that the finding describes.
    pub is_shrunk: bool,
    pub(super) matches: usize,
    /// A match showed it while that of the base was still the same in play.
    pub(super) came_before_difference: bool,
}

#[derive(Default)]
pub struct Soak {
    pub matches: Vec<MatchSummary>,
    findings: BTreeMap<FindingKey, Evidence>,
    pub guesses: Guesses,
    pub coverage: Coverage,
}

impl MatchSummary {
    fn was_same_at(&self, sighting: Sighting) -> bool {
        // An interrupt stops the two matches at different places.
        let Some(comparison) = self.comparison.as_ref().filter(|_| self.ending != Ending::Interrupted) else {
            return false;
        };
        let parted_at = comparison.difference_in_play.as_ref().map(|difference| difference.seconds);
        parted_at.is_none_or(|parted_at| !sighting.needs_end && sighting.time <= parted_at)
    }
}

impl Evidence {
    fn absorb(&mut self, other: Evidence) {
        let matches = self.matches + other.matches;
        let came_before_difference = self.came_before_difference || other.came_before_difference;
        let rank = |it: &Evidence| (it.sighting.severity, it.case.minutes, it.case.size());
        if rank(&other) < rank(self) {
            *self = other;
        }
        self.matches = matches;
        self.came_before_difference = came_before_difference;
    }
}

impl Soak {
    /// The matches must come in the order of their seeds.
    pub fn add(&mut self, case: &Case, mut played: Played) {
        for diagnostic in played.findings {
            let key = FindingKey::of(&diagnostic);
            let Some(sighting) = played.sightings.remove(&key) else { continue };
            let came_before_difference = played.summary.was_same_at(sighting);
            let case = case.cut_at(sighting);
            let evidence =
                Evidence { diagnostic, case, sighting, is_shrunk: false, matches: 1, came_before_difference };
            match self.findings.get_mut(&key) {
                Some(known) => known.absorb(evidence),
                None => drop(self.findings.insert(key, evidence)),
            }
        }
        self.guesses.merge(played.guesses);
        self.coverage.merge(played.coverage);
        played.summary.mix = (!case.mix.is_calm()).then(|| case.mix.to_string());
        self.matches.push(played.summary);
    }

    /// `None` for what could not be run, which belongs to no one match.
    pub fn evidence(&self, key: &FindingKey) -> Option<&Evidence> {
        self.findings.get(key)
    }

    pub(super) fn evidence_mut(&mut self) -> impl Iterator<Item = (&FindingKey, &mut Evidence)> {
        self.findings.iter_mut()
    }

    /// Worst first, with the commands that could not be run.
    pub fn findings(&self, mission: &Mission) -> Vec<Diagnostic> {
        let with_matches = |evidence: &Evidence| match self.matches.len() {
            1 => evidence.diagnostic.clone(),
            count => evidence.diagnostic.clone().with_detail("matches", format!("{} of {count}", evidence.matches)),
        };
        let mut findings: Vec<Diagnostic> = self.findings.values().map(with_matches).collect();
        for (guess, uses) in &self.guesses.made {
            let (code, message) = match guess {
                Guess::MissingCommand(name) => (
                    "unknown-command",
                    format!("the command {name} cannot be run here: it did nothing, and gave an empty value"),
                ),
                _ => continue,
            };
            let location = uses.first_place.as_ref().map(Location::from).unwrap_or_default();
            findings.push(Diagnostic::new(Severity::Unknown, code, location, guess.subject(), message));
        }
        findings.extend(mission.launch.first_trigger_line().map(|line| {
            let location = Location::in_mission(MAP_FILE, line);
            Diagnostic::new(Severity::Unknown, "not-run", location, "triggers", "the editor's triggers are not played")
        }));
        diagnostic::sort_and_number(&mut findings);
        findings
    }

    /// Adds the scripts that no machine loaded, so that the coverage is of the whole mission.
    pub fn count_unloaded_scripts(&mut self, mission: &Mission) {
        for compiled in mission.scripts() {
            self.coverage.add_unrun(&compiled);
        }
        self.coverage.0.retain(|path, _| mission.files.get(path).is_some() && TestKind::of(path).is_none());
    }

    /// Each match that differs from the base's, with how.
    pub fn differences(&self) -> impl Iterator<Item = (u64, &Comparison)> {
        let compared = self.matches.iter().filter_map(|played| Some((played.seed, played.comparison.as_ref()?)));
        compared.filter(|(_, comparison)| comparison.difference.is_some())
    }

    pub fn lines_run(&self) -> usize {
        self.lines_by_file().map(|(_, counts)| counts.ran).sum()
    }

    /// By path.
    pub fn lines_by_file(&self) -> impl Iterator<Item = (&str, LineCounts)> {
        self.coverage.0.iter().map(|(path, file)| {
            let lines = file.lines();
            let ran = lines.values().filter(|&&reached| reached != Reached::Never).count();
            (path.as_str(), LineCounts { lines: lines.len(), ran })
        })
    }

    /// By the mission's own top folders. Its loose files are under an empty name.
    pub fn lines_by_folder(&self) -> BTreeMap<&str, LineCounts> {
        let mut folders = BTreeMap::<&str, LineCounts>::new();
        for (path, counts) in self.lines_by_file() {
            let folder = folders.entry(path.split_once('\\').map_or("", |(folder, _)| folder)).or_default();
            folder.lines += counts.lines;
            folder.ran += counts.ran;
        }
        folders
    }
}
