//! Script text that remembers which file and line each of its lines came from.

use serde::Serialize;
use smol_str::SmolStr;
use std::fmt;

use super::{SyntaxError, SyntaxErrorKind};
use crate::diagnostic::Location;

/// A long line is shown from this far before the caret to this far after it.
const CONTEXT_CHARS: usize = 70;

#[derive(Clone, Debug, Default)]
pub struct Source {
    pub text: String,
    lines: Vec<Line>,
    /// The script's own file, then those that it includes.
    files: Vec<SmolStr>,
    unread_includes: Vec<UnreadInclude>,
}

#[derive(Clone, Copy, Debug)]
struct Line {
    /// An offset into the text.
    start: u32,
    file: FileIndex,
    number: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct FileIndex(u32);

/// An `#include` of a file of the game or of an addon. Any name after it may be one of its macros.
#[derive(Clone, Debug)]
pub struct UnreadInclude {
    pub path: String,
    pub place: Place,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Place {
    pub file: SmolStr,
    pub line: u32,
    /// The line as the engine sees it: without comments, and with macros expanded.
    pub excerpt: String,
    /// Characters into the excerpt.
    pub caret: usize,
}

impl Source {
    /// Text that has not been through the preprocessor.
    pub fn plain(file: &str, text: &str) -> Source {
        let mut source = Source::default();
        let file = source.add_file(file);
        let starts = std::iter::once(0).chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end as u32 + 1));
        source.lines = (1..).zip(starts).map(|(number, start)| Line { start, file, number }).collect();
        source.text = text.into();
        source
    }

    /// Code that stands in a string of another file. `lines` has the line there of each of its lines, and the last
    /// serves for any further ones.
    pub fn embedded(file: &str, lines: &[u32], text: &str) -> Source {
        let mut source = Source::plain(file, text);
        source.move_to_lines(lines);
        source
    }

    fn move_to_lines(&mut self, numbers: &[u32]) {
        for (index, line) in self.lines.iter_mut().enumerate() {
            line.number = numbers.get(index).or(numbers.last()).copied().unwrap_or_default();
        }
    }

    /// The same lines, with their comments taken out.
    pub fn without_comments(&self) -> Source {
        let numbers: Vec<u32> = self.lines.iter().map(|line| line.number).collect();
        Source::embedded(self.file_and_line(0).0, &numbers, &super::comments::strip(&self.text))
    }

    pub(super) fn add_file(&mut self, path: &str) -> FileIndex {
        let known = self.files.iter().position(|file| file == path);
        let index = known.unwrap_or(self.files.len());
        if known.is_none() {
            self.files.push(path.into());
        }
        FileIndex(index as u32)
    }

    /// A line that ends in a backslash is joined to the next, inside a string too.
    pub(super) fn push_lines(&mut self, file: FileIndex, first_number: u32, text: &str) {
        for (number, line) in (first_number..).zip(text.split('\n')) {
            match self.lines.last() {
                Some(last) if self.text[last.start as usize..].ends_with('\\') => _ = self.text.pop(),
                Some(_) => self.text.push('\n'),
                None => {}
            }
            self.lines.push(Line { start: self.text.len() as u32, file, number });
            self.text.push_str(line);
        }
    }

    pub(super) fn push_unread_include(&mut self, include: UnreadInclude) {
        self.unread_includes.push(include);
    }

    /// Whether the file is the script's own, or one that it includes.
    pub fn includes(&self, path: &str) -> bool {
        self.files.iter().any(|file| file == path)
    }

    pub fn unread_includes(&self) -> &[UnreadInclude] {
        &self.unread_includes
    }

    pub fn file_and_line(&self, offset: u32) -> (&str, u32) {
        self.line_at(offset).map_or(("", 0), |line| (self.file_of(line), line.number))
    }

    pub fn place(&self, offset: u32) -> Place {
        let Some(line) = self.line_at(offset) else { return Place::default() };
        let before = self.text[line.start as usize..offset as usize].trim_start();
        let before_start = before.char_indices().rev().nth(CONTEXT_CHARS - 1).map_or(0, |(start, _)| start);
        let before = &before[before_start..];
        let after = self.text[offset as usize..].chars().take_while(|&c| c != '\n' && c != '\r').take(CONTEXT_CHARS);
        let excerpt: String = before.chars().chain(after).map(|c| if c == '\t' { ' ' } else { c }).collect();
        Place {
            file: self.file_of(line).clone(),
            line: line.number,
            excerpt: excerpt.trim_end().into(),
            caret: before.chars().count(),
        }
    }

    /// The place for a diagnostic, with the word at the offset marked.
    pub fn location(&self, offset: u32) -> Location {
        Location::from(&self.place(offset))
    }

    pub fn error(&self, kind: SyntaxErrorKind, offset: u32, message: impl Into<String>) -> SyntaxError {
        SyntaxError { kind, place: self.place(offset), message: message.into() }
    }

    fn line_at(&self, offset: u32) -> Option<&Line> {
        self.lines.get(self.lines.partition_point(|line| line.start <= offset).saturating_sub(1))
    }

    fn file_of(&self, line: &Line) -> &SmolStr {
        &self.files[line.file.0 as usize]
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl From<&Place> for Location {
    fn from(place: &Place) -> Location {
        let location = Location::in_mission(&place.file, place.line);
        if place.excerpt.is_empty() { location } else { location.with_caret(&place.excerpt, place.caret) }
    }
}
