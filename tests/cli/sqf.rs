//! `sqf run`, on scripts of our own.

use crate::run::{Run, Scratch, read, wasp, wasp_fed};

fn run(code: &str, flags: &[&str]) -> Run {
    wasp_fed(&[&["sqf", "run", "-"], flags].concat(), code.as_bytes())
}

#[track_caller]
fn gives(code: &str, flags: &[&str], value: &str) {
    let run = run(code, flags);
    assert_eq!((run.code, run.out.trim_end_matches('\n')), (0, value), "{code}: {}", run.err);
}

#[track_caller]
fn fails(code: &str, flags: &[&str], exit: i32, message: &str) {
    let run = run(code, flags);
    assert!(run.code == exit && run.out.is_empty() && run.err.contains(message), "{code:.200}: {run:?}");
}

#[test]
fn the_language_follows_its_documentation() {
    for line in read("tests/sqf/language.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        match (case["sqf"].as_str().unwrap(), case["expect"].as_str()) {
            (code, Some(value)) => gives(code, &[], value),
            (code, None) => fails(code, &[], 1, "error"),
        }
    }
}

#[test]
fn each_disputed_rule_has_both_readings() {
    for (code, switch, default, other) in [
        ("switch (5) do {case 1: {2}}", "switch=value", "true", "5"),
        ("[7, 8, 9] select 1.5", "edge=down", "9", "8"),
        ("[if (false) exitWith {1}]", "exit=false", "[any]", "[false]"),
        ("private \"_a\"; _a = nil; call {_a = 1}; isNil \"_a\"", "unbind=outermost", "false", "true"),
    ] {
        gives(code, &[], default);
        gives(code, &["--assume", switch], other);
    }
    for (code, switch, value) in [("[nil + 1]", "nil=error", "[any]"), ("1,; 2", "comma=error", "2")] {
        gives(code, &[], value);
        fails(code, &["--assume", switch], 1, "error");
    }
    fails("if (0) then {1} else {2}", &[], 1, "expected BOOL");
    gives("if (0) then {1} else {2}", &["--assume", "number-if=false"], "2");
    gives("if (0) then {1} else {2}", &["--assume", "number-if=true"], "1");
    let broken = "call {1 + \"a\"; diag_log 1}; diag_log 2";
    let logged = |flags: &[&str]| run(broken, &[flags, &["--format", "json"]].concat()).json()["log"].to_string();
    assert_eq!(logged(&[]), "[]");
    assert_eq!(logged(&["--assume", "error=function"]), r#"["2"]"#);
    assert_eq!(logged(&["--assume", "error=statement"]), r#"["1","2"]"#);
}

#[test]
fn scripts_sleep_and_resume_on_the_clock() {
    let code = "seen = []; h = [] spawn {sleep 5; seen set [count seen, time]}; sleep 2; seen set [0, time];
                waitUntil {scriptDone h}; seen";
    gives(code, &["--scheduled"], "[2,5]");
    fails("sleep 1", &[], 1, "cannot be suspended");
    fails("_missing", &["--scheduled"], 1, "undefined variable _missing");
}

#[test]
fn random_follows_its_seed() {
    let draw = |seed| run("random 1000", &["--seed", seed]).out;
    assert!(draw("1") == draw("1") && draw("1") != draw("2"));
}

#[test]
fn commands_read_and_change_the_world() {
    let folder = Scratch::new();
    let world = r#"{"groups":[{"id":"g","side":"east"},{"id":"far","side":"east","local":false}],
        "vehicles":[{"id":"truck","pos":[3,4]}],"units":[{"id":"a","group":"g","in":"truck"},{"id":"b","group":"g","alive":false}]}"#;
    let world = folder.write("world.json", world);
    for (code, value) in [
        ("[vehicle a, b distance a, side truck, side b, count units g, allUnits]", "[truck,5,EAST,CIV,2,[a]]"),
        ("[0, 0] nearEntities 5", "[truck]"),
        ("deleteGroup g; deleteGroup far; count allGroups", "2"),
        ("[g getVariable [\"x\", 1], a getVariable [\"x\", 1], objNull getVariable [\"x\", 1]]", "[any,1,any]"),
        ("a setVariable [\"List\", [1]]; (a getVariable \"LIST\") set [1, 2]; a getVariable \"list\"", "[1,2]"),
        ("deleteVehicle b; [isNull b, count units g]", "[false,1]"),
        ("[a] join grpNull; [group a == g, side group a]", "[false,EAST]"),
        ("for \"_i\" from 1 to 142 do {createGroup east}; isNull createGroup east", "true"),
    ] {
        gives(code, &["--world", &world], value);
    }
}

#[test]
fn an_error_shows_its_line_its_callers_and_the_unset_variable() {
    let error = run("f = {\n  [1] select 3\n};\nx = _gone;\ncall f", &[]).err;
    for part in
        ["(standard input):2", "2 | [1] select 3", "|     ^", "called from here\n --> (standard input):5", "_gone"]
    {
        assert!(error.contains(part), "{part}: {error}");
    }
}

#[test]
fn a_command_that_cannot_run_is_unknown() {
    fails("1;\nmoonIntensity", &[], 3, "the command moonIntensity cannot be run here\n --> (standard input):2");
}

#[test]
fn untrusted_scripts_hit_a_budget() {
    let nested = |open: &str, close: &str| open.repeat(50_000) + &close.repeat(50_000);
    let doubling: String = (1..40).map(|n| format!("#define M{n} M{0} M{0}\n", n - 1)).collect();
    for (code, message) in [
        ("for \"_i\" from 0 to 1 step 0 do {}".into(), "is a loop endless"),
        ("f = {call f}; call f".into(), "recursion"),
        ("a = []; a resize 1e9".into(), "elements"),
        ("a = [0]; while {true} do {a = a + a}".into(), "elements"),
        ("a = []; a set [0, [a]]".into(), "contain itself"),
        ("s = \"x\"; while {true} do {s = s + s}".into(), "string is longer"),
        ("a = []; for \"_i\" from 0 to 1e5 do {a = [a, a]}; a".into(), "nest deeper"),
        ("while {true} do {[] spawn {}}".into(), "scripts run at once"),
        (nested("[", "]"), "nest"),
        (nested("{", "}"), "nest"),
        (nested("!", "") + "true", "nest"),
        (doubling + "M39", "macro"),
    ] {
        fails(&code, &[], 1, message);
    }
}

#[test]
fn an_include_stays_inside_the_mission_and_ends() {
    let folder = Scratch::new();
    folder.write("secret.hpp", "42");
    folder.write("m/description.ext", "");
    folder.write("m/Inc/Seven.hpp", "7");
    for (text, code, said) in [
        ("#include \"..\\inc\\SEVEN.hpp\"", 0, "7"),
        ("#include \"..\\..\\secret.hpp\"", 1, "outside"),
        ("#include \"a.sqf\"", 1, "include"),
    ] {
        let run = wasp(&["sqf", "run", &folder.write("m/sub/a.sqf", text)]);
        assert!(run.code == code && (run.out + &run.err).contains(said), "{text}: {}", run.err);
    }
}

#[test]
fn the_commands_of_the_modelled_functions_run() {
    let listed = wasp(&["sqf", "commands"]).out.to_lowercase();
    let runnable: Vec<&str> = listed.lines().next().unwrap().split(' ').collect();
    let needed = read("tests/sqf/commands.txt").to_lowercase();
    let missing: Vec<&str> = needed.split_whitespace().filter(|name| !runnable.contains(name)).collect();
    assert_eq!((needed.split_whitespace().count(), missing), (117, vec![]));
}
