//! Whether a mission still has each known quirk.
//!
//! A later mission differs from the model in much else, so only the facts that the quirk's switch changes are looked at.

use serde::Serialize;
use std::collections::BTreeSet;

use super::{Class, Reproduction, Retried};
use crate::replay::{CallResult, Runner, words};
use crate::search::{MissionIndex, Reach, Scenario, reach_of};
use crate::sqf::syntax::Place;
use crate::wasp::Scripts;
use crate::wasp::model::{Fact, Faithful, Function, Implementation, Outcome, Quirk, Quirks, Remedy};
use crate::wasp::world::{Assumptions, Vars};

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "lowercase")]
pub enum Presence {
    Present,
    /// It does neither what the quirk does nor what the remedy would.
    Changed,
    /// Its script cannot be run.
    Unknown,
    Fixed,
    /// The mission no longer has its function.
    Removed,
    /// No script is cut out for its function.
    #[strum(to_string = "model-only")]
    ModelOnly,
}

#[derive(Serialize)]
pub struct QuirkState {
    pub name: &'static str,
    pub state: Presence,
    /// What the mission does in the quirk's example, or why that is not known.
    pub detail: Vec<String>,
    /// The function that was judged.
    #[serde(skip)]
    function: Option<Function>,
}

/// Without an index, a function that is gone counts as unknown.
type Mission<'a> = (&'a Scripts, Option<&'a MissionIndex>);

/// Each thing that an outcome says, in words. A line of telemetry is its fields, since later versions add some.
fn atoms(outcome: &Outcome, result: &CallResult) -> BTreeSet<String> {
    let split = |fact: Fact| match &fact {
        Fact::Log(logged) => {
            let line = logged.to_string();
            let (tag, fields) = line.split_once('|').unwrap_or(("", &line));
            fields.split('|').map(|field| format!("logs {tag} {field}")).collect()
        }
        _ => words::facts([&fact]),
    };
    outcome.facts(&result.before).filter(|fact| !words::is_bookkeeping(fact)).flat_map(split).collect()
}

/// `None` if the quirk makes no difference to the turn.
fn judge(
    quirk: Quirk,
    result: &CallResult,
    (mission, index): Mission<'_>,
    engine: Assumptions,
) -> Option<(Presence, Vec<String>)> {
    let plain = Faithful(Quirks::all() - quirk).answer(&result.before, &result.call, engine);
    let with = atoms(&result.outcome, result);
    let without = atoms(&plain, result);
    // What only the quirk gives, and what only its fix does.
    let mut of_quirk = &with - &without;
    let mut of_fix = &without - &with;
    // What a script does says more than the lines that report it.
    let is_logged = |atom: &String| atom.starts_with("logs ");
    if !of_quirk.union(&of_fix).all(is_logged) {
        of_quirk.retain(|atom| !is_logged(atom));
        of_fix.retain(|atom| !is_logged(atom));
    }
    if of_quirk.is_empty() && of_fix.is_empty() {
        return None;
    }
    let function = result.call.function;
    if function.is_model_only() || function == Function::GroupGetVariable {
        return Some((Presence::ModelOnly, Vec::new()));
    }
    if index.is_some_and(|index| index.look_up(&function.to_string()).is_none() && index.unreadable.is_empty()) {
        return Some((Presence::Removed, Vec::new()));
    }
    let answer = mission.answer(&result.before, &result.call, engine);
    if let Some(reason) = answer.unknown {
        return Some((Presence::Unknown, vec![reason]));
    }
    let done = atoms(&answer, result);
    let has_lost_error = answer.errors.is_empty() && plain.errors.is_empty() && !result.outcome.errors.is_empty();
    let presence = if of_quirk.is_subset(&done) && of_fix.is_disjoint(&done) {
        Presence::Present
    } else if (of_fix.is_subset(&done) && of_quirk.is_disjoint(&done)) || has_lost_error {
        Presence::Fixed
    } else {
        Presence::Changed
    };
    let is_telling = |&atom: &&String| {
        of_quirk.contains(atom) || of_fix.contains(atom) || (presence == Presence::Changed && !is_logged(atom))
    };
    let mut detail: Vec<String> = answer.error_places.iter().map(|place| format!("error at {place}")).collect();
    detail.extend(done.iter().filter(is_telling).cloned());
    detail.extend(of_fix.difference(&done).map(|atom| format!("never {atom}")));
    Some((presence, detail))
}

fn state(quirk: Quirk, scenario: &Scenario, mission: Mission<'_>) -> QuirkState {
    let name = quirk.entry().name;
    let mut states = Vec::new();
    if let Ok(mut runner) = Runner::new(&scenario.world, scenario.engine) {
        for result in scenario.steps.iter().filter_map(|step| runner.play(step, &Faithful::MISSION).ok()?) {
            if let Some((state, detail)) = judge(quirk, &result, mission, scenario.engine) {
                states.push(QuirkState { name, state, detail, function: Some(result.call.function) });
            }
        }
    }
    let worst = states.into_iter().min_by_key(|it| it.state);
    worst.unwrap_or_else(|| {
        let detail = vec!["its example does not show it under these settings".into()];
        QuirkState { name, state: Presence::Unknown, detail, function: None }
    })
}

/// The line that failed, or else that of the quirk's landmark, in the file that showed the quirk.
fn place(quirk: Quirk, index: &MissionIndex, state: &QuirkState) -> Place {
    let entry = quirk.entry();
    let judged = state.function.and_then(|function| index.look_up(&function.to_string()));
    let files = entry.place.split([':', ',']).map(str::trim).filter(|part| part.ends_with(".sqf"));
    let listed: Vec<_> = files.filter_map(|file| index.look_up(file)).collect();
    let Some(id) = judged.filter(|id| listed.contains(id)).or(listed.first().copied()).or(judged) else {
        return Place::default();
    };
    let routine = &index[id];
    let failed = |line: u32| state.detail.iter().any(|it| it.contains(&format!("{}:{line}:", routine.file)));
    let at_error = routine.tokens.iter().find(|token| failed(routine.source.file_and_line(token.offset).1));
    let first_use = |word: &str| routine.tokens.iter().find(|token| token.text.eq_ignore_ascii_case(word));
    let token = at_error.or_else(|| entry.landmark.split_whitespace().find_map(first_use));
    routine.place(token.map_or(routine.span.start, |token| token.offset))
}

/// The quirks whose own examples show the mission to have fixed them.
pub fn fixed_quirks(mission: &Scripts) -> Quirks {
    let is_fixed =
        |&quirk: &Quirk| state(quirk, &Scenario::example_of(quirk), (mission, None)).state == Presence::Fixed;
    Quirk::faults().into_iter().filter(is_fixed).collect()
}

pub fn judge_all(mission: &Scripts, index: &MissionIndex, pins: &Vars) -> (Vec<QuirkState>, Vec<Reproduction>) {
    let example = |quirk| {
        let mut scenario = Scenario::example_of(quirk);
        scenario.engine = index.engine.iter().chain(scenario.engine.iter()).collect();
        scenario.world.vars.overlay(pins);
        scenario
    };
    let states: Vec<QuirkState> =
        Quirk::faults().iter().map(|quirk| state(quirk, &example(quirk), (mission, Some(index)))).collect();
    let left = not_gone(&states);
    let present = Quirk::faults().into_iter().zip(&states).filter(|(_, own)| own.state == Presence::Present);
    let findings = present.map(|(quirk, own)| finding(quirk, example(quirk), own, left, mission, index)).collect();
    (states, findings)
}

/// Of a state for each fault: the faults that the mission may still have.
fn not_gone(states: &[QuirkState]) -> Quirks {
    let is_gone = |own: &QuirkState| matches!(own.state, Presence::Fixed | Presence::Removed);
    Quirk::faults().into_iter().zip(states).filter(|(_, own)| !is_gone(own)).map(|(quirk, _)| quirk).collect()
}

pub fn retry(quirk: Quirk, scenario: &Scenario, mission: &Scripts, index: &MissionIndex) -> Retried {
    let own = state(quirk, scenario, (mission, Some(index)));
    let detail = own.detail.join("; ");
    match own.state {
        Presence::Present => {
            let left = Quirks::all() - fixed_quirks(mission);
            Some(finding(quirk, scenario.clone(), &own, left, mission, index)).into()
        }
        Presence::Fixed | Presence::Removed => Retried::Gone,
        Presence::Changed => {
            Retried::Unknown(format!("the mission does neither what the quirk does nor what its fix would: {detail}"))
        }
        Presence::Unknown | Presence::ModelOnly => Retried::Unknown(detail),
    }
}

/// The remedy warns only of the quirks that are `left`.
fn finding(
    quirk: Quirk,
    scenario: Scenario,
    own: &QuirkState,
    left: Quirks,
    mission: &Scripts,
    index: &MissionIndex,
) -> Reproduction {
    let entry = quirk.entry();
    let gone_under = scenario.engine.alternatives().filter(|&assumption| {
        let assumed = Scenario { engine: scenario.engine.with(assumption), ..scenario.clone() };
        state(quirk, &assumed, (mission, Some(index))).state != Presence::Present
    });
    let reach = if scenario.engine == index.engine { reach_of(&scenario).0 } else { Reach::Injected };
    let class = Class::Quirk;
    let message = format!("{quirk}: {} {}", entry.mission, entry.effect);
    let diagnostic = class.diagnostic(format!("quirk {quirk}"), reach, &place(quirk, index, own), message);
    let diagnostic = diagnostic.with_remedy(Remedy::of(quirk, left).to_string()).with_gone_under(gone_under);
    Reproduction { diagnostic, class, reach, scenario, outcome: own.detail.clone(), accepted: false }
}
