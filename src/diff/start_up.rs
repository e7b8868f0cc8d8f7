//! The init files take no input, so they are compared by the globals that a boot leaves, and by how far they get.

use smol_str::SmolStr;
use std::collections::BTreeSet;

use super::changes::{Changes, Pair, Site};
use super::verdict::lines_of;
use super::witness::{Behaviour, contrast};
use super::{DifferenceKind, Status, Verdict, Version, Versions, Witness};
use crate::engine::commands::has_side_effect;
use crate::replay::words::listed;
use crate::search::{Executor, Input, MissionIndex, Routine};
use crate::sqf::syntax::Place;
use crate::sqf::{Role, Token};
use crate::wasp::model::{Call, Fact};
use crate::wasp::scripts::START_UP;
use crate::wasp::world::{Preset, Value, WorldSpec};

const WITNESSES_MAX: usize = 5;
const NAMES_MAX: usize = 12;
/// The game's list of all lobby settings. The globals that a mission fills from it say more.
const PARAMETERS: &str = "paramsarray";

/// Whether the globals show all that the token does. They do not show what is started, made or sent.
fn is_observed(token: &Token) -> bool {
    match token.role {
        Role::Unknown => false,
        Role::Other => token.ran_at_start_up && !has_side_effect(&token.text),
        _ => token.ran_at_start_up,
    }
}

/// Whether all that becomes of the token's value shows in the globals. In token order a command follows its
/// operands, so this looks as far as the next assignment.
fn is_statement_observed(rest: &[Token]) -> bool {
    const TOKENS_MAX: usize = 200;
    let end = rest.iter().take(TOKENS_MAX).position(|token| token.role == Role::Assigned || token.text == "}");
    let statement = &rest[..end.map_or(rest.len().min(TOKENS_MAX), |end| end + 1)];
    is_observed(&rest[0]) && statement.iter().all(|token| is_observed(token) || !token.ran_at_start_up)
}

/// The globals that only one version sets.
pub fn notes(changes: &Changes<'_>) -> Vec<String> {
    let mut notes = Vec::new();
    for (version, when) in [(Version::New, "now"), (Version::Old, "no longer")] {
        let is_only_here = |&name: &&SmolStr| {
            changes.indexes[version].constants.contains_key(name)
                && !changes.indexes[version.other()].constants.contains_key(name)
        };
        let names: Vec<String> = changes.globals.keys().filter(is_only_here).map(|name| name.to_uppercase()).collect();
        if !names.is_empty() {
            notes.push(format!("Start-up {when} sets {}.", listed(names.iter(), NAMES_MAX)));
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
            let tokens = &index[routine].tokens;
            for (at, token) in tokens.iter().enumerate().filter(|(_, token)| offsets.contains(&token.offset)) {
                let site = Site { version, routine, offset: token.offset };
                sites.push(site);
                if !is_statement_observed(&tokens[at..]) {
                    unobserved.push(site);
                }
            }
        }
    }
    let new = changes.indexes.new;
    let scripts = new.ids().filter(|&id| new[id].is_start_up).filter_map(|id| changes.pair_of(Version::New, id));
    let mut witnesses: Vec<Witness> = scripts.filter_map(|pair| endless_wait(pair, changes)).collect();
    witnesses.extend(changed_values(changes, &sites));
    witnesses.truncate(WITNESSES_MAX);
    if witnesses.is_empty() && sites.is_empty() {
        return None;
    }
    let status = Status::of(&witnesses, unobserved.is_empty());
    let reason =
        "changed code did not run in a server's boot, or starts, makes or sends something, which is not compared";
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

/// The `waitUntil` at which the boot left the script, if it did.
fn stuck_at(routine: &Routine) -> Option<&Token> {
    let last = routine.tokens.iter().rposition(|token| token.ran_at_start_up)?;
    let token = &routine.tokens[last];
    (token.role == Role::Other && token.text == "waituntil" && last + 1 < routine.tokens.len()).then_some(token)
}

/// An init script that ran to its end, and now stops at a wait.
fn endless_wait(pair: Pair, changes: &Changes<'_>) -> Option<Witness> {
    let Versions { old, new } = changes.routines(pair);
    let wait = stuck_at(new).filter(|_| old.tokens.last().is_some_and(|token| token.ran_at_start_up))?;
    let input = Input::new(WorldSpec::default(), Call::named(&new.file, Value::List(Vec::new())));
    let does = |what: &str| Behaviour { faults: Vec::new(), facts: vec![Fact::Act(what.into())] };
    Some(Witness {
        kind: DifferenceKind::WaitAppeared,
        place: new.place(wait.offset),
        version: Version::New,
        routine: None,
        implausibility: 0,
        scenario: input.scenario(changes.indexes.new.engine),
        behaviour: Versions {
            old: does("run to its end in a server's boot"),
            new: does("still wait here after the boot"),
        },
        gone_under: Vec::new(),
    })
}

/// One for each of the first few globals that both versions set, to different values.
fn changed_values(changes: &Changes<'_>, sites: &[Site]) -> Vec<Witness> {
    let mut executors: Option<Versions<Executor>> = None;
    let mut witness = |name: &SmolStr, defaults: Preset| {
        if !changes.indexes.iter().all(|index| index.constants_with(defaults).contains_key(name)) {
            return None;
        }
        let call = Call::named(START_UP, name.to_uppercase().as_str());
        let input = Input::new(WorldSpec { defaults, ..WorldSpec::default() }, call);
        let world = input.world.build().ok()?;
        let executors = executors.get_or_insert_with(|| changes.indexes.map(Executor::start));
        let runs = executors.as_mut().map(|executor| executor.run_patiently(&world, &input.call));
        let in_lobby = parameter_place(name, changes.indexes.new).filter(|_| defaults == Preset::Lobby);
        runs.old.outcome.differs_from(&runs.new.outcome).then(|| Witness {
            kind: DifferenceKind::AnswerChanged,
            place: in_lobby.unwrap_or_else(|| setter(name, sites, changes)),
            version: Version::New,
            routine: None,
            implausibility: 0,
            scenario: input.scenario(changes.indexes.new.engine),
            behaviour: contrast(&runs, &world),
            gone_under: Vec::new(),
        })
    };
    let (list, named): (Vec<_>, Vec<_>) = changes.globals.iter().partition(|(name, _)| *name == PARAMETERS);
    let mut witnesses: Vec<Witness> =
        named.into_iter().filter_map(|(name, &defaults)| witness(name, defaults)).take(WITNESSES_MAX).collect();
    // A list that has only grown or shrunk belongs to a new or removed setting, which is noted.
    let lengths = changes.indexes.map(|index| index.booted.launch.description.parameters().len());
    if witnesses.is_empty() && lengths.old == lengths.new {
        witnesses.extend(list.into_iter().filter_map(|(name, &defaults)| witness(name, defaults)));
    }
    witnesses
}

/// Where the lobby setting of that name has its default.
fn parameter_place(name: &str, index: &MissionIndex) -> Option<Place> {
    let config = &index.booted.launch.description.config;
    let (file, line) = config.file_and_line(config.find(&["Params", name, "default"])?);
    Some(Place { file: file.into(), line, ..Place::default() })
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
