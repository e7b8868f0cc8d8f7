//! One small input on which two versions differ, with what each does.

use serde::Serialize;

use super::{Version, Versions};
use crate::search::{CallRun, Input, MissionIndex, PLAUSIBLE, RoutineId, Scenario};
use crate::sqf::syntax::Place;
use crate::sqf::{Fault, FaultKind};
use crate::wasp::model::{Call, Fact};
use crate::wasp::world::{Assumption, Value, World, WorldSpec};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum DifferenceKind {
    ErrorAppeared,
    HangAppeared,
    WaitAppeared,
    AnswerChanged,
    TimingChanged,
    ErrorWentAway,
    HangWentAway,
    WaitWentAway,
}

impl DifferenceKind {
    pub(super) fn between(Versions { old, new }: &Versions<CallRun>) -> DifferenceKind {
        let before = old.outcome.errors;
        let after = new.outcome.errors;
        // A script that waits for ever never comes to the line that failed, so its error has not gone away.
        if new.waits_longer_than(old) {
            DifferenceKind::WaitAppeared
        } else if old.halt.is_some() != new.halt.is_some() {
            if new.halt.is_some() { DifferenceKind::ErrorAppeared } else { DifferenceKind::ErrorWentAway }
        } else if !after.is_subset(before) {
            DifferenceKind::ErrorAppeared
        } else if old.waits_longer_than(new) {
            DifferenceKind::WaitWentAway
        } else if before != after {
            DifferenceKind::ErrorWentAway
        } else {
            DifferenceKind::AnswerChanged
        }
    }

    pub fn failing_version(self) -> Option<Version> {
        match self {
            DifferenceKind::ErrorWentAway | DifferenceKind::HangWentAway => Some(Version::Old),
            DifferenceKind::ErrorAppeared | DifferenceKind::HangAppeared => Some(Version::New),
            _ => None,
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            DifferenceKind::ErrorAppeared => "an error appeared",
            DifferenceKind::HangAppeared => "it no longer ends",
            DifferenceKind::WaitAppeared => "a wait no longer ends",
            DifferenceKind::AnswerChanged => "the answer changed",
            DifferenceKind::TimingChanged => "the timing changed",
            DifferenceKind::ErrorWentAway => "an error went away",
            DifferenceKind::HangWentAway => "it now ends",
            DifferenceKind::WaitWentAway => "a wait now ends",
        }
    }
}

/// What one version does that the other does not.
#[derive(Clone, Default)]
pub struct Behaviour {
    pub faults: Vec<Fault>,
    /// What it returns comes first, even if the other version returns the same.
    pub facts: Vec<Fact>,
}

#[derive(Clone)]
pub struct Witness {
    pub kind: DifferenceKind,
    /// The last changed line that ran before the two runs diverge.
    pub place: Place,
    /// The version that has this line.
    pub version: Version,
    /// The routine of that version, if a search found it.
    pub routine: Option<RoutineId>,
    /// 0 if the input is what the scripts lead one to expect.
    pub implausibility: u32,
    pub scenario: Scenario,
    pub behaviour: Versions<Behaviour>,
    /// The readings of the engine under which the two agree on it.
    pub gone_under: Vec<Assumption>,
}

impl Witness {
    /// For a fault that the new mission's text shows, and that running `file` raises.
    pub(super) fn of_fault(file: &str, fault: Fault, new: &MissionIndex) -> Witness {
        let input = Input::new(WorldSpec::default(), Call::named(file, Value::List(Vec::new())));
        Witness {
            kind: DifferenceKind::ErrorAppeared,
            place: fault.stack.first().cloned().unwrap_or_default(),
            version: Version::New,
            routine: None,
            implausibility: 0,
            scenario: input.scenario(new.engine),
            behaviour: Versions {
                old: Behaviour::default(),
                new: Behaviour { faults: vec![fault], facts: Vec::new() },
            },
            gone_under: Vec::new(),
        }
    }

    /// For a fault that only the old mission's text shows.
    pub(super) fn of_old_fault(file: &str, fault: Fault, old: &MissionIndex) -> Witness {
        let witness = Witness::of_fault(file, fault, old);
        let behaviour = Versions { old: witness.behaviour.new, new: Behaviour::default() };
        Witness { kind: DifferenceKind::ErrorWentAway, version: Version::Old, behaviour, ..witness }
    }

    /// Whether it shows the same thing, with the same settings.
    pub(super) fn is_like(&self, other: &Witness) -> bool {
        self.kind == other.kind
            && self.place == other.place
            && self.setting_names().eq(other.setting_names())
            && self.first_error() == other.first_error()
    }

    fn setting_names(&self) -> impl Iterator<Item = &str> {
        self.scenario.world.vars.iter().map(|(name, _)| name.as_str())
    }

    fn first_error(&self) -> Option<String> {
        self.behaviour[self.kind.failing_version()?].faults.first().map(Fault::to_string)
    }

    pub fn is_plausible(&self) -> bool {
        self.implausibility <= PLAUSIBLE
    }
}

pub(super) fn contrast(runs: &Versions<CallRun>, before: &World) -> Versions<Behaviour> {
    let [old, new] = runs.old.outcome.contrast(&runs.new.outcome, before);
    let mut own_facts = Versions { old, new };
    let has_value = runs.iter().any(|run| !run.outcome.value.is_nil());
    Versions::from_fn(|version| {
        let run = &runs[version];
        let is_shared = |fault: &Fault| {
            fault.kind != FaultKind::Budget
                && run.halt.is_none()
                && runs[version.other()].faults.iter().any(|other| other.message == fault.message)
        };
        let mut facts = std::mem::take(&mut own_facts[version]);
        facts.retain(|fact| !matches!(fact, Fact::Value(_) | Fact::Error(_)));
        if has_value && run.halt.is_none() {
            facts.insert(0, Fact::Value(run.outcome.value.clone()));
        }
        Behaviour { faults: run.faults.iter().filter(|fault| !is_shared(fault)).cloned().collect(), facts }
    })
}
