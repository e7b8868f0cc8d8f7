//! The guards and the timer that groups and hulls at base share.

use super::Script;
use crate::model::{Rule, flags};
use crate::world::{Behaviour, Class, Name, Pos, Setting, Side, Value};

/// A group or a hull that qualifies, as the guards see it.
pub struct Suspect {
    pub name: Name,
    pub side: Side,
    pub pos: Pos,
    pub behaviour: Behaviour,
    pub damage: f32,
}

impl Script {
    /// Runs the timer, and says whether it has run out.
    pub(super) fn has_idled_out(&mut self, suspect: &Suspect) -> bool {
        let (name, now) = (suspect.name, self.world().time);
        let is_busy = self.is_busy(suspect);
        self.out.world.set_var(name, flags::LAST_DAMAGE, suspect.damage);
        if is_busy {
            self.clear_stamp(name);
            return false;
        }
        match self.world().var(name, flags::IDLE_SINCE).and_then(Value::as_number) {
            Some(since) => {
                !self.rule_if(now - since < self.world().setting(Setting::BaseIdleTimeout), Rule::BaseWaiting, name)
            }
            None => {
                self.rule(Rule::BaseStamped, name);
                self.out.world.set_var(name, flags::IDLE_SINCE, now);
                false
            }
        }
    }

    fn is_busy(&self, &Suspect { name, side, pos, behaviour, damage }: &Suspect) -> bool {
        let (world, guard) = (self.world(), self.world().setting(Setting::BasePlayerGuard));
        let last_damage = world.var(name, flags::LAST_DAMAGE).and_then(Value::as_number).unwrap_or(damage);
        let mut around = world.near(pos, &[Class::Man, Class::LandVehicle, Class::Air], 300.0, self.engine);
        let mut players = world.all_units().filter(|unit| unit.player);
        self.rule_if(behaviour == Behaviour::Combat, Rule::BaseInCombat, name)
            || self.rule_if(
                around.any(|object| ![side, Side::Civilian].contains(&world.side(object))),
                Rule::BaseEnemyNear,
                name,
            )
            || self.rule_if(damage > last_damage, Rule::BaseHit, name)
            || self.rule_if(
                guard > 0.0 && players.any(|unit| world.unit_pos(unit).distance(pos) <= guard),
                Rule::BasePlayerNear,
                name,
            )
    }

    pub(super) fn has_stamp(&self, name: Name) -> bool {
        self.world().var(name, flags::IDLE_SINCE).is_some()
    }

    pub(super) fn clear_stamp(&mut self, name: Name) {
        self.out.world.clear_var(name, flags::IDLE_SINCE);
    }
}
