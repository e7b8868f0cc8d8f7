//! What the map and the chart show of one match, gathered scene by scene. `None` is what the log does not hold.

use foldhash::HashMap;
use indexmap::IndexMap;
use serde::Serialize;

use super::reasons;
use super::tracks::{Path, Texts, Track};
use crate::log::Telemetry;
use crate::replay::{Clock, Scene, TownState, words};
use crate::wasp::model::{Function, flags};
use crate::wasp::world::{Bunker, GroupId, Name, Owner, Pos, Side, Value, Vars, World};

/// Each time the paths have this many more points, a moving group is placed less often.
const POINTS_PER_SPACING: usize = 100_000;
const SPACING_STEP_S: u32 = 45;
/// Of groups, and of each list of moments.
const ITEMS_MAX: usize = 20_000;

#[derive(Default, Serialize)]
pub struct Timeline {
    #[serde(serialize_with = "values")]
    towns: IndexMap<String, Town>,
    #[serde(serialize_with = "values")]
    camps: IndexMap<Name, Camp>,
    bases: IndexMap<Side, Track<Option<Pos>>>,
    groups: Vec<Group>,
    texts: Texts,
    /// Whether the whole world is known.
    known: Track<bool>,
    counts: Track<[u32; 3]>,
    /// Reaped, adopted, re-tasked, and hulls deleted.
    acts: Vec<(Clock, [u32; 4])>,
    deaths: Vec<(Clock, Pos)>,
    /// The place in `groups` of those that exist, and their variables when last seen.
    #[serde(skip)]
    present: HashMap<GroupId, (usize, Option<Vars>)>,
    #[serde(skip)]
    points: usize,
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

#[derive(Serialize)]
struct Group {
    name: GroupId,
    side: Side,
    from: Clock,
    until: Option<Clock>,
    path: Path,
    flags: Track<usize>,
    reason: Track<usize>,
}

fn values<K, V: Serialize, S: serde::Serializer>(map: &IndexMap<K, V>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(map.values())
}

fn named(owner: Option<Owner>) -> Option<String> {
    owner.map(|owner| owner.to_string())
}

/// One a line. A UID is a player's own business.
fn flags_text(vars: &Vars) -> String {
    let flag = |(name, value): (&smol_str::SmolStr, &Value)| match value {
        _ if name == flags::PLAYER_ID => format!("{name} is set"),
        &Value::Number(time) if name == flags::IDLE_SINCE || name == flags::ORPHANED_AT => {
            format!("{name} = {}", Clock::from(time))
        }
        _ => format!("{name} = {value}"),
    };
    words::joined(vars.iter().filter(|(_, value)| !value.is_nil()).map(flag), "\n")
}

impl Timeline {
    pub fn take(&mut self, time: Clock, scene: Scene<'_>, names: [&str; 2]) {
        match scene {
            Scene::State(world) => self.see(time, world),
            Scene::Blind => self.known.set(time, false),
            Scene::Death(pos) if self.deaths.len() < ITEMS_MAX => self.deaths.push((time, pos)),
            Scene::Town { state, pos, camps } if !self.has_worlds => self.imply(time, state, pos, camps),
            Scene::Logged(&Telemetry::Sweep { reaped, groups, .. }) => {
                self.counts.set(time, groups);
                self.act(time, [reaped, 0, 0, 0]);
            }
            Scene::Logged(&Telemetry::Base { adopted, retasked, hulls, .. }) => {
                self.act(time, [0, adopted, retasked, hulls])
            }
            Scene::Turn { turn, differences, .. } if turn.call.function == Function::GroupsGC => {
                reasons::of_pass(turn, differences, names)
                    .into_iter()
                    .for_each(|(group, reason)| self.explain(time, group, reason));
            }
            Scene::Miss(miss) => {
                for group in miss.subjects.iter().map(|subject| GroupId(Name::cut(subject))) {
                    self.explain(
                        time,
                        group,
                        format!("Unknown: the server did not do what {} predicts. See the findings.", names[0]),
                    );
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

    fn explain(&mut self, time: Clock, group: GroupId, reason: String) {
        if let Some(&(at, _)) = self.present.get(&group) {
            self.groups[at].reason.set(time, self.texts.number(reason));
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
        self.present.retain(|&id, &mut (at, _)| {
            self.groups[at].until = world.group(id).is_none().then_some(time);
            self.groups[at].until.is_none()
        });
        world.groups().for_each(|group| self.see_group(time, world, group));
    }

    fn see_group(&mut self, time: Clock, world: &World, group: &crate::wasp::world::Group) {
        if !self.present.contains_key(&group.id) && self.groups.len() < ITEMS_MAX {
            self.present.insert(group.id, (self.groups.len(), None));
            let (path, flags, reason) = Default::default();
            self.groups.push(Group { name: group.id, side: group.side, from: time, until: None, path, flags, reason });
        }
        let Some((at, last_vars)) = self.present.get_mut(&group.id) else { return };
        let (drawn, spacing_s) = (&mut self.groups[*at], (self.points / POINTS_PER_SPACING) as u32 * SPACING_STEP_S);
        let pos = world.leader(group.id).map(|leader| world.unit_pos(leader));
        self.points += drawn.path.set(time, pos, world.size(group.id), spacing_s);
        if last_vars.as_ref() != Some(&group.vars) {
            drawn.flags.set(time, self.texts.number(flags_text(&group.vars)));
            *last_vars = Some(group.vars.clone());
        }
    }
}
