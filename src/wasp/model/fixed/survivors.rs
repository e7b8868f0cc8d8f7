//! Teams that are too far out to refill, and their last survivors.

use super::teams;
use crate::wasp::model::{Effect, Outcome, Waypoint, flags};
use crate::wasp::world::{Assumptions, Behaviour, GroupId, Pos, Setting, UnitId, World};

const RETREAT_RECORD: [&str; 3] = [flags::RETREAT_TRIES, flags::RETREAT_ORDERS, flags::RETREAT_DISTANCE];
const NO_RETREAT: [f32; 3] = [0.0, 0.0, -1.0];

fn record(world: &mut World, group: GroupId, values: [f32; 3]) {
    RETREAT_RECORD.into_iter().zip(values).for_each(|(name, value)| world.broadcast(group, name, value));
}

/// Says whether the team can be refilled where it is.
pub fn recall(out: &mut Outcome, group: GroupId, engine: Assumptions) -> bool {
    let world = &mut out.world;
    let side = world.group_side(group);
    let (Some(leader), Some(hq), living @ 1..) = (world.leader(group), world.hq(side), world.living(group)) else {
        return true;
    };
    let (here, home) = (world.unit_pos(leader), hq.pos);
    let is_away = here.distance(home) > world.setting(Setting::HomeRange);
    if living == 1 && is_away {
        retreat(out, group, here, home, engine);
        return false;
    }
    if world.var(group, flags::RETREAT_TRIES).is_some() {
        record(world, group, NO_RETREAT);
    }
    let forward_m = world.setting(Setting::ForwardReinforceRange);
    (!is_away && teams::is(world, group, flags::REFIT))
        || here.distance(home) <= world.setting(Setting::ReinforceRange)
        || world.towns().any(|town| town.is_held_by(side) && town.pos.distance(here) < forward_m)
}

fn retreat(out: &mut Outcome, group: GroupId, here: Pos, home: Pos, engine: Assumptions) {
    let (world, distance) = (&mut out.world, here.distance(home));
    let [tries, orders, last] = [0, 1, 2].map(|at| teams::number(world, group, RETREAT_RECORD[at], NO_RETREAT[at]));
    let is_stalled = last >= 0.0 && last - distance < world.setting(Setting::RetreatProgressMin);
    let tries = if is_stalled { tries + 1.0 } else { 0.0 };
    if tries < world.setting(Setting::RetreatTriesMax)
        && orders < world.setting(Setting::RetreatOrdersMax)
        && distance <= world.setting(Setting::RetreatDistanceMax)
    {
        record(world, group, [tries, orders + 1.0, distance]);
        teams::publish(world, group, ["DEFENSE".into(), home.into()]);
        world.broadcast(group, flags::REFIT, true);
        return out.effects.push(Effect::Move { group, to: home, waypoint: Waypoint::Hold });
    }
    let members: Vec<UnitId> = world.members(group).map(|unit| unit.id).collect();
    match host(world, group, here) {
        Some(host) => members.into_iter().for_each(|unit| world.join(unit, host, engine)),
        None => members.into_iter().for_each(|unit| _ = world.delete_unit(unit, engine)),
    }
    world.delete_group(group, engine);
}

/// The nearest team that can take one more man.
fn host(world: &World, survivor: GroupId, here: Pos) -> Option<GroupId> {
    let with_distance = |team: GroupId| {
        let leader =
            world.leader(team).filter(|leader| world.is_local(leader) && leader.behaviour != Behaviour::Combat)?;
        let has_room = (2.0..=world.setting(Setting::TeamSizeMax) - 1.0).contains(&(world.living(team) as f32));
        (has_room && !teams::is(world, team, flags::DRIVEN)).then(|| (team, world.unit_pos(leader).distance(here)))
    };
    let teams = world.teams(world.group_side(survivor)).filter_map(|team| with_distance(team.id));
    let (team, distance) = teams.min_by(|(_, a), (_, b)| a.total_cmp(b))?;
    (world.setting(Setting::MergeEnable) > 0.0 && distance < world.setting(Setting::MergeRange)).then_some(team)
}

/// Ends a refit, and says whether there was one to end.
pub fn release(world: &mut World, group: GroupId, is_full: bool) -> bool {
    (is_full && teams::is(world, group, flags::REFIT)).then(|| world.broadcast(group, flags::REFIT, false)).is_some()
}
