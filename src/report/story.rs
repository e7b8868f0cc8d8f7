//! A match told one fact a line. Snapshots lock this text.

use super::{Page, wording};
use crate::replay::{CallResult, Cause, Clock, Difference, PassLines, ReplayEvent, words};
use crate::wasp::model::{Fact, Function, Line, Logged, Outcome};
use crate::wasp::world::{Value, World};

/// More groups than this that differ only in their ids take one line.
const ALIKE_GROUPS_MAX: usize = 5;
pub const HEADING: &str = "The story";
pub const ROW_INDENT: &str = "           ";
pub const LABEL_WIDTH: usize = 9;

pub struct Story<'a> {
    pub page: &'a mut Page,
    /// The reference's name and the variant's.
    pub names: [&'a str; 2],
}

impl Story<'_> {
    pub fn tell(&mut self, time: Clock, event: ReplayEvent<'_>) {
        match event {
            ReplayEvent::World(world) => {
                self.page.line(format_args!("{time:>7}  the world"));
                self.describe(world);
            }
            ReplayEvent::Note(note) => self.page.line(format_args!("{time:>7}  # {note}")),
            ReplayEvent::Edit(edit) => self.page.line(format_args!("{time:>7}  {}", words::edit(edit))),
            ReplayEvent::Call { result, variant, differences } => {
                self.page.line(format_args!("{time:>7}  {}", words::call(&result.call)));
                self.compare(result, variant, differences);
            }
            ReplayEvent::LoggedPass { reference, variant, differences } => {
                self.page.line(format_args!("{time:>7}  the collector makes 1 pass"));
                self.compare_pass([reference, variant], differences);
            }
            ReplayEvent::Miss(miss) => {
                for fact in &miss.predicted {
                    self.fact("not seen", fact);
                }
                for fact in &miss.observed {
                    self.fact("server", fact);
                }
            }
            ReplayEvent::Blind => self.page.line(format_args!("{time:>7}  a gap in the recorder's lines")),
            ReplayEvent::State(_) | ReplayEvent::Death(_) | ReplayEvent::Logged(_) | ReplayEvent::Town { .. } => {}
        }
    }

    fn row(&mut self, label: &str, text: impl std::fmt::Display) {
        self.page.line(format_args!("{ROW_INDENT}{label:<LABEL_WIDTH$} {text}"));
    }

    fn fact(&mut self, label: &str, fact: &str) {
        self.row(label, wording::fact(fact));
    }

    fn entity(&mut self, kind: &str, id: impl std::fmt::Display, fields: Vec<String>) {
        self.row(kind, if fields.is_empty() { id.to_string() } else { format!("{id}: {}", fields.join(", ")) });
    }

    fn describe(&mut self, world: &World) {
        let spec = world.to_spec();
        for (name, value) in spec.vars.iter() {
            self.row("mission", format_args!("{} = {value}", name.to_uppercase()));
        }
        for town in &spec.towns {
            self.entity("town", town.id, words::fields(town, &[]));
        }
        for camp in &spec.camps {
            self.entity("camp", camp.id, words::fields(camp, &[]));
        }
        for alike in spec.groups.chunk_by(|a, b| words::fields(a, &[]) == words::fields(b, &[])) {
            match alike {
                [first, .., last] if alike.len() > ALIKE_GROUPS_MAX => {
                    self.entity(
                        "groups",
                        format_args!("{} to {}, {} alike", first.id, last.id, alike.len()),
                        words::fields(first, &[]),
                    );
                }
                _ => {
                    for group in alike {
                        self.entity("group", group.id, words::fields(group, &[]));
                    }
                }
            }
        }
        for unit in &spec.units {
            self.entity("unit", unit.id, words::fields(unit, &[]));
        }
        for vehicle in &spec.vehicles {
            self.entity("vehicle", vehicle.id, words::fields(vehicle, &[]));
        }
        for (side, logic) in &spec.sides {
            self.entity("side", side, words::fields(logic, &[]));
        }
    }

    fn compare_pass(&mut self, lines: [&PassLines; 2], differences: &[Difference]) {
        let [reference, variant] = lines.map(PassLines::texts);
        for text in &reference {
            self.row(if variant.contains(text) { "both" } else { self.names[0] }, text);
        }
        for text in variant.iter().filter(|text| !reference.contains(text)) {
            self.row(self.names[1], text);
        }
        for (cause, _) in Cause::each_in(differences) {
            self.row("cause", cause);
        }
    }

    fn compare(&mut self, result: &CallResult, variant: &Outcome, differences: &[Difference]) {
        let unknown = [&result.outcome, variant].map(|outcome| outcome.unknown.as_ref());
        for (name, reason) in self.names.into_iter().zip(unknown) {
            if let Some(reason) = reason {
                self.row(name, format_args!("unknown: {reason}"));
            }
        }
        let (label, outcome) = match unknown {
            [None, None] => ("both", &result.outcome),
            [None, _] => (self.names[0], &result.outcome),
            [_, None] => (self.names[1], variant),
            _ => return,
        };
        let is_disputed = |fact: &Fact| differences.iter().any(|difference| difference.facts[0].contains(fact));
        let mut agreed: Vec<Fact> =
            outcome.facts(&result.before).filter(|fact| !is_routine(fact) && !is_disputed(fact)).collect();
        if agreed.len() > 1 || !differences.is_empty() || result.call.function == Function::GroupsGC {
            agreed.retain(|fact| *fact != Fact::Value(Value::Nil));
        }
        for (name, outcome) in self.names.into_iter().zip([&result.outcome, variant]) {
            for place in &outcome.error_places {
                self.row(name, format_args!("error at {place}"));
            }
        }
        for fact in words::facts(&agreed) {
            self.fact(label, &fact);
        }
        for (cause, alike) in Cause::each_in(differences) {
            for (side, name) in self.names.into_iter().enumerate() {
                let facts = words::facts(alike.iter().flat_map(|difference| difference.shown(side)));
                if facts.is_empty() {
                    self.row(name, "does not");
                }
                for fact in facts {
                    self.fact(name, &fact);
                }
            }
            self.row("cause", cause);
        }
    }
}

/// What every pass does, and says nothing new.
fn is_routine(fact: &Fact) -> bool {
    words::is_bookkeeping(fact)
        || matches!(fact, Fact::Log(Logged { line: Line::Contested(0) | Line::SoftCap { .. }, .. }))
}
