//! The inputs worth building on, and the choice of the next one.

use super::frontier::{Approach, Frontier, GoalId, Leader};
use super::generator::InputGenerator;
use super::{Input, InputHints};
use crate::search::Choices;
use crate::sqf::Step;
use crate::wasp::model::Function;
use crate::wasp::scripts::Clue;
use crate::wasp::world::{Value, World};

/// A search opens with this many inputs that are made from nothing.
const FIRST_FRESH: u64 = 48;
/// Or with fewer, if they take this much work.
const FIRST_FRESH_WORK: u64 = 100_000;
/// After that, one part in this many of the work goes to such inputs.
const FRESH_SHARE: u64 = 8;
/// While there are goals, one part in this many goes to them.
const GOAL_SHARE: u64 = 2;
/// A longer timer is met by an older time stamp, which costs nothing.
const PASSES_MAX: f32 = 12.0;
/// A new input that is cheap to run has its last comparisons probed this many times.
const PROBES: usize = 200;
const PROBED_WORK_MAX: u64 = 2_500;
/// A new entry counts as having had this many turns, so that cheap inputs are built on before slow ones.
const HEAD_START_TURNS: u64 = 8;
const ENTRIES_MAX: usize = 4_000;
/// What setting up one run and one entity cost, in steps.
const RUN_WORK: u64 = 400;
const ENTITY_WORK: u64 = 30;

/// Something that a run read or compared, which suggests a change to its input.
pub struct Hint {
    pub clue: Clue,
    pub steps_before: usize,
    /// It came close to what is sought.
    pub is_hot: bool,
}

impl Hint {
    /// A loop gives the same clues again and again, so only a few from each spot are kept. The last ones before the
    /// end are hot, and so is each at a step that `is_hot` accepts.
    pub fn select(steps: &[Step], clues: Vec<(usize, Clue)>, is_hot: impl Fn(usize) -> bool) -> Vec<Hint> {
        const EACH_SPOT_MAX: u32 = 6;
        const LAST: usize = 3;
        let first_of_last = clues.len().saturating_sub(LAST);
        let mut counts = foldhash::HashMap::<_, u32>::default();
        let mut hints = Vec::new();
        for (number, (steps_before, clue)) in clues.into_iter().enumerate() {
            let step = steps_before.checked_sub(1).filter(|&step| step < steps.len());
            let count = counts.entry(step.map(|step| steps[step].spot)).or_default();
            *count += 1;
            if *count <= EACH_SPOT_MAX {
                hints.push(Hint { clue, steps_before, is_hot: number >= first_of_last || step.is_some_and(&is_hot) });
            }
        }
        hints
    }
}

/// How much attention a kept input gets.
#[derive(Clone, Copy)]
pub struct Energy {
    /// The input gets twice the work for each step of this.
    pub boost: u32,
    /// The higher, the more often it is mixed into others.
    pub exposure: u32,
    /// Its call changed the world, so a second call may do something else.
    pub keeps_state: bool,
}

struct CorpusEntry {
    input: Input,
    hints: Vec<Hint>,
    /// The indices of the hot hints.
    hot: Vec<usize>,
    energy: Energy,
    /// The work that the inputs made from it have taken.
    spent: u64,
}

/// A hint of an entry that is to be followed soon.
struct Probe {
    entry: usize,
    hint: usize,
}

pub struct Corpus<'a> {
    generator: InputGenerator<'a>,
    entries: Vec<CorpusEntry>,
    /// The entry that the last input was made from.
    parent: Option<usize>,
    probes: Vec<Probe>,
    pub(super) frontier: Frontier,
    /// The goal that the last input was made for.
    goal: Option<GoalId>,
    pub runs: u64,
    pub work: u64,
    fresh_work: u64,
    goal_work: u64,
    last_work: u64,
}

impl<'a> Corpus<'a> {
    pub fn new(hints: &'a InputHints<'a>, seed: u64) -> Corpus<'a> {
        Corpus {
            generator: InputGenerator { hints, choices: Choices::from_seed(seed) },
            entries: Vec::new(),
            parent: None,
            probes: Vec::new(),
            frontier: Frontier::default(),
            goal: None,
            goal_work: 0,
            runs: 0,
            work: 0,
            fresh_work: 0,
            last_work: 0,
        }
    }

    /// `None` if the input that came out is no valid world. It counts as a run all the same.
    pub fn next_input(&mut self) -> Option<(Input, World)> {
        self.runs += 1;
        let mut input = self.generate();
        if let (Function::GroupsGC, Value::Number(passes)) = (input.call.function, &mut input.call.args) {
            *passes = passes.round().clamp(1.0, PASSES_MAX);
        }
        input.world.vars.overlay(self.generator.hints.pins);
        self.charge(0, &input);
        let world = input.world.build().ok()?;
        input.is_finite().then_some((input, world))
    }

    fn generate(&mut self) -> Input {
        self.parent = None;
        self.goal = None;
        let is_opening = self.runs <= FIRST_FRESH && self.work < FIRST_FRESH_WORK;
        if is_opening || self.entries.is_empty() || self.fresh_work * FRESH_SHARE < self.work {
            return self.generator.fresh();
        }
        if self.goal_work * GOAL_SHARE < self.work
            && let Some(leader) = self.frontier.choose(&mut self.generator.choices)
        {
            return self.steer(leader);
        }
        // Probes take every other run, the newest first.
        if let Some(probe) = self.probes.pop_if(|_| self.runs.is_multiple_of(2)) {
            self.parent = Some(probe.entry);
            let entry = &self.entries[probe.entry];
            let mut input = entry.input.clone();
            self.generator.follow(&entry.hints, probe.hint, &mut input);
            return input;
        }
        let parent = self.choose_parent();
        self.parent = Some(parent);
        if self.generator.choices.one_in(8) { self.cross(parent) } else { self.mutate(parent) }
    }

    /// Changes what made the leader turn away from its goal.
    fn steer(&mut self, Leader { entry, approach }: Leader) -> Input {
        self.goal = Some(approach.goal);
        let generator = &mut self.generator;
        let CorpusEntry { input, hints, .. } = &self.entries[entry];
        let mut input = input.clone();
        for _ in 0..generator.choices.pick([1, 1, 1, 2, 2, 3]) {
            let count = approach.hints.len().max(1);
            let rank = generator.choices.below(count).min(generator.choices.below(count));
            match (generator.choices.below(8), approach.hints.get(rank)) {
                (0, _) if approach.was_cut_short => input.call.watch = generator.watch(),
                (0..6, Some(&hint)) => generator.follow(hints, hint, &mut input),
                _ => generator.mutate(&mut input),
            }
        }
        input
    }

    /// Work is shared out, and not turns, so small inputs get more turns. One that came closer gets more work.
    fn choose_parent(&mut self) -> usize {
        let rivals = (0..6).map(|_| self.generator.choices.below(self.entries.len()));
        rivals.min_by_key(|&at| self.entries[at].spent >> self.entries[at].energy.boost).unwrap_or(0)
    }

    /// Joins two inputs, since two conditions that are hard to meet together have often been met apart.
    fn cross(&mut self, parent: usize) -> Input {
        let choices = &mut self.generator.choices;
        let rivals = (0..choices.pick([2, 8, 32])).map(|_| choices.below(self.entries.len()));
        let mate = rivals.max_by_key(|&at| self.entries[at].energy.exposure).unwrap_or(0);
        let mut input = self.entries[parent].input.clone();
        input.absorb(&self.entries[mate].input, choices.one_in(2));
        input
    }

    fn mutate(&mut self, parent: usize) -> Input {
        let generator = &mut self.generator;
        let entry = &self.entries[parent];
        let mut input = entry.input.clone();
        if entry.energy.keeps_state && input.call.function == Function::Other && generator.choices.one_in(12) {
            generator.call_again(&mut input);
            return input;
        }
        for _ in 0..generator.choices.pick([1, 1, 1, 2, 2, 3, 5]) {
            let hint = match generator.choices.below(8) {
                0..3 => generator.choices.among(&entry.hot).copied(),
                3..5 if !entry.hints.is_empty() => Some(generator.choices.below(entry.hints.len())),
                _ => None,
            };
            match hint {
                Some(hint) => generator.follow(&entry.hints, hint, &mut input),
                None => generator.mutate(&mut input),
            }
        }
        input
    }

    /// Counts what the last input took.
    pub fn charge(&mut self, steps: usize, input: &Input) {
        let work = steps as u64 + RUN_WORK + ENTITY_WORK * input.size() as u64;
        self.work += work;
        self.last_work = work;
        match (self.goal, self.parent) {
            (Some(goal), _) => {
                self.goal_work += work;
                self.frontier.charge(goal, work);
            }
            (None, Some(parent)) => self.entries[parent].spent += work,
            (None, None) => self.fresh_work += work,
        }
    }

    pub fn keep(&mut self, input: Input, hints: Vec<Hint>, energy: Energy, approaches: Vec<Approach>) {
        if self.entries.len() >= ENTRIES_MAX {
            return;
        }
        for approach in approaches {
            self.frontier.add(self.entries.len(), approach);
        }
        let hot: Vec<usize> = (0..hints.len()).filter(|&at| hints[at].is_hot).collect();
        if self.last_work <= PROBED_WORK_MAX {
            let last_compared = hot.iter().rev().filter(|&&at| matches!(hints[at].clue, Clue::Compared(..))).take(2);
            let entry = self.entries.len();
            self.probes.extend(last_compared.cycle().take(PROBES).map(|&hint| Probe { entry, hint }));
        }
        self.entries.push(CorpusEntry { input, hints, hot, energy, spent: HEAD_START_TURNS * self.last_work });
    }
}
