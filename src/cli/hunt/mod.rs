//! `hunt`, and beside it the commands that work on its findings.

mod findings;
mod merge;
mod shrink;
mod subjects;

pub use findings::{FILE_MIB_MAX, Format, Showing};
pub use merge::Merge;
pub use shrink::Shrink;

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use strum::VariantArray;

use super::options::{seconds, shard, threads};
use super::progress::Progress;
use super::{Done, Exit, Failure, interrupt, say};
use crate::hunt::{Campaign, CampaignEvent, Ledger, Run, Shard};
use crate::search::themed::Target;
use crate::wasp::Scripts;
use findings::Folder;
use subjects::Choice;

const DEFAULT_SECONDS: f64 = 10.0;

/// Fuzz for divergence, and explain and shrink what turns up
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasp-replay hunt --seconds 60 --out findings
  wasp-replay hunt --runs 1000000 --seed 7 --shard 1/4 --out shard-1
  wasp-replay hunt --with . --base .@origin/master   # only what is new fails")]
pub struct Hunt {
    /// Stop after this long [default: 10, unless --runs is given]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Stop after this many inputs, counted over all shards
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Run only part I of N of the inputs
    #[arg(long, value_name = "I/N", value_parser = shard, default_value = "1/1")]
    shard: Shard,
    /// Only getters, collections, flags, collector or matches
    #[arg(long, value_parser = target)]
    target: Option<Target>,
    /// The folder for the findings
    #[arg(long, value_name = "DIR", default_value = "findings")]
    out: PathBuf,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    showing: Showing,
}

fn target(text: &str) -> Result<Target, String> {
    text.parse().map_err(|_| format!("write one of: {}", crate::replay::words::joined(Target::VARIANTS, ", ")))
}

impl Hunt {
    pub fn run(self) -> Done {
        self.showing.reserve()?;
        let subjects = self.choice.load()?;
        let run = Run {
            with_mission: subjects.mission.is_some(),
            seed: self.seed,
            target: self.target.map(|it| it.to_string()),
            shard: self.shard,
            finished: false,
        };
        let mut folder = Folder::create(self.out.clone(), Ledger::new(vec![run]))?;
        folder.save()?;
        let stop = interrupt::stop_flag();
        let campaign = Campaign {
            oracle: subjects.oracle(),
            target: self.target,
            seed: self.seed,
            runs: self.runs,
            time: self.seconds.or(self.runs.is_none().then(|| Duration::from_secs_f64(DEFAULT_SECONDS))),
            jobs: threads(self.jobs),
            shard: self.shard,
            stop,
        };
        let (mut progress, mut kept) = (Progress::new(), Ok(()));
        let counts = campaign.run(&mut |event| match event {
            CampaignEvent::Hit(kind, number) => folder.ledger.note_hit(kind.to_string(), number),
            CampaignEvent::Progress { inputs } => progress.show(|seconds| {
                let (rate, found, failures) =
                    (inputs as f64 / seconds, folder.ledger.findings.len(), folder.ledger.failures());
                format!(
                    "{seconds:.0} s, {inputs} inputs ({rate:.0} a second), {found} findings, {failures} unexplained"
                )
            }),
            CampaignEvent::Found(finding, rank) => {
                if let Err(failure) = subjects.keep(&mut folder, &finding, rank) {
                    stop.store(true, Relaxed);
                    kept = Err(failure);
                }
            }
            CampaignEvent::Stuck(finding, rank) => {
                let reported = subjects.keep(&mut folder, &finding, rank).and_then(|()| folder.finish(&self.showing));
                reported.err().into_iter().for_each(|Failure(message)| say(message));
                std::process::exit(Exit::Finding as i32);
            }
        });
        drop(progress);
        kept?;
        (folder.ledger.counts, folder.ledger.runs[0].finished) = (counts, !stop.load(Relaxed));
        if !folder.ledger.runs[0].finished {
            say("stopped early; the findings so far are kept");
        }
        folder.coverage = subjects.mission.as_ref().map(Scripts::take_coverage);
        folder.finish(&self.showing)
    }
}
