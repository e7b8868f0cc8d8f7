//! Which routines differ between two missions, and in which tokens.

use similar::{Algorithm, DiffOp, capture_diff_slices};
use smol_str::{SmolStr, StrExt};
use std::collections::{BTreeMap, BTreeSet};

use super::{Both, Verdict};
use crate::search::{Routine, RoutineId, Survey};
use crate::sqf::{Role, Token};
use crate::wasp::model::Function;
use crate::wasp::world::Vars;

pub type Pair = Both<RoutineId>;
/// A `format` pattern with fewer fixed characters than this could make any name.
const PATTERN_CHARS_MIN: usize = 6;

/// A changed token: its side, its routine and its offset.
pub type Site = (usize, RoutineId, u32);

#[derive(Default)]
pub struct Edit {
    /// The indices of the tokens that the other side lacks.
    pub changed: Both<Vec<usize>>,
    /// The indices of the tokens that both have.
    pub twins: Vec<Both<usize>>,
}

pub struct Changes<'a> {
    pub surveys: Both<&'a Survey>,
    /// Each routine's counterpart, by side.
    partners: Both<BTreeMap<RoutineId, RoutineId>>,
    /// By the new routine.
    edits: BTreeMap<RoutineId, Edit>,
    /// The globals that start-up leaves otherwise, or sets on one side only.
    pub globals: BTreeSet<SmolStr>,
}

impl<'a> Changes<'a> {
    pub fn between(surveys: Both<&'a Survey>, pins: &Vars) -> Changes<'a> {
        let [old, new] = surveys;
        let (partners, edits, globals) = Default::default();
        let mut changes = Changes { surveys, partners, edits, globals };
        for id in new.ids() {
            let by_path = || old.find(&new[id].file).filter(|_| new[id].span.start == 0);
            if let Some(partner) = old.find(&new[id].name).or_else(by_path) {
                changes.partners[0].insert(partner, id);
                changes.partners[1].insert(id, partner);
            }
        }
        let constants = old.constants.keys().chain(new.constants.keys());
        changes.globals =
            constants.filter(|&name| old.constants.get(name) != new.constants.get(name)).cloned().collect();
        changes.globals.retain(|name| pins.stored(name).is_none());
        let functions = surveys.into_iter().flat_map(|survey| survey.ids().map(move |id| &survey[id].name));
        let one_sided = functions.filter(|name| old.find(name).is_some() != new.find(name).is_some());
        let stale: BTreeSet<SmolStr> =
            one_sided.map(|name| name.to_lowercase_smolstr()).chain(changes.globals.clone()).collect();
        let edit = |pair: Pair| Some((pair[1], align([&old[pair[0]], &new[pair[1]]], &stale)?));
        changes.edits = changes.partners[1].iter().filter_map(|(&new, &old)| edit([old, new])).collect();
        changes
    }

    /// Those that can be called.
    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        self.partners[1].iter().map(|(&new, &old)| [old, new]).filter(|pair| !self.surveys[1][pair[1]].is_start_up)
    }

    pub fn pair_of(&self, side: usize, id: RoutineId) -> Option<Pair> {
        self.partners[side].get(&id).map(|&partner| if side == 0 { [id, partner] } else { [partner, id] })
    }

    pub fn edit(&self, pair: Pair) -> Option<&Edit> {
        self.edits.get(&pair[1]).filter(|_| self.partners[1].get(&pair[1]) == Some(&pair[0]))
    }

    /// Its text has changed, or a constant that it names has.
    pub fn is_edited(&self, pair: Pair) -> bool {
        self.edit(pair).is_some()
    }

    pub fn is_rewritten(&self, pair: Pair) -> bool {
        self.is_edited(pair) && !has_same_tokens([0, 1].map(|side| &self.surveys[side][pair[side]]))
    }

    /// The offsets of the routine's changed tokens: all of them, if the other side has no such routine.
    pub fn offsets(&self, side: usize, id: RoutineId) -> Vec<u32> {
        let tokens = &self.surveys[side][id].tokens;
        match self.pair_of(side, id) {
            Some(pair) => {
                self.edit(pair).iter().flat_map(|edit| &edit.changed[side]).map(|&at| tokens[at].offset).collect()
            }
            None => tokens.iter().map(|token| token.offset).collect(),
        }
    }

    /// Those on each changed line and on that many after it, in lower case.
    pub fn names_near_changes(&self, pair: Pair, lines_after: u32) -> BTreeSet<SmolStr> {
        let routine = &self.surveys[1][pair[1]];
        let changed = self.offsets(1, pair[1]).into_iter().map(|at| routine.source.file_and_line(at));
        let lines: BTreeSet<_> =
            changed.flat_map(|(file, line)| (line..=line + lines_after).map(move |line| (file, line))).collect();
        let tokens = routine.tokens.iter().filter(|token| lines.contains(&routine.source.file_and_line(token.offset)));
        tokens.filter_map(Token::name).map(StrExt::to_ascii_lowercase_smolstr).collect()
    }

    pub fn is_affected(&self, pair: Pair) -> bool {
        let has_changed = |side, id| self.pair_of(side, id).is_none_or(|pair| self.is_edited(pair));
        (0..2).any(|side| self.surveys[side].closure(pair[side]).into_iter().any(|id| has_changed(side, id)))
    }

    /// A name under which both missions run the pair. The collector is asked for pass by pass.
    pub fn call_name(&self, pair: Pair, asked: Option<&str>) -> SmolStr {
        let [old, new] = self.surveys;
        let routine = &new[pair[1]];
        let modelled = [asked.unwrap_or_default(), "GroupsGC"].into_iter().find(|&name| {
            crate::wasp::scripts::Runtime::host_file(Function::named(name)).is_some()
                && new.look_up(name) == Some(pair[1])
        });
        match modelled {
            Some(name) => Function::named(name).to_string().into(),
            None if old.find(&routine.name) == Some(pair[0]) => routine.name.clone(),
            None => routine.file.clone(),
        }
    }

    /// What has changed and is in no compared routine.
    pub fn uncompared(&self, compared: &[Pair], notes: &mut Vec<String>) -> Vec<Verdict> {
        let [old, new] = self.surveys;
        let covered: BTreeSet<RoutineId> = compared.iter().flat_map(|pair| new.closure(pair[1])).collect();
        let is_alone = |side, id| self.pair_of(side, id).is_none() && !self.surveys[side][id].is_start_up;
        notes.extend(old.ids().filter(|&id| is_alone(0, id)).map(|id| format!("{} is gone.", old[id].name)));
        let added = new.ids().filter(|&id| is_alone(1, id) && !covered.contains(&id));
        let mut verdicts: Vec<Verdict> = added
            .map(|id| Verdict::unknown(&new[id].name, "it is new, and nothing that both missions have calls it".into()))
            .collect();
        let content = |survey: &Survey, path: &str| {
            survey
                .files
                .get(path)
                .map(|file| file.bytes.iter().copied().filter(|&byte| byte != b'\r').collect::<Vec<u8>>())
        };
        let paths: BTreeMap<String, &str> =
            old.files.paths().chain(new.files.paths()).map(|path| (path.to_lowercase(), path)).collect();
        for (key, path) in paths.into_iter().filter(|(_, path)| content(old, path) != content(new, path)) {
            let fault = self.surveys.iter().flat_map(|survey| &survey.unreadable).find(|(file, ..)| file == path);
            let reason = match fault {
                Some((_, place, message)) => format!("it cannot be preprocessed: {place}: {message}"),
                None if key.ends_with(".sqf") || new.ids().any(|id| new[id].source.includes(path)) => continue,
                None => "it has changed, and only SQF can be run".into(),
            };
            verdicts.push(Verdict::unknown(path, reason));
        }
        verdicts
    }
}

fn has_same_tokens([old, new]: Both<&Routine>) -> bool {
    old.tokens.iter().map(|it| (it.role, &it.text)).eq(new.tokens.iter().map(|it| (it.role, &it.text)))
}

/// Whether the token names one of the globals, or is a `format` pattern that can.
fn names_any(token: &Token, globals: &BTreeSet<SmolStr>) -> bool {
    let Some(name) = token.name().filter(|_| token.role != Role::Assigned).map(StrExt::to_ascii_lowercase_smolstr)
    else {
        return false;
    };
    match (name.split_once('%'), name.rsplit_once('%')) {
        (Some((start, _)), Some((_, end))) => {
            let end = end.trim_start_matches(|c: char| c.is_ascii_digit());
            start.len() + end.len() >= PATTERN_CHARS_MIN
                && globals
                    .range(SmolStr::new(start)..)
                    .take_while(|it| it.starts_with(start))
                    .any(|it| it.ends_with(end))
        }
        _ => globals.contains(&name),
    }
}

/// `None` if nothing has changed.
fn align(routines: Both<&Routine>, stale: &BTreeSet<SmolStr>) -> Option<Edit> {
    let is_stale = |token: &Token| !routines[1].is_start_up && names_any(token, stale);
    if has_same_tokens(routines) && (stale.is_empty() || !routines[1].tokens.iter().any(is_stale)) {
        return None;
    }
    let [old, new] =
        routines.map(|routine| routine.tokens.iter().map(|it| (it.role, it.text.as_str())).collect::<Vec<_>>());
    let mut edit = Edit::default();
    for step in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (old, new) = (step.old_range(), step.new_range());
        if let DiffOp::Equal { .. } = step {
            for (old, new) in old.zip(new) {
                if is_stale(&routines[1].tokens[new]) { edit.changed[1].push(new) } else { edit.twins.push([old, new]) }
            }
        } else {
            edit.changed[0].extend(old);
            edit.changed[1].extend(new);
        }
    }
    Some(edit)
}
