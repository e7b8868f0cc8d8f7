//! Events that the mission has no line for, carried in an RPT as numbered parts of their JSON.

use crate::log::event::{JsonRecord, check_version};
use crate::log::{LogError, RECORD_BYTES_MAX, Record, text};

pub const TAG: &str = "WASPREPLAY|";
const VERSION: u32 = 1;
/// With tag, quotes and timestamp, a part stays under the engine's line limit.
const PART_BYTES_MAX: usize = 860;

pub fn lines(json: &str) -> Vec<String> {
    let mut parts = Vec::new();
    let mut rest = json;
    while !rest.is_empty() {
        let (part, after) = rest.split_at(rest.floor_char_boundary(PART_BYTES_MAX));
        parts.push(part);
        rest = after;
    }
    (1..).zip(&parts).map(|(number, part)| format!("\"{TAG}v{VERSION}|{number}/{}|{part}\"", parts.len())).collect()
}

/// The parts of one event so far.
#[derive(Default)]
pub struct Parts {
    first_line: u64,
    taken: usize,
    json: String,
}

impl Parts {
    /// The line of an event that lacks its last parts.
    pub fn unfinished(&self) -> Option<u64> {
        (self.taken > 0).then_some(self.first_line)
    }

    /// Takes what follows the tag. Later steps build on this one, so damage ends the replay.
    pub fn take(&mut self, line: u64, fields: &str) -> Result<Option<Record>, LogError> {
        let damaged = |cause: &str| LogError::at(line, format!("a WASPREPLAY line is damaged: {cause}"));
        let (version, rest) = fields.split_once('|').ok_or_else(|| damaged("it has no version"))?;
        let version = version.strip_prefix('v').and_then(|number| number.parse().ok());
        check_version(version.unwrap_or(0), VERSION).map_err(|cause| LogError::at(line, cause))?;
        let (number, count, part) = numbered(rest).ok_or_else(|| damaged("it has no part number"))?;
        if number != self.taken + 1 {
            return Err(damaged(&format!("expected part {}, found part {number}", self.taken + 1)));
        }
        if self.json.len() + part.len() > RECORD_BYTES_MAX {
            return Err(damaged("its event is too large"));
        }
        if number == 1 {
            self.first_line = line;
        }
        self.taken = number;
        self.json.push_str(part);
        if number < count {
            return Ok(None);
        }
        let Parts { first_line, json, .. } = std::mem::take(self);
        let entry: JsonRecord = text::parse_lone(first_line, &json)?;
        Ok(entry.event.map(|event| Record { line: entry.line.unwrap_or(first_line), event }))
    }
}

fn numbered(fields: &str) -> Option<(usize, usize, &str)> {
    let (numbers, part) = fields.split_once('|')?;
    let (number, count) = numbers.split_once('/')?;
    Some((number.parse().ok()?, count.parse().ok()?, part))
}
