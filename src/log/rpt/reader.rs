//! Picks the events out of an RPT's lines.

use std::collections::VecDeque;

use super::error_block::{EXPRESSION, ErrorBlock, Fit};
use super::{SERVER_START, embedded, repair, stamp};
use crate::encoding::decode_line;
use crate::log::lines::{Line, Lines};
use crate::log::telemetry::Kind;
use crate::log::{Cut, Event, LogError, LogLine, ReadRecords, Reading, Record, engine, telemetry};

/// The engine cuts a line here, timestamp included.
const ENGINE_LINE_BYTES: usize = 1023;

pub struct Reader<'a> {
    lines: Lines<'a>,
    picker: Picker,
    is_at_end: bool,
}

impl<'a> Reader<'a> {
    pub fn new(lines: Lines<'a>, reading: Reading) -> Reader<'a> {
        Reader { lines, picker: Picker { reading, ..Picker::default() }, is_at_end: false }
    }

    /// For a file that has stopped growing. An error without a file has no last line that would end it.
    pub fn release_error(&mut self) {
        if self.picker.block.as_ref().is_some_and(ErrorBlock::has_message) {
            self.picker.close_block();
        }
    }
}

impl ReadRecords for Reader<'_> {
    fn next_record(&mut self) -> Result<Option<Record>, LogError> {
        while self.picker.ready.is_empty() && !self.is_at_end {
            let Some(line) = self.lines.next()? else {
                self.is_at_end = true;
                self.picker.finish();
                break;
            };
            let Some(logged) = self.picker.take_or_give(&line)? else { continue };
            let record = Record { line: line.number, event: Event::Log(logged) };
            if self.picker.ready.is_empty() {
                self.picker.has_given = true;
                return Ok(Some(record));
            }
            self.picker.ready.push_back(record);
        }
        self.picker.has_given |= !self.picker.ready.is_empty();
        Ok(self.picker.ready.pop_front())
    }
}

#[derive(Default)]
pub(super) struct Picker {
    pub ready: VecDeque<Record>,
    reading: Reading,
    block: Option<ErrorBlock>,
    /// The block's first line had a prefix, so its other lines have one too.
    is_block_repaired: bool,
    parts: embedded::Parts,
    /// Stands for a log that has timestamps and nothing else of interest: it is still a log.
    first_stamped: Option<Record>,
    has_given: bool,
}

impl Picker {
    pub fn take(&mut self, line: &Line<'_>) -> Result<(), LogError> {
        let logged = self.take_or_give(line)?;
        self.queue(line, logged);
        Ok(())
    }

    fn queue(&mut self, line: &Line<'_>, logged: Option<LogLine>) {
        self.ready.extend(logged.map(|logged| Record { line: line.number, event: Event::Log(logged) }));
    }

    /// Nearly every event is a line of telemetry. That is given back, so that it can skip an empty queue.
    #[inline(always)]
    fn take_or_give(&mut self, line: &Line<'_>) -> Result<Option<LogLine>, LogError> {
        let stamped = stamp::strip(line.bytes);
        let payload = stamped.unwrap_or(line.bytes).trim_ascii();
        if self.has_given && self.block.is_none() && line.gap.is_none() && engine::is_harmless_warning(payload) {
            return Ok(None);
        }
        if self.reading != Reading::Unrepaired {
            if let Some(gap) = line.gap.filter(|&gap| starts_afresh(&line.bytes[gap..])) {
                return self.take_broken(line, gap).map(|()| None);
            }
            if !line.is_known_ascii
                && let Some(spaced) = repair::with_plain_spaces(line.bytes).filter(|_| !is_embedded(payload))
            {
                return self.take_respaced(line, &spaced).map(|()| None);
            }
            if let Some(lines) = self.repaired(line, payload) {
                return self.take_repaired(line, &lines).map(|()| None);
            }
        }
        let logged = self.pick(line, payload)?;
        if stamped.is_some() && !self.has_given && self.first_stamped.is_none() {
            let logged = LogLine { text: decode_line(payload).into_owned(), cut: None };
            self.first_stamped = Some(Record { line: line.number, event: Event::Log(logged) });
        }
        Ok(logged)
    }

    /// A crash cut the line, and the next start of the server wrote on after the zeros.
    #[cold]
    fn take_broken(&mut self, line: &Line<'_>, gap: usize) -> Result<(), LogError> {
        let (before, after) = line.bytes.split_at(gap);
        self.take(&Line::whole(line.number, before))?;
        self.take(&Line { bytes: after, gap: None, ..*line })
    }

    #[cold]
    fn take_respaced(&mut self, line: &Line<'_>, text: &str) -> Result<(), LogError> {
        self.take(&Line { bytes: text.as_bytes(), gap: None, ..*line })
    }

    #[inline(always)]
    fn repaired(&self, line: &Line<'_>, payload: &[u8]) -> Option<Vec<String>> {
        match &self.block {
            None if line.bytes.len() == ENGINE_LINE_BYTES && is_telemetry(payload) => None,
            None => repair::lines_in(payload),
            Some(_) if self.is_block_repaired => {
                repair::lines_in(payload).or_else(|| Some(vec![repair::error_line(payload)?]))
            }
            // Before its message, the block quotes script text.
            Some(block) => block.has_message().then(|| repair::lines_in(payload))?,
        }
    }

    #[cold]
    fn take_repaired(&mut self, line: &Line<'_>, repaired: &[String]) -> Result<(), LogError> {
        for text in repaired {
            let line = Line { bytes: text.as_bytes(), gap: None, ..*line };
            let logged = self.pick(&line, line.bytes)?;
            self.queue(&line, logged);
            self.is_block_repaired |= text.starts_with(EXPRESSION);
        }
        Ok(())
    }

    #[inline(always)]
    fn pick(&mut self, line: &Line<'_>, payload: &[u8]) -> Result<Option<LogLine>, LogError> {
        if self.block.is_some() && self.take_into_block(line, payload) {
            return Ok(None);
        }
        let kind = telemetry::kind_of(payload.strip_prefix(b"\"").unwrap_or(payload));
        if kind == Some(Kind::Unread) && self.reading == Reading::ForVerdict && self.has_given {
            return Ok(None);
        }
        if is_embedded(payload) {
            self.take_embedded(line, payload)?;
        } else if kind.is_some() {
            return Ok(Some(unquoted(line, payload)));
        } else if payload.starts_with(EXPRESSION.as_bytes()) {
            self.block = ErrorBlock::open(line.number, payload);
        } else if let Some(event) = engine_event(payload) {
            self.ready.push_back(Record { line: line.number, event });
        }
        Ok(None)
    }

    /// Says whether the line belonged to the open block.
    fn take_into_block(&mut self, line: &Line<'_>, payload: &[u8]) -> bool {
        let Some(block) = &mut self.block else { return false };
        match block.take_line(line.number, payload) {
            Fit::Own => true,
            Fit::Excerpt if !is_embedded(payload) => {
                let logged = is_telemetry(payload).then(|| Event::Log(unquoted(line, payload)));
                if let Some(event) = logged.or_else(|| engine_event(payload)) {
                    block.hold(Record { line: line.number, event });
                }
                true
            }
            Fit::Last => {
                self.close_block();
                true
            }
            Fit::Excerpt | Fit::After => {
                self.close_block();
                false
            }
        }
    }

    fn take_embedded(&mut self, line: &Line<'_>, payload: &[u8]) -> Result<(), LogError> {
        let LogLine { text, cut } = unquoted(line, payload);
        match cut {
            None => self.ready.extend(self.parts.take(line.number, &text[embedded::TAG.len()..])?),
            Some(Cut::MidFile) => return Err(LogError::at(line.number, "a WASPREPLAY line is cut short")),
            Some(Cut::EndOfFile) => self.end_in_mid_event(line.number),
        }
        Ok(())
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
        self.is_block_repaired = false;
        self.ready.extend(self.block.take().into_iter().flat_map(ErrorBlock::close));
    }

    fn end_in_mid_event(&mut self, line: u64) {
        self.parts = embedded::Parts::default();
        let event = Event::Log(LogLine { text: embedded::TAG.into(), cut: Some(Cut::EndOfFile) });
        self.ready.push_back(Record { line, event });
    }
}

/// Whether these bytes are the start of a line, rather than the rest of one.
fn starts_afresh(bytes: &[u8]) -> bool {
    let payload = stamp::strip(bytes).unwrap_or(bytes).trim_ascii();
    let is_logged = payload.starts_with(b"\"") && is_telemetry(payload);
    is_logged || payload.starts_with(EXPRESSION.as_bytes()) || engine_event(payload).is_some()
}

#[inline]
fn is_embedded(payload: &[u8]) -> bool {
    payload.strip_prefix(b"\"").is_some_and(|text| text.starts_with(embedded::TAG.as_bytes()))
}

#[inline]
fn is_telemetry(payload: &[u8]) -> bool {
    telemetry::is_kept(payload.strip_prefix(b"\"").unwrap_or(payload))
}

#[inline]
fn engine_event(payload: &[u8]) -> Option<Event> {
    if let Some(time) = payload.strip_prefix(SERVER_START.as_bytes()) {
        return Some(Event::Server(decode_line(time).trim().to_owned()));
    }
    if !engine::may_start_message(payload) {
        return None;
    }
    let text = engine::kept_text(&decode_line(payload))?;
    Some(Event::Log(LogLine { text, cut: None }))
}

/// Only the outer pair of quotes is the engine's: inner ones are not doubled.
#[inline]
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
    let cut = if line.is_ended { Cut::MidFile } else { Cut::EndOfFile };
    LogLine { text, cut: (!is_whole).then_some(cut) }
}
