//! `map`, `quirks` and `explain`: the commands that only show.

use std::path::PathBuf;

use super::options::{Format, WhichMap};
use super::{Done, Exit, print};
use crate::check::{self, Explained};
use crate::report::{self, catalogue::Catalogue, catalogue::Explanation, rules};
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
        let map = wasp::Map::of(&self.which.open(&self.mission)?)?;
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

/// Explain a finding's code or a quirk, and how to fix it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  wasp-replay explain undefined-local\n  wasp-replay explain other-side-clears-hull-stamp"
)]
pub struct Explain {
    /// The code of a finding, or a quirk as `wasp-replay quirks` lists it. Without one, all codes are listed
    #[arg(value_parser = subject)]
    name: Option<Subject>,
    #[arg(long, value_enum, default_value_t = CatalogueFormat::Text)]
    format: CatalogueFormat,
}

#[derive(Clone)]
enum Subject {
    Code(Explained),
    Quirk(Quirk),
}

fn subject(name: &str) -> Result<Subject, String> {
    let codes = check::explained();
    if let Some(code) = codes.iter().find(|it| it.code.eq_ignore_ascii_case(name)) {
        return Ok(Subject::Code(code.clone()));
    }
    name.parse::<Quirk>().map(Subject::Quirk).map_err(|error| {
        match codes.iter().map(|it| (strsim::osa_distance(it.code, name), it.code)).min() {
            Some((..=3, near)) => format!("did you mean {near}?"),
            _ => format!("{error}; `wasp-replay explain` lists the codes of findings"),
        }
    })
}

impl Explain {
    pub fn run(self) -> Done {
        print(&match (self.name, self.format) {
            (Some(Subject::Quirk(quirk)), CatalogueFormat::Json) => report::json(&Explanation::of(quirk)?)?,
            (Some(Subject::Quirk(quirk)), _) => Explanation::of(quirk)?.text(),
            (Some(Subject::Code(code)), CatalogueFormat::Text) => rules::text(&code),
            (Some(Subject::Code(code)), CatalogueFormat::Json) => report::json(&code)?,
            (Some(Subject::Code(code)), CatalogueFormat::Markdown) => rules::section(&code),
            (None, CatalogueFormat::Text) => rules::list(&check::explained()),
            (None, CatalogueFormat::Json) => report::json(&serde_json::json!({ "codes": check::explained() }))?,
            (None, CatalogueFormat::Markdown) => rules::page(&check::explained()),
        })?;
        Ok(Exit::Clean)
    }
}
