//! `audit`.

use std::path::{Path, PathBuf};

use super::baseline::Accepting;
use super::options::WhichMap;
use super::progress::Progress;
use super::review::{Output, Searching};
use super::{Done, Exit, Failure, files};
use crate::audit::{self, Presence, Rerun, Retried};
use crate::diagnostic::BaselineOwner;
use crate::diff::{self, Comparison, Scope, Versions};
use crate::log::{Event, Reader, Record};
use crate::report::audit::{Report, file_name, of_rerun};
use crate::report::shell;
use crate::search::{Limits, MissionIndex, Scenario, Settings};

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
    #[command(flatten)]
    accepting: Accepting,
    /// Also report errors that may stem from a made-up world. Many are false
    #[arg(long)]
    suspicious: bool,
    /// Try only the finding that an audit saved as this replay. Exits 0 once it is fixed
    #[arg(long, value_name = "FILE", conflicts_with_all = ["accept", "baseline"])]
    rerun: Option<PathBuf>,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    output: Output,
}

impl Audit {
    pub fn run(self) -> Done {
        self.output.reserve()?;
        let mut baseline = self.accepting.read()?;
        let scripts = self.searching.which.scripts(&self.mission, &self.searching.assuming)?;
        let index = MissionIndex::of(&scripts, self.searching.assuming.assumptions())?;
        let settings = self.searching.settings(std::slice::from_ref(&index))?;
        if let Some(path) = &self.rerun {
            let rerun = read_rerun(path)?;
            let retried = rerun.run(&scripts, &index, &settings, self.searching.limits(), self.suspicious);
            let (review, json) = of_rerun(&self.mission.display().to_string(), &rerun.id, &retried);
            self.output.show(&review, &json, &index)?;
            return Ok(Exit::of(matches!(retried, Retried::StillThere(_)), matches!(retried, Retried::Unknown(_))));
        }
        let mut audit = Progress::during("auditing", || {
            audit::audit(&scripts, &index, &settings, self.searching.limits(), self.suspicious)
        });
        let ids: Vec<&str> = audit.findings.iter().map(|finding| finding.diagnostic.id.as_str()).collect();
        self.accepting.update(&mut baseline, BaselineOwner::Audit, &ids)?;
        let stale = baseline.stale(BaselineOwner::Audit, &ids);
        for finding in &mut audit.findings {
            finding.accepted = baseline.accepts(&finding.diagnostic.id);
            self.output.save(&file_name(&finding.diagnostic.id), &finding.diagnostic.id, &finding.scenario)?;
        }
        let siblings = index.files.siblings.iter().filter(|_| self.searching.which.map.is_none());
        let copies: Vec<_> = Progress::during("comparing maps", || {
            siblings.map(|map| (map.clone(), self.compare_copy(&index, map, &settings))).collect()
        });
        let label = self.mission.display().to_string();
        let report = Report {
            audit: &audit,
            label: &label,
            read: &index.files.label,
            copies: &copies,
            stale: &stale,
            folder: &self.output.folder(),
            rerun: &self.rerun_command(),
        };
        self.output.show(&report.review(), &report.json(), &index)?;
        let knows_nothing = audit.searched == 0 && audit.quirks.iter().all(|quirk| quirk.state != Presence::Fixed);
        Ok(Exit::of(audit.findings.iter().any(|finding| !finding.accepted), knows_nothing))
    }

    fn rerun_command(&self) -> String {
        let suspicious = if self.suspicious { " --suspicious" } else { "" };
        format!(
            "wasp-replay audit {}{}{suspicious} --rerun",
            shell::path(&self.mission),
            self.searching.setting_flags()
        )
    }

    fn compare_copy(&self, index: &MissionIndex, map: &str, settings: &Settings) -> Result<Comparison, String> {
        let files = WhichMap { map: Some(map.into()) }
            .scripts(&self.mission, &self.searching.assuming)
            .map_err(|Failure(reason)| reason)?;
        let copy = MissionIndex::of(&files, index.engine).map_err(|error| error.to_string())?;
        let limits = Limits { runs: Some(COPY_RUNS), time: None, ..self.searching.limits() };
        diff::compare(Versions { old: index, new: &copy }, Scope::Copies(SHARED_FOLDER), settings, limits)
    }
}

fn read_rerun(path: &Path) -> Result<Rerun, Failure> {
    let failed = |error| Failure::in_file(files::label(path), error);
    let records: Vec<Record> = Reader::new(files::open(path)?).and_then(Iterator::collect).map_err(failed)?;
    let title = match records.first().map(|record| &record.event) {
        Some(Event::Match(start)) => start.title.clone(),
        _ => String::new(),
    };
    let scenario = Scenario::from_records(records.into_iter().map(Ok)).map_err(failed)?;
    Rerun::of(&title, scenario).ok_or_else(|| Failure::in_file(files::label(path), "no audit saved this replay"))
}
