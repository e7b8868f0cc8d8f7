//! The verdict on one match, worst news first.

mod divergences;
mod groups;
pub mod health;
mod moment;
pub mod recording;
mod script_errors;

pub use script_errors::{error_place, source_lines};

use super::{Page, wording};
use crate::log::Host;
use crate::replay::words::{counted, joined, listed};
use crate::replay::{Damaged, Finding, LogVerdict, MatchVerdict, Origin};
use crate::wasp::model::REVISION;
use crate::wasp::world::Owner;

/// Items of a list on the screen. The JSON report has them all.
const ITEMS_MAX: usize = 8;
const SUBJECTS_MAX: usize = 3;

pub struct Screen<'a> {
    pub page: &'a mut Page,
    /// The reference's name and the variant's.
    pub names: [&'a str; 2],
}

impl Screen<'_> {
    pub fn show(&mut self, verdict: &MatchVerdict, file: Option<&str>) {
        self.page.line(title(verdict));
        self.page.line(particulars(verdict, file));
        for line in joined_logs(verdict) {
            self.page.line(line);
        }
        if let Some(moment) = &verdict.moment {
            self.moment(moment);
        }
        if let Some(sentence) = all_clear(verdict) {
            self.page.heading(sentence);
        }
        self.script_errors(verdict.script_error_count, &verdict.script_errors, !verdict.joined.is_empty());
        self.findings(verdict);
        self.damaged(&verdict.damaged);
        match verdict.already_known {
            Some(count) => self.show_news(verdict, count),
            None => self.show_all(verdict),
        }
    }

    fn show_all(&mut self, verdict: &MatchVerdict) {
        self.predictions(verdict);
        self.groups(&verdict.groups);
        self.health(&verdict.health);
        self.divergences(verdict);
        self.totals(verdict);
        self.unknown(verdict, &verdict.unknown);
    }

    /// The rest of a screen of `--since`.
    fn show_news(&mut self, verdict: &MatchVerdict, known_count: u64) {
        if verdict.misses().next().is_some() || verdict.recording.as_ref().is_some_and(|it| !it.gaps.is_empty()) {
            self.predictions(verdict);
        }
        if !verdict.divergences.is_empty() || !verdict.changes.is_empty() {
            self.divergences(verdict);
        }
        self.unknown(verdict, &[]);
        if known_count > 0 {
            self.page.heading(left_out(known_count));
        }
    }

    fn findings(&mut self, verdict: &MatchVerdict) {
        match (verdict.findings.is_empty(), verdict.predicted) {
            (true, _) => return,
            (false, false) => self.page.heading("Findings"),
            (false, true) => {
                self.page.heading(format_args!("Findings, in the lines that {} would log", self.called(0)))
            }
        }
        self.list(
            &verdict.findings,
            2 * ITEMS_MAX,
            |Finding { line, log, machine, time_s, message, count, .. }| {
                let of_client = log.as_ref().map(|log| format!(" of {log} ({machine})")).unwrap_or_default();
                format!("line {line}{of_client}, {time_s}: {message}{}", repeats(*count))
            },
        );
    }

    fn unknown(&mut self, verdict: &MatchVerdict, facts: &[String]) {
        if facts.is_empty() && verdict.unanswered.is_empty() {
            return;
        }
        self.page.heading("Unknown");
        self.list(&verdict.unanswered, ITEMS_MAX, |call| {
            format!("line {}: could not be run: {}{}", call.line, call.reason, repeats(call.count))
        });
        self.list(facts, usize::MAX, String::clone);
    }

    pub fn show_rest(&mut self, log: &LogVerdict, file: Option<&str>) {
        self.page.line(rest_title(log, file));
        self.script_errors(log.script_error_count, &log.script_errors, log.machine != Host::Server);
        if !log.stops.is_empty() {
            self.page.heading("Stops");
            self.list(&log.stops, ITEMS_MAX, |stop| format!("line {}: {}", stop.line, stop.message));
        }
        self.damaged(&log.damaged);
        match log.already_known {
            Some(count @ 1..) => self.page.heading(left_out(count)),
            _ if log.matches == 0 && log.script_error_count == 0 => self.page.line("It has no script errors."),
            _ => {}
        }
    }

    fn list<T>(&mut self, items: &[T], most: usize, line: impl Fn(&T) -> String) {
        for item in items.iter().take(most) {
            self.page.line(format_args!("  {}", line(item)));
        }
        if items.len() > most {
            self.page.line(format_args!("  and {} more, which --format json lists", items.len() - most));
        }
    }

    fn damaged(&mut self, damaged: &Damaged) {
        if damaged.count > 0 {
            self.page.heading(format_args!("Damaged telemetry, left out: {}", counted(damaged.count, "line")));
            self.list(&damaged.lines, ITEMS_MAX, |damage| {
                let log = damage.log.as_ref().map(|log| format!(" of {log}")).unwrap_or_default();
                format!("line {}{log}: {}", damage.line, damage.cause)
            });
        }
        if let Some(line) = damaged.unfinished_line {
            self.page.heading(format_args!("The last line, {line}, is cut short and was left out."));
        }
    }

    /// An implementation's name in a sentence.
    fn called(&self, side: usize) -> String {
        if self.names[side] == "mission" { "the mission".into() } else { self.names[side].into() }
    }

    fn sides(&mut self, names: [&str; 2], facts: [&[String]; 2]) {
        for (name, facts) in names.into_iter().zip(facts) {
            let more = if facts.len() > 1 { format!(" (and {} more)", facts.len() - 1) } else { String::new() };
            let first = facts.first().map_or("does not", String::as_str);
            self.page.line(format_args!("    {name:<9} {}{more}", wording::fact(first)));
        }
    }

    fn totals(&mut self, verdict: &MatchVerdict) {
        let collector = &verdict.collector;
        let counts =
            [(verdict.capture_count, "capture"), (verdict.camp_captures, "camp capture"), (verdict.kills, "kill")];
        if counts.iter().all(|&(count, _)| count == 0) && collector.passes == 0 {
            return;
        }
        self.page
            .heading(format_args!("The match: {}", joined(counts.map(|(count, noun)| counted(count, noun)), ", ")));
        for owner in Owner::ALL {
            let towns: Vec<&String> =
                verdict.owners.iter().filter(|&(_, &held_by)| held_by == owner).map(|(town, _)| town).collect();
            if !towns.is_empty() {
                self.page.line(format_args!("  taken and held by {owner}: {}", listed(towns.iter(), ITEMS_MAX)));
            }
        }
        if let Some([west, east, resistance]) = verdict.towns_held {
            self.page
                .line(format_args!("  towns at the last count: west {west}, east {east}, resistance {resistance}"));
        }
        if collector.passes > 0 {
            self.page.line(format_args!(
                "  collector: {}, {} counted as reaped, {} adopted, {} re-tasked, {} deleted",
                counted(collector.passes, "pass"),
                counted(collector.reaped, "group"),
                collector.adopted,
                collector.retasked,
                counted(collector.hulls_deleted, "vehicle"),
            ));
        }
    }
}

pub fn title(verdict: &MatchVerdict) -> String {
    let origin = match verdict.origin {
        Origin::Recorded => "",
        Origin::Written => " (written scenario)",
        Origin::Simulated => " (simulated)",
    };
    let title = verdict.title.as_ref().or(verdict.world.as_ref()).map(|title| format!(": {title}")).unwrap_or_default();
    let machine = if verdict.machine == Host::Server { String::new() } else { format!(", on a {}", verdict.machine) };
    format!("Match {}{origin}{machine}{title}", verdict.number)
}

pub fn rest_title(log: &LogVerdict, file: Option<&str>) -> String {
    let of_file = file.map(|file| format!(" of {file}")).unwrap_or_default();
    if log.matches > 0 {
        return format!("Outside the matches{of_file}");
    }
    let starts = counted(log.server_starts, "server start");
    format!("No WASP match in the log{of_file}: it is another mission's, or WASP never started ({starts}).")
}

pub fn joined_logs(verdict: &MatchVerdict) -> impl Iterator<Item = String> {
    verdict
        .joined
        .iter()
        .map(|it| format!("with {} ({}), lines {}-{}", it.log, it.machine, it.first_line, it.last_line))
}

pub fn all_clear(verdict: &MatchVerdict) -> Option<&'static str> {
    let sentence = if verdict.already_known.is_some() { "Nothing new was found." } else { "Nothing wrong was found." };
    (!verdict.has_bad_news() && !verdict.has_open_questions()).then_some(sentence)
}

pub fn left_out(known_count: u64) -> String {
    format!("Left out: {known_count} that the log of --since shows too.")
}

pub fn particulars(verdict: &MatchVerdict, file: Option<&str>) -> String {
    let end = match &verdict.end {
        Some(end) => Some(match (&end.winner, &end.named_side) {
            (Some(winner), _) => format!("won by {winner}"),
            (None, side) => format!(
                "ROUNDEND names {} (the winner, or at {REVISION} perhaps the loser)",
                side.as_deref().unwrap_or("nobody")
            ),
        }),
        None => (!verdict.predicted).then(|| "no end in the log".into()),
    };
    let assumptions = joined(verdict.assumptions.iter(), ", ");
    let parts = [
        file.map(str::to_owned),
        Some(format!("lines {}-{}", verdict.first_line, verdict.last_line)),
        Some(format!("to {}", verdict.duration_s)),
        end,
        verdict.build.clone(),
        (!assumptions.is_empty()).then(|| format!("assuming {assumptions}")),
    ];
    joined(parts.into_iter().flatten(), ", ")
}

/// In brackets after a space, or nothing.
pub fn subjects(all: &[String]) -> String {
    if all.is_empty() { String::new() } else { format!(" ({})", listed(all.iter(), SUBJECTS_MAX)) }
}

fn repeats(count: u64) -> String {
    if count > 1 { format!(" [first of {count}]") } else { String::new() }
}
