//! The result of `diff`.

use indexmap::IndexSet;
use serde_json::{Value as Json, json};

use super::review::{Review, rows, setting, setting_lines};
use super::shell;
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::diff::{Comparison, DifferenceKind, Status, Verdict, Version, Versions, Witness};
use crate::replay::words::{self, counted, joined, listed};

/// Of the functions that only call what has changed, this many are told in full, and the rest are named.
const CALLERS_SHOWN: usize = 3;
pub(super) const LISTED_MAX: usize = 12;
const UNREACHED_FILES_MAX: usize = 3;

pub struct Diff<'a> {
    pub comparison: &'a Comparison,
    pub labels: Versions<&'a str>,
    /// The folders that were read for them.
    pub read: Versions<&'a str>,
    /// Where the witnesses are, ending in a separator.
    pub folder: &'a str,
    /// The flags with which `replay` runs one.
    pub flags: &'a str,
}

/// The name of a witness's replay, which any file system takes.
pub fn file_name(verdict: &Verdict, number: usize) -> String {
    let name = verdict.function.trim_end_matches(".sqf").replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    format!("{name}-{}.jsonl", number + 1)
}

/// What each version does, in at least one line.
pub fn behaviour(witness: &Witness) -> Versions<Vec<String>> {
    witness.behaviour.as_ref().map(|behaviour| {
        let errors: IndexSet<String> = behaviour.faults.iter().map(|fault| format!("error at {fault}")).collect();
        let mut lines = Vec::from_iter(errors);
        lines.extend(words::facts(&behaviour.facts));
        if lines.is_empty() {
            lines.push(if witness.kind.failing_version().is_some() { "no such error" } else { "does not" }.into());
        }
        lines
    })
}

/// Why the verdict is what it is, and how much was tried.
fn effort(verdict: &Verdict) -> Vec<String> {
    let mut notes = Vec::from_iter(verdict.reason.clone());
    if !verdict.via.is_empty() {
        notes.push(format!("through {}", listed(verdict.via.iter(), LISTED_MAX)));
    }
    if verdict.runs > 0 {
        notes.push(figures(verdict));
    }
    for lines in verdict.unreached.chunk_by(|a, b| a.old == b.old && a.file == b.file).take(UNREACHED_FILES_MAX) {
        let file = lines[0].file.replace('\\', "/");
        let version = if lines[0].old { " (old)" } else { "" };
        notes.push(format!("not reached: {file}{version}: {}", listed(lines.iter().map(|it| it.line), LISTED_MAX)));
    }
    notes
}

fn figures(verdict: &Verdict) -> String {
    let mut text = String::new();
    if verdict.file.is_some() {
        text += &format!("{}, {} compared; ", counted(verdict.runs, "run"), verdict.compared);
    }
    if verdict.changed_lines + verdict.switched_off_lines == 0 {
        return text + "its code has not changed";
    }
    let reached = verdict.changed_lines - verdict.unreached.len();
    text += &format!("{reached} of {} reached", counted(verdict.changed_lines, "changed line"));
    if verdict.switched_off_lines > 0 {
        text += &format!(", {} switched off by --set", verdict.switched_off_lines);
    }
    text
}

/// A diagnostic that says no more than the status. `subject` is a function, or a count of them.
fn of_status(status: Status, location: Location, subject: &str) -> Diagnostic {
    let (severity, code) = match status {
        Status::Differs => (Severity::Error, "differs"),
        Status::Unknown => (Severity::Unknown, "undecided"),
        Status::Same => (Severity::Note, "same"),
    };
    Diagnostic::new(severity, code, location, subject, format!("{status}: {subject}"))
}

impl Diff<'_> {
    fn count(&self, status: Status) -> usize {
        self.comparison.verdicts.iter().filter(|verdict| verdict.status == status).count()
    }

    fn replay_path(&self, verdict: &Verdict, number: usize) -> String {
        format!("{}{}", self.folder, file_name(verdict, number))
    }

    fn headline(&self) -> String {
        let verdicts = &self.comparison.verdicts;
        if self.comparison.has_syntax_errors {
            let places = verdicts.iter().flat_map(|it| &it.witnesses).map(|witness| Location::from(&witness.place));
            return format!("The new mission does not parse at {}. Nothing else was compared.", joined(places, ", "));
        }
        if verdicts.is_empty() && self.comparison.notes.is_empty() {
            return "No code has changed, beyond comments and layout.".into();
        }
        format!(
            "Of {} affected: {} differ, {} unknown, {} same so far.",
            counted(verdicts.len(), "function"),
            self.count(Status::Differs),
            self.count(Status::Unknown),
            self.count(Status::Same),
        )
    }

    pub fn review(&self) -> Review {
        let mut diagnostics = Vec::new();
        for alike in self.comparison.verdicts.chunk_by(|a, b| a.status == b.status) {
            let status = alike[0].status;
            let edited = alike.iter().filter(|verdict| verdict.via.is_empty()).count();
            let callers = if status == Status::Same { 0 } else { CALLERS_SHOWN };
            let (shown, rest) = alike.split_at(alike.len().min(edited + callers));
            diagnostics.extend(shown.iter().flat_map(|verdict| self.diagnostics(verdict)));
            if !rest.is_empty() {
                let subject = format!("{} leading to the changes", counted(rest.len(), "more function"));
                let names = joined(rest.iter().map(|verdict| &verdict.function), ", ");
                diagnostics.push(of_status(status, Location::default(), &subject).with_note(names));
            }
        }
        let notes = &self.comparison.notes;
        let mut summary = vec![self.headline(), format!("Read {} and {}.", self.read.old, self.read.new)];
        summary.extend(notes.iter().take(LISTED_MAX).cloned());
        if notes.len() > LISTED_MAX {
            summary.push(format!("--format json has {} more such notes.", notes.len() - LISTED_MAX));
        }
        Review { title: format!("What changes from {} to {}", self.labels.old, self.labels.new), summary, diagnostics }
    }

    /// One for each witness, or else one for the verdict.
    fn diagnostics(&self, verdict: &Verdict) -> Vec<Diagnostic> {
        let numbered = verdict.witnesses.iter().enumerate();
        let mut diagnostics: Vec<_> = numbered.map(|(number, it)| self.of_witness(verdict, number, it)).collect();
        if diagnostics.is_empty() {
            diagnostics.push(of_status(verdict.status, own_file(verdict), &verdict.function));
        }
        diagnostics[0].notes.splice(0..0, effort(verdict));
        diagnostics
    }

    fn of_witness(&self, verdict: &Verdict, number: usize, witness: &Witness) -> Diagnostic {
        let unusual = if witness.is_plausible() { "" } else { ", on an unusual input" };
        let message = format!("differs: {}: {}{unusual}", verdict.function, witness.kind.describe());
        // A change that takes a fault away is still a change, but most likely the one that was meant.
        let is_repair = matches!(
            witness.kind,
            DifferenceKind::ErrorWentAway | DifferenceKind::HangWentAway | DifferenceKind::WaitWentAway
        );
        let severity = if is_repair || !witness.is_plausible() { Severity::Warning } else { Severity::Error };
        let place = Location::from(&witness.place);
        let mut diagnostic =
            Diagnostic::new(severity, witness.kind.into(), own_file(verdict), &verdict.function, message);
        // A location is one in the new mission.
        match witness.version {
            Version::New => diagnostic.location = place,
            Version::Old => diagnostic.notes.push(format!("the old version ran {place}: {}", witness.place.excerpt)),
        }
        diagnostic.details = setting(&witness.scenario);
        let lines = behaviour(witness);
        for version in Version::BOTH {
            diagnostic.details.extend(rows(&version.to_string(), &lines[version]));
        }
        let replay = shell::path(self.replay_path(verdict, number).as_ref());
        diagnostic
            .with_gone_under(&witness.gone_under)
            .with_rerun(format!("wasp-replay replay {replay} --story {}", self.flags))
    }

    pub fn json(&self) -> Json {
        let function = |verdict: &Verdict| {
            let witness = |(number, witness): (usize, &Witness)| {
                let mut fields = witness_json(witness);
                fields["replay"] = self.replay_path(verdict, number).into();
                fields
            };
            let mut fields = json!(verdict);
            fields["witnesses"] = verdict.witnesses.iter().enumerate().map(witness).collect();
            fields
        };
        let verdicts = &self.comparison.verdicts;
        json!({
            "base": self.labels.old,
            "head": self.labels.new,
            "read": { "base": self.read.old, "head": self.read.new },
            "summary": {
                "differs": self.count(Status::Differs),
                "unknown": self.count(Status::Unknown),
                "same": self.count(Status::Same),
            },
            "functions": verdicts.iter().map(function).collect::<Json>(),
            "findings": verdicts.iter().flat_map(|verdict| self.diagnostics(verdict)).collect::<Vec<_>>(),
            "notes": self.comparison.notes,
        })
    }
}

fn own_file(verdict: &Verdict) -> Location {
    Location::in_mission(verdict.file.as_deref().unwrap_or_default(), 0)
}

pub fn witness_json(witness: &Witness) -> Json {
    let lines = behaviour(witness);
    json!({
        "kind": witness.kind,
        "plausible": witness.is_plausible(),
        "parts_at": { "old": witness.version == Version::Old, "file": witness.place.file, "line": witness.place.line },
        "input": setting_lines(&witness.scenario),
        "base": lines.old,
        "head": lines.new,
        "gone_under": witness.gone_under.iter().map(ToString::to_string).collect::<Json>(),
    })
}
