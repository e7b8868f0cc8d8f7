//! `hunt`, `shrink` and `merge`.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use strum::VariantArray;

use super::findings::{Folder, Showing, read_ledger};
use super::options::{WhichMap, seconds, threads};
use super::progress::Progress;
use super::{Done, Exit, Failure, files, say};
use crate::hunt::{
    Campaign, CampaignEvent, Canary, Entry, Finding, Ledger, Oracle, Rank, Run, Scenario, Shard, Target,
};
use crate::log::Reader;
use crate::mission::Scripts;
use crate::model::Fixed;
use crate::report;

const DEFAULT_SECONDS: f64 = 10.0;
const INPUT_BYTES_MAX: u64 = 64 << 20;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
struct Choice {
    /// Put a small fault into fixed, to prove that the oracles can fail
    #[arg(long)]
    canary: bool,
    /// Hold this mission's own scripts to faithful: a folder or REPO@REV
    #[arg(long, alias = "mission", value_name = "MISSION", conflicts_with = "canary")]
    with: Option<PathBuf>,
    #[command(flatten)]
    which: WhichMap,
}

struct Subjects {
    canary: bool,
    mission: Option<Scripts>,
    /// The flags that a rerun needs.
    flags: String,
}

impl Choice {
    fn load(&self) -> Result<Subjects, Failure> {
        let mission = self.with.as_ref().map(|mission| self.which.scripts(mission)).transpose()?;
        let flags = [
            self.canary.then(|| " --canary".into()),
            self.with.as_ref().map(|mission| format!(" --with \"{}\"", mission.display())),
            self.which.flag(),
        ];
        Ok(Subjects { canary: self.canary, mission, flags: flags.into_iter().flatten().collect() })
    }
}

impl Subjects {
    fn oracle(&self) -> Oracle<'_> {
        Oracle {
            fixed: if self.canary { &Canary } else { &Fixed },
            mission: self.mission.as_ref().map(|scripts| scripts as _),
        }
    }

    fn entry(&self, finding: &Finding, rank: Rank) -> Entry {
        Entry::new(finding, rank, report::hunt::story(finding, self.oracle()), &self.flags)
    }

    fn keep(&self, folder: &mut Folder, finding: &Finding, rank: Rank) -> Result<(), Failure> {
        folder.add(self.entry(finding, rank), &finding.replay()?)
    }
}

/// Fuzz for divergence, and explain and shrink what turns up
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasp-replay hunt --seconds 60 --out findings
  wasp-replay hunt --runs 1000000 --seed 7 --shard 1/4 --out shard-1")]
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

/// A matrix that counts from 0 works too: shard 0 is the last.
fn shard(text: &str) -> Result<Shard, String> {
    match text.split_once('/').map(|(number, of)| (number.parse(), of.parse())) {
        Some((Ok(number), Ok(of @ 1..=Shard::OF_MAX))) if number <= of => {
            Ok(Shard { number: if number == 0 { of } else { number }, of })
        }
        _ => Err(format!("write I/N, with I from 1 to N, and N up to {}", Shard::OF_MAX)),
    }
}

fn target(text: &str) -> Result<Target, String> {
    text.parse().map_err(|_| format!("write one of: {}", crate::replay::words::joined(Target::VARIANTS, ", ")))
}

impl Hunt {
    pub fn run(self) -> Done {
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
        // Without the handler a signal still loses no finding, only the closing report.
        ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Relaxed)).ok();
        let campaign = Campaign {
            oracle: subjects.oracle(),
            target: self.target,
            seed: self.seed,
            runs: self.runs,
            time: self.seconds.or(self.runs.is_none().then(|| Duration::from_secs_f64(DEFAULT_SECONDS))),
            jobs: threads(self.jobs),
            shard: self.shard,
            stop: &IS_INTERRUPTED,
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
                    IS_INTERRUPTED.store(true, Relaxed);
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
        (folder.ledger.counts, folder.ledger.runs[0].finished) = (counts, !IS_INTERRUPTED.load(Relaxed));
        if !folder.ledger.runs[0].finished {
            say("stopped early; the findings so far are kept");
        }
        folder.coverage = subjects.mission.as_ref().map(Scripts::take_coverage);
        folder.finish(&self.showing)
    }
}

/// Turn a libFuzzer artifact or a replay into shrunk findings
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wasp-replay shrink fuzz/artifacts/collector/crash-0a1b --out findings")]
pub struct Shrink {
    /// A replay of one match, or the raw input of a cargo-fuzz target
    file: PathBuf,
    /// The target that made the artifact [default: the name of its folder, or else each]
    #[arg(long, value_parser = target)]
    target: Option<Target>,
    /// The folder to add the findings to
    #[arg(long, value_name = "DIR", default_value = "findings")]
    out: PathBuf,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    showing: Showing,
}

impl Shrink {
    pub fn run(mut self) -> Done {
        let (label, subjects) = (files::label(&self.file), self.choice.load()?);
        let mut bytes = Vec::new();
        files::open(&self.file)?
            .take(INPUT_BYTES_MAX + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| Failure::in_file(&label, error))?;
        if bytes.len() as u64 > INPUT_BYTES_MAX {
            return Err(Failure::in_file(&label, "the file is larger than 64 MiB"));
        }
        let mut findings = Vec::new();
        for scenario in self.scenarios(&bytes).map_err(|cause| Failure::in_file(&label, cause))? {
            findings.extend(subjects.oracle().findings(&scenario).map_err(|cause| Failure::in_file(&label, cause))?);
        }
        // What is shown is this file's findings alone. The folder keeps its earlier ones too.
        let earlier =
            if self.out.join(Ledger::FILE_NAME).exists() { read_ledger(&self.out)? } else { Ledger::new(Vec::new()) };
        let mut stored = Folder::create(self.out.clone(), earlier)?;
        let mut shown = Ledger::new(Vec::new());
        for finding in &findings {
            subjects.keep(&mut stored, finding, Rank::LAST)?;
            shown.add(subjects.entry(finding, Rank::LAST));
        }
        stored.save()?;
        self.showing.story = true;
        stored.show(&shown, &self.showing)
    }

    fn scenarios(&self, bytes: &[u8]) -> Result<Vec<Scenario>, String> {
        let by_folder = || self.file.parent()?.file_name()?.to_str()?.parse().ok();
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        let is_artifact = ["crash-", "timeout-", "oom-", "leak-", "slow-unit-", "minimized-from-"]
            .iter()
            .any(|it| name.starts_with(it));
        let targets = match self.target.or_else(by_folder) {
            Some(target) if self.target.is_some() || self.file.extension().is_none() => vec![target],
            _ if is_artifact => Target::VARIANTS.to_vec(),
            _ => {
                let scenario = Reader::new(bytes).and_then(Scenario::from_records);
                let scenario = scenario.map_err(|error| format!("{error} (for a cargo-fuzz input, give --target)"))?;
                return if scenario.steps.is_empty() {
                    Err("the log holds no step to shrink (for a cargo-fuzz input, give --target)".into())
                } else {
                    Ok(vec![scenario])
                };
            }
        };
        Ok(targets.into_iter().map(|target| Scenario::from_fuzz_input(target, bytes)).collect())
    }
}

/// Join the folders of several hunts or shards
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wasp-replay merge shard-1 shard-2 --out findings")]
pub struct Merge {
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The folder for the joined findings
    #[arg(long, short, value_name = "DIR", default_value = "findings")]
    out: PathBuf,
    #[command(flatten)]
    showing: Showing,
}

impl Merge {
    /// Everything is read before anything is written, so the output may be one of the inputs.
    pub fn run(self) -> Done {
        let (mut joined, mut findings) = (Ledger::new(Vec::new()), Vec::new());
        for path in &self.folders {
            let ledger = read_ledger(path)?;
            if let Some(Run { seed, shard, .. }) = ledger.runs.iter().find(|run| joined.runs.contains(run)) {
                return Err(Failure::in_file(
                    path.display(),
                    format!("shard {}/{} of seed {seed} is given twice", shard.number, shard.of),
                ));
            }
            joined.absorb(&ledger);
            for entry in ledger.findings {
                findings.push((read(&path.join(entry.file_name()))?, entry));
            }
        }
        let mut folder = Folder::create(self.out, joined)?;
        folder.gaps = folder.ledger.gaps();
        findings.into_iter().try_for_each(|(replay, entry)| folder.add(entry, &replay))?;
        folder.finish(&self.showing)
    }
}

fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    std::fs::read(path).map_err(|error| Failure::in_file(path.display(), error))
}
