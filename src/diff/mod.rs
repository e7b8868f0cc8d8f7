//! What one version of a mission does differently from another.

mod changes;
mod coverage;
mod files;
mod goals;
mod run;
mod start_up;
mod switched_off;
mod verdict;
mod versions;
mod witness;

pub use verdict::{Status, Verdict};
pub use versions::{Version, Versions};
pub use witness::{DifferenceKind, Witness};

use smol_str::SmolStr;
use std::time::Duration;

use crate::search::{Executor, Limits, MissionIndex, Settings, in_parallel};
use changes::{Changes, Pair};
use run::{DiffRun, Tally};
use verdict::Evidence;

/// In steps of the VM. A core takes about 25 million a second.
const DEFAULT_WORK: u64 = 300_000_000;
const DEFAULT_WORK_EACH: u64 = 100_000_000;
/// Cuts a default run short on a slow machine, and only then does the result depend on the machine.
const DEFAULT_TIME: Duration = Duration::from_secs(22);
/// A function whose own code changed gets this many times the search of one that only calls it.
const OWN_CHANGE_SHARES: u32 = 10;
/// With more changes than this there is no time, and no reader, for several witnesses each.
const THOROUGH_SHARES_MAX: u32 = 150;

#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Everything,
    Named(&'a [String]),
    /// The functions below this folder whose own text differs.
    Copies(&'a str),
}

#[derive(Default)]
pub struct Comparison {
    /// Worst first.
    pub verdicts: Vec<Verdict>,
    pub notes: Vec<String>,
    /// Some file no longer parses. The verdicts are about such files alone, and nothing was run.
    pub has_syntax_errors: bool,
}

/// A function that is to be searched.
struct Job {
    /// The name by which it is called.
    name: SmolStr,
    pair: Pair,
    shares: u32,
}

impl Job {
    fn new(pair: Pair, asked_as: Option<&str>, changes: &Changes<'_>) -> Job {
        let shares = if changes.is_edited(pair) { OWN_CHANGE_SHARES } else { 1 };
        Job { name: changes.call_name(pair, asked_as), pair, shares }
    }
}

/// The error names a function that neither mission has.
pub fn compare(
    indexes: Versions<&MissionIndex>,
    scope: Scope<'_>,
    settings: &Settings,
    limits: Limits,
) -> Result<Comparison, String> {
    let is_whole = matches!(scope, Scope::Everything);
    if is_whole {
        // All that depends on such a file differs too, which would bury the cause.
        let verdicts = files::new_syntax_errors(indexes);
        if !verdicts.is_empty() {
            return Ok(Comparison { verdicts, notes: Vec::new(), has_syntax_errors: true });
        }
    }
    // Nearly every function reads something that such a file now sets, which would bury the cause too.
    let repaired = if is_whole { files::repaired_start_up(indexes) } else { Vec::new() };
    let changes = Changes::between(indexes, &settings.pins, !repaired.is_empty());
    let mut comparison = Comparison { verdicts: repaired, ..Comparison::default() };
    let jobs = choose_jobs(scope, &changes, &mut comparison.verdicts)?;
    if is_whole {
        comparison.verdicts.extend(files::missing_scripts(indexes));
    }
    let tallies = search(&jobs, &changes, settings, limits);
    let evidence = Evidence::gather(jobs.iter().map(|job| job.pair).zip(&tallies));
    for (job, tally) in jobs.iter().zip(tallies) {
        comparison.verdicts.push(Verdict::of(&job.name, job.pair, tally, &changes, &evidence));
    }
    if is_whole {
        let compared: Vec<Pair> = jobs.iter().map(|job| job.pair).collect();
        comparison.verdicts.extend(start_up::verdict(&changes));
        comparison.verdicts.extend(files::uncompared(&changes, &compared));
        comparison.notes.extend(start_up::notes(&changes));
        comparison.notes.extend(files::removed_routines(&changes));
    }
    comparison.verdicts.sort_by_key(|verdict| (verdict.status, !verdict.via.is_empty()));
    Ok(comparison)
}

/// A function that was asked for and is in one mission only gets its verdict at once.
fn choose_jobs(scope: Scope<'_>, changes: &Changes<'_>, verdicts: &mut Vec<Verdict>) -> Result<Vec<Job>, String> {
    let Scope::Named(names) = scope else {
        let is_wanted = |&pair: &Pair| match scope {
            Scope::Copies(folder) => changes.is_rewritten(pair) && changes.routines(pair).old.file.starts_with(folder),
            _ => changes.is_affected(pair),
        };
        let mut jobs: Vec<Job> = changes.pairs().filter(is_wanted).map(|pair| Job::new(pair, None, changes)).collect();
        jobs.sort_by_key(|job| std::cmp::Reverse(job.shares));
        return Ok(jobs);
    };
    let mut jobs = Vec::new();
    for name in names {
        let found = changes.indexes.map(|index| index.look_up(name));
        match (found.old, found.new) {
            (Some(old), Some(new)) => jobs.push(Job::new(Versions { old, new }, Some(name), changes)),
            (Some(_), None) => verdicts.push(Verdict::unknown(name, "the new mission does not have it")),
            (None, Some(_)) => verdicts.push(Verdict::unknown(name, "the old mission does not have it")),
            (None, None) => return Err(format!("neither mission has a function or script named {name:?}")),
        }
    }
    Ok(jobs)
}

/// One tally for each job.
fn search(jobs: &[Job], changes: &Changes<'_>, settings: &Settings, limits: Limits) -> Vec<Tally> {
    let deadline = limits.deadline(DEFAULT_TIME);
    let shares_from = |first: usize| jobs[first..].iter().map(|job| job.shares).sum::<u32>();
    let all_shares = shares_from(0);
    // Against the clock, spare threads search the same functions with other seeds.
    let lanes = if limits.time.is_some() { (limits.threads / jobs.len().max(1)).max(1) } else { 1 };
    let start = || changes.indexes.map(Executor::start);
    let tallies = in_parallel(jobs.len() * lanes, limits.threads, start, |executors, turn| {
        let number = turn / lanes;
        let job = &jobs[number];
        let seed = limits.seed ^ ((turn % lanes) as u64).rotate_right(16);
        let has_own_thread = jobs.len() <= limits.threads;
        let share = if has_own_thread { 1.0 } else { f64::from(job.shares) / f64::from(shares_from(number)) };
        let work = (DEFAULT_WORK * u64::from(job.shares) / u64::from(all_shares)).min(DEFAULT_WORK_EACH);
        let budget = limits.budget(deadline, share, work);
        let is_thorough = jobs.len() == 1 || (job.shares > 1 && all_shares <= THOROUGH_SHARES_MAX);
        DiffRun::search(job, changes, settings, executors, run::Effort { seed, budget, is_thorough })
    });
    let mut joined = Vec::<Tally>::new();
    for (turn, tally) in tallies.into_iter().enumerate() {
        match joined.get_mut(turn / lanes) {
            Some(first_lane) => first_lane.absorb(tally),
            None => joined.push(tally),
        }
    }
    joined
}
