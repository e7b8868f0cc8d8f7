//! All that knows WASP Warfare: its world, the two models, its map, the recorder, and its scripts as an implementation.

mod conventions;
mod init_field;
mod map;
pub mod model;
pub mod recorder;
pub mod scripts;
pub mod world;

pub use conventions::conventions;
pub use map::{Map, MapTown};
pub use scripts::{STAND_INS, Scripts};
