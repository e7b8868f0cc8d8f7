//! How much of a mission ran, or can run, for people.

use super::Page;
use crate::replay::words::{counted, joined};
use crate::search::CommandReach;
use crate::sqf::{Coverage, Reached};

pub fn coverage(coverage: &Coverage) -> String {
    let mut page = Page::default();
    page.heading("Lines and branches of the mission that ran");
    for (file, covered) in &coverage.0 {
        let (lines, [taken, branches]) = (covered.lines(), covered.branches());
        let lines: Vec<(u32, Reached)> = lines.into_iter().collect();
        let listed = |label: &str, wanted: Reached| {
            let runs = lines.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1 == wanted).map(|run| match run {
                [(first, _), .., (last, _)] => format!("{first}-{last}"),
                _ => run[0].0.to_string(),
            });
            Some(joined(runs, ", ")).filter(|runs| !runs.is_empty()).map(|runs| format!("; {label} {runs}"))
        };
        let missed: String =
            listed("not", Reached::Never).into_iter().chain(listed("in part", Reached::Partly)).collect();
        let reached = lines.iter().filter(|line| line.1 != Reached::Never).count();
        page.line(format_args!("  {file}: {reached}/{} lines, {taken}/{branches} branches{missed}", lines.len()));
    }
    page.take()
}

pub fn command_reach(reach: &CommandReach, folder: &str) -> String {
    let mut page = Page::default();
    let (runnable, files) = (reach.runnable, counted(reach.files, "file"));
    page.line(format_args!("{runnable} of {files} in {folder} need no unknown command, with all that they call."));
    page.heading("Missing command         files that need it, and that need no other");
    reach
        .missing
        .iter()
        .for_each(|it| page.line(format_args!("  {:<26} {:>4} {:>4}", it.command, it.needed_by, it.unlocks)));
    page.take()
}
