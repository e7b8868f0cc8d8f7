//! Endless waits and leaks of groups, in the many ways that they are written, beside their harmless twins.

use crate::run::Run;
use crate::soaks::{Mission, findings};

/// Each piece of code is one line of a file, and a script of its own on the server.
fn with_scripts(scripts: &[&str], flags: &[&str]) -> Run {
    let mission = Mission::with(&[["server/start.sqf", "score.sqf\";", "score.sqf\"; execVM \"extra.sqf\";"]]);
    let lines: String = scripts.iter().map(|script| format!("[] spawn {{{script}}};\n")).collect();
    mission.scratch.write("outposts.Chernarus/extra.sqf", lines);
    mission.soak(&[&["--minutes", "12", "--format", "json"], flags].concat())
}

/// The scripts that have a finding of that code, which must be the only one.
fn flagged<'a>(scripts: &[&'a str], code: &str, flags: &[&str]) -> Vec<&'a str> {
    let mut found = findings(&with_scripts(scripts, flags));
    assert!(found.iter().all(|it| it["code"] == code && it["file"] == "extra.sqf"), "{found:#?}");
    found.sort_by_key(|it| it["line"].as_u64());
    found.iter().map(|it| scripts[it["line"].as_u64().unwrap() as usize - 1]).collect()
}

#[test]
fn a_wait_that_nothing_can_end_is_named() {
    let endless = [
        "waitUntil {sleep 1; false}",
        "sleep 30; waitUntil {sleep 1; missionNamespace getVariable ['OP_A', false]}",
        "OP_Well setVariable ['b', false, true]; waitUntil {OP_Well getVariable 'b'}",
        "_well = OP_Well; waitUntil {!isNil {_well getVariable 'c'}}",
        "OP_Banner setVariable ['e', 1]; waitUntil {sleep 1; !isNil {OP_Well getVariable 'e'}}",
        "_done = false; waitUntil {sleep 1; _done}",
        "_count = 0; waitUntil {sleep 1; _count > 3}",
        "sleep 5; waitUntil {time < 2}",
        "_until = 3; sleep 5; waitUntil {_until > time}",
    ];
    assert_eq!(flagged(&endless, "endless-wait", &[]), endless);
}

#[test]
fn a_wait_that_can_still_end_is_only_a_note() {
    let patient = [
        "waitUntil {time > 9000}",
        "waitUntil {!(time < 9000)}",
        "[] spawn {sleep 9000; OP_A = true}; waitUntil {missionNamespace getVariable ['OP_A', false]}",
        "[] spawn {sleep 9000; OP_Well setVariable [format ['ready_%1', west], true]}; waitUntil {OP_Well getVariable ['ready_west', false]}",
        "_list = []; _list spawn {sleep 9000; _this set [0, 1]}; waitUntil {count _list > 0}",
        "_count = 0; waitUntil {sleep 1; _count = _count + 1; _count > 9000}",
        "OP_Banner setVariable ['d', false]; waitUntil {isNil {OP_Banner getVariable 'd'}}",
        "waitUntil {!alive OP_Banner}",
    ];
    assert_eq!(with_scripts(&patient, &[]).code, 0);
    assert_eq!(flagged(&patient, "long-wait", &["--notes"]), patient);
}

#[test]
fn groups_that_nobody_deletes_or_uses_are_a_leak() {
    let scripts = [
        "while {true} do {sleep 30; (createGroup civilian) createUnit ['Worker1', [0, 0, 0], [], 0, 'NONE']}",
        "for '_i' from 1 to 40 do {createGroup sideLogic}",
        "while {true} do {sleep 30; _group = createGroup civilian; _group createUnit ['Worker1', [0, 0, 0], [], 0, 'NONE']; _group move [9000, 0, 0]}",
        "for '_i' from 1 to 12 do {(createGroup civilian) createUnit ['Worker1', [0, 0, 0], [], 0, 'NONE']}",
    ];
    assert_eq!(flagged(&scripts, "group-leak", &[]), scripts[..2]);
}

#[test]
fn deleting_a_group_with_living_members_is_named_if_they_stay() {
    let made = "_group = createGroup civilian; _man = _group createUnit ['Worker1', [0, 0, 0], [], 0, 'NONE'];";
    let endings = [
        "deleteGroup _group",
        "deleteVehicle _man; deleteGroup _group",
        "deleteGroup _group; sleep 9; deleteVehicle _man",
    ];
    let scripts = endings.map(|ending| format!("{made} {ending}"));
    let scripts = scripts.each_ref().map(String::as_str);
    assert_eq!(flagged(&scripts, "group-not-deleted", &[]), scripts[..1]);
}

#[test]
fn a_clients_wait_is_judged_when_it_leaves_and_its_own_setting_is_no_missing_message() {
    let on_client = |code| Mission::with(&[["headless/start.sqf", "OP_Hello =", code]]);
    let stuck = on_client("[] spawn {waitUntil {!isNil 'OP_Never'}}; OP_Hello =");
    stuck.soak(&["--minutes", "7", "--mix", "hc-1=0:00-6:00"]).says(1, "no script gives OP_Never");
    let patient = on_client("OP_Tags = time > 9; [] spawn {waitUntil {OP_Tags}}; OP_Hello =");
    let folder = patient.scratch.path("outposts.Chernarus");
    crate::run::wasp(&["soak", &folder, "--minutes", "6", "--out", &patient.scratch.path("out")]).says(0, "0 errors");
}
