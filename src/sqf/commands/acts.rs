//! Commands that only act on what the world does not hold: the screen, the network, event handlers.
//! They do nothing here. Any command that would read such a thing back is unknown.

use super::operand::{Array, Object, Text, element};
use crate::sqf::vm::Value;

const MARKER_TEXTS_MAX: usize = 1_000;

commands! {
    "publicVariable" | "deleteMarker" | "deleteMarkerLocal" (_, _: Text) => ();
    "publicVariableClient" (_, _: f32, _: Text) => ();
    "hint" | "hintSilent" (_, _: Value) => ();
    "localize" | "parseText" (_, text: Text) => Value::Text(text);
    "processInitCommands" (_) => ();
    "setVehicleInit" | "removeAllEventHandlers" | "setFlagTexture" | "selectWeapon" (_, _: Object, _: Text) => ();
    "addEventHandler" (_, _: Object, _: Array) => 0.0;
    "setSkill" (_, _: Object, _: Value) => ();
    "createMarker" | "createMarkerLocal" (_, arguments: Array) => Value::Text(element(&arguments, 0)?);
    "setMarkerType" | "setMarkerTypeLocal" | "setMarkerColor" | "setMarkerColorLocal" | "setMarkerSize" | "setMarkerSizeLocal"
        (_, _: Text, _: Value) => ();
    "setMarkerText" | "setMarkerTextLocal" (vm, marker: Text, text: Text) => {
        if vm.scratch.marker_texts.len() < MARKER_TEXTS_MAX && marker.len() + text.len() < 1024 {
            vm.scratch.marker_texts.push((marker.to_string(), text.to_string()));
        }
    };
}
