//! Files that the user names. `-` is standard input or output.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Read, Seek, Write};
use std::path::Path;

use super::{Failure, print_with};

const STANDARD_STREAM: &str = "-";

pub fn label(path: &Path) -> String {
    if path == STANDARD_STREAM { "standard input".into() } else { path.display().to_string() }
}

pub fn open(path: &Path) -> Result<Box<dyn Read>, Failure> {
    if path == STANDARD_STREAM {
        if io::stdin().is_terminal() {
            return Err(Failure("name a file, or pipe one into standard input".into()));
        }
        return Ok(Box::new(io::stdin().lock()));
    }
    if path.is_dir() {
        return Err(Failure::in_file(path.display(), "this is a folder: name a file in it"));
    }
    Ok(Box::new(File::open(path).map_err(|error| Failure::in_file(path.display(), error))?))
}

/// A whole file, unless it is larger than that many MiB.
pub fn read(path: &Path, mebibytes_max: u64) -> Result<Vec<u8>, Failure> {
    let (mut bytes, bytes_max) = (Vec::new(), mebibytes_max << 20);
    open(path)?.take(bytes_max + 1).read_to_end(&mut bytes).map_err(|error| Failure::in_file(label(path), error))?;
    if bytes.len() as u64 > bytes_max {
        return Err(Failure::in_file(label(path), format_args!("the file is larger than {mebibytes_max} MiB")));
    }
    Ok(bytes)
}

/// Whether both exist, and are one file.
pub fn is_same(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    write_whole(path, |output| output.write_all(bytes).map_err(|error| Failure::in_file(path.display(), error)))
}

/// Writes all of a file or none of it: an older file of that name stays until the new one is whole.
pub fn write_whole(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<(), Failure>) -> Result<(), Failure> {
    let failed = |error: io::Error| Failure::in_file(path.display(), error);
    let fill_file = |file: &mut File| {
        let mut buffered = BufWriter::new(file);
        fill(&mut buffered)?;
        buffered.flush().map_err(failed)
    };
    if path.is_dir() {
        return Err(Failure::in_file(path.display(), "this is a folder: name a file in it"));
    }
    // A device or a pipe must be written to, never replaced.
    if path == STANDARD_STREAM || (path.exists() && !path.is_file()) {
        let mut whole = tempfile::tempfile().map_err(failed)?;
        fill_file(&mut whole)?;
        whole.rewind().map_err(failed)?;
        if path == STANDARD_STREAM {
            return print_with(|output| io::copy(&mut whole, output).map(drop));
        }
        return File::create(path).and_then(|mut device| io::copy(&mut whole, &mut device)).map(drop).map_err(failed);
    }
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        return Err(Failure::in_file(path.display(), "its folder does not exist"));
    }
    // Made like any other file, so that it gets the usual permissions and not a temporary file's.
    let mut draft = tempfile::Builder::new().make_in(folder, |name| File::create_new(name)).map_err(failed)?;
    fill_file(draft.as_file_mut())?;
    if let Ok(old) = fs::metadata(&target) {
        draft.as_file().set_permissions(old.permissions()).map_err(failed)?;
    }
    draft.persist(target).map(drop).map_err(|error| failed(error.error))
}
