//! Positions on flat ground, in the engine's 32-bit arithmetic.

use crate::sqf::{Assumption, Assumptions};
use serde::{Deserialize, Serialize};
use std::fmt;

use super::Number;

/// Metres east, north, and above the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<f32>", into = "Vec<f32>")]
pub struct Pos {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl Pos {
    pub const fn flat(x: f32, y: f32) -> Pos {
        Pos { x, y, z: 0.0 }
    }

    #[inline]
    pub fn distance(self, other: Pos) -> f32 {
        let (dx, dy, dz) = (self.x - other.x, self.y - other.y, self.z - other.z);
        (dx * dx + dy * dy + dz * dz).sqrt()
    }

    /// The first of the nearest, as the mission's GetClosestEntity picks it: within 100 km.
    pub fn nearest<T>(self, candidates: impl IntoIterator<Item = T>, pos: impl Fn(&T) -> Pos) -> Option<T> {
        let (mut nearest, mut least_m) = (None, 100_000.0);
        for candidate in candidates {
            let distance = self.distance(pos(&candidate));
            if distance < least_m {
                (nearest, least_m) = (Some(candidate), distance);
            }
        }
        nearest
    }
}

impl TryFrom<Vec<f32>> for Pos {
    type Error = &'static str;

    fn try_from(parts: Vec<f32>) -> Result<Pos, Self::Error> {
        match parts[..] {
            _ if parts.iter().any(|part| !part.is_finite()) => Err("a position is too large"),
            [x, y] => Ok(Pos::flat(x, y)),
            [x, y, z] => Ok(Pos { x, y, z }),
            _ => Err("a position is [east, north] or [east, north, height]"),
        }
    }
}

impl From<Pos> for Vec<f32> {
    fn from(Pos { x, y, z }: Pos) -> Vec<f32> {
        if z == 0.0 { vec![x, y] } else { vec![x, y, z] }
    }
}

impl fmt::Display for Pos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}", Number(self.x), Number(self.y))?;
        if self.z != 0.0 {
            write!(f, ", {}", Number(self.z))?;
        }
        f.write_str("]")
    }
}

impl Assumptions {
    /// The reach of `nearEntities`.
    #[inline]
    pub fn is_near(self, pos: Pos, centre: Pos, radius_m: f32) -> bool {
        // Most of a map is far to the east or west, and so needs no square root.
        if (pos.x - centre.x).abs() > radius_m + 1.0 {
            return false;
        }
        let distance = pos.distance(centre);
        distance < radius_m || (distance == radius_m && !self.has(Assumption::NearOmitsRim))
    }
}
