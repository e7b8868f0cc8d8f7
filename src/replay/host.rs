//! Which machine wrote a log.

use crate::log::{EngineMessage, Event, Host, LogError, Record, Telemetry};

/// A survey gives up after this many events.
const SURVEY_EVENTS_MAX: usize = 5_000;
/// A server has logged `SELFTEST` or `GCSTAT` by then.
const SERVER_SHOWS_BY_S: u32 = 5 * 60;

/// What the lines so far say.
#[derive(Clone, Copy, Default)]
pub struct HostClues {
    /// By the mission's own `isServer`.
    is_server: Option<bool>,
    has_server_lines: bool,
    /// By the header, or by a line that only a headless client logs.
    client: Option<Host>,
}

impl HostClues {
    pub fn note_program(&mut self, host: Host) {
        self.client = self.client.max(Some(host));
    }

    #[inline]
    pub fn take(&mut self, telemetry: &Telemetry<'_>) {
        match *telemetry {
            Telemetry::MissionInit { is_server } => self.is_server = is_server,
            Telemetry::Headless => self.client = Some(Host::Headless),
            _ => self.has_server_lines |= telemetry.is_server_only(),
        }
    }

    /// A player can host a match, so a header counts for less than the mission's lines.
    pub fn host(&self) -> Option<Host> {
        match self.is_server {
            Some(true) => Some(Host::Server),
            Some(false) => self.client.or(Some(Host::Client)),
            None if self.has_server_lines => Some(Host::Server),
            None => self.client,
        }
    }
}

/// What the start of a log says about it.
pub struct LogSurvey {
    pub host: Host,
    /// The time in its first header.
    pub started: Option<String>,
}

impl LogSurvey {
    /// The file's name decides only where its lines do not.
    pub fn of(records: impl Iterator<Item = Result<Record, LogError>>, file_name: &str) -> Result<LogSurvey, LogError> {
        let mut clues = HostClues::default();
        let mut started = None;
        let mut has_banner = false;
        let mut has_run_long = false;
        for record in records.take(SURVEY_EVENTS_MAX) {
            match record?.event {
                Event::Server(time) => started = started.or(Some(time)),
                Event::Log(logged) => {
                    if let Some(EngineMessage::Program(host)) = logged.engine_message() {
                        clues.note_program(host);
                    } else if let Ok(Some(telemetry)) = logged.telemetry() {
                        clues.take(&telemetry);
                        has_banner |= matches!(telemetry, Telemetry::Island(_));
                        has_run_long |= has_banner && telemetry.seconds() >= Some(SERVER_SHOWS_BY_S);
                    }
                }
                Event::Error(_) | Event::Match(_) | Event::Note(_) => {}
                Event::World(_) | Event::Edit(_) | Event::Wait(_) | Event::Ask(_) => clues.is_server = Some(true),
            }
            if clues.host() == Some(Host::Server) {
                break;
            }
        }
        let by_name = host_by_name(file_name);
        let host = match clues.host() {
            Some(Host::Client) => by_name.unwrap_or(Host::Client),
            Some(host) => host,
            None => by_name.unwrap_or(if has_run_long { Host::Client } else { Host::Server }),
        };
        Ok(LogSurvey { host, started })
    }
}

/// `None` where the name suggests no client.
pub fn host_by_name(file_name: &str) -> Option<Host> {
    let name = file_name.to_lowercase();
    let has_word = |wanted: &[&str]| name.split(|c: char| !c.is_alphabetic()).any(|word| wanted.contains(&word));
    if name.contains("server") {
        None
    } else if has_word(&["hc", "headless", "headlessclient"]) {
        Some(Host::Headless)
    } else {
        (has_word(&["client", "player"]) || name.contains("arma2oa")).then_some(Host::Client)
    }
}
