//! Sides, and the numeric owner ids that towns and camps carry.

use serde::{Deserialize, Serialize, de};
use std::fmt;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "lowercase", try_from = "smol_str::SmolStr")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Side {
    #[default]
    West,
    East,
    #[strum(to_string = "resistance", serialize = "guer")]
    Resistance,
    #[strum(to_string = "civilian", serialize = "civ")]
    Civilian,
    Logic,
    Enemy,
}

impl Side {
    /// The sides that fight, in the order in which the mission goes through them.
    pub const WARRING: [Side; 3] = [Side::West, Side::East, Side::Resistance];

    /// The place of this side in [`Side::WARRING`].
    pub fn slot(self) -> Option<usize> {
        Side::WARRING.iter().position(|&side| side == self)
    }

    /// The name that the engine prints.
    pub fn engine_name(self) -> &'static str {
        match self {
            Side::West => "WEST",
            Side::East => "EAST",
            Side::Resistance => "GUER",
            Side::Civilian => "CIV",
            Side::Logic => "LOGIC",
            Side::Enemy => "ENEMY",
        }
    }

    /// The id by which a value refers to the side's logic.
    pub fn logic(self) -> super::Name {
        super::Name::cut(&format!("logic of {self}"))
    }

    pub fn of_logic(name: super::Name) -> Option<Side> {
        name.as_str().strip_prefix("logic of ")?.parse().ok().filter(|side| Side::WARRING.contains(side))
    }

    /// The owner id of this side; the mission's -1 is `None`.
    pub fn as_owner(self) -> Option<Owner> {
        Owner::ALL.into_iter().find(|owner| owner.side() == Some(self))
    }
}

impl TryFrom<smol_str::SmolStr> for Side {
    type Error = String;

    fn try_from(text: smol_str::SmolStr) -> Result<Side, String> {
        text.parse().map_err(|_| format!("{text:?} is no side: write west, east, resistance or civilian"))
    }
}

/// The value of `sideID`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Owner {
    West,
    East,
    Resistance,
    Civilian,
    /// The mission's "unknown" id, 4: a town that no side has taken.
    Neutral,
}

impl Owner {
    pub const ALL: [Owner; 5] = [Owner::West, Owner::East, Owner::Resistance, Owner::Civilian, Owner::Neutral];

    pub fn id(self) -> u8 {
        self as u8
    }

    pub fn from_id(id: f32) -> Option<Owner> {
        Owner::ALL.into_iter().find(|owner| f32::from(owner.id()) == id)
    }

    pub fn side(self) -> Option<Side> {
        match self {
            Owner::West => Some(Side::West),
            Owner::East => Some(Side::East),
            Owner::Resistance => Some(Side::Resistance),
            Owner::Civilian => Some(Side::Civilian),
            Owner::Neutral => None,
        }
    }
}

impl Serialize for Owner {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(self.id())
    }
}

impl<'de> Deserialize<'de> for Owner {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Owner, D::Error> {
        struct IdOrName;

        impl de::Visitor<'_> for IdOrName {
            type Value = Owner;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("an owner: 0 or west, 1 or east, 2 or resistance, 3 or civilian, or 4")
            }

            fn visit_u64<E: de::Error>(self, id: u64) -> Result<Owner, E> {
                Owner::from_id(id as f32).ok_or_else(|| E::invalid_value(de::Unexpected::Unsigned(id), &self))
            }

            fn visit_f64<E: de::Error>(self, id: f64) -> Result<Owner, E> {
                Owner::from_id(id as f32).ok_or_else(|| E::invalid_value(de::Unexpected::Float(id), &self))
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Owner, E> {
                let owner = name.parse().ok().and_then(Side::as_owner);
                owner.ok_or_else(|| E::invalid_value(de::Unexpected::Str(name), &self))
            }
        }

        deserializer.deserialize_any(IdOrName)
    }
}
