//! Text replays as people type them, and the questions that can be put to them.

use crate::run::{read, utf16, verdict, wasp, wasp_fed};

const WORLD: &str = r#"{"world":{"defaults":"lobby","towns":[{"id":"Vybor"}],"camps":[{"id":"north","town":"Vybor"}],"sides":{"west":{}}}}"#;

#[test]
fn layout_and_comments_change_nothing() {
    let summary = |text: &[u8]| verdict(text, &[])["summary"].clone();
    let clean = read("replays/quirks/adopts-vehicle-crews.jsonl");
    let typed: [Vec<u8>; 5] = [
        format!("# a comment\n\n// another\n{}", clean.replace("}\n", "} # why\n\n")).into(),
        clean.replace('\n', " ").into(),
        clean.replace('{', "{\n\t").replace('\n', "\r\n").into(),
        clean.replace("360", "360.0").into(),
        utf16(&format!("\u{FEFF}{clean}"), u16::to_le_bytes),
    ];
    assert_eq!(summary(clean.as_bytes())["collector_passes"], 6);
    for text in typed {
        assert_eq!(summary(&text), summary(clean.as_bytes()));
    }
}

#[test]
fn a_typing_error_is_refused_with_its_line() {
    let deep = format!(r#"{{"vars":{{"a":{}"#, "[".repeat(100));
    let faults = [
        (r#"{"wiat":60}"#, r#""wiat" is no event"#),
        (r#"{"wait":60,"note":"x"}"#, "two events in one object"),
        (r#"{"wait":"60"}"#, "invalid type"),
        (r#"{"wait":-1}"#, "a wait must be from 0"),
        (r#"{"wait":60"#, "the file ends inside this object"),
        (r#"{'wait':60}"#, "key must be a string"),
        ("wait 60", "found 'w'"),
        (r#"{"set":{"id":"nroth","sideID":0}}"#, r#"nothing has the id "nroth""#),
        (r#"{"set":{"id":"north","sideId":0}}"#, "unknown field `sideId`"),
        (r#"{"set":{"id":"north","speed":3}}"#, r#""north" has no field "speed""#),
        (r#"{"add":{"groups":[{"id":"north"}]}}"#, r#"the id "north" is used twice"#),
        (r#"{"vars":{"WFBE_C_BASEGC_RANGE":"800"}}"#, "WFBE_C_BASEGC_RANGE must be a number"),
        (r#"{"wasp-replay":2}"#, "format version 2 is newer"),
        (&deep, "brackets nest deeper than 64"),
    ];
    for (line, cause) in faults {
        wasp_fed(&["replay"], format!("{WORLD}\n{line}\n").as_bytes()).is_refusal(&format!("line 2: {cause}"));
    }
}

#[test]
fn a_misspelt_setting_and_an_unanswerable_call_are_reported() {
    let text = format!(
        r#"{WORLD} {{"vars":{{"WFBE_C_RESPAWN_CAMP_MODE":3}}}} {{"ask":{{"fn":"GetTotalCamps","args":"Vybor"}}}}"#
    );
    let run = wasp_fed(&["replay"], text.as_bytes());
    run.says(3, "do not read them: WFBE_C_RESPAWN_CAMP_MODE");
    run.says(3, "could not be run: GetTotalCamps takes town");
}

#[test]
fn a_moment_names_the_deciding_rule() {
    let text =
        format!(r#"{WORLD} {{"wait":100}} {{"set":{{"id":"north","sideID":"west","bunker":"dead"}}}} {{"wait":100}}"#);
    let ask = |at, town| wasp_fed(&["replay", "--at", at, "--town", town, "--side", "west"], text.as_bytes());
    ask("1:39", "Vybor").says(0, "rule camp-not-own");
    ask("1:39", "Vybor").says(0, "rule capture-needs-camps");
    ask("1:40", "Vybor").says(0, "rule camp-bunker-down");
    ask("1:40", "Vybor").says(0, "Could west take Vybor? yes");
    ask("1:40", "Atlantis").is_refusal("no match has a town named \"Atlantis\"");
}

#[test]
fn a_simulated_match_depends_on_its_seed_alone_and_says_what_it_is() {
    let simulate = |seed| wasp(&["simulate", "--seed", seed, "--hours", "0.5", "--groups", "24"]).out;
    assert_eq!(simulate("1"), read("replays/simulated/seed-1.jsonl"));
    assert_ne!(simulate("1"), simulate("2"));
    let game = &verdict(simulate("1"), &[])["matches"][0];
    assert_eq!((&game["origin"], &game["collector"]["passes"]), (&"simulated".into(), &30.into()));
    assert!(game["capture_count"].as_u64() > Some(0) && game["kills"].as_u64() > Some(0));
    assert_eq!(game["unanswered"], serde_json::json!([]));
}
