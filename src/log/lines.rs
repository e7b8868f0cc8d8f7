//! The lines of a stream, in bounded memory, whatever its line ends and encoding.

use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{ErrorKind, Read};

use super::{LogError, RECORD_BYTES_MAX};
use crate::encoding::utf16_of;

const CHUNK_BYTES: usize = 128 << 10;
const BYTE_ORDER_MARKS: [&[u8]; 2] = [b"\xEF\xBB\xBF", b"\xFF\xFE"];
/// More zeros in a row than any crash leaves. A device that gives nothing else must not be read for ever.
const ZERO_BYTES_MAX: u64 = 4 << 30;

pub struct Line<'a> {
    pub number: u64,
    pub bytes: &'a [u8],
    /// False for a last line with no line end.
    pub is_ended: bool,
    /// Where in `bytes` a run of zeros was left out.
    pub gap: Option<usize>,
    /// The whole chunk that it came in is ASCII.
    pub is_known_ascii: bool,
}

pub struct Lines<'a> {
    input: Box<dyn Read + 'a>,
    line_end: u8,
    buffer: Vec<u8>,
    /// What has been read and not yet given out is `buffer[start..end]`. One zero there stands for a run of them.
    start: usize,
    end: usize,
    has_zeros: bool,
    is_ascii: bool,
    number: u64,
}

impl<'a> Line<'a> {
    pub fn whole(number: u64, bytes: &'a [u8]) -> Line<'a> {
        Line { number, bytes, is_ended: true, gap: None, is_known_ascii: false }
    }
}

impl<'a> Lines<'a> {
    /// `input` starts with `head`.
    pub fn new(head: &[u8], input: impl Read + 'a) -> Lines<'a> {
        let input: Box<dyn Read> = match utf16_of(head) {
            None => Box::new(input),
            encoding => Box::new(DecodeReaderBytesBuilder::new().encoding(encoding).build(input)),
        };
        let line_end = if head.contains(&b'\r') && !head.contains(&b'\n') { b'\r' } else { b'\n' };
        Lines { input, line_end, buffer: Vec::new(), start: 0, end: 0, has_zeros: false, is_ascii: true, number: 0 }
    }

    /// An error of the input loses nothing, so a growing file can be asked again.
    #[inline(always)]
    pub fn next(&mut self) -> Result<Option<Line<'_>>, LogError> {
        let (length, is_ended) = self.measure_line()?;
        let mut bytes = &mut self.buffer[self.start..][..length];
        self.start += length + usize::from(is_ended);
        let mut gap = None;
        if self.has_zeros {
            (bytes, gap) = remove_zeros(bytes);
        }
        if bytes.is_empty() && !is_ended {
            return Ok(None);
        }
        self.number += 1;
        let mut bytes = &*bytes;
        while let [rest @ .., b'\r' | b'\x1A'] = bytes {
            bytes = rest;
        }
        // Files that were joined keep their marks, so any line may start with one.
        if let Some(rest) = BYTE_ORDER_MARKS.iter().find_map(|mark| bytes.strip_prefix(*mark)) {
            (bytes, gap) = (rest, None);
        }
        let gap = gap.filter(|&at| 0 < at && at < bytes.len());
        Ok(Some(Line { number: self.number, bytes, is_ended, gap, is_known_ascii: self.is_ascii }))
    }

    /// The length of the next line, and whether a line end follows it.
    #[inline(always)]
    fn measure_line(&mut self) -> Result<(usize, bool), LogError> {
        let mut searched = 0;
        loop {
            let found = memchr::memchr(self.line_end, &self.buffer[self.start + searched..self.end]);
            searched = found.map_or(self.end - self.start, |at| searched + at);
            if searched > RECORD_BYTES_MAX {
                let cause = format!("the line is longer than {} MiB", RECORD_BYTES_MAX >> 20);
                return Err(LogError::at(self.number + 1, cause));
            }
            if found.is_some() || !self.refill()? {
                return Ok((searched, found.is_some()));
            }
        }
    }

    /// Says whether there was more to read.
    fn refill(&mut self) -> Result<bool, LogError> {
        self.buffer.copy_within(self.start..self.end, 0);
        self.end -= self.start;
        self.start = 0;
        self.is_ascii = self.is_ascii || (self.end < CHUNK_BYTES && self.buffer[..self.end].is_ascii());
        if self.buffer.len() < self.end + CHUNK_BYTES / 2 {
            self.buffer.resize(self.end + CHUNK_BYTES, 0);
        }
        let mut zeros = 0;
        while zeros <= ZERO_BYTES_MAX {
            let read = match self.input.read(&mut self.buffer[self.end..]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                other => other?,
            };
            let old_end = self.end;
            self.keep(read);
            if self.end > old_end || read == 0 {
                return Ok(read > 0);
            }
            zeros += read as u64;
        }
        Err(LogError::at(self.number + 1, "the file goes on with zero bytes only"))
    }

    /// Takes in the bytes that were just read. A crash can leave zeros in a log, and so does UTF-16 that PowerShell
    /// appended to it.
    fn keep(&mut self, count: usize) {
        let fresh = self.end..self.end + count;
        self.is_ascii = self.is_ascii && self.buffer[fresh.clone()].is_ascii();
        if memchr::memchr(0, &self.buffer[fresh.clone()]).is_none() {
            self.end = fresh.end;
            return;
        }
        self.has_zeros = true;
        let is_all_zeros = self.buffer[fresh.clone()].iter().fold(0, |all, byte| all | byte) == 0;
        for at in fresh.take(if is_all_zeros { 1 } else { count }) {
            let byte = self.buffer[at];
            if byte != 0 || self.buffer[..self.end].last() != Some(&0) {
                self.buffer[self.end] = byte;
                self.end += 1;
            }
        }
    }
}

/// Gives the other bytes, and the place of the zero if there was only one.
fn remove_zeros(line: &mut [u8]) -> (&mut [u8], Option<usize>) {
    let Some(first) = memchr::memchr(0, line) else { return (line, None) };
    let mut kept = first;
    for at in first..line.len() {
        line[kept] = line[at];
        kept += usize::from(line[at] != 0);
    }
    let gap = (kept + 1 == line.len()).then_some(first);
    (&mut line[..kept], gap)
}
