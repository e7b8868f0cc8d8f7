//! The one summary of a night.

use serde_json::{Value as Json, json};

use super::{Page, diagnostic};
use crate::diagnostic::{Baseline, Diagnostic, Severity, count};
use crate::night::{Colour, Counts, Job, Night};
use crate::replay::words::counted;

pub struct NightReport<'a> {
    night: &'a Night,
    baseline: &'a Baseline,
    /// Worst first.
    findings: Vec<Diagnostic>,
    problems: Vec<String>,
    pub colour: Colour,
}

impl<'a> NightReport<'a> {
    /// `problems` are the jobs that are missing or did not finish, in sentences.
    pub fn new(night: &'a Night, baseline: &'a Baseline, problems: Vec<String>) -> NightReport<'a> {
        let mut findings = Vec::new();
        for job in night.jobs() {
            let own = night.findings(job, baseline).into_iter().cloned();
            findings.extend(own.map(|finding| finding.with_detail("found by", job.to_string())));
        }
        findings.sort_by_key(|finding| finding.severity);
        let colour = Colour::of(&findings, &problems);
        NightReport { night, baseline, findings, problems, colour }
    }

    fn verdict(&self) -> String {
        let faults = count(&self.findings, Severity::Error) + count(&self.findings, Severity::Warning);
        match self.colour {
            Colour::Green => "The night is green: nothing new was found.".into(),
            Colour::Undecided => {
                format!("The night is undecided: {} could not be judged.", counted(self.findings.len(), "new place"))
            }
            Colour::Red if faults == 0 => "The night is red: not every job did its work.".into(),
            Colour::Red => format!("The night is red: {}.", counted(faults, "new finding")),
        }
    }

    fn row(&self, job: Job) -> String {
        let Counts { tried, known, differs, unknown } = self.night.counts(job);
        let work = match job {
            Job::Check => format!("{} read", counted(tried, "file")),
            Job::Diff | Job::Release => {
                format!("{} affected: {differs} differ, {unknown} unknown", counted(tried, "function"))
            }
            Job::Hunt => format!("{} compared with the model", counted(tried, "call")),
            Job::Soak => format!("{} played", counted(tried, "simulated match")),
            Job::Canary => return format!("{} found", counted(tried, "planted fault")),
        };
        if job == Job::Release {
            return work;
        }
        let new = self.night.findings(job, self.baseline).len();
        let accepted = self.night.findings(job, &Baseline::default()).len() - new;
        match known.saturating_add(accepted as u64) {
            0 => format!("{work}; {}", counted(new, "new finding")),
            old => format!("{work}; {}, {old} known", counted(new, "new finding")),
        }
    }

    fn summary(&self) -> Vec<String> {
        let mut lines = self.night.about.clone();
        lines.extend(self.night.jobs().into_iter().map(|job| format!("{:<9}{}", format!("{job}:"), self.row(job))));
        lines.extend(self.problems.iter().map(|problem| format!("Problem: {problem}")));
        lines
    }

    /// It holds colour codes.
    pub fn text(&self) -> String {
        let mut page = Page::default();
        for line in self.summary() {
            page.line(line);
        }
        page.line(self.verdict());
        diagnostic::text(&self.findings) + &page.take()
    }

    pub fn markdown(&self) -> String {
        diagnostic::markdown(&self.verdict(), &self.summary(), &self.findings)
    }

    pub fn html(&self) -> String {
        super::html::findings_page(&self.verdict(), &self.summary(), &self.findings)
    }

    pub fn json(&self) -> Json {
        let mut report = diagnostic::json(self.night.counts(Job::Check).tried as usize, &self.findings);
        report["summary"]["night"] = json!(self.colour);
        report["about"] = json!(self.night.about);
        let job = |job: Job| {
            let mut fields = json!(self.night.counts(job));
            fields["new"] = self.night.findings(job, self.baseline).len().into();
            (job.to_string(), fields)
        };
        report["jobs"] = self.night.jobs().into_iter().map(job).collect();
        report["problems"] = json!(self.problems);
        report
    }
}
