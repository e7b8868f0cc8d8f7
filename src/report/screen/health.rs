//! The table of health.

use super::Screen;
use crate::replay::words::counted;
use crate::replay::{Health, Samples};
use crate::wasp::world::Side;

pub const SAMPLE_COLUMNS: [&str; 4] = ["Health", "last", "lowest", "mean"];
pub const ASSAULT_COLUMNS: [&str; 4] = ["Assaults", "dispatches", "arrivals", "stranded"];

pub fn sample_rows(health: &Health) -> Vec<[String; 4]> {
    let rows = [
        ("server fps", health.server_fps, ""),
        ("headless clients' fps", health.headless_fps, ""),
        ("AI on headless clients", health.headless_percent, "%"),
    ];
    let row = |(name, samples, unit): (&str, Option<Samples>, &str)| {
        let Samples { count, last, lowest, mean, .. } = samples?;
        let name = format!("{name} ({})", counted(count, "sample"));
        Some([name, format!("{last}{unit}"), format!("{lowest}{unit}"), format!("{mean}{unit}")])
    };
    rows.into_iter().filter_map(row).collect()
}

/// A row for each side that has any, and their sum.
pub fn assault_rows(health: &Health) -> Vec<[String; 4]> {
    let columns = [health.dispatches, health.arrivals, health.stranded];
    let row = |name: String, [dispatches, arrivals, stranded]: [u64; 3]| {
        let share = (100 * arrivals + dispatches / 2).checked_div(dispatches);
        let share = share.map(|percent| format!(" ({percent}%)")).unwrap_or_default();
        [name, dispatches.to_string(), format!("{arrivals}{share}"), stranded.to_string()]
    };
    let mut rows = Vec::new();
    for (slot, side) in Side::WARRING.into_iter().enumerate() {
        let counts = columns.map(|column| column[slot]);
        if counts != [0; 3] {
            rows.push(row(side.to_string(), counts));
        }
    }
    if rows.len() > 1 {
        rows.push(row("all".into(), columns.map(|column| column.iter().sum())));
    }
    rows
}

/// Both tables in one line.
pub fn sentence(health: &Health) -> Option<String> {
    let samples =
        sample_rows(health).into_iter().map(|[name, _, lowest, mean]| format!("{name}: mean {mean}, lowest {lowest}"));
    let assaults =
        assault_rows(health).pop().map(|[_, sent, arrived, _]| format!("dispatches {sent}, arrivals {arrived}"));
    let parts: Vec<String> = samples.chain(assaults).collect();
    (!parts.is_empty()).then(|| format!("Health: {}.", parts.join("; ")))
}

impl Screen<'_> {
    pub(super) fn health(&mut self, health: &Health) {
        for (columns, rows) in [(SAMPLE_COLUMNS, sample_rows(health)), (ASSAULT_COLUMNS, assault_rows(health))] {
            if rows.is_empty() {
                continue;
            }
            let [name, first, second, third] = columns;
            self.page.heading(format_args!("{name:<40}{first:>10}  {second:>10}  {third:>8}"));
            for [name, first, second, third] in rows {
                self.page.line(format_args!("  {name:<38}{first:>10}  {second:>10}  {third:>8}"));
            }
        }
    }
}
