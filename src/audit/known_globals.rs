//! The globals that something in a mission may set. It errs on the side of knowing too many.

use smol_str::{SmolStr, StrExt};
use std::collections::BTreeSet;

use crate::search::MissionIndex;
use crate::sqf::Role;

/// The game's own modules, and the add-ons that most servers run, set names of their own.
const FOREIGN_PREFIXES: [&str; 5] = ["bis_", "cba_", "ace_", "acre_", "paramsarray"];
/// A `format` pattern with fewer fixed characters than this could make any name.
const PATTERN_CHARS_MIN: usize = 4;

pub struct KnownGlobals {
    /// In lower case.
    names: BTreeSet<SmolStr>,
    /// What comes before the first and after the last placeholder of each `format` pattern.
    patterns: BTreeSet<(SmolStr, SmolStr)>,
}

impl KnownGlobals {
    pub fn of(index: &MissionIndex) -> KnownGlobals {
        let mut known = KnownGlobals { names: index.constants.keys().cloned().collect(), patterns: BTreeSet::new() };
        for path in index.files.paths() {
            let Some(file) = index.files.get(path) else { continue };
            let text = String::from_utf8_lossy(&file.bytes);
            if path.to_ascii_lowercase().ends_with(".sqf") {
                // A fragment that is run by itself reads its includer's macros as variables.
                let macros = text.lines().filter_map(|line| line.trim_start().strip_prefix("#define"));
                known.names.extend(macros.filter_map(|definition| words(definition).next()));
            } else {
                known.names.extend(words(&text));
            }
        }
        let tokens = index.ids().flat_map(|id| &index[id].tokens);
        for token in tokens.filter(|token| matches!(token.role, Role::Assigned | Role::Text)) {
            for word in words(&token.text) {
                known.patterns.extend(fixed_ends(&word));
                known.names.insert(word);
            }
        }
        known
    }

    /// The name is in lower case.
    pub fn has(&self, name: &str) -> bool {
        // `CfgFunctions` makes a name of a tag and a class.
        let is_of_the_library = name.split_once("_fnc_").is_some_and(|(tag, class)| {
            self.names.contains("cfgfunctions") && self.names.contains(tag) && self.names.contains(class)
        });
        self.names.contains(name)
            || is_of_the_library
            || FOREIGN_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            || self.patterns.iter().any(|(start, end)| name.starts_with(start.as_str()) && name.ends_with(end.as_str()))
    }
}

fn words(text: &str) -> impl Iterator<Item = SmolStr> {
    let parts = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '%');
    parts.filter(|word| !word.is_empty()).map(StrExt::to_ascii_lowercase_smolstr)
}

fn fixed_ends(pattern: &str) -> Option<(SmolStr, SmolStr)> {
    let (start, _) = pattern.split_once('%')?;
    let (_, end) = pattern.rsplit_once('%')?;
    let end = end.trim_start_matches(|c: char| c.is_ascii_digit());
    // A bare tag such as "WFBE_%1" would cover every name of a mission.
    let is_bare_tag = end.is_empty() && start.len() <= 5;
    (start.len() + end.len() >= PATTERN_CHARS_MIN && !is_bare_tag).then(|| (start.into(), end.into()))
}
