//! `map`, `quirks` and `explain`: the commands that only show.

use std::path::PathBuf;

use super::options::{Format, WhichMap};
use super::{Done, Exit, print};
use crate::mission::MissionFiles;
use crate::report::{self, catalogue::Catalogue, catalogue::Explanation};
use crate::wasp;
use crate::wasp::model::Quirk;

/// List a mission's towns and camps, and warn of what is wrong with them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wasp-replay map a2waspwarfare@HEAD --map takistan")]
pub struct Map {
    /// A mission's folder, its mission.sqm, a repository, or REPO@REV
    mission: PathBuf,
    #[command(flatten)]
    which: WhichMap,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

impl Map {
    /// Warnings do not fail the command: the shipped maps have campless towns on purpose.
    pub fn run(self) -> Done {
        let map = wasp::Map::of(&MissionFiles::open(&self.mission, self.which.map.as_deref())?)?;
        print(&if self.format == Format::Json { report::json(&map)? } else { report::map::text(&map) })?;
        Ok(Exit::Clean)
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CatalogueFormat {
    Text,
    Json,
    Markdown,
}

/// List the mission's known faults and surprises
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wasp-replay quirks --format json")]
pub struct Quirks {
    #[arg(long, value_enum, default_value_t = CatalogueFormat::Text)]
    format: CatalogueFormat,
}

impl Quirks {
    pub fn run(self) -> Done {
        let catalogue = Catalogue::new();
        print(&match self.format {
            CatalogueFormat::Text => catalogue.text(),
            CatalogueFormat::Json => report::json(&catalogue)?,
            CatalogueFormat::Markdown => catalogue.markdown(),
        })?;
        Ok(Exit::Clean)
    }
}

/// Show one quirk on its smallest example, with its remedy
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wasp-replay explain other-side-clears-hull-stamp")]
pub struct Explain {
    /// As `wasp-replay quirks` lists it
    name: Quirk,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

impl Explain {
    pub fn run(self) -> Done {
        let explanation = Explanation::of(self.name)?;
        print(&if self.format == Format::Json { report::json(&explanation)? } else { explanation.text() })?;
        Ok(Exit::Clean)
    }
}
