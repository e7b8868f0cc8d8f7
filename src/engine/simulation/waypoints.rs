//! A group completes its waypoint when its leader is there.

use super::{Simulation, ai_members};
use crate::engine::{Engine, Group, Seat, Vector, Waypoint};
use crate::sqf::{Halt, Handle, Value};

/// A waypoint's own radius counts if it is larger.
const RADIUS_M: f32 = 5.0;
/// How long a group searches at a waypoint of the type `SAD`.
const SEARCH_S: f32 = 60.0;
const NEVER_DONE: [&str; 5] = ["HOLD", "GUARD", "SENTRY", "SUPPORT", "DISMISS"];

impl Group {
    pub(super) fn goal(&self) -> Option<Vector> {
        self.destination.or_else(|| Some(self.waypoints.get(self.current_waypoint)?.position))
    }
}

impl Simulation {
    pub(super) fn complete_waypoint(&mut self, engine: &mut Engine, handle: Handle) -> Result<(), Halt> {
        let Some(group) = engine.entities.group(handle) else { return Ok(()) };
        let Some((goal, leader)) = group.goal().zip(engine.entities.first_living(&group.units)) else { return Ok(()) };
        let waypoint = group.waypoints.get(group.current_waypoint).filter(|_| group.destination.is_none());
        let radius_m = waypoint.and_then(|waypoint| waypoint.properties.number("radius")).unwrap_or(0.0).max(RADIUS_M);
        if engine
            .entities
            .position(leader)
            .is_none_or(|position| position.on_ground().distance(goal.on_ground()) > radius_m)
        {
            self.arrived_at.remove(&handle);
            return Ok(());
        }
        let Some(waypoint) = waypoint.cloned() else {
            engine.entities.group_mut(handle).into_iter().for_each(|group| group.destination = None);
            return Ok(());
        };
        let now = engine.clock.time();
        let stayed_s = now - *self.arrived_at.entry(handle).or_insert(now);
        let is_held = NEVER_DONE.iter().any(|kind| waypoint.properties.is("type", kind));
        if is_held || stayed_s < stay_s(&waypoint) || !run_statement(engine, leader, &waypoint, 0)? {
            return Ok(());
        }
        self.arrived_at.remove(&handle);
        unload(engine, handle, &waypoint);
        if let Some(group) = engine.entities.group_mut(handle) {
            group.current_waypoint = next_index(group, &waypoint);
        }
        run_statement(engine, leader, &waypoint, 1).map(drop)
    }
}

fn stay_s(waypoint: &Waypoint) -> f32 {
    let timeout = match waypoint.properties.get("timeout") {
        Some(Value::Array(times)) => times.get(1),
        _ => None,
    };
    let search_s = if waypoint.properties.is("type", "SAD") { SEARCH_S } else { 0.0 };
    if let Some(Value::Number(seconds)) = timeout { seconds.max(search_s) } else { search_s }
}

/// `CYCLE` goes back to the earlier waypoint that is nearest to it, other than the last.
fn next_index(group: &Group, done: &Waypoint) -> usize {
    let distance = |index: &usize| group.waypoints[*index].position.distance(done.position);
    let earlier = (1..group.current_waypoint.saturating_sub(1)).filter(|_| done.properties.is("type", "CYCLE"));
    earlier.min_by(|one, other| distance(one).total_cmp(&distance(other))).unwrap_or(group.current_waypoint + 1)
}

/// The condition is statement 0, and what runs on completion is 1. Says whether it gave anything but false.
fn run_statement(engine: &mut Engine, leader: Handle, waypoint: &Waypoint, index: usize) -> Result<bool, Halt> {
    let Some(Value::Array(statements)) = waypoint.properties.get("statements") else { return Ok(true) };
    let Some((Value::Text(text), object)) = statements.get(index).zip(engine.entities.object(leader)) else {
        return Ok(true);
    };
    engine.here = object.owner;
    let members = engine.entities.group_of(leader.into()).map(|group| ai_members(engine, group)).unwrap_or_default();
    engine.provide("thisList", Value::array(members.into_iter().map(Value::Object)));
    let code = engine.vm.compile(&text)?;
    Ok(!matches!(engine.run_as_init_field(engine.here, leader, code)?, Value::Bool(false)))
}

fn unload(engine: &mut Engine, group: Handle, waypoint: &Waypoint) {
    let is_type = |kind: &str| waypoint.properties.is("type", kind);
    let members = ai_members(engine, group);
    let vehicles = members.iter().filter_map(|&man| engine.entities.object(man)?.vehicle());
    let leaving: Vec<Handle> = match () {
        () if is_type("GETOUT") => members,
        () if is_type("UNLOAD") || is_type("TR UNLOAD") => {
            vehicles.flat_map(|it| engine.entities.occupants(it, Seat::Cargo)).collect()
        }
        () => return,
    };
    for man in leaving {
        engine.unit_mut(man).into_iter().for_each(|unit| unit.is_ordered_in = false);
    }
}
