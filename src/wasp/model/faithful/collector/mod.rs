//! One pass of `server_groupsGC.sqf`, and the emergency sweep of `Common_CreateGroup.sqf`.

mod audit;
mod base;
mod census;
mod hulls;
mod idle;
mod orphans;

use super::{Script, Step};
use crate::wasp::model::{Line, PASS_INTERVAL_S, Quirk, Rule, flags};
use crate::wasp::world::{GroupId, Name, Setting, Side};

impl Script {
    pub fn collector_pass(&mut self) -> Step<()> {
        self.out.world.time += PASS_INTERVAL_S;
        let mut empty = 0;
        let mut reaped = 0;
        let before = self.world().clone();
        for (group, members) in before.groups_with_members() {
            if !members.is_empty() {
                continue;
            }
            empty += 1;
            if !self.rule_if(self.flag_of(group, flags::PERSISTENT)?, Rule::EmptyPersistent, group.id) {
                reaped += self.reap(group.id);
            }
        }
        if self.world().setting(Setting::BaseEnable) > 0.0 {
            self.base_pass()?;
        }
        self.orphan_pass()?;
        let groups = self.count_groups(reaped, empty);
        self.warn_of_caps(groups);
        self.audit_if_due(groups)
    }

    /// What a deletion adds to its counter.
    fn counted(&self, went: bool) -> usize {
        usize::from(went || self.quirk(Quirk::ReapedCountsAttempts))
    }

    fn reap(&mut self, group: GroupId) -> usize {
        self.rule(Rule::EmptyReaped, group);
        let went = self.out.world.delete_group(group, self.engine);
        self.counted(went)
    }

    pub fn create_group(&mut self, side: Side, source: &str) -> Step<Option<GroupId>> {
        let side_name = Name::cut(side.engine_name());
        if self.rule_if(self.world().group_count(side) >= 140, Rule::EmergencySweep, side_name) {
            let mut candidates = Vec::new();
            for group in self.world().groups().filter(|group| group.side == side) {
                if !self.flag(group.id, flags::PERSISTENT)? && self.world().size(group.id) == 0 {
                    candidates.push(group.id);
                }
            }
            let reaped = candidates.into_iter().map(|group| self.reap(group)).sum();
            self.out.write_log(Line::EmergencySweep {
                side,
                groups: self.world().group_count(side),
                source: source.into(),
                reaped,
            });
        }
        let created = self.out.world.create_group(side);
        match created {
            Some(group) => self.out.world.broadcast(group, flags::SOURCE, source),
            None => {
                self.rule(Rule::CreationFails, side_name);
                self.out.write_log(Line::NullGroup {
                    side,
                    groups: self.world().group_count(side),
                    source: source.into(),
                });
            }
        }
        Ok(created)
    }
}
