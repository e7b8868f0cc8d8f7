//! Locks the story of every file in `replays/`.

use crate::run::{ROOT, files_in, wasp};

fn replays() -> Vec<String> {
    files_in("replays").into_iter().filter(|path| !path.ends_with(".md")).collect()
}

/// The extension stays in the name, so that two forms of one match do not share a snapshot.
fn snapshot_name(replay: &str) -> String {
    replay.trim_start_matches("replays/").replace(['/', '.'], "__")
}

#[test]
fn every_replay_matches_its_snapshot() {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(format!("{ROOT}/snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let differs = |replay: &String| {
        let run = wasp(&["replay", replay, "--story"]);
        assert_ne!(run.code, 2, "{}", run.err);
        // Going on after a mismatch shows every diff in one run.
        let check = || settings.bind(|| insta::assert_snapshot!(snapshot_name(replay), run.out));
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(check)).is_err()
    };
    let changed: Vec<String> = replays().into_iter().filter(differs).collect();
    assert!(changed.is_empty(), "new or changed: {changed:#?}\nAccept with INSTA_UPDATE=always, or cargo insta review");
}

#[test]
fn every_snapshot_has_a_replay() {
    let expected: Vec<String> =
        replays().iter().map(|replay| format!("snapshots/{}.snap", snapshot_name(replay))).collect();
    let mut orphans = files_in("snapshots");
    orphans.retain(|path| path.ends_with(".snap") && !expected.contains(path));
    assert_eq!(orphans, Vec::<String>::new());
}

#[test]
fn each_quirk_shows_in_its_example_and_its_switch_removes_it() {
    for quirk in wasp(&["quirks", "--format", "json"]).json()["quirks"].as_array().unwrap() {
        let name = quirk["name"].as_str().unwrap();
        let causes = |flags: &[&str]| {
            let example = format!("replays/quirks/{name}.jsonl");
            let report = wasp(&[&["replay", &example, "--format", "json"], flags].concat()).json();
            assert_eq!(report["summary"]["unanswered_calls"], 0, "{name}");
            report["matches"][0]["partings"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["quirks"].clone())
                .collect::<Vec<_>>()
        };
        if quirk["grade"] == "deliberate" {
            assert!(causes(&[]).is_empty(), "{name}");
        } else {
            assert!(causes(&[]).contains(&serde_json::json!([name])), "{name}");
            let left = causes(&["--quirk-off", name]);
            assert!(
                left.iter()
                    .all(|cause| cause.as_array().is_some_and(|it| !it.is_empty() && !it.contains(&name.into()))),
                "{name}"
            );
        }
        wasp(&["explain", name]).says(0, quirk["remedy"].as_str().unwrap());
    }
}

#[test]
fn no_bundled_replay_is_unexplained() {
    for replay in replays() {
        assert!(!wasp(&["replay", &replay]).out.contains("UNEXPLAINED"), "{replay}");
    }
}
