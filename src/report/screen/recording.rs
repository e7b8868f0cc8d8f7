//! How the predictions fared against what the server did.

use super::{ITEMS_MAX, Screen, subjects};
use crate::replay::words::{counted, joined};
use crate::replay::{Gap, LoggedPasses, MatchVerdict, Miss, Origin, Recording, Tally};
use crate::wasp::model::REVISION;

/// "12 of 14 agree, 1 missed, 1 unknown".
pub fn tally(Tally { agreed, missed, undecided, unknown }: Tally) -> String {
    let rest = [(missed, "MISSED"), (undecided, "undecided"), (unknown, "unknown")];
    let rest: String =
        rest.iter().filter(|(count, _)| *count > 0).map(|(count, word)| format!(", {count} {word}")).collect();
    format!("{agreed} of {} agree{rest}", agreed + missed + undecided + unknown)
}

pub fn gap(Gap { cause, until_s, .. }: &Gap) -> String {
    let until = until_s.map_or("the end".into(), |until| format!("the full state of {until}"));
    format!("{cause}. The state is unknown until {until}.")
}

pub fn logged_passes(passes: &LoggedPasses) -> String {
    let replayed = counted(passes.replayed, "collector pass");
    let Tally { agreed, missed, .. } = passes.predictions;
    let score = if agreed + missed == 0 { "the log has none".into() } else { tally(passes.predictions) };
    format!("the lines that follow from the counters of {replayed}: {score}")
}

impl Screen<'_> {
    pub(super) fn predictions(&mut self, verdict: &MatchVerdict) {
        if verdict.recording.is_none() && verdict.logged_passes.is_none() {
            return;
        }
        let server = if verdict.origin == Origin::Simulated { "the simulated server" } else { "the server" };
        self.page.heading(format_args!("What {} predicts, against what {server} did", self.called(0)));
        if let Some(passes) = &verdict.logged_passes {
            self.page.line(format_args!("  {}", logged_passes(passes)));
            self.misses(&passes.misses);
        }
        if let Some(recording) = &verdict.recording {
            self.recording(recording);
        }
    }

    fn misses(&mut self, misses: &[Miss]) {
        let mut misses: Vec<&Miss> = misses.iter().collect();
        misses.sort_by_key(|miss| miss.frames > 0);
        for miss in misses.iter().take(ITEMS_MAX) {
            self.miss(miss);
        }
        self.list(&misses[misses.len().min(ITEMS_MAX)..], 0, |_| String::new());
        if !misses.is_empty() && !self.names[0].starts_with("mission") {
            self.page.line(format_args!("  If the server ran another build than {REVISION}, name it with --mission."));
        }
    }

    fn recording(&mut self, recording: &Recording) {
        self.page.line(format_args!("  getter calls: {}", tally(recording.calls)));
        self.page.line(format_args!("  collector passes: {}", tally(recording.passes)));
        self.list(&recording.gaps, ITEMS_MAX, |it| {
            format!("GAP at line {}, after {}: {}", it.line, it.time_s, gap(it))
        });
        self.misses(&recording.misses);
        if !recording.probe.is_empty() {
            let (plain, odd): (Vec<_>, Vec<_>) = recording.probe.iter().partition(|it| it.reading == "default");
            let odd: String = odd.iter().map(|it| format!("; {}={}", it.rule, it.reading)).collect();
            let plain = joined(plain.iter().map(|it| &it.rule), ", ");
            self.page.line(format_args!("  the probe found the default reading of: {plain}{odd}"));
        }
    }

    fn miss(&mut self, miss: &Miss) {
        let Miss { function, line, time_s, frames, .. } = miss;
        let status = if *frames == 0 {
            "MISS".into()
        } else {
            format!("undecided, since it spanned {} frames", u64::from(*frames) + 1)
        };
        self.page.line(format_args!("  {status}: {function}{}, line {line}, {time_s}", subjects(&miss.subjects)));
        self.sides([self.names[0], "server"], [&miss.predicted, &miss.observed]);
    }
}
