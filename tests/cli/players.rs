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

#[test]
fn a_player_chooses_from_command_menus_and_places_what_the_camera_holds() {
    let build = r##"
        [['Works', true], 'OP_Works', [[0], ['Walls']], '#USER:OP_Kind%1_0', '', ''] call BIS_fnc_createMenu;
        [['Walls', true], 'OP_Kind0', [['low', 'high'], ['Low', 'High'], [1, 0]], '', 'OP_Pick = "%1 %2 %3"', 'wall']
            call BIS_fnc_createMenu;
        [] spawn {
            sleep 1;
            OP_Camera = 'camConstruct' camCreate getPos player;
            OP_Camera cameraEffect ['internal', 'back'];
            OP_Camera camSetTarget ('USBasicAmmunitionBox' createVehicleLocal [0, 0, 0]);
            findDisplay 46 displayAddEventHandler ['MouseButtonDown', 'OP_IsDown = _this select 1 == 0'];
            findDisplay 46 displayAddEventHandler ['MouseButtonUp', 'OP_IsDown = false'];
            while {isNil 'OP_Pick'} do {if (commandingMenu == '') then {showCommandingMenu '#USER:OP_Works_0'}; sleep 1};
            OP_IsDown = false;
            waitUntil {OP_IsDown && camTarget OP_Camera distance screenToWorld [0.5, 0.5] < 1};
            diag_log format ['placed %1, menu [%2]', OP_Pick, commandingMenu];
        };
        [OP_Well] execFSM"##;
    let module = ["mission.sqm", "vehicle=\"Logic\"", "vehicle=\"FunctionsManager\""];
    let mission = Mission::with(&[module, [START, LAST_LINE, build]]);
    mission.soak(&["--players", "1", "--minutes", "3", "--seeds", "4"]).says(0, "simulated");
    for seed in 1..=4 {
        assert_eq!(lines_with(&mission.log(seed, "player-1"), "placed"), ["\"placed low 0 wall, menu []\""]);
    }
}

#[test]
fn a_late_joiners_init_fields_can_get_ahead_of_its_init_file() {
    let early = "[] spawn {sleep 1; diag_log format ['ahead %1', isNil 'OP_HasBegun']}; this setVariable";
    let mission = Mission::with(&[
        ["mission.sqm", "this setVariable", early],
        ["init.sqf", "if (isServer)", "OP_HasBegun = true; if (isServer)"],
    ]);
    mission.soak(&["--minutes", "1", "--seeds", "12", "--players", "1", "--mix", "player-1=0:20"]).says(0, "simulated");
    let answers = |machine| (1..=12).map(|seed| mission.log(seed, machine).contains("ahead true")).collect::<Vec<_>>();
    assert_eq!(answers("hc-1"), [false; 12]);
    assert!(answers("player-1").contains(&true) && answers("player-1").contains(&false));
}

#[test]
fn a_group_moves_to_the_machine_of_a_player_who_comes_to_lead_it() {
    let lead = "[] spawn {sleep 1; _team = createGroup west; _man = _team createUnit ['USMC_Soldier', [9, 9, 0], [], 0, 'NONE']; \
        _player = playableUnits select 0; [_player] join _team; sleep 2; _before = local _man; \
        _team selectLeader _player; sleep 2; diag_log format ['local %1', [_before, local _man]]}; OP_IsReady = true;";
    let mission = Mission::with(&[["server/start.sqf", "OP_IsReady = true;", lead]]);
    mission.soak(&["--players", "1", "--minutes", "0.2"]);
    assert_eq!(lines_with(&mission.log(1, "server"), "local "), ["\"local [true,false]\""]);
}
