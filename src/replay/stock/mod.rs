//! What can be told from the lines that the unchanged mission logs.

mod collector;
mod implied;
mod sequence;
mod towns;

use std::collections::BTreeMap;

use super::host::HostClues;
use super::verdict::{Check, End, Finding, clipped};
use super::{Clock, MatchVerdict};
use crate::log::{Host, Telemetry};
use crate::wasp::Map;
use crate::wasp::world::Side;

/// How much of the match's start the log holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Start {
    Unseen,
    MissionInit,
    Banner,
}

/// What keeps findings of one check apart.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Match,
    Side(Side),
    Counter(&'static str),
    Town(String),
}

impl Subject {
    fn name(&self) -> String {
        match self {
            Subject::Match => String::new(),
            Subject::Side(side) => side.to_string(),
            Subject::Counter(counter) => counter.to_lowercase(),
            Subject::Town(town) => town.to_lowercase(),
        }
    }
}

#[derive(Clone)]
pub struct Stock<'a> {
    pub verdict: MatchVerdict,
    pub start: Start,
    map: Option<&'a Map>,
    is_ready: bool,
    host: HostClues,
    has_init: bool,
    findings: BTreeMap<(Check, Subject), Finding>,
    /// The line that gave the latest time.
    clock_line: u64,
    collector: collector::Watch,
    towns: towns::Watch,
    sequence: sequence::Watch,
}

impl<'a> Stock<'a> {
    /// `host` is what the log's header said.
    pub fn new(verdict: MatchVerdict, map: Option<&'a Map>, host: HostClues) -> Stock<'a> {
        Stock {
            start: Start::Unseen,
            map,
            is_ready: false,
            host,
            has_init: false,
            findings: BTreeMap::new(),
            clock_line: verdict.first_line,
            collector: collector::Watch::default(),
            towns: towns::Watch::default(),
            sequence: sequence::Watch::default(),
            verdict,
        }
    }

    /// The verdict holds the machine that the log as a whole is taken to be of.
    pub fn machine(&self) -> Host {
        match self.host.host() {
            Some(Host::Server) => Host::Server,
            client => client.unwrap_or_default().max(self.verdict.machine),
        }
    }

    pub fn is_past_start_up(&self) -> bool {
        self.start != Start::Banner || self.has_init && self.verdict.end.is_some()
    }

    /// Takes a line that the server logged.
    pub fn take(&mut self, line: u64, telemetry: &Telemetry<'_>) {
        self.host.take(telemetry);
        self.verdict.last_line = line;
        if let Some(seconds) = telemetry.seconds() {
            self.take_time(line, Clock(seconds));
        }
        let verdict = &mut self.verdict;
        verdict.health.take(telemetry);
        let kept = |text: &str| Some(clipped(text).to_owned());
        match *telemetry {
            Telemetry::Island(world) => {
                verdict.world = kept(world);
                self.start = Start::Banner;
            }
            Telemetry::MissionName(name) => verdict.title = kept(name),
            Telemetry::Build(build) => verdict.build = kept(build),
            Telemetry::Release { git } => verdict.release = kept(git),
            Telemetry::MissionInit { .. } => {
                self.start = self.start.max(Start::MissionInit);
                self.has_init = true;
            }
            Telemetry::Ready => self.is_ready = true,
            Telemetry::Kill { .. } => verdict.kills += 1,
            Telemetry::RoundEnd { side, .. } => {
                verdict.end.get_or_insert(End { line, winner: None, named_side: None }).named_side = kept(side);
            }
            Telemetry::MatchEnd { winner, .. } => {
                verdict.end.get_or_insert(End { line, winner: None, named_side: None }).winner = kept(winner);
            }
            _ => {}
        }
        self.watch_towns(line, telemetry);
        self.watch_collector(line, telemetry);
    }

    pub fn take_time(&mut self, line: u64, time: Clock) {
        self.verdict.last_line = self.verdict.last_line.max(line);
        // The collector stops with the round, while other scripts log on.
        if time > self.verdict.duration_s && self.verdict.end.is_none() {
            self.verdict.duration_s = time;
            self.verdict.first_time_s.get_or_insert(time);
            self.clock_line = line;
        }
    }

    pub fn note_stop(&mut self, line: u64, message: String) {
        self.verdict.last_line = line;
        self.find(Check::Crash, Subject::Match, line, || message);
    }

    /// Takes a line that a model says the server would log.
    pub fn take_predicted(&mut self, line: u64, time: Clock, telemetry: &Telemetry<'_>) {
        self.verdict.duration_s = time;
        if let Telemetry::Towns { held, .. } = *telemetry {
            self.verdict.towns_held = Some(held);
        }
        self.watch_collector(line, telemetry);
    }

    fn find(&mut self, check: Check, subject: Subject, line: u64, message: impl FnOnce() -> String) {
        self.find_at(check, subject, line, self.verdict.duration_s, message);
    }

    fn find_at(&mut self, check: Check, subject: Subject, line: u64, time_s: Clock, message: impl FnOnce() -> String) {
        let subject = if self.findings.len() < super::verdict::LIST_MAX { subject } else { Subject::Match };
        let finding = self.findings.entry((check, subject)).or_insert_with_key(|(_, subject)| Finding {
            check,
            subject: subject.name(),
            machine: Host::Server,
            log: None,
            line,
            time_s,
            count: 0,
            message: message(),
            town: if let Subject::Town(town) = subject { Some(town.clone()) } else { None },
        });
        finding.count += 1;
    }

    /// The checks that only the end of the log can settle.
    pub fn check_ending(&mut self) {
        self.check_collector_alive();
        self.report_gaps();
    }

    /// The same for a log that goes on, in which a missing number may still come.
    pub fn check_so_far(&mut self) {
        self.check_collector_alive();
        self.report_old_gaps();
    }

    pub fn unknowns(&self, has_recorder: bool) -> Vec<String> {
        let mut unknown = Vec::new();
        if self.machine() != Host::Server {
            unknown.push("Anything that only the server logs: this is a client's or headless client's log.".into());
        }
        if self.start == Start::Unseen {
            unknown.push("How the match began: the log starts in the middle of it.".into());
        }
        if self.verdict.collector.passes == 0 {
            unknown.push("What the collector did: there is no GCSTAT line.".into());
        }
        if has_recorder {
            return unknown;
        }
        unknown.extend(self.towns.doubt.clone());
        if self.verdict.duration_s > Clock(0) || self.verdict.capture_count > 0 {
            let consequence = match self.verdict.logged_passes {
                Some(_) => "So no respawn was replayed, and of a collector pass only what follows from its counters.",
                None => "So no respawn and no collector pass was replayed.",
            };
            unknown.push(format!(
                "Lobby settings, camp owners between captures, bunkers, positions, single groups and their flags. \
                 {consequence}"
            ));
            if self.map.is_none() {
                unknown.push("Each town's camps: give --mission to read them from mission.sqm.".into());
            }
        }
        unknown
    }

    pub fn into_verdict(self) -> MatchVerdict {
        let machine = self.machine();
        let mut findings: Vec<Finding> = self.findings.into_values().map(|it| Finding { machine, ..it }).collect();
        findings.sort_by_key(|finding| (finding.check, finding.line));
        MatchVerdict { machine, findings, ..self.verdict }
    }
}
