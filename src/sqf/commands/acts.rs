//! Commands that only act on what the world does not hold: orders to the AI, the screen, the network.
//! Each is recorded with its operands. A command that would read such a thing back is unknown.

use super::Command;
use super::operand::{Array, Hull, Man, Object, Operand, Team, Text};
use crate::sqf::vm::Value;

/// A row is the operands' types, then the commands that take those.
macro_rules! acts {
    ($($operands:tt $($name:literal)+;)*) => {
        pub const TABLE: &[(&[&str], Command)] = &[$($((&[$name], acts!(@row $name $operands))),+),*];
    };
    (@row $name:literal ()) => {
        Command::Nular(|vm| vm.act(None, $name, None).map(Value::from))
    };
    (@row $name:literal ($right:ty)) => {
        Command::Unary(<$right>::SORT, |vm, right| {
            <$right>::read(right.clone())?;
            vm.act(None, $name, Some(&right)).map(Value::from)
        })
    };
    (@row $name:literal ($left:ty, $right:ty)) => {
        Command::Binary([<$left>::SORT, <$right>::SORT], |vm, left, right| {
            <$left>::read(left.clone()).and(<$right>::read(right.clone()))?;
            vm.act(Some(&left), $name, Some(&right)).map(Value::from)
        })
    };
}

acts! {
    () "processInitCommands" "saveProfileNamespace" "disableSerialization";
    (Text) "publicVariable" "deleteMarker" "deleteMarkerLocal" "systemChat" "scriptName";
    (Value) "hint" "hintSilent" "playSound" "debugLog" "doStop" "titleText" "cutText" "cutRsc" "titleCut" "setDate";
    (Array) "ctrlSetText" "ctrlShow" "ctrlEnable";
    (f32) "setViewDistance" "setTerrainGrid";
    (Man) "unassignVehicle" "reload" "removeAllItems" "removeBackpack";
    (Hull) "clearWeaponCargo" "clearMagazineCargo" "clearWeaponCargoGlobal" "clearMagazineCargoGlobal"
        "clearBackpackCargoGlobal" "detach" "hideObject";
    (f32, Value) "publicVariableClient" "cutText" "cutRsc";
    (Object, Text) "setVehicleInit" "removeAllEventHandlers" "setFlagTexture" "vehicleChat" "switchMove" "playMove";
    (Man, Text) "selectWeapon" "setUnitPos" "disableAI" "enableAI" "addBackpack" "sideChat" "groupChat";
    (Hull, Text) "land";
    (Team, Text) "setSpeedMode" "setCombatMode" "setFormation";
    (Object, bool) "allowDamage" "enableSimulation" "hideObject" "inflame";
    (Hull, bool) "lockDriver" "allowCrewInImmobile" "engineOn";
    (Hull, f32) "flyInHeight" "setVehicleAmmo" "setAmmoCargo" "setFuelCargo" "setRepairCargo";
    (Man, f32) "forceSpeed" "setUnitRecoilCoefficient";
    (Object, f32) "setDropInterval" "removeAction";
    (Team, f32) "allowFleeing";
    (Team, Object) "addVehicle";
    (Man, Hull) "assignAsCargo" "assignAsDriver" "assignAsGunner" "assignAsCommander";
    (Object, Array) "removeEventHandler" "setParticleRandom" "setParticleParams" "setHit" "attachTo" "action"
        "setVectorDirAndUp" "setVectorUp" "setVectorDir" "setWeaponReloadingTime" "setObjectTexture";
    (Hull, Array) "addMagazineTurret" "removeMagazineTurret" "addWeaponTurret" "removeWeaponTurret" "loadMagazine"
        "addMagazineCargoGlobal" "addWeaponCargoGlobal" "addBackpackCargoGlobal" "addMagazineCargo" "addWeaponCargo";
    (Object, Value) "setSkill" "say" "fire";
    (Array, bool) "orderGetIn" "allowGetIn";
    (Value, Array) "doMove";
    (Team, Array) "move";
    (Value, Object) "doFollow" "doTarget" "doFire";
    (Value, Value) "doWatch" "commandChat";
    (Array, Text) "setWaypointType" "setWaypointBehaviour" "setWaypointCombatMode" "setWaypointFormation"
        "setWaypointSpeed";
    (Array, f32) "setWaypointCompletionRadius";
    (Array, Array) "setWaypointStatements" "setWaypointTimeout";
    (Text, Text) "setMarkerType" "setMarkerTypeLocal" "setMarkerColor" "setMarkerColorLocal" "setMarkerShape"
        "setMarkerShapeLocal" "setMarkerBrush" "setMarkerBrushLocal";
    (Text, Array) "setMarkerSize" "setMarkerSizeLocal" "setMarkerPos" "setMarkerPosLocal";
    (Text, f32) "setMarkerAlpha" "setMarkerAlphaLocal" "setMarkerDir" "setMarkerDirLocal";
}
