//! What a remedy says that it exposes is what the models show, and its order exposes nothing.

use serde_json::Value;
use std::collections::BTreeSet;

use crate::run::{Scratch, read, verdict, wasp, wasp_fed};

fn catalogue() -> Vec<Value> {
    wasp(&["quirks", "--format", "json"]).json()["quirks"].as_array().unwrap().clone()
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect()
}

/// Named as `hunt` names them.
fn stated_pairs() -> BTreeSet<String> {
    let mut pairs = BTreeSet::new();
    for quirk in catalogue() {
        let name = quirk["name"].as_str().unwrap();
        pairs.extend(names(&quirk["exposes"]).iter().map(|hidden| format!("{name}-hides-{hidden}")));
    }
    pairs
}

fn found_pairs(ledger: &Value) -> BTreeSet<String> {
    let hidden = ledger["findings"].as_array().unwrap().iter().filter(|finding| finding["class"] == "hidden");
    hidden.map(|finding| finding["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_stated_pair_has_a_witness() {
    let scratch = Scratch::new();
    let mut witnessed = BTreeSet::new();
    for witness in read("tests/hidden-quirks.jsonl").split("{\"match\"").skip(1) {
        let replay = format!("{{\"match\"{witness}");
        let run = wasp_fed(&["shrink", "-", "--format", "json", "--out", &scratch.path("out")], replay.as_bytes());
        witnessed.extend(found_pairs(&run.json()));
    }
    assert_eq!(witnessed, stated_pairs());
}

#[test]
fn a_hunt_finds_no_pair_that_the_remedies_lack() {
    let scratch = Scratch::new();
    let hunt = wasp(&["hunt", "--runs", "60000", "--seed", "11", "--format", "json", "--out", &scratch.path("out")]);
    let found = found_pairs(&hunt.json());
    assert!(found.len() >= 5, "{found:?}");
    let lacking = &found - &stated_pairs();
    assert!(lacking.is_empty(), "add these to `Quirk::hides` and tests/hidden-quirks.jsonl: {lacking:?}");
}

#[test]
fn no_step_of_an_order_exposes_a_fault_that_is_left() {
    let catalogue = catalogue();
    let exposes = |name: &str| names(&catalogue.iter().find(|quirk| quirk["name"] == name).unwrap()["exposes"]);
    for quirk in &catalogue {
        let steps: Vec<Vec<&str>> = quirk["order"].as_array().unwrap().iter().map(names).collect();
        assert!(steps.last().unwrap().contains(&quirk["name"].as_str().unwrap()), "{quirk}");
        let mut fixed = BTreeSet::new();
        for step in &steps {
            fixed.extend(step.iter().copied());
            assert!(step.iter().flat_map(|name| exposes(name)).all(|hidden| fixed.contains(hidden)), "{quirk}");
        }
    }
}

#[test]
fn the_hq_is_lost_by_the_remedy_alone_and_never_in_the_stated_order() {
    let quirk = "other-side-clears-hull-stamp";
    wasp(&["explain", quirk]).says(0, "hull-pass-takes-hq: The side's HQ is deleted.");
    let scenario = r#"{"world": {"vehicles": [{"id": "hq", "kind": "Tank"}, {"id": "far", "kind": "Building", "pos": [9000,0]}],
        "groups": [{"id": "crew"}], "sides": {"west": {"hq": "hq"}, "east": {"hq": "far"}},
        "units": [{"id": "leader", "group": "crew", "pos": [2000,0]}, {"id": "driver", "group": "crew", "in": "hq"}]}}
        {"wait": 900}"#;
    let loses_hq = |fixed: &[&str]| {
        let hulls = &verdict(scenario, &["--quirk-off", &fixed.join(",")])["matches"][0]["collector"]["hulls_deleted"];
        hulls.as_u64().unwrap() > 0
    };
    assert!(loses_hq(&[quirk]));
    let explained = wasp(&["explain", quirk, "--format", "json"]).json();
    let mut fixed = Vec::new();
    for step in explained["order"].as_array().unwrap() {
        fixed.extend(names(step));
        assert!(!loses_hq(&fixed), "{fixed:?}");
    }
}
