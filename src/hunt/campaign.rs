//! Runs numbered inputs on several threads.
//!
//! Input `n` depends on the seed and `n` alone, and each bucket keeps its best-ranked input. So the
//! result is the same on any number of threads, and the same from merged shards.

use enumset::EnumSet;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::oracle::Check;
use super::stats::Stats;
use super::{Counterexample, Counts, Kind, Oracle};
use crate::search::Scenario;
use crate::search::themed::{Target, Wildness, generate, nth_small, random_bytes};
use crate::wasp::model::Quirks;
use crate::wasp::world::Rng;

const BATCH: u64 = 64;
const TICK: Duration = Duration::from_millis(250);
/// An input takes well under a millisecond, and shrinking one a few seconds at worst.
const STUCK_AFTER: Duration = Duration::from_secs(120);
/// One input in this many comes from the small spaces, until those are used up.
const SMALL_EVERY: u64 = 7;
const SMALL_CASES_MAX: u64 = 20_000;
/// The slower checks run on one input in this many. The numbers share no factor with a likely count of shards.
const SAMPLED: [(Check, u64); 3] = [(Check::Invariants, 11), (Check::Hiding, 13), (Check::Determinism, 4099)];

/// Part `number` of `of`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Shard {
    pub number: u32,
    pub of: u32,
}

impl Shard {
    pub const OF_MAX: u32 = 4096;
    pub const WHOLE: Shard = Shard { number: 1, of: 1 };

    /// For one that was read from a file.
    pub fn check(self) -> Result<(), String> {
        let exists = (1..=self.of).contains(&self.number) && self.of <= Shard::OF_MAX;
        if exists { Ok(()) } else { Err(format!("there is no shard {self}")) }
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

/// Lower is better: the tamest input, then the earliest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Rank(Wildness, u64);

impl Rank {
    /// For a finding that no hunt made.
    pub const LAST: Rank = Rank(Wildness::OtherEngine, u32::MAX as u64);
}

pub struct Campaign<'a> {
    pub oracle: Oracle<'a>,
    pub target: Option<Target>,
    pub seed: u64,
    /// The inputs of all shards together.
    pub runs: Option<u64>,
    pub time: Option<Duration>,
    pub jobs: usize,
    pub shard: Shard,
    pub stop: &'a AtomicBool,
}

pub enum Event {
    /// A new bucket, or a better input for a known one.
    Found(Box<Counterexample>, Rank),
    /// A bucket was hit by this input, perhaps earlier than was known.
    Hit(Kind, u64),
    Progress {
        inputs: u64,
    },
    /// The thread cannot be stopped, so the listener must end the process.
    Stuck(Box<Counterexample>, Rank),
}

struct Shared {
    next_batch: AtomicU64,
    inputs: AtomicU64,
    deadline: Option<Instant>,
    best: Mutex<BTreeMap<Kind, Rank>>,
}

const IDLE: u64 = u64::MAX;

impl Campaign<'_> {
    pub(super) fn input(&self, number: u64) -> (Scenario, Wildness, EnumSet<Check>) {
        let is_small =
            self.target.is_none() && number.is_multiple_of(SMALL_EVERY) && number / SMALL_EVERY < SMALL_CASES_MAX;
        if let Some(scenario) = is_small.then(|| nth_small(number / SMALL_EVERY)).flatten() {
            return (scenario, Wildness::Broken, EnumSet::all() - Check::Determinism - Check::Hiding);
        }
        let bytes = random_bytes(&mut Rng::new(Rng::new(self.seed).bits() ^ number));
        let (scenario, wildness) = generate(self.target, &bytes);
        let skipped: EnumSet<Check> =
            SAMPLED.into_iter().filter(|(_, every)| number % every != 1).map(|(check, _)| check).collect();
        (scenario, wildness, !skipped)
    }

    /// The listener is called on this thread.
    pub fn run(&self, listener: &mut dyn FnMut(Event)) -> Counts {
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        let shared = Shared { next_batch: 0.into(), inputs: 0.into(), deadline, best: Mutex::default() };
        let busy_with: Vec<AtomicU64> = (0..self.jobs).map(|_| IDLE.into()).collect();
        let (sender, events) = mpsc::channel();
        std::thread::scope(|scope| {
            let start = |busy_with| {
                let (sender, shared) = (sender.clone(), &shared);
                let thread = std::thread::Builder::new().stack_size(crate::sqf::STACK_BYTES);
                thread.spawn_scoped(scope, move || self.work(shared, busy_with, &sender))
            };
            // The result does not depend on how many threads the system grants.
            let workers: Vec<_> = busy_with.iter().map(start).map_while(Result::ok).collect();
            drop(sender);
            let mut since = vec![(IDLE, Instant::now()); self.jobs];
            loop {
                match events.recv_timeout(TICK) {
                    Ok(event) => listener(event),
                    Err(RecvTimeoutError::Disconnected) => break,
                    Err(RecvTimeoutError::Timeout) => listener(Event::Progress { inputs: shared.inputs.load(Relaxed) }),
                }
                for (number, last) in busy_with.iter().map(|number| number.load(Relaxed)).zip(&mut since) {
                    if number != last.0 {
                        *last = (number, Instant::now());
                    } else if number != IDLE && last.1.elapsed() > STUCK_AFTER {
                        listener(self.stuck(number));
                    }
                }
            }
            let mut counts = Counts::default();
            for worker in workers {
                counts.add(&worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).counts());
            }
            counts
        })
    }

    fn stuck(&self, number: u64) -> Event {
        let (scenario, wildness, _) = self.input(number);
        let detail = vec![format!("This input ran for over {} s, and is not shrunk.", STUCK_AFTER.as_secs())];
        Event::Stuck(
            Box::new(Counterexample { kind: Kind::Timeout, scenario, detail, gone_under: Vec::new() }),
            Rank(wildness, number),
        )
    }

    fn work(&self, shared: &Shared, busy_with: &AtomicU64, sender: &Sender<Event>) -> Stats {
        let mut stats = Stats::new();
        // A thread's inputs only rise, so a quirk that it has seen in a tamer or equal input cannot rank better.
        let mut known = [Quirks::empty(); Wildness::OtherEngine as usize + 1];
        let mut hit = std::collections::BTreeSet::new();
        while !self.stop.load(Relaxed) && shared.deadline.is_none_or(|deadline| Instant::now() < deadline) {
            let first = shared.next_batch.fetch_add(BATCH, Relaxed);
            let numbers =
                (first..first + BATCH).map(|nth| nth * u64::from(self.shard.of) + u64::from(self.shard.number - 1));
            let before = stats.inputs;
            for number in numbers.take_while(|&number| self.runs.is_none_or(|runs| number < runs)) {
                busy_with.store(number, Relaxed);
                let (scenario, wildness, checks) = self.input(number);
                for detection in self.oracle.examine(&scenario, checks, known[wildness as usize], &mut stats) {
                    if let Kind::Explained(cause) = detection.kind
                        && cause.0.len() == 1
                    {
                        known[wildness as usize..].iter_mut().for_each(|known| *known |= cause.0);
                    }
                    if !hit.contains(&detection.kind) {
                        hit.insert(detection.kind.clone());
                        sender.send(Event::Hit(detection.kind.clone(), number)).ok();
                    }
                    if shared.is_best(&detection.kind, Rank(wildness, number)) {
                        sender
                            .send(Event::Found(
                                Box::new(self.oracle.shrunk(&scenario, detection)),
                                Rank(wildness, number),
                            ))
                            .ok();
                    }
                }
            }
            if stats.inputs == before {
                break;
            }
            shared.inputs.fetch_add(stats.inputs - before, Relaxed);
        }
        busy_with.store(IDLE, Relaxed);
        stats
    }
}

impl Shared {
    fn is_best(&self, kind: &Kind, rank: Rank) -> bool {
        let mut best = self.best.lock().unwrap_or_else(PoisonError::into_inner);
        let is_best = best.get(kind).is_none_or(|&known| rank < known);
        if is_best {
            best.insert(kind.clone(), rank);
        }
        is_best
    }
}
