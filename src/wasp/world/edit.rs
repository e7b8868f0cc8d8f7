//! What happens to the world from outside the modelled code: captures, deaths, orders, arrivals.

use serde::{Deserialize, Deserializer, Serialize};
use smol_str::SmolStr;

use super::entity::is_default;
use super::spec::{check_condition, check_supply, require};
use super::{
    Behaviour, Bunker, CampId, Entities, GROUP_CAP, GroupId, Machine, Name, Object, Owner, Pos, Side, TownId, UnitId,
    Value, Vars, VehicleId, World, WorldError,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Add(Entities),
    Set(Patch),
    Remove(Name),
    Flag(FlagWrite),
    /// Sets mission variables.
    Vars(Vars),
    /// Appends a group to its side's teams.
    Enlist(GroupId),
    Hq(HqChange),
}

/// `setVariable` on a group, from one machine.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FlagWrite {
    pub group: GroupId,
    pub name: SmolStr,
    pub value: Value,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on: Machine,
    #[serde(default, skip_serializing_if = "is_default")]
    pub broadcast: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HqChange {
    pub side: Side,
    pub vehicle: Option<VehicleId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub deployed: bool,
}

macro_rules! patch {
    ($($field:ident $name:literal: $type:ty,)*) => {
        /// New values for some fields of one entity.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Patch {
            pub id: Name,
            $(
                #[serde(rename = $name, default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
                pub $field: Option<$type>,
            )*
        }

        impl Patch {
            pub fn of(id: impl Into<Name>) -> Patch {
                Patch { id: id.into(), $($field: None),* }
            }

            fn first_field(&self) -> Option<&'static str> {
                None$(.or(self.$field.as_ref().map(|_| $name)))*
            }
        }
    };
}

patch! {
    pos "pos": Pos,
    owner "sideID": Option<Owner>,
    camps_listed "campsListed": bool,
    supply "supply": Option<f32>,
    bunker "bunker": Bunker,
    local "local": bool,
    group "group": GroupId,
    vehicle "in": Option<VehicleId>,
    alive "alive": bool,
    damage "damage": f32,
    player "player": bool,
    behaviour "behaviour": Behaviour,
    speed "speed": f32,
    can_move "canMove": bool,
    vars "vars": Vars,
}

/// Keeps a field that is given as null apart from one that is left out.
fn given<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

fn assign<T>(field: &mut T, new: &mut Option<T>) {
    if let Some(new) = new.take() {
        *field = new;
    }
}

impl World {
    /// Applies an edit. One that concerns something deleted does nothing, since another
    /// implementation's collector may have deleted what the recorded one kept.
    pub fn apply(&mut self, edit: &Edit) -> Result<(), WorldError> {
        match edit {
            Edit::Add(entities) => self.add(entities)?,
            Edit::Set(patch) => self.patch(patch)?,
            Edit::Remove(name) => self.remove(*name)?,
            Edit::Vars(vars) => self.set_vars(vars)?,
            Edit::Flag(write) => {
                self.expect_if_present(write.group, "group", self.group(write.group).is_some())?;
                let Some(group) = self.group_mut(write.group) else { return Ok(()) };
                match write.on {
                    _ if write.broadcast => group.broadcast(&write.name, write.value.clone()),
                    Machine::Server => group.vars.set(&write.name, write.value.clone()),
                    Machine::Headless => group.headless_vars.set(&write.name, write.value.clone()),
                }
            }
            Edit::Enlist(id) => {
                self.expect_if_present(*id, "group", self.group(*id).is_some())?;
                let Some(side) = self.group(*id).map(|group| group.side) else { return Ok(()) };
                let logic = self
                    .logic_mut(side)
                    .ok_or(WorldError::WrongSide { side, what: "teams without an entry in \"sides\"" })?;
                logic.teams.push(Some(*id));
            }
            &Edit::Hq(HqChange { side, vehicle, deployed }) => {
                if let Some(id) = vehicle {
                    self.expect_if_present(id, "vehicle", self.vehicle(id).is_some())?;
                }
                let logic = self
                    .logic_mut(side)
                    .ok_or(WorldError::WrongSide { side, what: "an HQ without an entry in \"sides\"" })?;
                (logic.hq, logic.hq_deployed) = (vehicle, deployed);
            }
        }
        Ok(())
    }

    fn expect_if_present(
        &self,
        id: impl Into<Name>,
        expected: &'static str,
        is_expected: bool,
    ) -> Result<(), WorldError> {
        let name = id.into();
        require((is_expected || !self.exists(name)).then_some(()), expected, name)
    }

    /// A group beyond the cap is not created, and neither are its units, as in the engine.
    fn add(&mut self, entities: &Entities) -> Result<(), WorldError> {
        entities.camps.iter().try_for_each(|camp| self.add_camp(camp))?;
        for group in &entities.groups {
            if self.group_count(group.side) < GROUP_CAP {
                self.add_group(group)?;
            }
        }
        entities.vehicles.iter().try_for_each(|vehicle| self.add_vehicle(vehicle))?;
        for unit in &entities.units {
            if self.exists(unit.group.0) {
                let vehicle = unit.vehicle.filter(|vehicle| self.exists(vehicle.0));
                self.add_unit(&super::Unit { vehicle, ..unit.clone() })?;
            }
        }
        Ok(())
    }

    fn remove(&mut self, name: Name) -> Result<(), WorldError> {
        match self.object(name) {
            Some(Object::Town(_)) => return Err(WorldError::TownRemoved),
            Some(Object::Camp(_)) => self.camp_mut(CampId(name)).into_iter().for_each(|camp| camp.deleted = true),
            Some(Object::Unit(_)) => self.remove_unit(UnitId(name)),
            Some(Object::Vehicle(_)) => self.remove_vehicle(VehicleId(name)),
            None => self.remove_group(GroupId(name)),
        }
        Ok(())
    }

    pub fn patch(&mut self, patch: &Patch) -> Result<(), WorldError> {
        let name = patch.id;
        check_supply(name, patch.supply.flatten())?;
        check_condition(name, patch.damage, patch.speed)?;
        // Each kind takes its own fields out of `rest`, so what remains does not belong.
        let mut rest = patch.clone();
        let new_vars = rest.vars.take().unwrap_or_default();
        if self.unit(UnitId(name)).is_some() {
            self.rehouse(UnitId(name), rest.group.take(), rest.vehicle.take())?;
        }
        let vars = if let Some(town) = self.town_mut(TownId(name)) {
            assign(&mut town.owner, &mut rest.owner);
            assign(&mut town.camps_listed, &mut rest.camps_listed);
            assign(&mut town.supply, &mut rest.supply);
            &mut town.vars
        } else if let Some(camp) = self.camp_mut(CampId(name)) {
            assign(&mut camp.owner, &mut rest.owner);
            assign(&mut camp.bunker, &mut rest.bunker);
            &mut camp.vars
        } else if let Some(group) = self.group_mut(GroupId(name)) {
            assign(&mut group.local, &mut rest.local);
            &mut group.vars
        } else if let Some(unit) = self.unit_mut(UnitId(name)) {
            assign(&mut unit.pos, &mut rest.pos);
            assign(&mut unit.alive, &mut rest.alive);
            assign(&mut unit.player, &mut rest.player);
            assign(&mut unit.behaviour, &mut rest.behaviour);
            unit.damage = rest.damage.take().or(unit.damage);
            &mut unit.vars
        } else if let Some(vehicle) = self.vehicle_mut(VehicleId(name)) {
            assign(&mut vehicle.pos, &mut rest.pos);
            assign(&mut vehicle.alive, &mut rest.alive);
            assign(&mut vehicle.speed, &mut rest.speed);
            assign(&mut vehicle.can_move, &mut rest.can_move);
            assign(&mut vehicle.local, &mut rest.local);
            vehicle.damage = rest.damage.take().or(vehicle.damage);
            &mut vehicle.vars
        } else {
            return Ok(());
        };
        vars.overlay(&new_vars);
        rest.first_field().map_or(Ok(()), |field| Err(WorldError::NoSuchField { name, field }))
    }

    fn rehouse(
        &mut self,
        unit: UnitId,
        group: Option<GroupId>,
        seat: Option<Option<VehicleId>>,
    ) -> Result<(), WorldError> {
        if let Some(group) = group.filter(|group| self.exists(group.0)) {
            require(self.group(group), "group", group)?;
            self.transfer(unit, group);
        }
        if let Some(seat) = seat.filter(|seat| seat.is_none_or(|vehicle| self.exists(vehicle.0))) {
            if let Some(vehicle) = seat {
                require(self.vehicle(vehicle), "vehicle", vehicle)?;
            }
            self.seat(unit, seat);
        }
        Ok(())
    }
}

impl Patch {
    pub fn mentions(&self, names: &mut Vec<Name>) {
        names.push(self.id);
        names.extend(self.group.map(Name::from));
        names.extend(self.vehicle.flatten().map(Name::from));
        self.vars.iter().flat_map(Vars::iter).for_each(|(_, value)| value.mentions(names));
    }
}

impl Edit {
    /// Collects the ids that the edit refers to, so that a mistyped one can be refused.
    pub fn mentions(&self, names: &mut Vec<Name>) {
        match self {
            Edit::Add(entities) => {
                for unit in &entities.units {
                    names.push(unit.group.0);
                    names.extend(unit.vehicle.map(Name::from));
                }
            }
            Edit::Set(patch) => patch.mentions(names),
            Edit::Remove(name) => names.push(*name),
            Edit::Flag(write) => {
                names.push(write.group.0);
                write.value.mentions(names);
            }
            Edit::Vars(vars) => vars.iter().for_each(|(_, value)| value.mentions(names)),
            Edit::Enlist(group) => names.push(group.0),
            Edit::Hq(change) => names.extend(change.vehicle.map(Name::from)),
        }
    }
}
