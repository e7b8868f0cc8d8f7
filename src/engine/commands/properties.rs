//! State that a command reads of an object. A row gives the value of a world that does not say.

use super::operand::{Array, Man, Object, Team, Text, Vehicle, element};
use crate::engine::{Engine, EntityRef, Vector};
use crate::sqf::{Halt, Value};

const RANKS: [&str; 7] = ["PRIVATE", "CORPORAL", "SERGEANT", "LIEUTENANT", "CAPTAIN", "MAJOR", "COLONEL"];

commands! {
    Approximate "fuel" (e, vehicle: Vehicle) => e.read_property(vehicle.0, "fuel", 1.0)?;
    Exact "setFuel" (e, vehicle: Vehicle, fuel: f32) => e.set_property(vehicle.0, "fuel", fuel.clamp(0.0, 1.0))?;
    Exact "getDir" | "direction" (e, object: Object) => e.read_property(object.0, "dir", 0.0)?;
    Exact "setDir" (e, object: Object, degrees: f32) => e.set_property(object.0, "dir", degrees.rem_euclid(360.0))?;
    Approximate "vectorDir" (e, object: Object) => Vector::of_heading(e.read_number(object.0, "dir", 0.0)?);
    Approximate "setVectorDir" (e, object: Object, direction: Vector) => set_direction(e, object, direction)?;
    Approximate "vectorUp" (e, object: Object) => e.read_property(object.0, "up", Vector::new(0.0, 0.0, 1.0))?;
    Approximate "setVectorUp" (e, object: Object, up: Vector) => e.set_property(object.0, "up", up)?;
    Approximate "setVectorDirAndUp" (e, object: Object, vectors: Array) => {
        set_direction(e, object, element(&vectors, 0)?)?;
        e.set_property(object.0, "up", element::<Vector>(&vectors, 1)?)?
    };
    Approximate "velocity" (e, vehicle: Vehicle) => e.read_property(vehicle.0, "velocity", Vector::default())?;
    Approximate "setVelocity" (e, vehicle: Vehicle, parts: Array) => {
        let velocity = Vector::new(element(&parts, 0)?, element(&parts, 1)?, element(&parts, 2)?);
        e.set_property(vehicle.0, "velocity", velocity)?
    };
    Exact "locked" (e, vehicle: Vehicle) => e.read_property(vehicle.0, "locked", false)?;
    Exact "lock" (e, vehicle: Vehicle, is_locked: bool) => e.set_property(vehicle.0, "locked", is_locked)?;
    Approximate "setVehicleLock" (e, vehicle: Vehicle, state: Text) => e.set_property(vehicle.0, "locked", state.eq_ignore_ascii_case("LOCKED"))?;
    Exact "lockedDriver" (e, vehicle: Vehicle) => e.read_property(vehicle.0, "lockdriver", false)?;
    Exact "captive" (e, man: Man) => e.read_property(man.0, "captive", false)?;
    Exact "setCaptive" (e, man: Man, state: Value) => {
        let is_captive = if let Value::Number(number) = state { number != 0.0 } else { super::Operand::read(state)? };
        e.set_property(man.0, "captive", is_captive)?
    };
    Approximate "isEngineOn" (e, vehicle: Vehicle) => e.read_property(vehicle.0, "engineon", false)?;
    Exact "simulationEnabled" (e, object: Object) => e.read_property(object.0, "enablesimulation", true)?;
    Exact "inflamed" (e, object: Object) => e.read_property(object.0, "inflame", false)?;
    Exact "vehicleVarName" (e, object: Object) => e.read_property(object.0, "varname", "")?;
    Approximate "someAmmo" (e, vehicle: Vehicle) => e.read_property(vehicle.0, "someammo", true)?;
    Approximate "ammo" (e, object: Object, _: Text) => e.read_property(object.0, "ammo", 0.0)?;
    Approximate "currentMuzzle" (e, man: Man) => e.read_property(man.0, "muzzle", "")?;
    Approximate "currentMagazine" (e, object: Object) => e.read_property(object.0, "magazine", "")?;
    Approximate "animationState" (e, man: Man) => e.read_property(man.0, "animation", "")?;
    Approximate "assignedTarget" (e, object: Object) => e.read_property(object.0, "target", Value::NULL_OBJECT)?;
    Approximate "unitPos" (e, man: Man) => e.read_property(man.0, "unitpos", "Auto")?;
    Approximate "skill" (e, man: Man) => e.read_property(man.0, "skill", 0.5)?;
    Approximate "skill" (e, man: Man, kind: Text) => e.read_property(man.0, &format!("skill {}", kind.to_ascii_lowercase()), 0.5)?;
    Exact "setSkill" (e, man: Man, skill: Value) => match skill {
        Value::Array(pair) => {
            let name = format!("skill {}", element::<Text>(&pair, 0)?.to_ascii_lowercase());
            e.set_property(man.0, &name, element::<f32>(&pair, 1)?)?
        }
        skill => e.set_property(man.0, "skill", <f32 as super::Operand>::read(skill)?)?,
    };
    Exact "rank" (e, man: Man) => if e.entities.unit(man.0).is_some() { e.read_property(man.0, "rank", RANKS[0])? } else { "".into() };
    Exact "setRank" | "setUnitRank" (e, man: Man, rank: Text) => e.set_property(man.0, "rank", rank.to_ascii_uppercase())?;
    Exact "rankId" (e, man: Man) => {
        let properties = e.entities.properties(man.0.into());
        RANKS.iter().position(|rank| properties.is_some_and(|properties| properties.is("rank", rank))).unwrap_or(0)
    };
    Approximate "score" (e, man: Man) => e.read_property(man.0, "score", 0.0)?;
    Approximate "addScore" (e, man: Man, points: f32) => add(e, man, "score", points)?;
    Approximate "rating" (e, man: Man) => e.read_property(man.0, "rating", 0.0)?;
    Approximate "addRating" (e, man: Man, points: f32) => add(e, man, "rating", points)?;
    Exact "disableAI" (e, man: Man, part: Text) => e.set_property(man.0, &format!("ai {}", part.to_ascii_lowercase()), false)?;
    Exact "enableAI" (e, man: Man, part: Text) => e.set_property(man.0, &format!("ai {}", part.to_ascii_lowercase()), true)?;
    Exact "hideObject" (e, object: Object) => e.set_property(object.0, "hideobject", true)?;

    Exact "speedMode" (e, team: Team) => read_of_group(e, team, "speedmode", "NORMAL")?;
    Exact "setSpeedMode" (e, team: Team, mode: Text) => set_on_group(e, team, "speedmode", &mode)?;
    Exact "combatMode" (e, team: Team) => read_of_group(e, team, "combatmode", "YELLOW")?;
    Exact "setCombatMode" (e, team: Team, mode: Text) => set_on_group(e, team, "combatmode", &mode)?;
    Exact "formation" (e, team: Team) => read_of_group(e, team, "formation", "WEDGE")?;
    Exact "setFormation" (e, team: Team, formation: Text) => set_on_group(e, team, "formation", &formation)?;
}

fn set_direction(engine: &mut Engine, object: Object, direction: Vector) -> Result<(), Halt> {
    if direction.z != 0.0 {
        engine.set_property(
            object.0,
            "pitch",
            libm::atan2f(direction.z, direction.on_ground().length()).to_degrees(),
        )?;
    }
    engine.set_property(object.0, "dir", direction.heading())
}

fn add(engine: &mut Engine, man: Man, name: &str, points: f32) -> Result<(), Halt> {
    let total = engine.read_number(man.0, name, 0.0)? + points;
    engine.set_property(man.0, name, total)
}

fn read_of_group(engine: &mut Engine, team: Team, name: &str, default: &str) -> Result<Value, Halt> {
    match engine.entities.group_of(team.0) {
        Some(group) => engine.read_property(EntityRef::Group(group), name, default),
        None => Ok("ERROR".into()),
    }
}

pub(super) fn set_on_group(engine: &mut Engine, team: Team, name: &str, word: &str) -> Result<(), Halt> {
    match engine.entities.group_of(team.0) {
        Some(group) => engine.set_property(EntityRef::Group(group), name, word.to_ascii_uppercase()),
        None => Ok(()),
    }
}
