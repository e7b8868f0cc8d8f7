//! Which routines differ between two missions, and in which tokens.

use similar::{Algorithm, DiffOp, capture_diff_slices};
use smol_str::{SmolStr, StrExt};
use std::collections::{BTreeMap, BTreeSet};

use super::{Version, Versions};
use crate::search::{MissionIndex, Routine, RoutineId};
use crate::sqf::syntax::Place;
use crate::sqf::{Role, Token};
use crate::wasp::model::Function;
use crate::wasp::scripts::Runtime;
use crate::wasp::world::{Preset, Vars};

/// A `format` pattern with fewer fixed characters than this could make any name.
const PATTERN_CHARS_MIN: usize = 6;

/// One routine, as each mission has it.
pub type Pair = Versions<RoutineId>;

/// A changed token.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    pub version: Version,
    pub routine: RoutineId,
    pub offset: u32,
}

#[derive(Default)]
pub struct Edit {
    /// The indices of the tokens that the other version lacks.
    pub changed: Versions<Vec<usize>>,
    /// The indices of the tokens that both have.
    pub twins: Vec<Versions<usize>>,
}

pub struct Changes<'a> {
    pub indexes: Versions<&'a MissionIndex>,
    /// Each routine's counterpart in the other version.
    partners: Versions<BTreeMap<RoutineId, RoutineId>>,
    /// By the new routine.
    edits: BTreeMap<RoutineId, Edit>,
    /// The globals to which start-up gives another value, or which it sets in one version only. Each has the
    /// defaults under which that shows.
    pub globals: BTreeMap<SmolStr, Preset>,
}

impl<'a> Changes<'a> {
    /// With `only_text`, code does not count as changed for naming a global or function that has.
    pub fn between(indexes: Versions<&'a MissionIndex>, pins: &Vars, only_text: bool) -> Changes<'a> {
        let Versions { old, new } = indexes;
        let mut partners = Versions::<BTreeMap<RoutineId, RoutineId>>::default();
        for id in new.ids() {
            let by_path = || old.find(&new[id].file).filter(|_| new[id].span.start == 0);
            if let Some(partner) = old.find(&new[id].name).or_else(by_path) {
                partners.old.insert(partner, id);
                partners.new.insert(id, partner);
            }
        }
        let mut globals = changed_globals(indexes, Preset::Fallback);
        // A second boot takes time, and shows nothing new unless the lobby or the code that reads it has changed.
        let is_rewritten = |(&id, &partner): (&RoutineId, &RoutineId)| {
            new[id].is_start_up && !has_same_tokens(Versions { old: &old[partner], new: &new[id] })
        };
        let lobbies = indexes.map(MissionIndex::lobby_defaults);
        if lobbies.old != lobbies.new || (!lobbies.new.is_empty() && partners.new.iter().any(is_rewritten)) {
            for (name, defaults) in changed_globals(indexes, Preset::Lobby) {
                globals.entry(name).or_insert(defaults);
            }
        }
        globals.retain(|name, _| pins.stored(name).is_none());

        let stale = if only_text { BTreeSet::new() } else { stale_names(indexes, &globals) };
        let mut edits = BTreeMap::new();
        for (&id, &partner) in &partners.new {
            if let Some(edit) = align(Versions { old: &old[partner], new: &new[id] }, &stale) {
                edits.insert(id, edit);
            }
        }
        Changes { indexes, partners, edits, globals }
    }

    /// Those that can be called.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        let all = self.partners.new.iter().map(|(&new, &old)| Versions { old, new });
        all.filter(|pair| !self.indexes.new[pair.new].is_start_up)
    }

    pub fn pair_of(&self, version: Version, id: RoutineId) -> Option<Pair> {
        let partner = *self.partners[version].get(&id)?;
        Some(Versions::from_fn(|own| if own == version { id } else { partner }))
    }

    pub fn routines(&self, pair: Pair) -> Versions<&'a Routine> {
        Versions { old: &self.indexes.old[pair.old], new: &self.indexes.new[pair.new] }
    }

    pub fn routine_at(&self, site: Site) -> &'a Routine {
        let index = self.indexes[site.version];
        &index[site.routine]
    }

    pub fn place(&self, site: Site) -> Place {
        self.routine_at(site).place(site.offset)
    }

    pub fn edit(&self, pair: Pair) -> Option<&Edit> {
        self.edits.get(&pair.new).filter(|_| self.partners.new.get(&pair.new) == Some(&pair.old))
    }

    /// Its text has changed, or a constant that it names has.
    pub fn is_edited(&self, pair: Pair) -> bool {
        self.edit(pair).is_some()
    }

    pub fn is_rewritten(&self, pair: Pair) -> bool {
        self.is_edited(pair) && !has_same_tokens(self.routines(pair))
    }

    /// The routine's changed tokens: all of them, if the other version has no such routine.
    pub fn sites(&self, version: Version, routine: RoutineId) -> Vec<Site> {
        let tokens = &self.indexes[version][routine].tokens;
        let site = |token: &Token| Site { version, routine, offset: token.offset };
        let Some(pair) = self.pair_of(version, routine) else { return tokens.iter().map(site).collect() };
        self.edit(pair).iter().flat_map(|edit| &edit.changed[version]).map(|&at| site(&tokens[at])).collect()
    }

    /// Those on each changed line and on that many after it, in lower case.
    pub fn names_near_changes(&self, pair: Pair, lines_after: u32) -> BTreeSet<SmolStr> {
        let routine = self.routines(pair).new;
        let mut lines = BTreeSet::new();
        for site in self.sites(Version::New, pair.new) {
            let (file, first) = routine.source.file_and_line(site.offset);
            lines.extend((first..=first + lines_after).map(|line| (file, line)));
        }
        let tokens = routine.tokens.iter().filter(|token| lines.contains(&routine.source.file_and_line(token.offset)));
        tokens.filter_map(Token::name).map(StrExt::to_ascii_lowercase_smolstr).collect()
    }

    /// The changes that a call of the routine can lead to. `is_cut` tells the offsets of each routine that cannot run.
    pub fn sites_from(&self, version: Version, from: RoutineId, is_cut: impl Fn(RoutineId, u32) -> bool) -> Vec<Site> {
        let index = self.indexes[version];
        let reachable = index.reachable(from, &is_cut);
        let mut sites: Vec<Site> = reachable.routines.iter().flat_map(|&id| self.sites(version, id)).collect();
        sites.retain(|site| reachable.contains(index, site.routine, site.offset) && !is_cut(site.routine, site.offset));
        sites
    }

    /// It has changed, or can lead to something that has.
    pub fn is_affected(&self, pair: Pair) -> bool {
        Version::BOTH.into_iter().any(|version| !self.sites_from(version, pair[version], |_, _| false).is_empty())
    }

    /// A name under which both missions run the pair. The collector is asked for pass by pass.
    pub fn call_name(&self, pair: Pair, asked_as: Option<&str>) -> SmolStr {
        let routine = self.routines(pair).new;
        let is_modelled_part = |&name: &&str| {
            Runtime::host_file(Function::named(name)).is_some() && self.indexes.new.look_up(name) == Some(pair.new)
        };
        match asked_as.into_iter().chain(["GroupsGC"]).find(is_modelled_part) {
            Some(name) => Function::named(name).to_string().into(),
            None if self.indexes.old.find(&routine.name) == Some(pair.old) => routine.name.clone(),
            None => routine.file.clone(),
        }
    }
}

/// Unchanged code that names one of these does something else all the same.
fn stale_names(indexes: Versions<&MissionIndex>, globals: &BTreeMap<SmolStr, Preset>) -> BTreeSet<SmolStr> {
    let Versions { old, new } = indexes;
    let mut stale: BTreeSet<SmolStr> = globals.keys().cloned().collect();
    for index in [old, new] {
        let names = index.ids().map(|id| &index[id].name);
        let one_sided = names.filter(|name| old.find(name).is_some() != new.find(name).is_some());
        stale.extend(one_sided.map(|name| name.to_lowercase_smolstr()));
    }
    stale
}

fn changed_globals(indexes: Versions<&MissionIndex>, defaults: Preset) -> BTreeMap<SmolStr, Preset> {
    let Versions { old, new } = indexes.map(|index| index.constants_with(defaults));
    let changed = old.keys().chain(new.keys()).filter(|&name| old.get(name) != new.get(name));
    changed.map(|name| (name.clone(), defaults)).collect()
}

fn spelling(routine: &Routine) -> impl Iterator<Item = (Role, &str)> {
    routine.tokens.iter().map(|token| (token.role, token.text.as_str()))
}

fn has_same_tokens(routines: Versions<&Routine>) -> bool {
    spelling(routines.old).eq(spelling(routines.new))
}

/// Whether the token names one of the globals, or is a `format` pattern that can.
fn names_any(token: &Token, globals: &BTreeSet<SmolStr>) -> bool {
    let Some(name) = token.name().filter(|_| token.role != Role::Assigned) else { return false };
    let name = name.to_ascii_lowercase_smolstr();
    let (Some((start, _)), Some((_, end))) = (name.split_once('%'), name.rsplit_once('%')) else {
        return globals.contains(&name);
    };
    let end = end.trim_start_matches(|c: char| c.is_ascii_digit());
    let mut with_start = globals.range(SmolStr::new(start)..).take_while(|global| global.starts_with(start));
    start.len() + end.len() >= PATTERN_CHARS_MIN && with_start.any(|global| global.ends_with(end))
}

/// `None` if nothing has changed.
fn align(routines: Versions<&Routine>, stale: &BTreeSet<SmolStr>) -> Option<Edit> {
    let is_stale = |token: &Token| !routines.new.is_start_up && names_any(token, stale);
    if has_same_tokens(routines) && (stale.is_empty() || !routines.new.tokens.iter().any(is_stale)) {
        return None;
    }
    let words = routines.map(|routine| spelling(routine).collect::<Vec<_>>());
    let mut edit = Edit::default();
    for step in capture_diff_slices(Algorithm::Myers, &words.old, &words.new) {
        if !matches!(step, DiffOp::Equal { .. }) {
            edit.changed.old.extend(step.old_range());
            edit.changed.new.extend(step.new_range());
            continue;
        }
        for (old, new) in step.old_range().zip(step.new_range()) {
            if is_stale(&routines.new.tokens[new]) {
                edit.changed.new.push(new);
            } else {
                edit.twins.push(Versions { old, new });
            }
        }
    }
    Some(edit)
}
