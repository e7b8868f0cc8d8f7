//! Where a mission stands in its repository's history.

use std::path::{Path, PathBuf};

use super::process;
use crate::mission::files::open::split_revision;

/// What a remote's main line of work is called, the surest name first.
const PUBLISHED_BRANCHES: [&str; 4] = ["origin/HEAD", "origin/main", "origin/master", "@{upstream}"];
/// Of a commit's id. So many stay unambiguous while a repository grows.
const ID_DIGITS: usize = 12;

pub struct History {
    repository: PathBuf,
    /// The commit that was named, or that the folder is a checkout of.
    pub commit: String,
    /// The folder has changes that are not committed.
    pub is_edited: bool,
}

impl History {
    /// `name` is a folder or `REPO@REV`. The error says why it has no history.
    pub fn of(name: &Path) -> Result<History, String> {
        let text = name.to_string_lossy();
        let (repository, revision) = match split_revision(&text) {
            _ if name.is_dir() => (name, None),
            Some((repository, revision)) if !name.exists() => (repository, Some(revision)),
            _ => return Err("a file has no history".into()),
        };
        let mut history = History { repository: repository.into(), commit: String::new(), is_edited: false };
        history.commit = history.resolve(revision.unwrap_or("HEAD"))?;
        if revision.is_none() {
            let status = ["--no-optional-locks", "status", "--porcelain", "--untracked-files=no", "."];
            history.is_edited = !history.git(&status)?.is_empty();
        }
        Ok(history)
    }

    /// The name of the same mission at another revision.
    pub fn mission_at(&self, revision: &str) -> PathBuf {
        format!("{}@{revision}", self.repository.display()).into()
    }

    /// The id of the commit that a revision names.
    pub fn resolve(&self, revision: &str) -> Result<String, String> {
        self.git(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]).map(shortened)
    }

    /// The newest commit that both revisions have in their history.
    pub fn common_ancestor(&self, one: &str, other: &str) -> Option<String> {
        let id = self.git(&["merge-base", "--end-of-options", one, other]).ok()?;
        (!id.is_empty()).then(|| shortened(id))
    }

    /// The newest commit of this history that the remote's main branch has too.
    pub fn last_published(&self) -> Option<String> {
        PUBLISHED_BRANCHES.iter().find_map(|branch| self.common_ancestor(&self.commit, branch))
    }

    pub fn parent(&self) -> Option<String> {
        self.resolve(&format!("{}^", self.commit)).ok()
    }

    pub fn last_tag(&self) -> Option<String> {
        self.git(&["describe", "--tags", "--abbrev=0", &self.commit]).ok()
    }

    fn git(&self, arguments: &[&str]) -> Result<String, String> {
        let output = process::output(&self.repository, arguments, "")?;
        Ok(String::from_utf8_lossy(&output).trim().into())
    }
}

fn shortened(id: String) -> String {
    id.chars().take(ID_DIGITS).collect()
}
