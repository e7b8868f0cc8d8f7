//! Small edits across the command families: `diff` never calls a change the same, nor a rewrite different.

use crate::run::{Scratch, wasp};

const INIT: &str = r#"OnA = {diag_log "a"}; OnB = {diag_log "b"}; FN = compile preprocessFileLineNumbers "f.sqf";"#;
const SAME: i32 = 0;
const DIFFERS: i32 = 1;
const UNKNOWN: i32 = 3;

/// Runs every edit before it fails, so that all misses are seen at once.
#[track_caller]
fn expect(codes: &[i32], edits: &[(&str, &str)]) {
    let mut misses = Vec::new();
    for (old, new) in edits {
        let scratch = Scratch::new();
        for (folder, body) in [("old", old), ("new", new)] {
            scratch.write(&format!("{folder}/init.sqf"), INIT);
            scratch.write(&format!("{folder}/f.sqf"), body);
            scratch.write(&format!("{folder}/Init_Unit.sqf"), "diag_log _this;");
        }
        let [base, head, out] = ["old", "new", "out"].map(|name| scratch.path(name));
        let run = wasp(&["diff", &base, &head, "--runs", "1000", "--jobs", "1", "--out", &out]);
        if !codes.contains(&run.code) {
            misses.push(format!("{old}\n{new}\nexit {}\n{}{}", run.code, run.out, run.err));
        }
    }
    assert!(misses.is_empty(), "{} of {} missed:\n\n{}", misses.len(), edits.len(), misses.join("\n"));
}

#[test]
fn payloads_code_order_and_time_are_seen() {
    expect(
        &[DIFFERS],
        &[
            (r#"T_PTS = 5; publicVariable "T_PTS";"#, r#"publicVariable "T_PTS"; T_PTS = 5;"#),
            (r#"REQ = 1; publicVariableServer "REQ"; REQ = 0;"#, r#"REQ = 2; publicVariableServer "REQ"; REQ = 0;"#),
            (
                "(_this select 0) allowDamage false; (_this select 0) allowDamage true;",
                "(_this select 0) allowDamage true; (_this select 0) allowDamage false;",
            ),
            (
                r#"(_this select 0) addEventHandler ["Killed", OnA];"#,
                r#"(_this select 0) addEventHandler ["Killed", OnB];"#,
            ),
            (r#""A" addPublicVariableEventHandler OnA;"#, r#""B" addPublicVariableEventHandler OnA;"#),
            (r#""T72" createVehicle [1,2,0];"#, r#""T72" createVehicleLocal [1,2,0];"#),
            (
                r#"createMarker ["m",[0,0,0]]; "m" setMarkerText "x";"#,
                r#"createMarkerLocal ["m",[0,0,0]]; "m" setMarkerTextLocal "x";"#,
            ),
            (r#"[1] execVM "Init_Unit.sqf"; 1"#, r#"[2] execVM "Init_Unit.sqf"; 1"#),
            ("sleep 1; DONE = true;", "sleep 9; DONE = true;"),
        ],
    );
}

#[test]
fn what_rests_on_the_terrain_a_class_or_the_kind_of_server_is_never_the_same() {
    expect(
        &[DIFFERS, UNKNOWN],
        &[
            ("getPosATL (_this select 0)", "getPosASL (_this select 0)"),
            ("isServer", "isDedicated"),
            (
                r#"if ("Mi17_TK_EP1" isKindOf "Air") then {1} else {2}"#,
                r#"if ("Mi17_TK_EP1" isKindOf "Tank") then {1} else {2}"#,
            ),
            (r#""Some_Addon_Heli" isKindOf "Air""#, r#""Some_Addon_Heli" isKindOf "Tank""#),
            ("surfaceIsWater [1, 2]", "false"),
            ("_this setPosATL [1, 2, 3]", "_this setPosASL [1, 2, 3]"),
            ("isDedicated", "isServer && isMultiplayer"),
            ("local _this", "true"),
            (
                r#"getNumber (configFile >> "CfgVehicles" >> "T72" >> "armor")"#,
                r#"getNumber (configFile >> "CfgVehicles" >> "T72" >> "maxSpeed")"#,
            ),
            ("(_this select 0) knowsAbout (_this select 1)", "(_this select 1) knowsAbout (_this select 0)"),
            ("time", "diag_tickTime"),
            ("serverTime", "diag_tickTime"),
        ],
    );
}

#[test]
fn an_edit_that_changes_behaviour_is_never_the_same() {
    expect(
        &[DIFFERS, UNKNOWN],
        &[
            // The network.
            (r#"V = 1; publicVariable "V""#, r#"V = 1; publicVariableServer "V""#),
            (r#"V = 1; 3 publicVariableClient "V""#, r#"V = 1; 4 publicVariableClient "V""#),
            (
                r#"A = 1; B = 2; publicVariable "A"; publicVariable "B""#,
                r#"A = 1; B = 2; publicVariable "B"; publicVariable "A""#,
            ),
            (r#"_this setVariable ["v", 1, true]"#, r#"_this setVariable ["v", 1]"#),
            (
                r#"_this setVariable ["v", 1, true]; _this setVariable ["v", 2, true]"#,
                r#"_this setVariable ["v", 2, true]"#,
            ),
            (
                r#"_this setVehicleInit "this allowDamage false"; processInitCommands"#,
                r#"processInitCommands; _this setVehicleInit "this allowDamage false""#,
            ),
            // Code as a value.
            ("HOOK = OnA", "HOOK = OnB"),
            (r#"_this setVariable ["hook", {1}]"#, r#"_this setVariable ["hook", {2}]"#),
            (r#"_this addEventHandler ["Killed", OnA]"#, r#"_this addEventHandler ["Hit", OnA]"#),
            (r#"_this addMPEventHandler ["MPKilled", OnA]"#, r#"_this addMPEventHandler ["MPKilled", OnB]"#),
            (r#"onPlayerConnected "call OnA""#, r#"onPlayerConnected "call OnB""#),
            (r#"_this addAction ["Go", "f.sqf", [1]]"#, r#"_this addAction ["Go", "f.sqf", [2]]"#),
            // Time.
            ("sleep 2; deleteVehicle _this", "deleteVehicle _this; sleep 2"),
            ("[] spawn {sleep 3; READY = true}; 1", "[] spawn {sleep 4; READY = true}; 1"),
            ("BUSY = true; sleep 1; BUSY = false", "sleep 1; BUSY = false"),
            // Objects.
            ("_this setDir 90; _this setDir 180", "_this setDir 180; _this setDir 90"),
            ("_this setFuel 0.5", "_this setFuel 0.6"),
            ("_this lock true", "_this lock false"),
            ("_this setVelocity [0, 0, 1]", "_this setVelocity [0, 1, 0]"),
            (
                r#"createVehicle ["T72", [0, 0, 0], [], 0, "NONE"]; 1"#,
                r#"createVehicle ["T72", [0, 0, 0], [], 0, "FLY"]; 1"#,
            ),
            (r#""T72" createVehicle [0, 0, 0]; 1"#, r#""T90" createVehicle [0, 0, 0]; 1"#),
            // Units and gear.
            (
                r#"removeAllWeapons _this; _this addWeapon "M16A2""#,
                r#"_this addWeapon "M16A2"; removeAllWeapons _this"#,
            ),
            ("(_this select 0) moveInDriver (_this select 1)", "(_this select 0) moveInCargo (_this select 1)"),
            ("_this setCaptive true", "_this setCaptive false"),
            // Groups and waypoints.
            (r#"_this setCombatMode "RED""#, r#"_this setCombatMode "BLUE""#),
            (
                r#"(_this addWaypoint [[1, 2, 0], 0]) setWaypointType "MOVE""#,
                r#"(_this addWaypoint [[1, 2, 0], 50]) setWaypointType "MOVE""#,
            ),
            ("west setFriend [resistance, 0]", "resistance setFriend [west, 0]"),
            // Markers, triggers and the screen.
            (
                r#"createMarker ["m", [0, 0]]; "m" setMarkerColor "ColorRed""#,
                r#""m" setMarkerColor "ColorRed"; createMarker ["m", [0, 0]]; nil"#,
            ),
            (
                r#"(createTrigger ["EmptyDetector", [0, 0]]) setTriggerStatements ["this", "call OnA", ""]"#,
                r#"(createTrigger ["EmptyDetector", [0, 0]]) setTriggerStatements ["this", "call OnB", ""]"#,
            ),
            (r#"hint "a"; hint "b""#, r#"hint "b"; hint "a""#),
        ],
    );
}

#[test]
fn a_rewrite_that_changes_nothing_is_the_same() {
    expect(
        &[SAME],
        &[
            (
                r#""a" setMarkerColor "ColorRed"; "b" setMarkerColor "ColorBlue";"#,
                r#""b" setMarkerColor "ColorBlue"; "a" setMarkerColor "ColorRed";"#,
            ),
            ("A = 1; B = 2;", "B = 2; A = 1;"),
            ("_this setDir 90; _this setFuel 0.5;", "_this setFuel 0.5; _this setDir 90;"),
            (
                r#"_this allowDamage false; _this setCaptive true;"#,
                r#"_this setCaptive true; _this allowDamage false;"#,
            ),
            (
                r#"V = 2 + 3; publicVariable "V""#,
                r#"_name = "V"; missionNamespace setVariable [_name, 5]; publicVariable _name"#,
            ),
            (
                r#"_this addEventHandler ["Killed", {deleteVehicle (_this select 0)}]; 1"#,
                "_code = {\n  deleteVehicle ( _this SELECT 0 );\n};\n_this addEventHandler [\"Killed\", _code]; 1",
            ),
            ("sleep 2; DONE = true;", "_delay = 1 + 1; sleep _delay; DONE = true;"),
            ("_n = 0; {if (alive _x) then {_n = _n + 1}} forEach allUnits; _n", "{alive _x} count allUnits"),
            (r#""T72" createVehicle [1, 2, 0]; 1"#, r#"_class = "T" + "72"; _class createVehicle [1, 2, 0]; 1"#),
            (
                r#"_this setVariable ["a", 1]; _this setVariable ["b", 2];"#,
                r#"_this setVariable ["b", 2]; _this setVariable ["a", 1];"#,
            ),
            ("if (time > 5) then {1} else {2}", "if (time <= 5) exitWith {2}; 1"),
        ],
    );
}
