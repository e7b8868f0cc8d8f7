//! A mission on disk.

use std::fs;
use std::io::Read;
use std::path::{Component, Path};

use super::{FILE_BYTES_MAX, MAP_FILE, MissionError, MissionFiles, check_size, is_text_file, locate};

const DEPTH_MAX: usize = 32;

pub fn open(path: &Path, map: Option<&str>) -> Result<MissionFiles, MissionError> {
    if !path.is_dir() {
        let mut files = MissionFiles::new(path.display());
        files.insert(MAP_FILE, read(path)?)?;
        return Ok(files);
    }
    let top = entries(path)?;
    let mut folders = Vec::new();
    let root = if top.iter().any(|(name, kind)| !kind.is_dir() && locate::marks_mission(name)) {
        path.to_owned()
    } else if let Some(named) = map.map(|map| path.join(map)).filter(|named| named.is_dir()) {
        named
    } else {
        for (parent, _) in top.iter().filter(|(name, kind)| kind.is_dir() && locate::holds_missions(name)) {
            let children = entries(&path.join(parent))?.into_iter().filter(|(_, kind)| kind.is_dir());
            folders.extend(children.map(|(child, _)| format!("{parent}/{child}")));
        }
        path.join(locate::choose(&folders, map).map_err(|cause| MissionError::new(path.display(), cause))?)
    };
    folders.retain(|folder| path.join(folder) != root);
    Ok(MissionFiles { siblings: folders, ..load(&root)? })
}

pub fn holds_missions(folder: &Path) -> Result<bool, MissionError> {
    Ok(entries(folder)?.iter().any(|(name, kind)| kind.is_dir() && locate::holds_missions(name)))
}

pub fn load(root: &Path) -> Result<MissionFiles, MissionError> {
    let mut files = MissionFiles::new(root.display());
    files.name_world_after(&root.canonicalize().unwrap_or_default().file_name().unwrap_or_default().to_string_lossy());
    let here = std::env::current_dir().unwrap_or_default();
    let steps = root.strip_prefix(here).unwrap_or(root).components().filter(|step| *step != Component::CurDir);
    files.folder =
        steps.map(|step| step.as_os_str().to_string_lossy().trim_end_matches(['/', '\\']).to_owned() + "/").collect();
    collect(root, "", &mut files)?;
    Ok(files)
}

/// Links are not followed, so nothing outside the mission is ever read.
fn collect(folder: &Path, prefix: &str, files: &mut MissionFiles) -> Result<(), MissionError> {
    if prefix.matches('/').count() > DEPTH_MAX {
        return Err(MissionError::new(folder.display(), format!("folders nest deeper than {DEPTH_MAX}")));
    }
    for (name, kind) in entries(folder)? {
        if kind.is_dir() && !name.starts_with('.') {
            collect(&folder.join(&name), &format!("{prefix}{name}/"), files)?;
        } else if kind.is_file() && is_text_file(&name) {
            files.insert(&format!("{prefix}{name}"), read(&folder.join(&name))?)?;
        }
    }
    Ok(())
}

/// In order of name. A name that is no Unicode is one that no script can ask for.
pub fn entries(folder: &Path) -> Result<Vec<(String, fs::FileType)>, MissionError> {
    let list = || {
        let mut entries = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let kind = entry.file_type()?;
            entries.extend(entry.file_name().into_string().map(|name| (name, kind)));
        }
        entries.sort_by(|(a, _), (b, _)| a.cmp(b));
        Ok(entries)
    };
    list().map_err(|error: std::io::Error| MissionError::new(folder.display(), error))
}

pub fn read(path: &Path) -> Result<Vec<u8>, MissionError> {
    let failed = |error| MissionError::new(path.display(), error);
    let mut bytes = Vec::new();
    fs::File::open(path).and_then(|file| file.take(FILE_BYTES_MAX + 1).read_to_end(&mut bytes)).map_err(failed)?;
    check_size(path.display(), bytes.len() as u64).map(|()| bytes)
}
