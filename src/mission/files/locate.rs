//! Which of a repository's missions the user means.

use super::{FileType, MAP_FILE};
use crate::mission::DESCRIPTION_FILE;

pub const DEFAULT_MAP: &str = "chernarus";
/// The names that players use, and the engine's.
const WORLD_NAMES: [(&str, &str); 2] = [("everon", "eden"), ("taviana", "tavi")];

/// What the top two levels of a folder or a revision hold.
#[derive(Default)]
pub struct Layout {
    /// Whether the root is a mission itself.
    pub is_mission: bool,
    /// Whether the root has a folder with `missions` in its name.
    pub is_repository: bool,
    /// Folders and PBOs, from the root, with forward slashes, in order.
    pub missions: Vec<String>,
}

impl Layout {
    /// Takes the path of each file, and of any folder with a slash at its end, to a depth of at least two.
    pub fn of<'a>(paths: impl IntoIterator<Item = &'a str>) -> Layout {
        let mut layout = Layout::default();
        let is_pbo = |name: &str| FileType::of(name) == FileType::Archive;
        for path in paths {
            let parts: Vec<&str> = path.splitn(3, '/').collect();
            layout.is_repository |= parts.len() > 1 && holds_missions(parts[0]);
            match parts[..] {
                [name] if marks_mission(name) || name.eq_ignore_ascii_case("init.sqf") => layout.is_mission = true,
                [name] if is_pbo(name) => layout.missions.push(name.into()),
                [folder, name] if marks_mission(name) => layout.missions.push(folder.into()),
                [parent, name] if holds_missions(parent) && is_pbo(name) => layout.missions.push(path.into()),
                [parent, folder, _] if holds_missions(parent) => layout.missions.push(format!("{parent}/{folder}")),
                _ => {}
            }
        }
        layout.missions.sort();
        layout.missions.dedup();
        layout
    }

    /// The mission on that world, or else on Chernarus, or else the only one.
    pub fn mission_for(&self, map: Option<&str>) -> Result<String, String> {
        let wanted = map.unwrap_or(DEFAULT_MAP);
        let known = WORLD_NAMES.iter().find(|(common, _)| common.eq_ignore_ascii_case(wanted));
        let world = known.map_or(wanted, |(_, world)| world);
        let mut matching: Vec<&str> = self.paths().filter(|path| is_on_world(path, world)).collect();
        let best_rank = matching.iter().map(|path| rank(path)).min();
        matching.retain(|path| Some(rank(path)) == best_rank);
        match (&matching[..], &self.missions[..]) {
            ([only], _) => Ok((*only).into()),
            ([], [only]) if map.is_none() => Ok(only.clone()),
            ([], _) => Err(self.no_mission_for(wanted)),
            _ => Err(format!("there are several missions for {wanted:?}; --map can name: {}", matching.join(", "))),
        }
    }

    /// The default mission, and those on other worlds in `Missions` and in folders such as `Missions_Vanilla`.
    /// These are generated from it, while the ones in `Modded_Missions` are left behind.
    pub fn default_and_copies(&self) -> Result<Vec<String>, String> {
        let mut chosen = vec![self.mission_for(None)?];
        for path in self.paths().filter(|path| rank(path) <= Rank::BesideMissions) {
            let Some(world) = world_of(path) else { continue };
            if !chosen.iter().any(|known| is_on_world(known, world)) {
                chosen.push(self.mission_for(Some(world))?);
            }
        }
        Ok(chosen)
    }

    fn paths(&self) -> impl Iterator<Item = &str> {
        self.missions.iter().map(String::as_str)
    }

    fn no_mission_for(&self, wanted: &str) -> String {
        if self.missions.is_empty() {
            return format!("there is no {MAP_FILE} here, and no folder of missions");
        }
        let mut names: Vec<&str> = self.paths().map(|path| world_of(path).unwrap_or(path)).collect();
        names.sort_unstable();
        names.dedup();
        format!("there is no mission for {wanted:?}; --map can name: {}", names.join(", "))
    }
}

/// Of several missions on one world, the one with the lowest rank is meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    InMissions,
    BesideMissions,
    Elsewhere,
    Packed,
}

fn rank(path: &str) -> Rank {
    let lower = path.to_ascii_lowercase();
    match lower.split_once('/') {
        _ if FileType::of(path) == FileType::Archive => Rank::Packed,
        Some(("missions", _)) => Rank::InMissions,
        Some((parent, _)) if parent.starts_with("missions") => Rank::BesideMissions,
        _ => Rank::Elsewhere,
    }
}

/// Whether a folder that holds a file of this name is a mission.
pub fn marks_mission(file_name: &str) -> bool {
    [MAP_FILE, DESCRIPTION_FILE, "initJIPCompatible.sqf"].iter().any(|marker| marker.eq_ignore_ascii_case(file_name))
}

fn holds_missions(folder_name: &str) -> bool {
    folder_name.to_ascii_lowercase().contains("missions")
}

/// Reads `name.world` or `name.world.pbo`.
pub fn name_and_world(path: &str) -> (&str, Option<&str>) {
    let mut name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    if FileType::of(name) == FileType::Archive {
        name = &name[..name.len() - ".pbo".len()];
    }
    name.rsplit_once('.').map_or((name, None), |(name, world)| (name, Some(world)))
}

fn world_of(path: &str) -> Option<&str> {
    name_and_world(path).1
}

fn is_on_world(path: &str, world: &str) -> bool {
    world_of(path).is_some_and(|found| found.eq_ignore_ascii_case(world))
}

/// A path as a user types it, in the form of [`Layout::missions`].
pub fn normalize(path: &str) -> String {
    path.replace('\\', "/").trim_start_matches("./").trim_end_matches('/').into()
}
