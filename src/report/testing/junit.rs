//! JUnit XML. It holds no times, so that the same run gives the same bytes.

use super::TestReport;
use crate::diagnostic::Diagnostic;
use crate::report::{SIGNATURE, plain};
use crate::testing::{Status, TestResult};

impl TestReport<'_> {
    /// An unknown test is an `error`. As `skipped` it would leave the run green.
    pub fn junit(&self) -> String {
        let failures = self.count(Status::Failed);
        let errors = self.count(Status::Unknown);
        let counts = format!("tests=\"{}\" failures=\"{failures}\" errors=\"{errors}\"", self.results.len());
        let name = escaped(&format!("simulated matches of {}", self.mission));
        let mut xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned();
        xml += &format!("<testsuites name=\"wasp-replay\" {counts}>\n");
        xml += &format!("  <testsuite name=\"{name}\" {counts} skipped=\"0\">\n");
        xml.extend(self.results.iter().map(test_case));
        xml + &format!("  </testsuite>\n</testsuites>\n<!-- {SIGNATURE} -->\n")
    }
}

fn test_case(result: &TestResult) -> String {
    let (folder, name) = result.name.rsplit_once('/').unwrap_or(("tests", &result.name));
    let mut xml = format!(
        "    <testcase name=\"{}\" classname=\"{}\" file=\"{}\" assertions=\"{}\">\n",
        escaped(name),
        escaped(folder),
        escaped(&result.name),
        result.assertions
    );
    if let Some(finding) = &result.finding {
        let tag = if result.status() == Status::Failed { "failure" } else { "error" };
        let attributes = format!("type=\"{}\" message=\"{}\"", escaped(&finding.code), escaped(&finding.message));
        xml += &format!("      <{tag} {attributes}>{}</{tag}>\n", text_of(&lines_of(finding)));
    }
    if !result.log.is_empty() {
        xml += &format!("      <system-out>{}</system-out>\n", text_of(&result.log));
    }
    xml + "    </testcase>\n"
}

fn lines_of(finding: &Diagnostic) -> Vec<String> {
    let code = finding.location.excerpt.as_ref().map(|excerpt| format!(": {excerpt}")).unwrap_or_default();
    [vec![format!("{}{code}", finding.location)], finding.lines()].concat()
}

fn text_of(lines: &[String]) -> String {
    lines.iter().map(|line| escaped(line)).collect::<Vec<_>>().join("\n")
}

/// XML cannot hold control characters or these two, even as references.
fn escaped(text: &str) -> String {
    quick_xml::escape::escape(plain(text).replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")).into_owned()
}
