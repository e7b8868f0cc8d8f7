//! What a user checks a mission against: tests, each in a simulated match of its own, and what an earlier boot left.

pub mod boot_state;
mod run;
mod settings;

pub use run::run;
pub use settings::Settings;

use serde::Serialize;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::mission::TestKind;
use crate::soak::Mission;
use crate::soak::assertions::TestScript;
use crate::sqf::Files;

pub struct Test {
    /// Its path, with forward slashes.
    pub name: String,
    /// Or why it cannot run.
    prepared: Result<(Arc<TestScript>, Settings), Box<Diagnostic>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Failed,
    Unknown,
}

pub struct TestResult {
    pub name: String,
    /// Why it did not pass.
    pub finding: Option<Diagnostic>,
    /// How many held.
    pub assertions: u64,
    /// The assertions of a passed test that never ran.
    pub unreached: Vec<Location>,
    /// Of match time, from its start to its end.
    pub seconds: f32,
    /// What it logged, with the scripts that it started.
    pub log: Vec<String>,
    /// How many errors the mission's other scripts raised.
    pub other_errors: usize,
}

impl Test {
    /// `files` serves its includes. Its own `// @` lines go over `defaults`.
    pub fn prepare(files: &dyn Files, path: &str, text: &str, mission: &Mission, defaults: &Settings) -> Test {
        let name = path.replace('\\', "/");
        let compiled = TestScript::compile(files, path, text, TestKind::Test, defaults.assumptions);
        let prepared = compiled.and_then(|script| {
            let settings = defaults.for_test(&script, mission)?;
            Ok((Arc::new(script), settings))
        });
        Test { name, prepared }
    }
}

impl TestResult {
    pub fn status(&self) -> Status {
        match &self.finding {
            None => Status::Passed,
            Some(finding) if finding.severity == Severity::Unknown => Status::Unknown,
            Some(_) => Status::Failed,
        }
    }
}
