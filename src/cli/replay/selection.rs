//! The two implementations that a replay is put to, and the mission behind them.

use std::path::{Path, PathBuf};

use crate::audit::fixed_quirks;
use crate::cli::Failure;
use crate::cli::options::{Switches, WhichMap};
use crate::mission::MissionFiles;
use crate::replay::Settings;
use crate::wasp::Map;
use crate::wasp::model::{Call, Implementation, Outcome, Quirks};
use crate::wasp::world::{Assumptions, World};

#[derive(clap::Args)]
pub struct ImplSelection {
    /// The build to judge, and the map: a folder or REPO@REV. A bare mission.sqm gives the map alone
    #[arg(long, value_name = "MISSION")]
    pub mission: Option<PathBuf>,
    #[command(flatten)]
    pub which: WhichMap,
    /// The implementation that the match follows: faithful, fixed, or a mission's own scripts [default: those of --mission, else faithful]
    #[arg(long, value_name = "IMPLEMENTATION")]
    pub with: Option<PathBuf>,
    /// The implementation that each result is compared with [default: fixed]
    #[arg(long, value_name = "IMPLEMENTATION")]
    pub against: Option<PathBuf>,
    #[command(flatten)]
    pub switches: Switches,
}

pub struct Implementations {
    pub map: Option<Map>,
    source: Option<MissionFiles>,
    reference: Box<dyn Implementation>,
    variant: Box<dyn Implementation>,
    judged_fixes: Option<Quirks>,
    assumptions: Assumptions,
}

/// Tells two missions apart.
struct Renamed {
    name: &'static str,
    scripts: Box<dyn Implementation>,
}

impl Implementation for Renamed {
    fn name(&self) -> &str {
        self.name
    }

    fn runs_scripts(&self) -> bool {
        self.scripts.runs_scripts()
    }

    fn answer(&self, world: &World, call: &Call, engine: Assumptions) -> Outcome {
        self.scripts.answer(world, call, engine)
    }
}

impl ImplSelection {
    pub fn load(&self) -> Result<Implementations, Failure> {
        let files =
            self.mission.as_ref().map(|mission| MissionFiles::open(mission, self.which.map.as_deref())).transpose()?;
        let map = files.as_ref().map(Map::of).transpose()?;
        let source = files.filter(|files| files.paths().any(|path| path.to_lowercase().ends_with(".sqf")));
        let judged = self.mission.as_deref().filter(|_| source.is_some() && self.with.is_none());
        let judged = judged.map(|mission| self.which.scripts(mission, &self.switches.assuming)).transpose()?;
        let judged_fixes = judged.as_ref().filter(|_| self.against.is_none()).map(fixed_quirks);
        let mut reference: Box<dyn Implementation> = match judged {
            Some(scripts) => Box::new(scripts),
            None => self.implementation(self.with.as_deref(), "faithful")?,
        };
        let mut variant = self.implementation(self.against.as_deref(), "fixed")?;
        if reference.name() == "mission" && variant.name() == "mission" {
            reference = Box::new(Renamed { name: "mission 1", scripts: reference });
            variant = Box::new(Renamed { name: "mission 2", scripts: variant });
        }
        Ok(Implementations {
            map,
            source,
            reference,
            variant,
            judged_fixes,
            assumptions: self.switches.assuming.assumptions(),
        })
    }

    /// The options that were given, each with its value.
    pub fn typed(&self) -> Vec<(&'static str, String)> {
        let paths = [("mission", &self.mission), ("with", &self.with), ("against", &self.against)];
        let paths = paths.into_iter().filter_map(|(flag, path)| Some((flag, path.as_ref()?.to_string_lossy().into())));
        let assumed = self.switches.assuming.assumptions().iter().map(|assumption| ("assume", assumption.to_string()));
        let off = self.switches.quirk_off.iter().map(|quirk| ("quirk-off", quirk.to_string()));
        paths.chain(self.which.map.clone().map(|map| ("map", map))).chain(assumed).chain(off).collect()
    }

    fn implementation(&self, named: Option<&Path>, default: &str) -> Result<Box<dyn Implementation>, Failure> {
        self.switches.implementation(named.unwrap_or(Path::new(default)), &self.which)
    }
}

impl Implementations {
    pub fn names(&self) -> [&str; 2] {
        [self.reference.name(), self.variant.name()]
    }

    pub fn settings(&self) -> Settings<'_> {
        Settings {
            reference: &*self.reference,
            variant: &*self.variant,
            map: self.map.as_ref(),
            source: self.source.as_ref(),
            judged_fixes: self.judged_fixes,
            assumptions: self.assumptions,
            ..Settings::default()
        }
    }
}
