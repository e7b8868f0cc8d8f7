//! Everything that a call did.

use enumset::EnumSet;

use super::{Call, ErrorKind, Logged, Quirks, Rule};
use crate::wasp::world::{GroupId, Name, Pos, Value, Vars, World};

#[derive(Clone, Debug)]
pub struct Outcome {
    pub value: Value,
    /// The caller's array after the call, for the functions that take one first.
    pub argument: Option<Value>,
    /// The caller's variables after the call.
    pub locals: Vars,
    pub errors: EnumSet<ErrorKind>,
    /// Where each error was raised and what it said, if a script was run. Not compared.
    pub error_places: Vec<String>,
    pub world: World,
    pub effects: Vec<Effect>,
    /// The commands that only act, if scripts were run. A model records none, so only two missions differ in them.
    pub acts: Option<Vec<String>>,
    /// What was sent to other machines, in order, if scripts were run. Not compared, since `acts` holds it too.
    pub broadcasts: Option<Vec<Broadcast>>,
    pub log: Vec<Logged>,
    /// Why there is no answer. Such an outcome neither matches nor differs from another.
    pub unknown: Option<String>,
    /// The quirks whose switch was read. No other can change the outcome. Not compared.
    pub consulted: Quirks,
    /// Those of them that were on. Not compared.
    pub fired: Quirks,
    /// The rules that decided, and about what. Not compared.
    pub rules: Vec<(Rule, Name)>,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Broadcast {
    /// The command, or the mission's function that sends messages.
    pub by: String,
    /// The variable, in lower case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The object or group that has the variable, or the client that it goes to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Value>,
    pub value: Value,
}

/// An act that leaves no trace in the world's data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Reveal { observer: Name, target: Name },
    Move { group: GroupId, to: Pos, waypoint: Waypoint },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Waypoint {
    #[strum(to_string = "MOVE within 50 m")]
    Move,
    #[strum(to_string = "SAD within 150 m")]
    Patrol,
    #[strum(to_string = "HOLD within 30 m")]
    Hold,
    #[strum(to_string = "SAD within 200 m")]
    Attack,
}

impl Outcome {
    /// The outcome of a call that has done nothing yet.
    pub fn blank(world: &World, call: &Call) -> Outcome {
        Outcome {
            value: Value::Nil,
            argument: None,
            locals: call.locals.clone(),
            errors: EnumSet::empty(),
            error_places: Vec::new(),
            world: world.clone(),
            effects: Vec::new(),
            acts: None,
            broadcasts: None,
            log: Vec::new(),
            unknown: None,
            consulted: Quirks::empty(),
            fired: Quirks::empty(),
            rules: Vec::new(),
        }
    }

    pub fn unknown(world: &World, call: &Call, reason: String) -> Outcome {
        Outcome { unknown: Some(reason), ..Outcome::blank(world, call) }
    }

    pub fn write_log(&mut self, line: super::Line) {
        self.log.push(Logged::at(self.world.time, line));
    }

    /// Lets the changes that the call names happen, as they would while a script sleeps.
    pub fn pass_meanwhile(&mut self, call: &Call) {
        if let Err(error) = call.meanwhile.iter().try_for_each(|patch| self.world.patch(patch)) {
            self.unknown = Some(format!("in \"meanwhile\": {error}"));
        }
    }
}
