//! The counts that every pass publishes, and the warnings about them.

use super::Script;
use crate::wasp::model::{Line, Quirk, Rule, flags};
use crate::wasp::world::{GROUP_CAP, Name, Setting, Side, Value};

impl Script {
    pub(super) fn count_groups(&mut self, reaped: usize, empty: usize) -> [usize; 3] {
        let mut groups = [0; 3];
        let mut untagged = [0; 3];
        for group in self.world().groups() {
            let Some(slot) = group.side.slot() else { continue };
            groups[slot] += 1;
            untagged[slot] += usize::from(group.vars.get(flags::SOURCE).is_none());
        }
        let world = &mut self.out.world;
        flags::GROUP_COUNTS.into_iter().zip(groups).for_each(|(name, count)| world.vars.set(name, count));
        world.vars.set(flags::COUNTED_AT, world.time);
        let contested = world.towns().filter(|town| town.vars.get(flags::CONTESTED) == Some(&true.into())).count();
        let limit = self.soft_cap();
        let percent = self.engine.round(groups[2] as f32 / limit * 100.0);
        self.out.write_log(Line::Sweep { reaped, empty, groups, untagged });
        self.out.write_log(Line::Score);
        self.out.write_log(Line::Contested(contested));
        self.out.write_log(Line::SoftCap { groups: groups[2], limit, percent });
        groups
    }

    fn soft_cap(&self) -> f32 {
        self.world().setting(Setting::ResistanceGroupsMax).max(1.0)
    }

    /// Restarts the named five-minute timer if it has run out, and says whether it had.
    pub(super) fn restart_timer(&mut self, name: &str) -> bool {
        let world = &mut self.out.world;
        let is_due = world.vars.get(name).and_then(Value::as_number).is_none_or(|last| world.time - last >= 300.0);
        if is_due {
            world.vars.set(name, world.time);
        }
        is_due
    }

    pub fn warn_of_caps(&mut self, groups: [usize; 3]) {
        for (slot, side) in Side::WARRING.into_iter().enumerate() {
            if groups[slot] >= 130 && self.restart_timer(flags::WARNED_NEAR_CAP[slot]) {
                self.rule(Rule::WarnNearCap, Name::cut(side.engine_name()));
                self.out.write_log(Line::NearCap(side, groups[slot]));
            }
            if groups[slot] >= GROUP_CAP && self.restart_timer(flags::WARNED_AT_CAP[slot]) {
                self.rule(Rule::WarnAtCap, Name::cut(side.engine_name()));
                self.out.write_log(Line::AtCap(side, groups[slot]));
            }
        }
        let limit = self.soft_cap();
        if groups[2] as f32 >= self.engine.round(limit * 0.9)
            && !self.quirk(Quirk::SoftCapNeverWarns)
            && self.restart_timer(flags::WARNED_SOFT_CAP)
        {
            self.out.write_log(Line::NearSoftCap { groups: groups[2], limit });
        }
    }
}
