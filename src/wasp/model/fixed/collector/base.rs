//! Groups and hulls that idle at their own base.

use super::teams;
use crate::wasp::model::{Effect, Line, Outcome, Waypoint, flags};
use crate::wasp::world::{
    Assumptions, Behaviour, Class, GroupId, Name, Pos, Setting, Side, Unit, UnitId, Value, Vars, Vehicle, VehicleId,
    World,
};

const ENEMY_RANGE_M: f32 = 300.0;

/// Something at base that nothing protects, seen through the unit in charge of it.
struct Loiterer {
    name: Name,
    in_charge: Unit,
    damage: f32,
}

struct Neighbours {
    foes: Vec<Pos>,
    players: Vec<Pos>,
}

pub fn pass(out: &mut Outcome, engine: Assumptions) {
    let (mut adopted, mut retasked, mut hulls, mut watched) = (0, 0, 0, foldhash::HashSet::default());
    for side in Side::WARRING {
        let Some(hq) = out.world.hq(side).map(|hq| hq.pos) else { continue };
        let range_m = out.world.setting(Setting::BaseRange);
        let is_at_base =
            |world: &World, unit: &Unit| hq.distance(world.unit_pos(unit)) <= range_m && world.unit_side(unit) == side;
        let mut neighbours = None;
        let mut has_expired = |world: &mut World, loiterer: Option<Loiterer>| {
            let Some(loiterer) = loiterer.filter(|loiterer| is_at_base(world, &loiterer.in_charge)) else {
                return false;
            };
            watched.insert(loiterer.name);
            let around = neighbours.get_or_insert_with(|| Neighbours {
                foes: world.foes_around(side, hq, &[Class::Land, Class::Air], range_m + ENEMY_RANGE_M, engine),
                players: if world.setting(Setting::BasePlayerGuard) > 0.0 { world.player_places() } else { Vec::new() },
            });
            let has_expired = run_timer(world, &loiterer, around, engine);
            // A scrapped hull can leave somebody standing.
            neighbours.take_if(|_| has_expired && world.vehicle(VehicleId(loiterer.name)).is_some());
            has_expired
        };
        let at_base = out.world.groups_with_members().filter_map(|(group, mut members)| {
            (group.side == side && group.local && is_at_base(&out.world, members.next()?)).then_some(group.id)
        });
        for group in at_base.collect::<Vec<_>>() {
            let loiterer = idle_group(&out.world, group);
            if has_expired(&mut out.world, loiterer) {
                send_out(out, group, side, hq);
                *(if adopt(out, group, side) { &mut adopted } else { &mut retasked }) += 1;
            }
        }
        let mut parked = Vec::new();
        for (hull, crew) in out.world.vehicles_with_crew() {
            if !crew.is_empty() && is_war_machine(hull) && hq.distance(hull.pos) <= range_m {
                parked.push(hull.id);
            }
        }
        for hull in parked {
            let loiterer = idle_hull(&out.world, hull);
            if has_expired(&mut out.world, loiterer) {
                scrap(&mut out.world, hull, engine);
                out.write_log(Line::HullDeleted { side, hull });
                hulls += 1;
            }
        }
    }
    let is_stamped = |vars: &Vars| vars.get(flags::IDLE_SINCE).is_some();
    let groups = out.world.groups().filter(|group| is_stamped(&group.vars)).map(|group| group.id.0);
    let stamped = groups.chain(out.world.vehicles().filter(|hull| is_stamped(&hull.vars)).map(|hull| hull.id.0));
    for name in stamped.filter(|name| !watched.contains(name)).collect::<Vec<_>>() {
        out.world.clear_var(name, flags::IDLE_SINCE);
    }
    if adopted != 0 || retasked != 0 || hulls != 0 {
        out.write_log(Line::Base { adopted, retasked, hulls });
    }
}

fn is_protected(world: &World, group: GroupId) -> bool {
    let protections = [flags::PERSISTENT, flags::DRIVEN, flags::FOUNDED, flags::PATROL];
    world.group(group).is_some_and(|group| protections.into_iter().any(|flag| teams::has(group, flag)))
}

fn is_war_machine(hull: &Vehicle) -> bool {
    hull.alive && hull.local && hull.kind.class().is_any(&[Class::Air, Class::Tank, Class::WheeledApc])
}

fn idle_group(world: &World, group: GroupId) -> Option<Loiterer> {
    let leader = world.leader(group).filter(|leader| world.is_local(leader))?;
    let is_crew = leader.vehicle.and_then(|hull| world.vehicle(hull)).is_some_and(is_war_machine);
    (!is_crew && !is_protected(world, group)).then(|| Loiterer {
        name: group.0,
        in_charge: leader.clone(),
        damage: world.members(group).map(Unit::damage).sum(),
    })
}

fn idle_hull(world: &World, id: VehicleId) -> Option<Loiterer> {
    let hull = world.vehicle(id).filter(|_| !world.is_hq(id))?;
    let is_moving = hull.can_move && hull.speed.abs() >= world.setting(Setting::BaseIdleSpeed);
    if is_moving || world.crew(id).any(|unit| unit.player || is_protected(world, unit.group)) {
        return None;
    }
    Some(Loiterer { name: id.0, in_charge: world.crew(id).find(|unit| unit.alive)?.clone(), damage: hull.damage() })
}

/// Says whether the loiterer has been undisturbed for the whole timeout.
fn run_timer(
    world: &mut World,
    Loiterer { name, in_charge, damage }: &Loiterer,
    around: &Neighbours,
    engine: Assumptions,
) -> bool {
    let (name, pos) = (*name, world.unit_pos(in_charge));
    let remembered = |variable| world.var(name, variable).and_then(Value::as_number);
    let (since, is_hit) =
        (remembered(flags::IDLE_SINCE), remembered(flags::LAST_DAMAGE).is_some_and(|last| last < *damage));
    let guard_m = world.setting(Setting::BasePlayerGuard);
    let is_guarded = 0.0 < guard_m && around.players.iter().any(|&player| pos.distance(player) <= guard_m);
    let is_threatened = around.foes.iter().any(|&foe| engine.is_near(foe, pos, ENEMY_RANGE_M));
    world.set_var(name, flags::LAST_DAMAGE, *damage);

    let is_disturbed = is_hit || is_guarded || is_threatened || in_charge.behaviour == Behaviour::Combat;
    let has_expired =
        !is_disturbed && since.is_some_and(|since| world.time - since >= world.setting(Setting::BaseIdleTimeout));
    if is_disturbed || has_expired {
        world.clear_var(name, flags::IDLE_SINCE);
    } else {
        world.set_var(name, flags::IDLE_SINCE, since.unwrap_or(world.time));
    }
    has_expired
}

fn send_out(out: &mut Outcome, group: GroupId, side: Side, hq: Pos) {
    let targets = out.world.towns().filter(|town| !town.is_held_by(side));
    let to = hq.nearest(targets, |town| town.pos).map_or(hq, |town| town.pos);
    teams::publish(&mut out.world, group, ["towns-target".into(), to.into()]);
    out.effects.push(Effect::Move { group, to, waypoint: Waypoint::Move });
}

fn team_cap(world: &World) -> f32 {
    const BUCKETS: [(usize, Setting); 3] = [(2, Setting::TeamsLow), (5, Setting::TeamsMid), (9, Setting::TeamsHigh)];
    let connected = world.all_units().filter(|unit| unit.player).count();
    let headless =
        world.headless_clients().filter_map(|group| world.leader(group)).filter(|leader| leader.alive).count();
    let bucket = BUCKETS.into_iter().find(|&(humans_max, _)| connected <= humans_max + headless);
    world.setting(bucket.map_or(Setting::TeamsFull, |(_, setting)| setting))
}

fn adopt(out: &mut Outcome, group: GroupId, side: Side) -> bool {
    let world = &mut out.world;
    let (teams, cap) = (teams::census(world, side)[0], team_cap(world));
    if teams as f32 >= cap || world.teams(side).any(|team| team.id == group) {
        return false;
    }
    world.enlist(side, group);
    let marks: [(&str, Value); 5] = [
        (flags::FOUNDED, true.into()),
        (flags::PERSISTENT, true.into()),
        (flags::TEAM_SIDE, side.into()),
        (flags::TEAM_MODE, "towns".into()),
        (flags::TEAM_TYPE, Value::Number(0.0)),
    ];
    marks.into_iter().for_each(|(name, value)| world.set_var(group, name, value));
    out.write_log(Line::Adopted { side, group, teams: teams + 1, cap });
    true
}

fn scrap(world: &mut World, hull: VehicleId, engine: Assumptions) {
    let crew: Vec<UnitId> = world.crew(hull).map(|unit| unit.id).collect();
    world.delete_vehicle(hull, engine);
    crew.into_iter().for_each(|unit| _ = world.delete_unit(unit, engine));
}
