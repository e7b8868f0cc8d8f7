//! Whether a mission still has each known quirk.
//!
//! A later mission differs from the model in much else, so only the facts that the quirk's switch changes are looked at.

use serde::Serialize;
use std::collections::BTreeSet;

use super::{Class, Finding};
use crate::replay::{Stage, Turn, words};
use crate::search::MissionIndex;
use crate::search::Scenario;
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

/// Without a survey, a function that is gone counts as unknown.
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
    (mission, survey): Mission<'_>,
    engine: Assumptions,
) -> Option<(Presence, Vec<String>)> {
    let plain = Faithful(Quirks::all() - quirk).answer(&turn.before, &turn.call, engine);
    let (with, without) = (atoms(&turn.outcome, turn), atoms(&plain, turn));
    let mut signs = [&with - &without, &without - &with];
    // Deeds say more than the lines that report them.
    if signs.iter().flatten().any(|atom| !atom.starts_with("logs ")) {
        signs.iter_mut().for_each(|atoms| atoms.retain(|atom| !atom.starts_with("logs ")));
    }
    if signs.iter().all(BTreeSet::is_empty) {
        return None;
    }
    let function = turn.call.function;
    if function.is_model_only() || function == Function::GroupGetVariable {
        return Some((Presence::ModelOnly, Vec::new()));
    }
    if survey.is_some_and(|survey| survey.look_up(&function.to_string()).is_none() && survey.unreadable.is_empty()) {
        return Some((Presence::Removed, Vec::new()));
    }
    let answer = mission.answer(&turn.before, &turn.call, engine);
    if let Some(reason) = answer.unknown {
        return Some((Presence::Unknown, vec![reason]));
    }
    let done = atoms(&answer, turn);
    let shows = |own: usize| signs[own].is_subset(&done) && signs[1 - own].is_disjoint(&done);
    let has_lost_error = answer.errors.is_empty() && plain.errors.is_empty() && !turn.outcome.errors.is_empty();
    let presence = if shows(0) {
        Presence::Present
    } else if shows(1) || has_lost_error {
        Presence::Fixed
    } else {
        Presence::Changed
    };
    let told = done.iter().filter(|&atom| {
        signs.iter().any(|it| it.contains(atom)) || (presence == Presence::Changed && !atom.starts_with("logs "))
    });
    let omitted = signs[1].difference(&done).map(|atom| format!("never {atom}"));
    Some((
        presence,
        answer.error_places.iter().map(|it| format!("error at {it}")).chain(told.cloned()).chain(omitted).collect(),
    ))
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
fn place(quirk: Quirk, survey: &MissionIndex, detail: &[String]) -> Place {
    let entry = quirk.entry();
    let name = entry.place.split([':', ',']).next().unwrap_or_default();
    let Some(routine) = survey.look_up(name).map(|id| &survey[id]) else {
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

pub fn survey_quirks(mission: &Scripts, survey: &MissionIndex, pins: &Vars) -> (Vec<QuirkState>, Vec<Finding>) {
    let (mut states, mut findings) = (Vec::new(), Vec::new());
    for quirk in Quirk::faults() {
        let (entry, mut scenario) = (quirk.entry(), Scenario::example_of(quirk));
        scenario.engine = survey.engine.iter().chain(scenario.engine.iter()).collect();
        scenario.world.vars.overlay(pins);
        let own = state(quirk, &scenario, (mission, Some(survey)));
        if own.state == Presence::Present {
            let under = |assumption| Scenario { engine: scenario.engine.with(assumption), ..scenario.clone() };
            let gone_under = scenario
                .engine
                .alternatives()
                .filter(|&it| state(quirk, &under(it), (mission, Some(survey))).state != Presence::Present);
            findings.push(Finding {
                id: format!("quirk {quirk}"),
                class: Class::Quirk,
                reach: if scenario.engine == survey.engine {
                    crate::search::reach_of(&scenario).0
                } else {
                    crate::search::Reach::Injected
                },
                headline: format!("{quirk}: {} {}", entry.mission, entry.effect),
                place: place(quirk, survey, &own.detail),
                remedy: entry.remedy.into(),
                outcome: own.detail.clone(),
                accepted: false,
                gone_under: gone_under.collect(),
                scenario,
            });
        }
        states.push(own);
    }
    (states, findings)
}
