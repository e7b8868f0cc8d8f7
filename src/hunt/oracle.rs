//! The oracles: what is checked of each call in a scenario.

use enumset::{EnumSet, EnumSetType};

use super::stats::Stats;
use super::{Kind, panics};
use crate::replay::{CallResult, Cause, Difference, Runner, differences, words};
use crate::search::invariants::Probe;
use crate::search::{Scenario, check_forms};
use crate::wasp::model::{Faithful, Fixed, Implementation, Outcome, Quirks};
use crate::wasp::world::Assumptions;

#[derive(Debug, EnumSetType)]
pub enum Check {
    /// `faithful` with its quirks off equals `fixed`.
    Equality,
    /// Each other divergence is tied to its quirks.
    Attribution,
    Invariants,
    Hiding,
    Determinism,
}

impl Kind {
    /// The check that finds it.
    pub(super) fn check(&self) -> EnumSet<Check> {
        match self {
            Kind::Unexplained(_) | Kind::Unlike(_) | Kind::FixedInMission(_) | Kind::Unanswered(_) => {
                Check::Equality.into()
            }
            Kind::Explained(_) => Check::Attribution.into(),
            Kind::Broken(_) => Check::Invariants.into(),
            Kind::Hidden { .. } => Check::Hiding.into(),
            Kind::Nondeterministic => Check::Determinism.into(),
            Kind::Panic(_) | Kind::Timeout | Kind::BadScenario => EnumSet::all(),
        }
    }
}

/// One thing that an oracle saw.
#[derive(Debug)]
pub struct Detection {
    pub kind: Kind,
    /// What the story of the scenario does not show.
    pub detail: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Oracle<'a> {
    pub fixed: &'a dyn Implementation,
    /// If given, it is held to `faithful`, in place of all other checks.
    pub mission: Option<&'a dyn Implementation>,
    /// An earlier version of the mission. Where it departs from `faithful` in the same way, nothing is reported.
    pub base: Option<&'a dyn Implementation>,
}

impl Default for Oracle<'_> {
    fn default() -> Self {
        Oracle { fixed: &Fixed, mission: None, base: None }
    }
}

struct Examination<'a> {
    oracle: Oracle<'a>,
    engine: Assumptions,
    checks: EnumSet<Check>,
    known: Quirks,
    detections: Vec<Detection>,
}

impl Oracle<'_> {
    /// Plays the scenario as `replay` would. The `known` quirks need not be reported again.
    pub(super) fn examine(
        self,
        scenario: &Scenario,
        checks: EnumSet<Check>,
        known: Quirks,
        stats: &mut Stats,
    ) -> Vec<Detection> {
        let mut examination =
            Examination { oracle: self, engine: scenario.engine, checks, known, detections: Vec::new() };
        stats.inputs += 1;
        match panics::catch(|| examination.play(scenario, stats)) {
            Ok(Ok(())) => {}
            Ok(Err(cause)) => examination.report(Kind::BadScenario, vec![cause]),
            Err(panic) => examination.report(Kind::Panic(panic.place), vec![panic.message]),
        }
        examination.detections
    }
}

impl Examination<'_> {
    fn report(&mut self, kind: Kind, detail: Vec<String>) {
        if self.detections.iter().all(|detection| detection.kind != kind) {
            self.detections.push(Detection { kind, detail });
        }
    }

    fn play(&mut self, scenario: &Scenario, stats: &mut Stats) -> Result<(), String> {
        let mut runner = Runner::new(&scenario.world, self.engine)?;
        for step in &scenario.steps {
            let Some(result) = runner.play(step, &Faithful::MISSION)? else { continue };
            let is_compared = result.outcome.unknown.is_none()
                && match self.oracle.mission {
                    Some(mission) => {
                        !result.call.function.is_model_only() && self.hold_to_faithful(mission, &result, stats)
                    }
                    None => self.judge(&result),
                };
            if is_compared { stats.note(&result) } else { stats.note_unanswered() }
        }
        if let Some(Err(cause)) =
            self.checks.contains(Check::Determinism).then(|| check_forms(&scenario.records("scenario")))
        {
            self.report(Kind::Nondeterministic, vec![cause]);
        }
        Ok(())
    }

    fn with(&self, quirks: Quirks, result: &CallResult) -> Outcome {
        Faithful(quirks).answer(&result.before, &result.call, self.engine)
    }

    /// Says whether the mission gave an answer.
    fn hold_to_faithful(&mut self, mission: &dyn Implementation, result: &CallResult, stats: &mut Stats) -> bool {
        let function = result.call.function;
        let answer = mission.answer(&result.before, &result.call, self.engine);
        if let Some(reason) = answer.unknown {
            if self.base_answer(result).is_none_or(|base| base.unknown.is_none()) {
                self.report(Kind::Unanswered(function), vec![reason]);
            }
            return false;
        }
        let mut found = differences(result, &answer, self.engine);
        let count = found.len();
        self.drop_those_of_base(&mut found, result);
        if found.len() < count {
            stats.note_in_base();
        }
        for difference in found {
            match difference.cause {
                Cause::UNEXPLAINED => self.report(
                    Kind::Unlike(function),
                    contrast(result, [("mission", &answer), ("faithful", &result.outcome)]),
                ),
                cause => self.report(Kind::FixedInMission(cause), Vec::new()),
            }
        }
        true
    }

    fn base_answer(&self, result: &CallResult) -> Option<Outcome> {
        Some(self.oracle.base?.answer(&result.before, &result.call, self.engine))
    }

    /// Each call is compared by itself, so an old difference in a function does not hide a new one there.
    fn drop_those_of_base(&self, found: &mut Vec<Difference>, result: &CallResult) {
        if found.is_empty() {
            return;
        }
        let Some(base) = self.base_answer(result).filter(|base| base.unknown.is_none()) else { return };
        let known = differences(result, &base, self.engine);
        found.retain(|new| !known.iter().any(|old| old.topic == new.topic && old.facts == new.facts));
    }

    fn judge(&mut self, result: &CallResult) -> bool {
        let CallResult { before, call, outcome } = result;
        let fixed = self.oracle.fixed.answer(before, call, self.engine);
        // If no switch was consulted, turning them off changes nothing.
        let plain = (!outcome.fired.is_empty()).then(|| self.with(Quirks::empty(), result));
        let plain = plain.as_ref().unwrap_or(outcome);
        if plain.differs_from(&fixed) || fixed.unknown.is_some() {
            let detail = contrast(result, [("faithful, quirks off", plain), ("fixed", &fixed)]);
            self.report(Kind::Unexplained(call.function), detail);
        } else if !outcome.fired.is_empty() {
            if self.checks.contains(Check::Attribution) && outcome.differs_from(&fixed) {
                self.attribute(result, &fixed);
            }
            // An error ends the call, and so hides everything after it in a way that is no news.
            if self.checks.contains(Check::Hiding) && outcome.errors.is_empty() {
                self.uncover(result, &fixed);
            }
        }
        let probe = Probe { subject: self.oracle.fixed, engine: self.engine, world: before, call, outcome: &fixed };
        if let Some(Err((invariant, claim))) = self.checks.contains(Check::Invariants).then(|| probe.check()) {
            self.report(Kind::Broken(invariant), vec![format!("Of fixed, this does not hold: {claim}.")]);
        }
        if self.checks.contains(Check::Determinism)
            && (self.with(Quirks::all(), result).differs_from(outcome)
                || self.oracle.fixed.answer(before, call, self.engine).differs_from(&fixed))
        {
            self.report(
                Kind::Nondeterministic,
                vec![format!("{} gave another outcome the second time.", call.function)],
            );
        }
        true
    }

    /// A quirk gets its own bucket where it alone explains something. A set gets one only where none
    /// of its quirks diverges alone, or every mix of two faults would be a finding.
    fn attribute(&mut self, result: &CallResult, fixed: &Outcome) {
        let fired = result.outcome.fired;
        if !fired.is_subset(self.known) {
            for (cause, _) in
                Cause::each_in(&differences(result, fixed, self.engine)).filter(|(cause, _)| cause.0.len() == 1)
            {
                self.report(Kind::Explained(cause), Vec::new());
            }
        }
        let diverges = |quirks: Quirks| self.with(quirks, result).differs_from(fixed);
        if fired.len() > 1 && !fired.iter().any(|quirk| diverges(quirk.into())) {
            let mut needed = fired;
            while let Some(spare) = needed.iter().find(|&quirk| diverges(needed - quirk)) {
                needed -= spare;
            }
            self.report(Kind::Explained(Cause(needed)), Vec::new());
        }
    }

    /// Looks for something that the mission gets right, and would get wrong with one quirk fixed.
    fn uncover(&mut self, result: &CallResult, fixed: &Outcome) {
        let today = differences(result, fixed, self.engine);
        let wrong_today: Vec<_> = Cause::each_in(&today).flat_map(|(_, alike)| alike).map(|it| it.topic).collect();
        for by in result.outcome.fired {
            let then = CallResult {
                before: result.before.clone(),
                call: result.call.clone(),
                outcome: self.with(Quirks::all() - by, result),
            };
            for (cause, alike) in Cause::each_in(&differences(&then, fixed, self.engine)) {
                let was_unseen =
                    !today.iter().any(|it| it.cause.0.is_superset(cause.0) && wrong_today.contains(&it.topic));
                let is_new = was_unseen && alike.iter().any(|it| !wrong_today.contains(&it.topic));
                if let Some(quirk) = cause.0.iter().next().filter(|_| is_new && cause.0.len() == 1) {
                    self.report(Kind::Hidden { by, quirk }, Vec::new());
                }
            }
        }
    }
}

/// The facts that only one of two outcomes has.
fn contrast(result: &CallResult, outcomes: [(&str, &Outcome); 2]) -> Vec<String> {
    let facts = outcomes[0].1.contrast(outcomes[1].1, &result.before);
    let line = |side: usize| {
        let own = words::facts(&facts[side]);
        format!("{}: {}", outcomes[side].0, if own.is_empty() { "does not".into() } else { own.join("; ") })
    };
    [line(0), line(1)].into_iter().chain(outcomes[0].1.error_places.iter().cloned()).collect()
}
