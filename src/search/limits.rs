//! How long searches may take, and how they share the threads.

use rayon::iter::{ParallelBridge, ParallelIterator};
use std::time::{Duration, Instant};

/// What the user allows all searches of one command.
#[derive(Clone, Copy, Default)]
pub struct Limits {
    /// For each function.
    pub runs: Option<u64>,
    /// For all together.
    pub time: Option<Duration>,
    pub threads: usize,
    pub seed: u64,
}

/// One search ends at the first of these. Runs and work are the same on any machine, and time is not.
#[derive(Clone, Copy, Default)]
pub struct Budget {
    pub runs: Option<u64>,
    /// In steps of the VM.
    pub work: Option<u64>,
    pub deadline: Option<Instant>,
}

impl Limits {
    fn are_default(self) -> bool {
        self.runs.is_none() && self.time.is_none()
    }

    /// When all searches must have ended, if they start now.
    pub fn deadline(self, default_time: Duration) -> Option<Instant> {
        let time = if self.are_default() { default_time } else { self.time? };
        Instant::now().checked_add(time)
    }

    /// The budget of a search that starts now. `share` is its part of the work of all searches that have not started,
    /// so the time that an earlier one has left over goes to those after it.
    pub fn budget(self, deadline: Option<Instant>, share: f64, default_work: u64) -> Budget {
        if self.are_default() {
            return Budget { runs: None, work: Some(default_work), deadline };
        }
        let now = Instant::now();
        let part = (share * self.threads as f64).min(1.0);
        let deadline = deadline.map(|end| now + end.saturating_duration_since(now).mul_f64(part));
        Budget { runs: self.runs, work: None, deadline }
    }
}

/// Starts the jobs in order on several threads, each with a state of its own, and gives their results in order.
pub fn in_parallel<S, R: Send>(
    jobs: usize,
    threads: usize,
    start: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, usize) -> R + Sync,
) -> Vec<R> {
    let run = |state: &mut Option<S>, job: usize| (job, work(state.get_or_insert_with(&start), job));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.min(jobs).max(1));
    let mut results: Vec<(usize, R)> = match pool.stack_size(crate::sqf::STACK_BYTES).build() {
        Ok(pool) => pool.install(|| (0..jobs).par_bridge().map_init(|| None, run).collect()),
        // The result does not depend on how many threads the system grants.
        Err(_) => {
            let mut state = None;
            (0..jobs).map(|job| run(&mut state, job)).collect()
        }
    };
    results.sort_by_key(|&(job, _)| job);
    results.into_iter().map(|(_, result)| result).collect()
}
