//! The report of `sqf check`.

use serde_json::{Value as Json, json};

use super::Page;
use crate::diagnostic::{self, Diagnostic, Severity};
use crate::replay::words::counted;

/// A mission, or the files that were named one by one.
pub struct Checked {
    pub mission: Option<String>,
    /// The missions beside it, which were not read.
    pub other_missions: Vec<String>,
    pub file_count: usize,
    pub diagnostics: Vec<Diagnostic>,
}

/// It holds colour codes.
pub fn text(results: &[Checked]) -> String {
    let mut text = String::new();
    for result in results {
        text += &super::diagnostic::text(&result.diagnostics);
        text += &summary(result);
    }
    text
}

fn summary(result: &Checked) -> String {
    let mut page = Page::default();
    if let Some(mission) = &result.mission {
        page.line(format_args!("Mission: {mission}"));
    }
    if !result.other_missions.is_empty() {
        page.line(format_args!("Not read, unless --map names them: {}", result.other_missions.join(", ")));
    }
    let count = |severity| diagnostic::count(&result.diagnostics, severity);
    let mut counts = vec![counted(count(Severity::Error), "error"), counted(count(Severity::Warning), "warning")];
    if count(Severity::Unknown) > 0 {
        counts.push(format!("{} unknown", count(Severity::Unknown)));
    }
    page.line(format_args!("{} checked: {}", counted(result.file_count, "file"), counts.join(", ")));
    page.take()
}

/// `problems` holds the errors and warnings, and `not_read` the rest.
pub fn json(results: &[Checked]) -> Json {
    let mut problems = Vec::new();
    let mut not_read = Vec::new();
    for result in results {
        for diagnostic in &result.diagnostics {
            let list = if diagnostic.severity <= Severity::Warning { &mut problems } else { &mut not_read };
            list.push(problem(diagnostic, result.mission.as_deref()));
        }
    }
    let files: usize = results.iter().map(|result| result.file_count).sum();
    let missions: Vec<&String> = results.iter().flat_map(|result| &result.mission).collect();
    json!({ "files": files, "problems": problems, "not_read": not_read, "missions": missions })
}

fn problem(diagnostic: &Diagnostic, mission: Option<&str>) -> Json {
    let location = &diagnostic.location;
    let excerpt = location.excerpt.as_ref();
    json!({
        "severity": diagnostic.severity,
        "file": location.file.replace('/', "\\"),
        "line": location.line,
        "excerpt": excerpt.map(ToString::to_string).unwrap_or_default(),
        "caret": excerpt.map_or(0, |excerpt| excerpt.before.chars().count()),
        "message": diagnostic.message,
        "code": diagnostic.code,
        "mission": mission,
    })
}
