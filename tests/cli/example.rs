//! `example`, and what a newcomer finds in it.

use serde_json::Value;

use crate::run::{Run, Scratch, files_in, read, wasp};

fn written() -> Scratch {
    let scratch = Scratch::new();
    wasp(&["example", &scratch.path("try")]).says(0, "wasp-replay check mission");
    scratch
}

fn soak(scratch: &Scratch, mission: &str) -> Run {
    wasp(&["soak", &scratch.path(mission), "--out", &scratch.path("soak"), "--format", "json"])
}

/// Each finding's code and file.
fn findings(run: &Run) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let report = run.json();
    report["findings"].as_array().unwrap().iter().map(|it| text(&it["code"]) + " " + &text(&it["file"])).collect()
}

#[test]
fn the_released_mission_is_the_one_that_the_tests_play() {
    let scratch = written();
    let source = "examples/outposts/mission";
    for path in files_in(source) {
        assert_eq!(read(&path.replace(source, &scratch.path("try/released"))), read(&path));
    }
    assert_eq!(read(&scratch.path("try/logs/last-night.rpt")), read("replays/example.rpt"));
}

#[test]
fn the_new_feature_has_two_faults_and_is_clean_once_they_are_fixed() {
    let scratch = written();
    let mission = scratch.path("try/mission");
    let check = || wasp(&["check", &mission, "--base", &scratch.path("try/released"), "--format", "json"]);
    let test = || wasp(&["test", &scratch.path("try/tests"), "--mission", &mission]);
    assert_eq!(findings(&check()), ["undefined-local bounty/amount.sqf"]);
    test().says(1, "; 1 failed; 0 unknown");

    let edit = |file: &str, old: &str, new: &str| {
        let name = format!("try/mission/bounty/{file}");
        scratch.write(&name, read(&scratch.path(&name)).replace(old, new));
    };
    edit("amount.sqf", "private \"_lead\"", "private \"_bounty\"; private \"_lead\"");
    assert_eq!(check().code, 0);
    test().says(0, "; 0 failed; 0 unknown");
    assert_eq!(findings(&soak(&scratch, "try/mission")), ["object-leak bounty/crates.sqf"]);

    edit("crates.sqf", "sleep 60;", "sleep 60; deleteVehicle _crate;");
    assert_eq!(soak(&scratch, "try/mission").code, 0);
}

#[test]
fn nothing_is_written_over_and_nothing_is_left_behind() {
    let scratch = written();
    let edited = scratch.write("try/mission/init.sqf", "mine");
    let before = files_in(&scratch.path(""));
    wasp(&["example", &scratch.path("try")]).is_refusal("exists already");
    wasp(&["example", &edited]).is_refusal("exists already");
    wasp(&["example", &scratch.path("no/such")]).is_refusal("its folder does not exist");
    wasp(&["example", "-"]).is_refusal("standard output");
    assert_eq!(read(&edited), "mine");
    assert_eq!(files_in(&scratch.path("")), before);
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 1);
}
