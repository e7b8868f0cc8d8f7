//! Which folder of a repository is the mission that the user means.

use super::MAP_FILE;

const DEFAULT_MAP: &str = "chernarus";
/// The names that players use, and the engine's.
const WORLD_NAMES: [(&str, &str); 2] = [("everon", "eden"), ("taviana", "tavi")];

/// Whether a folder that holds a file of this name is a mission.
pub fn marks_mission(file_name: &str) -> bool {
    [MAP_FILE, "description.ext", "initJIPCompatible.sqf"].iter().any(|marker| marker.eq_ignore_ascii_case(file_name))
}

/// Whether a folder at a repository's root holds missions.
pub fn holds_missions(folder_name: &str) -> bool {
    folder_name.to_ascii_lowercase().contains("missions")
}

/// Picks among folders of the form `Missions/name.world`.
pub fn choose<'a>(folders: &'a [String], map: Option<&str>) -> Result<&'a str, String> {
    let world_of = |folder: &'a String| Some(folder.rsplit_once('.')?.1);
    let wanted = map.unwrap_or(DEFAULT_MAP);
    let world =
        WORLD_NAMES.iter().find(|(common, _)| common.eq_ignore_ascii_case(wanted)).map_or(wanted, |pair| pair.1);
    let matching = folders.iter().filter(|folder| world_of(folder).is_some_and(|it| it.eq_ignore_ascii_case(world)));
    let chosen = matching.min_by_key(|&folder| (!folder.to_ascii_lowercase().starts_with("missions/"), folder));
    chosen.map(String::as_str).ok_or_else(|| {
        let mut worlds: Vec<&str> = folders.iter().filter_map(world_of).collect();
        worlds.sort_unstable();
        worlds.dedup();
        if worlds.is_empty() {
            format!("there is no {MAP_FILE} here, and no folder of missions")
        } else {
            format!("there is no mission for {wanted:?}; --map can name: {}", worlds.join(", "))
        }
    })
}
