//! How the AI commander sends a team somewhere: a published order, or a waypoint.

use smol_str::StrExt;

use super::{Script, Step};
use crate::wasp::model::{Effect, Quirk, Rule, Waypoint, flags};
use crate::wasp::world::{GroupId, Machine, Pos, TownId, Value};

impl Script {
    fn give_waypoint(&mut self, group: GroupId, to: Pos, waypoint: Waypoint) {
        self.rule(Rule::WaypointGiven, group);
        self.out.effects.push(Effect::Move { group, to, waypoint });
    }

    fn publish(&mut self, group: GroupId, order: Vec<Value>) {
        self.rule(Rule::OrderPublished, group);
        self.out.world.broadcast(group, flags::ORDER, order);
    }

    /// Publishes an order to a team that has no driver to read it.
    pub fn order_server_team(&mut self, group: GroupId, number: Option<f32>, mode: &str, to: Pos, waypoint: Waypoint) {
        self.publish(group, vec![self.element(number), mode.into(), to.into()]);
        if !self.quirk(Quirk::OrderHasNoReader) {
            self.give_waypoint(group, to, waypoint);
        }
    }

    pub fn assign_town(&mut self, group: GroupId, town: TownId) -> Step<()> {
        let to = self.world().town(town).map(|town| town.pos).unwrap_or_default();
        match self.raw_condition(group, flags::DRIVEN)? {
            Some(true) => {
                let strikes = self.raw(group, flags::STRIKES, 0.0, Value::as_number)?;
                if strikes.is_none() {
                    self.use_undefined()?;
                }
                let number = self.number_after(self.stored(group, flags::ORDER))?;
                self.publish(group, vec![number.into(), "towns-target".into(), to.into(), strikes.into()]);
            }
            Some(false) => self.give_waypoint(group, to, Waypoint::Attack),
            None => {}
        }
        Ok(())
    }

    /// Carries out a human commander's order, once.
    pub fn execute_order(&mut self, group: GroupId) -> Step<()> {
        if self.world().has_player_leader(group) || self.world().living(group) == 0 {
            return Ok(());
        }
        let lower_case = |value: &Value| Some(value.as_text()?.to_lowercase_smolstr());
        let Some(mode) = self.raw(group, flags::TEAM_MODE, "towns".into(), lower_case)? else {
            return self.use_undefined();
        };
        let waypoint = match mode.as_str() {
            "move" => Waypoint::Move,
            "patrol" => Waypoint::Patrol,
            "defense" => Waypoint::Hold,
            _ => {
                self.out.world.set_var(group, flags::LAST_EXECUTED, Value::List(Vec::new()));
                return Ok(());
            }
        };
        let raw_read = |name, default: Value| self.raw_read(Some(group), Machine::Server, name, &default);
        let Some(goal) = raw_read(flags::TEAM_GOAL, Pos::default().into()) else { return self.use_undefined() };
        let Some(to) = goal.as_pos().filter(|to| to.x != 0.0 || to.y != 0.0) else { return Ok(()) };
        let signature =
            Value::List(vec![mode.clone().into(), self.engine.round(to.x).into(), self.engine.round(to.y).into()]);
        let Some(last) = raw_read(flags::LAST_EXECUTED, Value::List(Vec::new())) else { return self.use_undefined() };
        if last == signature {
            return Ok(());
        }
        if self.flag(group, flags::DRIVEN)? {
            let order = self.stored(group, flags::ORDER).filter(|order| order.as_list() != Some(&[]));
            self.publish(group, vec![self.element(self.number_after(order)?), mode.into(), goal]);
        } else {
            self.give_waypoint(group, to, waypoint);
        }
        self.out.world.set_var(group, flags::LAST_EXECUTED, signature);
        Ok(())
    }
}
