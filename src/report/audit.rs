//! The result of `audit`.

use serde_json::{Value as Json, json};

use super::diff::{behaviour, listed, witness_json};
use super::html::{Section, Tone};
use super::review::{Review, rests_on, setting};
use crate::audit::{Audit, Finding, Presence};
use crate::diff::{Comparison, Status, Verdict};
use crate::replay::words::{counted, joined};
use crate::search::Reach;

const NAME_CHARS_MAX: usize = 80;

pub struct Report<'a> {
    pub audit: &'a Audit,
    pub label: &'a str,
    /// The repository's other missions, each compared with this one, or why it could not be.
    pub copies: &'a [(String, Result<Comparison, String>)],
    /// In the baseline, and no longer found.
    pub stale: &'a [String],
    /// Where the replays are, ending in a separator.
    pub folder: &'a str,
    /// The flags with which `replay` runs one.
    pub flags: &'a str,
}

/// A name that any file system takes. The checksum keeps long ids apart.
pub fn file_name(finding: &Finding) -> String {
    let words = finding
        .id
        .rsplit('\\')
        .next()
        .unwrap_or_default()
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|it| !it.is_empty());
    let name: String = joined(words, "-").chars().take(NAME_CHARS_MAX).collect();
    format!("{name}-{:04x}.jsonl", crc32fast::hash(finding.id.as_bytes()) & 0xFFFF)
}

fn differing(comparison: &Comparison) -> Vec<&Verdict> {
    comparison.verdicts.iter().filter(|verdict| verdict.status == Status::Differs).collect()
}

impl Report<'_> {
    fn section(&self, finding: &Finding) -> Section {
        let reach = match finding.reach {
            Reach::Live => "A live server can reach it.",
            Reach::StartUp => "A server can reach it while the towns are being set up.",
            Reach::Injected => "It takes a state or a reading of the engine that no server is known to have.",
        };
        let lines = [
            format!("{}: {}", finding.place, finding.place.excerpt),
            reach.into(),
            format!("Remedy: {}", finding.remedy),
        ]
        .into_iter()
        .chain(rests_on(&finding.gone_under))
        .chain([format!("Replay: {}{}", self.folder, file_name(finding))])
        .chain(setting(&finding.scenario))
        .chain(finding.outcome.iter().take(8).map(|line| format!("{:<9} {line}", "outcome")));
        Section {
            heading: finding.headline.clone(),
            status: finding.class.to_string(),
            tone: Tone::Bad,
            lines: lines.collect(),
            answers: None,
        }
    }

    pub fn review(&self) -> Review {
        let Audit { quirks, findings, searched, partly_unknown } = self.audit;
        let (accepted, new): (Vec<_>, Vec<_>) = findings.iter().partition(|finding| finding.accepted);
        let live = new.iter().filter(|finding| finding.reach == Reach::Live).count();
        let mut summary = vec![
            format!(
                "{}, {live} of them live. {} accepted in the baseline.",
                counted(new.len(), "new finding"),
                accepted.len()
            ),
            format!(
                "{} searched for errors. In {partly_unknown}, some runs met what cannot be run.",
                counted(*searched, "script")
            ),
        ];
        for state in [
            Presence::Present,
            Presence::Fixed,
            Presence::Removed,
            Presence::Changed,
            Presence::Unknown,
            Presence::ModelOnly,
        ] {
            let names: Vec<&str> = quirks.iter().filter(|it| it.state == state).map(|it| it.name).collect();
            summary
                .extend((!names.is_empty()).then(|| format!("Quirks {state} ({}): {}", names.len(), names.join(", "))));
        }
        summary.extend(
            (!self.stale.is_empty())
                .then(|| format!("In the baseline, and no longer found: {}", listed(self.stale.iter()))),
        );
        summary.extend(
            (!new.is_empty()).then(|| format!("To run a replay: wasp-replay replay FILE --story {}", self.flags)),
        );
        let mut review = Review::new(format!("Audit of {}", self.label), summary);
        new.into_iter()
            .for_each(|finding| review.add(self.section(finding), Some(&finding.place).filter(|it| it.line > 0)));
        let note = |status: String, heading: String, lines| Section {
            heading,
            status,
            tone: Tone::Unknown,
            lines,
            answers: None,
        };
        for quirk in quirks.iter().filter(|quirk| matches!(quirk.state, Presence::Changed | Presence::Unknown)) {
            review.add(
                note(quirk.state.to_string(), quirk.name.into(), quirk.detail.iter().take(6).cloned().collect()),
                None,
            );
        }
        for (map, comparison) in self.copies {
            let line = |verdict: &&Verdict| {
                let witness = &verdict.witnesses[0];
                let first = behaviour(witness).map(|lines| lines[0].clone());
                format!("{}, at {}: here {}; there {}", verdict.function, witness.place, first.old, first.new)
            };
            match comparison.as_ref().map(|it| (differing(it), it.verdicts.len())) {
                Ok((differing, all)) => {
                    let heading =
                        format!("{map}: {} of {} with other code differ", differing.len(), counted(all, "function"));
                    let mut lines: Vec<String> = differing.iter().take(5).map(line).collect();
                    lines.extend(
                        (differing.len() > 5)
                            .then(|| format!("Also {}", listed(differing[5..].iter().map(|it| &it.function)))),
                    );
                    review.add(
                        Section {
                            tone: if all == 0 { Tone::Fine } else { Tone::Unknown },
                            ..note("copy".into(), heading, lines)
                        },
                        None,
                    );
                }
                Err(reason) => {
                    review.add(note("copy".into(), format!("{map}: not compared"), vec![reason.clone()]), None)
                }
            }
        }
        review
    }

    pub fn json(&self) -> Json {
        let finding = |finding: &Finding| {
            let mut fields = json!(finding);
            fields["input"] = setting(&finding.scenario).into();
            fields["replay"] = format!("{}{}", self.folder, file_name(finding)).into();
            fields["gone_under"] = finding.gone_under.iter().map(ToString::to_string).collect();
            fields
        };
        let function = |it: &Verdict| json!({ "function": it.function, "status": it.status, "witness": it.witnesses.first().map(witness_json) });
        let copy = |(map, comparison): &(String, Result<Comparison, String>)| match comparison {
            Ok(comparison) => {
                json!({ "map": map, "functions": comparison.verdicts.iter().map(function).collect::<Json>() })
            }
            Err(reason) => json!({ "map": map, "unknown": reason }),
        };
        let Audit { quirks, findings, searched, partly_unknown } = self.audit;
        let accepted = findings.iter().filter(|finding| finding.accepted).count();
        json!({
            "mission": self.label,
            "summary": { "new": findings.len() - accepted, "accepted": accepted, "searched": searched, "partly_unknown": partly_unknown },
            "quirks": quirks,
            "findings": findings.iter().map(finding).collect::<Json>(),
            "stale": self.stale,
            "copies": self.copies.iter().map(copy).collect::<Json>(),
        })
    }
}
