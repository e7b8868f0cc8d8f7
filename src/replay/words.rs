//! Calls, facts and edits in the words of the game.

use super::Clock;
use crate::log::json;
use crate::wasp::model::{Call, Effect, Fact, Function, Line, flags};
use crate::wasp::world::{Change, Edit, Field, Holder, Machine, Owner, Patch, Value, Vars};

pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    let ending = if noun.ends_with('s') || noun.ends_with("ch") { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { ending })
}

pub fn joined<T: ToString>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// The first `most` items, and a count of the rest.
pub fn listed<T: ToString>(items: impl ExactSizeIterator<Item = T>, most: usize) -> String {
    let more = items.len().saturating_sub(most);
    let shown = joined(items.take(most), ", ");
    if more > 0 { format!("{shown} and {more} more") } else { shown }
}

pub fn owner(owner: Option<Owner>) -> String {
    owner.map_or("unset".into(), |owner| owner.to_string())
}

pub fn vars(vars: &Vars) -> String {
    joined(vars.iter().map(|(name, value)| format!("{name} = {value}")), ", ")
}

pub fn call(call: &Call) -> String {
    let mut text = match (call.function, call.args.as_number()) {
        (Function::GroupsGC, Some(passes)) => format!("the collector makes {}", counted(passes as u64, "pass")),
        _ => format!("{} {}", call.name(), call.args),
    };
    if call.on == Machine::Headless {
        text += ", on a headless client";
    }
    if let Some(seconds) = call.watch {
        text += &format!(", watched for {seconds} s");
    }
    if !call.rolls.is_empty() {
        text += &format!(", with random yielding {} of its bound", joined(&call.rolls, ", "));
    }
    if !call.locals.is_empty() {
        text += &format!(", from a caller with {}", vars(&call.locals));
    }
    call.meanwhile.iter().fold(text, |text, change| format!("{text}; meanwhile {}", patch(change)))
}

/// Whether the fact is an act, or one of the collector's own notes, which only matter through what they lead to.
pub fn is_bookkeeping(fact: &Fact) -> bool {
    match fact {
        Fact::Act(_)
        | Fact::Change(Change::Var { of: Holder::Collector, .. })
        | Fact::Log(crate::wasp::model::Logged { line: Line::Score, .. }) => true,
        Fact::Change(Change::Var { of: Holder::Mission, name, .. }) => {
            let lists = [flags::GROUP_COUNTS, flags::UNIT_COUNTS, flags::WARNED_NEAR_CAP, flags::WARNED_AT_CAP];
            let singles = [flags::WARNED_SOFT_CAP, flags::COUNTED_AT, flags::AUDITED_AT];
            lists.as_flattened().contains(&name.as_str()) || singles.contains(&name.as_str())
        }
        Fact::Change(Change::Var { name, .. }) => name == flags::LAST_DAMAGE,
        _ => false,
    }
}

/// A line for each fact. A variable that is set on every machine takes one line, not one a machine.
pub fn facts<'a>(facts: impl IntoIterator<Item = &'a Fact>) -> Vec<String> {
    let facts: Vec<&Fact> = facts.into_iter().collect();
    let twin_on = |fact: &Fact, machine| match fact {
        Fact::Change(Change::Var { of: Holder::Entity(entity, own), name, value }) if *own != machine => {
            let of = Holder::Entity(*entity, machine);
            let name = name.clone();
            let value = value.clone();
            facts.contains(&&Fact::Change(Change::Var { of, name, value }))
        }
        _ => false,
    };
    let line = |&it: &&Fact| fact(it) + if twin_on(it, Machine::Headless) { ", everywhere" } else { "" };
    facts.iter().filter(|fact| !twin_on(fact, Machine::Server)).map(line).collect()
}

fn fact(fact: &Fact) -> String {
    match fact {
        Fact::Value(value) => format!("answers {value}"),
        Fact::Argument(array) => format!("leaves the caller's array as {array}"),
        Fact::Local(name, value) => format!("leaves the caller's {name} as {value}"),
        Fact::Error(kind) => format!("raises a script error ({kind})"),
        Fact::Change(changed) => change(changed),
        Fact::Effect(Effect::Reveal { observer, target }) => format!("reveals {target} to {observer}"),
        Fact::Effect(Effect::Move { group, to, waypoint }) => format!("gives {group} a waypoint at {to}, {waypoint}"),
        Fact::Act(act) => format!("does {act}"),
        Fact::Log(logged) => format!("logs {logged}"),
    }
}

fn change(change: &Change) -> String {
    match change {
        Change::Created(name) => format!("creates {name}"),
        Change::Deleted(name) => format!("deletes {name}"),
        Change::Field { of, field: Field::Owner, value } => {
            format!("gives {of} to {}", owner(value.as_number().and_then(Owner::from_id)))
        }
        Change::Field { of, field: Field::Vehicle, value: Value::Nil } => format!("leaves {of} on foot"),
        Change::Field { of, field, value } => format!("sets the {field} of {of} to {value}"),
        Change::Var { of, name, value } => {
            let holder = match of {
                Holder::Mission => "the mission".into(),
                Holder::Collector => "the collector".into(),
                Holder::Logic(side) => format!("{side}'s logic"),
                Holder::Entity(name, Machine::Server) => name.to_string(),
                Holder::Entity(name, Machine::Headless) => format!("{name} on headless clients"),
            };
            match (name == flags::IDLE_SINCE, value) {
                (true, Value::Nil) => format!("clears the idle timer of {holder}"),
                (true, &Value::Number(since)) => format!("counts {holder} as idle since {}", Clock::from(since)),
                (_, Value::Nil) => format!("unsets {name} of {holder}"),
                _ => format!("sets {name} of {holder} to {value}"),
            }
        }
        Change::Listed { side, group } => format!("adds {group} to {side}'s teams"),
        Change::Teams { side, teams } => format!("makes {side}'s teams {teams}"),
    }
}

/// The fields of an entity or a patch that are not at their defaults, as `name value`.
pub fn fields(of: &impl serde::Serialize, left_out: &[&str]) -> Vec<String> {
    let serde_json::Value::Object(entries) = json::to_tree(of) else { return Vec::new() };
    let field = |(name, value): (String, serde_json::Value)| match (name.as_str(), value) {
        ("sideID", value) => format!("owner {}", owner(serde_json::from_value(value).ok())),
        ("vars", value) => vars(&serde_json::from_value(value).unwrap_or_default()),
        ("headlessVars", value) => {
            format!("on headless clients {}", vars(&serde_json::from_value(value).unwrap_or_default()))
        }
        ("pos", value) => format!("at {}", serde_json::from_value::<Value>(value).unwrap_or_default()),
        ("in", serde_json::Value::Null) => "on foot".into(),
        (_, serde_json::Value::Bool(true)) => name,
        ("alive", serde_json::Value::Bool(false)) => "dead".into(),
        (_, serde_json::Value::Bool(false)) => format!("not {name}"),
        (_, value) => format!("{name} {}", value.to_string().replace('"', "")),
    };
    entries.into_iter().filter(|(name, _)| name != "id" && !left_out.contains(&name.as_str())).map(field).collect()
}

fn patch(patch: &Patch) -> String {
    format!("{}: {}", patch.id, fields(patch, &[]).join(", "))
}

pub fn edit(edit: &Edit) -> String {
    match edit {
        Edit::Add(entities) => format!("new: {}", joined(entities.names(), ", ")),
        Edit::Set(change) => patch(change),
        Edit::Remove(name) => format!("{name} is removed"),
        Edit::Flag(write) => {
            let reach = match write.on {
                _ if write.broadcast => "everywhere",
                Machine::Server => "on the server alone",
                Machine::Headless => "on headless clients alone",
            };
            format!("{}: {} = {}, {reach}", write.group, write.name, write.value)
        }
        Edit::Vars(set) => format!("mission: {}", vars(set)),
        Edit::Enlist(group) => format!("{group} joins its side's teams"),
        Edit::Hq(change) => {
            let state = if change.deployed { ", deployed" } else { "" };
            format!("{}'s HQ is {}{state}", change.side, Value::or_null(change.vehicle))
        }
    }
}
