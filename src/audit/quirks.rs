//! Whether a mission still has each known quirk.
//!
//! A later mission differs from the model in much else, so only the facts that the quirk's switch changes are looked at.

use serde::Serialize;
use std::collections::BTreeSet;

use super::{Class, Reproduction};
use crate::replay::{Stage, Turn, words};
use crate::search::{MissionIndex, Reach, Scenario, reach_of};
use crate::sqf::syntax::Place;
use crate::wasp::Scripts;
use crate::wasp::model::{Fact, Faithful, Function, Implementation, Outcome, Quirk, Quirks};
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
}

/// Without an index, a function that is gone counts as unknown.
type Mission<'a> = (&'a Scripts, Option<&'a MissionIndex>);

/// Each thing that an outcome says, in words. A line of telemetry is its fields, since later versions add some.
fn atoms(outcome: &Outcome, turn: &Turn) -> BTreeSet<String> {
    let split = |fact: Fact| match &fact {
        Fact::Log(logged) => {
            let line = logged.to_string();
            let (tag, fields) = line.split_once('|').unwrap_or(("", &line));
            fields.split('|').map(|field| format!("logs {tag} {field}")).collect()
        }
        _ => words::facts([&fact]),
    };
    outcome.facts(&turn.before).filter(|fact| !words::is_bookkeeping(fact)).flat_map(split).collect()
}

/// `None` if the quirk makes no difference to the turn.
fn judge(
    quirk: Quirk,
    turn: &Turn,
    (mission, index): Mission<'_>,
    engine: Assumptions,
) -> Option<(Presence, Vec<String>)> {
    let plain = Faithful(Quirks::all() - quirk).answer(&turn.before, &turn.call, engine);
    let with = atoms(&turn.outcome, turn);
    let without = atoms(&plain, turn);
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
    let function = turn.call.function;
    if function.is_model_only() || function == Function::GroupGetVariable {
        return Some((Presence::ModelOnly, Vec::new()));
    }
    if index.is_some_and(|index| index.look_up(&function.to_string()).is_none() && index.unreadable.is_empty()) {
        return Some((Presence::Removed, Vec::new()));
    }
    let answer = mission.answer(&turn.before, &turn.call, engine);
    if let Some(reason) = answer.unknown {
        return Some((Presence::Unknown, vec![reason]));
    }
    let done = atoms(&answer, turn);
    let has_lost_error = answer.errors.is_empty() && plain.errors.is_empty() && !turn.outcome.errors.is_empty();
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
    let mut verdicts = Vec::new();
    if let Ok(mut stage) = Stage::new(&scenario.world, scenario.engine) {
        let turns = scenario.steps.iter().filter_map(|step| stage.play(step, &Faithful::MISSION).ok()?);
        verdicts.extend(turns.filter_map(|turn| judge(quirk, &turn, mission, scenario.engine)));
    }
    let scripted = verdicts.iter().filter(|(presence, _)| *presence != Presence::ModelOnly).min_by_key(|it| it.0);
    let unshown = (Presence::Unknown, vec!["its example does not show it under these settings".into()]);
    let (state, detail) = scripted.or(verdicts.first()).cloned().unwrap_or(unshown);
    QuirkState { name: quirk.entry().name, state, detail }
}

/// The line that failed, or else that of the quirk's landmark.
fn place(quirk: Quirk, index: &MissionIndex, detail: &[String]) -> Place {
    let entry = quirk.entry();
    let name = entry.place.split([':', ',']).next().unwrap_or_default();
    let Some(routine) = index.look_up(name).map(|id| &index[id]) else {
        return Place { file: name.into(), ..Place::default() };
    };
    let failed = |line: u32| detail.iter().any(|it| it.contains(&format!("{}:{line}:", routine.file)));
    let mut tokens = routine.tokens.iter();
    let token = (tokens.clone().find(|token| failed(routine.source.file_and_line(token.offset).1)))
        .or_else(|| tokens.find(|token| token.text.eq_ignore_ascii_case(entry.landmark)));
    routine.place(token.map_or(routine.span.start, |token| token.offset))
}

/// The quirks whose own examples show the mission to have fixed them.
pub fn fixed_quirks(mission: &Scripts) -> Quirks {
    let is_fixed =
        |&quirk: &Quirk| state(quirk, &Scenario::example_of(quirk), (mission, None)).state == Presence::Fixed;
    Quirk::faults().into_iter().filter(is_fixed).collect()
}

pub fn judge_all(mission: &Scripts, index: &MissionIndex, pins: &Vars) -> (Vec<QuirkState>, Vec<Reproduction>) {
    let mut states = Vec::new();
    let mut findings = Vec::new();
    for quirk in Quirk::faults() {
        let mut scenario = Scenario::example_of(quirk);
        scenario.engine = index.engine.iter().chain(scenario.engine.iter()).collect();
        scenario.world.vars.overlay(pins);
        let own = state(quirk, &scenario, (mission, Some(index)));
        if own.state == Presence::Present {
            findings.push(finding(quirk, scenario, own.detail.clone(), mission, index));
        }
        states.push(own);
    }
    (states, findings)
}

fn finding(
    quirk: Quirk,
    scenario: Scenario,
    outcome: Vec<String>,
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
    let diagnostic = class.diagnostic(format!("quirk {quirk}"), reach, &place(quirk, index, &outcome), message);
    let diagnostic = diagnostic.with_remedy(entry.remedy).with_gone_under(gone_under);
    Reproduction { diagnostic, class, reach, scenario, outcome, accepted: false }
}
