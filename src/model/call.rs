//! One question to an implementation, as a replay or a case file writes it.

use serde::{Deserialize, Serialize};

use super::Function;
use crate::world::{Dice, Machine, Name, Patch, Value, Vars, World, is_default};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    #[serde(rename = "fn")]
    pub function: Function,
    /// `_this`.
    pub args: Value,
    #[serde(default, skip_serializing_if = "is_default")]
    pub seed: u32,
    /// The first draws of `random`, as fractions of its bound.
    #[serde(default, skip_serializing_if = "is_default")]
    pub rolls: Vec<f32>,
    /// The caller's own variables, which called code can see.
    #[serde(default, skip_serializing_if = "is_default")]
    pub locals: Vars,
    /// What happens while the call sleeps.
    #[serde(default, skip_serializing_if = "is_default")]
    pub meanwhile: Vec<Patch>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on: Machine,
}

impl Call {
    pub fn new(function: Function, args: impl Into<Value>) -> Call {
        let (seed, rolls, locals, meanwhile, on) = Default::default();
        Call { function, args: args.into(), seed, rolls, locals, meanwhile, on }
    }

    pub fn dice(&self) -> Dice {
        Dice::new(self.seed.into(), self.rolls.iter().map(|roll| roll.clamp(0.0, 1.0)).collect())
    }

    /// The arguments as a script would get them: what has been deleted is null.
    pub fn args_in(&self, world: &World) -> Value {
        let mut args = self.args.clone();
        world.nullify(&mut args);
        args
    }

    pub fn mentions(&self, names: &mut Vec<Name>) {
        self.args.mentions(names);
        self.meanwhile.iter().for_each(|patch| patch.mentions(names));
    }
}
