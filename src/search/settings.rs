//! What the user tells a search: `wasp-replay.toml`, and `--set`.

use serde::Deserialize;
use smol_str::SmolStr;
use std::collections::BTreeMap;
use strum::VariantArray;

use super::index::Shape;
use crate::wasp::scripts::Sort;
use crate::wasp::world::{Side, Value, Vars, WorldSpec};

/// More than any inference gathers.
const STATED_VOTES: u8 = 200;

#[derive(Default)]
pub struct Settings {
    /// By the name of a function.
    pub(super) arguments: BTreeMap<String, Shape>,
    /// Mission variables that no input changes.
    pub pins: Vars,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(default)]
    arguments: BTreeMap<String, toml::Value>,
    #[serde(default)]
    set: Vars,
}

impl Settings {
    pub const FILE_NAME: &str = "wasp-replay.toml";

    pub fn parse(text: &str) -> Result<Settings, String> {
        let written: Written = toml::from_str(text).map_err(|error| {
            let line =
                error.span().map_or(1, |span| 1 + text.bytes().take(span.start).filter(|&it| it == b'\n').count());
            format!("line {line}: {}", error.message())
        })?;
        let stated = |(name, shape): (String, toml::Value)| match read_shape(&shape) {
            Ok(shape) => Ok((name, shape)),
            Err(cause) => Err(format!("the arguments of {name}: {cause}")),
        };
        Ok(Settings {
            arguments: written.arguments.into_iter().map(stated).collect::<Result<_, _>>()?,
            pins: written.set,
        })
    }

    pub fn functions(&self) -> impl Iterator<Item = &str> {
        self.arguments.keys().map(String::as_str)
    }
}

fn read_shape(written: &toml::Value) -> Result<Shape, String> {
    let mut list = Shape::of(Sort::Array, STATED_VOTES);
    let only = |key: &str| written.as_table().filter(|table| table.len() == 1)?.get(key);
    if let Some(sorts) = written.as_str() {
        let mut shape = Shape::default();
        for sort in sorts.split('|').map(str::trim) {
            let known = || Sort::VARIANTS.iter().map(Sort::to_string).collect::<Vec<_>>().join(", ");
            shape.vote(sort.parse().map_err(|_| format!("{sort:?} is none of {}", known()))?, STATED_VOTES);
        }
        return Ok(shape);
    } else if let Some(items) = written.as_array() {
        list.items = items.iter().map(read_shape).collect::<Result<_, _>>()?;
    } else if let Some(each) = only("list") {
        list.each = Some(Box::new(read_shape(each)?));
    } else if let Some(choices) = only("one-of") {
        let choices: Vec<Value> = choices.clone().try_into().map_err(|error| error.message().to_owned())?;
        let mut shape = Shape::default();
        choices.iter().for_each(|choice| shape.merge(&Shape::like(choice, &WorldSpec::default()), 0));
        return Ok(shape);
    } else {
        return Err("write a type, a list of shapes, { list = SHAPE } or { one-of = [VALUES] }".into());
    }
    Ok(list)
}

#[derive(Clone)]
pub struct Pin(pub SmolStr, pub Value);

impl std::str::FromStr for Pin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Pin, &'static str> {
        let (name, value) = text.split_once('=').map(|(name, value)| (name.trim(), value.trim())).unwrap_or_default();
        if name.is_empty() || value.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_@".contains(c)) {
            return Err("write NAME=VALUE, such as WFBE_C_NEW_FEATURE=0");
        }
        let plain = || match value.to_ascii_lowercase().as_str() {
            "nil" => Value::Nil,
            word => (word.parse::<bool>().map(Value::from).ok())
                .or(word.parse::<Side>().map(Value::from).ok())
                .or(word.parse::<f32>().ok().filter(|number| number.is_finite()).map(Value::from))
                .unwrap_or(value.into()),
        };
        Ok(Pin(name.into(), serde_json::from_str(value).unwrap_or_else(|_| plain())))
    }
}
