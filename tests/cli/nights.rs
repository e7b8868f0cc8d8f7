//! Logs as admins keep them: many, packed, and from several machines.

use serde_json::{Value, json};
use std::io::{Cursor, Write};

use crate::run::{Scratch, read, verdict, wasp, wasp_fed};
use crate::stock_logs::{log, pass};

const HEADLESS: &str = "initJIPCompatible.sqf: Detected an headless client.";

pub fn gzip(text: &str) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut packer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        packer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        packer.write_all(bytes).unwrap();
    }
    packer.finish().unwrap().into_inner()
}

pub fn error(file: &str, line: u32, code: &str) -> String {
    format!(
        "Error in expression <x; {code}>\n  Error position: <{code}>\n  Error Zero divisor\nFile mpmissions\\a.b\\{file}, line {line}\n"
    )
}

fn header(time: &str) -> String {
    format!("Current time:  2026/03/{time}:00\n")
}

fn server(minutes: u32, west: u32) -> String {
    let passes: Vec<String> = (1..=minutes).map(|minute| pass(minute, west)).collect();
    log(&passes.iter().map(String::as_str).collect::<Vec<_>>())
}

fn headless(minutes: &[u32], failing_file: &str) -> String {
    let events: Vec<String> = minutes.iter().map(|minute| format!("AICOMSTAT|v2|EVENT|WEST|{minute}|RALLY")).collect();
    log(&[&[HEADLESS], &events.iter().map(String::as_str).collect::<Vec<_>>()[..]].concat())
        + &error(failing_file, 1, "a")
}

fn report(args: &[&str]) -> Value {
    wasp(&[&["replay", "--format", "json"], args].concat()).json()
}

fn each_match(report: &Value, of: impl Fn(&Value) -> Value) -> Value {
    report["matches"].as_array().unwrap().iter().map(of).collect()
}

fn peaks(args: &[&str]) -> Value {
    each_match(&report(args), |game| game["groups"]["peak"][0].clone())
}

fn failing_files(args: &[&str]) -> Value {
    each_match(&report(args), |game| {
        game["script_errors"].as_array().unwrap().iter().map(|it| it["file"].clone()).collect()
    })
}

#[test]
fn a_packed_log_gives_the_same_verdict() {
    let scratch = Scratch::new();
    let text = server(2, 144);
    let expected = verdict(&text, &[]);
    let (first, second) = text.split_at(60);
    let packings = [
        ("a.rpt.gz", gzip(&text)),
        ("b.rpt", [gzip(first), gzip(second)].concat()),
        ("c.ZIP", zip(&[("logs/a.RPT", text.as_bytes()), ("__MACOSX/._a.RPT", b"\0\x05")])),
        ("d.zip", zip(&[("a.rpt.gz", &gzip(&text))])),
    ];
    for (name, bytes) in packings {
        let path = scratch.write(name, &bytes);
        assert_eq!((report(&[&path]), verdict(&bytes, &[])), (expected.clone(), expected.clone()), "{name}");
        assert_eq!(wasp(&["convert", &path]).out, wasp_fed(&["convert", "-"], text.as_bytes()).out);
        let cut = scratch.write("cut", &bytes[..bytes.len() - 9]);
        wasp(&["replay", &cut]).is_refusal("cut: this compressed archive");
    }
    wasp_fed(&["replay"], &zip(&[("a.jpg", b"x")])).is_refusal("holds no .rpt");
    wasp_fed(&["convert", "-"], &zip(&[("a.rpt", b"x"), ("b.rpt", b"x")])).is_refusal("holds 2 logs");
}

#[test]
fn a_folder_is_read_whole_and_in_order() {
    let scratch = Scratch::new();
    scratch.write("logs/night-10.RPT", server(1, 3));
    scratch.write("logs/night-2.rpt.gz", gzip(&server(1, 2)));
    scratch.write("logs/night-1.rpt.old", server(1, 1));
    scratch.write("logs/old/all.zip", zip(&[("a.log", server(1, 144).as_bytes())]));
    scratch.write("logs/notes.txt", "restarted twice");
    scratch.write("logs/empty.rpt", "");
    scratch.write("logs/night-1.mdmp", "x");
    let folder = scratch.path("logs");
    assert_eq!(peaks(&[&folder]), json!([1, 2, 3, 144]));
    assert_eq!(peaks(&[&folder, &scratch.path("logs/old")]), json!([1, 2, 3, 144]));
    let run = wasp(&["replay", &folder]);
    run.says(1, "all.zip/a.log, lines 1-2");
    assert!(["notes.txt", "empty.rpt", "night-1.mdmp"].iter().all(|name| run.err.contains(name)), "{run:?}");
    wasp(&["replay", &scratch.path("logs/night-10.RPT"), &scratch.path("logs/notes.txt")]).is_refusal("notes.txt");
    wasp(&["replay", &folder, "--html", &scratch.path("logs/notes.txt")]).is_refusal("the input too");
}

#[test]
fn a_wildcard_ignores_case_and_brackets() {
    let scratch = Scratch::new();
    scratch.write("[a]/a.RPT", header("02 18:00") + &server(1, 2));
    scratch.write("[a]/b.rpt", header("01 18:00") + &server(1, 1));
    scratch.write("[a]/c.log", server(1, 9));
    assert_eq!(peaks(&[&scratch.path("[a]/*.rpt")]), json!([1, 2]));
    assert_eq!(peaks(&[&scratch.path("*/?.rpt"), "--match", "last"]), json!([2]));
    wasp(&["replay", &scratch.path("*.rpt")]).is_refusal("no file with a log matches");
}

#[test]
fn a_headless_clients_log_is_known_and_joined() {
    let scratch = Scratch::new();
    let own = scratch.write("main.rpt", server(6, 5) + &error("Own.sqf", 3, "a"));
    let failure = error("Team.sqf", 7, "a");
    let clients = [
        ("a.rpt", log(&[HEADLESS]), "headless"),
        ("b.rpt", log(&[&format!("[WFBE (INITIALIZATION)] [frameno:1 | ticktime:2 | fps:3] {HEADLESS}")]), "headless"),
        ("c.rpt", format!("== arma2oaserver.exe -client\n{}{}", header("01 18:00"), log(&[])), "headless"),
        ("hc-1.rpt", log(&[]), "headless"),
        ("hc2.rpt", String::new(), "headless"),
        ("d.rpt", log(&["MISSINIT: isServer=false, isDedicated=false"]), "client"),
        ("e.rpt", log(&["AICOMSTAT|v2|EVENT|WEST|6|RALLY"]), "client"),
    ];
    for (name, text, machine) in clients {
        let client = scratch.write(name, text + &failure);
        for args in [[&*own, &client, "--match", "last"], [&client, &own, "--match", "1"]] {
            let report = report(&args);
            assert_eq!(
                json!([report["summary"]["matches"], report["summary"]["collector_passes"]]),
                json!([1, 6]),
                "{name}"
            );
            let errors = report["matches"][0]["script_errors"].as_array().unwrap().iter();
            let errors: Value = errors.map(|it| json!([it["file"], it["machine"], it["log"]])).collect();
            assert_eq!(errors, json!([["Own.sqf", "server", null], ["Team.sqf", machine, client]]), "{name}");
        }
    }
    let client = scratch.path("a.rpt");
    let page = scratch.path("night.html");
    let run = wasp(&["replay", &own, &client, "--html", &page]);
    run.says(1, "Own.sqf:3: Zero divisor [on the server, first on line 8");
    run.says(1, &format!("Team.sqf:7: Zero divisor [on the headless client, first on line 3 of {client}]"));
    assert!(read(&page).contains("On the headless client"));
    wasp(&["replay", &own, &client, "--format", "markdown"]).says(1, "on  the headless client");
    let pasted = verdict(read(&own) + &read(&client), &["--match", "last"]);
    assert_eq!(each_match(&pasted, |game| game["machine"].clone()), json!(["server", "headless"]));
}

#[test]
fn each_match_of_a_client_finds_its_own() {
    let scratch = Scratch::new();
    let pair = |server: &[String], client: &[String]| {
        failing_files(&[&scratch.write("s.rpt", server.concat()), &scratch.write("c.rpt", client.concat())])
    };
    let (long, short) = (server(30, 5), server(0, 5));
    let (a, b) = (headless(&[1, 10], "a"), headless(&[1, 20], "b"));
    assert_eq!(pair(&[long.clone(), long.clone()], &[a.clone(), b.clone()]), json!([["a"], ["b"]]));
    assert_eq!(pair(&[short.clone(), long.clone(), short], std::slice::from_ref(&b)), json!([[], ["b"], []]));
    let elsewhere = long.replace("Chernarus", "Takistan");
    assert_eq!(pair(&[long.clone(), elsewhere], std::slice::from_ref(&b)), json!([["b"], []]));
    // The client lost its connection and joined again.
    assert_eq!(pair(&[long.clone(), long.clone()], &[a.clone(), headless(&[12, 29], "b")]), json!([[], ["a", "b"]]));
    let days = [header("01 18:00"), long.clone(), header("02 18:00"), long];
    assert_eq!(pair(&days, &[header("01 18:01"), a.clone()]), json!([["a"], []]));
    assert_eq!(pair(&days, &[header("01 17:58"), a.clone(), b]), json!([["a"], ["b"]]));
    assert_eq!(pair(&days, &[header("20 18:00"), a]), json!([[], [], ["a"]]));
    let last = wasp(&["replay", &scratch.path("s.rpt"), &scratch.path("c.rpt"), "--match", "last"]);
    last.says(0, "30 passes");
    assert!(last.err.contains("match 3 is none of the server's"), "{last:?}");
}

#[test]
fn logs_in_one_folder_belong_together() {
    let scratch = Scratch::new();
    for night in ["a", "b"] {
        scratch.write(&format!("{night}/server.rpt"), server(3, 5));
        scratch.write(&format!("{night}/hc.rpt"), headless(&[1], night));
    }
    assert_eq!(failing_files(&[&scratch.path("")]), json!([["a"], ["b"]]));
}

#[test]
fn since_shows_only_what_is_new() {
    let scratch = Scratch::new();
    let never_ran = |mission: &str| format!("ErrorMessage: Include file mpmissions\\{mission}.x\\a.hpp not found.\n");
    let old = server(3, 130) + &error("Old.sqf", 3, "a") + &error("Old.sqf", 3, "b") + &never_ran("monday");
    let old = scratch.write("old.rpt.gz", gzip(&old));
    let moved = server(9, 135) + &error("OLD.sqf", 30, "a") + &error("Old.sqf", 31, "b") + &never_ran("tuesday");
    for format in ["text", "markdown"] {
        let run = wasp_fed(&["replay", "--since", &old, "--format", format], moved.as_bytes());
        run.says(0, "Nothing new was found.");
        assert!(!run.out.contains("sqf") && !run.out.contains("135"), "{run:?}");
    }
    let worse =
        moved.replace("west=135|east=5", "west=135|east=144") + &error("Old.sqf", 30, "c") + &error("New.sqf", 3, "a");
    let game = &verdict(&worse, &["--since", &old])["matches"][0];
    let errors: Value =
        game["script_errors"].as_array().unwrap().iter().map(|it| json!([it["file"], it["position"]])).collect();
    assert_eq!(errors, json!([["Old.sqf", "c"], ["New.sqf", "a"]]));
    assert!(game["findings"].as_array().unwrap().iter().all(|it| it["message"].as_str().unwrap().starts_with("east")));
    wasp_fed(&["replay", "--since", &old], worse.as_bytes()).says(1, "east has 144");
    for same in ["replays/example.rpt", "replays/simulated/seed-1.jsonl", "tests/frozen/recording-v1.rpt"] {
        wasp(&["replay", same, "--since", same]).says(0, "Nothing new");
    }
    wasp(&["replay", "--example", "--since", "missing.rpt"]).is_refusal("missing.rpt");
}

#[test]
fn the_table_of_health_is_in_every_format() {
    let assault =
        |side: &str, step: &str| format!("AICOMSTAT|v2|EVENT|{side}|2|ASSAULT_{step}|team=B 1-1-A|town=Vybor");
    let (dispatch, arrival, stranded) =
        (assault("WEST", "DISPATCH"), assault("WEST", "ARRIVED"), assault("EAST", "STRANDED"));
    let text = log(&[
        "SRVPERF|v1|1|fps=47|units=200|groups=45",
        "WASPSCALE|v2|1|AI_TOT=198|fps=47|hc_fps=3",
        "HCDELEG|v1|1|liveHC=2|perHC=5:70,6:80|max=80",
        "WASPSCALE|v2|2|AI_TOT=198|fps=12|hc_fps=3",
        "SRVPERF|v1|3|fps=40|units=200",
        "HCSTAT|v1|HC-2:985|fps=44|units=70|t=3",
        "HCSTAT|v1|PURGE|7|rows dropped",
        &dispatch,
        &dispatch,
        &dispatch,
        &arrival,
        &stranded,
    ]);
    let samples = |count, last, lowest, mean| json!({ "count": count, "last": last, "lowest": lowest, "mean": mean });
    let expected = json!({
        "server_fps": samples(3, 40, 12, 33),
        "headless_fps": samples(1, 44, 44, 44),
        "headless_percent": samples(1, 75, 75, 75),
        "dispatches": [3, 0, 0],
        "arrivals": [1, 0, 0],
        "stranded": [0, 1, 0],
    });
    assert_eq!(verdict(&text, &[])["matches"][0]["health"], expected);
    let audited = text.clone() + "\"DELEGSTAT|v1|total=10|srvLocal=1|remote=9|remotePct=90|t=3\"\n";
    assert_eq!(verdict(audited, &[])["matches"][0]["health"]["headless_percent"], samples(1, 90, 90, 90));
    wasp_fed(&["replay"], text.as_bytes()).says(0, "3     1 (33%)");
    wasp_fed(&["replay", "--format", "markdown"], text.as_bytes()).says(0, "| server fps (3 samples) | 40 | 12 | 33 |");
}

#[test]
fn a_logs_text_cannot_act_in_markdown() {
    let text = log(&["## Mission Name: [<img src=x> [a](b) @all]"]) + &error("```.sqf", 1, "```");
    let run = wasp_fed(&["replay", "--format", "markdown"], text.as_bytes());
    run.says(1, "## Match 1: \\<img src=x\\> \\[a\\](b) \\@all\n");
    run.says(1, "````text\n");
}
