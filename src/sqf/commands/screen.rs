//! Acts that also give something back: markers, event handlers and localised text.

use super::operand::{Array, Object, Text, element};
use crate::sqf::vm::Value;

const MARKER_TEXTS_MAX: usize = 1_000;

commands! {
    "localize" | "parseText" (_, text: Text) => Value::Text(text);
    "addEventHandler" (vm, object: Object, handler: Array) => {
        vm.act(Some(&Value::Object(object.0)), "addEventHandler", Some(&handler.into())).map(|()| 0.0)?
    };
    "addAction" (vm, object: Object, action: Array) => {
        vm.act(Some(&Value::Object(object.0)), "addAction", Some(&action.into())).map(|()| 0.0)?
    };
    "createMarker" | "createMarkerLocal" (vm, arguments: Array) => {
        let name = element(&arguments, 0)?;
        vm.act(None, "createMarker", Some(&arguments.into())).map(|()| Value::Text(name))?
    };
    "setMarkerText" | "setMarkerTextLocal" (vm, marker: Text, text: Text) => {
        if vm.scratch.marker_texts.len() < MARKER_TEXTS_MAX && marker.len() + text.len() < 1024 {
            vm.scratch.marker_texts.push((marker.to_string(), text.to_string()));
        }
        vm.act(Some(&Value::Text(marker)), "setMarkerText", Some(&Value::Text(text)))?
    };
}
