//! Waypoints. A script names one by its group and its index.

use super::operand::{Array, Place, Team, Text, element};
use crate::engine::{Engine, EventKind, Vector, Waypoint};
use crate::sqf::{Fault, Halt, Handle, Value};

const WAYPOINTS_MAX: usize = 10_000;

commands! {
    Exact "currentWaypoint" (e, team: Team) => e.entities.group(group(e, team)).map_or(0, |group| group.current_waypoint);
    Exact "waypoints" (e, team: Team) => {
        let group = group(e, team);
        let count = e.entities.group(group).map_or(0, |group| group.waypoints.len());
        e.vm.make_room(3 * count)?;
        Value::array((0..count).map(|index| Value::array([Value::Group(group), index.into()])))
    };
    Approximate "addWaypoint" (e, team: Team, arguments: Array) => add(e, team, arguments)?;
    Approximate "deleteWaypoint" (e, waypoint: Array) => {
        let (group, index) = address(e, &waypoint)?;
        e.record(EventKind::Action, "deleteWaypoint", || [None, Some(waypoint.into())])?;
        if let Some(group) = e.group_mut(group).filter(|group| index < group.waypoints.len()) {
            group.waypoints.remove(index);
            group.current_waypoint -= usize::from(index < group.current_waypoint);
        }
    };
    Exact "setCurrentWaypoint" (e, team: Team, waypoint: Array) => {
        let index: f32 = element(&waypoint, 1)?;
        e.record(EventKind::Action, "setCurrentWaypoint", || [Some(team.0.into()), Some(waypoint.into())])?;
        if let Some(group) = e.group_mut(group(e, team)) {
            group.current_waypoint = index as usize;
        }
    };
    Exact "waypointPosition" | "getWPPos" (e, waypoint: Array) => find(e, &waypoint)?.map(|it| it.position).unwrap_or_default();
    Approximate "setWaypointPosition" (e, waypoint: Array, arguments: Array) => {
        let position = e.destination(element(&arguments, 0)?)?;
        set(e, &waypoint, "position", arguments)?;
        if let Some(found) = find_mut(e, &waypoint)? {
            found.position = position;
        }
    };
    Exact "setWaypointType" (e, waypoint: Array, kind: Text) => set(e, &waypoint, "type", kind.to_ascii_uppercase())?;
    Exact "setWaypointBehaviour" (e, waypoint: Array, mode: Text) => set(e, &waypoint, "behaviour", mode.to_ascii_uppercase())?;
    Exact "setWaypointCombatMode" (e, waypoint: Array, mode: Text) => set(e, &waypoint, "combat mode", mode.to_ascii_uppercase())?;
    Exact "setWaypointFormation" (e, waypoint: Array, mode: Text) => set(e, &waypoint, "formation", mode.to_ascii_uppercase())?;
    Exact "setWaypointSpeed" (e, waypoint: Array, mode: Text) => set(e, &waypoint, "speed", mode.to_ascii_uppercase())?;
    Exact "setWaypointCompletionRadius" (e, waypoint: Array, radius: f32) => set(e, &waypoint, "radius", radius)?;
    Exact "setWaypointDescription" (e, waypoint: Array, text: Text) => set(e, &waypoint, "description", text)?;
    Approximate "setWaypointStatements" (e, waypoint: Array, code: Array) => set(e, &waypoint, "statements", code)?;
    Approximate "setWaypointTimeout" (e, waypoint: Array, seconds: Array) => set(e, &waypoint, "timeout", seconds)?;
    Approximate "setWaypointScript" (e, waypoint: Array, script: Text) => set(e, &waypoint, "script", script)?;
    Exact "waypointType" (e, waypoint: Array) => read(e, &waypoint, "type", "MOVE")?;
    Exact "waypointBehaviour" (e, waypoint: Array) => read(e, &waypoint, "behaviour", "UNCHANGED")?;
    Exact "waypointCombatMode" (e, waypoint: Array) => read(e, &waypoint, "combat mode", "NO CHANGE")?;
    Exact "waypointFormation" (e, waypoint: Array) => read(e, &waypoint, "formation", "NO CHANGE")?;
    Exact "waypointSpeed" (e, waypoint: Array) => read(e, &waypoint, "speed", "UNCHANGED")?;
    Exact "waypointCompletionRadius" (e, waypoint: Array) => read(e, &waypoint, "radius", 0.0)?;
    Exact "waypointDescription" (e, waypoint: Array) => read(e, &waypoint, "description", "")?;
    Exact "waypointStatements" (e, waypoint: Array) => read(e, &waypoint, "statements", Value::array(["true", ""]))?;
    Exact "waypointTimeout" (e, waypoint: Array) => read(e, &waypoint, "timeout", Vector::default())?;
    Exact "waypointScript" (e, waypoint: Array) => read(e, &waypoint, "script", "")?;
}

fn group(engine: &Engine, team: Team) -> Handle {
    engine.entities.group_of(team.0).unwrap_or(Handle::NULL)
}

/// An index below 0 is of no waypoint.
fn address(engine: &Engine, waypoint: &Array) -> Result<(Handle, usize), Halt> {
    let index: f32 = element(waypoint, 1)?;
    Ok((group(engine, element(waypoint, 0)?), if index < 0.0 { usize::MAX } else { index as usize }))
}

fn find<'a>(engine: &'a Engine, waypoint: &Array) -> Result<Option<&'a Waypoint>, Halt> {
    let (group, index) = address(engine, waypoint)?;
    Ok(engine.entities.group(group).and_then(|group| group.waypoints.get(index)))
}

fn find_mut<'a>(engine: &'a mut Engine, waypoint: &Array) -> Result<Option<&'a mut Waypoint>, Halt> {
    let (group, index) = address(engine, waypoint)?;
    Ok(engine.group_mut(group).and_then(|group| group.waypoints.get_mut(index)))
}

fn add(engine: &mut Engine, team: Team, arguments: Array) -> Result<Value, Halt> {
    let position = engine.destination(element::<Place>(&arguments, 0)?)?;
    engine.record(EventKind::Action, "addWaypoint", || [Some(team.0.into()), Some(arguments.into())])?;
    let handle = group(engine, team);
    let Some(group) = engine.group_mut(handle) else { return Ok(Value::array([Value::Group(handle), (-1.0).into()])) };
    if group.waypoints.len() >= WAYPOINTS_MAX {
        return Err(Fault::budget(format!("a group has more than {WAYPOINTS_MAX} waypoints")));
    }
    group.waypoints.push(Waypoint { position, ..Waypoint::default() });
    group.destination = None;
    Ok(Value::array([Value::Group(handle), (group.waypoints.len() - 1).into()]))
}

fn set(engine: &mut Engine, waypoint: &Array, name: &str, value: impl Into<Value>) -> Result<(), Halt> {
    let value = engine.vm.deep_copy(&value.into())?;
    if let Some(found) = find_mut(engine, waypoint)? {
        found.properties.set(name, value);
    }
    Ok(())
}

fn read(engine: &mut Engine, waypoint: &Array, name: &str, default: impl Into<Value>) -> Result<Value, Halt> {
    let value = find(engine, waypoint)?.and_then(|found| found.properties.get(name)).cloned();
    engine.vm.deep_copy(&value.unwrap_or_else(|| default.into()))
}
