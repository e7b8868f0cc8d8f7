//! The group collector.

mod base;
mod report;

pub use report::warn;

use super::teams;
use crate::wasp::model::{Line, Outcome, PASS_INTERVAL_S, flags};
use crate::wasp::world::{Assumptions, GroupId, Setting, Side, Unit, World};

const EMERGENCY_GROUPS_MIN: usize = 140;

pub fn pass(out: &mut Outcome, engine: Assumptions) {
    out.world.time += PASS_INTERVAL_S;
    let empty = out.world.groups_with_members().filter(|(_, members)| members.is_empty()).count();
    let reaped = sweep(&mut out.world, None, engine);
    if out.world.setting(Setting::BaseEnable) > 0.0 {
        base::pass(out, engine);
    }
    let timeout = out.world.setting(Setting::OrphanTimeout);
    let left = out.world.groups().filter_map(|it| Some((it.vars.get(flags::ORPHANED_AT)?.as_number()?, it.id)));
    for (since, group) in left.collect::<Vec<_>>() {
        let age_s = out.world.time - since;
        if since >= 0.0 && 0.0 < timeout && timeout <= age_s && out.world.var(group, flags::PLAYER_ID).is_none() {
            let reaped = clear_orphans(&mut out.world, group, engine);
            out.write_log(Line::Orphans { group, reaped, age_s });
        }
    }
    report::write(out, reaped, empty, engine);
}

/// Deletes the empty groups that nothing protects, and counts those that went.
fn sweep(world: &mut World, only: Option<Side>, engine: Assumptions) -> usize {
    let mut groups = Vec::new();
    for (group, members) in world.groups_with_members() {
        if members.is_empty() && only.is_none_or(|side| group.side == side) && !teams::has(group, flags::PERSISTENT) {
            groups.push(group.id);
        }
    }
    groups.into_iter().filter(|&group| world.delete_group(group, engine)).count()
}

fn clear_orphans(world: &mut World, group: GroupId, engine: Assumptions) -> usize {
    let members: Vec<Unit> = world.members(group).cloned().collect();
    let men = members.iter().filter(|unit| !unit.is_playable() && world.delete_unit(unit.id, engine)).count();
    let rides = members.iter().filter_map(|unit| unit.vehicle);
    let vehicles = rides
        .filter(|&ride| world.crew(ride).count() == 0 && !world.is_hq(ride) && world.delete_vehicle(ride, engine))
        .count();
    world.clear_var(group, flags::ORPHANED_AT);
    men + vehicles
}

pub fn create_group(out: &mut Outcome, side: Side, source: &str, engine: Assumptions) -> Option<GroupId> {
    let before = out.world.group_count(side);
    let reaped = (before >= EMERGENCY_GROUPS_MIN).then(|| sweep(&mut out.world, Some(side), engine));
    let groups = before - reaped.unwrap_or(0);
    if let Some(reaped) = reaped {
        out.write_log(Line::EmergencySweep { side, groups, source: source.into(), reaped });
    }
    let Some(group) = out.world.create_group(side) else {
        out.write_log(Line::NullGroup { side, groups, source: source.into() });
        return None;
    };
    out.world.broadcast(group, flags::SOURCE, source);
    Some(group)
}
