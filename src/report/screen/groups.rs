//! The table of groups against the cap.

use super::Screen;
use crate::replay::{GroupSample, GroupTrend};
use crate::wasp::world::{GROUP_CAP, Side};

/// The trend is the change over this many of the last passes.
const TREND_PASSES: usize = 10;
/// A cap that is further off is not foretold.
const FORECAST_MINUTES_MAX: i64 = 60;

impl Screen<'_> {
    pub(super) fn groups(&mut self, trend: &GroupTrend) {
        let (Some(last), Some(peak)) = (trend.last, trend.peak) else {
            if let Some([west, east, resistance]) = trend.peak_between_passes {
                self.page.heading(format_args!(
                    "Most groups, of {GROUP_CAP} a side: west {west}, east {east}, resistance {resistance}"
                ));
            }
            return;
        };
        self.page.heading(format_args!("Groups, of {GROUP_CAP} a side    last  peak  trend"));
        let earlier = trend.samples.get(trend.samples.len().saturating_sub(TREND_PASSES + 1)).unwrap_or(&last);
        for (slot, side) in Side::WARRING.into_iter().enumerate() {
            let mut notes = trend_notes(earlier, &last, slot);
            if let Some(between) = trend.peak_between_passes.filter(|between| between[slot] > peak[slot]) {
                notes.push(format!("{} between passes", between[slot]));
            }
            if let Some(limit) = trend.resistance_limit.filter(|_| side == Side::Resistance) {
                notes.push(format!("own limit {limit}"));
            }
            let now = last.groups[slot];
            self.page.line(format_args!("  {side:<22} {now:>4}  {:>4}  {}", peak[slot], notes.join("; ")));
        }
    }
}

fn trend_notes(earlier: &GroupSample, last: &GroupSample, slot: usize) -> Vec<String> {
    let minutes = i64::from(last.time_s.0.saturating_sub(earlier.time_s.0) / 60);
    let now = i64::from(last.groups[slot]);
    let change = now - i64::from(earlier.groups[slot]);
    match change {
        _ if minutes == 0 => vec!["unknown".into()],
        0 => vec!["steady".into()],
        ..0 => vec![format!("down {} in {minutes} min", -change)],
        _ => {
            let mut notes = vec![format!("up {change} in {minutes} min")];
            let minutes_to_cap = (GROUP_CAP as i64 - now) * minutes / change;
            if (1..=FORECAST_MINUTES_MAX).contains(&minutes_to_cap) {
                notes.push(format!("at the cap in {minutes_to_cap} min at that rate"));
            }
            notes
        }
    }
}
