//! Reading a file, which makes it an input of this run.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use super::{IS_FOLDER, STANDARD_STREAM, note_input};
use crate::cli::Failure;

pub fn label(path: &Path) -> String {
    if path == STANDARD_STREAM { "standard input".into() } else { path.display().to_string() }
}

pub fn open(path: &Path) -> Result<Box<dyn Read>, Failure> {
    note_input(path);
    open_unnoted(path)
}

/// A whole file, unless it is larger than that many MiB.
pub fn read(path: &Path, mebibytes_max: u64) -> Result<Vec<u8>, Failure> {
    note_input(path);
    read_own(path, mebibytes_max)
}

/// The same for a file of ours that this run may write again.
pub fn read_own(path: &Path, mebibytes_max: u64) -> Result<Vec<u8>, Failure> {
    let bytes_max = mebibytes_max << 20;
    let mut bytes = Vec::new();
    let mut limited = open_unnoted(path)?.take(bytes_max + 1);
    limited.read_to_end(&mut bytes).map_err(|error| Failure::in_file(label(path), error))?;
    if bytes.len() as u64 > bytes_max {
        return Err(Failure::in_file(label(path), format_args!("the file is larger than {mebibytes_max} MiB")));
    }
    Ok(bytes)
}

fn open_unnoted(path: &Path) -> Result<Box<dyn Read>, Failure> {
    if path == STANDARD_STREAM {
        if io::stdin().is_terminal() {
            return Err(Failure("name a file, or pipe one into standard input".into()));
        }
        return Ok(Box::new(io::stdin().lock()));
    }
    if path.is_dir() {
        return Err(Failure::in_file(path.display(), IS_FOLDER));
    }
    Ok(Box::new(File::open(path).map_err(|error| Failure::in_file(path.display(), error))?))
}
