//! `soak`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::logs;
use super::options::{Assuming, Format, WhichMap, threads};
use super::progress::Progress;
use super::replay::Night;
use super::{Done, Exit, Failure, files, interrupt, print, print_styled, say_styled};
use crate::diagnostic::{Diagnostic, Severity, count};
use crate::mission::MissionFiles;
use crate::replay::words::joined;
use crate::replay::{Clock, Settings};
use crate::report::soak::SoakReport;
use crate::report::{self, shell};
use crate::report::{Choice, Report, Style};
use crate::search::{Pin, in_parallel};
use crate::soak::{self, Ending, Inspection, Mission, Plan, Played, Visit};
use crate::sqf::bytecode;
use crate::sqf::syntax::Source;
use crate::wasp::Map;
use crate::wasp::recorder::{self, Installation};

const MINUTES_MAX: f32 = 48.0 * 60.0;

/// Play whole simulated matches with the mission's own scripts
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasp-replay soak . --minutes 180 --seeds 8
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
    #[arg(short = 'e', long = "eval", value_name = "CODE", allow_hyphen_values = true, conflicts_with = "seeds")]
    code: Option<String>,
    /// Write each match's logs to FOLDER/seed-N
    #[arg(long, value_name = "FOLDER", default_value = "soak")]
    out: PathBuf,
    /// Also draw the matches on the map, as one page. With --record it shows every group
    #[arg(long, value_name = "FILE", conflicts_with = "code")]
    html: Option<PathBuf>,
    /// List the lines of each script that did not run
    #[arg(long)]
    coverage: bool,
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
        let mission = self.open()?;
        let plan = self.plan(&mission)?;
        if plan.inspection.is_some() {
            return self.inspect(&mission, &plan);
        }
        self.html.iter().try_for_each(|page| files::reserve(page, files::Output::Report))?;
        let mut soak = self.play_all(&mission, &plan)?;
        if let Some(path) = &self.html {
            files::write_bytes(path, self.page(&mission, &soak)?.as_bytes())?;
        }
        soak.count_unloaded_scripts(&mission);
        let findings = soak.findings(&mission);
        let folder = Some(self.out.display().to_string());
        let report = SoakReport {
            mission: &mission.files.label,
            headless_clients: self.headless,
            soak: &soak,
            findings: &findings,
            folder,
        };
        match self.format {
            Format::Json => print(&report::json(&report.json())?)?,
            Format::Text if self.coverage => print_styled(&(report::sqf::coverage(&soak.coverage) + &report.text()))?,
            Format::Text => print_styled(&report.text())?,
        }
        let has_findings = count(&findings, Severity::Error) + count(&findings, Severity::Warning) > 0;
        let was_interrupted = soak.matches.iter().any(|played| played.ending == Ending::Interrupted);
        Ok(Exit::of(has_findings, was_interrupted || count(&findings, Severity::Unknown) > 0))
    }

    fn open(&self) -> Result<Mission, Failure> {
        let files = MissionFiles::open_any(&self.mission, self.which.map.as_deref())?;
        let files = if self.record { recorder::edited(files, Installation::Recorder)? } else { files };
        Ok(Mission::new(Arc::new(files), &*self.assuming.game_config()?, self.assuming.assumptions()))
    }

    fn plan(&self, mission: &Mission) -> Result<Plan, Failure> {
        let assumptions = self.assuming.assumptions();
        if let Some(pin) = self.set.iter().find(|pin| !mission.knows_name(&pin.0)) {
            return Err(Failure(format!("--set: the mission has no parameter or global named {}", pin.0)));
        }
        let time = self.at.map_or(self.minutes * 60.0, |at| at.0 as f32);
        if time > MINUTES_MAX * 60.0 {
            return Err(Failure(format!("--at: a match lasts at most {MINUTES_MAX} minutes")));
        }
        let compile = |code: &String| bytecode::compile(Arc::new(Source::plain("(-e)", code)), assumptions.of_syntax());
        let code = self.code.as_ref().map(compile);
        if let Some(error) = code.as_ref().and_then(|code| code.error.as_ref()) {
            return Err(Failure(format!("-e: {}", error.message)));
        }
        let inspection = code.map(|code| Inspection { time, code: Arc::new(code) });
        let visits = Visit::usual(self.headless, self.players);
        let invariants = super::test::invariants(&mission.files, &self.mission, &self.invariants, assumptions)?;
        Ok(Plan { pins: self.set.clone(), inspection, invariants, ..Plan::new(self.minutes, visits, assumptions) })
    }

    fn play_all(&self, mission: &Mission, plan: &Plan) -> Result<soak::Soak, Failure> {
        let seeds: Vec<u64> = (u64::from(self.seed)..).take(self.seeds as usize).collect();
        files::create_folder(&self.out)?;
        let stop = interrupt::stop_flag();
        let progress = Progress::of_matches(seeds.len(), self.minutes * 60.0);
        let threads = threads(self.jobs);
        let mut soak = soak::Soak::default();
        // In batches, so that only a few matches' results are held at once.
        for batch in seeds.chunks(threads * 8) {
            let play = |(): &mut (), index: usize| {
                let seed = batch[index];
                let played = (!stop.load(Ordering::Relaxed) || seed == seeds[0]).then(|| {
                    soak::play(mission, plan, seed, stop, &|time| progress.add_second(seed, Clock::from(time)))
                });
                played.map(|played| self.store(played, plan)).transpose()
            };
            for played in in_parallel(batch.len(), threads, || (), play) {
                played?.into_iter().for_each(|played| soak.add(played));
            }
        }
        Ok(soak)
    }

    /// Writes the match's logs, and gives the rest of it.
    fn store(&self, mut played: Played, plan: &Plan) -> Result<Played, Failure> {
        let folder = self.folder_of(played.summary.seed);
        files::create_folder(&folder)?;
        for log in std::mem::take(&mut played.logs) {
            files::write_log_bytes(&folder.join(format!("{}.rpt", log.name)), log.text.as_bytes())?;
        }
        let command = self.command_line(played.summary.seed);
        let assumptions = joined(plan.assumptions.iter(), ", ");
        let completed = |finding: Diagnostic| finding.with_detail("assuming", &assumptions).with_rerun(&command);
        played.findings = played.findings.into_iter().map(completed).collect();
        Ok(played)
    }

    fn folder_of(&self, seed: u64) -> PathBuf {
        self.out.join(format!("seed-{seed}"))
    }

    /// The page that `replay --html` makes of the servers' logs.
    fn page(&self, mission: &Mission, soak: &soak::Soak) -> Result<String, Failure> {
        let map = Map::of(&mission.files).ok();
        let settings = Settings { map: map.as_ref(), ..Settings::default() };
        let mut report = Report::new(Style::Json, Choice::All, [settings.reference.name(), settings.variant.name()]);
        report.draw_page();
        let paths: Vec<PathBuf> =
            soak.matches.iter().map(|played| self.folder_of(played.seed).join("server.rpt")).collect();
        let night = Night::of(logs::find(&paths)?)?;
        Progress::during("drawing", || night.play(settings, &mut report))?;
        Ok(report.take_page().unwrap_or_default())
    }

    /// The command that plays that one match again.
    fn command_line(&self, seed: u64) -> String {
        let mut words =
            vec![format!("wasp-replay soak {}{}", shell::path(&self.mission), self.which.flag().unwrap_or_default())];
        words.push(format!("--seed {seed} --minutes {} --headless {}", self.minutes, self.headless));
        words.extend((self.players > 0).then(|| format!("--players {}", self.players)));
        words.extend(
            self.set
                .iter()
                .map(|pin| format!("--set {}", shell::quoted(&format!("{}={}", pin.0, serde_json::json!(pin.1))))),
        );
        words.extend(self.assuming.assumptions().iter().map(|assumption| format!("--assume {assumption}")));
        words.extend(self.assuming.config.as_deref().map(|config: &Path| format!("--config {}", shell::path(config))));
        words.extend(self.invariants.iter().map(|folder| format!("--invariants {}", shell::path(folder))));
        words.extend(self.record.then(|| "--record".to_owned()));
        words.join(" ")
    }

    /// It writes no logs, since they would replace those of the whole match.
    fn inspect(&self, mission: &Mission, plan: &Plan) -> Done {
        let played = Progress::during("playing", || {
            soak::play(mission, plan, self.seed.into(), interrupt::stop_flag(), &|_| ())
        });
        let reached = Clock::from(played.summary.seconds);
        let (value, findings): (_, Vec<Diagnostic>) = match played.inspected {
            Some(Ok(value)) => (Some(value), Vec::new()),
            Some(Err(failure)) => (None, vec![Diagnostic::from(&*failure)]),
            None => (None, played.findings),
        };
        if self.format == Format::Json {
            let mut json = report::diagnostic::json(0, &findings);
            json["matches"] = serde_json::json!([played.summary]);
            json["value"] = serde_json::json!(value);
            print(&report::json(&json)?)?;
        } else {
            say_styled(&format!(
                "{}On the server of a simulated match, at {reached}:\n",
                report::diagnostic::text(&findings)
            ));
            value.iter().try_for_each(|value| {
                print(&value.split('\n').map(|line| report::plain(line) + "\n").collect::<String>())
            })?;
        }
        Ok(Exit::of(
            count(&findings, Severity::Error) > 0,
            value.is_none() || played.summary.ending == Ending::Interrupted,
        ))
    }
}
