//! Markers. Each setter has a global form and a local one.

use super::operand::{Array, Place, Text, element};
use crate::engine::markers::Reach::{self, Everywhere, ThisMachine};
use crate::engine::{Engine, Vector};
use crate::sqf::{Halt, Value};

commands! {
    Exact "createMarker" (e, arguments: Array) => create(e, &arguments, Everywhere)?;
    Exact "createMarkerLocal" (e, arguments: Array) => create(e, &arguments, ThisMachine)?;
    Exact "deleteMarker" (e, name: Text) => e.delete_marker(&name, Everywhere)?;
    Exact "deleteMarkerLocal" (e, name: Text) => e.delete_marker(&name, ThisMachine)?;

    Exact "setMarkerPos" (e, name: Text, to: Place) => set_position(e, &name, to, Everywhere)?;
    Exact "setMarkerPosLocal" (e, name: Text, to: Place) => set_position(e, &name, to, ThisMachine)?;
    Exact "setMarkerText" (e, name: Text, text: Text) => e.set_marker(&name, "text", &text.into(), Everywhere)?;
    Exact "setMarkerTextLocal" (e, name: Text, text: Text) => e.set_marker(&name, "text", &text.into(), ThisMachine)?;
    Exact "setMarkerType" (e, name: Text, text: Text) => e.set_marker(&name, "type", &text.into(), Everywhere)?;
    Exact "setMarkerTypeLocal" (e, name: Text, text: Text) => e.set_marker(&name, "type", &text.into(), ThisMachine)?;
    Exact "setMarkerColor" (e, name: Text, text: Text) => e.set_marker(&name, "color", &text.into(), Everywhere)?;
    Exact "setMarkerColorLocal" (e, name: Text, text: Text) => e.set_marker(&name, "color", &text.into(), ThisMachine)?;
    Exact "setMarkerShape" (e, name: Text, text: Text) => e.set_marker(&name, "shape", &text.into(), Everywhere)?;
    Exact "setMarkerShapeLocal" (e, name: Text, text: Text) => e.set_marker(&name, "shape", &text.into(), ThisMachine)?;
    Exact "setMarkerBrush" (e, name: Text, text: Text) => e.set_marker(&name, "brush", &text.into(), Everywhere)?;
    Exact "setMarkerBrushLocal" (e, name: Text, text: Text) => e.set_marker(&name, "brush", &text.into(), ThisMachine)?;
    Exact "setMarkerSize" (e, name: Text, size: Array) => e.set_marker(&name, "size", &size.into(), Everywhere)?;
    Exact "setMarkerSizeLocal" (e, name: Text, size: Array) => e.set_marker(&name, "size", &size.into(), ThisMachine)?;
    Exact "setMarkerAlpha" (e, name: Text, alpha: f32) => e.set_marker(&name, "alpha", &alpha.into(), Everywhere)?;
    Exact "setMarkerAlphaLocal" (e, name: Text, alpha: f32) => e.set_marker(&name, "alpha", &alpha.into(), ThisMachine)?;
    Exact "setMarkerDir" (e, name: Text, degrees: f32) => e.set_marker(&name, "dir", &degrees.into(), Everywhere)?;
    Exact "setMarkerDirLocal" (e, name: Text, degrees: f32) => e.set_marker(&name, "dir", &degrees.into(), ThisMachine)?;

    Exact "getMarkerPos" | "markerPos" (e, name: Text) => e.read_marker(&name, "position", Vector::default().into())?;
    Exact "markerText" (e, name: Text) => e.read_marker(&name, "text", "".into())?;
    Exact "getMarkerType" | "markerType" (e, name: Text) => e.read_marker(&name, "type", "".into())?;
    Exact "getMarkerColor" | "markerColor" (e, name: Text) => {
        let exists = e.marker(e.here, &name).is_some_and(|marker| marker.exists == Some(true));
        e.read_marker(&name, "color", if exists { "Default" } else { "" }.into())?
    };
    Exact "markerShape" (e, name: Text) => e.read_marker(&name, "shape", "ICON".into())?;
    Exact "markerBrush" (e, name: Text) => e.read_marker(&name, "brush", "Solid".into())?;
    Exact "getMarkerSize" | "markerSize" (e, name: Text) => e.read_marker(&name, "size", Value::array([1.0, 1.0]))?;
    Exact "markerAlpha" (e, name: Text) => e.read_marker(&name, "alpha", 1.0.into())?;
    Exact "markerDir" (e, name: Text) => e.read_marker(&name, "dir", 0.0.into())?;
}

/// Gives the name, or an empty string if that is taken.
fn create(engine: &mut Engine, arguments: &Array, reach: Reach) -> Result<Value, Halt> {
    let name: Text = element(arguments, 0)?;
    let place = element(arguments, 1)?;
    if !engine.create_marker(&name, reach)? {
        return Ok("".into());
    }
    set_position(engine, &name, place, reach).map(|()| name.into())
}

fn set_position(engine: &mut Engine, name: &str, to: Place, reach: Reach) -> Result<(), Halt> {
    let position = engine.locate(to)?.unwrap_or_default().on_ground();
    engine.set_marker(name, "position", &position.into(), reach)
}
