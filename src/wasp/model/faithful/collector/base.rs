//! The base pass: a turn for each side, and the groups in that turn.

use super::idle::{Scene, Suspect};
use super::{Script, Step};
use crate::wasp::model::{Line, Quirk, Rule, Waypoint, flags};
use crate::wasp::world::{GroupId, Name, Pos, Setting, Side, Vars};

/// What a side's turn works out before it looks at groups.
struct Turn {
    side: Side,
    hq: Pos,
    front: Pos,
    teams: usize,
    scene: Scene,
}

/// A group that a side's turn looks at, and where its leader is.
struct Candidate {
    group: GroupId,
    pos: Pos,
    is_away: bool,
}

#[derive(Default)]
pub struct Tally {
    adopted: usize,
    retasked: usize,
    pub hulls: usize,
    /// The groups and hulls whose timer ran in this pass.
    pub judged: foldhash::HashSet<Name>,
}

impl Script {
    pub(super) fn base_pass(&mut self) -> Step<()> {
        let mut tally = Tally::default();
        // An HQ that an earlier side's turn deletes is not null until the next frame, so its side still has a turn.
        for (side, hq) in Side::WARRING.map(|side| (side, self.world().hq(side).map(|hq| hq.pos))) {
            let Some(hq) = hq else { continue };
            let (teams, front) = (self.commanded_teams(side)?, self.front(side, hq)?);
            let mut turn = Turn { side, hq, teams, front, scene: Scene::around(hq) };
            for candidate in self.groups_to_judge(&turn) {
                self.judge_group(candidate, &mut turn, &mut tally)?;
            }
            self.hull_turn(side, turn.scene, &mut tally)?;
        }
        for name in self.stale_stamps(&tally) {
            self.clear_stamp(name);
        }
        let Tally { adopted, retasked, hulls, .. } = tally;
        if [adopted, retasked, hulls] != [0; 3] {
            self.out.write_log(Line::Base { adopted, retasked, hulls });
        }
        Ok(())
    }

    /// What has a stamp, though its timer did not run in this pass.
    fn stale_stamps(&self, tally: &Tally) -> Vec<Name> {
        let is_stale = |name: &Name, vars: &Vars| vars.get(flags::IDLE_SINCE).is_some() && !tally.judged.contains(name);
        let mut stale = Vec::new();
        for group in self.world().groups() {
            if is_stale(&group.id.0, &group.vars) && !self.quirk(Quirk::ExemptGroupKeepsStamp) {
                stale.push(group.id.0);
            }
        }
        for hull in self.world().vehicles() {
            if is_stale(&hull.id.0, &hull.vars) && !self.quirk(Quirk::EmptyHullKeepsStamp) {
                stale.push(hull.id.0);
            }
        }
        stale
    }

    /// The script goes through all groups. It does nothing to one of another side or machine, to one without a living AI
    /// leader, or to one that is away and has no stamp.
    fn groups_to_judge(&self, turn: &Turn) -> Vec<Candidate> {
        let world = self.world();
        let range_m = world.setting(Setting::BaseRange);
        let mut candidates = Vec::new();
        for (group, mut members) in world.groups_with_members() {
            if group.side != turn.side || !group.local {
                continue;
            }
            // A dead leader's side is civilian.
            let Some(leader) = members.next().filter(|leader| leader.alive && !leader.player) else { continue };
            let pos = world.unit_pos(leader);
            let is_away = pos.distance(turn.hq) > range_m;
            if !is_away || group.vars.get(flags::IDLE_SINCE).is_some() {
                candidates.push(Candidate { group: group.id, pos, is_away });
            }
        }
        candidates
    }

    fn team_cap(&self) -> f32 {
        let world = self.world();
        let headless = world.headless_clients().filter(|&group| world.leader(group).is_some_and(|leader| leader.alive));
        world.setting(match world.all_units().filter(|unit| unit.player).count().saturating_sub(headless.count()) {
            0..=2 => Setting::TeamsLow,
            3..=5 => Setting::TeamsMid,
            6..=9 => Setting::TeamsHigh,
            _ => Setting::TeamsFull,
        })
    }

    fn front(&self, side: Side, hq: Pos) -> Step<Pos> {
        let mut foreign = Vec::new();
        for town in self.world().towns() {
            if self.is_owner(town.owner, side)? == Some(false) {
                foreign.push(town.pos);
            }
        }
        Ok(hq.nearest(foreign, |&pos| pos).unwrap_or(hq))
    }

    fn judge_group(&mut self, candidate: Candidate, turn: &mut Turn, tally: &mut Tally) -> Step<()> {
        let Candidate { group, pos, is_away } = candidate;
        if is_away {
            self.clear_stamp(group.0);
            return Ok(());
        }
        let world = self.world();
        let Some((team, members)) = world.group_with_members(group) else { return Ok(()) };
        let Some(leader) = members.clone().next() else { return Ok(()) };
        let is_commanded = self.is_commanded(team)?;
        let is_protected = self.flag_of(team, flags::PERSISTENT)? || is_commanded;
        if self.rule_if(is_protected || self.flag_of(team, flags::PATROL)?, Rule::BaseProtected, group) {
            return Ok(());
        }
        let hull = leader.vehicle.and_then(|vehicle| world.vehicle(vehicle));
        if hull.is_some_and(|hull| self.is_collectable(hull)) && !self.quirk(Quirk::AdoptsVehicleCrews) {
            return Ok(());
        }
        let damage = members.fold(0.0, |sum, unit| sum + unit.damage());
        let suspect = Suspect { name: group.0, side: turn.side, pos, behaviour: leader.behaviour, damage };
        tally.judged.insert(group.0);
        if self.has_idled_out(&suspect, &turn.scene) { self.send_to_front(group, turn, tally) } else { Ok(()) }
    }

    fn send_to_front(&mut self, group: GroupId, turn: &mut Turn, tally: &mut Tally) -> Step<()> {
        let number = self.number_after(self.stored(group, flags::ORDER))?;
        self.order_server_team(group, number, "towns-target", turn.front, Waypoint::Move);
        let cap = self.team_cap();
        if (turn.teams as f32) < cap && self.world().teams(turn.side).all(|team| team.id != group) {
            self.rule(Rule::BaseAdopted, group);
            let world = &mut self.out.world;
            world.set_var(group, flags::FOUNDED, true);
            world.set_var(group, flags::PERSISTENT, true);
            world.set_var(group, flags::TEAM_SIDE, turn.side);
            world.set_var(group, flags::TEAM_MODE, "towns");
            world.set_var(group, flags::TEAM_TYPE, 0.0);
            world.enlist(turn.side, group);
            turn.teams += 1;
            tally.adopted += 1;
            self.out.write_log(Line::Adopted { side: turn.side, group, teams: turn.teams, cap });
        } else {
            self.rule(Rule::BaseRetasked, group);
            tally.retasked += 1;
        }
        self.clear_stamp(group.0);
        Ok(())
    }
}
