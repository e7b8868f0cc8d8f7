//! The guards and the timer that groups and hulls at base share.

use std::cell::OnceCell;

use super::Script;
use crate::wasp::model::{Rule, flags};
use crate::wasp::world::{Behaviour, Class, Name, Pos, Setting, Side, Value};

/// A group or a hull that qualifies, as the guards see it.
pub struct Suspect {
    pub name: Name,
    pub side: Side,
    pub pos: Pos,
    pub behaviour: Behaviour,
    pub damage: f32,
}

const ENEMY_RANGE_M: f32 = 300.0;

/// Where the enemies around one side's base are, and the players. It holds until something is deleted.
pub struct Scene {
    pub hq: Pos,
    enemies: OnceCell<Vec<Pos>>,
    players: OnceCell<Vec<Pos>>,
}

impl Scene {
    pub fn around(hq: Pos) -> Scene {
        Scene { hq, enemies: OnceCell::new(), players: OnceCell::new() }
    }
}

impl Script {
    /// Runs the timer, and says whether it has run out.
    pub(super) fn has_idled_out(&mut self, suspect: &Suspect, scene: &Scene) -> bool {
        let (name, now) = (suspect.name, self.world().time);
        let is_busy = self.is_busy(suspect, scene);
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

    fn is_busy(&self, &Suspect { name, side, pos, behaviour, damage }: &Suspect, scene: &Scene) -> bool {
        let (world, guard) = (self.world(), self.world().setting(Setting::BasePlayerGuard));
        let last_damage = world.var(name, flags::LAST_DAMAGE).and_then(Value::as_number).unwrap_or(damage);
        let classes = [Class::LandVehicle, Class::Air];
        let reach_m = || world.setting(Setting::BaseRange) + ENEMY_RANGE_M;
        let enemies =
            || scene.enemies.get_or_init(|| world.foes_around(side, scene.hq, &classes, reach_m(), self.engine));
        let players = || scene.players.get_or_init(|| world.player_places());
        self.rule_if(behaviour == Behaviour::Combat, Rule::BaseInCombat, name)
            || self.rule_if(
                enemies().iter().any(|&enemy| self.engine.is_near(enemy, pos, ENEMY_RANGE_M)),
                Rule::BaseEnemyNear,
                name,
            )
            || self.rule_if(damage > last_damage, Rule::BaseHit, name)
            || self.rule_if(
                guard > 0.0 && players().iter().any(|player| player.distance(pos) <= guard),
                Rule::BasePlayerNear,
                name,
            )
    }

    pub(super) fn clear_stamp(&mut self, name: Name) {
        self.out.world.clear_var(name, flags::IDLE_SINCE);
    }
}
