//! `hunt`, `shrink` and `merge`.

use serde_json::Value;

use crate::run::{Run, Scratch, files_in, program, read, wasp};

fn hunt(out: &str, flags: &[&str]) -> Run {
    wasp(&[&["hunt", "--runs", "1500", "--seed", "3", "--out", out], flags].concat())
}

fn ledger(folder: &str) -> Value {
    serde_json::from_str(&read(&format!("{folder}/hunt.json"))).unwrap()
}

fn contents(folder: &str) -> Vec<(String, String)> {
    files_in(folder).iter().map(|path| (path[folder.len()..].into(), read(path))).collect()
}

#[test]
fn threads_and_shards_do_not_change_the_findings() {
    let scratch = Scratch::new();
    let [one, three, first, second, merged] =
        ["one", "three", "first", "second", "merged"].map(|name| scratch.path(name));
    hunt(&one, &["--jobs", "1", "--stats"]).says(0, "Times that each rule decided");
    hunt(&three, &["--jobs", "3"]).says(0, "Nothing is unexplained in 1500 inputs");
    assert_eq!(contents(&one), contents(&three));

    hunt(&first, &["--shard", "1/2"]).says(0, "750 inputs");
    hunt(&second, &["--shard", "2/2"]).says(0, "750 inputs");
    wasp(&["merge", &first, "--out", &merged]).says(1, "Shard 2/2 of seed 3 is missing.");
    wasp(&["merge", &first, &first, "--out", &merged]).is_refusal("given twice");
    wasp(&["merge", &second, &first, "--out", &merged]).says(0, "1500 inputs");
    for key in ["findings", "counts", "first_inputs"] {
        assert_eq!(ledger(&merged)[key], ledger(&one)[key], "{key}");
    }

    for finding in ledger(&one)["findings"].as_array().unwrap() {
        let file = format!("{one}/{}.jsonl", finding["name"].as_str().unwrap());
        let rerun = wasp(&finding["rerun"].as_str().unwrap().split(' ').chain([&*file]).collect::<Vec<_>>());
        assert!(
            finding["story"]
                .as_str()
                .unwrap()
                .lines()
                .all(|line| line.contains("assuming") || rerun.out.contains(line)),
            "{file}"
        );
    }
}

#[test]
fn the_canary_fails_the_run_and_its_finding_reruns() {
    let scratch = Scratch::new();
    let (out, again) = (scratch.path("out"), scratch.path("again"));
    hunt(&out, &["--canary", "--target", "collector"]).says(1, "unexplained-GroupsGC");
    let finding = format!("{out}/unexplained-GroupsGC.jsonl");
    wasp(&["shrink", &finding, "--canary", "--out", &again]).says(1, "faithful, quirks off:");
    wasp(&["shrink", &finding, "--out", &again]).says(0, "Nothing is unexplained");
}

#[test]
fn a_hidden_quirk_is_named_with_the_fix_that_exposes_it() {
    let scratch = Scratch::new();
    let world = read("replays/quirks/hull-ignores-patrol-flag.jsonl")
        .replace(r#""sides": {"#, r#""sides": {"east": {"hq": "west-hq"}, "#);
    let run = wasp(&["shrink", &scratch.write("patrol.jsonl", world), "--out", &scratch.path("out")]);
    run.says(0, "Fixing other-side-clears-hull-stamp alone exposes hull-ignores-patrol-flag. A patrol is deleted");
}

#[test]
fn a_fuzzers_artifact_becomes_a_replay() {
    let scratch = Scratch::new();
    let out = scratch.path("out");
    for seed in files_in("fuzz/seeds/matches") {
        wasp(&["shrink", &seed, "--out", &out]).says(0, "Nothing is unexplained");
    }
    let name = ledger(&out)["findings"][0]["name"].clone();
    wasp(&["replay", &format!("{out}/{}.jsonl", name.as_str().unwrap())]).says(1, "Where faithful and fixed differ");
    wasp(&["shrink", "README.md", "--out", &out]).is_refusal("give --target");
}

#[test]
fn a_killed_hunt_keeps_its_findings() {
    let scratch = Scratch::new();
    let out = scratch.path("out");
    let mut child = program(&["hunt", "--seconds", "600", "--out", &out]).spawn().unwrap();
    while !std::fs::read_to_string(format!("{out}/hunt.json")).is_ok_and(|text| text.contains("\"story\"")) {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let run = wasp(&["merge", &out, "--out", &scratch.path("merged")]);
    run.says(1, "did not finish");
    run.says(1, "Explained by a quirk");
}

#[test]
fn a_stored_folder_of_findings_opens_whole_and_a_bad_one_is_refused() {
    let scratch = Scratch::new();
    let (frozen, out) = ("tests/frozen/findings-v1", scratch.path("out"));
    wasp(&["merge", frozen, "--out", &out]).says(0, "Nothing is unexplained");
    assert_eq!(ledger(&out), ledger(frozen));

    let text = read(&format!("{frozen}/hunt.json"));
    let name = format!("\"name\": {}", ledger(frozen)["findings"][0]["name"]);
    let faults = [
        (text.replace("\"version\": 1", "\"version\": 2"), "format version 2 is newer"),
        (text.replace(&name, r#""name": "../escape""#), "is no name of a finding"),
        (text[..200].into(), "EOF"),
    ];
    for (text, cause) in faults {
        scratch.write("bad/hunt.json", text);
        wasp(&["merge", &scratch.path("bad"), "--out", &out]).is_refusal(cause);
    }
}

#[test]
fn with_a_base_only_a_new_departure_from_faithful_fails() {
    let scratch = Scratch::new();
    let out = scratch.path("out");
    let wrong_for = |name: &str, counts: &str| {
        let getter = format!("if (count (_this getVariable \"camps\") in {counts}) exitWith {{7}}; 1 max (");
        crate::missions::toy_copy(&scratch, name, ["1 max (", &getter])
    };
    let base = wrong_for("base", "[1]");
    let worse = wrong_for("worse", "[1, 2]");
    let of = |mission: &str, more: &[&str]| hunt(&out, &[&["--target", "getters", "--with", mission], more].concat());
    of(&base, &[]).says(1, "mission-differs-GetTotalCamps");
    of(&base, &["--base", &base]).says(0, "in which the base differs from faithful too");
    of(&worse, &["--base", &base]).says(1, "mission-differs-GetTotalCamps");
}
