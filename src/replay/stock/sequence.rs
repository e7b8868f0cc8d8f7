//! The numbers that the statistics lines share. A gap means that lines were lost.

use std::ops::Range;

use super::{Check, Start, Stock, Subject};
use crate::replay::Clock;
use crate::replay::verdict::Sequence;

/// A script can be paused between taking a number and logging it, so this many gaps stay open.
const OPEN_GAPS_MAX: usize = 64;
/// No script is paused for this long.
const PAUSE_S_MAX: u32 = 120;

#[derive(Clone, Default)]
pub struct Watch {
    open: Vec<Gap>,
}

#[derive(Clone)]
struct Gap {
    missing: Range<u32>,
    line: u64,
    time: Clock,
}

impl Stock<'_> {
    pub fn note_sequence(&mut self, line: u64, number: u32) {
        let before_first = if self.start == Start::Unseen { number.saturating_sub(1) } else { 0 };
        let is_first = self.verdict.sequence.is_none();
        let sequence = self.verdict.sequence.get_or_insert(Sequence { last: before_first, gaps: 0 });
        let last = sequence.last;
        let open = &mut self.sequence.open;
        if let Some(at) = open.iter().position(|gap| gap.missing.contains(&number)) {
            let gap = open.remove(at);
            let rest =
                [gap.missing.start..number, number + 1..gap.missing.end].into_iter().filter(|part| !part.is_empty());
            open.splice(at..at, rest.map(|missing| Gap { missing, ..gap.clone() }));
            return;
        }
        sequence.last = number;
        if number > last + 1 {
            open.push(Gap { missing: last + 1..number, line, time: self.verdict.duration_s });
        } else if number <= last && !is_first {
            self.report_gaps();
            self.find(Check::SequenceGap, Subject::Counter("repeat"), line, || {
                format!("The statistics' sequence goes from {last} back to {number}: lines are repeated, or a match's start is missing.")
            });
        }
        if self.sequence.open.len() > OPEN_GAPS_MAX {
            self.report_gaps();
        }
    }

    pub(super) fn report_old_gaps(&mut self) {
        let now = self.verdict.duration_s;
        self.sequence.open.retain(|gap| now.0.saturating_sub(gap.time.0) >= PAUSE_S_MAX);
        self.report_gaps();
    }

    pub(super) fn report_gaps(&mut self) {
        for Gap { missing, line, time } in std::mem::take(&mut self.sequence.open) {
            if let Some(sequence) = &mut self.verdict.sequence {
                sequence.gaps += 1;
            }
            self.find_at(Check::SequenceGap, Subject::Match, line, time, || {
                let lost = if missing.len() == 1 {
                    missing.start.to_string()
                } else {
                    format!("{} to {}", missing.start, missing.end - 1)
                };
                format!("The statistics' sequence has a gap: {lost} is missing, so kills or captures may be too.")
            });
        }
    }
}
