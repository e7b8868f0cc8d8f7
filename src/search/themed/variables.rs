//! The variables of groups, with values at their edges.

use super::ScenarioGenerator;
use crate::wasp::model::{PASS_INTERVAL_S, flags};
use crate::wasp::world::{Setting, Value, Vars};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    Persistent,
    Driven,
    Founded,
    Refit,
    Patrol,
    Disband,
    Order,
    Strikes,
    RetreatTries,
    RetreatOrders,
    RetreatDistance,
    Mode,
    TeamType,
    Goal,
    LastExecuted,
    Queue,
    RespawnChoice,
    Source,
    OrphanedAt,
    PlayerId,
    IdleSince,
    LastDamage,
}

impl ScenarioGenerator<'_> {
    pub(super) fn variable(&mut self, variable: Variable) -> (&'static str, Value) {
        use Variable::*;
        // A protecting flag that was mostly true would leave the collector nothing to do.
        let flag = self.choices.one_in(if self.theme.target == super::Target::Flags { 2 } else { 3 }).into();
        let number = self.choices.below(3) as f32;
        let (name, value) = match variable {
            Persistent => (flags::PERSISTENT, flag),
            Driven => (flags::DRIVEN, flag),
            Founded => (flags::FOUNDED, flag),
            Refit => (flags::REFIT, flag),
            Patrol => (flags::PATROL, flag),
            Disband => (flags::DISBAND, flag),
            Order => (flags::ORDER, Value::list([Value::from(number), "move".into()])),
            Strikes => (flags::STRIKES, number.into()),
            RetreatTries => (flags::RETREAT_TRIES, (number + 1.0).into()),
            RetreatOrders => (flags::RETREAT_ORDERS, (number + 6.0).into()),
            RetreatDistance => {
                let distance = self.choices.pick([1250.0, 950.0, 850.0, 0.0]);
                (flags::RETREAT_DISTANCE, self.choices.around(distance).into())
            }
            Mode => (flags::TEAM_MODE, self.choices.pick(["move", "Patrol", "defense", "towns"]).into()),
            TeamType => (flags::TEAM_TYPE, (number - 1.0).into()),
            Goal => {
                (flags::TEAM_GOAL, Value::list(self.choices.pick([[5.0, 0.0], [0.0, 2.5], [0.0, 0.0], [4.5, 7.0]])))
            }
            LastExecuted => {
                (flags::LAST_EXECUTED, Value::list([Value::from("move"), (number + 4.0).into(), 0.0.into()]))
            }
            Queue => (flags::QUEUE, Value::list((0..self.choices.below(2)).map(|_| "rifleman"))),
            RespawnChoice => {
                let point = Value::or_null(self.any_vehicle());
                (flags::RESPAWN, self.choices.pick(["".into(), "forceRespawn".into(), point, Value::Null]))
            }
            Source => (flags::SOURCE, self.choices.pick(["aicom", "town-ai"]).into()),
            OrphanedAt => (flags::ORPHANED_AT, self.stamp(self.setting(Setting::OrphanTimeout)).max(-1.0).into()),
            PlayerId => (flags::PLAYER_ID, "1".into()),
            IdleSince => (flags::IDLE_SINCE, self.stamp(self.setting(Setting::BaseIdleTimeout)).max(0.0).into()),
            LastDamage => (flags::LAST_DAMAGE, (number / 4.0).into()),
        };
        let can_break = matches!(
            variable,
            Persistent | Driven | Founded | Refit | Patrol | Disband | Order | OrphanedAt | TeamType
        );
        match self.is_wild && can_break && self.choices.one_in(8) {
            true if variable == Order => {
                (name, self.choices.pick([Value::Nil, Value::List(vec![]), Value::list([Value::Nil]), true.into()]))
            }
            true => (name, self.choices.pick([Value::Nil, "yes".into()])),
            false => (name, value),
        }
    }

    /// A moment that is about `age_s` old at the first or second pass.
    pub(super) fn stamp(&mut self, age_s: f32) -> f32 {
        let passes = self.choices.pick([1.0, 1.0, 0.0, 2.0]);
        self.choices.around(self.spec.time + passes * PASS_INTERVAL_S - age_s)
    }

    pub(super) fn variables(&mut self, variables: &[Variable]) -> Vars {
        let mut vars = Vars::default();
        for &variable in variables {
            if self.choices.below(4) >= self.unset_quarters {
                let (name, value) = self.variable(variable);
                vars.set(name, value);
            }
        }
        vars
    }
}
