//! What the two models share, or only note, so that comparing them cannot show it.

use serde_json::{Value, json};

use crate::run::{ROOT, Run, Scratch, wasp, wasp_fed};

/// Asks one call in a world with a town, a west group and its man, and these mission variables.
fn eval(implementation: &str, vars: &Value, call: &Value) -> Run {
    let world = json!({
        "vars": vars,
        "towns": [{ "id": "town" }],
        "groups": [{ "id": "group", "side": "west" }, { "id": "raiders", "side": "east" }],
        "units": [
            { "id": "man", "group": "group" },
            { "id": "far", "group": "group", "pos": [200_000, 0] },
            { "id": "raider", "group": "raiders" },
        ],
        "sides": { "west": {} },
    });
    let case = json!({ "id": "case", "world": world, "call": call });
    wasp_fed(&["eval", "-", "--with", implementation], case.to_string().as_bytes())
}

#[track_caller]
fn assert_limit(vars: [Value; 2], function: &str, [inside, outside]: [Value; 2], reason: &str) {
    for model in ["faithful", "fixed"] {
        let answered = eval(model, &vars[0], &json!({ "fn": function, "args": inside }));
        assert!(answered.code == 0 && !answered.out.contains("unknown"), "{answered:?}");
        eval(model, &vars[1], &json!({ "fn": function, "args": outside })).says(3, reason);
    }
}

#[test]
fn arguments_are_answered_up_to_each_limit_and_unknown_past_it() {
    let regroup = |side| json!([{ "ref": "man" }, { "ref": "group" }, { "side": side }]);
    let travel = |unit| json!([{ "ref": unit }, 1000]);
    for (function, args, reason) in [
        ("GroupsGC", [json!(1440), json!(1441)], "at most 1440 passes"),
        ("GroupsGC", [json!(0), json!(0.5)], "passes is missing, deleted or of another type"),
        ("ArrayRemoveIndex", [json!([[1], 10_000]), json!([[1], 10_001])], "an index above 10000"),
        ("ChangeUnitGroup", [regroup("west"), regroup("civilian")], "the side must be west, east or resistance"),
        ("FastTravel", [travel("man"), travel("far")], "it needs a town"),
        ("FastTravel", [travel("man"), travel("raider")], "a living traveller whose side"),
        ("ArrayPush", [json!([[1], 2]), json!([[null], 2])], "nil in arguments"),
        ("ArrayPush", [json!([[1], 2]), json!([[1], 2, 3])], "takes [array, value]: it got something else"),
    ] {
        assert_limit([json!({}), json!({})], function, args, reason);
    }
}

#[test]
fn a_setting_that_the_models_do_not_cover_makes_a_call_unknown() {
    let mode = |value: Value| json!({ "WFBE_C_TOWNS_CAPTURE_MODE": value });
    for (vars, reason) in [
        ([mode(json!(2)), mode(json!(3))], "the capture mode is not 0, 1 or 2"),
        ([json!({ "other": null }), mode(json!(null))], "wfbe_c_towns_capture_mode is nil"),
    ] {
        assert_limit(vars, "CaptureTick", [json!({ "ref": "town" }), json!({ "ref": "town" })], reason);
    }
}

#[test]
fn a_mistyped_call_is_refused() {
    let ask = |call: Value| eval("faithful", &json!({}), &call);
    let watching = |seconds: i32| json!({ "fn": "GroupsGC", "args": 1, "watch": seconds });
    for seconds in [0, 86_400] {
        ask(watching(seconds)).says(0, "GCSTAT");
    }
    for seconds in [-1, 86_401] {
        ask(watching(seconds)).is_refusal("\"watch\" must be from 0 to 86400 seconds");
    }
    ask(json!({ "fn": "GetTotalCamps", "args": { "ref": "twon" } })).is_refusal("nothing has the id \"twon\"");
    let args = json!([{ "ref": "group" }, [0, 0]]);
    let meanwhile = json!([{ "id": "twon", "sideID": 0 }]);
    ask(json!({ "fn": "AiRespawn", "args": args, "meanwhile": meanwhile })).is_refusal("nothing has the id \"twon\"");
}

#[test]
fn a_function_is_known_with_either_of_the_missions_prefixes() {
    let ask = |name: &str| eval("faithful", &json!({}), &json!({ "fn": name, "args": { "ref": "town" } }));
    for name in ["WFBE_CO_FNC_GetTotalCamps", "wfbe_cl_fnc_gettotalcamps"] {
        ask(name).says(0, r#""value":1"#);
    }
    ask("WFBE_XX_FNC_GetTotalCamps").is_refusal("is no modelled function");
}

/// Which rule decided, and whether a quirk's switch was read, is no part of what the oracles compare. Yet `--at`, the
/// pages and the search for a cause rest on both.
#[test]
fn a_seeded_hunt_reaches_each_rule_and_quirk_as_often_as_before() {
    let scratch = Scratch::new();
    let hunt = wasp(&["hunt", "--runs", "30000", "--seed", "1", "--format", "json", "--out", &scratch.path("out")]);
    let counts = serde_json::to_string_pretty(&hunt.json()["counts"]).unwrap();
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(format!("{ROOT}/tests/counts"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!("hunt", counts));
}
