//! A user's `*.invariant.sqf` files, in a soak.

use serde_json::{Value, json};

use crate::run::{Run, Scratch, read, wasp};
use crate::user_tests::project;

fn soak(scratch: &Scratch, mission: &str, flags: &[&str]) -> Run {
    let out = scratch.path("out");
    wasp(&[&["soak", &scratch.path(mission), "--minutes", "4", "--out", &out, "--format", "json"], flags].concat())
}

/// The exit code, and the first finding.
fn outcome(invariant: &str) -> (i32, Value) {
    let scratch = project("[] spawn {sleep 100; Funds = -1; sleep 2; Funds = 100};");
    scratch.write("mission/tests/funds.invariant.sqf", invariant);
    let run = soak(&scratch, "mission", &[]);
    (run.code, run.json()["findings"][0].clone())
}

#[test]
fn a_state_that_lasts_two_seconds_breaks_an_invariant() {
    for invariant in ["\nassert (Funds >= 0);", "\r\nFunds >= 0", "\nFunds >= 0 && Income > 0;"] {
        let (code, finding) = outcome(invariant);
        assert_eq!(
            json!([code, finding["code"], finding["file"], finding["line"], finding["message"]]),
            json!([1, "invariant-broken", "tests/funds.invariant.sqf", 2, "assertion failed: -1 >= 0"])
        );
        assert!(finding["details"].to_string().contains("at 1:41"), "{finding}");
    }
}

#[test]
fn an_invariant_that_cannot_be_checked_is_no_pass() {
    for (invariant, exit, code) in [
        ("if (Funds < 0) exitWith {false}; true", 1, "invariant-broken"),
        ("'hc-2' call TEST_fnc_switchTo; assert (Funds == 100);", 1, "invariant-broken"),
        ("assert (count ('paid' call TEST_fnc_logged) == 0);", 1, "invariant-broken"),
        ("{assert true} forEach Typo; true", 1, "undefined-variable"),
        ("sleep 1; assert true;", 1, "cannot-suspend"),
        ("while {true} do {};", 1, "over-budget"),
        ("assert (Armour == 0);", 3, "unknown"),
        ("Funds;", 3, "no-assertion"),
        ("'player-1' call TEST_fnc_switchTo; assert true;", 3, "no-assertion"),
    ] {
        let (got, finding) = outcome(invariant);
        assert_eq!(json!([got, finding["code"]]), json!([exit, code]), "{invariant}: {finding}");
    }
}

#[test]
fn invariants_that_hold_leave_the_match_as_it_was() {
    let scratch = project("[] spawn {while {true} do {sleep 7; diag_log [random 100, diag_frameNo]}};");
    let plain = soak(&scratch, "mission", &[]);
    let log = read(&scratch.path("out/seed-1/server.rpt"));
    let invariant =
        "// @trust Armour\nassert (random 1 < 2 && Armour == 0); count ('Funds' call TEST_fnc_broadcasts) < 2";
    scratch.write("mission/a.invariant.sqf", invariant);
    let checked = soak(&scratch, "mission", &[]);
    assert_eq!((checked.code, &checked.out), (0, &plain.out));
    assert_eq!(read(&scratch.path("out/seed-1/server.rpt")), log);
    assert!(checked.err.contains("a.invariant.sqf"), "{checked:?}");
}

#[test]
fn invariants_are_found_beside_a_mission_or_where_the_user_says() {
    let scratch = project("");
    let folder = scratch.path("tests");
    scratch.write("tests/a.test.sqf", "assert false;");
    soak(&scratch, "mission", &["--invariants", &folder]).is_refusal("there is no file named *.invariant.sqf");
    scratch.write("tests/poor.invariant.sqf", "Funds < 110");
    assert_eq!(soak(&scratch, "mission", &[]).code, 0);
    let named = soak(&scratch, "mission", &["--invariants", &folder]);
    named.says(1, "110 < 110");
    assert!(named.json()["findings"][0]["rerun"].as_str().unwrap().contains("--invariants"));

    scratch.write("repo/Missions/a.chernarus/init.sqf", "Funds = 200;");
    scratch.write("repo/Missions/a.chernarus/description.ext", "");
    scratch.write("repo/Missions/a.takistan/description.ext", "");
    scratch.write("repo/Missions/a.takistan/other.invariant.sqf", "false");
    scratch.write("repo/tests/poor.invariant.sqf", "Funds < 110");
    let findings = soak(&scratch, "repo", &[]).json()["findings"].clone();
    assert_eq!(json!([findings[0]["message"], findings[1]]), json!(["assertion failed: 200 < 110", null]));

    scratch.write("tests/poor.invariant.sqf", "\nassert (Funds <");
    soak(&scratch, "mission", &["--invariants", &folder]).is_refusal("poor.invariant.sqf:2: ");
    scratch.write("tests/poor.invariant.sqf", "// @seed 4\ntrue");
    soak(&scratch, "mission", &["--invariants", &folder]).is_refusal("takes only @trust");
}

#[test]
fn the_examples_invariant_holds() {
    let scratch = Scratch::new();
    let flags = ["--invariants", "examples/outposts/tests", "--minutes", "5", "--out", &scratch.path("")];
    assert_eq!(wasp(&[&["soak", "examples/outposts/mission"], &flags[..]].concat()).code, 0);
}
