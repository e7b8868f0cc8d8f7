//! A packed mission: a table of entries, their contents in that order, and perhaps a zero byte and a SHA-1 sum.
//!
//! An entry is a path that ends in a zero byte, then five little-endian `u32`. One with an empty path ends the table,
//! unless it is the first and starts a list of properties.

mod lzss;

use super::{FILES_MAX, Form, MissionError, MissionFiles};
use crate::encoding::decode_line;

pub const BYTES_MAX: u64 = 1 << 30;
const PATH_BYTES_MAX: usize = 1024;
const SUM_BYTES: usize = 20;
/// Some packers mark an entry below this size as compressed, and store it as it is.
const COMPRESSED_BYTES_MIN: usize = 1024;

const STORED: u32 = 0;
const PROPERTIES: u32 = u32::from_be_bytes(*b"Vers");
const COMPRESSED: u32 = u32::from_be_bytes(*b"Cprs");

struct Entry {
    path: String,
    method: u32,
    original_size: usize,
    stored_size: usize,
}

pub fn has_signature(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\0sreV")
}

pub fn check_size(label: &str, bytes: u64) -> Result<(), MissionError> {
    if bytes > BYTES_MAX {
        return Err(MissionError::new(label, format!("the PBO is larger than {} MiB", BYTES_MAX >> 20)));
    }
    Ok(())
}

pub fn unpack(label: &str, bytes: &[u8]) -> Result<MissionFiles, MissionError> {
    let mut files = MissionFiles { form: Form::Packed, ..MissionFiles::new(label) };
    files.name_after(label);
    let mut reader = Reader { bytes, offset: 0 };
    let entries = reader.table().map_err(|cause| MissionError::new(label, cause))?;
    for entry in &entries {
        let place = files.describe_place(&entry.path, 0);
        let failed = |cause| MissionError::new(&place, cause);
        let stored = reader.take(entry.stored_size, "this file").map_err(failed)?;
        let size = if entry.method == COMPRESSED { entry.original_size } else { entry.stored_size };
        files.add(&entry.path, size as u64, || content(entry, stored).map_err(failed))?;
    }
    let (summed, trailer) = bytes.split_at(reader.offset);
    if let [0, sum @ ..] = trailer
        && sum.len() == SUM_BYTES
        && sha1_smol::Sha1::from(summed).digest().bytes() != sum
    {
        return Err(MissionError::new(label, "the PBO is damaged: its checksum does not match its content"));
    }
    Ok(files)
}

fn content(entry: &Entry, stored: &[u8]) -> Result<Vec<u8>, String> {
    match entry.method {
        STORED => Ok(stored.to_vec()),
        COMPRESSED => match lzss::decompress(stored, entry.original_size) {
            Ok(bytes) => Ok(bytes),
            Err(_) if entry.original_size < COMPRESSED_BYTES_MIN && entry.original_size == stored.len() => {
                Ok(stored.to_vec())
            }
            Err(error) => Err(error.to_string()),
        },
        method => Err(format!("it is packed by the unknown method {method:#010x}: is the PBO encrypted?")),
    }
}

struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl<'a> Reader<'a> {
    fn table(&mut self) -> Result<Vec<Entry>, String> {
        if self.bytes.is_empty() {
            return Err("the file is empty".into());
        }
        let mut entry = self.entry()?;
        if entry.path.is_empty() && entry.method == PROPERTIES {
            while !self.text()?.is_empty() {
                self.text()?;
            }
            entry = self.entry()?;
        }
        let mut entries = Vec::new();
        while !entry.path.is_empty() {
            if entries.len() == FILES_MAX {
                return Err(format!("the PBO has more than {FILES_MAX} files"));
            }
            entries.push(entry);
            entry = self.entry()?;
        }
        if entries.is_empty() {
            return Err("this is no PBO, or one without files".into());
        }
        Ok(entries)
    }

    fn entry(&mut self) -> Result<Entry, String> {
        let start = self.offset;
        let path = self.text()?;
        if path.iter().any(u8::is_ascii_control) {
            return Err(format!("this is no PBO, or a damaged one: there is no file's name at byte {start}"));
        }
        let (numbers, _) = self.take(20, "its table of files")?.as_chunks::<4>();
        // The third is unused, and the fourth is a time.
        let number = |index: usize| u32::from_le_bytes(numbers[index]);
        Ok(Entry {
            path: decode_line(path).into_owned(),
            method: number(0),
            original_size: number(1) as usize,
            stored_size: number(4) as usize,
        })
    }

    /// Up to a zero byte.
    fn text(&mut self) -> Result<&'a [u8], String> {
        let rest = &self.bytes[self.offset..];
        match rest.iter().take(PATH_BYTES_MAX).position(|&byte| byte == 0) {
            Some(length) => {
                self.offset += length + 1;
                Ok(&rest[..length])
            }
            None => Err(format!("this is no PBO, or a truncated one: the name at byte {} never ends", self.offset)),
        }
    }

    fn take(&mut self, length: usize, part: &str) -> Result<&'a [u8], String> {
        let Some(taken) = self.bytes[self.offset..].get(..length) else {
            return Err(format!("the PBO is truncated: it ends at byte {}, inside {part}", self.bytes.len()));
        };
        self.offset += length;
        Ok(taken)
    }
}
