//! What the mission means to do. Written apart from the faithful model: the two share the world's
//! types and primitives, and no decision.

mod camps;
mod capture;
mod collections;
mod collector;
mod respawn;
mod survivors;
mod teams;
mod travel;
mod units;

use super::argument::{Optional, Place};
use super::{Call, Implementation, Outcome, Query};
use crate::wasp::world::{Assumptions, Value, World};

#[derive(Clone, Copy, Debug)]
pub struct Fixed;

impl Implementation for Fixed {
    fn name(&self) -> &str {
        "fixed"
    }

    fn answer(&self, world: &World, call: &Call, engine: Assumptions) -> Outcome {
        let args = call.args_in(world);
        match Query::for_model(call.function, &args, world) {
            Ok(query) => {
                let mut out = Outcome::blank(world, call);
                out.value = run(query, world, call, engine, &mut out);
                out
            }
            Err(reason) => Outcome::unknown(world, call, reason),
        }
    }
}

/// `world` is the state before the call; changes go to `out`.
#[expect(clippy::unit_arg, reason = "a function that returns nothing answers nil")]
fn run(query: Query<'_>, world: &World, call: &Call, engine: Assumptions, out: &mut Outcome) -> Value {
    match query {
        Query::GetTotalCamps(town) => camps::of(world, town).count().into(),
        Query::GetTotalCampsOnSide(town, side) => camps::held(world, town, side).count().into(),
        Query::GetFriendlyCamps(town, side, Optional(live_only)) => Value::list(
            camps::held(world, town, side).filter(|camp| !live_only || camps::stands(camp)).map(|camp| camp.id),
        ),
        Query::GetRespawnThreeway(side) => Value::list(camps::strongholds(world, side).map(|town| town.id)),
        Query::GetRespawnCamps(Place(death), side) => respawn::camps(world, death, side, engine).into(),
        Query::CaptureTick(town) => capture::tick(&mut out.world, town, engine).into(),
        Query::CaptureRate(town, side) => capture::rate(world, town, side).into(),
        Query::DepotPurchase(town, side, is_infantry) => camps::depot_sells(world, town, side, is_infantry).into(),
        Query::FastTravel(unit, funds) => travel::offers(world, unit, funds, engine).unwrap_or_default().into(),
        Query::PlayerRespawn(Place(death), side) => respawn::player_points(world, death, side, engine).into(),
        Query::AiRespawn(group, Place(death)) => Value::or_null(respawn::ai_point(out, group, death, call, engine)),
        Query::ArrayPush(array, value) => {
            let longer = Value::from([array, std::slice::from_ref(value)].concat());
            out.argument = Some(longer.clone());
            longer
        }
        Query::ArrayRemoveIndex(array, index) => {
            collections::without(out, array, |at| at as i64 == engine.index(index))
        }
        Query::ArrayShift(array, indices) => {
            collections::without(out, array, |at| indices.iter().any(|index| index.as_number() == Some(at as f32)))
        }
        Query::ReplaceArray(array, index) => collections::without(out, array, |at| at as f32 == index),
        Query::ArrayShuffle(array) => collections::shuffled(array, call.dice()).into(),
        Query::FindVariableInNestedArray(arrays, value) => collections::first_holding(&arrays, value).into(),
        Query::GetLiveUnits(objects) => units::living(world, &objects),
        Query::GetUnitsPerSide(objects, sides) => units::by_side(world, &objects, &sides),
        Query::GetUnitConfigGear(class) => collections::gear(world, class),
        Query::GetUnitVehicle(object) => Value::or_null(object.map(|name| units::carrier(world, name))),
        Query::ChangeUnitGroup(unit, group, _) => units::change_group(&mut out.world, unit, group).into(),
        Query::RevealArea(observer, range, Place(centre)) => units::reveal(out, observer, range, centre, engine).into(),
        Query::AreWaypointsComplete(group) => {
            world.group(group).is_some_and(|group| group.current_waypoint >= group.waypoints).into()
        }
        Query::GroupGetBool(group, name, default) | Query::GroupGetVariable(group, name, default) => {
            let group = group.and_then(|group| world.group(group));
            group.and_then(|group| group.vars_on(call.on).get(name)).unwrap_or(default).clone()
        }
        Query::CountTeams(side) => Value::list(teams::census(world, side)),
        Query::CountFoundedTeams(side) => Value::list(teams::census(world, side).into_iter().take(2)),
        Query::IsRich(side, funds, target) => teams::is_rich(world, side, funds, target).into(),
        Query::RetireTeam(side) => Value::or_null(teams::retire(&mut out.world, side)),
        Query::OwnStrength(side) => teams::strength(world, side).into(),
        Query::NeedsType(group) => teams::needs_type(world, group).into(),
        Query::AssignTown(group, town) => teams::send_to_town(out, group, town).into(),
        Query::ExecuteOrder(group) => teams::execute(out, group, engine).into(),
        Query::CanRefill(group, templates) => teams::can_refill(world, group, templates).into(),
        Query::RecallTeam(group) => survivors::recall(out, group, engine).into(),
        Query::FinishRefit(group, men, wanted) => survivors::release(&mut out.world, group, men >= wanted).into(),
        Query::CanUpdateTeam(group) => teams::can_update(world, group).into(),
        Query::TrashObject(body) => units::trash(&mut out.world, body, engine).into(),
        Query::CreateGroup(side, source) => Value::or_null(collector::create_group(out, side, source, engine)),
        Query::CapWarnings(west, east, resistance) => collector::warn(out, [west, east, resistance], engine).into(),
        Query::GroupsGC(passes) => (0..passes).for_each(|_| collector::pass(out, engine)).into(),
    }
}
