//! The files around one script, read only when it asks for them.

use std::fs;
use std::path::{Path, PathBuf};

use super::{folder, generated, locate};
use crate::encoding::decode_text;
use crate::mission::MissionError;
use crate::sqf::Files;

pub struct Surroundings {
    root: PathBuf,
}

impl Surroundings {
    pub fn in_folder(root: PathBuf) -> Surroundings {
        Surroundings { root }
    }

    /// The mission that the file lies in, or else its folder; the file's path from there; its text.
    pub fn of_file(file: &Path) -> Result<(Surroundings, String, String), MissionError> {
        let (surroundings, path, bytes) = Surroundings::with_bytes_of(file)?;
        Ok((surroundings, path, decode_text(&bytes)))
    }

    /// As [`Surroundings::of_file`], without decoding the file.
    pub fn with_bytes_of(file: &Path) -> Result<(Surroundings, String, Vec<u8>), MissionError> {
        let bytes = folder::read(file)?;
        let file = std::path::absolute(file).map_err(|error| MissionError::new(file.display(), error))?;
        let root = file.ancestors().skip(1).find(|folder| is_mission_folder(folder)).or(file.parent()).unwrap_or(&file);
        let path = folder::relative_path(root, &file).replace('/', "\\");
        Ok((Surroundings { root: root.into() }, path, bytes))
    }

    /// `None` if the file lies in no mission.
    pub fn mission_folder(&self) -> Option<&Path> {
        is_mission_folder(&self.root).then_some(&self.root)
    }

    /// Each part of the path must be an entry of the folder before it, and no link may lead out of the root.
    fn read_file(&self, path: &str) -> Option<(String, String)> {
        let mut place = self.root.clone();
        for part in path.split(['\\', '/']) {
            let part = part.to_lowercase();
            place = entries(&place).filter(|entry| name_of(entry).to_lowercase() == part).min()?;
        }
        let is_inside = folder::real_path(&place).ok()?.starts_with(folder::real_path(&self.root).ok()?);
        if !is_inside || !place.is_file() {
            return None;
        }
        let spelling = folder::relative_path(&self.root, &place).replace('/', "\\");
        Some((spelling, decode_text(&folder::read(&place).ok()?)))
    }
}

impl Files for Surroundings {
    fn read(&self, path: &str) -> Option<(String, String)> {
        generated::read_or_template(path, "", |path| self.read_file(path))
    }
}

pub fn is_mission_folder(folder: &Path) -> bool {
    entries(folder).any(|entry| locate::marks_mission(&name_of(&entry)))
}

/// A folder that cannot be listed has none.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn name_of(path: &Path) -> String {
    folder::name_of(path.file_name().unwrap_or_default())
}
