//! Imports point one way, and the engine knows no mission.

use crate::run::{files_in, read};

/// From the top down, as in ARCHITECTURE.md. A module may use only those after it.
const LAYERS: [&str; 20] = [
    "cli",
    "library",
    "workloads",
    "report",
    "night",
    "check",
    "audit",
    "diff",
    "hunt",
    "testing",
    "soak",
    "replay",
    "search",
    "log",
    "wasp",
    "mission",
    "engine",
    "sqf",
    "diagnostic",
    "encoding",
];

fn layer(name: &str) -> usize {
    LAYERS.iter().position(|&layer| layer == name).unwrap_or_else(|| panic!("{name} has no place among the layers"))
}

#[test]
fn imports_point_down() {
    for path in files_in("src").iter().filter(|path| path.ends_with(".rs")) {
        let module = path.split(['/', '.']).nth(1).unwrap();
        if ["lib", "main"].contains(&module) {
            continue;
        }
        for rest in read(path).split("crate::").skip(1) {
            let used = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
            assert!(layer(used) >= layer(module), "{path} uses {used}");
        }
    }
}

#[test]
fn the_language_and_the_engine_hold_no_name_of_the_mission() {
    for path in [files_in("src/sqf"), files_in("src/engine")].concat() {
        let text = read(&path).to_lowercase();
        for name in ["wfbe", "wf_", "waspstat", "wasprec", "common_g", "common_c", "server_town", "groupsgc", "camps"] {
            assert!(!text.contains(name), "{path} holds {name}");
        }
    }
}
