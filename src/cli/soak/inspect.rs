//! `soak -e`: the value of some code, at a moment of one match.

use std::sync::Arc;

use super::{MINUTES_MAX, Soak};
use crate::cli::options::Format;
use crate::cli::progress::Progress;
use crate::cli::{Done, Exit, Failure, print, say_styled};
use crate::diagnostic::{Diagnostic, Severity, count};
use crate::replay::Clock;
use crate::report;
use crate::soak::{self, Ending, Inspection, Plan, Series};
use crate::sqf::bytecode;
use crate::sqf::syntax::Source;

impl Soak {
    /// It writes no logs, since they would replace those of the whole match. Only the code decides the exit code.
    pub(super) fn inspect(&self, series: &Series, code: &str) -> Done {
        let case = series.case(self.seed.into(), self.mix.clone());
        let plan = Plan { inspection: Some(self.inspection(code)?), ..series.plan_of(&case) };
        let mut played =
            Progress::during("playing", || soak::play(series.mission, &plan, case.seed, series.stop, &|_| ()));
        played.findings.retain(|finding| self.notes || finding.severity != Severity::Note);
        let (value, findings, match_findings) = match played.inspected {
            Some(Ok(value)) => (Some(value), Vec::new(), played.findings),
            Some(Err(failure)) => (None, vec![Diagnostic::from(&*failure)], played.findings),
            None => (None, played.findings, Vec::new()),
        };
        if self.format == Format::Json {
            let mut json = report::diagnostic::json(0, &findings);
            json["matches"] = serde_json::json!([played.summary]);
            json["match_findings"] = serde_json::json!(match_findings);
            json["value"] = serde_json::json!(value);
            print(&report::json(&json)?)?;
        } else {
            let shown = report::soak::one_line_each(&match_findings) + &report::diagnostic::text(&findings);
            let reached = Clock::from(played.summary.seconds);
            say_styled(&format!("{shown}On the server of a simulated match, at {reached}:\n"));
            if let Some(value) = &value {
                print(&value.split('\n').map(|line| report::plain(line) + "\n").collect::<String>())?;
            }
        }
        let was_interrupted = played.summary.ending == Ending::Interrupted;
        Ok(Exit::of(count(&findings, Severity::Error) > 0, value.is_none() || was_interrupted))
    }

    fn inspection(&self, code: &str) -> Result<Inspection, Failure> {
        let time = self.at.map_or(self.minutes * 60.0, |at| at.0 as f32);
        if time > MINUTES_MAX * 60.0 {
            return Err(Failure(format!("--at: a match lasts at most {MINUTES_MAX} minutes")));
        }
        let code = bytecode::compile(Arc::new(Source::plain("(-e)", code)), self.assuming.assumptions().of_syntax());
        match &code.error {
            Some(error) => Err(Failure(format!("-e: {}", error.message))),
            None => Ok(Inspection { time, code: Arc::new(code) }),
        }
    }
}
