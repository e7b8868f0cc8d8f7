//! The init files take no input, so they are compared by the globals that they leave.

use smol_str::SmolStr;
use std::collections::BTreeSet;

use super::changes::{Changes, Site};
use super::verdict::lines_of;
use super::witness::contrast;
use super::{DifferenceKind, Status, Verdict, Version, Versions, Witness};
use crate::search::{Executor, Input};
use crate::sqf::syntax::Place;
use crate::sqf::{Role, Token};
use crate::wasp::model::Call;
use crate::wasp::scripts::START_UP;
use crate::wasp::world::{World, WorldSpec};

const WITNESSES_MAX: usize = 5;
const NAMES_MAX: usize = 12;

/// Whether start-up's result shows all that the token does. It does not show what is started or sent.
fn is_observed(token: &Token) -> bool {
    let has_side_effect = || crate::engine::commands::has_side_effect(&token.text);
    token.ran_at_start_up && token.role != Role::Unknown && !(token.role == Role::Other && has_side_effect())
}

/// The globals that only one version sets.
pub fn notes(changes: &Changes<'_>) -> Vec<String> {
    let mut notes = Vec::new();
    for (lacking, when) in [(changes.indexes.old, "now"), (changes.indexes.new, "no longer")] {
        let lacked = changes.globals.iter().filter(|&name| !lacking.constants.contains_key(name));
        let names: Vec<String> = lacked.map(|name| name.to_uppercase()).collect();
        let (shown, rest) = names.split_at(names.len().min(NAMES_MAX));
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        if !shown.is_empty() {
            notes.push(format!("Start-up {when} sets {}{more}.", shown.join(", ")));
        }
    }
    notes
}

/// `None` if nothing about start-up has changed.
pub fn verdict(changes: &Changes<'_>) -> Option<Verdict> {
    let mut sites = Vec::new();
    let mut unobserved = Vec::new();
    for version in Version::BOTH {
        let index = changes.indexes[version];
        for routine in index.ids().filter(|&id| index[id].is_start_up) {
            let offsets: BTreeSet<u32> = changes.sites(version, routine).iter().map(|site| site.offset).collect();
            for token in index[routine].tokens.iter().filter(|token| offsets.contains(&token.offset)) {
                let site = Site { version, routine, offset: token.offset };
                sites.push(site);
                if !is_observed(token) {
                    unobserved.push(site);
                }
            }
        }
    }
    let witnesses = witnesses(changes, &sites);
    if witnesses.is_empty() && sites.is_empty() {
        return None;
    }
    let status = Status::of(&witnesses, unobserved.is_empty());
    let reason = "changed code did not run at start-up, or starts or sends something, which is not compared";
    Some(Verdict {
        function: START_UP.into(),
        status,
        runs: 1,
        compared: 1,
        changed_lines: lines_of(&sites, changes).len(),
        unreached: lines_of(&unobserved, changes),
        reason: (status == Status::Unknown).then(|| reason.into()),
        witnesses,
        ..Verdict::default()
    })
}

/// One for each of the first few globals that both versions set, to different values.
fn witnesses(changes: &Changes<'_>, sites: &[Site]) -> Vec<Witness> {
    let is_in_both = |&name: &&SmolStr| changes.indexes.iter().all(|index| index.constants.contains_key(name));
    let mut executors: Option<Versions<Executor>> = None;
    let world = World::default();
    let witness = |name: &SmolStr| {
        let input = Input::new(WorldSpec::default(), Call::named(START_UP, name.to_uppercase().as_str()));
        let executors = executors.get_or_insert_with(|| changes.indexes.map(Executor::start));
        let runs = executors.as_mut().map(|executor| executor.run_patiently(&world, &input.call));
        runs.old.outcome.differs_from(&runs.new.outcome).then(|| Witness {
            kind: DifferenceKind::AnswerChanged,
            place: setter(name, sites, changes),
            version: Version::New,
            implausibility: 0,
            scenario: input.scenario(changes.indexes.new.engine),
            behaviour: contrast(&runs, &world),
            gone_under: Vec::new(),
        })
    };
    changes.globals.iter().filter(is_in_both).filter_map(witness).take(WITNESSES_MAX).collect()
}

/// The changed line that names the global, or else any line of start-up that does, or else the last changed one.
fn setter(name: &str, sites: &[Site], changes: &Changes<'_>) -> Place {
    let changed = || sites.iter().rev().map(|&site| changes.place(site));
    if let Some(place) = changed().find(|place| place.excerpt.to_lowercase().contains(name)) {
        return place;
    }
    let new = changes.indexes.new;
    for routine in new.ids().map(|id| &new[id]).filter(|routine| routine.is_start_up) {
        let names_it = |token: &&Token| token.name().is_some_and(|own| own.eq_ignore_ascii_case(name));
        if let Some(token) = routine.tokens.iter().find(names_it) {
            return routine.place(token.offset);
        }
    }
    changed().next().unwrap_or_default()
}
