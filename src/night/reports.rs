//! Reads the JSON reports of the commands that a night runs.

use serde::Deserialize;
use serde::de::IgnoredAny;
use std::collections::BTreeSet;

use super::{Counts, Job, Part, Progress};
use crate::diagnostic::{Diagnostic, Severity};
use crate::diff::DifferenceKind;
use crate::hunt::Shard;
use crate::log::json::read_versioned;

pub const SOAK_FILE_NAME: &str = "soak.json";
const REPORT_VERSION: u32 = 1;
/// Any other difference is most likely the change that was meant.
const FAULTS_OF_DIFF: [DifferenceKind; 3] =
    [DifferenceKind::ErrorAppeared, DifferenceKind::HangAppeared, DifferenceKind::WaitAppeared];

#[derive(Deserialize)]
struct CheckReport {
    summary: CheckSummary,
    findings: Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct CheckSummary {
    files: u64,
    in_base: u64,
    accepted: u64,
}

#[derive(Deserialize)]
struct DiffReport {
    summary: DiffSummary,
    functions: Vec<IgnoredAny>,
    findings: Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct DiffSummary {
    differs: u64,
    unknown: u64,
}

#[derive(Deserialize)]
struct SoakReport {
    summary: SoakSummary,
    shard: Shard,
    finished: bool,
    matches: Vec<IgnoredAny>,
    findings: Vec<Diagnostic>,
}

#[derive(Deserialize)]
struct SoakSummary {
    mission: String,
    seed: u64,
    seeds: u64,
    #[serde(default)]
    in_base: u64,
    #[serde(default)]
    accepted: u64,
}

impl Part {
    pub fn read_check(&mut self, json: &str) -> Result<(), String> {
        let CheckReport { summary, findings } = read_versioned(json, REPORT_VERSION)?;
        self.counts = Counts { tried: summary.files, known: summary.in_base + summary.accepted, ..Counts::default() };
        self.finish_with(findings);
        Ok(())
    }

    /// A release is older than the base, so nothing that differs from it counts as new.
    pub fn read_diff(&mut self, json: &str) -> Result<(), String> {
        let DiffReport { summary, functions, mut findings } = read_versioned(json, REPORT_VERSION)?;
        let DiffSummary { differs, unknown } = summary;
        self.counts = Counts { tried: functions.len() as u64, known: 0, differs, unknown };
        findings.retain(|finding| self.job == Job::Diff && is_fault(finding));
        // Each caller has the fault too, and comes after the function that holds it.
        let mut places = BTreeSet::new();
        findings.retain(|finding| places.insert((finding.code.clone(), finding.location.clone())));
        self.finish_with(findings);
        Ok(())
    }

    pub fn of_soak(json: &str) -> Result<Part, String> {
        let SoakReport { summary, shard, finished, matches, findings } = read_versioned(json, REPORT_VERSION)?;
        shard.check()?;
        let run = format!("{} seeds from {} of {}", summary.seeds, summary.seed, summary.mission);
        let mut part = Part::unfinished(Job::Soak, run, shard);
        part.counts.tried = matches.len() as u64;
        part.counts.known = summary.in_base.saturating_add(summary.accepted);
        part.finish_with(findings);
        if !finished {
            part.progress = Progress::Unfinished;
        }
        Ok(part)
    }

    pub fn finish_with(&mut self, mut findings: Vec<Diagnostic>) {
        findings.retain(|finding| finding.severity != Severity::Note);
        self.findings = findings;
        self.progress = Progress::Finished;
    }
}

/// `diff` gives a lower severity to what needs an unusual input.
fn is_fault(finding: &Diagnostic) -> bool {
    finding.severity == Severity::Error && FAULTS_OF_DIFF.iter().any(|&kind| finding.code == <&str>::from(kind))
}
