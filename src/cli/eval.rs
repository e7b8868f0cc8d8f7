//! `eval`.

use std::path::{Path, PathBuf};

use super::logs::Paths;
use super::options::{Format, Switches, WhichMap};
use super::{Done, Exit, Failure, files, print, say};
use crate::log::{LogError, Objects, json};
use crate::replay::words::{counted, joined};
use crate::replay::{Case, CaseGrade};

/// Run single cases, and compare with what they expect
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wasp-replay eval tests/cases/camps.jsonl --with faithful")]
pub struct Eval {
    /// Files of cases, one JSON object a line, or folders of .jsonl files; - is standard input
    #[arg(value_name = "CASES", required = true)]
    files: Vec<PathBuf>,
    /// What runs them: faithful, fixed, or a mission (a folder or REPO@REV)
    #[arg(long, value_name = "IMPLEMENTATION", default_value = "faithful")]
    with: PathBuf,
    #[command(flatten)]
    which: WhichMap,
    #[command(flatten)]
    switches: Switches,
    /// The results are JSON Lines either way
    #[arg(long, value_enum, default_value_t = Format::Json, hide = true)]
    format: Format,
}

impl Eval {
    pub fn run(self) -> Done {
        let actor = self.switches.implementation(&self.with, &self.which)?;
        let (mut lines, mut grades) = (String::new(), Vec::new());
        let paths: Vec<Vec<PathBuf>> = self.files.iter().map(|path| case_files(path)).collect::<Result<_, _>>()?;
        for path in paths.iter().flatten() {
            let (failed, before) = (|error| Failure::in_file(files::label(path), error), grades.len());
            let mut cases = Objects::new(files::open(path)?).map_err(failed)?;
            while let Some((line, case)) = cases.read::<Case>().map_err(failed)? {
                let result = case
                    .run(&*actor, self.switches.assuming.assumptions())
                    .map_err(|cause| failed(LogError::at(line, cause)))?;
                if result.grade == CaseGrade::Failed {
                    say(format_args!("{}: line {line}: case {} does not match", files::label(path), result.id));
                    result.error_places.iter().for_each(|place| say(format_args!("  {place}")));
                }
                grades.push(result.grade);
                lines += &(json::to_string(&result)? + "\n");
            }
            if grades.len() == before {
                return Err(failed(LogError::File("the file holds no case")));
            }
        }
        print(&lines)?;
        let [passed, failed, unknown] = [CaseGrade::Passed, CaseGrade::Failed, CaseGrade::Unknown]
            .map(|grade| grades.iter().filter(|&&it| it == grade).count());
        say(format_args!("{}: {passed} match, {failed} do not, {unknown} unknown", counted(grades.len(), "case")));
        Ok(Exit::of(failed > 0, unknown > 0))
    }
}

/// The file itself, or the `.jsonl` files below a folder or of a wildcard.
fn case_files(argument: &Path) -> Result<Vec<PathBuf>, Failure> {
    const NAMES_SHOWN_MAX: usize = 10;
    let found = Paths::of(argument)?;
    if found.is_named {
        return Ok(found.logs);
    }
    let is_case_file = |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("jsonl"));
    let (cases, others): (Vec<PathBuf>, Vec<PathBuf>) =
        found.logs.into_iter().chain(found.others).partition(is_case_file);
    if cases.is_empty() {
        return Err(Failure::in_file(argument.display(), "there is no .jsonl file"));
    }
    if !others.is_empty() {
        let names = joined(others.iter().take(NAMES_SHOWN_MAX).map(|path| path.display()), ", ");
        say(format_args!("note: {} not named .jsonl, and not read: {names}", counted(others.len(), "file")));
    }
    Ok(cases)
}
