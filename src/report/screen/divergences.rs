//! Where the two implementations differ.

use super::{Screen, repeats, subjects};
use crate::replay::words::counted;
use crate::replay::{Cause, Divergence, MatchVerdict};
use crate::wasp::model::{Quirks, REVISION};

impl Screen<'_> {
    pub(super) fn divergences(&mut self, verdict: &MatchVerdict) {
        let reference = self.called(0);
        let variant = self.called(1);
        let calls = counted(verdict.calls_compared, "call");
        let models = match self.names.iter().filter(|name| !name.starts_with("mission")).collect::<Vec<_>>()[..] {
            [] => String::new(),
            [model] => format!(" ({model} is a model of {REVISION})"),
            _ => format!(" (the models are those of {REVISION})"),
        };
        self.page.heading(match (verdict.divergences.is_empty(), verdict.calls_compared) {
            (_, 0) => format!("No call could be put to {reference} and {variant}{models}."),
            (true, _) if !verdict.changes.is_empty() => format!("No known quirk of {reference} shows in {calls}."),
            (true, _) => format!("{reference} and {variant} agree on {calls}{models}."),
            (false, _) => format!("Where {reference} and {variant} differ, in {calls}{models}"),
        });
        let causes = verdict.divergences.iter().map(|divergence| divergence.cause.0);
        let seen_alone: Quirks = causes.filter(|quirks| quirks.len() == 1).flatten().collect();
        let is_mix =
            |divergence: &&Divergence| divergence.cause.0.len() > 1 && divergence.cause.0.is_subset(seen_alone);
        let (mixes, plain): (Vec<&Divergence>, _) = verdict.divergences.iter().partition(is_mix);
        for divergence in plain {
            self.divergence(
                divergence,
                if self.names.iter().all(|name| name.starts_with("mission")) { "differs" } else { "UNEXPLAINED" },
            );
        }
        if !mixes.is_empty() {
            let times = counted(mixes.iter().map(|divergence| divergence.count).sum::<u64>(), "more time");
            self.page.line(format_args!("  and {times} through several of these at once, which --format json lists"));
        }
        if !verdict.changes.is_empty() {
            self.page.heading(format_args!(
                "Not counted as faults: where {reference} has moved on from the models of {REVISION}"
            ));
            for change in &verdict.changes {
                self.divergence(change, "changed");
            }
        }
    }

    /// `unexplained` stands for the cause where no quirk is one.
    fn divergence(&mut self, divergence: &Divergence, unexplained: &str) {
        let subjects = subjects(&divergence.subjects);
        let cause =
            if divergence.cause == Cause::UNEXPLAINED { unexplained.into() } else { divergence.cause.to_string() };
        let Divergence { function, time_s, line, count, .. } = divergence;
        self.page.line(format_args!("  {cause}: {function}{subjects}, line {line}, {time_s}{}", repeats(*count)));
        self.sides(self.names, [&divergence.reference, &divergence.variant]);
    }
}
