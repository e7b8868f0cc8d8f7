//! Comments that accept a finding on their line: `// wasp-replay: accept CODE`.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::Diagnostic;
use crate::encoding::decode_text;
use crate::mission::MissionFiles;

const MARKER: &str = "wasp-replay: accept";

/// Returns how many findings it took out.
pub fn drop_accepted(files: &MissionFiles, findings: &mut Vec<Diagnostic>) -> usize {
    let mut comments = BTreeMap::new();
    let before = findings.len();
    findings.retain(|finding| {
        let file = &finding.location.file;
        let accepted = comments.entry(file.clone()).or_insert_with(|| accepted_in(files, file));
        !accepted.contains(&(finding.location.line, finding.code.clone()))
    });
    before - findings.len()
}

/// Each word after a marker, with its line. Words that are no codes give the reason, and match nothing.
fn accepted_in(files: &MissionFiles, path: &str) -> BTreeSet<(u32, String)> {
    let text = files.get(path).map(|file| decode_text(&file.bytes)).unwrap_or_default();
    let mut accepted = BTreeSet::new();
    for (number, line) in (1..).zip(text.split(if text.contains('\n') { '\n' } else { '\r' })) {
        let line = line.to_ascii_lowercase();
        let Some((_, rest)) = line.split_once(MARKER) else { continue };
        let words = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        accepted.extend(words.map(|word| (number, word.to_owned())));
    }
    accepted
}
