//! What several matches found together. These types are the JSON report, so a field is a promise.

use serde::Serialize;
use std::collections::BTreeMap;

use super::{Mission, Played};
use crate::diagnostic::{self, Diagnostic, FileKind, Location, Severity};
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
}

/// The lines that hold a statement, of one file or folder.
#[derive(Clone, Debug, Default, Serialize)]
pub struct LineCounts {
    pub lines: usize,
    pub ran: usize,
}

#[derive(Default)]
pub struct Soak {
    pub matches: Vec<MatchSummary>,
    findings: BTreeMap<(String, u32), (Diagnostic, Vec<u64>)>,
    pub guesses: Guesses,
    pub coverage: Coverage,
}

impl Soak {
    /// The matches must come in the order of their seeds. A finding keeps the evidence of its first.
    pub fn add(&mut self, played: Played) {
        for finding in played.findings {
            // An id holds no line. In a log, the line differs from match to match.
            let key =
                (finding.id.clone(), if finding.location.kind == FileKind::Log { 0 } else { finding.location.line });
            let (kept, seeds) = self.findings.entry(key).or_insert_with(|| (finding.clone(), Vec::new()));
            if finding.severity < kept.severity {
                *kept = finding;
            }
            seeds.push(played.summary.seed);
        }
        self.guesses.merge(played.guesses);
        self.coverage.merge(played.coverage);
        self.matches.push(played.summary);
    }

    /// Worst first, with the commands that could not be run.
    pub fn findings(&self, mission: &Mission) -> Vec<Diagnostic> {
        let with_seeds = |(finding, seeds): &(Diagnostic, Vec<u64>)| match self.matches.len() {
            1 => finding.clone(),
            count => finding.clone().with_detail("matches", format!("{} of {count}", seeds.len())),
        };
        let mut findings: Vec<Diagnostic> = self.findings.values().map(with_seeds).collect();
        for (guess, uses) in &self.guesses.made {
            let (code, message) = match guess {
                Guess::MissingCommand(name) => (
                    "unknown-command",
                    format!("the command {name} cannot be run here: it did nothing, and gave an empty value"),
                ),
                Guess::Stub("execFSM") => ("not-run", "state machines are not played".to_owned()),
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
