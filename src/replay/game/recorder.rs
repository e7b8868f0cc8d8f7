//! A match whose log has the recorder's lines: each recorded call is predicted, and checked.

use super::Game;
use crate::log::recording::Numbered;
use crate::log::{LogLine, ScriptError, Telemetry};
use crate::replay::recorded::{News, Question, Recorded};
use crate::replay::stock::Start;
use crate::replay::{CallResult, Clock, Moment, Observer, Recording, ReplayEvent};
use crate::wasp::recorder::PROBE_FILE;
use crate::wasp::world::World;

#[derive(Default)]
pub struct Follower {
    recorded: Recorded,
    /// `None` while the state is unknown.
    world: Option<World>,
    camp_captures: u64,
    /// The time that the user asked about has been reached.
    has_looked: bool,
}

impl Follower {
    pub fn recording(&self) -> &Recording {
        &self.recorded.recording
    }

    pub fn observe(&mut self, telemetry: &Telemetry<'_>) {
        self.recorded.observe(telemetry);
    }

    /// The probe's trials are compiled from strings, which have no file.
    pub fn has_provoked(&self, error: &ScriptError) -> bool {
        self.recorded.is_probing
            && error.file.as_deref().is_none_or(|file| file.is_empty() || file.ends_with(PROBE_FILE))
    }

    fn see(&mut self, world: World, observer: &mut dyn Observer) {
        observer.on_event(world.time.into(), ReplayEvent::State(&world));
        if let Some(last) = &self.world {
            let in_same_hands = |town| last.town(town).map(|it| it.owner) == world.town(town).map(|it| it.owner);
            let camps = world.camps().filter(|camp| in_same_hands(camp.town));
            let turned =
                camps.filter(|camp| last.camp(camp.id).is_some_and(|it| it.owner.is_some() && it.owner != camp.owner));
            self.camp_captures += turned.count() as u64;
        }
        self.world = Some(world);
    }
}

impl Game<'_> {
    /// The recorder numbers its lines afresh in each match.
    pub fn is_ended_by_recorder(&self, logged: &LogLine) -> bool {
        self.has_world() || (self.recorder.is_some() && Numbered::read(logged).is_ok_and(|it| it.number == 1))
    }

    pub fn follow_recorder(&mut self, line: u64, logged: &LogLine, observer: &mut dyn Observer) {
        self.is_observed = true;
        self.is_past_banner = true;
        let mut follower = self.recorder.take().unwrap_or_default();
        let has_start = self.stock.start != Start::Unseen;
        let last_time = follower.recorded.time;
        let all_news = follower.recorded.take(line, logged, has_start, &mut self.stock.verdict);
        // What the user assumes outranks what the probe found.
        let verdict = &mut self.stock.verdict;
        verdict.assumptions = verdict.assumptions.iter().chain(self.settings.assumptions.iter()).collect();
        let time = Clock::from(follower.recorded.time);
        self.stock.take_time(line, time);
        if self.settings.inquiry.and_then(|inquiry| inquiry.at).is_some_and(|at| at < time) {
            self.look(&mut follower);
        }
        for news in all_news {
            match news {
                News::State(world) => follower.see(world, observer),
                News::Blind => {
                    follower.world = None;
                    observer.on_event(last_time.into(), ReplayEvent::Blind);
                }
                News::Death(pos) => observer.on_event(time, ReplayEvent::Death(pos)),
                News::Question(question) => self.predict(&question, &mut follower, observer),
            }
        }
        self.recorder = Some(follower);
    }

    fn predict(&mut self, question: &Question, follower: &mut Follower, observer: &mut dyn Observer) {
        let outcome = self.settings.reference.answer(&question.before, &question.call, self.stock.verdict.assumptions);
        let result = CallResult { before: question.before.clone(), call: question.call.clone(), outcome };
        self.compare(question.line, &result, observer);
        if let Some(miss) = follower.recorded.recording.score(question, &result) {
            observer.on_event(miss.time_s, ReplayEvent::Miss(miss));
        }
        if let Some(after) = question.after() {
            follower.see(after.clone(), observer);
        }
    }

    /// Where the state is unknown, the moment is left to what the mission's own lines imply.
    fn look(&mut self, follower: &mut Follower) {
        let Some(inquiry) = self.settings.inquiry.filter(|_| !std::mem::replace(&mut follower.has_looked, true)) else {
            return;
        };
        let verdict = &mut self.stock.verdict;
        verdict.moment = follower.world.as_ref().map(|world| Moment {
            time_s: inquiry.at.map_or(verdict.duration_s, |at| at.min(verdict.duration_s)),
            ..Moment::of_world(world, self.settings.reference, verdict.assumptions, inquiry)
        });
    }

    /// Gives what the recording left unknown.
    pub(super) fn finish_recording(&mut self) -> Vec<String> {
        let Some(mut follower) = self.recorder.take() else { return Vec::new() };
        self.look(&mut follower);
        let verdict = &mut self.stock.verdict;
        let (recording, doubts) = follower.recorded.finish(verdict);
        verdict.camp_captures = verdict.camp_captures.max(follower.camp_captures);
        verdict.kills = verdict.kills.max(recording.deaths);
        verdict.recording = Some(recording);
        doubts
    }
}
