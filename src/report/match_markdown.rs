//! A verdict as Markdown, for a forum, a chat or a comment on a pull request.

use super::markdown::escaped;
use super::screen::{self, health, recording};
use super::{diagnostic, plain};
use crate::replay::words::{counted, joined};
use crate::replay::{GroupTrend, Labels, LogVerdict, MatchVerdict};
use crate::wasp::world::{GROUP_CAP, Side};

/// `file` is the log's name, where there are several.
pub fn of_match(verdict: &MatchVerdict, file: Option<&str>, labels: Labels<'_>) -> String {
    let mut summary = vec![screen::particulars(verdict, file)];
    summary.extend(screen::joined_logs(verdict));
    summary.extend(screen::all_clear(verdict).map(str::to_owned));
    match verdict.already_known {
        Some(0) => {}
        Some(count) => summary.push(screen::left_out(count)),
        None => summary.extend(totals(verdict, labels)),
    }
    let mut text = diagnostic::markdown(&screen::title(verdict), &summary, &verdict.diagnostics(labels));
    if verdict.already_known.is_none() {
        text += &table([&format!("Groups, of {GROUP_CAP} a side"), "last", "peak"], group_rows(&verdict.groups));
        text += &table(health::SAMPLE_COLUMNS, health::sample_rows(&verdict.health));
        text += &table(health::ASSAULT_COLUMNS, health::assault_rows(&verdict.health));
        if !verdict.unknown.is_empty() {
            text += "\n### Unknown\n\n";
            text.extend(verdict.unknown.iter().map(|fact| format!("- {}\n", escaped(&plain(fact)))));
        }
    }
    text
}

/// What a log holds outside its matches.
pub fn of_rest(log: &LogVerdict, file: Option<&str>, labels: Labels<'_>) -> String {
    let summary = Vec::from_iter(log.already_known.filter(|&count| count > 0).map(screen::left_out));
    diagnostic::markdown(&screen::rest_title(log, file), &summary, &log.diagnostics(labels))
}

fn totals(verdict: &MatchVerdict, labels: Labels<'_>) -> Vec<String> {
    let counts =
        [(verdict.capture_count, "capture"), (verdict.kills, "kill"), (verdict.collector.passes, "collector pass")];
    let mut lines = vec![format!("The match: {}.", joined(counts.map(|(count, noun)| counted(count, noun)), ", "))];
    let predicts = format!("What {} predicts", labels.names[0]);
    if let Some(passes) = &verdict.logged_passes {
        lines.push(format!("{predicts} of {}.", recording::logged_passes(passes)));
    }
    if let Some(recorded) = &verdict.recording {
        let (calls, passes) = (recording::tally(recorded.calls), recording::tally(recorded.passes));
        lines.push(format!("{predicts} of the recording: getter calls {calls}; collector passes {passes}."));
    }
    lines
}

fn group_rows(trend: &GroupTrend) -> Vec<[String; 3]> {
    let Some((last, peak)) = trend.last.zip(trend.peak) else { return Vec::new() };
    let row = |(slot, side): (usize, Side)| [side.to_string(), last.groups[slot].to_string(), peak[slot].to_string()];
    Side::WARRING.into_iter().enumerate().map(row).collect()
}

/// The cells are our own words and numbers, so they need no escaping.
fn table<const N: usize>(columns: [&str; N], rows: Vec<[String; N]>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let mut text = format!("\n| {} |\n|---|{}\n", columns.join(" | "), "--:|".repeat(N - 1));
    text.extend(rows.iter().map(|row| format!("| {} |\n", row.join(" | "))));
    text
}
