//! A world as a replay writes it, and the checks that turn it into a live one.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

use strum::VariantArray;

use super::entity::is_default;
use super::{
    Camp, Config, GROUP_CAP, Group, HEADLESS_CLIENTS, Name, Preset, Setting, Side, SideLogic, THREE_WAY, Town, Unit,
    Value, Vars, Vehicle, World,
};

/// A full server has under 3,000.
pub const ENTITIES_MAX: usize = 20_000;
/// Beyond this, a 32-bit clock can no longer count eighths of a second.
pub const TIME_S_MAX: f32 = 14.0 * 24.0 * 3600.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WorldSpec {
    #[serde(skip_serializing_if = "is_default")]
    pub time: f32,
    #[serde(skip_serializing_if = "is_default")]
    pub defaults: Preset,
    #[serde(skip_serializing_if = "is_default")]
    pub vars: Vars,
    #[serde(skip_serializing_if = "is_default")]
    pub towns: Vec<Town>,
    #[serde(skip_serializing_if = "is_default")]
    pub camps: Vec<Camp>,
    #[serde(skip_serializing_if = "is_default")]
    pub groups: Vec<Group>,
    #[serde(skip_serializing_if = "is_default")]
    pub units: Vec<Unit>,
    #[serde(skip_serializing_if = "is_default")]
    pub vehicles: Vec<Vehicle>,
    #[serde(skip_serializing_if = "is_default")]
    pub sides: BTreeMap<Side, SideLogic>,
    #[serde(skip_serializing_if = "is_default")]
    pub config: Config,
    #[serde(skip_serializing_if = "is_default")]
    pub collector: Vars,
}

/// What can appear in mid-match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entities {
    #[serde(skip_serializing_if = "is_default")]
    pub camps: Vec<Camp>,
    #[serde(skip_serializing_if = "is_default")]
    pub groups: Vec<Group>,
    #[serde(skip_serializing_if = "is_default")]
    pub units: Vec<Unit>,
    #[serde(skip_serializing_if = "is_default")]
    pub vehicles: Vec<Vehicle>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum WorldError {
    #[error("the id \"{0}\" is used twice")]
    RepeatedId(Name),
    #[error("there is no {expected} with the id \"{name}\"")]
    Missing { expected: &'static str, name: Name },
    #[error("more than {ENTITIES_MAX} towns, camps, groups, units and vehicles")]
    TooManyEntities,
    #[error("{0} has more than {GROUP_CAP} groups, which the engine does not allow")]
    OverCap(Side),
    #[error("{side} cannot have {what}")]
    WrongSide { side: Side, what: &'static str },
    #[error("\"{name}\" has no field \"{field}\"")]
    NoSuchField { name: Name, field: &'static str },
    #[error("a town cannot be removed")]
    TownRemoved,
    #[error("{what} must be {expected}")]
    BadValue { what: String, expected: &'static str },
}

impl Entities {
    pub fn names(&self) -> impl Iterator<Item = Name> {
        (self.camps.iter().map(|camp| camp.id.0))
            .chain(self.groups.iter().map(|group| group.id.0))
            .chain(self.units.iter().map(|unit| unit.id.0))
            .chain(self.vehicles.iter().map(|vehicle| vehicle.id.0))
    }
}

thread_local! {
    static LOBBY_VARS: Vars = {
        let numbers = Setting::VARIANTS.iter().filter_map(|setting| Some((setting.name(), setting.lobby()?.into())));
        numbers.chain([(THREE_WAY, Value::Bool(true))]).collect()
    };
}

impl WorldSpec {
    pub fn build(&self) -> Result<World, WorldError> {
        let mut world = World::default();
        world.set_time(self.time)?;
        world.collector = self.collector.clone();
        world.set_config(&self.config);
        if self.defaults == Preset::Lobby {
            world.vars = LOBBY_VARS.with(Vars::clone);
            world.lobby_vars = Some(world.vars.clone());
        }
        world.set_vars(&self.vars)?;
        self.towns.iter().try_for_each(|town| world.add_town(town))?;
        self.camps.iter().try_for_each(|camp| world.add_camp(camp))?;
        self.groups.iter().try_for_each(|group| world.add_group(group))?;
        self.vehicles.iter().try_for_each(|vehicle| world.add_vehicle(vehicle))?;
        self.units.iter().try_for_each(|unit| world.add_unit(unit))?;
        self.sides.iter().try_for_each(|(&side, logic)| world.add_logic(side, logic))?;
        match Side::WARRING
            .into_iter()
            .find(|&side| self.groups.len() > GROUP_CAP && world.group_count(side) > GROUP_CAP)
        {
            Some(side) => Err(WorldError::OverCap(side)),
            None => Ok(world),
        }
    }
}

pub(super) fn require<T>(found: Option<T>, expected: &'static str, name: impl Into<Name>) -> Result<T, WorldError> {
    found.ok_or(WorldError::Missing { expected, name: name.into() })
}

fn ensure(holds: bool, what: impl FnOnce() -> String, expected: &'static str) -> Result<(), WorldError> {
    if holds { Ok(()) } else { Err(WorldError::BadValue { what: what(), expected }) }
}

pub(super) fn check_supply(name: Name, supply: Option<f32>) -> Result<(), WorldError> {
    ensure(
        supply.is_none_or(|supply| (1.0..=1e6).contains(&supply)),
        || format!("the supply of \"{name}\""),
        "from 1 to 1000000",
    )
}

pub(super) fn check_condition(name: Name, damage: Option<f32>, speed: Option<f32>) -> Result<(), WorldError> {
    ensure(
        damage.is_none_or(|damage| (0.0..=1.0).contains(&damage)),
        || format!("the damage of \"{name}\""),
        "from 0 to 1",
    )?;
    ensure(speed.is_none_or(f32::is_finite), || format!("the speed of \"{name}\""), "an SQF number")
}

impl World {
    pub fn set_time(&mut self, time: f32) -> Result<(), WorldError> {
        ensure((0.0..=TIME_S_MAX).contains(&time), || "the match's time".into(), "from 0 seconds to 14 days")?;
        self.time = time;
        Ok(())
    }

    /// Refuses a setting of the wrong type, which would otherwise read as its default in silence.
    pub(super) fn set_vars(&mut self, vars: &Vars) -> Result<(), WorldError> {
        for (name, value) in vars.iter().filter(|(_, value)| !value.is_nil()) {
            if let Some(setting) = Setting::named(name) {
                ensure(value.as_number().is_some(), || setting.name().into(), "a number")?;
            } else if name.eq_ignore_ascii_case(THREE_WAY) {
                ensure(value.as_bool().is_some(), || THREE_WAY.into(), "true or false")?;
            } else if name.eq_ignore_ascii_case(HEADLESS_CLIENTS) {
                let is_groups = |items: &[Value]| items.iter().all(|item| matches!(item, Value::Ref(_) | Value::Null));
                ensure(value.as_list().is_some_and(is_groups), || HEADLESS_CLIENTS.into(), "a list of groups")?;
            }
        }
        if let Some(defaults) = &mut self.lobby_vars {
            vars.iter().for_each(|(name, _)| defaults.unset(name));
        }
        if self.vars.is_empty() {
            self.vars = vars.clone();
        } else {
            self.vars.overlay(vars);
        }
        Ok(())
    }

    fn admit(&self, name: Name) -> Result<(), WorldError> {
        if self.has_name(name) {
            return Err(WorldError::RepeatedId(name));
        }
        if self.entity_count() >= ENTITIES_MAX { Err(WorldError::TooManyEntities) } else { Ok(()) }
    }

    fn add_town(&mut self, town: &Town) -> Result<(), WorldError> {
        self.admit(town.id.0)?;
        check_supply(town.id.0, town.supply)?;
        check_supply(town.id.0, Some(town.starting_supply))?;
        self.towns.push(town.clone());
        Ok(())
    }

    pub(super) fn add_camp(&mut self, camp: &Camp) -> Result<(), WorldError> {
        self.admit(camp.id.0)?;
        require(self.town(camp.town), "town", camp.town)?;
        self.camps.push(camp.clone());
        Ok(())
    }

    pub(super) fn add_group(&mut self, group: &Group) -> Result<(), WorldError> {
        self.admit(group.id.0)?;
        if group.side.as_owner().is_none() {
            return Err(WorldError::WrongSide { side: group.side, what: "a group" });
        }
        self.insert_group(group.clone());
        Ok(())
    }

    pub(super) fn add_vehicle(&mut self, vehicle: &Vehicle) -> Result<(), WorldError> {
        self.admit(vehicle.id.0)?;
        check_condition(vehicle.id.0, vehicle.damage, Some(vehicle.speed))?;
        self.insert_vehicle(vehicle.clone());
        Ok(())
    }

    pub(super) fn add_unit(&mut self, unit: &Unit) -> Result<(), WorldError> {
        self.admit(unit.id.0)?;
        check_condition(unit.id.0, unit.damage, None)?;
        require(self.group(unit.group), "group", unit.group)?;
        if let Some(vehicle) = unit.vehicle {
            require(self.vehicle(vehicle), "vehicle", vehicle)?;
        }
        self.insert_unit(unit.clone());
        Ok(())
    }

    fn add_logic(&mut self, side: Side, logic: &SideLogic) -> Result<(), WorldError> {
        if side.slot().is_none() {
            return Err(WorldError::WrongSide { side, what: "a side logic" });
        }
        for &vehicle in logic.hq.iter().chain(&logic.structures) {
            require(self.vehicle(vehicle), "vehicle", vehicle)?;
        }
        for &group in logic.teams.iter().flatten().chain(&logic.commander) {
            require(self.group(group), "group", group)?;
        }
        self.logic_or_new(side).clone_from(logic);
        Ok(())
    }

    /// The world written out again, for people and for other tools.
    pub fn to_spec(&self) -> WorldSpec {
        let mut sides = self.sides().clone();
        for logic in sides.values_mut() {
            logic.hq = logic.hq.filter(|hq| self.exists(hq.0));
            logic.commander = logic.commander.filter(|commander| self.exists(commander.0));
            logic.structures.retain(|structure| self.exists(structure.0));
            logic.teams.iter_mut().for_each(|team| *team = team.filter(|team| self.exists(team.0)));
        }
        WorldSpec {
            time: self.time,
            defaults: Preset::Fallback,
            vars: self.vars.clone(),
            towns: self.towns().cloned().collect(),
            camps: self.camps().cloned().collect(),
            groups: self.groups().cloned().collect(),
            units: self.groups().flat_map(|group| self.members(group.id)).cloned().collect(),
            vehicles: self.vehicles().cloned().collect(),
            sides,
            config: self.config().clone(),
            collector: self.collector.clone(),
        }
    }
}
