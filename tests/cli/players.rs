//! Players in a soak: their interface, their state machines, their deaths and their comings and goings.

use crate::soaks::{Edit, Mission, findings, place};

const START: &str = "player/start.sqf";
const LAST_LINE: &str = "[OP_Well] execFSM";

/// Code for a player's machine, and what it gives.
const INTERFACE: [(&str, &str); 16] = [
    ("[dateToNumber [2010, 1, 1, 0, 0], round (730 * dateToNumber [2012, 3, 1, 12, 0])]", "[0,121]"),
    ("[dialog, isNull findDisplay 100, isNull findDisplay 46]", "[false,true,false]"),
    ("[createDialog 'OP_TravelMenu', dialog, findDisplay 100, ctrlText 102]", "[true,true,Display #100,\"Go\"]"),
    ("ctrlSetText [102, 'Run']; ctrlText (findDisplay 100 displayCtrl 102)", "Run"),
    ("[isNull (findDisplay 100 displayCtrl 9), ctrlText 9, lbCurSel 9, lbAdd [9, 'x']]", "[true,\"\",-1,-1]"),
    ("[lbAdd [101, 'b'], (findDisplay 100 displayCtrl 101) lbAdd 'a', lbSize 101, lbCurSel 101]", "[0,1,2,-1]"),
    ("lbSetValue [101, 0, 7]; lbSetData [101, 1, 'd']; lbSort 101; [lbValue [101, 1], lbData [101, 0]]", "[7,\"d\"]"),
    ("lbSetCurSel [101, 9]; lbDelete [101, 0]; [lbCurSel 101, lbText [101, 0], lbText [101, 1]]", "[1,\"b\",\"\"]"),
    (
        "lnbClear 101; lnbAddRow [101, ['p', 'q']]; lnbSetData [101, [0, 1], 'r']; [lnbSize 101, lnbText [101, [0, 1]], lnbData [101, [0, 1]]]",
        "[[1,2],\"q\",\"r\"]",
    ),
    (
        "ctrlShow [102, false]; ctrlEnable [101, false]; [ctrlVisible 102, ctrlEnabled 101, ctrlEnabled 102]",
        "[false,false,true]",
    ),
    (
        "C = findDisplay 100 displayCtrl 101; C ctrlAddEventHandler ['LBSelChanged', 'S = _this']; C lbSetCurSel 0; S",
        "[Control #101,0]",
    ),
    ("closeDialog 0; [dialog, isNull C, C == C]", "[false,true,false]"),
    ("cutRsc ['Clock', 'PLAIN']; [isNull T, dialog, isNull findDisplay 200]", "[false,false,true]"),
    ("cutText ['', 'PLAIN']; [isNull T, U]", "[true,1]"),
    (
        "5 cutRsc ['Clock', 'PLAIN']; cutText ['', 'PLAIN']; _early = isNull T; sleep 6; [_early, isNull T, U]",
        "[false,true,2]",
    ),
    ("[player addAction ['a', ''], player addAction ['b', ''], OP_Well addAction ['c', '']]", "[1,2,0]"),
];

fn lines_with<'a>(log: &'a str, words: &str) -> Vec<&'a str> {
    log.lines().filter(|line| line.contains(words)).collect()
}

#[test]
fn displays_and_controls_keep_what_is_written_to_them() {
    let titles = "class RscTitles {class Clock {idd = 200; duration = 2; onLoad = \"T = _this select 0\"; \
        onUnload = \"U = U + 1\";};}; respawn =";
    let logged = |(code, _): &(&str, &str)| format!("diag_log format ['gives %1', call {{{code}}}];\n");
    let script = format!("sleep 1; U = 0;\n{}{LAST_LINE}", INTERFACE.iter().map(logged).collect::<String>());
    let mission = Mission::with(&[["description.ext", "respawn =", titles], [START, LAST_LINE, script.leak()]]);
    mission.soak(&["--players", "1", "--minutes", "0.2"]).says(0, "simulated");
    let log = mission.log(1, "player-1");
    let expected: Vec<String> = INTERFACE.iter().map(|(_, value)| format!("\"gives {value}\"")).collect();
    assert_eq!(lines_with(&log, "gives"), expected);
}

#[test]
fn only_a_player_has_a_screen() {
    let code = "[createDialog 'OP_TravelMenu', dialog, isNull findDisplay 46]";
    assert_eq!(Mission::with(&[]).soak(&["--at", "0:10", "-e", code]).out, "[false,false,true]\n");
}

#[test]
fn players_use_menus_die_and_respawn_and_their_state_machines_run() {
    let mission = Mission::with(&[]);
    mission.soak(&["--players", "2", "--minutes", "35"]).says(0, "simulated");
    for (machine, name) in [("player-1", "Player 1"), ("player-2", "Player 2")] {
        let log = mission.log(1, machine);
        for words in ["travelling to: The well", "travelling to: My leader", "visit 1 to", "visit 2 to"] {
            assert!(log.contains(words), "{machine} never logged {words}:\n{log}");
        }
        assert!(log.contains(&format!("{name} is back")), "{log}");
    }
}

#[test]
fn a_player_joins_late_leaves_and_comes_back_to_the_same_slot() {
    let listen = "onPlayerConnected {diag_log format ['in %1 %2', _name, floor (time / 60)]}; \
        onPlayerDisconnected {diag_log format ['out %1 %2', _name, floor (time / 60)]}; OP_IsReady = true;";
    let greet = "diag_log format ['side %1', playerSide]; [OP_Well] execFSM";
    let mission = Mission::with(&[["server/start.sqf", "OP_IsReady = true;", listen], [START, LAST_LINE, greet]]);
    mission.soak(&["--players", "4", "--minutes", "19"]);
    let server = mission.log(1, "server");
    assert_eq!(lines_with(&server, "Player 2"), ["\"in Player 2 0\"", "\"out Player 2 17\"", "\"in Player 2 18\""]);
    assert_eq!(lines_with(&server, "Player 4"), ["\"in Player 4 2\""]);
    assert_eq!(lines_with(&mission.log(1, "player-2"), "side "), ["\"side EAST\""; 2]);
}

#[test]
fn faults_of_players_code_are_named_by_file_and_line() {
    let late = "if (time > 60) then {hint str OP_Motto}; [OP_Well] execFSM";
    let faults: [(&str, &str, &[Edit]); 6] = [
        ("wrong-type", "player/travel.sqf:1", &[["player/travel.sqf", "lbCurSel 101;", "lbText [101, 0];"]]),
        ("wrong-type", "description.ext:23", &[["description.ext", "execVM 'player", "execVM 1 + 'player"]]),
        ("wrong-type", "player/start.sqf:2", &[[START, "alive _this", "alive _this > 0"]]),
        ("wrong-type", "player/watch.fsm:16", &[["player/watch.fsm", "_visits + 1", "_visits + '1'"]]),
        ("missing-script", "player/start.sqf:8", &[[START, "watch.fsm", "watcher.fsm"]]),
        ("undefined-variable", "player/start.sqf:8", &[[START, LAST_LINE, late]]),
    ];
    for (code, at, edits) in faults {
        let all = findings(&Mission::with(edits).soak(&["--players", "1", "--minutes", "17", "--format", "json"]));
        assert!(all.iter().any(|finding| finding["code"] == code && place(finding) == at), "{at}: {all:#?}");
    }
}

#[test]
fn a_hidden_or_disabled_button_is_never_pressed() {
    for command in ["ctrlShow", "ctrlEnable"] {
        let edit = format!("{command} [102, false]; lbSetCurSel").leak();
        let mission = Mission::with(&[["player/open_menu.sqf", "lbSetCurSel", edit]]);
        mission.soak(&["--players", "1", "--minutes", "10"]).says(0, "simulated");
        assert_eq!(lines_with(&mission.log(1, "player-1"), "travelling"), [""; 0]);
    }
}

#[test]
fn every_other_player_keeps_out_of_the_menus_at_first() {
    let mission = Mission::with(&[]);
    mission.soak(&["--players", "2", "--minutes", "10", "--seeds", "2"]).says(0, "simulated");
    let travels = |seed, machine| mission.log(seed, machine).contains("travelling");
    assert_eq!(
        [1, 2].map(|seed| [travels(seed, "player-1"), travels(seed, "player-2")]),
        [[true, false], [false, true]]
    );
}
