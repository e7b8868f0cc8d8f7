//! A night's results, as `night` stores them and `merge` joins them.

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::{Baseline, Diagnostic, FileKind, NIGHT_PREFIX, Severity};
use crate::hunt::Shard;
use crate::log::json::read_versioned;

const VERSION: u32 = 1;

/// In the order in which they run: the quick ones first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Job {
    Check,
    Diff,
    /// `diff` against the last release.
    Release,
    Hunt,
    Soak,
    Canary,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Night {
    version: u32,
    /// What was tested against what, in sentences.
    pub about: Vec<String>,
    /// The commit up to which the nights in this folder have been green.
    pub last_green: Option<String>,
    pub parts: Vec<Part>,
}

/// One shard of one job.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub job: Job,
    /// The same in the shards that belong together, and only in those.
    pub run: String,
    pub shard: Shard,
    pub progress: Progress,
    pub counts: Counts,
    /// Those that the base does not have.
    pub findings: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Progress {
    Finished,
    /// It never started, or it was stopped.
    Unfinished,
    /// With the reason, in a sentence.
    Failed(String),
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Counts {
    /// Files, functions, calls, matches or planted faults.
    pub tried: u64,
    /// What the base or the job's own baseline has too.
    pub known: u64,
    /// These two count the functions of a `diff`.
    pub differs: u64,
    pub unknown: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    Green,
    /// Nothing new is wrong, but something new could not be read or run.
    Undecided,
    Red,
}

impl Part {
    pub fn unfinished(job: Job, run: String, shard: Shard) -> Part {
        Part { job, run, shard, progress: Progress::Unfinished, counts: Counts::default(), findings: Vec::new() }
    }

    fn name(&self) -> String {
        match self.shard {
            Shard { of: 1, .. } => self.job.to_string(),
            Shard { number, of } => format!("shard {number}/{of} of {}", self.job),
        }
    }
}

impl Night {
    pub const FILE_NAME: &str = "night.json";

    pub fn new(about: Vec<String>, parts: Vec<Part>) -> Night {
        Night { version: VERSION, about, last_green: None, parts }
    }

    pub fn parse(text: &str) -> Result<Night, String> {
        let night: Night = read_versioned(text, VERSION)?;
        if night.parts.is_empty() {
            return Err("it holds no job".into());
        }
        night.parts.iter().try_for_each(|part| part.shard.check())?;
        Ok(night)
    }

    /// The error names a shard that both have.
    pub fn absorb(&mut self, other: Night) -> Result<(), String> {
        for part in other.parts {
            if self.parts.iter().any(|own| (own.job, &own.run, own.shard) == (part.job, &part.run, part.shard)) {
                return Err(format!("{} is given twice", part.name()));
            }
            self.parts.push(part);
        }
        self.parts.sort_by(|a, b| (a.job, &a.run, a.shard).cmp(&(b.job, &b.run, b.shard)));
        for line in other.about {
            if !self.about.contains(&line) {
                self.about.push(line);
            }
        }
        self.last_green = self.last_green.take().or(other.last_green);
        Ok(())
    }

    /// In order, each once.
    pub fn jobs(&self) -> BTreeSet<Job> {
        self.parts.iter().map(|part| part.job).collect()
    }

    fn parts_of(&self, job: Job) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(move |part| part.job == job)
    }

    pub fn counts(&self, job: Job) -> Counts {
        let mut sum = Counts::default();
        for Part { counts, .. } in self.parts_of(job) {
            sum.tried = sum.tried.saturating_add(counts.tried);
            // The shards of a soak mostly meet the same old findings.
            sum.known = sum.known.max(counts.known);
            sum.differs = sum.differs.saturating_add(counts.differs);
            sum.unknown = sum.unknown.saturating_add(counts.unknown);
        }
        sum
    }

    /// Each once, however many shards have it, and none that the baseline accepts.
    pub fn findings(&self, job: Job, baseline: &Baseline) -> Vec<&Diagnostic> {
        let mut findings: Vec<&Diagnostic> = self.parts_of(job).flat_map(|part| &part.findings).collect();
        findings.sort_by_key(|finding| finding.severity);
        let mut seen = BTreeSet::new();
        findings.retain(|finding| !baseline.accepts(&baseline_id(job, finding)) && seen.insert(identity(finding)));
        findings
    }

    /// Of all findings, as a baseline holds them.
    pub fn baseline_ids(&self) -> Vec<String> {
        self.parts.iter().flat_map(|part| part.findings.iter().map(|finding| baseline_id(part.job, finding))).collect()
    }

    /// A sentence for each part that did not finish.
    pub fn unfinished(&self) -> Vec<String> {
        let problem = |part: &Part| match &part.progress {
            Progress::Finished => None,
            Progress::Unfinished => Some(format!("{} did not finish.", part.name())),
            Progress::Failed(reason) => Some(format!("{} failed: {reason}", part.name())),
        };
        self.parts.iter().filter_map(problem).collect()
    }

    /// A sentence for each run of which some shards are not here.
    pub fn missing_shards(&self) -> Vec<String> {
        let mut runs = BTreeMap::<(Job, &str, u32), BTreeSet<u32>>::new();
        for part in &self.parts {
            runs.entry((part.job, &part.run, part.shard.of)).or_default().insert(part.shard.number);
        }
        let mut sentences = Vec::new();
        for ((job, run, of), present) in runs {
            for number in (1..=of).filter(|number| !present.contains(number)) {
                sentences.push(format!("shard {number}/{of} of {job} is missing ({run})."));
            }
        }
        sentences
    }
}

/// A job numbers the copies of a finding, and each shard may meet other copies.
fn identity(finding: &Diagnostic) -> (&str, u32) {
    let line = if finding.location.kind == FileKind::Log { 0 } else { finding.location.line };
    (finding.id_without_number(), line)
}

fn baseline_id(job: Job, finding: &Diagnostic) -> String {
    format!("{NIGHT_PREFIX}{job} {}", finding.id)
}

impl Colour {
    pub fn of<'a>(findings: impl IntoIterator<Item = &'a Diagnostic>, problems: &[String]) -> Colour {
        match findings.into_iter().map(|finding| finding.severity).min() {
            _ if !problems.is_empty() => Colour::Red,
            Some(Severity::Error | Severity::Warning) => Colour::Red,
            Some(Severity::Unknown) => Colour::Undecided,
            Some(Severity::Note) | None => Colour::Green,
        }
    }
}
