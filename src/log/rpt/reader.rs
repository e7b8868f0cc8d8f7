//! Picks the events out of an RPT's lines.

use std::collections::VecDeque;

use super::error_block::{EXPRESSION, ErrorBlock, Fit};
use super::{SERVER_START, embedded, stamp};
use crate::encoding::decode_line;
use crate::log::lines::{Line, Lines};
use crate::log::{Cut, Event, LogError, LogLine, ReadRecords, Record, telemetry};

/// The engine cuts a line here, timestamp included.
const ENGINE_LINE_BYTES: usize = 1023;

pub struct Reader<'a> {
    lines: Lines<'a>,
    picker: Picker,
    is_at_end: bool,
}

impl<'a> Reader<'a> {
    pub fn new(lines: Lines<'a>) -> Reader<'a> {
        Reader { lines, picker: Picker::default(), is_at_end: false }
    }
}

impl ReadRecords for Reader<'_> {
    fn next_record(&mut self) -> Result<Option<Record>, LogError> {
        while self.picker.ready.is_empty() && !self.is_at_end {
            match self.lines.next()? {
                Some(line) => {
                    let Some(logged) = self.picker.take_or_give(&line)? else { continue };
                    if self.picker.ready.is_empty() {
                        self.picker.has_given = true;
                        return Ok(Some(Record { line: line.number, event: Event::Log(logged) }));
                    }
                    self.picker.ready.push_back(Record { line: line.number, event: Event::Log(logged) });
                }
                None => {
                    self.is_at_end = true;
                    self.picker.finish();
                }
            }
        }
        self.picker.has_given |= !self.picker.ready.is_empty();
        Ok(self.picker.ready.pop_front())
    }
}

#[derive(Default)]
pub(super) struct Picker {
    pub ready: VecDeque<Record>,
    block: Option<ErrorBlock>,
    parts: embedded::Parts,
    /// Stands for a log that has timestamps and nothing else of interest: it is still a log.
    first_stamped: Option<Record>,
    has_given: bool,
}

impl Picker {
    pub fn take(&mut self, line: &Line<'_>) -> Result<(), LogError> {
        let logged = self.take_or_give(line)?;
        self.ready.extend(logged.map(|logged| Record { line: line.number, event: Event::Log(logged) }));
        Ok(())
    }

    /// Nearly every event is a line of telemetry. That is given back, so that it can skip an empty queue.
    #[inline(always)]
    fn take_or_give(&mut self, line: &Line<'_>) -> Result<Option<LogLine>, LogError> {
        let stamped = stamp::strip(line.bytes);
        let payload = stamped.unwrap_or(line.bytes).trim_ascii();
        if let Some(block) = &mut self.block {
            match block.take_line(line.number, payload) {
                Fit::Own => return Ok(None),
                Fit::Excerpt if !is_embedded(payload) => {
                    event_of(line, payload)
                        .into_iter()
                        .for_each(|event| block.hold(Record { line: line.number, event }));
                    return Ok(None);
                }
                Fit::Last => {
                    self.close_block();
                    return Ok(None);
                }
                Fit::Excerpt | Fit::After => self.close_block(),
            }
        }
        if payload.starts_with(EXPRESSION.as_bytes()) {
            self.block = ErrorBlock::open(line.number, payload);
        }
        if is_embedded(payload) {
            let LogLine { text, cut } = unquoted(line, payload);
            match cut {
                None => self.ready.extend(self.parts.take(line.number, &text[embedded::TAG.len()..])?),
                Some(Cut::MidFile) => return Err(LogError::at(line.number, "a WASPREPLAY line is cut short")),
                Some(Cut::EndOfFile) => self.end_in_mid_event(line.number),
            }
        } else if is_telemetry(payload) {
            return Ok(Some(unquoted(line, payload)));
        } else if let Some(event) = server_start(payload) {
            self.ready.push_back(Record { line: line.number, event });
        } else if stamped.is_some() && self.first_stamped.is_none() {
            let text = decode_line(payload).into_owned();
            self.first_stamped = Some(Record { line: line.number, event: Event::Log(LogLine { text, cut: None }) });
        }
        Ok(None)
    }

    pub fn finish(&mut self) {
        self.close_block();
        if let Some(line) = self.parts.unfinished() {
            self.end_in_mid_event(line);
        }
        if !self.has_given && self.ready.is_empty() {
            self.ready.extend(self.first_stamped.take());
        }
    }

    fn close_block(&mut self) {
        self.ready.extend(self.block.take().into_iter().flat_map(ErrorBlock::close));
    }

    fn end_in_mid_event(&mut self, line: u64) {
        self.parts = embedded::Parts::default();
        let event = Event::Log(LogLine { text: embedded::TAG.into(), cut: Some(Cut::EndOfFile) });
        self.ready.push_back(Record { line, event });
    }
}

fn is_embedded(payload: &[u8]) -> bool {
    payload.strip_prefix(b"\"").is_some_and(|text| text.starts_with(embedded::TAG.as_bytes()))
}

fn is_telemetry(payload: &[u8]) -> bool {
    telemetry::is_kept(payload.strip_prefix(b"\"").unwrap_or(payload))
}

fn server_start(payload: &[u8]) -> Option<Event> {
    Some(Event::Server(decode_line(payload.strip_prefix(SERVER_START.as_bytes())?).trim().to_owned()))
}

fn event_of(line: &Line<'_>, payload: &[u8]) -> Option<Event> {
    if is_telemetry(payload) { Some(Event::Log(unquoted(line, payload))) } else { server_start(payload) }
}

/// Only the outer pair of quotes is the engine's: inner ones are not doubled.
fn unquoted(line: &Line<'_>, payload: &[u8]) -> LogLine {
    let inner = payload.strip_prefix(b"\"");
    let closed = inner.and_then(|inner| inner.strip_suffix(b"\""));
    let text = decode_line(closed.or(inner).unwrap_or(payload)).into_owned();
    let is_whole = match inner {
        _ if line.bytes.len() == ENGINE_LINE_BYTES => false,
        Some(_) => closed.is_some(),
        // Nothing marks the end of an unquoted line but that it makes sense.
        None => line.is_ended || telemetry::parse(&text).is_ok(),
    };
    LogLine { text, cut: (!is_whole).then_some(if line.is_ended { Cut::MidFile } else { Cut::EndOfFile }) }
}
