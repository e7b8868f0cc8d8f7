//! Findings as GitHub's workflow commands, which show them beside the lines of a pull request.

use super::diagnostic::{Folded, fold};
use super::plain;
use super::runner::defused;
use crate::diagnostic::{Diagnostic, FileKind, Severity};
use crate::replay::words::{counted, joined};

/// GitHub shows this many errors and as many warnings of a step, and drops the rest in silence.
const SHOWN_MAX: usize = 10;

/// The worst ten, and then how many are left. Paths must start at the repository's root.
pub fn annotations(diagnostics: &[Diagnostic]) -> String {
    let mut groups = fold(diagnostics.iter().filter(|diagnostic| diagnostic.severity != Severity::Note));
    groups.sort_by_key(|folded| folded.first.severity);
    let (shown, rest) = groups.split_at(groups.len().min(SHOWN_MAX));
    let mut commands: String = shown.iter().map(annotation).collect();
    if !rest.is_empty() {
        let left: usize = rest.iter().map(|folded| 1 + folded.others.len()).sum();
        let left = counted(left, "more finding");
        commands += &format!(
            "::notice title={left}::GitHub shows only the worst {SHOWN_MAX} here. The job's summary and its artifact have the rest.\n"
        );
    }
    commands
}

fn annotation(folded: &Folded<'_>) -> String {
    let Diagnostic { severity, location, message: title, .. } = folded.first;
    let level = match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Unknown | Severity::Note => "notice",
    };
    let mut properties = String::new();
    if location.is_known() && location.kind == FileKind::Mission {
        properties += &format!("file={},line={},", property(&location.file), location.line.max(1));
    }
    let mut lines = folded.first.lines();
    if !folded.others.is_empty() {
        lines.push(format!("The same at {}.", counted(folded.others.len(), "other place")));
    }
    let message = joined(lines.iter().map(|line| data(line)), "%0A");
    format!("::{level} {properties}title={}::{message}\n", property(title))
}

fn data(text: &str) -> String {
    defused(&plain(text)).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
