//! `check`: reads all the code of a mission, puts each rule to it, and boots its server.

mod accept;
mod boot;
mod explain;
mod gate;
mod input;
mod rule;
mod rules;
mod spelling;
mod unwritten;

pub use accept::drop_accepted;
pub use explain::{Explained, NOT_READ, explained};
pub use gate::{Finding, Verdict};

use rayon::prelude::*;
use std::collections::BTreeSet;
use std::sync::Arc;

use crate::diagnostic::{self, Diagnostic, Severity};
use crate::engine::GameConfig;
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

/// With a `game` to run on, the server is booted too.
pub fn check(files: &Arc<MissionFiles>, engine: Assumptions, game: Option<&GameConfig>) -> Checked {
    let booted = || game.map(|game| boot::boot(files, game, engine)).unwrap_or_default();
    let ((file_count, mut findings), booted) = rayon::join(|| analyse(files, engine), booted);
    boot::fold_into(&mut findings, booted);
    diagnostic::sort_and_number(&mut findings);
    let accepted = accept::drop_accepted(files, &mut findings);
    Checked { world_name: files.world_name.clone(), files: file_count, findings, accepted }
}

/// How many files were read, and what the rules find in them.
fn analyse(files: &MissionFiles, engine: Assumptions) -> (usize, Vec<Diagnostic>) {
    let code = input::read(files, engine);
    let model = Model::new(code.input);
    let mut findings = code.diagnostics;
    findings.par_extend(RULES.par_iter().flat_map_iter(|rule| (rule.find)(&model)));
    (code.files, findings)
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
