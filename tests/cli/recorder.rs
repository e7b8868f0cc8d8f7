//! The recorder: its edits, its lines, and the check of predictions against them.

use serde_json::{Value, json};
use std::collections::BTreeMap;

use crate::run::{Run, Scratch, files_in, read, verdict, wasp, wasp_fed};

/// Recorded in the interpreter from the mission at `f8a76de3`, with the probe.
const RECORDING: &str = "tests/frozen/recording-v1.rpt";
const MATCH: &str = "replays/simulated/seed-1.jsonl";
const INIT_FILE: &str = "Common/Init/Init_Common.sqf";
const COLLECTOR_FILE: &str = "Server/FSM/server_groupsGC.sqf";

/// A toy with WASP's names and rules of its own.
const INIT: &str = r#"WFBE_C_RESPAWN_CAMPS_RANGE = 400; // commonInitComplete = true;
ownCamps = {
    private "_own"; _own = [];
    {if ((_x getVariable "sideID") in [[west, east, resistance] find (_this select 1)]) then {_own = _own + [_x]}} forEach ((_this select 0) getVariable "camps");
    _own
};
GetFriendlyCamps = ownCamps;
GetTotalCamps = {count (_this getVariable "camps")};
GetTotalCampsOnSide = {count (_this call GetFriendlyCamps)};
WFBE_CO_FNC_GetTotalCamps = GetTotalCamps;
WFBE_CO_FNC_GetTotalCampsOnSide = GetTotalCampsOnSide;
GetRespawnThreeway = {[]};
GetRespawnCamps = {
    private "_spots"; _spots = [];
    {if (_x distance (_this select 0) < WFBE_C_RESPAWN_CAMPS_RANGE) then {_spots = _spots + ([_x, _this select 1] call GetFriendlyCamps)}} forEach towns;
    _spots
};
commonInitComplete = true;
"#;
const COLLECTOR: &str = r#"while {true} do {
    sleep 60; // "sleep 60;"
    _swept = {if (count units _x == 0) then {deleteGroup _x; true} else {false}} count allGroups;
    {if (count units _x == 1) then {_x setVariable ["wfbe_basegc_at", time]}} forEach allGroups;
    diag_log format ["GCSTAT|v1|reaped=%1|emptyFound=%1|west=%2|east=0|guer=0|untW=0|untE=0|untG=0|t=%3|why=;", _swept, count allGroups, time / 60];
};
"#;

pub fn toy_mission(scratch: &Scratch) -> String {
    scratch.write("toy/init.sqf", "execVM 'Common\\Init\\Init_Common.sqf';");
    scratch.write(&format!("toy/{INIT_FILE}"), INIT);
    scratch.write(&format!("toy/{COLLECTOR_FILE}"), COLLECTOR);
    scratch.write("toy/mission.sqm", crate::maps::SQM);
    scratch.path("toy")
}

fn bytes_in(folder: &str) -> BTreeMap<String, Vec<u8>> {
    files_in(folder).into_iter().map(|path| (path.clone(), std::fs::read(path).unwrap())).collect()
}

/// The RPT of a replay, played through the mission with the recorder.
fn record(scratch: &Scratch, mission: &str, replay: &str, flags: &[&str]) -> (Run, String) {
    let output = scratch.path("recorded.rpt");
    let run = wasp(
        &[&["recorder", "simulate", mission, "--from", replay, "-o", &output, "--format", "json"], flags].concat(),
    );
    assert_eq!(run.code, 0, "{run:?}");
    (run, read(&output))
}

fn recording(log: &str, flags: &[&str]) -> Value {
    verdict(log, flags)["matches"][0]["recording"].take()
}

fn all_agree(count: u64) -> Value {
    json!({ "agreed": count, "missed": 0, "undecided": 0, "unknown": 0 })
}

#[test]
fn installing_keeps_encoding_and_lines_and_removing_restores_the_bytes() {
    let scratch = Scratch::new();
    let mission = toy_mission(&scratch);
    let windows = [b"// \xC2\xFB\xE1\xEE\xF0\r\n", INIT.trim_end().replace('\n', "\r\n").as_bytes()].concat();
    let init = scratch.write(&format!("toy/{INIT_FILE}"), &windows);
    let original = bytes_in(&mission);
    wasp(&["recorder", "install", &mission, "--dry-run"]).says(0, "edit Server\\FSM\\server_groupsGC.sqf:2");
    assert!(bytes_in(&mission) == original);

    wasp(&["recorder", "install", &mission]).says(0, "Init_Common.sqf:19");
    let installed = bytes_in(&mission);
    let line_ends = |bytes: &[u8]| bytes.iter().filter(|byte| b"\r\n".contains(byte)).copied().collect::<Vec<u8>>();
    assert!(original.iter().all(|(path, bytes)| line_ends(bytes) == line_ends(&installed[path])));
    assert!(installed[&init].starts_with(&windows[..100]) && installed.len() == original.len() + 1);
    wasp(&["recorder", "install", &mission]).says(0, "installed already");
    assert!(bytes_in(&mission) == installed);

    wasp(&["recorder", "install", &mission, "--probe"]).says(0, "add wasp_probe.sqf");
    wasp(&["sqf", "check", &mission]).says(0, "5 files checked: 0 errors, 0 warnings");
    wasp(&["recorder", "remove", &mission]).says(0, "removed");
    assert!(bytes_in(&mission) == original);
}

#[test]
fn a_mission_that_cannot_take_a_hook_is_left_alone() {
    for (path, text, cause) in [
        (COLLECTOR_FILE, COLLECTOR.replacen("sleep 60;", "sleep 60 * 2;", 1), "there is no `sleep 60;`"),
        (COLLECTOR_FILE, COLLECTOR.replace("diag_log", "// diag_log"), "there is no `diag_log` of GCSTAT"),
        (INIT_FILE, INIT.repeat(2), "more than once"),
        (INIT_FILE, format!("/*<wasprec>*/ {INIT}"), "line 1 has /*<wasprec>*/ without"),
        ("wasp_recorder.sqf", "hint 'mine'".into(), "a file of its own"),
    ] {
        let scratch = Scratch::new();
        let mission = toy_mission(&scratch);
        scratch.write(&format!("toy/{path}"), text);
        let before = bytes_in(&mission);
        wasp(&["recorder", "install", &mission]).is_refusal(cause);
        assert!(bytes_in(&mission) == before);
    }
}

#[test]
fn the_loop_closes_on_a_missions_own_scripts() {
    let scratch = Scratch::new();
    let mission = toy_mission(&scratch);
    let (run, log) = record(&scratch, &mission, MATCH, &[]);
    assert_eq!(run.json()["difference"], Value::Null);
    assert!(log.lines().all(|line| line.len() < 900) && !log.contains("west-player") && !log.contains("'simulated'"));

    // The installed recorder must not show in the mission's own answers.
    wasp(&["recorder", "install", &mission]).says(0, "installed");
    let report = verdict(&log, &["--with", &mission, "--against", &mission]);
    let found = &report["matches"][0];
    assert_eq!((&found["origin"], &found["unknown"]), (&json!("simulated"), &json!([])));
    assert_eq!(found["recording"]["passes"], all_agree(30));
    assert_eq!(found["recording"]["calls"], all_agree(found["calls_compared"].as_u64().unwrap() - 30));
    assert!(found["calls_compared"].as_u64() > Some(60) && found["recording"]["deaths"] == 62);
    // The toy is not WASP, and the model of WASP must notice.
    assert_eq!(recording(&log, &[])["passes"]["missed"], 30);
}

#[test]
fn a_recorder_that_changed_the_match_would_be_found_out() {
    let scratch = Scratch::new();
    let mission = toy_mission(&scratch);
    scratch.write(&format!("toy/{COLLECTOR_FILE}"), COLLECTOR.replace("_x == 1", "_x == 1 && isNil 'WASPREC_lines'"));
    let output = scratch.path("a.rpt");
    wasp(&["recorder", "simulate", &mission, "--from", MATCH, "-o", &output]).says(1, "CHANGED THE MATCH: by 1:00");
    wasp(&["recorder", "simulate", &mission, "--from", &output, "-o", &output]).is_refusal("the input too");
}

#[test]
fn one_variable_turns_it_off_and_another_thins_the_passes() {
    let scratch = Scratch::new();
    let mission = toy_mission(&scratch);
    let script = scratch.write("toy/try.sqf", "WASPREC_OFF = true; GetTotalCamps = {7}; call compile preprocessFile 'wasp_recorder.sqf'; call WASPREC_before; GetTotalCamps");
    wasp(&["recorder", "install", &mission]).says(0, "installed");
    let run = wasp(&["sqf", "run", &script, "--format", "json"]).json();
    assert_eq!((&run["value"], &run["log"]), (&json!("{7}"), &json!([])));

    scratch.write(&format!("toy/{INIT_FILE}"), format!("WASPREC_EVERY = 5; {INIT}"));
    assert_eq!(recording(&record(&scratch, &mission, MATCH, &[]).1, &["--with", &mission])["passes"], all_agree(6));
}

#[test]
fn odd_names_exact_places_and_failed_calls_come_through() {
    let scratch = Scratch::new();
    let mission = toy_mission(&scratch);
    let respawn = |x: f32| json!({ "ask": { "fn": "GetRespawnCamps", "args": [[x, 0], { "side": "resistance" }] } });
    let towns =
        json!([{ "id": "a", "name": "Вы'бор|\"100%\"", "pos": [12000.004, 0] }, { "id": "b", "campsListed": false }]);
    let events = [
        json!({ "world": { "towns": towns, "camps": [{ "id": "c", "town": "a" }], "sides": { "west": {} } } }),
        respawn(11600.005),
        respawn(11600.003),
        json!({ "ask": { "fn": "GetTotalCamps", "args": { "ref": "b" } } }),
        json!({ "wait": 30 }),
    ];
    let replay = scratch.write("odd.jsonl", events.map(|event| event.to_string()).join("\n"));
    let (_, log) = record(&scratch, &mission, &replay, &["--assume", "nil=error"]);
    assert!(log.contains("['answer',0,[[]]]") && log.contains("['answer',0,[[#"), "{log}");
    assert!(log.contains(",[]]['ask','gettotalcamps'"), "{log}");
    assert_eq!(recording(&log, &["--with", &mission])["calls"], all_agree(3));
    wasp_fed(&["replay", "--at", "10"], log.as_bytes()).says(1, "Вы'бор|\"100%\": resistance");
}

#[test]
fn the_probe_finds_each_reading_and_replay_assumes_it() {
    let scratch = Scratch::new();
    let (mission, replay) = (toy_mission(&scratch), scratch.write("short.jsonl", r#"{"world":{}} {"wait":20}"#));
    let readings = "nil=error default=honoured switch=value comma=error exit=false edge=down classes=corpses join=deletes \
        error=function error=statement parse=statement unbind=outermost number-if=false number-if=true timing=at-once \
        timing=deferred commands=fewer";
    for reading in readings.split_whitespace() {
        let report = verdict(record(&scratch, &mission, &replay, &["--probe", "--assume", reading]).1, &[]);
        assert_eq!(
            (&report["matches"][0]["assumptions"], &report["summary"]["script_errors"]),
            (&json!([reading]), &json!(0))
        );
    }
    let (_, log) = record(&scratch, &mission, &replay, &["--probe", "--assume", "error=function"]);
    assert_eq!(verdict(log, &["--assume", "error=statement"])["matches"][0]["assumptions"], json!(["error=statement"]));
    assert!(!record(&scratch, &mission, &replay, &[]).1.contains("probing"));
}

#[test]
fn faithful_predicts_all_of_the_frozen_recording_in_every_form() {
    let (log, scratch) = (read(RECORDING), Scratch::new());
    let found = recording(&log, &[]);
    assert_eq!((&found["calls"], &found["passes"]), (&all_agree(76), &all_agree(30)));
    for form in ["a.jsonl", "a.wrb"].map(|name| scratch.path(name)) {
        assert_eq!(wasp(&["convert", RECORDING, &form]).code, 0);
        assert_eq!(wasp(&["replay", &form, "--story"]), wasp(&["replay", RECORDING, "--story"]));
    }
    assert_eq!(verdict(log.repeat(2), &[])["matches"][1]["recording"]["passes"], all_agree(30));
    let moment = |log: &str| {
        verdict(log, &["--at", "20:15", "--town", "Alder", "--side", "west"])["matches"][0]["moment"].take()
    };
    assert_eq!(moment(&log), moment(&read(MATCH)));
}

#[test]
fn an_altered_answer_is_a_miss_unless_it_spanned_frames() {
    let (log, quiet) = (read(RECORDING), ["replay", "--against", "faithful"]);
    let altered = |from: &str, to: &str| wasp_fed(&quiet, log.replacen(from, to, 1).as_bytes());
    altered("['answer',0,[2]]", "['answer',0,[3]]").says(1, "returns 2\n    server    returns 3");
    altered("['gone',[]]", "['gone',[4]]").says(1, "server    deletes group-4");
    altered("reaped=0|", "reaped=1|").says(1, "MISS: GroupsGC");
    let late = log.replacen("['gone',[]]", "['gone',[4]]", 1).replacen("['after',60,0]", "['after',60,2]", 1);
    assert_eq!(recording(&late, &[])["passes"], json!({ "agreed": 29, "missed": 0, "undecided": 1, "unknown": 0 }));
    let start: String = late.split_inclusive('\n').take_while(|line| !line.contains("['before',120")).collect();
    wasp_fed(&quiet, start.as_bytes()).says(3, "undecided, since it spanned 3 frames");
}

#[test]
fn a_removed_or_damaged_line_blinds_the_replay_until_the_next_full_state() {
    let log = read(RECORDING);
    let lines: Vec<&str> = log.split_inclusive('\n').collect();
    let own: Vec<usize> = (0..lines.len()).filter(|&at| lines[at].contains("WASPREC|")).collect();
    for &at in own[..own.len() - 1].iter().step_by(11) {
        let found = recording(&[&lines[..at], &lines[at + 1..]].concat().concat(), &[]);
        assert_eq!(
            (found["gaps"].as_array().unwrap().len(), &found["misses"]),
            (1, &json!([])),
            "without {}",
            lines[at]
        );
    }
    let without: String = lines.iter().copied().filter(|line| !line.contains("['before',180,")).collect();
    let found = recording(&without, &[]);
    assert_eq!(
        (&found["gaps"][0]["until_s"], &found["passes"]["agreed"], &found["passes"]["unknown"]),
        (&json!(600), &json!(23), &json!(6))
    );
    wasp_fed(&["replay", "--at", "5:00", "--town", "Alder", "--side", "west"], without.as_bytes()).says(1, "? unknown");

    wasp_fed(&["replay"], log.replacen("['groups',[", "['groups',[[", 1).as_bytes()).says(1, "the record is damaged");
    wasp_fed(&["replay"], log.replace("WASPREC|v1|", "WASPREC|v2|").as_bytes()).says(1, "version 2 is newer");
    // A player's machine can send anything, and that must not cost the server's state.
    let report = verdict(log.replacen("['ask','", "['ask',['", 1), &[]);
    assert_eq!((&report["summary"]["damaged_lines"], &report["summary"]["gaps"]), (&json!(1), &json!(0)));
}
