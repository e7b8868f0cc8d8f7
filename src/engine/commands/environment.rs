//! The date, the weather, the terrain and who is whose friend. A row gives the value of a world that does not say.

use super::operand::{Array, Object, Place, Text, element};
use crate::engine::{Engine, Vector};
use crate::sqf::{Halt, Side, Value};

/// Where the sea ends unless the world says: far west of any map.
const NO_SHORE: f32 = -1e6;

commands! {
    Approximate "daytime" (e) => daytime(e)?;
    Approximate "date" (e) => {
        let minutes = libm::floorf(daytime(e)? * 60.0 + 1e-3);
        let Value::Array(day) = e.read_environment("day", Value::array([2010.0, 6.0, 1.0]))? else { return Ok(Value::Nil) };
        Value::array(day.items().iter().cloned().chain([libm::floorf(minutes / 60.0).into(), (minutes % 60.0).into()]))
    };
    Approximate "setDate" (e, date: Array) => {
        let day: [f32; 3] = [element(&date, 0)?, element(&date, 1)?, element(&date, 2)?];
        e.set_date(day, element::<f32>(&date, 3)? + element::<f32>(&date, 4)? / 60.0)?
    };
    Exact "dateToNumber" (_, date: Array) => part_of_year(&date)?;
    Approximate "skipTime" (e, hours: f32) => {
        let later = daytime(e)? + hours;
        set_daytime(e, later)?
    };
    Approximate "sunOrMoon" (e) => e.read_environment("sun", 1.0)?;
    Approximate "overcast" (e) => e.read_environment("overcast", 0.0)?;
    Approximate "setOvercast" (e, seconds: f32, overcast: f32) => set_weather(e, "overcast", seconds, overcast)?;
    Approximate "fog" (e) => e.read_environment("fog", 0.0)?;
    Approximate "setFog" (e, seconds: f32, fog: f32) => set_weather(e, "fog", seconds, fog)?;
    Approximate "rain" (e) => e.read_environment("rain", 0.0)?;
    Approximate "setRain" (e, seconds: f32, rain: f32) => set_weather(e, "rain", seconds, rain)?;
    Approximate "viewDistance" (e) => e.read_environment("viewdistance", 1600.0)?;
    Approximate "setViewDistance" (e, metres: f32) => e.set_environment("viewdistance", metres)?;
    Approximate "cursorTarget" (e) => e.read_environment("cursortarget", Value::NULL_OBJECT)?;
    Approximate "difficultyEnabled" (e, name: Text) => e.read_environment(&format!("difficulty {}", name.trim().to_ascii_lowercase()), false)?;

    Approximate "getFriend" (e, one: Side, other: Side) => e.friendliness(one, other);
    Exact "setFriend" (e, one: Side, arguments: Array) => {
        e.set_environment(&friend_key(one, element(&arguments, 0)?), element::<f32>(&arguments, 1)?)?
    };

    Approximate "surfaceNormal" (_, _: Place) => Vector::new(0.0, 0.0, 1.0);
    Approximate "surfaceIsWater" (e, at: Place) => is_water(e, at)?;
    Approximate "isFlatEmpty" (e, at: Place, _: Array) => {
        let position = e.locate(Place(at.0.clone()))?;
        match (is_water(e, at)?, e.read_environment("cluttered", false)?, position) {
            (false, Value::Bool(false), Some(position)) => position.on_ground().into(),
            _ => Value::empty_array(),
        }
    };
    Approximate "mapGridPosition" (e, at: Place) => {
        let position = e.locate(at)?.unwrap_or_default();
        format!("{:03}{:03}", (position.x / 100.0) as u32 % 1000, (position.y / 100.0) as u32 % 1000)
    };
    Stub "findEmptyPosition" (e, at: Place, _: Array) => e.locate(at)?.unwrap_or_default().on_ground();
    Stub "boundingBox" (_, _: Object) => Value::array([Vector::new(-2.0, -3.0, -1.0), Vector::new(2.0, 3.0, 1.0)]);
    Stub "boundingCenter" (_, _: Object) => Vector::default();
    Stub "sizeOf" (_, _: Text) => 6.0;
    Stub "selectionPosition" (_, _: Object, _: Text) => Vector::default();
    Stub "weaponDirection" (e, object: Object, _: Text) => Vector::of_heading(e.read_number(object.0, "dir", 0.0)?);
    Stub "eyePos" | "aimPos" (e, object: Object) => e.entities.position(object.0).unwrap_or_default() + Vector::new(0.0, 0.0, 1.5);
    Stub "expectedDestination" (e, object: Object) => {
        Value::array([e.entities.position(object.0).unwrap_or_default().into(), "DoNotPlan".into(), Value::from(false)])
    };
}

/// It stands still until a script or the editor has set the date.
fn daytime(engine: &mut Engine) -> Result<f32, Halt> {
    let hours = engine.environment_number("daytime", 12.0)?;
    let since_s = engine.environment.number("daytime set at").map_or(0.0, |then| engine.clock.time() - then);
    Ok((hours + since_s / 3600.0).rem_euclid(24.0))
}

/// A year counts 365 days, so the last day of a leap year gives more than 1.
fn part_of_year(date: &Array) -> Result<f32, Halt> {
    const MONTH_DAYS: [f32; 12] = [31.0, 28.0, 31.0, 30.0, 31.0, 30.0, 31.0, 31.0, 30.0, 31.0, 30.0, 31.0];
    let [year, month, day, hour, minute] = [0, 1, 2, 3, 4].map(|index| element::<f32>(date, index));
    let months_past = (month? - 1.0) as usize;
    let leap_day = f32::from(year? % 4.0 == 0.0 && months_past >= 2);
    let days = MONTH_DAYS.iter().take(months_past).sum::<f32>() + leap_day + day? - 1.0;
    Ok((days + (hour? + minute? / 60.0) / 24.0) / 365.0)
}

fn set_daytime(engine: &mut Engine, hours: f32) -> Result<(), Halt> {
    engine.environment.provide("daytime set at", engine.clock.time().into());
    engine.set_environment("daytime", hours.rem_euclid(24.0))
}

/// The weather changes at once.
fn set_weather(engine: &mut Engine, name: &str, seconds: f32, value: f32) -> Result<(), Halt> {
    engine.set_environment(&format!("seconds for the change of {name}"), seconds)?;
    engine.set_environment(name, value.clamp(0.0, 1.0))
}

fn friend_key(one: Side, other: Side) -> String {
    format!("friendship of {one} for {other}").to_ascii_lowercase()
}

/// The sea lies west of a straight shore, and wherever the engine's coast says.
fn is_water(engine: &mut Engine, at: Place) -> Result<bool, Halt> {
    let Some(position) = engine.locate(at)? else { return Ok(false) };
    let shore = engine.environment_number("shore", NO_SHORE)?;
    Ok(engine.compare(position.x, shore, f32::lt) || engine.coast.is_sea(position))
}

impl Engine {
    pub fn set_date(&mut self, day: [f32; 3], hours: f32) -> Result<(), Halt> {
        self.set_environment("day", Value::array(day))?;
        set_daytime(self, hours)
    }

    /// Below 0.6 the first side attacks the second.
    pub fn friendliness(&self, one: Side, other: Side) -> f32 {
        let is_peaceful = one == other || [one, other].contains(&Side::Civilian);
        self.environment.number(&friend_key(one, other)).unwrap_or(f32::from(is_peaceful))
    }
}
