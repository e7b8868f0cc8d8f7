//! What can be told from the lines that the unchanged mission logs.

mod collector;
mod implied;
mod sequence;
mod towns;

use std::collections::BTreeMap;

use super::verdict::{Check, End, Finding, clipped};
use super::{Clock, MatchVerdict};
use crate::log::Telemetry;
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

pub struct Stock<'a> {
    pub verdict: MatchVerdict,
    pub start: Start,
    map: Option<&'a Map>,
    is_ready: bool,
    is_server: bool,
    has_init: bool,
    findings: BTreeMap<(Check, Subject), Finding>,
    /// The line that gave the latest time.
    clock_line: u64,
    collector: collector::Watch,
    towns: towns::Watch,
    sequence: sequence::Watch,
}

impl<'a> Stock<'a> {
    pub fn new(verdict: MatchVerdict, map: Option<&'a Map>) -> Stock<'a> {
        let (findings, collector, towns, sequence) = Default::default();
        let (start, is_ready, is_server, has_init, clock_line) =
            (Start::Unseen, false, true, false, verdict.first_line);
        Stock { verdict, start, map, is_ready, is_server, has_init, findings, clock_line, collector, towns, sequence }
    }

    pub fn is_past_start_up(&self) -> bool {
        self.start != Start::Banner || self.has_init && self.verdict.end.is_some()
    }

    /// Takes a line that the server logged.
    pub fn take(&mut self, line: u64, telemetry: &Telemetry<'_>) {
        let verdict = &mut self.verdict;
        verdict.last_line = line;
        // The collector stops with the round, while other scripts log on.
        if let Some(time) =
            telemetry.seconds().map(Clock).filter(|&time| time > verdict.duration_s && verdict.end.is_none())
        {
            (verdict.duration_s, self.clock_line) = (time, line);
        }
        let kept = |text: &str| Some(clipped(text).to_owned());
        match *telemetry {
            Telemetry::Island(world) => (verdict.world, self.start) = (kept(world), Start::Banner),
            Telemetry::MissionName(name) => verdict.title = kept(name),
            Telemetry::Build(build) => verdict.build = kept(build),
            Telemetry::Release { git } => verdict.release = kept(git),
            Telemetry::MissionInit { is_server } => {
                (self.start, self.is_server, self.has_init) = (self.start.max(Start::MissionInit), is_server, true);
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

    /// Takes the time of one of the recorder's lines.
    pub fn take_time(&mut self, line: u64, time: Clock) {
        self.verdict.last_line = self.verdict.last_line.max(line);
        if time > self.verdict.duration_s && self.verdict.end.is_none() {
            (self.verdict.duration_s, self.clock_line) = (time, line);
        }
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
        let town = if let Subject::Town(town) = &subject { Some(town.clone()) } else { None };
        let first = || Finding { check, line, time_s, count: 0, message: message(), town };
        self.findings.entry((check, subject)).or_insert_with(first).count += 1;
    }

    /// The checks that only the end of the log can settle.
    pub fn check_ending(&mut self) {
        self.check_collector_alive();
        self.report_gaps();
    }

    pub fn unknowns(&self, has_recorder: bool) -> Vec<String> {
        let mut unknown = Vec::new();
        if !self.is_server {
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
            unknown.push(
                "Lobby settings, camp owners between captures, bunkers, positions, single groups and their flags. \
                 So no respawn and no collector pass was replayed."
                    .into(),
            );
            if self.map.is_none() {
                unknown.push("Each town's camps: give --mission to read them from mission.sqm.".into());
            }
        }
        unknown
    }

    pub fn into_verdict(self) -> MatchVerdict {
        let mut findings: Vec<Finding> = self.findings.into_values().collect();
        findings.sort_by_key(|finding| (finding.check, finding.line));
        MatchVerdict { findings, ..self.verdict }
    }
}
