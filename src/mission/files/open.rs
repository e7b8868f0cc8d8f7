//! From what a user names to the missions that it means.

use std::path::Path;

use super::locate::{self, Layout};
use super::{FileType, Form, MAP_FILE, MissionError, MissionFiles, folder, git, pbo};

/// Where missions are kept.
pub trait Store {
    /// What messages call it.
    fn label(&self) -> String;

    fn layout(&self) -> Result<Layout, MissionError>;

    /// Whether there is a folder or a PBO at this path from the root.
    fn has(&self, path: &str) -> bool;

    /// Each path is empty for the root itself, or names a folder or a PBO.
    fn load(&self, paths: &[String]) -> Result<Vec<MissionFiles>, MissionError>;
}

impl MissionFiles {
    /// Opens a folder, a PBO, a `mission.sqm` or `REPO@REV`. `map` picks one of a repository's missions.
    pub fn open(name: &Path, map: Option<&str>) -> Result<MissionFiles, MissionError> {
        open_one(name, map, false)
    }

    /// Also takes a plain folder of scripts, which is no mission and holds none.
    pub fn open_any(name: &Path, map: Option<&str>) -> Result<MissionFiles, MissionError> {
        open_one(name, map, true)
    }

    /// As [`MissionFiles::open_any`], for every map in `maps`. With none, a repository gives Chernarus and then the
    /// copies that are kept in step with it, and any other folder of missions or PBOs gives them all.
    pub fn open_maps(name: &Path, maps: &[String]) -> Result<Vec<MissionFiles>, MissionError> {
        open_chosen(
            name,
            |layout| maps.is_empty() && layout.missions.is_empty(),
            |store, layout| {
                if maps.is_empty() {
                    return if layout.is_repository {
                        layout.default_and_copies()
                    } else {
                        Ok(layout.missions.clone())
                    };
                }
                let mut paths = Vec::new();
                for map in maps {
                    let path = choose(store, layout, Some(map))?;
                    if !paths.contains(&path) {
                        paths.push(path);
                    }
                }
                Ok(paths)
            },
        )
    }

    /// Whether the name is that of a packed mission.
    pub fn is_pbo(name: &Path) -> bool {
        FileType::of(&name.to_string_lossy()) == FileType::Archive
    }

    /// Reads a PBO's bytes. `label` is its file's name or path.
    pub fn unpack(label: &str, bytes: &[u8]) -> Result<MissionFiles, MissionError> {
        pbo::unpack(label, bytes)
    }
}

fn open_one(name: &Path, map: Option<&str>, takes_plain_folder: bool) -> Result<MissionFiles, MissionError> {
    let choose_one = |store: &dyn Store, layout: &Layout| Ok(vec![choose(store, layout, map)?]);
    let is_plain_folder = |layout: &Layout| takes_plain_folder && map.is_none() && !layout.is_repository;
    Ok(open_chosen(name, is_plain_folder, choose_one)?.remove(0))
}

/// `choose` is asked only if the name holds missions and is none itself. It gives at least one.
fn open_chosen(
    name: &Path,
    is_plain_folder: impl FnOnce(&Layout) -> bool,
    choose: impl FnOnce(&dyn Store, &Layout) -> Result<Vec<String>, String>,
) -> Result<Vec<MissionFiles>, MissionError> {
    if name.exists() && !name.is_dir() {
        return Ok(vec![open_file(name)?]);
    }
    let store = store(name)?;
    let layout = store.layout()?;
    if layout.is_mission || is_plain_folder(&layout) {
        return store.load(&[String::new()]);
    }
    let paths = choose(&*store, &layout).map_err(|cause| MissionError::new(store.label(), cause))?;
    let mut missions = store.load(&paths)?;
    for mission in &mut missions {
        mission.siblings = layout.missions.iter().filter(|path| !paths.contains(path)).cloned().collect();
    }
    Ok(missions)
}

fn open_file(path: &Path) -> Result<MissionFiles, MissionError> {
    if MissionFiles::is_pbo(path) {
        return folder::load_pbo(path);
    }
    let bytes = folder::read(path)?;
    if pbo::has_signature(&bytes) {
        return pbo::unpack(&path.display().to_string(), &bytes);
    }
    let mut files = MissionFiles { form: Form::LoneFile, ..MissionFiles::new(path.display()) };
    files.insert(MAP_FILE, bytes)?;
    Ok(files)
}

fn store(name: &Path) -> Result<Box<dyn Store>, MissionError> {
    if name.is_dir() {
        return Ok(Box::new(folder::Folder::new(name)));
    }
    let text = name.to_string_lossy();
    match split_revision(&text) {
        Some((repository, revision)) => Ok(Box::new(git::Revision::open(repository, revision)?)),
        None => Err(MissionError::new(text, "there is no such mission folder, PBO, mission.sqm or REPO@REV")),
    }
}

/// Reads `REPO@REV`. Both the path and the revision may hold an `@` of their own.
pub fn split_revision(text: &str) -> Option<(&Path, &str)> {
    let mut splits = text.match_indices('@').map(|(at, _)| (Path::new(&text[..at]), &text[at + 1..]));
    splits.find(|(repository, _)| repository.is_dir())
}

/// `map` is a mission's path from the root, or the name of its world.
fn choose(store: &dyn Store, layout: &Layout, map: Option<&str>) -> Result<String, String> {
    match map.map(locate::normalize).filter(|path| !path.is_empty() && store.has(path)) {
        Some(path) => Ok(path),
        None => layout.mission_for(map),
    }
}
