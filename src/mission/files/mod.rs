//! The files of one mission, under paths that ignore case and the direction of slashes.

mod file_type;
mod folder;
mod generated;
mod git;
mod locate;
mod loose;
mod open;
mod pbo;

pub(super) use file_type::FileType;
pub use file_type::TestKind;
pub use git::History;
pub use loose::{Surroundings, is_mission_folder};
pub use open::split_revision;

use std::collections::BTreeMap;

use super::MissionError;
use crate::encoding::decode_text;
use crate::sqf::Files;

/// The real mission's largest text file has under 1 MiB.
const FILE_BYTES_MAX: u64 = 32 << 20;
/// A larger file whose name does not say that it is code is taken for data, and is not read.
const OTHER_FILE_BYTES_MAX: u64 = 1 << 20;
const MISSION_BYTES_MAX: usize = 512 << 20;
const FILES_MAX: usize = 200_000;
pub const MAP_FILE: &str = "mission.sqm";

#[derive(Debug, Default)]
pub struct MissionFiles {
    /// What messages and reports call the mission: the folder or file that was read, with its revision if it has one.
    pub label: String,
    /// These two are from the name of the folder or the PBO, as the engine takes them.
    pub mission_name: String,
    pub world_name: String,
    /// The way to it from the repository's root, or from here: empty, or ending in a slash.
    pub folder: String,
    /// The repository's other missions, which were not opened, as `--map` takes them.
    pub siblings: Vec<String>,
    /// The files that may be text, by [`path_key`].
    files: BTreeMap<String, File>,
    /// The paths of the others, by [`path_key`].
    unread: BTreeMap<String, String>,
    bytes: usize,
    form: Form,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Form {
    /// A folder or a revision, which the mission's build has yet to complete.
    #[default]
    Sources,
    Packed,
    /// A `mission.sqm` that was named alone.
    LoneFile,
}

#[derive(Debug)]
pub struct File {
    /// From the mission's folder, as it is spelt there, with backslashes.
    pub path: String,
    pub bytes: Vec<u8>,
}

impl MissionFiles {
    pub fn new(label: impl ToString) -> MissionFiles {
        MissionFiles { label: label.to_string(), ..MissionFiles::default() }
    }

    /// Adds a file, or replaces the one at that path.
    pub fn insert(&mut self, path: &str, bytes: Vec<u8>) -> Result<(), MissionError> {
        self.bytes += bytes.len();
        if self.bytes > MISSION_BYTES_MAX {
            let cause = format!("the mission has more than {} MiB of text", MISSION_BYTES_MAX >> 20);
            return Err(MissionError::new(&self.label, cause));
        }
        self.files.insert(path_key(path), File { path: path.replace('/', "\\"), bytes });
        Ok(())
    }

    /// Any file that may be text.
    pub fn get(&self, path: &str) -> Option<&File> {
        self.files.get(&path_key(path))
    }

    /// Whether the game would find a file at that path. Pictures and sounds count too.
    pub fn exists(&self, path: &str) -> bool {
        let key = path_key(path);
        let is_generated = self.form == Form::Sources && generated::is_generated(path);
        self.files.contains_key(&key) || self.unread.contains_key(&key) || is_generated
    }

    /// The scripts, configs, headers and string tables, in the order of their names, ignoring case.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.code_files().map(|file| file.path.as_str())
    }

    /// Of every file: first those that may be text, then the others.
    pub fn all_paths(&self) -> impl Iterator<Item = &str> {
        self.files.values().map(|file| &file.path).chain(self.unread.values()).map(String::as_str)
    }

    /// Names a line of a file for a message. Line 0 is the whole file.
    pub fn describe_place(&self, path: &str, line: u32) -> String {
        let file = if self.form == Form::LoneFile { self.label.clone() } else { format!("{}: {path}", self.label) };
        if line == 0 { file } else { format!("{file}: line {line}") }
    }

    pub(super) fn code_files(&self) -> impl Iterator<Item = &File> {
        self.files.values().filter(|file| FileType::of(&file.path).is_code())
    }

    /// Adds a file that a reader has found. `read` is called only if the content is wanted.
    fn add(
        &mut self,
        path: &str,
        size: u64,
        read: impl FnOnce() -> Result<Vec<u8>, MissionError>,
    ) -> Result<(), MissionError> {
        let file_type = FileType::of(path);
        if !file_type.may_be_text() || (!file_type.is_code() && size > OTHER_FILE_BYTES_MAX) {
            return self.add_unread(path);
        }
        self.check_count()?;
        check_size(self.describe_place(path, 0), size)?;
        let bytes = read()?;
        if let Some(twin) = self.get(path).filter(|twin| file_type.is_code() && twin.bytes != bytes) {
            let cause = format!("the game ignores case, and cannot tell this file from {}: remove one", twin.path);
            return Err(MissionError::new(self.describe_place(path, 0), cause));
        }
        self.insert(path, bytes)
    }

    fn add_unread(&mut self, path: &str) -> Result<(), MissionError> {
        self.check_count()?;
        self.unread.insert(path_key(path), path.replace('/', "\\"));
        Ok(())
    }

    fn check_count(&self) -> Result<(), MissionError> {
        if self.files.len() + self.unread.len() >= FILES_MAX {
            return Err(MissionError::new(&self.label, format!("the mission has more than {FILES_MAX} files")));
        }
        Ok(())
    }

    /// A mission's folder is named `name.world`.
    fn name_after(&mut self, folder: &str) {
        let (name, world) = locate::name_and_world(folder.trim_end_matches('/'));
        self.mission_name = name.into();
        let mut letters = world.unwrap_or(locate::DEFAULT_MAP).chars();
        self.world_name = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    }
}

impl Files for MissionFiles {
    fn read(&self, path: &str) -> Option<(String, String)> {
        let read = |path: &str| self.get(path).map(|file| (file.path.clone(), decode_text(&file.bytes)));
        // A packed mission is what the server gets: nothing more will be generated.
        if self.form == Form::Packed { read(path) } else { generated::read_or_template(path, &self.world_name, read) }
    }
}

impl Files for std::sync::Arc<MissionFiles> {
    fn read(&self, path: &str) -> Option<(String, String)> {
        (**self).read(path)
    }
}

/// The form in which paths are compared.
pub(super) fn path_key(path: &str) -> String {
    path.replace('/', "\\").to_lowercase()
}

fn check_size(place: impl ToString, bytes: u64) -> Result<(), MissionError> {
    if bytes > FILE_BYTES_MAX {
        return Err(MissionError::new(place, format!("the file is larger than {} MiB", FILE_BYTES_MAX >> 20)));
    }
    Ok(())
}
