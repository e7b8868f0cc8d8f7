//! `check`: reads all the code of a mission, and puts each rule to it.

mod accept;
mod explain;
mod gate;
mod input;
mod rule;
mod rules;
mod spelling;
mod unwritten;

pub use explain::{Explained, NOT_READ, explained};
pub use gate::{Finding, Verdict};

use rayon::prelude::*;
use std::collections::BTreeSet;

use crate::diagnostic::{self, Diagnostic, Severity};
use crate::mission::MissionFiles;
use crate::sqf::Assumptions;
use crate::sqf::analysis::Model;
use crate::sqf::syntax::SyntaxErrorKind;
use rule::Rule;
use rules::RULES;

/// What was found in one mission.
pub struct Checked {
    pub world_name: String,
    /// How many files hold code.
    pub files: usize,
    /// Worst first.
    pub findings: Vec<Diagnostic>,
    /// How many more a comment on their line accepts.
    pub accepted: usize,
}

pub fn check(files: &MissionFiles, engine: Assumptions) -> Checked {
    let code = input::read(files, engine);
    let model = Model::new(code.input);
    let mut findings = code.diagnostics;
    findings.par_extend(RULES.par_iter().flat_map_iter(|rule| (rule.find)(&model)));
    diagnostic::sort_and_number(&mut findings);
    let accepted = accept::drop_accepted(files, &mut findings);
    Checked { world_name: files.world_name.clone(), files: code.files, findings, accepted }
}

/// Whether the finding is that some code does not parse.
pub fn is_syntax_error(finding: &Diagnostic) -> bool {
    let mut kinds = <SyntaxErrorKind as strum::IntoEnumIterator>::iter();
    finding.severity == Severity::Error && kinds.any(|kind| kind.code() == finding.code)
}

impl Checked {
    /// In lower case.
    fn unparsed_files(&self) -> BTreeSet<String> {
        self.findings.iter().filter(|it| is_syntax_error(it)).map(|it| it.location.file.to_lowercase()).collect()
    }
}
