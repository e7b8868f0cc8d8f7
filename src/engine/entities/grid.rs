//! Finds the objects near a point without looking at all of them.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::Vector;
use crate::sqf::Handle;

const CELL_M: f32 = 256.0;

type Cell = (i32, i32);

#[derive(Default)]
pub struct Grid {
    cells: HashMap<Cell, Vec<Handle>>,
    /// By the index of a handle. Objects are large, and those that are too far away need not be read.
    positions: Vec<Vector>,
}

fn cell_of(x: f32, y: f32) -> Cell {
    // Rounding toward zero makes the cells along the axes twice as wide, which does no harm.
    ((x / CELL_M) as i32, (y / CELL_M) as i32)
}

impl Grid {
    pub fn insert(&mut self, handle: Handle, at: Vector) {
        let index = handle.index as usize;
        if self.positions.len() <= index {
            self.positions.resize(index + 1, Vector::default());
        }
        self.positions[index] = at;
        self.cells.entry(cell_of(at.x, at.y)).or_default().push(handle);
    }

    pub fn remove(&mut self, handle: Handle, at: Vector) {
        if let Some(handles) = self.cells.get_mut(&cell_of(at.x, at.y)) {
            handles.retain(|&listed| listed != handle);
        }
    }

    pub fn shift(&mut self, handle: Handle, from: Vector, to: Vector) {
        if cell_of(from.x, from.y) == cell_of(to.x, to.y) {
            self.positions[handle.index as usize] = to;
        } else {
            self.remove(handle, from);
            self.insert(handle, to);
        }
    }

    /// Those within the radius, in no order. `None` if that takes more than so many cells.
    pub fn within(&self, centre: Vector, radius_m: f32, cells_max: usize) -> Option<SmallVec<[Handle; 32]>> {
        let reach_m = radius_m + 1.0;
        let (west, south) = cell_of(centre.x - reach_m, centre.y - reach_m);
        let (east, north) = cell_of(centre.x + reach_m, centre.y + reach_m);
        let count = (i128::from(east) - i128::from(west) + 1) * (i128::from(north) - i128::from(south) + 1);
        if reach_m.is_nan() || reach_m < 0.0 || count > cells_max as i128 {
            return None;
        }
        let mut found = SmallVec::new();
        for x in west..=east {
            for y in south..=north {
                let Some(handles) = self.cells.get(&(x, y)) else { continue };
                for &handle in handles {
                    if self.positions[handle.index as usize].distance(centre) <= radius_m {
                        found.push(handle);
                    }
                }
            }
        }
        Some(found)
    }
}
