//! Whether a live server can get into a scenario's state, or only the fuzzer.

use serde::{Deserialize, Serialize};

use super::Scenario;
use crate::log::Event;
use crate::wasp::model::{Call, Function, flags};
use crate::wasp::world::{Bunker, Edit, Owner, Side, Value, Vars};

/// Judged by the kinds of state in the scenario, not by a search for a way there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reach {
    Live,
    /// While the towns are still being set up.
    StartUp,
    Injected,
}

type Reason = Option<(Reach, &'static str)>;

pub fn of(scenario: &Scenario) -> (Reach, Option<&'static str>) {
    let world = &scenario.world;
    let towns = world.towns.iter().flat_map(|town| {
        [
            owner(town.owner),
            when(!town.camps_listed || town.supply.is_none(), Reach::StartUp, "a town is not set up yet"),
        ]
    });
    let camps = world.camps.iter().flat_map(|camp| {
        [owner(camp.owner), bunker(camp.bunker), when(camp.deleted, Reach::Injected, "no script deletes a town's camp")]
    });
    let groups = world.groups.iter().map(|group| variables(&group.vars));
    let steps = scenario.steps.iter().map(|step| match step {
        Event::Ask(call) => self::call(call),
        Event::Edit(Edit::Flag(write)) => variable(&write.name, &write.value),
        Event::Edit(Edit::Set(patch)) => patch.owner.and_then(owner).max(patch.bunker.and_then(bunker)),
        _ => None,
    });
    let worst = towns.chain(camps).chain(groups).chain(steps).flatten().max();
    worst.map_or((Reach::Live, None), |(reach, reason)| (reach, Some(reason)))
}

fn when(applies: bool, reach: Reach, reason: &'static str) -> Reason {
    applies.then_some((reach, reason))
}

fn owner(owner: Option<Owner>) -> Reason {
    when(owner.is_none(), Reach::StartUp, "an owner is not set yet").or(when(
        owner == Some(Owner::Civilian),
        Reach::Injected,
        "no script makes civilians an owner",
    ))
}

fn bunker(bunker: Bunker) -> Reason {
    when(bunker == Bunker::Unset, Reach::StartUp, "a bunker is not built yet")
}

fn variables(vars: &Vars) -> Reason {
    vars.iter().filter_map(|(name, value)| variable(name, value)).max()
}

fn variable(name: &str, value: &Value) -> Reason {
    let is_typed = match name {
        flags::PERSISTENT | flags::DRIVEN | flags::FOUNDED | flags::REFIT | flags::PATROL | flags::DISBAND => {
            value.as_bool().is_some()
        }
        flags::ORDER => value.as_list().is_some(),
        flags::ORPHANED_AT | flags::TEAM_TYPE => value.as_number().is_some(),
        _ => true,
    };
    when(!is_typed && !value.is_nil(), Reach::Injected, "no script writes a flag of that type")
}

fn call(call: &Call) -> Reason {
    let has = |odd: Value| call.args.any(&mut |value| *value == odd);
    let has_index = call.function == Function::ArrayRemoveIndex
        && call.args.as_list().and_then(|args| args.get(1)) != Some(&0.0.into());
    let is_respawn = matches!(call.function, Function::GetRespawnCamps | Function::PlayerRespawn);
    let is_odd =
        has_index || has("wfbe_nil".into()) || !call.locals.is_empty() || (is_respawn && has(Side::Civilian.into()));
    when(call.function == Function::AreWaypointsComplete, Reach::Injected, "nothing calls it")
        .or(when(is_odd, Reach::Injected, "no caller calls it so"))
        .or(when(call.rolls.contains(&1.0), Reach::Live, "it takes random to yield its bound, which is very rare"))
}
