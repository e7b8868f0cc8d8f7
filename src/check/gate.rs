//! Decides which findings count: those that are new against a base, once for all maps, and not accepted.

use indexmap::IndexMap;

use super::boot::is_from_boot;
use super::{Checked, is_syntax_error};
use crate::diagnostic::{Baseline, Diagnostic, Severity, without_counterpart};

pub struct Finding {
    pub diagnostic: Diagnostic,
    /// The missions that have it, by their index. Its place is that in the first.
    pub missions: Vec<usize>,
}

#[derive(Default)]
pub struct Verdict {
    /// Code that does not parse comes first, and then the worst.
    pub findings: Vec<Finding>,
    /// How many more the base has too.
    pub in_base: usize,
    /// How many more a baseline or a comment accepts.
    pub accepted: usize,
}

impl Verdict {
    /// Each mission is compared with the base of the same map, or else with the first base.
    pub fn new(missions: &[Checked], bases: &[Checked]) -> Verdict {
        let mut verdict = Verdict::default();
        let mut findings = IndexMap::<(String, u8), Finding>::new();
        for (index, mission) in missions.iter().enumerate() {
            let base = bases.iter().find(|base| base.world_name == mission.world_name).or(bases.first());
            let new = base.map_or_else(|| mission.findings.clone(), |base| new_findings(mission, base));
            verdict.in_base = verdict.in_base.max(counted(&mission.findings) - counted(&new));
            verdict.accepted = verdict.accepted.max(mission.accepted);
            for diagnostic in new {
                let finding = findings.entry((diagnostic.id.clone(), diagnostic.severity as u8));
                finding.or_insert(Finding { diagnostic, missions: Vec::new() }).missions.push(index);
            }
        }
        verdict.findings = findings.into_values().collect();
        verdict.findings.sort_by_key(|it| (!is_syntax_error(&it.diagnostic), it.diagnostic.severity));
        verdict
    }

    pub fn drop_accepted(&mut self, baseline: &Baseline) {
        let before = self.findings.len();
        self.findings.retain(|finding| !baseline.accepts(&finding.diagnostic.id));
        self.accepted += before - self.findings.len();
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.diagnostic.severity == severity).count()
    }
}

fn counted(findings: &[Diagnostic]) -> usize {
    findings.iter().filter(|finding| finding.severity != Severity::Note).count()
}

fn new_findings(mission: &Checked, base: &Checked) -> Vec<Diagnostic> {
    let new = without_counterpart(mission.findings.iter().collect(), base.findings.iter().collect());
    // What did not parse in the base was neither analysed nor run there.
    let mended = &base.unparsed_files() - &mission.unparsed_files();
    let is_of_unknown_age = |finding: &Diagnostic| {
        mended.contains(&finding.location.file.to_lowercase()) || is_from_boot(finding) && !mended.is_empty()
    };
    let judged = |finding: &Diagnostic| {
        let severity = match finding.severity {
            Severity::Error if is_of_unknown_age(finding) => Severity::Unknown,
            Severity::Warning if is_of_unknown_age(finding) => Severity::Note,
            _ => return finding.clone(),
        };
        Diagnostic { severity, ..finding.clone() }
            .with_note("some of the base does not parse, so this may be old or new")
    };
    new.into_iter().map(judged).collect()
}
