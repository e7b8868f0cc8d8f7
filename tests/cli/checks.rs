//! The rules of `check`, each against its fixture and its example.

use serde_json::Value;
use std::collections::BTreeSet;

use crate::run::{Scratch, files_in, read, wasp};

/// Writes the files of a fixture, and returns the lines that it marks.
fn unpack(fixture: &str, mission: &Scratch) -> BTreeSet<String> {
    let mut marked = BTreeSet::new();
    for part in format!("init.sqf\n{fixture}").split("\n//// ") {
        let (path, text) = part.split_once('\n').unwrap();
        let path = path.replace('\\', "/");
        mission.write(&path, text);
        for (number, line) in (1..).zip(text.lines()) {
            let severity = ["error", "warning"].into_iter().find(|it| line.ends_with(&format!("// {it}")));
            marked.extend(severity.map(|severity| format!("{path}:{number} {severity}")));
        }
    }
    marked
}

fn findings(mission: &Scratch) -> Vec<Value> {
    let report = wasp(&["check", &mission.path(""), "--no-boot", "--format", "json"]).json();
    report["findings"].as_array().unwrap().clone()
}

fn rules() -> Vec<Value> {
    let codes = wasp(&["explain", "--format", "json"]).json();
    codes["codes"].as_array().unwrap().iter().filter(|it| it.get("example").is_some()).cloned().collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn each_rule_flags_the_marked_lines_of_its_fixture_and_no_others() {
    let rules = rules();
    assert_eq!(files_in("tests/check").len(), rules.len() + 1, "a fixture for each rule, and the README");
    let mut wrong = Vec::new();
    for code in rules.iter().map(|rule| &rule["code"]) {
        let mission = Scratch::new();
        let marked = unpack(&read(&format!("tests/check/{}.sqf", text(code))), &mission);
        assert!(!marked.is_empty(), "{code}");
        let findings = findings(&mission);
        let place = |it: &Value| format!("{}:{} {}", text(&it["file"]), it["line"], text(&it["severity"]));
        let found: BTreeSet<String> = findings.iter().filter(|it| it["code"] == *code).map(place).collect();
        wrong.extend(marked.difference(&found).map(|place| format!("{code} misses {place}")));
        wrong.extend(found.difference(&marked).map(|place| format!("{code} flags {place}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn each_example_is_flagged_and_its_better_form_is_not() {
    for rule in rules() {
        let codes = |script: &Value| {
            let mission = Scratch::new();
            mission.write("init.sqf", format!("WFBE_CO_FNC_SendToServer = {{}};\n{}", text(script)));
            mission.write("stringtable.xml", "<Project><Key ID=\"STR_MY_Welcome\"><English/></Key></Project>");
            findings(&mission).iter().map(|it| it["code"].clone()).collect::<Vec<_>>()
        };
        assert!(codes(&rule["example"]).contains(&rule["code"]), "{rule}");
        assert_eq!(codes(&rule["better"]), Vec::<Value>::new(), "{rule}");
        wasp(&["explain", text(&rule["code"])]).says(0, text(&rule["better"]).lines().last().unwrap());
    }
}

#[test]
fn the_page_of_rules_is_built_from_the_rules() {
    let page = wasp(&["explain", "--format", "markdown"]).out;
    assert!(read("docs/rules.md") == page, "run: wasp-replay explain --format markdown > docs/rules.md");
}

#[test]
fn explain_knows_syntax_errors_and_names_a_near_code() {
    wasp(&["explain", "missing-include"]).says(0, "included file");
    wasp(&["explain", "undefined-locl"]).is_refusal("undefined-local");
}
