//! The lines in which the engine reports one script error.

use crate::encoding::decode_line;
use crate::log::{Event, Record, ScriptError};

pub const EXPRESSION: &str = "Error in expression <";
pub const POSITION: &str = "Error position: <";
/// An excerpt has about 80 characters, and each of them can be a line end.
const EXCERPT_LINES_MAX: u64 = 200;
const EXCERPT_BYTES_MAX: usize = 300;

pub struct ErrorBlock {
    first_line: u64,
    /// The last line that was one of the block's own, and no part of an excerpt.
    head_line: u64,
    error: ScriptError,
    has_position: bool,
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
        // Some tools put the whole error on one line.
        let (expression, message) = excerpt.rsplit_once(">: ").unwrap_or((&excerpt, ""));
        Some(ErrorBlock {
            first_line: line,
            head_line: line,
            error: ScriptError { message: message.into(), expression: expression.into(), ..ScriptError::default() },
            has_position: false,
            has_message: false,
            may_be_closed: excerpt.ends_with('>'),
            held: Vec::new(),
        })
    }

    pub fn has_message(&self) -> bool {
        self.has_message
    }

    pub fn take_line(&mut self, line: u64, payload: &[u8]) -> Fit {
        let text = decode_line(payload);
        if let Some((file, number)) = file_and_line(&text).filter(|_| self.may_be_closed || line == self.head_line + 1)
        {
            self.error.file = Some(file.to_owned());
            self.error.line = Some(number);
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
            self.has_position = true;
            self.may_be_closed = position.ends_with('>');
        } else if let Some(message) = text.strip_prefix("Error ").filter(|_| self.may_be_closed) {
            self.error.message = message.to_owned();
            self.has_message = true;
        } else {
            self.extend_expression(&text);
            self.may_be_closed = text.ends_with('>');
            return Fit::Excerpt;
        }
        self.head_line = line;
        self.held.clear();
        Fit::Own
    }

    fn extend_expression(&mut self, text: &str) {
        // A block with no closing bracket would take in all that follows it.
        let is_open = !self.has_position && self.error.message.is_empty();
        if is_open && self.error.expression.len() + text.len() < EXCERPT_BYTES_MAX {
            self.error.expression.push(' ');
            self.error.expression.push_str(text);
        }
    }

    pub fn hold(&mut self, record: Record) {
        self.held.push(record);
    }

    pub fn close(self) -> impl Iterator<Item = Record> {
        let mut error = self.error;
        let expression = error.expression.strip_suffix('>').unwrap_or(&error.expression).trim();
        let says_more = error.file.as_deref().is_none_or(str::is_empty) && expression != error.position;
        error.expression = if says_more { expression.into() } else { String::new() };
        std::iter::once(Record { line: self.first_line, event: Event::Error(error) }).chain(self.held)
    }
}

/// A config warning starts in the same way, and goes on after the number.
fn file_and_line(text: &str) -> Option<(&str, u32)> {
    let (file, line) = text.strip_prefix("File ")?.rsplit_once(", line ")?;
    Some((file, line.parse().ok()?))
}
