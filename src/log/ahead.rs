//! Reads a log on a thread of its own, so that unpacking and splitting it go on while its matches are played.

use std::sync::mpsc::{self, SyncSender};

use super::{Event, LogError, Reader, Record};

/// Small enough to stay in a core's cache, and to bound the memory.
const BATCH_BYTES: usize = 64 << 10;
const BATCHES_WAITING: usize = 4;
/// What a line counts for beside its text.
const EVENT_BYTES: usize = 100;
/// What any other event counts for. A world can be large, so it fills a batch alone.
const STEP_BYTES: usize = 4 << 10;

type Batch = Vec<Result<Record, LogError>>;

/// The records of a log that is read ahead.
pub type Records<'a> = &'a mut dyn Iterator<Item = Result<Record, LogError>>;

pub struct Sink(SyncSender<Batch>);

impl Sink {
    /// Returns early if nobody wants the rest.
    pub fn send_all(&self, reader: Reader<'_>) {
        let mut batch = Batch::new();
        let mut bytes = 0;
        for record in reader {
            bytes += match record.as_ref().map(|record| &record.event) {
                Ok(Event::Log(logged)) => EVENT_BYTES + logged.text.len(),
                Ok(Event::Error(error)) => EVENT_BYTES + error.message.len() + error.position.len(),
                Ok(Event::World(_)) => BATCH_BYTES,
                _ => STEP_BYTES,
            };
            batch.push(record);
            if bytes >= BATCH_BYTES {
                let next = Batch::with_capacity(batch.len());
                if self.0.send(std::mem::replace(&mut batch, next)).is_err() {
                    return;
                }
                bytes = 0;
            }
        }
        self.0.send(batch).ok();
    }
}

/// `read` opens the log and sends its records, and `work` gets them. An error of `read` comes as the last record.
pub fn read_ahead<T>(
    read: impl FnOnce(&Sink) -> Result<(), LogError> + Send,
    work: impl FnOnce(Records<'_>) -> T,
) -> T {
    let (sender, receiver) = mpsc::sync_channel(BATCHES_WAITING);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let sink = Sink(sender);
            if let Err(error) = read(&sink) {
                sink.0.send(vec![Err(error)]).ok();
            }
        });
        work(&mut receiver.into_iter().flatten())
    })
}
