//! `soak --chaos` and `--mix`: each hardship shows a fault that a calm match hides, and the finding is shrunk to it.

use serde_json::Value;

use crate::run::wasp;
use crate::soaks::{Edit, Mission, findings, place};

/// Starts this code on the server, from line 15 of server/start.sqf.
const fn on_server(code: &'static str) -> Edit {
    ["server/start.sqf", "score.sqf\";", code]
}

const STARTS_FIRST: Edit = on_server("score.sqf\";\n[] spawn {OP_Rate = 2};\n[] spawn {diag_log OP_Rate};");
const LOSES_UPDATES: Edit = on_server(
    "score.sqf\"; OP_Funds = 0;\n[] spawn {while {true} do {sleep 1; OP_Funds = OP_Funds + 1}};\n\
     [] spawn {while {true} do {sleep 1; missionNamespace setVariable [\"OP_Funds\", 0]}};",
);
const IS_READY_EARLY: Edit = on_server(
    "score.sqf\";\n[] spawn {waitUntil {!isNil \"OP_Open\"}; diag_log OP_Price};\n[] spawn {sleep 2; OP_Open = true; OP_Price = 5};",
);
const CHECKS_THEN_USES: Edit = on_server(
    "score.sqf\";\n[] spawn {while {true} do {sleep 1; OP_Job = 1; {_x} count []; if (true) then {OP_Job + 1}}};\n\
     [] spawn {while {true} do {sleep 1; OP_Job = \"none\"}};",
);
const SENDS_LATE: [Edit; 2] = [
    on_server("score.sqf\";\n[] spawn {sleep 9; OP_Well setVariable [\"price\", 5, true]};"),
    [
        "headless/start.sqf",
        "OP_Hello =",
        "[] spawn {sleep 9.1; _price = OP_Well getVariable \"price\"; diag_log _price}; OP_Hello =",
    ],
];
const NEEDS_LONG_WAVES: Edit = on_server("score.sqf\";\nsleep 70; if (OP_WaveSeconds == 120) then {diag_log OP_Slow};");
const NEEDS_FRAMES: Edit =
    on_server("score.sqf\";\nsleep 1; _began = time; sleep 0.01; if (time - _began > 0.07) then {diag_log OP_Slow};");
const IS_NOT_KEPT: [Edit; 2] = [
    ["server/start.sqf", "OP_IsReady = true;", "OP_Bonus = 1; 3 publicVariableClient \"OP_Bonus\"; OP_IsReady = true;"],
    ["headless/start.sqf", "OP_Hello =", "diag_log OP_Bonus; OP_Hello ="],
];

fn related(finding: &Value) -> Vec<String> {
    finding["related"].as_array().unwrap().iter().map(place).collect()
}

fn value_with(mix: &str, code: &str) -> String {
    Mission::with(&[]).soak(&["--mix", mix, "--at", "1:30", "-e", code]).out
}

#[test]
fn the_sound_mission_stays_clean_under_chaos() {
    let run =
        Mission::with(&[]).soak(&["--chaos", "--seeds", "24", "--players", "2", "--minutes", "8", "--format", "json"]);
    assert_eq!((run.code, findings(&run)), (0, Vec::new()));
    let report = run.json();
    let mixes: Vec<&str> = report["matches"].as_array().unwrap().iter().map(|it| it["mix"].as_str().unwrap()).collect();
    for word in
        ["start-order", "slices=", "interrupts=", "lag=", "fps=", "stuck=", "hc-1=", "player-2=", "OP_WaveSeconds=120"]
    {
        let count = mixes.iter().filter(|mix| mix.contains(word)).count();
        assert!(count > 0 && count < mixes.len(), "{word} in {mixes:#?}");
    }
}

#[test]
fn a_lobby_value_that_runs_new_lines_is_drawn_more_often() {
    let times_drawn = |script: &str| {
        let mission = Mission::with(&[]);
        let parameters: String =
            (0..60).map(|it| format!("class P{it} {{values[] = {{0, 1}}; default = 0;}};")).collect();
        mission.scratch.write("outposts.Chernarus/description.ext", format!("class Params {{{parameters}}};"));
        mission.scratch.write("outposts.Chernarus/init.sqf", script);
        let run = mission.soak(&["--chaos", "--seeds", "64", "--minutes", "0.05", "--format", "json"]);
        run.out.matches("P41=1").count()
    };
    let with_code = times_drawn(&format!("if (paramsArray select 41 > 0) then {{\n{}}};", "1;\n".repeat(100)));
    let without = times_drawn("1;");
    assert!(without > 0 && with_code >= without + 3, "{with_code} against {without}");
}

#[test]
fn each_fault_is_found_and_shrunk_to_the_hardship_that_it_needs() {
    // The edits, the finding's place, the place of the other script, and the word that its rerun needs.
    let faults: [(&[Edit], &str, Option<&str>, &str); 7] = [
        (&[STARTS_FIRST], "server/start.sqf:16", Some("server/start.sqf:15"), "start-order"),
        (&[LOSES_UPDATES], "server/start.sqf:15", Some("server/start.sqf:16"), "interrupts="),
        (&[IS_READY_EARLY], "server/start.sqf:15", Some("server/start.sqf:16"), "interrupts="),
        (&SENDS_LATE, "headless/start.sqf:6", Some("server/start.sqf:15"), "lag="),
        (&[NEEDS_LONG_WAVES], "server/start.sqf:15", None, "OP_WaveSeconds=120"),
        (&[NEEDS_FRAMES], "server/start.sqf:15", None, "fps="),
        (&IS_NOT_KEPT, "headless/start.sqf:6", None, "hc-1="),
    ];
    for (edits, at, other_script, word) in faults {
        let mission = Mission::with(edits);
        assert_eq!(mission.soak(&["--minutes", "3"]).code, 0, "{word}");
        let all = findings(&mission.soak(&["--chaos", "--seeds", "16", "--minutes", "3", "--format", "json"]));
        let found = all.iter().find(|it| place(it) == at).unwrap_or_else(|| panic!("{word}: {all:#?}"));
        assert_eq!(related(found).last().map(String::as_str), other_script, "{found:#}");

        let flags: Vec<&str> = found["rerun"].as_str().unwrap().split_once("--seed").unwrap().1.split(' ').collect();
        let [_, seed, "--minutes", minutes @ ("1" | "2"), "--headless", "1", "--mix", mix] = flags[..] else {
            panic!("{found:#}")
        };
        assert!(mix.starts_with(word) && !mix.contains(','), "{found:#}");
        mission.soak(&["--seed", seed, "--minutes", minutes, "--mix", mix]).says(1, at);
    }
}

#[test]
fn an_error_after_a_short_slice_names_the_script_that_cut_in() {
    let mission = Mission::with(&[CHECKS_THEN_USES]);
    assert_eq!(mission.soak(&["--minutes", "3"]).code, 0);
    let run = mission.soak(&["--minutes", "3", "--mix", "slices=100"]);
    run.says(1, "a race: OP_Job is set from here on server, while the failing script was interrupted");
    run.says(1, "server/start.sqf:16");
}

#[test]
fn writes_that_lose_nothing_are_no_finding() {
    let careful = on_server(
        "score.sqf\"; OP_Funds = 0; OP_List = [];\n\
         for \"_i\" from 1 to 2 do {[] spawn {while {true} do {sleep 1; isNil {OP_Funds = OP_Funds + 1}; OP_Last = time;\n\
         _list = OP_List; _list set [0, time]; OP_List = _list}}};",
    );
    Mission::with(&[careful]).soak(&["--minutes", "3", "--mix", "interrupts=2"]).says(0, "0 warnings");
}

#[test]
fn a_fault_that_needs_no_hardship_has_a_calm_and_short_rerun() {
    let mission = Mission::with(&[on_server("score.sqf\";\nsleep 130; diag_log OP_Never;")]);
    let run = mission.soak(&["--chaos", "--seeds", "3", "--minutes", "6"]);
    run.says(1, "--minutes 3 --headless 1\n");
    mission.soak(&["--chaos", "--minutes", "6", "--shrink", "0"]).says(1, "--minutes 3 --headless 1 --mix");
}

#[test]
fn late_messages_keep_their_order() {
    let counting = on_server(
        "score.sqf\";\nsleep 5; for \"_i\" from 1 to 200 do {OP_Well setVariable [\"n\", _i, true]; OP_N = _i; publicVariable \"OP_N\"; sleep 0.05};",
    );
    let listening = [
        "headless/start.sqf",
        "OP_Hello =",
        "OP_Heard = 0; \"OP_N\" addPublicVariableEventHandler {OP_Heard = OP_Heard + 1; \
         diag_log ([\"wrong\", \"right\"] select (OP_N == OP_Heard && OP_N == OP_Well getVariable \"n\"))}; OP_Hello =",
    ];
    let mission = Mission::with(&[counting, listening]);
    mission.soak(&["--minutes", "1", "--mix", "lag=2000,fps=12"]);
    assert_eq!(mission.log(1, "hc-1").matches("\"right\"").count(), 200);
}

#[test]
fn scripts_see_the_mix() {
    assert_eq!(value_with("fps=12", "[diag_fps, diag_frameNo]"), "[12,1140]\n");
    assert_eq!(value_with("op_waveseconds=120", "paramsArray select 0"), "120\n");
    let players = "{isPlayer _x} count allUnits";
    assert_eq!(
        ["hc-1=1:00", "hc-1=2:00", "hc-1=0:00-1:00", "hc-1=0-30s+1m"].map(|mix| value_with(mix, players)),
        ["1\n", "0\n", "0\n", "1\n"]
    );
}

#[test]
fn a_mix_that_the_game_cannot_have_is_refused() {
    let mission = Mission::with(&[]);
    for (mix, cause) in [
        ("fps=0", "from 1 to 50"),
        ("lagg=5", "neither a hardship nor a lobby parameter"),
        ("lag", "whole number"),
        ("lag=1,lag=2", "earlier word"),
        ("hc-2=1:00", "--headless 1"),
        ("player-0=1:00", "--players 0"),
        ("hc-1=2:00-1:00", "must rise"),
        ("hc-1=soon", "match time"),
        ("OP_WaveSeconds=7", "offers only 60, 120"),
    ] {
        mission.soak(&["--mix", mix]).is_refusal(cause);
    }
}

#[test]
fn chaos_gives_the_same_bytes_whatever_the_jobs() {
    let mission = Mission::with(&[LOSES_UPDATES, SENDS_LATE[1]]);
    let play = |jobs| {
        (mission.soak(&["--chaos", "--seeds", "12", "--minutes", "2", "--jobs", jobs]), mission.log(12, "server"))
    };
    assert_eq!(play("1"), play("5"));
}

#[test]
fn shards_share_the_seeds_out_and_merge_joins_them() {
    let mission = Mission::with(&[NEEDS_LONG_WAVES]);
    let folder = mission.scratch.path("outposts.Chernarus");
    let outs = ["1", "2", "3"].map(|name| mission.scratch.path(name));
    let mut seeds = Vec::new();
    for (shard, out) in ["1/3", "2/3", "3/3"].into_iter().zip(&outs) {
        let flags =
            ["--seed", "5", "--seeds", "2", "--minutes", "2", "--mix", "OP_WaveSeconds=120", "--format", "json"];
        let run = wasp(&[&["soak", &folder, "--shard", shard, "--out", out], &flags[..]].concat());
        assert_eq!(std::fs::read_to_string(format!("{out}/soak.json")).unwrap(), run.out);
        seeds.push(Value::from_iter(run.json()["matches"].as_array().unwrap().iter().map(|it| it["seed"].clone())));
    }
    assert_eq!(Value::from(seeds), serde_json::json!([[5], [6], []]));
    let joined = mission.scratch.path("joined");
    wasp(&["merge", &outs[0], &outs[1], &outs[2], "--out", &joined]).says(1, "OP_Slow");
}

#[test]
fn accepted_findings_add_up_and_only_others_fail() {
    let mission = Mission::with(&[NEEDS_LONG_WAVES, SENDS_LATE[1]]);
    let baseline = mission.scratch.path("baseline.json");
    let soak = |flags: &[&str]| mission.soak(&[&["--minutes", "2", "--baseline", &baseline], flags].concat());
    soak(&[]).is_refusal("baseline.json");
    soak(&["--accept"]).says(0, "1 more accepted");
    soak(&["--mix", "OP_WaveSeconds=120"]).says(1, "1 error, 0 warnings, 0 unknown; 1 more accepted");
    soak(&["--mix", "OP_WaveSeconds=120,hc-1=5:00", "--accept"]);
    soak(&["--mix", "OP_WaveSeconds=120"]).says(0, "2 more accepted");
}

#[test]
fn code_at_a_moment_comes_with_what_the_match_has_found() {
    let crowded =
        r#"sleep 60; diag_log "GCSTAT|v1|reaped=0|emptyFound=0|west=144|east=0|guer=0|untW=0|untE=0|untG=0|t=1";"#;
    let run = Mission::with(&[["server/score.sqf", "sleep 60;", crowded]]).soak(&["--at", "2:30", "-e", "1 + 1"]);
    assert!(run.code == 0 && run.out == "2\n" && run.err.contains("at-cap"), "{run:?}");
}
