//! What a pass of the collector did with each group and vehicle, and why.

use foldhash::HashMap;
use serde::Serialize;

use crate::replay::words::joined;
use crate::replay::{CallResult, Cause, Difference};
use crate::wasp::model::{Faithful, Implementation, Outcome, Rule, Topic, flags};
use crate::wasp::world::{Assumptions, Class, Group, GroupId, Name, Setting, Value, Vehicle, VehicleId, World};

/// Any of these keeps the base pass away from a group.
const SPARING_FLAGS: [&str; 4] = [flags::PERSISTENT, flags::FOUNDED, flags::DRIVEN, flags::PATROL];

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, strum::Display)]
#[serde(into = "String")]
pub enum Act {
    Kept,
    Deleted,
    #[strum(to_string = "Its men were deleted")]
    Emptied,
    Adopted,
    #[strum(to_string = "Sent to the front")]
    Retasked,
    Unknown,
}

impl From<Act> for String {
    fn from(act: Act) -> String {
        act.to_string()
    }
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Decision {
    pub act: Act,
    pub reason: String,
    /// Such as that the variant does otherwise.
    pub remarks: Vec<String>,
}

impl Decision {
    pub fn unknown(reason: String) -> Decision {
        Decision { act: Act::Unknown, reason, remarks: Vec::new() }
    }
}

/// What the reference did with each group and vehicle.
pub fn of_pass(result: &CallResult, differences: &[Difference], names: [&str; 2]) -> Vec<(Name, Decision)> {
    let CallResult { before, call, outcome } = result;
    // Only the faithful model says by which rule it decided. Its reason serves another that did the same.
    let asked = (names[0] != "faithful").then(|| Faithful::MISSION.answer(before, call, Assumptions::default()));
    let model = asked.as_ref().unwrap_or(outcome);
    let rules = deciding_rules(model);
    let causes = causes(differences);
    let decide = |name: Name| {
        if let Some(reason) = &outcome.unknown {
            return Decision::unknown(reason.clone());
        }
        let act = act(before, &outcome.world, name);
        let mut remarks = Vec::new();
        let reason = if act == self::act(before, &model.world, name) {
            remarks.extend(
                asked.as_ref().map(|_| format!("This is what {} did, and the reason is faithful's.", names[0])),
            );
            reason(before, &model.world, name, act, rules.get(&name).copied())
        } else {
            "by a rule that the faithful model lacks".into()
        };
        remarks.extend(causes.get(&name).map(|cause| format!("{} does otherwise ({cause}).", names[1])));
        Decision { act, reason, remarks }
    };
    let groups = before.groups().map(|group| group.id.0);
    groups.chain(before.vehicles().map(|vehicle| vehicle.id.0)).map(|name| (name, decide(name))).collect()
}

/// The last rule about each thing. In a step of several passes, what became of an adopted group later is no news.
fn deciding_rules(model: &Outcome) -> HashMap<Name, Rule> {
    let mut rules = HashMap::default();
    for &(rule, about) in &model.rules {
        let known = rules.entry(about).or_insert(rule);
        if !matches!(known, Rule::BaseAdopted | Rule::BaseRetasked | Rule::OrphanReaped) {
            *known = rule;
        }
    }
    rules
}

fn causes(differences: &[Difference]) -> HashMap<Name, Cause> {
    let shown = Cause::each_in(differences).flat_map(|(_, alike)| alike);
    shown.filter_map(|it| if let Topic::Entity(name) = it.topic { Some((name, it.cause)) } else { None }).collect()
}

fn act(before: &World, after: &World, name: Name) -> Act {
    let group = GroupId(name);
    if before.group(group).is_none() {
        return if after.vehicle(VehicleId(name)).is_some() { Act::Kept } else { Act::Deleted };
    }
    let is_team = |world: &World| world.teams(before.group_side(group)).any(|team| team.id == group);
    if after.group(group).is_none() {
        Act::Deleted
    } else if after.size(group) < before.size(group) {
        Act::Emptied
    } else if before.var(group, flags::ORDER) == after.var(group, flags::ORDER) {
        Act::Kept
    } else if is_team(after) && !is_team(before) {
        Act::Adopted
    } else {
        Act::Retasked
    }
}

fn reason(world: &World, after: &World, name: Name, act: Act, rule: Option<Rule>) -> String {
    const IDLE: &str = "it has been idle at its base for too long";
    let group = world.group(GroupId(name));
    match (rule, act) {
        (Some(Rule::EmptyReaped), Act::Kept) => {
            "it is empty, but the server cannot delete another machine's group".into()
        }
        (Some(Rule::EmptyReaped), _) => "it is empty and not persistent".into(),
        (Some(Rule::EmptyPersistent), _) => format!("it is empty, but spared by {}", flags::PERSISTENT),
        (Some(Rule::BaseProtected), _) => format!("it is at its base, but spared by {}", sparing_flags(group)),
        (Some(Rule::BaseAdopted), _) => {
            format!("{IDLE}. From now on {} and {} spare it", flags::PERSISTENT, flags::FOUNDED)
        }
        (Some(Rule::BaseRetasked | Rule::HullDeleted), _) => IDLE.into(),
        (Some(Rule::BaseStamped), Act::Kept) if after.var(name, flags::IDLE_SINCE).is_none() => {
            "it starts its idle time, which another side's turn clears again".into()
        }
        (Some(Rule::OrphanReaped), _) => "its player left, and did not come back in time".into(),
        (_, Act::Emptied) => "they sat in an idle vehicle that was deleted".into(),
        (_, Act::Deleted) => "it belonged to the team of a player who left".into(),
        (Some(rule), _) => format!("it {}", rule.says()),
        (None, _) => match (group, world.vehicle(VehicleId(name))) {
            (Some(group), _) => passed_over(world, group).into(),
            (None, vehicle) => vehicle.map(|vehicle| vehicle_passed_over(world, after, vehicle)).unwrap_or_default(),
        },
    }
}

fn sparing_flags(group: Option<&Group>) -> String {
    let is_set = |flag: &&str| group.is_some_and(|group| group.vars.get(flag) == Some(&Value::from(true)));
    joined(SPARING_FLAGS.into_iter().filter(is_set), " and ")
}

/// Why no rule looked at the group.
fn passed_over(world: &World, group: &Group) -> &'static str {
    match (world.leader(group.id), world.hq(group.side)) {
        _ if world.setting(Setting::BaseEnable) <= 0.0 => "it has members, and the base pass is turned off",
        (None, _) => "the pass ended before it came to this group",
        (_, None) => "it has members, and its side has no HQ",
        (Some(leader), Some(hq)) if world.unit_pos(leader).distance(hq.pos) > world.setting(Setting::BaseRange) => {
            "it has members, and is away from its base"
        }
        (Some(leader), _) if leader.player => "a player leads it",
        (Some(leader), _) if !leader.alive => "its leader is dead, and a corpse counts as a member",
        (Some(leader), _) if !world.is_local(leader) => "it has members, and belongs to another machine",
        _ => "it has members, and no rule applies to it",
    }
}

fn vehicle_passed_over(world: &World, after: &World, vehicle: &Vehicle) -> String {
    let Some(first) = world.crew(vehicle.id).next() else { return "it has no crew".into() };
    // Groups come first in a pass, so an adoption already spares the vehicle.
    let crew = after.group(first.group);
    let hq = world.hq(world.group_side(first.group));
    let crew_flags = sparing_flags(crew);
    let reason = match hq {
        _ if world.setting(Setting::BaseEnable) <= 0.0 => "the base pass is turned off",
        _ if !vehicle.kind.is(Class::Tank) && !vehicle.kind.is(Class::Air) => {
            "the pass takes only tracked vehicles and aircraft"
        }
        _ if !vehicle.alive => "it is a wreck",
        _ if !vehicle.local => "it belongs to another machine",
        None => "its side has no HQ",
        Some(hq) if vehicle.pos.distance(hq.pos) > world.setting(Setting::BaseRange) => "it is away from its base",
        _ if world.crew(vehicle.id).any(|unit| unit.player) => "a player is aboard",
        // The mission does not read the patrol's flag for vehicles.
        _ if !crew_flags.is_empty() && crew_flags != flags::PATROL => {
            return format!("its crew is spared by {crew_flags}");
        }
        _ if !first.alive => "its first crew member is dead",
        _ if vehicle.speed.abs() >= world.setting(Setting::BaseIdleSpeed) => "it is moving",
        _ => "no rule applies to it",
    };
    reason.into()
}
