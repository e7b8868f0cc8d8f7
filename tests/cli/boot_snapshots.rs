//! `snapshot`, on what a mission's boot leaves.

use crate::run::{Scratch, files_in, read, utf16, wasp};

const FROZEN: &str = "tests/frozen/boot-v1";

/// A copy of the frozen mission, with its snapshots.
fn locked() -> Scratch {
    let scratch = Scratch::new();
    for path in files_in(FROZEN) {
        scratch.write(&path[FROZEN.len() + 1..], read(&path));
    }
    scratch
}

fn edit(scratch: &Scratch, file: &str, old: &str, new: &str) {
    let text = read(&scratch.path(file));
    assert!(text.contains(old), "{file} lacks {old}");
    scratch.write(file, text.replace(old, new));
}

#[test]
fn the_frozen_snapshots_of_version_1_still_hold() {
    wasp(&["snapshot", "check", FROZEN]).says(0, "A simulated boot, and nothing changed.");
}

#[test]
fn an_edit_is_told_in_the_missions_terms_until_it_is_accepted() {
    for (file, old, new, news) in [
        ("init.sqf", "Range = 400", "Range = 400.0625", "1 constant changed: Range from 400 to 400.0625\n"),
        ("init.sqf", "Range = 400", "Reach = 400", "1 constant went away: Range\n"),
        ("init.sqf", "150, 4", "175, 4", "1 price changed: Rifleman.price from 150 to 175\n"),
        ("init.sqf", "60, 1", "60, 2", "1 price list field changed: Rifle.upgrade from 1 to 2\n"),
        ("init.sqf", "from 1 to 12", "from 0 to 12", "  Convoy = [\n+   \"truck number 0\"\n\n"),
        ("init.sqf", "Range = 400", "Range = random 400", "Range from 400 to (varies)"),
        ("init.sqf", "Range = 400", "Range = 400 + Typo", "1 script error appeared: undefined-variable:init.sqf:typo"),
        ("description.ext", "default = 500", "default = 800", "1 lobby parameter changed: Funds from 500 of"),
        ("mission.sqm", "40]", "45]", "1 town setting changed: Millbrook.supply from 40 to 45\n"),
    ] {
        let scratch = locked();
        let folder = scratch.path("");
        edit(&scratch, &format!("mission/{file}"), old, new);
        wasp(&["snapshot", "check", &folder]).says(1, news);
        wasp(&["snapshot", "review", &folder]).says(1, news);
        wasp(&["snapshot", "accept", &folder]).says(0, "Accepted");
        wasp(&["snapshot", "check", &folder]).says(0, "nothing changed");
    }
}

#[test]
fn chance_timing_and_spelling_change_nothing() {
    let scratch = locked();
    let start = "_first = random 9; createGroup west; sleep 2; RANGE = 0;\nStartFunds =";
    edit(&scratch, "mission/init.sqf", "StartFunds =", start);
    edit(&scratch, "mission/init.sqf", "Range = 400", "RANGE = 400");
    edit(&scratch, "mission/init.sqf", "random 1 < 0.001", "random 2 < 0.003");
    wasp(&["snapshot", "check", &scratch.path("")]).says(0, "nothing changed");
}

#[test]
fn a_snapshot_is_read_however_it_was_saved() {
    let scratch = locked();
    let resaved = |name: &str| read(&scratch.path(name)).trim_end().replace('\n', " \r\n");
    for name in ["snapshots/constants.boot", "snapshots/errors.boot"] {
        scratch.write(name, format!("\u{FEFF}{}", resaved(name)));
    }
    scratch.write("snapshots/towns.boot", utf16(&resaved("snapshots/towns.boot"), u16::to_le_bytes));
    wasp(&["snapshot", "check", &scratch.path("")]).says(0, "nothing changed");
    edit(&scratch, "snapshots/prices.boot", "snapshot: 1", "snapshot: 2");
    wasp(&["snapshot", "accept", &scratch.path("")]).is_refusal("prices.boot");
    scratch.write("snapshots/prices.boot", "my own notes");
    wasp(&["snapshot", "accept", &scratch.path("")]).is_refusal("no snapshot of ours");
}

#[test]
fn a_boot_is_locked_alone_inside_its_mission_or_beside_matches() {
    let scratch = locked();
    let mission = scratch.path("mission");
    wasp(&["snapshot", "accept", &scratch.path("new"), "--mission", &mission]).says(0, "Accepted 5 snapshots");
    assert_eq!(read(&scratch.path("new/snapshots/prices.boot")), read(&format!("{FROZEN}/snapshots/prices.boot")));

    scratch.write("matches/quiet.jsonl", r#"{"wait": 1}"#);
    let matches = scratch.path("matches");
    wasp(&["snapshot", "accept", &matches, "--boot"]).is_refusal("give --mission");
    wasp(&["snapshot", "accept", &matches, "--with", &mission, "--boot"]).says(0, "Accepted 6 snapshots");
    wasp(&["snapshot", "check", &matches]).says(0, "A simulated boot and 1 match, and nothing changed.");

    wasp(&["snapshot", "check", &mission]).says(1, "New, with no snapshot: errors.boot");
    wasp(&["snapshot", "accept", &mission]).says(0, "Accepted 5 snapshots");
    wasp(&["snapshot", "check", &mission]).says(0, "nothing changed");
}

#[test]
fn the_prices_that_only_a_player_has_are_locked_too() {
    let scratch = locked();
    let gear = r#"if (hasInterface) then {Pistol = ["", "", 20, 0, 0, 1, []]; Zoom = 2}; Range ="#;
    edit(&scratch, "mission/init.sqf", "Range =", gear);
    let run = wasp(&["snapshot", "check", &scratch.path("")]);
    run.says(1, "+ Pistol.price = 20\n");
    run.says(1, "Changed: prices.boot\n");
}

#[test]
fn a_mission_that_does_not_load_is_not_locked() {
    let scratch = locked();
    edit(&scratch, "mission/description.ext", "class Params {", "class Params");
    wasp(&["snapshot", "accept", &scratch.path("")]).is_refusal("it does not boot: description.ext:");
}
