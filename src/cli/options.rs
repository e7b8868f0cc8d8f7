//! The options that several commands share.

use clap::{Args, ValueEnum};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::{Failure, files, say};
use crate::engine::GameConfig;
use crate::hunt::Shard;
use crate::mission::{MissionFiles, Surroundings};
use crate::report::shell;
use crate::sqf::config::{CONFIG_BYTES_MAX, Config};
use crate::wasp::model::{Faithful, Fixed, Implementation, Quirk, Quirks};
use crate::wasp::world::{Assumption, Assumptions};
use crate::wasp::{Map, Scripts};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Args)]
pub struct WhichMap {
    /// In a repository: the map (default chernarus), or a mission's folder from its root
    #[arg(long, value_name = "NAME")]
    pub map: Option<String>,
}

#[derive(Args)]
pub struct MissionMap {
    /// Take towns and camps from this mission: a folder, a mission.sqm or REPO@REV
    #[arg(long, value_name = "MISSION")]
    pub mission: Option<PathBuf>,
    #[command(flatten)]
    pub which: WhichMap,
}

impl MissionMap {
    pub fn load(&self) -> Result<Option<Map>, Failure> {
        let Some(mission) = &self.mission else { return Ok(None) };
        Ok(Some(Map::of(&self.which.open(mission)?)?))
    }
}

#[derive(Args, Default)]
pub struct Assuming {
    /// Take another reading of a disputed engine rule, such as nil=error (see docs/assumptions.md)
    #[arg(long, value_name = "RULE=READING", value_delimiter = ',')]
    assume: Vec<Assumption>,
    /// The game's classes as config text, such as a dump of configFile, in place of our small table
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    #[arg(skip)]
    game: OnceLock<Arc<GameConfig>>,
}

impl Assuming {
    pub fn assumptions(&self) -> Assumptions {
        self.assume.iter().copied().collect()
    }

    pub fn game_config(&self) -> Result<Arc<GameConfig>, Failure> {
        let Some(path) = &self.config else { return Ok(GameConfig::built_in()) };
        if let Some(game) = self.game.get() {
            return Ok(game.clone());
        }
        let bytes = files::read(path, (CONFIG_BYTES_MAX >> 20) as u64)?;
        let includes = Surroundings::in_folder(path.parent().unwrap_or(path).into());
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let dump = Config::read(&includes, &name, &bytes).map_err(|error| {
            Failure::in_file(path.display(), format_args!("line {}: {}", error.place.line, error.message))
        })?;
        if !dump.classes(Config::ROOT).any(|class| dump.name(class).to_ascii_lowercase().starts_with("cfg")) {
            return Err(Failure::in_file(
                path.display(),
                "it has no class CfgVehicles, nor any other of the game's lists",
            ));
        }
        let game = GameConfig::with_dump(dump).map_err(|error| Failure::in_file(path.display(), error))?;
        Ok(self.game.get_or_init(|| Arc::new(game)).clone())
    }
}

#[derive(Args)]
pub struct Switches {
    #[command(flatten)]
    pub assuming: Assuming,
    /// Turn a quirk of the faithful model off
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub quirk_off: Vec<Quirk>,
}

impl Switches {
    /// `faithful`, `fixed`, or a mission.
    pub fn implementation(&self, name: &Path, which: &WhichMap) -> Result<Box<dyn Implementation>, Failure> {
        Ok(match name.to_str() {
            Some("faithful") => Box::new(Faithful(self.quirk_off.iter().fold(Quirks::all(), |on, &off| on - off))),
            Some("fixed") => Box::new(Fixed),
            _ => Box::new(which.scripts(name, &self.assuming)?),
        })
    }
}

impl WhichMap {
    /// For the commands that a report tells its reader to run.
    pub fn flag(&self) -> Option<String> {
        self.map.as_ref().map(|map| format!(" --map {}", shell::quoted(map)))
    }

    pub fn open(&self, mission: &Path) -> Result<MissionFiles, Failure> {
        Ok(self.announced(MissionFiles::open(mission, self.map.as_deref())?, mission))
    }

    /// Also takes a plain folder of scripts.
    pub fn open_any(&self, mission: &Path) -> Result<MissionFiles, Failure> {
        Ok(self.announced(MissionFiles::open_any(mission, self.map.as_deref())?, mission))
    }

    /// Says which of a repository's missions was read, unless the user gave its path.
    fn announced(&self, files: MissionFiles, named: &Path) -> MissionFiles {
        let is_named_by_map = self.map.as_ref().is_some_and(|map| map.contains('/') && files.label.ends_with(map));
        if Path::new(&files.label) != named && !is_named_by_map {
            say(format_args!("Mission: {}", files.label));
        }
        files
    }

    pub fn scripts(&self, mission: &Path, assuming: &Assuming) -> Result<Scripts, Failure> {
        Ok(Scripts::with_config(self.open_any(mission)?, assuming.game_config()?)?)
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("write a number of seconds above 0")
}

/// A matrix that counts from 0 works too: shard 0 is the last.
pub fn shard(text: &str) -> Result<Shard, String> {
    match text.split_once('/').map(|(number, of)| (number.parse(), of.parse())) {
        Some((Ok(number), Ok(of @ 1..=Shard::OF_MAX))) if number <= of => {
            Ok(Shard { number: if number == 0 { of } else { number }, of })
        }
        _ => Err(format!("write I/N, with I from 1 to N, and N up to {}", Shard::OF_MAX)),
    }
}

/// All cores, unless the user says.
pub fn threads(jobs: Option<u16>) -> usize {
    jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
}
