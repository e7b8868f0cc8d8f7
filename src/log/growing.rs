//! An RPT that a server is still writing.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read};
use std::rc::Rc;

use super::lines::Lines;
use super::{LogError, ReadRecords, Reading, Record, rpt};

/// Is handed bytes as they come, and gives each record once it is whole.
pub struct GrowingLog {
    unread: Rc<RefCell<Unread>>,
    reader: rpt::Reader<'static>,
}

#[derive(Default)]
struct Unread {
    bytes: VecDeque<u8>,
    is_ended: bool,
}

struct Input(Rc<RefCell<Unread>>);

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut unread = self.0.borrow_mut();
        if unread.bytes.is_empty() && !unread.is_ended {
            return Err(ErrorKind::WouldBlock.into());
        }
        unread.bytes.read(buffer)
    }
}

impl GrowingLog {
    /// `head` is the start of the file, which shows its encoding. It must be appended like any other bytes.
    pub fn new(head: &[u8]) -> GrowingLog {
        let unread = Rc::<RefCell<Unread>>::default();
        // A first line may be caught between its carriage return and its line feed.
        let head = head.strip_suffix(b"\r").unwrap_or(head);
        let lines = Lines::new(head, Input(unread.clone()));
        GrowingLog { unread, reader: rpt::Reader::new(lines, Reading::ForVerdict) }
    }

    pub fn append(&mut self, bytes: &[u8]) {
        self.unread.borrow_mut().bytes.extend(bytes);
    }

    /// Nothing has come for a while, so a script error that might have gone on is given as it is.
    pub fn pause(&mut self) {
        self.reader.release_error();
    }

    /// No more will come.
    pub fn end(&mut self) {
        self.unread.borrow_mut().is_ended = true;
    }

    /// `None` until more is appended.
    pub fn next_record(&mut self) -> Result<Option<Record>, LogError> {
        match self.reader.next_record() {
            Err(LogError::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(None),
            other => other,
        }
    }
}
