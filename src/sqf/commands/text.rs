//! Strings.

use super::operand::{Array, Operand, Text, element};
use crate::sqf::vm::{Halt, Value, Vm};

commands! {
    "str" (vm, value: Value) => vm.text(&value)?;
    "format" (vm, arguments: Array) => format(vm, &arguments)?;
    "toUpper" (vm, text: Text) => vm.make_room_for_text(text.len()).map(|()| text.to_ascii_uppercase())?;
    "toLower" (vm, text: Text) => vm.make_room_for_text(text.len()).map(|()| text.to_ascii_lowercase())?;
    "toArray" (vm, text: Text) => vm.make_room(text.len()).map(|()| Value::array(text.chars().map(|c| c as usize)))?;
    "toString" (vm, codes: Array) => {
        vm.make_room(codes.len())?;
        let character = |code: &Value| Ok(char::from_u32(f32::read(code.clone())? as u32).filter(|&c| c != '\0'));
        codes.items().iter().filter_map(|code| character(code).transpose()).collect::<Result<String, Halt>>()?
    };
    "parseNumber" (_, text: Text) => {
        let start = text.trim_start();
        let length = start.bytes().take(64).take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)).count();
        (1..=length).rev().find_map(|length| start[..length].parse::<f32>().ok()).unwrap_or(0.0)
    };
}

/// There is no `%%`. A number with no argument inserts nothing.
fn format(vm: &mut Vm, arguments: &Array) -> Result<String, Halt> {
    let pattern: Text = element(arguments, 0)?;
    vm.make_room_for_text(pattern.len())?;
    let mut parts = pattern.split('%');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (digits, rest) = part.split_at(part.bytes().take_while(u8::is_ascii_digit).count());
        if let Some(argument) =
            digits.parse().ok().filter(|&number| number > 0).and_then(|number| arguments.get(number))
        {
            text += &vm.bare_text(&argument)?;
        }
        text += rest;
        vm.check_text_length(text.len())?;
    }
    Ok(text)
}
