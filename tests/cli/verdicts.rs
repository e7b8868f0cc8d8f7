//! Logs whose verdict is easy to get wrong: scripts that never ran, errors with no file, times that are not the
//! match's, lines that another program has rewritten, and what a crash leaves.

use serde_json::{Value, json};

use crate::run::{Scratch, utf16, verdict, wasp, wasp_fed};
use crate::stock_logs::{log, pass};

const HEADER: &str = "=====\n== arma2oaserver.exe\n=====\nCurrent time:  2026/03/01 18:00:00\n\nVersion 1.64.144629\n";

fn healthy() -> String {
    log(&[&pass(1, 5), &pass(2, 5)])
}

fn at_cap() -> String {
    log(&[&pass(1, 5), &pass(2, 144)])
}

fn sites(report: &Value, fields: &[&str]) -> Value {
    let sites = report["matches"][0]["script_errors"].as_array().unwrap().iter();
    sites.map(|site| fields.iter().map(|field| site[field].clone()).collect::<Value>()).collect()
}

#[test]
fn a_file_that_did_not_load_is_an_error_wherever_it_stands() {
    let cases = [
        ("Warning Message: Script Server\\Patrol two.sqf not found", json!(["Server\\Patrol two.sqf", null])),
        ("Script Server\\Patrol.sqf not found", json!(["Server\\Patrol.sqf", null])),
        (
            "ErrorMessage: Include file mpmissions\\__cur_mp.chernarus\\tuning.hpp not found.",
            json!(["tuning.hpp", null]),
        ),
        ("Warning Message: Include file a.hpp not found.", json!(["a.hpp", null])),
        (
            " 9:04:06 Warning Message: Preprocessor failed on file mpmissions\\a.b\\init.sqf - error 7.",
            json!(["init.sqf", null]),
        ),
        (
            "ErrorMessage: File mpmissions\\a.b\\mission.sqm, line 24: Config: '\"' encountered instead of ','",
            json!(["mission.sqm", 24]),
        ),
        ("Warning Message: Сценарий Server\\Loop.FSM не найден", json!(["Server\\Loop.FSM", null])),
        ("host arma[7]: Warning Message: Script a.sqf not found", json!(["a.sqf", null])),
    ];
    for (line, place) in cases {
        let report = verdict(format!("{}{line}\n", healthy()), &[]);
        assert_eq!(sites(&report, &["file", "line"]), json!([place]), "{line}");
        assert_eq!(sites(&report, &["code"]), json!([["load-failure"]]));
        // With no match at all, and after a healthy one that is the last.
        wasp_fed(&["replay"], format!("{HEADER}{line}\n").as_bytes()).says(1, "it never ran");
        wasp_fed(&["replay", "--match", "last"], format!("{}{HEADER}{line}\n", healthy()).as_bytes())
            .says(1, "it never ran");
        wasp_fed(&["replay", "--match", "last"], format!("{HEADER}{line}\n{HEADER}{}", healthy()).as_bytes())
            .says(0, "Nothing wrong");
    }
}

#[test]
fn the_engines_harmless_warnings_are_no_errors() {
    let noise = [
        "Warning Message: No entry 'bin\\config.bin/CfgMagazines.Bandage'.",
        "Warning Message: Sound  not found",
        "Warning Message: Picture ui\\a.sqfx.paa not found",
        "Server: Object 3:14 not found (message 94)",
        "File description.ext, line 3: '/Rsc.y': Missing ';' at the end of line",
        "\"Warning Message: Script a.sqf not found\"",
    ];
    wasp_fed(&["replay"], (healthy() + &noise.join("\n")).as_bytes()).says(0, "Nothing wrong");
}

#[test]
fn a_crash_or_a_fatal_error_is_never_clean() {
    for line in ["Exception code: C0000005 ACCESS_VIOLATION at 1C91262B", "ErrorMessage: Data file too short 'a.pbo'."]
    {
        let report = verdict(format!("{}{line}\n", healthy()), &[]);
        assert_eq!(report["matches"][0]["findings"][0]["check"], "crash");
        let outside = wasp_fed(&["replay", "--format", "json"], format!("{HEADER}{line}\n").as_bytes());
        let summary = &outside.json()["summary"];
        assert_eq!(json!([outside.code, summary["stops"], summary["script_errors"]]), json!([1, 1, 0]));
    }
}

#[test]
fn errors_without_a_file_are_told_apart_by_their_code() {
    let error = |code: &str, position: &str| {
        format!("Error in expression <{code}>\n  Error position: <{position}>\n  Error Missing ;\n")
    };
    let text = [
        healthy(),
        error("alpha 1", "1"),
        error("alpha 1", "1"),
        error("_z = 2\n betaUnit", "betaUnit"),
        error("gamma 1", "1"),
        error("delta {", "") + "File , line 1\n",
        "Error in expression <_a call epsilon>: Undefined variable\n".into(),
    ]
    .concat();
    let expected = json!([
        [2, "1", "alpha 1"],
        [1, "betaUnit", "_z = 2 betaUnit"],
        [1, "1", "gamma 1"],
        [1, "", "delta {"],
        [1, "", "_a call epsilon"]
    ]);
    assert_eq!(sites(&verdict(&text, &[]), &["count", "position", "expression"]), expected);
    wasp_fed(&["replay"], text.as_bytes()).says(1, "      at: betaUnit\n      in: _z = 2 betaUnit\n");
    for form in ["rpt", "text"] {
        let converted = wasp_fed(&["convert", "-", "--to", form], text.as_bytes()).out;
        assert_eq!(verdict(converted, &[]), verdict(&text, &[]), "{form}");
    }
}

#[test]
fn only_the_matchs_own_clock_dates_it() {
    let undated = [
        "AICOMSTAT|v3|DIRECTOR|GUER|301|GDIR_LEDGER towns=40",
        "AICOMSTAT|v3|DIRECTOR|GUER|301|GDIR_PANEL|verb=quote|deny=rateLimit",
        "AICOMSTAT|v3|ANOTHERKIND|WEST|301|x",
        "GUERSTIPEND|PAY|rate=150|t=1475",
        "AMBSKIRMISH|v1|SKIP|t=1210",
        "[WFBE (INIT)][frameno:8066 | ticktime:18122.4] Core: Initialization",
    ];
    for line in undated {
        let report = verdict(log(&[&pass(1, 5), line, &pass(2, 5), line]), &[]);
        assert_eq!(
            json!([report["matches"][0]["duration_s"], report["summary"]["findings"]]),
            json!([120, 0]),
            "{line}"
        );
    }
    for line in [
        "AICOMSTAT|v1|TICK|EAST|9|0",
        "AICOMSTAT|v1|FRONT|WEST|9|held=0",
        "WASPSCALE|v2|9|fps=40",
        "WASPSTAT|v1|1|KILL|t=540",
    ] {
        assert_eq!(verdict(log(&[line]), &[])["matches"][0]["duration_s"], 540, "{line}");
    }
}

#[test]
fn lines_that_another_program_dressed_up_are_read() {
    let dresses = [
        ("“", "”"),
        ("„", "“"),
        ("'", "'"),
        ("`", "`"),
        ("\"\"\"", "\"\"\""),
        ("\"", "\",,,"),
        ("\"a.rpt\",\"12\",\"\"\"", "\"\"\""),
        ("\"20:01:05 \"\"", "\"\"\""),
        ("12:\"", "\""),
        ("C:\\logs\\a.rpt:12:20:01:05 \"", "\""),
        ("> \"", "\""),
        ("[20:01:05] \"", "\""),
        ("8:01:05 PM \"", "\""),
        ("2026-03-01T20:01:05Z \"", "\""),
        ("Mar  1 20:01:05 box arma[7]: ", ""),
        ("\u{A0}\u{200B}\"", "\""),
        ("&quot;", "&quot;<br>"),
        ("message=\\\"", "\\\""),
    ];
    let expected = verdict(at_cap(), &[]);
    assert_eq!(expected["summary"]["findings"], 1);
    for (before, after) in dresses {
        let dressed: String =
            at_cap().lines().map(|line| format!("{before}{}{after}\n", line.trim_matches('"'))).collect();
        assert_eq!(verdict(&dressed, &[]), expected, "{dressed}");
    }
    let from_word = at_cap().replace("\"\n", "”\n").replace('"', "“");
    assert_eq!(verdict(encoding_rs::WINDOWS_1252.encode(&from_word).0, &[]), expected);
}

#[test]
fn lines_that_were_run_together_are_read() {
    let clean = log(&[&pass(1, 5), "SCORE|v1|west=999|east=0|t=1", &pass(2, 144)]);
    for joined in [clean.replace('\n', " "), clean.replace('\n', ""), format!("noise\n{}", clean.replace('\n', "\r"))] {
        assert_eq!(
            verdict(&joined, &[])["matches"][0]["groups"],
            verdict(&clean, &[])["matches"][0]["groups"],
            "{joined}"
        );
    }
}

#[test]
fn an_error_behind_a_prefix_keeps_its_place() {
    let error = "Error in expression <a;\nb c>\n  Error position: <c>\n  Error Missing ;\nFile mpmissions\\a.b\\x.sqf, line 7\n";
    let text = healthy() + error + &format!("\"{}\"\n", pass(3, 5));
    let prefixed: String = text.lines().map(|line| format!("Mar  1 20:01:05 box arma[7]: {line}\n")).collect();
    assert_eq!(verdict(prefixed, &[]), verdict(text, &[]));
}

#[test]
fn no_break_spaces_are_spaces() {
    let text = healthy() + "9:04:06 Warning Message: Script a.sqf not found\nError in expression <a b>: Missing ;\n";
    assert_eq!(verdict(text.replace(' ', "\u{A0}"), &[]), verdict(&text, &[]));
}

#[test]
fn telemetry_that_cannot_be_read_is_named() {
    let rewritten = [";", ",", "\t", " | ", "\\|", "¦"].map(|bar| at_cap().replace('|', bar));
    for text in rewritten.into_iter().chain([at_cap().replace("GCSTAT", "gcstat")]) {
        wasp_fed(&["replay"], text.as_bytes()).says(1, "does not start with GCSTAT|v");
    }
    for text in
        [at_cap().replace("\"GCSTAT", "\"[Server] GCSTAT"), at_cap().replace("\n\"", "\n\"log: ").replace("##", "")]
    {
        wasp_fed(&["replay"], text.as_bytes()).says(1, "line 2: GCSTAT: it stands inside another logged string");
    }
}

#[test]
fn telemetry_in_a_name_or_a_script_is_no_line() {
    let fake = pass(9, 144);
    let lines = [
        format!("\"HCSIDE|v1|preseat|name=\"{fake}\"|engineSide=WEST\""),
        format!("\"Player \"{fake}\" joined\""),
        format!("\"[WFBE (INFORMATION)] said {fake}\""),
        format!("[1,\"said {fake}\"]"),
        format!("diag_log (\"{fake}\");"),
    ];
    for line in lines {
        wasp_fed(&["replay"], format!("{}{line}\n", healthy()).as_bytes()).says(0, "2 passes");
    }
    let script =
        b"// Logs MATCH|v1|START| and GCSTAT|v1|: see NEWTAG|v1|x\ndiag_log (\"GCSTAT|v1|reaped=\" + str _n);\n";
    wasp_fed(&["replay"], script).is_refusal("no Arma server log");
}

#[test]
fn zeros_anywhere_hide_nothing() {
    let text = at_cap();
    let expected = verdict(&text, &[]);
    let last_line = text.trim_end().rfind('\n').unwrap() + 1;
    for count in [1, 4096, 9_500_000] {
        for at in [0, last_line, last_line + 1, last_line + 30, text.len()] {
            let bytes = [&text.as_bytes()[..at], &vec![0; count], &text.as_bytes()[at..]].concat();
            assert_eq!(verdict(bytes, &[]), expected, "{count} zeros at {at}");
        }
    }
    assert_eq!(verdict([vec![0; 4096], utf16(&format!("\u{FEFF}{text}"), u16::to_le_bytes)].concat(), &[]), expected);
    let cut = format!("{}\"CAPGATE|v1|Vyb\0\0\0\0\"{}\"\n", healthy(), pass(3, 144));
    wasp_fed(&["replay"], cut.as_bytes()).says(1, "west has 144");
    wasp_fed(&["replay"], &[0; 100_000]).is_refusal("no Arma server log");
}

#[test]
fn a_command_line_is_not_kept() {
    let scratch = Scratch::new();
    let text = HEADER.replace("arma2oaserver.exe", "arma2oa.exe -client -password=secret") + &log(&[]);
    let converted = scratch.path("hc.jsonl");
    assert_eq!(wasp_fed(&["convert", "-", "-o", &converted], text.as_bytes()).code, 0);
    assert!(!crate::run::read(&converted).contains("secret"));
    wasp(&["replay", &converted]).says(0, "Match 1, on a headless client");
}

#[test]
fn what_init_fields_log_before_the_banner_belongs_to_its_match() {
    let label = r#""WASPREPLAY|v1|1/1|{"match":{"simulated":true}}""#;
    let text = format!("{label}\n\"TOWNENTRY|v1|START|name=Vybor\"\n{}", healthy());
    let report = verdict(&text, &[]);
    assert_eq!(json!([report["summary"]["matches"], report["matches"][0]["origin"]]), json!([1, "simulated"]));
    assert_eq!(verdict(text.repeat(2), &[])["summary"]["matches"], 2);
}
