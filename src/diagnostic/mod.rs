//! The one type in which every command says what it found. `report::diagnostic` shows it.

mod baseline;
mod location;
mod pairing;

pub use baseline::{Baseline, BaselineOwner, NIGHT_PREFIX, SOAK_PREFIX};
pub use location::{FileKind, Location};
pub use pairing::without_counterpart;

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    /// A fault on some path that the game can take.
    Error,
    /// Likely a fault, or one that rests on a disputed rule.
    Warning,
    /// Something that could not be read or run. It is neither a pass nor a finding.
    Unknown,
    /// Anything weaker than a warning.
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// Holds no line number and no wording, so that it outlives edits elsewhere. Baselines store it.
    pub id: String,
    /// The kind of finding, in kebab case.
    pub code: String,
    pub severity: Severity,
    #[serde(flatten)]
    pub location: Location,
    pub message: String,
    pub related: Vec<Related>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<Detail>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
    /// A command line that shows the finding again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
    /// The values of `--assume` under which the finding goes away.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gone_under: Vec<String>,
}

/// A further place that bears on a finding, such as a caller.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Related {
    #[serde(flatten)]
    pub location: Location,
    pub message: String,
}

/// A row of evidence, such as an input or a variable's value. Rows are shown as a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Detail {
    pub label: String,
    pub text: String,
}

impl Diagnostic {
    /// `subject` tells the finding from others of its code in its file: a variable's name, a command or a path.
    /// It becomes part of the id, so it must hold no line number and no wording.
    pub fn new(severity: Severity, code: &str, location: Location, subject: &str, message: impl Into<String>) -> Self {
        // A log's name changes from match to match, and the engine ignores the case of names and paths.
        let file = if location.kind == FileKind::Mission { location.file.as_str() } else { "" };
        Diagnostic {
            id: format!("{code}:{file}:{subject}").to_lowercase(),
            code: code.into(),
            severity,
            location,
            message: message.into(),
            related: Vec::new(),
            notes: Vec::new(),
            details: Vec::new(),
            remedy: None,
            rerun: None,
            gone_under: Vec::new(),
        }
    }

    /// For the kinds of finding whose ids users have stored in another form.
    pub fn with_id(mut self, id: impl Into<String>) -> Self {
        self.id = id.into();
        self
    }

    /// Without what [`sort_and_number`] adds.
    pub fn id_without_number(&self) -> &str {
        let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        self.id.rsplit_once('#').filter(|(_, copy)| is_number(copy)).map_or(&self.id, |(first, _)| first)
    }

    pub fn with_related(mut self, location: Location, message: impl Into<String>) -> Self {
        self.related.push(Related { location, message: message.into() });
        self
    }

    pub fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn with_detail(mut self, label: impl Into<String>, text: impl Into<String>) -> Self {
        self.details.push(Detail { label: label.into(), text: text.into() });
        self
    }

    pub fn with_remedy(mut self, remedy: impl Into<String>) -> Self {
        self.remedy = Some(remedy.into());
        self
    }

    pub fn with_rerun(mut self, command: impl Into<String>) -> Self {
        self.rerun = Some(command.into());
        self
    }

    /// With paths from a repository's root. `folder` leads from there to the mission, and is empty or ends in a slash.
    pub fn under(mut self, folder: &str) -> Self {
        let related = self.related.iter_mut().map(|related| &mut related.location);
        for location in related.chain([&mut self.location]) {
            if location.is_known() && location.kind == FileKind::Mission {
                location.file.insert_str(0, folder);
            }
        }
        self
    }

    /// All that it says, for a place that takes only plain text and shows the source by itself.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.message.clone()];
        lines.extend(self.related.iter().map(|related| format!("{}: {}", related.location, related.message)));
        lines.extend(self.notes.iter().cloned());
        if !self.gone_under.is_empty() {
            lines.push(format!("Goes away under --assume {}", self.gone_under.join(" or ")));
        }
        lines.extend(self.details.iter().map(|detail| format!("{:<9} {}", detail.label, detail.text)));
        lines.extend(self.remedy.iter().map(|remedy| format!("Remedy: {remedy}")));
        lines.extend(self.rerun.iter().map(|command| format!("Rerun: {command}")));
        lines
    }

    pub fn with_gone_under(mut self, assumptions: impl IntoIterator<Item = impl ToString>) -> Self {
        self.gone_under.extend(assumptions.into_iter().map(|assumption| assumption.to_string()));
        self
    }
}

/// Puts the worst first, then by place, and drops exact repeats. Where several share an id, the second gets `#2`
/// and so on, so that accepting one fault does not accept a later copy of it.
pub fn sort_and_number(diagnostics: &mut Vec<Diagnostic>) {
    fn key(it: &Diagnostic) -> (Severity, &Location, &str, &str) {
        (it.severity, &it.location, &it.id, &it.message)
    }
    diagnostics.sort_by(|a, b| key(a).cmp(&key(b)));
    diagnostics.dedup();
    let mut counts = BTreeMap::<String, u32>::new();
    for diagnostic in diagnostics {
        let count = counts.entry(diagnostic.id.clone()).or_default();
        *count += 1;
        if *count > 1 {
            diagnostic.id = format!("{}#{count}", diagnostic.id);
        }
    }
}

pub fn count(diagnostics: &[Diagnostic], severity: Severity) -> usize {
    diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unset(line: u32, message: &str) -> Diagnostic {
        Diagnostic::new(Severity::Error, "unset", Location::in_mission("Server\\A.sqf", line), "_X", message)
    }

    #[test]
    fn an_id_outlives_moves_and_rewording() {
        assert_eq!(unset(3, "one wording").id, "unset:server/a.sqf:_x");
        assert_eq!(unset(90, "another").id, "unset:server/a.sqf:_x");
    }

    #[test]
    fn copies_of_a_fault_are_numbered_and_repeats_dropped() {
        let mut diagnostics = vec![unset(9, ""), unset(3, ""), unset(9, "")];
        sort_and_number(&mut diagnostics);
        let found: Vec<_> = diagnostics.iter().map(|it| (it.location.line, it.id.as_str())).collect();
        assert_eq!(found, [(3, "unset:server/a.sqf:_x"), (9, "unset:server/a.sqf:_x#2")]);
    }
}
