//! The least world in which a match goes on: straight lines, boarding, and seeded combat.
//!
//! It is ours, and crude on purpose. It is there to put the scripts into states that the game can reach, and says
//! nothing of how the game's AI behaves. Every figure in it is invented.

mod boarding;
mod combat;
mod movement;
mod respawn;
mod waypoints;

use foldhash::HashMap;

use super::{Engine, Rng, Vector};
use crate::sqf::{Halt, Handle, Side};

/// The world moves once in this much match time.
pub const STEP_S: f32 = 1.0;
/// A dead man stays in his group's list for this long.
const CORPSE_LISTED_S: f32 = 20.0;
/// The numbers of the world's own streams of chance.
const MOVEMENT_STREAM: u64 = 1;
const COMBAT_STREAM: u64 = 2;

pub struct Simulation {
    movement_chance: Rng,
    combat_chance: Rng,
    /// Vehicles that cannot move: until when, and where. A script that moves one frees it.
    stuck: HashMap<Handle, (f32, Vector)>,
    /// Since when each group has been at its waypoint.
    arrived_at: HashMap<Handle, f32>,
    died_at: HashMap<Handle, f32>,
    steps: u64,
}

impl Simulation {
    pub fn new(seed: u64) -> Simulation {
        Simulation {
            movement_chance: Rng::stream(seed, MOVEMENT_STREAM),
            combat_chance: Rng::stream(seed, COMBAT_STREAM),
            stuck: HashMap::default(),
            arrived_at: HashMap::default(),
            died_at: HashMap::default(),
            steps: 0,
        }
    }

    pub fn step(&mut self, engine: &mut Engine) -> Result<(), Halt> {
        self.steps += 1;
        self.respawn_the_due(engine)?;
        let manned = engine.entities.groups().filter(|(_, group)| group.side != Side::Logic && !group.units.is_empty());
        let groups: Vec<Handle> = manned.map(|(handle, _)| handle).collect();
        let mut awaited = Vec::new();
        for &group in &groups {
            self.drop_the_dead(engine, group);
            follow_leader(engine, group);
            boarding::step(engine, group, &mut awaited)?;
        }
        for &group in &groups {
            self.move_group(engine, group, &awaited)?;
            self.complete_waypoint(engine, group)?;
        }
        self.settle_driverless(engine)?;
        if self.steps.is_multiple_of(combat::STEPS_A_ROUND) {
            groups.iter().try_for_each(|&group| self.fight(engine, group))?;
            self.forget_the_deleted(engine);
        }
        engine.step_state_machines()
    }

    /// A dead leader is replaced at once.
    fn drop_the_dead(&mut self, engine: &mut Engine, handle: Handle) {
        let Some(group) = engine.entities.group(handle) else { return };
        if group.units.iter().all(|&unit| engine.entities.is_alive(unit)) {
            return;
        }
        let now = engine.clock.time();
        let (mut living, mut dead): (Vec<Handle>, Vec<Handle>) =
            group.units.iter().partition(|&&unit| engine.entities.is_alive(unit));
        dead.retain(|&unit| now - *self.died_at.entry(unit).or_insert(now) < CORPSE_LISTED_S);
        living.append(&mut dead);
        if let Some(group) = engine.entities.group_mut(handle) {
            group.units = living;
        }
    }

    fn forget_the_deleted(&mut self, engine: &Engine) {
        self.stuck.retain(|&vehicle, _| engine.entities.object(vehicle).is_some());
        self.died_at.retain(|&unit, _| engine.entities.object(unit).is_some());
        self.arrived_at.retain(|&group, _| engine.entities.group(group).is_some());
    }
}

/// A group is local where its leader is, so it moves to a player who has come to lead it.
fn follow_leader(engine: &mut Engine, handle: Handle) {
    let Some(group) = engine.entities.group(handle) else { return };
    if let Some(leader) = group.units.first().and_then(|&unit| engine.entities.object(unit))
        && leader.is_player()
        && leader.owner != group.owner
    {
        engine.set_group_owner(handle, leader.owner);
    }
}

/// The living members that the AI controls.
fn ai_members(engine: &Engine, group: Handle) -> Vec<Handle> {
    let members = engine.entities.group(group).into_iter().flat_map(|group| &group.units).copied();
    members
        .filter(|&unit| engine.entities.object(unit).is_some_and(|unit| unit.is_alive && !unit.is_player()))
        .collect()
}

/// Whether `enableSimulation` or `disableAI` has stopped that part of it.
fn is_disabled(object: &super::Object, part: &str) -> bool {
    ["enablesimulation", part]
        .iter()
        .any(|name| matches!(object.properties.get(name), Some(crate::sqf::Value::Bool(false))))
}
