//! Numbered lines, put together into records: `WASPREC|v1|NUMBER|PART/PARTS|TEXT|end`.

use crate::log::{LogLine, RECORD_BYTES_MAX, check_version};

pub const TAG: &str = "WASPREC|";
const VERSION: u32 = 1;
const END_MARK: &str = "|end";

pub struct Numbered<'a> {
    pub number: u64,
    part: u32,
    parts: u32,
    text: &'a str,
}

impl Numbered<'_> {
    pub fn read(logged: &LogLine) -> Result<Numbered<'_>, String> {
        let mut fields = logged.text.strip_suffix(END_MARK).unwrap_or(&logged.text).splitn(5, '|').skip(1);
        let version = fields.next().and_then(|field| field.strip_prefix('v')?.parse().ok());
        check_version(version.ok_or("it has no version")?, VERSION)?;
        if !logged.text.ends_with(END_MARK) {
            return Err("the line is cut short".into());
        }
        let mut numbered = || {
            let number = fields.next()?.parse::<f32>().ok().filter(|number| (1.0..1e9).contains(number))? as u64;
            let (part, parts) = fields.next()?.split_once('/')?;
            Some(Numbered { number, part: part.parse().ok()?, parts: parts.parse().ok()?, text: fields.next()? })
        };
        numbered().filter(|it| (1..=it.parts).contains(&it.part)).ok_or_else(|| "it is not numbered".into())
    }
}

/// The record that is being put together.
#[derive(Default)]
pub struct Lines {
    first_line: u64,
    taken: u32,
    text: String,
}

impl Lines {
    /// Gives a record and its first line, once it is whole. The rest of one whose start is lost is passed over.
    pub fn take(&mut self, line: u64, numbered: &Numbered<'_>) -> Result<Option<(u64, String)>, &'static str> {
        if numbered.part != self.taken + 1 {
            let was_begun = std::mem::take(self).taken > 0;
            return if was_begun { Err("its part number does not follow the last") } else { Ok(None) };
        }
        if self.text.len() + numbered.text.len() > RECORD_BYTES_MAX {
            *self = Lines::default();
            return Err("its record is too large");
        }
        if self.taken == 0 {
            self.first_line = line;
        }
        self.taken += 1;
        self.text += numbered.text;
        Ok((numbered.part == numbered.parts).then(|| std::mem::take(self)).map(|whole| (whole.first_line, whole.text)))
    }

    /// The first line of a record that lacks its last parts.
    pub fn unfinished(&self) -> Option<u64> {
        (self.taken > 0).then_some(self.first_line)
    }
}
