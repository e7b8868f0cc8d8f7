//! A search for inputs that the mission's own scripts guide. `diff` and `audit` are built on it.

mod command_reach;
mod follow;
mod inference;
mod input;
mod lore;
mod maker;
mod mutate;
mod search;
mod settings;
mod shape;
mod subject;
mod survey;

pub use command_reach::CommandReach;
pub use input::Input;
pub use lore::Lore;
pub use search::{Budget, Lead, Merit, Search, in_parallel};
pub use settings::{Pin, Settings};
pub use shape::{PLAUSIBLE, RARE, RETUNED};
pub use subject::{Progress, Run, Subject};
pub use survey::{Routine, RoutineId, Survey};
