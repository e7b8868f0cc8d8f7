//! The command that plays a finding's match again.

use super::Soak;
use crate::diagnostic::Diagnostic;
use crate::replay::words::joined;
use crate::report::shell;
use crate::soak::{self, Case, FindingKey, Series};

impl Soak {
    pub(super) fn with_rerun(&self, finding: Diagnostic, series: &Series, soak: &soak::Soak) -> Diagnostic {
        let Some(evidence) = soak.evidence(&FindingKey::of(&finding)) else { return finding };
        let mut finding = finding.with_detail("assuming", joined(series.plan.assumptions.iter(), ", "));
        if evidence.is_shrunk {
            finding = finding.with_detail("shrunk", "the rerun is a smaller match, with times and counts of its own");
        }
        finding.with_rerun(self.command_line(&evidence.case))
    }

    /// It stands alone: nothing that chaos has learnt from other matches is needed.
    fn command_line(&self, case: &Case) -> String {
        let mut words =
            vec![format!("wasp-replay soak {}{}", shell::path(&self.mission), self.which.flag().unwrap_or_default())];
        words.push(format!("--seed {} --minutes {} --headless {}", case.seed, case.minutes, self.headless));
        if case.players > 0 {
            words.push(format!("--players {}", case.players));
        }
        if !case.mix.is_calm() {
            words.push(format!("--mix {}", shell::quoted(&case.mix.to_string())));
        }
        for pin in &self.set {
            words.push(format!("--set {}", shell::quoted(&format!("{}={}", pin.0, serde_json::json!(pin.1)))));
        }
        words.extend(self.assuming.assumptions().iter().map(|assumption| format!("--assume {assumption}")));
        words.extend(self.assuming.config.as_deref().map(|config| format!("--config {}", shell::path(config))));
        words.extend(self.invariants.iter().map(|folder| format!("--invariants {}", shell::path(folder))));
        words.extend(self.record.then(|| "--record".to_owned()));
        words.join(" ")
    }
}
