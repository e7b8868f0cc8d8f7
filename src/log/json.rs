//! JSON as this program writes it: whole numbers have no fraction.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::ser::{CompactFormatter, Formatter};
use std::io::{self, Write};

struct WholeNumbers;

impl Formatter for WholeNumbers {
    fn write_f32<W: Write + ?Sized>(&mut self, output: &mut W, number: f32) -> io::Result<()> {
        if number.fract() == 0.0 && number.abs() < 1e9 {
            write!(output, "{}", number as i32)
        } else {
            CompactFormatter.write_f32(output, number)
        }
    }
}

pub fn write(output: impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(output, WholeNumbers))?)
}

pub fn to_string(value: &impl Serialize) -> io::Result<String> {
    let mut bytes = Vec::new();
    write(&mut bytes, value)?;
    String::from_utf8(bytes).map_err(io::Error::other)
}

/// The error's message without the position, which is relative to the text that was parsed.
pub fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").filter(|_| error.line() > 0).map_or(&*message, |(cause, _)| cause).to_owned()
}

/// Reads an object whose `version` is at most `newest`. The error names the line and the cause.
pub fn read_versioned<T: DeserializeOwned>(text: &str, newest: u32) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Head {
        version: u32,
    }
    let located = |error: serde_json::Error| format!("line {}: {}", error.line(), cause(&error));
    super::check_version(serde_json::from_str::<Head>(text).map_err(located)?.version, newest)?;
    serde_json::from_str(text).map_err(located)
}

/// Through text, so that a 32-bit number keeps its short spelling. Null if the value has no JSON.
pub fn to_tree(value: &impl Serialize) -> serde_json::Value {
    to_string(value).ok().and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
}
