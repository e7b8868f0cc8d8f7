//! How far a growing file has been read. It is known again by its bytes, so no handle stays open between two looks,
//! and the server can rename, empty or delete its log on any system.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

/// So many bytes are remembered from the start of the file, and from just before the bookmark.
const SAMPLE_BYTES: usize = 1024;
const READ_BYTES_MAX: u64 = 1 << 20;

#[derive(Clone, Default)]
pub struct Bookmark {
    offset: u64,
    first_bytes: Vec<u8>,
    last_bytes: Vec<u8>,
}

fn bytes_at(file: &mut File, offset: u64, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(offset))?;
    file.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl Bookmark {
    /// Whether the file holds what has been read so far.
    fn is_in(&self, file: &mut File) -> io::Result<bool> {
        let last_count = self.last_bytes.len() as u64;
        Ok(bytes_at(file, 0, self.first_bytes.len() as u64)? == self.first_bytes
            && bytes_at(file, self.offset - last_count, last_count)? == self.last_bytes)
    }

    /// Whether this is the file that was being read, perhaps under a new name.
    pub fn is_of(&self, path: &Path) -> bool {
        self.offset > 0
            && path.is_file()
            && File::open(path).and_then(|mut file| self.is_in(&mut file)).unwrap_or(false)
    }

    /// Some of what the file has gained. `None` if it is another file now.
    pub fn read_on(&mut self, path: &Path) -> io::Result<Option<Vec<u8>>> {
        let mut file = File::open(path)?;
        if !self.is_in(&mut file)? {
            return Ok(None);
        }
        let bytes = bytes_at(&mut file, self.offset, READ_BYTES_MAX)?;
        self.offset += bytes.len() as u64;
        self.first_bytes.extend(bytes.iter().take(SAMPLE_BYTES - self.first_bytes.len()));
        self.last_bytes.extend(&bytes[bytes.len().saturating_sub(SAMPLE_BYTES)..]);
        self.last_bytes.drain(..self.last_bytes.len().saturating_sub(SAMPLE_BYTES));
        Ok(Some(bytes))
    }

    /// The same from the file as it was renamed within its folder.
    pub fn read_on_renamed(&mut self, old_path: &Path) -> Option<Vec<u8>> {
        let folder = old_path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut neighbours = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
        let renamed = neighbours.find(|path| self.is_of(path))?;
        self.read_on(&renamed).ok()?
    }
}
