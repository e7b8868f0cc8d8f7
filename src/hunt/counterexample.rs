//! A detection, shrunk and described.

use super::oracle::Detection;
use super::stats::Stats;
use super::{Kind, Oracle};
use crate::log::LogError;
use crate::search::{Scenario, shrink};
use crate::wasp::model::Quirks;
use crate::wasp::world::Assumption;

pub struct Counterexample {
    pub kind: Kind,
    pub scenario: Scenario,
    pub detail: Vec<String>,
    /// The readings of the engine under which this example no longer shows it.
    pub gone_under: Vec<Assumption>,
}

impl Counterexample {
    pub fn replay(&self) -> Result<Vec<u8>, LogError> {
        self.scenario.replay(&self.kind.to_string())
    }
}

impl Oracle<'_> {
    pub(super) fn detect_again(self, scenario: &Scenario, kind: &Kind) -> Option<Detection> {
        let detections = self.examine(scenario, kind.check(), Quirks::empty(), &mut Stats::new());
        detections.into_iter().find(|detection| detection.kind == *kind)
    }

    pub(super) fn shrunk(self, scenario: &Scenario, Detection { kind, detail }: Detection) -> Counterexample {
        let mut shows = |scenario: &Scenario| self.detect_again(scenario, &kind).is_some();
        // Almost any cut of a bad scenario is bad in some new way, which would hide the first.
        let scenario = if kind == Kind::BadScenario { scenario.clone() } else { shrink(scenario, &mut shows) };
        let under = |assumption| Scenario { engine: scenario.engine.with(assumption), ..scenario.clone() };
        let gone_under = Assumption::departures().filter(|&assumption| !shows(&under(assumption))).collect();
        let detail = self.detect_again(&scenario, &kind).map_or(detail, |detection| detection.detail);
        Counterexample { kind, scenario, detail, gone_under }
    }

    /// Everything that the scenario shows, each shrunk. The error is why it cannot be played.
    pub fn findings(self, scenario: &Scenario) -> Result<Vec<Counterexample>, String> {
        let detections = self.examine(scenario, enumset::EnumSet::all(), Quirks::empty(), &mut Stats::new());
        if let Some(bad) = detections.iter().find(|detection| detection.kind == Kind::BadScenario) {
            return Err(bad.detail.concat());
        }
        Ok(detections.into_iter().map(|detection| self.shrunk(scenario, detection)).collect())
    }
}
