//! `diff`, on small missions of our own.

use serde_json::Value;

use crate::missions::{TOY, toy_copy};
use crate::run::{Run, Scratch, wasp};

const INIT: &str = r#"TOY_C_LIMIT = 5; TOY_FNC_It = compile preprocessFile "it.sqf"; TOY_FNC_Other = {_this * 2};"#;

/// Two missions that differ in one function's body, or in their init file too.
struct Change(Scratch);

impl Change {
    fn of(old: &str, new: &str) -> Change {
        let scratch = Scratch::new();
        for (folder, body) in [("old", old), ("new", new)] {
            scratch.write(&format!("{folder}/init.sqf"), INIT);
            scratch.write(&format!("{folder}/it.sqf"), body);
        }
        Change(scratch)
    }

    fn with_init(self, more: &str) -> Change {
        self.0.write("new/init.sqf", format!("{INIT} {more}"));
        self
    }

    fn diff(&self, flags: &[&str]) -> Run {
        let [old, new, out] = ["old", "new", "out"].map(|name| self.0.path(name));
        wasp(&[&["diff", &old, &new, "--runs", "4000", "--out", &out], flags].concat())
    }

    /// As JSON, for a difference that almost any input shows.
    fn diff_briefly(&self) -> Run {
        let [old, new, out] = ["old", "new", "out"].map(|name| self.0.path(name));
        wasp(&["diff", &old, &new, "--runs", "100", "--out", &out, "--format", "json"])
    }

    /// The first witness, after checking that its replay gives both outcomes.
    #[track_caller]
    fn witness(&self) -> Value {
        let run = self.diff(&["--format", "json"]);
        assert_eq!(run.code, 1, "{run:?}");
        let witness = run.json()["functions"][0]["witnesses"][0].clone();
        let [old, new] = ["old", "new"].map(|name| self.0.path(name));
        let replay =
            wasp(&["replay", witness["replay"].as_str().unwrap(), "--with", &old, "--against", &new, "--story"]);
        let shown = ["base", "head"]
            .into_iter()
            .flat_map(|side| witness[side].as_array().unwrap())
            .map(|it| it.as_str().unwrap());
        for line in shown.filter(|line| !["does not", "no such error"].contains(line)) {
            // The JSON keeps the word that it was released with.
            assert!(replay.out.contains(&line.replacen("answers ", "returns ", 1)), "{line}: {replay:?}");
        }
        witness
    }
}

fn text(lines: &Value) -> String {
    lines.as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_boundary_is_found_at_its_edge_and_in_the_callers() {
    let scratch = Scratch::new();
    let new = toy_copy(&scratch, "m", ["_metres < TOY", "_metres <= TOY"]);
    let run = wasp(&["diff", TOY, &new, "--runs", "3000", "--out", &scratch.path("out")]);
    for part in [
        "differs: TOY_FNC_Toll: the answer changed",
        "--> Common/Functions/toll.sqf:6\n",
        "differs: TOY_FNC_Fare",
        "through TOY_FNC_Toll",
    ] {
        run.says(1, part);
    }
    assert!(!run.out.contains("TOY_FNC_Twice"), "{}", run.out);
}

#[test]
fn the_kinds_of_difference_are_told_apart() {
    let failing = "private \"_a\"; if (_this > 3) then {_a = 1}; _a";
    for (old, new, kind) in [
        (failing, "1", "error-went-away"),
        ("1", failing, "error-appeared"),
        ("_this + 1", "if (_this == 31337) then {0} else {_this + 1}", "answer-changed"),
        ("_this", "for \"_i\" from 0 to 1 step 0 do {}", "hang-appeared"),
    ] {
        let run = Change::of(old, new).diff(&["--format", "json"]);
        assert_eq!(run.json()["functions"][0]["witnesses"][0]["kind"], kind, "{run:?}");
    }
}

#[test]
fn a_flag_and_a_threshold_from_yesterday_are_set_and_probed() {
    let new = r#"if ((missionNamespace getVariable ["TOY_C_NEW", 0]) > 0 && {!alive _this}
        && {time - (_this getVariable ["toy_seen", time]) == 4242}) then {deleteVehicle _this}; 1"#;
    let witness = Change::of("alive _this; 1", new).witness();
    let input = text(&witness["input"]);
    assert!(input.contains("TOY_C_NEW = 1") && input.contains("toy_seen") && input.contains("dead"), "{input}");
    assert!(text(&witness["head"]).contains("deletes"), "{witness}");
}

#[test]
fn acts_arguments_and_later_effects_count() {
    for (old, new, shown) in [
        ("_this doMove [0, 0]", "_this doMove [0, 1]", "doMove [0, 1]"),
        ("+_this; 1", "_this resize 0; 1", "leaves the caller's array as []"),
        ("[] spawn {sleep 60; done = 1}; 1", "[] spawn {sleep 60; done = 2}; 1", "sets done of the mission to 2"),
        ("fuel _this < 0.3", "fuel _this < 0.2", "answers false"),
    ] {
        assert!(text(&Change::of(old, new).witness()["head"]).contains(shown), "{new}");
    }
}

#[test]
fn what_only_looks_different_is_the_same() {
    Change::of("_this + 1 * 2", "// Why.\n(_THIS + (1*2));").diff(&[]).says(0, "No code has changed");
    Change::of("_this * 2", "private \"_n\"; _n = _this; _n call TOY_FNC_Other")
        .diff(&[])
        .says(0, "changed lines reached");
}

#[test]
fn changed_code_that_never_ran_is_unknown() {
    Change::of("if (false) then {1}", "if (false) then {2}").diff(&[]).says(3, "not reached: it.sqf: 1");
    Change::of("sliderSpeed 1; 1", "sliderSpeed 1; 2").diff(&[]).says(3, "the command sliderSpeed cannot be run");
    Change::of("1 2; 3", "1 2; 4").diff(&[]).says(3, "it parses in neither mission");
    let change = Change::of("1", "1");
    change.0.write("new/logic.fsm", "class FSM {};");
    change.diff(&[]).says(3, "only SQF can be run");
}

#[test]
fn a_feature_that_is_pinned_off_changes_nothing() {
    for guarded in [
        "if (TOY_C_NEW > 0) then {hint \"on\"}; _this",
        "_on = (missionNamespace getVariable [\"TOY_C_NEW\", 0]) == 1; if (_on && {_this > 1}) exitWith {call TOY_FNC_New}; _this",
        "if (TOY_C_NEW == 0) exitWith {_this}; hint \"on\"",
    ] {
        let change = Change::of("_this", guarded).with_init("TOY_C_NEW = 0; TOY_FNC_New = {7};");
        change.diff(&["--function", "TOY_FNC_It"]).says(1, "TOY_C_NEW = ");
        change.diff(&["--function", "TOY_FNC_It", "--set", "TOY_C_NEW=0"]).says(0, "switched off by --set");
    }
    let leaking = Change::of("_this", "if (TOY_C_NEW > 0) then {hint \"on\"}; _this max 0").with_init("TOY_C_NEW = 0;");
    leaking.diff(&["--set", "TOY_C_NEW=0"]).says(1, "the answer changed");
    let missed =
        Change::of("_this", "if (TOY_C_NEW > 0 && {false}) then {hint \"on\"}; _this").with_init("TOY_C_NEW = 0;");
    missed.diff(&["--set", "TOY_C_NEW=1"]).says(3, "never reached");
}

#[test]
fn a_changed_constant_shows_at_start_up_and_in_its_readers() {
    let run = Change::of("_this < TOY_C_LIMIT", "_this < TOY_C_LIMIT").with_init("TOY_C_LIMIT = 6;").diff(&[]);
    run.says(1, "differs: TOY_FNC_It");
    run.says(1, "differs: start-up");
}

#[test]
fn the_collector_is_compared_on_its_beat_and_off_it() {
    let scratch = Scratch::new();
    for (change, shown) in
        [(["% 2", "% 3"], "the collector makes 2 passes"), (["sleep 60", "sleep 30"], "server_groupsGC.sqf")]
    {
        let new = toy_copy(&scratch, "m", change);
        wasp(&["diff", TOY, &new, "--function", "GroupsGC", "--runs", "600", "--out", &scratch.path("out")])
            .says(1, shown);
    }
}

#[test]
fn settings_state_what_use_does_not_show() {
    let change = Change::of("0", "if (count toArray str _this == 21) then {1} else {0}");
    let settings = change.0.write("s.toml", "[arguments]\nTOY_FNC_It = { one-of = [\"a very special word\"] }");
    change.diff(&["--settings", &settings]).says(1, "a very special word");
    for (text, cause) in [
        ("[arguments]\nTOY_FNC_It = \"tank\"", "\"tank\" is none of"),
        ("[arguments]\nNope = \"unit\"", "no function Nope"),
        ("\nsets = 1", "line 2"),
    ] {
        change.diff(&["--settings", &change.0.write("s.toml", text)]).is_refusal(cause);
    }
    change.diff(&["--function", "Nope"]).is_refusal("neither mission has");
    change.diff(&["--set", "TOY_C_LIMIT=false"]).is_refusal("another type in the mission: 5");
    change.diff(&["--set", "X"]).is_refusal("NAME=VALUE");
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    let change = Change::of("_this < TOY_C_LIMIT", "_this <= TOY_C_LIMIT").with_init("TOY_FNC_Other = {_this * 3};");
    assert_eq!(change.diff(&["--jobs", "1"]), change.diff(&["--jobs", "3"]));
}

#[test]
fn a_scripts_text_stays_text_in_a_pull_request() {
    let change = Change::of("1", "\"``` <b>@all\n::error::100%\"");
    let markdown = change.diff(&["--format", "markdown"]).out;
    assert!(markdown.contains("````text\n") && !markdown.contains("\n::error"), "{markdown}");
    let annotations = change.diff(&["--format", "github"]).out;
    assert!(annotations.lines().all(|line| line.starts_with("::warning file=")), "{annotations}");
    assert!(
        annotations.contains("new/it.sqf,line=1,title=differs%3A") && annotations.contains("100%25"),
        "{annotations}"
    );
}

#[test]
fn another_type_is_tried_where_the_code_tests_a_type() {
    let read = r#"_v = _this getVariable "price"; if (isNil "_v") exitWith {0};"#;
    for guard in [
        r#"if (typeName _v != "SCALAR") exitWith {0};"#,
        r#"if (typeName _v == typeName []) exitWith {0};"#,
        r#"if (typeName _v in ["STRING"]) exitWith {0};"#,
        r#"switch (typeName _v) do {case "BOOL": {_v = 0}};"#,
    ] {
        Change::of(&format!("{read} _v"), &format!("{read} {guard} _v")).witness();
    }
    Change::of(
        "str (_this select 1)",
        r#"if (typeName (_this select 1) == "GROUP") then {""} else {str (_this select 1)}"#,
    )
    .witness();
}

#[test]
fn a_function_that_keeps_state_is_called_several_times() {
    // No change to a variable makes this string, since it is built from numbers.
    let remember = r#"_seen = missionNamespace getVariable ["TOY_SEEN", ""]; TOY_SEEN = _seen + toString [35];"#;
    let new = format!("{remember} if ({{_x == 35}} count toArray _seen > 2) then {{1}} else {{0}}");
    let witness = Change::of(&format!("{remember} 0"), &new).witness();
    assert_eq!(text(&witness["input"]).matches("TOY_FNC_It").count(), 4, "{witness}");
}

#[test]
fn what_real_callers_pass_is_not_unusual() {
    let old = "_to = _this select 0; if (_to == west) then {1} else {2}";
    let new = r#"_to = _this select 0; if (!isNil "_to" && {_to == west}) then {1} else {2}"#;
    assert_eq!(Change::of(old, new).witness()["plausible"], false);
    let change = Change::of(old, new);
    for version in ["old", "new"] {
        change.0.write(&format!("{version}/caller.sqf"), "[nil] call TOY_FNC_It");
    }
    assert_eq!(change.witness()["plausible"], true);
}

#[test]
fn a_caller_of_switched_off_code_is_not_unknown() {
    let change = Change::of("_this", "if (TOY_C_NEW > 0) then {hint \"on\"}; _this").with_init("TOY_C_NEW = 0;");
    for version in ["old", "new"] {
        change.0.write(&format!("{version}/caller.sqf"), "if (false) then {1 call TOY_FNC_It}");
    }
    change.diff(&["--set", "TOY_C_NEW=0"]).says(0, "caller.sqf");
}

#[test]
fn a_wait_that_no_longer_ends_is_its_own_verdict() {
    let forever = "waitUntil {sleep 1; false}; 1";
    for (old, new, kind) in [
        ("1", forever, "wait-appeared"),
        ("1 + \"a\"", forever, "wait-appeared"),
        ("TOY_NEVER_SET + 1; 1", "waitUntil {false}; 1", "wait-appeared"),
        ("[] spawn {1 + \"a\"; DONE = 1}; 1", "[] spawn {waitUntil {false}; DONE = 1}; 1", "wait-appeared"),
        (forever, "1", "wait-went-away"),
        ("1", "sleep 3000; 1", "timing-changed"),
    ] {
        let run = Change::of(old, new).diff_briefly();
        let witnesses = run.json()["functions"][0]["witnesses"].as_array().unwrap().clone();
        assert_eq!(witnesses[0]["kind"], kind, "{run:?}");
        assert!(witnesses.iter().all(|witness| witness["kind"] != "error-went-away"), "{run:?}");
    }
}

#[test]
fn a_file_that_no_longer_parses_is_the_only_news() {
    for broken in ["x = 1;\n\\--- note\n1", "x = 1;\n#include \"gone.hpp\"\n1"] {
        let run = Change::of("1", broken).with_init("TOY_C_LIMIT = 6;").diff(&[]);
        assert!(run.code == 1 && run.out.lines().next().unwrap().contains("it.sqf:2"), "{run:?}");
        assert!(!run.out.contains("start-up"), "{run:?}");
    }
    let change = Change::of("1", "2");
    change.0.write("new/notes.sqf", "nothing runs ] this");
    change.diff(&[]).says(1, "the answer changed");
}

#[test]
fn a_start_up_file_that_parses_again_is_named_and_its_readers_are_not() {
    let change = Change::of("TOY_C_LATE", "TOY_C_LATE");
    for (folder, line_end) in [("old", "\\--- note"), ("new", "//--- note")] {
        change
            .0
            .write(&format!("{folder}/init.sqf"), format!("{INIT} call compile preprocessFileLineNumbers 'late.sqf';"));
        change.0.write(&format!("{folder}/late.sqf"), format!("TOY_C_LATE = 1;\n{line_end}\n"));
    }
    let run = change.diff(&[]);
    run.says(1, "late.sqf: an error went away");
    run.says(1, "only use what it sets, were not compared");
    assert!(!run.out.contains("TOY_FNC_It"), "{run:?}");
    change.0.write("new/it.sqf", "TOY_C_LATE + 1");
    change.diff(&[]).says(1, "differs: TOY_FNC_It");
}

#[test]
fn a_deleted_script_that_is_still_loaded_differs() {
    let change = Change::of("1", "1");
    std::fs::remove_file(change.0.path("new/it.sqf")).unwrap();
    change.diff(&[]).says(1, "the script it.sqf does not exist");
    change.0.write("new/init.sqf", INIT.replace(r#"TOY_FNC_It = compile preprocessFile "it.sqf";"#, ""));
    change.diff(&[]).says(0, "TOY_FNC_It is gone");
}

#[test]
fn every_affected_function_is_named() {
    let change = Change::of("1", "2");
    for number in 0..40 {
        for version in ["old", "new"] {
            change.0.write(&format!("{version}/caller{number}.sqf"), "call TOY_FNC_It");
        }
    }
    let run = change.diff(&[]);
    for number in 0..40 {
        run.says(1, &format!("caller{number}.sqf"));
    }
}

#[test]
fn a_lobby_default_shows_at_start_up_and_in_its_readers() {
    let change = Change::of("_this < TOY_C_RANGE", "_this < TOY_C_RANGE");
    let write = |version: &str, title: &str, default: u32| {
        let read = "TOY_C_RANGE = if (count paramsArray > 0) then {paramsArray select 0} else {550};";
        change.0.write(&format!("{version}/init.sqf"), format!("{read} {INIT}"));
        change.0.write(&format!("{version}/description.ext"), "#include \"Parameters.hpp\"");
        let setting =
            format!("class TOY_C_RANGE {{title = \"{title}\"; values[] = {{300, 400}};\ndefault = {default};}};");
        change.0.write(&format!("{version}/Parameters.hpp"), format!("class Params {{{setting}}};"));
    };
    write("old", "Range", 400);
    write("new", "Range", 300);
    let run = change.diff(&[]);
    for part in ["2 differ, 0 unknown", "differs: TOY_FNC_It", "--> Parameters.hpp:2", "the lobby's"] {
        run.says(1, part);
    }
    write("new", "Reach", 400);
    change.diff(&[]).says(3, "only SQF can be run");
    change.0.write("new/Parameters.hpp", "class Params {");
    change.diff(&[]).says(1, "does not parse");
}

#[test]
fn a_change_whose_effect_lies_past_a_stub_is_unknown() {
    let rest = "if (_this > 5) then {_size = sizeOf \"T72\"; _size * (_scale select 0)} else {0}";
    let change = Change::of(&format!("_scale = [1]; {rest}"), &format!("_scale = [2]; {rest}"));
    change.diff(&[]).says(3, "after changed code, some runs stopped at it.sqf:1");
}

#[test]
fn a_start_up_that_stops_at_a_wait_or_sends_something_else_is_not_the_same() {
    let diff = |old: &str, new: &str| {
        let change = Change::of("1", "1").with_init(new);
        change.0.write("old/init.sqf", format!("{INIT} {old}"));
        change.diff(&[])
    };
    let waiting = r#"waitUntil {!isNil "TOY_NEVER"}; TOY_READY = true;"#;
    diff("TOY_READY = true;", waiting).says(1, "start-up: a wait no longer ends");
    diff(r#""T72" createVehicle [0, 0, 0];"#, r#""T90" createVehicle [0, 0, 0];"#).says(3, "start-up");
    diff(r#"publicVariable "TOY_A";"#, r#"publicVariable "TOY_B";"#).says(3, "start-up");
    let handler = r#""TOY_V" addPublicVariableEventHandler {hint str _this};"#;
    let rewritten = diff(&format!("{handler} TOY_A = 2; TOY_B = 2;"), &format!("{handler} TOY_A = 2; TOY_B = 1 + 1;"));
    rewritten.says(0, "same so far: start-up");
}

#[test]
fn only_a_caller_that_can_run_the_change_is_affected() {
    let dispatcher = |price: u32| {
        format!(r#"_what = _this select 0; switch (_what) do {{case "buy": {{{price}}}; case "sell": {{5}}}}"#)
    };
    let change = Change::of(&dispatcher(10), &dispatcher(20));
    let callers = [
        ("buyer.sqf", r#"["buy", 1] call TOY_FNC_It"#),
        ("relay.sqf", "_this call TOY_FNC_It"),
        ("seller.sqf", r#"["sell", 1] call TOY_FNC_It"#),
        ("asker.sqf", r#"isNil "TOY_FNC_It""#),
        ("offer.sqf", r#"_this addAction ["Buy", "buyer.sqf"]"#),
    ];
    for (file, code) in callers {
        for version in ["old", "new"] {
            change.0.write(&format!("{version}/{file}"), code);
        }
    }
    let report = change.diff_briefly().json();
    let mut names: Vec<_> = report["functions"].as_array().unwrap().iter().map(|it| it["function"].as_str()).collect();
    names.sort();
    assert_eq!(names, ["TOY_FNC_It", "buyer.sqf", "relay.sqf"].map(Some));
}

#[test]
fn a_change_behind_many_conditions_is_reached() {
    let guard = |number: u32| {
        let read = format!("_v{number} = missionNamespace getVariable [\"TOY_V{number}\", 0];");
        format!("{read} if (_v{number} != {}) exitWith {{0}};", 100 + number)
    };
    let guards: String = (0..10).map(guard).collect();
    let list = r#"if (count (missionNamespace getVariable ["TOY_LIST", []]) < 26) exitWith {0};"#;
    Change::of(&format!("{list} {guards} 1"), &format!("{list} {guards} 2")).witness();
}

#[test]
fn a_menu_is_compared_on_a_players_machine_with_its_dialog_open() {
    let scratch = Scratch::new();
    let dialog = r#"class Shop {idd = 7; onLoad = "_this execVM 'client\shop.sqf'"; class controls {class Price {idc = 8;};};};"#;
    for (version, markup) in [("old", 1), ("new", 2)] {
        let menu = format!(
            r#"disableSerialization; _label = (_this select 0) displayCtrl 8; TOY_Button = -1;
            while {{dialog}} do {{
                sleep 0.2;
                if (TOY_Button == 3) then {{TOY_Button = -1; _label ctrlSetText str ((call TOY_Price) + {markup})}};
            }};"#
        );
        let write = |file: &str, text: &str| scratch.write(&format!("{version}/{file}"), text);
        write("mission.sqm", &crate::run::read("examples/outposts/mission/mission.sqm"));
        write("description.ext", dialog);
        write("init.sqf", "if (!isServer) then {TOY_Base = 700; TOY_Price = compile \"TOY_Base\"};");
        write("client/shop.sqf", &menu);
    }
    let witness = Change(scratch).witness();
    assert!(text(&witness["input"]).contains("createDialog \"Shop\""), "{witness}");
    assert!(text(&witness["head"]).contains("ctrlSetText \"702\"") && witness["plausible"] == true, "{witness}");
}
