//! The init files take no input, so they are compared by the globals that they leave.

use super::changes::{Changes, Site};
use super::verdict::lines_of;
use super::witness::Shift;
use super::{Status, Verdict, Witness};
use crate::replay::words::joined;
use crate::search::{Input, Subject};
use crate::sqf::syntax::Place;
use crate::sqf::{Role, Token};
use crate::wasp::model::Call;
use crate::wasp::scripts::START_UP;
use crate::wasp::world::{World, WorldSpec};

const WITNESSES_MAX: usize = 5;
const NAMES_MAX: usize = 12;

/// Whether start-up's result shows all that the token does. What it starts or sends, that does not show.
fn is_observed(token: &Token) -> bool {
    let is_act = || {
        ["execvm", "spawn"].into_iter().chain(crate::sqf::acts_only()).any(|it| it.eq_ignore_ascii_case(&token.text))
    };
    token.ran_at_start_up && token.role != Role::Unknown && !(token.role == Role::Other && is_act())
}

pub fn verdicts(changes: &Changes<'_>, notes: &mut Vec<String>) -> Option<Verdict> {
    let [old, new] = changes.surveys;
    let (mut sites, mut unobserved) = (Vec::<Site>::new(), Vec::<Site>::new());
    for (side, survey) in changes.surveys.into_iter().enumerate() {
        for id in survey.ids().filter(|&id| survey[id].is_start_up) {
            let offsets: std::collections::BTreeSet<u32> = changes.offsets(side, id).into_iter().collect();
            for token in survey[id].tokens.iter().filter(|token| offsets.contains(&token.offset)) {
                sites.push((side, id, token.offset));
                unobserved.extend((!is_observed(token)).then_some((side, id, token.offset)));
            }
        }
    }
    for (lacking, word) in [(old, "now"), (new, "no longer")] {
        let names: Vec<String> = changes
            .globals
            .iter()
            .filter(|&it| !lacking.constants.contains_key(it))
            .map(|it| it.to_uppercase())
            .collect();
        let more =
            if names.len() > NAMES_MAX { format!(" and {} more", names.len() - NAMES_MAX) } else { String::new() };
        notes.extend(
            (!names.is_empty())
                .then(|| format!("Start-up {word} sets {}{more}.", joined(names.iter().take(NAMES_MAX), ", "))),
        );
    }
    let mut subjects = None;
    let witness = |name: &smol_str::SmolStr| {
        let input = Input { world: WorldSpec::default(), call: Call::named(START_UP, name.to_uppercase().as_str()) };
        let subjects = subjects.get_or_insert_with(|| changes.surveys.map(Subject::start));
        let runs = subjects.each_mut().map(|subject| subject.run_patiently(&World::default(), &input));
        let place = (setter(name, &sites, changes), false);
        (runs[0].outcome.parts_from(&runs[1].outcome))
            .then(|| Witness::new(Shift::AnswerChanged, place, 0, input.scenario(new.engine), runs, Vec::new()))
    };
    let altered =
        changes.globals.iter().filter(|&name| old.constants.contains_key(name) && new.constants.contains_key(name));
    let witnesses: Vec<Witness> = altered.filter_map(witness).take(WITNESSES_MAX).collect();
    let status = match (witnesses.is_empty(), unobserved.is_empty()) {
        (false, _) => Status::Differs,
        (true, false) => Status::Unknown,
        (true, true) if sites.is_empty() => return None,
        (true, true) => Status::Same,
    };
    let reason = "changed code did not run at start-up, or starts or sends something, which is not compared";
    Some(Verdict {
        function: START_UP.into(),
        status,
        runs: 1,
        compared: 1,
        changed_lines: lines_of(&sites, changes).len(),
        unreached: lines_of(&unobserved, changes).into_iter().collect(),
        reason: (status == Status::Unknown).then(|| reason.into()),
        witnesses,
        ..Verdict::default()
    })
}

/// The changed line that names the global, or else the first changed one.
fn setter(name: &str, sites: &[Site], changes: &Changes<'_>) -> Place {
    let places = || sites.iter().rev().map(|&(side, id, offset)| changes.surveys[side][id].place(offset));
    let new = changes.surveys[1];
    let assignment = || {
        let mut tokens =
            new.ids().filter(|&id| new[id].is_start_up).flat_map(|id| new[id].tokens.iter().map(move |it| (id, it)));
        tokens
            .find(|(_, it)| it.name().is_some_and(|it| it.eq_ignore_ascii_case(name)))
            .map(|(id, it)| new[id].place(it.offset))
    };
    places()
        .find(|place| place.excerpt.to_lowercase().contains(name))
        .or_else(assignment)
        .or_else(|| places().next())
        .unwrap_or_default()
}
