//! `sqf check`: every piece of code in a mission is judged, at its true place.

use crate::run::{Scratch, utf16, wasp, wasp_fed};

fn mission(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("init.sqf", "");
    for (path, text) in files {
        scratch.write(path, text);
    }
    scratch
}

/// Each as `code file:line`.
pub fn problems(path: &str) -> Vec<String> {
    let report = wasp(&["sqf", "check", path, "--format", "json"]).json();
    let describe = |it: &serde_json::Value| {
        format!("{} {}:{}", it["code"].as_str().unwrap(), it["file"].as_str().unwrap(), it["line"])
    };
    report["problems"].as_array().unwrap().iter().map(describe).collect()
}

#[track_caller]
fn finds(files: &[(&str, &str)], expected: &[&str]) {
    assert_eq!(problems(&mission(files).path("")), expected);
}

#[test]
fn what_came_with_arma_3_is_rejected() {
    for code in [
        "private _a = 1",
        "[1] # 0",
        "a pushBack 1",
        "params [\"_a\"]",
        "#if 1\n#endif",
        "[1,]",
        "x = selectRandom [1]",
        "x = allPlayers",
        "a select [1, 2]",
    ] {
        wasp_fed(&["sqf", "check", "-"], code.as_bytes()).says(1, "(standard input):1");
    }
    let fine = "MenuAction = blufor; 1 cutText [\"\", \"PLAIN\"]; a setDammage 1; lnbText [1, [0, 0]]; a addAction [\"\", \"\"],;";
    wasp_fed(&["sqf", "check", "-"], fine.as_bytes()).says(0, "0 errors, 1 warning");
    wasp(&["sqf", "check", "tests/mission"]).says(0, "0 errors");
}

#[test]
fn a_later_commands_name_is_free_for_a_variable() {
    let sqm = r#"class Mission { class Vehicles { class Item0 { text="waves"; }; }; };"#;
    let setters =
        r#"missionNamespace setVariable ["humidity", 1]; call compile "gusts = 2"; if (true) then {rainbow = 3};"#;
    let reader = "a = [waves, humidity, gusts, rainbow, difficulty];\nb = worldSize;";
    let description = "class Params { class difficulty { default = 1; }; };";
    let files = [("mission.sqm", sqm), ("a.sqf", setters), ("b.sqf", reader), ("description.ext", description)];
    finds(&files, &["later-command b.sqf:2"]);
}

#[test]
fn like_findings_are_folded_on_the_screen_and_whole_in_json() {
    let code = "systemChat \"a\";\n".repeat(5);
    let run = wasp_fed(&["sqf", "check", "-"], code.as_bytes());
    run.says(0, "0 errors, 5 warnings");
    assert_eq!(run.out.matches("sources differ").count(), 1);
    let report = wasp_fed(&["sqf", "check", "-", "--format", "json"], code.as_bytes()).json();
    let last = &report["problems"][4];
    let fields = serde_json::json!([report["files"], last["severity"], last["line"], last["excerpt"], last["caret"]]);
    assert_eq!(fields, serde_json::json!([1, "warning", 5, "systemChat \"a\";", 0]));
}

#[test]
fn a_fragment_is_judged_where_it_is_included() {
    let includer = ("init.sqf", "#define HALF(n) ((n) / 2)\nif (true) then {\n#include \"sub\\part.sqf\"\n");
    let part = ("sub/part.sqf", "range = HALF(800);\n};");
    finds(&[includer, part], &[]);
    wasp(&["sqf", "check", &mission(&[includer, part, ("description.ext", "")]).path(part.0)]).says(0, "0 errors");
    finds(&[includer, ("sub/part.sqf", "\nrange = [HALF(800),];\n};")], &["unexpected-token sub\\part.sqf:2"]);
    finds(&[includer, part, ("b.sqf", "execVM 'SUB\\part.sqf'")], &["unexpected-token sub\\part.sqf:1"]);
    finds(&[("description.ext", "#include \"dialog.sqf\""), ("dialog.sqf", "class A { idd = 1; };")], &[]);
    finds(&[("init.sqf", "#include \"list.txt\""), ("list.txt", "a = [1,];")], &["unexpected-token list.txt:1"]);
}

#[test]
fn a_fragment_that_nothing_reaches_is_still_named() {
    let switched_off = mission(&[("init.sqf", "#ifdef ON\n#include \"part.sqf\"\n#endif"), ("part.sqf", "};")]);
    wasp(&["sqf", "check", &switched_off.path("")]).says(0, "no #include of this file is reached");
    let cycle = mission(&[("a.sqf", "#include \"b.sqf\""), ("b.sqf", "#include \"a.sqf\"")]);
    wasp(&["sqf", "check", &cycle.path("")]).says(1, "includes itself");
}

#[test]
fn a_script_under_another_extension_is_checked_if_it_is_run() {
    let files =
        [("init.sqf", "[] execVM 'a.txt'; hint loadFile 'b.txt'"), ("a.txt", "[1,]"), ("b.txt", "Plain words.")];
    finds(&files, &["unexpected-token a.txt:1"]);
}

#[test]
fn the_games_own_includes_are_valid_and_the_rest_is_checked() {
    let check = |text: &str| wasp(&["sqf", "check", &mission(&[("init.sqf", text), ("own.hpp", "")]).path("")]);
    let keys = "#include \"\\ca\\editor\\Data\\Scripts\\dikCodes.h\"\n";
    check(&format!("{keys}key = DIK_F1;")).says(0, "dikCodes.h belongs to the game");
    check(&format!("{keys}keys pushBack DIK_F1;")).says(1, "pushBack");
    let addon = "#include \"\\x\\cba\\addons\\main\\script_macros.hpp\"\n";
    check(&format!("{addon}TRACE(\"a\");")).says(3, "TRACE may be a macro");
    check(&format!("{addon}a = [1,];")).says(1, "expected a value");
    check("#include \"\\own.hpp\"").says(1, "outside the mission");
}

const FSM: &str = r#"/*%FSM<HEAD>*/
class FSM {
  class States {
    class Start {
      init = /*%FSM<STATEINIT""">*/"_seen = []; // a comment" \n
       "_name = ""a"";"/*%FSM</STATEINIT""">*/;
      class Links {
        class Done { priority = 1; to = "End"; condition = "time > 1"; action = ""; };
      };
    };
    class End { init = ""; };
  };
  initState = "Start";
  finalStates[] = { "End", };
};"#;

#[test]
fn the_code_of_a_state_machine_is_checked() {
    let with = |old, new, expected| finds(&[("tick.fsm", &FSM.replace(old, new))], expected);
    with("", "", &[]);
    with("_name =", "_seen pushBack", &["later-syntax tick.fsm:6"]);
    with("time > 1", "time >", &["unclosed tick.fsm:8"]);
    with("to = \"End\"", "to = \"Gone\"", &["bad-entry tick.fsm:8"]);
    let alone = mission(&[("tick.fsm", &FSM.replace("action = \"", "action = \")"))]);
    assert_eq!(problems(&alone.path("tick.fsm")), ["unexpected-token tick.fsm:8"]);
}

#[test]
fn dialogs_and_the_editors_fields_are_checked() {
    let dialog = "class Menu {\n onLoad = \"call open\";\n class Ok { action = \"closeDialog\"; text = \"(\"; };\n};";
    let description = "onLoadMission = \"Any words\";\n#include \"menu.hpp\"";
    finds(&[("description.ext", description), ("menu.hpp", dialog)], &["unclosed menu.hpp:3"]);
    let sqm = r#"class Mission {
        class Vehicles { items=1; class Item0 { position[]={0,0,0}; init="0 = this setDir 1 2"; }; };
        class Sensors { items=2; class Item0 { position[]={0,0,0};
            expCond="this"; expActiv="hint 'a"; }; }; };"#;
    let expected = ["unexpected-token mission.sqm:2", "unclosed mission.sqm:4", "wrong-item-count mission.sqm:3"];
    finds(&[("mission.sqm", sqm)], &expected);
}

#[test]
fn a_description_that_the_game_would_refuse_is_an_error() {
    finds(&[("description.ext", "class A {};\nclass a {};")], &["defined-twice description.ext:2"]);
    finds(&[("description.ext", "\nclass A: B {};")], &["bad-parent-class description.ext:2"]);
    finds(&[("description.ext", "#include \"gone.hpp\"")], &["missing-include description.ext:1"]);
    finds(&[("stringtable.xml", "<Key ID='a'>\n<English>b</German></Key>")], &["bad-xml stringtable.xml:2"]);
    wasp(&["sqf", "check", &mission(&[("mission.sqm", "\0raP\0\0\0\0")]).path("")]).says(3, "binarized");
}

#[test]
fn slips_that_are_hard_to_see_are_explained() {
    wasp_fed(&["sqf", "check", "-"], "a =\u{A0}1;".as_bytes()).says(1, "U+00A0");
    wasp_fed(&["sqf", "check", "-"], b"a = 1;\n<<<<<<< HEAD\n").says(1, "merge conflict");
}

#[test]
fn a_file_in_utf16_is_an_error() {
    let scratch = mission(&[("init.sqf", "#include \"a.hpp\"")]);
    scratch.write("a.hpp", utf16("\u{FEFF}a = 1;", u16::to_be_bytes));
    let script = scratch.write("b.sqf", utf16("\u{FEFF}1", u16::to_le_bytes));
    assert_eq!(problems(&scratch.path("")), ["utf-16 a.hpp:0", "utf-16 b.sqf:0"]);
    wasp(&["sqf", "check", &script]).says(1, "UTF-16");
}
