//! What a simulated start of the mission adds to the findings of the rules.

use std::sync::Arc;

use super::is_syntax_error;
use super::rule::ALSO_HERE;
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::engine::GameConfig;
use crate::mission::MissionFiles;
use crate::soak;
use crate::sqf::Assumptions;

const SEEN_ONLY: &str = "seen in a simulated boot";
const SEEN_TOO: &str = "a simulated boot runs into it too";

pub fn boot(files: &Arc<MissionFiles>, game: &GameConfig, engine: Assumptions) -> Vec<Diagnostic> {
    soak::boot(&soak::Mission::new(files.clone(), game, engine), engine)
}

pub fn is_from_boot(finding: &Diagnostic) -> bool {
    finding.notes.iter().any(|note| note == SEEN_ONLY)
}

/// A boot's finding at the place of a rule's is taken for the same fault, with the worse of their severities.
pub fn fold_into(findings: &mut Vec<Diagnostic>, booted: Vec<Diagnostic>) {
    let rule_findings = findings.len();
    for seen in booted {
        match findings[..rule_findings].iter_mut().find(|finding| shows_at(finding, &seen.location)) {
            Some(_) if seen.severity > Severity::Warning => {}
            Some(finding) => {
                finding.severity = finding.severity.min(seen.severity);
                if !is_syntax_error(finding) && !finding.notes.iter().any(|note| note == SEEN_TOO) {
                    finding.notes.push(SEEN_TOO.into());
                }
            }
            None => findings.push(seen.with_note(SEEN_ONLY)),
        }
    }
}

fn shows_at(finding: &Diagnostic, place: &Location) -> bool {
    // A wrong argument is reported at the call, and fails inside the function.
    let fails_in_callee = finding.code.ends_with("-argument");
    let further = finding.related.iter().filter(|related| fails_in_callee || related.message == ALSO_HERE);
    let mut places = further.map(|related| &related.location).chain([&finding.location]);
    place.is_known() && places.any(|it| it.line == place.line && it.file.eq_ignore_ascii_case(&place.file))
}
