//! The text form: JSON Lines, with comments, and with objects that may span or share lines.

use serde::de::DeserializeOwned;
use std::collections::VecDeque;
use std::io::{Read, Write};

use super::event::{JsonRecord, VERSION, VERSION_KEY, Written};
use super::lines::Lines;
use super::{LogError, RECORD_BYTES_MAX, ReadRecords, Record, WriteRecords, json, peek};
use crate::encoding::decode_line;

/// The nesting that every form accepts. Real replays stay under 8.
pub const DEPTH_MAX: usize = 64;

/// Whether a file that starts so is a text replay. A stray brace in an RPT has no key after it.
pub fn begins(head: &str) -> bool {
    let mut lines = head.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty() && !is_comment(line));
    let Some(rest) = lines.next().and_then(|line| line.strip_prefix('{')) else { return false };
    let next = Some(rest.trim_start()).filter(|rest| !rest.is_empty()).or_else(|| lines.next());
    next.is_none_or(|next| {
        let after_word = next.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '-');
        next.starts_with(['"', '\'', '\u{201C}', '}']) || after_word.starts_with(':')
    })
}

fn is_comment(text: &str) -> bool {
    text.starts_with('#') || text.starts_with("//")
}

/// The JSON objects of a file, each with the line on which it starts.
pub struct Objects<'a> {
    lines: Lines<'a>,
    complete: VecDeque<(u64, String)>,
    /// The object being read, and its first line.
    open: (u64, String),
    depth: usize,
}

impl<'a> Objects<'a> {
    pub fn new(input: impl Read + 'a) -> Result<Objects<'a>, LogError> {
        let (head, input) = peek(input)?;
        Ok(Objects::over(Lines::new(&head, input)))
    }

    pub(super) fn over(lines: Lines<'a>) -> Objects<'a> {
        Objects { lines, complete: VecDeque::new(), open: (0, String::new()), depth: 0 }
    }

    pub fn read<T: DeserializeOwned>(&mut self) -> Result<Option<(u64, T)>, LogError> {
        while self.complete.is_empty() && self.scan_line()? {}
        let Some((line, text)) = self.complete.pop_front() else { return Ok(None) };
        Ok(Some((line, parse(line, &text)?)))
    }

    /// Says whether there was a line.
    fn scan_line(&mut self) -> Result<bool, LogError> {
        let Some(line) = self.lines.next()? else {
            let cause = "the file ends inside this object: it is truncated, or a closing bracket is missing";
            return if self.depth == 0 { Ok(false) } else { Err(self.unclosed(cause)) };
        };
        let number = line.number;
        let text = decode_line(line.bytes);
        let mut from = 0;
        let mut to = text.len();
        let mut in_string = false;
        let mut is_escaped = false;
        for (at, c) in text.char_indices() {
            match c {
                _ if in_string => {
                    in_string = is_escaped || c != '"';
                    is_escaped = !is_escaped && c == '\\';
                }
                '#' | '/' if is_comment(&text[at..]) => {
                    to = at;
                    break;
                }
                '{' if self.depth == 0 => {
                    from = at;
                    self.open.0 = number;
                    self.depth = 1;
                }
                _ if self.depth == 0 && (c.is_whitespace() || c == ',') => {}
                _ if self.depth == 0 => {
                    let cause = format!("found {c:?} where an object should start with '{{', or a comment with '#'");
                    return Err(LogError::at(number, cause));
                }
                '"' => in_string = true,
                '{' | '[' if self.depth == DEPTH_MAX => {
                    return Err(LogError::at(number, format!("brackets nest deeper than {DEPTH_MAX}")));
                }
                '{' | '[' => self.depth += 1,
                '}' | ']' => {
                    self.depth -= 1;
                    if self.depth == 0 {
                        self.open.1.push_str(&text[from..=at]);
                        self.complete.push_back(std::mem::take(&mut self.open));
                    }
                }
                _ => {}
            }
        }
        if self.depth > 0 {
            self.open.1.push_str(&text[from..to]);
            self.open.1.push_str(if in_string && !line.is_ended { "" } else { "\n" });
        }
        if self.open.1.len() > RECORD_BYTES_MAX {
            return Err(self.unclosed(&format!("the object is larger than {} MiB", RECORD_BYTES_MAX >> 20)));
        }
        Ok(true)
    }

    /// A missing bracket shows as a syntax error further down, which is the better place to name.
    fn unclosed(&self, cause: &str) -> LogError {
        let (line, text) = &self.open;
        match serde_json::from_str::<serde::de::IgnoredAny>(text) {
            Err(error) if !error.is_eof() => located(*line, &error),
            _ => LogError::at(*line, cause),
        }
    }
}

fn parse<T: DeserializeOwned>(line: u64, text: &str) -> Result<T, LogError> {
    serde_json::from_str(text).map_err(|error| located(line, &error))
}

/// Parses one object that did not come through [`Objects`], under the same limit on nesting.
pub(super) fn parse_lone<T: DeserializeOwned>(line: u64, text: &str) -> Result<T, LogError> {
    fn depth(json: &serde_json::Value) -> usize {
        match json {
            serde_json::Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
            serde_json::Value::Object(entries) => 1 + entries.values().map(depth).max().unwrap_or(0),
            _ => 0,
        }
    }
    if text.matches(['[', '{']).count() > DEPTH_MAX && depth(&parse(line, text)?) > DEPTH_MAX {
        return Err(LogError::at(line, format!("brackets nest deeper than {DEPTH_MAX}")));
    }
    parse(line, text)
}

fn located(first_line: u64, error: &serde_json::Error) -> LogError {
    let lines_down = error.line().saturating_sub(1) as u64;
    let start =
        if lines_down > 0 { format!(", in the object that starts on line {first_line}") } else { String::new() };
    LogError::at(first_line + lines_down, format!("{} (column {}{start})", json::cause(error), error.column()))
}

impl ReadRecords for Objects<'_> {
    fn next_record(&mut self) -> Result<Option<Record>, LogError> {
        while let Some((here, JsonRecord { line, event })) = self.read()? {
            if let Some(event) = event {
                return Ok(Some(Record { line: line.unwrap_or(here), event }));
            }
        }
        Ok(None)
    }
}

/// The record as JSON, for writing on line `here`.
pub(super) fn to_json(record: &Record, here: u64) -> Result<String, LogError> {
    let text = json::to_string(&Written(&record.event, Some(record.line).filter(|&line| line != here)))?;
    if text.len() > RECORD_BYTES_MAX {
        return Err(LogError::at(record.line, format!("the event is larger than {} MiB", RECORD_BYTES_MAX >> 20)));
    }
    Ok(text)
}

pub struct Writer<W> {
    output: W,
    lines_written: u64,
}

impl<W: Write> Writer<W> {
    pub fn new(mut output: W) -> Result<Writer<W>, LogError> {
        writeln!(output, "{{\"{VERSION_KEY}\":{VERSION}}}")?;
        Ok(Writer { output, lines_written: 1 })
    }
}

impl<W: Write> WriteRecords for Writer<W> {
    fn write(&mut self, record: &Record) -> Result<(), LogError> {
        self.lines_written += 1;
        Ok(writeln!(self.output, "{}", to_json(record, self.lines_written)?)?)
    }
}
