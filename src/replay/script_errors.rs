//! Script errors, grouped by file and line.

use indexmap::IndexMap;
use serde::Serialize;

use super::Clock;
use super::verdict::{LIST_MAX, clipped};
use crate::encoding::decode_text;
use crate::log::ScriptError;
use crate::mission::MissionFiles;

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
    #[serde(skip)]
    is_in_mission: bool,
    pub count: u64,
    pub first_log_line: u64,
    /// The last time that the log gave before it.
    pub first_time_s: Option<Clock>,
    pub message: String,
    pub position: String,
    /// That line in the mission of `--mission`.
    pub source: Option<SourceLine>,
}

#[derive(Debug, Serialize)]
pub struct SourceLine {
    /// `None` if the mission has no such file or line.
    pub text: Option<String>,
    /// The line holds the code that the error quotes. If not, another build wrote the log, or a macro is in the way.
    pub is_quoted: bool,
}

impl SourceLine {
    fn of(site: &ErrorSite, mission: &MissionFiles) -> Option<SourceLine> {
        let (file, number) = (site.file.as_deref()?, site.line? as usize);
        // The game's and the addons' own scripts are no mission's.
        let text = mission.get(file).map(|file| decode_text(&file.bytes));
        if text.is_none() && !site.is_in_mission {
            return None;
        }
        let line = text.as_deref().and_then(|text| text.lines().nth(number.checked_sub(1)?)).map(str::trim);
        let line = line.map(without_comment);
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        let is_quoted =
            line.is_some_and(|line| squeezed(line).contains(squeezed(&site.position).trim_end_matches('>')));
        Some(SourceLine { text: line.map(|line| clipped(line).replace('\t', " ")), is_quoted })
    }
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
                is_in_mission: error.file.as_deref().is_some_and(|path| from_mission_folder(path) != path),
                source: None,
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

    /// Takes an error that the interpreter raised, written as `file:line: message`.
    pub fn note_raised(&mut self, raised: &str, log_line: u64, time: Clock) {
        let placed = raised.split_once(": ").and_then(|(place, message)| Some((place.rsplit_once(':')?, message)));
        let error = match placed {
            Some(((file, line), message)) => ScriptError {
                message: message.into(),
                file: Some(file.into()),
                line: line.parse().ok(),
                ..Default::default()
            },
            None => ScriptError { message: raised.into(), ..Default::default() },
        };
        self.note(&error, log_line, Some(time));
    }

    /// Those in modelled files first, then the most frequent.
    pub fn ranked(self, mission: Option<&MissionFiles>) -> Vec<ErrorSite> {
        let mut sites: Vec<ErrorSite> = self.sites.into_values().collect();
        for site in &mut sites {
            site.source = mission.and_then(|mission| SourceLine::of(site, mission));
        }
        sites.sort_by_key(|site| (!site.modelled, std::cmp::Reverse(site.count)));
        sites
    }
}

fn without_comment(line: &str) -> &str {
    let is_outside_strings = |&(at, _): &(usize, &str)| at > 0 && line[..at].matches('"').count().is_multiple_of(2);
    line.match_indices("//").find(is_outside_strings).map_or(line, |(at, _)| line[..at].trim_end())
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
