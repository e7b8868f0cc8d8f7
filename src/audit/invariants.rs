//! The invariants of the fixed variant, asked of a mission's own scripts.

use std::collections::BTreeMap;

use super::{Class, Finding};
use crate::diff::Limits;
use crate::hunt::{self, Reach};
use crate::replay::words;
use crate::search::{Input, Survey};
use crate::wasp::Scripts;
use crate::wasp::model::{Faithful, Function, Implementation};
use crate::wasp::world::{Rng, Vars};

const DEFAULT_RUNS: u64 = 150;
const RUNS_MAX: u64 = 2_000;

/// Only where `faithful` keeps the invariant: else a known quirk breaks it, and is reported as such.
pub fn broken(mission: &Scripts, survey: &Survey, pins: &Vars, limits: Limits) -> Vec<Finding> {
    let (mut rng, mut found, engine) = (Rng::new(limits.seed), BTreeMap::new(), survey.engine);
    let breach = |input: &Input| {
        let is_live = hunt::reach_of(&input.scenario(engine)).0 == Reach::Live;
        let world = input
            .world
            .build()
            .ok()
            .filter(|_| is_live && pins.iter().all(|(name, it)| input.world.vars.stored(name) == Some(it)))?;
        let by = |subject: &dyn Implementation| hunt::breach(subject, &world, &input.call, engine);
        by(&Faithful::MISSION)?.is_ok().then(|| by(mission)?.err())?
    };
    for &function in Function::MODELLED.iter().filter(|function| !function.is_model_only()) {
        let examples =
            (0..limits.runs.unwrap_or(DEFAULT_RUNS).min(RUNS_MAX)).filter_map(|_| hunt::example(function, &mut rng));
        for mut input in examples.map(|(world, call)| Input { world, call }).filter(|input| input.size() < 40) {
            input.world.vars.overlay(pins);
            breach(&input).into_iter().for_each(|broken| _ = found.entry(broken).or_insert_with(|| input.clone()));
        }
    }
    let finding = |(broken @ (invariant, claim), input): (hunt::Breach, Input)| {
        let input = input.shrunk(&mut |input| breach(input) == Some(broken));
        let (world, function) = (input.world.build().unwrap_or_default(), input.call.function);
        let facts: Vec<_> =
            mission.answer(&world, &input.call, engine).facts(&world).filter(|it| !words::is_bookkeeping(it)).collect();
        let routine = survey.look_up(&function.to_string()).map(|id| &survey[id]);
        Finding {
            id: format!("invariant {invariant}: {claim}"),
            class: Class::BrokenInvariant,
            reach: Reach::Live,
            headline: format!(
                "In {function}, this held at {} and no longer does: {claim}.",
                crate::wasp::model::REVISION
            ),
            place: routine.map(|it| it.place(it.tokens.first().map_or(0, |token| token.offset))).unwrap_or_default(),
            remedy: format!("Make {function} keep the rule again. If the change is meant, accept this finding."),
            outcome: words::facts(&facts),
            accepted: false,
            gone_under: Vec::new(),
            scenario: input.scenario(engine),
        }
    };
    found.into_iter().map(finding).collect()
}
