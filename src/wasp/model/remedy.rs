//! Which faults hide which, and so in which order it is safe to fix them.

use super::{Quirk, Quirks};

impl Quirk {
    /// The faults that would do harm where the mission is right today, if this one alone were fixed.
    ///
    /// `hunt` derives these pairs from the models. `tests/cli/remedies.rs` replays a witness of each, and fails if a
    /// hunt finds another.
    pub fn hides(self) -> Quirks {
        use Quirk::*;
        let hidden: &[Quirk] = match self {
            NullCampCounts => {
                &[CamplessCountsOne, CampListUnset, OwnerUnset, ThreewayTownListedTwice, TravelFeeTownsOnly]
            }
            BunkerUnsetCountsAlive => &[ResistanceFearsItself],
            ClassicChecksOneCamp => &[ResistanceFearsItself],
            ResistanceFearsItself => {
                &[BunkerUnsetCountsAlive, HostilesMissGunsAndBoats, AiRespawnStaleCamps, AiRespawnUpperBound]
            }
            HostilesMissGunsAndBoats => &[ResistanceFearsItself],
            AiRespawnStaleCamps => &[OwnerUnset, BunkerUnsetCountsAlive, ResistanceFearsItself, AiRespawnUpperBound],
            OtherSideClearsHullStamp => {
                &[HullIgnoresPatrolFlag, HullJudgedByFirstCrew, HullPassTakesHq, EmptyHullKeepsStamp]
            }
            HullJudgedByFirstCrew => &[MistypedFlagStopsReader, HullIgnoresPatrolFlag, HullPassTakesHq],
            HullPassTakesHq => &[AdoptsVehicleCrews],
            EmptyHullKeepsStamp => &[WheeledCarriersMissed],
            WheeledCarriersMissed => &[
                MistypedFlagStopsReader,
                OtherSideClearsHullStamp,
                HullIgnoresPatrolFlag,
                HullJudgedByFirstCrew,
                HullPassTakesHq,
                AdoptsVehicleCrews,
            ],
            AdoptsVehicleCrews => &[HullJudgedByFirstCrew, HullPassTakesHq, ExemptGroupKeepsStamp],
            OrphanTakesSharedVehicle => &[
                MistypedFlagStopsReader,
                HullIgnoresPatrolFlag,
                HullJudgedByFirstCrew,
                HullPassTakesHq,
                WheeledCarriersMissed,
                AdoptsVehicleCrews,
            ],
            OrphanTakesForeignHq => &[HullPassTakesHq, WheeledCarriersMissed, AdoptsVehicleCrews],
            _ => &[],
        };
        hidden.iter().copied().collect()
    }
}

/// How to fix one fault in a mission that has the given ones.
#[derive(Clone, Copy)]
pub struct Remedy {
    quirk: Quirk,
    present: Quirks,
}

impl Remedy {
    pub fn of(quirk: Quirk, present: Quirks) -> Remedy {
        Remedy { quirk, present: present | quirk }
    }

    pub fn exposes(self) -> Quirks {
        self.quirk.hides() & self.present
    }

    /// Steps in which no fix exposes a fault of a later step. Faults that hide each other share a step.
    /// The last step holds this fault.
    pub fn steps(self) -> Vec<Quirks> {
        let mut steps = Vec::new();
        let mut left = self.with_all_hidden_by(self.quirk);
        while let Some(step) = self.next_step(left) {
            steps.push(step);
            left -= step;
        }
        steps
    }

    /// Of the faults that are left, the one that drags the fewest others along, with those others.
    fn next_step(self, left: Quirks) -> Option<Quirks> {
        left.iter().map(|quirk| self.with_all_hidden_by(quirk) & left).min_by_key(Quirks::len)
    }

    fn with_all_hidden_by(self, quirk: Quirk) -> Quirks {
        let mut reached = Quirks::only(quirk);
        loop {
            let further = reached.iter().fold(reached, |all, quirk| all | (quirk.hides() & self.present));
            if further == reached {
                return reached;
            }
            reached = further;
        }
    }

    /// Each step in words.
    pub fn order(self) -> Vec<String> {
        let in_words = |step: &Quirks| match step.len() {
            1 => names(*step),
            _ => format!("in one change: {}", names(*step)),
        };
        self.steps().iter().map(in_words).collect()
    }

    /// What to say after the fix itself, unless it is safe alone.
    pub fn caution(self) -> Option<String> {
        let exposed = self.exposes();
        if exposed.is_empty() {
            return None;
        }
        let order = self.order().join("; then ");
        Some(format!("Alone, that exposes {}. Fix in this order: {order}.", names(exposed)))
    }
}

/// The fix, and the caution.
impl std::fmt::Display for Remedy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.quirk.entry().remedy)?;
        self.caution().map_or(Ok(()), |caution| write!(f, " {caution}"))
    }
}

fn names(quirks: Quirks) -> String {
    let names: Vec<&str> = quirks.iter().map(|quirk| quirk.entry().name).collect();
    names.join(", ")
}
