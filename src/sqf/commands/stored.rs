//! `getVariable` and `setVariable`. Some of the mission's variables are typed fields of the world.

use indexmap::IndexMap;
use smol_str::{SmolStr, StrExt};

use super::operand::{Array, Operand, Text, element, mistyped};
use crate::sqf::vm::things::Thing;
use crate::sqf::vm::{Fault, Halt, Value, Vm};
use crate::wasp::world::{self, Bunker, CampId, GroupId, Machine, Owner, TownId, Vars, VehicleId};

const VARIABLES_MAX: usize = 5_000;

/// Arrays and code that scripts hold from a variable. An array can be changed in place, so it goes
/// back into the world only when the run ends.
#[derive(Default)]
pub struct Shared(IndexMap<(Thing, SmolStr), Value, foldhash::fast::FixedState>);

commands! {
    "getVariable" (vm, holder: Value, request: Value) => {
        let (name, default): (Text, Option<Value>) = match request {
            Value::Array(request) => (element(&request, 0)?, Some(element(&request, 1)?)),
            name => (Text::read(name)?, None),
        };
        match holder {
            Value::MissionNamespace => {
                let symbol = vm.symbol(&name)?;
                vm.global_or(symbol, &default.unwrap_or_default())?
            }
            Value::Object(handle) | Value::Group(handle) => {
                let ignores_default = matches!(holder, Value::Group(_)) && !vm.engine.has(world::Assumption::GroupHonoursDefault);
                let Some(thing) = vm.thing(handle) else { return Ok(Value::Nil) };
                let stored = vm.read_variable(thing, &name)?;
                vm.note_read(Some(thing), &name, stored.as_ref().or(default.as_ref()).unwrap_or(&Value::Nil));
                stored.or(default.filter(|_| !ignores_default)).unwrap_or_default()
            }
            other => return Err(mistyped(&other, "OBJECT, GROUP or NAMESPACE")),
        }
    };
    "setVariable" (vm, holder: Value, arguments: Array) => {
        let (name, value): (Text, Value) = (element(&arguments, 0)?, element(&arguments, 1)?);
        match holder {
            Value::MissionNamespace if arguments.len() > 2 => return Err(Fault::of_type("a namespace takes no public element")),
            Value::MissionNamespace => {
                let symbol = vm.symbol(&name)?;
                vm.set_global(symbol, value);
            }
            Value::Object(handle) | Value::Group(handle) => {
                let is_public = arguments.len() > 2 && element(&arguments, 2)?;
                // The world has a second machine's view of groups only.
                if is_public && matches!(holder, Value::Object(_)) {
                    vm.act(Some(&holder), "broadcasts", Some(&name.to_ascii_lowercase().into()))?;
                }
                vm.thing(handle).map_or(Ok(()), |thing| vm.write_variable(thing, &name, value, is_public))?;
            }
            other => return Err(mistyped(&other, "OBJECT, GROUP or NAMESPACE")),
        }
    };
}

fn owner_id(owner: Option<Owner>) -> Option<world::Value> {
    owner.map(|owner| f32::from(owner.id()).into())
}

impl Vm {
    /// `None` is a variable that was never set.
    pub(super) fn read_variable(&mut self, thing: Thing, name: &str) -> Result<Option<Value>, Halt> {
        let key = (thing, name.to_ascii_lowercase_smolstr());
        if let Some(shared) = self.scratch.shared.0.get(&key) {
            return Ok(Some(shared.clone()));
        }
        if let (Thing::Entity(entity), "wfbe_camp_bunker") = (thing, key.1.as_str())
            && let Some(camp) = self.world.camp(CampId(entity))
        {
            return Ok((camp.bunker != Bunker::Unset).then(|| self.thing_value(Thing::Bunker(CampId(entity)))));
        }
        let Some(stored) = self.stored(thing, &key.1) else { return Ok(None) };
        self.spend(4)?;
        let value = self.import(&stored);
        if matches!(value, Value::Array(_)) {
            self.scratch.shared.0.insert(key, value.clone());
        }
        Ok(Some(value))
    }

    fn vars(&self, thing: Thing) -> Option<&Vars> {
        match thing {
            Thing::Entity(name) => self
                .world
                .group(GroupId(name))
                .map(|group| group.vars_on(self.machine))
                .or_else(|| self.world.vars_of(name)),
            Thing::Logic(side) => self.world.logic(side).map(|logic| &logic.vars),
            Thing::Bunker(_) => None,
        }
    }

    fn stored(&self, thing: Thing, name: &str) -> Option<world::Value> {
        use world::Value as Data;
        let (world, unlisted) = (&self.world, world::SideLogic::default());
        let (town, camp, logic) = match thing {
            Thing::Entity(entity) if !name.starts_with("wfbe_") || name == "wfbe_flag" => {
                (world.town(TownId(entity)), world.camp(CampId(entity)), None)
            }
            Thing::Logic(side) => (None, None, world.logic(side).or(Some(&unlisted))),
            _ => (None, None, None),
        };
        match (name, town, camp, logic) {
            (.., Some(logic)) if logic.leaves_unset(name) => None,
            ("sideid", Some(town), ..) => owner_id(town.owner),
            ("name", Some(town), ..) => Some(town.name().into()),
            ("supplyvalue", Some(town), ..) => town.supply.map(Data::from),
            ("startingsupplyvalue", Some(town), ..) => Some(town.starting_supply.into()),
            ("camps", Some(town), ..) => town.camps_listed.then(|| {
                Data::list(world.camps_of(town.id).map(|camp| Data::or_null((!camp.deleted).then_some(camp.id))))
            }),
            ("sideid", _, Some(camp), _) => owner_id(camp.owner),
            ("town", _, Some(camp), _) => Some(camp.town.into()),
            ("wfbe_flag", _, Some(_), _) => Some(Data::Null),
            ("wfbe_hq", .., Some(logic)) => Some(Data::or_null(logic.hq)),
            ("wfbe_hq_deployed", .., Some(logic)) => Some(logic.hq_deployed.into()),
            ("wfbe_commander", .., Some(logic)) => Some(Data::or_null(logic.commander)),
            ("wfbe_teams", .., Some(logic)) => Some(Data::list(logic.teams.iter().map(|&team| Data::or_null(team)))),
            ("wfbe_structures", .., Some(logic)) => Some(logic.structures.clone().into()),
            _ => self.vars(thing)?.stored(name).cloned(),
        }
    }

    pub(super) fn write_variable(
        &mut self,
        thing: Thing,
        name: &str,
        value: Value,
        is_public: bool,
    ) -> Result<(), Halt> {
        let (key, data) = ((thing, name.to_ascii_lowercase_smolstr()), self.export(&value)?);
        let count = self.vars(thing).map_or(0, |vars| vars.iter().count());
        if count >= VARIABLES_MAX || name.len() > 1024 {
            return Err(Fault::budget(format!(
                "one object has more than {VARIABLES_MAX} variables, or a name of over 1024 bytes"
            )));
        }
        self.spend(count)?;
        self.store(thing, &key.1, data, is_public)?;
        match value {
            Value::Array(_) | Value::Code(_) | Value::Script(_) | Value::Config(_) => {
                self.scratch.shared.0.insert(key, value)
            }
            _ => self.scratch.shared.0.swap_remove(&key),
        };
        Ok(())
    }

    fn store(&mut self, thing: Thing, name: &str, data: world::Value, is_public: bool) -> Result<(), Halt> {
        let unfit = || Fault::unknown(format!("the world cannot hold {name} = {data} on {}", thing.name()));
        let owner = || {
            if data.is_nil() { Ok(None) } else { data.as_number().and_then(Owner::from_id).map(Some).ok_or_else(unfit) }
        };
        let entity = match thing {
            Thing::Entity(entity) => entity,
            Thing::Bunker(_) => return Err(unfit()),
            Thing::Logic(side) => {
                let logic = self.world.logic_or_new(side);
                let names = || data.as_list().map(|items| items.iter().map(world::Value::as_name)).ok_or_else(unfit);
                match name {
                    "wfbe_hq" => logic.hq = data.as_name().map(VehicleId),
                    "wfbe_hq_deployed" => logic.hq_deployed = data.as_bool().ok_or_else(unfit)?,
                    "wfbe_commander" => logic.commander = data.as_name().map(GroupId),
                    "wfbe_teams" => logic.teams = names()?.map(|team| team.map(GroupId)).collect(),
                    "wfbe_structures" => logic.structures = names()?.flatten().map(VehicleId).collect(),
                    _ => logic.vars.set(name, data),
                }
                return Ok(());
            }
        };
        let (machine, world) = (self.machine, &mut self.world);
        if let ("sideid" | "supplyvalue" | "startingsupplyvalue" | "camps" | "name", Some(town)) =
            (name, world.town_mut(TownId(entity)))
        {
            match name {
                "sideid" => town.owner = owner()?,
                "supplyvalue" if data.is_nil() || data.as_number().is_some() => town.supply = data.as_number(),
                _ => return Err(unfit()),
            }
        } else if let ("sideid" | "town" | "wfbe_camp_bunker", Some(camp)) = (name, world.camp_mut(CampId(entity))) {
            camp.owner = if name == "sideid" { owner()? } else { return Err(unfit()) };
        } else if is_public && world.group(GroupId(entity)).is_some() {
            world.broadcast(GroupId(entity), name, data);
        } else if machine == Machine::Headless
            && let Some(group) = world.group_mut(GroupId(entity))
        {
            group.headless_vars.set(name, data);
        } else {
            world.set_var(entity, name, data);
        }
        Ok(())
    }

    /// Writes back the arrays that were changed in place. That reaches no other machine.
    pub fn store_shared_variables(&mut self) -> Result<(), Halt> {
        for ((thing, name), value) in std::mem::take(&mut self.scratch.shared.0) {
            let (Some(mut before), after) = (self.stored(thing, &name), self.export(&value)?) else { continue };
            self.world.nullify(&mut before);
            if before != after {
                self.store(thing, &name, after, false)?;
            }
        }
        Ok(())
    }
}
