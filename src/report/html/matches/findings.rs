//! A verdict as the page lists it, worst news first.
//!
//! What a log quotes of a damaged line or of failing code may hold a player's name, so it is left out.

use super::card::{Card, Tone};
use super::subjects::Subjects;
use crate::log::Host;
use crate::replay::words::{counted, joined};
use crate::replay::{
    Cause, Check, Clock, Damaged, Divergence, ErrorCode, ErrorSite, Finding, LogVerdict, MatchVerdict, Miss,
};
use crate::report::screen::{self, health, recording};
use crate::wasp::model::Function;

/// Of each kind of finding.
const LISTED_MAX: usize = 200;

fn listed<T>(items: &[T], card: impl Fn(&T) -> Card) -> Vec<Card> {
    let mut cards: Vec<Card> = items.iter().take(LISTED_MAX).map(card).collect();
    if items.len() > LISTED_MAX {
        let heading = format!("{} more of this kind, which --format json lists", items.len() - LISTED_MAX);
        cards.push(Card::new(Tone::Unknown, "not shown", heading));
    }
    cards
}

fn occurrence(line: u64, count: u64) -> String {
    format!("Line {line} of the log{}.", if count > 1 { format!(", the first of {count}") } else { String::new() })
}

pub fn summary(verdict: &MatchVerdict) -> Vec<String> {
    let counts =
        [(verdict.capture_count, "capture"), (verdict.kills, "kill"), (verdict.collector.passes, "collector pass")];
    let totals = joined(counts.map(|(count, noun)| counted(count, noun)), ", ");
    let mut lines = vec![format!("{}. {totals}.", screen::particulars(verdict, None))];
    if let Some(recorded) = &verdict.recording {
        let [calls, passes] = [recorded.calls, recorded.passes].map(recording::tally);
        lines.push(format!("Against the recording: getter calls {calls}; passes {passes}."));
    }
    if let Some(passes) = &verdict.logged_passes {
        lines.push(format!("Against the log: {}.", recording::logged_passes(passes)));
    }
    if !verdict.joined.is_empty() {
        lines.push(format!("With the logs of: {}.", joined(verdict.joined.iter().map(|log| log.machine), ", ")));
    }
    lines.extend(health::sentence(&verdict.health));
    lines
}

pub fn of_match(verdict: &MatchVerdict, names: [&str; 2], subjects: &Subjects) -> Vec<Card> {
    // An error that comes before the log gives any time was raised at start-up.
    let mut all = listed(&verdict.script_errors, |site| {
        let card = script_error(site).at(site.first_time_s.unwrap_or(Clock(0)));
        if verdict.joined.is_empty() { card } else { card.saying(on_machine(site.machine, site.log.as_deref())) }
    });
    if let Some(recorded) = &verdict.recording {
        all.extend(listed(&recorded.gaps, |gap| {
            Card::new(Tone::Bad, "gap", "The recorder's lines have a gap")
                .saying(format!("Line {}: {}", gap.line, recording::gap(gap)))
                .at(gap.time_s)
        }));
        all.extend(listed(&recorded.misses, |it| miss(it, names[0])));
    }
    if let Some(passes) = &verdict.logged_passes {
        all.extend(listed(&passes.misses, |it| miss(it, names[0])));
    }
    let predictor = verdict.predicted.then_some(names[0]);
    all.extend(listed(&verdict.findings, |it| finding(it, predictor, subjects)));
    all.extend(damage(&verdict.damaged));
    let mut divergences: Vec<&Divergence> = verdict.divergences.iter().collect();
    divergences.sort_by_key(|divergence| divergence.cause.0.len());
    all.extend(listed(&divergences, |it| with_evidence(fault(it), it, names, subjects)));
    all.extend(listed(&verdict.changes, |it| with_evidence(change(it), it, names, subjects)));
    if let Some(sentence) = screen::all_clear(verdict) {
        all.insert(0, Card::new(Tone::Fine, "fine", sentence.trim_end_matches('.')));
    }
    all.extend(listed(&verdict.unanswered, |call| {
        Card::new(Tone::Unknown, "unknown", "A call could not be run")
            .saying(&call.reason)
            .saying(occurrence(call.line, call.count))
    }));
    if !verdict.unknown.is_empty() {
        let card = Card::new(Tone::Unknown, "unknown", "What this log cannot tell");
        all.push(verdict.unknown.iter().fold(card, Card::saying));
    }
    all
}

pub fn outside_matches(log: &LogVerdict) -> Vec<Card> {
    let stops = listed(&log.stops, |stop| {
        Card::new(Tone::Bad, "finding", "The game crashed or stopped").saying(occurrence(stop.line, 1))
    });
    let cards = listed(&log.script_errors, script_error).into_iter().chain(stops).chain(damage(&log.damaged));
    cards.map(|card| card.saying("Outside any match.")).collect()
}

pub fn left_out(matches: u64) -> Option<Card> {
    let heading = format!("The page is full: --match shows the {} left out", counted(matches, "match"));
    (matches > 0).then(|| Card::new(Tone::Unknown, "not shown", heading))
}

/// A log's folder can be named after a person, so only its file is named.
fn on_machine(machine: Host, log: Option<&str>) -> String {
    let file = log.and_then(|log| log.rsplit(['/', '\\']).next()).map(|file| format!(", in {file}"));
    format!("On the {machine}{}.", file.unwrap_or_default())
}

fn script_error(site: &ErrorSite) -> Card {
    let status = if site.code == ErrorCode::LoadFailure { "never ran" } else { "script error" };
    let card = Card::new(Tone::Bad, status, screen::error_place(site)).saying(&site.message);
    screen::source_lines(site).iter().fold(card, Card::saying).saying(occurrence(site.first_log_line, site.count))
}

fn damage(damaged: &Damaged) -> Option<Card> {
    let numbers = joined(damaged.lines.iter().take(20).map(|damage| damage.line), ", ");
    let heading = format!("{} of telemetry left out", counted(damaged.count, "line"));
    (damaged.count > 0).then(|| Card::new(Tone::Bad, "damaged", heading).saying(format!("First on: {numbers}.")))
}

/// `predictor` wrote the lines that were checked, if no server did.
fn finding(finding: &Finding, predictor: Option<&str>, subjects: &Subjects) -> Card {
    let mut card = match finding.message.split_once(": ") {
        Some((heading, rest)) => Card::new(Tone::Bad, "finding", heading).saying(rest),
        None => Card::new(Tone::Bad, "finding", &finding.message),
    };
    card = card.saying(occurrence(finding.line, finding.count));
    if finding.log.is_some() {
        card = card.saying(on_machine(finding.machine, finding.log.as_deref()));
    }
    if let Some(predictor) = predictor {
        card = card.saying(format!("In the lines that {predictor} would log."));
    }
    let marked = match finding.check {
        Check::DeletionDidNothing => subjects.undeleted_at(finding.time_s),
        _ => finding.town.as_slice(),
    };
    card.at(finding.time_s).about(marked, None)
}

fn miss(miss: &Miss, predictor: &str) -> Card {
    let (tone, status, reason) = match miss.frames {
        0 if !miss.topic.is_empty() => (Tone::Bad, "miss", "The server did not log what follows from its counters."),
        0 => (Tone::Bad, "miss", "The server did not do what was predicted from the state that it saw."),
        _ => (Tone::Unknown, "undecided", "It spanned frames, so the world may have moved on meanwhile."),
    };
    Card::new(tone, status, format!("{}{}", miss.function, screen::subjects(&miss.subjects)))
        .saying(reason)
        .saying(format!("{}. {}", miss.call, occurrence(miss.line, 1)))
        .at(miss.time_s)
        .about(&miss.subjects, miss.pos)
        .with_answers([predictor, "server"], [&miss.predicted, &miss.observed])
}

fn fault(divergence: &Divergence) -> Card {
    if divergence.cause == Cause::UNEXPLAINED {
        return Card::new(Tone::Bad, "differs", divergence.function).saying("No known quirk explains this.");
    }
    let quirks = divergence.cause.0;
    let mission = joined(quirks.iter().map(|quirk| quirk.entry().mission), " ");
    // One fault can show in several getters, each with a card of its own.
    let heading = match divergence.function {
        Function::GroupsGC => divergence.cause.to_string(),
        function => format!("{} in {function}", divergence.cause),
    };
    Card::new(Tone::Bad, "quirk", heading).saying(mission).caused_by(quirks)
}

fn change(divergence: &Divergence) -> Card {
    Card::new(Tone::Fine, "changed", divergence.function)
        .saying("The mission has moved on from the models here. That is no fault.")
}

fn with_evidence(card: Card, divergence: &Divergence, names: [&str; 2], subjects: &Subjects) -> Card {
    let first_subject = &divergence.subjects[..divergence.subjects.len().min(1)];
    card.saying(format!("The call: {}. {}", divergence.call, occurrence(divergence.line, divergence.count)))
        .at(divergence.time_s)
        .about(subjects.of_first(divergence).unwrap_or(first_subject), divergence.pos)
        .with_answers(names, [&divergence.reference, &divergence.variant])
}
