//! What one run did, step by step, for a search that the scripts guide.

use smol_str::SmolStr;
use std::rc::Rc;

use super::things::Thing;
use super::{Value, Vm};
use crate::sqf::commands::Sort;
use crate::wasp::world::{self, Name};

const STEPS_MAX: usize = 500_000;
const CLUES_MAX: usize = 4_000;
/// A clue leaves out an array that takes more operations than this to copy.
const CLUE_FUEL: usize = 200;

/// A place in any of the files that one machine has loaded. 0 is code compiled from a string.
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
#[derive(Clone, Debug)]
pub enum Clue {
    /// With the value that it had, or else the script's default. The holder `None` is the mission.
    Read {
        holder: Option<Thing>,
        name: SmolStr,
        value: world::Value,
    },
    /// A local that the script used without having it.
    Local(SmolStr),
    Config(Rc<Vec<String>>, Option<Sort>),
    Compared(world::Value, world::Value),
    KindOf(Name, SmolStr),
    Random,
}

#[derive(Default)]
pub struct Trace {
    pub steps: Vec<Step>,
    /// Each with the number of steps before it. They cost much more than steps, so `None` takes none.
    pub clues: Option<Vec<(usize, Clue)>>,
}

impl Gist {
    pub(super) fn of(value: &Value) -> Gist {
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
            Value::Side(side) => hashed(side.map_or(u32::MAX - 1, |side| side as u32)),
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

    #[inline]
    pub(super) fn end_step(&mut self, value: &Value) {
        if let Some(step) = self.trace.as_mut().and_then(|trace| trace.steps.last_mut()) {
            step.gist = Gist::of(value);
        }
    }

    #[inline]
    pub(in crate::sqf) fn note(&mut self, clue: impl FnOnce(&mut Vm) -> Clue) {
        if self.trace.as_ref().is_some_and(|trace| trace.clues.as_ref().is_some_and(|clues| clues.len() < CLUES_MAX)) {
            self.keep_clue(clue);
        }
    }

    /// Taking clues must not change the run, so it burns fuel of its own.
    #[cold]
    fn keep_clue(&mut self, clue: impl FnOnce(&mut Vm) -> Clue) {
        let fuel = std::mem::replace(&mut self.fuel, CLUE_FUEL);
        let clue = clue(self);
        self.fuel = fuel;
        if let Some(Trace { steps, clues: Some(clues) }) = &mut self.trace {
            clues.push((steps.len(), clue));
        }
    }

    #[inline]
    pub(in crate::sqf) fn note_read(&mut self, holder: Option<Thing>, name: &str, value: &Value) {
        self.note(|vm| Clue::Read { holder, name: name.into(), value: vm.export(value).unwrap_or_default() });
    }

    #[inline]
    pub(in crate::sqf) fn note_compared(&mut self, left: &Value, right: &Value) {
        self.note(|vm| Clue::Compared(vm.export(left).unwrap_or_default(), vm.export(right).unwrap_or_default()));
    }

    /// Hands the numbers back.
    #[inline]
    pub(in crate::sqf) fn compared(&mut self, left: f32, right: f32) -> (f32, f32) {
        self.note(|_| Clue::Compared(left.into(), right.into()));
        (left, right)
    }
}
