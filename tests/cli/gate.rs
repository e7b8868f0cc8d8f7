//! `check` as a gate: exit codes, bases, baselines, several maps and hostile scripts.

use serde_json::Value;

use crate::run::{Run, Scratch, wasp};

const UNSET: &str = "diag_log wf_unset;\n";
const DOUBTFUL: &str = "diag_log (player getVariable \"wf_never\");\n";

fn mission(files: &[(&str, &str)]) -> Scratch {
    let folder = Scratch::new();
    for (path, text) in files {
        folder.write(path, text);
    }
    folder
}

fn check(mission: &Scratch, flags: &[&str]) -> Run {
    wasp(&[&["check", &mission.path(""), "--no-boot"], flags].concat())
}

fn field(run: &Run, name: &str) -> Vec<Value> {
    run.json()["findings"].as_array().unwrap().iter().map(|finding| finding[name].clone()).collect()
}

fn against(base: &[(&str, &str)], new: &[(&str, &str)]) -> Run {
    check(&mission(new), &["--base", &mission(base).path(""), "--format", "json"])
}

#[test]
fn errors_fail_and_warnings_fail_only_when_strict() {
    check(&mission(&[("init.sqf", "wf_set = 1;")]), &[]).says(0, "0 errors, 0 warnings");
    check(&mission(&[("init.sqf", UNSET)]), &[]).says(1, "init.sqf:1");
    let doubtful = mission(&[("init.sqf", DOUBTFUL)]);
    check(&doubtful, &[]).says(0, "1 warning");
    check(&doubtful, &["--strict"]).says(1, "wf_never");
    check(&mission(&[("readme.txt", "")]), &[]).is_refusal("no ");
}

#[test]
fn a_misspelt_constant_is_shown_with_the_nearest_name() {
    let typo = mission(&[("init.sqf", "WF_TAX_RATE = 8;\nWF_TAX = 5 * WF_TAX_RAET;\n"), ("description.ext", "")]);
    check(&typo, &[]).says(1, "did you mean WF_TAX_RATE?");
}

#[test]
fn json_keeps_the_contract_and_ids_outlive_edits_elsewhere() {
    let report = check(&mission(&[("init.sqf", UNSET)]), &["--format", "json"]);
    assert_eq!((&report.json()["version"], &report.json()["summary"]["errors"]), (&1.into(), &1.into()));
    assert_eq!((field(&report, "file"), field(&report, "line")), (vec!["init.sqf".into()], vec![1.into()]));
    let edited = check(&mission(&[("init.sqf", &format!("wf_other = 1;\n\n{UNSET}"))]), &["--format", "json"]);
    assert_eq!(field(&edited, "id"), field(&report, "id"));
}

#[test]
fn a_base_hides_what_only_moved() {
    let base = [("init.sqf", "execVM \"a.sqf\";"), ("a.sqf", UNSET)];
    assert_eq!(against(&base, &[base[0], ("a.sqf", "\n\nhint str [wf_unset];")]).code, 0);
    assert_eq!(against(&base, &[("init.sqf", "execVM \"b.sqf\";"), ("b.sqf", UNSET)]).code, 0);
    let more = against(&base, &[base[0], ("a.sqf", &format!("diag_log wf_new;\n{UNSET}"))]);
    assert_eq!((more.code, field(&more, "line")), (1, vec![1.into()]));
    assert_eq!(more.json()["summary"]["in_base"], 1);
}

#[test]
fn a_second_copy_of_an_old_fault_is_new_and_its_own_line_is_named() {
    let old = "hint str (true == alive player);\n";
    let run = against(&[("init.sqf", old)], &[("init.sqf", &format!("diag_log (true == isServer);\n{old}"))]);
    assert_eq!((run.code, field(&run, "line")), (1, vec![1.into()]));
}

#[test]
fn a_fault_is_new_when_its_file_comes_into_use() {
    let base = [("init.sqf", "wf_set = 1;"), ("a.sqf", UNSET)];
    check(&mission(&base), &[]).says(0, "0 errors");
    check(&mission(&base), &["--notes"]).says(0, "no script runs this file");
    assert_eq!(against(&base, &[("init.sqf", "execVM \"a.sqf\";"), base[1]]).code, 1);
}

#[test]
fn a_file_that_does_not_parse_is_shown_alone_and_causes_no_other_finding() {
    let init = format!("call compile preprocessFile \"constants.sqf\";\ndiag_log WF_RANGE;\n{UNSET}");
    let broken = mission(&[("init.sqf", &init), ("constants.sqf", "WF_RANGE = 1;\n\\--- note\n")]);
    let run = check(&broken, &[]);
    run.says(1, "constants.sqf:2");
    assert!(!run.out.contains("wf_unset") && run.out.contains("1 further finding"), "{run:?}");
    assert_eq!(field(&check(&broken, &["--format", "json"]), "line"), [2, 3]);
}

#[test]
fn common_slips_of_syntax_are_named() {
    let slips = [
        ("wf_quote = '\"';\nwf_next = 1; // note\n", "lone double quote"),
        ("wf_list = [\n1,\n];", "cannot end in a comma"),
        ("if (true) then {}\n_next = 1;", "no semicolon"),
    ];
    for (script, cause) in slips {
        check(&mission(&[("init.sqf", script)]), &[]).says(1, cause);
    }
}

#[test]
fn a_fault_in_a_file_that_did_not_parse_in_the_base_is_undecided() {
    assert_eq!(against(&[("init.sqf", &format!("{UNSET}[1,]"))], &[("init.sqf", UNSET)]).code, 3);
}

#[test]
fn a_baseline_accepts_what_was_there() {
    let folder = mission(&[("init.sqf", UNSET)]);
    let baseline = folder.path("accepted.json");
    check(&folder, &["--baseline", &baseline]).is_refusal("accepted.json");
    check(&folder, &["--baseline", &baseline, "--accept"]).says(0, "1 accepted finding");
    folder.write("init.sqf", format!("\n{UNSET}"));
    check(&folder, &["--baseline", &baseline]).says(0, "0 errors");
    folder.write("init.sqf", "diag_log wf_new;");
    check(&folder, &["--baseline", &baseline]).says(1, "No longer found: 1");
}

#[test]
fn a_comment_accepts_one_code_on_its_line() {
    let with = |comment: &str| check(&mission(&[("init.sqf", &format!("\r\ndiag_log wf_unset; {comment}\r\n"))]), &[]);
    with("// wasp-replay: accept undefined-global (an add-on sets it)").says(0, "1 accepted finding");
    with("/* wasp-replay: accept wrong-type, undefined-global */").says(0, "0 errors");
    with("// wasp-replay: accept wrong-type").says(1, "wf_unset");
    with("\n// wasp-replay: accept undefined-global").says(1, "wf_unset");
}

#[test]
fn maps_show_a_shared_finding_once() {
    let repository = Scratch::new();
    for (map, own) in [("chernarus", ""), ("takistan", "diag_log wf_desert;")] {
        repository.write(&format!("Missions/w.{map}/description.ext"), "");
        repository.write(&format!("Missions/w.{map}/init.sqf"), format!("{UNSET}{own}"));
    }
    let both = check(&repository, &["--map", "chernarus,takistan"]);
    both.says(1, "2 errors");
    both.says(1, "only on Takistan");
    both.says(1, "w.takistan");
    check(&repository, &["--map", "chernarus"]).says(1, "1 error,");
}

#[test]
fn state_machines_dialogs_and_init_fields_are_checked() {
    let machine = "class FSM { initState = \"A\"; class States {
        class A { init = \"_seen = 0;\"; class Links { class L { to = \"B\"; condition = \"_seen > 0\"; }; }; };
        class B { init = \"diag_log [_seen, _unseen];\"; class Links {}; };
    }; };";
    let editor = "class Mission { class Vehicles { items = 1;
        class Item0 { position[] = {0, 0, 0}; vehicle = \"Car\"; init = \"this setFuel wf_fuel\"; }; }; };";
    let folder = mission(&[
        ("init.sqf", "[] execFSM \"tick.fsm\";"),
        ("tick.fsm", machine),
        ("mission.sqm", editor),
        ("description.ext", "class Menu { idd = 1; onLoad = \"_this execVM 'menu.sqf'\"; };"),
    ]);
    let ids = field(&check(&folder, &["--format", "json"]), "id");
    let expected = [
        "missing-file:description.ext:menu.sqf",
        "undefined-global:mission.sqm:wf_fuel",
        "undefined-local:tick.fsm:_unseen",
    ];
    assert_eq!(ids, expected);
}

#[test]
fn the_boot_finds_what_only_running_shows_and_repeats_no_finding() {
    let folder = mission(&[("init.sqf", &format!("wf_teams = [];\n{UNSET}wf_share = 100 / count wf_teams;"))]);
    let booted = wasp(&["check", &folder.path(""), "--format", "json"]);
    assert_eq!(field(&booted, "code"), ["undefined-global", "zero-divisor"]);
    assert_eq!(booted.json()["summary"]["booted"], true);
    let read_only = check(&folder, &["--format", "json"]);
    assert_eq!(field(&read_only, "code"), ["undefined-global"]);
    assert_eq!(read_only.json()["summary"]["booted"], false);
    assert_eq!(wasp(&["check", &folder.path(""), "--base", &folder.path("")]).code, 0);
    wasp(&["explain", "zero-divisor"]).says(0, "zero");
}

#[test]
fn one_run_writes_every_form() {
    let (folder, output) = (mission(&[("init.sqf", UNSET)]), Scratch::new());
    let paths = ["a.md", "a.html", "a.sarif"].map(|name| output.path(name));
    let flags = ["--format", "github", "--markdown", &paths[0], "--html", &paths[1], "--sarif", &paths[2]];
    check(&folder, &flags).says(1, "::error ");
    for path in paths {
        assert!(std::fs::read_to_string(&path).unwrap().contains("wf_unset"), "{path}");
    }
}

#[test]
fn hostile_scripts_end_without_a_crash() {
    let numbered = |count: usize, line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    let scripts = [
        format!("wf = 1{};", " + 1".repeat(50_000)),
        format!("{}wf = 1{}", "if (true) then {".repeat(80), "}".repeat(80)),
        format!("wf = {}1{};", "(".repeat(100), (" + 1".repeat(500) + ")").repeat(100)),
        format!("_a = [1];{}", "_a = [_a, _a, _a];".repeat(2_000)),
        format!("_s = \"ab\";{}", "_s = _s + _s; _s = format [\"%1%1\", _s];".repeat(2_000)),
        numbered(2_000, &|n| format!("f{n} = {{call f{}; _v{n} = _free{n}}};", (n + 1) % 2_000)),
        numbered(3_000, &|n| format!("wf_set_{n} = wf_unset_{n};")),
    ];
    for script in scripts {
        let run = check(&mission(&[("init.sqf", &script)]), &["--format", "json"]);
        assert!(matches!(run.code, 0 | 1) && run.json()["summary"]["files"] == 1, "{}: {}", &script[..40], run.err);
    }
}
