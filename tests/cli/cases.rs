//! `eval`, and the answers of the mission's own scripts in `tests/cases/`.

use serde_json::json;

use crate::run::{Scratch, files_in, read, wasp, wasp_fed};

#[test]
fn faithful_gives_the_answers_of_the_real_scripts() {
    for file in files_in("tests/cases").iter().filter(|file| file.ends_with(".jsonl")) {
        let (run, cases) = (wasp(&["eval", file, "--with", "faithful"]), read(file).lines().count());
        assert_eq!((run.code, run.out.lines().count()), (0, cases), "{}", run.err);
        assert!(run.err.contains(&format!("{cases} match")), "{}", run.err);
    }
}

#[test]
fn a_mismatch_fails_and_shows_both_values() {
    let case = br#"{"id":"c","world":{"towns":[{"id":"t"}]},"call":{"fn":"GetTotalCamps","args":{"ref":"t"}},"expect":{"value":1.0}}"#;
    wasp_fed(&["eval", "-"], case).says(0, r#"{"id":"c","got":{"value":1}}"#);
    wasp_fed(&["eval", "-", "--with", "fixed"], case).says(1, r#""got":{"value":0},"expect":{"value":1.0}"#);
}

#[test]
fn a_case_outside_the_models_is_unknown_and_no_pass() {
    let case = br#"{"id":"c","call":{"fn":"GetTotalCamps","args":5},"expect":{"value":null}}"#;
    wasp_fed(&["eval", "-"], case).says(3, "unknown");
}

#[test]
fn bad_cases_are_refused() {
    wasp_fed(&["eval", "-"], b"\n").is_refusal("no case");
    wasp_fed(&["eval", "-"], br#"{"id":"c","call":{"fn":"Nope","args":1}}"#)
        .is_refusal("line 1: \"Nope\" is no modelled");
}

#[test]
fn a_folder_stands_for_its_files_of_cases() {
    let scratch = Scratch::new();
    scratch.write("cases/notes.txt", "no case");
    wasp(&["eval", &scratch.path("cases")]).is_refusal("there is no .jsonl file");
    for name in ["cases/a.jsonl", "cases/more/B.JSONL"] {
        scratch.write(name, read("tests/cases/camps.jsonl").lines().next().unwrap());
    }
    let run = wasp(&["eval", &scratch.path("cases")]);
    assert!(run.code == 0 && run.err.contains("2 match") && run.err.contains("notes.txt"), "{run:?}");
}

#[test]
fn a_case_can_expect_part_of_an_outcome_and_what_was_broadcast() {
    let scratch = Scratch::new();
    let pay = r#"Pay = {Funds = _this + 1; publicVariable "Funds"; Funds}"#;
    let hold = r#"Hold = {_this setVariable ["Held", 1, true]; 0}"#;
    scratch.write("mission/init.sqf", format!("{pay}; {hold};"));
    let mission = scratch.path("mission");
    let sent = json!({ "by": "publicVariable", "name": "Funds", "value": 5 });
    for (function, args, mut case, code) in [
        ("Pay", json!(4), json!({ "expect": { "errors": [] } }), 0),
        ("Pay", json!("four"), json!({ "expect": { "errors": [] } }), 1),
        ("Pay", json!("four"), json!({ "expect": { "errors": ["type error"] } }), 0),
        ("Pay", json!("four"), json!({ "expect": { "broadcasts": [] } }), 1),
        ("Pay", json!(4), json!({ "expect": { "erors": [] } }), 1),
        ("Pay", json!(4), json!({ "expect": {} }), 1),
        ("Pay", json!(4), json!({ "expect": { "value": 5 } }), 0),
        ("Pay", json!(4), json!({ "expect": { "value": 5, "broadcasts": [sent] } }), 0),
        ("Pay", json!(5), json!({ "expect": { "broadcasts": [sent] } }), 1),
        ("Pay", json!(4), json!({ "expect": { "broadcasts": [] } }), 1),
        ("Pay", json!(4), json!({ "expect": { "value": 6 }, "partial": true }), 1),
        (
            "Hold",
            json!({ "ref": "t" }),
            json!({ "expect": { "broadcasts": [{ "name": "held", "target": { "ref": "t" } }] } }),
            0,
        ),
    ] {
        case["id"] = json!("c");
        case["world"] = json!({ "towns": [{ "id": "t" }] });
        case["call"] = json!({ "fn": function, "args": args });
        let run = wasp_fed(&["eval", "-", "--with", &mission], case.to_string().as_bytes());
        assert_eq!(run.code, code, "{case}: {run:?}");
    }
}

#[test]
fn a_value_is_expected_alone_only_if_the_case_says_so_and_a_model_knows_no_broadcasts() {
    let case = |rest: &str| format!(r#"{{"id":"c","call":{{"fn":"ArrayPush","args":[[1],2]}},{rest}}}"#);
    for (rest, code) in [
        (r#""expect":{"value":[1,2]}"#, 1),
        (r#""expect":{"value":[1,2]},"partial":true"#, 0),
        (r#""expect":{"broadcasts":[]}"#, 3),
    ] {
        let run = wasp_fed(&["eval", "-"], case(rest).as_bytes());
        assert_eq!(run.code, code, "{rest}: {run:?}");
    }
}
