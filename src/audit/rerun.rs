//! One finding of an earlier audit, tried again from its saved replay.

use super::{Reproduction, errors::ErrorSearch, invariants, quirks};
use crate::search::{Input, Limits, MissionIndex, Scenario, Settings};
use crate::wasp::Scripts;
use crate::wasp::model::Quirk;

pub struct Rerun {
    pub id: String,
    scenario: Scenario,
    kind: Kind,
}

enum Kind {
    Quirk(Quirk),
    Invariant(Input),
    ScriptError(Input),
}

pub enum Retried {
    StillThere(Box<Reproduction>),
    Gone,
    /// With the reason.
    Unknown(String),
}

impl From<Option<Reproduction>> for Retried {
    fn from(finding: Option<Reproduction>) -> Retried {
        finding.map_or(Retried::Gone, |finding| Retried::StillThere(Box::new(finding)))
    }
}

impl Rerun {
    /// An audit gives each replay its finding's id as a title. `None` is a replay from elsewhere.
    pub fn of(title: &str, scenario: Scenario) -> Option<Rerun> {
        let kind = match title.split_once(' ')? {
            ("quirk", name) => Kind::Quirk(name.parse().ok()?),
            ("invariant", _) => Kind::Invariant(Input::from_scenario(&scenario)?),
            ("error", _) => Kind::ScriptError(Input::from_scenario(&scenario)?),
            _ => return None,
        };
        Some(Rerun { id: title.into(), scenario, kind })
    }

    pub fn run(
        &self,
        scripts: &Scripts,
        index: &MissionIndex,
        settings: &Settings,
        limits: Limits,
        is_suspicious: bool,
    ) -> Retried {
        match &self.kind {
            Kind::Quirk(quirk) => quirks::retry(*quirk, &self.scenario, scripts, index),
            Kind::Invariant(input) => invariants::retry(input, scripts, index),
            Kind::ScriptError(input) => {
                ErrorSearch { index, settings, limits, deadline: None, is_suspicious }.retry(&self.id, input).into()
            }
        }
    }
}
