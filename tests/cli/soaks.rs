//! `soak`, on a small mission of our own: sound as it stands, and with one fault planted for each oracle.

use serde_json::Value;

use crate::run::{Run, Scratch, files_in, read, wasp};

const MISSION: &str = "examples/outposts/mission";

/// A file of the mission, text in it, and what takes its place.
pub type Edit = [&'static str; 3];

/// The code of the finding, its place, a part of its message, and the edit that causes it.
const FAULTS: [(&str, &str, &str, Edit); 17] = [
    ("wrong-type", "server/start.sqf:5", "STRING", ["server/start.sqf", "_index) + 1]", "_index) + \"1\"]"]),
    ("syntax-error", "server/score.sqf:2", "", ["server/score.sqf", "sleep 60;", "sleep (60;"]),
    ("missing-script", "server/start.sqf:14", "scores.sqf", ["server/start.sqf", "score.sqf", "scores.sqf"]),
    (
        "undefined-variable",
        "headless/start.sqf:3",
        "OP_Losses",
        ["headless/start.sqf", "diag_log format", "[] spawn {diag_log OP_Losses}; diag_log format"],
    ),
    (
        "loop-died",
        "server/score.sqf:2",
        "exitWith",
        ["server/score.sqf", "sleep 60;", "sleep 60; if (time > 200) exitWith {};"],
    ),
    ("endless-wait", "headless/start.sqf:1", "OP_IsReady", ["server/start.sqf", "publicVariable \"OP_IsReady\";", ""]),
    (
        "group-leak",
        "common/send_wave.sqf:3",
        "empty groups",
        ["common/sweep.sqf", "deleteGroup _x", "if (isServer) then {deleteGroup _x}"],
    ),
    (
        "object-leak",
        "server/score.sqf:2",
        "objects",
        ["server/score.sqf", "sleep 60;", "sleep 60; \"Barrels\" createVehicle [0, 0, 0];"],
    ),
    (
        "script-leak",
        "server/score.sqf:2",
        "scripts",
        ["server/score.sqf", "sleep 60;", "sleep 60; [] spawn {while {true} do {sleep 9}};"],
    ),
    (
        "handler-leak",
        "server/score.sqf:2",
        "handlers",
        ["server/score.sqf", "sleep 60;", "sleep 60; OP_Banner addEventHandler [\"Hit\", {}];"],
    ),
    (
        "remote-object",
        "server/score.sqf:2",
        "hc-1",
        ["server/score.sqf", "sleep 60;", "sleep 60; OP_Client allowDamage false;"],
    ),
    (
        "unsent-variable",
        "headless/start.sqf:4",
        "uniform",
        ["server/start.sqf", "\"RU_Soldier\", true]", "\"RU_Soldier\"]"],
    ),
    (
        "dropped-message",
        "server/waves.sqf:6",
        "no handler",
        ["server/waves.sqf", "publicVariableClient \"OP_Wave\"", "publicVariableClient \"OP_Waves\""],
    ),
    (
        "mission-alarm",
        "server/score.sqf:1",
        "HANGGUARD",
        ["server/score.sqf", "while", "diag_log \"HANGGUARD|score\"; while"],
    ),
    (
        "over-budget",
        "server/score.sqf:2",
        "has not slept",
        ["server/score.sqf", "sleep 60;", "sleep 60; while {true} do {};"],
    ),
    (
        "over-budget",
        "server/score.sqf:2",
        "",
        ["server/score.sqf", "sleep 60;", "_all = [1]; while {true} do {_all = _all + _all; sleep 1};"],
    ),
    (
        "dropped-message",
        "headless/start.sqf:3",
        "thrown away",
        ["headless/start.sqf", "diag_log format", "if (!hasInterface) exitWith {}; diag_log format"],
    ),
];

pub struct Mission {
    pub scratch: Scratch,
}

impl Mission {
    pub fn with(edits: &[Edit]) -> Mission {
        let scratch = Scratch::new();
        for path in files_in(MISSION) {
            let name = &path[MISSION.len() + 1..];
            let mut text = read(&path);
            for [_, old, new] in edits.iter().filter(|[file, ..]| *file == name) {
                assert!(text.contains(old), "{name} lacks {old}");
                text = text.replacen(old, new, 1);
            }
            scratch.write(&format!("outposts.Chernarus/{name}"), text);
        }
        Mission { scratch }
    }

    pub fn soak(&self, flags: &[&str]) -> Run {
        let (folder, out) = (self.scratch.path("outposts.Chernarus"), self.scratch.path("out"));
        wasp(&[&["soak", &folder, "--headless", "1", "--out", &out], flags].concat())
    }

    pub fn log(&self, seed: u32, machine: &str) -> String {
        std::fs::read_to_string(self.scratch.path(&format!("out/seed-{seed}/{machine}.rpt"))).unwrap()
    }
}

pub fn findings(run: &Run) -> Vec<Value> {
    run.json()["findings"].as_array().unwrap().clone()
}

pub fn place(finding: &Value) -> String {
    format!("{}:{}", finding["file"].as_str().unwrap(), finding["line"])
}

#[test]
fn the_sound_mission_is_clean_and_all_of_it_runs() {
    let run = Mission::with(&[]).soak(&["--seeds", "8", "--players", "2", "--format", "json"]);
    assert_eq!((run.code, findings(&run)), (0, Vec::new()));
    let report = run.json();
    assert_eq!(report["summary"]["simulated"], true);
    assert_eq!(report["never_ran"], serde_json::json!([]));
    assert_eq!(report["matches"].as_array().unwrap().len(), 8);
}

#[test]
fn each_oracle_finds_its_planted_fault() {
    for (code, at, words, edit) in FAULTS {
        let run = Mission::with(&[edit]).soak(&["--seeds", "2", "--format", "json"]);
        let all = findings(&run);
        let found: Vec<&Value> = all.iter().filter(|finding| finding["code"] == code && place(finding) == at).collect();
        assert!(run.code == 1 && found.len() == 1, "{code}: {all:#?}");
        assert!(found[0]["message"].as_str().unwrap().contains(words), "{:#}", found[0]);
    }
}

#[test]
fn the_logs_are_locked() {
    let mission = Mission::with(&[FAULTS[3].3]);
    mission.soak(&["--minutes", "4"]);
    insta::with_settings!({snapshot_path => "../outposts-logs", prepend_module_to_snapshot => false, omit_expression => true}, {
        for machine in ["server", "hc-1"] {
            insta::assert_snapshot!(machine, mission.log(1, machine).replace('\r', ""));
        }
    });
}

#[test]
fn a_seed_decides_every_byte_whatever_the_jobs() {
    let mission = Mission::with(&[FAULTS[0].3, FAULTS[6].3]);
    let play = |jobs| (mission.soak(&["--seeds", "5", "--jobs", jobs]), [1, 5].map(|seed| mission.log(seed, "server")));
    assert_eq!(play("1"), play("4"));
    let sound = Mission::with(&[]);
    sound.soak(&["--seeds", "3"]);
    let third = sound.log(3, "server");
    let scores = |log: &str| log.lines().skip(1).collect::<String>();
    assert_ne!(scores(&sound.log(1, "server")), scores(&third));
    sound.soak(&["--seed", "3"]);
    assert_eq!(sound.log(3, "server"), third);
}

#[test]
fn a_finding_names_its_machine_its_callers_and_its_rerun() {
    let mission = Mission::with(&[FAULTS[3].3]);
    let run = mission.soak(&["--seed", "7", "--minutes", "3", "--set", "OP_WaveSeconds=120"]);
    for words in
        ["it is set on server", "hc-1", "simulated match", "--seed 7 --minutes 1 --headless 1 --set OP_WaveSeconds=120"]
    {
        run.says(1, words);
    }
    Mission::with(&[FAULTS[0].3]).soak(&[]).says(1, "common/killed.sqf:4");
}

#[test]
fn code_runs_at_a_moment_of_the_match() {
    let mission = Mission::with(&[]);
    let waves = |flags: &[&str]| mission.soak(&[flags, &["--at", "4:30", "-e", "[round time, OP_Wave]"]].concat()).out;
    assert_eq!(waves(&[]), "[270,5]\n");
    assert_eq!(waves(&["--set", "OP_WaveSeconds=120"]), "[270,3]\n");
    mission.soak(&["-e", "[1,"]).is_refusal("-e");
    mission.soak(&["--set", "OP_Wavez=1"]).is_refusal("OP_Wavez");
    mission.soak(&["--minutes", "0"]).is_refusal("minutes");
}

#[test]
fn the_mission_can_end_the_match() {
    let run = Mission::with(&[]).soak(&["--set", "OP_KillsToWin=5", "--format", "json"]);
    assert_eq!((run.code, &run.json()["matches"][0]["ending"]), (0, &"ended-by-mission".into()));
}

#[test]
fn a_loop_that_ends_with_the_match_and_spent_grenades_are_no_findings() {
    let winding_up = ["common/sweep.sqf", "sleep 30;", "sleep 30; if (time > 1700) exitWith {};"];
    let ending = [
        "server/score.sqf",
        "sleep 60;",
        "sleep 60; \"GrenadeHand\" createVehicle [0, 0, 0]; if (time > 1730) then {endMission \"END1\"};",
    ];
    Mission::with(&[winding_up, ending]).soak(&[]).says(0, "the mission ended it");
}

#[test]
fn what_cannot_run_is_unknown_and_never_a_pass() {
    let lacking = ["server/score.sqf", "sleep 60;", "sleep 60; moonIntensity;"];
    Mission::with(&[lacking]).soak(&[]).says(3, "moonIntensity");
    let function = ["server/score.sqf", "sleep 60;", "sleep 60; [] call BIS_fnc_help;"];
    Mission::with(&[function]).soak(&[]).says(3, "one of the game's functions");
    let older = ["server/score.sqf", "sleep 60;", "sleep 60; [] exec \"any.sqs\";"];
    Mission::with(&[older]).soak(&[]).says(3, "the command exec");
    let trigger =
        r#"class Sensors {items=1; class Item0 {position[]={0,0,0}; expActiv="OP_Seen = true";};}; class Groups"#;
    Mission::with(&[["mission.sqm", "class Groups", trigger]]).soak(&[]).says(3, "triggers are not played");
}

#[test]
fn a_mission_that_cannot_load_says_where() {
    Mission::with(&[["description.ext", "default = 60;", "default[] = {60;"]]).soak(&[]).says(1, "description.ext:");
    Mission::with(&[["mission.sqm", "items=4;", "items=4; class {"]]).soak(&[]).says(1, "mission.sqm");
}

#[test]
fn scripts_reach_no_file_outside_the_mission() {
    let mission = Mission::with(&[]);
    mission.scratch.write("secret.sqf", "SECRET");
    let code = r#"[loadFile "..\secret.sqf", preprocessFile "..\secret.sqf", "any" callExtension "x"]"#;
    let run = mission.soak(&["--minutes", "0.1", "-e", code]);
    assert!(run.code != 0 && !run.out.contains("SECRET"), "{run:?}");
}

#[test]
fn the_checks_of_replay_are_made_of_the_log() {
    let crowded = r#"sleep 60; diag_log format ["GCSTAT|v1|reaped=0|emptyFound=0|west=144|east=0|guer=0|untW=0|untE=0|untG=0|t=%1", round (time / 60)];"#;
    let mission = Mission::with(&[["server/score.sqf", "sleep 60;", crowded]]);
    let page = mission.scratch.path("match.html");
    let all = findings(&mission.soak(&["--minutes", "3", "--seeds", "2", "--html", &page, "--format", "json"]));
    assert_eq!(all.iter().filter(|finding| finding["code"] == "at-cap").count(), 1, "{all:#?}");
    wasp(&["replay", &mission.scratch.path("out/seed-1")]).says(1, "(simulated)");
    assert!(std::fs::read_to_string(page).unwrap().contains("Soak, seed 2"));
}

#[test]
fn errors_that_follow_from_one_nil_are_one_finding() {
    let spreading = ["server/score.sqf", "sleep 60;", "sleep 60; _a = OP_Nothing + 1;\n_b = _a * 2;\n_c = _b - 1;"];
    let all = findings(&Mission::with(&[spreading]).soak(&["--minutes", "3", "--format", "json"]));
    assert_eq!(all.iter().map(place).collect::<Vec<_>>(), ["server/score.sqf:2"]);
    let later: Vec<String> = all[0]["related"].as_array().unwrap().iter().map(place).collect();
    assert_eq!(later, ["server/score.sqf:3", "server/score.sqf:4"]);
}

#[test]
fn an_unsent_variable_names_where_it_was_set() {
    let private = ["server/start.sqf", "\"RU_Soldier\", true]", "\"RU_Soldier\"]"];
    let all = findings(&Mission::with(&[private]).soak(&["--minutes", "1", "--format", "json"]));
    assert!(all[0]["related"].as_array().unwrap().iter().any(|it| place(it) == "server/start.sqf:9"), "{all:#?}");
}

#[test]
fn a_guess_casts_doubt_only_on_errors_of_its_own_script() {
    let severity = |code: &'static str| {
        let mission = Mission::with(&[["server/score.sqf", "sleep 60;", code]]);
        findings(&mission.soak(&["--minutes", "1", "--format", "json"]))[0]["severity"].clone()
    };
    assert_eq!(severity("[] spawn {surfaceType [0, 0]; hint OP_Unset}; sleep 60;"), "unknown");
    assert_eq!(severity("[] spawn {surfaceType [0, 0]}; [] spawn {hint OP_Unset}; sleep 60;"), "error");
}
