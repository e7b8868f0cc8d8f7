//! The snapshots of a mission's boot: their files, and what changed between two of them.

use similar::{Algorithm, ChangeTag, capture_diff_slices};
use std::collections::{BTreeMap, BTreeSet};

use super::changes::{Change, Kind};
use super::{Changes, Form};
use crate::testing::boot_state::Section;

pub const BOOT: Form = Form { version_key: "wasp-replay boot snapshot: ", version: 1, reworded: str::to_owned };
/// A change between longer values is shown by its lines alone.
const SENTENCE_VALUE_BYTES_MAX: usize = 40;

/// `NAME = value`, with the further lines of a long array.
struct Entry<'a> {
    name: &'a str,
    value: &'a str,
    lines: Vec<&'a str>,
}

impl Changes {
    /// `None` if nothing changed. Names are compared without case, as the game does.
    pub fn between_boots(section: Section, old: &str, new: &str) -> Option<Changes> {
        let old = entries(old);
        let new = entries(new);
        let mut changes = Changes::default();
        let mut hunks = BTreeMap::<Kind, usize>::new();
        for key in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
            let Some((kind, place, lines)) = change(section, old.get(key), new.get(key)) else { continue };
            // All changes of one kind share a hunk, so that they are shown together.
            let hunk = *hunks.entry(kind.clone()).or_insert(changes.hunks.len());
            changes.hunks.resize(hunks.len(), Vec::new());
            changes.hunks[hunk].extend(lines);
            changes.all.push(Change { kind, time: String::new(), place, hunk });
        }
        (!changes.all.is_empty()).then_some(changes)
    }
}

fn entries(text: &str) -> BTreeMap<String, Entry<'_>> {
    let mut entries: Vec<Entry> = Vec::new();
    for line in text.lines().map(str::trim_end).filter(|line| !line.is_empty()) {
        match entries.last_mut() {
            Some(entry) if line.starts_with([' ', '\t']) => entry.lines.push(line.trim_start()),
            _ => {
                let (name, value) = line.split_once(" = ").unwrap_or((line, ""));
                entries.push(Entry { name, value, lines: Vec::new() });
            }
        }
    }
    entries.into_iter().map(|entry| (entry.name.to_lowercase(), entry)).collect()
}

/// Its kind, its subject in words, and its lines.
fn change(section: Section, old: Option<&Entry>, new: Option<&Entry>) -> Option<(Kind, String, Vec<String>)> {
    let name = new.or(old)?.name;
    let (rest, place, lines) = match (old, new) {
        (Some(old), Some(new)) if old.value == new.value && old.lines == new.lines => return None,
        (Some(old), Some(new)) if old.is_short() && new.is_short() => {
            ("changed", format!("{name} from {} to {}", old.value, new.value), changed_lines(old, new))
        }
        (Some(old), Some(new)) => ("changed", name.into(), changed_lines(old, new)),
        (Some(old), None) => ("went away", name.into(), old.marked('-')),
        (None, new) => ("appeared", name.into(), new?.marked('+')),
    };
    Some((Kind::of_boot(noun(section, name), rest), place, lines))
}

fn noun(section: Section, name: &str) -> &'static str {
    match section {
        Section::Errors => "script error",
        Section::Parameters => "lobby parameter",
        Section::Constants => "constant",
        Section::Prices if name.ends_with(".price") => "price",
        Section::Prices => "price list field",
        Section::Towns => "town setting",
    }
}

fn changed_lines(old: &Entry, new: &Entry) -> Vec<String> {
    if old.lines.is_empty() || new.lines.is_empty() {
        return [old.marked('-'), new.marked('+')].concat();
    }
    let operations = capture_diff_slices(Algorithm::Myers, &old.lines, &new.lines);
    let lines = operations.iter().flat_map(|operation| operation.iter_changes(&old.lines, &new.lines));
    let changed = lines.filter(|line| line.tag() != ChangeTag::Equal);
    let head = format!("  {} = {}", new.name, new.value);
    [head].into_iter().chain(changed.map(|line| format!("{}   {}", line.tag(), line.value()))).collect()
}

impl Entry<'_> {
    fn is_short(&self) -> bool {
        self.lines.is_empty() && self.value.len() <= SENTENCE_VALUE_BYTES_MAX
    }

    fn marked(&self, mark: char) -> Vec<String> {
        let head = format!("{mark} {} = {}", self.name, self.value);
        [head].into_iter().chain(self.lines.iter().map(|line| format!("{mark}   {line}"))).collect()
    }
}
