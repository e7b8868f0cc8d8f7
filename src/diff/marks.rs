//! Reads two traces against the changes: how near they came, and where they part.

use foldhash::{HashMap, HashSet};
use std::collections::BTreeSet;

use super::Both;
use super::changes::{Changes, Pair, Site};
use crate::search::{Lead, Progress, Subject};
use crate::sqf::{Clue, Role, Spot, Step, Token};

/// A condition this many tokens before a change probably guards it.
const GUARD_TOKENS: usize = 120;
/// A clue this many steps from a change, or from a value that differs, probably bears on it.
const HOT_STEPS: usize = 30;

#[derive(Clone, Copy, Default)]
struct Mark {
    change: Option<Site>,
    /// The number that the token shares with its counterpart.
    twin: Option<usize>,
    is_guard: bool,
    /// One bit, if it reads a variable that changed code assigns.
    sink: u64,
}

#[derive(Default)]
pub struct Marks {
    by_spot: Both<HashMap<Spot, Mark>>,
    /// For each twin, what the old run gave there less what the new one did.
    balance: Vec<u32>,
    /// The twins that the last runs came to.
    touched: Vec<usize>,
    ever_parted: HashSet<usize>,
    /// The sinks that the last runs came to.
    sinks: u64,
    /// The changes that the last runs came to.
    pub hit: Vec<Site>,
}

impl Marks {
    pub fn new(root: Pair, changes: &Changes<'_>, subjects: &mut Both<Subject>) -> Marks {
        let mut marks = Marks::default();
        for side in 0..2 {
            let survey = changes.surveys[side];
            for id in survey.closure(root[side]) {
                let offsets = changes.offsets(side, id);
                let origin = if offsets.is_empty() { continue } else { subjects[side].origin(&survey[id]) };
                offsets.into_iter().for_each(|at| marks.at(side, origin, at).change = Some((side, id, at)));
            }
        }
        let others = changes.surveys[1].closure(root[1]).into_iter().skip(1).filter_map(|id| changes.pair_of(1, id));
        for pair in others.filter(|&pair| changes.is_edited(pair)).chain([root]) {
            let routines = [0, 1].map(|side| &changes.surveys[side][pair[side]]);
            let origins = [0, 1].map(|side| subjects[side].origin(routines[side]));
            let unedited = || (0..routines[0].tokens.len().min(routines[1].tokens.len())).map(|at| [at, at]).collect();
            for twin in changes.edit(pair).map_or_else(unedited, |edit| edit.twins.clone()) {
                let number = Some(marks.balance.len());
                marks.balance.push(0);
                (0..2).for_each(|side| {
                    marks.at(side, origins[side], routines[side].tokens[twin[side]].offset).twin = number
                });
            }
            for side in 0..2 {
                let changed = changes.edit(pair).map_or(&[][..], |edit| &edit.changed[side]);
                let (sinks, mut done) = (sinks_of(changed, &routines[side].tokens), 0);
                for (number, &at) in sinks.iter().enumerate() {
                    marks.at(side, origins[side], routines[side].tokens[at].offset).sink = 1 << (number % 64);
                }
                for at in changed.iter().chain(&sinks).copied().collect::<BTreeSet<usize>>() {
                    let guards = &routines[side].tokens[at.saturating_sub(GUARD_TOKENS).max(done)..at];
                    guards.iter().for_each(|token| marks.at(side, origins[side], token.offset).is_guard = true);
                    done = at;
                }
            }
        }
        marks
    }

    fn at(&mut self, side: usize, origin: u32, offset: u32) -> &mut Mark {
        self.by_spot[side].entry(Spot(origin + offset)).or_default()
    }

    fn of(&self, side: usize, step: &Step) -> Mark {
        self.by_spot[side].get(&step.spot).copied().unwrap_or_default()
    }

    /// Also says whether values differ somewhere that they never have.
    pub fn read(&mut self, traces: Both<&[Step]>) -> (Progress, bool) {
        self.touched.drain(..).for_each(|twin| self.balance[twin] = 0);
        self.hit.clear();
        self.sinks = 0;
        for (side, steps) in traces.into_iter().enumerate() {
            for step in steps {
                let Some(mark) = self.by_spot[side].get(&step.spot) else { continue };
                self.hit.extend(mark.change);
                self.sinks |= mark.sink;
                if let Some(twin) = mark.twin {
                    let (balance, gist) = (&mut self.balance[twin], (step.gist.0 + 1).wrapping_mul(0x9E37_79B1));
                    self.touched.extend((*balance == 0).then_some(twin));
                    *balance = if side == 0 { balance.wrapping_add(gist) } else { balance.wrapping_sub(gist) };
                }
            }
        }
        self.touched.retain(|&twin| self.balance[twin] != 0);
        let known = self.ever_parted.len();
        self.ever_parted.extend(&self.touched);
        let progress = match (self.hit.is_empty(), self.touched.is_empty()) {
            (true, _) => Progress::None,
            (false, true) => Progress::Reached,
            (false, false) => Progress::Infected,
        };
        (progress, self.ever_parted.len() > known)
    }

    /// The further the last runs' difference spread, the more.
    pub fn boost(&self) -> u32 {
        self.touched.len().checked_ilog2().unwrap_or(0).min(5)
    }

    /// How many of the places at which a difference could show the last runs came to.
    pub fn exposure(&self) -> u32 {
        self.sinks.count_ones()
    }

    /// The clues of the runs last read.
    pub fn leads(&self, side: usize, steps: &[Step], clues: Vec<(usize, Clue)>) -> Vec<Lead> {
        let is_notable = |step: &Step| {
            let mark = self.of(side, step);
            mark.change.is_some() || mark.twin.is_some_and(|twin| self.balance[twin] != 0)
        };
        Lead::sift(steps, clues, |at| {
            let around = &steps[at.saturating_sub(HOT_STEPS)..steps.len().min(at + HOT_STEPS)];
            self.of(side, &steps[at]).is_guard || around.iter().any(is_notable)
        })
    }

    /// The last change that ran before the unchanged code first did something else.
    pub fn parting(&self, traces: Both<&[Step]>) -> Option<Site> {
        let twins = |side: usize| {
            traces[side]
                .iter()
                .enumerate()
                .filter_map(move |(at, step)| Some((at, (self.of(side, step).twin?, step.gist))))
        };
        let agreed = twins(0).zip(twins(1)).take_while(|(old, new)| old.1 == new.1).count();
        let [old, new] = [0, 1].map(|side| {
            let end = twins(side).nth(agreed).map_or(traces[side].len(), |(at, _)| at + 1);
            let last = traces[side][..end].iter().rposition(|step| self.of(side, step).change.is_some())?;
            Some((twins(side).take_while(|&(at, _)| at < last).count(), self.of(side, &traces[side][last]).change?))
        });
        // The later of the two, and of equals the new mission's.
        old.into_iter().chain(new).max_by_key(|&(twins_before, _)| twins_before).map(|(_, site)| site)
    }
}

/// The later reads of the variables into which changed code's values go. In token order an assignment follows its value.
fn sinks_of(changed: &[usize], tokens: &[Token]) -> Vec<usize> {
    const NAMES_MAX: usize = 8;
    let target = |&at: &usize| tokens[at..].iter().take(GUARD_TOKENS).find(|token| token.role == Role::Assigned);
    let names: BTreeSet<&str> = changed.iter().filter_map(target).map(|token| token.text.as_str()).collect();
    let is_sink = |&at: &usize| tokens[at].role == Role::Variable && names.contains(tokens[at].text.as_str());
    changed
        .first()
        .filter(|_| names.len() <= NAMES_MAX)
        .map(|&first| (first..tokens.len()).filter(is_sink).collect())
        .unwrap_or_default()
}
