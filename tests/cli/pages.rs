//! `replay --html` as a file, and `replay --mission`. `tests/browser` opens the pages.

use serde_json::{Value, json};

use crate::recorder::toy_mission;
use crate::run::{Scratch, read, verdict, wasp, wasp_fed};

fn page(log: &str, flags: &[&str]) -> String {
    wasp_fed(&[&["replay", "--html", "-"], flags].concat(), log.as_bytes()).out
}

pub fn data(page: &str) -> Value {
    serde_json::from_str(page.split_once("application/json\">").unwrap().1.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn a_stock_page_has_owners_over_time_and_no_players_name() {
    let log = r###""## Island Name: [chernarus]"
"TOWNPOS|v1|chernarus|Vybor|10|20"
"WASPSTAT|v1|1|CAPTURE|Vybor|2|0|t=90|by=player|who=Miller"
"WASPSTAT|v1|2|KILL|76561198000000001|Miller|WEST|EAST|t=95"
"PLAYERSTAT|v1|Miller"
Error in expression <hint "Miller" + 1>
  Error position: <hint "Miller" + 1>
  Error Generic error in expression
"GCSTAT|v1|reaped=2|emptyFound=2|west=5|east=6|guer=7|untW=0|untE=0|untG=0|t=2"
"###;
    let html = page(log, &[]);
    assert!(!html.contains("Miller") && !html.contains("76561198") && html == page(log, &[]));
    let drawn = &data(&html)["matches"][0];
    let owner = json!([[0, ["resistance", "until its capture at 1:30"]], [90, ["west", "captured at 1:30"]]]);
    assert_eq!(drawn["towns"], json!([{ "name": "Vybor", "pos": [10, 20], "owner": owner }]));
    assert_eq!((&drawn["counts"], &drawn["acts"]), (&json!([[120, [5, 6, 7]]]), &json!([[120, [2, 0, 0, 0]]])));
    assert_eq!(data(&page(&log.repeat(3), &["--match", "2"]))["matches"].as_array().unwrap().len(), 1);
}

#[test]
fn a_page_never_replaces_a_log_or_is_left_half_written() {
    let scratch = Scratch::new();
    let (log, old) = (scratch.write("a.jsonl", "{\"wait\":1}"), scratch.write("a.html", "old"));
    wasp(&["replay", &log, "--html", &log]).is_refusal("this is the input too");
    wasp_fed(&["replay", "--html", &old], b"{\"wait\":1}\n{").is_refusal("line 2");
    assert_eq!((read(&log), read(&old)), ("{\"wait\":1}".into(), "old".into()));
}

#[test]
fn a_mission_is_blamed_only_for_the_quirks_that_it_still_has() {
    let scratch = Scratch::new();
    let (mission, log) = (toy_mission(&scratch), "\"WASPSTAT|v1|1|CAPTURE|Carrier|2|0|t=9\"\n");
    let blamed = |mission: &str| verdict(log, &["--mission", mission])["matches"][0]["partings"][0]["quirks"].clone();
    assert_eq!(blamed(&format!("{mission}/mission.sqm")), json!(["campless-counts-one"]));
    wasp_fed(&["replay", "--mission", &mission], log.as_bytes())
        .says(0, "the mission and fixed agree on 3 calls (fixed is a model");

    let init = scratch.path("toy/Common/Init/Init_Common.sqf");
    let script = read(&init);
    std::fs::write(&init, script.replace("{count (_this getVariable", "{1 max count (_this getVariable")).unwrap();
    assert_eq!(blamed(&mission), json!(["campless-counts-one"]));
    // This answers as the quirk would, but only for that town: on the quirk's own example it is fixed.
    let own_rule = "{if (_this getVariable 'sideID' == 0) exitWith {1}; count (_this getVariable";
    std::fs::write(&init, script.replace("{count (_this getVariable", own_rule)).unwrap();
    assert_eq!(blamed(&mission), Value::Null);
    std::fs::write(&init, script.replace("{count (_this getVariable", "{7 max count (_this getVariable")).unwrap();
    wasp_fed(&["replay", "--mission", &mission], log.as_bytes()).says(0, "Not counted as faults");
    std::fs::write(&init, script.replace("{count (_this getVariable", "{'a' + count (_this getVariable")).unwrap();
    let scenario = r#"{"world":{}} {"ask":{"fn":"GetTotalCamps","args":{"ref":"Carrier"}}}"#;
    wasp_fed(&["replay", "--mission", &mission], scenario.as_bytes()).says(1, "8 | GetTotalCamps = {'a' + count");
}

#[test]
fn a_script_error_comes_with_its_source_line() {
    let scratch = Scratch::new();
    let mission = toy_mission(&scratch);
    let screen = |position: &str, line: u32| {
        let file = "mpmissions\\__CUR_MP.chernarus\\common\\init\\init_common.sqf";
        let error = json!({ "error": { "message": "Type String", "position": position, "file": file, "line": line } });
        wasp_fed(&["replay", "--mission", &mission], error.to_string().as_bytes())
    };
    let run = screen("=  400;", 1);
    run.says(1, "      1 | WFBE_C_RESPAWN_CAMPS_RANGE = 400;\n");
    assert!(!run.out.contains("another build"));
    screen("commonInitComplete", 1).says(1, "not the code which the error quotes");
    screen("", 500).says(1, "has no such line");
}

#[test]
fn a_group_that_goes_during_a_gap_in_the_recording_has_no_known_cause() {
    let ends = |log: &str| -> Vec<Value> {
        let movers = data(&page(log, &[]))["matches"][0]["movers"].clone();
        movers.as_array().unwrap().iter().map(|mover| mover["end"][1].clone()).collect()
    };
    let whole = read("tests/frozen/recording-v1.rpt");
    let cut: Vec<&str> = whole.lines().filter(|line| !line.contains("['before',180,")).collect();
    assert!(!ends(&whole).contains(&json!("unknown")));
    assert!(ends(&cut.join("\n")).contains(&json!("unknown")));
}
