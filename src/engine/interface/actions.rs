//! The action menu.

use smol_str::SmolStr;

use crate::engine::{Engine, Object};
use crate::sqf::{Code, Fault, Halt, Handle, Site, Symbol, Value};

const ACTIONS_MAX: usize = 20_000;
/// A player sees the actions of what is this near.
const REACH_M: f32 = 15.0;

#[derive(Clone)]
pub struct Action {
    pub object: Handle,
    pub number: f32,
    pub script: SmolStr,
    pub arguments: Value,
    pub condition: Option<Code>,
    /// Where it was added.
    pub site: Option<Site>,
}

impl Engine {
    /// Gives its number, which counts up for each object and machine.
    pub(in crate::engine) fn add_action(&mut self, mut action: Action) -> Result<f32, Halt> {
        let counter = format!("actions on machine {}", self.here.index());
        let Some(object) = self.entities.object_mut(action.object) else { return Ok(-1.0) };
        action.number = object.properties.number(&counter).unwrap_or(0.0);
        object.properties.provide(&counter, (action.number + 1.0).into());
        if self.screen().actions.len() == ACTIONS_MAX {
            return Err(Fault::budget(format!("one machine has more than {ACTIONS_MAX} actions")));
        }
        let number = action.number;
        if self.has_screen() {
            self.screen_mut().actions.push(action);
        }
        Ok(number)
    }

    pub(super) fn forget_actions_of_the_deleted(&mut self) {
        let mut actions = std::mem::take(&mut self.screen_mut().actions);
        actions.retain(|action| self.entities.object(action.object).is_some());
        self.screen_mut().actions = actions;
    }

    /// Those that the player of this machine could use now.
    pub fn shown_actions(&mut self) -> Result<Vec<Action>, Halt> {
        let player = self.machine(self.here).player;
        let Some(position) = self.entities.position(player) else { return Ok(Vec::new()) };
        let vehicle = self.entities.object(player).and_then(Object::vehicle);
        let is_in_reach = |action: &&Action| match vehicle {
            Some(vehicle) => action.object == vehicle || action.object == player,
            None => self.entities.position(action.object).is_some_and(|at| at.distance(position) <= REACH_M),
        };
        let mut shown = Vec::new();
        for action in self.screen().actions.iter().filter(is_in_reach).cloned().collect::<Vec<_>>() {
            if self.is_offered(&action, player)? {
                shown.push(action);
            }
        }
        Ok(shown)
    }

    fn is_offered(&mut self, action: &Action, player: Handle) -> Result<bool, Halt> {
        let Some(condition) = action.condition.clone() else { return Ok(true) };
        let target = self.vm.symbols.of("_target");
        let locals = vec![(Symbol::THIS, Value::Object(player)), (target, Value::Object(action.object))];
        Ok(matches!(self.run_now(self.here, condition, locals)?, Value::Bool(true)))
    }

    pub fn use_action(&mut self, action: Action) -> Result<(), Halt> {
        let player = Value::Object(self.machine(self.here).player);
        let this = Value::array([Value::Object(action.object), player, action.number.into(), action.arguments]);
        self.execute_any_script(this, &action.script)
    }
}
