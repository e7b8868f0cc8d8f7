//! A user's own snapshots: their files, and what changed between two of them.

mod changes;
mod steps;
mod summary;

pub use changes::Changes;
pub use summary::{Item, Standing, Summary};

use crate::log::check_version;

const VERSION: u32 = 1;
const RULE: &str = "---\n";
const VERSION_KEY: &str = "wasp-replay snapshot: ";

/// The file that locks a story.
pub fn file_of(story: &str) -> String {
    format!("{RULE}{VERSION_KEY}{VERSION}\n{RULE}{story}")
}

/// The story in a file, to which git may have given Windows line ends.
pub fn story_in(file: &str) -> Result<String, String> {
    let file = file.replace("\r\n", "\n");
    let headed = file.strip_prefix(RULE).and_then(|rest| rest.strip_prefix(VERSION_KEY)?.split_once(RULE));
    let read = headed.and_then(|(version, story)| Some((version.trim().parse().ok()?, story)));
    let (version, story) = read.ok_or("line 1: this is no snapshot of ours; delete it, and accept the match again")?;
    check_version(version, VERSION).map(|()| story.into())
}
