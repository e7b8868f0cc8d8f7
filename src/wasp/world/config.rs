//! The world's stand-in for the game's `configFile`.

use serde::de::{self, MapAccess, SeqAccess};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use std::fmt;

use super::Value;
use super::value::ValueVisitor;
use super::vars::named_entries;

/// A class, written as a JSON object, or a property.
#[derive(Clone, Debug, PartialEq)]
pub enum Config {
    Class(Vec<(SmolStr, Config)>),
    Property(Value),
}

impl Default for Config {
    fn default() -> Config {
        Config::Class(Vec::new())
    }
}

static MISSING: Config = Config::Property(Value::Nil);

impl Config {
    pub fn entries(&self) -> &[(SmolStr, Config)] {
        if let Config::Class(entries) = self { entries } else { &[] }
    }

    /// `>>`. A missing entry reads as empty.
    pub fn child(&self, name: &str) -> &Config {
        self.entries().iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map_or(&MISSING, |(_, child)| child)
    }

    fn property(&self) -> &Value {
        if let Config::Property(value) = self { value } else { &Value::Nil }
    }

    pub fn text(&self) -> &str {
        self.property().as_text().unwrap_or_default()
    }

    pub fn number(&self) -> f32 {
        self.property().as_number().unwrap_or_default()
    }

    pub fn array(&self) -> &[Value] {
        self.property().as_list().unwrap_or_default()
    }
}

impl Serialize for Config {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Config::Class(entries) => serializer.collect_map(entries.iter().map(|(name, child)| (name, child))),
            Config::Property(value) => value.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Config {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Config, D::Error> {
        struct Entry;

        impl<'de> de::Visitor<'de> for Entry {
            type Value = Config;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a config class (an object), number, string or array")
            }

            fn visit_i64<E: de::Error>(self, number: i64) -> Result<Config, E> {
                ValueVisitor.visit_i64(number).map(Config::Property)
            }

            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Config, E> {
                ValueVisitor.visit_u64(number).map(Config::Property)
            }

            fn visit_f64<E: de::Error>(self, number: f64) -> Result<Config, E> {
                ValueVisitor.visit_f64(number).map(Config::Property)
            }

            fn visit_str<E>(self, text: &str) -> Result<Config, E> {
                Ok(Config::Property(text.into()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Config, A::Error> {
                ValueVisitor.visit_seq(seq).map(Config::Property)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Config, A::Error> {
                named_entries(map).map(Config::Class)
            }
        }

        deserializer.deserialize_any(Entry)
    }
}
