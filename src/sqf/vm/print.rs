//! Values as `str` and `format` print them.

use std::fmt::Write;

use super::{Halt, Value, Vm};
use crate::wasp::world::Number;

impl Vm {
    /// As `str` gives it.
    pub fn text(&mut self, value: &Value) -> Result<String, Halt> {
        let mut text = String::new();
        self.print(value, &mut text, 0).map(|()| text)
    }

    /// As `format` inserts it: a string without its quotes.
    pub fn bare_text(&mut self, value: &Value) -> Result<String, Halt> {
        match value {
            Value::Text(text) => self.make_room_for_text(text.len()).map(|()| text.to_string()),
            other => self.text(other),
        }
    }

    fn print(&mut self, value: &Value, text: &mut String, depth: usize) -> Result<(), Halt> {
        let start = text.len();
        let written = match value {
            Value::Array(array) => {
                let depth = self.descend(depth, array.len())?;
                text.push('[');
                for (at, item) in array.items().iter().enumerate() {
                    text.push_str(if at == 0 { "" } else { "," });
                    self.print(item, text, depth)?;
                }
                text.push(']');
                return Ok(());
            }
            Value::Bool(flag) => write!(text, "{flag}"),
            Value::Number(number) => write!(text, "{}", Number(*number)),
            Value::Text(inner) => write!(text, "\"{}\"", &***inner),
            Value::Code(block) => write!(text, "{{{}}}", block.text()),
            Value::Side(side) => text.write_str(side.map_or("UNKNOWN", |side| side.engine_name())),
            Value::Object(handle) | Value::Group(handle) => match self.thing(*handle) {
                Some(thing) => write!(text, "{}", thing.name()),
                None => write!(text, "<NULL-{}>", value.type_name().to_lowercase()),
            },
            Value::Config(path) => {
                write!(text, "bin\\config.bin{}", path.iter().flat_map(|name| ["/", name]).collect::<String>())
            }
            Value::Nil => text.write_str("any"),
            other => text.write_str(&other.type_name().to_lowercase()),
        };
        debug_assert!(written.is_ok(), "a String takes any text");
        self.check_text_length(text.len())?;
        self.spend((text.len() - start) / 16)
    }
}
