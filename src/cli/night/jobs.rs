//! The command that each job is, and its result.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::process::{self, JobError};
use crate::hunt::{Ledger, Shard};
use crate::night::{Job, Part};
use crate::report;

/// How much the jobs try, over all shards. `None` leaves it to the command.
#[derive(Clone, Copy)]
pub struct Effort {
    pub seed: u32,
    pub seeds: u32,
    pub minutes: f32,
    pub players: u8,
    pub hunt_runs: u64,
    pub diff_runs: Option<u64>,
    pub shrink_matches: Option<u32>,
}

#[derive(Clone)]
pub struct Jobs<'a> {
    pub mission: &'a Path,
    pub base: Option<&'a Path>,
    pub release: Option<&'a Path>,
    pub map: Option<&'a str>,
    pub baseline: Option<&'a Path>,
    pub config: Option<&'a Path>,
    pub assumptions: Vec<String>,
    pub pins: &'a [String],
    pub invariants: &'a [PathBuf],
    pub threads: Option<u16>,
    pub effort: Effort,
    pub shard: Shard,
    pub out: &'a Path,
}

#[derive(Default)]
struct Arguments(Vec<OsString>);

impl Arguments {
    fn word(&mut self, word: impl AsRef<OsStr>) {
        self.0.push(word.as_ref().into());
    }

    /// Gives the flag once for each value, and so not at all for `None`.
    fn each<T: AsRef<OsStr>>(&mut self, flag: &str, values: impl IntoIterator<Item = T>) {
        for value in values {
            self.word(flag);
            self.word(value);
        }
    }

    fn one(&mut self, flag: &str, value: impl ToString) {
        self.each(flag, [value.to_string()]);
    }
}

impl Jobs<'_> {
    /// Those of this shard. The first takes the jobs that cannot be split.
    pub fn planned(&self) -> Vec<Job> {
        let is_first = self.shard.number == 1;
        let wanted = [
            (Job::Check, is_first),
            (Job::Diff, is_first && self.base.is_some()),
            (Job::Release, is_first && self.release.is_some()),
            (Job::Hunt, true),
            (Job::Soak, true),
            (Job::Canary, is_first),
        ];
        wanted.into_iter().filter(|&(_, is_wanted)| is_wanted).map(|(job, _)| job).collect()
    }

    pub fn shard_of(&self, job: Job) -> Shard {
        if matches!(job, Job::Hunt | Job::Soak) { self.shard } else { Shard::WHOLE }
    }

    /// Where the job leaves its replays or logs.
    fn folder(&self, job: Job) -> PathBuf {
        self.out.join(job.to_string())
    }

    pub fn page(&self, job: Job) -> PathBuf {
        self.folder(job).with_extension("html")
    }

    /// Fills in the part. It is not for the canary, which is several commands.
    pub fn run(&self, part: &mut Part) -> Result<(), JobError> {
        let json = process::run(&self.arguments(part.job))?;
        self.read(part, &json).map_err(|cause| JobError::Broke(format!("its report cannot be read: {cause}")))
    }

    fn read(&self, part: &mut Part, json: &str) -> Result<(), String> {
        let read = match part.job {
            Job::Check => return part.read_check(json),
            Job::Diff | Job::Release => return part.read_diff(json),
            Job::Hunt => report::hunt::parts(&Ledger::parse(json)?, &self.folder(Job::Hunt)).pop(),
            Job::Soak => Some(Part::of_soak(json)?),
            Job::Canary => None,
        };
        *part = Part { run: part.run.clone(), ..read.ok_or("it tells of no run")? };
        Ok(())
    }

    fn arguments(&self, job: Job) -> Vec<OsString> {
        let mut arguments = match job {
            Job::Check | Job::Canary => self.check(),
            Job::Diff => self.diff(job, self.base),
            Job::Release => self.diff(job, self.release),
            Job::Hunt => self.hunt(),
            Job::Soak => self.soak(),
        };
        arguments.each("--map", self.map);
        arguments.one("--format", "json");
        arguments.0
    }

    fn check(&self) -> Arguments {
        let mut arguments = Arguments::default();
        arguments.each("check", [self.mission]);
        arguments.each("--base", self.base);
        arguments.each("--baseline", self.baseline);
        self.add_engine(&mut arguments);
        arguments
    }

    fn diff(&self, job: Job, old: Option<&Path>) -> Arguments {
        let mut arguments = Arguments::default();
        arguments.each("diff", old);
        arguments.word(self.mission);
        arguments.each("--runs", self.effort.diff_runs.map(|runs| runs.to_string()));
        arguments.each("--html", [self.page(job)]);
        arguments.each("--set", self.pins);
        self.add_engine(&mut arguments);
        self.add_search(job, &mut arguments);
        arguments
    }

    fn hunt(&self) -> Arguments {
        let mut arguments = Arguments::default();
        arguments.word("hunt");
        arguments.each("--with", [self.mission]);
        arguments.each("--base", self.base);
        arguments.one("--runs", self.effort.hunt_runs);
        arguments.one("--shard", self.shard);
        self.add_search(Job::Hunt, &mut arguments);
        arguments
    }

    fn soak(&self) -> Arguments {
        let mut arguments = Arguments::default();
        arguments.each("soak", [self.mission]);
        arguments.word("--chaos");
        arguments.each("--base", self.base);
        arguments.each("--baseline", self.baseline);
        arguments.one("--seeds", self.effort.seeds);
        arguments.one("--minutes", self.effort.minutes);
        arguments.one("--players", self.effort.players);
        arguments.each("--shrink", self.effort.shrink_matches.map(|matches| matches.to_string()));
        arguments.each("--invariants", self.invariants);
        arguments.one("--shard", self.shard);
        arguments.each("--set", self.pins);
        self.add_engine(&mut arguments);
        self.add_search(Job::Soak, &mut arguments);
        arguments
    }

    fn add_engine(&self, arguments: &mut Arguments) {
        arguments.each("--config", self.config);
        arguments.each("--assume", &self.assumptions);
    }

    fn add_search(&self, job: Job, arguments: &mut Arguments) {
        arguments.one("--seed", self.effort.seed);
        arguments.each("--jobs", self.threads.map(|threads| threads.to_string()));
        arguments.each("--out", [self.folder(job)]);
    }
}
