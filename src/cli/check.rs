//! `check`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::baseline::Accepting;
use super::options::Assuming;
use super::{Done, Exit, Failure, files, print, print_raw, print_styled};
use crate::check::{self, Checked, Verdict};
use crate::diagnostic::{BaselineOwner, Severity};
use crate::mission::MissionFiles;
use crate::report::{self, check::Report};
use crate::sqf::STACK_BYTES;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

/// Find the faults of a mission before it is deployed
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasp-replay check .
  wasp-replay check . --base .@origin/master   # only what is new fails
  wasp-replay check . --accept                 # from now on, only new findings fail")]
pub struct Check {
    /// A mission's folder, a repository, REPO@REV or a .pbo
    mission: PathBuf,
    /// Report only what this mission does not have too: a folder, REPO@REV or a .pbo
    #[arg(long, value_name = "MISSION", conflicts_with = "accept")]
    base: Option<PathBuf>,
    /// In a repository: the maps to check [default: Chernarus, and the copies kept in step with it]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    map: Vec<String>,
    /// Only read the code, and do not boot a simulated server
    #[arg(long)]
    no_boot: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Also show weaker findings, and those in files that nothing runs. They never fail
    #[arg(long)]
    notes: bool,
    #[command(flatten)]
    accepting: Accepting,
    #[command(flatten)]
    assuming: Assuming,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Also write the findings as Markdown, for a pull request
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Also write the findings as a page that can be searched and filtered
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the findings as SARIF, for code scanning
    #[arg(long, value_name = "FILE")]
    sarif: Option<PathBuf>,
}

impl Check {
    pub fn run(self) -> Done {
        // The parser and the analysis recurse as deep as a script nests.
        rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global()?;
        let mut baseline = self.accepting.read()?;
        for path in [&self.markdown, &self.html, &self.sarif].into_iter().flatten() {
            files::reserve(path, files::Output::Report)?;
        }
        let missions = self.open(&self.mission)?;
        let bases = self.base.as_deref().map(|base| self.open(base)).transpose()?.unwrap_or_default();
        let checked = self.check_each(&missions)?;
        let mut verdict = Verdict::new(&checked, &self.check_each(&bases)?);

        let findings = checked.iter().flat_map(|mission| &mission.findings);
        let mut ids: Vec<&str> = findings.filter(|it| it.severity != Severity::Note).map(|it| it.id.as_str()).collect();
        ids.sort_unstable();
        ids.dedup();
        self.accepting.update(&mut baseline, BaselineOwner::Check, &ids)?;
        verdict.drop_accepted(&baseline);

        self.show(&Report {
            missions: &missions,
            checked: &checked,
            base: self.base.as_ref().map(|base| base.display().to_string()),
            verdict: &verdict,
            stale: &baseline.stale(BaselineOwner::Check, &ids),
            has_booted: !self.no_boot,
            shows_notes: self.notes,
        })?;
        let fails = verdict.count(Severity::Error) > 0 || self.strict && verdict.count(Severity::Warning) > 0;
        Ok(Exit::of(fails, verdict.count(Severity::Unknown) > 0))
    }

    fn open(&self, mission: &Path) -> Result<Vec<Arc<MissionFiles>>, Failure> {
        Ok(MissionFiles::open_maps(mission, &self.map)?.into_iter().map(Arc::new).collect())
    }

    fn check_each(&self, missions: &[Arc<MissionFiles>]) -> Result<Vec<Checked>, Failure> {
        let game = self.assuming.game_config()?;
        let game = (!self.no_boot).then_some(&*game);
        let check = |mission: &Arc<MissionFiles>| match check::check(mission, self.assuming.assumptions(), game) {
            Checked { files: 0, .. } => Err(Failure::in_file(&mission.label, "there is no script to check")),
            checked => Ok(checked),
        };
        missions.iter().map(check).collect()
    }

    fn show(&self, report: &Report) -> Result<(), Failure> {
        if let Some(path) = &self.markdown {
            files::write_markdown(path, &report.markdown())?;
        }
        if let Some(path) = &self.html {
            files::write_bytes(path, report.html().as_bytes())?;
        }
        if let Some(path) = &self.sarif {
            files::write_bytes(path, report.sarif().as_bytes())?;
        }
        match self.format {
            Format::Sarif => print(&report.sarif()),
            Format::Github => print_raw(|output| output.write_all(report.annotations().as_bytes())),
            Format::Text => print_styled(&report.text()),
            Format::Json => print(&report::json(&report.json())?),
            Format::Markdown => print(&report.markdown()),
        }
    }
}
