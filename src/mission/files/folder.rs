//! Missions on disk.

use std::ffi::OsStr;
use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

use super::locate::Layout;
use super::open::Store;
use super::{FILE_BYTES_MAX, FileType, MissionError, MissionFiles, check_size, pbo};
use crate::encoding::decode_line;

const DEPTH_MAX: usize = 32;
/// Files and folders together. Links can make a small tree look vast.
const ENTRIES_MAX: usize = 400_000;
const VERSION_CONTROL_FOLDERS: [&str; 3] = [".git", ".svn", ".hg"];

/// The folder that the user named. Nothing outside it is read.
pub struct Folder {
    root: PathBuf,
}

impl Folder {
    pub fn new(root: &Path) -> Folder {
        Folder { root: root.into() }
    }

    fn load_folder(&self, folder: &Path) -> Result<MissionFiles, MissionError> {
        let mut files = MissionFiles::new(folder.display());
        files.name_after(&name_of(real_path(folder)?.file_name().unwrap_or_default()));
        files.folder = path_from_here(folder);
        let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
        for (count, entry) in walk.into_iter().filter_entry(|entry| !is_version_control(entry)).enumerate() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if error.path().is_some_and(is_harmless_dead_link) => continue,
                Err(error) => return Err(MissionError::new(folder.display(), error)),
            };
            if entry.depth() > DEPTH_MAX || count == ENTRIES_MAX {
                let cause = format!("folders nest deeper than {DEPTH_MAX}, or hold over {ENTRIES_MAX} entries");
                return Err(MissionError::new(folder.display(), cause));
            }
            self.add_entry(&entry, &relative_path(folder, entry.path()), &mut files)?;
        }
        Ok(files)
    }

    fn contains(&self, place: &Path) -> Result<bool, MissionError> {
        Ok(real_path(place)?.starts_with(real_path(&self.root)?))
    }

    fn outward_link(&self) -> String {
        let root = self.root.display();
        format!("this link leads out of {root}, and is not followed: name a repository that holds both, or copy it in")
    }

    fn add_entry(&self, entry: &DirEntry, path: &str, files: &mut MissionFiles) -> Result<(), MissionError> {
        let place = entry.path();
        let is_folder = entry.file_type().is_dir();
        let cause = if entry.path_is_symlink() && !self.contains(place)? {
            Some(self.outward_link())
        } else if !is_folder && !entry.file_type().is_file() {
            Some("this is no ordinary file".into())
        } else {
            None
        };
        match cause {
            Some(cause) if is_folder || FileType::of(path).is_code() => Err(MissionError::new(place.display(), cause)),
            Some(_) => files.add_unread(path),
            None if is_folder => Ok(()),
            None => {
                let metadata = entry.metadata().map_err(|error| MissionError::new(place.display(), error))?;
                files.add(path, metadata.len(), || read(place))
            }
        }
    }
}

impl Store for Folder {
    fn label(&self) -> String {
        self.root.display().to_string()
    }

    fn layout(&self) -> Result<Layout, MissionError> {
        let walk = WalkDir::new(&self.root).min_depth(1).max_depth(2).follow_links(true);
        let mut paths = Vec::new();
        for entry in walk.into_iter().filter_entry(|entry| !is_version_control(entry)) {
            match entry {
                Ok(entry) => {
                    let end = if entry.file_type().is_dir() { "/" } else { "" };
                    paths.push(relative_path(&self.root, entry.path()) + end);
                }
                Err(error) if error.depth() == 0 => return Err(MissionError::new(self.root.display(), error)),
                // If it lies in the mission that is chosen, loading reports it.
                Err(_) => {}
            }
        }
        Ok(Layout::of(paths.iter().map(String::as_str)))
    }

    fn has(&self, path: &str) -> bool {
        let place = self.root.join(path);
        place.is_dir() || (place.is_file() && FileType::of(path) == FileType::Archive)
    }

    fn load(&self, paths: &[String]) -> Result<Vec<MissionFiles>, MissionError> {
        let load = |path: &String| {
            let place = if path.is_empty() { self.root.clone() } else { self.root.join(path) };
            // The user may lead out with `--map ../other`, but a link may not.
            let leads_down = Path::new(path).components().all(|step| matches!(step, Component::Normal(_)));
            if leads_down && !self.contains(&place)? {
                return Err(MissionError::new(place.display(), self.outward_link()));
            }
            if place.is_dir() { self.load_folder(&place) } else { load_pbo(&place) }
        };
        paths.iter().map(load).collect()
    }
}

pub fn load_pbo(path: &Path) -> Result<MissionFiles, MissionError> {
    let label = path.display().to_string();
    let metadata = fs::metadata(path).map_err(|error| MissionError::new(&label, error))?;
    pbo::check_size(&label, metadata.len())?;
    pbo::unpack(&label, &read_up_to(path, pbo::BYTES_MAX)?)
}

pub fn read(path: &Path) -> Result<Vec<u8>, MissionError> {
    let bytes = read_up_to(path, FILE_BYTES_MAX + 1)?;
    check_size(path.display(), bytes.len() as u64)?;
    Ok(bytes)
}

fn read_up_to(path: &Path, limit: u64) -> Result<Vec<u8>, MissionError> {
    let mut bytes = Vec::new();
    let result = fs::File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes));
    result.map_err(|error| MissionError::new(path.display(), error))?;
    Ok(bytes)
}

/// A name that is no Unicode is read in a Windows code page, as a script that names it is.
pub fn name_of(name: &OsStr) -> String {
    name.to_str().map_or_else(|| decode_line(name.as_encoded_bytes()).into_owned(), str::to_owned)
}

/// With forward slashes.
pub fn relative_path(root: &Path, path: &Path) -> String {
    let names: Vec<String> = path.strip_prefix(root).unwrap_or(path).iter().map(name_of).collect();
    names.join("/")
}

pub fn real_path(path: &Path) -> Result<PathBuf, MissionError> {
    path.canonicalize().map_err(|error| MissionError::new(path.display(), error))
}

/// Empty, or ending in a slash.
fn path_from_here(folder: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let steps = folder.strip_prefix(here).unwrap_or(folder).components().filter(|step| *step != Component::CurDir);
    steps.map(|step| name_of(step.as_os_str()).trim_end_matches(['/', '\\']).to_owned() + "/").collect()
}

fn is_version_control(entry: &DirEntry) -> bool {
    entry.depth() > 0 && VERSION_CONTROL_FOLDERS.iter().any(|name| entry.file_name() == *name)
}

/// A link to nothing is no file, to the game either. One that is named like code is reported all the same.
fn is_harmless_dead_link(path: &Path) -> bool {
    // Emacs marks a file that it has open with such a link.
    let is_lock = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".#"));
    path.is_symlink() && !path.exists() && (is_lock || !FileType::of(&path.to_string_lossy()).is_code())
}
