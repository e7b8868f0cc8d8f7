//! Folds the differences of a match, and the calls that got no answer.

use super::attribution::{KnownPairs, differences_in_match};
use super::verdict::{Divergence, LIST_MAX, MatchVerdict, Unanswered};
use super::{CallResult, Cause, Clock, Difference, Settings, words};
use crate::wasp::model::{Fact, Function, Outcome, Topic};
use crate::wasp::world::{GroupId, Name, Object, Pos, Value, World};

const SUBJECTS_MAX: usize = 200;
const FACTS_MAX: usize = 20;

/// Compares the variant's answer with the reference's, and adds what differs to the verdict.
pub fn compare(
    verdict: &mut MatchVerdict,
    settings: &Settings<'_>,
    line: u64,
    result: &CallResult,
    variant: &Outcome,
    known_pairs: &mut KnownPairs,
) -> Vec<Difference> {
    let mut differences = differences_in_match(result, variant, verdict.assumptions, known_pairs);
    if let Some(fixes) = settings.judged_fixes {
        // A build can do what a quirk would, such as nothing at all, for a reason of its own.
        for difference in differences.iter_mut().filter(|it| !it.cause.0.is_disjoint(fixes)) {
            difference.cause = Cause::UNEXPLAINED;
        }
    }
    note(verdict, line, result, variant, &differences, settings.judged_fixes.is_some());
    differences
}

/// `is_judging`: the reference is the user's own build, which is free to have moved on from the models.
fn note(
    verdict: &mut MatchVerdict,
    line: u64,
    result: &CallResult,
    variant: &Outcome,
    differences: &[Difference],
    is_judging: bool,
) {
    match result.outcome.unknown.as_ref().or(variant.unknown.as_ref()) {
        None => verdict.calls_compared += 1,
        Some(reason) => note_unanswered(&mut verdict.unanswered, line, reason),
    }
    for (cause, alike) in Cause::each_in(differences) {
        let time_s = time_of(result, &alike);
        let is_change = is_judging && cause == Cause::UNEXPLAINED;
        let divergences = if is_change { &mut verdict.changes } else { &mut verdict.divergences };
        let known = divergences.iter().position(|it| (it.cause, it.function) == (cause, result.call.function));
        let at = known.unwrap_or_else(|| {
            divergences.push(first_of_its_kind(line, time_s, result, &alike));
            divergences.len() - 1
        });
        let divergence = &mut divergences[at];
        divergence.count += 1;
        divergence.last_time_s = time_s;
        for subject in subjects(result, entities(&alike)) {
            if divergence.subjects.len() < SUBJECTS_MAX && !divergence.subjects.contains(&subject) {
                divergence.subjects.push(subject);
            }
        }
    }
}

pub fn note_unanswered(unanswered: &mut Vec<Unanswered>, line: u64, reason: &str) {
    if let Some(known) = unanswered.iter_mut().find(|known| known.reason == reason) {
        known.count += 1;
    } else if unanswered.len() < LIST_MAX {
        unanswered.push(Unanswered { line, count: 1, reason: reason.into() });
    }
}

/// Within several passes, a log line dates the difference best.
fn time_of(result: &CallResult, differences: &[&Difference]) -> Clock {
    let facts = differences.iter().flat_map(|difference| difference.facts.as_slice()).flatten();
    let logged =
        facts.filter_map(|fact| if let Fact::Log(logged) = fact { Some(Clock::from(logged.time)) } else { None });
    logged.min().unwrap_or(result.outcome.world.time.into())
}

fn first_of_its_kind(line: u64, time_s: Clock, result: &CallResult, differences: &[&Difference]) -> Divergence {
    let [reference, variant] = [0, 1]
        .map(|side| words::facts(differences.iter().flat_map(|difference| difference.shown(side)).take(FACTS_MAX)));
    Divergence {
        cause: differences[0].cause,
        function: result.call.function,
        count: 0,
        line,
        time_s,
        last_time_s: time_s,
        call: words::call(&result.call),
        subjects: Vec::new(),
        pos: place(result, &entities(differences)),
        reference,
        variant,
    }
}

fn entities(differences: &[&Difference]) -> Vec<Name> {
    differences.iter().filter_map(|it| if let Topic::Entity(name) = it.topic { Some(name) } else { None }).collect()
}

/// Where the first of these entities is, or else what the call names.
pub fn place(result: &CallResult, entities: &[Name]) -> Option<Pos> {
    let world = &result.before;
    let mut names = entities.to_vec();
    result.call.args.mentions(&mut names);
    let of_entity = |name: Name| match world.leader(GroupId(name)) {
        Some(leader) => Some(world.unit_pos(leader)),
        None => world.object(name).map(|object| world.pos(object)),
    };
    names.into_iter().find_map(of_entity).or_else(|| result.call.args.as_list()?.first()?.as_pos())
}

/// These entities, or else the first that the call names, or the town nearest its position.
pub fn subjects(result: &CallResult, mut names: Vec<Name>) -> Vec<String> {
    let world: &World = &result.before;
    if names.is_empty() && result.call.function != Function::GroupsGC {
        result.call.args.mentions(&mut names);
        names.truncate(1);
        let pos = result.call.args.as_list().and_then(|args| args.first()).and_then(Value::as_pos);
        names.extend(pos.and_then(|pos| pos.nearest(world.towns(), |town| town.pos)).map(|town| town.id.0));
    }
    let display =
        |name| if let Some(Object::Town(town)) = world.object(name) { town.name().into() } else { name.to_string() };
    names.into_iter().map(display).collect()
}
