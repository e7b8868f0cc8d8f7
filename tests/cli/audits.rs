//! `audit`, on the toy mission.

use crate::missions::{TOY, toy_copy};
use crate::run::{Run, Scratch, wasp};

fn audit(mission: &str, scratch: &Scratch, flags: &[&str]) -> Run {
    wasp(&[&["audit", mission, "--runs", "300", "--out", &scratch.path("out")], flags].concat())
}

fn state(mission: &str, scratch: &Scratch, quirk: &str) -> String {
    let report = audit(mission, scratch, &["--format", "json"]).json();
    report["quirks"].as_array().unwrap().iter().find(|it| it["name"] == quirk).unwrap()["state"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn a_quirk_is_present_fixed_changed_or_removed() {
    let scratch = Scratch::new();
    for (floor, expected) in [("1 max", "present"), ("0 max", "fixed"), ("7 max", "changed")] {
        assert_eq!(state(&toy_copy(&scratch, "m", ["1 max", floor]), &scratch, "campless-counts-one"), expected);
    }
    assert_eq!(state(TOY, &scratch, "shuffle-upper-bound"), "removed");
    assert_eq!(state(TOY, &scratch, "retire-fears-civilians"), "model-only");
}

#[test]
fn an_error_is_reported_where_the_script_is_to_blame() {
    let scratch = Scratch::new();
    let errors = |body: &str| {
        let report =
            audit(&toy_copy(&scratch, "m", ["ceil (_metres / 10)", body]), &scratch, &["--format", "json"]).json();
        let findings = report["findings"].as_array().unwrap().iter();
        findings.filter(|it| it["file"] == "Common\\Functions\\toll.sqf").cloned().collect::<Vec<_>>()
    };
    for (body, remedy) in [
        ("if (_metres > 500) then {_fee = 1}; _fee", "Give _fee a value"),
        ("TOY_C_RAGNE", "No script sets TOY_C_RAGNE"),
        ("alive _rider == true", "cannot compare Booleans"),
        ("1 2", "Fix the syntax"),
    ] {
        let found = errors(body);
        assert!(
            found.len() == 1 && found[0]["line"] == 7 && found[0]["remedy"].as_str().unwrap().contains(remedy),
            "{body}: {found:?}"
        );
        let replay = found[0]["replay"].as_str().unwrap();
        wasp(&["audit", &scratch.path("m"), "--rerun", replay]).says(1, "toll.sqf:7");
        wasp(&["audit", TOY, "--rerun", replay]).says(0, "Gone: error in");
    }
    assert_eq!(errors("_fee = _rider getVariable \"toy_fee\"; _fee + 1"), Vec::<serde_json::Value>::new());
}

#[test]
fn a_quirks_rerun_shows_it_until_it_is_fixed() {
    let scratch = Scratch::new();
    let report = audit(TOY, &scratch, &["--format", "json"]).json();
    let findings = report["findings"].as_array().unwrap();
    let finding = findings.iter().find(|it| it["id"] == "quirk campless-counts-one").unwrap();
    let replay = finding["replay"].as_str().unwrap();
    assert!(finding["rerun"].as_str().unwrap().starts_with("wasp-replay audit tests/mission --rerun "));
    let rerun = |floor| wasp(&["audit", &toy_copy(&scratch, "m", ["1 max", floor]), "--rerun", replay]);
    rerun("1 max").says(1, "Still there: quirk campless-counts-one");
    rerun("0 max").says(0, "Gone: quirk campless-counts-one");
    rerun("7 max").says(3, "neither what the quirk does");
    wasp(&["audit", TOY, "--rerun", "replays/example.rpt"]).is_refusal("example.rpt");
}

#[test]
fn a_remedy_warns_only_of_the_faults_that_the_mission_has() {
    let scratch = Scratch::new();
    let warns = |mission: &str| audit(mission, &scratch, &[]).out.contains("Alone, that exposes campless-counts-one");
    assert!(warns(TOY));
    let fixed = toy_copy(&scratch, "m", ["1 max", "0 max"]);
    audit(&fixed, &scratch, &[]).says(1, "null-camp-counts: A deleted camp");
    assert!(!warns(&fixed));
}

#[test]
fn a_quirk_points_at_a_file_that_the_mission_has() {
    let scratch = Scratch::new();
    let compiled = "WFBE_CO_FNC_GetUnitsPerSide = {\n\n_return = [[]];\n_return};\nTOY_FNC_Twice";
    let report = audit(&toy_copy(&scratch, "m", ["TOY_FNC_Twice", compiled]), &scratch, &["--format", "json"]).json();
    let findings = report["findings"].as_array().unwrap();
    let leak = findings.iter().find(|it| it["id"] == "quirk leaked-locals").unwrap();
    assert!(leak["file"] == "Common\\Functions\\registers.sqf" && leak["line"] == 3, "{leak}");
}

#[test]
fn a_baseline_lets_only_new_findings_fail() {
    let scratch = Scratch::new();
    let baseline = scratch.path("baseline.json");
    audit(TOY, &scratch, &["--baseline", &baseline]).is_refusal("baseline.json");
    audit(TOY, &scratch, &[]).says(1, "[quirk]: campless-counts-one");
    audit(TOY, &scratch, &["--baseline", &baseline, "--accept"]).says(0, "0 new findings");
    audit(&toy_copy(&scratch, "m", ["1 max", "\n\n1 max"]), &scratch, &["--baseline", &baseline])
        .says(0, "0 new findings");
    audit(&toy_copy(&scratch, "m", ["/ 10", "/ _tenth"]), &scratch, &["--baseline", &baseline])
        .says(1, "1 new finding,");
    audit(TOY, &scratch, &["--baseline", "tests/frozen/baseline-v1.json"]).says(1, "1 accepted");
    audit(TOY, &scratch, &["--baseline", &scratch.write("b.json", r#"{"version":2}"#)]).is_refusal("version 2");
}

#[test]
fn a_maps_copy_that_behaves_differently_is_shown() {
    let repository = Scratch::new();
    toy_copy(&repository, "Missions/toy.chernarus", ["", ""]);
    toy_copy(&repository, "Missions_Other/toy.takistan", ["/ 10", "/ 20"]);
    toy_copy(&repository, "Missions_Other/toy.zargabad", ["What a trip", "What a ride"]);
    let run = audit(&repository.path(""), &Scratch::new(), &[]);
    run.says(1, "toy.takistan: 1 of 1 function with other code differ");
    run.says(1, "toy.zargabad: 0 of 0");
}

#[test]
fn the_commands_that_a_mission_lacks_are_counted() {
    let scratch = Scratch::new();
    let run = wasp(&["sqf", "commands", &toy_copy(&scratch, "m", ["ceil (", "sliderSpeed ("])]);
    run.says(0, "2 of 3 files in Common/Functions");
    run.says(0, "sliderspeed");
}

#[test]
fn a_sound_mission_has_no_finding() {
    let missions: [&[(&str, &str)]; 5] = [
        &[
            ("init.sqf", r#"WESTStock = 5; GetStock = compile preprocessFile "stock.sqf"; "WEST" call GetStock;"#),
            ("stock.sqf", r#"call compile format ["%1Stock", _this]"#),
        ],
        &[
            ("init.sqf", r#"[] execVM "set.sqf"; GetStock = compile preprocessFile "stock.sqf";"#),
            ("set.sqf", r#"{call compile format ["%1Stock = 5", _x]} forEach [west, east]"#),
            ("stock.sqf", "WESTStock + 1"),
        ],
        &[
            (
                "description.ext",
                r#"class CfgFunctions {class toy {class money {class twice {file = "twice.sqf";};};};};"#,
            ),
            ("twice.sqf", "2 * (_this select 0)"),
            ("init.sqf", r#"[] execVM "pay.sqf";"#),
            ("pay.sqf", "toy_total = [3] call toy_fnc_twice;"),
        ],
        &[
            (
                "Common/Functions/Common_GetLiveUnits.sqf",
                "_t = call StartClock; _l = []; {if (alive _x) then {_l = _l + [_x]}} forEach _this; _l",
            ),
            (
                "init.sqf",
                r#"[] execVM "clock.sqf"; GetLiveUnits = compile preprocessFile "Common\Functions\Common_GetLiveUnits.sqf";"#,
            ),
            ("clock.sqf", "StartClock = {0};"),
        ],
        &[
            ("Client/Init/Init_Client.sqf", "FreeSlots = {SLOTS - count allUnits};"),
            ("client.sqf", "#define SLOTS 12\n#include \"Client\\Init\\Init_Client.sqf\"\n"),
            ("init.sqf", r#"if (!isDedicated) then {[] execVM "client.sqf"};"#),
        ],
    ];
    for files in missions {
        let scratch = Scratch::new();
        for (path, text) in files {
            scratch.write(&format!("m/{path}"), text);
        }
        audit(&scratch.path("m"), &scratch, &[]).says(0, "0 new findings");
    }
}
