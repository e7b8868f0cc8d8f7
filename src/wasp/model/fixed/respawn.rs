//! Where the dead may come back.

use super::{camps, collections};
use crate::wasp::model::{Call, Outcome, flags};
use crate::wasp::world::{
    AMBULANCE_RANGE_M, Assumptions, Camp, Class, GroupId, Name, Object, Pos, Setting, Side, Value, World,
};

pub fn camps(world: &World, death: Pos, side: Side, engine: Assumptions) -> Vec<Name> {
    let range = world.setting(Setting::RespawnRange);
    let in_range = world.near(death, &[Class::Camp], range, engine).filter_map(Object::as_camp);
    let candidates: Vec<&Camp> = match world.setting(Setting::RespawnMode) {
        1.0 => {
            let town = death.nearest(world.towns(), |town| town.pos).filter(|town| death.distance(town.pos) < range);
            town.into_iter().flat_map(|town| camps::of(world, town.id)).collect()
        }
        2.0 => in_range.collect(),
        3.0 => in_range.filter(|camp| world.town(camp.town).is_some_and(|town| town.is_held_by(side))).collect(),
        _ => Vec::new(),
    };
    let is_usable =
        |camp: &&Camp| camp.is_held_by(side) && camps::stands(camp) && is_safe(world, camp, death, side, engine);
    candidates.into_iter().filter(is_usable).map(|camp| camp.id.0).collect()
}

fn is_safe(world: &World, camp: &Camp, death: Pos, side: Side, engine: Assumptions) -> bool {
    let (rule, radius) = (world.setting(Setting::RespawnRule), world.setting(Setting::RespawnSafeRadius));
    let is_enemy = |other: Side| match other {
        _ if other == side => false,
        Side::West => true,
        Side::East => side != Side::Civilian || world.is_three_way(),
        Side::Resistance => rule == 2.0 || world.is_three_way(),
        _ => false,
    };
    let mut around = world.near(camp.pos, &[Class::AllVehicles], radius, engine);
    rule <= 0.0 || death.distance(camp.pos) >= radius || !around.any(|object| is_enemy(world.side(object)))
}

pub fn player_points(world: &World, death: Pos, side: Side, engine: Assumptions) -> Vec<Name> {
    let camps = camps(world, death, side, engine);
    if side != Side::Resistance {
        return camps;
    }
    let first: Vec<Name> =
        camps::strongholds(world, side).filter(|_| world.is_three_way()).map(|town| town.id.0).collect();
    let free = world.towns().filter(|town| ![Side::West, Side::East].into_iter().any(|owner| town.is_held_by(owner)));
    let last: Vec<Name> = free.map(|town| town.id.0).filter(|town| !first.contains(town)).collect();
    [first, camps, last].concat()
}

pub fn ai_point(out: &mut Outcome, group: GroupId, death: Pos, call: &Call, engine: Assumptions) -> Option<Name> {
    let choice = out.world.var(group, flags::RESPAWN).cloned().unwrap_or_default();
    out.pass_meanwhile(call);
    let world = &mut out.world;
    let side = world.group_side(group);
    let (chosen, is_forced, is_spent) = match &choice {
        Value::Ref(name) if world.object(*name).is_some_and(Object::is_alive) => (Some(*name), false, false),
        Value::Ref(_) | Value::Null => (None, false, true),
        Value::Text(text) if text.eq_ignore_ascii_case("forcerespawn") => (None, true, true),
        _ => (None, false, false),
    };
    if is_spent {
        world.broadcast(group, flags::RESPAWN, "");
    }
    let mut points = camps(world, death, side, engine);
    if world.setting(Setting::RespawnMobile) > 0.0 {
        let ambulances = world.near(death, &[Class::Ambulance], AMBULANCE_RANGE_M, engine);
        points.extend(ambulances.filter_map(|ambulance| ambulance.is_alive().then_some(ambulance.name())));
    }
    if !is_forced && !points.is_empty() {
        return Some(points[collections::index_below(points.len(), &mut call.dice())]);
    }
    chosen.or_else(|| {
        let hq = world.hq(side)?;
        Some(hq.pos.nearest(world.structures(side), |structure| structure.pos).unwrap_or(hq).id.0)
    })
}
