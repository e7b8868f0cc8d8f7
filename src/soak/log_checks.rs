//! The checks that `replay` makes of a real server's log, made of a simulated one.

use super::logs::MachineLog;
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::log::{Reader, Reading};
use crate::replay::{Labels, MatchVerdict, Session, Settings};

/// Script errors are left out, since the match itself tells more of them. So are the models, which describe one old
/// revision. A log that is not a WASP match has no findings.
pub fn check_log(log: &MachineLog, seed: u64) -> Vec<Diagnostic> {
    let settings = Settings { replays_passes: false, ..Settings::default() };
    let path = format!("seed-{seed}/{}.rpt", log.name);
    let labels = Labels { log: &path, names: [settings.reference.name(), settings.variant.name()] };
    let mut findings = Vec::new();
    let mut take = |verdict: MatchVerdict| findings.extend(verdict.log_findings(labels));
    let records = Reader::with(log.text.as_bytes(), Reading::ForVerdict);
    let played = records.and_then(|records| Session::play(records, settings, 0, &mut take));
    let as_warning = |finding: Diagnostic| {
        let finding = Diagnostic { severity: Severity::Warning, ..finding };
        finding.with_detail("seen", "in the log of a simulated match").with_detail("seed", seed.to_string())
    };
    let unread = played.err().map(|error| {
        let message = format!("the simulated log could not be checked: {error}");
        Diagnostic::new(Severity::Unknown, "unread-log", Location::in_log(&path, 0), "", message)
    });
    findings.into_iter().map(as_warning).chain(unread).collect()
}
