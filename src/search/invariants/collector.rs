//! The collector, one pass at a time. What holds of each pass from any state holds of a whole match.

use super::{Held, Invariant, Probe};
use crate::log::{LogLine, Telemetry};
use crate::wasp::model::{Function, Line, Outcome, PASS_INTERVAL_S, Query, flags};
use crate::wasp::world::{Change, GROUP_CAP, Group, GroupId, Name, Setting, Side, Value, World};

const QUIET_S: f32 = 300.0;

/// One pass: the world before it, and its outcome.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub before: &'a World,
    pub outcome: &'a Outcome,
}

impl Pass<'_> {
    pub fn is_deleted(self, name: impl Into<Name>) -> bool {
        !self.outcome.world.exists(name.into())
    }

    pub fn is_flagged(self, group: GroupId, flag: &str) -> bool {
        self.before.var(group, flag) == Some(&Value::Bool(true))
    }

    pub fn is_protected(self, group: GroupId) -> bool {
        [flags::PERSISTENT, flags::DRIVEN, flags::FOUNDED, flags::PATROL]
            .iter()
            .any(|flag| self.is_flagged(group, flag))
    }

    pub fn is_orphaned(self, group: GroupId) -> bool {
        self.before.var(group, flags::ORPHANED_AT).is_some()
    }

    /// Whether the base pass gave the group an order.
    pub fn is_sent(self, group: GroupId) -> bool {
        !self.is_deleted(group) && self.before.var(group, flags::ORDER) != self.outcome.world.var(group, flags::ORDER)
    }

    fn adopted(self, side: Side) -> usize {
        let listed = |world: &World| world.logic(side).map_or(0, |logic| logic.teams.len());
        listed(&self.outcome.world).saturating_sub(listed(self.before))
    }

    fn spares(self) -> Held {
        let (rule, world) = (Invariant::CollectorSpares, self.before);
        for player in world.units().filter(|unit| unit.player) {
            let is_lost = self.is_deleted(player.id) || player.vehicle.is_some_and(|ride| self.is_deleted(ride));
            rule.requires(!is_lost, "no player is deleted, nor a vehicle with a player aboard")?;
        }
        for group in world.groups().map(|group| group.id) {
            let is_wanted = world.size(group) > 0 || self.is_flagged(group, flags::PERSISTENT);
            rule.requires(
                !(is_wanted && self.is_deleted(group)),
                "no persistent group is deleted, nor one with members",
            )?;
            let has_lost = !self.is_orphaned(group) && world.members(group).any(|unit| self.is_deleted(unit.id));
            let is_touched = self.is_protected(group) && (has_lost || self.is_sent(group));
            Invariant::ProtectedGroups
                .requires(!is_touched, "the base pass leaves persistent, commanded and patrol groups alone")?;
        }
        rule.requires(
            world.vehicles().all(|hull| !(world.is_hq(hull.id) && self.is_deleted(hull.id))),
            "no HQ is deleted",
        )
    }

    /// Reads the lines as a server's would be read, so that their text is checked too.
    fn counters(self) -> Held {
        let (rule, before, after) = (Invariant::SweepAndCounters, self.before, &self.outcome.world);
        let count = |test: &dyn Fn(&Group) -> bool| before.groups().filter(|group| test(group)).count() as u32;
        let is_due =
            |group: &Group| group.local && before.size(group.id) == 0 && !self.is_flagged(group.id, flags::PERSISTENT);
        rule.requires(
            count(&|group| is_due(group) && !self.is_deleted(group.id)) == 0,
            "every local, empty, non-persistent group goes",
        )?;

        let per_side = |test: &dyn Fn(&Group) -> bool| {
            Side::WARRING.map(|side| after.groups().filter(|it| it.side == side && test(it)).count() as u32)
        };
        let minute = libm::floorf(after.time / 60.0 + 0.5) as u32;
        let sweep = Telemetry::Sweep {
            reaped: count(&|group| self.is_deleted(group.id)),
            empty: count(&|group| before.size(group.id) == 0),
            groups: per_side(&|_| true),
            untagged: per_side(&|group| group.vars.get(flags::SOURCE).is_none()),
            minute,
        };
        let adopted = Side::WARRING.map(|side| self.adopted(side)).iter().sum::<usize>() as u32;
        let retasked = count(&|group| self.is_sent(group.id)).saturating_sub(adopted);
        let is_scrapped = |line: &Line| matches!(*line, Line::HullDeleted { hull, .. } if self.is_deleted(hull));
        let hulls = self.outcome.log.iter().filter(|logged| is_scrapped(&logged.line)).count() as u32;
        let base = (adopted + retasked + hulls > 0).then_some(Telemetry::Base { adopted, retasked, hulls, minute });

        let counters =
            self.outcome.log.iter().filter(|logged| matches!(logged.line, Line::Sweep { .. } | Line::Base { .. }));
        let lines: Vec<LogLine> = counters.map(|logged| LogLine { text: logged.to_string(), cut: None }).collect();
        let read = lines.iter().map(|line| line.telemetry().ok().flatten());
        rule.requires(read.eq(base.into_iter().chain([sweep]).map(Some)), "each logged counter equals what happened")
    }

    fn adoption(self) -> Held {
        let (rule, after) = (Invariant::Adoption, &self.outcome.world);
        for logged in &self.outcome.log {
            let Line::Adopted { side, group, cap, .. } = logged.line else { continue };
            let is_commanded = |team: &&Group| {
                [flags::DRIVEN, flags::FOUNDED].iter().any(|flag| team.vars.get(flag) == Some(&true.into()))
            };
            rule.requires(
                after.teams(side).filter(is_commanded).count() as f32 <= cap.ceil(),
                "adoption keeps to the cap",
            )?;
            rule.requires(
                after.teams(side).filter(|team| team.id == group).count() == 1,
                "an adopted group is listed once",
            )?;
        }
        Ok(())
    }
}

impl Probe<'_> {
    pub(super) fn check_collector(&self, query: &Query<'_>) -> Held {
        self.orders_rise()?;
        match *query {
            Query::CapWarnings(west, east, resistance) => warnings(self.world, self.outcome, [west, east, resistance]),
            Query::GroupsGC(1) => self.check_pass(Pass { before: self.world, outcome: self.outcome }),
            Query::GroupsGC(passes) => {
                let mut world = self.world.clone();
                for _ in 0..passes {
                    let outcome = self.answer(&world, Function::GroupsGC, 1.0);
                    self.check_pass(Pass { before: &world, outcome: &outcome })?;
                    world = outcome.world;
                }
                let is_same = world.changes(&self.outcome.world).is_empty() && world.time == self.outcome.world.time;
                Invariant::SweepAndCounters.requires(is_same, "several passes at once do what they do one by one")
            }
            _ => Ok(()),
        }
    }

    fn orders_rise(&self) -> Held {
        let number = |group: &Group| group.vars.get(flags::ORDER)?.as_list()?.first()?.as_number();
        let rises = self.world.groups().all(|old| {
            let new =
                self.outcome.world.group(old.id).filter(|new| new.vars.get(flags::ORDER) != old.vars.get(flags::ORDER));
            new.is_none_or(|new| number(new) > number(old))
        });
        Invariant::Adoption.requires(rises, "a group's order numbers only rise")
    }

    fn check_pass(&self, pass: Pass<'_>) -> Held {
        let after = &pass.outcome.world;
        Invariant::SweepAndCounters
            .requires(after.time == pass.before.time + PASS_INTERVAL_S, "a pass comes 60 s after the last")?;
        pass.spares()?;
        pass.counters()?;
        pass.adoption()?;
        pass.idleness()?;
        warnings(pass.before, pass.outcome, Side::WARRING.map(|side| after.group_count(side)))?;

        let mut again = after.clone();
        again.time = pass.before.time;
        let is_new_act = |change: &Change| match *change {
            Change::Deleted(name) => pass.before.size(GroupId(name)) == 0,
            Change::Listed { .. } => true,
            _ => false,
        };
        let is_settled = after.setting(Setting::BaseIdleTimeout) <= 0.0
            || !after.changes(&self.answer(&again, Function::GroupsGC, 1.0).world).iter().any(is_new_act);
        Invariant::SecondPass
            .requires(is_settled, "a second pass at the same clock takes only groups that the first emptied")
    }
}

fn warnings(before: &World, outcome: &Outcome, groups: [usize; 3]) -> Held {
    let now = outcome.world.time;
    for (slot, side) in Side::WARRING.into_iter().enumerate() {
        let near = (130, flags::WARNED_NEAR_CAP[slot], Line::NearCap(side, groups[slot]));
        for (threshold, timer, line) in [near, (GROUP_CAP, flags::WARNED_AT_CAP[slot], Line::AtCap(side, groups[slot]))]
        {
            let last = before.vars.get(timer).and_then(Value::as_number);
            let is_due = groups[slot] >= threshold && last.is_none_or(|last| now - last >= QUIET_S);
            let times = outcome.log.iter().filter(|logged| logged.line == line).count();
            let is_remembered =
                outcome.world.vars.get(timer).and_then(Value::as_number) == if is_due { Some(now) } else { last };
            Invariant::Warnings.requires(
                times == usize::from(is_due) && is_remembered,
                "a warning comes at its threshold, once in 300 s",
            )?;
        }
    }
    Ok(())
}
