//! One event type in three forms: the server's RPT, JSON Lines, and a binary file.

mod ahead;
mod binary;
mod engine;
mod event;
mod growing;
pub mod json;
mod lines;
pub mod recording;
mod rpt;
mod telemetry;
mod text;

pub use ahead::{Records, read_ahead};
pub use binary::file_of_block as binary_file_of_block;
pub use engine::{EngineMessage, Host};
pub use event::{Cut, Event, LogLine, MatchStart, Record, ScriptError, check_version};
pub use growing::GrowingLog;
pub use rpt::server_lines;
pub use telemetry::{AssaultStep, Audit, Delegation, Handover, Source, Telemetry};
pub use text::Objects;

use flate2::read::MultiGzDecoder;
use std::io::{self, Read, Write};

use lines::Lines;

/// The most that one line, or one event in any form, may take.
const RECORD_BYTES_MAX: usize = 8 << 20;
/// The form and the encoding are told from this much of a file.
const HEAD_BYTES: u64 = 64 << 10;
const GZIP_START: &[u8] = b"\x1f\x8b";

/// Which lines of an RPT become events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reading {
    /// Telemetry that we do not read is kept too, so that a converted log loses nothing that a later release could use.
    #[default]
    Whole,
    ForVerdict,
    /// Without the lines that another program has dressed up. Snapshots of version 1 were taken so.
    Unrepaired,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Rpt,
    Text,
    Binary,
}

/// Names the place and the cause. The caller knows the file.
#[derive(Debug, thiserror::Error)]
pub enum LogError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("line {line}: {cause}")]
    Line { line: u64, cause: String },
    #[error("byte {offset}: {cause}")]
    Byte { offset: u64, cause: String },
    #[error("{0}")]
    File(&'static str),
    /// The file is empty, or something else than a log.
    #[error("{0}")]
    NoLog(&'static str),
}

impl LogError {
    pub fn at(line: u64, cause: impl ToString) -> LogError {
        LogError::Line { line, cause: cause.to_string() }
    }
}

trait ReadRecords {
    fn next_record(&mut self) -> Result<Option<Record>, LogError>;
}

pub trait WriteRecords {
    fn write(&mut self, record: &Record) -> Result<(), LogError>;

    /// Must follow the last record.
    fn finish(&mut self) -> Result<(), LogError> {
        Ok(())
    }
}

/// The records of a log in any form, as a stream. It ends at the first error.
pub struct Reader<'a> {
    records: Option<Box<dyn ReadRecords + 'a>>,
    /// What to say if the log ends now; `None` once it has given a record.
    if_barren: Option<&'static str>,
}

impl<'a> Reader<'a> {
    pub fn new(input: impl Read + 'a) -> Result<Reader<'a>, LogError> {
        Reader::with(input, Reading::Whole)
    }

    pub fn with(input: impl Read + 'a, reading: Reading) -> Result<Reader<'a>, LogError> {
        let (head, input) = peek(input)?;
        if !head.starts_with(GZIP_START) {
            return Reader::unpacked(&head, input, reading);
        }
        let (head, input) = peek(Gzip(MultiGzDecoder::new(input)))?;
        if head.get(257..262) == Some(b"ustar") {
            return Err(LogError::File("this is a tar archive: unpack it first"));
        }
        Reader::unpacked(&head, input, reading)
    }

    fn unpacked(head: &[u8], input: impl Read + 'a, reading: Reading) -> Result<Reader<'a>, LogError> {
        check_head(head)?;
        let (records, if_barren): (Box<dyn ReadRecords>, _) = if binary::begins(head) {
            (Box::new(binary::Reader::new(input)?), "the binary replay holds no event")
        } else if text::begins(&crate::encoding::decode_text(head)) {
            (Box::new(Objects::over(Lines::new(head, input))), "the text replay holds no event")
        } else {
            let cause = "this is no Arma server log and no replay: no line is a server header, a script error, \
                         WASP telemetry or a JSON event";
            (Box::new(rpt::Reader::new(Lines::new(head, input), reading)), cause)
        };
        Ok(Reader { records: Some(records), if_barren: Some(if_barren) })
    }
}

/// Says in its errors that the fault is in the packing.
struct Gzip<R>(MultiGzDecoder<R>);

impl<R: Read> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let explained = |error: io::Error| {
            io::Error::new(error.kind(), format!("this compressed archive is damaged or cut short: {error}"))
        };
        self.0.read(buffer).map_err(explained)
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Record, LogError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let if_barren = self.if_barren.take();
        let last = match self.records.as_mut()?.next_record() {
            Ok(Some(record)) => return Some(Ok(record)),
            Ok(None) => if_barren.map(LogError::NoLog),
            Err(error) => Some(error),
        };
        self.records = None;
        last.map(Err)
    }
}

pub fn writer<'a>(form: Form, output: impl Write + 'a) -> Result<Box<dyn WriteRecords + 'a>, LogError> {
    Ok(match form {
        Form::Rpt => Box::new(rpt::Writer::new(output)),
        Form::Text => Box::new(text::Writer::new(output)?),
        Form::Binary => Box::new(binary::Writer::new(output)?),
    })
}

/// The head of the input, and the whole of it again.
fn peek(mut input: impl Read) -> io::Result<(Vec<u8>, impl Read)> {
    let mut head = Vec::new();
    input.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok((head.clone(), io::Cursor::new(head).chain(input)))
}

fn check_head(head: &[u8]) -> Result<(), LogError> {
    const ARCHIVES: [&[u8]; 7] =
        [b"PK\x03\x04", GZIP_START, b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd", b"BZh9", b"\xfd7zXZ"];
    if head.is_empty() {
        Err(LogError::NoLog("the file is empty"))
    } else if ARCHIVES.iter().any(|magic| head.starts_with(magic)) {
        Err(LogError::File("this is a compressed archive: unpack it first"))
    } else {
        Ok(())
    }
}
