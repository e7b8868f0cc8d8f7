//! What one version of a mission does differently from another.

mod changes;
mod contest;
mod marks;
mod start_up;
mod switched_off;
mod verdict;
mod witness;

pub use verdict::{Status, Verdict};
pub use witness::Witness;

use smol_str::SmolStr;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use crate::search::{Budget, Settings, Subject, Survey, in_parallel};
use changes::{Changes, Pair};
use contest::{Contest, Tally};

/// In steps of the machine. A core takes about 25 million a second.
const DEFAULT_WORK: u64 = 300_000_000;
const DEFAULT_WORK_EACH: u64 = 100_000_000;
/// Cuts a default run short on a slow machine, and only then does the result depend on the machine.
const DEFAULT_TIME: Duration = Duration::from_secs(22);
/// A function whose own code changed gets this many times the search of one that only calls it.
const OWN_CHANGE_SHARES: u32 = 10;
const THOROUGH_SHARES_MAX: u32 = 150;

/// The old version, then the new.
pub type Both<T> = [T; 2];

#[derive(Clone, Copy, Default)]
pub struct Limits {
    /// For each function.
    pub runs: Option<u64>,
    /// For all together.
    pub time: Option<Duration>,
    pub threads: usize,
    pub seed: u64,
}

impl Limits {
    pub fn are_default(self) -> bool {
        self.runs.is_none() && self.time.is_none()
    }

    /// When a search that starts now must end.
    pub fn end(self, default_time: Duration) -> Option<Instant> {
        Instant::now().checked_add(self.time.or(self.are_default().then_some(default_time))?)
    }
}

#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Everything,
    Named(&'a [String]),
    /// The functions below this folder whose own text differs.
    Copies(&'a str),
}

pub struct Comparison {
    /// Worst first.
    pub verdicts: Vec<Verdict>,
    pub notes: Vec<String>,
}

struct Job {
    /// What a call says.
    name: SmolStr,
    pair: Pair,
    shares: u32,
}

/// The error names a function that neither mission has.
pub fn compare(
    surveys: Both<&Survey>,
    scope: Scope<'_>,
    settings: &Settings,
    limits: Limits,
) -> Result<Comparison, String> {
    let changes = Changes::between(surveys, &settings.pins);
    let (mut jobs, mut verdicts, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    let job = |name, pair| Job { name, pair, shares: if changes.is_edited(pair) { OWN_CHANGE_SHARES } else { 1 } };
    if let Scope::Named(names) = scope {
        for name in names {
            match surveys.map(|survey| survey.look_up(name)) {
                [Some(old), Some(new)] => jobs.push(job(changes.call_name([old, new], Some(name)), [old, new])),
                [None, None] => return Err(format!("neither mission has a function or script named {name:?}")),
                [old, _] => {
                    let lacking = if old.is_some() { "new" } else { "old" };
                    verdicts.push(Verdict::unknown(name, format!("the {lacking} mission does not have it")));
                }
            }
        }
    } else {
        let is_wanted = |&pair: &Pair| match scope {
            Scope::Copies(folder) => changes.is_rewritten(pair) && surveys[0][pair[0]].file.starts_with(folder),
            _ => changes.is_affected(pair),
        };
        jobs.extend(changes.pairs().filter(is_wanted).map(|pair| job(changes.call_name(pair, None), pair)));
        jobs.sort_by_key(|job| std::cmp::Reverse(job.shares));
    }
    let tallies = search(&jobs, &changes, settings, limits);
    let reached: BTreeSet<_> = tallies.iter().flat_map(|tally| tally.reached.iter().copied()).collect();
    let differing: BTreeSet<_> =
        jobs.iter().zip(&tallies).filter(|(_, it)| !it.witnesses.is_empty()).map(|(job, _)| job.pair[1]).collect();
    for (job, tally) in jobs.iter().zip(tallies) {
        verdicts.push(Verdict::of(&job.name, job.pair, tally, &changes, &reached, &differing));
    }
    if let Scope::Everything = scope {
        verdicts.extend(start_up::verdicts(&changes, &mut notes));
        verdicts.extend(changes.uncompared(&jobs.iter().map(|job| job.pair).collect::<Vec<_>>(), &mut notes));
    }
    verdicts.sort_by_key(|verdict| (verdict.status, !verdict.via.is_empty()));
    Ok(Comparison { verdicts, notes })
}

fn search(jobs: &[Job], changes: &Changes<'_>, settings: &Settings, limits: Limits) -> Vec<Tally> {
    let (is_default, end) = (limits.are_default(), limits.end(DEFAULT_TIME));
    let shares_from = |first: usize| jobs[first..].iter().map(|job| job.shares).sum::<u32>();
    // With many changes there is no time, and no reader, for several witnesses each.
    let is_thorough = |job: &Job| jobs.len() == 1 || (job.shares > 1 && shares_from(0) <= THOROUGH_SHARES_MAX);
    let start = || changes.surveys.map(Subject::start);
    // Against the clock, spare threads search the same functions with other seeds.
    let lanes = if limits.time.is_some() { (limits.threads / jobs.len().max(1)).max(1) } else { 1 };
    let tallies = in_parallel(jobs.len() * lanes, limits.threads, start, |subjects, turn| {
        let (number, seed) = (turn / lanes, limits.seed ^ ((turn % lanes) as u64).rotate_right(16));
        let (job, now) = (&jobs[number], Instant::now());
        // What an earlier job has left over goes to those after it.
        let part = limits.threads as f64 * f64::from(job.shares) / f64::from(shares_from(number));
        let part = if jobs.len() <= limits.threads { 1.0 } else { part.min(1.0) };
        let own_end = |end: Instant| now + end.saturating_duration_since(now).mul_f64(part);
        let budget = Budget {
            runs: limits.runs,
            work: is_default
                .then(|| (DEFAULT_WORK * u64::from(job.shares) / u64::from(shares_from(0))).min(DEFAULT_WORK_EACH)),
            deadline: if is_default { end } else { end.map(own_end) },
        };
        Contest::new(&job.name, job.pair, changes, settings, subjects).run(seed, budget, is_thorough(job))
    });
    let mut joined = Vec::<Tally>::new();
    for (turn, tally) in tallies.into_iter().enumerate() {
        if turn % lanes == 0 { joined.push(tally) } else { joined[turn / lanes].absorb(tally) }
    }
    joined
}
