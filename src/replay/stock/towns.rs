//! Who holds which town, by the captures in the log, and the checks on that.

use enumset::EnumSet;
use std::collections::BTreeMap;

use super::{Check, Stock, Subject};
use crate::log::{Handover, Source, Telemetry};
use crate::replay::Clock;
use crate::replay::verdict::{Capture, LIST_MAX, clipped};
use crate::wasp::world::{Owner, Pos, Side};

#[derive(Clone, Default)]
pub struct Watch {
    /// The towns of the `TOWNPOS` lines.
    pub positioned: BTreeMap<String, Pos>,
    last_captures: BTreeMap<String, LastCapture>,
    /// For each side, its towns that no capture has named. Known from the first count on.
    unnamed: Option<[i64; 3]>,
    /// Why not every town can have begun as resistance's.
    pub doubt: Option<String>,
    /// The line just taken was the first to tell of its capture.
    pub is_fresh: bool,
}

#[derive(Clone)]
struct LastCapture {
    from: Option<Owner>,
    to: Owner,
    told_by: EnumSet<Source>,
    /// Its place in the verdict's list.
    index: usize,
}

fn slot(owner: Owner) -> Option<usize> {
    owner.side()?.slot()
}

impl Stock<'_> {
    pub(super) fn watch_towns(&mut self, line: u64, telemetry: &Telemetry<'_>) {
        match telemetry {
            Telemetry::TownPosition { town, pos } => {
                self.check_name(line, town);
                if self.towns.positioned.len() < LIST_MAX {
                    self.towns.positioned.insert(clipped(town).into(), *pos);
                }
                self.verdict.towns_positioned = self.towns.positioned.len();
            }
            Telemetry::Capture(handover) => {
                self.towns.is_fresh = !self.is_retold(handover);
                if self.towns.is_fresh {
                    self.take_capture(line, handover);
                }
            }
            Telemetry::CampCapture(handover) => {
                self.check_name(line, handover.town);
                self.verdict.camp_captures += 1;
            }
            &(Telemetry::Towns { held, .. } | Telemetry::MatchEnd { held, .. }) => self.check_counts(line, held),
            _ => {}
        }
    }

    fn check_name(&mut self, line: u64, town: &str) {
        let town = clipped(town);
        if self.map.is_some_and(|map| map.town(town).is_none()) {
            self.find(Check::UnknownTown, Subject::Match, line, || {
                format!("{town} is no town of the mission's map: is --mission the one that the server ran?")
            });
        }
    }

    /// Whether another kind of line has told of this capture already. If so, this one may date it.
    fn is_retold(&mut self, handover: &Handover<'_>) -> bool {
        let Some(last) = self.towns.last_captures.get_mut(clipped(handover.town)) else { return false };
        let is_same = last.to == handover.to && last.from.zip(handover.from).is_none_or(|(known, told)| known == told);
        if !is_same || !last.told_by.insert(handover.source) {
            return false;
        }
        if let Some(capture) = self.verdict.captures.get_mut(last.index) {
            let told = handover.seconds.map(Clock);
            capture.time_s =
                if handover.source == Source::Statistics { told.or(capture.time_s) } else { capture.time_s.or(told) };
        }
        true
    }

    fn take_capture(&mut self, line: u64, &Handover { town, from, to, seconds, source }: &Handover<'_>) {
        self.check_name(line, town);
        let town = clipped(town);
        match (self.towns.last_captures.get(town).map(|last| last.to), from) {
            (Some(known), Some(from)) if known != from => {
                self.find(Check::OwnerMismatch, Subject::Town(town.into()), line, || {
                    format!("{town} is taken from {from}, but its last known owner is {known}: a capture is missing.")
                });
            }
            (Some(_), _) => {}
            (None, Some(from)) => {
                if let Some((unnamed, slot)) = self.towns.unnamed.as_mut().zip(slot(from)) {
                    unnamed[slot] -= 1;
                }
                if from != Owner::Resistance {
                    self.doubt(format!("line {line} takes {town} from {from} with no capture before it"));
                }
            }
            (None, None) => self.towns.unnamed = None,
        }
        let index = usize::try_from(self.verdict.capture_count).unwrap_or(usize::MAX);
        if self.towns.last_captures.len() < LIST_MAX {
            self.towns.last_captures.insert(town.into(), LastCapture { from, to, told_by: source.into(), index });
        }
        self.verdict.note_capture(Capture { line, time_s: seconds.map(Clock), town: town.into(), from, to });
    }

    fn doubt(&mut self, evidence: String) {
        self.towns.doubt.get_or_insert_with(|| {
            format!(
                "Who held each town at the start, since the owners disagree with an all-resistance start: {evidence}."
            )
        });
    }

    /// The first count may show towns that a starting mode dealt out. After it, every change needs a capture.
    fn check_counts(&mut self, line: u64, held: [u32; 3]) {
        self.verdict.towns_held = Some(held);
        let named = |side: Side| self.verdict.owners.values().filter(|owner| owner.side() == Some(side)).count() as i64;
        let named = Side::WARRING.map(named);
        let unnamed = [0, 1, 2].map(|slot| i64::from(held[slot]) - named[slot]);
        let expected = self.towns.unnamed.replace(unnamed);
        // The last count of a match may take resistance for all the rest, so only west and east are compared.
        for (slot, side) in [Side::West, Side::East].into_iter().enumerate() {
            let by_captures = named[slot] + expected.map_or(0, |expected| expected[slot]);
            let counts = format!("{side} {} towns, where the captures give it {by_captures}", held[slot]);
            if expected.map_or(unnamed[slot] < 0, |expected| expected[slot] != unnamed[slot]) {
                self.find(Check::OwnerMismatch, Subject::Side(side), line, || {
                    format!("The server counts for {counts}.")
                });
            } else if expected.is_none() && unnamed[slot] > 0 {
                self.doubt(format!("line {line} counts for {counts}"));
            }
        }
    }
}
