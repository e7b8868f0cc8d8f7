//! `test`, on a user's own `*.test.sqf` files.

use serde_json::Value;

use crate::run::{Run, Scratch, program, read, utf16, wasp};

const INIT: &str = r#"
Funds = 100;
Income = 5;
Pay = {Funds = Funds + _this; publicVariable "Funds"; diag_log format ["paid %1", _this]};
FailLater = {[] spawn {sleep 1; [] select 3}};
Armour = getNumber (configFile >> "CfgVehicles" >> "Mystery" >> "armor");
IsArmoured = {Armour > 0};
Role = if (isServer) then {"server"} else {if (hasInterface) then {"player"} else {"headless"}};
diag_log format ["booted as %1", Role];
if (isServer) then {
    "Order" addPublicVariableEventHandler {(_this select 1) call Pay};
    [] spawn {while {true} do {sleep 60; Income call Pay}};
};
"#;

/// A folder with `mission` and `tests`.
pub fn project(more_init: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("mission/init.sqf", [INIT, more_init].concat());
    scratch.write("mission/description.ext", "");
    scratch
}

fn run(scratch: &Scratch, flags: &[&str]) -> Run {
    wasp(&[&["test", &scratch.path("tests"), "--mission", &scratch.path("mission")], flags].concat())
}

/// Each row is a test, its status, and a part of its finding, which is written as `code file:line message`.
#[track_caller]
fn expect(more_init: &str, rows: &[(&str, &str, &str)]) {
    let scratch = project(more_init);
    for (number, (code, ..)) in (10..).zip(rows) {
        scratch.write(&format!("tests/{number}.test.sqf"), code);
    }
    let report = run(&scratch, &["--format", "json"]).json();
    let mut findings = report["findings"].as_array().unwrap().iter();
    assert_eq!(report["tests"].as_array().unwrap().len(), rows.len());
    for (test, (code, status, part)) in report["tests"].as_array().unwrap().iter().zip(rows) {
        let finding = if test["status"] == "passed" { &Value::Null } else { findings.next().unwrap() };
        let text = |key: &str| finding[key].as_str().unwrap_or_default();
        let said = format!("{} {}:{} {}", text("code"), text("file"), finding["line"], text("message"));
        assert!(test["status"] == *status && said.contains(part), "{code}: {test} {said}");
    }
}

#[test]
fn the_examples_tests_pass() {
    let run = wasp(&["test", "examples/outposts/tests", "--mission", "examples/outposts/mission"]);
    run.says(0, "test examples/outposts/tests/waves.test.sqf ... ok\n");
    assert!(run.err.contains("1 invariant not run here"), "{run:?}");
}

#[test]
fn a_failed_assertion_shows_its_line_and_its_values() {
    expect(
        "",
        &[
            ("_wanted = 99;\n\nassert (Funds == _wanted);", "failed", ".test.sqf:3 assertion failed: 100 == 99"),
            ("assert Funds + 1 < 50;", "failed", "101 < 50"),
            ("assert (Funds == 100) && (Income == 6);", "failed", "assertion failed: 5 == 6"),
            ("assert (Funds > 0 && {Role == 'player'});", "failed", r#"failed: "server" == "player""#),
            ("assert (Funds < 0 || isNil 'Income');", "failed", r#"100 < 0, and isNil "Income" is false"#),
            ("assert !(Income in [4, 5]);", "failed", "!(5 in [4,5])"),
            ("assert (1.0000001 == 1);", "failed", "1.0000001 == 1"),
            ("assert {Income == 4};", "failed", "5 == 4"),
            ("assert [Funds == 1, 'too rich'];", "failed", " too rich: 100 == 1"),
            ("assert ([1, [Income]] == [1, [6]]);", "failed", "[1,[5]] == [1,[6]]"),
            ("assert ([1] == [1, 2]);", "failed", "assertion-failed"),
            ("assert Funds;", "failed", "Funds is 100"),
            ("assert ((objNull getVariable 'x') != 1);", "failed", "nil != 1"),
            ("assert true; assert (call {nil});", "failed", "is nil"),
            ("assert (Funds == 'x');", "failed", r#"cannot be compared with STRING: 100 == "x""#),
            ("assert true; call compile 'assert false';", "failed", "assertion-failed"),
            ("try {assert false} catch {}; assert true;", "failed", "assertion-failed"),
            (
                "assert ([1, 'a', [true], objNull] == [1, 'A', [true], objNull]); assert (isServer == true);",
                "passed",
                "",
            ),
            ("ASSERT(Funds == 100 AND NOT(Income > 5))", "passed", ""),
            ("_calls = 0; assert (call {_calls = _calls + 1; _calls} == 1); assert (_calls == 1);", "passed", ""),
            ("assert (true || {Unset > 0});", "passed", ""),
        ],
    );
}

#[test]
fn a_test_fails_on_the_errors_that_it_causes_and_on_no_others() {
    expect(
        "[] spawn {while {true} do {sleep 1; Broken = Unset}};",
        &[
            ("sleep 5; assert true;", "passed", ""),
            ("sleep 5; assert (count ('Unset' call TEST_fnc_errors) > 2);", "passed", ""),
            ("assert true;\n_x = Typo;", "failed", ".test.sqf:2 undefined variable Typo"),
            ("'five' call Pay; assert true;", "failed", "wrong-type init.sqf:4"),
            ("call FailLater; sleep 2; assert true;", "failed", "index-out-of-range init.sqf:5"),
            (
                "assert true; 'hc-1' call TEST_fnc_switchTo; Order = []; publicVariableServer 'Order';",
                "failed",
                "init.sqf:4",
            ),
            ("assert true; [] spawn {sleep 30; assert (Income == 1)};", "failed", "5 == 1"),
            (
                "'Funds' addPublicVariableEventHandler {assert false}; 'hc' call TEST_fnc_switchTo; 1 call Pay; assert true",
                "failed",
                "assertion-failed",
            ),
            ("assert (1 == ;", "failed", ".test.sqf:1 expected a value"),
        ],
    );
}

#[test]
fn a_state_machine_that_a_test_starts_is_the_tests_own() {
    let scratch = project("");
    let fsm = r#"class FSM {
        class States {
            class Start {init = ""; class Links {class Later {to = "End"; condition = "time > 33"; action = "[] select 3";};};};
            class End {init = ""; class Links {};};
        };
        initState = "Start";
        finalStates[] = {"End"};
    };"#;
    scratch.write("mission/late.fsm", fsm);
    scratch.write("tests/a.test.sqf", "[] execFSM 'late.fsm'; sleep 5; assert true;");
    run(&scratch, &[]).says(1, "--> late.fsm:3");
}

#[test]
fn each_test_has_a_fresh_match_with_its_own_time_machines_and_settings() {
    expect(
        "",
        &[
            ("Funds = 0; assert (Funds == 0);", "passed", ""),
            ("assert (Funds == 100); sleep 600; assert (Funds == 150);", "passed", ""),
            ("// @set Income=7 // a comment\nsleep 60; assert (Funds == 107);", "passed", ""),
            ("'player-2' call TEST_fnc_switchTo; sleep 1; assert (Role == 'player' && local player);", "passed", ""),
            ("Income = 9; 'hc-3' call TEST_fnc_switchTo; assert (Role == 'headless' && Income == 5);", "passed", ""),
            (
                "'player' call TEST_fnc_switchTo; Order = 3; publicVariableServer 'Order'; sleep 1; assert (Funds == 103);",
                "passed",
                "",
            ),
            ("'hc1' call TEST_fnc_switchTo; assert true;", "failed", "only server, hc-1, hc-2"),
            ("//@headless: 0\n(format ['h%1-1', 'c']) call TEST_fnc_switchTo;", "failed", "no-such-machine"),
            ("// @set Incom=7\nassert true;", "failed", "no parameter or global named Incom"),
            ("\n// @timout 7\nassert true;", "failed", ".test.sqf:2 @timout is no setting"),
            ("// @players 99\nassert true;", "failed", "from 0 to 16"),
        ],
    );
}

#[test]
fn a_test_sees_what_was_logged_and_broadcast_since_it_began() {
    expect(
        "",
        &[
            ("1 call Pay; 2 call Pay; assert ('PAID' call TEST_fnc_logged == ['paid 1', 'paid 2']);", "passed", ""),
            ("assert (call TEST_fnc_logged == []);", "passed", ""),
            ("assert (['booted', 'hc-2'] call TEST_fnc_loggedAtBoot == ['booted as headless']);", "passed", ""),
            ("sleep 100; assert ('funds' call TEST_fnc_broadcasts == [105, 110]);", "passed", ""),
            ("1 call Pay; assert (['Funds', 'hc-1'] call TEST_fnc_broadcasts == []);", "passed", ""),
            (
                "_list = [1]; _flag = createGroup west; _flag setVariable ['list', _list, true]; _list set [0, 2];
                 _flag setVariable ['list', 3]; assert ('list' call TEST_fnc_broadcasts == [[1]]);",
                "passed",
                "",
            ),
            ("5 call TEST_fnc_logged;", "failed", "TEST_fnc_logged takes a string"),
        ],
    );
}

#[test]
fn a_test_that_proves_nothing_does_not_pass() {
    let armour = "getNumber (configFile >> 'CfgVehicles' >> 'Mystery' >> 'armor')";
    expect(
        "",
        &[
            ("", "unknown", "no-assertion"),
            ("Funds == 100;", "unknown", "no-assertion"),
            ("{assert false} forEach [];", "unknown", "no-assertion"),
            (
                "// @timeout 2\nassert true;\nwaitUntil {Funds < 0};",
                "failed",
                ".test.sqf:3 the test does not end within 2",
            ),
            ("assert true; sleep 1e9;", "failed", "test-timeout"),
            ("assert true; while {true} do {};", "failed", "over-budget"),
            ("assert true; endMission 'END1'; sleep 5;", "failed", "test-cut-short"),
            (&format!("assert ({armour} == 0);"), "unknown", "armor is not known"),
            (&format!("assert ({armour} == 1);"), "unknown", "armor is not known"),
            (&format!("assert false; {armour};"), "failed", "assertion-failed"),
            ("assert !(call IsArmoured);", "unknown", "the mission set Armour from"),
            ("// @set Armour=3\nassert (call IsArmoured);", "passed", ""),
            ("Armour = 3; assert (call IsArmoured);", "passed", ""),
            (&format!("// @trust armor\n{armour}; assert true;"), "passed", ""),
        ],
    );
}

#[test]
fn one_line_trusts_all_the_guesses_of_a_call() {
    let scratch = project("");
    let code = "getText (configFile >> 'CfgVehicles' >> 'Mystery' >> 'icon'); call IsArmoured; assert true;";
    scratch.write("tests/a.test.sqf", code);
    run(&scratch, &[]).says(3, "add: // @trust icon, Armour\n");
    scratch.write("tests/a.test.sqf", format!("// @trust icon, Armour\n{code}"));
    run(&scratch, &[]).says(0, "1 passed");
}

#[test]
fn it_prints_as_a_test_runner_and_writes_junit() {
    let scratch = project("");
    scratch.write("tests/a.test.sqf", "assert true;\nif (false) then {assert false};");
    scratch.write("tests/deep/&b&.test.sqf", "diag_log toString [60, 7]; assert (Funds < 3);");
    scratch.write("tests/empty.test.sqf", "");
    let junit = scratch.path("mission/results.xml");
    let all = run(&scratch, &["--junit", &junit]);
    all.says(1, "a.test.sqf ... ok (the assert at a.test.sqf:2 never ran)\ntest deep/&b&.test.sqf ... FAILED\n");
    all.says(1, "Funds  100\n");
    all.says(1, "It logged:\n  <\\u{7}\n");
    all.says(1, "test result: FAILED. 1 passed; 1 failed; 1 unknown\n");
    assert_eq!(run(&scratch, &["--junit", &junit, "--jobs", "1"]), all);

    let xml = read(&junit);
    let mut reader = quick_xml::Reader::from_str(&xml);
    while reader.read_event().unwrap() != quick_xml::events::Event::Eof {}
    for part in [
        r#"tests="3" failures="1" errors="1""#,
        r#"<testcase name="&amp;b&amp;.test.sqf" classname="deep""#,
        r#"<failure type="assertion-failed" message="assertion failed: 100 &lt; 3">"#,
        r#"<error type="no-assertion""#,
    ] {
        assert!(xml.contains(part), "{part}: {xml}");
    }

    run(&scratch, &["--filter", "A.test"]).says(0, "ok. 1 passed; 0 failed; 0 unknown; 2 filtered out");
    run(&scratch, &["--filter", "a.test", "--filter", "empty"]).says(3, "test result: unknown.");
    run(&scratch, &["--filter", "deep\\"]).says(1, "0 passed; 1 failed");
    run(&scratch, &["--filter", "nothing"]).is_refusal("of 3 tests, none has nothing");
}

#[test]
fn a_folder_without_tests_or_without_a_mission_is_refused() {
    let scratch = project("");
    run(&scratch, &[]).is_refusal("there is no such folder");
    scratch.write("tests/funds.test.sqf.txt", "assert false;");
    run(&scratch, &[]).is_refusal("funds.test.sqf.txt: not run");
    scratch.write("tests/funds.test.sqf", "assert true;");
    run(&scratch, &["--set", "Incom=1"]).is_refusal("no parameter or global named Incom");
    wasp(&["test", &scratch.path("tests"), "--mission", &scratch.path("tests")]).is_refusal("it has no init.sqf");
    scratch.write("mission/description.ext", "class {");
    run(&scratch, &[]).says(1, "the game would not load the mission");
}

#[test]
fn a_test_is_read_however_it_was_saved() {
    let scratch = project("");
    let text = "// @set Income=7\r\n#include \"..\\Shared.hpp\"\r\n// Проверка\r\nassert (Income == WANTED);";
    scratch.write("tests/shared.hpp", "#define WANTED 8\r\n");
    scratch.write("tests/w/BOM.TEST.SQF", format!("\u{FEFF}{text}"));
    scratch.write("tests/w/wide.test.sqf", utf16(&format!("\u{FEFF}{text}"), u16::to_le_bytes));
    scratch.write("tests/w/old page.test.sqf", encoding_rs::WINDOWS_1251.encode(text).0);
    let report = run(&scratch, &["--format", "json"]).json();
    let findings = report["findings"].as_array().unwrap();
    assert_eq!(findings.len(), 3);
    assert!(findings.iter().all(|it| it["line"] == 4 && it["message"] == "assertion failed: 7 == 8"), "{report}");
}

#[test]
fn tests_inside_a_mission_find_it_and_are_none_of_its_scripts() {
    let scratch = project("Late = OnlyInTests;");
    let check = || wasp(&["check", &scratch.path("mission"), "--strict", "--format", "json"]).json();
    let before = check();
    assert!(before["findings"].to_string().contains("OnlyInTests"), "{before}");
    scratch.write("mission/tests/a.test.sqf", "OnlyInTests = 1; assert ([Funds] == [100]); call TEST_fnc_logged;");
    scratch.write("mission/b.invariant.sqf", "assert (Funds > _unset");
    assert_eq!(check(), before);
    let output = program(&["test"]).current_dir(scratch.path("mission/tests")).output().unwrap();
    assert!(output.status.success() && String::from_utf8(output.stdout).unwrap().contains("test a.test.sqf ... ok"));
}
