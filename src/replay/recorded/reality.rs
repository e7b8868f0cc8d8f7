//! Sets a prediction beside what the server did.

use super::Observed;
use super::pass::Passed;
use crate::log::{LogLine, Telemetry};
use crate::replay::{CallResult, words};
use crate::wasp::model::{ErrorKind, Fact, Outcome, PASS_INTERVAL_S};
use crate::wasp::world::{Change, GroupId, Holder, Machine, Name, Value, World};

/// What only the prediction holds and what only the server did, and whom that concerns.
#[derive(Default)]
pub struct Disagreement {
    pub predicted: Vec<String>,
    pub observed: Vec<String>,
    pub subjects: Vec<Name>,
}

pub fn disagreement(result: &CallResult, observed: &Observed) -> Option<Disagreement> {
    match observed {
        Observed::Answer(answer) => of_answers(&result.outcome, answer.as_ref()),
        Observed::Pass(passed) => of_passes(result, passed),
    }
}

/// The order of a list is that of `towns` or of `nearEntities` on one machine, which nothing records.
fn of_answers(outcome: &Outcome, answer: Option<&Value>) -> Option<Disagreement> {
    let sorted = |value: &Value| {
        let mut value = value.clone();
        if let Value::List(items) = &mut value {
            items.sort_by_key(Value::as_name);
        }
        format!("answers {value}")
    };
    let fails = outcome.errors.contains(ErrorKind::Type) || outcome.errors.contains(ErrorKind::ZeroDivisor);
    // Nobody has settled how much an error takes with it.
    if fails && answer.is_none_or(Value::is_nil) {
        return None;
    }
    let predicted =
        if fails && outcome.value.is_nil() { "raises a script error".into() } else { sorted(&outcome.value) };
    let observed = answer.map_or("never answers".into(), sorted);
    (predicted != observed).then(|| Disagreement {
        predicted: vec![predicted],
        observed: vec![observed],
        subjects: vec![],
    })
}

/// A line of the collector's counters, without its minute.
pub fn counters(telemetry: &Telemetry<'_>) -> Option<String> {
    Some(match *telemetry {
        Telemetry::Sweep { reaped, empty, groups, untagged, .. } => {
            format!("counts {empty} empty and {reaped} reaped, leaving {groups:?} groups, {untagged:?} untagged")
        }
        Telemetry::Base { adopted, retasked, hulls, .. } => {
            format!("counts {adopted} adopted, {retasked} re-tasked and {} deleted", words::counted(hulls, "hull"))
        }
        _ => return None,
    })
}

fn of_passes(CallResult { before, outcome, .. }: &CallResult, passed: &Passed) -> Option<Disagreement> {
    let acts = |after: &World, counters: Vec<String>| -> Vec<(Option<Name>, String)> {
        let changes = before.changes(after).into_iter().filter_map(|change| comparable(change, before, passed));
        let told = changes.map(|(subject, change)| (subject, words::facts([&Fact::Change(change)]).concat()));
        told.chain(counters.into_iter().map(|counted| (None, counted))).collect()
    };
    let logged = outcome.log.iter().map(|logged| LogLine { text: logged.to_string(), cut: None });
    let predicted = acts(&outcome.world, logged.filter_map(|line| counters(&line.telemetry().ok()??)).collect());
    let observed = acts(&passed.after, passed.counters.clone());
    let mut found = Disagreement::default();
    for (ours, theirs, only) in
        [(&predicted, &observed, &mut found.predicted), (&observed, &predicted, &mut found.observed)]
    {
        for (subject, text) in ours.iter().filter(|act| !theirs.contains(act)) {
            only.push(text.clone());
            found.subjects.extend(subject.filter(|subject| !found.subjects.contains(subject)));
        }
    }
    (found.predicted.len() + found.observed.len() > 0).then_some(found)
}

/// The change with its subject, if the recorder would have seen it.
fn comparable(mut change: Change, before: &World, passed: &Passed) -> Option<(Option<Name>, Change)> {
    let subject = match &mut change {
        Change::Deleted(name) | Change::Listed { group: GroupId(name), .. } => Some(*name),
        Change::Teams { .. } => None,
        Change::Var { of: Holder::Entity(entity, Machine::Server), name, value } => {
            let watched = &passed.watched[usize::from(before.group(GroupId(*entity)).is_none())];
            watched.iter().find(|watched| watched.eq_ignore_ascii_case(name))?;
            let start = before.time + PASS_INTERVAL_S;
            match value {
                // A pass takes time on a server, and none in a prediction.
                Value::Number(stamp) if (start..=passed.after.time).contains(stamp) => *stamp = start,
                // An order's height is over the ground there, and over the sea here.
                Value::List(items) => {
                    for item in items {
                        if let Some(pos) = item.as_pos() {
                            *item = Value::list([pos.x, pos.y]);
                        }
                    }
                }
                _ => {}
            }
            Some(*entity)
        }
        _ => return None,
    };
    Some((subject, change))
}
