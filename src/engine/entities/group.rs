//! Groups and their waypoints.

use smol_str::SmolStr;

use super::{Properties, Variables, Vector};
use crate::engine::MachineId;
use crate::sqf::{Handle, Side, Site};

pub struct Group {
    /// As `str` prints it.
    pub label: SmolStr,
    pub side: Side,
    pub owner: MachineId,
    /// Deleted, but not null until the frame ends.
    pub is_deleted: bool,
    /// The leader comes first. The dead stay for a while.
    pub units: Vec<Handle>,
    /// The first is where the group began, and counts as done.
    pub waypoints: Vec<Waypoint>,
    pub current_waypoint: usize,
    /// Where `move` has sent it.
    pub destination: Option<Vector>,
    pub variables: Variables,
    pub properties: Properties,
    /// The line that made it, then the calls that led there.
    pub made_at: Vec<Site>,
}

#[derive(Clone, Default)]
pub struct Waypoint {
    pub position: Vector,
    pub properties: Properties,
}

impl Group {
    pub fn new(label: SmolStr, side: Side, owner: MachineId) -> Group {
        Group {
            label,
            side,
            owner,
            is_deleted: false,
            units: Vec::new(),
            waypoints: vec![Waypoint::default()],
            current_waypoint: 1,
            destination: None,
            variables: Variables::default(),
            properties: Properties::default(),
            made_at: Vec::new(),
        }
    }
}
