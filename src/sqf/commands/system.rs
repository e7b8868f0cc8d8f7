//! Constants, the clock, the machine and the log. Scripts run on a dedicated server at 50 frames a second.

use crate::sqf::vm::value::Handle;
use crate::sqf::vm::{Value, Vm};
use crate::wasp::world::{Machine, PLAYER, Side, UnitId};

commands! {
    "true" (_) => true;
    "false" (_) => false;
    "nil" (_) => ();
    "objNull" (_) => Value::Object(Handle::NULL);
    "grpNull" (_) => Value::Group(Handle::NULL);
    "missionNamespace" (_) => Value::MissionNamespace;
    "west" (_) => Side::West;
    "east" (_) => Side::East;
    "resistance" (_) => Side::Resistance;
    "civilian" (_) => Side::Civilian;
    "sideLogic" (_) => Side::Logic;
    "sideEnemy" (_) => Side::Enemy;
    "sideUnknown" (_) => Value::Side(None);

    "time" | "serverTime" | "diag_tickTime" (vm) => vm.world.time;
    "diag_frameNo" (vm) => vm.things.frame as usize;
    "diag_fps" | "diag_fpsMin" (_) => 50.0;
    "diag_log" (vm, value: Value) => {
        let line = vm.bare_text(&value)?;
        vm.write_log(line)?
    };
    "scoreSide" (_, _: Option<Side>) => 0.0;

    "isServer" | "isDedicated" (vm) => player(vm).is_none() && vm.machine == Machine::Server;
    "hasInterface" (vm) => player(vm).is_some();
    "isMultiplayer" (_) => true;
    "player" (vm) => {
        let player = player(vm);
        vm.object_value(player)
    };
    "worldName" (vm) => vm.world_name.as_str();
    "productVersion" (_) => Value::array([Value::from("ArmA 2 OA"), "ArmA2OA".into(), 164.0.into(), 144_629.0.into()]);
}

fn player(vm: &mut Vm) -> Option<UnitId> {
    vm.note_read(None, PLAYER, &Value::Nil);
    vm.player
}
