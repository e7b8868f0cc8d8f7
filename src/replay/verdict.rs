//! What a replay found. These types are the JSON report, so a field is a promise.

use serde::Serialize;
use std::collections::BTreeMap;

use super::{Cause, Clock, ErrorSite, Health, LoggedPasses, Miss, Moment, Recording};
use crate::log::Host;
use crate::wasp::model::Function;
use crate::wasp::world::{Assumptions, Owner, Pos};

/// Lists in a verdict stop growing here, so that memory stays bounded. Counts go on.
pub const LIST_MAX: usize = 20_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// By a server.
    #[default]
    Recorded,
    /// By a person or the fuzzer.
    Written,
    Simulated,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct MatchVerdict {
    pub number: u64,
    pub origin: Origin,
    /// The machine whose log this is.
    pub machine: Host,
    /// The clients' logs whose errors and findings are in this verdict too.
    pub joined: Vec<Joined>,
    /// The time in the header before it.
    #[serde(skip)]
    pub process_started: Option<String>,
    pub title: Option<String>,
    pub world: Option<String>,
    pub build: Option<String>,
    pub release: Option<String>,
    pub first_line: u64,
    pub last_line: u64,
    /// The last time that the log gives.
    pub duration_s: Clock,
    /// The first time above 0 that it gives.
    #[serde(skip)]
    pub first_time_s: Option<Clock>,
    pub end: Option<End>,
    pub assumptions: Assumptions,
    pub script_error_count: u64,
    pub script_errors: Vec<ErrorSite>,
    /// The findings and counters rest on lines that the reference would log, not on a server's.
    pub predicted: bool,
    pub findings: Vec<Finding>,
    pub damaged: Damaged,
    #[serde(rename = "partings")]
    pub divergences: Vec<Divergence>,
    /// Where the mission that is judged differs from the variant through no known quirk. These are no faults.
    pub changes: Vec<Divergence>,
    /// The check against the recorder's lines, if the log has any.
    pub recording: Option<Recording>,
    /// The same check for the passes of a stock log.
    pub logged_passes: Option<LoggedPasses>,
    /// Calls that both implementations answered.
    pub calls_compared: u64,
    pub unanswered: Vec<Unanswered>,
    pub groups: GroupTrend,
    pub collector: CollectorTotals,
    pub health: Health,
    pub capture_count: u64,
    pub captures: Vec<Capture>,
    pub camp_captures: u64,
    /// The last owner of each town that changed hands.
    #[serde(serialize_with = "owner_names")]
    pub owners: BTreeMap<String, Owner>,
    /// West, east and resistance, by the last count in the log.
    pub towns_held: Option<[u32; 3]>,
    pub towns_positioned: usize,
    pub kills: u64,
    pub sequence: Option<Sequence>,
    pub unknown: Vec<String>,
    pub moment: Option<Moment>,
    /// With `--since`: how many errors and findings were left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub already_known: Option<u64>,
}

/// The lines of a client's log that belong to a server's match.
#[derive(Clone, Debug, Serialize)]
pub struct Joined {
    pub log: String,
    pub machine: Host,
    pub first_line: u64,
    pub last_line: u64,
}

/// What a log holds outside its matches.
#[derive(Clone, Debug, Default, Serialize)]
pub struct LogVerdict {
    pub matches: u64,
    pub machine: Host,
    pub server_starts: u64,
    #[serde(skip)]
    pub last_start_line: u64,
    pub script_error_count: u64,
    pub script_errors: Vec<ErrorSite>,
    pub damaged: Damaged,
    pub stops: Vec<Stop>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub already_known: Option<u64>,
}

/// The game crashed or gave up outside a match. Within one, that is a finding.
#[derive(Clone, Debug, Serialize)]
pub struct Stop {
    pub line: u64,
    pub message: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct End {
    pub line: u64,
    /// Known only from a `MATCH|v1|END` line.
    pub winner: Option<String>,
    /// The side in `ROUNDEND`, which at `f8a76de3` can be the loser.
    pub named_side: Option<String>,
}

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Check {
    Crash,
    DeadCollector,
    NullGroup,
    AtCap,
    EmergencySweep,
    NearCap,
    CollectorStalled,
    SoftCap,
    DeletionDidNothing,
    MissingWarning,
    CountersDisagree,
    OwnerMismatch,
    UnknownTown,
    SequenceGap,
}

/// Like findings are folded into the first.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub check: Check,
    /// What keeps it apart from other findings of its check: a side, a town or a counter.
    #[serde(skip)]
    pub subject: String,
    pub machine: Host,
    /// The client's log that the line is in, if it is not in the match's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
    pub line: u64,
    pub time_s: Clock,
    pub count: u64,
    pub message: String,
    pub town: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Damaged {
    pub count: u64,
    pub lines: Vec<DamagedLine>,
    /// A last line that is cut short is no damage: the file was still being written.
    pub unfinished_line: Option<u64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct DamagedLine {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
    pub line: u64,
    pub cause: String,
}

/// Where two implementations differ. Those with one function and cause are folded into the first.
#[derive(Clone, Debug, Serialize)]
pub struct Divergence {
    #[serde(rename = "quirks")]
    pub cause: Cause,
    pub function: Function,
    pub count: u64,
    pub line: u64,
    pub time_s: Clock,
    pub last_time_s: Clock,
    pub call: String,
    /// The towns, groups or vehicles concerned.
    pub subjects: Vec<String>,
    /// Where the first one happened.
    pub pos: Option<Pos>,
    pub reference: Vec<String>,
    pub variant: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Unanswered {
    pub line: u64,
    pub count: u64,
    pub reason: String,
}

/// An array of three is west, east and resistance.
#[derive(Clone, Debug, Default, Serialize)]
pub struct GroupTrend {
    /// After each pass of the collector.
    pub samples: Vec<GroupSample>,
    pub last: Option<GroupSample>,
    pub peak: Option<[u32; 3]>,
    /// By the commander's own count, which is not tied to a pass.
    pub peak_between_passes: Option<[u32; 3]>,
    pub resistance_limit: Option<u32>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct GroupSample {
    pub time_s: Clock,
    pub groups: [u32; 3],
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct CollectorTotals {
    pub passes: u64,
    /// Deletions that were tried.
    pub reaped: u64,
    pub adopted: u64,
    pub retasked: u64,
    pub hulls_deleted: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Capture {
    pub line: u64,
    /// `None` where no line dates it.
    pub time_s: Option<Clock>,
    pub town: String,
    #[serde(serialize_with = "optional_owner_name")]
    pub from: Option<Owner>,
    #[serde(serialize_with = "owner_name")]
    pub to: Owner,
}

#[derive(Clone, Debug, Serialize)]
pub struct Sequence {
    pub last: u32,
    pub gaps: u64,
}

fn owner_name<S: serde::Serializer>(owner: &Owner, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(owner)
}

pub fn optional_owner_name<S: serde::Serializer>(owner: &Option<Owner>, serializer: S) -> Result<S::Ok, S::Error> {
    owner.map(|owner| owner.to_string()).serialize(serializer)
}

fn owner_names<S: serde::Serializer>(owners: &BTreeMap<String, Owner>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(owners.iter().map(|(town, owner)| (town, owner.to_string())))
}

/// Text from a log, at a length that a verdict can afford to keep many times.
pub fn clipped(text: &str) -> &str {
    &text[..text.floor_char_boundary(300)]
}

impl Damaged {
    pub fn note(&mut self, line: u64, cause: String) {
        self.count += 1;
        if self.lines.len() < LIST_MAX {
            self.lines.push(DamagedLine { log: None, line, cause });
        }
    }
}

impl LogVerdict {
    pub fn has_bad_news(&self) -> bool {
        self.script_error_count + self.damaged.count > 0 || !self.stops.is_empty()
    }

    /// For a piece of a log that starts and ends within one match.
    pub fn take_errors_as_match(&mut self) -> MatchVerdict {
        let lines = || self.script_errors.iter().map(|site| site.first_log_line);
        let first_line = lines().min().unwrap_or(0);
        let last_line = lines().max().unwrap_or(0);
        self.matches += 1;
        MatchVerdict {
            machine: self.machine,
            first_line,
            last_line,
            script_error_count: std::mem::take(&mut self.script_error_count),
            script_errors: std::mem::take(&mut self.script_errors),
            ..MatchVerdict::default()
        }
    }

    /// Only what keeps a mission from loading, since the server was last started.
    pub fn last_load_failures(&self) -> LogVerdict {
        let sites = self.script_errors.iter().filter(|site| site.fails_to_load_after(self.last_start_line));
        let script_errors: Vec<ErrorSite> = sites.cloned().collect();
        let script_error_count = script_errors.iter().map(|site| site.count).sum();
        let stops = self.stops.iter().filter(|stop| stop.line > self.last_start_line).cloned().collect();
        LogVerdict { script_error_count, script_errors, stops, damaged: Damaged::default(), ..self.clone() }
    }
}

impl MatchVerdict {
    pub fn has_bad_news(&self) -> bool {
        self.script_error_count + self.damaged.count > 0
            || !self.findings.is_empty()
            || !self.divergences.is_empty()
            || self.recording.as_ref().is_some_and(Recording::has_bad_news)
            || self.logged_passes.as_ref().is_some_and(|passes| passes.predictions.missed > 0)
    }

    /// Against the recorder's lines, and against a stock log's.
    pub fn misses(&self) -> impl Iterator<Item = &Miss> {
        let recorded = self.recording.iter().flat_map(|recording| &recording.misses);
        recorded.chain(self.logged_passes.iter().flat_map(|passes| &passes.misses))
    }

    /// Calls that got no answer, or whose check against the recording is open.
    pub fn has_open_questions(&self) -> bool {
        !self.unanswered.is_empty() || self.recording.as_ref().is_some_and(|it| it.open_questions() > 0)
    }

    pub(super) fn note_capture(&mut self, capture: Capture) {
        self.capture_count += 1;
        if self.owners.len() < LIST_MAX || self.owners.contains_key(&capture.town) {
            self.owners.insert(capture.town.clone(), capture.to);
        }
        if self.captures.len() < LIST_MAX {
            self.captures.push(capture);
        }
    }
}
