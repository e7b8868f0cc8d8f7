//! A name from the user's input stays a name: in a suggested command, before a CI runner, and in a page.

use serde_json::json;

use crate::missions::{TOY, toy_copy};
use crate::run::{Run, Scratch, read, wasp, wasp_fed};

fn world_with_town(name: &str) -> String {
    json!({ "world": { "towns": [{ "id": "a", "name": name }] } }).to_string()
}

#[track_caller]
fn commands_no_runner(run: &Run) {
    let printed = format!("{}{}", run.out, run.err);
    assert!(printed.contains("zz"), "the name is not shown: {run:?}");
    for line in printed.split(['\n', '\r']) {
        let is_command = line.trim_start().starts_with("::") || line.contains("##[") || line.contains("##vso[");
        assert!(!is_command, "{line}");
    }
}

#[test]
fn no_name_is_a_command_to_a_runner() {
    for name in ["::error::zz", "\u{A0} ::error::zz", "a\n::error::zz", "a ##[error]zz", "##vso[task.complete]zz"] {
        let world = world_with_town(name);
        for flags in [&["--at", "0"][..], &["--story"], &["--town", name], &["--at", "0", "--format", "json"]] {
            commands_no_runner(&wasp_fed(&[&["replay"], flags].concat(), world.as_bytes()));
        }
        commands_no_runner(&wasp(&["replay", name]));
        commands_no_runner(&wasp(&["explain", name]));
        commands_no_runner(&wasp(&["hunt", "--runs", name]));
    }
}

#[test]
fn a_json_report_still_holds_the_name() {
    let run = wasp_fed(&["replay", "--at", "0", "--format", "json"], world_with_town("##[error]zz").as_bytes());
    assert!(run.json().to_string().contains("##[error]zz"));
}

#[test]
fn a_page_holds_no_control_or_direction_character() {
    let hidden = "\u{1B}\u{7F}\u{85}\u{61C}\u{200E}\u{200F}\u{2028}\u{202E}\u{2066}";
    let scratch = Scratch::new();
    let world = world_with_town(&format!("zz{hidden}\"\\"));
    let match_page = wasp_fed(&["replay", "--html", "-"], world.as_bytes()).out;
    let mission = toy_copy(&scratch, "zz\u{200F}\u{202E}", ["/ 10", "/ 20"]);
    let file = scratch.path("diff.html");
    wasp(&["diff", TOY, &mission, "--runs", "50", "--out", &scratch.path("out"), "--html", &file]);
    let name = crate::pages::data(&match_page)["matches"][0]["towns"][0]["name"].as_str().unwrap().to_owned();
    assert!(name.ends_with("\"\\"), "{name}");
    for page in [name, match_page, read(&file)] {
        assert!(page.contains("zz") && !page.contains(|c| hidden.contains(c)));
    }
}

/// Gives the arguments that a shell makes of the suggested command in the text.
#[cfg(unix)]
fn pasted(text: &str, command: &str) -> Vec<String> {
    let line = text.lines().find_map(|line| line.split_once(&format!("wasp-replay {command} "))).expect(text).1;
    let printed = std::process::Command::new("sh").args(["-c", &format!("printf '%s\\n' {line}")]).output().unwrap();
    String::from_utf8(printed.stdout).unwrap().lines().map(String::from).collect()
}

#[test]
#[cfg(unix)]
fn a_suggested_command_gives_the_name_back() {
    let scratch = Scratch::new();
    let name = "it's $HOME `echo a` $(echo b) \"c\" *;&\\";
    let mission = toy_copy(&scratch, name, ["/ 10", "/ 20"]);
    let out = scratch.path(&format!("{name} out"));

    let diff = wasp(&["diff", TOY, &mission, "--runs", "50", "--out", &out]);
    assert!(pasted(&diff.out, "replay").contains(&mission), "{diff:?}");
    let hunt = wasp(&["hunt", "--runs", "1500", "--seed", "3", "--canary", "--target", "collector", "--out", &out]);
    assert!(pasted(&hunt.out, "shrink").iter().any(|word| word.starts_with(&out)), "{hunt:?}");

    scratch.write(&format!("{name} matches/a.jsonl"), "{\"wait\":1}");
    let matches = scratch.path(&format!("{name} matches"));
    let check = wasp(&["snapshot", "check", &matches, "--with", &mission]);
    assert_eq!(pasted(&check.out, "snapshot accept"), [matches, "--with".into(), mission]);
}
