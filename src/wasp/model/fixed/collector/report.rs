//! What the collector counts, logs and warns of.

use indexmap::IndexMap;

use super::teams;
use crate::wasp::model::{Line, Outcome, flags};
use crate::wasp::world::{Assumptions, Class, GROUP_CAP, Group, Setting, Side, Value, World};

const QUIET_S: f32 = 300.0;
const NEAR_CAP: usize = 130;
const DELEGATION_GRACE_S: f32 = 1200.0;

fn per_side(world: &World, test: impl Fn(&Group) -> bool) -> [usize; 3] {
    let mut counts = [0; 3];
    for slot in world.groups().filter(|group| test(group)).filter_map(|group| group.side.slot()) {
        counts[slot] += 1;
    }
    counts
}

fn resistance_limit(world: &World) -> f32 {
    1_f32.max(world.setting(Setting::ResistanceGroupsMax))
}

/// True at most once in five minutes for each stamp.
fn is_due(world: &mut World, stamp: &str) -> bool {
    if matches!(world.vars.get(stamp), Some(&Value::Number(last)) if world.time - last < QUIET_S) {
        return false;
    }
    world.vars.set(stamp, world.time);
    true
}

pub fn write(out: &mut Outcome, reaped: usize, empty: usize, engine: Assumptions) {
    let world = &mut out.world;
    let (groups, untagged) =
        (per_side(world, |_| true), per_side(world, |group| group.vars.get(flags::SOURCE).is_none()));
    world.vars.set(flags::COUNTED_AT, world.time);
    (0..3).for_each(|slot| world.vars.set(flags::GROUP_COUNTS[slot], groups[slot]));
    let limit = resistance_limit(world);
    let lines = [
        Line::Sweep { reaped, empty, groups, untagged },
        Line::Score,
        Line::Contested(
            world.towns().filter_map(|town| town.vars.get(flags::CONTESTED)?.as_bool()).filter(|&is| is).count(),
        ),
        Line::SoftCap { groups: groups[2], limit, percent: engine.round(groups[2] as f32 / limit * 100.0) },
    ];
    lines.into_iter().for_each(|line| out.write_log(line));
    warn(out, groups, engine);

    if is_due(&mut out.world, flags::AUDITED_AT) {
        let window = 1.0 + out.world.collector.get(flags::AUDIT_WINDOWS).and_then(Value::as_number).unwrap_or_default();
        out.world.collector.set(flags::AUDIT_WINDOWS, window);
        if window % 1_f32.max(out.world.setting(Setting::AuditEvery)) == 0.0 {
            audit(&mut out.world, groups, engine).into_iter().for_each(|line| out.write_log(line));
        }
    }
}

pub fn warn(out: &mut Outcome, groups: [usize; 3], engine: Assumptions) {
    let limit = resistance_limit(&out.world);
    let hard = (0..3).flat_map(|slot| {
        let (side, count) = (Side::WARRING[slot], groups[slot]);
        [
            (count >= NEAR_CAP, flags::WARNED_NEAR_CAP[slot], Line::NearCap(side, count)),
            (count >= GROUP_CAP, flags::WARNED_AT_CAP[slot], Line::AtCap(side, count)),
        ]
    });
    let soft = (
        engine.round(limit * 0.9) <= groups[2] as f32,
        flags::WARNED_SOFT_CAP,
        Line::NearSoftCap { groups: groups[2], limit },
    );
    for (is_reached, stamp, line) in hard.chain([soft]) {
        if is_reached && is_due(&mut out.world, stamp) {
            out.write_log(line);
        }
    }
}

fn audit(world: &mut World, groups: [usize; 3], engine: Assumptions) -> Vec<Line> {
    let men = Side::WARRING.map(|side| world.units().filter(|unit| world.unit_side(unit) == side).count());
    (0..3).for_each(|slot| world.vars.set(flags::UNIT_COUNTS[slot], men[slot]));
    let is_empty = |group: &Group| world.size(group.id) == 0;
    let persistent = per_side(world, |group| is_empty(group) && teams::has(group, flags::PERSISTENT));
    let mut lines = vec![Line::EmptyGroups { empty: per_side(world, is_empty), persistent }];

    let ai = |is_local| world.all_units().filter(|unit| !unit.player && world.is_local(unit) == is_local).count();
    let (local, remote) = (ai(true), ai(false));
    let percent = engine.round(remote as f32 / (local + remote).max(1) as f32 * 100.0);
    lines.push(Line::Delegation { units: local + remote, local, remote, percent });
    if remote == 0 && world.time > DELEGATION_GRACE_S && world.setting(Setting::Delegation) == 2.0 {
        lines.push(Line::DelegationDead);
    }

    let held = Side::WARRING.map(|side| world.towns().filter(|town| town.is_held_by(side)).count());
    lines.push(Line::Towns { held, total: world.towns().count() });
    lines.extend((0..2).map(|slot| {
        let side = Side::WARRING[slot];
        let first_crew = world
            .vehicles()
            .filter(|hull| hull.alive)
            .filter_map(|hull| Some((hull.kind, world.crew(hull.id).next()?)));
        let kinds: Vec<_> =
            first_crew.filter(|(_, unit)| world.unit_side(unit) == side).map(|(kind, _)| kind).collect();
        let count = |class| kinds.iter().filter(|kind| kind.is(class)).count();
        Line::Forces {
            side,
            hulls: [count(Class::Tank), count(Class::Car), count(Class::Helicopter), count(Class::Plane)],
            men: men[slot],
        }
    }));
    lines.extend(Side::WARRING.into_iter().zip(groups).zip(men).map(|((side, groups), men)| {
        let mut sources = IndexMap::<_, usize>::new();
        for group in world.groups().filter(|group| group.side == side) {
            *sources.entry(group.vars.get(flags::SOURCE).unwrap_or(&"untagged".into()).bare_text()).or_default() += 1;
        }
        Line::Audit {
            side,
            groups,
            sources: sources.into_iter().collect(),
            active_towns: world.setting(Setting::ActiveTowns),
            men,
        }
    }));
    lines
}
