//! Units, vehicles, buildings and logics.

use smol_str::SmolStr;
use std::rc::Rc;

use super::{Properties, Variables, Vector};
use crate::engine::handlers::Handler;
use crate::engine::{Class, MachineId};
use crate::sqf::{Handle, Site, Text};

/// The fields that scripts read most come first, and stay in that order, so that they share cache lines.
#[repr(C)]
pub struct Object {
    pub class: Rc<Class>,
    /// The machine on which it is local.
    pub owner: MachineId,
    /// Made by `createVehicleLocal`, so that only its owner has it.
    pub is_private: bool,
    /// Whether lists and scans find it.
    pub is_listed: bool,
    /// Deleted, but not null until the frame ends.
    pub is_deleted: bool,
    pub is_alive: bool,
    pub can_move: bool,
    /// Where it is, unless it sits in a vehicle.
    pub(super) position: Vector,
    pub speed_kmh: f32,
    pub unit: Option<Unit>,
    pub properties: Properties,
    /// In the order of boarding, the dead included.
    pub crew: Vec<Handle>,
    pub variables: Variables,
    /// As `str` prints it.
    pub label: SmolStr,
    pub damage: f32,
    pub handlers: Vec<Handler>,
    pub weapons: Vec<Rc<Text>>,
    pub magazines: Vec<Rc<Text>>,
    pub synchronized: Vec<Handle>,
    /// What `setVehicleInit` gave it, which late joiners run too.
    pub init_code: Option<Rc<Text>>,
    /// The line that made it, then the calls that led there.
    pub made_at: Vec<Site>,
    /// The object that it is attached to, and its offset from that.
    pub(super) attached_to: Option<(Handle, Vector)>,
    pub(super) attachments: Vec<Handle>,
    /// Rises with each object made.
    pub serial: u64,
}

#[derive(Clone, Copy)]
pub struct Unit {
    pub group: Handle,
    pub seat: Option<(Handle, Seat)>,
    pub assigned: Option<(Handle, Seat)>,
    /// `orderGetIn` has told it to board its assigned vehicle.
    pub is_ordered_in: bool,
    pub is_player: bool,
    pub is_playable: bool,
    pub behaviour: Behaviour,
    /// An enemy is near, so it fights whatever its behaviour, unless that is careless.
    pub is_in_combat: bool,
    pub order: Order,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub enum Seat {
    Driver,
    Gunner,
    Commander,
    /// Any turret but the gunner's and the commander's.
    Turret,
    Cargo,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "UPPERCASE", ascii_case_insensitive)]
pub enum Behaviour {
    Careless,
    Safe,
    #[default]
    Aware,
    Combat,
    Stealth,
}

/// What one unit has been told to do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Order {
    #[default]
    FollowGroup,
    MoveTo(Vector),
    Stop,
}

impl Object {
    pub fn new(label: SmolStr, class: Rc<Class>, position: Vector, owner: MachineId) -> Object {
        Object {
            label,
            class,
            owner,
            is_private: false,
            is_listed: true,
            is_deleted: false,
            is_alive: true,
            damage: 0.0,
            speed_kmh: 0.0,
            can_move: true,
            unit: None,
            crew: Vec::new(),
            variables: Variables::default(),
            properties: Properties::default(),
            handlers: Vec::new(),
            weapons: Vec::new(),
            magazines: Vec::new(),
            synchronized: Vec::new(),
            init_code: None,
            made_at: Vec::new(),
            position,
            attached_to: None,
            attachments: Vec::new(),
            serial: 0,
        }
    }

    /// The vehicle that it sits in.
    #[inline]
    pub fn vehicle(&self) -> Option<Handle> {
        Some(self.unit.as_ref()?.seat?.0)
    }

    pub fn is_player(&self) -> bool {
        self.unit.as_ref().is_some_and(|unit| unit.is_player)
    }

    pub fn is_attached(&self) -> bool {
        self.attached_to.is_some()
    }

    /// Whether that machine's lists and scans can find it.
    #[inline]
    pub fn is_seen_by(&self, machine: MachineId) -> bool {
        self.is_listed && (!self.is_private || self.owner == machine)
    }
}

impl Unit {
    pub fn in_group(group: Handle) -> Unit {
        Unit {
            group,
            seat: None,
            assigned: None,
            is_ordered_in: false,
            is_player: false,
            is_playable: false,
            behaviour: Behaviour::default(),
            is_in_combat: false,
            order: Order::default(),
        }
    }
}
