//! One match played twice through a mission's scripts, with the recorder and without it.

use serde::Serialize;

use super::live::Live;
use super::{Clock, words};
use crate::log::{Event, MatchStart, recording, server_lines};
use crate::wasp::Scripts;
use crate::wasp::model::Fact;
use crate::wasp::world::{Assumptions, Change, WorldSpec};

/// The variable in which the recorder keeps its number for a thing.
const OWN_VARIABLE: &str = "wasprecid";

pub struct RecorderCheck {
    plain: Live,
    recorded: Live,
    is_probing: bool,
    cost: Cost,
}

#[derive(Default, Serialize)]
pub struct Cost {
    pub duration_s: Clock,
    pub groups_most: usize,
    /// Of the recorder's lines, with their quotes and line ends.
    pub bytes: u64,
    pub line_bytes_most: usize,
    /// What the server ran more with the recorder.
    pub recorder_operations: u64,
    pub collector_operations: u64,
    /// The first thing that went otherwise with the recorder.
    pub difference: Option<String>,
}

pub enum Stop {
    BadWorld(String),
    /// The interpreter cannot run something.
    Unknown(String),
}

impl RecorderCheck {
    /// Takes the mission without the recorder, and with it.
    pub fn start(
        [plain, recorded]: [&Scripts; 2],
        spec: &WorldSpec,
        engine: Assumptions,
    ) -> Result<RecorderCheck, Stop> {
        let world = spec.build().map_err(|error| Stop::BadWorld(error.to_string()))?;
        let start = |scripts, is_recorded| {
            Live::start(scripts, &world, engine, is_recorded).map_err(|it| Stop::Unknown(it.to_string()))
        };
        Ok(RecorderCheck {
            plain: start(plain, false)?,
            recorded: start(recorded, true)?,
            is_probing: false,
            cost: Cost::default(),
        })
    }

    /// What must open the log, so that nobody takes it for a server's.
    pub fn label(title: &str, assume: Assumptions) -> Event {
        Event::Match(MatchStart { title: format!("{title}, recorded in the interpreter"), simulated: true, assume })
    }

    /// Gives what the server with the recorder logged.
    pub fn play(&mut self, event: &Event) -> Result<Vec<Event>, Stop> {
        let spent = self.plain.operations();
        let played = self.plain.play(event).and_then(|()| self.recorded.play(event));
        played.map_err(|fault| Stop::Unknown(fault.to_string()))?;
        if self.plain.world().time as u32 != self.cost.duration_s.0 {
            self.cost.collector_operations += self.plain.operations() - spent;
        }
        self.cost.duration_s = self.plain.world().time.into();
        self.cost.groups_most = self.cost.groups_most.max(self.plain.world().groups().count());
        let log = self.recorded.take_log();
        let own: Vec<&Event> = log.iter().filter(|event| !self.is_recorders(event)).collect();
        let answers = [&mut self.plain, &mut self.recorded].map(|live| std::mem::take(&mut live.answers));
        let expected = self.plain.take_log();
        if answers[0] != answers[1] {
            self.differ(format!(
                "the answers are {}, not {}",
                words::joined(&answers[1], ", "),
                words::joined(&answers[0], ", ")
            ));
        } else if !expected.iter().eq(own.iter().copied()) {
            let odd = own.iter().copied().find(|event| !expected.contains(event)).or(expected.first());
            let lines = odd.and_then(|event| server_lines(event).ok()).unwrap_or_default();
            self.differ(format!("the log differs at {}", lines.join(" ")));
        } else if !expected.is_empty() {
            self.compare_worlds();
        }
        Ok(log)
    }

    /// Counts the event if it is the recorder's, or an error that the probe provoked.
    fn is_recorders(&mut self, event: &Event) -> bool {
        match event {
            Event::Log(logged) if logged.text.starts_with(recording::TAG) => {
                let bytes = logged.text.len() + "\"\"\r\n".len();
                self.cost.bytes += bytes as u64;
                self.cost.line_bytes_most = self.cost.line_bytes_most.max(bytes);
                self.is_probing =
                    logged.text.contains("|['probing',") || (self.is_probing && !logged.text.contains("|['probed',"));
                true
            }
            Event::Error(error) => self.is_probing && error.file.is_none(),
            _ => false,
        }
    }

    fn compare_worlds(&mut self) {
        let mut changes = self.plain.world().changes(self.recorded.world()).into_iter();
        let change = changes.find(|change| !matches!(change, Change::Var { name, .. } if name == OWN_VARIABLE));
        // The probe's own soldiers are there for some seconds.
        if let Some(change) = change.filter(|_| !self.is_probing) {
            self.differ(format!("it {}", words::facts([&Fact::Change(change)]).concat()));
        }
    }

    fn differ(&mut self, how: String) {
        self.cost.difference.get_or_insert(format!("by {}, {how}", self.cost.duration_s));
    }

    pub fn finish(mut self) -> Cost {
        self.compare_worlds();
        Cost { recorder_operations: self.recorded.operations().saturating_sub(self.plain.operations()), ..self.cost }
    }
}
