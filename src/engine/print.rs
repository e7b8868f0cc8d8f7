//! Values as `str` and `format` print them.

use std::fmt::Write;

use super::{Engine, EntityRef};
use crate::sqf::signatures::Type;
use crate::sqf::{Halt, Number, Value};

impl Engine {
    /// As `str` gives it.
    pub fn text(&mut self, value: &Value) -> Result<String, Halt> {
        let mut text = String::new();
        self.print(value, &mut text, 0).map(|()| text)
    }

    /// As `format` inserts it: a string without its quotes.
    pub fn bare_text(&mut self, value: &Value) -> Result<String, Halt> {
        let mut text = String::new();
        self.print_bare(value, &mut text).map(|()| text)
    }

    pub(super) fn print_bare(&mut self, value: &Value, text: &mut String) -> Result<(), Halt> {
        let Value::Text(inner) = value else { return self.print(value, text, 0) };
        self.vm.check_text_length(text.len() + inner.len())?;
        self.vm.make_room_for_text(inner.len())?;
        text.push_str(inner);
        Ok(())
    }

    fn print(&mut self, value: &Value, text: &mut String, depth: usize) -> Result<(), Halt> {
        let start = text.len();
        let written = match value {
            Value::Array(array) => {
                let depth = self.vm.descend(depth, array.len())?;
                text.push('[');
                for (index, item) in array.items().iter().enumerate() {
                    text.push_str(if index == 0 { "" } else { "," });
                    self.print(item, text, depth)?;
                }
                text.push(']');
                return Ok(());
            }
            Value::Nil => text.write_str("any"),
            Value::Bool(flag) => write!(text, "{flag}"),
            Value::Number(number) => write!(text, "{}", Number(*number)),
            Value::Text(inner) => write!(text, "\"{}\"", &***inner),
            Value::StructuredText(inner) => text.write_str(inner),
            Value::Code(module, block) => write!(text, "{{{}}}", module.compiled.text(*block)),
            Value::Side(side) => write!(text, "{side}"),
            Value::Object(handle) => {
                text.write_str(self.entities.label(EntityRef::Object(*handle)).unwrap_or("<NULL-object>"))
            }
            Value::Group(handle) => {
                text.write_str(self.entities.label(EntityRef::Group(*handle)).unwrap_or("<NULL-group>"))
            }
            Value::Config(entry) => {
                let mut names: Vec<&str> = entry.ancestors().map(|entry| entry.name.as_str()).collect();
                names.reverse();
                text.write_str(&names.join("/"))
            }
            &Value::Widget(Type::Display, handle) if !self.is_closed(Type::Display, handle) => {
                write!(text, "Display #{}", handle.index as i32)
            }
            &Value::Widget(Type::Control, handle) if !self.is_closed(Type::Control, handle) => {
                write!(text, "Control #{}", (handle.index as i32).max(-1))
            }
            Value::Null(_) | Value::Widget(Type::Display | Type::Control, _) => {
                write!(text, "No {}", value.type_name().to_lowercase())
            }
            other => text.write_str(&other.type_name().to_lowercase()),
        };
        debug_assert!(written.is_ok(), "a String takes any text");
        self.vm.check_text_length(text.len())?;
        self.vm.spend((text.len() - start) / 16)
    }
}
