//! All that knows WASP Warfare: its world, the two models, its map, the recorder, and its scripts as an implementation.

mod alarms;
mod classes;
mod conventions;
mod init_field;
mod map;
pub mod model;
pub mod recorder;
pub mod scripts;
pub mod world;

pub use alarms::{alarm_in, headless_client_name};
pub use classes::implied_classes;
pub use conventions::{conventions, is_wasp};
pub use map::{Map, MapTown, TOWN_CLASS};
pub use scripts::Scripts;
