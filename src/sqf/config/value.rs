//! The value of a property.

use smol_str::SmolStr;

#[derive(Clone, Debug, PartialEq)]
pub enum ConfigValue {
    Number(f32),
    /// Also an unquoted value that is no number, such as `true`, `$STR_title` or `__EVAL(1 + 2)`.
    Text(SmolStr),
    Array(Vec<ConfigValue>),
}

impl ConfigValue {
    /// A number, or text that spells a number or a Boolean. The engine would evaluate other text as SQF.
    pub fn to_number(&self) -> Option<f32> {
        match self {
            ConfigValue::Number(number) => Some(*number),
            ConfigValue::Text(text) if text.eq_ignore_ascii_case("true") => Some(1.0),
            ConfigValue::Text(text) if text.eq_ignore_ascii_case("false") => Some(0.0),
            ConfigValue::Text(text) => parse_number(text.trim()),
            ConfigValue::Array(_) => None,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        if let ConfigValue::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_array(&self) -> Option<&[ConfigValue]> {
        if let ConfigValue::Array(items) = self { Some(items) } else { None }
    }
}

impl From<f32> for ConfigValue {
    fn from(number: f32) -> ConfigValue {
        ConfigValue::Number(number)
    }
}

impl From<&str> for ConfigValue {
    fn from(text: &str) -> ConfigValue {
        ConfigValue::Text(text.into())
    }
}

impl From<Vec<ConfigValue>> for ConfigValue {
    fn from(items: Vec<ConfigValue>) -> ConfigValue {
        ConfigValue::Array(items)
    }
}

pub(super) fn parse_number(text: &str) -> Option<f32> {
    match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16).ok().map(|number| number as f32),
        // Rust also reads `inf` and `nan`, which are words here.
        None => text.parse().ok().filter(|number: &f32| number.is_finite()),
    }
}
