//! The passes of a stock log, put to both implementations.

use serde_json::{Value, json};

use crate::run::{Scratch, verdict, wasp_fed};
use crate::stock_logs::log;

const COLLECTOR: &str = "[AICOM INFORMATION] server_groupsGC.sqf:";

/// All that a server logs in one pass.
fn pass(minute: u32, west: u32, has_warning: bool, has_audit: bool) -> Vec<String> {
    let mut lines = vec![
        format!("GCSTAT|v1|reaped=1|emptyFound=3|west={west}|east=5|guer=18|untW=0|untE=1|untG=0|t={minute}"),
        format!("CONTESTED|v1|count=0|t={minute}"),
        format!("GUERCAP|v1|count=18|max=80|pct=23|t={minute}"),
    ];
    if has_warning {
        lines.push(format!("{COLLECTOR} [WEST] side at {west}/144 groups - approaching cap"));
    }
    if has_audit {
        lines.extend([
            format!("EMPTYGRP|v1|west=2|east=0|guer=0|persW=2|persE=0|persG=0|t={minute}"),
            format!("DELEGSTAT|v1|total=200|srvLocal=14|remote=186|remotePct=93|t={minute}"),
            format!("{COLLECTOR} group audit [WEST] {west}/144: aicom={west} srvFps=46 units=67"),
            format!("{COLLECTOR} group audit [EAST] 5/144: misc=4 untagged=1 srvFps=46 units=9"),
            format!("{COLLECTOR} group audit [GUER] 18/144: town-ai=18 srvFps=46 units=35"),
        ]);
    }
    lines
}

/// West is near the cap if there are warnings.
fn night(minutes: impl IntoIterator<Item = u32>, warnings: &[u32], audits: &[u32]) -> String {
    let west = if warnings.is_empty() { 14 } else { 131 };
    let passes =
        minutes.into_iter().map(|minute| pass(minute, west, warnings.contains(&minute), audits.contains(&minute)));
    let lines: Vec<String> = passes.flatten().collect();
    log(&lines.iter().map(String::as_str).collect::<Vec<_>>())
}

fn missed_minutes(text: &str, flags: &[&str]) -> Vec<u64> {
    let report = verdict(text, flags);
    let misses = report["matches"][0]["logged_passes"]["misses"].as_array().unwrap();
    assert_eq!(json!([report["summary"]["misses"], report["summary"]["unanswered_calls"]]), json!([misses.len(), 0]));
    misses.iter().map(|miss| miss["time_s"].as_u64().unwrap() / 60).collect()
}

const NONE: [u64; 0] = [];

#[test]
fn every_pass_is_replayed_and_every_prediction_holds() {
    let text = night(1..=50, &[], &[21, 46]);
    let report = verdict(&text, &[]);
    assert_eq!(json!([report["summary"]["passes_replayed"], report["matches"][0]["calls_compared"]]), json!([50, 50]));
    // A GUERCAP for each pass; for each audit its turn, three sides and DELEGSTAT.
    assert_eq!(report["matches"][0]["logged_passes"]["predictions"]["agreed"], 60);
    wasp_fed(&["replay"], text.as_bytes()).says(0, "50 collector passes: 60 of 60 agree");
}

#[test]
fn one_wrong_field_is_one_miss() {
    let text = night(1..=25, &[], &[21]);
    let edits = [
        ("pct=23|t=7\"", "pct=22|t=7\"", 7),
        ("pct=23|t=25", "pct=many|t=25", 25),
        ("count=18|max=80|pct=23|t=9", "count=17|max=80|pct=23|t=9", 9),
        ("max=80|pct=23|t=3\"", "max=40|pct=23|t=3\"", 3),
        ("\"GUERCAP|v1|count=18|max=80|pct=23|t=4\"\n", "", 4),
        ("remotePct=93", "remotePct=92", 21),
        ("misc=4 untagged=1", "misc=5", 21),
        ("town-ai=18", "town-ai=19", 21),
    ];
    for (old, new, minute) in edits {
        assert_eq!(missed_minutes(&text.replacen(old, new, 1), &[]), [minute], "{new}");
    }
    let run = wasp_fed(&["replay"], text.replacen("pct=23", "pct=22", 1).as_bytes());
    run.says(1, "faithful  logs GUERCAP with count=18, max=80, pct=23\n    server    logs GUERCAP with count=18, max=80, pct=22");
}

#[test]
fn the_audit_has_its_turn() {
    assert_eq!(missed_minutes(&night(1..=50, &[], &[46]), &[]), [21]);
    assert_eq!(missed_minutes(&night(1..=50, &[], &[19, 44]), &[]), [19]);
    // A log that starts late cannot tell the first audit's turn, but it can the second's.
    assert_eq!(missed_minutes(&night(10..=50, &[], &[13, 38]), &[]), NONE);
    assert_eq!(missed_minutes(&night(10..=50, &[], &[13, 30]), &[]), [30]);
}

#[test]
fn warnings_come_every_five_minutes() {
    assert_eq!(missed_minutes(&night(1..=12, &[1, 6, 11], &[]), &[]), NONE);
    assert_eq!(missed_minutes(&night(1..=12, &[1, 11], &[]), &[]), [6]);
    assert_eq!(missed_minutes(&night(1..=12, &[1, 4, 9], &[]), &[]), [4]);
    // The timer may have been running when the log began, and the log may end before the warning.
    assert_eq!(missed_minutes(&night(30..=43, &[33, 38], &[]), &[]), NONE);
}

#[test]
fn rounding_a_slow_server_and_a_restart_are_no_misses() {
    let but = |skipped: &'static [u32]| (1..=30).filter(move |minute| !skipped.contains(minute));
    assert_eq!(missed_minutes(&night(but(&[4]), &[1, 7, 12, 17, 22, 27], &[22]), &[]), NONE);
    assert_eq!(missed_minutes(&night(but(&[4]), &[1, 6, 11, 16, 21, 26], &[21]), &[]), NONE);
    assert_eq!(missed_minutes(&night(but(&[4]), &[], &[18]), &[]), [18]);
    assert_eq!(missed_minutes(&night(2..=30, &[], &[22]), &[]), NONE);
    assert_eq!(missed_minutes(&night(but(&[4, 5, 6, 7]), &[], &[28]), &[]), NONE);
    let restarted =
        night(1..=30, &[], &[27]).replace("t=6\"\n\"GCSTAT", "t=6\"\n\"CORELOOP|v1|RESTART|id=groupsgc\"\n\"GCSTAT");
    assert_eq!(missed_minutes(&restarted, &[]), NONE);
}

#[test]
fn a_log_that_was_filtered_lacks_nothing() {
    let text = night(1..=30, &[], &[21]);
    let filtered: String =
        text.split_inclusive('\n').filter(|line| line.contains("GCSTAT") || line.contains("##")).collect();
    wasp_fed(&["replay"], filtered.as_bytes()).says(0, "agree on 30 calls");
}

#[test]
fn a_group_that_outlives_its_deletion_names_the_quirk() {
    let text = night(1..=25, &[], &[21]).replace("guer=0|persW", "guer=1|persW");
    let game = &verdict(&text, &[])["matches"][0];
    let partings: Value =
        game["partings"].as_array().unwrap().iter().map(|it| json!([it["quirks"], it["time_s"]])).collect();
    assert_eq!(partings, json!([[["reaped-counts-attempts"], 1260]]));
    assert_eq!(missed_minutes(&text, &[]), NONE);
    assert_eq!(missed_minutes(&text, &["--quirk-off", "reaped-counts-attempts"]), [21]);
}

#[test]
fn the_users_own_collector_answers() {
    let scratch = Scratch::new();
    let mission = |rounding: &str| {
        let collector = format!(
            r#"while {{true}} do {{
                sleep 60;
                _on = {{ {{side _x == _this}} count allGroups }};
                diag_log format ["GCSTAT|v1|reaped=1|emptyFound=3|west=%1|east=%2|guer=%3|untW=0|untE=1|untG=0|new=1|t=0",
                    west call _on, east call _on, resistance call _on];
                diag_log format ["GUERCAP|v1|count=%1|max=%2|pct=%3|t=0", resistance call _on, WFBE_C_GUER_GROUPS_MAX,
                    {rounding} (100 * (resistance call _on) / WFBE_C_GUER_GROUPS_MAX)];
            }};"#
        );
        scratch.write("m/init.sqf", "");
        scratch.write("m/mission.sqm", crate::maps::SQM);
        scratch.write("m/Server/FSM/server_groupsGC.sqf", collector);
        scratch.path("m")
    };
    let text = night(1..=3, &[], &[]);
    wasp_fed(&["replay", "--mission", &mission("ceil")], text.as_bytes()).says(0, "3 of 3 agree");
    assert_eq!(missed_minutes(&text, &["--mission", &mission("floor")]), [1, 2, 3]);
    let other = text.replace("reaped=1", "reaped=2");
    wasp_fed(&["replay", "--mission", &mission("ceil")], other.as_bytes()).says(3, "logs another GCSTAT");
}

#[test]
fn counters_that_no_world_has_are_not_replayed() {
    for (old, new) in
        [("reaped=1", "reaped=4"), ("west=14", "west=999999999"), ("untE=1", "untE=6"), ("t=1", "t=99999999")]
    {
        let summary = &verdict(night([1], &[], &[]).replace(old, new), &[])["summary"];
        assert_eq!(json!([summary["passes_replayed"], summary["unanswered_calls"]]), json!([0, 1]), "{new}");
    }
}
