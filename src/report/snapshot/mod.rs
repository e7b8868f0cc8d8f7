//! A user's own snapshots: their files, and what changed between two of them.

mod boot;
mod changes;
mod steps;
mod summary;

pub use boot::BOOT;
pub use changes::Changes;
pub use summary::{Item, Standing, Subject, Summary};

use super::wording;
use crate::log::check_version;

pub const STORY: Form = Form { version_key: "wasp-replay snapshot: ", version: 2, reworded: wording::story };
const RULE: &str = "---";

/// One kind of snapshot file: a header with its version, and then the text that it locks.
#[derive(Clone, Copy)]
pub struct Form {
    version_key: &'static str,
    version: u32,
    /// Brings a stored text to the words of today.
    reworded: fn(&str) -> String,
}

/// What a snapshot's file holds.
pub struct Stored {
    pub version: u32,
    pub text: String,
}

impl Form {
    pub fn file_of(self, text: &str) -> String {
        format!("{RULE}\n{}{}\n{RULE}\n{text}", self.version_key, self.version)
    }

    /// Whether the text starts as such a snapshot does, of whatever version.
    pub fn is_ours(self, file: &str) -> bool {
        let mut lines = file.lines();
        lines.next().map(str::trim_end) == Some(RULE)
            && lines.next().is_some_and(|line| line.starts_with(self.version_key))
    }

    /// Git may have given the file Windows line ends.
    pub fn read(self, file: &str) -> Result<Stored, String> {
        let file = file.replace("\r\n", "\n");
        let mut parts = file.splitn(4, '\n');
        let header: Vec<&str> = parts.by_ref().take(3).map(str::trim_end).collect();
        let version = match header[..] {
            [RULE, version, RULE] => version.strip_prefix(self.version_key).and_then(|it| it.trim().parse().ok()),
            _ => None,
        };
        let version = version.ok_or("line 1: this is no snapshot of ours; delete it, and accept again")?;
        check_version(version, self.version)?;
        Ok(Stored { version, text: (self.reworded)(parts.next().unwrap_or_default()) })
    }
}
