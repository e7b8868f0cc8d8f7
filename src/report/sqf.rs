//! Script errors and coverage, for people.

use super::Page;
use crate::replay::words::{counted, joined};
use crate::search::CommandReach;
use crate::sqf::syntax::Place;
use crate::sqf::{Coverage, Fault, FaultKind, Reached, SKIPPED_SCRIPT, acts_only, runnable};
use crate::wasp::STAND_INS;

fn excerpt(page: &mut Page, place: &Place) {
    let number = place.line.to_string();
    page.line(format_args!("  {number} | {}", place.excerpt));
    page.line(format_args!("  {} | {}^", " ".repeat(number.len()), " ".repeat(place.caret)));
}

pub fn fault(fault: &Fault) -> String {
    let mut page = Page::default();
    let label = match fault.kind {
        FaultKind::Script(_) => "error",
        FaultKind::Unknown => "unknown",
        FaultKind::Budget => "over budget",
    };
    page.line(format_args!("{label}: {fault}"));
    fault.stack.iter().take(1).for_each(|place| excerpt(&mut page, place));
    fault.stack.iter().skip(1).for_each(|place| page.line(format_args!("  called from {place}: {}", place.excerpt)));
    page.take()
}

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

pub fn commands() -> String {
    let mut page = Page::default();
    page.line(format_args!("{} commands run: {}", runnable().len(), runnable().join(" ")));
    page.heading(format_args!("Of those, these only act, and are recorded: {}", acts_only().join(" ")));
    page.heading("Stand-ins");
    for stand_in in STAND_INS {
        page.line(format_args!(
            "  {} = {}: {}",
            stand_in.name,
            stand_in.value.unwrap_or("(recorded)"),
            stand_in.reason
        ));
    }
    page.line(format_args!("  {SKIPPED_SCRIPT} is not run: it reaches the client's interface"));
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
