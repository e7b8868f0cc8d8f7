//! `test`, and the invariants that `soak` checks.

mod discovery;

pub use discovery::invariants;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::options::{Assuming, Format, WhichMap, threads};
use super::{Done, Exit, Failure, files, print, print_styled, say};
use crate::mission::{MissionFiles, TestKind, is_mission_folder};
use crate::replay::words::{counted, joined};
use crate::report::testing::TestReport;
use crate::report::{self, shell};
use crate::search::{Pin, in_parallel};
use crate::soak::Mission;
use crate::testing::{self, Settings, Status, TestResult};
use discovery::TestFile;

const TIMEOUT_MINUTES: f32 = 120.0;
const HEADLESS_CLIENTS: u8 = 2;

/// Run your *.test.sqf files, each in a fresh simulated match
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasp-replay test tests --mission my.chernarus
  wasp-replay test tests --mission .@origin/master --filter income --junit tests.xml

A test is a script such as tests/income.test.sqf. It starts on the server, once the mission has booted:
  _before = MY_Funds;
  sleep 60;
  assert (MY_Funds > _before);

It can also use:
  \"player-1\" call TEST_fnc_switchTo;     continue on that machine: server, hc-1, hc-2, player-1...
  \"text\" call TEST_fnc_logged            the lines with that text that were logged since it began
  \"MY_Funds\" call TEST_fnc_broadcasts    the values of that variable that were sent since it began
  // @set MY_Income=5                    a lobby parameter or a constant, for this test alone")]
pub struct Test {
    /// Folders with *.test.sqf files, or single files
    #[arg(value_name = "DIR", default_value = ".")]
    paths: Vec<PathBuf>,
    /// A mission's folder, a repository, REPO@REV or a .pbo [default: the mission that the tests lie in, else .]
    #[arg(long, value_name = "MISSION")]
    mission: Option<PathBuf>,
    #[command(flatten)]
    which: WhichMap,
    /// Run only the tests whose path holds this text. Give it again for more
    #[arg(long, short = 'k', value_name = "TEXT")]
    filter: Vec<String>,
    /// Give a lobby parameter or a constant a value
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<Pin>,
    /// The seed of each match, unless a test has its own
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u32,
    /// Also write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Tests at once (default: all cores)
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    jobs: Option<u16>,
    #[command(flatten)]
    assuming: Assuming,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

impl Test {
    pub fn run(self) -> Done {
        let mut found = self.find_tests()?;
        let found_count = found.len();
        found.retain(|file| self.is_chosen(&file.name));
        if found.is_empty() {
            let tests = counted(found_count, "test");
            return Err(Failure(format!("--filter: of {tests}, none has {} in its path", self.filter.join(" or "))));
        }
        self.junit.iter().try_for_each(|path| files::reserve(path, files::Output::Report))?;
        let mission = self.open()?;
        let tests = self.prepare(&found, &mission)?;
        let results = self.run_all(&tests, &mission)?;
        let report =
            TestReport { mission: &mission.files.label, results: &results, filtered_out: found_count - tests.len() };
        match self.format {
            Format::Text => print_styled(&report.ending())?,
            Format::Json => print(&report::json(&report.json())?)?,
        }
        self.junit.iter().try_for_each(|path| files::write_bytes(path, report.junit().as_bytes()))?;
        Ok(Exit::of(report.count(Status::Failed) > 0, report.count(Status::Unknown) > 0))
    }

    fn find_tests(&self) -> Result<Vec<TestFile>, Failure> {
        let mut tests: Vec<TestFile> = Vec::new();
        for path in &self.paths {
            let (own, invariants): (Vec<_>, Vec<_>) =
                discovery::find(path)?.into_iter().partition(|file| file.kind != Some(TestKind::Invariant));
            if !invariants.is_empty() {
                let count = counted(invariants.len(), "invariant");
                say(format_args!("note: {count} not run here: `soak --invariants {}` checks them", shell::path(path)));
            }
            if own.is_empty() {
                return Err(Failure::in_file(path.display(), "there is no file named *.test.sqf"));
            }
            let is_new = |file: &TestFile| tests.iter().all(|known| known.path != file.path);
            tests.extend(own.into_iter().filter(is_new).collect::<Vec<_>>());
        }
        Ok(tests)
    }

    fn is_chosen(&self, name: &str) -> bool {
        let name = name.to_lowercase();
        self.filter.is_empty() || self.filter.iter().any(|text| name.contains(&text.to_lowercase().replace('\\', "/")))
    }

    fn open(&self) -> Result<Mission, Failure> {
        let first = std::path::absolute(&self.paths[0])?;
        let around = || first.ancestors().find(|folder| is_mission_folder(folder));
        let named = self.mission.as_deref().or_else(around).unwrap_or(Path::new("."));
        let files = MissionFiles::open_any(named, self.which.map.as_deref())?;
        let mission = Mission::new(Arc::new(files), &*self.assuming.game_config()?, self.assuming.assumptions());
        if !mission.launch.has_code() && mission.launch.map_error.is_none() {
            let cause = "it has no init.sqf, initJIPCompatible.sqf or init field: name a mission with --mission";
            return Err(Failure::in_file(&mission.files.label, cause));
        }
        Ok(mission)
    }

    fn prepare(&self, found: &[TestFile], mission: &Mission) -> Result<Vec<testing::Test>, Failure> {
        if let Some(pin) = self.set.iter().find(|pin| !mission.knows_name(&pin.0)) {
            return Err(Failure(format!("--set: the mission has no parameter or global named {}", pin.0)));
        }
        let defaults = Settings {
            seed: self.seed,
            headless_clients: HEADLESS_CLIENTS,
            players: 0,
            pins: self.set.clone(),
            timeout_minutes: TIMEOUT_MINUTES,
            assumptions: self.assuming.assumptions(),
        };
        let prepare = |file: &TestFile| {
            Ok(testing::Test::prepare(&file.includes(), &file.name, &file.text()?, mission, &defaults))
        };
        found.iter().map(prepare).collect()
    }

    fn run_all(&self, tests: &[testing::Test], mission: &Mission) -> Result<Vec<TestResult>, Failure> {
        let show = |text: String| if self.format == Format::Text { print_styled(&text) } else { Ok(()) };
        show(report::testing::heading(&mission.files.label, tests.len()))?;
        let threads = threads(self.jobs);
        let mut results = Vec::new();
        // In batches, so that the first results show while the rest run.
        for batch in tests.chunks(threads * 4) {
            for mut result in in_parallel(batch.len(), threads, || (), |(), index| testing::run(mission, &batch[index]))
            {
                show(report::testing::line(&result))?;
                result.finding = result.finding.map(|finding| finding.with_rerun(self.command_line(&result.name)));
                results.push(result);
            }
        }
        Ok(results)
    }

    /// The command that runs that one test again.
    fn command_line(&self, name: &str) -> String {
        let mut words = vec![format!("wasp-replay test {}", joined(self.paths.iter().map(|it| shell::path(it)), " "))];
        words.extend(self.mission.iter().map(|mission| format!("--mission {}", shell::path(mission))));
        words.extend(self.which.map.iter().map(|map| format!("--map {}", shell::quoted(map))));
        words.push(format!("--filter {}", shell::quoted(name)));
        words.extend((self.seed != 1).then(|| format!("--seed {}", self.seed)));
        let pin = |pin: &Pin| format!("--set {}", shell::quoted(&format!("{}={}", pin.0, serde_json::json!(pin.1))));
        words.extend(self.set.iter().map(pin));
        words.extend(self.assuming.assumptions().iter().map(|assumption| format!("--assume {assumption}")));
        words.extend(self.assuming.config.iter().map(|config| format!("--config {}", shell::path(config))));
        words.join(" ")
    }
}
