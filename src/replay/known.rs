//! What an earlier log showed already, for `--since`. It is held by ids, which have no line, time or count.

use std::collections::BTreeSet;

use super::{Clock, Damaged, ErrorSite, LogVerdict, MatchVerdict, Miss, Observer, ReplayEvent, Tally};

const GAP: &str = "gap";
const OPEN_CHECK: &str = "open-check";

#[derive(Default)]
pub struct Known(BTreeSet<String>);

impl Observer for Known {
    fn on_event(&mut self, _: Clock, _: ReplayEvent<'_>) {}

    fn verdict(&mut self, verdict: MatchVerdict) {
        self.add_errors(&verdict.script_errors, &verdict.damaged);
        self.0.extend(verdict.findings.iter().map(|finding| finding.id()));
        self.0.extend(verdict.divergences.iter().chain(&verdict.changes).map(|divergence| divergence.id()));
        self.0.extend(verdict.unanswered.iter().map(|call| call.id()));
        self.0.extend(verdict.misses().map(Miss::id));
        if let Some(recording) = &verdict.recording {
            self.0.extend((!recording.gaps.is_empty()).then(|| GAP.into()));
            self.0.extend((recording.open_questions() > 0).then(|| OPEN_CHECK.into()));
        }
    }
}

impl Known {
    pub fn add_log(&mut self, log: &LogVerdict) {
        self.add_errors(&log.script_errors, &log.damaged);
        self.0.extend(log.stops.iter().map(|stop| stop.id()));
    }

    fn add_errors(&mut self, sites: &[ErrorSite], damaged: &Damaged) {
        self.0.extend(sites.iter().flat_map(ErrorSite::ids));
        self.0.extend(damaged.lines.iter().map(|damage| damage.id()));
    }

    pub fn has(&self, id: &str) -> bool {
        self.0.contains(id)
    }

    /// Takes what is known out of the verdict, and counts it. Script errors are left out as they are read.
    pub(super) fn leave_out(&self, verdict: &mut MatchVerdict) -> u64 {
        let mut count = self.leave_out_damage(&mut verdict.damaged);
        count += self.remove(&mut verdict.findings, |finding| finding.id());
        count += self.remove(&mut verdict.divergences, |divergence| divergence.id());
        count += self.remove(&mut verdict.changes, |change| change.id());
        count += self.remove(&mut verdict.unanswered, |call| call.id());
        if let Some(passes) = &mut verdict.logged_passes {
            let known = self.remove(&mut passes.misses, Miss::id);
            passes.predictions.missed = if passes.misses.is_empty() { 0 } else { passes.predictions.missed - known };
            count += known;
        }
        if let Some(recording) = &mut verdict.recording {
            count += self.remove(&mut recording.gaps, |_| GAP.into());
            count += self.remove(&mut recording.misses, Miss::id);
            let (passes, calls): (Vec<&Miss>, _) = recording.misses.iter().partition(|miss| miss.is_of_pass());
            self.recount(&mut recording.passes, &passes);
            self.recount(&mut recording.calls, &calls);
        }
        count
    }

    pub(super) fn leave_out_of_log(&self, log: &mut LogVerdict) -> u64 {
        self.leave_out_damage(&mut log.damaged) + self.remove(&mut log.stops, |stop| stop.id())
    }

    fn leave_out_damage(&self, damaged: &mut Damaged) -> u64 {
        let known = self.remove(&mut damaged.lines, |damage| damage.id());
        damaged.count = if damaged.lines.is_empty() { 0 } else { damaged.count - known };
        known
    }

    fn recount(&self, tally: &mut Tally, misses: &[&Miss]) {
        tally.missed = misses.iter().filter(|miss| miss.frames == 0).count() as u64;
        tally.undecided = misses.len() as u64 - tally.missed;
        if self.has(OPEN_CHECK) {
            tally.unknown = 0;
        }
    }

    fn remove<T>(&self, items: &mut Vec<T>, id: impl Fn(&T) -> String) -> u64 {
        items.extract_if(.., |item| self.has(&id(item))).count() as u64
    }
}
