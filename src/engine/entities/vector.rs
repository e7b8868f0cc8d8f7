//! Positions on flat ground, in the engine's 32-bit arithmetic.

use std::ops::{Add, Mul, Sub};

use crate::sqf::{Array, Value};

/// Metres east, north, and above the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl Vector {
    pub const fn new(x: f32, y: f32, z: f32) -> Vector {
        Vector { x, y, z }
    }

    /// The unit vector of a compass heading.
    pub fn of_heading(degrees: f32) -> Vector {
        let (sin, cos) = libm::sincosf(degrees.to_radians());
        Vector::new(sin, cos, 0.0)
    }

    /// From 0 up to 360.
    pub fn heading(self) -> f32 {
        libm::atan2f(self.x, self.y).to_degrees().rem_euclid(360.0)
    }

    #[inline]
    pub fn length(self) -> f32 {
        (self.x * self.x + self.y * self.y + self.z * self.z).sqrt()
    }

    #[inline]
    pub fn distance(self, other: Vector) -> f32 {
        (self - other).length()
    }

    pub fn on_ground(self) -> Vector {
        Vector { z: 0.0, ..self }
    }

    /// Clockwise, seen from above.
    pub fn turned(self, degrees: f32) -> Vector {
        let (sin, cos) = libm::sincosf(degrees.to_radians());
        Vector::new(self.x * cos + self.y * sin, self.y * cos - self.x * sin, self.z)
    }

    pub fn is_finite(self) -> bool {
        [self.x, self.y, self.z].iter().all(|part| part.is_finite())
    }
}

impl Add for Vector {
    type Output = Vector;

    fn add(self, other: Vector) -> Vector {
        Vector::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl Sub for Vector {
    type Output = Vector;

    #[inline]
    fn sub(self, other: Vector) -> Vector {
        Vector::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl Mul<f32> for Vector {
    type Output = Vector;

    fn mul(self, factor: f32) -> Vector {
        Vector::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl From<Vector> for Value {
    fn from(vector: Vector) -> Value {
        Value::Array(Array::filled(3, |items| {
            for (item, part) in items.iter_mut().zip([vector.x, vector.y, vector.z]) {
                item.overwrite(Value::Number(part));
            }
        }))
    }
}
