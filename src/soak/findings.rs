//! The findings of one match. One cause is one finding, however often it shows.

use indexmap::IndexMap;

use super::logs::machine_name;
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::engine::{Engine, MachineId};
use crate::sqf::Site;

/// A match with more than these is past judging.
const FINDINGS_MAX: usize = 2_000;

struct Tally {
    diagnostic: Diagnostic,
    first_time: f32,
    machines: Vec<String>,
    count: u64,
}

/// By id and line, since an id holds no line.
#[derive(Default)]
pub struct Findings(IndexMap<(String, u32), Tally, foldhash::fast::FixedState>);

impl Findings {
    pub fn add(&mut self, engine: &Engine, diagnostic: Diagnostic, machine: MachineId, time: f32) {
        let key = (diagnostic.id.clone(), diagnostic.location.line);
        if self.0.len() == FINDINGS_MAX && !self.0.contains_key(&key) {
            return;
        }
        let tally = self.0.entry(key).or_insert_with(|| Tally {
            diagnostic: diagnostic.clone(),
            first_time: time,
            machines: Vec::new(),
            count: 0,
        });
        // What may have stemmed from a guess once has now come without one.
        if diagnostic.severity < tally.diagnostic.severity {
            tally.diagnostic = diagnostic;
            tally.first_time = time;
        }
        tally.count += 1;
        let name = machine_name(engine, machine);
        if !tally.machines.contains(&name) {
            tally.machines.push(name);
        }
    }

    /// Drops the findings of that code which first showed after that time.
    pub fn forget_after(&mut self, code: &str, time: f32) {
        self.0.retain(|_, tally| tally.diagnostic.code != code || tally.first_time <= time);
    }

    pub fn finish(self, seed: u64) -> Vec<Diagnostic> {
        let described = |tally: Tally| {
            let times = if tally.count > 1 { format!(", {} times in all", tally.count) } else { String::new() };
            let when = format!("at {} of a simulated match{times}", crate::replay::Clock::from(tally.first_time));
            tally
                .diagnostic
                .with_detail("seen", when)
                .with_detail("on", tally.machines.join(", "))
                .with_detail("seed", seed.to_string())
        };
        self.0.into_values().map(described).collect()
    }
}

/// A finding at the first of these sites that is in a file. The others are its callers.
pub fn at_sites(severity: Severity, code: &str, sites: &[Site], subject: &str, message: String) -> Diagnostic {
    let mut locations = sites.iter().filter(|site| site.is_in_file()).map(|site| Location::from(&site.place()));
    let diagnostic = Diagnostic::new(severity, code, locations.next().unwrap_or_default(), subject, message);
    locations.fold(diagnostic, |diagnostic, location| diagnostic.with_related(location, "called from here"))
}

/// The code there without its spacing, which tells a finding from others in its file.
pub fn code_at(site: Option<&Site>) -> String {
    site.map(|site| site.place().excerpt.split_whitespace().collect()).unwrap_or_default()
}
