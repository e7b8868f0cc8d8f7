//! How much of a mission the engine commands that we have can run.

use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

use super::MissionIndex;
use crate::sqf::Role;

#[derive(Serialize)]
pub struct CommandReach {
    pub files: usize,
    /// The files in which, and in whose callees, every command is known.
    pub runnable: usize,
    /// Those that would unlock most come first.
    pub missing: Vec<Missing>,
}

#[derive(Serialize)]
pub struct Missing {
    pub command: String,
    pub needed_by: usize,
    /// The files that lack this command alone.
    pub unlocks: usize,
}

impl MissionIndex {
    /// By the text: a command on a path that no input takes counts, and a call by a computed name is not followed.
    pub fn command_reach(&self, folder: &str) -> CommandReach {
        let folder = folder.replace('/', "\\").to_lowercase();
        let mut files = BTreeMap::<&str, BTreeSet<&str>>::new();
        for id in self.ids().filter(|&id| self[id].file.to_lowercase().starts_with(&folder)) {
            let tokens = self.closure(id).into_iter().flat_map(|id| &self[id].tokens);
            files
                .entry(&self[id].file)
                .or_default()
                .extend(tokens.filter(|it| it.role == Role::Unknown).map(|it| it.text.as_str()));
        }
        let missing = |command: &str| {
            let needing = || files.values().filter(|lacking| lacking.contains(command));
            Missing {
                command: command.into(),
                needed_by: needing().count(),
                unlocks: needing().filter(|it| it.len() == 1).count(),
            }
        };
        let mut missing: Vec<Missing> =
            files.values().flatten().copied().collect::<BTreeSet<_>>().into_iter().map(missing).collect();
        missing.sort_by_key(|it| std::cmp::Reverse((it.unlocks, it.needed_by)));
        let unreadable = self.unreadable.keys().filter(|file| file.to_lowercase().starts_with(&folder)).count();
        CommandReach {
            files: files.len() + unreadable,
            runnable: files.values().filter(|it| it.is_empty()).count(),
            missing,
        }
    }
}
