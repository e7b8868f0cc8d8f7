//! A folder of findings. Each is on disk as soon as it is made, so a kill loses none.

use std::path::{Path, PathBuf};

use crate::cli::{Done, Exit, Failure, files, print, say};
use crate::encoding::decode_text;
use crate::hunt::{Class, Entry, Ledger};
use crate::replay::words::counted;
use crate::report;
use crate::sqf::Coverage;

const SUMMARY_FILE: &str = "summary.md";
/// Of the ledger, or of a finding.
pub const FILE_MIB_MAX: u64 = 64;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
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
    pub format: Format,
    /// Also write a page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

impl Showing {
    pub fn reserve(&self) -> Result<(), Failure> {
        self.html.iter().try_for_each(|page| files::reserve(page, files::Output::Report))
    }
}

struct Stored {
    entry: Entry,
    replay: Vec<u8>,
}

pub struct Folder {
    path: PathBuf,
    pub ledger: Ledger,
    /// What earlier commands left here, and this one has not found again.
    earlier: Vec<Stored>,
    /// Why the set of shards is not whole.
    pub gaps: Vec<String>,
    /// What ran of a mission's scripts.
    pub coverage: Option<Coverage>,
}

pub fn read_ledger(folder: &Path) -> Result<Ledger, Failure> {
    let path = folder.join(Ledger::FILE_NAME);
    Ledger::parse(&decode_text(&files::read_own(&path, FILE_MIB_MAX)?))
        .map_err(|cause| Failure::in_file(path.display(), cause))
}

/// Empty if the folder has none.
pub fn stored_ledger(folder: &Path) -> Result<Ledger, Failure> {
    if folder.join(Ledger::FILE_NAME).exists() { read_ledger(folder) } else { Ok(Ledger::new(Vec::new())) }
}

impl Folder {
    /// `ledger` is this command's own. What the folder already holds stays in it.
    pub fn create(path: PathBuf, ledger: Ledger) -> Result<Folder, Failure> {
        let mut earlier = Vec::new();
        for entry in stored_ledger(&path)?.findings {
            let file = path.join(entry.file_name());
            // Deleting a finding's replay is how the user dismisses it.
            if file.exists() {
                earlier.push(Stored { entry, replay: files::read_own(&file, FILE_MIB_MAX)? });
            }
        }
        files::create_folder(&path)?;
        Ok(Folder { path, ledger, earlier, gaps: Vec::new(), coverage: None })
    }

    /// Keeps the finding unless a better one has its name.
    pub fn add(&mut self, entry: Entry, replay: &[u8]) -> Result<(), Failure> {
        self.earlier.retain(|stored| stored.entry.name != entry.name || stored.replay != replay);
        if !self.ledger.wants(&entry) {
            return Ok(());
        }
        files::write_log_bytes(&self.path.join(entry.file_name()), replay)?;
        self.ledger.add(entry);
        self.save()
    }

    pub fn save(&self) -> Result<(), Failure> {
        let mut whole = self.ledger.clone();
        for stored in self.earlier.iter().filter(|stored| !self.ledger.has(&stored.entry.name)) {
            whole.add(stored.entry.clone());
        }
        let summary = report::hunt::markdown(&whole, &self.gaps);
        let is_summary = |text: &str| text.replace('\r', "").starts_with(report::hunt::MARKDOWN_START);
        files::write_own(&self.path.join(SUMMARY_FILE), summary.as_bytes(), is_summary)?;
        let json = serde_json::to_string_pretty(&whole)? + "\n";
        files::write_own(&self.path.join(Ledger::FILE_NAME), json.as_bytes(), |text| Ledger::parse(text).is_ok())
    }

    pub fn finish(&mut self, showing: &Showing) -> Done {
        self.rename_displaced_failures()?;
        self.save()?;
        let failures = self.earlier.iter().filter(|stored| stored.entry.class.fails_the_run()).count();
        if failures > 0 {
            say(format_args!(
                "note: {} also keeps {} from earlier runs. To drop one, delete its .jsonl file",
                self.path.display(),
                counted(failures, "failure")
            ));
        }
        self.show(&self.ledger, showing)
    }

    /// Two failures with one name may have two causes, so the earlier one stays under a longer name.
    fn rename_displaced_failures(&mut self) -> Result<(), Failure> {
        for Stored { entry, replay } in &mut self.earlier {
            if entry.class.fails_the_run() && self.ledger.has(&entry.name) {
                entry.name += &format!("-{:08x}", crc32fast::hash(replay));
                files::write_log_bytes(&self.path.join(entry.file_name()), replay)?;
            }
        }
        Ok(())
    }

    /// Prints findings whose files are in this folder.
    pub fn show(&self, ledger: &Ledger, showing: &Showing) -> Done {
        let folder = self.path.join("").display().to_string();
        let text = report::hunt::Text { folder: &folder, tells_all: showing.story, shows_stats: showing.stats };
        if let Some(path) = &showing.html {
            files::write_bytes(path, report::hunt::page(ledger, &self.gaps, &folder).as_bytes())?;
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
