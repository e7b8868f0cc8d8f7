//! Splits a stream of records into matches, and tells an observer what happens in each.

use super::game::{Game, WRAPPED_PASS};
use super::host::HostClues;
use super::script_errors::ErrorSites;
use super::verdict::{LIST_MAX, Stop, clipped};
use super::{ErrorCode, Inquiry, Known, LogVerdict, MatchVerdict, Observer};
use crate::log::{Cut, EngineMessage, Event, Host, LogError, LogLine, Record, ScriptError, recording};
use crate::mission::MissionFiles;
use crate::wasp::Map;
use crate::wasp::model::{Faithful, Fixed, Implementation, Quirks};
use crate::wasp::world::Assumptions;

#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// The world follows this one.
    pub reference: &'a dyn Implementation,
    /// Is asked each call from the reference's state, so one difference does not spoil the rest.
    pub variant: &'a dyn Implementation,
    pub map: Option<&'a Map>,
    /// The build that wrote the log, whose lines are shown at script errors.
    pub source: Option<&'a MissionFiles>,
    /// If the reference is that build, the quirks that it has fixed. What it does unlike the variant is then a fault
    /// only if other known quirks explain it.
    pub judged_fixes: Option<Quirks>,
    /// Laid over those that a replay names.
    pub assumptions: Assumptions,
    pub inquiry: Option<&'a Inquiry>,
    /// What is left out of every verdict.
    pub known: Option<&'a Known>,
    /// The machine that wrote the log, unless the lines of a match show that it was the server.
    pub host: Host,
    /// Whether the passes of a stock log are put to the implementations.
    pub replays_passes: bool,
}

impl Default for Settings<'_> {
    fn default() -> Self {
        Settings {
            reference: &Faithful::MISSION,
            variant: &Fixed,
            map: None,
            source: None,
            judged_fixes: None,
            assumptions: Assumptions::default(),
            inquiry: None,
            known: None,
            host: Host::Server,
            replays_passes: true,
        }
    }
}

/// One log being played.
pub struct Session<'a> {
    settings: Settings<'a>,
    game: Option<Box<Game<'a>>>,
    matches_before: u64,
    log: LogVerdict,
    /// Those outside any match.
    errors: ErrorSites<'a>,
    /// What the last header said.
    process: HostClues,
    process_started: Option<String>,
    /// What the header that is being read says.
    next_process: HostClues,
}

impl<'a> Session<'a> {
    /// The log's matches are numbered on from `matches_before`.
    pub fn new(settings: Settings<'a>, matches_before: u64) -> Session<'a> {
        Session {
            settings,
            game: None,
            matches_before,
            log: LogVerdict::default(),
            errors: ErrorSites::new(settings.known),
            process: HostClues::default(),
            process_started: None,
            next_process: HostClues::default(),
        }
    }

    /// Plays a whole log.
    pub fn play(
        records: impl IntoIterator<Item = Result<Record, LogError>>,
        settings: Settings<'a>,
        matches_before: u64,
        observer: &mut dyn Observer,
    ) -> Result<LogVerdict, LogError> {
        let mut session = Session::new(settings, matches_before);
        for record in records {
            match record {
                Ok(ref record) => session.take(record, observer)?,
                Err(error) => return Err(error),
            }
        }
        Ok(session.finish(observer))
    }

    #[inline]
    pub fn take(&mut self, &Record { line, ref event }: &Record, observer: &mut dyn Observer) -> Result<(), LogError> {
        match event {
            Event::Server(time) => {
                self.end_match(observer);
                self.log.server_starts += 1;
                self.log.last_start_line = line;
                self.process = std::mem::take(&mut self.next_process);
                self.process_started = Some(time.clone());
            }
            Event::Error(error) => self.note_error(line, ErrorCode::ScriptError, error),
            Event::Log(logged) if logged.text.starts_with(recording::TAG) => {
                let game = self.open(line, |game| game.is_ended_by_recorder(logged), observer);
                game.follow_recorder(line, logged, observer);
            }
            Event::Log(logged) => self.take_logged(line, logged, observer),
            Event::Match(start) => self.open(line, Game::has_begun, observer).begin(start),
            _ => {
                let game = self.open(line, |game| matches!(event, Event::World(_)) && game.has_world(), observer);
                game.play(line, event, observer).map_err(|cause| LogError::at(line, cause))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn take_logged(&mut self, line: u64, logged: &LogLine, observer: &mut dyn Observer) {
        match logged.telemetry() {
            Ok(Some(ref telemetry)) => {
                let game = self.open(line, |game| game.is_ended_by(telemetry), observer);
                game.observe(line, telemetry, observer);
                game.note_sequence(line, logged);
                game.ask_what_follows(line, telemetry, observer);
            }
            Ok(None) => {
                if let Some(message) = logged.engine_message() {
                    self.take_message(line, message);
                } else if logged.wraps_a_pass() {
                    match &mut self.game {
                        Some(game) => game.note_wrapped_pass(line),
                        None => self.log.damaged.note(line, WRAPPED_PASS.into()),
                    }
                }
            }
            Err(cause) => {
                let damaged = match &mut self.game {
                    Some(game) => game.damage_on(line, logged),
                    None => &mut self.log.damaged,
                };
                if logged.cut == Some(Cut::EndOfFile) {
                    damaged.unfinished_line = Some(line);
                } else {
                    damaged.note(line, cause);
                }
            }
        }
    }

    fn take_message(&mut self, line: u64, message: EngineMessage<'_>) {
        match message {
            EngineMessage::LoadFailure(error) => self.note_error(line, ErrorCode::LoadFailure, &error),
            EngineMessage::Program(host) => self.next_process.note_program(host),
            EngineMessage::Crash(exception) => {
                self.note_stop(line, format!("The game crashed: {}.", clipped(exception)))
            }
            EngineMessage::Stop(cause) => self.note_stop(line, format!("The game stopped: {}", clipped(cause))),
        }
    }

    fn note_stop(&mut self, line: u64, message: String) {
        match &mut self.game {
            Some(game) => game.note_stop(line, message),
            None if self.log.stops.len() < LIST_MAX => self.log.stops.push(Stop { line, message }),
            None => {}
        }
    }

    fn note_error(&mut self, line: u64, code: ErrorCode, error: &ScriptError) {
        match &mut self.game {
            Some(game) => game.note_error(line, code, error),
            None => self.errors.note(code, error, line, None),
        }
    }

    /// The match that the line belongs to: a new one, if there is none or `is_over` says so.
    #[inline]
    fn open(&mut self, line: u64, is_over: impl Fn(&Game<'a>) -> bool, observer: &mut dyn Observer) -> &mut Game<'a> {
        if self.game.as_deref().is_some_and(is_over) {
            self.end_match(observer);
        }
        self.game.get_or_insert_with(|| {
            self.log.matches += 1;
            let number = self.matches_before + self.log.matches;
            Box::new(Game::new(self.settings, number, line, self.process, self.process_started.clone()))
        })
    }

    pub fn end_match(&mut self, observer: &mut dyn Observer) {
        if let Some(game) = self.game.take() {
            let verdict = game.finish(observer);
            observer.verdict(verdict);
        }
    }

    /// For a log that is still being written: the match that is running, as far as it can be judged yet.
    pub fn match_so_far(&self) -> Option<MatchVerdict> {
        self.game.as_deref().map(Game::verdict_so_far)
    }

    /// What has been found outside the matches.
    pub fn log_so_far(&self) -> LogVerdict {
        let machine = self.process.host().unwrap_or_default().max(self.settings.host);
        let mut log = LogVerdict {
            machine,
            script_error_count: self.errors.count,
            script_errors: self.errors.clone().ranked(self.settings.source, machine),
            ..self.log.clone()
        };
        if let Some(known) = self.settings.known {
            log.already_known = Some(self.errors.known_count + known.leave_out_of_log(&mut log));
        }
        log
    }

    pub fn finish(mut self, observer: &mut dyn Observer) -> LogVerdict {
        self.end_match(observer);
        self.log_so_far()
    }
}
