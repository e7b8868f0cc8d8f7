//! What was edited between two builds, as far as that ties a finding to the edit.

use similar::{Algorithm, DiffOp, capture_diff_slices};
use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::{FileKind, Location};
use crate::encoding::decode_text;
use crate::mission::MissionFiles;
use crate::sqf::{Coverage, Reached};

/// Paths and words are in lower case.
#[derive(Default)]
pub struct Edits {
    /// For each edited file, the mission's lines that the base has too, each with its number there.
    kept_lines: BTreeMap<String, BTreeMap<u32, u32>>,
    /// How many more uses of each word the mission has than the base.
    word_gains: BTreeMap<String, i64>,
}

impl Edits {
    pub fn between(mission: &MissionFiles, base: &MissionFiles) -> Edits {
        let mut edits = Edits::default();
        let paths: BTreeSet<String> = mission.paths().chain(base.paths()).map(str::to_lowercase).collect();
        for path in paths {
            let new = mission.get(&path).map_or(&[][..], |file| &file.bytes);
            let old = base.get(&path).map_or(&[][..], |file| &file.bytes);
            if new != old {
                edits.add_file(&path, &decode_text(new).to_lowercase(), &decode_text(old).to_lowercase());
            }
        }
        edits
    }

    fn add_file(&mut self, path: &str, new: &str, old: &str) {
        let mut kept = BTreeMap::new();
        for operation in capture_diff_slices(Algorithm::Myers, &bare_lines(old), &bare_lines(new)) {
            if let DiffOp::Equal { old_index, new_index, len } = operation {
                kept.extend((1..=len).map(|offset| ((new_index + offset) as u32, (old_index + offset) as u32)));
            }
        }
        self.kept_lines.insert(path.replace('\\', "/"), kept);
        for (text, gain) in [(new, 1), (old, -1)] {
            let code = text.lines().map(without_comment);
            for word in code.flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')) {
                *self.word_gains.entry(word.to_owned()).or_default() += gain;
            }
        }
    }

    /// `None` if the line is new or edited.
    pub fn line_in_base(&self, location: &Location) -> Option<u32> {
        if location.kind == FileKind::Log || location.line == 0 {
            return Some(0);
        }
        match self.kept_lines.get(&location.file.to_lowercase()) {
            Some(kept) => kept.get(&location.line).copied(),
            None => Some(location.line),
        }
    }

    /// The files that have new or edited statements, of which none has run.
    pub fn files_not_run(&self, coverage: &Coverage) -> Vec<String> {
        let mut paths = Vec::new();
        for (path, file) in &coverage.0 {
            let path = path.replace('\\', "/");
            let Some(kept) = self.kept_lines.get(&path.to_lowercase()) else { continue };
            let mut edited = file.lines();
            edited.retain(|line, _| !kept.contains_key(line));
            if !edited.is_empty() && edited.values().all(|&reached| reached == Reached::Never) {
                paths.push(path);
            }
        }
        paths
    }

    /// Whether the mission names it less often than the base, as when the line that set or sent it is gone.
    pub fn has_lost(&self, name: &str) -> bool {
        self.word_gains.get(name).is_some_and(|&gain| gain < 0)
    }
}

fn without_comment(line: &str) -> &str {
    line.split("//").next().unwrap_or(line)
}

fn bare_lines(text: &str) -> Vec<String> {
    text.lines().map(|line| without_comment(line).split_whitespace().collect()).collect()
}
