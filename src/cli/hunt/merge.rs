//! `merge`.

use std::path::PathBuf;

use super::findings::{FILE_MIB_MAX, Folder, Showing, read_ledger};
use crate::cli::{Done, Failure, files};
use crate::hunt::{Ledger, Run};

/// Join the folders of several hunts or shards
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wasp-replay merge shard-1 shard-2 --out findings")]
pub struct Merge {
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The folder for the joined findings
    #[arg(long, short, value_name = "DIR", default_value = "findings")]
    out: PathBuf,
    #[command(flatten)]
    showing: Showing,
}

impl Merge {
    /// Everything is read before anything is written, so the output may be one of the inputs.
    pub fn run(self) -> Done {
        self.showing.reserve()?;
        let (mut joined, mut findings) = (Ledger::new(Vec::new()), Vec::new());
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
