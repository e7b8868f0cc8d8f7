//! Runs the old and the new version of one function on the same inputs.

use smol_str::SmolStr;
use std::collections::{BTreeMap, BTreeSet};

use super::changes::{Changes, Pair, Site};
use super::marks::Marks;
use super::witness::{Shift, Witness};
use super::{Both, switched_off};
use crate::search::{Budget, Input, Lore, Merit, RARE, Run, Search, Settings, Subject};
use crate::sqf::FaultKind;
use crate::sqf::syntax::Place;
use crate::wasp::model::{Call, Function};
use crate::wasp::world::{World, WorldSpec};

const WITNESSES_MAX: usize = 5;
/// A run that ends within this many steps is not merely a little quicker than one that runs out of fuel.
const BRIEF_STEPS: usize = 20_000;
/// Once a difference is known, the search ends after this many runs without news.
const PATIENCE_RUNS: u64 = 12_000;
/// A setting that is read this soon after a change can mask it.
const LINES_AFTER: u32 = 8;
const UNCHANGED_RUNS: u64 = 2_000;
const SHRINK_STEPS: usize = 5_000_000;

#[derive(Default)]
pub struct Tally {
    pub runs: u64,
    /// The runs in which both versions gave an outcome, and no error ended both.
    pub compared: u64,
    /// The changes that it can lead to, less those that `--set` has switched off.
    pub needed: BTreeSet<Site>,
    pub switched_off: BTreeSet<Site>,
    pub reached: BTreeSet<Site>,
    /// Why runs were not compared, and how many.
    pub obstacles: BTreeMap<String, u64>,
    pub witnesses: Vec<Witness>,
}

/// Differences of one kind that part at one line, with the same first error, are one finding.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Bucket {
    shift: Shift,
    line: (String, u32),
    error: Option<(String, u32)>,
}

/// A line can hold several new settings, so a bucket keeps an input for each that is set.
type Key = (Bucket, Vec<SmolStr>);

struct Candidate {
    oddity: u32,
    input: Input,
}

impl Tally {
    /// Takes in a search of the same function with another seed.
    pub fn absorb(&mut self, other: Tally) {
        (self.runs, self.compared) = (self.runs + other.runs, self.compared + other.compared);
        self.reached.extend(other.reached);
        other.obstacles.into_iter().for_each(|(obstacle, count)| *self.obstacles.entry(obstacle).or_default() += count);
        for witness in other.witnesses {
            match self.witnesses.iter_mut().find(|own| own.is_like(&witness)) {
                Some(own) if witness.oddity < own.oddity => *own = witness,
                Some(_) => {}
                None => self.witnesses.push(witness),
            }
        }
        self.witnesses.sort_by_key(|witness| witness.oddity);
        self.witnesses.truncate(WITNESSES_MAX);
    }
}

pub struct Contest<'a> {
    pair: Pair,
    changes: &'a Changes<'a>,
    lore: Lore<'a>,
    subjects: &'a mut Both<Subject>,
    marks: Marks,
}

impl<'a> Contest<'a> {
    pub fn new(
        name: &str,
        pair: Pair,
        changes: &'a Changes<'a>,
        settings: &'a Settings,
        subjects: &'a mut Both<Subject>,
    ) -> Self {
        subjects.iter_mut().for_each(Subject::forget_coverage);
        // A collector that has left its beat of 60 s cannot be asked pass by pass, but can still be watched.
        let pass = Input { world: WorldSpec::default(), call: Call::new(Function::GroupsGC, 1.0) };
        let is_off_beat = Function::named(name) == Function::GroupsGC
            && subjects.iter_mut().any(|subject| subject.run(&World::default(), &pass).outcome.unknown.is_some());
        let name = if is_off_beat { &changes.surveys[1][pair[1]].name } else { name };
        let mut lore = Lore::new(name, &[0, 1].map(|side| (changes.surveys[side], pair[side])), settings);
        lore.focus_on(changes.names_near_changes(pair, LINES_AFTER));
        Contest { pair, changes, lore, marks: Marks::new(pair, changes, subjects), subjects }
    }

    /// A function that only calls what has changed gets one witness, not several.
    pub fn run(mut self, seed: u64, budget: Budget, is_thorough: bool) -> Tally {
        let (mut tally, mut found, mut last_news) = (Tally::default(), BTreeMap::<Key, Candidate>::new(), 0);
        let named = self.changes.names_near_changes(self.pair, 0);
        let (lore, is_affected) = (self.lore.clone(), self.changes.is_affected(self.pair));
        let mut search = Search::new(&lore, seed, budget);
        while let Some((input, world)) = search.next_input() {
            let runs = self.ask(&world, &input);
            let traces = [self.subjects[0].steps(), self.subjects[1].steps()];
            search.charge(traces[0].len() + traces[1].len(), &input);
            let (progress, mut is_new) = self.marks.read(traces);
            match obstacle(&runs) {
                Some(reason) => *tally.obstacles.entry(reason).or_default() += 1,
                None => {
                    tally.compared += 1;
                    tally.reached.extend(&self.marks.hit);
                }
            }
            if let Some(bucket) = self.bucket(&runs) {
                let bucket = (
                    bucket,
                    input.world.vars.iter().map(|it| it.0).filter(|&it| named.contains(it)).take(2).cloned().collect(),
                );
                let (oddity, best) = (self.oddity(&input, &runs), found.get(&bucket));
                if best.is_none_or(|best| (oddity, input.size()) < (best.oddity, best.input.size())) && input.is_whole()
                {
                    is_new |= best.is_none_or(|best| oddity < best.oddity);
                    found.insert(bucket, Candidate { oddity, input: input.clone() });
                }
            }
            if self.subjects[0].note_coverage(progress) | self.subjects[1].note_coverage(progress) | is_new {
                last_news = search.runs;
                let side = usize::from(runs[0].outcome.unknown.is_none() && !search.runs.is_multiple_of(4));
                let clues = self.subjects[side].clues(&world, &input);
                search.keep(
                    input,
                    self.marks.leads(side, self.subjects[side].steps(), clues),
                    Merit { boost: progress.boost() + self.marks.boost(), exposure: self.marks.exposure() },
                );
            }
            let patience = if is_thorough { PATIENCE_RUNS } else { PATIENCE_RUNS / 100 };
            let is_settled = match (found.is_empty(), tally.compared) {
                (false, _) => search.runs > last_news + patience,
                _ if !is_affected => search.runs >= UNCHANGED_RUNS,
                // Something that cannot be run stands in the way of every input.
                (true, 0) => search.runs > last_news + PATIENCE_RUNS,
                // Only a search with no limit of the user's own may give up.
                (true, _) => budget.work.is_some() && search.runs > 2 * last_news + 2 * PATIENCE_RUNS,
            };
            if is_settled {
                break;
            }
        }
        tally.runs = search.runs;
        (tally.needed, tally.switched_off) =
            switched_off::sort_out(self.pair, self.changes, self.subjects, self.lore.pins);
        let chosen = choose(found, if is_thorough { WITNESSES_MAX + 2 } else { 1 });
        let steps = if is_thorough { SHRINK_STEPS } else { SHRINK_STEPS / 20 };
        let witnesses =
            chosen.into_iter().filter_map(|(bucket, candidate)| self.witness(&bucket, candidate, steps)).collect();
        tally.absorb(Tally { witnesses, ..Tally::default() });
        tally
    }

    fn ask(&mut self, world: &World, input: &Input) -> Both<Run> {
        self.subjects.each_mut().map(|subject| subject.run(world, input))
    }

    /// An error that both versions raise is noise beside the difference.
    fn oddity(&self, input: &Input, runs: &Both<Run>) -> u32 {
        self.lore.oddity(input) + RARE * u32::from(runs.iter().all(|run| !run.faults.is_empty()))
    }

    fn shift(&self, runs: &Both<Run>) -> Option<Shift> {
        let is_brief = |side: usize| runs[side].halt.is_none() && self.subjects[side].steps().len() < BRIEF_STEPS;
        match runs.each_ref().map(|run| run.halt) {
            [Some(FaultKind::Budget), _] if is_brief(1) => Some(Shift::HangWentAway),
            [_, Some(FaultKind::Budget)] if is_brief(0) => Some(Shift::HangAppeared),
            [Some(_), Some(_)] => None,
            _ => runs[0].outcome.parts_from(&runs[1].outcome).then(|| Shift::between(runs)),
        }
    }

    fn parting(&self) -> Place {
        let start = || (1, self.pair[1], self.changes.surveys[1][self.pair[1]].span.start);
        let (side, id, offset) =
            self.marks.parting([self.subjects[0].steps(), self.subjects[1].steps()]).unwrap_or_else(start);
        self.changes.surveys[side][id].place(offset)
    }

    /// That of the runs just made, if they differ.
    fn bucket(&self, runs: &Both<Run>) -> Option<Bucket> {
        let (shift, line) = (self.shift(runs)?, |place: &Place| (place.file.to_string(), place.line));
        let error = shift.erring_side().and_then(|side| runs[side].faults.first()?.stack.first());
        Some(Bucket { shift, line: line(&self.parting()), error: error.map(line) })
    }

    fn witness(
        &mut self,
        bucket: &Bucket,
        Candidate { mut oddity, input }: Candidate,
        mut steps: usize,
    ) -> Option<Witness> {
        let input = input.shrunk(&mut |input| {
            let Some(world) = input.world.build().ok().filter(|_| steps > 0 && self.lore.keeps_pins(input)) else {
                return false;
            };
            let runs = self.ask(&world, input);
            steps = steps.saturating_sub(self.subjects.iter().map(|subject| subject.steps().len() + 1000).sum());
            let own = (self.bucket(&runs).as_ref() == Some(bucket)).then(|| self.oddity(input, &runs));
            own.filter(|&own| own <= oddity).inspect(|&own| oddity = own).is_some()
        });
        let (world, engine) = (input.world.build().ok()?, self.subjects[0].engine);
        let gone_under = engine.alternatives().filter(|&assumption| {
            self.subjects.iter_mut().for_each(|subject| subject.engine = engine.with(assumption));
            let runs = self.ask(&world, &input);
            self.shift(&runs).is_none()
        });
        let gone_under = gone_under.collect();
        self.subjects.iter_mut().for_each(|subject| subject.engine = engine);
        // What is shown is what a replay gives, and a replay has more fuel.
        let runs = self.subjects.each_mut().map(|subject| subject.run_patiently(&world, &input));
        let shift = self.shift(&runs)?;
        let traces = [self.subjects[0].steps(), self.subjects[1].steps()];
        let is_in_old = self.marks.parting(traces).is_some_and(|(side, ..)| side == 0);
        Some(Witness::new(
            shift,
            (self.parting(), is_in_old),
            self.lore.oddity(&input),
            input.scenario(engine),
            runs,
            gone_under,
        ))
    }
}

fn obstacle(runs: &Both<Run>) -> Option<String> {
    let unknown = runs.iter().rev().find_map(|run| run.outcome.unknown.clone());
    let error = || runs[1].faults.last()?.stack.first().filter(|_| runs.iter().all(|run| run.halt.is_some()));
    unknown.or_else(|| error().map(|place| format!("{place}: an error ends both versions")))
}

/// The most plausible first, and another line or kind before another error at the same.
fn choose(found: BTreeMap<Key, Candidate>, most: usize) -> Vec<(Bucket, Candidate)> {
    let (mut left, mut chosen) = (
        found.into_iter().map(|((bucket, _), candidate)| (bucket, candidate)).collect::<Vec<_>>(),
        Vec::<(Bucket, Candidate)>::new(),
    );
    while chosen.len() < most {
        let rank = |(bucket, candidate): &(Bucket, Candidate)| {
            let alike = chosen
                .iter()
                .map(|(own, _)| u32::from(own.line == bucket.line) * (1 + 2 * u32::from(own.shift == bucket.shift)));
            (candidate.oddity + alike.sum::<u32>(), candidate.input.size())
        };
        let Some(best) = (0..left.len()).min_by_key(|&at| rank(&left[at])) else { break };
        chosen.push(left.remove(best));
    }
    chosen
}
