//! The `|`-separated fields of a telemetry line. Later builds add fields, so most are read by key.

use crate::wasp::world::{Owner, Side};

/// Why a line cannot be read.
pub type Damage = String;

/// No count or time in a real log comes near this.
const NUMBER_MAX: f64 = 1e9;

#[derive(Clone, Copy)]
pub struct Fields<'a>(pub &'a str);

impl<'a> Fields<'a> {
    /// Takes the first field off.
    pub fn next(&mut self) -> &'a str {
        // Fields are so short that a plain loop beats a search.
        let end = self.0.bytes().position(|byte| byte == b'|');
        let (field, rest) = end.map_or((self.0, ""), |end| (&self.0[..end], &self.0[end + 1..]));
        self.0 = rest;
        field
    }

    /// Those of the fields that start with `key=`.
    fn values(self, key: &str) -> impl DoubleEndedIterator<Item = &'a str> {
        let text = self.0;
        memchr::memchr_iter(b'=', text.as_bytes()).filter_map(move |at| {
            let before = text.as_bytes()[..at].strip_suffix(key.as_bytes())?;
            before.last().is_none_or(|&byte| byte == b'|').then(|| Fields(&text[at + 1..]).next())
        })
    }

    /// The last, since a player's name earlier in the line can hold anything.
    pub fn find(self, key: &str) -> Option<&'a str> {
        self.values(key).next_back()
    }

    /// For lines in which names come after the field, or not at all.
    pub fn first(self, key: &str) -> Option<&'a str> {
        self.values(key).next()
    }

    pub fn text(self, key: &str) -> Result<&'a str, Damage> {
        self.find(key).ok_or_else(|| missing(key))
    }

    pub fn count(self, key: &str) -> Result<u32, Damage> {
        count(self.text(key)?, key)
    }

    pub fn counts<const N: usize>(self, keys: [&str; N]) -> Result<[u32; N], Damage> {
        let mut texts = [None; N];
        let mut rest = self;
        while !rest.0.is_empty() {
            let field = rest.next();
            let Some(equals) = field.bytes().position(|byte| byte == b'=') else { continue };
            if let Some(at) = keys.iter().position(|key| *key == &field[..equals]) {
                texts[at] = Some(&field[equals + 1..]);
            }
        }
        let mut counts = [0; N];
        for (at, key) in keys.into_iter().enumerate() {
            counts[at] = count(texts[at].ok_or_else(|| missing(key))?, key)?;
        }
        Ok(counts)
    }

    pub fn optional_count(self, key: &str) -> Result<Option<u32>, Damage> {
        self.first(key).map(|text| count(text, key)).transpose()
    }
}

fn missing(key: &str) -> Damage {
    format!("it has no {key}=")
}

/// The engine prints large numbers with an exponent.
pub fn count(text: &str, what: &str) -> Result<u32, Damage> {
    if let Ok(count @ ..1_000_000_000) = text.parse::<u32>() {
        return Ok(count);
    }
    let number = text.trim().parse::<f64>();
    let count = number.ok().filter(|number| (0.0..NUMBER_MAX).contains(number) && number.fract() == 0.0);
    count.map(|count| count as u32).ok_or_else(|| format!("{what} is {:?}, which is no count", excerpt(text)))
}

pub fn owner(text: &str) -> Result<Owner, Damage> {
    text.parse().ok().and_then(Owner::from_id).ok_or_else(|| format!("{:?} is no side id", excerpt(text)))
}

pub fn side(text: &str) -> Result<Side, Damage> {
    text.parse().map_err(|_| format!("{:?} is no side", excerpt(text)))
}

pub fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(40)]
}
