//! The typed forms of a mission's configs.

use super::sqm::{Position, Slot};
use super::*;

fn mission(path: &str, text: &str) -> MissionFiles {
    let mut files = MissionFiles::new("test");
    files.insert(path, text.into()).unwrap();
    files
}

#[test]
fn parameters_keep_their_order_and_functions_get_their_paths() {
    let text = r#"#define RANGE 400
        class Switch { values[] = {0, 1}; default = 1; };
        class Params { class Zone { values[] = {200, RANGE}; default = RANGE; }; class Air: Switch {}; };
        class CfgFunctions { class a {
            class money { class pay {}; class owe { file = "debt.sqf"; }; };
            class towns { file = "Server\Towns"; class take {}; }; }; };"#;
    let description = Description::read(&mission("Description.ext", text)).unwrap();
    let parameters: Vec<_> = description.parameters().into_iter().map(|it| (it.name, it.default, it.values)).collect();
    assert_eq!(parameters, [("Zone", 400.0, vec![200.0, 400.0]), ("Air", 1.0, vec![0.0, 1.0])]);
    let functions: Vec<_> = description.functions().iter().map(|it| format!("{} {}", it.name, it.path)).collect();
    let expected =
        [r"a_fnc_pay functions\money\fn_pay.sqf", "a_fnc_owe debt.sqf", r"a_fnc_take Server\Towns\fn_take.sqf"];
    assert_eq!(functions, expected);
}

#[test]
fn the_editors_objects_have_north_before_height() {
    let text = r#"class Mission { addOns[] = {"chernarus"}; class Intel { year = 2016; minute = 0; };
        class Groups { class Item0 { side = "WEST"; class Vehicles {
            class Item1 { position[] = {1, 2, 3}; player = "PLAY CDG"; forceHeadlessClient = 1; };
            class Item0 { position[] = {4, 5, 6}; player = "PLAYER COMMANDER"; text = "boss";
                init = "a = 1"; }; }; }; }; };"#;
    let sqm = Sqm::read(&mission(MAP_FILE, text)).unwrap().unwrap();
    let units = &sqm.groups[0].units;
    assert_eq!(units[0].position, Position { east: 4.0, north: 6.0, height: 5.0 });
    assert_eq!([units[0].slot, units[1].slot], [Slot::Player, Slot::HeadlessClient]);
    assert_eq!(units[0].init.as_ref().unwrap().file_and_line(0), (MAP_FILE, 5));
    assert_eq!(Vec::from_iter(sqm.variable_names()), ["boss"]);
    assert_eq!([sqm.date[0], sqm.date[4]], [2016.0, 0.0]);
    assert_eq!(sqm.addons, ["chernarus"]);
}

#[test]
fn a_states_links_are_in_order_of_priority() {
    let text = r#"class FSM { initState = "wait"; finalStates[] = {"END"};
        class States { class End {}; class Wait { class Links {
            class Again { priority = 0; to = "Wait"; condition = " "; };
            class Done { priority = 2; to = "End"; condition = "done"; }; }; }; }; };"#;
    let fsm = crate::sqf::config::Fsm::read(&MissionFiles::default(), "a.fsm", text.as_bytes()).unwrap();
    let first = &fsm.states[fsm.initial_state];
    assert!(fsm.initial_state == 1 && !first.is_final && fsm.states[0].is_final);
    let links: Vec<_> = first.links.iter().map(|link| (link.to, link.condition.is_some())).collect();
    assert_eq!(links, [(0, true), (1, false)]);
}
