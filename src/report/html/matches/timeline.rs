//! What the map and the chart show of one match, gathered event by event. `None` is what the log does not hold.

use indexmap::IndexMap;
use serde::Serialize;

use super::movers::Movers;
use super::reasons::{self, Decision};
use super::subjects::Subjects;
use super::tracks::Track;
use crate::log::Telemetry;
use crate::replay::{CallResult, Clock, Difference, ReplayEvent, TownState};
use crate::wasp::model::Function;
use crate::wasp::world::{Bunker, Name, Owner, Pos, Side, World};

/// Of each list of moments.
const ITEMS_MAX: usize = 20_000;

#[derive(Default, Serialize)]
pub struct Timeline {
    #[serde(serialize_with = "values")]
    towns: IndexMap<String, Town>,
    #[serde(serialize_with = "values")]
    camps: IndexMap<Name, Camp>,
    bases: IndexMap<Side, Track<Option<Pos>>>,
    #[serde(flatten)]
    movers: Movers,
    /// Whether the whole world is known.
    known: Track<bool>,
    counts: Track<[u32; 3]>,
    /// Reaped, adopted, re-tasked, and hulls deleted.
    acts: Vec<(Clock, [u32; 4])>,
    deaths: Vec<(Clock, Pos)>,
    #[serde(skip)]
    pub subjects: Subjects,
    /// The towns come from whole worlds, which say more than a stock log implies.
    #[serde(skip)]
    has_worlds: bool,
}

#[derive(Serialize)]
struct Town {
    name: String,
    pos: Option<Pos>,
    /// With what the owner rests on, where it is not plain fact.
    owner: Track<(Option<String>, Option<String>)>,
}

#[derive(Serialize)]
struct Camp {
    name: Name,
    town: String,
    pos: Pos,
    state: Track<(Option<String>, Option<Bunker>)>,
}

fn values<K, V: Serialize, S: serde::Serializer>(map: &IndexMap<K, V>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(map.values())
}

fn named(owner: Option<Owner>) -> Option<String> {
    owner.map(|owner| owner.to_string())
}

impl Timeline {
    pub fn take(&mut self, time: Clock, event: ReplayEvent<'_>, names: [&str; 2]) {
        match event {
            ReplayEvent::State(world) => self.see(time, world),
            ReplayEvent::Blind => {
                self.known.set(time, false);
                self.movers.note_gap();
            }
            ReplayEvent::Death(pos) if self.deaths.len() < ITEMS_MAX => self.deaths.push((time, pos)),
            ReplayEvent::Town { state, pos, camps } if !self.has_worlds => self.imply(time, state, pos, camps),
            ReplayEvent::Logged(&Telemetry::Sweep { reaped, groups, .. }) => {
                self.movers.note_logged_pass();
                self.counts.set(time, groups);
                self.act(time, [reaped, 0, 0, 0]);
            }
            ReplayEvent::Logged(&Telemetry::Base { adopted, retasked, hulls, .. }) => {
                self.act(time, [0, adopted, retasked, hulls])
            }
            // A stock log's calls are asked in made-up worlds, whose groups are on no map.
            ReplayEvent::Call { result, differences, .. } if self.has_worlds => {
                self.take_result(time, result, differences, names)
            }
            ReplayEvent::Miss(miss) if miss.function == Function::GroupsGC => {
                for subject in &miss.subjects {
                    let reason = format!("the server did not do what {} predicts. See the findings", names[0]);
                    self.movers.decide(time, Name::cut(subject), Decision::unknown(reason));
                }
            }
            _ => {}
        }
    }

    fn act(&mut self, time: Clock, acts: [u32; 4]) {
        if acts != [0; 4] && self.acts.len() < ITEMS_MAX {
            self.acts.push((time, acts));
        }
    }

    fn take_result(&mut self, time: Clock, result: &CallResult, differences: &[Difference], names: [&str; 2]) {
        self.subjects.take(time, result, differences);
        if result.call.function == Function::GroupsGC {
            self.movers.note_replayed_passes(result.call.args.as_number().unwrap_or(1.0) as i64);
            for (name, decision) in reasons::of_pass(result, differences, names) {
                self.movers.decide(time, name, decision);
            }
        }
    }

    fn town(&mut self, key: &str, name: &str, pos: Option<Pos>) -> &mut Town {
        self.towns.entry(key.into()).or_insert_with(|| Town { name: name.into(), pos, owner: Track::default() })
    }

    fn camp(&mut self, name: Name, town: &str, pos: Pos) -> &mut Camp {
        self.camps.entry(name).or_insert_with(|| Camp { name, town: town.into(), pos, state: Track::default() })
    }

    fn imply(&mut self, time: Clock, state: &TownState, pos: Option<Pos>, camps: &[(Name, Pos)]) {
        self.town(&state.name, &state.name, pos).owner.set(time, (named(state.owner), state.basis.clone()));
        camps.iter().for_each(|&(camp, pos)| _ = self.camp(camp, &state.name, pos));
    }

    fn see(&mut self, time: Clock, world: &World) {
        self.has_worlds = true;
        self.known.set(time, true);
        for town in world.towns() {
            self.town(town.id.0.as_str(), town.name(), Some(town.pos)).owner.set(time, (named(town.owner), None));
        }
        for camp in world.camps() {
            let state =
                if camp.deleted { (None, Some(Bunker::Deleted)) } else { (named(camp.owner), Some(camp.bunker)) };
            self.camp(camp.id.0, world.town(camp.town).map_or("", |town| town.name()), camp.pos).state.set(time, state);
        }
        for side in Side::WARRING {
            self.bases.entry(side).or_default().set(time, world.hq(side).map(|hq| hq.pos));
        }
        self.movers.see(time, world);
    }
}
