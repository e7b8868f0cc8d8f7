//! Plays out a plausible match from a seed, with every fact known.
//!
//! The script only ever changes the world through the events that it writes, so a replay of those
//! events sees exactly what the simulation saw.

mod assault;
mod rear;
mod setting;

use super::Runner;
use crate::log::{Event, LogError, MatchStart, Record};
use crate::wasp::Map;
use crate::wasp::model::{Call, Faithful, Function, flags};
use crate::wasp::world::{
    Assumptions, Edit, Entities, Group, GroupId, Kind, Name, Patch, Pos, Rng, Side, Unit, UnitId, Value, Vars, Vehicle,
    VehicleId, World,
};

const TICK_S: f32 = 20.0;
/// The text form's header takes the first line.
const FIRST_LINE: u64 = 2;
const ARMIES: [Side; 2] = [Side::West, Side::East];

pub struct Simulation<'a> {
    pub seed: u64,
    pub seconds: f32,
    /// About how many groups the three sides keep in all.
    pub groups: usize,
    /// Without one, the map is made up.
    pub map: Option<&'a Map>,
}

type Played<T = ()> = Result<T, LogError>;

struct Script<'a> {
    runner: Runner,
    rng: Rng,
    line: u64,
    ids_made: usize,
    groups_per_side: usize,
    write: &'a mut dyn FnMut(Record) -> Played,
}

pub fn simulate(simulation: &Simulation<'_>, write: &mut dyn FnMut(Record) -> Played) -> Played {
    let mut rng = Rng::new(simulation.seed);
    let spec = setting::world(simulation.map, &mut rng);
    let runner = Runner::new(&spec, Assumptions::default()).map_err(|cause| LogError::at(FIRST_LINE, cause))?;
    let mut script =
        Script { runner, rng, line: FIRST_LINE, ids_made: 0, groups_per_side: simulation.groups / 3, write };
    let title = format!("Simulated match, seed {}", simulation.seed);
    script.play(Event::Match(MatchStart { title, simulated: true, assume: Assumptions::default() }))?;
    script.play(Event::World(Box::new(spec)))?;

    let mut assaults = [None, None];
    while script.world().time < simulation.seconds {
        script.play(Event::Wait(TICK_S.min(simulation.seconds - script.world().time)))?;
        for (side, assault) in ARMIES.into_iter().zip(&mut assaults) {
            script.run_rear(side)?;
            *assault = script.press(side, assault.take())?;
        }
        script.run_countryside()?;
        script.clear_bodies()?;
    }
    Ok(())
}

impl Script<'_> {
    fn world(&self) -> &World {
        &self.runner.world
    }

    /// Gives the answer, if the event is a call.
    fn play(&mut self, event: Event) -> Played<Value> {
        let result = self.runner.play(&event, &Faithful::MISSION).map_err(|cause| LogError::at(self.line, cause))?;
        (self.write)(Record { line: self.line, event })?;
        self.line += 1;
        Ok(result.map(|result| result.outcome.value).unwrap_or_default())
    }

    fn edit(&mut self, edit: Edit) -> Played {
        self.play(Event::Edit(edit)).map(drop)
    }

    fn set(&mut self, id: impl Into<Name>, change: impl FnOnce(&mut Patch)) -> Played {
        let mut patch = Patch::of(id);
        change(&mut patch);
        self.edit(Edit::Set(patch))
    }

    fn ask<const N: usize>(&mut self, function: Function, args: [Value; N]) -> Played<Value> {
        let args = if N == 1 { args[0].clone() } else { Value::list(args) };
        let seed = if function == Function::AiRespawn { self.rng.below(1000) as u32 } else { 0 };
        self.play(Event::Ask(Call { seed, ..Call::new(function, args) }))
    }

    fn note(&mut self, note: String) -> Played {
        self.play(Event::Note(note)).map(drop)
    }

    /// True about once in that many minutes.
    fn every(&mut self, minutes: f32) -> bool {
        self.rng.chance(TICK_S / 60.0 / minutes)
    }

    fn pick<T: Copy>(&mut self, choices: impl FnOnce(&World) -> Vec<T>) -> Option<T> {
        self.rng.pick(&choices(&self.runner.world))
    }

    fn near(&mut self, centre: Pos, radius_m: f32) -> Pos {
        setting::near(centre, radius_m, &mut self.rng)
    }

    fn new_id(&mut self, prefix: &str) -> Name {
        self.ids_made += 1;
        Name::numbered(prefix, self.ids_made)
    }

    /// A new group of `men`, on foot or all in one new vehicle.
    fn raise(
        &mut self,
        side: Side,
        source: &str,
        pos: Pos,
        men: usize,
        ride: Option<Kind>,
        vars: Vars,
    ) -> Played<GroupId> {
        let mut group = Group { vars, ..Group::new(GroupId(self.new_id(&format!("{source}-"))), side) };
        group.vars.set(flags::SOURCE, source);
        group.local = group.vars.get(flags::DRIVEN) != Some(&true.into());
        let hull =
            ride.map(|kind| Vehicle { local: group.local, ..Vehicle::new(VehicleId(self.new_id("hull-")), kind, pos) });
        let id = group.id;
        let vehicle = hull.as_ref().map(|hull| hull.id);
        let pos = if vehicle.is_some() { Pos::default() } else { pos };
        let units = (0..men).map(|_| Unit { vehicle, ..Unit::new(UnitId(self.new_id("man-")), id, pos) }).collect();
        self.edit(Edit::Add(Entities {
            groups: vec![group],
            units,
            vehicles: Vec::from_iter(hull),
            camps: Vec::new(),
        }))?;
        Ok(id)
    }

    fn move_group(&mut self, group: GroupId, to: Pos) -> Played {
        let living = self.world().members(group).filter(|unit| unit.alive);
        let mut movers: Vec<Name> = living.map(|unit| unit.vehicle.map_or(unit.id.0, Name::from)).collect();
        movers.dedup();
        movers.into_iter().try_for_each(|mover| self.set(mover, |patch| patch.pos = Some(to)))
    }

    fn kill(&mut self, unit: UnitId) -> Played {
        self.set(unit, |patch| patch.alive = Some(false))
    }

    /// The mission trashes bodies and wrecks some time after the death.
    fn clear_bodies(&mut self) -> Played {
        let bodies = self.world().units().filter(|unit| !unit.alive && !unit.player).map(|unit| unit.id.0);
        let wrecks = self.world().vehicles().filter(|hull| !hull.alive).map(|hull| hull.id.0);
        for remains in bodies.chain(wrecks).collect::<Vec<Name>>() {
            if self.every(2.0) {
                self.ask(Function::TrashObject, [remains.into()])?;
            }
        }
        Ok(())
    }
}

/// The side's groups from that source that still have someone alive.
fn living_groups(world: &World, side: Side, source: &str) -> Vec<GroupId> {
    let is_from = |group: &&Group| group.side == side && group.vars.get(flags::SOURCE) == Some(&source.into());
    world.groups().filter(is_from).map(|group| group.id).filter(|&group| world.living(group) > 0).collect()
}

fn players(world: &World, side: Side) -> Vec<UnitId> {
    world.all_units().filter(|unit| unit.player && world.unit_side(unit) == side).map(|unit| unit.id).collect()
}
