//! The binary form: checksummed, deflated blocks of bincode. `docs/formats.md` gives the bytes.

mod tokens;

use bincode::config::{Config, standard};
use serde::Deserialize;
use std::io::{ErrorKind, Read, Write};

use super::event::{JsonRecord, Written, check_version};
use super::{LogError, RECORD_BYTES_MAX, ReadRecords, Record, WriteRecords};
use tokens::{Block, BlockBuilder, Cursor};

/// The line ends show a transfer in text mode.
const MAGIC: &[u8; 8] = b"\x89WASP\r\n\x1A";
const VERSION: u32 = 1;
const BLOCK_TOKENS: usize = 1 << 17;
/// Room for a nearly full block and the largest record.
const BLOCK_BYTES_MAX: usize = 4 * RECORD_BYTES_MAX;

fn config() -> impl Config {
    standard().with_limit::<{ 4 * BLOCK_BYTES_MAX }>()
}

pub fn begins(head: &[u8]) -> bool {
    head.iter().zip(&MAGIC[..5]).all(|(found, expected)| found == expected)
}

pub struct Reader<R> {
    input: R,
    offset: u64,
    /// Runs over the whole file, so that a block that is missing or out of place shows too.
    checksum: crc32fast::Hasher,
    block: Block,
    block_offset: u64,
    records_read: usize,
    tokens_read: usize,
    line: u64,
}

impl<R: Read> Reader<R> {
    pub fn new(input: R) -> Result<Reader<R>, LogError> {
        let mut reader = Reader {
            input,
            offset: 0,
            checksum: crc32fast::Hasher::new(),
            block: Block::default(),
            block_offset: 0,
            records_read: 0,
            tokens_read: 0,
            line: 0,
        };
        if reader.bytes(MAGIC.len())? != MAGIC {
            return Err(reader.fault("the binary replay is damaged: its line ends were converted"));
        }
        check_version(reader.word()?, VERSION).map_err(|cause| LogError::Byte { offset: MAGIC.len() as u64, cause })?;
        Ok(reader)
    }

    fn fault(&self, cause: impl ToString) -> LogError {
        LogError::Byte { offset: self.block_offset, cause: cause.to_string() }
    }

    fn bytes(&mut self, count: usize) -> Result<Vec<u8>, LogError> {
        let mut bytes = Vec::new();
        self.offset += self.input.by_ref().take(count as u64).read_to_end(&mut bytes)? as u64;
        if bytes.len() < count {
            return Err(LogError::Byte { offset: self.offset, cause: "the binary replay is truncated".into() });
        }
        self.checksum.update(&bytes);
        Ok(bytes)
    }

    fn word(&mut self) -> Result<u32, LogError> {
        Ok(self.bytes(4)?.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)))
    }

    /// Says whether there was a block before the end mark.
    fn next_block(&mut self) -> Result<bool, LogError> {
        self.block_offset = self.offset;
        let length = self.word()? as usize;
        if length > BLOCK_BYTES_MAX {
            return Err(self.fault("the binary replay is damaged: this block claims an impossible length"));
        }
        let packed = self.bytes(length)?;
        // A CRC that takes in its own value falls to a constant, so the stored word stays out of it.
        let running = self.checksum.clone();
        if self.word()? != running.clone().finalize() {
            return Err(self.fault("the binary replay is damaged: this block's checksum is wrong"));
        }
        self.checksum = running;
        if length == 0 {
            return match self.input.read_exact(&mut [0]) {
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(false),
                _ => Err(self.fault("there are bytes after the end mark")),
            };
        }
        self.block = unpack(&packed).map_err(|cause| self.fault(format!("the block cannot be decoded: {cause}")))?;
        self.records_read = 0;
        self.tokens_read = 0;
        Ok(true)
    }
}

fn unpack(packed: &[u8]) -> Result<Block, String> {
    let bytes = miniz_oxide::inflate::decompress_to_vec_with_limit(packed, BLOCK_BYTES_MAX)
        .map_err(|error| error.to_string())?;
    let (block, length) = bincode::decode_from_slice(&bytes, config()).map_err(|error| error.to_string())?;
    if length == bytes.len() { Ok(block) } else { Err("it has bytes to spare".into()) }
}

impl<R: Read> ReadRecords for Reader<R> {
    fn next_record(&mut self) -> Result<Option<Record>, LogError> {
        while self.records_read == self.block.line_steps.len() {
            if !self.next_block()? {
                return Ok(None);
            }
        }
        self.line = self.line.wrapping_add_signed(self.block.line_steps[self.records_read]);
        self.records_read += 1;
        let mut cursor = Cursor::new(&self.block, self.tokens_read);
        let entry =
            JsonRecord::deserialize(&mut cursor).map_err(|error| self.fault(format!("a bad event: {error}")))?;
        self.tokens_read = cursor.at;
        let event = entry.event.ok_or_else(|| self.fault("a record holds no event"))?;
        Ok(Some(Record { line: self.line, event }))
    }
}

/// A whole, valid file around any bytes as its one block, for testing what lies behind the checksum.
pub fn file_of_block(block: &[u8]) -> Result<Vec<u8>, LogError> {
    let mut writer = Writer::new(Vec::new())?;
    writer.put_block(&miniz_oxide::deflate::compress_to_vec(block, 0))?;
    writer.finish()?;
    Ok(writer.output)
}

pub struct Writer<W> {
    output: W,
    checksum: crc32fast::Hasher,
    block: BlockBuilder,
    line: u64,
}

impl<W: Write> Writer<W> {
    pub fn new(output: W) -> Result<Writer<W>, LogError> {
        let mut writer = Writer { output, checksum: Default::default(), block: Default::default(), line: 0 };
        writer.put(&[MAGIC, &VERSION.to_le_bytes()[..]].concat())?;
        Ok(writer)
    }

    fn put(&mut self, bytes: &[u8]) -> Result<(), LogError> {
        self.checksum.update(bytes);
        Ok(self.output.write_all(bytes)?)
    }

    fn put_block(&mut self, packed: &[u8]) -> Result<(), LogError> {
        self.put(&(packed.len() as u32).to_le_bytes())?;
        self.put(packed)?;
        Ok(self.output.write_all(&self.checksum.clone().finalize().to_le_bytes())?)
    }

    fn flush_block(&mut self) -> Result<(), LogError> {
        let block = std::mem::take(&mut self.block).build();
        let bytes = bincode::encode_to_vec(&block, config()).map_err(|error| LogError::at(self.line, error))?;
        let packed = miniz_oxide::deflate::compress_to_vec(&bytes, 9);
        // The encoder ignores the limits, so only reading the block back shows that it keeps to them.
        unpack(&packed).map_err(|cause| LogError::at(self.line, format!("the event is too large: {cause}")))?;
        self.put_block(&packed)
    }
}

impl<W: Write> WriteRecords for Writer<W> {
    fn write(&mut self, record: &Record) -> Result<(), LogError> {
        let json =
            serde_json::to_value(Written(&record.event, None)).map_err(|error| LogError::at(record.line, error))?;
        self.block.push_record(record.line.wrapping_sub(self.line).cast_signed(), &json);
        self.line = record.line;
        if self.block.weight() >= BLOCK_TOKENS { self.flush_block() } else { Ok(()) }
    }

    fn finish(&mut self) -> Result<(), LogError> {
        if self.block.weight() > 0 {
            self.flush_block()?;
        }
        self.put_block(&[])
    }
}
