//! The collector's timers, carried from pass to pass, and how far the log lets them be known.
//!
//! A pass takes a little over 60 s, and its line has only the rounded minute. So the timers run 60 s a pass. Where the
//! minute jumps by two, that is rounding, a slow server or a lost line, and a timer may run out a pass early.

use smol_str::SmolStr;

use super::lines::Warning;
use crate::wasp::model::{PASS_INTERVAL_S, flags};
use crate::wasp::world::{Setting, Value, Vars, World};

/// The mission repeats a warning after this many passes.
const WARNING_PASSES: u32 = 5;
/// The first pass waits for the server's start-up.
const FIRST_PASS_MINUTE_MAX: u32 = 4;

#[derive(Clone, Default)]
pub struct Timers {
    vars: Vars,
    collector: Vars,
    /// The variables in which the collector has stored the time.
    stamps: Vec<SmolStr>,
    last_minute: Option<u32>,
    /// Passes until every warning's timer is known.
    doubtful_passes: u32,
    warned_minute: [Option<u32>; 6],
    /// The minutes that were skipped since the last audit. `None` while the audit's turn is unknown.
    pub audit_slack: Option<u32>,
}

impl Warning {
    fn stamp(self) -> &'static str {
        if self.is_at_cap { flags::WARNED_AT_CAP[self.slot] } else { flags::WARNED_NEAR_CAP[self.slot] }
    }
}

impl Timers {
    /// Lines are missing, or the collector was restarted.
    pub fn forget(&mut self) {
        *self = Timers { last_minute: self.last_minute, doubtful_passes: WARNING_PASSES, ..Timers::default() };
    }

    /// `has_start`: the log holds the start of the match.
    pub fn advance_to(&mut self, minute: u32, has_start: bool) {
        match self.last_minute.replace(minute).map(|last| minute.checked_sub(last)) {
            None if has_start && minute <= FIRST_PASS_MINUTE_MAX && self.doubtful_passes == 0 => {
                self.audit_slack = Some(minute.saturating_sub(1));
                self.doubtful_passes = if minute > 1 { WARNING_PASSES } else { 0 };
            }
            Some(Some(1)) => self.doubtful_passes = self.doubtful_passes.saturating_sub(1),
            Some(Some(2)) => self.skip_a_minute(),
            _ => self.forget(),
        }
    }

    fn skip_a_minute(&mut self) {
        for name in &self.stamps {
            if let Some(time) = self.vars.get(name).and_then(Value::as_number) {
                self.vars.set(name, time + PASS_INTERVAL_S);
            }
        }
        self.audit_slack = self.audit_slack.map(|slack| slack + 1);
        self.doubtful_passes = WARNING_PASSES;
    }

    /// Gives the world of a pass its timers. An audit whose turn is unknown is held back.
    pub fn wind(&self, world: &mut World) {
        world.vars = self.vars.clone();
        world.collector = self.collector.clone();
        if self.audit_slack.is_none() {
            world.vars.set(flags::AUDITED_AT, world.time);
        }
    }

    /// Makes the next pass on this world an audit.
    pub fn force_audit(world: &mut World) {
        world.vars.unset(flags::AUDITED_AT);
        world.vars.set(Setting::AuditEvery.name(), 1.0);
    }

    /// Takes the timers as a pass left them.
    pub fn keep(&mut self, after: &World) {
        self.vars = after.vars.clone();
        self.collector = after.collector.clone();
        for (name, value) in after.vars.iter() {
            if value.as_number() == Some(after.time) && !self.stamps.contains(name) {
                self.stamps.push(name.clone());
            }
        }
    }

    /// The log has an audit in the pass that was just kept.
    pub fn note_audit(&mut self) {
        self.vars.unset(Setting::AuditEvery.name());
        self.collector.set(flags::AUDIT_WINDOWS, 0.0);
        self.audit_slack = Some(0);
    }

    /// The log has this warning in the pass that was just kept.
    pub fn note_warning(&mut self, warning: Warning, minute: u32, time: f32) {
        self.warned_minute[warning.index()] = Some(minute);
        self.vars.set(warning.stamp(), time);
    }

    /// The warning was predicted and not logged, so its timer was running after all.
    pub fn take_back_warning(&mut self, warning: Warning, before: &World) {
        match before.vars.get(warning.stamp()) {
            Some(time) => self.vars.set(warning.stamp(), time.clone()),
            None => self.vars.unset(warning.stamp()),
        }
    }

    pub fn knows_warnings(&self) -> bool {
        self.doubtful_passes == 0
    }

    /// Whether enough minutes have gone by for the warning to come again, though fewer passes have.
    pub fn may_have_run_out(&self, warning: Warning, minute: u32) -> bool {
        self.warned_minute[warning.index()].is_some_and(|last| minute >= last + WARNING_PASSES)
    }
}
