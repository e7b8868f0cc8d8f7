//! The world as plain data, and the engine's primitives over it. No I/O, no mission logic.

mod change;
mod config;
mod edit;
mod engine;
mod entity;
mod geometry;
mod id;
mod kind;
mod rosters;
mod settings;
mod side;
mod spec;
mod state;
mod table;
mod value;
mod variables;
mod vars;

pub use crate::engine::{Dice, Rng};
pub use crate::sqf::{Assumption, Assumptions, Number};
pub use change::{Change, Field, Holder};
pub use config::Config;
pub use edit::{Edit, FlagWrite, HqChange, Patch};
pub use engine::GROUP_CAP;
pub use entity::{Behaviour, Bunker, Camp, Group, Machine, SideLogic, Town, Unit, Vehicle, is_default};
pub use geometry::Pos;
pub use id::{CampId, GroupId, Name, TownId, UnitId, VehicleId};
pub use kind::{Class, Kind};
pub use settings::{AMBULANCE_RANGE_M, HEADLESS_CLIENTS, PLAYER, Preset, Setting, THREE_WAY};
pub use side::{Owner, Side};
pub use spec::{Entities, TIME_S_MAX, WorldError, WorldSpec};
pub use state::{NEW_GROUP_PREFIX, NEW_UNIT_PREFIX, NEW_VEHICLE_PREFIX, Object, World};
pub use value::Value;
pub use vars::Vars;
