//! What one run did, step by step, for a search that the scripts guide.

use smol_str::SmolStr;
use std::rc::Rc;

use super::{ConfigEntry, Handle, Symbol, Value, Vm};
use crate::sqf::signatures::Type;

const STEPS_MAX: usize = 500_000;
const OBSERVATIONS_MAX: usize = 4_000;

/// A place in any of the files that one VM has linked. 0 is code compiled from a string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Spot(pub u32);

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub spot: Spot,
    pub gist: Gist,
}

/// A hash of what an operation gave, with its [`Answer`] in the lowest bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gist(pub u32);

#[derive(Debug, enumset::EnumSetType)]
pub enum Answer {
    Other,
    True,
    False,
    Nil,
}

/// Something that the run depended on.
#[derive(Clone)]
pub enum Observation {
    /// With the value that it had, or else the script's default. A nil holder is the mission.
    Variable {
        holder: Value,
        name: SmolStr,
        value: Value,
    },
    /// What a command read of an object, or with a nil holder of the map.
    Property {
        holder: Value,
        name: SmolStr,
        value: Value,
    },
    /// A local that the script used without having it.
    UnboundLocal(SmolStr),
    /// With the type that was asked for. `None` is a class.
    Config(Rc<ConfigEntry>, Option<Type>),
    Compared(Value, Value),
    KindOf(Handle, SmolStr),
    Random,
}

#[derive(Default)]
pub struct Trace {
    pub steps: Vec<Step>,
    /// Each with the number of steps before it. They cost much more than steps, so `None` takes none.
    pub observations: Option<Vec<(usize, Observation)>>,
}

impl Trace {
    pub fn clear(&mut self) {
        self.steps.clear();
        if let Some(observations) = &mut self.observations {
            observations.clear();
        }
    }
}

impl Gist {
    fn of(value: &Value) -> Gist {
        let hashed = |hash: u32| Gist(hash.wrapping_add(1).wrapping_mul(0x9E37_79B1).rotate_left(13) << 2);
        match value {
            Value::Bool(true) | Value::If(true) | Value::Case(true) => Gist(Answer::True as u32),
            Value::Bool(false) | Value::If(false) | Value::Case(false) => Gist(Answer::False as u32),
            Value::Nil => Gist(Answer::Nil as u32),
            Value::Number(number) => hashed(number.to_bits()),
            Value::Text(text) => {
                hashed(text.bytes().take(32).fold(text.len() as u32, |hash, it| hash.rotate_left(5) ^ u32::from(it)))
            }
            Value::Array(array) => hashed(array.len() as u32),
            Value::Side(side) => hashed(*side as u32),
            _ => Gist::default(),
        }
    }

    pub fn answer(self) -> Answer {
        [Answer::Other, Answer::True, Answer::False, Answer::Nil][self.0 as usize & 3]
    }
}

impl Vm {
    #[inline]
    pub(super) fn begin_step(&mut self, spot: Spot) {
        if let Some(trace) = self.trace.as_mut().filter(|trace| trace.steps.len() < STEPS_MAX) {
            trace.steps.push(Step { spot, gist: Gist::default() });
        }
    }

    /// Its value is on top of the stack.
    #[inline]
    pub(super) fn end_step(&mut self) {
        if let Some(step) = self.trace.as_mut().and_then(|trace| trace.steps.last_mut())
            && let Some(value) = self.script.values.last()
        {
            step.gist = Gist::of(value);
        }
    }

    #[inline(always)]
    pub fn is_observing(&self) -> bool {
        let observations = self.trace.as_ref().and_then(|trace| trace.observations.as_ref());
        observations.is_some_and(|observations| observations.len() < OBSERVATIONS_MAX)
    }

    #[inline(always)]
    pub fn observe(&mut self, observation: impl FnOnce(&Vm) -> Observation) {
        if self.is_observing() {
            self.keep_observation(observation(self));
        }
    }

    #[cold]
    fn keep_observation(&mut self, observation: Observation) {
        if let Some(Trace { steps, observations: Some(observations) }) = &mut self.trace {
            observations.push((steps.len(), observation));
        }
    }

    /// Functions are no input, so reading one is not noted.
    #[inline(always)]
    pub fn observe_global(&mut self, name: Symbol, value: &Value) {
        if !matches!(value, Value::Code(..)) {
            self.observe(|vm| Observation::Variable {
                holder: Value::Nil,
                name: vm.symbols.key(name).clone(),
                value: value.clone(),
            });
        }
    }

    #[inline(always)]
    pub fn observe_comparison(&mut self, left: &Value, right: &Value) {
        self.observe(|_| Observation::Compared(left.clone(), right.clone()));
    }
}
