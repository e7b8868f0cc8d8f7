//! A place in a mission or in a log.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::Range;

/// An excerpt keeps this many bytes on each side of its mark, and the mark is cut to as many.
const CONTEXT_BYTES: usize = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FileKind {
    #[default]
    Mission,
    Log,
}

/// The default is no place at all.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Location {
    #[serde(rename = "in", default, skip_serializing_if = "FileKind::is_mission")]
    pub kind: FileKind,
    /// In a mission: the path from its folder, with forward slashes. A log's path is as the user gave it.
    pub file: String,
    /// Counted from 1. With 0, the whole file is meant.
    pub line: u32,
    #[serde(rename = "source", default, skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<Excerpt>,
}

/// A line of source, or a part of a long one, with a marked span.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Excerpt {
    pub before: String,
    pub marked: String,
    pub after: String,
}

impl FileKind {
    fn is_mission(&self) -> bool {
        *self == FileKind::Mission
    }
}

impl Location {
    /// The path may have either kind of slash.
    pub fn in_mission(file: &str, line: u32) -> Location {
        Location { kind: FileKind::Mission, file: file.replace('\\', "/"), line, excerpt: None }
    }

    pub fn in_log(file: &str, line: u32) -> Location {
        Location { kind: FileKind::Log, file: file.into(), line, excerpt: None }
    }

    /// Marks these bytes of `text`, which may be one line or a whole file. Only the span's first line is kept.
    pub fn with_span(mut self, text: &str, span: Range<usize>) -> Location {
        let start = text.floor_char_boundary(span.start);
        let end = text.floor_char_boundary(span.end.clamp(start, start + CONTEXT_BYTES));
        let before = &text[text.ceil_char_boundary(start.saturating_sub(CONTEXT_BYTES))..start];
        let before = before.rsplit('\n').next().unwrap_or_default();
        let rest = &text[start..text.floor_char_boundary(end + CONTEXT_BYTES)];
        let rest = rest.split(['\r', '\n']).next().unwrap_or_default();
        let (marked, after) = rest.split_at((end - start).min(rest.len()));
        self.excerpt =
            Some(Excerpt { before: before.trim_start().into(), marked: marked.into(), after: after.trim_end().into() });
        self
    }

    /// Marks the word, or else the one character, that starts this many characters into `line`.
    pub fn with_caret(self, line: &str, caret: usize) -> Location {
        let start = line.char_indices().nth(caret).map_or(line.len(), |(offset, _)| offset);
        let rest = &line[start..];
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let length = word.max(rest.chars().next().map_or(0, char::len_utf8));
        self.with_span(line, start..start + length)
    }

    pub fn is_known(&self) -> bool {
        !self.file.is_empty()
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => f.write_str(&self.file),
            line => write!(f, "{}:{line}", self.file),
        }
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.before, self.marked, self.after)
    }
}

#[cfg(test)]
#[test]
fn any_span_gives_one_short_line() {
    let text = format!("first\r\n\t{}é = 1;\r\nlast", "я".repeat(300));
    for start in 0..text.len() + 2 {
        for length in [0, 1, 7, 1000] {
            let line = Location::default().with_span(&text, start..start + length).excerpt.unwrap().to_string();
            assert!(!line.contains('\n') && line.len() <= 3 * CONTEXT_BYTES, "{start}+{length}: {line:?}");
        }
    }
    let excerpt = Location::default().with_caret("é = _name + 1", 4).excerpt.unwrap();
    assert_eq!([excerpt.before, excerpt.marked, excerpt.after], ["é = ", "_name", " + 1"]);
}
