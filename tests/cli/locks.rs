//! `snapshot`, on a user's own folder of matches.

use serde_json::json;

use crate::nights::{error, gzip, zip};
use crate::recorder::toy_mission;
use crate::run::{ROOT, Scratch, files_in, read, wasp};
use crate::stock_logs::{log, pass};

const STORY: &str = "matches/snapshots/night.jsonl.story";

/// A death on the rim of the toy mission's respawn range, and one inside it.
fn night(seconds: u32) -> String {
    let respawn = |x: u32| json!({ "ask": { "fn": "GetRespawnCamps", "args": [[x, 0], { "side": "resistance" }] } });
    let world = json!({ "world": { "towns": [{ "id": "Vybor" }], "camps": [{ "id": "north", "town": "Vybor" }], "time": seconds } });
    [world, respawn(400), respawn(100), respawn(100)].map(|event| event.to_string()).join("\n")
}

#[test]
fn a_changed_comparison_fails_in_game_terms_until_it_is_accepted() {
    let scratch = Scratch::new();
    let (mission, folder) = (toy_mission(&scratch), scratch.path("matches"));
    scratch.write("matches/night.jsonl", night(2467));
    scratch.write("matches/old/LATER.JSONL", night(3000));
    scratch.write("matches/quiet.jsonl", r#"{"wait": 1}"#);
    scratch.write("matches/notes.txt", "no match");
    wasp(&["snapshot", "check", &folder]).says(1, "New, with no snapshot: night.jsonl, old/LATER.JSONL, quiet.jsonl");
    wasp(&["snapshot", "accept", &folder, "--with", &mission]).says(0, "Accepted 3 snapshots");
    wasp(&["snapshot", "check", &folder]).says(0, "3 matches, and nothing changed");
    let locked = read(&scratch.path(STORY));
    let story = wasp(&["replay", &scratch.path("matches/night.jsonl"), "--with", &mission, "--story"]).out;
    assert_eq!(locked, format!("---\nwasp-replay snapshot: 2\n---\n{story}"));

    let init = scratch.path("toy/Common/Init/Init_Common.sqf");
    std::fs::write(&init, read(&init).replace(" < ", " >= ")).unwrap();
    let failed = wasp(&["snapshot", "check", &folder]);
    failed.says(1, "-           both      returns [north]\n+           mission   returns []");
    assert!(failed.out.starts_with(
        "2 of 3 matches: 2 respawns gained a camp, first at 41:07 in Vybor (night.jsonl)\n\
         2 of 3 matches: 4 respawns lost a camp, first at 41:07 in Vybor (night.jsonl)\n"
    ));
    assert_eq!(wasp(&["snapshot", "check", &folder, "--format", "json"]).json()["changes"][1]["count"], 4);
    let quote = if cfg!(windows) { '"' } else { '\'' };
    wasp(&["snapshot", "review", &folder])
        .says(1, &format!("wasp-replay snapshot accept {quote}{folder}{quote} old/LATER.JSONL\n"));
    assert_eq!(read(&scratch.path(STORY)), locked);

    wasp(&["snapshot", "accept", &folder, "old\\LATER.JSONL"]).says(0, "Accepted 1 snapshot,");
    wasp(&["snapshot", "check", &folder]).says(1, "Changed: night.jsonl\n");
    wasp(&["snapshot", "accept", &folder]).says(0, "Accepted 1 snapshot,");
    // The folder finds its mission again wherever the two are moved.
    std::fs::create_dir(scratch.path("moved")).unwrap();
    for name in ["toy", "matches"] {
        std::fs::rename(scratch.path(name), scratch.path(&format!("moved/{name}"))).unwrap();
    }
    wasp(&["snapshot", "check", &scratch.path("moved/matches")]).says(0, "nothing changed");
}

#[test]
fn the_collectors_acts_and_script_errors_are_told_as_such() {
    for (quirk, news) in [
        ("other-side-clears-hull-stamp", "2 collector deletions newly happened, first at 6:00 for driver"),
        ("camp-list-unset", "lost a script error"),
        ("campless-counts-one", "camp count"),
    ] {
        let scratch = Scratch::new();
        scratch.write("a.jsonl", read(&format!("replays/quirks/{quirk}.jsonl")));
        wasp(&["snapshot", "accept", &scratch.path("")]).says(0, "Accepted 1 snapshot");
        wasp(&["snapshot", "check", &scratch.path(""), "--quirk-off", quirk]).says(1, news);
    }
}

#[test]
fn orphans_are_reported_and_bad_input_changes_nothing() {
    let scratch = Scratch::new();
    let (folder, log) = (scratch.path("matches"), scratch.write("matches/night.jsonl", night(0)));
    wasp(&["snapshot", "accept", &folder]).says(0, "Accepted");
    std::fs::rename(log, scratch.path("matches/day.jsonl")).unwrap();
    wasp(&["snapshot", "check", &folder]).says(1, "Orphaned, with no match: night.jsonl");

    let (broken, before) = (scratch.write("matches/z.jsonl", "{\"wait\":"), files_in(&folder));
    wasp(&["snapshot", "accept", &folder]).is_refusal("z.jsonl: line 1");
    assert_eq!(files_in(&folder), before);
    std::fs::remove_file(broken).unwrap();
    wasp(&["snapshot", "accept", &folder, "../day.jsonl"]).is_refusal("no such match");
    wasp(&["snapshot", "accept", &folder]).says(0, "Accepted 2 snapshots");
    assert!(!files_in(&folder).contains(&scratch.path(STORY)));
    wasp(&["snapshot", "check", &scratch.path("matches/snapshots")]).is_refusal("holds no .rpt");
}

#[test]
fn a_mission_that_answers_nothing_is_no_pass() {
    let scratch = Scratch::new();
    scratch.write("empty/a.sqf", "");
    scratch.write("matches/night.jsonl", night(0));
    wasp(&["snapshot", "accept", &scratch.path("matches"), "--with", &scratch.path("empty")])
        .says(0, "not guarded: 3 calls");
    wasp(&["snapshot", "check", &scratch.path("matches")]).says(3, "not guarded");
    scratch.write(STORY, read(&scratch.path(STORY)).replace("snapshot: 2", "snapshot: 1"));
    wasp(&["snapshot", "check", &scratch.path("matches")]).says(3, "not guarded");
}

#[test]
fn the_frozen_snapshot_still_opens_even_with_windows_line_ends() {
    let (frozen, scratch) = ("tests/frozen/snapshots-v1", Scratch::new());
    for path in files_in(frozen) {
        scratch.write(&path[frozen.len() + 1..], read(&path).replace('\n', "\r\n"));
    }
    // Wording may move on from the frozen text. The answers must still be read from it.
    let changes = |flags: &[&str]| wasp(&[&["snapshot", "check", &scratch.path("")], flags].concat());
    let run = changes(&[]);
    assert!(run.code < 2 && !run.out.contains("camp count") && !run.out.contains("New,"), "{run:?}");
    changes(&["--with", "faithful", "--against", "faithful"]).says(1, "camp count");
    let story = scratch.path("snapshots/match.jsonl.story");
    std::fs::write(&story, read(&story).replace("snapshot: 1", "snapshot: 3")).unwrap();
    changes(&[]).is_refusal("version 3 is newer");
}

fn copy_of(frozen: &str) -> Scratch {
    let scratch = Scratch::new();
    for path in files_in(frozen) {
        scratch.write(&path[frozen.len() + 1..], std::fs::read(format!("{ROOT}/{path}")).unwrap());
    }
    scratch
}

#[test]
fn the_snapshots_of_every_version_check_clean() {
    for frozen in files_in("tests/frozen").iter().filter_map(|path| path.strip_suffix("/snapshots/taken-with.json")) {
        wasp(&["snapshot", "check", frozen]).says(0, "nothing changed");
    }
}

#[test]
fn a_snapshot_of_version_1_still_guards_and_is_brought_up_to_date_by_accepting() {
    let scratch = copy_of("tests/frozen/snapshots-v1-logs");
    let folder = scratch.path("");
    wasp(&["snapshot", "check", &folder]).says(0, "3 snapshots of version 1");
    wasp(&["snapshot", "check", &folder, "--quirk-off", "soft-cap-never-warns"]).says(1, "Changed: server.rpt");
    wasp(&["snapshot", "accept", &folder]).says(0, "Accepted 4 snapshots");
    assert_eq!(wasp(&["snapshot", "check", &folder]).out, "4 matches, and nothing changed.\n");
    let story = read(&scratch.path("snapshots/server.rpt.story"));
    assert!(story.contains("snapshot: 2") && story.contains("b.sqf: Script not found"), "{story}");
    wasp(&["snapshot", "check", &folder, "--quirk-off", "reaped-counts-attempts"]).says(1, "1 collector pass");
}

#[test]
fn packed_logs_are_locked_wherever_the_folder_lies() {
    let scratch = Scratch::new();
    let server = log(&[&pass(1, 5)]);
    let client = log(&[]) + &error("Team.sqf", 1, "a");
    scratch.write("a/one.rpt.gz", gzip(&server));
    scratch.write("a/night.zip", zip(&[("server.rpt", server.as_bytes()), ("hc.rpt", client.as_bytes())]));
    scratch.write("a/pictures.zip", zip(&[("map.png", b"x")]));
    wasp(&["snapshot", "accept", &scratch.path("a")]).says(0, "Accepted 2 snapshots");
    assert!(read(&scratch.path("a/snapshots/night.zip.story")).contains("with hc.rpt (headless client)"));
    std::fs::rename(scratch.path("a"), scratch.path("b")).unwrap();
    wasp(&["snapshot", "check", &scratch.path("b")]).says(0, "2 matches, and nothing changed");
}

#[test]
fn a_story_that_is_not_ours_is_neither_an_orphan_nor_deleted() {
    let scratch = Scratch::new();
    scratch.write("a.jsonl", night(0));
    let note = scratch.write("snapshots/campaign.story", "mine\n");
    wasp(&["snapshot", "accept", &scratch.path("")]).says(0, "Accepted 1 snapshot,");
    let run = wasp(&["snapshot", "check", &scratch.path("")]);
    assert!(run.code == 0 && run.err.contains("campaign.story") && read(&note) == "mine\n", "{run:?}");
}
