//! Script errors, and files that did not load.

use super::{ITEMS_MAX, Screen};
use crate::replay::{ErrorCode, ErrorSite};

impl Screen<'_> {
    pub(super) fn script_errors(&mut self, count: u64, sites: &[ErrorSite], names_machine: bool) {
        if count == 0 {
            return;
        }
        self.page.heading(format_args!("Script errors: {count}"));
        for site in sites.iter().take(ITEMS_MAX) {
            let ErrorSite { count, message, first_log_line, .. } = site;
            let place = error_place(site);
            let modelled = if site.modelled { " (modelled)" } else { "" };
            let machine = if names_machine { format!("on the {}, ", site.machine) } else { String::new() };
            let log = site.log.as_ref().map(|log| format!(" of {log}")).unwrap_or_default();
            let after = site.first_time_s.map(|time| format!(", after {time}")).unwrap_or_default();
            self.page.line(format_args!(
                "  {count} x {place}{modelled}: {message} [{machine}first on line {first_log_line}{log}{after}]"
            ));
            for line in quoted_code(site).into_iter().chain(source_lines(site)) {
                self.page.line(format_args!("      {line}"));
            }
        }
        self.list(&sites[sites.len().min(ITEMS_MAX)..], 0, |_| String::new());
    }
}

pub fn error_place(site: &ErrorSite) -> String {
    match (&site.file, site.line) {
        (Some(file), Some(line)) => format!("{file}:{line}"),
        (file, _) => file.as_deref().unwrap_or("(no file named)").into(),
    }
}

/// What stands in for a place, where the engine gives none.
fn quoted_code(site: &ErrorSite) -> Vec<String> {
    if site.code == ErrorCode::LoadFailure {
        return vec!["the engine could not load this, so it never ran".into()];
    }
    let parts = [("at", &site.position), ("in", &site.expression)];
    let shown = parts.into_iter().filter(|(_, code)| site.file.is_none() && !code.is_empty());
    shown.map(|(word, code)| format!("{word}: {code}")).collect()
}

/// The error's line in the user's mission, and any doubt about it.
pub fn source_lines(site: &ErrorSite) -> Vec<String> {
    let Some((source, number)) = site.source.as_ref().zip(site.line) else { return Vec::new() };
    let Some(text) = &source.text else {
        return vec!["--mission has no such line: did another build write the log?".into()];
    };
    let doubt = "that is not the code which the error quotes: did another build write the log?";
    [format!("{number} | {text}")].into_iter().chain((!source.is_quoted).then(|| doubt.into())).collect()
}
