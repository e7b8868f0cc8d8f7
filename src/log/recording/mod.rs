//! The lines that our recorder writes to a server's log.

mod entry;
mod lines;
mod notation;
mod row;

pub use entry::{Asked, RecorderEntry};
pub use lines::{Lines, Numbered, TAG};
pub use notation::Id;
pub use row::{GroupRow, Held, HullRow, Members, Names, Row, SideRow, TownRow, UnitRow};
