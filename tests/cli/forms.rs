//! The three forms of a log, and the files of earlier releases.

use crate::run::{Scratch, files_in, read, wasp, wasp_fed};

#[test]
fn every_form_gives_the_same_verdict_and_converts_back() {
    let scratch = Scratch::new();
    for source in ["replays/example.rpt", "replays/simulated/seed-1.jsonl", "tests/frozen/v1.jsonl"] {
        let (verdict, text) = (wasp(&["replay", source, "--story"]), wasp(&["convert", source]));
        for name in ["a.rpt", "a.jsonl", "a.wrb"] {
            let (first, second) = (scratch.path(name), scratch.path(&format!("again-{name}")));
            assert_eq!(wasp(&["convert", source, "-o", &first]).code, 0);
            assert_eq!(wasp(&["convert", &first, &second]).code, 0);
            assert_eq!(wasp(&["replay", &first, "--story"]), verdict, "{source} as {name}");
            assert_eq!(wasp(&["convert", &first]), text, "{source} as {name}");
            assert!(std::fs::read(first).unwrap() == std::fs::read(second).unwrap(), "{source} as {name}");
        }
    }
}

#[test]
fn the_frozen_file_of_each_version_opens_whole() {
    for frozen in files_in("tests/frozen").iter().filter(|path| path.starts_with("tests/frozen/v1.")) {
        assert_eq!(wasp(&["convert", frozen]).out, read("tests/frozen/v1.jsonl"), "{frozen}");
        assert_eq!(wasp(&["replay", frozen, "--format", "json"]).json()["summary"]["matches"], 2);
    }
}

#[test]
fn any_damage_to_a_binary_file_is_refused() {
    let whole = std::fs::read(format!("{}/tests/frozen/v1.wrb", crate::run::ROOT)).unwrap();
    for at in (1..whole.len()).step_by(37).chain([whole.len() - 8, whole.len() - 1]) {
        wasp_fed(&["replay"], &whole[..at]).is_refusal("truncated");
        let mut flipped = whole.clone();
        flipped[at] ^= 0x10;
        wasp_fed(&["replay"], &flipped).is_refusal("");
    }
    let mut newer = whole.clone();
    newer[8] = 2;
    wasp_fed(&["replay"], &newer).is_refusal("format version 2 is newer");
    wasp_fed(&["replay"], &[&whole[..], b"x"].concat()).is_refusal("after the end mark");
}

#[test]
fn a_failed_conversion_leaves_the_old_file_alone() {
    let scratch = Scratch::new();
    let output = scratch.write("out.jsonl", "old");
    wasp_fed(&["convert", "-", "-o", &output], b"{\"wait\":1}\n{\"wait\":").is_refusal("line 2");
    wasp(&["convert", &output, "-o", &output]).is_refusal("the input too");
    assert_eq!((read(&output), files_in(&scratch.path("")).len()), ("old".into(), 1));
}
