//! The findings that a mission's makers have accepted.

use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    pub accepted: BTreeSet<String>,
}

impl Baseline {
    pub const FILE_NAME: &str = "wasp-replay-baseline.json";

    pub fn new(accepted: impl IntoIterator<Item = String>) -> Baseline {
        Baseline { version: VERSION, accepted: accepted.into_iter().collect() }
    }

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
}
