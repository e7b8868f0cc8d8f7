//! `diff`.

use std::path::PathBuf;

use super::progress::Progress;
use super::review::{Output, Searching};
use super::{Done, Exit, Failure};
use crate::diff::{self, Scope, Status, Versions};
use crate::report::diff::file_name;
use crate::report::shell;

/// Show what a change to a mission does differently, by running both versions
#[derive(clap::Args)]
#[command(after_help = "Examples:
  wasp-replay diff .@HEAD .
  wasp-replay diff .@main .@my-branch --function GroupsGC --seconds 30
  wasp-replay diff .@main . --set WFBE_C_NEW_FEATURE=0

Exit codes: 0 same so far, 1 differs, 2 bad usage or input, 3 unknown.")]
pub struct Diff {
    /// The old mission: a folder or REPO@REV
    base: PathBuf,
    /// The new mission
    head: PathBuf,
    /// Compare only this function or script; GroupsGC is the collector
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    function: Vec<String>,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    output: Output,
}

impl Diff {
    pub fn run(self) -> Done {
        self.output.reserve()?;
        let indexes = self.searching.indexes(&[&self.base, &self.head])?;
        let settings = self.searching.settings(&indexes)?;
        let scope = if self.function.is_empty() { Scope::Everything } else { Scope::Named(&self.function) };
        let comparison = Progress::during("comparing", || {
            diff::compare(Versions { old: &indexes[0], new: &indexes[1] }, scope, &settings, self.searching.limits())
        })
        .map_err(Failure)?;
        for verdict in &comparison.verdicts {
            for (number, witness) in verdict.witnesses.iter().enumerate() {
                self.output.save(
                    &file_name(verdict, number),
                    &format!("{}: {}", verdict.function, witness.kind.describe()),
                    &witness.scenario,
                )?;
            }
        }
        let [base, head] = [&self.base, &self.head].map(|mission| mission.display().to_string());
        let flags = format!(
            "--with {} --against {}{}",
            shell::path(&self.base),
            shell::path(&self.head),
            self.searching.mission_flags()
        );
        let report = crate::report::diff::Diff {
            comparison: &comparison,
            labels: Versions { old: &base, new: &head },
            read: Versions { old: &indexes[0].files.label, new: &indexes[1].files.label },
            folder: &self.output.folder(),
            flags: &flags,
        };
        self.output.show(&report.review(), &report.json(), &indexes[1])?;
        let has = |status| comparison.verdicts.iter().any(|verdict| verdict.status == status);
        Ok(Exit::of(has(Status::Differs), has(Status::Unknown)))
    }
}
