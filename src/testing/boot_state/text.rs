//! Values as text that an edit elsewhere in the mission does not change.

use crate::engine::{Engine, Family, Object};
use crate::sqf::{Handle, Value};

/// An array that is longer than this has a line for each element.
const LINE_BYTES_MAX: usize = 100;
const NESTING_MAX: usize = 16;
/// Arrays that hold each other many times over would otherwise take for ever to print.
const VALUE_BYTES_MAX: usize = 1 << 20;

pub fn on_one_line(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

pub fn of_value(engine: &Engine, value: &Value) -> String {
    let mut text = String::new();
    write(engine, value, 0, &mut text);
    let Value::Array(array) = value else { return text };
    if text.len() <= LINE_BYTES_MAX {
        return text;
    }
    text = "[".into();
    for item in array.items().iter() {
        text += "\n  ";
        write(engine, item, 1, &mut text);
    }
    text + "\n  ]"
}

/// The name that the editor gave it.
pub fn editor_name(object: &Object) -> Option<&str> {
    object.properties.get("varname").map(|_| object.label.as_str())
}

pub fn position(engine: &Engine, object: Handle) -> String {
    let position = engine.entities.position(object).unwrap_or_default();
    format!("[{:.0}, {:.0}]", position.x, position.y)
}

fn write(engine: &Engine, value: &Value, depth: usize, text: &mut String) {
    match value {
        _ if depth > NESTING_MAX || text.len() > VALUE_BYTES_MAX => *text += "...",
        Value::Array(array) => {
            *text += "[";
            for (index, item) in array.items().iter().enumerate() {
                if text.len() > VALUE_BYTES_MAX {
                    break;
                }
                *text += if index == 0 { "" } else { ", " };
                write(engine, item, depth + 1, text);
            }
            *text += "]";
        }
        Value::Nil => *text += "nil",
        Value::Bool(flag) => *text += &flag.to_string(),
        Value::Number(number) => *text += &number.to_string(),
        Value::Text(inner) => *text += &format!("\"{}\"", on_one_line(&inner.replace('"', "\"\""))),
        Value::Side(side) => *text += &side.to_string(),
        Value::Object(handle) => *text += &of_object(engine, *handle),
        other => *text += &format!("<{}>", other.type_name().to_lowercase()),
    }
}

/// The labels that we give to objects count up, so they would move with every object that is added.
fn of_object(engine: &Engine, handle: Handle) -> String {
    let Some(object) = engine.entities.object(handle) else { return "objNull".into() };
    let text = match editor_name(object) {
        Some(name) => name.into(),
        None if object.class.family == Family::Logic => {
            format!("<{} at {}>", &**object.class.name, position(engine, handle))
        }
        None => format!("<{}>", &**object.class.name),
    };
    on_one_line(&text)
}
