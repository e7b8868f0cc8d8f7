//! Writing and deleting. A file is written whole or not at all: an older one stays until the new one is complete.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::guard::{self, Output};
use super::{STANDARD_STREAM, read_own};
use crate::cli::{Failure, interrupt, print_raw};
use crate::encoding::decode_text;
use crate::report::markdown;

const OWN_FILE_MIB_MAX: u64 = 1024;

pub fn create_folder(path: &Path) -> Result<(), Failure> {
    fs::create_dir_all(path).map_err(|error| Failure::in_file(path.display(), error))
}

/// A folder that does not exist yet, with files by their paths in it. It appears whole or not at all.
pub fn write_new_folder(path: &Path, files: &BTreeMap<PathBuf, Vec<u8>>) -> Result<(), Failure> {
    if path == STANDARD_STREAM {
        return Err(Failure::in_file(path.display(), "a folder cannot go to standard output: give it a name"));
    }
    if path.symlink_metadata().is_ok() {
        return Err(guard::refusal(path, "this exists already"));
    }
    let target = guard::resolve(path)?;
    let parent = folder_of(&target, path)?;
    let write = || {
        let temporary = tempfile::tempdir_in(parent)?;
        // One level down, so that it gets the usual permissions and not a temporary folder's.
        let draft = temporary.path().join("draft");
        for (name, bytes) in files {
            let file = draft.join(name);
            file.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(file, bytes)?;
        }
        fs::rename(draft, &target)
    };
    interrupt::put_off_during(write).map_err(|error| Failure::in_file(path.display(), error))
}

/// A report, under a name that the user chose.
pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    guard::check(path, Output::Report)?;
    put(path, &mut &*bytes)
}

pub fn write_markdown(path: &Path, text: &str) -> Result<(), Failure> {
    write_bytes(path, markdown::signed(text).as_bytes())
}

/// An RPT or a replay.
pub fn write_log_bytes(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    guard::check(path, Output::Log)?;
    put(path, &mut &*bytes)
}

/// The same for one that is written as it is made.
pub fn write_log(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<(), Failure>) -> Result<(), Failure> {
    let failed = |error: io::Error| Failure::in_file(path.display(), error);
    guard::check(path, Output::Log)?;
    // This file has no name, so the system removes it however the run ends.
    let unnamed = if guard::is_stream(path) {
        tempfile::tempfile()
    } else {
        tempfile::tempfile_in(folder_of(&guard::resolve(path)?, path)?)
    };
    let mut buffered = BufWriter::new(unnamed.map_err(failed)?);
    fill(&mut buffered)?;
    let mut whole = buffered.into_inner().map_err(|error| failed(error.into_error()))?;
    whole.rewind().map_err(failed)?;
    // Filling it may have taken minutes, and may have opened further inputs.
    guard::check(path, Output::Log)?;
    put(path, &mut whole)
}

/// A file that we keep from run to run. `is_ours` is asked about the text of the file that is there.
pub fn write_own(path: &Path, bytes: &[u8], is_ours: impl Fn(&str) -> bool) -> Result<(), Failure> {
    check_own(path, |text| text.is_empty() || is_ours(text))?;
    put(path, &mut &*bytes)
}

pub fn delete_own(path: &Path, is_ours: impl Fn(&str) -> bool) -> Result<(), Failure> {
    check_own(path, is_ours)?;
    delete(path)
}

/// For the recorder alone, whose job is to edit a mission. `None` deletes the file.
pub fn edit_mission_file(path: &Path, bytes: Option<&[u8]>) -> Result<(), Failure> {
    // A link is never read as part of the mission, so nothing says that what it leads to is ours.
    if path.is_symlink() {
        return Err(Failure::in_file(path.display(), "this is a link"));
    }
    match bytes {
        Some(mut bytes) => put(path, &mut bytes),
        None => delete(path),
    }
}

fn check_own(path: &Path, is_ours: impl Fn(&str) -> bool) -> Result<(), Failure> {
    if path.is_file() && !is_ours(&decode_text(&read_own(path, OWN_FILE_MIB_MAX)?)) {
        return Err(guard::refusal(path, "wasp-replay did not write this file"));
    }
    Ok(())
}

fn delete(path: &Path) -> Result<(), Failure> {
    fs::remove_file(path).map_err(|error| Failure::in_file(path.display(), error))
}

fn folder_of<'a>(resolved: &'a Path, as_named: &Path) -> Result<&'a Path, Failure> {
    let folder = resolved.parent().filter(|folder| folder.is_dir());
    folder.ok_or_else(|| Failure::in_file(as_named.display(), "its folder does not exist"))
}

fn put(path: &Path, content: &mut impl Read) -> Result<(), Failure> {
    if path == STANDARD_STREAM {
        return print_raw(|output| io::copy(content, output).map(drop));
    }
    let written = if guard::is_stream(path) {
        File::create(path).and_then(|mut device| io::copy(content, &mut device)).map(drop)
    } else {
        let target = guard::resolve(path)?;
        let folder = folder_of(&target, path)?;
        interrupt::put_off_during(|| replace(&target, folder, content))
    };
    written.map_err(|error| Failure::in_file(path.display(), error))
}

fn replace(target: &Path, folder: &Path, content: &mut impl Read) -> io::Result<()> {
    // Made like any other file, so that it gets the usual permissions and not a temporary file's.
    let mut draft = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    io::copy(content, draft.as_file_mut())?;
    if let Ok(old) = fs::metadata(target) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(target)?;
    Ok(())
}
