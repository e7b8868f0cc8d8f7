//! `audit`.

use std::path::{Path, PathBuf};

use super::options::WhichMap;
use super::progress::Progress;
use super::review::{Output, Searching, read_small};
use super::{Done, Exit, Failure, files, say};
use crate::audit::{self, Baseline, Presence};
use crate::diff::{self, Comparison, Limits, Scope};
use crate::replay::words::counted;
use crate::report::audit::{Report, file_name};
use crate::search::{Settings, Survey};

/// A map's copy gets a glance, and `diff` a closer look.
const COPY_RUNS: u64 = 150;
const SHARED_FOLDER: &str = "Common\\Functions\\";

/// Find the known quirks, script errors and broken invariants that a mission has
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasp-replay audit .
  wasp-replay audit . --accept      # from now on, only new findings fail")]
pub struct Audit {
    /// A folder or REPO@REV. Without --map, a repository's other maps are compared with Chernarus too
    mission: PathBuf,
    /// The accepted findings [default: wasp-replay-baseline.json, if there is one]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Accept all that is found, and write the baseline
    #[arg(long, alias = "write-baseline")]
    accept: bool,
    /// Also report errors that may stem from a made-up world. Many are false
    #[arg(long)]
    suspicious: bool,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    output: Output,
}

impl Audit {
    pub fn run(self) -> Done {
        let path = self.baseline.as_deref().unwrap_or(Path::new(Baseline::FILE_NAME));
        let mut baseline = match path.exists() || (self.baseline.is_some() && !self.accept) {
            true => Baseline::parse(&read_small(path)?).map_err(|cause| Failure::in_file(path.display(), cause))?,
            false => Baseline::new([]),
        };
        let scripts = self.searching.which.scripts(&self.mission)?;
        let survey = Survey::of(&scripts.files, self.searching.assuming.assumptions())?;
        let settings = self.searching.settings(std::slice::from_ref(&survey))?;
        let mut audit = Progress::during("auditing", || {
            audit::audit(&scripts, &survey, &settings, self.searching.limits(), self.suspicious)
        });
        if self.accept {
            baseline = Baseline::new(audit.findings.iter().map(|finding| finding.id.clone()));
            files::write_bytes(path, (serde_json::to_string_pretty(&baseline)? + "\n").as_bytes())?;
            say(format_args!("{}: {} accepted", path.display(), counted(baseline.accepted.len(), "finding")));
        }
        for finding in &mut audit.findings {
            finding.accepted = baseline.accepted.remove(&finding.id);
            self.output.save(&file_name(finding), &finding.id, &finding.scenario)?;
        }
        let siblings = survey.files.siblings.iter().filter(|_| self.searching.which.map.is_none());
        let copies: Vec<_> = Progress::during("comparing maps", || {
            siblings.map(|map| (map.clone(), self.compare_copy(&survey, map, &settings))).collect()
        });
        let (label, stale) = (self.mission.display().to_string(), Vec::from_iter(baseline.accepted));
        let flags = format!("--with \"{label}\"{0} --against \"{label}\"", self.searching.map_flag());
        let report = Report {
            audit: &audit,
            label: &label,
            copies: &copies,
            stale: &stale,
            folder: &self.output.folder(),
            flags: &flags,
        };
        self.output.show(&report.review(), &report.json(), &survey)?;
        let knows_nothing = audit.searched == 0 && audit.quirks.iter().all(|quirk| quirk.state != Presence::Fixed);
        Ok(Exit::of(audit.findings.iter().any(|finding| !finding.accepted), knows_nothing))
    }

    fn compare_copy(&self, survey: &Survey, map: &str, settings: &Settings) -> Result<Comparison, String> {
        let files =
            WhichMap { map: Some(map.into()) }.scripts(&self.mission).map_err(|Failure(reason)| reason)?.files.clone();
        let copy = Survey::of(&files, survey.engine).map_err(|error| error.to_string())?;
        let limits = Limits { runs: Some(COPY_RUNS), time: None, ..self.searching.limits() };
        diff::compare([survey, &copy], Scope::Copies(SHARED_FOLDER), settings, limits)
    }
}
