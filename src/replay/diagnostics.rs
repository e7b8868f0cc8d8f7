//! A verdict as diagnostics, and the ids by which two logs show the same thing.

use super::verdict::{Check, DamagedLine, Finding, Stop, Unanswered};
use super::{Cause, Damaged, Divergence, ErrorCode, ErrorSite, Gap, LogVerdict, MatchVerdict, Miss};
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::log::Host;

/// Counts, times and line numbers differ between two showings of one fault.
fn without_numbers(text: &str) -> String {
    text.chars().filter(|c| !c.is_ascii_digit()).collect()
}

impl Finding {
    pub fn id(&self) -> String {
        format!("{}::{}", self.check, self.subject)
    }
}

impl Divergence {
    pub fn id(&self) -> String {
        format!("divergence::{}:{}", self.cause, self.function)
    }
}

impl Miss {
    pub fn id(&self) -> String {
        let code = if self.frames == 0 { "miss" } else { "undecided" };
        format!("{code}::{}:{}", self.function, self.topic)
    }
}

impl DamagedLine {
    pub fn id(&self) -> String {
        format!("damaged-line::{}", without_numbers(&self.cause))
    }
}

impl Stop {
    pub fn id(&self) -> String {
        format!("{}::{}", Check::Crash, without_numbers(&self.message))
    }
}

impl Unanswered {
    pub fn id(&self) -> String {
        format!("no-answer::{}", without_numbers(&self.reason))
    }
}

/// The log that a verdict is of, and the names of the reference and the variant.
#[derive(Clone, Copy)]
pub struct Labels<'a> {
    pub log: &'a str,
    pub names: [&'a str; 2],
}

impl MatchVerdict {
    /// What the mission's own lines show, without the models.
    pub fn log_findings(&self, labels: Labels<'_>) -> Vec<Diagnostic> {
        self.findings.iter().map(|finding| labels.finding(finding)).chain(labels.damage(&self.damaged)).collect()
    }

    /// Worst first.
    pub fn diagnostics(&self, labels: Labels<'_>) -> Vec<Diagnostic> {
        let mut all: Vec<Diagnostic> = self.script_errors.iter().map(|site| labels.script_error(site)).collect();
        all.extend(self.log_findings(labels));
        all.extend(self.recording.iter().flat_map(|recording| &recording.gaps).map(|gap| labels.gap(gap)));
        all.extend(self.misses().map(|miss| labels.miss(miss)));
        all.extend(self.divergences.iter().map(|divergence| labels.divergence(divergence, Severity::Error)));
        all.extend(self.unanswered.iter().map(|call| labels.unanswered(call)));
        all.extend(self.changes.iter().map(|change| labels.divergence(change, Severity::Note)));
        all.sort_by_key(|diagnostic| diagnostic.severity);
        all
    }
}

impl LogVerdict {
    pub fn diagnostics(&self, labels: Labels<'_>) -> Vec<Diagnostic> {
        let errors = self.script_errors.iter().map(|site| labels.script_error(site));
        errors.chain(self.stops.iter().map(|stop| labels.stop(stop))).chain(labels.damage(&self.damaged)).collect()
    }
}

fn with_count(diagnostic: Diagnostic, count: u64) -> Diagnostic {
    if count > 1 { diagnostic.with_note(format!("the first of {count}")) } else { diagnostic }
}

fn with_sides(mut diagnostic: Diagnostic, names: [&str; 2], facts: [&[String]; 2]) -> Diagnostic {
    for (name, facts) in names.into_iter().zip(facts) {
        if facts.is_empty() {
            diagnostic = diagnostic.with_detail(name, "does not");
        }
        for fact in facts {
            diagnostic = diagnostic.with_detail(name, fact);
        }
    }
    diagnostic
}

impl Labels<'_> {
    /// `joined` is the client's log that the line is in, if it is in one.
    fn place(self, joined: Option<&String>, line: u64) -> Location {
        Location::in_log(joined.map_or(self.log, String::as_str), u32::try_from(line).unwrap_or(u32::MAX))
    }

    fn script_error(self, site: &ErrorSite) -> Diagnostic {
        let in_log = self.place(site.log.as_ref(), site.first_log_line);
        let when = site.first_time_s.map_or("first logged".into(), |time| format!("first logged after {time}"));
        let diagnostic =
            |location| Diagnostic::new(Severity::Error, &site.code.to_string(), location, "", &site.message);
        let mut diagnostic = match &site.file {
            Some(file) => diagnostic(error_location(site, file)).with_related(in_log, when),
            None => diagnostic(in_log).with_note(when),
        };
        diagnostic = diagnostic.with_detail("on", format!("the {}", site.machine));
        for (label, code) in [("at", &site.position), ("in", &site.expression)] {
            if !code.is_empty() {
                diagnostic = diagnostic.with_detail(label, code);
            }
        }
        if site.code == ErrorCode::LoadFailure {
            diagnostic = diagnostic.with_note("the engine could not load this, so it never ran");
        }
        with_count(diagnostic.with_id(site.id()), site.count)
    }

    fn finding(self, finding: &Finding) -> Diagnostic {
        let location = self.place(finding.log.as_ref(), finding.line);
        let mut diagnostic =
            Diagnostic::new(Severity::Error, &finding.check.to_string(), location, "", &finding.message);
        if finding.machine != Host::Server {
            diagnostic = diagnostic.with_detail("on", format!("the {}", finding.machine));
        }
        with_count(diagnostic.with_id(finding.id()).with_note(format!("at {}", finding.time_s)), finding.count)
    }

    fn damage(self, damaged: &Damaged) -> impl Iterator<Item = Diagnostic> {
        damaged.lines.iter().map(move |damage| {
            let location = self.place(damage.log.as_ref(), damage.line);
            let message = format!("Damaged telemetry was left out. {}", damage.cause);
            Diagnostic::new(Severity::Error, "damaged-line", location, "", message).with_id(damage.id())
        })
    }

    fn stop(self, stop: &Stop) -> Diagnostic {
        let location = self.place(None, stop.line);
        Diagnostic::new(Severity::Error, &Check::Crash.to_string(), location, "", &stop.message).with_id(stop.id())
    }

    fn gap(self, gap: &Gap) -> Diagnostic {
        let message = format!("The recorder's lines have a gap: {}.", gap.cause);
        Diagnostic::new(Severity::Error, "gap", self.place(None, gap.line), "", message)
            .with_note(format!("after {}", gap.time_s))
    }

    fn miss(self, miss: &Miss) -> Diagnostic {
        let (severity, code) =
            if miss.frames == 0 { (Severity::Error, "miss") } else { (Severity::Unknown, "undecided") };
        let message = format!("The server did not do what was predicted for {}.", miss.function);
        let diagnostic = Diagnostic::new(severity, code, self.place(None, miss.line), "", message).with_id(miss.id());
        let diagnostic = diagnostic.with_note(format!("at {}, {}", miss.time_s, miss.call));
        with_sides(diagnostic, [self.names[0], "server"], [&miss.predicted, &miss.observed])
    }

    /// A note is a change of the user's own.
    fn divergence(self, divergence: &Divergence, severity: Severity) -> Diagnostic {
        let [reference, variant] = self.names;
        let cause = match divergence.cause {
            Cause::UNEXPLAINED => "no known quirk explains it".into(),
            quirks => quirks.to_string(),
        };
        let message = format!("{reference} and {variant} differ in {}: {cause}", divergence.function);
        let code = if severity == Severity::Note { "changed" } else { "divergence" };
        let diagnostic = Diagnostic::new(severity, code, self.place(None, divergence.line), "", message);
        let diagnostic =
            diagnostic.with_id(divergence.id()).with_note(format!("at {}, {}", divergence.time_s, divergence.call));
        with_sides(with_count(diagnostic, divergence.count), self.names, [&divergence.reference, &divergence.variant])
    }

    fn unanswered(self, call: &Unanswered) -> Diagnostic {
        let message = format!("A call could not be run: {}", call.reason);
        let diagnostic = Diagnostic::new(Severity::Unknown, "no-answer", self.place(None, call.line), "", message);
        with_count(diagnostic.with_id(call.id()), call.count)
    }
}

fn error_location(site: &ErrorSite, file: &str) -> Location {
    let location = Location::in_mission(file, site.line.unwrap_or(0));
    let quoted = site.source.as_ref().filter(|source| source.is_quoted).and_then(|source| source.text.as_deref());
    let Some(text) = quoted else { return location };
    let start = text.find(&site.position).unwrap_or(0);
    location.with_span(text, start..text.len())
}
