//! One finding of the match page. `assets/data.js` has these types too.

use serde::Serialize;

use crate::replay::Clock;
use crate::report::wording;
use crate::wasp::model::{Quirk, Quirks, REVISION, Remedy};
use crate::wasp::world::Pos;

#[derive(Serialize)]
pub struct Card {
    tone: Tone,
    /// A word or two, such as "script error".
    status: &'static str,
    heading: String,
    /// The first is shown while the card is folded.
    lines: Vec<String>,
    answers: Option<[Answer; 2]>,
    faults: Vec<Fault>,
    time: Option<Clock>,
    pos: Option<Pos>,
    /// The names of the towns, groups and vehicles to mark.
    subjects: Vec<String>,
}

/// Gives the status its colour and its sign.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Bad,
    Unknown,
    Fine,
}

/// One of two answers that stand side by side.
#[derive(Serialize)]
struct Answer {
    label: String,
    lines: Vec<String>,
}

#[derive(Serialize)]
struct Fault {
    name: &'static str,
    place: String,
    effect: &'static str,
    remedy: &'static str,
    exposes: Vec<&'static str>,
    order: Vec<String>,
}

impl Card {
    pub fn new(tone: Tone, status: &'static str, heading: impl ToString) -> Card {
        Card {
            tone,
            status,
            heading: heading.to_string(),
            lines: Vec::new(),
            answers: None,
            faults: Vec::new(),
            time: None,
            pos: None,
            subjects: Vec::new(),
        }
    }

    pub fn saying(mut self, line: impl ToString) -> Card {
        self.lines.push(line.to_string());
        self
    }

    pub fn at(self, time: Clock) -> Card {
        Card { time: Some(time), ..self }
    }

    pub fn about(self, subjects: &[String], pos: Option<Pos>) -> Card {
        Card { subjects: subjects.to_vec(), pos, ..self }
    }

    pub fn caused_by(self, quirks: Quirks) -> Card {
        Card { faults: quirks.iter().map(Fault::of).collect(), ..self }
    }

    /// A side that has no fact of its own is told by what it does not do.
    pub fn with_answers(self, labels: [&str; 2], facts: [&[String]; 2]) -> Card {
        let answer = |label: &str, own: &[String], other: &[String]| {
            let lines = if own.is_empty() {
                other.iter().map(|fact| negated(&wording::fact(fact))).collect()
            } else {
                own.iter().map(|fact| wording::fact(fact)).collect()
            };
            Answer { label: label.into(), lines }
        };
        Card { answers: Some([answer(labels[0], facts[0], facts[1]), answer(labels[1], facts[1], facts[0])]), ..self }
    }
}

impl Fault {
    fn of(quirk: Quirk) -> Fault {
        let entry = quirk.entry();
        let remedy = Remedy::of(quirk, Quirks::all());
        Fault {
            name: entry.name,
            place: format!("{} (at {REVISION})", entry.place),
            effect: entry.effect,
            remedy: entry.remedy,
            exposes: remedy.exposes().iter().map(|hidden| hidden.entry().name).collect(),
            order: remedy.order(),
        }
    }
}

/// A fact starts with its verb, as in "deletes hull-7".
fn negated(fact: &str) -> String {
    match fact.split_once(' ') {
        Some(("does", rest)) => format!("does not do {rest}"),
        Some((verb, rest)) if verb.ends_with('s') => format!("does not {} {rest}", &verb[..verb.len() - 1]),
        _ => format!("not: {fact}"),
    }
}
