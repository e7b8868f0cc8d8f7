//! The text files of one mission, under paths that ignore case and the direction of slashes.

mod folder;
mod generated;
mod git;
mod locate;
mod loose;

pub use locate::marks_mission;
pub use loose::Surroundings;

use std::collections::BTreeMap;
use std::path::Path;

use super::MissionError;
use crate::encoding::decode_text;
use crate::sqf::Files;

/// The real mission's largest text file has under 1 MiB.
const FILE_BYTES_MAX: u64 = 32 << 20;
const MISSION_BYTES_MAX: usize = 512 << 20;
const TEXT_EXTENSIONS: [&str; 10] = ["sqf", "sqm", "hpp", "h", "inc", "ext", "fsm", "sqs", "cpp", "template"];
pub const MAP_FILE: &str = "mission.sqm";

#[derive(Debug, Default)]
pub struct MissionFiles {
    /// What messages call the mission.
    pub label: String,
    /// From the folder's name, as the engine takes it.
    pub world_name: String,
    /// The way to it from the repository's root, or from here: empty, or ending in a slash.
    pub folder: String,
    /// The repository's other missions, as `--map` takes them.
    pub siblings: Vec<String>,
    files: BTreeMap<String, File>,
    bytes: usize,
}

#[derive(Debug)]
pub struct File {
    /// From the mission's folder, as it is spelt there, with backslashes.
    pub path: String,
    pub bytes: Vec<u8>,
}

impl MissionFiles {
    /// Opens a folder, a `mission.sqm` or `REPO@REV`. `map` picks one of a repository's missions.
    pub fn open(name: &Path, map: Option<&str>) -> Result<MissionFiles, MissionError> {
        if name.exists() {
            return folder::open(name, map);
        }
        // Both a path and a revision may hold an `@` of their own.
        let text = name.to_string_lossy();
        let mut splits = text.match_indices('@').map(|(at, _)| (Path::new(&text[..at]), &text[at + 1..]));
        match splits.find(|(repository, _)| repository.is_dir()) {
            Some((repository, revision)) => git::open(repository, revision, map),
            None => Err(MissionError::new(text, "there is no such mission folder, mission.sqm or REPO@REV")),
        }
    }

    /// Also takes a plain folder of scripts, which is no mission and holds none.
    pub fn open_any(name: &Path, map: Option<&str>) -> Result<MissionFiles, MissionError> {
        if name.is_dir() && map.is_none() && !folder::holds_missions(name)? {
            folder::load(name)
        } else {
            MissionFiles::open(name, map)
        }
    }

    fn name_world_after(&mut self, folder: &str) {
        let name = folder.trim_end_matches('/').rsplit_once('.').map_or("chernarus", |(_, world)| world);
        self.world_name = name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect();
    }

    /// In the order of their names, ignoring case.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.values().map(|file| file.path.as_str())
    }

    pub fn new(label: impl ToString) -> MissionFiles {
        MissionFiles { label: label.to_string(), ..MissionFiles::default() }
    }

    pub fn insert(&mut self, path: &str, bytes: Vec<u8>) -> Result<(), MissionError> {
        self.bytes += bytes.len();
        if self.bytes > MISSION_BYTES_MAX {
            return Err(MissionError::new(&self.label, "the mission has more than 512 MiB of text"));
        }
        self.files.insert(key(path), File { path: path.replace('/', "\\"), bytes });
        Ok(())
    }

    pub fn get(&self, path: &str) -> Option<&File> {
        self.files.get(&key(path))
    }
}

impl Files for MissionFiles {
    fn read(&self, path: &str) -> Option<(String, String)> {
        generated::read_or_template(path, |path| {
            self.get(path).map(|file| (file.path.clone(), decode_text(&file.bytes)))
        })
    }
}

impl Files for std::sync::Arc<MissionFiles> {
    fn read(&self, path: &str) -> Option<(String, String)> {
        (**self).read(path)
    }
}

fn key(path: &str) -> String {
    path.replace('/', "\\").to_lowercase()
}

fn is_text_file(path: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, found)| TEXT_EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(found)))
}

fn check_size(place: impl ToString, bytes: u64) -> Result<(), MissionError> {
    if bytes > FILE_BYTES_MAX { Err(MissionError::new(place, "the file is larger than 32 MiB")) } else { Ok(()) }
}
