//! The recorder's notation: arrays, one after the other, as `WASPREC_text` writes them.

use crate::wasp::world::{Name, Value};

const NESTING_MAX: usize = 32;
const REFERENCE: &str = "#";

/// The recorder's number for an object or a group, on one machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub u32);

impl Id {
    /// A row gives an id as a number, and a variable as a reference. `None` is null, or neither.
    pub fn of(value: &Value) -> Option<Id> {
        let number = match value {
            Value::Number(number) if number.fract() == 0.0 => *number as u32,
            Value::Ref(name) => name.as_str().strip_prefix(REFERENCE)?.parse().ok()?,
            _ => return None,
        };
        (number > 0).then_some(Id(number))
    }
}

pub fn arrays(text: &str) -> Result<Vec<Vec<Value>>, &'static str> {
    let mut rest = text;
    let mut arrays = Vec::new();
    while !rest.is_empty() {
        arrays.push(array(&mut rest, 0)?);
    }
    Ok(arrays)
}

fn array(rest: &mut &str, depth: usize) -> Result<Vec<Value>, &'static str> {
    if depth == NESTING_MAX {
        return Err("its arrays nest too deeply");
    }
    *rest = rest.strip_prefix('[').ok_or("it has text outside an array")?;
    if let Some(after) = rest.strip_prefix(']') {
        *rest = after;
        return Ok(Vec::new());
    }
    let mut items = Vec::new();
    loop {
        items.push(if rest.starts_with('[') { Value::List(array(rest, depth + 1)?) } else { leaf(rest)? });
        let (mark, after) = rest.split_at_checked(1).ok_or("an array has no end")?;
        *rest = after;
        match mark {
            "," => {}
            "]" => return Ok(items),
            _ => return Err("an array lacks a comma"),
        }
    }
}

fn leaf(rest: &mut &str) -> Result<Value, &'static str> {
    if let Some(inner) = rest.strip_prefix('\'') {
        let (text, after) = inner.split_once('\'').ok_or("a string has no end")?;
        *rest = after;
        return unescaped(text).map(|text| text.as_str().into()).ok_or("a string has a bad escape");
    }
    let (word, after) = rest.split_at(rest.find([',', ']']).unwrap_or(rest.len()));
    *rest = after;
    let number = |text: &str| text.parse::<f32>().ok().filter(|number| number.is_finite());
    let value = match (word, word.split_once('~')) {
        // A null object has no side, and the engine prints what is no number with a `#`.
        ("" | "nil" | "UNKNOWN", _) => Some(Value::Nil),
        _ if word.contains("1.#") => Some(Value::Nil),
        ("true" | "false", _) => Some((word == "true").into()),
        ("#0", _) => Some(Value::Null),
        _ if word.starts_with(REFERENCE) => Some(Value::Ref(Name::cut(word))).filter(|it| Id::of(it).is_some()),
        (_, Some((printed, lost))) => number(printed).zip(number(lost)).map(|(printed, lost)| (printed + lost).into()),
        _ => number(word).map(Value::from).or_else(|| word.parse().ok().map(Value::Side)),
    };
    value.filter(|value| value.as_number().is_none_or(f32::is_finite)).ok_or("a value cannot be read")
}

/// `%1042;` is the character of that code.
fn unescaped(text: &str) -> Option<String> {
    let mut parts = text.split('%');
    let first = parts.next()?.to_owned();
    parts.try_fold(first, |mut text, part| {
        let (code, rest) = part.split_once(';')?;
        text.push(char::from_u32(code.parse().ok()?).unwrap_or(char::REPLACEMENT_CHARACTER));
        Some(text + rest)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wasp::world::{Number, Side};

    #[test]
    fn six_digits_and_their_remainder_give_the_number_back() {
        for number in [12_345.678_f32, 0.1 + 0.7, 1.0 / 3.0, -7_994.123, 16_777_215.0, 1.234_567_8e-9] {
            let printed = Number(number).to_string();
            let text = format!("[{printed}~{}]", Number(number - printed.parse::<f32>().unwrap()));
            assert_eq!(arrays(&text), Ok(vec![vec![number.into()]]), "{text}");
        }
    }

    #[test]
    fn reads_each_kind_of_value() {
        let expected = vec![Value::Nil, "Вы]'".into(), Side::Resistance.into(), Value::Null, Value::list([Value::Nil])];
        assert_eq!(arrays("[,'%1042;%1099;]%39;',GUER,#0,[nil]][]"), Ok(vec![expected, Vec::new()]));
        for text in ["[1", "[1]x", "['a]", "[what]", "['%x;']", "[1e99]", &"[".repeat(100)] {
            assert!(arrays(text).is_err(), "{text}");
        }
    }
}
