//! Strings and structured text.

use super::operand::{Array, Operand, Text, element};
use crate::engine::Engine;
use crate::sqf::{self, Halt, Value};

commands! {
    Exact "str" (e, value: Value) => e.text(&value)?;
    Exact "format" (e, arguments: Array) => format(e, &arguments)?;
    Approximate "toUpper" (e, text: Text) => e.vm.make_room_for_text(text.len()).map(|()| text.to_ascii_uppercase())?;
    Approximate "toLower" (e, text: Text) => e.vm.make_room_for_text(text.len()).map(|()| text.to_ascii_lowercase())?;
    Exact "toArray" (e, text: Text) => e.vm.make_room(text.len()).map(|()| Value::array(text.chars().map(|c| c as usize)))?;
    Exact "toString" (e, codes: Array) => {
        e.vm.make_room(codes.len())?;
        let character = |code: &Value| Ok(char::from_u32(f32::read(code.clone())? as u32).filter(|&c| c != '\0'));
        codes.items().iter().filter_map(|code| character(code).transpose()).collect::<Result<String, Halt>>()?
    };
    Exact "parseNumber" (_, text: Text) => {
        let start = text.trim_start();
        let length = start.bytes().take(64).take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)).count();
        (1..=length).rev().find_map(|length| start[..length].parse::<f32>().ok()).unwrap_or(0.0)
    };
    // A key that the mission's table lacks may be the game's, so it stands for its own text.
    Approximate "localize" (e, key: Text) => (e.setup.localize)(&key).map_or(key, sqf::Text::new);
    Approximate "parseText" | "text" | "image" (_, text: Text) => Value::StructuredText(text);
    Approximate "lineBreak" (_) => Value::StructuredText(sqf::Text::new("<br/>"));
    Approximate "formatText" (e, arguments: Array) => Value::StructuredText(format(e, &arguments)?);
    Approximate "composeText" (e, parts: Array) => {
        let mut text = String::new();
        parts.items().iter().try_for_each(|part| e.print_bare(part, &mut text))?;
        Value::StructuredText(sqf::Text::new(text))
    };
}

/// There is no `%%`. A number with no argument inserts nothing.
fn format(engine: &mut Engine, arguments: &Array) -> Result<Text, Halt> {
    let pattern: Text = element(arguments, 0)?;
    engine.vm.make_room_for_text(pattern.len())?;
    let mut parts = pattern.split(['%']);
    let items = arguments.items();
    let mut text = std::mem::take(&mut engine.format_buffer);
    text.clear();
    text.push_str(parts.next().unwrap_or_default());
    for part in parts {
        let (digits, rest) = part.split_at(part.bytes().take_while(u8::is_ascii_digit).count());
        let number: Option<usize> = digits.parse().ok().filter(|&number| number > 0);
        if let Some(argument) = number.and_then(|number| items.get(number)) {
            engine.print_bare(argument, &mut text)?;
        }
        text += rest;
        engine.vm.check_text_length(text.len())?;
    }
    let formatted = sqf::Text::new(text.as_str());
    engine.format_buffer = text;
    Ok(formatted)
}
