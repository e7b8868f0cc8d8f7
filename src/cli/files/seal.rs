//! The last line of an RPT that `convert` wrote. Its other lines may all be a server's, so nothing else tells the two
//! apart. The line holds a checksum, so a file that was edited or joined with another no longer counts as ours.

use flate2::{CrcReader, CrcWriter};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use crate::cli::Failure;

const PREFIX: &str = "Converted by wasp-replay, checksum ";

fn seal(checksum: u32) -> String {
    format!("{PREFIX}{checksum:08x}\r\n")
}

/// Writes what `fill` writes, and then the seal.
pub fn sealed(output: &mut dyn Write, fill: impl FnOnce(&mut dyn Write) -> Result<(), Failure>) -> Result<(), Failure> {
    let mut summed = CrcWriter::new(output);
    fill(&mut summed)?;
    let last_line = seal(summed.crc().sum());
    Ok(summed.write_all(last_line.as_bytes())?)
}

pub fn is_sealed(file: &mut File) -> io::Result<bool> {
    let Some(body_bytes) = file.metadata()?.len().checked_sub(seal(0).len() as u64) else { return Ok(false) };
    let mut last_line = Vec::new();
    file.seek(SeekFrom::Start(body_bytes))?;
    file.read_to_end(&mut last_line)?;
    if !last_line.starts_with(PREFIX.as_bytes()) {
        return Ok(false);
    }
    file.rewind()?;
    let mut body = CrcReader::new(file.take(body_bytes));
    io::copy(&mut body, &mut io::sink())?;
    Ok(last_line == seal(body.crc().sum()).as_bytes())
}
