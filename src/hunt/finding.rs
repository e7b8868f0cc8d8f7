//! A sighting, shrunk and described.

use strum::VariantArray;

use super::generate::generate;
use super::oracle::Sighting;
use super::stats::Stats;
use super::{Kind, Oracle, Scenario, Target, shrink};
use crate::log::LogError;
use crate::wasp::model::Quirks;
use crate::wasp::world::Assumption;

pub struct Finding {
    pub kind: Kind,
    pub scenario: Scenario,
    pub detail: Vec<String>,
    /// The readings of the engine under which this example no longer shows it.
    pub gone_under: Vec<Assumption>,
}

impl Finding {
    pub fn replay(&self) -> Result<Vec<u8>, LogError> {
        self.scenario.replay(&self.kind.to_string())
    }
}

impl Oracle<'_> {
    pub(super) fn resight(self, scenario: &Scenario, kind: &Kind) -> Option<Sighting> {
        let sightings = self.examine(scenario, kind.check(), Quirks::empty(), &mut Stats::new());
        sightings.into_iter().find(|sighting| sighting.kind == *kind)
    }

    pub(super) fn shrunk(self, scenario: &Scenario, Sighting { kind, detail }: Sighting) -> Finding {
        let shows = |scenario: &Scenario| self.resight(scenario, &kind).is_some();
        // Almost any cut of a bad scenario is bad in some new way, which would hide the first.
        let scenario = if kind == Kind::BadScenario { scenario.clone() } else { shrink::shrink(scenario, &shows) };
        let under = |assumption| Scenario { engine: scenario.engine.with(assumption), ..scenario.clone() };
        let gone_under =
            Assumption::VARIANTS.iter().copied().filter(|&assumption| !shows(&under(assumption))).collect();
        let detail = self.resight(&scenario, &kind).map_or(detail, |sighting| sighting.detail);
        Finding { kind, scenario, detail, gone_under }
    }

    /// Everything that the scenario shows, each shrunk. The error is why it cannot be played.
    pub fn findings(self, scenario: &Scenario) -> Result<Vec<Finding>, String> {
        let sightings = self.examine(scenario, enumset::EnumSet::all(), Quirks::empty(), &mut Stats::new());
        if let Some(bad) = sightings.iter().find(|sighting| sighting.kind == Kind::BadScenario) {
            return Err(bad.detail.concat());
        }
        Ok(sightings.into_iter().map(|sighting| self.shrunk(scenario, sighting)).collect())
    }
}

impl Scenario {
    /// What a cargo-fuzz target makes of these bytes.
    pub fn from_fuzz_input(target: Target, bytes: &[u8]) -> Scenario {
        generate(Some(target), bytes).0
    }
}
