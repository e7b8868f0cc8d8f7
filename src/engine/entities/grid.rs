//! Finds the objects near a point without looking at all of them.

use foldhash::HashMap;

use super::Vector;
use crate::sqf::Handle;

const CELL_M: f32 = 128.0;

type Cell = (i32, i32);

#[derive(Default)]
pub struct Grid(HashMap<Cell, Vec<Handle>>);

fn cell_of(x: f32, y: f32) -> Cell {
    // Rounding toward zero makes the cells along the axes twice as wide, which does no harm.
    ((x / CELL_M) as i32, (y / CELL_M) as i32)
}

impl Grid {
    pub fn insert(&mut self, handle: Handle, at: Vector) {
        self.0.entry(cell_of(at.x, at.y)).or_default().push(handle);
    }

    pub fn remove(&mut self, handle: Handle, at: Vector) {
        if let Some(handles) = self.0.get_mut(&cell_of(at.x, at.y)) {
            handles.retain(|&listed| listed != handle);
        }
    }

    pub fn shift(&mut self, handle: Handle, from: Vector, to: Vector) {
        if cell_of(from.x, from.y) != cell_of(to.x, to.y) {
            self.remove(handle, from);
            self.insert(handle, to);
        }
    }

    /// At least those within the radius, in no order. `None` if that takes more than so many cells.
    pub fn around(&self, centre: Vector, radius_m: f32, cells_max: usize) -> Option<impl Iterator<Item = Handle>> {
        let reach_m = radius_m + 1.0;
        let (west, south) = cell_of(centre.x - reach_m, centre.y - reach_m);
        let (east, north) = cell_of(centre.x + reach_m, centre.y + reach_m);
        let count = (i128::from(east) - i128::from(west) + 1) * (i128::from(north) - i128::from(south) + 1);
        let cells = (west..=east).flat_map(move |x| (south..=north).map(move |y| (x, y)));
        (reach_m >= 0.0 && count <= cells_max as i128)
            .then(|| cells.filter_map(|cell| self.0.get(&cell)).flatten().copied())
    }
}
