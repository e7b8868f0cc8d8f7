//! `soak`.

mod inspect;
mod matches;
mod rerun;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::baseline::Accepting;
use super::options::{Assuming, Format, WhichMap, shard, threads};
use super::progress::Progress;
use super::{Done, Exit, Failure, files, interrupt, print, print_styled};
use crate::check;
use crate::diagnostic::{Baseline, Diagnostic, SOAK_PREFIX, Severity, count};
use crate::hunt::Shard;
use crate::mission::{MissionFiles, split_revision};
use crate::replay::Clock;
use crate::replay::words::joined;
use crate::report;
use crate::report::soak::{LeftOut, Seeds, SoakReport};
use crate::search::Pin;
use crate::soak::{self, Client, Hardship, Mission, Mix, Plan, Series};
use crate::wasp::recorder::{self, Installation};

/// What `merge` reads.
const RESULT_FILE: &str = "soak.json";
const SHRINK_MATCHES_MIN: u32 = 12;
const MINUTES_MAX: f32 = 48.0 * 60.0;

/// Play whole simulated matches with the mission's own scripts
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasp-replay soak . --minutes 180 --seeds 8
  wasp-replay soak . --chaos --players 3 --seeds 50
  wasp-replay soak . --base .@origin/master   # only what is new fails
  wasp-replay soak . --seed 3 --at 41:07 -e \"count allGroups\"")]
pub struct Soak {
    /// A mission's folder, a repository, REPO@REV or a .pbo
    mission: PathBuf,
    #[command(flatten)]
    which: WhichMap,
    /// The length of each match, in match time
    #[arg(long, value_name = "N", default_value_t = 30.0, value_parser = minutes)]
    minutes: f32,
    /// The first seed
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// Play this many matches, with seeds that count up
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    seeds: u32,
    /// The number of headless clients
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(0..=16))]
    headless: u8,
    /// The number of players. They take the sides in turn: west, east, resistance
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..=32))]
    players: u8,
    /// Draw a fresh mix of hardships for each seed, and shrink each finding to those that it needs
    #[arg(long, conflicts_with = "code")]
    chaos: bool,
    /// Play with these hardships, such as lag=400,fps=12,hc-2=0:30-12:00 (see docs/soak.md)
    #[arg(long, value_name = "WORDS", default_value = "calm", hide_default_value = true)]
    mix: Mix,
    /// Spend the time of this many more matches on shrinking [default with --chaos: half the seeds, at least 12]
    #[arg(long, value_name = "N", conflicts_with = "code")]
    shrink: Option<u32>,
    /// Play this build too, show where the matches first differ, and report only what is new
    #[arg(long, value_name = "REV|MISSION", conflicts_with_all = ["code", "accept"])]
    base: Option<PathBuf>,
    /// Also fail if a match differs from the base's in any way
    #[arg(long, requires = "base")]
    identical: bool,
    /// Play only every Nth seed, starting with the Ith. merge joins the folders of all shards
    #[arg(long, value_name = "I/N", value_parser = shard, default_value = "1/1", conflicts_with = "code")]
    shard: Shard,
    #[command(flatten)]
    accepting: Accepting,
    /// Give a lobby parameter or a constant a value
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<Pin>,
    /// Check the *.invariant.sqf files of this folder too, beside those in the mission
    #[arg(long, value_name = "DIR")]
    invariants: Vec<PathBuf>,
    /// Play with the recorder, so that replay can put every getter call and collector pass to the models
    #[arg(long)]
    record: bool,
    /// Play up to this match time, such as 41:07, and run the code of -e there
    #[arg(long, value_name = "TIME", requires = "code", conflicts_with = "seeds")]
    at: Option<Clock>,
    /// SQF to run on the server, at the time of --at or else at the end. Its value is printed
    #[arg(short = 'e', long = "eval", value_name = "CODE", allow_hyphen_values = true, conflicts_with_all = ["seeds", "accept", "baseline"])]
    code: Option<String>,
    /// Write each match's logs to FOLDER/seed-N, and the report to FOLDER/soak.json
    #[arg(long, value_name = "FOLDER", default_value = "soak")]
    out: PathBuf,
    /// Also draw the matches on the map, as one page. With --record it shows every group
    #[arg(long, value_name = "FILE", conflicts_with = "code")]
    html: Option<PathBuf>,
    /// List the lines of each script that did not run
    #[arg(long)]
    coverage: bool,
    /// Also show weaker findings, which never fail. With --base, those on edited lines are always shown
    #[arg(long)]
    notes: bool,
    /// Matches at once (default: all cores)
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    jobs: Option<u16>,
    #[command(flatten)]
    assuming: Assuming,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub fn minutes(text: &str) -> Result<f32, String> {
    let minutes = text.parse().ok().filter(|&minutes| minutes > 0.0 && minutes <= MINUTES_MAX);
    minutes.ok_or_else(|| format!("write a number of minutes above 0, and at most {MINUTES_MAX}"))
}

impl Soak {
    pub fn run(self) -> Done {
        let baseline = self.accepting.read()?;
        let mission = self.open(&self.mission)?;
        let mut base = self.base.as_deref().map(|base| self.open_base(base)).transpose()?;
        if let Some(base) = &mut base {
            // A copy of a mission has a folder of another name, which its scripts would tell of.
            base.launch.setup.mission_name = mission.launch.setup.mission_name.clone();
        }
        let assumptions = self.assuming.assumptions();
        let invariants = super::test::invariants(&mission.files, &self.mission, &self.invariants, assumptions)?;
        let series = Series {
            mission: &mission,
            base: base.as_ref(),
            edits: base.as_ref().map(|base| soak::Edits::between(&mission.files, &base.files)).unwrap_or_default(),
            plan: Plan { pins: self.set.clone(), invariants, ..Plan::new(self.minutes, Vec::new(), assumptions) },
            headless_clients: self.headless,
            players: self.players,
            threads: threads(self.jobs),
            stop: interrupt::stop_flag(),
        };
        self.check_names(&series)?;
        match &self.code {
            Some(code) => self.inspect(&series, code),
            None => self.soak(&series, baseline),
        }
    }

    fn soak(&self, series: &Series, mut baseline: Baseline) -> Done {
        self.html.iter().try_for_each(|page| files::reserve(page, files::Output::Report))?;
        files::create_folder(&self.out)?;
        // If this run is killed, the result of an earlier one must not pass for its own.
        self.store_result(&self.report(series, &soak::Soak::default(), &[]))?;
        let (mut soak, base_soak) = self.play_all(series)?;
        if let Some(path) = &self.html {
            files::write_bytes(path, self.page(series.mission, &soak)?.as_bytes())?;
        }
        soak.count_unloaded_scripts(series.mission);

        let (notes, mut findings): (Vec<_>, Vec<_>) =
            soak.findings(series.mission).into_iter().partition(|it| it.severity == Severity::Note);
        // A mission that cannot be loaded has not been tried, however old the cause.
        let left_out = match series.mission.load_errors().is_empty() {
            true => LeftOut {
                accepted: self.drop_accepted(series.mission, &mut baseline, &mut findings)?,
                in_base: drop_old(series, &soak, &base_soak, &mut findings),
            },
            false => LeftOut::default(),
        };
        let unshrunk = match self.shrink_matches(&soak) {
            0 => 0,
            matches => Progress::during("shrinking", || soak::shrink(series, &mut soak, &findings, matches)),
        };
        findings.extend(if self.notes { notes } else { soak::on_edited_lines(series, notes) });
        let findings: Vec<Diagnostic> = findings.into_iter().map(|it| self.with_rerun(it, series, &soak)).collect();

        let is_finished = !series.is_stopped();
        self.show(&SoakReport { left_out, unshrunk, is_finished, ..self.report(series, &soak, &findings) })?;
        let has_findings = count(&findings, Severity::Error) + count(&findings, Severity::Warning) > 0;
        let must_not_differ = self.identical && soak.differences().next().is_some();
        Ok(Exit::of(has_findings || must_not_differ, !is_finished || count(&findings, Severity::Unknown) > 0))
    }

    fn open(&self, mission: &Path) -> Result<Mission, Failure> {
        let files = MissionFiles::open_any(mission, self.which.map.as_deref())?;
        let files = if self.record { recorder::edited(files, Installation::Recorder)? } else { files };
        Ok(Mission::new(Arc::new(files), &*self.assuming.game_config()?, self.assuming.assumptions()))
    }

    /// What names no mission is a revision of the mission's own repository.
    fn open_base(&self, base: &Path) -> Result<Mission, Failure> {
        let text = base.to_string_lossy();
        if base.exists() || split_revision(&text).is_some() {
            return self.open(base);
        }
        let mission = self.mission.to_string_lossy();
        let revision = split_revision(&mission).filter(|_| !self.mission.exists());
        let folder = revision.map_or(self.mission.as_path(), |(folder, _)| folder);
        let opened = self.open(Path::new(&format!("{}@{text}", folder.display())));
        opened
            .map_err(|Failure(cause)| Failure(format!("--base: {text} is no folder or file, and no revision: {cause}")))
    }

    fn check_names(&self, series: &Series) -> Result<(), Failure> {
        let is_known =
            |name: &str| series.mission.knows_name(name) || series.base.is_some_and(|it| it.knows_name(name));
        if let Some(pin) = self.set.iter().find(|pin| !is_known(&pin.0)) {
            return Err(Failure(format!("--set: the mission has no parameter or global named {}", pin.0)));
        }
        for hardship in self.mix.hardships() {
            if let Some(cause) = self.why_impossible(hardship, series.mission) {
                return Err(Failure(format!("--mix: {hardship}: {cause}")));
            }
        }
        Ok(())
    }

    fn why_impossible(&self, hardship: &Hardship, mission: &Mission) -> Option<String> {
        match hardship {
            Hardship::Visits(Client::Headless(number), _) if !(1..=self.headless).contains(number) => {
                Some(format!("there is no such client, with --headless {}", self.headless))
            }
            Hardship::Visits(Client::Player(number), _) if !(1..=self.players).contains(number) => {
                Some(format!("there is no such client, with --players {}", self.players))
            }
            Hardship::Lobby(name, value) => match mission.lobby_values(name) {
                values if values.contains(value) => None,
                values if values.is_empty() => Some("this is neither a hardship nor a lobby parameter".into()),
                values => Some(format!("the lobby offers only {}. --set gives any value", joined(values, ", "))),
            },
            _ => None,
        }
    }

    /// What a comment or `check` has accepted is accepted here too. Says how many it took out.
    fn drop_accepted(
        &self,
        mission: &Mission,
        baseline: &mut Baseline,
        findings: &mut Vec<Diagnostic>,
    ) -> Result<usize, Failure> {
        let found = findings.len();
        let own_id = |finding: &Diagnostic| format!("{SOAK_PREFIX}{}", finding.id);
        check::drop_accepted(&mission.files, findings);
        self.accepting.extend(baseline, findings.iter().map(own_id).collect())?;
        findings.retain(|finding| !baseline.accepts(&own_id(finding)) && !baseline.accepts(&finding.id));
        Ok(found - findings.len())
    }

    fn shrink_matches(&self, soak: &soak::Soak) -> u32 {
        let usual = (soak.matches.len() as u32 / 2).max(SHRINK_MATCHES_MIN);
        self.shrink.unwrap_or(if self.chaos { usual } else { 0 })
    }

    fn report<'a>(&self, series: &'a Series, soak: &'a soak::Soak, findings: &'a [Diagnostic]) -> SoakReport<'a> {
        SoakReport {
            series,
            soak,
            findings,
            left_out: LeftOut::default(),
            unshrunk: 0,
            seeds: Seeds { first: self.seed, count: self.seeds, shard: self.shard },
            is_finished: false,
            folder: self.out.display().to_string(),
        }
    }

    fn store_result(&self, report: &SoakReport) -> Result<(), Failure> {
        let is_ours = |old: &str| {
            serde_json::from_str::<serde_json::Value>(old).is_ok_and(|old| old["summary"]["simulated"] == true)
        };
        files::write_own(&self.out.join(RESULT_FILE), report::json(&report.json())?.as_bytes(), is_ours)
    }

    fn show(&self, report: &SoakReport) -> Result<(), Failure> {
        self.store_result(report)?;
        match self.format {
            Format::Json => print(&report::json(&report.json())?),
            Format::Text if self.coverage => {
                print_styled(&(report::sqf::coverage(&report.soak.coverage) + &report.text()))
            }
            Format::Text => print_styled(&report.text()),
        }
    }
}

/// Says how many of the findings the base has too.
fn drop_old(series: &Series, soak: &soak::Soak, base_soak: &soak::Soak, findings: &mut Vec<Diagnostic>) -> usize {
    let Some(base) = series.base else { return 0 };
    let found = findings.len();
    let in_base = base_soak.findings(base);
    *findings = Progress::during("telling new from old", || soak::new_findings(series, base, soak, findings, &in_base));
    found - findings.len()
}
