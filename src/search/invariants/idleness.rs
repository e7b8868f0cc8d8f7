//! The idle timer, from both sides: nothing goes early, and what plainly idles does go.
//!
//! Neither half restates the whole rule. One is a condition that is needed, the other one that is enough.

use super::collector::Pass;
use super::{Held, Invariant};
use crate::wasp::model::{Line, flags};
use crate::wasp::world::{Behaviour, Class, Name, Setting, Side, Unit, Value, World};

const ENEMY_RANGE_M: f32 = 300.0;

impl Pass<'_> {
    pub(super) fn idleness(self) -> Held {
        let world = self.before;
        for group in world.groups() {
            let leader = world.leader(group.id);
            let is_plain = leader.is_some_and(|leader| leader.vehicle.is_none() && world.is_local(leader))
                && !self.is_protected(group.id)
                && world.members(group.id).all(|unit| unit.damage() == 0.0 && unit.vehicle.is_none());
            // A hull that goes earlier in the pass can take the leader along, and leave another in charge.
            if !leader.is_some_and(|leader| self.is_deleted(leader.id) && leader.vehicle.is_some()) {
                self.timer(group.id.0, leader, is_plain, self.is_sent(group.id))?;
            }
        }
        for hull in world.vehicles() {
            let is_plain = hull.kind.class().is_any(&[Class::Tank, Class::Air, Class::WheeledApc])
                && (hull.local && hull.alive && hull.speed == 0.0 && hull.damage() == 0.0 && !world.is_hq(hull.id))
                && world
                    .crew(hull.id)
                    .all(|unit| !unit.player && !self.is_protected(unit.group) && !self.is_sent(unit.group));
            let is_scrapped = self
                .outcome
                .log
                .iter()
                .any(|it| matches!(it.line, Line::HullDeleted { hull: gone, .. } if gone == hull.id));
            if is_scrapped || !self.is_deleted(hull.id) {
                self.timer(hull.id.0, world.crew(hull.id).find(|unit| unit.alive), is_plain, is_scrapped)?;
            }
        }
        Ok(())
    }

    fn timer(self, name: Name, in_charge: Option<&Unit>, is_plain: bool, is_acted_on: bool) -> Held {
        let (rule, world, now) = (Invariant::IdleTimeout, self.before, self.outcome.world.time);
        if world.setting(Setting::BaseEnable) <= 0.0 {
            return rule.requires(!is_acted_on, "a base pass that is turned off does nothing");
        }
        let stamp = |world: &World| world.var(name, flags::IDLE_SINCE).and_then(Value::as_number);
        let (old, new) = (stamp(world), stamp(&self.outcome.world));
        let has_expired = old.is_some_and(|since| now - since >= world.setting(Setting::BaseIdleTimeout));
        let at_base = in_charge.filter(|unit| {
            let hq = world.hq(world.unit_side(unit));
            unit.behaviour != Behaviour::Combat
                && hq.is_some_and(|hq| hq.pos.distance(world.unit_pos(unit)) <= world.setting(Setting::BaseRange))
        });
        rule.requires(
            !is_acted_on || (has_expired && at_base.is_some()),
            "nothing is acted on before its whole timeout at base",
        )?;
        rule.requires(
            new.is_none() || (at_base.is_some() && new == old.or(Some(now))),
            "only what qualifies keeps its timer",
        )?;
        let is_idle = is_plain && at_base.is_some_and(|unit| is_undisturbed(world, unit));
        rule.requires(
            !is_idle || if has_expired { is_acted_on } else { new.is_some() },
            "what idles for the whole timeout is acted on",
        )
    }
}

fn is_undisturbed(world: &World, idler: &Unit) -> bool {
    let range_m = ENEMY_RANGE_M.max(world.setting(Setting::BasePlayerGuard));
    let mut around = world.all_units().filter(|unit| world.unit_pos(unit).distance(world.unit_pos(idler)) <= range_m);
    around.all(|unit| !unit.player && [world.unit_side(idler), Side::Civilian].contains(&world.unit_side(unit)))
}
