//! The `|`-separated fields of a telemetry line. Later builds add fields, so most are read by key.

use crate::world::{Owner, Side};

/// Why a line cannot be read.
pub type Damage = String;

/// No count or time in a real log comes near this.
const NUMBER_MAX: f64 = 1e9;

#[derive(Clone, Copy)]
pub struct Fields<'a>(pub &'a str);

impl<'a> Fields<'a> {
    /// Takes the first field off.
    pub fn next(&mut self) -> &'a str {
        let (field, rest) = self.0.split_once('|').unwrap_or((self.0, ""));
        self.0 = rest;
        field
    }

    /// The last, since a player's name earlier in the line can hold anything.
    pub fn find(self, key: &str) -> Option<&'a str> {
        self.0.rsplit('|').find_map(|field| field.strip_prefix(key)?.strip_prefix('='))
    }

    pub fn text(self, key: &str) -> Result<&'a str, Damage> {
        self.find(key).ok_or_else(|| format!("it has no {key}="))
    }

    pub fn count(self, key: &str) -> Result<u32, Damage> {
        count(self.text(key)?, key)
    }

    pub fn counts<const N: usize>(self, keys: [&str; N]) -> Result<[u32; N], Damage> {
        let mut counts = [0; N];
        for (count, key) in counts.iter_mut().zip(keys) {
            *count = self.count(key)?;
        }
        Ok(counts)
    }

    /// The first such field: in the lines that have an optional one, names come after it.
    pub fn optional_count(self, key: &str) -> Result<Option<u32>, Damage> {
        let found = self.0.split('|').find_map(|field| field.strip_prefix(key)?.strip_prefix('='));
        found.map(|text| count(text, key)).transpose()
    }
}

/// The engine prints large numbers with an exponent.
pub fn count(text: &str, what: &str) -> Result<u32, Damage> {
    let number = text.parse::<u32>().map(f64::from).or_else(|_| text.trim().parse::<f64>());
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
