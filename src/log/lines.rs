//! The lines of a stream, in bounded memory, whatever its line ends and encoding.

use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{ErrorKind, Read};

use super::{LogError, RECORD_BYTES_MAX};
use crate::encoding::utf16_of;

const CHUNK_BYTES: usize = 128 << 10;
const BYTE_ORDER_MARKS: [&[u8]; 2] = [b"\xEF\xBB\xBF", b"\xFF\xFE"];

pub struct Line<'a> {
    pub number: u64,
    pub bytes: &'a [u8],
    /// False for a last line with no line end.
    pub is_ended: bool,
}

pub struct Lines<'a> {
    input: Box<dyn Read + 'a>,
    line_end: u8,
    buffer: Vec<u8>,
    /// What has been read and not yet given out is `buffer[start..end]`.
    start: usize,
    end: usize,
    number: u64,
}

impl<'a> Lines<'a> {
    /// `input` starts with `head`.
    pub fn new(head: &[u8], input: impl Read + 'a) -> Lines<'a> {
        let input: Box<dyn Read> = match utf16_of(head) {
            None => Box::new(input),
            encoding => Box::new(DecodeReaderBytesBuilder::new().encoding(encoding).build(input)),
        };
        let line_end = if head.contains(&b'\r') && !head.contains(&b'\n') { b'\r' } else { b'\n' };
        Lines { input, line_end, buffer: Vec::new(), start: 0, end: 0, number: 0 }
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>, LogError> {
        let mut searched = 0;
        let (length, is_ended) = loop {
            let found = memchr::memchr(self.line_end, &self.buffer[self.start + searched..self.end]);
            searched = found.map_or(self.end - self.start, |at| searched + at);
            if searched > RECORD_BYTES_MAX {
                let cause = format!("the line is longer than {} MiB", RECORD_BYTES_MAX >> 20);
                return Err(LogError::at(self.number + 1, cause));
            }
            if found.is_some() || !self.refill()? {
                break (searched, found.is_some());
            }
        };
        if length == 0 && !is_ended {
            return Ok(None);
        }
        let mut bytes = &self.buffer[self.start..][..length];
        self.start += length + usize::from(is_ended);
        self.number += 1;
        while let [rest @ .., b'\r' | b'\x1A'] = bytes {
            bytes = rest;
        }
        // Files that were joined keep their marks, so any line may start with one.
        let bytes = BYTE_ORDER_MARKS.iter().find_map(|mark| bytes.strip_prefix(*mark)).unwrap_or(bytes);
        Ok(Some(Line { number: self.number, bytes, is_ended }))
    }

    /// Says whether there was more to read.
    fn refill(&mut self) -> Result<bool, LogError> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        if self.buffer.len() < self.end + CHUNK_BYTES / 2 {
            self.buffer.resize(self.end + CHUNK_BYTES, 0);
        }
        let mut dropped = 0;
        loop {
            let read = match self.input.read(&mut self.buffer[self.end..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                other => other?,
            };
            let kept = drop_zeros(&mut self.buffer[self.end..][..read]);
            self.end += kept;
            dropped += read - kept;
            if kept > 0 || read == 0 {
                return Ok(read > 0);
            }
            if dropped > RECORD_BYTES_MAX {
                return Err(LogError::at(self.number + 1, "the file goes on with zero bytes only"));
            }
        }
    }
}

/// A crash can leave zeros in a log, and so does UTF-16 that PowerShell appended to it.
/// Moves the other bytes to the front, and counts them.
fn drop_zeros(bytes: &mut [u8]) -> usize {
    let Some(first) = memchr::memchr(0, bytes) else { return bytes.len() };
    let mut kept = first;
    for at in first..bytes.len() {
        bytes[kept] = bytes[at];
        kept += usize::from(bytes[at] != 0);
    }
    kept
}
