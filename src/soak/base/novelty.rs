//! Decides which findings are new.
//!
//! Once two matches differ, chance takes each its own way, and one may meet an old fault that the other misses. So a
//! finding that the base's matches lack is new only if it is tied to the edit, or if it keeps coming in further
//! matches while the base stays clear of it. If the base then shows it, it is old. Otherwise we cannot tell.

use super::edits::Edits;
use crate::diagnostic::{self, Diagnostic, Severity};
use crate::search::in_parallel;
use crate::soak::findings::{FindingKey, Sighting};
use crate::soak::series::{Case, Series, Trial};
use crate::soak::{Mission, Soak};
use crate::sqf::FaultCode;

/// A fault that both builds have falls this often to the mission, and never to the base, once in 64 times.
const MATCHES_NEEDED: usize = 6;
const FURTHER_SEEDS: u64 = 8;
/// Further matches are played with this many different mixes at most.
const MIXES_MAX: usize = 4;
/// Above all seeds that a user can name.
const FIRST_FURTHER_SEED: u64 = 1 << 40;
/// The findings whose subject is a variable that something should have set or sent.
const CODES_OF_NAMES: [&str; 3] = ["undefined-variable", "endless-wait", "unsent-variable"];

/// A finding that only the mission's matches have, and that nothing ties to the edit.
struct Suspect {
    finding: Diagnostic,
    key: FindingKey,
    key_in_base: FindingKey,
    case: Case,
    sighting: Sighting,
    /// The matches of the mission that showed it, and those that each build has played.
    shown: usize,
    played: usize,
    is_in_base: bool,
}

/// Leaves out the findings that the base has too. One that may be either becomes unknown.
pub fn new_findings(
    series: &Series,
    base: &Mission,
    soak: &Soak,
    findings: &[Diagnostic],
    in_base: &[Diagnostic],
) -> Vec<Diagnostic> {
    let edits = &series.edits;
    let mut new = Vec::new();
    let mut suspects = Vec::new();
    let was_base_broken = was_broken(base, in_base, findings);
    for finding in unmatched(findings, in_base, edits) {
        let key = FindingKey::of(&finding);
        let Some(evidence) = soak.evidence(&key).filter(|_| finding.severity <= Severity::Warning) else {
            new.push(finding);
            continue;
        };
        match tie_to_edit(&finding, &key, evidence.came_before_difference && !was_base_broken, edits) {
            Some(reason) => new.push(finding.with_detail("new", reason)),
            None if was_base_broken => {
                let note = "some of the base could not be loaded, so this may be old or new";
                new.push(Diagnostic { severity: Severity::Unknown, ..finding }.with_note(note));
            }
            None => suspects.push(Suspect {
                key_in_base: key_in_base(&finding, edits),
                finding,
                key,
                case: evidence.case.clone(),
                sighting: evidence.sighting,
                shown: evidence.matches,
                played: soak.matches.len(),
                is_in_base: false,
            }),
        }
    }
    play_further(series, base, &mut suspects);
    new.extend(suspects.into_iter().filter_map(Suspect::verdict));
    new.sort_by(|a, b| (a.severity, &a.location).cmp(&(b.severity, &b.location)));
    new
}

/// Whether the mission runs code that the base had too, but could not load.
fn was_broken(base: &Mission, in_base: &[Diagnostic], findings: &[Diagnostic]) -> bool {
    let is_syntax_error = |finding: &&Diagnostic| finding.code == <&str>::from(FaultCode::SyntaxError);
    let is_mended =
        |old: &Diagnostic| !findings.iter().filter(is_syntax_error).any(|new| new.location.file == old.location.file);
    !base.load_errors().is_empty() || in_base.iter().filter(is_syntax_error).any(is_mended)
}

/// With no base there are none.
pub fn on_edited_lines(series: &Series, mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    findings.retain(|finding| series.edits.line_in_base(&finding.location).is_none());
    findings
}

fn key_in_base(finding: &Diagnostic, edits: &Edits) -> FindingKey {
    FindingKey { line: edits.line_in_base(&finding.location).unwrap_or_default(), ..FindingKey::of(finding) }
}

/// Findings on the very same line are paired first, so that of two like ones the edited one is left.
fn unmatched(findings: &[Diagnostic], in_base: &[Diagnostic], edits: &Edits) -> Vec<Diagnostic> {
    let mut old: Vec<&Diagnostic> = in_base.iter().collect();
    let mut new = Vec::new();
    for finding in findings {
        let key = key_in_base(finding, edits);
        match old.iter().position(|old| old.severity <= finding.severity && FindingKey::of(old) == key) {
            Some(index) => drop(old.remove(index)),
            None => new.push(finding),
        }
    }
    diagnostic::without_counterpart(new, old).into_iter().cloned().collect()
}

fn tie_to_edit(finding: &Diagnostic, key: &FindingKey, came_before_difference: bool, edits: &Edits) -> Option<String> {
    if came_before_difference {
        return Some("the base played the same match up to there, without it".into());
    }
    let mut places = [&finding.location].into_iter().chain(finding.related.iter().map(|related| &related.location));
    if let Some(place) = places.find(|place| edits.line_in_base(place).is_none()) {
        return Some(format!("{place} is new or edited"));
    }
    let name = key.id.rsplit(':').next().unwrap_or_default();
    let is_global = CODES_OF_NAMES.contains(&finding.code.as_str()) && !name.starts_with('_');
    (is_global && edits.has_lost(name)).then(|| "the edit took out a use of its variable".into())
}

fn play_further(series: &Series, base: &Mission, suspects: &mut [Suspect]) {
    for seed in FIRST_FURTHER_SEED..FIRST_FURTHER_SEED + FURTHER_SEEDS {
        let trials = trials_for(series, suspects, seed);
        let play = |(): &mut (), index: usize| {
            let trial = &trials[index / 2];
            if index.is_multiple_of(2) {
                series.try_one(series.mission, &trial.new)
            } else {
                series.try_one(base, &trial.old)
            }
        };
        let results = in_parallel(trials.len() * 2, series.threads, || (), play);
        if series.is_stopped() {
            return;
        }
        for pair in results.chunks(2) {
            for suspect in suspects.iter_mut() {
                let severity = suspect.sighting.severity;
                suspect.is_in_base |= pair[1].sighting_of(&suspect.key_in_base, severity).is_some();
                if suspect.is_open() && suspect.case.mix == pair[0].case.mix {
                    suspect.played += 1;
                    suspect.shown += usize::from(pair[0].sighting_of(&suspect.key, severity).is_some());
                }
            }
        }
    }
}

/// One match, of each build.
struct TrialPair {
    new: Trial,
    old: Trial,
}

/// One pair for each mix under which an open suspect has shown.
fn trials_for(series: &Series, suspects: &[Suspect], seed: u64) -> Vec<TrialPair> {
    let mut pairs: Vec<TrialPair> = Vec::new();
    for suspect in suspects.iter().filter(|suspect| suspect.is_open()) {
        let case = series.case(seed, suspect.case.mix.clone());
        let index = pairs.iter().position(|pair| pair.new.case == case).unwrap_or_else(|| {
            let trial = || Trial { case: case.clone(), wanted: Vec::new() };
            pairs.push(TrialPair { new: trial(), old: trial() });
            pairs.len() - 1
        });
        pairs[index].new.wanted.push((suspect.key.clone(), suspect.sighting));
        pairs[index].old.wanted.push((suspect.key_in_base.clone(), suspect.sighting));
    }
    pairs.truncate(MIXES_MAX);
    pairs
}

impl Suspect {
    fn is_open(&self) -> bool {
        !self.is_in_base && self.shown < MATCHES_NEEDED
    }

    fn verdict(self) -> Option<Diagnostic> {
        let tally = format!("in {} of {} matches, and in none of the base's", self.shown, self.played);
        if self.is_in_base {
            None
        } else if self.is_open() {
            let finding = Diagnostic { severity: Severity::Unknown, ..self.finding };
            Some(finding.with_note(format!(
                "this may be an old fault that the base missed by chance: its code is not edited, and it came {tally}"
            )))
        } else {
            Some(self.finding.with_detail("new", format!("it came {tally}")))
        }
    }
}
