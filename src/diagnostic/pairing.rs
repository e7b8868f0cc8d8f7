//! Tells which findings of one build another build has too.

use std::collections::BTreeMap;

use super::Diagnostic;

/// What tells one finding from another. A part that is `None` is not compared.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness<'a> {
    code: &'a str,
    subject: &'a str,
    file: Option<&'a str>,
    line_text: Option<String>,
}

/// Pairs each finding with an old one, closest likeness first, and returns those that are left. So a finding stays old
/// when its line is moved, edited or taken to another file. Both lists have the worst first.
pub fn without_counterpart<'a>(mut new: Vec<&'a Diagnostic>, mut old: Vec<&Diagnostic>) -> Vec<&'a Diagnostic> {
    for (same_file, same_text) in [(true, true), (true, false), (false, true)] {
        let mut unpaired = BTreeMap::<Likeness, Vec<&Diagnostic>>::new();
        for &finding in old.iter().rev() {
            unpaired.entry(likeness(finding, same_file, same_text)).or_default().push(finding);
        }
        // A finding that has grown worse is new.
        new.retain(|finding| {
            let alike = unpaired.get_mut(&likeness(finding, same_file, same_text));
            alike.and_then(|alike| alike.pop_if(|old| old.severity <= finding.severity)).is_none()
        });
        old = unpaired.into_values().flatten().collect();
        old.sort_by_key(|finding| finding.severity);
    }
    new
}

fn likeness(finding: &Diagnostic, same_file: bool, same_text: bool) -> Likeness<'_> {
    let id = finding.id_without_number();
    let (file, subject) = id.split_once(':').and_then(|(_, rest)| rest.split_once(':')).unwrap_or(("", id));
    let line_text = finding.location.excerpt.as_ref().map(ToString::to_string).unwrap_or_default();
    Likeness {
        code: &finding.code,
        subject,
        file: same_file.then_some(file),
        line_text: same_text.then(|| line_text.split_whitespace().collect()),
    }
}
