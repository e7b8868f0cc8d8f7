//! The findings of one match. One cause is one finding, however often it shows.

use indexmap::IndexMap;
use std::collections::BTreeMap;

use super::logs::machine_name;
use super::races::{self, Cause};
use crate::diagnostic::{Diagnostic, FileKind, Location, Severity};
use crate::engine::{Engine, MachineId};
use crate::sqf::{Fault, FaultCode, Site};

/// A match with more than these is past judging.
const FINDINGS_MAX: usize = 2_000;
/// About a dozen statements.
const SPREAD_OPERATIONS: u64 = 80;
const RELATED_MAX: usize = 24;

/// An id holds no line, so it does not tell two like faults of one file apart.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FindingKey {
    pub id: String,
    pub line: u32,
}

/// How a match showed a finding.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub severity: Severity,
    /// When it first happened.
    pub time: f32,
    /// It comes from judging the match as a whole, so a shorter match may not have it.
    pub needs_end: bool,
}

pub type Sightings = BTreeMap<FindingKey, Sighting>;

struct Tally {
    diagnostic: Diagnostic,
    sighting: Sighting,
    cause: Option<Cause>,
    machines: Vec<String>,
    count: u64,
}

/// The latest error on an undefined variable, with the finding that it belongs to.
struct NilRead {
    key: FindingKey,
    machine: MachineId,
    time: f32,
    operations: u64,
}

#[derive(Default)]
pub struct Findings {
    tallies: IndexMap<FindingKey, Tally, foldhash::fast::FixedState>,
    last_nil: Option<NilRead>,
    /// What is added while this is set judges the match, or a client's visit, as a whole.
    pub has_ended: bool,
}

impl FindingKey {
    /// In a log, the line differs from match to match.
    pub fn of(finding: &Diagnostic) -> FindingKey {
        let line = if finding.location.kind == FileKind::Log { 0 } else { finding.location.line };
        FindingKey { id: finding.id_without_number().to_owned(), line }
    }
}

impl Sighting {
    /// The whole minutes of a match that gets that far.
    pub fn minutes(self) -> f32 {
        (self.time / 60.0).floor() + 1.0
    }
}

impl NilRead {
    /// What is worked out from nil is nil too, so the locals of the next statements fail in turn.
    fn spreads_to(&self, fault: &Fault, machine: MachineId, time: f32, operations: u64) -> bool {
        let is_local = fault.subject.as_ref().is_some_and(|name| name.starts_with('_'));
        let is_about_nil = match fault.code {
            FaultCode::UndefinedVariable => is_local,
            _ => fault.code == FaultCode::WrongType && fault.cause().contains("NOTHING"),
        };
        is_about_nil
            && (self.machine, self.time) == (machine, time)
            && operations.abs_diff(self.operations) <= SPREAD_OPERATIONS
    }
}

impl Tally {
    fn add_consequence(&mut self, error: Diagnostic) {
        let related = &self.diagnostic.related;
        let is_listed = |place: &Location| place.file == error.location.file && place.line == error.location.line;
        let is_new = !related.iter().map(|it| &it.location).chain([&self.diagnostic.location]).any(is_listed);
        if is_new && related.len() < RELATED_MAX {
            let message = format!("and then: {}", error.message);
            self.diagnostic = self.diagnostic.clone().with_related(error.location, message);
        }
    }
}

impl Findings {
    pub fn add(&mut self, engine: &Engine, diagnostic: Diagnostic, machine: MachineId, time: f32) {
        let key = FindingKey::of(&diagnostic);
        if self.tallies.len() == FINDINGS_MAX && !self.tallies.contains_key(&key) {
            return;
        }
        let sighting = Sighting { severity: diagnostic.severity, time, needs_end: self.has_ended };
        let tally = self.tallies.entry(key).or_insert_with(|| Tally {
            diagnostic: diagnostic.clone(),
            sighting,
            cause: None,
            machines: Vec::new(),
            count: 0,
        });
        // What may have stemmed from a guess once has now come without one.
        if diagnostic.severity < tally.diagnostic.severity {
            tally.diagnostic = diagnostic;
            tally.sighting = sighting;
        }
        tally.count += 1;
        let name = machine_name(engine, machine);
        if !tally.machines.contains(&name) {
            tally.machines.push(name);
        }
    }

    /// A script error of the turn that has just ended.
    pub fn add_error(
        &mut self,
        engine: &mut Engine,
        diagnostic: Diagnostic,
        fault: &Fault,
        machine: MachineId,
        time: f32,
    ) {
        let key = FindingKey::of(&diagnostic);
        // An error that ends its script is not logged, and has just happened.
        let operations = if fault.logged_at == 0 { engine.vm.operations } else { fault.logged_at };
        let cause =
            self.last_nil.take().filter(|nil| nil.key != key && nil.spreads_to(fault, machine, time, operations));
        if fault.code == FaultCode::UndefinedVariable {
            let key = cause.as_ref().map_or(&key, |nil| &nil.key).clone();
            self.last_nil = Some(NilRead { key, machine, time, operations });
        }
        if let Some(first) = cause.and_then(|nil| self.tallies.get_mut(&nil.key)) {
            return first.add_consequence(diagnostic);
        }
        self.add(engine, diagnostic, machine, time);
        if let Some(tally) = self.tallies.get_mut(&key).filter(|tally| tally.count == 1) {
            tally.cause = races::cause_of(engine, fault, machine);
        }
    }

    /// Drops the findings of that code which first showed after that time.
    pub fn forget_after(&mut self, code: &str, time: f32) {
        self.tallies.retain(|_, tally| tally.diagnostic.code != code || tally.sighting.time <= time);
    }

    pub fn sightings(&self) -> Sightings {
        self.tallies.iter().map(|(key, tally)| (key.clone(), tally.sighting)).collect()
    }

    pub fn finish(self, engine: &Engine, seed: u64) -> Vec<Diagnostic> {
        self.tallies.into_values().map(|tally| tally.described(engine, seed)).collect()
    }
}

impl Tally {
    fn described(self, engine: &Engine, seed: u64) -> Diagnostic {
        let times = if self.count > 1 { format!(", {} times in all", self.count) } else { String::new() };
        let when = format!("at {} of a simulated match{times}", crate::replay::Clock::from(self.sighting.time));
        let finding = match &self.cause {
            Some(cause) => races::with_other_script(engine, self.diagnostic, cause),
            None => self.diagnostic,
        };
        finding
            .with_detail("seen", when)
            .with_detail("on", self.machines.join(", "))
            .with_detail("seed", seed.to_string())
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
