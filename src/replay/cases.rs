//! Single cases with a known answer, each from a fresh world.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use super::{Runner, words};
use crate::log::Event;
use crate::log::json::to_tree;
use crate::wasp::model::{Call, Fact, Function, Implementation, Outcome};
use crate::wasp::world::{Assumptions, Change, Holder, Machine, World, WorldSpec};

/// The collector's lines that a case records.
const RECORDED_TAGS: [&str; 2] = ["GCSTAT|", "BASEGC|"];

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub id: String,
    #[serde(default)]
    world: WorldSpec,
    call: Call,
    /// Without it, the case is only answered.
    expect: Option<Json>,
    /// Only the keys that `expect` has are compared. That is so anyway if it has no `value`.
    #[serde(default)]
    partial: bool,
}

#[derive(Debug, Serialize)]
pub struct CaseResult {
    pub id: String,
    pub got: Json,
    /// Given only where it is not what came.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expect: Option<Json>,
    /// The script errors of a mission, each with its place.
    #[serde(skip)]
    pub error_places: Vec<String>,
    #[serde(skip)]
    pub grade: Grade,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    Passed,
    Failed,
    Unknown,
    Unchecked,
}

impl Case {
    pub fn run(self, actor: &dyn Implementation, engine: Assumptions) -> Result<CaseResult, String> {
        let call = Event::Ask(self.call.clone());
        let result = Runner::new(&self.world, engine)?.play(&call, actor)?.ok_or("the call was not made")?;
        let unknown = match &result.outcome.unknown {
            None if self.expects("broadcasts") && result.outcome.broadcasts.is_none() => {
                Some("a model sends nothing: name a mission with --with")
            }
            reason => reason.as_deref(),
        };
        let got = match unknown {
            Some(reason) => json!({ "unknown": reason }),
            None => self.got(&result.before, &result.outcome),
        };
        let grade = match &self.expect {
            _ if unknown.is_some() => Grade::Unknown,
            None => Grade::Unchecked,
            Some(expect) if self.is_met(&got, &in_order(self.call.function, expect.clone())) => Grade::Passed,
            Some(_) => Grade::Failed,
        };
        let expect = self.expect.filter(|_| grade == Grade::Failed);
        let error_places = result.outcome.error_places;
        Ok(CaseResult { id: self.id, got, expect, error_places, grade })
    }

    fn expects(&self, key: &str) -> bool {
        self.expect.as_ref().is_some_and(|expect| expect.get(key).is_some())
    }

    fn got(&self, before: &World, outcome: &Outcome) -> Json {
        let function = self.call.function;
        let mut got = if self.expects("did") {
            let facts: Vec<Fact> = outcome.facts(before).filter(|it| !matches!(it, Fact::Act(_))).collect();
            in_order(function, json!({ "did": words::facts(&facts) }))
        } else {
            answer(function, before, outcome)
        };
        if self.expects("errors") {
            got["errors"] = error_kinds(outcome);
        }
        if let Some(broadcasts) = &outcome.broadcasts
            && (self.expects("broadcasts") || (self.expect.is_none() && !broadcasts.is_empty()))
        {
            got["broadcasts"] = to_tree(broadcasts);
        }
        got
    }

    /// A script error fails even a partial expectation, unless that names it.
    fn is_met(&self, got: &Json, expect: &Json) -> bool {
        let (Json::Object(got), Json::Object(expect)) = (got, expect) else { return false };
        let is_partial = (self.partial || !expect.contains_key("value")) && !expect.is_empty();
        let may_be_left_out = |key: &String| is_partial && key != "errors";
        let is_met = |(key, expected): (&String, &Json)| match got.get(key) {
            Some(sent) if key == "broadcasts" => are_sent(sent, expected),
            Some(value) => is_same(value, expected),
            None => false,
        };
        expect.iter().all(is_met) && got.keys().all(|key| expect.contains_key(key) || may_be_left_out(key))
    }
}

/// Each expected broadcast names only the fields that matter. Commands and variables ignore case.
fn are_sent(sent: &Json, expected: &Json) -> bool {
    let (Json::Array(sent), Json::Array(expected)) = (sent, expected) else { return false };
    let has_field = |sent: &Json, key: &str, expected: &Json| match (sent.get(key), expected) {
        (Some(Json::String(name)), Json::String(expected)) if key != "value" => name.eq_ignore_ascii_case(expected),
        (field, _) => field.is_some_and(|field| is_same(field, expected)),
    };
    let is_sent = |(sent, expected): (&Json, &Json)| {
        expected.as_object().is_some_and(|fields| fields.iter().all(|(key, field)| has_field(sent, key, field)))
    };
    sent.len() == expected.len() && sent.iter().zip(expected).all(is_sent)
}

fn error_kinds(outcome: &Outcome) -> Json {
    outcome.errors.iter().map(|kind| kind.to_string()).collect()
}

fn answer(function: Function, before: &World, outcome: &Outcome) -> Json {
    let mut got = json!({ "value": to_tree(&outcome.value) });
    if let Some(after) = &outcome.argument {
        got["after"] = to_tree(after);
    }
    if !outcome.errors.is_empty() {
        got["errors"] = error_kinds(outcome);
    }
    if function == Function::GroupsGC {
        let mut deleted = Vec::new();
        let mut vars = Map::new();
        let mut joined = Map::new();
        for change in before.changes(&outcome.world) {
            match change {
                Change::Deleted(name) => deleted.push(name.to_string()),
                Change::Var { of: Holder::Entity(entity, Machine::Server), name, value } => {
                    vars.entry(entity.to_string()).or_insert(json!({}))[name.as_str()] = to_tree(&value);
                }
                Change::Listed { side, group } => {
                    let groups = joined.entry(side.to_string()).or_insert(json!([])).as_array_mut();
                    if let Some(groups) = groups {
                        groups.push(group.to_string().into());
                    }
                }
                _ => {}
            }
        }
        let lines = outcome.log.iter().map(ToString::to_string);
        got["log"] = lines.filter(|line| RECORDED_TAGS.iter().any(|tag| line.starts_with(tag))).collect();
        got["deleted"] = deleted.into();
        got["vars"] = vars.into();
        got["joined"] = joined.into();
    }
    in_order(function, got)
}

/// Sorts the lists whose order the engine does not settle.
fn in_order(function: Function, mut answer: Json) -> Json {
    if let Some(Json::Array(facts)) = answer.get_mut("did") {
        facts.sort_by_cached_key(Json::to_string);
    }
    let unordered = if function == Function::GetRespawnCamps { "value" } else { "deleted" };
    if let Some(Json::Array(items)) = answer.get_mut(unordered) {
        items.sort_by_cached_key(|item| item.get("ref").unwrap_or(item).as_str().map(str::to_owned));
    }
    answer
}

/// Numbers are equal if they are as 32-bit floats, and an object's keys may come in any order.
fn is_same(a: &Json, b: &Json) -> bool {
    match (a, b) {
        (Json::Number(a), Json::Number(b)) => a.as_f64().map(|a| a as f32) == b.as_f64().map(|b| b as f32),
        (Json::Array(a), Json::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Json::Object(a), Json::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| is_same(a, b)))
        }
        _ => a == b,
    }
}
