//! Script errors, grouped by file and line.

use indexmap::IndexMap;
use serde::Serialize;

use super::Clock;
use super::verdict::{LIST_MAX, clipped};
use crate::log::ScriptError;

/// The files whose behaviour the models describe, in whole or in part.
const MODELLED_FILES: &str = "server_groupsGC server_town server_town_camp Common_GetTotalCamps \
    Common_GetTotalCampsOnSide Common_GetFriendlyCamps Common_GetRespawnCamps Common_GetRespawnThreeway \
    Common_GetHostilesInArea Client_GetRespawnAvailable AI_AdvancedRespawn AI_SquadRespawn GUI_Menu_Tactical \
    GUI_Menu_BuyUnits Common_ArrayPush Common_ArrayRemoveIndex Common_ArrayShift Common_ArrayShuffle \
    Common_GetLiveUnits Common_GetUnitsPerSide Common_GetUnitConfigGear Common_GetUnitVehicle Common_ChangeUnitGroup \
    Common_RevealArea Common_AreWaypointsComplete Client_FindVariableInNestedArray Client_ReplaceArray \
    Common_GroupGetBool Common_CreateGroup Common_TrashObject Common_GetTeamVehicles Server_CanUpdateTeam AI_Commander \
    AI_Commander_Teams AI_Commander_AssignTypes AI_Commander_AssignTowns AI_Commander_Execute AI_Commander_Produce \
    AI_Commander_Strategy";

#[derive(Debug, Serialize)]
pub struct ErrorSite {
    /// From the mission's folder. `None` where the engine names no file.
    pub file: Option<String>,
    pub line: Option<u32>,
    pub modelled: bool,
    pub count: u64,
    pub first_log_line: u64,
    /// The last time that the log gave before it.
    pub first_time_s: Option<Clock>,
    pub message: String,
    pub position: String,
}

#[derive(Default)]
pub struct ErrorSites {
    sites: IndexMap<(String, Option<u32>), ErrorSite>,
    pub count: u64,
}

impl ErrorSites {
    pub fn note(&mut self, error: &ScriptError, first_log_line: u64, first_time_s: Option<Clock>) {
        self.count += 1;
        let file = error.file.as_deref().map(from_mission_folder).map(clipped).filter(|file| !file.is_empty());
        let key = (file.unwrap_or(clipped(&error.message)).to_lowercase().replace('/', "\\"), error.line);
        if let Some(site) = self.sites.get_mut(&key) {
            site.count += 1;
        } else if self.sites.len() < LIST_MAX {
            let site = ErrorSite {
                file: file.map(str::to_owned),
                line: error.line,
                modelled: file.is_some_and(is_modelled),
                count: 1,
                first_log_line,
                first_time_s,
                message: clipped(&error.message).into(),
                position: clipped(&error.position).into(),
            };
            self.sites.insert(key, site);
        }
    }

    /// Those in modelled files first, then the most frequent.
    pub fn ranked(self) -> Vec<ErrorSite> {
        let mut sites: Vec<ErrorSite> = self.sites.into_values().collect();
        sites.sort_by_key(|site| (!site.modelled, std::cmp::Reverse(site.count)));
        sites
    }
}

/// Drops `mpmissions\name.world\`, which differs from server to server.
fn from_mission_folder(path: &str) -> &str {
    let mut parts = path.splitn(3, ['\\', '/']);
    let is_in_mission = parts.next().is_some_and(|first| first.eq_ignore_ascii_case("mpmissions"));
    parts.nth(1).filter(|_| is_in_mission).unwrap_or(path)
}

fn is_modelled(path: &str) -> bool {
    let stem = path.rsplit(['\\', '/']).next().and_then(|name| name.split('.').next()).unwrap_or_default();
    MODELLED_FILES.split(' ').any(|modelled| modelled.eq_ignore_ascii_case(stem))
}
