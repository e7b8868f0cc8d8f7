//! A user's own snapshots: their files, and what changed between two of them.

mod changes;
mod steps;
mod summary;

pub use changes::Changes;
pub use summary::{Item, Standing, Summary};

use super::wording;
use crate::log::check_version;

const VERSION: u32 = 2;
const RULE: &str = "---\n";
const VERSION_KEY: &str = "wasp-replay snapshot: ";

/// The file that locks a story.
pub fn file_of(story: &str) -> String {
    format!("{RULE}{VERSION_KEY}{VERSION}\n{RULE}{story}")
}

/// Whether the text starts as a snapshot does, of whatever version.
pub fn is_ours(file: &str) -> bool {
    let mut lines = file.lines();
    lines.next() == Some(RULE.trim_end()) && lines.next().is_some_and(|line| line.starts_with(VERSION_KEY))
}

/// What a snapshot's file holds.
pub struct Stored {
    version: u32,
    pub story: String,
}

impl Stored {
    /// Git may have given the file Windows line ends.
    pub fn read(file: &str) -> Result<Stored, String> {
        let file = file.replace("\r\n", "\n");
        let headed = file.strip_prefix(RULE).and_then(|rest| rest.strip_prefix(VERSION_KEY)?.split_once(RULE));
        let read = headed.and_then(|(version, story)| Some((version.trim().parse().ok()?, story)));
        let (version, story) =
            read.ok_or("line 1: this is no snapshot of ours; delete it, and accept the match again")?;
        check_version(version, VERSION)?;
        Ok(Stored { version, story: wording::story(story) })
    }

    pub fn is_version_1(&self) -> bool {
        self.version == 1
    }
}
