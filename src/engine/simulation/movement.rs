//! Everything moves in a straight line, at one speed for its family.

use super::{STEP_S, Simulation, ai_members, boarding, is_disabled};
use crate::engine::{Engine, Family, Object, Order, Seat, Unit, Vector};
use crate::sqf::{Halt, Handle, Value};

/// A man who follows stays this near his leader.
const FORMATION_M: f32 = 10.0;
const CLIMB_M_A_STEP: f32 = 8.0;
const DEFAULT_FLYING_HEIGHT_M: f32 = 100.0;
/// Straight lines never fail, and the scripts' code for stuck drivers would never run.
const STUCK_INTERVAL_S: u32 = 900;
const STUCK_S: [f32; 2] = [30.0, 300.0];

fn cruising_kmh(family: Family) -> f32 {
    match family {
        Family::Man => 12.0,
        Family::Car => 40.0,
        Family::Tank | Family::Ship => 30.0,
        Family::Helicopter => 160.0,
        Family::Plane => 400.0,
        _ => 0.0,
    }
}

impl Simulation {
    pub(super) fn move_group(&mut self, engine: &mut Engine, group: Handle, awaited: &[Handle]) -> Result<(), Halt> {
        let members = ai_members(engine, group);
        let is_slow = engine.entities.group(group).is_some_and(|group| group.properties.is("speedmode", "LIMITED"));
        let pace = if is_slow { 0.5 } else { 1.0 };
        for man in members {
            let Some(unit) = engine.entities.unit(man).copied() else { continue };
            let mover = match unit.seat {
                None => man,
                Some((vehicle, Seat::Driver)) => vehicle,
                Some(_) => {
                    finish_order_if_there(engine, man);
                    continue;
                }
            };
            let is_held =
                awaited.contains(&mover) || engine.entities.object(man).is_some_and(|it| is_disabled(it, "ai move"));
            let goal = goal_of(engine, man, &unit).filter(|_| !is_held);
            let goal = goal.filter(|_| !self.is_stuck(engine, mover));
            advance(engine, mover, goal, pace);
            finish_order_if_there(engine, man);
        }
        Ok(())
    }

    /// To be asked once a step, of what is about to move.
    fn is_stuck(&mut self, engine: &Engine, mover: Handle) -> bool {
        let drives = engine
            .entities
            .object(mover)
            .is_some_and(|object| matches!(object.class.family, Family::Car | Family::Tank));
        let Some(position) = engine.entities.position(mover).filter(|_| drives) else { return false };
        let now = engine.clock.time();
        if self.stuck.get(&mover).is_some_and(|&(until, place)| now < until && place == position) {
            return true;
        }
        let interval_s = engine.hardships.stuck_interval_s.unwrap_or(STUCK_INTERVAL_S);
        let gets_stuck = self.movement_chance.chance(STEP_S / interval_s as f32);
        if gets_stuck {
            let [shortest, longest] = STUCK_S;
            self.stuck.insert(mover, (now + self.movement_chance.between(shortest, longest), position));
        }
        gets_stuck
    }

    /// What has no living driver stops, and sinks to the ground. An aircraft that does so is lost.
    pub(super) fn settle_driverless(&mut self, engine: &mut Engine) -> Result<(), Halt> {
        let entities = &engine.entities;
        let is_adrift = |&(handle, object): &(Handle, &Object)| {
            object.class.family.is_vehicle()
                && (object.speed_kmh != 0.0
                    || (object.class.family.flies() && entities.position(handle).is_some_and(|at| at.z > 0.0)))
                && !object.is_attached()
                && !is_disabled(object, "")
                && entities.occupants(handle, Seat::Driver).all(|driver| !entities.is_alive(driver))
        };
        let adrift: Vec<(Handle, bool)> =
            entities.objects().filter(is_adrift).map(|(handle, it)| (handle, it.speed_kmh != 0.0)).collect();
        for (vehicle, was_moving) in adrift {
            let Some(position) = engine.entities.position(vehicle) else { continue };
            engine.set_motion(vehicle, Vector::default());
            if was_moving && position.z > 0.0 {
                engine.entities.move_to(vehicle, position.on_ground());
                engine.set_damage(vehicle, 1.0, vehicle)?;
            } else if is_parachute(engine, vehicle) {
                engine.entities.move_to(vehicle, Vector { z: (position.z - CLIMB_M_A_STEP).max(0.0), ..position });
            }
        }
        Ok(())
    }
}

fn is_parachute(engine: &mut Engine, vehicle: Handle) -> bool {
    let parachute = engine.class_named("ParachuteBase");
    engine.entities.object(vehicle).is_some_and(|object| object.class.descends_from(&parachute))
}

fn goal_of(engine: &Engine, man: Handle, unit: &Unit) -> Option<Vector> {
    let entities = &engine.entities;
    if let Some(vehicle) = boarding::vehicle_to_board(engine, unit).filter(|_| unit.seat.is_none()) {
        return entities.position(vehicle);
    }
    let group = entities.group(unit.group)?;
    match unit.order {
        Order::MoveTo(goal) => Some(goal),
        Order::Stop => None,
        Order::FollowGroup => group.goal().or_else(|| {
            let leader = entities.position(*group.units.first()?)?;
            (leader.on_ground().distance(entities.position(man)?.on_ground()) > FORMATION_M).then_some(leader)
        }),
    }
}

/// A single man's order is done when he is there, and he falls in again.
fn finish_order_if_there(engine: &mut Engine, man: Handle) {
    let position = engine.entities.position(man).unwrap_or_default();
    if let Some(unit) = engine.entities.object_mut(man).and_then(|object| object.unit.as_mut())
        && matches!(unit.order, Order::MoveTo(goal) if goal.on_ground().distance(position.on_ground()) < 1.0)
    {
        unit.order = Order::FollowGroup;
    }
}

fn advance(engine: &mut Engine, mover: Handle, goal: Option<Vector>, pace: f32) {
    let Some((object, position)) = engine.entities.object(mover).zip(engine.entities.position(mover)) else { return };
    if !object.is_alive || object.is_attached() || is_disabled(object, "") {
        return;
    }
    let has_fuel = object.properties.number("fuel") != Some(0.0);
    let ahead = goal.filter(|_| has_fuel).map_or(Vector::default(), |goal| (goal - position).on_ground());
    let stride_m = cruising_kmh(object.class.family) * pace / 3.6 * STEP_S;
    let mut step = if ahead.length() > stride_m { ahead * (stride_m / ahead.length()) } else { ahead };
    step.z = (wanted_height(object, position, step) - position.z).clamp(-CLIMB_M_A_STEP, CLIMB_M_A_STEP);
    if step != Vector::default() || object.speed_kmh != 0.0 {
        engine.entities.move_to(mover, position + step);
        engine.set_motion(mover, step * (1.0 / STEP_S));
    }
}

/// What stands still on a roof or a deck stays there.
fn wanted_height(object: &Object, position: Vector, step: Vector) -> f32 {
    let is_moving = step != Vector::default();
    let is_landing = object.properties.get("land").is_some() && !object.properties.is("land", "NONE");
    match (object.class.family.flies(), is_moving) {
        (true, true) => object.properties.number("flyinheight").unwrap_or(DEFAULT_FLYING_HEIGHT_M),
        (true, false) if !is_landing => position.z,
        (false, false) if object.class.family != Family::Man => position.z,
        _ => 0.0,
    }
}

impl Engine {
    /// What scripts read of something that moves.
    pub fn set_motion(&mut self, mover: Handle, velocity: Vector) {
        let Some(object) = self.entities.object_mut(mover) else { return };
        object.speed_kmh = velocity.on_ground().length() * 3.6;
        object.properties.provide("velocity", velocity.into());
        if object.speed_kmh > 0.0 {
            object.properties.provide("dir", velocity.heading().into());
            object.properties.provide("engineon", Value::Bool(true));
        }
    }
}
