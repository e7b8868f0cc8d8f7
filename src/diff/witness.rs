//! One small input on which two versions differ, with what each does.

use serde::Serialize;

use super::Both;
use crate::hunt::Scenario;
use crate::replay::{surplus, words};
use crate::search::{PLAUSIBLE, Run};
use crate::sqf::syntax::Place;
use crate::sqf::{Fault, FaultKind};
use crate::wasp::model::Fact;
use crate::wasp::world::Assumption;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Shift {
    #[strum(to_string = "an error appeared")]
    ErrorAppeared,
    #[strum(to_string = "it no longer ends")]
    HangAppeared,
    #[strum(to_string = "the answer changed")]
    AnswerChanged,
    #[strum(to_string = "an error went away")]
    ErrorWentAway,
    #[strum(to_string = "it now ends")]
    HangWentAway,
}

impl Shift {
    pub(super) fn between([old, new]: &Both<Run>) -> Shift {
        let (before, after) = (old.outcome.errors, new.outcome.errors);
        match (old.halt.is_some(), new.halt.is_some()) {
            (true, false) => Shift::ErrorWentAway,
            (false, true) => Shift::ErrorAppeared,
            _ if !after.is_subset(before) => Shift::ErrorAppeared,
            _ if before != after => Shift::ErrorWentAway,
            _ => Shift::AnswerChanged,
        }
    }

    pub(super) fn erring_side(self) -> Option<usize> {
        match self {
            Shift::ErrorWentAway | Shift::HangWentAway => Some(0),
            Shift::ErrorAppeared | Shift::HangAppeared => Some(1),
            Shift::AnswerChanged => None,
        }
    }
}

pub struct Witness {
    pub shift: Shift,
    /// The last changed line that ran before the two runs part.
    pub parts_at: Place,
    /// That line is one of the old version's.
    pub is_in_old: bool,
    /// 0 if the input is what the scripts lead one to expect.
    pub oddity: u32,
    pub scenario: Scenario,
    /// Each version's answer, and the errors and deeds that the other does not have.
    pub outcomes: Both<Vec<String>>,
    /// The readings of the engine under which the two agree on it.
    pub gone_under: Vec<Assumption>,
}

impl Witness {
    /// Whether it shows the same thing, with the same settings.
    pub(super) fn is_like(&self, other: &Witness) -> bool {
        let settings = |it: &Witness| it.scenario.world.vars.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>();
        let error = |it: &Witness| it.shift.erring_side().and_then(|side| it.outcomes[side].first().cloned());
        (self.shift, &self.parts_at, settings(self), error(self))
            == (other.shift, &other.parts_at, settings(other), error(other))
    }

    pub fn is_plausible(&self) -> bool {
        self.oddity <= PLAUSIBLE
    }

    pub(super) fn new(
        shift: Shift,
        (parts_at, is_in_old): (Place, bool),
        oddity: u32,
        scenario: Scenario,
        runs: Both<Run>,
        gone_under: Vec<Assumption>,
    ) -> Witness {
        let before = scenario.world.build().unwrap_or_default();
        let is_told = |fact: &Fact| !matches!(fact, Fact::Value(_) | Fact::Error(_));
        let facts = runs.each_ref().map(|run| run.outcome.facts(&before).filter(is_told).collect::<Vec<_>>());
        let has_value = runs.iter().any(|run| !run.outcome.value.is_nil());
        let mut outcomes = [0, 1].map(|side| {
            let (run, mut lines) = (&runs[side], Vec::new());
            let is_shared = |fault: &Fault| {
                fault.kind != FaultKind::Budget
                    && run.halt.is_none()
                    && runs[1 - side].faults.iter().any(|it| it.message == fault.message)
            };
            for fault in run.faults.iter().filter(|fault| !is_shared(fault)).map(|fault| format!("error at {fault}")) {
                if !lines.contains(&fault) {
                    lines.push(fault);
                }
            }
            lines.extend((has_value && run.halt.is_none()).then(|| format!("answers {}", run.outcome.value)));
            lines.extend(words::facts(&surplus(&facts[side], &facts[1 - side])));
            lines
        });
        if outcomes[0] == outcomes[1] {
            // The same facts in another order.
            outcomes = facts.each_ref().map(words::facts);
        }
        outcomes.iter_mut().filter(|lines| lines.is_empty()).for_each(|lines| {
            lines.push(if shift == Shift::AnswerChanged { "does not" } else { "no such error" }.into())
        });
        Witness { shift, parts_at, is_in_old, oddity, scenario, outcomes, gone_under }
    }
}
