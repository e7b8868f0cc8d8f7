//! The invariants of the fixed variant, asked of a mission's own scripts.

use std::collections::BTreeMap;

use super::{Class, Reproduction, Retried};
use crate::replay::words;
use crate::search::invariants::{self, Breach};
use crate::search::{Choices, Executor, Input, Limits, MissionIndex, Reach, reach_of, themed};
use crate::sqf::syntax::Place;
use crate::wasp::Scripts;
use crate::wasp::model::{Faithful, Function, Implementation, REVISION};
use crate::wasp::world::{Vars, World};

const DEFAULT_RUNS: u64 = 150;
const RUNS_MAX: u64 = 2_000;
/// An invariant asks many questions on the side, which is slow in a crowded world.
const INPUT_SIZE_MAX: usize = 40;

pub fn broken(mission: &Scripts, index: &MissionIndex, pins: &Vars, limits: Limits) -> Vec<Reproduction> {
    let checker = Checker { mission, index, pins };
    let mut choices = Choices::from_seed(limits.seed);
    let mut found = BTreeMap::new();
    for &function in Function::MODELLED.iter().filter(|function| !function.is_model_only()) {
        for _ in 0..limits.runs.unwrap_or(DEFAULT_RUNS).min(RUNS_MAX) {
            let Some((world, call)) = themed::example(function, &mut choices) else { continue };
            let mut input = Input::new(world, call);
            if input.size() >= INPUT_SIZE_MAX {
                continue;
            }
            input.world.vars.overlay(pins);
            if let Some(breach) = checker.breach(&input) {
                found.entry(breach).or_insert(input);
            }
        }
    }
    found.into_iter().map(|(breach, input)| checker.finding(breach, &input)).collect()
}

pub fn retry(input: &Input, mission: &Scripts, index: &MissionIndex) -> Retried {
    let world = input.world.build().ok();
    match world.and_then(|world| invariants::breach(mission, &world, &input.call, index.engine)) {
        Some(Ok(())) => Retried::Gone,
        Some(Err(breach)) => Some(Checker { mission, index, pins: &Vars::default() }.finding(breach, input)).into(),
        None => Retried::Unknown(format!("{} raised an error or gave no answer", input.call.function)),
    }
}

struct Checker<'a> {
    mission: &'a Scripts,
    index: &'a MissionIndex,
    pins: &'a Vars,
}

impl Checker<'_> {
    /// Only where `faithful` keeps the invariant: else a known quirk breaks it, and is reported as such.
    fn breach(&self, input: &Input) -> Option<Breach> {
        let engine = self.index.engine;
        let is_live = reach_of(&input.scenario(engine)).0 == Reach::Live;
        let keeps_pins = self.pins.iter().all(|(name, value)| input.world.vars.stored(name) == Some(value));
        if !is_live || !keeps_pins {
            return None;
        }
        let world = input.world.build().ok()?;
        invariants::breach(&Faithful::MISSION, &world, &input.call, engine)?.ok()?;
        invariants::breach(self.mission, &world, &input.call, engine)?.err()
    }

    /// The last line of the function's own code that ran. The function may be a small part of a long script.
    fn deciding_place(&self, input: &Input, world: &World) -> Option<Place> {
        let routine = &self.index[self.index.look_up(&input.call.function.to_string())?];
        let mut executor = Executor::start(self.index);
        executor.run(world, &input.call);
        let origin = executor.origin(routine);
        let mut offsets = executor.steps().iter().filter_map(|step| step.spot.0.checked_sub(origin));
        let last = offsets.rfind(|offset| routine.span.contains(offset));
        Some(routine.place(last.unwrap_or(routine.span.start)))
    }

    fn finding(&self, breach: Breach, input: &Input) -> Reproduction {
        let (invariant, claim) = breach;
        let input = input.shrunk(&mut |input| self.breach(input) == Some(breach));
        let world = input.world.build().unwrap_or_default();
        let function = input.call.function;
        let outcome = self.mission.answer(&world, &input.call, self.index.engine);
        let facts: Vec<_> = outcome.facts(&world).filter(|fact| !words::is_bookkeeping(fact)).collect();
        let place = self.deciding_place(&input, &world).unwrap_or_default();
        let class = Class::BrokenInvariant;
        let message = format!("In {function}, this held at {REVISION} and no longer does: {claim}.");
        let remedy = format!("Make {function} keep the rule again. If the change is meant, accept this finding.");
        let diagnostic = class.diagnostic(format!("invariant {invariant}: {claim}"), Reach::Live, &place, message);
        Reproduction {
            diagnostic: diagnostic.with_remedy(remedy),
            class,
            reach: Reach::Live,
            scenario: input.scenario(self.index.engine),
            outcome: words::facts(&facts),
            accepted: false,
        }
    }
}
