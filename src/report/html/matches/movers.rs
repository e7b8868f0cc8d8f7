//! The life of each group and vehicle: where it was, its flags, what the collector did with it, and why it went.

use foldhash::HashMap;
use serde::Serialize;
use smol_str::SmolStr;

use super::reasons::{Act, Decision};
use super::tracks::{Path, Shared, Track};
use crate::replay::Clock;
use crate::wasp::model::flags;
use crate::wasp::world::{Class, GroupId, Name, Pos, Side, Value, Vars, VehicleId, World};

/// Each time the paths have this many more points, a moving thing is placed less often.
const POINTS_PER_SPACING: usize = 100_000;
const SPACING_STEP_S: u32 = 45;
const MOVERS_MAX: usize = 40_000;

#[derive(Default, Serialize)]
pub struct Movers {
    movers: Vec<Mover>,
    flags: Shared<Vec<String>>,
    decisions: Shared<Decision>,
    #[serde(skip)]
    present: HashMap<Name, Presence>,
    #[serde(skip)]
    points: usize,
    /// Since the last world: the passes that the log tells of, less those that were replayed.
    #[serde(skip)]
    unreplayed_passes: i64,
    /// Since the last world, lines of the recording were lost.
    #[serde(skip)]
    has_gap: bool,
}

#[derive(Serialize)]
struct Mover {
    name: Name,
    /// A vehicle's class. A group has none.
    class: Option<String>,
    /// A vehicle's is that of its first crew.
    side: Option<Side>,
    from: Clock,
    end: Option<(Clock, End)>,
    path: Path,
    flags: Track<usize>,
    decisions: Track<usize>,
}

/// What removed it.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
enum End {
    /// Its last decision says why.
    Collector,
    SomethingElse,
    Unknown,
}

struct Presence {
    index: usize,
    last_vars: Option<Vars>,
    /// What a pass did with it since the last world.
    last_act: Option<Act>,
}

/// A group or a vehicle in one world.
struct Seen<'a> {
    name: Name,
    class: Option<Class>,
    side: Option<Side>,
    pos: Option<Pos>,
    men: usize,
    vars: &'a Vars,
}

impl Movers {
    pub fn note_gap(&mut self) {
        self.has_gap = true;
    }

    pub fn note_logged_pass(&mut self) {
        self.unreplayed_passes += 1;
    }

    pub fn note_replayed_passes(&mut self, passes: i64) {
        self.unreplayed_passes -= passes;
    }

    pub fn decide(&mut self, time: Clock, name: Name, decision: Decision) {
        if let Some(presence) = self.present.get_mut(&name) {
            presence.last_act = Some(decision.act);
            self.movers[presence.index].decisions.set(time, self.decisions.number(decision));
        }
    }

    pub fn see(&mut self, time: Clock, world: &World) {
        self.end_those_gone(time, world);
        for group in world.groups() {
            let pos = world.leader(group.id).map(|leader| world.unit_pos(leader));
            let men = world.size(group.id);
            self.see_one(
                time,
                Seen { name: group.id.0, class: None, side: Some(group.side), pos, men, vars: &group.vars },
            );
        }
        for vehicle in world.vehicles().filter(|vehicle| vehicle.kind.is(Class::AllVehicles)) {
            let seen = Seen {
                name: vehicle.id.0,
                class: Some(vehicle.kind.class()),
                side: world.crew(vehicle.id).next().map(|unit| world.group_side(unit.group)),
                pos: Some(vehicle.pos),
                men: world.crew(vehicle.id).count(),
                vars: &vehicle.vars,
            };
            self.see_one(time, seen);
        }
    }

    fn end_those_gone(&mut self, time: Clock, world: &World) {
        let saw_every_pass = !self.has_gap && self.unreplayed_passes <= 0;
        self.has_gap = false;
        self.unreplayed_passes = 0;
        self.present.retain(|&name, presence| {
            let last_act = presence.last_act.take();
            if world.group(GroupId(name)).is_some() || world.vehicle(VehicleId(name)).is_some() {
                return true;
            }
            let end = match last_act {
                Some(Act::Deleted) => End::Collector,
                Some(Act::Unknown) => End::Unknown,
                _ if saw_every_pass => End::SomethingElse,
                _ => End::Unknown,
            };
            self.movers[presence.index].end = Some((time, end));
            false
        });
    }

    fn see_one(&mut self, time: Clock, seen: Seen<'_>) {
        if !self.present.contains_key(&seen.name) && self.movers.len() < MOVERS_MAX {
            self.present.insert(seen.name, Presence { index: self.movers.len(), last_vars: None, last_act: None });
            self.movers.push(Mover::new(time, &seen));
        }
        let Some(presence) = self.present.get_mut(&seen.name) else { return };
        let mover = &mut self.movers[presence.index];
        mover.side = mover.side.or(seen.side);
        let spacing_s = (self.points / POINTS_PER_SPACING) as u32 * SPACING_STEP_S;
        self.points += mover.path.set(time, seen.pos, seen.men, spacing_s);
        if presence.last_vars.as_ref() != Some(seen.vars) {
            mover.flags.set(time, self.flags.number(flags_in_words(seen.vars)));
            presence.last_vars = Some(seen.vars.clone());
        }
    }
}

impl Mover {
    fn new(time: Clock, seen: &Seen<'_>) -> Mover {
        Mover {
            name: seen.name,
            class: seen.class.map(|class| class.to_string()),
            side: seen.side,
            from: time,
            end: None,
            path: Path::default(),
            flags: Track::default(),
            decisions: Track::default(),
        }
    }
}

/// A UID is a player's own business.
fn flags_in_words(vars: &Vars) -> Vec<String> {
    let flag = |(name, value): (&SmolStr, &Value)| match value {
        _ if name == flags::PLAYER_ID => format!("{name} is set"),
        &Value::Number(time) if name == flags::IDLE_SINCE || name == flags::ORPHANED_AT => {
            format!("{name} = {}", Clock::from(time))
        }
        _ => format!("{name} = {value}"),
    };
    vars.iter().filter(|(_, value)| !value.is_nil()).map(flag).collect()
}
