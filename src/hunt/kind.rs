//! The buckets into which findings fall.

use serde::{Deserialize, Serialize};
use std::fmt;

use crate::replay::Cause;
use crate::search::invariants::Invariant;
use crate::wasp::model::{Function, Quirk, Quirks};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// With the file and line that panicked.
    Panic(String),
    Timeout,
    /// A generator made a scenario that cannot be played.
    BadScenario,
    /// `faithful` with its quirks off is not `fixed`.
    Unexplained(Function),
    Broken(Invariant),
    /// A second run, or a trip through a log form, gave something else.
    Nondeterministic,
    /// A mission's scripts and `faithful` differ.
    Unlike(Function),
    /// A mission's scripts gave no answer.
    Unanswered(Function),
    /// A mission's scripts do as `fixed` does, where these quirks were.
    FixedInMission(Cause),
    Explained(Cause),
    /// The mission is right today only because one quirk hides another.
    Hidden {
        by: Quirk,
        quirk: Quirk,
    },
}

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    Crash,
    Timeout,
    Unexplained,
    BrokenInvariant,
    Unknown,
    Explained,
    Hidden,
}

impl Class {
    pub fn fails_the_run(self) -> bool {
        self < Class::Unknown
    }
}

impl Kind {
    pub fn quirks(&self) -> Quirks {
        match self {
            Kind::Explained(cause) | Kind::FixedInMission(cause) => cause.0,
            Kind::Hidden { by, quirk } => *by | *quirk,
            _ => Quirks::empty(),
        }
    }

    pub fn class(&self) -> Class {
        match self {
            Kind::Panic(_) | Kind::BadScenario => Class::Crash,
            Kind::Timeout => Class::Timeout,
            Kind::Unexplained(_) | Kind::Nondeterministic | Kind::Unlike(_) => Class::Unexplained,
            Kind::Unanswered(_) => Class::Unknown,
            Kind::Broken(_) => Class::BrokenInvariant,
            Kind::Explained(_) | Kind::FixedInMission(_) => Class::Explained,
            Kind::Hidden { .. } => Class::Hidden,
        }
    }
}

/// A name that any file system takes.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Kind::Panic(place) => write!(f, "panic-{}", place.replace(|c: char| !c.is_ascii_alphanumeric(), "-")),
            Kind::Timeout => f.write_str("timeout"),
            Kind::BadScenario => f.write_str("bad-scenario"),
            Kind::Unexplained(function) => write!(f, "unexplained-{function}"),
            Kind::Broken(invariant) => write!(f, "invariant-{invariant}"),
            Kind::Unlike(function) => write!(f, "mission-differs-{function}"),
            Kind::Unanswered(function) => write!(f, "unknown-{function}"),
            Kind::FixedInMission(cause) => write!(f, "fixed-in-mission-{}", Kind::Explained(*cause)),
            Kind::Nondeterministic => f.write_str("unsteady"),
            Kind::Explained(cause) => f.write_str(&cause.to_string().replace(' ', "")),
            Kind::Hidden { by, quirk } => write!(f, "{by}-hides-{quirk}"),
        }
    }
}
