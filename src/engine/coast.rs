//! A coarse coast. We have no terrain, so land is wherever the mission's makers placed things above the sea.

use super::Vector;

/// The sea reaches at most this far from a place that is known to be in it.
const SEA_REACH_M: f32 = 1_500.0;

/// With no points, all is land.
#[derive(Default)]
pub struct Coast {
    pub land: Vec<Vector>,
    pub sea: Vec<Vector>,
}

impl Coast {
    /// Whether a point in the sea is near, and nearer than any on land.
    pub fn is_sea(&self, position: Vector) -> bool {
        let nearest_m = |points: &[Vector]| {
            points.iter().map(|point| point.on_ground().distance(position.on_ground())).fold(f32::INFINITY, f32::min)
        };
        let to_sea_m = nearest_m(&self.sea);
        to_sea_m < SEA_REACH_M && to_sea_m < nearest_m(&self.land)
    }
}
