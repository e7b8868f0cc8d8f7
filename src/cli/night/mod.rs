//! `night`.

mod canary;
mod jobs;
mod process;
mod references;
mod summary;

pub use summary::{finish_merged, read_stored};

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use super::baseline::Accepting;
use super::hunt::Format;
use super::options::{Assuming, WhichMap, shard};
use super::soak::minutes;
use super::{Done, Exit, Failure, interrupt, progress};
use crate::diagnostic::Baseline;
use crate::hunt::Shard;
use crate::mission::History;
use crate::night::{self, Colour, Job, Part, Progress};
use crate::report::night::NightReport;
use crate::search::Pin;
use jobs::{Effort, Jobs};
use process::JobError;
use references::{Base, Subject, open_mission};

const HUNT_RUNS_EACH_SEED: u64 = 2_000;

/// Run check, diff, hunt and a chaotic soak, and fail on what is new
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasp-replay night .
  wasp-replay night . --base .@v89 --seeds 200
  wasp-replay night . --seeds 200 --shard 1/4 --out shard-1   # then: wasp-replay merge shard-1 ...

Exit codes: 0 green, 1 red, 2 bad usage or input, 3 something new could not be judged.")]
pub struct Night {
    /// A mission's folder, a repository, REPO@REV or a .pbo
    mission: PathBuf,
    #[command(flatten)]
    which: WhichMap,
    /// What this mission has too is not new [default: the last commit that is both pushed and had a green night]
    #[arg(long, value_name = "MISSION")]
    base: Option<PathBuf>,
    /// Count every finding that the baseline does not accept
    #[arg(long, conflicts_with = "base")]
    no_base: bool,
    /// Also show what has changed since this mission [default: the newest tag]
    #[arg(long, value_name = "MISSION")]
    release: Option<PathBuf>,
    #[command(flatten)]
    accepting: Accepting,
    /// Simulated matches, counted over all shards
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    seeds: u32,
    /// The length of each match, in match time
    #[arg(long, value_name = "N", default_value_t = 30.0, value_parser = minutes)]
    minutes: f32,
    /// Players in each match
    #[arg(long, value_name = "N", default_value_t = 3)]
    players: u8,
    /// Inputs for hunt, counted over all shards [default: 2,000 for each seed]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// The first match's seed, and that of diff and hunt
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// Run only part I of N, for merge to join
    #[arg(long, value_name = "I/N", value_parser = shard, default_value = "1/1")]
    shard: Shard,
    /// Give a lobby parameter or a constant a value, in soak and diff
    #[arg(long, value_name = "NAME=VALUE", value_parser = pin)]
    set: Vec<String>,
    /// Have soak check the *.invariant.sqf files of this folder too
    #[arg(long, value_name = "DIR")]
    invariants: Vec<PathBuf>,
    /// Threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    #[command(flatten)]
    assuming: Assuming,
    /// The folder for the summary, the replays and the logs
    #[arg(long, value_name = "DIR", default_value = "night")]
    out: PathBuf,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

fn pin(text: &str) -> Result<String, &'static str> {
    text.parse::<Pin>().map(|_| text.into())
}

impl Night {
    pub fn run(self) -> Done {
        let mut baseline = self.accepting.read()?;
        self.assuming.game_config()?;
        let map = self.which.map.as_deref();
        let files = open_mission(&self.mission, map)?;
        let subject = Subject { files: &files, map, history: History::of(&self.mission) };
        let earlier = read_stored(&self.out.join(night::Night::FILE_NAME), night::Night::parse)?;
        let last_green = earlier.and_then(|night| night.last_green);
        let base = self.base(&subject, last_green.as_deref())?;
        let release = self.release(&subject, &base)?;
        let jobs = self.jobs(&base, release.as_ref());

        let mut night = self.plan(&subject, &base, &jobs);
        night.last_green = last_green.or(base.commit.clone());
        let was_refused = self.run_jobs(&mut night, &jobs, &subject, &baseline)?;
        summary::accept(&night, &self.accepting, &mut baseline)?;
        let is_green = report(&night, &baseline).colour == Colour::Green;
        // One shard has seen too little, and an edit may have fixed what the commit has.
        if let Some(history) = subject.history.as_ref().ok().filter(|history| !history.is_edited)
            && is_green
            && self.shard == Shard::WHOLE
        {
            night.last_green = Some(history.commit.clone());
        }
        let report = report(&night, &baseline);
        summary::store(&night, &report, &self.out)?;
        let exit = summary::show(&report, self.format)?;
        let has_findings = night.parts.iter().any(|part| !part.findings.is_empty());
        Ok(if was_refused && !has_findings { Exit::BadInput } else { exit })
    }

    fn base(&self, subject: &Subject<'_>, last_green: Option<&str>) -> Result<Base, Failure> {
        match &self.base {
            Some(name) => subject.named_base(name),
            None if self.no_base => Ok(Base::none("--no-base")),
            None => Ok(subject.default_base(last_green)),
        }
    }

    fn release(&self, subject: &Subject<'_>, base: &Base) -> Result<Option<PathBuf>, Failure> {
        let Some(name) = &self.release else { return Ok(subject.default_release(base)) };
        subject.open(name)?;
        Ok(Some(name.clone()))
    }

    fn jobs<'a>(&'a self, base: &'a Base, release: Option<&'a PathBuf>) -> Jobs<'a> {
        let Night { seed, seeds, minutes, players, runs, .. } = *self;
        let hunt_runs = runs.unwrap_or(u64::from(seeds) * HUNT_RUNS_EACH_SEED);
        Jobs {
            mission: &self.mission,
            base: base.name.as_deref(),
            release: release.map(PathBuf::as_path),
            map: self.which.map.as_deref(),
            baseline: self.accepting.existing_path(),
            config: self.assuming.config.as_deref(),
            assumptions: self.assuming.assumptions().iter().map(|assumption| assumption.to_string()).collect(),
            pins: &self.set,
            invariants: &self.invariants,
            threads: self.jobs,
            effort: Effort { seed, seeds, minutes, players, hunt_runs, diff_runs: None, shrink_matches: None },
            shard: self.shard,
            out: &self.out,
        }
    }

    /// The night before any job has run.
    fn plan(&self, subject: &Subject<'_>, base: &Base, jobs: &Jobs<'_>) -> night::Night {
        let planned = jobs.planned();
        let mut about = vec![subject.sentence(), base.sentence.clone()];
        for (job, old) in [(Job::Diff, jobs.base), (Job::Release, jobs.release)] {
            if let Some(old) = old.filter(|_| planned.contains(&job)) {
                about.push(format!("What has changed since {} is in {}.", old.display(), jobs.page(job).display()));
            }
        }
        let version = subject.history.as_ref().map_or(&subject.files.label, |history| &history.commit);
        let run = format!("{} seeds from {} of {version} on {}", self.seeds, self.seed, subject.files.world_name);
        let parts = planned.into_iter().map(|job| Part::unfinished(job, run.clone(), jobs.shard_of(job)));
        night::Night::new(about, parts.collect())
    }

    /// Stores the night before each job, so that a kill loses no earlier one. Says whether a job refused its input.
    fn run_jobs(
        &self,
        night: &mut night::Night,
        jobs: &Jobs<'_>,
        subject: &Subject<'_>,
        baseline: &Baseline,
    ) -> Result<bool, Failure> {
        let stop = interrupt::stop_flag();
        let mut was_refused = false;
        let count = night.parts.len();
        for index in 0..count {
            summary::store(night, &report(night, baseline), &self.out)?;
            if stop.load(Relaxed) {
                break;
            }
            let part = &mut night.parts[index];
            let doing = format!("{}, job {} of {count}", part.job, index + 1);
            let ran = progress::Progress::during(&doing, || match part.job {
                Job::Canary => canary::run(jobs, subject.files, part),
                _ => jobs.run(part),
            });
            was_refused |= matches!(ran, Err(JobError::Refused(_)));
            if let Err(JobError::Refused(reason) | JobError::Broke(reason)) = ran {
                part.progress = Progress::Failed(reason);
            }
        }
        Ok(was_refused)
    }
}

/// A shard answers for its own jobs. `merge` looks for the other shards.
fn report<'a>(night: &'a night::Night, baseline: &'a Baseline) -> NightReport<'a> {
    NightReport::new(night, baseline, night.unfinished())
}
