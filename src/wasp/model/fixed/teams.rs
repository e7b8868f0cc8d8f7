//! The AI commander's view of its teams. A variable of the wrong type counts as unset.

use crate::wasp::model::{Effect, Outcome, Waypoint, flags};
use crate::wasp::world::{Assumptions, Behaviour, Group, GroupId, Setting, Side, TownId, Value, World};

#[inline]
pub fn has(group: &Group, flag: &str) -> bool {
    matches!(group.vars.get(flag), Some(Value::Bool(true)))
}

#[inline]
pub fn is(world: &World, group: GroupId, flag: &str) -> bool {
    world.group(group).is_some_and(|group| has(group, flag))
}

pub fn number(world: &World, group: GroupId, name: &str, default: f32) -> f32 {
    world.var(group, name).and_then(Value::as_number).unwrap_or(default)
}

/// Commanded, editor, driven and server teams.
pub fn census(world: &World, side: Side) -> [usize; 4] {
    let [mut commanded, mut editor, mut driven, mut server] = [0; 4];
    for team in world.teams(side) {
        if has(team, flags::DRIVEN) {
            commanded += 1;
            driven += 1;
        } else if has(team, flags::FOUNDED) {
            commanded += 1;
            server += usize::from(world.leader(team.id).is_some_and(|leader| world.is_local(leader)));
        } else {
            editor += usize::from(world.leader(team.id).is_some_and(|leader| leader.alive && !leader.player));
        }
    }
    [commanded, editor, driven, server]
}

pub fn is_rich(world: &World, side: Side, funds: f32, target: usize) -> bool {
    funds > 2.0 * world.setting(Setting::TeamPrice) && census(world, side)[0] >= target
}

pub fn retire(world: &mut World, side: Side) -> Option<GroupId> {
    let is_unseen = |team: &GroupId| {
        let Some(leader) = world.leader(*team).filter(|leader| leader.alive && leader.behaviour != Behaviour::Combat)
        else {
            return false;
        };
        let mut watchers =
            world.all_units().filter(|unit| unit.player || ![side, Side::Civilian].contains(&world.unit_side(unit)));
        watchers.all(|unit| {
            world.unit_pos(unit).distance(world.unit_pos(leader)) >= world.setting(Setting::RetireSafeDistance)
        })
    };
    let candidates = world
        .teams(side)
        .map(|team| team.id)
        .filter(|&team| is(world, team, flags::DRIVEN) && !is(world, team, flags::DISBAND));
    let smallest = candidates.filter(is_unseen).min_by_key(|&team| world.size(team))?;
    world.broadcast(smallest, flags::DISBAND, true);
    Some(smallest)
}

pub fn strength(world: &World, side: Side) -> usize {
    let is_stranded = |team: &Group| {
        let (Some(leader), Some(hq)) = (world.leader(team.id), world.hq(side)) else { return false };
        let far = world.setting(Setting::LoneDistance);
        0.0 < far
            && far < world.unit_pos(leader).distance(hq.pos)
            && world.setting(Setting::LoneAlive) > world.living(team.id) as f32
    };
    world
        .teams(side)
        .filter(|team| !is(world, team.id, flags::REFIT) && !is_stranded(team))
        .map(|team| world.living(team.id))
        .sum()
}

fn is_run_by_server(world: &World, group: GroupId) -> bool {
    !world.has_player_leader(group) && !is(world, group, flags::DRIVEN)
}

pub fn needs_type(world: &World, group: GroupId) -> bool {
    is_run_by_server(world, group) && number(world, group, flags::TEAM_TYPE, -1.0) < 0.0
}

pub fn can_refill(world: &World, group: GroupId, templates: usize) -> bool {
    is_run_by_server(world, group)
        && (0.0..templates as f32).contains(&number(world, group, flags::TEAM_TYPE, -1.0))
        && world.var(group, flags::QUEUE).and_then(Value::as_list).is_none_or(<[Value]>::is_empty)
}

pub fn can_update(world: &World, group: GroupId) -> bool {
    !is(world, group, flags::PERSISTENT) || world.commander(world.group_side(group)).is_none()
}

/// Publishes an order, numbered one above the group's last.
pub fn publish(world: &mut World, group: GroupId, details: impl IntoIterator<Item = Value>) {
    let last = world.var(group, flags::ORDER).and_then(|order| order.as_list()?.first()?.as_number());
    world.broadcast(group, flags::ORDER, Value::list([(last.unwrap_or(-1.0) + 1.0).into()].into_iter().chain(details)));
}

pub fn send_to_town(out: &mut Outcome, group: GroupId, town: TownId) {
    let Some(to) = out.world.town(town).map(|town| town.pos) else { return };
    if is(&out.world, group, flags::DRIVEN) {
        let strikes = number(&out.world, group, flags::STRIKES, 0.0);
        publish(&mut out.world, group, ["towns-target".into(), to.into(), strikes.into()]);
    } else {
        out.effects.push(Effect::Move { group, to, waypoint: Waypoint::Attack });
    }
}

pub fn execute(out: &mut Outcome, group: GroupId, engine: Assumptions) {
    const ORDERS: [(&str, Waypoint); 3] =
        [("move", Waypoint::Move), ("patrol", Waypoint::Patrol), ("defense", Waypoint::Hold)];
    let world = &mut out.world;
    if world.living(group) == 0 || world.has_player_leader(group) {
        return;
    }
    let mode = world.var(group, flags::TEAM_MODE).and_then(Value::as_text).unwrap_or_default();
    let Some((mode, waypoint)) = ORDERS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(mode)) else {
        return world.set_var(group, flags::LAST_EXECUTED, Vec::<Value>::new());
    };
    let goal = world.var(group, flags::TEAM_GOAL).cloned().unwrap_or_default();
    let Some(to) = goal.as_pos().filter(|to| (to.x, to.y) != (0.0, 0.0)) else { return };
    let signature = Value::list([Value::from(mode), engine.round(to.x).into(), engine.round(to.y).into()]);
    if world.var(group, flags::LAST_EXECUTED) != Some(&signature) {
        world.set_var(group, flags::LAST_EXECUTED, signature);
        if is(world, group, flags::DRIVEN) {
            publish(world, group, [mode.into(), goal]);
        } else {
            out.effects.push(Effect::Move { group, to, waypoint });
        }
    }
}
