//! Script text that remembers which file and line each of its lines came from.

use serde::Serialize;
use smol_str::SmolStr;
use std::fmt;

/// A long line is shown from this far before the caret to this far after it.
const CONTEXT_CHARS: usize = 70;

#[derive(Clone, Debug, Default)]
pub struct Source {
    pub text: String,
    /// For each line of the text: where it starts, its file, and its line there.
    lines: Vec<(u32, SmolStr, u32)>,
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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub place: Place,
    pub message: String,
}

impl Source {
    /// Text that has not been through the preprocessor.
    pub fn plain(file: &str, text: &str) -> Source {
        let (mut source, file) = (Source::default(), SmolStr::new(file));
        (1..).zip(text.split('\n')).for_each(|(line, text)| source.push_line(&file, line, text));
        source
    }

    pub(super) fn push_line(&mut self, file: &SmolStr, line: u32, text: &str) {
        if !self.lines.is_empty() {
            self.text.push('\n');
        }
        self.lines.push((self.text.len() as u32, file.clone(), line));
        self.text.push_str(text);
    }

    fn line_at(&self, offset: u32) -> Option<&(u32, SmolStr, u32)> {
        self.lines.get(self.lines.partition_point(|&(start, ..)| start <= offset).saturating_sub(1))
    }

    pub fn includes(&self, path: &str) -> bool {
        self.lines.iter().any(|(_, file, _)| file == path)
    }

    pub fn file_and_line(&self, offset: u32) -> (&str, u32) {
        self.line_at(offset).map_or(("", 0), |(_, file, line)| (file, *line))
    }

    pub fn place(&self, offset: u32) -> Place {
        let Some((start, file, line)) = self.line_at(offset) else { return Place::default() };
        let (before, after) = self.text[*start as usize..].split_at((offset - start) as usize);
        let mut before: Vec<char> = before.trim_start().chars().rev().take(CONTEXT_CHARS).collect();
        before.reverse();
        let after = after.chars().take_while(|&c| c != '\n' && c != '\r').take(CONTEXT_CHARS);
        let excerpt: String = before.iter().copied().chain(after).map(|c| if c == '\t' { ' ' } else { c }).collect();
        Place { file: file.clone(), line: *line, excerpt: excerpt.trim_end().into(), caret: before.len() }
    }

    pub fn error(&self, offset: u32, message: impl Into<String>) -> SyntaxError {
        SyntaxError { place: self.place(offset), message: message.into() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
