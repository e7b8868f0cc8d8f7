//! The result of `audit`.

use serde_json::{Value as Json, json};

use super::diff::{LISTED_MAX, behaviour, witness_json};
use super::review::{Review, rows, setting, setting_lines};
use super::shell;
use crate::audit::{Audit, Presence, QuirkState, Reproduction, Retried};
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::diff::{Comparison, Status, Verdict};
use crate::replay::words::{counted, joined, listed};
use crate::search::Reach;

const COPY_FUNCTIONS_TOLD: usize = 5;
const NAME_CHARS_MAX: usize = 80;

pub struct Report<'a> {
    pub audit: &'a Audit,
    pub label: &'a str,
    /// The folder that was read for it.
    pub read: &'a str,
    /// The repository's other missions, each compared with this one, or why it could not be.
    pub copies: &'a [(String, Result<Comparison, String>)],
    /// In the baseline, and no longer found.
    pub stale: &'a [String],
    /// Where the replays are, ending in a separator.
    pub folder: &'a str,
    /// The command that tries a finding again, up to the replay's name.
    pub rerun: &'a str,
}

/// A name that any file system takes. The checksum keeps long ids apart.
pub fn file_name(id: &str) -> String {
    let last_part = id.rsplit('\\').next().unwrap_or_default();
    let words = last_part.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name: String = joined(words, "-").chars().take(NAME_CHARS_MAX).collect();
    format!("{name}-{:04x}.jsonl", crc32fast::hash(id.as_bytes()) & 0xFFFF)
}

impl Report<'_> {
    fn replay_path(&self, finding: &Reproduction) -> String {
        format!("{}{}", self.folder, file_name(&finding.diagnostic.id))
    }

    fn new_findings(&self) -> impl Iterator<Item = &Reproduction> {
        self.audit.findings.iter().filter(|finding| !finding.accepted)
    }

    pub fn review(&self) -> Review {
        let mut diagnostics: Vec<Diagnostic> = self.new_findings().map(|finding| self.of_finding(finding)).collect();
        diagnostics.extend(self.audit.quirks.iter().filter_map(of_undecided_quirk));
        diagnostics.extend(self.copies.iter().map(|(map, comparison)| of_copy(map, comparison)));
        Review { title: format!("Audit of {}", self.label), summary: self.summary(), diagnostics }
    }

    fn summary(&self) -> Vec<String> {
        let Audit { quirks, findings, searched, partly_unknown } = self.audit;
        let new = self.new_findings().count();
        let live = self.new_findings().filter(|finding| finding.reach == Reach::Live).count();
        let accepted = findings.len() - new;
        let mut summary = vec![
            format!("{}, {live} of them live. {accepted} accepted in the baseline.", counted(new, "new finding")),
            format!(
                "{} of {} searched for errors. In {partly_unknown}, some runs met what cannot be run.",
                counted(*searched, "script"),
                self.read
            ),
        ];
        use Presence::*;
        for state in [Present, Fixed, Removed, Changed, Unknown, ModelOnly] {
            let names: Vec<&str> = quirks.iter().filter(|it| it.state == state).map(|it| it.name).collect();
            if !names.is_empty() {
                summary.push(format!("Quirks {state} ({}): {}", names.len(), names.join(", ")));
            }
        }
        if !self.stale.is_empty() {
            summary.push(format!("In the baseline, and no longer found: {}", listed(self.stale.iter(), LISTED_MAX)));
        }
        summary
    }

    fn of_finding(&self, finding: &Reproduction) -> Diagnostic {
        with_evidence(finding).with_rerun(self.rerun_command(finding))
    }

    fn rerun_command(&self, finding: &Reproduction) -> String {
        format!("{} {}", self.rerun, shell::path(self.replay_path(finding).as_ref()))
    }

    pub fn json(&self) -> Json {
        let Audit { quirks, findings, searched, partly_unknown } = self.audit;
        let new = self.new_findings().count();
        json!({
            "mission": self.label,
        "read": self.read,
            "summary": { "new": new, "accepted": findings.len() - new, "searched": searched, "partly_unknown": partly_unknown },
            "quirks": quirks,
            "findings": findings.iter().map(|finding| self.finding_json(finding)).collect::<Json>(),
            "stale": self.stale,
            "copies": self.copies.iter().map(|(map, comparison)| copy_json(map, comparison)).collect::<Json>(),
        })
    }

    /// These fields were released before those of a diagnostic, and keep their form.
    fn finding_json(&self, finding: &Reproduction) -> Json {
        let diagnostic = &finding.diagnostic;
        let excerpt = diagnostic.location.excerpt.as_ref();
        json!({
            "id": diagnostic.id,
            "class": finding.class,
            "reach": finding.reach,
            "headline": diagnostic.message,
            "file": diagnostic.location.file.replace('/', "\\"),
            "line": diagnostic.location.line,
            "excerpt": excerpt.map(ToString::to_string).unwrap_or_default(),
            "caret": excerpt.map_or(0, |excerpt| excerpt.before.chars().count()),
            "remedy": diagnostic.remedy,
            "outcome": finding.outcome,
            "accepted": finding.accepted,
            "input": setting_lines(&finding.scenario),
            "replay": self.replay_path(finding),
            "rerun": self.rerun_command(finding),
            "gone_under": diagnostic.gone_under,
        })
    }
}

fn with_evidence(finding: &Reproduction) -> Diagnostic {
    let reach = match finding.reach {
        Reach::Live => "a live server can reach it",
        Reach::StartUp => "a server can reach it while the towns are being set up",
        Reach::Injected => "it takes a state or a reading of the engine that no server is known to have",
    };
    let mut diagnostic = finding.diagnostic.clone().with_note(reach);
    diagnostic.details.extend(setting(&finding.scenario));
    diagnostic.details.extend(rows("outcome", &finding.outcome));
    diagnostic
}

/// The result of `--rerun`, to be read and as JSON.
pub fn of_rerun(label: &str, id: &str, retried: &Retried) -> (Review, Json) {
    let (state, headline, diagnostics) = match retried {
        Retried::StillThere(finding) => ("present", format!("Still there: {id}"), vec![with_evidence(finding)]),
        Retried::Gone => ("gone", format!("Gone: {id}"), Vec::new()),
        Retried::Unknown(reason) => ("unknown", format!("Undecided: {id}: {reason}"), Vec::new()),
    };
    let json = json!({ "mission": label, "id": id, "state": state, "headline": headline, "findings": diagnostics });
    (Review { title: format!("Audit of {label}"), summary: vec![headline], diagnostics }, json)
}

fn of_undecided_quirk(quirk: &QuirkState) -> Option<Diagnostic> {
    let message = match quirk.state {
        Presence::Changed => {
            format!("{}: the mission does neither what the quirk does nor what its fix would", quirk.name)
        }
        Presence::Unknown => format!("{}: its example cannot be judged", quirk.name),
        _ => return None,
    };
    let code = format!("quirk-{}", quirk.state);
    let mut diagnostic = Diagnostic::new(Severity::Unknown, &code, Location::default(), quirk.name, message);
    diagnostic.details = rows("outcome", &quirk.detail);
    Some(diagnostic)
}

fn of_copy(map: &str, comparison: &Result<Comparison, String>) -> Diagnostic {
    let new = |severity, message| Diagnostic::new(severity, "map-copy", Location::default(), map, message);
    let verdicts = match comparison {
        Ok(comparison) => &comparison.verdicts,
        Err(reason) => return new(Severity::Unknown, format!("{map}: not compared")).with_note(reason),
    };
    let differing: Vec<&Verdict> = verdicts.iter().filter(|verdict| verdict.status == Status::Differs).collect();
    let message =
        format!("{map}: {} of {} with other code differ", differing.len(), counted(verdicts.len(), "function"));
    let mut diagnostic = new(if verdicts.is_empty() { Severity::Note } else { Severity::Unknown }, message);
    let (told, named) = differing.split_at(differing.len().min(COPY_FUNCTIONS_TOLD));
    for verdict in told {
        let witness = &verdict.witnesses[0];
        let lines = behaviour(witness);
        let place = Location::from(&witness.place);
        diagnostic
            .notes
            .push(format!("{}, at {place}: here {}; there {}", verdict.function, lines.old[0], lines.new[0]));
    }
    if !named.is_empty() {
        diagnostic.notes.push(format!("also {}", joined(named.iter().map(|verdict| &verdict.function), ", ")));
    }
    diagnostic
}

fn copy_json(map: &str, comparison: &Result<Comparison, String>) -> Json {
    let function = |verdict: &Verdict| {
        let witness = verdict.witnesses.first().map(witness_json);
        json!({ "function": verdict.function, "status": verdict.status, "witness": witness })
    };
    match comparison {
        Ok(comparison) => {
            json!({ "map": map, "functions": comparison.verdicts.iter().map(function).collect::<Json>() })
        }
        Err(reason) => json!({ "map": map, "unknown": reason }),
    }
}
