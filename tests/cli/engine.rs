//! What the engine's commands do, by the community wiki's account.

use crate::run::{Run, Scratch, wasp};

/// Two men of one group, and a car.
const CAST: &str = r#"_group = createGroup west;
    _one = _group createUnit ["US_Soldier_EP1", [0, 0, 0], [], 0, "NONE"];
    _other = _group createUnit ["US_Soldier_EP1", [0, 0, 0], [], 0, "NONE"];
    _car = "HMMWV_M2" createVehicle [0, 0, 0];"#;

fn run(code: &str, flags: &[&str]) -> Run {
    wasp(&[&["sqf", "run", "--scheduled", "-e", &format!("{CAST} {code}")], flags].concat())
}

#[track_caller]
fn all_give(cases: &[(&str, &str)]) {
    for (code, value) in cases {
        let run = run(code, &[]);
        assert_eq!((run.code, run.out.trim_end()), (0, *value), "{code}: {}", run.err);
    }
}

#[test]
fn a_deleted_object_never_comes_back() {
    all_give(&[
        (r#"deleteVehicle _car; sleep 1; "UAZ" createVehicle [0, 0, 0]; isNull _car"#, "true"),
        ("_empty = createGroup east; deleteGroup _empty; sleep 1; createGroup east; isNull _empty", "true"),
    ]);
}

#[test]
fn a_busy_script_is_interrupted_for_the_others() {
    all_give(&[("GO = false; [] spawn {sleep 0.2; GO = true}; while {!GO} do {}; 1", "1")]);
}

#[test]
fn handlers_run_and_are_numbered() {
    all_give(&[
        (r#"N = 0; _one addEventHandler ["Killed", {N = N + 1}]; _one setDamage 1; _one setDamage 1; sleep 1; N"#, "1"),
        (r#"[_car addEventHandler ["killed", {}], _car addEventHandler ["killed", {}]]"#, "[0,1]"),
        (
            r#"N = 0; _one addEventHandler ["Killed", {N = 1}]; _one removeEventHandler ["killed", 0]; _one setDamage 1; N"#,
            "0",
        ),
    ]);
}

#[test]
fn what_a_setter_writes_is_read_back() {
    all_give(&[
        ("_one moveInCargo _car; _other moveInDriver _car; driver _car == _other", "true"),
        ("_one moveInDriver _car; _car engineOn true; isEngineOn _car", "true"),
        ("setViewDistance 3000; viewDistance", "3000"),
        ("_car setVectorDir [1, 0, 0]; round getDir _car", "90"),
        ("_car setFuel 2; fuel _car", "1"),
        (
            r#"createMarker ["m", [1, 2]]; "m" setMarkerText "well"; [markerText "m", getMarkerPos "m"]"#,
            r#"["well",[1,2,0]]"#,
        ),
    ]);
}

#[test]
fn commands_give_their_documented_values() {
    all_give(&[
        (r#"typeName parseText "Town taken""#, r#""TEXT""#),
        (r#"_one moveInGunner _car; typeName (_car setWeaponReloadingTime [_one, "M2", 0])"#, r#""BOOL""#),
        (r#"createMarker ["m", [0, 0]]; createMarker ["m", [0, 0]]"#, r#""""#),
        ("typeName netId _group", r#""STRING""#),
        (r#"count ([0, 0, 0] nearEntities ["HMMWV_M2", 50])"#, "1"),
    ]);
}

#[test]
fn compile_reports_bad_syntax_though_the_code_is_never_called() {
    assert_eq!(run(r#"_later = compile "[1, 2"; "done""#, &[]).code, 1);
}

#[test]
fn a_class_has_its_real_parents_or_is_unknown() {
    all_give(&[
        (r#""M1A2_US_TUSK_MG_EP1" isKindOf "Tank""#, "true"),
        (r#"["Tracked_APC" isKindOf "Tank", "StaticATWeapon" isKindOf "StaticWeapon"]"#, "[true,true]"),
        (r#"["UH1Y" isKindOf "Air", "UH1Y" isKindOf "Car"]"#, "[true,false]"),
    ]);
    let unknown = run(r#""Zeppelin" isKindOf "Air""#, &[]);
    assert!(unknown.code == 3 && unknown.err.contains("Zeppelin"), "{unknown:?}");
}

#[test]
fn a_dump_of_classes_lies_over_the_table() {
    let scratch = Scratch::new();
    let dump = scratch.write("dump.hpp", "class CfgVehicles {class Plane; class Zeppelin: Plane {maxSpeed = 90;};};");
    let code = r#"["Zeppelin" isKindOf "Air", getNumber (configFile >> "CfgVehicles" >> "Zeppelin" >> "maxSpeed")]"#;
    assert_eq!(run(code, &["--config", &dump]).out, "[true,90]\n");
    run(code, &["--config", &scratch.write("bad.hpp", "class CfgVehicles {")]).is_refusal("bad.hpp");
}

#[test]
fn a_script_of_millions_of_statements_is_refused() {
    let scratch = Scratch::new();
    let run = wasp(&["sqf", "run", &scratch.write("huge.sqf", "_a=1+2;".repeat(4_000_000))]);
    assert!(run.code != 0 && run.err.contains("tokens"), "{run:?}");
}
