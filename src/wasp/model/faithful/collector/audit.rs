//! The long report that the collector writes about every 25 minutes.

use smol_str::SmolStr;

use super::{Script, Step};
use crate::wasp::model::{Line, Quirk, Rule, flags};
use crate::wasp::world::{Class, Name, Owner, Setting, Side, Value};

impl Script {
    pub(super) fn audit_if_due(&mut self, groups: [usize; 3]) -> Step<()> {
        if !self.restart_timer(flags::AUDITED_AT) {
            return Ok(());
        }
        let world = &mut self.out.world;
        let windows = world.collector.get(flags::AUDIT_WINDOWS).and_then(Value::as_number).unwrap_or(0.0) + 1.0;
        world.collector.set(flags::AUDIT_WINDOWS, windows);
        if windows % world.setting(Setting::AuditEvery).max(1.0) != 0.0 {
            return Ok(());
        }
        let mut men = [0; 3];
        for (group, members) in world.groups_with_members() {
            if let Some(slot) = group.side.slot() {
                men[slot] += members.filter(|unit| unit.alive).count();
            }
        }
        flags::UNIT_COUNTS.into_iter().zip(men).for_each(|(name, count)| world.vars.set(name, count));
        self.out.write_log(self.empty_groups()?);
        self.report_delegation();
        self.out.write_log(self.town_owners());
        for (side, men) in [Side::West, Side::East].into_iter().zip(men) {
            self.out.write_log(Line::Forces { side, hulls: self.crewed_hulls(side), men });
        }
        let active_towns = self.world().setting(Setting::ActiveTowns);
        for (slot, side) in Side::WARRING.into_iter().enumerate() {
            self.rule(Rule::Audit, Name::cut(side.engine_name()));
            self.out.write_log(Line::Audit {
                side,
                groups: groups[slot],
                sources: self.sources(side),
                active_towns,
                men: men[slot],
            });
        }
        Ok(())
    }

    fn empty_groups(&self) -> Step<Line> {
        let (mut empty, mut persistent) = ([0; 3], [0; 3]);
        for group in self.world().groups().filter(|group| self.world().size(group.id) == 0) {
            let Some(slot) = group.side.slot() else { continue };
            empty[slot] += 1;
            persistent[slot] += usize::from(self.flag(group.id, flags::PERSISTENT)?);
        }
        Ok(Line::EmptyGroups { empty, persistent })
    }

    fn report_delegation(&mut self) {
        let world = self.world();
        let units = world.all_units().filter(|unit| !unit.player || self.quirk(Quirk::PlayersCountAsDelegated)).count();
        let local = world.all_units().filter(|unit| world.is_local(unit)).count();
        let remote = units - local;
        let percent = if units > 0 { self.engine.round(remote as f32 / units as f32 * 100.0) } else { 0.0 };
        let is_dead = world.setting(Setting::Delegation) == 2.0 && world.time > 1200.0 && remote == 0;
        self.out.write_log(Line::Delegation { units, local, remote, percent });
        if is_dead {
            self.out.write_log(Line::DelegationDead);
        }
    }

    fn town_owners(&self) -> Line {
        let mut held = [0; 3];
        for town in self.world().towns() {
            let owner = town.owner.or_else(|| self.quirk(Quirk::OwnerUnset).then_some(Owner::Resistance));
            if let Some(slot) = owner.and_then(Owner::side).and_then(Side::slot) {
                held[slot] += 1;
            }
        }
        Line::Towns { held, total: self.world().towns().count() }
    }

    fn crewed_hulls(&self, side: Side) -> [usize; 4] {
        let world = self.world();
        let is_of_side = |hull| world.crew(hull).next().is_some_and(|unit| world.unit_side(unit) == side);
        let hulls = world.vehicles().filter(|hull| hull.alive && is_of_side(hull.id));
        [Class::Tank, Class::Car, Class::Helicopter, Class::Plane]
            .map(|class| hulls.clone().filter(|hull| hull.kind.is(class)).count())
    }

    fn sources(&self, side: Side) -> Vec<(SmolStr, usize)> {
        let mut sources: Vec<(SmolStr, usize)> = Vec::new();
        for group in self.world().groups().filter(|group| group.side == side) {
            let source = group.vars.get(flags::SOURCE).map_or("untagged".into(), Value::bare_text);
            match sources.iter_mut().find(|(known, _)| *known == source) {
                Some((_, count)) => *count += 1,
                None => sources.push((source, 1)),
            }
        }
        sources
    }
}
