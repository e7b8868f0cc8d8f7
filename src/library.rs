//! The library's public surface. All of it is a promise, so it stays small.

use std::io::Read;

use crate::log::{LogError, Reader, Reading};
use crate::replay::{Session, Settings};
use crate::report::{Choice, Report, Style};

/// What [`replay`] found in a log.
#[derive(Clone, Debug)]
pub struct Verdict {
    json: String,
    has_findings: bool,
}

impl Verdict {
    /// Whether `wasp-replay replay` would exit with 1: a script error, a finding, a damaged line, or a place where the
    /// two models differ.
    pub fn has_findings(&self) -> bool {
        self.has_findings
    }

    /// The report of `wasp-replay replay --format json`.
    pub fn json(&self) -> &str {
        &self.json
    }
}

/// Why a log cannot be replayed. Its text names the place and the cause, and may be reworded.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(LogError);

/// Replays a server's RPT, a text replay or a binary replay through the faithful model and the fixed variant. It may be
/// packed with gzip.
///
/// ```
/// let log = r#"{"wasp-replay": 1}
///     {"world": {"towns": [{"id": "Vybor"}]}}
///     {"ask": {"fn": "GetTotalCamps", "args": {"ref": "Vybor"}}}"#;
/// let verdict = wasp_replay::replay(log.as_bytes())?;
/// assert!(verdict.has_findings() && verdict.json().contains("campless-counts-one"));
/// # Ok::<(), wasp_replay::Error>(())
/// ```
///
/// # Errors
///
/// If the input cannot be read, is none of the three forms, or is damaged beyond single telemetry lines.
pub fn replay(log: impl Read) -> Result<Verdict, Error> {
    let played = || {
        let settings = Settings::default();
        let mut json = Vec::new();
        let mut report = Report::new(Style::Json, Choice::All, [settings.reference.name(), settings.variant.name()]);
        let rest = Session::play(Reader::with(log, Reading::ForVerdict)?, settings, 0, &mut report)?;
        report.end_log(&rest)?;
        let has_findings = report.summary.has_bad_news();
        report.write_to(&mut json)?;
        Ok(Verdict { json: String::from_utf8_lossy(&json).into_owned(), has_findings })
    };
    played().map_err(Error)
}
