//! A player outside the menus: going somewhere, driving, shooting and being shot.

use crate::engine::{Engine, Family, Object, Rng, STEP_S, Seat, Vector};
use crate::sqf::{Halt, Handle, Side, Value};

/// A player covers a long way as fast as if he had a lift, or most of a match would be walking.
const TRAVEL_M_PER_S: f32 = 40.0;
const RUN_M_PER_S: f32 = 4.0;
const RUNS_FROM_M: f32 = 60.0;
/// He stops this near his goal.
const ARRIVED_M: f32 = 3.0;
const NEARBY_M: f32 = 400.0;
const FAR_GOAL_CHANCE: f32 = 0.2;
/// A far goal is the nearest of this many that he draws.
const FAR_GOALS_DRAWN: usize = 6;
const BOARDING_M: f32 = 15.0;
const RIFLE_M: f32 = 250.0;
const AMMO: &str = "B_556x45_Ball";
const DEADLY: f32 = 2.0;

/// Mostly a vehicle or a building nearby, and else one of the places that the mission has marked with a logic.
pub fn new_goal(engine: &Engine, unit: Handle, chance: &mut Rng) -> Option<Vector> {
    let position = engine.entities.position(unit)?;
    let near =
        engine.entities.near(position, NEARBY_M, |object| object.is_seen_by(engine.here) && object.unit.is_none());
    if !chance.chance(FAR_GOAL_CHANCE)
        && let Some((object, _)) = chance.pick(&near)
    {
        return engine.entities.position(object);
    }
    let places = marked_places(engine);
    let drawn = (0..FAR_GOALS_DRAWN).filter_map(|_| chance.pick(&places));
    drawn.min_by(|one, other| one.distance(position).total_cmp(&other.distance(position)))
}

fn marked_places(engine: &Engine) -> Vec<Vector> {
    let logics = engine.entities.objects().filter(|(_, object)| object.class.family == Family::Logic);
    let places = logics.filter_map(|(handle, _)| engine.entities.position(handle));
    places.filter(|&place| !engine.coast.is_sea(place)).collect()
}

/// What a player might click on: a marked place, or where he is.
pub fn place_on_map(engine: &Engine, chance: &mut Rng) -> Vector {
    const SCATTER_M: f32 = 60.0;
    let own = engine.entities.position(engine.machine(engine.here).player).unwrap_or_default();
    let centre = chance.pick(&marked_places(engine)).filter(|_| chance.chance(0.6)).unwrap_or(own);
    centre + Vector::new(chance.between(-SCATTER_M, SCATTER_M), chance.between(-SCATTER_M, SCATTER_M), 0.0)
}

/// Says whether he is still on his way.
pub fn advance(engine: &mut Engine, unit: Handle, goal: Vector) -> bool {
    let mover = match engine.entities.unit(unit).and_then(|unit| unit.seat) {
        None => unit,
        Some((vehicle, Seat::Driver)) => vehicle,
        Some(_) => return false,
    };
    let Some(position) = engine.entities.position(mover) else { return false };
    let ahead = (goal - position).on_ground();
    let can_move = engine.entities.object(mover).is_some_and(|it| it.is_alive && !it.is_attached());
    let is_on_its_way = can_move && ahead.length() > ARRIVED_M;
    let speed = if ahead.length() > RUNS_FROM_M { TRAVEL_M_PER_S } else { RUN_M_PER_S };
    let velocity = if is_on_its_way { ahead * (speed / ahead.length()) } else { Vector::default() };
    if is_on_its_way {
        engine.entities.move_to(mover, (position + velocity * STEP_S).on_ground());
    }
    engine.set_motion(mover, velocity);
    is_on_its_way
}

pub fn get_in_or_out(engine: &mut Engine, unit: Handle, chance: &mut Rng) -> Result<(), Halt> {
    if engine.entities.object(unit).and_then(Object::vehicle).is_some() {
        return if chance.chance(0.4) { engine.dismount(unit) } else { Ok(()) };
    }
    let Some(position) = engine.entities.position(unit) else { return Ok(()) };
    let side = engine.entities.side(unit);
    let is_open = |object: &Object| {
        let is_locked = matches!(object.properties.get("locked"), Some(Value::Bool(true)));
        let has_only_friends = object.crew.iter().all(|&member| engine.entities.side(member) == side);
        object.is_alive
            && object.class.family.is_vehicle()
            && object.is_seen_by(engine.here)
            && !is_locked
            && has_only_friends
    };
    let Some((vehicle, _)) = chance.pick(&engine.entities.near(position, BOARDING_M, is_open)) else { return Ok(()) };
    for seat in [Seat::Driver, Seat::Gunner, Seat::Cargo] {
        if engine.board(unit, vehicle, seat)? {
            break;
        }
    }
    Ok(())
}

pub fn shoot(engine: &mut Engine, unit: Handle, chance: &mut Rng) -> Result<(), Halt> {
    let Some(target) = chance.pick(&enemies(engine, unit, RIFLE_M)) else { return Ok(()) };
    engine.hit(target, DEADLY, unit, AMMO)
}

/// By an enemy in range, or else by his own fault.
pub fn get_shot(engine: &mut Engine, unit: Handle, chance: &mut Rng) -> Result<(), Halt> {
    let killer = chance.pick(&enemies(engine, unit, RIFLE_M)).unwrap_or(unit);
    engine.hit(unit, DEADLY, killer, if killer == unit { "" } else { AMMO })
}

/// The men on foot.
fn enemies(engine: &Engine, unit: Handle, range_m: f32) -> Vec<Handle> {
    let Some(position) = engine.entities.position(unit) else { return Vec::new() };
    let side: Side = engine.entities.side(unit);
    let men = engine.entities.near(position, range_m, |object| object.is_alive && object.class.family == Family::Man);
    men.into_iter().map(|(man, _)| man).filter(|&man| engine.is_foe(side, engine.entities.side(man))).collect()
}
