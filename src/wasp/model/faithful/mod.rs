//! What the mission does at [`super::REVISION`], faults included. Each fault has a switch.

mod arrays;
mod camps;
mod capture;
mod collector;
mod commander;
mod orders;
mod produce;
mod respawn;
mod script;
mod travel;
mod units;
mod variables;

use super::argument::{Optional, Place};
use super::{Call, Implementation, Outcome, Query, Quirks};
use crate::wasp::world::{Assumptions, Value, World};
use script::{Script, Step};

#[derive(Clone, Copy, Debug)]
pub struct Faithful(pub Quirks);

impl Faithful {
    /// The mission as it is.
    pub const MISSION: Faithful = Faithful(Quirks::all());
}

impl Implementation for Faithful {
    fn name(&self) -> &str {
        "faithful"
    }

    fn answer(&self, world: &World, call: &Call, engine: Assumptions) -> Outcome {
        let args = call.args_in(world);
        match Query::for_model(call.function, &args, world) {
            Ok(query) => {
                let mut script = Script::new(Outcome::blank(world, call), engine, self.0);
                let value = script.run(query, call);
                script.finish(value)
            }
            Err(reason) => Outcome::unknown(world, call, reason),
        }
    }
}

impl Script {
    #[expect(clippy::unit_arg, reason = "a function that returns nothing answers nil")]
    fn run(&mut self, query: Query<'_>, call: &Call) -> Step<Value> {
        Ok(match query {
            Query::GetTotalCamps(town) => self.total_camps(town)?.into(),
            Query::GetTotalCampsOnSide(town, side) => self.camps_on_side(town, side)?.into(),
            Query::GetFriendlyCamps(town, side, Optional(live)) => self.friendly_camps(town, side, live)?.into(),
            Query::GetRespawnThreeway(side) => self.respawn_threeway(side)?.into(),
            Query::GetRespawnCamps(Place(death), side) => self.respawn_camps(death, side)?.into(),
            Query::CaptureTick(town) => self.capture_tick(town)?.into(),
            Query::CaptureRate(town, side) => self.capture_rate(town, side)?.into(),
            Query::DepotPurchase(town, side, is_infantry) => self.depot_sells(town, side, is_infantry)?.into(),
            Query::FastTravel(unit, funds) => self.fast_travel(unit, funds)?.into(),
            Query::PlayerRespawn(Place(death), side) => self.player_respawn(death, side)?.into(),
            Query::AiRespawn(group, Place(death)) => self.ai_respawn(group, death, call)?,
            Query::ArrayPush(array, value) => self.push(array, value),
            Query::ArrayRemoveIndex(array, index) => self.remove_index(array, index)?.into(),
            Query::ArrayShift(array, indices) => self.shift(array, indices).into(),
            Query::ArrayShuffle(array) => self.shuffle(array, call.dice()).into(),
            Query::ReplaceArray(array, index) => self.shift(array, &[index.into()]).into(),
            Query::FindVariableInNestedArray(arrays, value) => self.find_nested(&arrays, value),
            Query::GetLiveUnits(objects) => self.live_units(objects).into(),
            Query::GetUnitsPerSide(objects, sides) => self.units_per_side(&objects, &sides),
            Query::GetUnitConfigGear(class) => self.config_gear(class),
            Query::GetUnitVehicle(object) => self.unit_vehicle(object),
            Query::ChangeUnitGroup(unit, group, side) => self.change_group(unit, group, side)?.into(),
            Query::RevealArea(observer, range, Place(centre)) => self.reveal_area(observer, range, centre).into(),
            Query::AreWaypointsComplete(group) => self.waypoints_complete(group).into(),
            Query::GroupGetBool(group, name, default) => self.group_get_bool(group, call.on, name, default).into(),
            Query::GroupGetVariable(group, name, default) => self.raw_read(group, call.on, name, default).into(),
            Query::CountTeams(side) => Value::list(self.count_teams(side)?),
            Query::IsRich(side, funds, target) => self.is_rich(side, funds, target)?.into(),
            Query::CountFoundedTeams(side) => Value::list(self.count_founded(side)?),
            Query::RetireTeam(side) => Value::or_null(self.retire_team(side)?),
            Query::OwnStrength(side) => self.own_strength(side)?.into(),
            Query::NeedsType(group) => self.needs_type(group)?.into(),
            Query::AssignTown(group, town) => self.assign_town(group, town)?.into(),
            Query::ExecuteOrder(group) => self.execute_order(group)?.into(),
            Query::CanRefill(group, templates) => self.can_refill(group, templates)?.into(),
            Query::RecallTeam(group) => self.recall_team(group)?.into(),
            Query::FinishRefit(group, men, wanted) => self.finish_refit(group, men, wanted)?.into(),
            Query::CanUpdateTeam(group) => self.can_update_team(group).into(),
            Query::TrashObject(object) => self.trash(object).into(),
            Query::CreateGroup(side, source) => Value::or_null(self.create_group(side, source)?),
            Query::CapWarnings(west, east, resistance) => self.warn_of_caps([west, east, resistance]).into(),
            Query::GroupsGC(passes) => (0..passes).try_for_each(|_| self.collector_pass())?.into(),
        })
    }
}
