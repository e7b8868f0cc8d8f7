//! Runs the old and the new version of one function on the same inputs.

use smol_str::SmolStr;
use std::collections::{BTreeMap, BTreeSet};

use super::changes::{Changes, Pair, Site};
use super::coverage::ChangeCoverage;
use super::goals::{Goals, TracedRun};
use super::switched_off::DeadCode;
use super::witness::{DifferenceKind, Witness};
use super::{Job, Version, Versions};
use crate::search::{
    self, BROKEN, Budget, CallRun, Energy, Evaluation, Executor, Input, InputHints, Objective, PLAUSIBLE, Proximity,
    RARE, Settings,
};
use crate::sqf::syntax::Place;
use crate::sqf::{FaultCode, FaultKind, Step};
use crate::wasp::model::{Call, Function, Outcome};
use crate::wasp::world::{Assumption, Assumptions, World};

const WITNESSES_MAX: usize = 5;
/// A run that ends within this many steps is not merely a little quicker than one that runs out of fuel.
const BRIEF_STEPS: usize = 20_000;
/// Once a difference is known, the search ends after this many runs without news.
const PATIENCE_RUNS: u64 = 12_000;
/// Or after this many steps, if its runs are long.
const PATIENCE_STEPS: usize = 10_000_000;
const SHORT_RUN_STEPS: usize = 200;
/// A setting that is read this soon after a change can mask it.
const LINES_AFTER: u32 = 8;
const CONSTANTS_MAX: usize = 20;
const UNCHANGED_RUNS: u64 = 2_000;
const SHRINK_STEPS: usize = 5_000_000;
/// A call that has not returned by then is taken to wait for ever.
const LONG_WATCH_S: f32 = 3600.0;

#[derive(Clone, Copy)]
pub struct Effort {
    pub seed: u64,
    pub budget: Budget,
    /// Several well-shrunk witnesses are wanted. Else one rough one will do.
    pub is_thorough: bool,
}

#[derive(Default)]
pub struct Tally {
    pub runs: u64,
    /// The runs in which both versions gave an outcome, and no error ended both.
    pub compared: u64,
    /// The changes that a compared run came to.
    pub reached: BTreeSet<Site>,
    /// Those that a run came to in which the versions agreed.
    pub agreed: BTreeSet<Site>,
    pub dead_code: DeadCode,
    /// Why runs were not compared, and how many.
    pub obstacles: BTreeMap<String, u64>,
    /// Why a plausible run that went through changed code could not be followed to its end.
    pub doubt: Option<String>,
    pub witnesses: Vec<Witness>,
}

impl Tally {
    /// Takes in a search of the same function with another seed.
    pub fn absorb(&mut self, other: Tally) {
        self.runs += other.runs;
        self.compared += other.compared;
        self.reached.extend(other.reached);
        self.agreed.extend(other.agreed);
        self.dead_code.extend(&other.dead_code);
        for (obstacle, count) in other.obstacles {
            *self.obstacles.entry(obstacle).or_default() += count;
        }
        self.doubt = self.doubt.take().or(other.doubt);
        self.add_witnesses(other.witnesses);
    }

    fn add_witnesses(&mut self, witnesses: Vec<Witness>) {
        for witness in witnesses {
            match self.witnesses.iter_mut().find(|own| own.is_like(&witness)) {
                Some(own) if witness.implausibility < own.implausibility => *own = witness,
                Some(_) => {}
                None => self.witnesses.push(witness),
            }
        }
        self.witnesses.sort_by_key(|witness| witness.implausibility);
        self.witnesses.truncate(WITNESSES_MAX);
    }
}

type Line = (SmolStr, u32);

/// Differences of one kind that start at one line, with the same first error, are one finding.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Bucket {
    kind: DifferenceKind,
    line: Line,
    error: Option<Line>,
}

/// The best input so far for a bucket.
struct Candidate {
    bucket: Bucket,
    implausibility: u32,
    both_fail: bool,
    input: Input,
}

/// Both versions' runs of an input's last call.
struct Runs {
    before: World,
    of: Versions<CallRun>,
}

pub struct DiffRun<'a> {
    pair: Pair,
    changes: &'a Changes<'a>,
    hints: &'a InputHints<'a>,
    executors: &'a mut Versions<Executor>,
    effort: Effort,
    coverage: ChangeCoverage,
    goals: Goals<'a>,
    is_affected: bool,
    /// The names on the changed lines.
    changed_names: BTreeSet<SmolStr>,
    /// A line can hold several new settings, so a bucket keeps an input for each that is set.
    candidates: BTreeMap<(Bucket, Vec<SmolStr>), Candidate>,
    steps_since_news: usize,
    tally: Tally,
}

impl Objective for DiffRun<'_> {
    fn evaluate(&mut self, input: &Input, world: World) -> Evaluation {
        self.tally.runs += 1;
        let Some(runs) = self.run_both(input, world) else { return Evaluation::default() };
        let traces = self.executors.as_ref().map(Executor::steps);
        let steps = self.executors.old.work() + self.executors.new.work();
        let mut is_new = self.coverage.read(traces);
        let reached_before = self.tally.reached.len();
        match obstacle(&runs.of) {
            Some(reason) => *self.tally.obstacles.entry(reason).or_default() += 1,
            None => {
                self.tally.compared += 1;
                self.tally.reached.extend(&self.coverage.hit);
                if !self.coverage.hit.is_empty() && self.difference(&runs.of).is_none() {
                    self.tally.agreed.extend(&self.coverage.hit);
                }
            }
        }
        if self.tally.doubt.is_none() {
            self.tally.doubt = self.doubt(input, &runs.of);
        }
        is_new |= self.note_difference(input, &runs.of);
        for version in Version::BOTH {
            is_new |= self.executors[version].note_coverage(self.coverage.proximity());
        }
        is_new |= self.tally.reached.len() > reached_before;
        self.steps_since_news = if is_new { 0 } else { self.steps_since_news + steps };
        if is_new {
            Evaluation { steps, ..self.lessons(input, &runs) }
        } else {
            Evaluation { steps, ..Evaluation::default() }
        }
    }

    fn is_settled(&self, runs: u64, last_news: u64) -> bool {
        if !self.candidates.is_empty() {
            let patience = if self.effort.is_thorough { PATIENCE_RUNS } else { PATIENCE_RUNS / 100 };
            runs > last_news + patience || self.steps_since_news > PATIENCE_STEPS
        } else if !self.is_affected {
            runs >= UNCHANGED_RUNS
        } else if self.tally.compared == 0 {
            // Something that cannot be run stands in the way of every input.
            runs > last_news + PATIENCE_RUNS
        } else {
            // Only a search with no limit of the user's own may give up.
            self.effort.budget.work.is_some() && runs > 2 * last_news + 2 * PATIENCE_RUNS
        }
    }
}

impl DiffRun<'_> {
    pub(super) fn search(
        job: &Job,
        changes: &Changes<'_>,
        settings: &Settings,
        executors: &mut Versions<Executor>,
        effort: Effort,
    ) -> Tally {
        let pair = job.pair;
        executors.as_mut().map(Executor::forget_coverage);
        let name = if is_off_beat(&job.name, executors) { &changes.routines(pair).new.name } else { &job.name };
        let routines = Version::BOTH.map(|version| (changes.indexes[version], pair[version]));
        let mut hints = InputHints::new(name, &routines, settings);
        hints.allow_matches(pair.new);
        hints.focus_on(changes.names_near_changes(pair, LINES_AFTER));
        for (name, &defaults) in changes.globals.iter().take(CONSTANTS_MAX) {
            if routines.iter().any(|&(index, id)| index.closure(id).into_iter().any(|id| index[id].mentions(name))) {
                hints.note_changed_constant(name, defaults);
            }
        }
        let mut run = DiffRun {
            pair,
            changes,
            hints: &hints,
            coverage: ChangeCoverage::new(pair, changes, executors),
            goals: Goals::new(pair, changes, executors),
            executors,
            effort,
            is_affected: changes.is_affected(pair),
            changed_names: changes.names_near_changes(pair, 0),
            candidates: BTreeMap::new(),
            steps_since_news: 0,
            tally: Tally::default(),
        };
        run.tally.runs = search::search(&hints, effort.seed, effort.budget, &mut run);
        run.tally.dead_code = DeadCode::find(pair, changes, run.executors, hints.pins);
        let found = std::mem::take(&mut run.candidates).into_values().collect();
        let chosen = choose(found, if effort.is_thorough { WITNESSES_MAX + 2 } else { 1 });
        let witnesses = chosen.into_iter().filter_map(|candidate| run.witness(candidate)).collect();
        run.tally.add_witnesses(witnesses);
        run.tally
    }

    /// As in a replay, the world follows the old version through the earlier calls.
    fn run_both(&mut self, input: &Input, world: World) -> Option<Runs> {
        let before = self.executors.old.run_earlier_calls(world, input)?;
        let of = self.executors.as_mut().map(|executor| executor.run(&before, &input.call));
        Some(Runs { before, of })
    }

    fn traces(&self) -> Versions<&[Step]> {
        self.executors.as_ref().map(Executor::steps)
    }

    /// Other runs may reach the same change and agree, while its effect would show only past the stub.
    fn doubt(&self, input: &Input, runs: &Versions<CallRun>) -> Option<String> {
        let fault = runs.iter().rev().find_map(CallRun::unknown_fault)?;
        let is_one_sided = runs.iter().any(|run| run.unknown_fault().is_none());
        let matters = match self.coverage.proximity() {
            Proximity::Far => false,
            // A class that is not known is most often a string that the search made up.
            Proximity::Reached => is_one_sided || fault.code == FaultCode::UnknownCommand,
            Proximity::Infected => true,
        };
        (matters && self.hints.implausibility(input) <= PLAUSIBLE).then(|| fault.to_string())
    }

    /// Says whether the runs show a new difference, or a known one on a more plausible input.
    fn note_difference(&mut self, input: &Input, runs: &Versions<CallRun>) -> bool {
        // The two matches may have drifted apart for a change elsewhere, which is not this function's.
        if input.is_in_match() && self.coverage.hit.is_empty() {
            return false;
        }
        let Some(bucket) = self.bucket(runs) else { return false };
        let names = input.world.vars.iter().map(|(name, _)| name);
        let settings = names.filter(|&name| self.changed_names.contains(name)).take(2).cloned().collect();
        let key = (bucket.clone(), settings);
        let implausibility = self.implausibility(input, runs);
        let best = self.candidates.get(&key);
        let is_better =
            best.is_none_or(|best| (implausibility, input.size()) < (best.implausibility, best.input.size()));
        if !is_better || !input.is_replayable() {
            return false;
        }
        let is_news = best.is_none_or(|best| implausibility < best.implausibility);
        self.candidates
            .insert(key, Candidate { bucket, implausibility, both_fail: both_fail(runs), input: input.clone() });
        is_news
    }

    /// A condition may have come or gone, so both versions give hints. Of long runs, mostly the new one does.
    fn lessons(&mut self, input: &Input, runs: &Runs) -> Evaluation {
        let is_old_alone_unknown = runs.of.old.outcome.unknown.is_some() && runs.of.new.outcome.unknown.is_none();
        let takes_old = is_old_alone_unknown || self.goals.are_all_old() || self.tally.runs.is_multiple_of(6);
        let versions: &[Version] = match takes_old {
            _ if self.traces().iter().all(|steps| steps.len() < SHORT_RUN_STEPS) => &Version::BOTH,
            true => &[Version::Old],
            false => &[Version::New],
        };
        let mut hints = Vec::new();
        let mut approaches = Vec::new();
        for &version in versions {
            let clues = self.executors[version].clues(&runs.before, &input.call);
            let steps = self.executors[version].steps();
            let own = self.coverage.hints(version, steps, clues);
            let was_cut_short = runs.of[version].is_unfinished || runs.of[version].halt == Some(FaultKind::Budget);
            let run = TracedRun { steps, hints: &own, first_hint: hints.len(), was_cut_short };
            approaches.extend(self.goals.approaches(version, &run));
            hints.extend(own);
        }
        let energy = Energy {
            boost: self.coverage.boost(),
            exposure: self.coverage.exposure(),
            keeps_state: runs.of.old.keeps_state(&runs.before),
        };
        let met_goals = self.goals.take_met(&self.tally.reached);
        Evaluation { steps: 0, keep: Some((hints, energy)), approaches, met_goals }
    }

    /// An error that both versions raise is noise beside the difference.
    fn implausibility(&self, input: &Input, runs: &Versions<CallRun>) -> u32 {
        self.strangeness(input, runs) + if both_fail(runs) { RARE } else { 0 }
    }

    /// A player's code that fails without a player says little.
    fn strangeness(&self, input: &Input, runs: &Versions<CallRun>) -> u32 {
        let fails_for_lack =
            self.hints.lacks_player(input) && runs.iter().any(|run| !run.faults.is_empty() || run.is_waiting);
        self.hints.implausibility(input) + if fails_for_lack { BROKEN } else { 0 }
    }

    /// How the runs just made differ, if they do.
    fn difference(&self, runs: &Versions<CallRun>) -> Option<DifferenceKind> {
        let is_brief = |version| runs[version].halt.is_none() && self.traces()[version].len() < BRIEF_STEPS;
        match (runs.old.halt, runs.new.halt) {
            (Some(FaultKind::Budget), _) if is_brief(Version::New) => Some(DifferenceKind::HangWentAway),
            (_, Some(FaultKind::Budget)) if is_brief(Version::Old) => Some(DifferenceKind::HangAppeared),
            // A modelled function that waits for ever has no outcome to compare.
            (None | Some(FaultKind::Script(_)), Some(FaultKind::Unknown)) if runs.new.waits_longer_than(&runs.old) => {
                Some(DifferenceKind::WaitAppeared)
            }
            (Some(FaultKind::Unknown), None) if runs.old.waits_longer_than(&runs.new) => {
                Some(DifferenceKind::WaitWentAway)
            }
            (Some(_), Some(_)) => None,
            _ => runs.old.outcome.differs_from(&runs.new.outcome).then(|| DifferenceKind::between(runs)),
        }
    }

    fn divergence(&self) -> Site {
        let offset = self.changes.routines(self.pair).new.span.start;
        let start = Site { version: Version::New, routine: self.pair.new, offset };
        self.coverage.divergence(self.traces()).unwrap_or(start)
    }

    fn bucket(&self, runs: &Versions<CallRun>) -> Option<Bucket> {
        let kind = self.difference(runs)?;
        let line_of = |place: &Place| (place.file.clone(), place.line);
        let error = kind.failing_version().and_then(|version| runs[version].faults.first()?.stack.first());
        Some(Bucket { kind, line: line_of(&self.changes.place(self.divergence())), error: error.map(line_of) })
    }

    fn witness(&mut self, candidate: Candidate) -> Option<Witness> {
        let mut input = self.shrink(candidate);
        let engine = self.executors.old.engine;
        let gone_under = self.assumptions_that_hide(&input, engine);
        let before = self.executors.old.run_earlier_calls(input.world.build().ok()?, &input)?;
        // What is shown is what a replay gives, and a replay has more fuel.
        let mut runs = self.executors.as_mut().map(|executor| executor.run_patiently(&before, &input.call));
        let mut kind = self.difference(&runs)?;
        let mut site = self.divergence();
        if is_uneven(&runs) {
            let longer = Call { watch: Some(LONG_WATCH_S), ..input.call.clone() };
            let later = self.executors.as_mut().map(|executor| executor.run_patiently(&before, &longer));
            let has_ended = !is_uneven(&later) && later.iter().all(|run| run.halt != Some(FaultKind::Budget));
            match self.difference(&later) {
                _ if !has_ended => {}
                Some(DifferenceKind::AnswerChanged) if only_times_differ(&later) => {
                    kind = DifferenceKind::TimingChanged;
                    runs = later;
                    input.call = longer;
                }
                Some(later_kind) => {
                    kind = later_kind;
                    site = self.divergence();
                    runs = later;
                    input.call = longer;
                }
                None => kind = DifferenceKind::TimingChanged,
            }
        }
        Some(Witness {
            kind,
            place: self.changes.place(site),
            version: site.version,
            routine: Some(site.routine),
            implausibility: self.strangeness(&input, &runs),
            scenario: input.scenario(engine),
            behaviour: super::witness::contrast(&runs, &before),
            gone_under,
        })
    }

    /// A smaller input must stay in its bucket, and be no less plausible.
    fn shrink(&mut self, candidate: Candidate) -> Input {
        const RUN_STEPS: usize = 2_000;
        let mut steps_left = if self.effort.is_thorough { SHRINK_STEPS } else { SHRINK_STEPS / 20 };
        let mut least = candidate.implausibility;
        candidate.input.shrunk(&mut |input| {
            if steps_left == 0 || !self.hints.keeps_pins(input) {
                return false;
            }
            let Some(runs) = input.world.build().ok().and_then(|world| self.run_both(input, world)) else {
                return false;
            };
            self.coverage.read(self.executors.as_ref().map(Executor::steps));
            if input.is_in_match() && self.coverage.hit.is_empty() {
                return false;
            }
            steps_left = steps_left.saturating_sub(self.executors.old.work() + self.executors.new.work() + RUN_STEPS);
            if self.bucket(&runs.of).as_ref() != Some(&candidate.bucket) {
                return false;
            }
            let implausibility = self.implausibility(input, &runs.of);
            least = least.min(implausibility);
            implausibility == least
        })
    }

    fn assumptions_that_hide(&mut self, input: &Input, engine: Assumptions) -> Vec<Assumption> {
        let mut hiding = Vec::new();
        for assumption in engine.alternatives() {
            self.assume(engine.with(assumption));
            let runs = input.world.build().ok().and_then(|world| self.run_both(input, world));
            if runs.is_none_or(|runs| self.difference(&runs.of).is_none()) {
                hiding.push(assumption);
            }
        }
        self.assume(engine);
        hiding
    }

    fn assume(&mut self, engine: Assumptions) {
        self.executors.old.engine = engine;
        self.executors.new.engine = engine;
    }
}

/// A collector that has left its beat of 60 s cannot be asked pass by pass, but can still be watched as a script.
fn is_off_beat(name: &str, executors: &mut Versions<Executor>) -> bool {
    let pass = Call::new(Function::GroupsGC, 1.0);
    Function::named(name) == Function::GroupsGC
        && Version::BOTH.into_iter().any(|it| executors[it].run(&World::default(), &pass).outcome.unknown.is_some())
}

/// Whether both runs come to the same result and the same world in the end.
fn only_times_differ(runs: &Versions<CallRun>) -> bool {
    let untimed = runs.as_ref().map(|run| Outcome { acts: None, log: Vec::new(), ..run.outcome.clone() });
    !untimed.old.differs_from(&untimed.new)
}

fn is_uneven(runs: &Versions<CallRun>) -> bool {
    runs.old.waits_longer_than(&runs.new) || runs.new.waits_longer_than(&runs.old)
}

fn both_fail(runs: &Versions<CallRun>) -> bool {
    runs.iter().all(|run| !run.faults.is_empty())
}

/// Why the runs say nothing, if they do not.
fn obstacle(runs: &Versions<CallRun>) -> Option<String> {
    if let Some(reason) = runs.iter().rev().find_map(|run| run.outcome.unknown.clone()) {
        return Some(reason);
    }
    runs.old.halt.and(runs.new.halt)?;
    let place = runs.new.faults.last()?.stack.first()?;
    Some(format!("{place}: an error ends both versions"))
}

/// The most plausible first, and another line or kind before another error at the same.
fn choose(mut left: Vec<Candidate>, most: usize) -> Vec<Candidate> {
    let mut chosen = Vec::<Candidate>::new();
    while chosen.len() < most {
        let rank = |candidate: &Candidate| {
            let same_line = chosen.iter().filter(|own| own.bucket.line == candidate.bucket.line);
            let repetition: u32 =
                same_line.map(|own| if own.bucket.kind == candidate.bucket.kind { 3 } else { 1 }).sum();
            (candidate.implausibility + repetition, candidate.input.size())
        };
        let Some(best) = (0..left.len()).min_by_key(|&at| rank(&left[at])) else { break };
        let best = left.remove(best);
        // Beside a clean witness, an input that fails either way says nothing more about the line.
        left.retain(|other| best.both_fail || !other.both_fail || other.bucket.line != best.bucket.line);
        chosen.push(best);
    }
    chosen
}
