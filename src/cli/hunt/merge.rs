//! `merge`.

use std::path::{Path, PathBuf};

use super::findings::{FILE_MIB_MAX, Folder, Showing, read_ledger};
use crate::cli::baseline::Accepting;
use crate::cli::night::{finish_merged, read_stored};
use crate::cli::{Done, Failure, files};
use crate::hunt::{Ledger, Run};
use crate::night::{Night, Part, SOAK_FILE_NAME};
use crate::report;

/// Join the folders of several nights, soaks or hunts into one summary
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasp-replay merge shard-1 shard-2 --out findings
  wasp-replay merge night --out night --accept   # from now on, these findings do not fail a night")]
pub struct Merge {
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The folder for the joined findings
    #[arg(long, short, value_name = "DIR", default_value = "findings")]
    out: PathBuf,
    #[command(flatten)]
    accepting: Accepting,
    #[command(flatten)]
    showing: Showing,
}

impl Merge {
    /// Everything is read before anything is written, so the output may be one of the inputs.
    pub fn run(self) -> Done {
        self.showing.reserve()?;
        let is_of_night =
            |folder: &PathBuf| [Night::FILE_NAME, SOAK_FILE_NAME].iter().any(|it| folder.join(it).exists());
        if self.accepting.is_given() || self.folders.iter().any(is_of_night) {
            self.join_night()
        } else {
            self.join_hunts()
        }
    }

    fn join_night(self) -> Done {
        let mut night = Night::new(Vec::new(), Vec::new());
        for folder in &self.folders {
            for stored in stored_in(folder)? {
                night.absorb(stored).map_err(|cause| Failure::in_file(folder.display(), cause))?;
            }
        }
        finish_merged(&night, &self.accepting, &self.showing, &self.out)
    }

    /// Hunts alone make a folder like each of theirs.
    fn join_hunts(self) -> Done {
        let mut joined = Ledger::new(Vec::new());
        let mut findings = Vec::new();
        for path in &self.folders {
            let ledger = read_ledger(path)?;
            if let Some(Run { seed, shard, .. }) = ledger.runs.iter().find(|run| joined.runs.contains(run)) {
                return Err(Failure::in_file(
                    path.display(),
                    format!("shard {}/{} of seed {seed} is given twice", shard.number, shard.of),
                ));
            }
            joined.absorb(&ledger);
            for entry in ledger.findings {
                findings.push((files::read_own(&path.join(entry.file_name()), FILE_MIB_MAX)?, entry));
            }
        }
        let mut folder = Folder::create(self.out, joined)?;
        folder.gaps = folder.ledger.gaps();
        findings.into_iter().try_for_each(|(replay, entry)| folder.add(entry, &replay))?;
        folder.finish(&self.showing)
    }
}

/// Each result that the folder holds, as a night.
fn stored_in(folder: &Path) -> Result<Vec<Night>, Failure> {
    let mut nights = Vec::from_iter(read_stored(&folder.join(Night::FILE_NAME), Night::parse)?);
    if let Some(soak) = read_stored(&folder.join(SOAK_FILE_NAME), Part::of_soak)? {
        nights.push(Night::new(Vec::new(), vec![soak]));
    }
    if let Some(hunt) = read_stored(&folder.join(Ledger::FILE_NAME), Ledger::parse)? {
        nights.push(Night::new(Vec::new(), report::hunt::parts(&hunt, folder)));
    }
    if nights.is_empty() {
        let cause = format!("there is no {}, {SOAK_FILE_NAME} or {} here", Night::FILE_NAME, Ledger::FILE_NAME);
        return Err(Failure::in_file(folder.display(), cause));
    }
    Ok(nights)
}
