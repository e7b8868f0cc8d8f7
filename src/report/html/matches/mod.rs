//! The page of `replay`: each match as data, and a script that draws it.

mod card;
mod findings;
mod movers;
mod reasons;
mod subjects;
mod timeline;
mod tracks;

use serde::Serialize;

use super::shell::{embedded, page};
use crate::replay::{Clock, LogVerdict, MatchVerdict, ReplayEvent};
use crate::report::Choice;
use crate::wasp::world::GROUP_CAP;
use card::Card;
use timeline::Timeline;

const BODY: &str = include_str!("../assets/match.html");
const STYLE: &str = include_str!("../assets/match.css");
/// They share one scope, and the last starts the page.
const SCRIPTS: [&str; 11] = [
    include_str!("../assets/dom.js"),
    include_str!("../assets/data.js"),
    include_str!("../assets/marks.js"),
    include_str!("../assets/camera.js"),
    include_str!("../assets/map.js"),
    include_str!("../assets/gestures.js"),
    include_str!("../assets/chart.js"),
    include_str!("../assets/cards.js"),
    include_str!("../assets/inspector.js"),
    include_str!("../assets/player.js"),
    include_str!("../assets/start.js"),
];
/// No more matches are added to a page with this much data.
const DATA_BYTES_MAX: usize = 64 << 20;

pub struct MatchPage<'a> {
    names: [&'a str; 2],
    timeline: Timeline,
    /// As JSON.
    matches: Vec<String>,
    data_bytes: usize,
    left_out: u64,
    outside: Vec<Card>,
}

/// `assets/data.js` has these types too.
#[derive(Serialize)]
struct Drawn {
    title: String,
    summary: Vec<String>,
    duration: Clock,
    cap: usize,
    findings: Vec<Card>,
    #[serde(flatten)]
    timeline: Timeline,
}

impl<'a> MatchPage<'a> {
    pub fn new(names: [&'a str; 2]) -> MatchPage<'a> {
        MatchPage {
            names,
            timeline: Timeline::default(),
            matches: Vec::new(),
            data_bytes: 0,
            left_out: 0,
            outside: Vec::new(),
        }
    }

    pub fn on_event(&mut self, time: Clock, event: ReplayEvent<'_>) {
        self.timeline.take(time, event, self.names);
    }

    pub fn end_match(&mut self, verdict: &MatchVerdict, choice: Choice) {
        let timeline = std::mem::take(&mut self.timeline);
        match choice {
            Choice::Number(number) if number != verdict.number => return,
            Choice::Last => self.matches.clear(),
            _ if self.data_bytes > DATA_BYTES_MAX => return self.left_out += 1,
            _ => {}
        }
        let (title, summary) = (crate::report::screen::title(verdict), findings::summary(verdict));
        let (duration, findings) = (verdict.duration_s, findings::of_match(verdict, self.names, &timeline.subjects));
        let data = embedded(&Drawn { title, summary, duration, cap: GROUP_CAP, findings, timeline });
        self.data_bytes += data.len();
        self.matches.push(data);
    }

    pub fn end_log(&mut self, log: &LogVerdict) {
        self.outside.extend(findings::outside_matches(log));
    }

    pub fn html(mut self) -> String {
        self.outside.extend(findings::left_out(self.left_out));
        let outside = embedded(&self.outside);
        let data = format!(r#"{{"matches":[{}],"outside":{outside}}}"#, self.matches.join(","));
        let script = SCRIPTS.concat();
        let body = format!(
            "{BODY}<script id=\"data\" type=\"application/json\">{data}</script>\n<script>\n{script}</script>\n"
        );
        page("wasp-replay", STYLE, &body)
    }
}
