//! One question to an implementation, as a replay or a case file writes it.

use serde::{Deserialize, Serialize};
use smol_str::{SmolStr, ToSmolStr};
use std::borrow::Cow;

use super::Function;
use crate::wasp::world::{Dice, Machine, Name, Patch, Value, Vars, World, is_default};

/// How long a function of the mission is watched, unless the call says.
pub const WATCH_S: f32 = 10.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub struct Call {
    pub function: Function,
    /// For [`Function::Other`]: the name of a function, or the path of a script.
    pub script: Option<SmolStr>,
    /// `_this`.
    pub args: Value,
    pub seed: u32,
    /// The first draws of `random`, as fractions of its bound.
    pub rolls: Vec<f32>,
    /// The caller's own variables, which called code can see.
    pub locals: Vars,
    /// What happens while the call sleeps.
    pub meanwhile: Vec<Patch>,
    pub on: Machine,
    /// For [`Function::Other`]: the seconds for which it, and all that it starts, may run.
    pub watch: Option<f32>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a call: an object with \"fn\" and \"args\"")]
struct Written {
    #[serde(rename = "fn")]
    name: SmolStr,
    args: Value,
    #[serde(default, skip_serializing_if = "is_default")]
    seed: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    rolls: Vec<f32>,
    #[serde(default, skip_serializing_if = "is_default")]
    locals: Vars,
    #[serde(default, skip_serializing_if = "is_default")]
    meanwhile: Vec<Patch>,
    #[serde(default, skip_serializing_if = "is_default")]
    on: Machine,
    #[serde(default, skip_serializing_if = "is_default")]
    watch: Option<f32>,
}

impl TryFrom<Written> for Call {
    type Error = &'static str;

    fn try_from(
        Written { name, args, seed, rolls, locals, meanwhile, on, watch }: Written,
    ) -> Result<Call, &'static str> {
        if watch.is_some_and(|seconds| !(0.0..=86_400.0).contains(&seconds)) {
            return Err("\"watch\" must be from 0 to 86400 seconds");
        }
        Ok(Call { seed, rolls, locals, meanwhile, on, watch, ..Call::named(&name, args) })
    }
}

impl From<Call> for Written {
    fn from(call: Call) -> Written {
        let name = call.name();
        let Call { args, seed, rolls, locals, meanwhile, on, watch, .. } = call;
        Written { name, args, seed, rolls, locals, meanwhile, on, watch }
    }
}

impl Call {
    pub fn new(function: Function, args: impl Into<Value>) -> Call {
        let (script, seed, rolls, locals, meanwhile, on, watch) = Default::default();
        Call { function, script, args: args.into(), seed, rolls, locals, meanwhile, on, watch }
    }

    pub fn named(name: &str, args: impl Into<Value>) -> Call {
        let function = Function::named(name);
        Call { script: (function == Function::Other).then(|| name.into()), ..Call::new(function, args) }
    }

    pub fn name(&self) -> SmolStr {
        self.script.clone().unwrap_or_else(|| self.function.to_smolstr())
    }

    pub fn dice(&self) -> Dice {
        Dice::new(self.seed.into(), self.rolls.iter().map(|roll| roll.clamp(0.0, 1.0)).collect())
    }

    /// The arguments as a script would get them: what has been deleted is null.
    pub fn args_in(&self, world: &World) -> Cow<'_, Value> {
        let mut args = Cow::Borrowed(&self.args);
        if self.args.any(&mut |value| world.is_dangling(value)) {
            world.nullify(args.to_mut());
        }
        args
    }

    pub fn mentions(&self, names: &mut Vec<Name>) {
        self.args.mentions(names);
        self.meanwhile.iter().for_each(|patch| patch.mentions(names));
    }
}
