//! Which predictions a pass can be held to: a timer may be unknown, and a log may be cut or filtered.

use super::lines::{Counters, PassLines, Warning};
use super::score::Score;
use super::{LoggedPass, PassReplay};
use crate::replay::CallResult;
use crate::wasp::model::{Call, Function, Implementation};
use crate::wasp::world::Assumptions;

const AUDIT: &str = "logs the audit";

pub(super) fn score_counts(score: &mut Score<'_>, pass: &LoggedPass, predicted: &PassLines) {
    if predicted.counters != pass.lines.counters {
        let text = |counters: Option<Counters>| counters.as_ref().map(Counters::text);
        score.miss("GCSTAT", pass.line, text(predicted.counters), text(pass.lines.counters));
    }
    match (pass.lines.share, predicted.share) {
        (Some(observed), _) => score.share(predicted, observed),
        (None, Some(_)) if pass.is_unfiltered && pass.lacks_nothing() => {
            score.miss("GUERCAP", pass.line, Some("logs GUERCAP".into()), None);
        }
        (None, _) => {}
    }
}

impl PassReplay {
    /// Whether the audit came in its turn, where that can be told and either side has one.
    pub(super) fn judge_audit_turn(
        &self,
        pass: &LoggedPass,
        predicted: &PassLines,
        result: &CallResult,
        reference: &dyn Implementation,
        engine: Assumptions,
    ) -> Option<bool> {
        let slack = self.timers.audit_slack?;
        match (predicted.audit_line(), pass.lines.audit_line()) {
            (None, None) => None,
            (Some(_), Some(_)) => Some(true),
            (Some(_), None) => {
                let would_show = pass.is_unfiltered || self.has_seen_audit;
                (pass.lacks_nothing() && would_show && pass.lines.delegation.is_none()).then_some(false)
            }
            (None, Some(_)) => {
                let later = Call::new(Function::GroupsGC, slack as usize);
                let audits_soon =
                    || PassLines::of(&reference.answer(&result.outcome.world, &later, engine).log).audit_line();
                let is_excused = pass.lines.share.is_none() || (slack > 0 && audits_soon().is_some());
                (!is_excused).then_some(false)
            }
        }
    }

    pub(super) fn score_audit(
        &mut self,
        score: &mut Score<'_>,
        pass: &LoggedPass,
        predicted: &PassLines,
        is_in_turn: Option<bool>,
        has_units: bool,
    ) {
        let logged_on = pass.lines.audit_line();
        match (is_in_turn, logged_on) {
            (None, _) => {}
            (Some(true), _) => score.agree(),
            (Some(false), Some(line)) => score.miss("audit-turn", line, None, Some(AUDIT.into())),
            (Some(false), None) => score.miss("audit-turn", pass.line, Some(AUDIT.into()), None),
        }
        if logged_on.is_some() {
            self.has_seen_audit = true;
            self.timers.note_audit();
            if predicted.audit_line().is_some() {
                score.audit_sums(predicted, &pass.lines, has_units);
            }
        }
    }

    pub(super) fn score_warnings(
        &mut self,
        score: &mut Score<'_>,
        pass: &LoggedPass,
        predicted: &PassLines,
        result: &CallResult,
    ) {
        for warning in Warning::all() {
            let foreseen = predicted.warnings[warning.index()].map(|line| line.fields);
            match (foreseen, pass.lines.warnings[warning.index()]) {
                (None, None) => {}
                (_, Some(observed)) => {
                    if foreseen.is_some() || !self.timers.may_have_run_out(warning, pass.minute) {
                        score.line("cap-warning", foreseen, observed, |&groups| warning.text(groups));
                    }
                    self.timers.note_warning(warning, pass.minute, result.outcome.world.time);
                }
                (Some(groups), None) if self.timers.knows_warnings() && pass.lacks_nothing() => {
                    score.miss("cap-warning", pass.line, Some(warning.text(groups)), None);
                }
                (Some(_), None) => self.timers.take_back_warning(warning, &result.before),
            }
        }
    }
}
