//! A verdict as the page lists it, worst news first.
//!
//! What a log quotes of a damaged line or of failing code may hold a player's name, so it is left out.

use serde::Serialize;

use crate::replay::words::{counted, joined};
use crate::replay::{Cause, Clock, Damaged, ErrorSite, LogVerdict, MatchVerdict, Miss, Parting};
use crate::report::html::{Column, Section, Tone};
use crate::report::screen::{self, recording};
use crate::wasp::world::Pos;

/// Of each kind of finding.
const LISTED_MAX: usize = 200;

/// A finding, with the moment and the place that it leads to.
#[derive(Serialize)]
pub struct Placed {
    #[serde(flatten)]
    section: Section,
    time: Option<Clock>,
    pos: Option<Pos>,
    /// A town's or a group's name.
    subject: Option<String>,
}

fn plain(tone: Tone, status: &str, heading: String, lines: Vec<String>) -> Placed {
    let section = Section { heading, status: status.into(), tone, lines, answers: None };
    Placed { section, time: None, pos: None, subject: None }
}

impl Placed {
    fn at(self, time: Option<Clock>, pos: Option<Pos>, subject: Option<&String>) -> Placed {
        Placed { time, pos, subject: subject.cloned(), ..self }
    }

    fn with_answers(mut self, labels: [&str; 2], facts: [&[String]; 2]) -> Placed {
        let lines = |side: usize| if facts[side].is_empty() { vec!["does not".into()] } else { facts[side].to_vec() };
        self.section.answers = Some([0, 1].map(|side| Column { label: labels[side].into(), lines: lines(side) }));
        self
    }
}

fn listed<T>(items: &[T], place: impl Fn(&T) -> Placed) -> Vec<Placed> {
    let more = items.len().checked_sub(LISTED_MAX).filter(|&more| more > 0);
    let more = more.map(|more| {
        plain(Tone::Unknown, "not shown", format!("{more} more of this kind, which --format json lists"), vec![])
    });
    items.iter().take(LISTED_MAX).map(place).chain(more).collect()
}

fn occurrence(line: u64, count: u64) -> String {
    format!("Line {line} of the log{}.", if count > 1 { format!(", the first of {count}") } else { String::new() })
}

pub fn summary(verdict: &MatchVerdict) -> Vec<String> {
    let counts =
        [(verdict.capture_count, "capture"), (verdict.kills, "kill"), (verdict.collector.passes, "collector pass")];
    let totals = joined(counts.map(|(count, noun)| counted(count, noun)), ", ");
    let checked = verdict.recording.iter().map(|it| {
        format!(
            "Against the recording: getter calls {}; passes {}.",
            recording::tally(it.calls),
            recording::tally(it.passes)
        )
    });
    [format!("{}. {totals}.", screen::particulars(verdict, None))].into_iter().chain(checked).collect()
}

pub fn of_match(verdict: &MatchVerdict, names: [&str; 2]) -> Vec<Placed> {
    let mut all = listed(&verdict.script_errors, script_error);
    if let Some(recorded) = &verdict.recording {
        all.extend(listed(&recorded.gaps, |gap| {
            plain(
                Tone::Bad,
                "gap",
                "The recorder's lines have a gap".into(),
                vec![format!("Line {}: {}", gap.line, recording::gap(gap))],
            )
            .at(Some(gap.time_s), None, None)
        }));
        all.extend(listed(&recorded.misses, |it| miss(it, names[0])));
    }
    all.extend(listed(&verdict.findings, |finding| {
        let predicted = verdict.predicted.then(|| format!("In the lines that {} would log.", names[0]));
        let (heading, rest) = finding.message.split_once(": ").unzip();
        let lines = rest
            .map(str::to_owned)
            .into_iter()
            .chain([occurrence(finding.line, finding.count)])
            .chain(predicted)
            .collect();
        plain(Tone::Bad, "finding", heading.unwrap_or(&finding.message).into(), lines).at(
            Some(finding.time_s),
            None,
            finding.town.as_ref(),
        )
    }));
    all.extend(damage(&verdict.damaged));
    let mut partings: Vec<&Parting> = verdict.partings.iter().collect();
    partings.sort_by_key(|parting| parting.cause.0.len());
    all.extend(listed(&partings, |it| parting(it, names, Tone::Bad)));
    all.extend(listed(&verdict.changes, |it| parting(it, names, Tone::Fine)));
    if !verdict.has_bad_news() && !verdict.has_open_questions() {
        all.insert(0, plain(Tone::Fine, "fine", "Nothing wrong was found".into(), Vec::new()));
    }
    all.extend(listed(&verdict.unanswered, |call| {
        plain(
            Tone::Unknown,
            "unknown",
            "A call got no answer".into(),
            vec![call.reason.clone(), occurrence(call.line, call.count)],
        )
    }));
    if !verdict.unknown.is_empty() {
        all.push(plain(Tone::Unknown, "unknown", "What this log cannot tell".into(), verdict.unknown.clone()));
    }
    all
}

pub fn outside_matches(log: &LogVerdict) -> Vec<Placed> {
    let mut all = listed(&log.script_errors, script_error);
    all.extend(damage(&log.damaged));
    all.iter_mut().for_each(|placed| placed.section.lines.push("Outside any match.".into()));
    all
}

pub fn left_out(matches: u64) -> Option<Placed> {
    let heading = format!("The page is full: --match shows the {} left out", counted(matches, "match"));
    (matches > 0).then(|| plain(Tone::Unknown, "not shown", heading, Vec::new()))
}

fn script_error(site: &ErrorSite) -> Placed {
    let lines = [site.message.clone()].into_iter().chain(screen::source_lines(site));
    let lines = lines.chain([occurrence(site.first_log_line, site.count)]).collect();
    plain(Tone::Bad, "script error", screen::error_place(site), lines).at(site.first_time_s, None, None)
}

fn damage(damaged: &Damaged) -> Option<Placed> {
    let numbers = joined(damaged.lines.iter().take(20).map(|damage| damage.line), ", ");
    let heading = format!("{} of telemetry left out", counted(damaged.count, "line"));
    (damaged.count > 0).then(|| plain(Tone::Bad, "damaged", heading, vec![format!("First on: {numbers}.")]))
}

fn miss(miss: &Miss, predictor: &str) -> Placed {
    let (tone, status, reason) = match miss.frames {
        0 => (Tone::Bad, "miss", "The server did not do what was predicted from the state that it saw."),
        _ => (Tone::Unknown, "undecided", "It spanned frames, so the world may have moved on meanwhile."),
    };
    let heading = format!("{}{}", miss.function, screen::subjects(&miss.subjects));
    plain(tone, status, heading, vec![reason.into(), format!("{}. {}", miss.call, occurrence(miss.line, 1))])
        .at(Some(miss.time_s), miss.pos, miss.subjects.first())
        .with_answers([predictor, "server"], [&miss.predicted, &miss.observed])
}

/// One that is fine is a change of the user's own.
fn parting(parting: &Parting, names: [&str; 2], tone: Tone) -> Placed {
    let (status, mut lines) = match (tone, parting.cause) {
        (Tone::Fine, _) => ("changed", vec!["The mission has moved on from the models here. That is no fault.".into()]),
        (_, Cause::UNEXPLAINED) => ("differs", vec!["No known quirk explains this.".into()]),
        (_, Cause(quirks)) => {
            ("quirk", quirks.iter().map(|quirk| format!("{quirk}: {}", quirk.entry().mission)).collect())
        }
    };
    lines.push(occurrence(parting.line, parting.count));
    plain(tone, status, format!("{}{}", parting.function, screen::subjects(&parting.subjects)), lines)
        .at(Some(parting.time_s), parting.pos, parting.subjects.first())
        .with_answers(names, [&parting.reference, &parting.variant])
}
