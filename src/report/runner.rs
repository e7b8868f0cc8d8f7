//! A CI runner obeys some of the lines that a program prints. This keeps a user's text from being such a line.

use std::borrow::Cow;
use std::io::{self, Write};

/// GitHub obeys a line that starts with `::` after any blanks, and `##[` anywhere. Azure obeys `##vso[`.
///
/// The bracket becomes an escape that JSON reads as a bracket, so a JSON report keeps its meaning.
pub fn defused(text: &str) -> Cow<'_, str> {
    if !text.contains("::") && !text.contains("##") {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len());
    for line in text.split_inclusive(['\n', '\r']) {
        let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
        safe += indent;
        if rest.starts_with("::") {
            safe.push('\\');
        }
        safe += rest;
    }
    Cow::Owned(safe.replace("##[", "##\\u005b").replace("##vso[", "##vso\\u005b"))
}

/// Defuses all that is written through it. An unfinished line waits for its end, or for a flush.
pub struct Defusing<W> {
    output: W,
    unfinished: Vec<u8>,
}

impl<W: Write> Defusing<W> {
    pub fn new(output: W) -> Defusing<W> {
        Defusing { output, unfinished: Vec::new() }
    }

    fn pass_on(&mut self) -> io::Result<()> {
        let written = self.output.write_all(defused(&String::from_utf8_lossy(&self.unfinished)).as_bytes());
        self.unfinished.clear();
        written
    }
}

impl<W: Write> Write for Defusing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (lines, rest) = bytes.split_at(memchr::memrchr(b'\n', bytes).map_or(0, |end| end + 1));
        if !lines.is_empty() {
            self.unfinished.extend_from_slice(lines);
            self.pass_on()?;
        }
        self.unfinished.extend_from_slice(rest);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.pass_on()?;
        self.output.flush()
    }
}
