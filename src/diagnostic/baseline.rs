//! The findings that a mission's makers have accepted. All commands share one file.

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const VERSION: u32 = 1;
/// How the ids of `audit` start. Users' baselines hold them in this form.
const AUDIT_PREFIXES: [&str; 3] = ["quirk ", "error in ", "invariant "];
pub const NIGHT_PREFIX: &str = "night ";
pub const SOAK_PREFIX: &str = "soak ";

/// The command whose findings an id names. A command leaves the other's ids alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BaselineOwner {
    Audit,
    Check,
    Night,
    Soak,
}

impl BaselineOwner {
    fn of(id: &str) -> BaselineOwner {
        if id.starts_with(NIGHT_PREFIX) {
            return Self::Night;
        }
        if id.starts_with(SOAK_PREFIX) {
            return Self::Soak;
        }
        if AUDIT_PREFIXES.iter().any(|prefix| id.starts_with(prefix)) { Self::Audit } else { Self::Check }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    accepted: BTreeSet<String>,
}

impl Default for Baseline {
    fn default() -> Baseline {
        Baseline { version: VERSION, accepted: BTreeSet::new() }
    }
}

impl Baseline {
    pub const FILE_NAME: &str = "wasp-replay-baseline.json";

    pub fn parse(text: &str) -> Result<Baseline, String> {
        #[derive(Deserialize)]
        struct Head {
            version: u32,
        }
        let unfit = |error| format!("it is no baseline: {error}");
        match serde_json::from_str::<Head>(text).map_err(unfit)?.version {
            VERSION => serde_json::from_str(text).map_err(unfit),
            other => Err(format!("it has version {other}, and this wasp-replay reads version {VERSION}")),
        }
    }

    /// Ids hold names and paths, whose case the engine ignores.
    pub fn accepts(&self, id: &str) -> bool {
        self.accepted.contains(id) || self.accepted.iter().any(|known| known.eq_ignore_ascii_case(id))
    }

    /// Accepts these findings in place of the owner's earlier ones.
    pub fn replace(&mut self, owner: BaselineOwner, ids: &[&str]) {
        self.accepted.retain(|id| BaselineOwner::of(id) != owner);
        self.accepted.extend(ids.iter().map(|&id| id.to_owned()));
    }

    pub fn extend(&mut self, ids: Vec<String>) {
        self.accepted.extend(ids);
    }

    /// The owner's accepted findings that are not among those found.
    pub fn stale(&self, owner: BaselineOwner, found: &[&str]) -> Vec<String> {
        let found: BTreeSet<String> = found.iter().map(|id| id.to_ascii_lowercase()).collect();
        let is_stale = |id: &&String| BaselineOwner::of(id) == owner && !found.contains(&id.to_ascii_lowercase());
        self.accepted.iter().filter(is_stale).cloned().collect()
    }
}

#[cfg(test)]
#[test]
fn a_command_leaves_the_ids_of_the_other_alone() {
    let mut baseline = Baseline::parse(r#"{"version": 1, "accepted": ["quirk stray-comma", "a:b.sqf:c"]}"#).unwrap();
    assert_eq!(baseline.stale(BaselineOwner::Check, &[]), ["a:b.sqf:c"]);
    baseline.replace(BaselineOwner::Check, &["d:e.sqf:f"]);
    assert_eq!(Vec::from_iter(baseline.accepted), ["d:e.sqf:f", "quirk stray-comma"]);
}
