//! Why the collector kept, adopted or deleted each group in a pass.

use foldhash::HashMap;

use crate::replay::{Difference, Turn, words};
use crate::wasp::model::{Faithful, Implementation, Outcome, Rule, Topic, flags};
use crate::wasp::world::{Assumptions, Group, GroupId, Name, Setting, World};

/// A line for what the reference did and why, and one for the variant where that does otherwise.
pub fn of_pass(turn: &Turn, differences: &[Difference], names: [&str; 2]) -> Vec<(GroupId, String)> {
    let Turn { before, call, outcome } = turn;
    // Only the faithful model says by which rule it decided. Its reason serves another that did the same.
    let asked = (names[0] != "faithful").then(|| Faithful::MISSION.answer(before, call, Assumptions::default()));
    let model: &Outcome = asked.as_ref().unwrap_or(outcome);
    let mut rules = HashMap::<Name, Rule>::default();
    for &(rule, about) in &model.rules {
        // In a step of several passes, what became of an adopted group later is no news.
        let known = rules.entry(about).or_insert(rule);
        *known =
            if matches!(known, Rule::BaseAdopted | Rule::BaseRetasked | Rule::OrphanReaped) { *known } else { rule };
    }
    let reason = |group: &Group| {
        let done = act(before, &outcome.world, group.id);
        let mut text = match (&outcome.unknown, rules.get(&group.id.0)) {
            (Some(reason), _) => return format!("Unknown: {reason}"),
            _ if done != act(before, &model.world, group.id) => {
                format!("{done}, by a rule that the faithful model lacks.")
            }
            (_, Some(Rule::EmptyReaped)) if done == KEPT => {
                "Kept: it is empty, but the server cannot delete another machine's group.".into()
            }
            (_, Some(Rule::EmptyReaped)) => format!("{done}: it is empty and not persistent."),
            (_, Some(Rule::BaseAdopted | Rule::BaseRetasked)) => {
                format!("{done}: it has been idle at its base for too long.")
            }
            (_, Some(rule)) => format!("{done}: it {}.", rule.says()),
            (_, None) => format!("{done}: {}.", passed_over(before, group)),
        };
        if asked.is_some() {
            text += &format!("\nThe act is that of {}, and the reason that of the faithful model.", names[0]);
        }
        for difference in differences.iter().filter(|it| it.topic == Topic::Entity(group.id.0)) {
            let [ours, theirs] = [0, 1].map(|side| words::facts(difference.shown(side)).join("; "));
            if !(ours.is_empty() && theirs.is_empty()) {
                text += &format!("\n{} does otherwise ({}).", names[1], difference.cause);
            }
        }
        text
    };
    before.groups().map(|group| (group.id, reason(group))).collect()
}

const KEPT: &str = "Kept";

fn act(before: &World, after: &World, group: GroupId) -> &'static str {
    let is_team = |world: &World| world.teams(before.group_side(group)).any(|team| team.id == group);
    if after.group(group).is_none() {
        "Deleted"
    } else if after.size(group) < before.size(group) {
        "Its men were deleted"
    } else if before.var(group, flags::ORDER) == after.var(group, flags::ORDER) {
        KEPT
    } else if is_team(after) && !is_team(before) {
        "Adopted"
    } else {
        "Sent to the front"
    }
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
