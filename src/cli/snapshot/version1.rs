//! Tells a match as snapshots of version 1 hold it, so that they stay valid until they are accepted again.
//!
//! Version 1 knew fewer of a log's lines, put no logged pass to the implementations, and had no table of health. Here
//! the log is cut down to what it read, and the verdict to what it showed. Its mistakes are kept too.

use std::io::Read;

use crate::log::{Event, Host, LogError, LogLine, Reader, Reading, Record, Telemetry};
use crate::replay::{Clock, Health, LogVerdict, MatchVerdict, Observer, ReplayEvent, Session, Settings};

const TAGS: [&str; 20] = [
    "AICOMSTAT",
    "WASPSTAT",
    "PLAYERSTAT",
    "GCSTAT",
    "GUERCAP",
    "BASEGC",
    "EMPTYGRP",
    "TOWNSTAT",
    "GRPBUDGET",
    "SRVPERF",
    "CORELOOP",
    "MATCH",
    "TOWNPOS",
    "SELFTEST",
    "WASPRELEASE",
    "CAPGATE",
    "TOWNENTRY",
    "TOWNINIT",
    "WASPREC",
    "WASPREPLAY",
];
const PROSE_STARTS: [&str; 3] = ["## ", "[AICOM ", "MISSINIT"];

pub fn play(input: impl Read, settings: Settings<'_>, observer: &mut dyn Observer) -> Result<LogVerdict, LogError> {
    let records = Reader::with(input, Reading::Unrepaired)?.filter_map(|record| record.map(as_it_was_read).transpose());
    Session::play(records, Settings { replays_passes: false, ..settings }, 0, &mut AsItWasShown(observer))
}

fn as_it_was_read(mut record: Record) -> Option<Record> {
    match &mut record.event {
        Event::Log(logged) if !was_known(logged) => return None,
        Event::Log(logged) if logged.text.starts_with("AICOMSTAT|") => date_like_an_event(logged),
        // These began a match of their own before the banner, as any line without a time does.
        Event::Log(logged) if matches!(logged.telemetry(), Ok(Some(Telemetry::TownInit))) => {
            *logged = LogLine { text: "CAPGATE|v1".into(), cut: None };
        }
        // Errors without a file were told apart by their message alone.
        Event::Error(error) if error.file.as_deref().is_none_or(str::is_empty) => {
            error.position.clear();
            error.expression.clear();
        }
        _ => {}
    }
    Some(record)
}

fn was_known(logged: &LogLine) -> bool {
    let tag = logged.text.split('|').next().unwrap_or_default();
    TAGS.contains(&tag) || PROSE_STARTS.iter().any(|start| logged.text.starts_with(start))
}

/// The number in every kind of `AICOMSTAT` line was taken for the match's minute.
fn date_like_an_event(logged: &mut LogLine) {
    if let [tag, version, _kind, rest] = logged.text.splitn(4, '|').collect::<Vec<_>>()[..] {
        logged.text = [tag, version, "EVENT", rest].join("|");
    }
}

struct AsItWasShown<'a>(&'a mut dyn Observer);

impl Observer for AsItWasShown<'_> {
    fn on_event(&mut self, time: Clock, event: ReplayEvent<'_>) {
        self.0.on_event(time, event);
    }

    fn verdict(&mut self, verdict: MatchVerdict) {
        self.0.verdict(MatchVerdict { health: Health::default(), machine: Host::Server, ..verdict });
    }
}
