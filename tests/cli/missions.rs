//! A mission's own scripts as an implementation, on the toy mission in `tests/mission`.

use crate::run::{Scratch, files_in, read, wasp, wasp_fed};

pub const TOY: &str = "tests/mission";

/// A copy of the toy mission below `folder`, with one piece of text replaced.
pub fn toy_copy(scratch: &Scratch, folder: &str, [old, new]: [&str; 2]) -> String {
    let files: Vec<(String, String)> = files_in(TOY).into_iter().map(|file| (read(&file), file)).collect();
    assert!(files.iter().any(|(text, _)| text.contains(old)), "the toy mission has no {old:?}");
    for (text, file) in files {
        scratch.write(&file.replacen(TOY, folder, 1), text.replacen(old, new, 1));
    }
    scratch.path(folder)
}

const CAMPLESS: &[u8] =
    br#"{"id":"c","world":{"towns":[{"id":"t"}]},"call":{"fn":"GetTotalCamps","args":{"ref":"t"}},"expect":{"value":1}}"#;

#[test]
fn names_and_constants_come_from_the_missions_own_init() {
    let code = "[TOY_C_RANGE, 4 call TOY_FNC_Twice, [[0, 0], [0, 250]] call TOY_FNC_Fare]";
    wasp(&["sqf", "run", "--mission", TOY, "-e", code]).says(0, "[100,8,50]");
    let undetermined = wasp(&["sqf", "run", "--mission", TOY, "-e", "TOY_C_SCREEN"]);
    assert!(undetermined.code == 3 && undetermined.err.contains("start-up"), "{undetermined:?}");
}

#[test]
fn a_revision_answers_without_a_checkout() {
    let repository = Scratch::new();
    toy_copy(&repository, "Missions/[1]toy.chernarus", ["", ""]);
    repository.commit();
    toy_copy(&repository, "Missions/[1]toy.chernarus", ["1 max", "0 max"]);
    wasp_fed(&["eval", "-", "--with", &(repository.path("") + "@HEAD")], CAMPLESS).says(0, r#""value":1"#);
    wasp_fed(&["eval", "-", "--with", &repository.path("")], CAMPLESS).says(1, r#""got":{"value":0}"#);
}

#[test]
fn the_collectors_loop_keeps_its_memory_from_step_to_step() {
    let replay = br#"{"wasp-replay":1}
        {"world":{"groups":[{"id":"first","side":"west"},{"id":"second","side":"west"}]}}
        {"wait":60}
        {"wait":60}
        {"wait":60}"#;
    let story = wasp_fed(&["replay", "-", "--with", TOY, "--against", TOY, "--story"], replay).out;
    let place = |text| story.find(text).unwrap_or_else(|| panic!("{text}: {story}"));
    assert!(place("2:00") < place("deletes first") && place("deletes first") < place("3:00  the"), "{story}");
    assert!(!story.contains("deletes second"), "{story}");
}

#[test]
fn a_missing_function_or_a_lost_place_is_unknown() {
    let ask = |function: &str, args: &str| {
        let case = format!(r#"{{"id":"c","call":{{"fn":"{function}","args":{args}}},"expect":{{"value":null}}}}"#);
        wasp_fed(&["eval", "-", "--with", TOY], case.as_bytes())
    };
    ask("ArrayPush", "[[],1]").says(3, "the mission has no function ArrayPush");
    ask("CapWarnings", "[1,2,3]").says(3, "is lost");
    ask("CountTeams", r#"{"side":"west"}"#).says(3, "model-only");
}

#[test]
fn a_hunt_finds_where_the_scripts_leave_the_model() {
    let scratch = Scratch::new();
    let hunt = |mission: &str, out: &str| {
        let args = ["hunt", "--with", mission, "--target", "getters", "--runs", "400", "--stats", "--out"];
        wasp(&[&args[..], &[&scratch.path(out)]].concat())
    };
    let changed = hunt(&toy_copy(&scratch, "m", ["1 max", "2 max"]), "changed");
    changed.says(1, "mission-differs-GetTotalCamps");
    changed.says(1, "returns 2");
    changed.says(1, "Common\\Functions\\sites.sqf: 1/1 lines");
}
