//! The earlier versions that a night compares the mission with.

use std::path::{Path, PathBuf};

use crate::cli::Failure;
use crate::mission::{History, MissionFiles};
use crate::night::{DefaultBase, default_base};

/// The mission of the night, from which the others are found.
pub struct Subject<'a> {
    pub files: &'a MissionFiles,
    pub map: Option<&'a str>,
    /// Or why it has none.
    pub history: Result<History, String>,
}

pub struct Base {
    pub name: Option<PathBuf>,
    /// Its commit, if the user did not name it.
    pub commit: Option<String>,
    /// Tells the reader what it is.
    pub sentence: String,
}

impl Base {
    pub fn none(reason: &str) -> Base {
        let sentence = format!("There is no base ({reason}), so every finding that no baseline accepts is new.");
        Base { name: None, commit: None, sentence }
    }
}

impl Subject<'_> {
    pub fn sentence(&self) -> String {
        let label = &self.files.label;
        match &self.history {
            Ok(History { commit, is_edited: true, .. }) => format!("Mission: {label}, edited since {commit}."),
            Ok(History { commit, .. }) => format!("Mission: {label}, at {commit}."),
            Err(_) => format!("Mission: {label}."),
        }
    }

    pub fn named_base(&self, name: &Path) -> Result<Base, Failure> {
        let remark = self.remark_on(&self.open(name)?);
        Ok(Base { name: Some(name.into()), commit: None, sentence: format!("Base: {}.{remark}", name.display()) })
    }

    pub fn default_base(&self, last_green: Option<&str>) -> Base {
        let history = match &self.history {
            Ok(history) => history,
            Err(reason) => return Base::none(reason),
        };
        let Some(DefaultBase { commit, reason }) = default_base(history, last_green) else {
            return Base::none("this is the first commit");
        };
        let name = history.mission_at(&commit);
        match self.open(&name) {
            Ok(files) => {
                let sentence = format!("Base: {}, {reason}.{}", name.display(), self.remark_on(&files));
                Base { name: Some(name), commit: Some(commit), sentence }
            }
            Err(Failure(message)) => Base::none(&message),
        }
    }

    /// The newest tag, unless that is the base or does not have this mission.
    pub fn default_release(&self, base: &Base) -> Option<PathBuf> {
        let history = self.history.as_ref().ok()?;
        let tag = history.last_tag().filter(|tag| history.resolve(tag).ok() != base.commit)?;
        Some(history.mission_at(&tag)).filter(|name| self.open(name).is_ok())
    }

    pub fn open(&self, name: &Path) -> Result<MissionFiles, Failure> {
        open_mission(name, self.map)
    }

    /// Green says little of a mission that is compared with itself, and the reader should know.
    fn remark_on(&self, base: &MissionFiles) -> &'static str {
        let is_alike = |path: &str| without_returns(base, path) == without_returns(self.files, path);
        if base.paths().chain(self.files.paths()).all(is_alike) { " It has the same code." } else { "" }
    }
}

/// A checkout may have other line ends than its commit.
fn without_returns(mission: &MissionFiles, path: &str) -> Option<Vec<u8>> {
    Some(mission.get(path)?.bytes.iter().copied().filter(|&byte| byte != b'\r').collect())
}

pub fn open_mission(name: &Path, map: Option<&str>) -> Result<MissionFiles, Failure> {
    let files = MissionFiles::open_any(name, map)?;
    if !files.paths().any(|path| path.to_ascii_lowercase().ends_with(".sqf")) {
        return Err(Failure::in_file(&files.label, "the mission has no .sqf file"));
    }
    Ok(files)
}
