//! Follows the recorder's lines: the state that they tell, and the questions that they answer.

mod mirror;
mod pass;
mod reality;
mod score;
mod worlds;

pub use score::{Gap, Miss, Recording, Tally};

use smol_str::SmolStr;

use super::Clock;
use super::verdict::{LIST_MAX, MatchVerdict, clipped};
use crate::log::recording::{Lines, Numbered, RecorderEntry, Row};
use crate::log::{Cut, LogLine, Telemetry};
use crate::wasp::model::Call;
use crate::wasp::world::{Assumption, Pos, Value, World};
use mirror::Mirror;
use pass::{Pass, Passed};
use score::Probed;

/// A call that the server made, from the state that it saw.
pub struct Question {
    pub line: u64,
    pub before: World,
    pub call: Call,
    observed: Observed,
    frames: u32,
}

enum Observed {
    /// `None` if the call never came back.
    Answer(Option<Value>),
    Pass(Box<Passed>),
}

pub enum News {
    State(World),
    /// The state is unknown from here on.
    Blind,
    Question(Box<Question>),
    Death(Pos),
}

#[derive(Default)]
pub struct Recorded {
    pub recording: Recording,
    /// The time of the last record.
    pub time: f32,
    /// While the probe runs, it raises script errors on purpose.
    pub is_probing: bool,
    last_number: u64,
    lines: Lines,
    mirror: Mirror,
    /// A full state has come, and no gap since.
    is_known: bool,
    pass: Option<Pass>,
    /// Why calls or passes were not predicted, each reason once.
    doubts: Vec<String>,
}

impl Question {
    /// The state that the call left, if it is a pass.
    pub fn after(&self) -> Option<&World> {
        if let Observed::Pass(passed) = &self.observed { Some(&passed.after) } else { None }
    }
}

impl Recorded {
    /// `has_start`: the log holds the match's start, so it should hold the recorder's too.
    pub fn take(&mut self, line: u64, logged: &LogLine, has_start: bool, verdict: &mut MatchVerdict) -> Vec<News> {
        let mut news = Vec::new();
        let numbered = match Numbered::read(logged) {
            Ok(numbered) => numbered,
            Err(_) if logged.cut == Some(Cut::EndOfFile) => {
                verdict.damaged.unfinished_line = Some(line);
                return news;
            }
            // The next number shows whether it was one of the sequence.
            Err(cause) => {
                verdict.damaged.note(line, format!("WASPREC: {cause}"));
                return news;
            }
        };
        let expected = self.last_number + 1;
        let found = numbered.number;
        if found != expected && (has_start || self.last_number > 0) {
            self.lines = Lines::default();
            news.push(self.lose_track(line, format!("line number {found} stands where {expected} should")));
        }
        self.last_number = found;
        self.recording.lines += 1;
        let (line, text) = match self.lines.take(line, &numbered) {
            Ok(Some(record)) => record,
            Ok(None) => return news,
            Err(cause) => {
                news.push(self.lose_track(line, cause.into()));
                return news;
            }
        };
        match RecorderEntry::read(&text).and_then(|(time, entry)| self.follow(line, time, entry, verdict)) {
            Ok(told) => news.extend(told),
            Err(cause) if RecorderEntry::is_call(&text) => verdict.damaged.note(line, format!("WASPREC: {cause}")),
            Err(cause) => news.push(self.lose_track(line, format!("the record is damaged: {cause}"))),
        }
        news
    }

    /// Takes a line of the mission's own.
    pub fn observe(&mut self, telemetry: &Telemetry<'_>) {
        if let Some(pass) = self.pass.as_mut().filter(|pass| pass.counters.len() < LIST_MAX) {
            pass.counters.extend(reality::counters(telemetry));
        }
    }

    fn lose_track(&mut self, line: u64, cause: String) -> News {
        self.is_known = false;
        self.give_up_pass("lines are missing in it");
        if self.recording.gaps.len() < LIST_MAX {
            self.recording.gaps.push(Gap { line, time_s: self.time.into(), cause, until_s: None });
        }
        News::Blind
    }

    fn doubt(&mut self, doubt: String) {
        if self.doubts.len() < 20 && !self.doubts.contains(&doubt) {
            self.doubts.push(doubt);
        }
    }

    fn give_up_pass(&mut self, reason: &str) {
        if let Some(pass) = self.pass.take() {
            self.recording.passes.unknown += 1;
            self.doubt(format!("What the pass of line {} did: {reason}.", pass.line));
        }
    }

    fn update(&mut self, is_full: bool, rows: Vec<Row>) -> Result<(), String> {
        if is_full {
            self.mirror.start_over();
            self.is_known = true;
            let open = self.recording.gaps.iter_mut().rev().take_while(|gap| gap.until_s.is_none());
            for gap in open {
                gap.until_s = Some(Clock::from(self.time));
            }
        }
        if self.is_known { self.mirror.take(rows) } else { Ok(()) }
    }

    /// What the state gives, or `None` with a note of why it gives nothing.
    fn known<T>(&mut self, what: &str, build: impl FnOnce(&Mirror) -> Result<T, String>) -> Option<T> {
        let built =
            if self.is_known { build(&self.mirror) } else { Err("they came before the next full state".into()) };
        built.map_err(|reason| self.doubt(format!("Some recorded {what}: {reason}."))).ok()
    }

    fn follow(
        &mut self,
        line: u64,
        time: f32,
        entry: RecorderEntry,
        verdict: &mut MatchVerdict,
    ) -> Result<Option<News>, String> {
        self.time = time;
        Ok(match entry {
            RecorderEntry::Start => None,
            RecorderEntry::State { is_full, rows } => {
                self.update(is_full, rows)?;
                self.known("states", |mirror| mirror.world(time)).map(|(world, _)| News::State(world))
            }
            RecorderEntry::Before { is_full, rows } => {
                self.give_up_pass("it never ended");
                self.update(is_full, rows)?;
                let before = self.known("passes", |mirror| mirror.world(time));
                self.recording.passes.unknown += u64::from(before.is_none());
                before.map(|(world, naming)| {
                    self.pass = Some(Pass::begin(line, world.clone(), naming));
                    News::State(world)
                })
            }
            RecorderEntry::After { frames, rows } => {
                self.update(false, rows)?;
                let question = self.pass.take().map(|pass| pass.end(&self.mirror, time, frames)).transpose()?;
                question.map(|question| News::Question(Box::new(question)))
            }
            RecorderEntry::Call(asked) => {
                let question = self.known("calls", |mirror| mirror.question(&asked, time));
                self.recording.calls.unknown += u64::from(question.is_none());
                question.map(|(before, call, answer)| {
                    let observed = Observed::Answer(answer);
                    News::Question(Box::new(Question { line, before, call, observed, frames: asked.frames }))
                })
            }
            RecorderEntry::Death(pos) => {
                self.recording.deaths += 1;
                Some(News::Death(pos))
            }
            RecorderEntry::Probing => {
                self.is_probing = true;
                None
            }
            RecorderEntry::Probed(readings) => {
                self.take_readings(&readings, verdict);
                None
            }
        })
    }

    fn take_readings(&mut self, readings: &[(SmolStr, SmolStr)], verdict: &mut MatchVerdict) {
        self.is_probing = false;
        self.recording.probe.clear();
        for (rule, reading) in readings.iter().take(LIST_MAX) {
            let assumed = verdict.assumptions;
            verdict.assumptions = match format!("{rule}={reading}").parse() {
                Ok(found) => assumed.with(found),
                // The probe tries the dead, and cannot try the rim.
                Err(_) if reading == "default" => {
                    assumed.iter().filter(|&it| it.rule() != rule || it == Assumption::NearOmitsRim).collect()
                }
                Err(_) => assumed,
            };
            self.recording.probe.push(Probed { rule: clipped(rule).into(), reading: clipped(reading).into() });
        }
    }

    /// The score, and what stayed unknown.
    pub fn finish(mut self, verdict: &mut MatchVerdict) -> (Recording, Vec<String>) {
        self.give_up_pass("the log holds no end of it");
        verdict.damaged.unfinished_line = verdict.damaged.unfinished_line.or(self.lines.unfinished());
        if !self.is_known && self.recording.gaps.is_empty() {
            self.doubt("The server's state: the recorder's lines hold no full one.".into());
        }
        (self.recording, self.doubts)
    }
}
