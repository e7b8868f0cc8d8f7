//! The inputs worth building on, and the choice of the next one.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use super::maker::Maker;
use super::{Input, Lore};
use crate::sqf::{Clue, Step};
use crate::wasp::model::Function;
use crate::wasp::world::{Rng, Value, World};

const FIRST_FRESH: u64 = 48;
/// One part in this many of the work goes to inputs that are made anew.
const FRESH_SHARE: u64 = 8;
/// A longer timer is met by an older stamp, which costs nothing.
const PASSES_MAX: f32 = 12.0;
/// A new input that is cheap to run has its comparisons probed this many times at once.
const PROBES: usize = 200;
const PROBED_WORK_MAX: u64 = 2_500;
const HANDICAP: u64 = 8;
const CORPUS_MAX: usize = 4_000;
/// What setting up one run and one entity cost, in steps.
const RUN_WORK: u64 = 400;
const ENTITY_WORK: u64 = 30;

/// A search ends at the first of these. Runs and work are the same on any machine, and time is not.
#[derive(Clone, Copy, Default)]
pub struct Budget {
    pub runs: Option<u64>,
    /// In steps of the machine.
    pub work: Option<u64>,
    pub deadline: Option<Instant>,
}

pub struct Lead {
    pub clue: Clue,
    /// It came close to what is sought.
    pub is_hot: bool,
}

impl Lead {
    /// A loop gives the same clues again and again, so a few from each spot are kept. The last ones before
    /// the end are hot, and so is each at a step that `is_hot` accepts.
    pub fn sift(steps: &[Step], clues: Vec<(usize, Clue)>, is_hot: impl Fn(usize) -> bool) -> Vec<Lead> {
        const EACH_SPOT_MAX: u32 = 6;
        const LAST: usize = 3;
        let (mut times, count) = (foldhash::HashMap::<_, u32>::default(), clues.len());
        let lead = |(number, (steps_before, clue)): (usize, (usize, Clue))| {
            let at = steps_before.checked_sub(1).filter(|&at| at < steps.len());
            let times = times.entry(at.map(|at| steps[at].spot)).or_default();
            *times += 1;
            (*times <= EACH_SPOT_MAX).then(|| Lead { clue, is_hot: number + LAST >= count || at.is_some_and(&is_hot) })
        };
        clues.into_iter().enumerate().filter_map(lead).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Merit {
    /// The input gets twice the work for each step of this.
    pub boost: u32,
    /// The higher, the more often it is mixed into others.
    pub exposure: u32,
}

struct Entry {
    input: Input,
    leads: Vec<Lead>,
    hot: Vec<usize>,
    merit: Merit,
    /// The work that its offspring have taken.
    spent: u64,
}

pub struct Search<'a> {
    maker: Maker<'a>,
    corpus: Vec<Entry>,
    parent: Option<usize>,
    /// An entry and one of its comparisons. The newest come first, on every other run.
    probes: Vec<(usize, usize)>,
    budget: Budget,
    pub runs: u64,
    work: u64,
    fresh_work: u64,
    last_work: u64,
}

impl<'a> Search<'a> {
    pub fn new(lore: &'a Lore<'a>, seed: u64, budget: Budget) -> Search<'a> {
        Search {
            maker: Maker { lore, rng: Rng::new(seed) },
            corpus: Vec::new(),
            parent: None,
            probes: Vec::new(),
            budget,
            runs: 0,
            work: 0,
            fresh_work: 0,
            last_work: 0,
        }
    }

    /// The next input and its world, until the budget is used up.
    pub fn next_input(&mut self) -> Option<(Input, World)> {
        loop {
            let Budget { runs, work, deadline } = self.budget;
            if runs.is_some_and(|most| self.runs >= most)
                || work.is_some_and(|most| self.work >= most)
                || deadline.is_some_and(|deadline| Instant::now() >= deadline)
            {
                return None;
            }
            self.runs += 1;
            let mut input = self.make();
            if let (Function::GroupsGC, Value::Number(passes)) = (input.call.function, &mut input.call.args) {
                *passes = passes.round().clamp(1.0, PASSES_MAX);
            }
            input.world.vars.overlay(self.maker.lore.pins);
            self.charge(0, &input);
            if let Some(world) = input.world.build().ok().filter(|_| is_finite(&mut input)) {
                return Some((input, world));
            }
        }
    }

    fn make(&mut self) -> Input {
        let (maker, corpus) = (&mut self.maker, &self.corpus);
        self.parent = None;
        if self.runs <= FIRST_FRESH || corpus.is_empty() || self.fresh_work * FRESH_SHARE < self.work {
            return maker.fresh();
        }
        if let Some((parent, at)) = self.probes.pop_if(|_| self.runs.is_multiple_of(2)) {
            let (leads, mut input) = (&corpus[parent].leads, corpus[parent].input.clone());
            maker.follow(&leads[at].clue, &leads[..at], &mut input);
            self.parent = Some(parent);
            return input;
        }
        // Work, not turns, is shared out, so small inputs get more turns. One that came closer gets more work.
        let rivals = (0..6).map(|_| maker.rng.below(corpus.len()));
        let parent = rivals.min_by_key(|&at| corpus[at].spent >> corpus[at].merit.boost).unwrap_or(0);
        self.parent = Some(parent);
        let (Entry { leads, hot, .. }, mut input) = (&corpus[parent], corpus[parent].input.clone());
        if maker.one_in(8) {
            // Two conditions that are hard to meet have often been met apart.
            let mate = (0..maker.pick([2, 8, 32]))
                .map(|_| maker.rng.below(corpus.len()))
                .max_by_key(|&at| corpus[at].merit.exposure)
                .unwrap_or(0);
            input.absorb(&corpus[mate].input, maker.one_in(2));
            return input;
        }
        for _ in 0..maker.pick([1, 1, 1, 2, 2, 3, 5]) {
            let lead = match maker.rng.below(8) {
                0..3 => maker.among(hot).copied(),
                3..5 => Some(maker.rng.below(leads.len())).filter(|&at| at < leads.len()),
                _ => None,
            };
            match lead {
                Some(at) => maker.follow(&leads[at].clue, &leads[..at], &mut input),
                None => maker.mutate(&mut input),
            }
        }
        input
    }

    /// Counts what the last input took.
    pub fn charge(&mut self, steps: usize, input: &Input) {
        let work = steps as u64 + RUN_WORK + ENTITY_WORK * input.size() as u64;
        (self.work, self.last_work) = (self.work + work, work);
        *self.parent.map_or(&mut self.fresh_work, |parent| &mut self.corpus[parent].spent) += work;
    }

    pub fn keep(&mut self, input: Input, leads: Vec<Lead>, merit: Merit) {
        if self.corpus.len() < CORPUS_MAX {
            let hot: Vec<usize> = (0..leads.len()).filter(|&at| leads[at].is_hot).collect();
            let last_compared = hot.iter().rev().filter(|&&at| matches!(leads[at].clue, Clue::Compared(..))).take(2);
            let probes = last_compared.cycle().take(if self.last_work <= PROBED_WORK_MAX { PROBES } else { 0 });
            self.probes.extend(probes.map(|&at| (self.corpus.len(), at)));
            // A dear input starts in debt, so that cheap ones are built on first.
            self.corpus.push(Entry { input, leads, hot, merit, spent: HANDICAP * self.last_work });
        }
    }
}

/// A replay cannot write any other number.
fn is_finite(input: &mut Input) -> bool {
    input.places().iter().all(|pos| (pos.x + pos.y + pos.z).is_finite())
        && input.leaves().iter().all(|leaf| leaf.as_number().is_none_or(f32::is_finite))
}

/// Does the jobs in order on several threads, each with a state of its own, and gives their results in order.
pub fn in_parallel<S, R: Send>(
    jobs: usize,
    threads: usize,
    start: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, usize) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let (mut state, taken) = (None, std::iter::repeat_with(|| next.fetch_add(1, Relaxed)));
        taken
            .take_while(|&job| job < jobs)
            .map(|job| (job, work(state.get_or_insert_with(&start), job)))
            .collect::<Vec<_>>()
    };
    let mut results = std::thread::scope(|scope| {
        let spawn =
            |_| std::thread::Builder::new().stack_size(crate::sqf::STACK_BYTES).spawn_scoped(scope, worker).ok();
        let others: Vec<_> = (1..threads.min(jobs)).filter_map(spawn).collect();
        let own = worker().into_iter();
        let joined =
            others.into_iter().flat_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        own.chain(joined).collect::<Vec<_>>()
    });
    results.sort_by_key(|&(job, _)| job);
    results.into_iter().map(|(_, result)| result).collect()
}
