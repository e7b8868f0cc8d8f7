//! What a hunt holds to the faithful model.

use std::path::PathBuf;

use super::findings::Folder;
use crate::cli::Failure;
use crate::cli::options::WhichMap;
use crate::hunt::{Canary, Counterexample, Entry, Oracle, Rank};
use crate::report;
use crate::wasp::Scripts;
use crate::wasp::model::Fixed;

#[derive(clap::Args)]
pub struct Choice {
    /// Put a small fault into fixed, to prove that the oracles can fail
    #[arg(long)]
    canary: bool,
    /// Hold this mission's own scripts to faithful: a folder or REPO@REV
    #[arg(long, alias = "mission", value_name = "MISSION", conflicts_with = "canary")]
    with: Option<PathBuf>,
    /// Report only what this earlier version of the mission does not do too
    #[arg(long, value_name = "MISSION", requires = "with")]
    base: Option<PathBuf>,
    #[command(flatten)]
    which: WhichMap,
}

pub struct Subjects {
    canary: bool,
    pub mission: Option<Scripts>,
    base: Option<Scripts>,
    /// The flags that a rerun needs.
    flags: String,
}

impl Choice {
    pub fn load(&self) -> Result<Subjects, Failure> {
        let open = |mission: &PathBuf| self.which.scripts(mission, &Default::default());
        let mission = self.with.as_ref().map(open).transpose()?;
        let base = self.base.as_ref().map(open).transpose()?;
        let flags = [
            self.canary.then(|| " --canary".into()),
            self.with.as_ref().map(|mission| format!(" --with {}", report::shell::path(mission))),
            self.base.as_ref().map(|base| format!(" --base {}", report::shell::path(base))),
            self.which.flag(),
        ];
        Ok(Subjects { canary: self.canary, mission, base, flags: flags.into_iter().flatten().collect() })
    }
}

impl Subjects {
    pub fn oracle(&self) -> Oracle<'_> {
        Oracle {
            fixed: if self.canary { &Canary } else { &Fixed },
            mission: self.mission.as_ref().map(|scripts| scripts as _),
            base: self.base.as_ref().map(|scripts| scripts as _),
        }
    }

    pub fn entry(&self, finding: &Counterexample, rank: Rank) -> Entry {
        Entry::new(finding, rank, report::hunt::story(finding, self.oracle()), &self.flags)
    }

    pub fn keep(&self, folder: &mut Folder, finding: &Counterexample, rank: Rank) -> Result<(), Failure> {
        folder.add(self.entry(finding, rank), &finding.replay()?)
    }
}
