//! The little of the world that a stock log implies. Nothing here is guessed.

use std::collections::BTreeSet;

use super::{Start, Stock};
use crate::log::Telemetry;
use crate::replay::moment::{CampState, TownState, Why};
use crate::replay::verdict::Capture;
use crate::replay::{Answer, Clock, Inquiry, Moment, Observer, ReplayEvent};
use crate::wasp::model::{Call, Function};
use crate::wasp::world::{Name, Owner, Pos, Setting, Side, Value, World, WorldSpec};

/// Below this share of its limit, no implementation has anything to say about resistance.
const QUIET_SHARE: f32 = 0.75;
/// As many as a `mission.sqm` may have.
const TOWNS_TOLD_MAX: usize = 2_000;

impl Stock<'_> {
    /// The calls whose whole input is known just after this line, and a world that holds that input.
    pub fn implied_calls(&self, telemetry: &Telemetry<'_>) -> Option<(World, Vec<Call>)> {
        match telemetry {
            Telemetry::Capture(handover) if self.towns.is_fresh => {
                let (town, camps) = self.map?.town(handover.town)?.entities();
                let id = town.id;
                let mut world = WorldSpec { towns: vec![town], camps, ..WorldSpec::default() }.build().ok()?;
                world.hand_over(id, Some(handover.to));
                let sides = [Some(handover.to), handover.from].into_iter().filter_map(|owner| owner?.side());
                let on_side = |side: Side| Call::new(Function::GetTotalCampsOnSide, vec![Value::from(id), side.into()]);
                Some((world, [Call::new(Function::GetTotalCamps, id)].into_iter().chain(sides.map(on_side)).collect()))
            }
            &Telemetry::SoftCap { groups, limit, .. } if groups as f32 >= limit as f32 * QUIET_SHARE => {
                let [west, east, _] = self.collector.last?.groups;
                let mut world = World::default();
                world.vars.set(Setting::ResistanceGroupsMax.name(), limit as f32);
                Some((
                    world,
                    vec![Call::new(Function::CapWarnings, Value::list([west, east, groups].map(|count| count as f32)))],
                ))
            }
            _ => None,
        }
    }

    fn town_names(&self) -> BTreeSet<&str> {
        let logged = self.verdict.owners.keys().chain(self.towns.positioned.keys()).map(String::as_str);
        logged.chain(self.map.into_iter().flat_map(|map| &map.towns).map(|town| town.name.as_str())).collect()
    }

    /// Tells each town as it is known at the start, and whenever that may have changed.
    pub fn tell_towns(&self, observer: &mut dyn Observer) {
        for name in self.town_names().into_iter().take(TOWNS_TOLD_MAX) {
            let captures = self.verdict.captures.iter().filter(|capture| capture.town == name);
            let mut times: BTreeSet<Clock> = captures.filter_map(|capture| capture.time_s).collect();
            times.extend([Clock(0), self.verdict.duration_s]);
            let on_map = self.map.and_then(|map| map.town(name));
            let pos = on_map.map(|town| town.pos).or(self.towns.positioned.get(name).copied());
            let camps = on_map.map_or(&[][..], |town| &town.camps);
            let camps: Vec<(Name, Pos)> = camps.iter().map(|camp| (camp.name, camp.pos)).collect();
            for time in times {
                observer.on_event(time, ReplayEvent::Town { state: &self.town_at(name, time), pos, camps: &camps });
            }
        }
    }

    pub fn moment(&self, inquiry: &Inquiry) -> Moment {
        let verdict = &self.verdict;
        let time_s = inquiry.at.map_or(verdict.duration_s, |at| at.min(verdict.duration_s));
        let mut names = self.town_names();
        names.retain(|name| inquiry.covers(name));
        if self.map.is_none() && self.towns.positioned.is_empty() && names.is_empty() {
            names.extend(inquiry.town.as_deref());
        }
        let towns: Vec<TownState> = names.into_iter().map(|name| self.town_at(name, time_s)).collect();
        let answers = towns.iter().filter_map(|town| Some(answers(town, inquiry.side?))).flatten().collect();
        let groups = verdict.groups.samples.iter().rfind(|sample| sample.time_s <= time_s).map(|sample| sample.groups);
        Moment { time_s, groups, towns, answers }
    }

    fn town_at(&self, name: &str, time: Clock) -> TownState {
        let captures: Vec<&Capture> = self.verdict.captures.iter().filter(|capture| capture.town == name).collect();
        let (past, later) =
            captures.split_at(captures.iter().take_while(|it| it.time_s.is_some_and(|at| at <= time)).count());
        let is_end = time == self.verdict.duration_s;
        let (owner, basis) = match (past.last(), later.first()) {
            (_, Some(_)) if is_end => (self.verdict.owners.get(name).copied(), "by its last capture".into()),
            (_, Some(next)) if next.time_s.is_none() => {
                (None, format!("its capture on line {} has no time", next.line))
            }
            (Some(last), _) => (Some(last.to), format!("captured at {}", last.time_s.unwrap_or_default())),
            (None, Some(next)) => (next.from, format!("until its capture at {}", next.time_s.unwrap_or_default())),
            (None, None) if self.start != Start::Unseen && self.towns.doubt.is_none() => {
                let is_counted = self.verdict.towns_held.is_some();
                (Some(Owner::Resistance), if is_counted { "never captured" } else { "if all towns began so" }.into())
            }
            (None, None) => (None, "no capture names it".into()),
        };
        let camps = self.map.and_then(|map| map.town(name)).map(|town| {
            town.camps.iter().map(|camp| CampState { name: camp.name.to_string(), owner: None, bunker: None }).collect()
        });
        TownState { name: name.into(), owner, basis: Some(basis), camps }
    }
}

fn answers(town: &TownState, side: Side) -> [Why; 2] {
    let place = format!("a camp of {}", town.name);
    let is_campless = town.camps.as_ref().is_some_and(Vec::is_empty);
    let spawn = if is_campless {
        Why::spawn(side, place, Answer::No, "it has no camps in mission.sqm")
    } else {
        let reason = "the log does not hold the camps' owners and bunkers, the lobby's respawn mode, or where the \
                      player and any hostiles were";
        Why::spawn(side, place, Answer::Unknown, reason)
    };
    let take = if town.owner.and_then(Owner::side) == Some(side) {
        let basis = town.basis.as_deref().unwrap_or_default();
        Why::take(side, &town.name, Answer::No, format!("{side} holds it already ({basis})"))
    } else if is_campless {
        Why::take(
            side,
            &town.name,
            Answer::Unknown,
            "no camp stands in the way, but the log does not hold whose troops were there",
        )
    } else {
        let reason = "the log does not hold whose troops were there, the lobby's capture mode, or the camps' owners; \
                      the default mode 2 requires the attacker to hold all camps";
        Why::take(side, &town.name, Answer::Unknown, reason)
    };
    [spawn, take]
}
