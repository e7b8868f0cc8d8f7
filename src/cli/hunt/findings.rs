//! A folder of findings. Each is on disk as soon as it is made, so a kill loses none.

use std::fs;
use std::path::{Path, PathBuf};

use crate::cli::{Done, Exit, Failure, files, print};
use crate::encoding::decode_text;
use crate::hunt::{Class, Entry, Ledger};
use crate::report;
use crate::sqf::Coverage;

const SUMMARY_FILE: &str = "summary.md";
/// Of the ledger, or of a finding.
pub const FILE_MIB_MAX: u64 = 64;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

#[derive(clap::Args)]
pub struct Showing {
    /// Tell the story of every finding, not only of the failures
    #[arg(long)]
    pub story: bool,
    /// Show how often each function, rule and quirk was reached
    #[arg(long)]
    stats: bool,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Also write a page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub struct Folder {
    path: PathBuf,
    pub ledger: Ledger,
    /// Why the set of shards is not whole.
    pub gaps: Vec<String>,
    /// What ran of a mission's scripts.
    pub coverage: Option<Coverage>,
}

pub fn read_ledger(folder: &Path) -> Result<Ledger, Failure> {
    let path = folder.join(Ledger::FILE_NAME);
    Ledger::parse(&decode_text(&files::read(&path, FILE_MIB_MAX)?))
        .map_err(|cause| Failure::in_file(path.display(), cause))
}

impl Folder {
    pub fn create(path: PathBuf, ledger: Ledger) -> Result<Folder, Failure> {
        fs::create_dir_all(&path).map_err(|error| Failure::in_file(path.display(), error))?;
        Ok(Folder { path, ledger, gaps: Vec::new(), coverage: None })
    }

    /// Keeps the finding unless a better one has its name.
    pub fn add(&mut self, entry: Entry, replay: &[u8]) -> Result<(), Failure> {
        if !self.ledger.wants(&entry) {
            return Ok(());
        }
        files::write_bytes(&self.path.join(entry.file_name()), replay)?;
        self.ledger.add(entry);
        self.save()
    }

    pub fn save(&self) -> Result<(), Failure> {
        let path = &self.path;
        files::write_bytes(
            &path.join(Ledger::FILE_NAME),
            (serde_json::to_string_pretty(&self.ledger)? + "\n").as_bytes(),
        )?;
        files::write_bytes(&path.join(SUMMARY_FILE), report::hunt::markdown(&self.ledger, &self.gaps).as_bytes())
    }

    pub fn finish(&self, showing: &Showing) -> Done {
        self.save()?;
        self.show(&self.ledger, showing)
    }

    /// Prints findings whose files are in this folder.
    pub fn show(&self, ledger: &Ledger, showing: &Showing) -> Done {
        let folder = self.path.join("").display().to_string();
        let text = report::hunt::Text { folder: &folder, tells_all: showing.story, shows_stats: showing.stats };
        if let Some(path) = &showing.html {
            files::write_bytes(path, report::hunt::page(ledger, &self.gaps, &folder).html().as_bytes())?;
        }
        print(&match showing.format {
            Format::Text => {
                text.of(ledger, &self.gaps)
                    + &self.coverage.as_ref().filter(|_| showing.stats).map(report::sqf::coverage).unwrap_or_default()
            }
            Format::Markdown => report::hunt::markdown(ledger, &self.gaps),
            Format::Json => {
                let mut report = serde_json::to_value(ledger)?;
                report["gaps"] = self.gaps.clone().into();
                format!("{report}\n")
            }
        })?;
        Ok(Exit::of(
            ledger.failures() + self.gaps.len() > 0,
            ledger.findings.iter().any(|entry| entry.class == Class::Unknown),
        ))
    }
}
