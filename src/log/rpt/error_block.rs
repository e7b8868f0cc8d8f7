//! The lines in which the engine reports one script error.

use crate::encoding::decode_line;
use crate::log::{Event, Record, ScriptError};

pub const EXPRESSION: &str = "Error in expression <";
pub const POSITION: &str = "Error position: <";
/// An excerpt has about 80 characters, and each of them can be a line end.
const EXCERPT_LINES_MAX: u64 = 200;

pub struct ErrorBlock {
    first_line: u64,
    /// The last line that was one of the block's own, and no part of an excerpt.
    head_line: u64,
    error: ScriptError,
    has_message: bool,
    /// An excerpt may hold `>` too, so this only says that it can have ended.
    may_be_closed: bool,
    /// What looks like telemetry is script text if the block goes on, and telemetry if it broke off.
    held: Vec<Record>,
}

pub enum Fit {
    Own,
    Excerpt,
    Last,
    After,
}

impl ErrorBlock {
    pub fn open(line: u64, payload: &[u8]) -> Option<ErrorBlock> {
        let excerpt = decode_line(payload.strip_prefix(EXPRESSION.as_bytes())?);
        let message = excerpt.rsplit_once(">: ").map_or("", |(_, message)| message).to_owned();
        Some(ErrorBlock {
            first_line: line,
            head_line: line,
            error: ScriptError { message, ..ScriptError::default() },
            has_message: false,
            may_be_closed: excerpt.ends_with('>'),
            held: Vec::new(),
        })
    }

    pub fn take_line(&mut self, line: u64, payload: &[u8]) -> Fit {
        let text = decode_line(payload);
        if let Some((file, number)) = file_and_line(&text).filter(|_| self.may_be_closed || line == self.head_line + 1)
        {
            (self.error.file, self.error.line) = (Some(file.to_owned()), Some(number));
            return Fit::Last;
        }
        if line > self.head_line + EXCERPT_LINES_MAX || text.starts_with(EXPRESSION) {
            return Fit::After;
        }
        if text.is_empty() {
            return Fit::Excerpt;
        }
        if self.has_message {
            return Fit::After;
        }
        if let Some(position) = text.strip_prefix(POSITION) {
            self.error.position = position.strip_suffix('>').unwrap_or(position).trim().to_owned();
            self.error.message.clear();
            self.may_be_closed = position.ends_with('>');
        } else if let Some(message) = text.strip_prefix("Error ").filter(|_| self.may_be_closed) {
            (self.error.message, self.has_message) = (message.to_owned(), true);
        } else {
            self.may_be_closed = text.ends_with('>');
            return Fit::Excerpt;
        }
        self.head_line = line;
        self.held.clear();
        Fit::Own
    }

    pub fn hold(&mut self, record: Record) {
        self.held.push(record);
    }

    pub fn close(self) -> impl Iterator<Item = Record> {
        std::iter::once(Record { line: self.first_line, event: Event::Error(self.error) }).chain(self.held)
    }
}

/// A config warning starts in the same way, and goes on after the number.
fn file_and_line(text: &str) -> Option<(&str, u32)> {
    let (file, line) = text.strip_prefix("File ")?.rsplit_once(", line ")?;
    Some((file, line.parse().ok()?))
}
