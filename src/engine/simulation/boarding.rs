//! Men get into the vehicles that they are ordered into, and out of those that they no longer are.

use super::ai_members;
use crate::engine::{Engine, Object, Unit};
use crate::sqf::{Halt, Handle};

const REACH_M: f32 = 10.0;
/// A driver waits for a man who is no further than this.
const AWAITED_M: f32 = 150.0;
/// Nobody steps out from higher up.
const STEP_DOWN_M: f32 = 3.0;

/// Adds the vehicles that should wait for someone to `awaited`.
pub(super) fn step(engine: &mut Engine, group: Handle, awaited: &mut Vec<Handle>) -> Result<(), Halt> {
    for man in ai_members(engine, group) {
        let Some(unit) = engine.entities.unit(man).copied() else { continue };
        if let Some((vehicle, _)) = unit.seat {
            leave_if_due(engine, man, unit, vehicle)?;
        } else if let Some(vehicle) = vehicle_to_board(engine, &unit) {
            let positions = engine.entities.position(man).zip(engine.entities.position(vehicle));
            match (positions.map(|(man, vehicle)| man.distance(vehicle)), unit.assigned) {
                (Some(..=REACH_M), Some((_, seat))) => _ = engine.board(man, vehicle, seat)?,
                (Some(..=AWAITED_M), _) => awaited.push(vehicle),
                _ => {}
            }
        }
    }
    Ok(())
}

/// For a man on foot.
pub(super) fn vehicle_to_board(engine: &Engine, unit: &Unit) -> Option<Handle> {
    let (vehicle, seat) = unit.assigned.filter(|_| unit.is_ordered_in)?;
    (engine.entities.is_alive(vehicle) && engine.entities.free_seats(vehicle, seat) != Some(0)).then_some(vehicle)
}

/// The crew of a wreck dies with it.
fn leave_if_due(engine: &mut Engine, man: Handle, unit: Unit, vehicle: Handle) -> Result<(), Halt> {
    let is_low = engine.entities.position(vehicle).is_some_and(|position| position.z < STEP_DOWN_M);
    let is_meant_to_ride = unit.is_ordered_in && unit.assigned.is_some_and(|(assigned, _)| assigned == vehicle);
    match engine.entities.object(vehicle) {
        Some(Object { is_alive: false, .. }) => engine.set_damage(man, 1.0, man),
        _ if is_low && !is_meant_to_ride => engine.dismount(man),
        _ => Ok(()),
    }
}
