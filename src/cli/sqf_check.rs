//! `sqf check`.

use std::path::{Path, PathBuf};

use super::options::{Assuming, Format, WhichMap};
use super::{Done, Exit, Failure, files, print, print_styled};
use crate::diagnostic::{self, Diagnostic, Severity};
use crate::mission::{MissionCode, MissionFiles, Surroundings};
use crate::report::{self, sqf_check::Checked};
use crate::sqf::Assumptions;

const PIPED_MIB_MAX: u64 = 32;

/// Parse scripts, state machines and configs, and reject what only works in Arma 3
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wasp-replay sqf check a2waspwarfare@HEAD --map takistan")]
pub struct Check {
    /// A script, a folder of scripts, a mission, a PBO, a repository, or REPO@REV
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    which: WhichMap,
    #[command(flatten)]
    assuming: Assuming,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

impl Check {
    pub fn run(self) -> Done {
        let engine = self.assuming.assumptions();
        let mut results = Vec::new();
        let mut loose_files = MissionCode::default();
        for path in &self.paths {
            if path == "-" || (path.is_file() && !MissionFiles::is_pbo(path)) {
                loose_files.append(read_loose_file(path, engine)?);
            } else {
                results.push(check_mission(&MissionFiles::open_any(path, self.which.map.as_deref())?, engine)?);
            }
        }
        if loose_files.file_count > 0 {
            results.push(checked(loose_files));
        }
        match self.format {
            Format::Json => print(&report::json(&report::sqf_check::json(&results))?)?,
            Format::Text => print_styled(&report::sqf_check::text(&results))?,
        }
        let has = |severity| results.iter().any(|result| diagnostic::count(&result.diagnostics, severity) > 0);
        Ok(Exit::of(has(Severity::Error), has(Severity::Unknown)))
    }
}

fn check_mission(files: &MissionFiles, engine: Assumptions) -> Result<Checked, Failure> {
    let code = MissionCode::read(files, engine);
    if code.file_count == 0 {
        return Err(Failure::in_file(&files.label, "there is no .sqf file"));
    }
    Ok(Checked { mission: Some(files.label.clone()), other_missions: files.siblings.clone(), ..checked(code) })
}

fn checked(code: MissionCode) -> Checked {
    let mut diagnostics = code.lint();
    diagnostics.extend(code.diagnostics);
    diagnostic::sort_and_number(&mut diagnostics);
    Checked { mission: None, other_missions: Vec::new(), file_count: code.file_count, diagnostics }
}

fn read_loose_file(file: &Path, engine: Assumptions) -> Result<MissionCode, Failure> {
    let (surroundings, path, bytes) = if file == "-" {
        (Surroundings::in_folder(".".into()), "(standard input)".into(), files::read(file, PIPED_MIB_MAX)?)
    } else {
        Surroundings::with_bytes_of(file)?
    };
    let mut code = MissionCode::read_file(&surroundings, &path, &bytes, engine);
    code.file_count = 1;
    let has_error = diagnostic::count(&code.diagnostics, Severity::Error) > 0;
    if let Some(folder) = surroundings.mission_folder().filter(|_| has_error && file != "-")
        && let Some(diagnostics) = judge_where_included(folder, &path, engine)
    {
        code.diagnostics = diagnostics;
    }
    Ok(code)
}

/// What is wrong with the scripts that include the file, if it is a fragment of that mission.
fn judge_where_included(mission: &Path, path: &str, engine: Assumptions) -> Option<Vec<Diagnostic>> {
    let code = MissionCode::read(&MissionFiles::open(mission, None).ok()?, engine);
    let includers: Vec<_> = code.pieces.iter().filter(|piece| piece.source.includes(path)).collect();
    if !code.is_fragment(path) || includers.is_empty() {
        return None;
    }
    let is_in_includer = |diagnostic: &&Diagnostic| {
        let file = diagnostic.location.file.replace('/', "\\");
        includers.iter().any(|piece| piece.source.includes(&file))
    };
    Some(code.diagnostics.iter().filter(is_in_includer).cloned().collect())
}
