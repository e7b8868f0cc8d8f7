//! The world at the time of `--at`.

use super::Screen;
use crate::replay::Moment;
use crate::replay::words::joined;
use crate::wasp::world::Owner;

impl Screen<'_> {
    pub(super) fn moment(&mut self, moment: &Moment) {
        let groups = moment
            .groups
            .map_or("unknown".into(), |[west, east, guer]| format!("west {west}, east {east}, resistance {guer}"));
        self.page.heading(format_args!("At {}, groups: {groups}", moment.time_s));
        let owner = |owner: Option<Owner>| owner.map_or("unknown".into(), |owner| owner.to_string());
        for town in &moment.towns {
            let basis = town.basis.as_ref().map(|basis| format!(" ({basis})")).unwrap_or_default();
            let camps = town.camps.iter().flatten().map(|camp| {
                let bunker = camp.bunker.map(<&str>::from).filter(|&bunker| bunker != "alive");
                format!(
                    "{} {}{}",
                    camp.name,
                    owner(camp.owner),
                    bunker.map(|it| format!(" (bunker {it})")).unwrap_or_default()
                )
            });
            let camps = match &town.camps {
                None => "unknown".into(),
                Some(known) if known.is_empty() => "none".into(),
                Some(_) => joined(camps, ", "),
            };
            self.page.line(format_args!("  {}: {}{basis}; camps: {camps}", town.name, owner(town.owner)));
        }
        if moment.towns.is_empty() {
            self.page.line("  no such town is known");
        }
        for why in &moment.answers {
            self.page.heading(format_args!("  {} {}:", why.question, why.answer));
            self.page.line(format_args!("    {}", why.reason));
        }
    }
}
