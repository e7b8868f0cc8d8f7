//! How a town changes hands.

use super::camps;
use crate::wasp::model::flags;
use crate::wasp::world::{Assumptions, Class, Owner, Setting, Side, Town, TownId, World};

const HEIGHT_M_MAX: f32 = 10.0;

enum Fight {
    Drain(Side, usize),
    Recover(usize),
    Stall,
}

pub fn rate(world: &World, town: TownId, side: Side) -> f32 {
    let share = match camps::of(world, town).count() {
        0 => 1.0,
        total => camps::held(world, town, side).count() as f32 / total as f32,
    };
    (world.setting(Setting::CaptureRate) * share * world.setting(Setting::CaptureRateMax)).max(1.0)
}

/// The sides that have troops in the town, with their head counts.
fn present(world: &World, town: &Town, engine: Assumptions) -> Vec<(Side, usize)> {
    let range = match world.setting(Setting::CaptureMode) {
        1.0 => world.setting(Setting::CaptureThresholdRange),
        _ => world.setting(Setting::CaptureRange),
    };
    let force = |side| {
        let around = world.near(town.pos, &[Class::AllVehicles], range, engine);
        let mobile = around.filter(|object| !object.class().is(Class::StaticWeapon));
        mobile.filter(|&object| world.side(object) == side && world.pos(object).z < HEIGHT_M_MAX).count()
    };
    Side::WARRING.into_iter().map(|side| (side, force(side))).filter(|&(_, force)| force != 0).collect()
}

fn fight(world: &World, town: &Town, present: &[(Side, usize)]) -> Fight {
    let mode = world.setting(Setting::CaptureMode);
    if mode == 0.0 {
        return match (present.iter().find(|(side, _)| town.is_held_by(*side)), present) {
            (Some(&(_, force)), _) => Fight::Recover(force),
            (None, &[(side, force)]) => Fight::Drain(side, force),
            (None, _) => Fight::Stall,
        };
    }
    let lead = |&(side, force): &(Side, usize)| {
        let rival = present.iter().filter(|(other, _)| *other != side).map(|&(_, force)| force).max().unwrap_or(0);
        (force > rival).then(|| (side, force - rival))
    };
    match present.iter().find_map(lead) {
        Some((side, lead)) if town.is_held_by(side) => Fight::Recover(lead),
        Some((side, lead)) if mode == 1.0 || world.logic(side).is_none() || camps::all_held(world, town.id, side) => {
            Fight::Drain(side, lead)
        }
        _ => Fight::Stall,
    }
}

/// Says whether the town fell.
pub fn tick(world: &mut World, id: TownId, engine: Assumptions) -> bool {
    let Some(town) = world.town(id) else { return false };
    let present = present(world, town, engine);
    let (full, supply) = (town.starting_supply, town.supply.unwrap_or(town.starting_supply));
    let (supply, taker) = match fight(world, town, &present) {
        Fight::Drain(side, force) => match engine.round(supply - force as f32 * rate(world, id, side)) {
            left if left >= 1.0 => (Some(left), None),
            _ => (Some(full), Some(side)),
        },
        Fight::Recover(force) if supply < full => {
            (Some(full.min(supply + force as f32 * world.setting(Setting::CaptureRate))), None)
        }
        _ => (town.supply, None),
    };
    let is_contested = match town.owner.and_then(Owner::side).filter(|owner| Side::WARRING.contains(owner)) {
        Some(owner) => present.iter().any(|&(side, _)| side != owner),
        None => present.len() > 1,
    };
    world.set_var(id, flags::CONTESTED, is_contested);
    world.town_mut(id).into_iter().for_each(|town| town.supply = supply);
    taker.inspect(|side| world.hand_over(id, side.as_owner())).is_some()
}
