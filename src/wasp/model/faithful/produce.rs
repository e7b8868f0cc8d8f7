//! Which teams the AI commander refills, and what it does with a last survivor.

use super::{Script, Step};
use crate::wasp::model::{Rule, Waypoint, flags};
use crate::wasp::world::{Behaviour, GroupId, Machine, Pos, Setting, UnitId, Value};

impl Script {
    pub fn can_refill(&self, group: GroupId, templates: usize) -> Step<bool> {
        if self.world().has_player_leader(group) || self.flag(group, flags::DRIVEN)? {
            return Ok(false);
        }
        let Some(team_type) = self.raw(group, flags::TEAM_TYPE, -1.0, Value::as_number)? else {
            return self.use_undefined().map(|()| false);
        };
        if team_type < 0.0 || team_type >= templates as f32 {
            return Ok(false);
        }
        match self.raw(group, flags::QUEUE, Vec::new(), |queue| Some(queue.as_list()?.to_vec()))? {
            Some(queue) => Ok(queue.is_empty()),
            None => self.pass_nil().map(|()| false),
        }
    }

    /// For a team that may be refilled: says whether it still may, given where it is.
    pub fn recall_team(&mut self, group: GroupId) -> Step<bool> {
        let world = self.world();
        let place = world.leader(group).filter(|_| world.living(group) > 0).map(|leader| world.unit_pos(leader));
        let Some((here, hq)) = place.zip(world.hq(world.group_side(group)).map(|hq| hq.pos)) else { return Ok(true) };
        let is_home = here.distance(hq) <= world.setting(Setting::HomeRange);
        if world.living(group) < 2 && !is_home {
            return self.recall_survivor(group, here, hq).map(|()| false);
        }
        if self.stored(group, flags::RETREAT_TRIES).is_some() {
            self.note_retreat(group, 0.0, 0.0, -1.0);
        }
        let is_refitting = self.flag(group, flags::REFIT)? && is_home;
        if is_refitting || here.distance(hq) <= self.world().setting(Setting::ReinforceRange) {
            return Ok(true);
        }
        let is_forward = self.is_near_own_town(group, here)?;
        self.rule(if is_forward { Rule::RefillForward } else { Rule::RefillTooFar }, group);
        Ok(is_forward)
    }

    fn is_near_own_town(&self, group: GroupId, here: Pos) -> Step<bool> {
        let (world, side) = (self.world(), self.world().group_side(group));
        let owns_any = world.towns().any(|town| town.is_held_by(side));
        for town in world.towns().filter(|_| owns_any) {
            if self.is_owner(town.owner, side)? == Some(true)
                && here.distance(town.pos) < world.setting(Setting::ForwardReinforceRange)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn note_retreat(&mut self, group: GroupId, tries: f32, orders: f32, distance: f32) {
        self.out.world.broadcast(group, flags::RETREAT_TRIES, tries);
        self.out.world.broadcast(group, flags::RETREAT_ORDERS, orders);
        self.out.world.broadcast(group, flags::RETREAT_DISTANCE, distance);
    }

    fn recall_survivor(&mut self, group: GroupId, here: Pos, hq: Pos) -> Step<()> {
        let (world, distance) = (self.world(), here.distance(hq));
        let last = self.number(group, flags::RETREAT_DISTANCE)?.unwrap_or(-1.0);
        let is_closing = last < 0.0 || last - distance >= world.setting(Setting::RetreatProgressMin);
        let tries = if is_closing { 0.0 } else { self.number(group, flags::RETREAT_TRIES)?.unwrap_or(0.0) + 1.0 };
        let orders = self.number(group, flags::RETREAT_ORDERS)?.unwrap_or(0.0);
        if tries >= world.setting(Setting::RetreatTriesMax)
            || orders >= world.setting(Setting::RetreatOrdersMax)
            || distance > world.setting(Setting::RetreatDistanceMax)
        {
            return self.give_up_on(group, here);
        }
        self.rule(Rule::SurvivorRetreats, group);
        self.note_retreat(group, tries, orders + 1.0, distance);
        let number = match self.raw_read(Some(group), Machine::Server, flags::ORDER, &Value::list([-1.0])) {
            Some(order) => self.number_after(Some(&order))?,
            None => self.pass_nil().map(|()| None)?,
        };
        self.order_server_team(group, number, "DEFENSE", hq, Waypoint::Hold);
        self.out.world.broadcast(group, flags::REFIT, true);
        Ok(())
    }

    fn give_up_on(&mut self, group: GroupId, here: Pos) -> Step<()> {
        let host =
            if self.world().setting(Setting::MergeEnable) > 0.0 { self.team_to_merge_into(group, here)? } else { None };
        self.rule(if host.is_some() { Rule::SurvivorMerges } else { Rule::SurvivorCulled }, group);
        for unit in self.world().members(group).map(|unit| unit.id).collect::<Vec<UnitId>>() {
            match host {
                Some(host) => self.out.world.join(unit, host, self.engine),
                None => drop(self.out.world.delete_unit(unit, self.engine)),
            }
        }
        self.out.world.delete_group(group, self.engine);
        Ok(())
    }

    fn team_to_merge_into(&self, group: GroupId, here: Pos) -> Step<Option<GroupId>> {
        let world = self.world();
        let (mut host, mut best) = (None, world.setting(Setting::MergeRange));
        for team in world.teams(world.group_side(group)).map(|team| team.id).filter(|&team| team != group) {
            let Some(leader) = world.leader(team).filter(|leader| world.is_local(leader)) else { continue };
            let (living, distance) = (world.living(team), world.unit_pos(leader).distance(here));
            if leader.behaviour != Behaviour::Combat
                && !self.flag(team, flags::DRIVEN)?
                && living >= 2
                && (living + world.living(group)) as f32 <= world.setting(Setting::TeamSizeMax)
                && distance < best
            {
                (host, best) = (Some(team), distance);
            }
        }
        Ok(host)
    }

    /// Says whether the team is released. `men` counts the living and those just ordered.
    pub fn finish_refit(&mut self, group: GroupId, men: usize, wanted: usize) -> Step<bool> {
        let is_done = self.flag(group, flags::REFIT)? && men >= wanted;
        if is_done {
            self.out.world.broadcast(group, flags::REFIT, false);
        }
        Ok(is_done)
    }
}
