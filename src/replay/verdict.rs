//! What a replay found. These types are the JSON report, so a field is a promise.

use serde::Serialize;
use std::collections::BTreeMap;

use super::{Cause, Clock, ErrorSite, Moment, Recording};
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

#[derive(Debug, Default, Serialize)]
pub struct MatchVerdict {
    pub number: u64,
    pub origin: Origin,
    pub title: Option<String>,
    pub world: Option<String>,
    pub build: Option<String>,
    pub release: Option<String>,
    pub first_line: u64,
    pub last_line: u64,
    /// The last time that the log gives.
    pub duration_s: Clock,
    pub end: Option<End>,
    pub assumptions: Assumptions,
    pub script_error_count: u64,
    pub script_errors: Vec<ErrorSite>,
    /// The findings and counters rest on lines that the reference would log, not on a server's.
    pub predicted: bool,
    pub findings: Vec<Finding>,
    pub damaged: Damaged,
    pub partings: Vec<Parting>,
    /// Where the mission that is judged parts from the variant through no known quirk. These are no faults.
    pub changes: Vec<Parting>,
    /// The check against the recorder's lines, if the log has any.
    pub recording: Option<Recording>,
    /// Calls that both implementations answered.
    pub calls_compared: u64,
    pub unanswered: Vec<Unanswered>,
    pub groups: GroupTrend,
    pub collector: CollectorTotals,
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
}

/// What a log holds outside its matches.
#[derive(Debug, Default, Serialize)]
pub struct LogVerdict {
    pub matches: u64,
    pub server_starts: u64,
    pub script_error_count: u64,
    pub script_errors: Vec<ErrorSite>,
    pub damaged: Damaged,
}

#[derive(Debug, Serialize)]
pub struct End {
    pub line: u64,
    /// Known only from a `MATCH|v1|END` line.
    pub winner: Option<String>,
    /// The side in `ROUNDEND`, which at `f8a76de3` can be the loser.
    pub named_side: Option<String>,
}

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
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
#[derive(Debug, Serialize)]
pub struct Finding {
    pub check: Check,
    pub line: u64,
    pub time_s: Clock,
    pub count: u64,
    pub message: String,
    pub town: Option<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Damaged {
    pub count: u64,
    pub lines: Vec<DamagedLine>,
    /// A last line that is cut short is no damage: the file was still being written.
    pub unfinished_line: Option<u64>,
}

#[derive(Debug, Serialize)]
pub struct DamagedLine {
    pub line: u64,
    pub cause: String,
}

/// Where two implementations part. Those with one function and cause are folded into the first.
#[derive(Debug, Serialize)]
pub struct Parting {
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

#[derive(Debug, Serialize)]
pub struct Unanswered {
    pub line: u64,
    pub count: u64,
    pub reason: String,
}

/// An array of three is west, east and resistance.
#[derive(Debug, Default, Serialize)]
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

#[derive(Debug, Default, Serialize)]
pub struct CollectorTotals {
    pub passes: u64,
    /// Deletions that were tried.
    pub reaped: u64,
    pub adopted: u64,
    pub retasked: u64,
    pub hulls_deleted: u64,
}

#[derive(Debug, Serialize)]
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

#[derive(Debug, Serialize)]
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
            self.lines.push(DamagedLine { line, cause });
        }
    }
}

impl MatchVerdict {
    pub fn has_bad_news(&self) -> bool {
        self.script_error_count + self.damaged.count > 0
            || !self.findings.is_empty()
            || !self.partings.is_empty()
            || self.recording.as_ref().is_some_and(Recording::has_bad_news)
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
