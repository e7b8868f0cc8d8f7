//! Cuts a scenario down on its structure, as its JSON shows it.
//!
//! Working on the JSON means that a new field or step shrinks with no change here. A field that is
//! dropped goes back to its default, and a cut that leaves no valid scenario is simply refused.

use serde_json::Value as Json;

use super::Scenario;
use crate::log::{Event, Record, json};

struct Shrinker<'a> {
    best: Scenario,
    /// The events of `best`.
    tree: Json,
    holds: &'a mut dyn FnMut(&Scenario) -> bool,
    attempts: usize,
}

/// The smallest scenario found of which `holds` is still true.
pub fn shrink(scenario: &Scenario, holds: &mut dyn FnMut(&Scenario) -> bool) -> Scenario {
    shrink_within(scenario, holds, usize::MAX)
}

/// Gives up after that many attempts.
pub fn shrink_within(scenario: &Scenario, holds: &mut dyn FnMut(&Scenario) -> bool, attempts: usize) -> Scenario {
    let tree = json::to_tree(&scenario.records("").into_iter().map(|record| record.event).collect::<Vec<Event>>());
    let mut shrinker = Shrinker { best: scenario.clone(), tree, holds, attempts };
    loop {
        let before = shrinker.tree.clone();
        shrinker.simplify("");
        shrinker.merge_entities();
        if shrinker.tree == before {
            return shrinker.best;
        }
    }
}

fn scenario_of(tree: &Json) -> Option<Scenario> {
    let events: Vec<Event> = serde::Deserialize::deserialize(tree).ok()?;
    Scenario::from_records(events.into_iter().map(|event| Ok(Record { line: 0, event }))).ok()
}

/// Each is shorter to write than the number itself, or else nearer to zero, so shrinking ends.
fn rounder(number: f64) -> Vec<f64> {
    let cost = |number: f64| (number.to_string().trim_end_matches('0').len(), number.abs());
    let rounded = [1000.0, 100.0, 60.0, 10.0, 1.0].map(|unit: f64| (number / unit).round() * unit + 0.0);
    let mut candidates: Vec<f64> = [0.0, 1.0, 2.0, 60.0]
        .into_iter()
        .filter(|&it| it <= number.abs())
        .chain(rounded)
        .filter(|&it| cost(it) < cost(number))
        .collect();
    candidates.dedup();
    candidates
}

impl Shrinker<'_> {
    /// Keeps the change at `path` if the finding survives it.
    fn attempt(&mut self, path: &str, change: impl FnOnce(&mut Json)) -> bool {
        let Some(left) = self.attempts.checked_sub(1) else { return false };
        self.attempts = left;
        let mut tree = self.tree.clone();
        tree.pointer_mut(path).map(change);
        let Some(scenario) = scenario_of(&tree).filter(|scenario| (self.holds)(scenario)) else { return false };
        self.best = scenario;
        self.tree = tree;
        true
    }

    fn length(&self, path: &str) -> usize {
        self.tree.pointer(path).and_then(Json::as_array).map_or(0, Vec::len)
    }

    /// Large cuts first, and later items before earlier ones, since those refer to these.
    fn simplify(&mut self, path: &str) {
        match self.tree.pointer(path) {
            Some(Json::Array(_)) => {
                if !path.ends_with("/args") && !path.ends_with("/pos") {
                    self.drop_items(path);
                }
                for at in (0..self.length(path)).rev() {
                    self.simplify(&format!("{path}/{at}"));
                }
                if path.ends_with("/args") {
                    self.drop_items(path);
                }
            }
            Some(Json::Object(entries)) => {
                for key in entries.keys().rev().cloned().collect::<Vec<String>>() {
                    let is_required = ["id", "fn", "args", "ref"].contains(&key.as_str());
                    if is_required
                        || !self.attempt(path, |object| drop(object.as_object_mut().map(|it| it.shift_remove(&key))))
                    {
                        self.simplify(&format!("{path}/{}", key.replace('~', "~0").replace('/', "~1")));
                    }
                }
            }
            Some(Json::Number(number)) => {
                for simpler in rounder(number.as_f64().unwrap_or_default()) {
                    if self.attempt(path, |number| *number = json::to_tree(&(simpler as f32))) {
                        break;
                    }
                }
            }
            _ => {}
        }
    }

    fn drop_items(&mut self, path: &str) {
        let mut run = self.length(path).div_ceil(2);
        while run > 0 {
            let mut end = self.length(path);
            while end > 0 {
                let start = end.saturating_sub(run);
                self.attempt(path, |list| drop(list.as_array_mut().map(|items| items.drain(start..end))));
                end = start;
            }
            run /= 2;
        }
    }

    /// Lets one entity play the part of another of its kind.
    fn merge_entities(&mut self) {
        const MERGED_MAX: usize = 8;
        let Some(world) =
            (0..self.length("")).map(|at| format!("/{at}/world")).find(|path| self.tree.pointer(path).is_some())
        else {
            return;
        };
        for list in ["towns", "camps", "groups", "vehicles", "units"].map(|kind| format!("{world}/{kind}")) {
            for gone in (0..self.length(&list)).rev().take(MERGED_MAX) {
                let id = |at: usize| self.tree.pointer(&format!("{list}/{at}/id")).cloned().unwrap_or_default();
                let old = id(gone);
                let heirs: Vec<Json> =
                    (0..self.length(&list)).filter(|&at| at != gone).take(MERGED_MAX).map(id).collect();
                for heir in heirs {
                    let merge = |tree: &mut Json| {
                        tree.pointer_mut(&list).and_then(Json::as_array_mut).map(|entities| entities.remove(gone));
                        rename(tree, &old, &heir);
                    };
                    if self.attempt("", merge) {
                        break;
                    }
                }
            }
        }
    }
}

fn rename(tree: &mut Json, old: &Json, new: &Json) {
    match tree {
        Json::Array(items) => items.iter_mut().for_each(|item| rename(item, old, new)),
        Json::Object(entries) => entries.values_mut().for_each(|value| rename(value, old, new)),
        leaf if leaf == old => *leaf = new.clone(),
        _ => {}
    }
}
