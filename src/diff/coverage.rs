//! Reads two traces against the changes: how near they came, and where they diverge.

use foldhash::{HashMap, HashSet};
use std::collections::BTreeSet;

use super::changes::{Changes, Pair, Site};
use super::{Version, Versions};
use crate::search::{Executor, Hint, Proximity};
use crate::sqf::{Role, Spot, Step, Token};
use crate::wasp::scripts::Clue;

/// A condition this many tokens before a change probably guards it.
const GUARD_TOKENS: usize = 120;
/// A clue this many steps from a change, or from a value that differs, probably bears on it.
const HOT_STEPS: usize = 30;

/// What is known of one token.
#[derive(Clone, Copy, Default)]
struct Mark {
    change: Option<Site>,
    /// The number that an unchanged token shares with its counterpart.
    twin: Option<usize>,
    is_guard: bool,
    /// One bit, if it reads a variable that changed code assigns.
    sink: u64,
}

#[derive(Default)]
pub struct ChangeCoverage {
    marks: Versions<HashMap<Spot, Mark>>,
    /// For each twin, a hash of what the old run gave there less that of the new one.
    balance: Vec<u32>,
    /// The twins at which the last runs gave different values.
    differing: Vec<usize>,
    ever_differing: HashSet<usize>,
    /// The sinks that the last runs came to.
    sinks: u64,
    /// The changes that the last runs came to.
    pub hit: Vec<Site>,
}

impl ChangeCoverage {
    pub fn new(root: Pair, changes: &Changes<'_>, executors: &mut Versions<Executor>) -> ChangeCoverage {
        let mut coverage = ChangeCoverage::default();
        for version in Version::BOTH {
            let index = changes.indexes[version];
            for id in index.closure(root[version]) {
                let sites = changes.sites(version, id);
                if sites.is_empty() {
                    continue;
                }
                let origin = executors[version].origin(&index[id]);
                for site in sites {
                    coverage.mark_mut(version, origin + site.offset).change = Some(site);
                }
            }
        }
        let callees = changes.indexes.new.closure(root.new).into_iter().skip(1);
        let edited = callees.filter_map(|id| changes.pair_of(Version::New, id)).filter(|&pair| changes.is_edited(pair));
        for pair in edited.chain([root]) {
            coverage.mark_unchanged_tokens(pair, changes, executors);
        }
        coverage
    }

    fn mark_unchanged_tokens(&mut self, pair: Pair, changes: &Changes<'_>, executors: &mut Versions<Executor>) {
        let routines = changes.routines(pair);
        let origins = Versions::from_fn(|version| executors[version].origin(routines[version]));
        let spot = |version: Version, token: usize| origins[version] + routines[version].tokens[token].offset;
        let edit = changes.edit(pair);
        let shortest = routines.old.tokens.len().min(routines.new.tokens.len());
        let twins = match edit {
            Some(edit) => edit.twins.clone(),
            None => (0..shortest).map(|at| Versions { old: at, new: at }).collect(),
        };
        for twin in twins {
            let number = self.balance.len();
            self.balance.push(0);
            for version in Version::BOTH {
                self.mark_mut(version, spot(version, twin[version])).twin = Some(number);
            }
        }
        let Some(edit) = edit else { return };
        for version in Version::BOTH {
            let changed = &edit.changed[version];
            let sinks = sinks_of(changed, &routines[version].tokens);
            for (number, &token) in sinks.iter().enumerate() {
                self.mark_mut(version, spot(version, token)).sink = 1 << (number % 64);
            }
            let mut done = 0;
            for &token in changed.iter().chain(&sinks).collect::<BTreeSet<_>>() {
                for guard in token.saturating_sub(GUARD_TOKENS).max(done)..token {
                    self.mark_mut(version, spot(version, guard)).is_guard = true;
                }
                done = token;
            }
        }
    }

    fn mark_mut(&mut self, version: Version, spot: u32) -> &mut Mark {
        self.marks[version].entry(Spot(spot)).or_default()
    }

    fn mark(&self, version: Version, step: &Step) -> Mark {
        self.marks[version].get(&step.spot).copied().unwrap_or_default()
    }

    /// Takes in the last runs. Says whether their values differ somewhere that they never have.
    pub fn read(&mut self, traces: Versions<&[Step]>) -> bool {
        for twin in self.differing.drain(..) {
            self.balance[twin] = 0;
        }
        self.hit.clear();
        self.sinks = 0;
        for version in Version::BOTH {
            for step in traces[version] {
                let Some(mark) = self.marks[version].get(&step.spot) else { continue };
                self.hit.extend(mark.change);
                self.sinks |= mark.sink;
                let Some(twin) = mark.twin else { continue };
                let balance = &mut self.balance[twin];
                if *balance == 0 {
                    self.differing.push(twin);
                }
                let hash = (step.gist.0 + 1).wrapping_mul(0x9E37_79B1);
                *balance =
                    if version == Version::Old { balance.wrapping_add(hash) } else { balance.wrapping_sub(hash) };
            }
        }
        self.differing.retain(|&twin| self.balance[twin] != 0);
        let known = self.ever_differing.len();
        self.ever_differing.extend(&self.differing);
        self.ever_differing.len() > known
    }

    pub fn proximity(&self) -> Proximity {
        if self.hit.is_empty() {
            Proximity::Far
        } else if self.differing.is_empty() {
            Proximity::Reached
        } else {
            Proximity::Infected
        }
    }

    /// The nearer the last runs came and the further their difference spread, the more.
    pub fn boost(&self) -> u32 {
        self.proximity().boost() + self.differing.len().checked_ilog2().unwrap_or(0).min(5)
    }

    /// How many of the places at which a difference could show the last runs came to.
    pub fn exposure(&self) -> u32 {
        self.sinks.count_ones()
    }

    /// The hints of one of the last runs.
    pub fn hints(&self, version: Version, steps: &[Step], clues: Vec<(usize, Clue)>) -> Vec<Hint> {
        let is_notable = |step: &Step| {
            let mark = self.mark(version, step);
            mark.change.is_some() || mark.twin.is_some_and(|twin| self.balance[twin] != 0)
        };
        Hint::select(steps, clues, |at| {
            let around = &steps[at.saturating_sub(HOT_STEPS)..steps.len().min(at + HOT_STEPS)];
            self.mark(version, &steps[at]).is_guard || around.iter().any(is_notable)
        })
    }

    /// The last change that ran before the unchanged code first did something else.
    pub fn divergence(&self, traces: Versions<&[Step]>) -> Option<Site> {
        // Each step of unchanged code: its number, and what it did.
        let twins = |version: Version| {
            let numbered = traces[version].iter().enumerate();
            numbered.filter_map(move |(at, step)| Some((at, (self.mark(version, step).twin?, step.gist))))
        };
        let agreed = twins(Version::Old).zip(twins(Version::New)).take_while(|((_, old), (_, new))| old == new).count();
        let last_change = |version: Version| {
            let steps = traces[version];
            let end = twins(version).nth(agreed).map_or(steps.len(), |(at, _)| at + 1);
            let last = steps[..end].iter().rposition(|step| self.mark(version, step).change.is_some())?;
            let twins_before = twins(version).take_while(|&(at, _)| at < last).count();
            Some((twins_before, self.mark(version, &steps[last]).change?))
        };
        // The later of the two, and of equals the new mission's.
        let candidates = Version::BOTH.into_iter().filter_map(last_change);
        candidates.max_by_key(|&(twins_before, _)| twins_before).map(|(_, site)| site)
    }
}

/// The later reads of the variables into which changed code's values go. In token order an assignment follows its value.
fn sinks_of(changed: &[usize], tokens: &[Token]) -> Vec<usize> {
    const NAMES_MAX: usize = 8;
    let target = |&at: &usize| tokens[at..].iter().take(GUARD_TOKENS).find(|token| token.role == Role::Assigned);
    let names: BTreeSet<&str> = changed.iter().filter_map(target).map(|token| token.text.as_str()).collect();
    let is_sink = |&at: &usize| tokens[at].role == Role::Variable && names.contains(tokens[at].text.as_str());
    match changed.first() {
        Some(&first) if names.len() <= NAMES_MAX => (first..tokens.len()).filter(is_sink).collect(),
        _ => Vec::new(),
    }
}
