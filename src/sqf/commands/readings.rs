//! What the engine knows of an object or of the map, and the world keeps as a variable whose name starts with `@`.
//! A row gives the value of a world that does not say.

use super::objects::place;
use super::operand::{Array, Hull, Man, Object, Place, Text, element};
use crate::sqf::vm::value::Handle;
use crate::sqf::vm::{Halt, Value, Vm};
use crate::wasp::world::Side;

commands! {
    "fuel" (vm, hull: Hull) => vm.reading(hull.0, "@fuel", 1.0)?;
    "setFuel" (vm, hull: Hull, fuel: f32) => vm.set_reading(hull.0, "@fuel", fuel)?;
    "getDir" | "direction" (vm, object: Object) => vm.reading(object.0, "@dir", 0.0)?;
    "setDir" (vm, object: Object, degrees: f32) => vm.set_reading(object.0, "@dir", degrees)?;
    "velocity" (vm, hull: Hull) => vm.reading(hull.0, "@velocity", Value::array([0.0; 3]))?;
    "setVelocity" (vm, hull: Hull, velocity: Array) => {
        let parts: [f32; 3] = [element(&velocity, 0)?, element(&velocity, 1)?, element(&velocity, 2)?];
        vm.set_reading(hull.0, "@velocity", Value::array(parts))?
    };
    "locked" (vm, hull: Hull) => vm.reading(hull.0, "@locked", false)?;
    "lock" (vm, hull: Hull, is_locked: bool) => vm.set_reading(hull.0, "@locked", is_locked)?;
    "captive" (vm, man: Man) => vm.reading(man.0, "@captive", false)?;
    "someAmmo" (vm, hull: Hull) => vm.reading(hull.0, "@someammo", true)?;
    "ammo" (vm, object: Object, _: Text) => vm.reading(object.0, "@ammo", 0.0)?;
    "isEngineOn" (vm, hull: Hull) => vm.reading(hull.0, "@engineon", false)?;
    "stopped" (vm, man: Man) => vm.reading(man.0, "@stopped", false)?;
    "unitReady" (vm, man: Man) => vm.reading(man.0, "@ready", true)?;
    "currentCommand" (vm, man: Man) => vm.reading(man.0, "@command", "")?;
    "currentMuzzle" (vm, man: Man) => vm.reading(man.0, "@muzzle", "")?;
    "currentMagazine" (vm, object: Object) => vm.reading(object.0, "@magazine", "")?;
    "animationState" (vm, man: Man) => vm.reading(man.0, "@animation", "")?;
    "score" (vm, man: Man) => vm.reading(man.0, "@score", 0.0)?;
    "assignedTarget" (vm, object: Object) => vm.reading(object.0, "@target", Value::Object(Handle::NULL))?;
    "assignedVehicle" (vm, man: Man) => vm.reading(man.0, "@assignedvehicle", Value::Object(Handle::NULL))?;
    "emptyPositions" (vm, hull: Hull, seat: Text) => {
        let name: String = "@empty".chars().chain(seat.chars().take(16)).collect();
        vm.reading(hull.0, &name, 0.0)?
    };
    "netId" (vm, object: Object) => vm.thing(object.0).map_or(String::new(), |thing| thing.name().to_string());

    "daytime" (vm) => vm.map_reading("@daytime", 12.0)?;
    "sunOrMoon" (vm) => vm.map_reading("@sun", 1.0)?;
    "overcast" (vm) => vm.map_reading("@overcast", 0.0)?;
    "fog" (vm) => vm.map_reading("@fog", 0.0)?;
    "rain" (vm) => vm.map_reading("@rain", 0.0)?;
    "viewDistance" (vm) => vm.map_reading("@viewdistance", 1600.0)?;
    "missionName" (vm) => vm.map_reading("@missionname", "")?;
    "cursorTarget" (vm) => vm.map_reading("@cursortarget", Value::Object(Handle::NULL))?;
    "playerSide" (vm) => vm.player.and_then(|id| vm.world.unit(id)).map(|unit| vm.world.group_side(unit.group))
        .map_or(Value::Side(None), Value::from);
    "getFriend" (_, one: Option<Side>, other: Option<Side>) => {
        usize::from(one == other || [one, other].contains(&Some(Side::Civilian)))
    };
    "surfaceNormal" (_, _: Place) => Value::array([0.0, 0.0, 1.0]);
    "getTerrainHeightASL" (_, _: Array) => 0.0;
    "surfaceIsWater" (vm, at: Place) => is_water(vm, at)?;
    "isFlatEmpty" (vm, at: Place, _: Array) => {
        let pos = place(vm, at.0.clone())?;
        match (is_water(vm, at)?, vm.map_reading("@cluttered", false)?, pos) {
            (false, Value::Bool(false), Some(pos)) => Value::array([pos.x, pos.y, 0.0]),
            _ => Value::array([(); 0]),
        }
    };
}

/// The sea lies west of a straight shore.
fn is_water(vm: &mut Vm, at: Place) -> Result<bool, Halt> {
    let (Some(pos), Value::Number(shore)) = (place(vm, at.0)?, vm.map_reading("@shore", -1e6)?) else {
        return Ok(false);
    };
    let (east, shore) = vm.compared(pos.x, shore);
    Ok(east < shore)
}

fn or_default(stored: Option<Value>, default: Value) -> Value {
    stored.filter(|value| std::mem::discriminant(value) == std::mem::discriminant(&default)).unwrap_or(default)
}

impl Vm {
    /// A stored value of another type than the default counts as none. An array is the script's own copy.
    pub(super) fn reading(&mut self, of: Handle, name: &str, default: impl Into<Value>) -> Result<Value, Halt> {
        let Some(thing) = self.thing(of) else { return Ok(default.into()) };
        let value = or_default(self.read_variable(thing, name)?, default.into());
        self.note_read(Some(thing), name, &value);
        self.deep_copy(&value)
    }

    pub(super) fn set_reading(&mut self, of: Handle, name: &str, value: impl Into<Value>) -> Result<(), Halt> {
        self.thing(of).map_or(Ok(()), |thing| self.write_variable(thing, name, value.into(), false))
    }

    fn map_reading(&mut self, name: &str, default: impl Into<Value>) -> Result<Value, Halt> {
        let stored = self.world.vars.get(name).cloned().map(|value| self.import(&value));
        let value = or_default(stored, default.into());
        self.note_read(None, name, &value);
        Ok(value)
    }
}
