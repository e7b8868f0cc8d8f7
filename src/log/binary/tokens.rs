//! Events as a flat list of JSON tokens.
//!
//! The bytes then depend on the text form's field names alone, not on the layout of our types, and
//! bincode meets nothing recursive that could overflow the stack.

use indexmap::IndexSet;
use serde::de::value::Error;
use serde::de::{self, DeserializeSeed, Error as _, IntoDeserializer, Visitor};
use serde_json::Value as Json;

use crate::log::text::DEPTH_MAX;

#[derive(Clone, Copy, bincode::Encode, bincode::Decode)]
enum Token {
    Null,
    False,
    True,
    Whole(u32),
    Float(f32),
    /// An index into the block's strings.
    Text(u32),
    /// That many values follow.
    Array(u32),
    /// That many keys and values follow.
    Object(u32),
}

#[derive(Default, bincode::Encode, bincode::Decode)]
pub struct Block {
    strings: Vec<String>,
    /// For each record, its line less that of the record before.
    pub line_steps: Vec<i64>,
    tokens: Vec<Token>,
}

#[derive(Default)]
pub struct BlockBuilder {
    block: Block,
    strings: IndexSet<String>,
    string_bytes: usize,
}

impl BlockBuilder {
    /// About the size in tokens, so that long strings fill a block too.
    pub fn weight(&self) -> usize {
        self.block.tokens.len() + self.string_bytes / 8
    }

    pub fn push_record(&mut self, line_step: i64, event: &Json) {
        self.block.line_steps.push(line_step);
        self.push(event);
    }

    pub fn build(self) -> Block {
        Block { strings: self.strings.into_iter().collect(), ..self.block }
    }

    fn push(&mut self, json: &Json) {
        match json {
            Json::Null => self.block.tokens.push(Token::Null),
            Json::Bool(flag) => self.block.tokens.push(if *flag { Token::True } else { Token::False }),
            Json::Number(number) => {
                let number = number.as_f64().unwrap_or_default();
                let is_whole = f64::from(number as u32) == number;
                self.block.tokens.push(if is_whole {
                    Token::Whole(number as u32)
                } else {
                    Token::Float(number as f32)
                });
            }
            Json::String(text) => self.push_text(text),
            Json::Array(items) => {
                self.block.tokens.push(Token::Array(items.len() as u32));
                for item in items {
                    self.push(item);
                }
            }
            Json::Object(entries) => {
                self.block.tokens.push(Token::Object(entries.len() as u32));
                for (key, value) in entries {
                    self.push_text(key);
                    self.push(value);
                }
            }
        }
    }

    fn push_text(&mut self, text: &str) {
        let index = self.strings.get_index_of(text).unwrap_or_else(|| {
            self.string_bytes += text.len();
            self.strings.insert_full(text.to_owned()).0
        });
        self.block.tokens.push(Token::Text(index as u32));
    }
}

/// Reads one record.
pub struct Cursor<'a> {
    block: &'a Block,
    pub at: usize,
    depth: usize,
    /// A short index can name a long string any number of times.
    string_bytes_left: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(block: &'a Block, at: usize) -> Cursor<'a> {
        Cursor { block, at, depth: 0, string_bytes_left: crate::log::RECORD_BYTES_MAX }
    }

    fn take(&mut self) -> Result<Token, Error> {
        self.at += 1;
        self.block.tokens.get(self.at - 1).copied().ok_or_else(|| Error::custom("the block ends early"))
    }

    fn text(&mut self, index: u32) -> Result<&'a str, Error> {
        let text = self.block.strings.get(index as usize).ok_or_else(|| Error::custom("a string is missing"))?;
        self.string_bytes_left =
            self.string_bytes_left.checked_sub(text.len()).ok_or_else(|| Error::custom("it is too large"))?;
        Ok(text)
    }

    fn nested<T>(&mut self, left: u32, visit: impl FnOnce(&mut Items<'_, 'a>) -> Result<T, Error>) -> Result<T, Error> {
        if self.depth == DEPTH_MAX {
            return Err(Error::custom(format_args!("values nest deeper than {DEPTH_MAX}")));
        }
        self.depth += 1;
        let mut items = Items { cursor: self, left };
        let value = visit(&mut items)?;
        if items.left > 0 {
            return Err(Error::custom("a list is too long"));
        }
        self.depth -= 1;
        Ok(value)
    }
}

impl<'de> de::Deserializer<'de> for &mut Cursor<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.take()? {
            Token::Null => visitor.visit_unit(),
            Token::False => visitor.visit_bool(false),
            Token::True => visitor.visit_bool(true),
            Token::Whole(number) => visitor.visit_u64(number.into()),
            Token::Float(number) if number.is_finite() => visitor.visit_f64(number.into()),
            Token::Float(_) => Err(Error::custom("a number is not finite")),
            Token::Text(index) => visitor.visit_borrowed_str(self.text(index)?),
            Token::Array(count) => self.nested(count, |items| visitor.visit_seq(items)),
            Token::Object(count) => self.nested(count, |items| visitor.visit_map(items)),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if matches!(self.block.tokens.get(self.at), Some(Token::Null)) {
            self.at += 1;
            return visitor.visit_none();
        }
        visitor.visit_some(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        let Token::Text(index) = self.take()? else { return Err(Error::custom("expected a name")) };
        visitor.visit_enum(self.text(index)?.into_deserializer())
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct seq
        tuple tuple_struct map struct identifier ignored_any
    }
}

struct Items<'c, 'de> {
    cursor: &'c mut Cursor<'de>,
    left: u32,
}

impl<'de> de::SeqAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Error> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(&mut *self.cursor).map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Items<'_, 'de> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Error> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Error> {
        seed.deserialize(&mut *self.cursor)
    }
}
