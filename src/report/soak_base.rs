//! Where the matches of a mission first differ from those of its base.

use crate::diagnostic::{Diagnostic, Severity};
use crate::replay::Clock;
use crate::replay::words::{counted, listed};
use crate::soak::{Comparison, Difference, Edits, Event, Soak};

const DIFFERENCES_SHOWN: usize = 3;
const FILES_SHOWN: usize = 8;

pub fn summary(base: &str, soak: &Soak) -> String {
    let played = soak.matches.len();
    let differing = soak.differences().count();
    if differing == 0 {
        let events: u64 = soak.matches.iter().flat_map(|played| &played.comparison).map(|it| it.same_events).sum();
        return format!("No difference from the base, {base}, in {}.", counted(events, "event"));
    }
    let in_play = soak.differences().filter(|(_, comparison)| comparison.difference_in_play.is_some()).count();
    let extent = match in_play {
        0 => ", but only in logs and notices".to_owned(),
        _ if in_play == differing => String::new(),
        _ => format!(", {} of them only in logs and notices", differing - in_play),
    };
    format!("The base, {base}, differs in {differing} of {}{extent}.", counted(played, "match"))
}

/// Matches that are the same prove nothing of code that they never came to.
pub fn edits_not_run(edits: &Edits, soak: &Soak) -> Option<String> {
    let files = edits.files_not_run(&soak.coverage);
    (!files.is_empty()).then(|| format!("These matches ran no edited line of {}.", listed(files.iter(), FILES_SHOWN)))
}

/// The earliest few, and one for each place.
pub fn differences(soak: &Soak) -> Vec<Diagnostic> {
    let mut all: Vec<(f32, Diagnostic)> = soak.differences().flat_map(|(seed, it)| described(seed, it)).collect();
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut shown: Vec<Diagnostic> = Vec::new();
    for (_, note) in all {
        if shown.len() < DIFFERENCES_SHOWN && shown.iter().all(|other| other.location != note.location) {
            shown.push(note);
        }
    }
    shown
}

/// Each with its time.
fn described(seed: u64, comparison: &Comparison) -> Vec<(f32, Diagnostic)> {
    let Some(first) = &comparison.difference else { return Vec::new() };
    let mut notes = vec![(first.seconds, note(first, format!("the matches of seed {seed} first differ")))];
    if let Some(in_play) = comparison.difference_in_play.as_ref().filter(|&in_play| in_play != first) {
        notes.push((
            in_play.seconds,
            note(in_play, format!("beyond logs and notices, the matches of seed {seed} first differ")),
        ));
    }
    notes
}

fn note(difference: &Difference, what: String) -> Diagnostic {
    let location = difference.mission.as_ref().map(|event| event.location.clone()).unwrap_or_default();
    let message = format!("{what} at {}", Clock::from(difference.seconds));
    let note = Diagnostic::new(Severity::Note, "first-difference", location, "", message)
        .with_detail("mission", in_words(difference.mission.as_ref()))
        .with_detail("base", in_words(difference.base.as_ref()));
    match difference.base.as_ref().filter(|event| event.location.is_known()) {
        Some(event) => note.with_related(event.location.clone(), "in the base"),
        None => note,
    }
}

fn in_words(event: Option<&Event>) -> String {
    match event {
        None => "does not do this here".into(),
        Some(event) if event.machine.is_empty() => event.text.clone(),
        Some(event) => format!("at {:.2} s, on {}: {}", event.seconds, event.machine, event.text),
    }
}
