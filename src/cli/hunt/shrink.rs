//! `shrink`.

use std::path::PathBuf;
use strum::VariantArray;

use super::findings::{FILE_MIB_MAX, Folder, Showing, stored_ledger};
use super::subjects::Choice;
use super::target;
use crate::cli::{Done, Failure, files};
use crate::hunt::{Ledger, Rank};
use crate::log::Reader;
use crate::search::Scenario;
use crate::search::themed::Target;

/// Turn a libFuzzer artifact or a replay into shrunk findings
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wasp-replay shrink fuzz/artifacts/collector/crash-0a1b --out findings")]
pub struct Shrink {
    /// A replay of one match, or the raw input of a cargo-fuzz target
    file: PathBuf,
    /// The target that made the artifact [default: the name of its folder, or else each]
    #[arg(long, value_parser = target)]
    target: Option<Target>,
    /// The folder to add the findings to
    #[arg(long, value_name = "DIR", default_value = "findings")]
    out: PathBuf,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    showing: Showing,
}

impl Shrink {
    pub fn run(mut self) -> Done {
        self.showing.reserve()?;
        let (label, subjects) = (files::label(&self.file), self.choice.load()?);
        let bytes = files::read(&self.file, FILE_MIB_MAX)?;
        let mut findings = Vec::new();
        for scenario in self.scenarios(&bytes).map_err(|cause| Failure::in_file(&label, cause))? {
            findings.extend(subjects.oracle().findings(&scenario).map_err(|cause| Failure::in_file(&label, cause))?);
        }
        // What is shown is this file's findings alone. The folder keeps its earlier ones too.
        let mut stored = Folder::create(self.out.clone(), stored_ledger(&self.out)?)?;
        let mut shown = Ledger::new(Vec::new());
        for finding in &findings {
            subjects.keep(&mut stored, finding, Rank::LAST)?;
            shown.add(subjects.entry(finding, Rank::LAST));
        }
        stored.save()?;
        self.showing.story = true;
        stored.show(&shown, &self.showing)
    }

    fn scenarios(&self, bytes: &[u8]) -> Result<Vec<Scenario>, String> {
        let by_folder = || self.file.parent()?.file_name()?.to_str()?.parse().ok();
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        let is_artifact = ["crash-", "timeout-", "oom-", "leak-", "slow-unit-", "minimized-from-"]
            .iter()
            .any(|it| name.starts_with(it));
        let targets = match self.target.or_else(by_folder) {
            Some(target) if self.target.is_some() || self.file.extension().is_none() => vec![target],
            _ if is_artifact => Target::VARIANTS.to_vec(),
            _ => {
                let scenario = Reader::new(bytes).and_then(Scenario::from_records);
                let scenario = scenario.map_err(|error| format!("{error} (for a cargo-fuzz input, give --target)"))?;
                return if scenario.steps.is_empty() {
                    Err("the log holds no step to shrink (for a cargo-fuzz input, give --target)".into())
                } else {
                    Ok(vec![scenario])
                };
            }
        };
        Ok(targets.into_iter().map(|target| Scenario::from_fuzz_input(target, bytes)).collect())
    }
}
