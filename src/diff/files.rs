//! What the two missions' files show without a run.

use smol_str::SmolStr;
use std::collections::{BTreeMap, BTreeSet};

use super::changes::{Changes, Pair};
use super::{Verdict, Version, Versions, Witness};
use crate::mission::DESCRIPTION_FILE;
use crate::search::{LOADERS, MissionIndex, Routine, RoutineId};
use crate::sqf::config::{Config, NodeId};
use crate::sqf::syntax::{Place, SyntaxError};
use crate::sqf::{Fault, FaultCode, Halt, Role};

/// The files that the new mission runs and that have stopped parsing.
pub fn new_syntax_errors(indexes: Versions<&MissionIndex>) -> Vec<Verdict> {
    let Versions { old, new } = indexes;
    let was_broken =
        |file: &str| old.unreadable.keys().chain(old.unparsed.keys()).any(|known| known.eq_ignore_ascii_case(file));
    let is_run = |file: &str| {
        let is_start_up = ["init.sqf", "initJIPCompatible.sqf"].iter().any(|entry| entry.eq_ignore_ascii_case(file));
        is_start_up || new.find(file).is_some_and(|id| new.is_used(id)) || new.names_file(file)
    };
    let mut verdicts = Vec::<Verdict>::new();
    if let (None, Some(error)) = (&old.booted.launch.description_error, &new.booted.launch.description_error) {
        let witness = Witness::of_fault(DESCRIPTION_FILE, *Halt::from(error.clone()), new);
        verdicts.push(Verdict::broken(DESCRIPTION_FILE, "it no longer parses", witness));
    }
    for (file, error) in new.unreadable.iter().chain(&new.unparsed) {
        // One broken header is one fault, however many files include it.
        let is_told = verdicts.iter().any(|verdict| verdict.witnesses[0].place == error.place);
        if !is_told && !was_broken(file) && is_run(file) {
            verdicts.push(Verdict::broken(
                file,
                "it no longer parses",
                Witness::of_fault(file, *Halt::from(error.clone()), new),
            ));
        }
    }
    verdicts
}

/// The files of start-up that parse only in the new mission.
pub fn repaired_start_up(indexes: Versions<&MissionIndex>) -> Vec<Verdict> {
    let Versions { old, new } = indexes;
    let is_repaired = |file: &str| {
        !new.unparsed.keys().any(|known| known.eq_ignore_ascii_case(file))
            && new.find(file).is_some_and(|id| new[id].is_start_up)
    };
    let verdict = |(file, error): (&SmolStr, &SyntaxError)| {
        let reason = "it now parses. Functions that have not changed, and only use what it sets, were not compared";
        Verdict::broken(file, reason, Witness::of_old_fault(file, *Halt::from(error.clone()), old))
    };
    old.unparsed.iter().filter(|(file, _)| is_repaired(file)).map(verdict).collect()
}

/// The scripts that the new mission loads and does not have, unless the old one did the same.
pub fn missing_scripts(indexes: Versions<&MissionIndex>) -> Vec<Verdict> {
    let missing_before = failing_loads(indexes.old);
    let mut verdicts = Vec::new();
    for (key, load) in failing_loads(indexes.new) {
        let was_there = indexes.old.files.get(&load.path).is_some();
        // A new load in a function is left to the search, which knows whether it can be reached.
        if (was_there || load.loader.is_start_up) && !missing_before.contains_key(&key) {
            let message = format!("the script {} does not exist", load.path);
            let fault = Fault { stack: vec![load.place], ..*Fault::error(FaultCode::MissingScript, message) };
            let witness = Witness::of_fault(&load.loader.file, fault, indexes.new);
            verdicts.push(Verdict::broken(&load.path, "the mission loads it and does not have it", witness));
        }
    }
    verdicts
}

struct Load<'a> {
    path: SmolStr,
    loader: &'a Routine,
    place: Place,
}

/// The first load of each missing file, by its path in lower case.
fn failing_loads(index: &MissionIndex) -> BTreeMap<String, Load<'_>> {
    let mut loads = BTreeMap::new();
    for id in index.ids() {
        let loader = &index[id];
        // In token order, a command follows its operand.
        for [operand, command] in loader.tokens.array_windows() {
            if operand.role != Role::Text || command.role == Role::Text || !LOADERS.contains(&command.text.as_str()) {
                continue;
            }
            let key = operand.text.to_lowercase().replace('/', "\\");
            let is_of_the_game = key.starts_with('\\') || key.starts_with("ca\\");
            if !is_of_the_game && index.files.get(&operand.text).is_none() && (loader.is_start_up || index.is_used(id))
            {
                let place = loader.place(operand.offset);
                loads.entry(key).or_insert(Load { path: operand.text.clone(), loader, place });
            }
        }
    }
    loads
}

fn unpaired(changes: &Changes<'_>, version: Version) -> impl Iterator<Item = RoutineId> {
    let index = changes.indexes[version];
    index.ids().filter(move |&id| changes.pair_of(version, id).is_none() && !index[id].is_start_up)
}

pub fn removed_routines(changes: &Changes<'_>) -> Vec<String> {
    unpaired(changes, Version::Old).map(|id| format!("{} is gone.", changes.indexes.old[id].name)).collect()
}

/// What has changed and is in no compared routine.
pub fn uncompared(changes: &Changes<'_>, compared: &[Pair]) -> Vec<Verdict> {
    let Versions { old, new } = changes.indexes;
    let mut verdicts = Vec::new();
    let covered: BTreeSet<RoutineId> = compared.iter().flat_map(|pair| new.closure(pair.new)).collect();
    for id in unpaired(changes, Version::New).filter(|id| !covered.contains(id)) {
        verdicts.push(Verdict::unknown(&new[id].name, "it is new, and nothing that both missions have calls it"));
    }
    let paths: BTreeMap<String, &str> =
        old.files.paths().chain(new.files.paths()).map(|path| (path.to_lowercase(), path)).collect();
    let descriptions = changes.indexes.map(|index| &*index.booted.launch.description.config);
    let is_description_compared = has_same_entries(descriptions);
    for (key, path) in paths {
        let is_of_description = descriptions.iter().all(|config| config.includes(path));
        if has_same_content(changes.indexes, path) || (is_of_description && is_description_compared) {
            continue;
        }
        if let Some(error) = changes.indexes.iter().find_map(|index| index.unreadable.get(path)) {
            let reason = format!("it cannot be preprocessed: {}: {}", error.place, error.message);
            verdicts.push(Verdict::unknown(path, reason));
        } else if let Some(error) = new.unparsed.get(path).filter(|_| old.unparsed.contains_key(path)) {
            let reason = format!("it parses in neither mission: {}: {}", error.place, error.message);
            verdicts.push(Verdict::unknown(path, reason));
        } else if !key.ends_with(".sqf") && !new.is_fragment(path) {
            verdicts.push(Verdict::unknown(path, "it has changed, and only SQF can be run"));
        }
    }
    verdicts
}

/// The defaults of lobby settings do not count, since a boot compares those.
fn has_same_entries(configs: Versions<&Config>) -> bool {
    let entries = configs.map(|config| {
        let entry = |node: NodeId| {
            let path = config.path(node).join("/").to_lowercase();
            let is_default = path.starts_with("params/") && path.ends_with("/default");
            let parent = config.parent(node).map(|parent| config.name(parent));
            (path, parent, config.value(node).filter(|_| !is_default))
        };
        config.descendants(Config::ROOT).map(entry).collect::<Vec<_>>()
    });
    entries.old == entries.new
}

/// Line ends do not count.
fn has_same_content(indexes: Versions<&MissionIndex>, path: &str) -> bool {
    let (Some(old), Some(new)) = (indexes.old.files.get(path), indexes.new.files.get(path)) else { return false };
    let is_content = |byte: &&u8| **byte != b'\r';
    old.bytes == new.bytes || old.bytes.iter().filter(is_content).eq(new.bytes.iter().filter(is_content))
}
