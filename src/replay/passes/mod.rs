//! Puts each pass of a stock log to both implementations, and scores what the reference predicts against the log.
//!
//! `GCSTAT`, `EMPTYGRP`, the limit in `GUERCAP` and two counts of `DELEGSTAT` make the world, so they are no
//! predictions. What is predicted holds at `f8a76de3` and at `c2cb5bb7` alike.

mod judge;
mod lines;
mod score;
mod timers;
mod world;

pub use lines::PassLines;
pub use score::LoggedPasses;

use super::attribution::KnownPairs;
use super::{CallResult, Clock, MatchVerdict, Observer, ReplayEvent, Settings, divergences};
use crate::log::Telemetry;
use crate::wasp::model::{Call, Function, Implementation, Line, Logged, Outcome, PASS_INTERVAL_S};
use crate::wasp::world::{Assumptions, Setting, World};
use judge::score_counts;
use lines::Counters;
use score::Score;
use timers::Timers;
use world::{Implied, ImpliedWorld};

/// A match lasts 14 days at most.
const MINUTE_MAX: u32 = 14 * 24 * 60;

#[derive(Clone, Default)]
pub struct PassReplay {
    /// The last pass, whose lines may still be coming.
    open: Option<LoggedPass>,
    world: ImpliedWorld,
    timers: Timers,
    has_seen_audit: bool,
}

#[derive(Clone)]
struct LoggedPass {
    line: u64,
    minute: u32,
    lines: PassLines,
    /// The log holds the start of the match.
    has_start: bool,
    /// It has a line that a search for the telemetry of groups would have left out.
    is_unfiltered: bool,
    /// A line of the log was damaged or lost during it, or the collector was restarted.
    is_broken: bool,
    /// The log goes on well past it, so a line that it lacks was never written.
    is_whole: bool,
}

/// What a pass is replayed with, and what it adds to.
pub struct Context<'a, 'b> {
    pub settings: &'a Settings<'b>,
    pub verdict: &'a mut MatchVerdict,
    pub observer: &'a mut dyn Observer,
}

impl PassReplay {
    /// Takes a line of the server's. A pass is replayed when the next one begins.
    #[inline]
    pub fn take(&mut self, line: u64, telemetry: &Telemetry<'_>, has_start: bool, context: Context<'_, '_>) {
        if let Telemetry::Sweep { minute, .. } = *telemetry {
            if let Some(pass) = self.open.take() {
                self.replay(&LoggedPass { is_whole: true, ..pass }, context);
            }
            let mut lines = PassLines::default();
            lines.take(line, telemetry);
            self.open = Some(LoggedPass {
                line,
                minute,
                lines,
                has_start,
                is_unfiltered: false,
                is_broken: false,
                is_whole: false,
            });
        } else if let Some(pass) = self.open.as_mut().filter(|pass| !pass.is_broken) {
            pass.take(line, telemetry, context.verdict.duration_s);
        }
    }

    pub fn note_damage(&mut self) {
        if let Some(pass) = &mut self.open {
            pass.is_broken = true;
        }
    }

    pub fn finish(&mut self, context: Context<'_, '_>) {
        if let Some(mut pass) = self.open.take() {
            pass.is_whole = pass.is_over_by(context.verdict.duration_s);
            self.replay(&pass, context);
        }
    }

    fn replay(&mut self, pass: &LoggedPass, context: Context<'_, '_>) {
        self.timers.advance_to(pass.minute, pass.has_start);
        let line = pass.line;
        let Context { settings, verdict, observer } = context;
        if let Err(reason) = self.predict(pass, Context { settings, verdict, observer }) {
            divergences::note_unanswered(&mut verdict.unanswered, line, &reason);
            self.timers.forget();
        }
        if pass.is_broken {
            self.timers.forget();
        }
    }

    /// The error says why the pass got no answer.
    fn predict(&mut self, pass: &LoggedPass, context: Context<'_, '_>) -> Result<(), String> {
        let Context { settings, verdict, observer } = context;
        let engine = verdict.assumptions;
        let implied = self.implied_by(pass).ok_or("no world has the counters of this pass")?;
        let mut result = ask(settings.reference, implied.world.clone(), engine);
        let mut predicted = PassLines::of(&result.outcome.log);
        let audit_turn = self.judge_audit_turn(pass, &predicted, &result, settings.reference, engine);
        if pass.lines.audit_line().is_some() && predicted.audit_line().is_none() {
            // The sums can be predicted wherever the audit came.
            let mut world = result.before;
            Timers::force_audit(&mut world);
            result = ask(settings.reference, world, engine);
            predicted = PassLines::of(&result.outcome.log);
        }
        let mut variant = settings.variant.answer(&result.before, &result.call, engine);
        check_answered(&result.outcome, &variant)?;
        check_reproduced(pass, &predicted, &result.outcome, implied.has_stuck_groups)?;

        let time = Clock(pass.minute * 60);
        let passes = verdict.logged_passes.get_or_insert_default();
        let misses_before = passes.misses.len();
        passes.replayed += 1;
        self.timers.keep(&result.outcome.world);
        let mut score = Score { passes, time };
        score_counts(&mut score, pass, &predicted);
        self.score_warnings(&mut score, pass, &predicted, &result);
        self.score_audit(&mut score, pass, &predicted, audit_turn, implied.has_units);

        let mut by_variant = PassLines::of(&variant.log);
        let mut differences = Vec::new();
        if predicted == by_variant {
            verdict.calls_compared += 1;
        } else {
            keep_compared_lines(&mut result.outcome, &result.before, &result.call);
            keep_compared_lines(&mut variant, &result.before, &result.call);
            differences =
                divergences::compare(verdict, settings, pass.line, &result, &variant, &mut KnownPairs::default());
        }
        if pass.lines.share.is_none() {
            // Without this line the limit is unknown.
            predicted.share = None;
            by_variant.share = None;
        }
        observer.on_event(
            time,
            ReplayEvent::LoggedPass { reference: &predicted, variant: &by_variant, differences: &differences },
        );
        for miss in verdict.logged_passes.iter().flat_map(|passes| &passes.misses[misses_before..]) {
            observer.on_event(time, ReplayEvent::Miss(miss));
        }
        Ok(())
    }

    fn implied_by(&mut self, pass: &LoggedPass) -> Option<Implied> {
        let mut implied = self.world.of(&pass.lines).filter(|_| pass.minute <= MINUTE_MAX)?;
        // A call of the collector begins with its sleep.
        implied.world.time = pass.minute.saturating_sub(1) as f32 * PASS_INTERVAL_S;
        self.timers.wind(&mut implied.world);
        if let Some(share) = pass.lines.share {
            let name = Setting::ResistanceGroupsMax.name();
            let limit = share.fields.limit as f32;
            if implied.world.vars.get(name) != Some(&limit.into()) {
                implied.world.vars.set(name, limit);
            }
        }
        Some(implied)
    }
}

impl LoggedPass {
    #[inline]
    fn take(&mut self, line: u64, telemetry: &Telemetry<'_>, now: Clock) {
        match telemetry {
            Telemetry::Contested => self.is_unfiltered = true,
            Telemetry::Supervised(_) => self.is_broken = true,
            // The next pass has lost its GCSTAT.
            Telemetry::SoftCap { .. } if self.lines.share.is_some() => self.is_broken = true,
            _ if self.is_over_by(now) => {}
            _ => _ = self.lines.take(line, telemetry),
        }
    }

    /// Rounding can put a pass's last lines into the next minute.
    fn is_over_by(&self, now: Clock) -> bool {
        now.0 / 60 > self.minute.saturating_add(1)
    }

    fn lacks_nothing(&self) -> bool {
        self.is_whole && !self.is_broken
    }
}

fn ask(implementation: &dyn Implementation, before: World, engine: Assumptions) -> CallResult {
    let call = Call::new(Function::GroupsGC, 1_usize);
    let outcome = implementation.answer(&before, &call, engine);
    CallResult { before, call, outcome }
}

fn check_answered(reference: &Outcome, variant: &Outcome) -> Result<(), String> {
    match reference.unknown.as_ref().or(variant.unknown.as_ref()) {
        Some(reason) => Err(reason.clone()),
        None => Ok(()),
    }
}

/// A collector that counts in another way would have logged these counters in another world. Where the audit shows a
/// stuck group, though, the world rests on more than the counters, and another count is a miss.
fn check_reproduced(
    pass: &LoggedPass,
    predicted: &PassLines,
    outcome: &Outcome,
    has_stuck: bool,
) -> Result<(), String> {
    match (predicted.counters, outcome.error_places.first()) {
        (None, Some(error)) => Err(format!("the collector logs no GCSTAT after the error at {error}")),
        (None, None) => Err("the collector logs no GCSTAT line that can be read".into()),
        (counters, _) if counters == pass.lines.counters || has_stuck => Ok(()),
        _ => Err("the collector logs another GCSTAT in the world that this one implies".into()),
    }
}

/// All else that a pass did, it did to a world that the log does not hold.
fn keep_compared_lines(outcome: &mut Outcome, before: &World, call: &Call) {
    let mut kept = Outcome { fired: outcome.fired, ..Outcome::blank(before, call) };
    for logged in std::mem::take(&mut outcome.log) {
        let mut read = PassLines::default();
        if !read.take_logged(&logged) {
            continue;
        }
        // A later build's GCSTAT has more fields.
        let line = read.counters.map_or(logged.line, |Counters { reaped, empty, groups, untagged }| {
            let widened = |counts: [u32; 3]| counts.map(|count| count as usize);
            Line::Sweep {
                reaped: reaped as usize,
                empty: empty as usize,
                groups: widened(groups),
                untagged: widened(untagged),
            }
        });
        kept.log.push(Logged::at(logged.time, line));
    }
    *outcome = kept;
}
