//! What a hunt has found, as it is stored beside the findings' replays and joined by `merge`.

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

use super::campaign::Rank;
use super::{Class, Counterexample, Counts, Kind, Shard};
use crate::log::json;
use crate::replay::words::joined;
use crate::search::{Reach, reach_of};

const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ledger {
    version: u32,
    pub runs: Vec<Run>,
    pub counts: Counts,
    /// For each bucket, the number of the first input that hit it.
    pub first_inputs: BTreeMap<String, u64>,
    /// Worst first.
    pub findings: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Run {
    pub seed: u64,
    pub target: Option<String>,
    pub shard: Shard,
    /// It held a mission's scripts to `faithful`.
    #[serde(default, skip_serializing_if = "crate::wasp::world::is_default")]
    pub with_mission: bool,
    /// False if it was stopped or killed before its end.
    pub finished: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub class: Class,
    pub headline: String,
    pub quirks: Vec<String>,
    /// The mission's files and lines.
    pub places: Vec<String>,
    pub reach: Reach,
    pub reach_reason: Option<String>,
    /// The readings of the engine that the example needs, and those under which it is gone.
    pub assumes: Vec<String>,
    pub gone_under: Vec<String>,
    pub steps: usize,
    pub entities: usize,
    pub detail: Vec<String>,
    pub story: String,
    /// The arguments that rerun it, before the file's name.
    pub rerun: String,
    /// Of two entries with one name, the lower stays.
    rank: Rank,
}

impl Entry {
    /// `flags` are those of the hunt that a rerun needs too.
    pub fn new(finding: &Counterexample, rank: Rank, story: String, flags: &str) -> Entry {
        let Counterexample { kind, scenario, detail, gone_under } = finding;
        let quirks = kind.quirks();
        let (reach, reach_reason) = reach_of(scenario);
        Entry {
            name: kind.to_string(),
            class: kind.class(),
            headline: headline(finding),
            quirks: quirks.iter().map(|quirk| quirk.to_string()).collect(),
            places: quirks.iter().map(|quirk| quirk.entry().place.into()).collect(),
            reach,
            reach_reason: reach_reason.map(str::to_owned),
            assumes: scenario.engine.into(),
            gone_under: gone_under.iter().map(ToString::to_string).collect(),
            steps: scenario.steps.len(),
            entities: scenario.entities(),
            detail: detail.clone(),
            story,
            rerun: rerun_arguments(kind, flags),
            rank,
        }
    }

    /// It tells of a quirk that the mission under test no longer has.
    pub fn is_fixed_in_mission(&self) -> bool {
        self.name.starts_with("fixed-in-mission-")
    }

    pub fn file_name(&self) -> String {
        format!("{}.jsonl", self.name)
    }
}

fn headline(finding: &Counterexample) -> String {
    match &finding.kind {
        Kind::Explained(cause) if cause.0.len() > 1 => "None of these diverges here alone.".into(),
        Kind::Explained(cause) => joined(cause.0.iter().map(|quirk| quirk.entry().mission), " "),
        Kind::Hidden { by, quirk } => format!("Fixing {by} alone exposes {quirk}. {}", quirk.entry().effect),
        Kind::Unexplained(function) => format!("faithful with its quirks off differs from fixed in {function}."),
        Kind::Broken(invariant) => format!("fixed breaks the invariant {invariant}."),
        Kind::Unlike(function) => format!("The mission differs from faithful in {function}."),
        Kind::Unanswered(_) => finding.detail.concat(),
        Kind::FixedInMission(_) => "The mission no longer has this quirk here.".into(),
        Kind::Nondeterministic => "The same scenario gave two results.".into(),
        Kind::Panic(place) => format!("The program panicked at {place}."),
        Kind::Timeout => "An input did not end.".into(),
        Kind::BadScenario => "A generator made a scenario that cannot be played.".into(),
    }
}

fn rerun_arguments(kind: &Kind, flags: &str) -> String {
    match kind {
        Kind::Explained(_) => "replay --story".into(),
        Kind::Hidden { by, .. } => format!("replay --story --quirk-off {by}"),
        Kind::BadScenario => "replay".into(),
        _ => format!("shrink{flags}"),
    }
}

impl Ledger {
    pub const FILE_NAME: &str = "hunt.json";

    pub fn new(runs: Vec<Run>) -> Ledger {
        Ledger {
            version: VERSION,
            runs,
            counts: Counts::default(),
            first_inputs: BTreeMap::new(),
            findings: Vec::new(),
        }
    }

    pub fn parse(text: &str) -> Result<Ledger, String> {
        let ledger: Ledger = json::read_versioned(text, VERSION)?;
        let is_safe =
            |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-+_".contains(c));
        if let Some(entry) = ledger.findings.iter().find(|entry| !is_safe(&entry.name)) {
            return Err(format!("{:?} is no name of a finding", entry.name));
        }
        ledger.runs.iter().try_for_each(|run| run.shard.check())?;
        Ok(ledger)
    }

    pub fn note_hit(&mut self, name: String, number: u64) {
        self.first_inputs.entry(name).and_modify(|first| *first = number.min(*first)).or_insert(number);
    }

    pub fn has(&self, name: &str) -> bool {
        self.findings.iter().any(|entry| entry.name == name)
    }

    pub fn wants(&self, entry: &Entry) -> bool {
        self.findings.iter().all(|known| known.name != entry.name || entry.rank < known.rank)
    }

    pub fn add(&mut self, entry: Entry) {
        self.findings.retain(|known| known.name != entry.name);
        self.findings.push(entry);
        self.findings.sort_by(|a, b| (a.class, a.reach, &a.name).cmp(&(b.class, b.reach, &b.name)));
    }

    /// Takes in all of another ledger but its findings, which have files to go with them.
    pub fn absorb(&mut self, other: &Ledger) {
        self.runs.extend(other.runs.iter().cloned());
        self.runs.sort();
        self.counts.add(&other.counts);
        other.first_inputs.iter().for_each(|(name, &number)| self.note_hit(name.clone(), number));
    }

    /// What is wrong with the set of shards, in words.
    pub fn gaps(&self) -> Vec<String> {
        let mut sets = BTreeMap::<(u64, &Option<String>, u32), BTreeSet<u32>>::new();
        for run in &self.runs {
            sets.entry((run.seed, &run.target, run.shard.of)).or_default().insert(run.shard.number);
        }
        let missing = sets.iter().flat_map(|(&(seed, _, of), present)| {
            (1..=of)
                .filter(|number| !present.contains(number))
                .map(move |number| format!("Shard {number}/{of} of seed {seed} is missing."))
        });
        let unfinished = self.runs.iter().filter(|run| !run.finished);
        missing
            .chain(unfinished.map(|Run { seed, shard, .. }| {
                format!("Shard {}/{} of seed {seed} did not finish.", shard.number, shard.of)
            }))
            .collect()
    }

    pub fn failures(&self) -> usize {
        self.findings.iter().filter(|entry| entry.class.fails_the_run()).count()
    }
}
