//! What must hold of the fixed variant, so that a fault which both models share still shows.

mod collections;
mod collector;
mod getters;
mod idleness;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::wasp::model::{Call, Function, Implementation, Line, Outcome, Query};
use crate::wasp::world::{Assumptions, Value, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Invariant {
    CountsAgree,
    LiveFilter,
    CaptureRate,
    GatesAgree,
    RespawnCamps,
    PureAndFair,
    Arrays,
    ChangeOfGroup,
    CollectorSpares,
    SweepAndCounters,
    ProtectedGroups,
    Adoption,
    IdleTimeout,
    SecondPass,
    Warnings,
}

/// The invariant, and the part of it that did not hold.
pub type Breach = (Invariant, &'static str);
pub type Held = Result<(), Breach>;

impl Invariant {
    fn requires(self, holds: bool, claim: &'static str) -> Held {
        if holds { Ok(()) } else { Err((self, claim)) }
    }
}

/// One answered call, and the means to ask others beside it.
pub struct Probe<'a> {
    pub subject: &'a dyn Implementation,
    pub engine: Assumptions,
    pub world: &'a World,
    pub call: &'a Call,
    pub outcome: &'a Outcome,
}

/// Whether the subject keeps the invariants in that call. `None` if it has no answer, or raises an error.
pub fn breach(subject: &dyn Implementation, world: &World, call: &Call, engine: Assumptions) -> Option<Held> {
    /// Notes whether any of the questions that a check asks on the side went unanswered.
    struct Watched<'a>(&'a dyn Implementation, AtomicBool);

    impl Implementation for Watched<'_> {
        fn name(&self) -> &str {
            self.0.name()
        }

        fn answer(&self, world: &World, call: &Call, engine: Assumptions) -> Outcome {
            let outcome = self.0.answer(world, call, engine);
            self.1.fetch_or(outcome.unknown.is_some() || !outcome.errors.is_empty(), Relaxed);
            outcome
        }
    }

    let subject = Watched(subject, false.into());
    let outcome = subject.answer(world, call, engine);
    let held = Probe { subject: &subject, engine, world, call, outcome: &outcome }.check();
    // These two read the log, and cannot read a line in a later format.
    let is_misread = matches!(held, Err((Invariant::SweepAndCounters | Invariant::Warnings, _)))
        && outcome.log.iter().any(|logged| matches!(logged.line, Line::Other(_)));
    (!subject.1.into_inner() && !is_misread).then_some(held)
}

impl Probe<'_> {
    fn answer(&self, world: &World, function: Function, args: impl Into<Value>) -> Outcome {
        self.subject.answer(world, &Call::new(function, args), self.engine)
    }

    fn ask<const N: usize>(&self, world: &World, function: Function, args: [Value; N]) -> Value {
        self.answer(world, function, if N == 1 { args[0].clone() } else { Value::list(args) }).value
    }

    pub fn check(&self) -> Held {
        let args = self.call.args_in(self.world);
        let Ok(query) = Query::read(self.call.function, &args, self.world) else { return Ok(()) };
        Invariant::PureAndFair.requires(self.outcome.errors.is_empty(), "no call raises a script error")?;
        self.check_getters(&query)?;
        self.check_collections(&query)?;
        self.check_collector(&query)
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_list().unwrap_or_default()
}

fn is_sub_list(part: &Value, whole: &Value) -> bool {
    let mut rest = items(whole).iter();
    items(part).iter().all(|item| rest.any(|other| other == item))
}
