//! The options that several commands share.

use clap::{Args, ValueEnum};
use std::path::PathBuf;

use super::Failure;
use crate::mission::{Map, MissionFiles};
use crate::model::{Faithful, Fixed, Implementation, Quirk, Quirks};
use crate::world::{Assumption, Assumptions};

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
        let files = self.mission.as_ref().map(|mission| MissionFiles::open(mission, self.which.map.as_deref()));
        Ok(files.map(|files| Map::of(&files?)).transpose()?)
    }
}

#[derive(Args)]
pub struct Switches {
    /// Take another reading of a disputed engine rule, such as nil=error (see docs/assumptions.md)
    #[arg(long, value_name = "RULE=READING", value_delimiter = ',')]
    assume: Vec<Assumption>,
    /// Turn a quirk of the faithful model off
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    quirk_off: Vec<Quirk>,
}

impl Switches {
    pub fn assumptions(&self) -> Assumptions {
        self.assume.iter().copied().collect()
    }

    pub fn implementation(&self, name: &str) -> Result<Box<dyn Implementation>, Failure> {
        Ok(match name {
            "faithful" => Box::new(Faithful(self.quirk_off.iter().fold(Quirks::all(), |on, &off| on - off))),
            "fixed" => Box::new(Fixed),
            _ => return Err(Failure(format!("{name:?} is no implementation: write faithful or fixed"))),
        })
    }
}
