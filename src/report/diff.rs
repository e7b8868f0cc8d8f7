//! The result of `diff`.

use indexmap::IndexSet;
use serde_json::{Value as Json, json};

use super::html::{Column, Section, Tone};
use super::review::{Review, rests_on, setting};
use crate::diff::{Comparison, Status, Verdict, Version, Versions, Witness};
use crate::replay::words::{self, counted, joined};

/// Of the functions that only call what has changed, this many get a section, and the rest are listed.
const CALLERS_SHOWN: usize = 3;
const LISTED_MAX: usize = 12;

/// The name of a witness's replay, which any file system takes.
pub fn file_name(verdict: &Verdict, number: usize) -> String {
    let name = verdict.function.trim_end_matches(".sqf").replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    format!("{name}-{}.jsonl", number + 1)
}

pub fn listed<T: ToString>(items: impl ExactSizeIterator<Item = T>) -> String {
    let more = items.len().saturating_sub(LISTED_MAX);
    joined(items.take(LISTED_MAX), ", ") + &if more > 0 { format!(" and {more} more") } else { String::new() }
}

fn effort(verdict: &Verdict) -> Vec<String> {
    let (all, off) = (verdict.changed_lines, verdict.switched_off_lines);
    let reached = match all {
        0 if off == 0 => "its code has not changed".into(),
        _ => format!("{} of {} reached", all - verdict.unreached.len(), counted(all, "changed line")),
    };
    let off = if off > 0 { format!(", {off} switched off by --set") } else { String::new() };
    let by_file = verdict.unreached.chunk_by(|a, b| (a.old, &a.file) == (b.old, &b.file)).take(3).map(|lines| {
        let version = if lines[0].old { " (old)" } else { "" };
        format!("Not reached: {}{version}: {}", lines[0].file, listed(lines.iter().map(|it| it.line)))
    });
    let runs =
        verdict.file.is_some().then(|| format!("{}, {} compared; ", counted(verdict.runs, "run"), verdict.compared));
    let figures = (verdict.runs > 0).then(|| format!("{}{reached}{off}", runs.unwrap_or_default()));
    let via = (!verdict.via.is_empty()).then(|| format!("Through {}", listed(verdict.via.iter())));
    verdict.reason.clone().into_iter().chain(via).chain(figures).chain(by_file).collect()
}

/// What each version does, in at least one line.
pub fn behaviour(witness: &Witness) -> Versions<Vec<String>> {
    witness.behaviour.as_ref().map(|behaviour| {
        let errors: IndexSet<String> = behaviour.faults.iter().map(|fault| format!("error at {fault}")).collect();
        let mut lines = Vec::from_iter(errors);
        lines.extend(words::facts(&behaviour.facts));
        if lines.is_empty() {
            lines.push(if witness.kind.failing_version().is_some() { "no such error" } else { "does not" }.into());
        }
        lines
    })
}

pub fn witness_section(name: &str, witness: &Witness, labels: [&str; 2], mut lines: Vec<String>) -> Section {
    let (place, version) =
        (&witness.place, if witness.version == Version::Old { format!(" ({})", labels[0]) } else { String::new() });
    lines.push(format!("The runs part at {place}{version}: {}", place.excerpt));
    lines.extend(rests_on(&witness.gone_under));
    lines.extend(setting(&witness.scenario));
    let column =
        |side: usize| Column { label: labels[side].into(), lines: behaviour(witness)[Version::BOTH[side]].clone() };
    let oddness = if witness.is_plausible() { "" } else { ", on an unusual input" };
    let heading = format!("{name}: {}{oddness}", witness.kind.describe());
    Section {
        heading,
        status: Status::Differs.to_string(),
        tone: Tone::Bad,
        lines,
        answers: Some([column(0), column(1)]),
    }
}

pub struct Diff<'a> {
    pub comparison: &'a Comparison,
    pub labels: [&'a str; 2],
    /// Where the witnesses are, ending in a separator.
    pub folder: &'a str,
    /// The flags with which `replay` runs one.
    pub flags: &'a str,
}

impl Diff<'_> {
    fn count(&self, status: Status) -> usize {
        self.comparison.verdicts.iter().filter(|verdict| verdict.status == status).count()
    }

    pub fn review(&self) -> Review {
        let [differ, unknown, same] = [Status::Differs, Status::Unknown, Status::Same].map(|status| self.count(status));
        let headline = match differ + unknown + same {
            _ if self.comparison.has_syntax_errors => {
                let places = self.comparison.verdicts.iter().flat_map(|it| &it.witnesses).map(|it| &it.place);
                format!("The new mission does not parse at {}. Nothing else was compared.", joined(places, ", "))
            }
            0 => "No code has changed, beyond comments and layout.".into(),
            all => format!(
                "Of {} affected: {differ} differ, {unknown} unknown, {same} same so far.",
                counted(all, "function")
            ),
        };
        let rerun = (differ > 0).then(|| format!("To run a witness: wasp-replay replay FILE --story {}", self.flags));
        let summary = [headline].into_iter().chain(self.comparison.notes.iter().take(LISTED_MAX).cloned()).chain(rerun);
        let mut review =
            Review::new(format!("What changes from {} to {}", self.labels[0], self.labels[1]), summary.collect());
        for alike in self.comparison.verdicts.chunk_by(|a, b| a.status == b.status) {
            let (status, own) = (alike[0].status, alike.iter().filter(|verdict| verdict.via.is_empty()).count());
            let (shown, rest) =
                alike.split_at(alike.len().min(own + if status == Status::Same { 0 } else { CALLERS_SHOWN }));
            let tone = [Tone::Bad, Tone::Unknown, Tone::Fine][status as usize];
            let plain = |heading, lines| Section { heading, status: status.to_string(), tone, lines, answers: None };
            for verdict in shown {
                if verdict.witnesses.is_empty() {
                    review.add(plain(verdict.function.clone(), effort(verdict)), None);
                }
                for (number, witness) in verdict.witnesses.iter().enumerate() {
                    let mut lines = if number == 0 { effort(verdict) } else { Vec::new() };
                    lines.push(format!("Witness: {}{}", self.folder, file_name(verdict, number)));
                    let place = Some(&witness.place).filter(|place| witness.version == Version::New && place.line > 0);
                    review.add(witness_section(&verdict.function, witness, ["old", "new"], lines), place);
                }
            }
            if !rest.is_empty() {
                let heading = format!("{} that only lead to the changes", counted(rest.len(), "function"));
                review.add(plain(heading, vec![joined(rest.iter().map(|verdict| &verdict.function), ", ")]), None);
            }
        }
        review
    }

    pub fn json(&self) -> Json {
        let function = |verdict: &Verdict| {
            let mut fields = json!(verdict);
            let witness = |(number, witness): (usize, &Witness)| {
                let mut fields = witness_json(witness);
                fields["replay"] = format!("{}{}", self.folder, file_name(verdict, number)).into();
                fields
            };
            fields["witnesses"] = verdict.witnesses.iter().enumerate().map(witness).collect();
            fields
        };
        json!({
            "base": self.labels[0],
            "head": self.labels[1],
            "summary": { "differs": self.count(Status::Differs), "unknown": self.count(Status::Unknown), "same": self.count(Status::Same) },
            "functions": self.comparison.verdicts.iter().map(function).collect::<Json>(),
            "notes": self.comparison.notes,
        })
    }
}

pub fn witness_json(witness: &Witness) -> Json {
    json!({
        "kind": witness.kind,
        "plausible": witness.is_plausible(),
        "parts_at": { "old": witness.version == Version::Old, "file": witness.place.file, "line": witness.place.line },
        "input": setting(&witness.scenario),
        "base": behaviour(witness).old,
        "head": behaviour(witness).new,
        "gone_under": witness.gone_under.iter().map(ToString::to_string).collect::<Json>(),
    })
}
