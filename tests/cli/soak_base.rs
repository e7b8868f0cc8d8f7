//! `soak --base`: where two builds first differ, and which findings are new.

use crate::run::Run;
use crate::soaks::{Edit, Mission, findings, place};

/// Chance decides where a wave starts, so an edit that shifts a stream shows at once.
const WITH_CHANCE: Edit =
    ["common/send_wave.sqf", "_start set [0,", "_start set [1, (_start select 1) + random 9]; _start set [0,"];
/// Two scripts share a variable, so that there is something to interrupt.
const WITH_SHARING: Edit = ["common/sweep.sqf", "sleep 30;", "sleep 30; OP_Fallen = west; diag_log time;"];
const OLD_FAULT: Edit = ["server/score.sqf", "while", "[] spawn {diag_log OP_Old};\nwhile"];

/// A constant, a lobby parameter, a function, a handler, a script that ends at once, and much code that does not run.
const FEATURE: [Edit; 5] = [
    ["description.ext", "default = 1000;", "default = 1000;}; class OP_Drones {values[] = {0, 1}; default = 0;"],
    ["init.sqf", "OP_fnc_sendWave =", "OP_Drones = 0; OP_fnc_drone = compile \"random 9\";\nOP_fnc_sendWave ="],
    [
        "server/start.sqf",
        "OP_IsReady = true;",
        "\"OP_Drone\" addPublicVariableEventHandler {diag_log 1};\n[] spawn {if (OP_Drones == 0) exitWith {}; diag_log 1};\nOP_IsReady = true;",
    ],
    [
        "common/send_wave.sqf",
        "_group = createGroup",
        "if (OP_Drones > 0 && random 9 > 1) then {\"Barrels\" createVehicle [random 9, 0, 0]};\nfor \"_i\" from 1 to 10 do {_i};\n_group = createGroup",
    ],
    [
        "server/waves.sqf",
        "OP_Wave = OP_Wave + 1;",
        "for \"_i\" from 1 to 40000 do {OP_Drones > 0}; OP_Wave = OP_Wave + 1;",
    ],
];

fn against(base: &[Edit], further: &[Edit], flags: &[&str]) -> Run {
    let old = Mission::with(base);
    let folder = old.scratch.path("outposts.Chernarus");
    Mission::with(&[base, further].concat()).soak(&[&["--base", &folder, "--minutes", "4"], flags].concat())
}

#[test]
fn a_file_whose_edits_never_ran_is_named() {
    let edit = ["player/travel.sqf", "lbCurSel 101;", "lbCurSel 101; diag_log 1;"];
    against(&[], &[edit], &["--identical"]).says(0, "These matches ran no edited line of player/travel.sqf.");
    assert!(!against(&[], &FEATURE, &[]).out.contains("no edited line"));
}

#[test]
fn a_feature_that_is_off_changes_nothing_and_one_that_is_on_does() {
    let base = [WITH_CHANCE, WITH_SHARING, OLD_FAULT];
    let off = against(&base, &FEATURE, &["--identical"]);
    off.says(0, "No difference from the base");
    off.says(0, "1 more in the base too");
    against(&base, &FEATURE, &["--identical", "--chaos", "--seeds", "10"]).says(0, "No difference from the base");
    let on = against(&base, &FEATURE, &["--set", "OP_Drones=1", "--seeds", "2"]);
    on.says(0, "<Barrels #");
    on.says(0, "beyond logs and notices");
}

#[test]
fn neither_a_copys_name_nor_a_hidden_action_is_a_difference() {
    let naming = ["server/score.sqf", "while", "diag_log missionName; while"];
    let action = [
        "init.sqf",
        "OP_fnc_sendWave =",
        "player addAction ['Drone', 'init.sqf', 0, 1, true, true, '', 'false'];\nOP_fnc_sendWave =",
    ];
    let base = Mission::with(&[naming]);
    let renamed = base.scratch.path("earlier.Chernarus");
    std::fs::rename(base.scratch.path("outposts.Chernarus"), &renamed).unwrap();
    let run =
        Mission::with(&[naming, action]).soak(&["--base", &renamed, "--players", "1", "--minutes", "2", "--identical"]);
    run.says(0, "No difference");
}

#[test]
fn a_line_of_the_log_is_a_difference_but_not_in_play() {
    let logging = ["server/waves.sqf", "OP_Wave = 0;", "OP_Wave = 0; diag_log \"drones are off\";"];
    let run = against(&[], &[logging], &[]);
    for words in ["server/waves.sqf:2", "on server: logs drones are off", "but only in logs and notices"] {
        run.says(0, words);
    }
    against(&[], &[logging], &["--identical"]).says(1, "first differ");
}

#[test]
fn the_first_difference_is_an_event_of_any_kind() {
    for (edit, side, at, words) in [
        (["server/waves.sqf", "OP_Wave = 0;", "OP_Wave = 7;"], "mission", "server/waves.sqf:6", "[\"op_wave\",8]"),
        (["server/start.sqf", "publicVariable \"OP_IsReady\";", ""], "base", "server/start.sqf:12", "op_isready"),
        (["server/start.sqf", "FlagCarrier", "Barrels"], "mission", "server/start.sqf:10", "Barrels"),
        (["server/score.sqf", "sleep 60;", "sleep 60; OP_Banner setDir 5;"], "mission", "server/score.sqf:2", "dir 5"),
        (
            ["server/score.sqf", "sleep 60;", "sleep 60; createMarker [\"m\", [0, 0]];"],
            "mission",
            "server/score.sqf:2",
            "marker m",
        ),
        (["common/sweep.sqf", "deleteGroup _x", ""], "base", "common/sweep.sqf:4", "is deleted"),
    ] {
        let report = against(&[], &[edit], &["--format", "json"]).json();
        let event = &report["matches"][0]["difference"][side];
        assert!(place(event) == at && event["text"].as_str().unwrap().contains(words), "{:#}", report["matches"]);
    }
}

#[test]
fn only_a_new_finding_fails_and_it_says_why_it_is_new() {
    let reshuffle = ["server/start.sqf", "FlagCarrier", "Barrels"];
    let reader = [
        "server/score.sqf",
        "sleep 60;",
        "sleep 60; diag_log OP_Banner; 1 / ((OP_Well getVariable \"spread\") - 100);",
    ];
    let narrower = ["mission.sqm", "150]", "100]"];
    let typo = ["server/score.sqf", "sleep 60;", "sleep 60; diag_log OP_Typo;"];
    for (edits, reason) in [
        (&[typo][..], "the base played the same match up to there"),
        (&[reshuffle, typo], "server/score.sqf:3 is new or edited"),
        (&[["server/start.sqf", "OP_Banner = \"FlagCarrier\"", "\"Barrels\""]], "took out a use of its variable"),
        (&[narrower], "it came in 6 of 6 matches, and in none of the base's"),
    ] {
        let run = against(&[OLD_FAULT, reader], edits, &[]);
        run.says(1, reason);
        run.says(1, "1 error, 0 warnings, 0 unknown; 1 more in the base too");
    }
}

#[test]
fn an_old_fault_that_the_base_missed_by_chance_does_not_fail() {
    // The edit draws once more from the stream, as any change of the match can.
    let rare = [
        "server/score.sqf",
        "sleep 60;",
        "sleep 60; if (time < 90 && {call OP_fnc_roll < OP_Odds}) then {\ndiag_log OP_Old};",
    ];
    let dice = ["init.sqf", "OP_fnc_sendWave =", "OP_Odds = 0.3; OP_fnc_roll = {random 1};\nOP_fnc_sendWave ="];
    let reshuffle =
        ["server/start.sqf", "FlagCarrier\"", "Barrels\" createVehicle [call OP_fnc_roll, 0, 0]; \"FlagCarrier\""];
    let missed_by_base = |odds: &str| {
        let old = Mission::with(&[rare, dice]);
        let new = Mission::with(&[rare, dice, reshuffle]);
        let seeds = (1..200).map(|seed| seed.to_string());
        let mut flags = seeds
            .map(|seed| ["--minutes".to_owned(), "1.1".into(), "--set".into(), odds.into(), "--seed".into(), seed]);
        let flags = flags.find(|flags| {
            let flags = flags.each_ref().map(String::as_str);
            new.soak(&flags).code == 1 && old.soak(&flags).code == 0
        });
        let flags = flags.unwrap();
        let base = old.scratch.path("outposts.Chernarus");
        new.soak(&[&flags.each_ref().map(String::as_str)[..], &["--base", &base]].concat())
    };
    missed_by_base("OP_Odds=0.5").says(0, "1 more in the base too");
    missed_by_base("OP_Odds=0.05").says(3, "may be an old fault that the base missed by chance");
}

#[test]
fn what_a_mended_file_lets_run_is_of_unknown_age() {
    let broken = ["server/start.sqf", "OP_Losses = [0, 0];", "OP_Losses = [0, 0;"];
    let mended = [broken[0], broken[2], broken[1]];
    against(&[OLD_FAULT, broken], &[mended], &[]).says(3, "some of the base could not be loaded");
}

#[test]
fn a_long_wait_is_shown_if_its_line_is_new() {
    let old = ["server/score.sqf", "while", "[] spawn {waitUntil {time > 9000}};\nwhile"];
    let new = ["server/waves.sqf", "OP_Wave = 0;", "OP_Wave = 0; [] spawn {waitUntil {count allUnits > 9000}};"];
    let (base, mission) = (Mission::with(&[old]), Mission::with(&[old, new]));
    let run = mission.soak(&["--base", &base.scratch.path("outposts.Chernarus"), "--minutes", "6", "--format", "json"]);
    assert_eq!(findings(&run).iter().map(place).collect::<Vec<_>>(), ["server/waves.sqf:2"]);
}

#[test]
fn the_base_can_be_a_revision() {
    let mission = Mission::with(&[OLD_FAULT]);
    mission.scratch.commit();
    mission.scratch.write("outposts.Chernarus/common/sweep.sqf", "diag_log OP_New;");
    let folder = mission.scratch.path("outposts.Chernarus");
    for base in ["HEAD", &format!("{folder}@HEAD")] {
        let run = mission.soak(&["--base", base, "--minutes", "1", "--format", "json"]);
        assert_eq!(findings(&run).iter().map(place).collect::<Vec<_>>(), ["common/sweep.sqf:1"]);
    }
    mission.soak(&["--base", "no-such-branch"]).is_refusal("no-such-branch is no folder or file, and no revision");
}

#[test]
fn a_mission_that_cannot_be_loaded_is_no_pass_though_the_base_is_as_broken() {
    against(&[["description.ext", "default = 60;", "default[] = {60;"]], &[], &[]).says(1, "description.ext:");
}
