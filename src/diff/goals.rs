//! The changed code that no run has reached yet, and how near a run came to it.
//!
//! The way to a token is all that must run before it: the earlier tokens of its block and of the blocks around that.
//! A run turned away at the last token of the way that it ran, so what it read there is worth changing.

use foldhash::HashMap;
use std::collections::BTreeSet;

use super::changes::{Changes, Pair, Site};
use super::{Version, Versions};
use crate::search::{Approach, Executor, GoalId, Hint, MissionIndex, Routine, RoutineId};
use crate::sqf::{Role, Spot, Step, Token};

const GOALS_MAX_EACH: usize = 32;
/// A statement is searched backwards for at most this many tokens.
const STATEMENT_TOKENS_MAX: usize = 40;
/// Beside the token at which a run turned away, this many that gave its locals their values are looked at.
const SOURCES_MAX: usize = 6;
/// A token of the way counts for more than all the parts of a condition.
const CONDITION_PARTS_MAX: usize = 15;
const BLOCK_OPENERS: [&str; 5] = ["{", "if", "exitwith", "&&", "||"];

struct Goal {
    id: GoalId,
    token: usize,
    /// `None` for a call that leads to a change.
    change: Option<Site>,
}

/// A routine that has goals.
struct Route<'a> {
    version: Version,
    tokens: &'a [Token],
    /// Where its file starts among the spots.
    origin: u32,
    /// For each token, the one before it on its way.
    previous: Vec<Option<usize>>,
    goals: Vec<Goal>,
}

#[derive(Default)]
pub struct Goals<'a> {
    routes: Vec<Route<'a>>,
    made: usize,
    /// The calls that have run, until the search is told.
    closed: Vec<GoalId>,
}

/// One run, with the hints that it gave.
pub struct TracedRun<'r> {
    pub steps: &'r [Step],
    pub hints: &'r [Hint],
    /// The index of its first hint among all of its input.
    pub first_hint: usize,
    pub was_cut_short: bool,
}

/// The number of the first step at each spot.
type FirstSteps = HashMap<Spot, usize>;

impl<'a> Goals<'a> {
    pub fn new(root: Pair, changes: &Changes<'a>, executors: &mut Versions<Executor>) -> Goals<'a> {
        let mut goals = Goals::default();
        for version in Version::BOTH {
            let index = changes.indexes[version];
            let sites = changes.sites_from(version, root[version], |_, _| false);
            let closure = index.closure(root[version]);
            let leading = leading_to(sites.iter().map(|site| site.routine).collect(), &closure, index);
            for id in closure.into_iter().filter(|id| leading.contains(id)) {
                let own: Vec<Site> = sites.iter().copied().filter(|site| site.routine == id).collect();
                let origin = executors[version].origin(&index[id]);
                goals.add_route(version, &index[id], origin, &own, &leading);
            }
        }
        goals
    }

    fn add_route(
        &mut self,
        version: Version,
        routine: &'a Routine,
        origin: u32,
        sites: &[Site],
        leading: &BTreeSet<RoutineId>,
    ) {
        let tokens = &routine.tokens[..];
        let previous = ways(tokens);
        let mut wanted: HashMap<u32, Option<Site>> = sites.iter().map(|&site| (site.offset, Some(site))).collect();
        for mention in routine.mentions.iter().filter(|it| it.can_run && leading.contains(&it.callee)) {
            wanted.entry(mention.offset).or_default();
        }
        let is_wanted = |at: &usize| !is_block_end(&tokens[*at]) && wanted.contains_key(&tokens[*at].offset);
        let mut chosen: Vec<usize> = (0..tokens.len()).filter(is_wanted).collect();
        let on_a_way: BTreeSet<usize> = chosen.iter().filter_map(|&at| previous[at]).collect();
        chosen.retain(|at| !on_a_way.contains(at));
        let mut goals = Vec::new();
        for &token in chosen.iter().step_by(chosen.len().div_ceil(GOALS_MAX_EACH).max(1)) {
            goals.push(Goal { id: self.made, token, change: wanted[&tokens[token].offset] });
            self.made += 1;
        }
        self.routes.push(Route { version, tokens, origin, previous, goals });
    }

    /// Drops the goals that are met, and gives them. A change is met once a compared run has reached it.
    pub fn take_met(&mut self, reached: &BTreeSet<Site>) -> Vec<GoalId> {
        let mut met = std::mem::take(&mut self.closed);
        let is_reached = |goal: &Goal| goal.change.is_some_and(|site| reached.contains(&site));
        let is_all_reached = self.open().all(|goal| goal.change.is_none() || is_reached(goal));
        for route in &mut self.routes {
            met.extend(route.goals.extract_if(.., |goal| is_all_reached || is_reached(goal)).map(|goal| goal.id));
        }
        self.routes.retain(|route| !route.goals.is_empty());
        met
    }

    fn open(&self) -> impl Iterator<Item = &Goal> {
        self.routes.iter().flat_map(|route| &route.goals)
    }

    /// Whether only code that the new mission lacks is left to reach.
    pub fn are_all_old(&self) -> bool {
        let mut with_changes = self.routes.iter().filter(|route| route.goals.iter().any(|it| it.change.is_some()));
        !self.routes.is_empty() && with_changes.all(|route| route.version == Version::Old)
    }

    pub fn approaches(&mut self, version: Version, run: &TracedRun<'_>) -> Vec<Approach> {
        let mut approaches = Vec::new();
        if self.routes.is_empty() {
            return approaches;
        }
        let mut first_steps = FirstSteps::default();
        for (number, step) in run.steps.iter().enumerate() {
            first_steps.entry(step.spot).or_insert(number);
        }
        for route in self.routes.iter_mut().filter(|route| route.version == version) {
            if route.step_of(0, &first_steps).is_none() {
                continue;
            }
            let has_called = |goal: &&Goal| goal.change.is_none() && route.step_of(goal.token, &first_steps).is_some();
            self.closed.extend(route.goals.iter().filter(has_called).map(|goal| goal.id));
            route.goals.retain(|goal| !self.closed.contains(&goal.id));
            approaches.extend(route.goals.iter().filter_map(|goal| route.approach(goal, run, &first_steps)));
        }
        approaches
    }
}

impl Route<'_> {
    fn step_of(&self, token: usize, first_steps: &FirstSteps) -> Option<usize> {
        first_steps.get(&Spot(self.origin + self.tokens[token].offset)).copied()
    }

    /// From the token itself back to the routine's start.
    fn way_to(&self, token: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(token), |&at| self.previous[at])
    }

    /// The last token of the way that ran, after the number of those that did not.
    fn turning_point(&self, token: usize, first_steps: &FirstSteps) -> Option<(usize, usize)> {
        self.way_to(token).enumerate().find(|&(_, at)| self.step_of(at, first_steps).is_some())
    }

    fn approach(&self, goal: &Goal, run: &TracedRun<'_>, first_steps: &FirstSteps) -> Option<Approach> {
        let (tokens_left, turn) = self.turning_point(goal.token, first_steps)?;
        let is_cut_off = |&at: &usize| self.tokens[at].text == "&&" && self.step_of(at + 1, first_steps).is_none();
        let parts_left = self.statement_before(turn).filter(is_cut_off).count().min(CONDITION_PARTS_MAX);
        let mut hints = Vec::new();
        // The goal itself ran, so what went wrong came at the run's end.
        if tokens_left > 0 {
            hints.extend(run.hints_around(self.step_of(turn, first_steps)?, 5, 2));
            for source in self.sources(turn, first_steps) {
                hints.extend(run.hints_around(self.step_of(source, first_steps)?, 3, 1));
            }
        }
        hints.extend(run.hints_around(run.steps.len(), 3, 0));
        let distance = tokens_left * (CONDITION_PARTS_MAX + 1) + parts_left;
        Some(Approach { goal: goal.id, distance, hints, was_cut_short: run.was_cut_short })
    }

    /// The tokens that work out this one's operands, backwards. Where a statement starts is not known exactly.
    fn statement_before(&self, token: usize) -> impl Iterator<Item = usize> {
        let is_of_another = |token: &Token| {
            token.role == Role::Assigned || token.role == Role::Other && ["if", "exitwith"].contains(&&*token.text)
        };
        (0..token).rev().take(STATEMENT_TOKENS_MAX).take_while(move |&at| !is_of_another(&self.tokens[at]))
    }

    /// Where the locals that decide the token got their values, or where the run missed another assignment to them.
    fn sources(&self, token: usize, first_steps: &FirstSteps) -> Vec<usize> {
        let mut found = vec![token];
        let mut done = 0;
        while let Some(&reader) = found.get(done).filter(|_| found.len() <= SOURCES_MAX) {
            done += 1;
            for local in self.statement_before(reader).map(|at| &self.tokens[at]).filter(|it| is_local_read(it)) {
                let assigns_it =
                    |&at: &usize| self.tokens[at].role == Role::Assigned && self.tokens[at].text == local.text;
                for assignment in (0..reader).rev().filter(assigns_it).take(2) {
                    let source = self.turning_point(assignment, first_steps).map(|(_, at)| at);
                    found.extend(source.filter(|source| !found.contains(source)));
                }
            }
        }
        found.into_iter().skip(1).take(SOURCES_MAX).collect()
    }
}

impl TracedRun<'_> {
    /// The indices of so many hints up to that step, the latest first, and of so many after it.
    fn hints_around(&self, step: usize, before: usize, after: usize) -> impl Iterator<Item = usize> {
        let split = self.hints.partition_point(|hint| hint.steps_before <= step + 1);
        let own = (0..split).rev().take(before).chain((split..self.hints.len()).take(after));
        own.map(|index| self.first_hint + index)
    }
}

fn is_local_read(token: &Token) -> bool {
    token.role == Role::Variable && token.text.starts_with('_')
}

fn is_block_end(token: &Token) -> bool {
    token.role == Role::Other && token.text == "}"
}

/// A block's end has the offset of the token that opens it.
fn ways(tokens: &[Token]) -> Vec<Option<usize>> {
    let mut openers = HashMap::<u32, usize>::default();
    let mut previous = Vec::new();
    let mut last = None;
    for (at, token) in tokens.iter().enumerate() {
        previous.push(last);
        if token.role == Role::Other && BLOCK_OPENERS.contains(&token.text.as_str()) {
            openers.insert(token.offset, at);
        }
        last = if is_block_end(token) { openers.get(&token.offset).copied() } else { Some(at) };
    }
    previous
}

/// Those routines, and all in `closure` that can call one.
fn leading_to(mut found: BTreeSet<RoutineId>, closure: &[RoutineId], index: &MissionIndex) -> BTreeSet<RoutineId> {
    loop {
        let count = found.len();
        for &id in closure.iter().rev() {
            if index[id].mentions.iter().any(|mention| mention.can_run && found.contains(&mention.callee)) {
                found.insert(id);
            }
        }
        if found.len() == count {
            return found;
        }
    }
}
