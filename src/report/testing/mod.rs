//! The results of a user's tests, as a test runner prints them, as JSON and as JUnit XML.

mod junit;

use clap::builder::styling::AnsiColor;
use serde_json::{Value as Json, json};

use super::{Page, plain};
use crate::diagnostic::Diagnostic;
use crate::replay::words::counted;
use crate::testing::{Status, TestResult};

/// Of what a failed test logged.
const LOG_LINES_SHOWN_MAX: usize = 20;

pub struct TestReport<'a> {
    pub mission: &'a str,
    pub results: &'a [TestResult],
    /// How many tests the filters left out.
    pub filtered_out: usize,
}

pub fn heading(mission: &str, tests: usize) -> String {
    plain(format_args!("Running {}, each in a simulated match of {mission}", counted(tests, "test"))) + "\n"
}

/// It holds colour codes.
pub fn line(result: &TestResult) -> String {
    let unreached = match result.unreached.as_slice() {
        [] => String::new(),
        [only] => format!(" (the assert at {only} never ran)"),
        [first, ..] => format!(" ({} asserts never ran, the first at {first})", result.unreached.len()),
    };
    format!("test {} ... {}{}\n", plain(&result.name), word(result.status()), plain(unreached))
}

fn word(status: Status) -> String {
    let (word, colour) = match status {
        Status::Passed => ("ok", AnsiColor::Green),
        Status::Failed => ("FAILED", AnsiColor::Red),
        Status::Unknown => ("unknown", AnsiColor::Yellow),
    };
    let style = colour.on_default();
    format!("{style}{word}{style:#}")
}

impl TestReport<'_> {
    pub fn count(&self, status: Status) -> usize {
        self.results.iter().filter(|result| result.status() == status).count()
    }

    /// What follows the line of the last test. It holds colour codes.
    pub fn ending(&self) -> String {
        let mut text = "\n".to_owned();
        for result in self.results.iter().filter(|result| result.finding.is_some()) {
            text += &format!("---- {} ----\n", plain(&result.name));
            text += &super::diagnostic::text(&result.finding);
            text += &log_of(result);
        }
        if self.results.iter().any(|result| result.other_errors > 0) {
            text +=
                "The mission's other scripts raised errors too. They fail no test: `wasp-replay soak` shows them.\n";
        }
        let [passed, failed, unknown] = [Status::Passed, Status::Failed, Status::Unknown].map(|it| self.count(it));
        let overall = match (failed, unknown) {
            (0, 0) => Status::Passed,
            (0, _) => Status::Unknown,
            _ => Status::Failed,
        };
        text += &format!("test result: {}. {passed} passed; {failed} failed; {unknown} unknown", word(overall));
        if self.filtered_out > 0 {
            text += &format!("; {} filtered out", self.filtered_out);
        }
        text + "\n"
    }

    pub fn json(&self) -> Json {
        let findings: Vec<Diagnostic> = self.results.iter().filter_map(|result| result.finding.clone()).collect();
        let mut report = super::diagnostic::json(self.results.len(), &findings);
        let summary = &mut report["summary"];
        summary["mission"] = json!(self.mission);
        summary["simulated"] = json!(true);
        summary["passed"] = json!(self.count(Status::Passed));
        summary["failed"] = json!(self.count(Status::Failed));
        summary["filtered_out"] = json!(self.filtered_out);
        report["tests"] = self.results.iter().map(test_json).collect();
        report
    }
}

fn test_json(result: &TestResult) -> Json {
    json!({
        "name": result.name,
        "status": result.status(),
        "finding": result.finding.as_ref().map(|finding| &finding.id),
        "assertions": result.assertions,
        "assertions_not_run": result.unreached,
        "match_seconds": result.seconds.round() as u64,
        "log": result.log,
    })
}

fn log_of(result: &TestResult) -> String {
    if result.log.is_empty() {
        return String::new();
    }
    let mut page = Page::default();
    page.line("It logged:");
    let left_out = result.log.len().saturating_sub(LOG_LINES_SHOWN_MAX);
    if left_out > 0 {
        page.line("  ...");
    }
    for line in &result.log[left_out..] {
        page.line(format_args!("  {line}"));
    }
    page.take() + "\n"
}
