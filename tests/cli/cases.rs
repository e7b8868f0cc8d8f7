//! `eval`, and the answers of the mission's own scripts in `tests/cases/`.

use crate::run::{files_in, read, wasp, wasp_fed};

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
