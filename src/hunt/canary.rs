//! A fixed variant with a fault put in on purpose. A hunt that does not find it proves nothing.

use crate::wasp::model::{Call, Fixed, Implementation, Outcome};
use crate::wasp::world::{Assumptions, Setting, World};

/// Its base radius is half a metre short, which only something on the very rim can show.
pub struct Canary;

impl Implementation for Canary {
    fn name(&self) -> &str {
        "canary"
    }

    fn answer(&self, world: &World, call: &Call, engine: Assumptions) -> Outcome {
        let (name, mut skewed) = (Setting::BaseRange.name(), world.clone());
        skewed.vars.set(name, world.setting(Setting::BaseRange) - 0.5);
        let mut outcome = Fixed.answer(&skewed, call, engine);
        match world.vars.stored(name) {
            Some(radius) => outcome.world.vars.set(name, radius.clone()),
            None => outcome.world.vars.unset(name),
        }
        outcome
    }
}
