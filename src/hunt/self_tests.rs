//! The oracles on fixed seeds.

#![expect(missing_docs, reason = "a test's name says what it checks")]

use enumset::EnumSet;
use std::collections::BTreeSet;
use std::sync::atomic::AtomicBool;

use super::oracle::Check;
use super::stats::Stats;
use super::*;
use crate::replay::Cause;
use crate::wasp::model::{Call, Fixed, Function, Implementation, Outcome, Quirk, Quirks};
use crate::wasp::world::{Assumptions, World};

static NEVER: AtomicBool = AtomicBool::new(false);

fn campaign(oracle: Oracle<'_>, runs: u64) -> Campaign<'_> {
    Campaign {
        oracle,
        target: None,
        seed: 1,
        runs: Some(runs),
        time: None,
        jobs: 1,
        shard: Shard { number: 1, of: 1 },
        stop: &NEVER,
    }
}

/// Stops at the first failure, and gives it.
fn first_failure(
    oracle: Oracle<'_>,
    runs: u64,
    stats: &mut Stats,
    kinds: &mut BTreeSet<Kind>,
) -> Option<Counterexample> {
    let mut known = Quirks::empty();
    (0..runs).find_map(|number| {
        let (scenario, _, checks) = campaign(oracle, runs).input(number);
        let mut detections = oracle.examine(&scenario, checks | Check::Invariants, known, stats);
        for detection in &detections {
            if let Kind::Explained(Cause(quirks)) = detection.kind {
                known |= if quirks.len() == 1 { quirks } else { EnumSet::empty() };
            }
            kinds.insert(detection.kind.clone());
        }
        detections.retain(|detection| detection.kind.class().fails_the_run());
        detections.pop().map(|detection| oracle.shrunk(&scenario, detection))
    })
}

/// The mission at the modelled revision, if `WASP_MISSION` names it.
fn real_mission() -> Option<crate::wasp::Scripts> {
    let files = crate::mission::MissionFiles::open(std::env::var_os("WASP_MISSION")?.as_ref(), None);
    Some(files.and_then(crate::wasp::Scripts::new).unwrap())
}

pub fn oracles_hold() {
    let runs = std::env::var("WASP_ORACLE_RUNS").map_or(60_000, |runs| runs.parse().unwrap());
    let (mut stats, mut kinds) = (Stats::new(), BTreeSet::new());
    if let Some(failure) = first_failure(Oracle::default(), runs, &mut stats, &mut kinds) {
        panic!("{}: {:#?}\n{}", failure.kind, failure.detail, String::from_utf8(failure.replay().unwrap()).unwrap());
    }
    if let Some(mission) = real_mission() {
        let oracle = Oracle { mission: Some(&mission), ..Oracle::default() };
        let failure = first_failure(oracle, runs, &mut Stats::new(), &mut kinds);
        assert!(failure.is_none(), "{:?}", failure.map(|failure| (failure.kind, failure.detail)));
        assert!(!kinds.iter().any(|kind| matches!(kind, Kind::FixedInMission(_) | Kind::Unanswered(_))), "{kinds:?}");
    }
    let alone: Quirks =
        Quirks::all().iter().filter(|&quirk| kinds.contains(&Kind::Explained(Cause(quirk.into())))).collect();
    assert_eq!(alone ^ Quirk::faults(), Quirks::empty(), "every fault has a witness, and nothing deliberate has");
    let counts = stats.counts();
    let blind: Vec<_> = counts.functions.iter().chain(&counts.rules).filter(|(_, times)| **times == 0).collect();
    assert!(blind.is_empty(), "never reached: {blind:?}");
    assert!(counts.unanswered * 50 < counts.compared, "{} calls were unanswered", counts.unanswered);
}

/// The fixed variant, with its outcomes tampered with.
struct Tampered(Tamper);
type Tamper = fn(&Call, &mut Outcome);

impl Implementation for Tampered {
    fn name(&self) -> &str {
        "tampered"
    }

    fn answer(&self, world: &World, call: &Call, engine: Assumptions) -> Outcome {
        let mut outcome = Fixed.answer(world, call, engine);
        self.0(call, &mut outcome);
        outcome
    }
}

fn failure_of(fixed: &dyn Implementation) -> Counterexample {
    first_failure(Oracle { fixed, ..Oracle::default() }, 20_000, &mut Stats::new(), &mut BTreeSet::new())
        .expect("the fault was not found")
}

pub fn the_canary_is_found_and_shrunk() {
    let finding = failure_of(&Canary);
    assert!(
        finding.kind.class().fails_the_run() && finding.scenario.entities() <= 6 && finding.scenario.steps.len() <= 2
    );
}

pub fn a_panic_in_a_model_is_a_finding() {
    let finding = failure_of(&Tampered(|call, _| assert!(call.function != Function::CaptureRate, "planted")));
    assert!(matches!(&finding.kind, Kind::Panic(place) if place.starts_with("hunt/self_tests.rs:")));
    assert_eq!((finding.detail, finding.scenario.steps.len()), (vec!["planted".into()], 1));
}

/// These faults are caught by an invariant alone, as they would be if both models had them.
pub fn invariants_catch_what_equality_would_miss() {
    use crate::search::invariants::Invariant::*;
    let faults: [(_, Tamper); 4] = [
        (Arrays, |call, outcome| {
            outcome.value =
                if call.function == Function::ArrayShuffle { vec![0.0].into() } else { outcome.value.clone() }
        }),
        (CountsAgree, |call, outcome| {
            outcome.value = if call.function == Function::GetTotalCamps { 0.0.into() } else { outcome.value.clone() }
        }),
        (IdleTimeout, |_, outcome| {
            outcome
                .world
                .names()
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|name| outcome.world.clear_var(name, crate::wasp::model::flags::IDLE_SINCE))
        }),
        (Warnings, |call, outcome| outcome.log.retain(|_| call.function != Function::CapWarnings)),
    ];
    for (invariant, fault) in faults {
        let oracle = Oracle { fixed: &Tampered(fault), ..Oracle::default() };
        let is_caught = (0..5_000).any(|number| {
            oracle.detect_again(&campaign(oracle, 0).input(number).0, &Kind::Broken(invariant)).is_some()
        });
        assert!(is_caught, "{invariant}");
    }
}

pub fn the_small_spaces_end_within_their_budget() {
    assert_eq!((0..20_000).map_while(crate::search::themed::nth_small).count(), 27 * 10 + 4 * 729 + 9 * 36 * 36);
}

/// Rewrites `tests/cases/frozen.jsonl` from the mission that `WASP_MISSION` names.
pub fn freeze_outcomes_of_the_real_scripts() {
    const CASES_PER_TRAIT: usize = 2;
    let mission = real_mission().expect("WASP_MISSION is set");
    let (mut seen, mut lines) = (std::collections::BTreeMap::<String, usize>::new(), Vec::new());
    for scenario in (0..300_000).map(|number| campaign(Oracle::default(), 0).input(number).0) {
        let mut runner = crate::replay::Runner::new(&scenario.world, scenario.engine).unwrap();
        for step in scenario.steps.iter().filter(|_| scenario.engine.is_default()) {
            let Some(turn) = runner.play(step, &crate::wasp::model::Faithful::MISSION).unwrap() else { continue };
            let (function, outcome) = (turn.call.function, &turn.outcome);
            let traits = (outcome.fired.iter().map(|quirk| quirk.to_string()))
                .chain(outcome.rules.iter().map(|(rule, _)| rule.to_string()))
                .chain(outcome.log.iter().map(|logged| <&str>::from(&logged.line).into()))
                .chain([format!("{:?}", outcome.errors), format!("{:?}", outcome.value.as_bool())]);
            let traits: BTreeSet<String> = traits.map(|it| format!("{function} {it}")).collect();
            // A full side makes a long case, so one of each is enough.
            let wanted = if turn.before.entity_count() > 100 { 1 } else { CASES_PER_TRAIT };
            if outcome.unknown.is_some() || traits.iter().all(|it| seen.get(it).is_some_and(|&times| times >= wanted)) {
                continue;
            }
            let mut case = serde_json::json!({
                "id": format!("{function}-{}", lines.len() + 1),
                "world": crate::log::json::to_tree(&turn.before.to_spec()),
                "call": crate::log::json::to_tree(&turn.call),
                "expect": { "did": [] },
            });
            let result =
                serde_json::from_value::<crate::replay::Case>(case.clone()).unwrap().run(&mission, scenario.engine);
            if let Some(got) = result.ok().map(|result| result.got).filter(|got| got.get("did").is_some()) {
                case["expect"] = got;
                lines.push(format!("{case}\n"));
                traits.into_iter().for_each(|it| *seen.entry(it).or_default() += 1);
            }
        }
    }
    assert!(lines.len() > 100, "the mission answered only {} cases", lines.len());
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/frozen.jsonl"), lines.concat()).unwrap();
}
