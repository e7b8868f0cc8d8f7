//! The base pass: a turn for each side, and the groups in that turn.

use super::idle::{Scene, Suspect};
use super::{Script, Step};
use crate::wasp::model::{Line, Quirk, Rule, Waypoint, flags};
use crate::wasp::world::{GroupId, Name, Pos, Setting, Side, Unit};

/// What a side's turn works out before it looks at groups.
struct Turn {
    side: Side,
    hq: Pos,
    front: Pos,
    teams: usize,
    scene: Scene,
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
            for group in self.groups_to_judge(&turn) {
                self.judge_group(group, &mut turn, &mut tally)?;
            }
            self.hull_turn(side, turn.scene, &mut tally)?;
        }
        let groups = self.world().groups().map(|group| (&group.id.0, &group.vars, Quirk::ExemptGroupKeepsStamp));
        let hulls = self.world().vehicles().map(|hull| (&hull.id.0, &hull.vars, Quirk::EmptyHullKeepsStamp));
        let mut stale = Vec::new();
        groups.chain(hulls).for_each(|(name, vars, quirk)| {
            if vars.get(flags::IDLE_SINCE).is_some() && !tally.judged.contains(name) && !self.quirk(quirk) {
                stale.push(*name);
            }
        });
        stale.into_iter().for_each(|name| self.clear_stamp(name));
        let Tally { adopted, retasked, hulls, .. } = tally;
        if [adopted, retasked, hulls] != [0; 3] {
            self.out.write_log(Line::Base { adopted, retasked, hulls });
        }
        Ok(())
    }

    /// The script goes through all groups. It does nothing to one of another side, or to one that is away and has no stamp.
    fn groups_to_judge(&self, turn: &Turn) -> Vec<GroupId> {
        let (world, range) = (self.world(), self.world().setting(Setting::BaseRange));
        let is_away = |leader: &Unit| world.unit_pos(leader).distance(turn.hq) > range;
        let mut groups = Vec::new();
        for (group, mut members) in world.groups_with_members().filter(|(group, _)| group.side == turn.side) {
            if group.vars.get(flags::IDLE_SINCE).is_some() || !members.next().is_none_or(is_away) {
                groups.push(group.id);
            }
        }
        groups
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

    fn judge_group(&mut self, group: GroupId, turn: &mut Turn, tally: &mut Tally) -> Step<()> {
        let world = self.world();
        let Some((team, leader)) = world.group(group).zip(world.leader(group)) else { return Ok(()) };
        // A dead leader's side is civilian.
        if !leader.alive || !team.local || leader.player {
            return Ok(());
        }
        let pos = world.unit_pos(leader);
        if pos.distance(turn.hq) > world.setting(Setting::BaseRange) {
            self.clear_stamp(group.0);
            return Ok(());
        }
        let is_commanded = self.is_commanded(team)?;
        let is_protected = self.flag_of(team, flags::PERSISTENT)? || is_commanded;
        if self.rule_if(is_protected || self.flag_of(team, flags::PATROL)?, Rule::BaseProtected, group) {
            return Ok(());
        }
        let hull = leader.vehicle.and_then(|vehicle| world.vehicle(vehicle));
        if hull.is_some_and(|hull| self.is_collectable(hull)) && !self.quirk(Quirk::AdoptsVehicleCrews) {
            return Ok(());
        }
        let damage = world.members(group).fold(0.0, |sum, unit| sum + unit.damage());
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
