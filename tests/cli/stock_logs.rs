//! The verdict on lines that the unchanged mission logs.

use serde_json::{Value, json};

use crate::maps::SQM;
use crate::run::{Scratch, read, utf16, verdict, wasp, wasp_fed};

const BANNER: &str = "## Island Name: [Chernarus]";
const ERROR: &str = "Error in expression <a;\n\nb > c>\n  Error position: <b > c>\n  Error Missing )\n";

pub fn log(lines: &[&str]) -> String {
    [BANNER].iter().chain(lines).map(|line| format!("\"{line}\"\n")).collect()
}

pub fn pass(minute: u32, west: u32) -> String {
    format!("GCSTAT|v1|reaped=1|emptyFound=3|west={west}|east=5|guer=7|untW=0|untE=0|untG=0|t={minute}")
}

/// Each finding's check and line.
fn findings(lines: &[&str]) -> Value {
    let report = verdict(log(lines), &[]);
    assert_eq!(report["summary"]["damaged_lines"], 0, "{report}");
    report["matches"][0]["findings"].as_array().unwrap().iter().map(|it| json!([it["check"], it["line"]])).collect()
}

#[test]
fn a_healthy_match_raises_no_alarm() {
    let text = log(&[
        &pass(1, 129),
        "GUERCAP|v1|count=7|max=80|pct=9|t=1",
        "WASPSTAT|v1|2|KILL|||EAST|WEST|Rifleman|47|INF|t=70",
        "PLAYERSTAT|v1|1|A \"name\"|GCSTAT|v1|t=999|1|t=1",
        "WASPSTAT|v1|3|1:0,0~name",
        &pass(3, 20).replace("|t=", "|baseGcMs=4|t="),
        "EMPTYGRP|v1|west=2|east=0|guer=0|persW=2|persE=0|persG=0|t=3",
        "[AICOM INFORMATION] server_groupsGC.sqf: group audit [WEST] 20/144: misc=2 aicom=18 srvFps=46 units=67",
        "NEWTAG|v7|anything",
        "WASPSTAT|v1|4|ROUNDEND|WEST|200|chernarus",
        "SRVPERF|v1|30|fps=40",
    ]);
    wasp_fed(&["replay"], text.as_bytes()).says(0, "Nothing wrong was found.");
}

#[test]
fn each_check_names_its_line() {
    let warning = "[AICOM WARNING] server_groupsGC.sqf: [WEST] side at 130/144 groups - approaching cap";
    let capture = |number: u32, from: u32, to: u32| format!("WASPSTAT|v1|{number}|CAPTURE|Vybor|{from}|{to}|t=60");
    let towns = |west: u32| format!("TOWNSTAT|v1|west={west}|east=0|guer=40|total=46|t=2");
    let cases: &[(&[&str], Value)] = &[
        (&[&pass(1, 130), warning, &pass(2, 131)], json!([["near-cap", 2]])),
        (&[&pass(1, 130), &pass(2, 20)], json!([["near-cap", 2], ["missing-warning", 2]])),
        (&[&pass(1, 140)], json!([["emergency-sweep", 2]])),
        (&["GRPBUDGET|v1|5|west=144|east=1|guer=1|cap=144"], json!([["at-cap", 2]])),
        (&["GUERCAP|v1|count=80|max=80|pct=100|t=1"], json!([["soft-cap", 2]])),
        (
            &["[AICOM WARNING] Common_CreateGroup.sqf: createGroup returned grpNull for EAST (source: x)"],
            json!([["null-group", 2]]),
        ),
        (
            &["[AICOM WARNING] Common_CreateGroup.sqf: emergency GC for GUER at 141 groups"],
            json!([["emergency-sweep", 2]]),
        ),
        (&[&pass(1, 5), "SRVPERF|v1|3|fps=40"], json!([])),
        (&[&pass(1, 5), "AICOMSTAT|v2|EVENT|WEST|4|ECONOMY"], json!([["dead-collector", 2]])),
        (&["SELFTEST|v1|townsMax=12", "SRVPERF|v1|5|fps=40"], json!([["dead-collector", 3]])),
        (&[&pass(1, 5), &pass(4, 5)], json!([["collector-stalled", 3]])),
        (
            &["CORELOOP|v1|RESTART|id=groupsgc|attempt=1", "CORELOOP|v1|GIVEUP|id=town"],
            json!([["collector-stalled", 2]]),
        ),
        (&[&pass(1, 5).replace("reaped=1", "reaped=4")], json!([["counters-disagree", 2]])),
        (&[&pass(1, 5).replace("untE=0", "untE=6")], json!([["counters-disagree", 2]])),
        (&[&pass(1, 5), "GUERCAP|v1|count=8|max=80|pct=10|t=1"], json!([["counters-disagree", 3]])),
        (
            &["[AICOM INFORMATION] server_groupsGC.sqf: group audit [WEST] 3/144: misc=2 srvFps=46"],
            json!([["counters-disagree", 2]]),
        ),
        (&["EMPTYGRP|v1|west=1|east=0|guer=0|persW=2|persE=0|persG=0|t=1"], json!([["counters-disagree", 2]])),
        (
            &[&pass(1, 5), "EMPTYGRP|v1|west=3|east=0|guer=0|persW=2|persE=0|persG=0|t=1"],
            json!([["deletion-did-nothing", 3]]),
        ),
        (&[&capture(1, 2, 0), &capture(2, 2, 1)], json!([["owner-mismatch", 3]])),
        (&[&capture(1, 2, 0), &towns(0)], json!([["owner-mismatch", 3]])),
        (&[&towns(3), &capture(1, 2, 0), &towns(4), &towns(5)], json!([["owner-mismatch", 5]])),
        (&[&capture(1, 2, 0), &capture(3, 0, 1)], json!([["sequence-gap", 3]])),
    ];
    for (lines, expected) in cases {
        assert_eq!(findings(lines), *expected, "{lines:#?}");
    }
}

#[test]
fn the_lines_of_one_capture_count_once_and_date_it() {
    let report = verdict(
        log(&[
            "WASPSTAT|v1|1|CAPTURE|Odd \"Town\"|Name|2|0",
            "AICOMSTAT|v2|EVENT|WEST|7|TOWN_FLIP|town=Odd \"Town\"|Name|from=GUER|to=WEST|fromID=2|toID=0",
            "MATCH|v1|MILESTONE|CARRIER_CAP|carrier=Carrier|newSideID=1|tMin=9",
        ]),
        &[],
    );
    let expected = json!([
        {"line": 2, "time_s": 420, "town": "Odd \"Town\"|Name", "from": "resistance", "to": "west"},
        {"line": 4, "time_s": 540, "town": "Carrier", "from": null, "to": "east"},
    ]);
    assert_eq!(report["matches"][0]["captures"], expected);
}

#[test]
fn script_errors_are_grouped_with_modelled_files_first() {
    let at = |path: &str| format!("{ERROR}File mpmissions\\{path}, line 7\n");
    let text =
        [log(&[]), at("a.x\\Other.sqf"), at("b.x\\OTHER.sqf"), ERROR.into(), at("a.x\\Server\\FSM\\server_town.sqf")];
    let report = verdict(text.concat() + "File x.bin, line 3: a config warning\n", &[]);
    let sites = report["matches"][0]["script_errors"].as_array().unwrap().iter();
    let sites: Value = sites.map(|site| json!([site["file"], site["count"], site["first_log_line"]])).collect();
    assert_eq!(sites, json!([["Server\\FSM\\server_town.sqf", 1, 19], ["Other.sqf", 2, 2], [null, 1, 14]]));
}

#[test]
fn telemetry_inside_an_excerpt_is_script_text_but_not_after_a_broken_block() {
    let passes = |text: String| verdict(log(&[]) + &text, &[])["summary"]["collector_passes"].clone();
    assert_eq!(passes(ERROR.replacen("\n\n", &format!("\n\"{}\"\n", pass(1, 5)), 1)), 0);
    assert_eq!(passes(format!("Error in expression <cut\n\"{}\"\n", pass(1, 5))), 1);
}

#[test]
fn damaged_lines_are_counted_and_the_rest_replays() {
    let text =
        log(&["GCSTAT|v1|reaped=x", &pass(1, 5).replace("v1", "v9"), "WASPSTAT|v1|1|CAPTURE|Vybor|2|9", &pass(2, 5)]);
    let report = verdict(&text, &[]);
    let lines: Vec<&Value> =
        report["matches"][0]["damaged"]["lines"].as_array().unwrap().iter().map(|it| &it["line"]).collect();
    assert_eq!((lines, &report["summary"]["collector_passes"]), (vec![&json!(2), &json!(3), &json!(4)], &json!(1)));
    wasp_fed(&["replay"], text.as_bytes()).says(1, "line 3: GCSTAT: version \"v9\" is unknown");
}

#[test]
fn a_cut_last_line_is_left_out_and_is_no_fault() {
    let text = log(&[&pass(1, 5), &pass(25, 5)]);
    let run = wasp_fed(&["replay"], &text.as_bytes()[..text.len() - 3]);
    run.says(0, "The last line, 3, is cut short");
    run.says(0, "1 pass,");
}

#[test]
fn every_way_of_saving_a_log_gives_the_same_verdict() {
    let clean = read("replays/example.rpt").replace("Gorka", "Выбор");
    let restamped = |stamp: &str| -> Vec<u8> {
        let line = |line: &str| line.strip_prefix("20:").map_or(line.into(), |rest| format!("{stamp}{}", &rest[6..]));
        clean.split_inclusive('\n').map(line).collect::<String>().into()
    };
    let saved: [Vec<u8>; 11] = [
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        format!("\u{FEFF}{clean}").into(),
        clean.trim_end().into(),
        utf16(&format!("\u{FEFF}{clean}"), u16::to_le_bytes),
        utf16(&format!("\u{FEFF}{clean}"), u16::to_be_bytes),
        utf16(&clean, u16::to_le_bytes),
        encoding_rs::WINDOWS_1251.encode(&clean).0.into(),
        restamped(""),
        restamped(" 0:00:01 "),
        restamped("2026/01/10, 23:59:59 "),
    ];
    let expected = verdict(&clean, &[]);
    assert_eq!(expected["matches"][0]["owners"]["Выбор"], "east");
    for (number, bytes) in saved.iter().enumerate() {
        assert_eq!(verdict(bytes, &[]), expected, "variant {number}");
    }
}

#[test]
fn matches_are_split_at_banners_and_headers_and_can_be_picked() {
    let addon = "[1,2,0,\"XEH: PreInit. MISSINIT: missionName=x\"]\n";
    let text =
        [addon, &log(&["MISSINIT: isServer=true"]), &log(&[&pass(1, 5)]), "Current time:  2026/01/01 1:00:00\n", ERROR]
            .concat();
    let summary = |flags| {
        ["matches", "collector_passes", "script_errors"].map(|count| verdict(&text, flags)["summary"][count].clone())
    };
    assert_eq!(summary(&[]), [2, 1, 1]);
    assert_eq!(summary(&["--match", "1"]), [1, 0, 0]);
    assert_eq!(summary(&["--match", "last"]), [1, 1, 0]);
    wasp_fed(&["replay", "--match", "3"], text.as_bytes()).is_refusal("among 2 WASP matches");
}

#[test]
fn another_missions_log_says_so_and_shows_its_errors() {
    let run = wasp_fed(&["replay"], format!("{ERROR}File z\\addons\\other.sqf, line 15\n").as_bytes());
    run.says(1, "No WASP match");
    run.says(1, "z\\addons\\other.sqf:15: Missing )");
    wasp_fed(&["replay"], b"12:00:01 \"another mission\"\n").says(0, "No WASP match");
}

#[test]
fn a_map_lets_the_counts_be_asked_and_the_names_checked() {
    let scratch = Scratch::new();
    let mission = scratch.write("mission.sqm", SQM);
    let text = log(&["WASPSTAT|v1|1|CAPTURE|Carrier|2|0|t=60", "WASPSTAT|v1|2|CAPTURE|Nowhere|2|0|t=90"]);
    let game = &verdict(text, &["--mission", &mission])["matches"][0];
    assert_eq!(game["partings"][0]["quirks"], json!(["campless-counts-one"]));
    assert_eq!(game["partings"][0]["subjects"], json!(["Carrier"]));
    assert_eq!((&game["findings"][0]["check"], &game["findings"][0]["line"]), (&json!("unknown-town"), &json!(3)));
}

#[test]
fn a_moment_of_a_stock_log_names_the_missing_facts() {
    let ask = |at| wasp(&["replay", "replays/example.rpt", "--at", at, "--town", "vybor", "--side", "west"]);
    ask("6:59").says(1, "Vybor: resistance");
    ask("6:59").says(1, "Could west take Vybor? unknown");
    ask("7:00").says(1, "west holds it already");
}

#[test]
fn a_logs_text_cannot_steer_the_terminal() {
    let run = wasp_fed(&["replay"], log(&["## Mission Name: [a\x1b[2Jb]"]).as_bytes());
    run.says(0, "a\\u{1b}[2Jb");
}

#[test]
fn what_is_no_log_is_refused() {
    wasp_fed(&["replay"], b"").is_refusal("standard input: the file is empty");
    wasp_fed(&["replay"], b"a,b\n1,2\n").is_refusal("no Arma server log");
    wasp_fed(&["replay"], b"PK\x03\x04...").is_refusal("compressed archive");
    wasp_fed(&["replay"], &vec![b'x'; 9 << 20]).is_refusal("line 1: the line is longer than 8 MiB");
    wasp(&["replay", "replays/example.rpt", "missing.rpt"]).is_refusal("missing.rpt");
    wasp(&["replay", "tests/mission"]).is_refusal("this folder holds no");
}
