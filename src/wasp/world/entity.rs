//! Towns, camps, groups, units, vehicles and side logics, as a replay writes them.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{CampId, GroupId, Kind, Owner, Pos, Side, TownId, UnitId, Vars, VehicleId};

/// The supply with which a town starts, unless it says otherwise.
const STARTING_SUPPLY: f32 = 10.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Town {
    pub id: TownId,
    /// The name that logs print, where it is not the id.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<SmolStr>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pos: Pos,
    #[serde(rename = "sideID", default = "resistance", skip_serializing_if = "is_resistance")]
    pub owner: Option<Owner>,
    /// False until the town's init has stored its list of camps.
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub camps_listed: bool,
    #[serde(default = "full_supply", skip_serializing_if = "is_full_supply")]
    pub supply: Option<f32>,
    #[serde(default = "starting_supply", skip_serializing_if = "is_starting_supply")]
    pub starting_supply: f32,
    #[serde(default, skip_serializing_if = "Vars::is_empty")]
    pub vars: Vars,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Camp {
    pub id: CampId,
    pub town: TownId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pos: Pos,
    #[serde(rename = "sideID", default = "resistance", skip_serializing_if = "is_resistance")]
    pub owner: Option<Owner>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub bunker: Bunker,
    /// The camp is gone, and its town's list holds a null object in its place.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deleted: bool,
    #[serde(default, skip_serializing_if = "Vars::is_empty")]
    pub vars: Vars,
}

/// The state of `wfbe_camp_bunker`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Bunker {
    #[default]
    Alive,
    Dead,
    /// A null object.
    Deleted,
    /// Not built yet.
    Unset,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Group {
    pub id: GroupId,
    #[serde(default)]
    pub side: Side,
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub local: bool,
    /// The variables as the server sees them.
    #[serde(default, skip_serializing_if = "Vars::is_empty")]
    pub vars: Vars,
    /// The variables as a headless client sees them.
    #[serde(default, skip_serializing_if = "Vars::is_empty")]
    pub headless_vars: Vars,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub waypoints: u16,
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub current_waypoint: u16,
}

/// A machine that has its own copy of each group's variables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Machine {
    #[default]
    Server,
    Headless,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unit {
    pub id: UnitId,
    pub group: GroupId,
    /// Where the unit stands when it is on foot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pos: Pos,
    #[serde(rename = "in", default, skip_serializing_if = "is_default")]
    pub vehicle: Option<VehicleId>,
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub alive: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub damage: Option<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub player: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub playable: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub behaviour: Behaviour,
    #[serde(default, skip_serializing_if = "Vars::is_empty")]
    pub vars: Vars,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr, strum::VariantArray,
)]
#[serde(rename_all = "UPPERCASE")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Behaviour {
    Careless,
    Safe,
    #[default]
    Aware,
    Combat,
    Stealth,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Vehicle {
    pub id: VehicleId,
    #[serde(default)]
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pos: Pos,
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub alive: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub damage: Option<f32>,
    /// Kilometres an hour, negative in reverse.
    #[serde(default, skip_serializing_if = "is_default")]
    pub speed: f32,
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub can_move: bool,
    #[serde(default = "yes", skip_serializing_if = "is_yes")]
    pub local: bool,
    #[serde(default, skip_serializing_if = "Vars::is_empty")]
    pub vars: Vars,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct SideLogic {
    #[serde(skip_serializing_if = "is_default")]
    pub hq: Option<VehicleId>,
    #[serde(skip_serializing_if = "is_default")]
    pub hq_deployed: bool,
    /// `wfbe_teams`. A deleted group stays in the list as a null.
    #[serde(skip_serializing_if = "is_default")]
    pub teams: Vec<Option<GroupId>>,
    #[serde(skip_serializing_if = "is_default")]
    pub structures: Vec<VehicleId>,
    /// The group of the human commander.
    #[serde(skip_serializing_if = "is_default")]
    pub commander: Option<GroupId>,
    /// Whether the side has researched fast travel.
    #[serde(skip_serializing_if = "is_default")]
    pub fast_travel: bool,
    #[serde(skip_serializing_if = "Vars::is_empty")]
    pub vars: Vars,
}

impl SideLogic {
    /// The variables that have fields of their own.
    pub const FIELDS: [&str; 5] = ["wfbe_hq", "wfbe_hq_deployed", "wfbe_commander", "wfbe_teams", "wfbe_structures"];

    /// A typed field has no unset state of its own. It is unset while it is empty and `vars` holds null under its name.
    pub fn leaves_unset(&self, name: &str) -> bool {
        let is_empty = match name {
            "wfbe_hq" => self.hq.is_none(),
            "wfbe_hq_deployed" => !self.hq_deployed,
            "wfbe_commander" => self.commander.is_none(),
            "wfbe_teams" => self.teams.is_empty(),
            "wfbe_structures" => self.structures.is_empty(),
            _ => false,
        };
        is_empty && self.vars.stored(name).is_some_and(super::Value::is_nil)
    }
}

impl Town {
    pub fn new(id: TownId, pos: Pos) -> Town {
        Town {
            id,
            name: None,
            pos,
            owner: resistance(),
            camps_listed: true,
            supply: full_supply(),
            starting_supply: STARTING_SUPPLY,
            vars: Vars::default(),
        }
    }

    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or(self.id.0.as_str())
    }

    pub fn is_held_by(&self, side: Side) -> bool {
        self.owner.and_then(Owner::side) == Some(side)
    }
}

impl Camp {
    pub fn new(id: CampId, town: TownId, pos: Pos) -> Camp {
        Camp { id, town, pos, owner: resistance(), bunker: Bunker::Alive, deleted: false, vars: Vars::default() }
    }

    pub fn is_held_by(&self, side: Side) -> bool {
        !self.deleted && self.owner.and_then(Owner::side) == Some(side)
    }
}

impl Group {
    pub fn new(id: GroupId, side: Side) -> Group {
        let (vars, headless_vars) = Default::default();
        Group { id, side, local: true, vars, headless_vars, waypoints: 1, current_waypoint: 1 }
    }

    pub fn vars_on(&self, machine: Machine) -> &Vars {
        match machine {
            Machine::Server => &self.vars,
            Machine::Headless => &self.headless_vars,
        }
    }

    /// `setVariable` with its public element set.
    pub fn broadcast(&mut self, name: &str, value: impl Into<super::Value>) {
        let value = value.into();
        self.headless_vars.set(name, value.clone());
        self.vars.set(name, value);
    }
}

impl Unit {
    pub fn new(id: UnitId, group: GroupId, pos: Pos) -> Unit {
        Unit {
            id,
            group,
            pos,
            vehicle: None,
            alive: true,
            damage: None,
            player: false,
            playable: false,
            behaviour: Behaviour::Aware,
            vars: Vars::default(),
        }
    }

    pub fn damage(&self) -> f32 {
        damage_or_default(self.damage, self.alive)
    }

    /// Whether `playableUnits` holds the unit.
    pub fn is_playable(&self) -> bool {
        self.alive && (self.playable || self.player)
    }
}

impl Vehicle {
    pub fn new(id: VehicleId, kind: Kind, pos: Pos) -> Vehicle {
        let vars = Vars::default();
        Vehicle { id, kind, pos, alive: true, damage: None, speed: 0.0, can_move: true, local: true, vars }
    }

    pub fn damage(&self) -> f32 {
        damage_or_default(self.damage, self.alive)
    }
}

fn damage_or_default(damage: Option<f32>, alive: bool) -> f32 {
    damage.unwrap_or(if alive { 0.0 } else { 1.0 })
}

/// Keeps a default out of written files.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A default for serde, and the test that keeps it out of written files.
macro_rules! defaults {
    ($($make:ident / $is:ident: $type:ty = $value:expr;)*) => {$(
        fn $make() -> $type {
            $value
        }

        fn $is(value: &$type) -> bool {
            *value == $make()
        }
    )*};
}

defaults! {
    yes / is_yes: bool = true;
    one / is_one: u16 = 1;
    resistance / is_resistance: Option<Owner> = Some(Owner::Resistance);
    starting_supply / is_starting_supply: f32 = STARTING_SUPPLY;
    full_supply / is_full_supply: Option<f32> = Some(STARTING_SUPPLY);
}
