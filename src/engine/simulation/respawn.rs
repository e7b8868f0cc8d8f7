//! A playable unit comes back as a new one, if `description.ext` says so. Its variables and handlers come along.

use super::Simulation;
use crate::engine::handlers::Raised;
use crate::engine::{Engine, Unit, Vector};
use crate::sqf::config::Config;
use crate::sqf::{Halt, Handle, Side, Value};

/// Missions wall their respawn points in, and our world has no walls.
const SHELTER_M: f32 = 60.0;
const MARKERS: [(Side, &str); 4] = [
    (Side::West, "respawn_west"),
    (Side::East, "respawn_east"),
    (Side::Resistance, "respawn_guerrila"),
    (Side::Civilian, "respawn_civilian"),
];

#[derive(Clone, Copy)]
enum Place {
    WhereItFell,
    Base,
}

impl Simulation {
    pub(super) fn respawn_the_due(&mut self, engine: &mut Engine) -> Result<(), Halt> {
        let config = &engine.setup.mission_config;
        let Some(place) = respawn_place(config) else { return Ok(()) };
        let delay_s = config.number(Config::ROOT, "respawnDelay").unwrap_or(0.0);
        let dead = engine
            .entities
            .objects()
            .filter(|(_, it)| !it.is_alive && it.unit.is_some_and(|unit| unit.is_playable || unit.is_player));
        let now = engine.clock.time();
        let mut due: Vec<Handle> = dead.map(|(handle, _)| handle).collect();
        due.retain(|&corpse| now - *self.died_at.entry(corpse).or_insert(now) >= delay_s.max(super::STEP_S));
        due.into_iter().try_for_each(|corpse| respawn(engine, corpse, place))
    }
}

/// The other kinds put a player into a seagull or another unit, which is not modelled.
fn respawn_place(config: &Config) -> Option<Place> {
    let word = config.text(Config::ROOT, "respawn").map(str::to_ascii_uppercase);
    match (config.number(Config::ROOT, "respawn"), word.as_deref()) {
        (Some(2.0), _) | (_, Some("INSTANT")) => Some(Place::WhereItFell),
        (Some(3.0), _) | (_, Some("BASE")) => Some(Place::Base),
        _ => None,
    }
}

fn respawn(engine: &mut Engine, corpse: Handle, place: Place) -> Result<(), Halt> {
    let Some(old) = engine.entities.object_mut(corpse) else { return Ok(()) };
    let Some(unit) = old.unit else { return Ok(()) };
    old.unit = Some(Unit { is_playable: false, ..unit });
    let class = old.class.clone();
    engine.here = old.owner;
    let Some(side) = engine.entities.group(unit.group).map(|group| group.side) else { return Ok(()) };
    let base = if let Place::Base = place { base_position(engine, side) } else { None };
    let position = base.or(engine.entities.position(corpse)).unwrap_or_default().on_ground();
    let new = engine.create_unit(unit.group, class, position)?;
    engine.leave_group(corpse);
    inherit(engine, corpse, new)?;
    if unit.is_player {
        engine.play_as(engine.here, new);
    }
    engine.raise(new, "respawn", Raised::WhereLocal, &[Value::Object(corpse)])?;
    engine.raise(new, "mprespawn", Raised::Everywhere, &[Value::Object(corpse)])
}

fn base_position(engine: &Engine, side: Side) -> Option<Vector> {
    let (_, name) = MARKERS.into_iter().find(|&(own, _)| own == side)?;
    [name, "respawn"].into_iter().find_map(|name| engine.marker_position(engine.here, name))
}

/// Whether it is a playable unit at a respawn point, where it neither shoots nor is shot.
pub(super) fn is_sheltered(engine: &Engine, unit: Handle) -> bool {
    let Some(object) = engine.entities.object(unit).filter(|it| it.unit.is_some_and(|unit| unit.is_playable)) else {
        return false;
    };
    let position = engine.entities.position(unit).unwrap_or_default().on_ground();
    let mut markers = MARKERS.into_iter().filter_map(|(_, name)| engine.marker_position(object.owner, name));
    markers.any(|marker| marker.distance(position) < SHELTER_M)
}

fn inherit(engine: &mut Engine, corpse: Handle, new: Handle) -> Result<(), Halt> {
    const KEPT_PROPERTIES: [&str; 5] = ["slot", "varname", "rank", "score", "skill"];
    let Some(old) = engine.entities.object(corpse) else { return Ok(()) };
    let variables = old.variables.clone();
    let handlers = old.handlers.clone();
    let properties = KEPT_PROPERTIES.map(|name| old.properties.get(name).cloned());
    let class = old.class.name.clone();
    let Some(object) = engine.object_mut(new) else { return Ok(()) };
    object.variables = variables;
    object.handlers = handlers;
    object.unit = object.unit.map(|unit| Unit { is_playable: true, ..unit });
    for (name, value) in KEPT_PROPERTIES.into_iter().zip(properties) {
        value.into_iter().for_each(|value| object.properties.provide(name, value));
    }
    engine.issue_gear(new, &class);
    engine.publish_name(new);
    Ok(())
}
