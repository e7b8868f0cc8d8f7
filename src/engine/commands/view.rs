//! The rest of what a player sees: the map, cameras, effects and tasks.

use super::network::code_of;
use super::operand::{Array, Man, Object, Operand, Place, Text, element};
use crate::engine::interface::{CAMERA_TARGET, Press, Screen};
use crate::engine::{Engine, EventKind, Vector};
use crate::sqf::signatures::Type;
use crate::sqf::{Halt, Handle, Value};

/// The player looks at the ground this far ahead.
const GAZE_M: f32 = 20.0;

commands! {
    // Of a screen of 16 to 9, with the usual size of the interface.
    Approximate "safeZoneX" | "safeZoneXAbs" (_) => -0.452_381;
    Approximate "safeZoneY" (_) => -0.214_286;
    Approximate "safeZoneW" | "safeZoneWAbs" (_) => 1.904_762;
    Approximate "safeZoneH" (_) => 1.428_571;
    Approximate "shownCompass" | "shownGPS" | "shownMap" | "shownPad" | "shownRadio" | "shownWatch" (_) => true;
    Approximate "mapAnimDone" (_) => true;
    Approximate "visibleMap" (e) => e.screen().is_map_open || matches!(e.read_environment("mapopen", false)?, Value::Bool(true));
    Approximate "openMap" (e, wish: Value) => {
        let is_open = if let Value::Array(pair) = wish { element(&pair, 0)? } else { bool::read(wish)? };
        set(e, "openMap", is_open, |screen| &mut screen.is_map_open).map(|()| is_open)?
    };
    Approximate "disableUserInput" (e, is_disabled: bool) => set(e, "disableUserInput", is_disabled, |screen| &mut screen.is_input_disabled)?;
    Approximate "startLoadingScreen" (e, arguments: Array) => {
        e.screen_mut().is_loading = true;
        e.record(EventKind::Setting, "startLoadingScreen", || [None, Some(arguments.into())])?
    };
    Approximate "endLoadingScreen" (e) => {
        e.screen_mut().is_loading = false;
        e.record(EventKind::Setting, "endLoadingScreen", || [None, None])?
    };
    Approximate "onMapSingleClick" (e, handler: Value) => {
        e.record(EventKind::Setting, "onMapSingleClick", || [None, Some(handler.clone())])?;
        e.screen_mut().on_map_click = Some(code_of(e, handler)?)
    };
    Approximate "onEachFrame" (e, handler: Value) => {
        e.record(EventKind::Setting, "onEachFrame", || [None, Some(handler.clone())])?;
        e.screen_mut().on_each_frame = Some(code_of(e, handler)?)
    };

    Approximate "actionKeys" (_, action: Text) => Value::array([Press::key_of_action(&action) as f32]);
    // The game gives a name in quotes. Which one depends on the player's keyboard.
    Approximate "keyName" | "actionKeysNames" (_, _: Value) => "\"Key\"";
    Approximate "commandingMenu" (e) => e.screen().commanding_menu.as_str();
    Approximate "showCommandingMenu" (e, name: Text) => {
        e.screen_mut().commanding_menu = (&**name).into();
        e.record(EventKind::Setting, "showCommandingMenu", || [None, Some(name.into())])?
    };
    Stub "groupIconsVisible" (_) => Value::array([false, false]);

    Approximate "cameraOn" (e) => {
        let player = e.machine(e.here).player;
        Value::Object(e.entities.object(player).and_then(|it| it.vehicle()).unwrap_or(player))
    };
    Approximate "cameraView" (e) => e.read_environment("cameraview", "INTERNAL")?;
    Approximate "camCreate" (e, class: Text, at: Place) => {
        let class = e.class(&class)?;
        let handle = e.create_vehicle(class, e.destination(at)?)?;
        if let Some(camera) = e.object_mut(handle) {
            camera.is_private = true;
            camera.is_listed = false;
        }
        Value::Object(handle)
    };
    Approximate "cameraEffect" (e, camera: Object, effect: Array) => {
        e.record(EventKind::Action, "cameraEffect", || [Some(Value::Object(camera.0)), Some(effect.clone().into())])?;
        let is_on = !element::<Text>(&effect, 0)?.eq_ignore_ascii_case("terminate");
        e.screen_mut().camera = is_on.then_some(camera.0);
        e.screen_mut().pointed_at = None
    };
    Approximate "camSetTarget" | "camPrepareTarget" (e, camera: Object, target: Value) => {
        e.record(EventKind::Action, "camSetTarget", || [Some(Value::Object(camera.0)), Some(target.clone())])?;
        let followed = if let Value::Object(_) = target { target } else { Vector::read(target).map(|_| Value::NULL_OBJECT)? };
        e.entities.object_mut(camera.0).into_iter().for_each(|it| it.properties.provide(CAMERA_TARGET, followed.clone()))
    };
    Approximate "camTarget" (e, camera: Object) => e.read_property(camera.0, CAMERA_TARGET, Value::NULL_OBJECT)?;
    Approximate "camDestroy" (e, camera: Object) => {
        e.record(EventKind::Action, "camDestroy", || [None, Some(Value::Object(camera.0))])?;
        e.delete_object(camera.0)?
    };
    Approximate "camSetPos" | "camPreparePos" (e, camera: Object, to: Vector) => {
        e.record(EventKind::Action, "camSetPos", || [Some(Value::Object(camera.0)), Some(to.into())])?;
        if to.is_finite() && e.entities.unit(camera.0).is_none() {
            e.entities.move_to(camera.0, to);
        }
    };
    Approximate "camCommit" | "camCommitPrepared" (e, camera: Object, seconds: f32) => {
        e.record(EventKind::Action, "camCommit", || [Some(Value::Object(camera.0)), Some(seconds.into())])?;
        let ends_at = e.clock.time() + seconds;
        e.entities.object_mut(camera.0).into_iter().for_each(|it| it.properties.provide("arrives at", ends_at.into()))
    };
    Approximate "camCommitted" (e, camera: Object) => e.read_number(camera.0, "arrives at", 0.0)? <= e.clock.time();
    Approximate "preloadCamera" (_, _: Array) => true;
    // Every point of the screen shows what the player looks at.
    Approximate "screenToWorld" (e, _: Array) => {
        let player = e.machine(e.here).player;
        let ahead = Vector::of_heading(e.read_number(player, "dir", 0.0)?) * GAZE_M;
        e.screen().pointed_at.unwrap_or((e.entities.position(player).unwrap_or_default() + ahead).on_ground())
    };
    Stub "worldToScreen" (_, _: Array) => Value::array([0.5, 0.5]);
    Stub "eyeDirection" (e, man: Man) => Vector::of_heading(e.read_number(man.0, "dir", 0.0)?);
    Stub "wind" (_) => Vector::default();

    Approximate "ppEffectCreate" (e, arguments: Array) => {
        e.record(EventKind::Setting, "ppEffectCreate", || [None, Some(arguments.into())])?;
        e.screen_mut().next_serial() as f32
    };
    Approximate "createDiarySubject" (e, man: Man, arguments: Array) => {
        e.record(EventKind::Action, "createDiarySubject", || [Some(Value::Object(man.0)), Some(arguments.into())])?;
        e.screen_mut().next_serial() as f32
    };
    Approximate "createDiaryRecord" (e, man: Man, arguments: Array) => {
        e.record(EventKind::Action, "createDiaryRecord", || [Some(Value::Object(man.0)), Some(arguments.into())])?;
        Value::Null(Type::DiaryRecord)
    };
    Approximate "teamSwitchEnabled" (e) => e.read_environment("teamswitch", false)?;
    Approximate "enableTeamSwitch" (e, is_enabled: bool) => e.set_environment("teamswitch", is_enabled)?;
    Approximate "createSimpleTask" (e, man: Man, arguments: Array) => {
        e.record(EventKind::Action, "createSimpleTask", || [Some(Value::Object(man.0)), Some(arguments.into())])?;
        Value::Widget(Type::Task, Handle { index: 0, generation: e.screen_mut().next_serial() })
    };
}

fn set(engine: &mut Engine, command: &str, is_on: bool, flag: fn(&mut Screen) -> &mut bool) -> Result<(), Halt> {
    *flag(engine.screen_mut()) = is_on;
    engine.record(EventKind::Setting, command, || [None, Some(is_on.into())])
}
