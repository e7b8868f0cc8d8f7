//! Splits a stream of records into matches, and tells an audience what happens in each.

use super::game::Game;
use super::script_errors::ErrorSites;
use super::{Clock, Difference, Inquiry, LogVerdict, MatchVerdict, Miss, TownState, Turn};
use crate::log::{Cut, Event, LogError, Record, Telemetry, recording};
use crate::mission::MissionFiles;
use crate::wasp::Map;
use crate::wasp::model::{Faithful, Fixed, Implementation, Outcome, Quirks};
use crate::wasp::world::{Assumptions, Edit, Name, Pos, World};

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
}

impl Default for Settings<'_> {
    fn default() -> Self {
        let assumptions = Assumptions::default();
        Settings {
            reference: &Faithful::MISSION,
            variant: &Fixed,
            map: None,
            source: None,
            judged_fixes: None,
            assumptions,
            inquiry: None,
        }
    }
}

/// One thing that happens in a match.
#[derive(Clone, Copy)]
pub enum Scene<'a> {
    World(&'a World),
    Note(&'a str),
    Edit(&'a Edit),
    Turn {
        turn: &'a Turn,
        variant: &'a Outcome,
        differences: &'a [Difference],
    },
    /// The server did otherwise than the last turn predicted.
    Miss(&'a Miss),
    /// The whole world, whenever time is about to pass.
    State(&'a World),
    /// The world is unknown until the next state.
    Blind,
    Death(Pos),
    /// A line that the mission logged, or would.
    Logged(&'a Telemetry<'a>),
    /// What a stock log implies of a town. These come last, town by town.
    Town {
        state: &'a TownState,
        pos: Option<Pos>,
        camps: &'a [(Name, Pos)],
    },
}

pub trait Audience {
    fn scene(&mut self, time: Clock, scene: Scene<'_>);
    fn verdict(&mut self, verdict: MatchVerdict);

    /// Whether [`Scene::Town`] is worth working out.
    fn draws_map(&self) -> bool {
        false
    }
}

pub struct Session<'a> {
    settings: Settings<'a>,
    audience: &'a mut dyn Audience,
    game: Option<Game<'a>>,
    matches_before: u64,
    log: LogVerdict,
    errors: ErrorSites,
}

impl<'a> Session<'a> {
    /// Plays one log. Its matches are numbered on from `matches_before`.
    pub fn play(
        records: impl IntoIterator<Item = Result<Record, LogError>>,
        settings: Settings<'a>,
        matches_before: u64,
        audience: &'a mut dyn Audience,
    ) -> Result<LogVerdict, LogError> {
        let (log, errors) = Default::default();
        let mut session = Session { settings, audience, game: None, matches_before, log, errors };
        for record in records {
            match record {
                Ok(ref record) => session.take(record).map_err(|cause| LogError::at(record.line, cause))?,
                Err(error) => return Err(error),
            }
        }
        session.close();
        Ok(LogVerdict {
            script_error_count: session.errors.count,
            script_errors: session.errors.ranked(settings.source),
            ..session.log
        })
    }

    fn take(&mut self, &Record { line, ref event }: &Record) -> Result<(), String> {
        match event {
            Event::Server(_) => {
                self.close();
                self.log.server_starts += 1;
            }
            Event::Error(error) => match &mut self.game {
                Some(game) => game.note_error(line, error),
                None => self.errors.note(error, line, None),
            },
            Event::Log(logged) if logged.text.starts_with(recording::TAG) => {
                let (game, audience) = self.open(line, |game| game.is_ended_by_recorder(logged));
                game.follow_recorder(line, logged, audience);
            }
            Event::Log(logged) => {
                let telemetry = logged.telemetry();
                if let Ok(Some(telemetry)) = &telemetry {
                    let (game, audience) = self.open(line, |game| game.is_ended_by(telemetry));
                    game.observe(line, telemetry, audience);
                }
                if let (Some(game), Some(number)) = (&mut self.game, logged.sequence()) {
                    game.note_sequence(line, number);
                }
                if let (Some(game), Ok(Some(telemetry))) = (&mut self.game, &telemetry) {
                    game.ask_what_follows(line, telemetry, self.audience);
                }
                let damaged = self.game.as_mut().map_or(&mut self.log.damaged, Game::damaged);
                match telemetry {
                    Err(_) if logged.cut == Some(Cut::EndOfFile) => damaged.unfinished_line = Some(line),
                    Err(cause) => damaged.note(line, cause),
                    Ok(_) => {}
                }
            }
            Event::Match(start) => self.open(line, Game::has_begun).0.begin(start),
            _ => {
                let (game, audience) = self.open(line, |game| matches!(event, Event::World(_)) && game.has_world());
                game.play(line, event, audience)?;
            }
        }
        Ok(())
    }

    /// The match that the line belongs to: a new one, if there is none or `is_over` says so.
    fn open(&mut self, line: u64, is_over: impl Fn(&Game<'a>) -> bool) -> (&mut Game<'a>, &mut dyn Audience) {
        if self.game.as_ref().is_some_and(is_over) {
            self.close();
        }
        let game = self.game.get_or_insert_with(|| {
            self.log.matches += 1;
            Game::new(self.settings, self.matches_before + self.log.matches, line)
        });
        (game, self.audience)
    }

    fn close(&mut self) {
        if let Some(game) = self.game.take() {
            let verdict = game.finish(self.audience);
            self.audience.verdict(verdict);
        }
    }
}
