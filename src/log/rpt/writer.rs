//! Writes an RPT: as the server would wherever that reads back the same, and embedded elsewhere.

use std::io::Write;

use super::error_block::{EXPRESSION, POSITION};
use super::reader::Picker;
use super::{SERVER_START, embedded};
use crate::log::lines::Line;
use crate::log::{Event, LogError, Record, ScriptError, WriteRecords, text};

/// Blank lines keep an event on its original line. Past this many, it is embedded with its number.
const PADDING_LINES_MAX: u64 = 10_000;

pub struct Writer<W> {
    output: W,
    lines_written: u64,
}

impl<W: Write> Writer<W> {
    pub fn new(output: W) -> Writer<W> {
        Writer { output, lines_written: 0 }
    }
}

impl<W: Write> WriteRecords for Writer<W> {
    fn write(&mut self, record: &Record) -> Result<(), LogError> {
        let padding = record.line.checked_sub(self.lines_written + 1).filter(|&lines| lines <= PADDING_LINES_MAX);
        let native = native_lines(&record.event).filter(|lines| padding.is_some() && reads_back(lines, record));
        let padding = padding.unwrap_or(0);
        let lines = match native {
            Some(lines) => lines,
            None => embedded::lines(&text::to_json(record, self.lines_written + padding + 1)?),
        };
        self.lines_written += padding + lines.len() as u64;
        let mut all = std::iter::repeat_n("", padding as usize).chain(lines.iter().map(String::as_str));
        Ok(all.try_for_each(|line| write!(self.output, "{line}\r\n"))?)
    }
}

/// The lines that a server would write for the event, or else ours.
pub fn server_lines(event: &Event) -> Result<Vec<String>, LogError> {
    native_lines(event).map_or_else(|| Ok(embedded::lines(&crate::log::json::to_string(event)?)), Ok)
}

fn native_lines(event: &Event) -> Option<Vec<String>> {
    Some(match event {
        Event::Server(time) => vec![format!("{SERVER_START}  {time}")],
        Event::Log(logged) if logged.engine_message().is_some() => vec![logged.text.clone()],
        Event::Log(logged) => vec![format!("\"{}\"", logged.text)],
        // Without a message the block stays open, and a later line could be taken for part of it.
        Event::Error(error) if !error.message.is_empty() => error_lines(error),
        _ => return None,
    })
}

fn error_lines(ScriptError { message, position, expression, file, line }: &ScriptError) -> Vec<String> {
    let expression = if expression.is_empty() { position } else { expression };
    let mut lines =
        vec![format!("{EXPRESSION}{expression}>"), format!("  {POSITION}{position}>"), format!("  Error {message}")];
    if let (Some(file), Some(line)) = (file, line) {
        lines.push(format!("File {file}, line {line}"));
    }
    lines
}

fn reads_back(lines: &[String], record: &Record) -> bool {
    let mut picker = Picker::default();
    let is_read = (record.line..).zip(lines).all(|(number, text)| {
        !text.contains(['\n', '\r', '\0', '\x1A']) && picker.take(&Line::whole(number, text.as_bytes())).is_ok()
    });
    picker.finish();
    is_read && picker.ready.iter().eq([record])
}
