//! No command writes over a log, a mission's file or one of its inputs, and each can be run again over its own output.

use crate::missions::{TOY, toy_copy};
use crate::run::{Run, Scratch, files_in, read, utf16, wasp};

const TELEMETRY: &str = "\"## Island Name: [Chernarus]\"\r
\"GCSTAT|v1|reaped=0|emptyFound=0|west=5|east=5|guer=5|untW=0|untE=0|untG=0|t=1\"\r
";
const HEADER: &str = "== arma2oaserver.exe\nCurrent time:  2020/03/01 18:00:00\nVersion 1.64.144629\n";
const REPLAY: &str = "replays/quirks/leaked-locals.jsonl";

/// Every flag that names a file to write, as the arguments that come before the name.
fn writers(findings: &str) -> Vec<Vec<&str>> {
    vec![
        vec!["replay", REPLAY, "--html"],
        vec!["convert", REPLAY, "--to", "text", "-o"],
        vec!["convert", REPLAY, "--to", "rpt"],
        vec!["convert", REPLAY, "--to", "binary", "-o"],
        vec!["simulate", "--hours", "0.1", "--to", "rpt", "-o"],
        vec!["hunt", "--runs", "5", "--out", findings, "--html"],
        vec!["merge", "tests/frozen/findings-v1", "--out", findings, "--html"],
        vec!["shrink", REPLAY, "--out", findings, "--html"],
        vec!["check", TOY, "--no-boot", "--html"],
        vec!["check", TOY, "--no-boot", "--markdown"],
        vec!["check", TOY, "--no-boot", "--sarif"],
        vec!["diff", TOY, TOY, "--out", findings, "--html"],
        vec!["diff", TOY, TOY, "--out", findings, "--markdown"],
        vec!["soak", TOY, "--minutes", "0.1", "--out", findings, "--html"],
        vec!["audit", TOY, "--runs", "5", "--out", findings, "--html"],
        vec!["audit", TOY, "--runs", "5", "--out", findings, "--markdown"],
    ]
}

fn run_into(writer: &[&str], path: &str) -> Run {
    wasp(&[writer, &[path]].concat())
}

#[track_caller]
fn is_kept_by_every_writer(path: &str, cause: &str) {
    let before = std::fs::read(path).unwrap();
    let scratch = Scratch::new();
    for writer in writers(&scratch.path("findings")) {
        run_into(&writer, path).is_refusal(cause);
        assert!(std::fs::read(path).unwrap() == before, "{writer:?} changed {path}");
    }
}

#[test]
fn only_the_guarded_module_writes_or_deletes() {
    let is_exempt = |path: &String| path.starts_with("src/cli/files/") || path.ends_with("tests.rs");
    for path in files_in("src").iter().filter(|path| path.ends_with(".rs") && !is_exempt(path)) {
        let source = read(path);
        let product = source.split("#[cfg(test)]").next().unwrap().split("mod self_tests {").next().unwrap();
        for call in ["fs::write", "fs::remove_", "fs::rename", "fs::copy", "File::create"] {
            assert!(!product.contains(call), "{path} calls {call}: use cli::files");
        }
    }
}

#[test]
fn a_servers_log_is_known_by_its_content_or_its_name() {
    let scratch = Scratch::new();
    let whole = format!("{HEADER}{TELEMETRY}");
    let logs = [
        ("night.rpt", whole.clone().into_bytes()),
        ("filtered.RPT", TELEMETRY.into()),
        ("renamed.html", whole.clone().into_bytes()),
        ("notepad.txt", utf16(&format!("\u{FEFF}{whole}"), u16::to_le_bytes)),
        ("noise.rpt", b"Updating base class\n".to_vec()),
        ("night.rpt.gz", b"\x1f\x8b\x08".to_vec()),
        ("typed.jsonl", b"{\"wait\":1}\n".to_vec()),
    ];
    for (name, bytes) in logs {
        is_kept_by_every_writer(&scratch.write(name, bytes), "this is a log");
    }
}

#[test]
fn a_missions_file_is_known_by_its_name_or_its_folder() {
    let scratch = Scratch::new();
    toy_copy(&scratch, "m", ["", ""]);
    let files = [
        scratch.path("m/init.sqf"),
        scratch.path("m/Common/../description.ext"),
        scratch.write("m/briefing.html", "<!doctype html>"),
        scratch.write("m/Docs/README.md", "## Notes\n"),
        scratch.write("loose.SQF", "hint 'a'"),
        scratch.write("packed.pbo", "\0sreV"),
    ];
    for file in files {
        is_kept_by_every_writer(&file, "a mission's file");
    }
}

#[test]
fn what_the_user_has_stored_is_no_output() {
    let scratch = Scratch::new();
    for name in ["findings-v1/hunt.json", "snapshots-v1/snapshots/match.jsonl.story"] {
        let copy = scratch.write(name, read(&format!("tests/frozen/{name}")));
        is_kept_by_every_writer(&copy, "snapshots, findings or settings");
    }
}

#[test]
#[cfg(unix)]
fn a_link_is_judged_by_what_it_leads_to() {
    let scratch = Scratch::new();
    let log = scratch.write("night.rpt", TELEMETRY);
    let mission = toy_copy(&scratch, "m", ["", ""]);
    std::os::unix::fs::symlink(&log, scratch.path("soft")).unwrap();
    std::fs::hard_link(&log, scratch.path("hard")).unwrap();
    std::os::unix::fs::symlink(format!("{mission}/init.sqf"), scratch.path("script")).unwrap();
    is_kept_by_every_writer(&scratch.path("soft"), "this is a log");
    is_kept_by_every_writer(&scratch.path("hard"), "this is a log");
    is_kept_by_every_writer(&scratch.path("script"), "a mission's file");
}

#[test]
fn an_input_is_kept_under_any_spelling() {
    let scratch = Scratch::new();
    let own = scratch.path("own.jsonl");
    assert_eq!(wasp(&["convert", REPLAY, &own]).code, 0);
    std::fs::create_dir(scratch.path("sub")).unwrap();
    std::fs::hard_link(&own, scratch.path("linked.jsonl")).unwrap();
    for spelling in ["own.jsonl", "./own.jsonl", "sub/../own.jsonl", "linked.jsonl"] {
        wasp(&["convert", &own, &scratch.path(spelling)]).is_refusal("the input too");
    }
    let piped = crate::run::program(&["convert", "-", &own]).stdin(std::fs::File::open(&own).unwrap()).output();
    assert!(String::from_utf8(piped.unwrap().stderr).unwrap().contains("the input too"));

    let (settings, out) = (scratch.write("pins.toml", "# mine\n"), scratch.path("out"));
    wasp(&["diff", TOY, TOY, "--out", &out, "--settings", &settings, "--html", &settings]).is_refusal("the input too");
    assert_eq!(read(&settings), "# mine\n");
}

#[test]
fn an_empty_log_takes_only_a_log_and_a_read_only_file_nothing() {
    let scratch = Scratch::new();
    let empty = scratch.write("started.rpt", "");
    wasp(&["replay", REPLAY, "--html", &empty]).is_refusal("this is a log");
    assert_eq!(wasp(&["convert", REPLAY, &empty]).code, 0);

    let mut permissions = std::fs::metadata(&empty).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&empty, permissions).unwrap();
    wasp(&["convert", REPLAY, &empty]).is_refusal("read-only");
}

#[test]
fn two_outputs_cannot_share_a_name() {
    let scratch = Scratch::new();
    let (page, same) = (scratch.path("report"), scratch.path("./report"));
    wasp(&["diff", TOY, TOY, "--html", &page, "--markdown", &same]).is_refusal("two outputs");
}

#[test]
fn every_command_runs_again_over_its_own_output_even_in_a_mission() {
    let scratch = Scratch::new();
    let mission = toy_copy(&scratch, "m", ["", ""]);
    for (number, writer) in writers(&scratch.path("findings")).iter().enumerate() {
        let path = format!("{mission}/output-{number}");
        let first = run_into(writer, &path);
        let second = run_into(writer, &path);
        assert!(first.code < 2 && second.code == first.code, "{writer:?}: {second:?}");
    }
}

#[test]
fn a_converted_log_is_ours_until_it_is_changed() {
    let scratch = Scratch::new();
    let first = scratch.write("first.rpt", TELEMETRY);
    let second = scratch.write("second.rpt", TELEMETRY.replace("west=5", "west=6"));
    let converted = scratch.path("converted.rpt");
    assert_eq!(wasp(&["convert", &first, &converted]).code, 0);
    assert_eq!(wasp(&["convert", &second, &converted]).code, 0);
    assert!(read(&converted).contains("west=6"));
    wasp(&["replay", &first, "--html", &converted]).is_refusal("this is a log");

    let joined = scratch.write("joined.rpt", format!("{HEADER}{}", read(&converted)));
    wasp(&["convert", &first, &joined]).is_refusal("did not write");
}

#[test]
fn a_folder_of_findings_spares_the_users_own_files() {
    for name in ["summary.md", "hunt.json", "leaked-locals.jsonl"] {
        let scratch = Scratch::new();
        let mine = scratch.write(name, "{\"wait\":1}\n");
        wasp(&["merge", "tests/frozen/findings-v1", "--out", &scratch.path("")]).is_refusal(name);
        assert_eq!(read(&mine), "{\"wait\":1}\n");
    }
}

#[test]
fn a_soak_replaces_its_own_logs_and_no_servers() {
    let scratch = Scratch::new();
    let soak = |minutes| wasp(&["soak", TOY, "--minutes", minutes, "--out", &scratch.path("soak")]);
    for minutes in ["1", "2"] {
        let run = soak(minutes);
        assert_ne!(run.code, 2, "{run:?}");
    }
    let real = scratch.write("soak/seed-1/server.rpt", format!("{HEADER}{TELEMETRY}"));
    let refused = soak("1");
    assert!(refused.code == 2 && refused.err.contains("did not write"), "{refused:?}");
    assert_eq!(read(&real), format!("{HEADER}{TELEMETRY}"));
}

#[test]
fn only_our_own_snapshots_are_deleted() {
    let scratch = Scratch::new();
    scratch.write("s/a.rpt", TELEMETRY);
    let note = scratch.write("s/snapshots/campaign.story", "mine\n");
    wasp(&["snapshot", "accept", &scratch.path("s")]);
    assert_eq!(read(&note), "mine\n");
}

fn canary(out: &str, seed: &str) -> Run {
    wasp(&["hunt", "--runs", "1500", "--seed", seed, "--canary", "--target", "collector", "--out", out])
}

fn failures_in(folder: &str) -> Vec<String> {
    let files = files_in(folder).into_iter().filter(|path| path.contains("unexplained-"));
    files.map(|path| read(&path)).collect()
}

#[test]
fn a_second_hunt_or_merge_keeps_the_first_ones_failures() {
    let scratch = Scratch::new();
    let [out, clean, all] = ["out", "clean", "all"].map(|name| scratch.path(name));
    assert_eq!(canary(&out, "3").code, 1);
    let failures = failures_in(&out);
    let second = wasp(&["hunt", "--runs", "10", "--out", &out]);
    assert!(second.code == 0 && second.err.contains("from earlier runs"), "{second:?}");
    wasp(&["merge", &out, "-o", &all]).says(1, "unexplained-GroupsGC");

    assert_eq!(wasp(&["hunt", "--runs", "10", "--out", &clean]).code, 0);
    assert_eq!(wasp(&["merge", &clean, "-o", &all]).code, 0);
    wasp(&["merge", &all, "-o", &all]).says(1, "unexplained-GroupsGC");
    assert_eq!(failures_in(&all), failures);

    for name in files_in(&all).iter().filter(|path| !path.ends_with("hunt.json")) {
        std::fs::remove_file(name).unwrap();
    }
    assert_eq!(wasp(&["merge", &clean, "-o", &all]).err, "");
}

#[test]
fn two_failures_with_one_name_both_stay() {
    let scratch = Scratch::new();
    let out = scratch.path("out");
    canary(&out, "3");
    let first = failures_in(&out);
    canary(&out, "3");
    assert_eq!(failures_in(&out), first);

    let file = format!("{out}/unexplained-GroupsGC.jsonl");
    let other_example = read(&file) + "{\"wait\":1}\n";
    std::fs::write(&file, &other_example).unwrap();
    canary(&out, "3");
    let both = failures_in(&out);
    assert!(both.contains(&other_example) && both.len() == first.len() + 1);
    wasp(&["merge", &out, "-o", &scratch.path("all")]).says(1, "unexplained-GroupsGC-");
}

#[test]
#[cfg(unix)]
fn an_interrupt_leaves_no_temporary_file() {
    use std::io::Write;
    for signal in ["-INT", "-TERM", "-KILL"] {
        let scratch = Scratch::new();
        let mut convert = crate::run::program(&["convert", "-", &scratch.path("out.jsonl")]);
        let mut child = convert.stdin(std::process::Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        // Far more than a pipe holds, so the program has begun its output when this returns.
        input.write_all("{\"wait\":1}\n".repeat(50_000).as_bytes()).unwrap();
        let kill = format!("kill {signal} {}", child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        // A shell starts its background jobs deaf to Ctrl+C, and then this ends the program.
        input.write_all(b"{").ok();
        drop(input);
        assert!(!child.wait().unwrap().success());
        assert_eq!(files_in(&scratch.path("")).len(), 0, "{signal}");
    }
}
