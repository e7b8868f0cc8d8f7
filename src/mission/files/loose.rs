//! The files around one script, read only when it asks for them.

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
        let text = decode_text(&folder::read(file)?);
        let file = std::path::absolute(file).map_err(|error| MissionError::new(file.display(), error))?;
        let is_mission = |folder: &&Path| {
            folder::entries(folder).is_ok_and(|entries| entries.iter().any(|(name, _)| locate::marks_mission(name)))
        };
        let root = file.ancestors().skip(1).find(is_mission).or(file.parent()).unwrap_or(&file);
        let path = file.strip_prefix(root).unwrap_or(&file).to_string_lossy().replace('/', "\\");
        Ok((Surroundings { root: root.into() }, path, text))
    }
}

impl Files for Surroundings {
    fn read(&self, path: &str) -> Option<(String, String)> {
        generated::read_or_template(path, |path| self.read_file(path))
    }
}

impl Surroundings {
    /// Each part of the path must be an entry of the folder before it, and no link, so nothing outside is read.
    fn read_file(&self, path: &str) -> Option<(String, String)> {
        let (mut place, mut spelt) = (self.root.clone(), Vec::new());
        for part in path.split(['\\', '/']) {
            let mut entries = folder::entries(&place).ok()?.into_iter();
            let (name, _) = entries
                .find(|(name, kind)| name.to_lowercase() == part.to_lowercase() && (kind.is_dir() || kind.is_file()))?;
            place.push(&name);
            spelt.push(name);
        }
        Some((spelt.join("\\"), decode_text(&folder::read(&place).ok()?)))
    }
}
