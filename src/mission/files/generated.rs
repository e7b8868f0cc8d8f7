//! The one file that a mission's build writes, and that is therefore absent from its sources.

const GENERATED_FILE: &str = "version.sqf";
const TEMPLATE_FILE: &str = "version.sqf.template";

pub fn is_generated(path: &str) -> bool {
    path.eq_ignore_ascii_case(GENERATED_FILE)
}

/// Reads a file. For a missing `version.sqf` this is its template, or ours in revisions that have none.
pub fn read_or_template(
    path: &str,
    world: &str,
    read: impl Fn(&str) -> Option<(String, String)>,
) -> Option<(String, String)> {
    let found = read(path);
    if found.is_some() || !is_generated(path) {
        return found;
    }
    let is_wasp = || read("initJIPCompatible.sqf").is_some_and(|(_, text)| text.contains("STARTING_DISTANCE"));
    Some(read(TEMPLATE_FILE).unwrap_or_else(|| (path.into(), if is_wasp() { stand_in(world) } else { String::new() })))
}

/// WASP does not start without these macros.
fn stand_in(world: &str) -> String {
    const DESERTS: [&str; 2] = ["takistan", "zargabad"];
    const MACROS: [&str; 5] = [
        "COMBINEDOPS 1",
        "STARTING_DISTANCE 5000",
        "WF_MAXPLAYERS 55",
        "WF_MISSIONNAME \"WASP Warfare\"",
        "WF_RESPAWNDELAY 2",
    ];
    let is_green = !DESERTS.iter().any(|desert| desert.eq_ignore_ascii_case(world));
    let macros = MACROS.into_iter().chain(is_green.then_some("IS_CHERNARUS_MAP_DEPENDENT"));
    macros.map(|definition| format!("#define {definition}\n")).collect()
}
