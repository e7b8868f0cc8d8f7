//! Entity ids. An id is the name that the user wrote, so an id that outlives its entity is a null
//! reference, and dropping an entity from a scenario renumbers nothing.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
use std::fmt;

const NAME_BYTES_MAX: usize = 32;

/// A short name held inline, so that ids are `Copy` and compare without a pointer chase.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "SmolStr")]
pub struct Name([u8; NAME_BYTES_MAX]);

#[derive(Debug, thiserror::Error)]
#[error("the id {0:?} must have 1 to {NAME_BYTES_MAX} bytes, and no control character")]
pub struct BadName(SmolStr);

impl Name {
    /// Makes a name from text of our own, cut at the length limit.
    #[inline]
    pub fn cut(text: &str) -> Name {
        let kept = &text.as_bytes()[..text.floor_char_boundary(NAME_BYTES_MAX)];
        let mut bytes = [0; NAME_BYTES_MAX];
        bytes[..kept.len()].copy_from_slice(kept);
        Name(bytes)
    }

    #[inline]
    pub fn numbered(prefix: &str, number: usize) -> Name {
        let mut name = Name::cut(prefix);
        let digits = number.checked_ilog10().map_or(1, |log| log as usize + 1);
        let start = prefix.floor_char_boundary(NAME_BYTES_MAX - digits);
        name.0[start..].fill(0);
        let places = name.0[start..][..digits].iter_mut().rev();
        places.fold(number, |rest, place| {
            *place = b'0' + (rest % 10) as u8;
            rest / 10
        });
        name
    }

    pub fn as_str(&self) -> &str {
        let length = self.0.iter().position(|&byte| byte == 0).unwrap_or(NAME_BYTES_MAX);
        std::str::from_utf8(&self.0[..length]).unwrap_or_default()
    }
}

/// Folds the bytes into one word first, since every lookup in a world hashes a name.
impl std::hash::Hash for Name {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        let halves = self.0.as_chunks::<16>().0.iter().map(|&half| u128::from_le_bytes(half));
        hasher.write_u128(halves.fold(0, |folded: u128, half| folded.rotate_left(61) ^ half));
    }
}

impl TryFrom<SmolStr> for Name {
    type Error = BadName;

    fn try_from(text: SmolStr) -> Result<Name, BadName> {
        if text.is_empty() || text.len() > NAME_BYTES_MAX || text.contains(char::is_control) {
            return Err(BadName(text));
        }
        Ok(Name::cut(&text))
    }
}

impl Serialize for Name {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

macro_rules! typed_ids {
    ($($id:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $id(pub Name);

        impl From<$id> for Name {
            fn from(id: $id) -> Name {
                id.0
            }
        }

        impl fmt::Display for $id {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.0, f)
            }
        }
    )*};
}

typed_ids!(TownId, CampId, GroupId, UnitId, VehicleId);
