//! Script errors, grouped by file and line, or by their code where the engine names no file.

use indexmap::IndexMap;
use serde::Serialize;

use super::verdict::{LIST_MAX, clipped};
use super::{Clock, Known};
use crate::encoding::decode_text;
use crate::log::{Host, ScriptError};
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

/// Other errors than its first that a site remembers.
const OTHER_IDS_MAX: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ErrorCode {
    ScriptError,
    /// The engine could not find, preprocess or parse a file, so its code never ran.
    LoadFailure,
}

#[derive(Clone, Debug, Serialize)]
pub struct ErrorSite {
    pub code: ErrorCode,
    pub machine: Host,
    /// The client's log that it is in, if it is not in the match's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<String>,
    /// From the mission's folder. `None` where the engine names no file.
    pub file: Option<String>,
    pub line: Option<u32>,
    pub modelled: bool,
    #[serde(skip)]
    is_in_mission: bool,
    pub count: u64,
    pub first_log_line: u64,
    #[serde(skip)]
    last_log_line: u64,
    /// The last time that the log gave before it.
    pub first_time_s: Option<Clock>,
    pub message: String,
    pub position: String,
    /// The code around the position, where there is no file.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub expression: String,
    /// Of the errors on this line with another message or position than the first.
    #[serde(skip)]
    other_ids: Vec<String>,
    /// That line in the mission of `--mission`.
    pub source: Option<SourceLine>,
}

#[derive(Clone, Debug, Serialize)]
pub struct SourceLine {
    /// `None` if the mission has no such file or line.
    pub text: Option<String>,
    /// The line holds the code that the error quotes. If not, another build wrote the log, or a macro is in the way.
    pub is_quoted: bool,
}

impl SourceLine {
    fn of(site: &ErrorSite, mission: &MissionFiles) -> Option<SourceLine> {
        let file = site.file.as_deref()?;
        let number = site.line? as usize;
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

impl ErrorSite {
    fn new(code: ErrorCode, error: &ScriptError, log_line: u64, first_time_s: Option<Clock>) -> ErrorSite {
        let file = file_of(error);
        ErrorSite {
            code,
            machine: Host::Server,
            log: None,
            file: file.map(str::to_owned),
            line: error.line,
            is_in_mission: error.file.as_deref().is_some_and(|path| from_mission_folder(path) != path),
            source: None,
            modelled: file.is_some_and(is_modelled),
            count: 1,
            first_log_line: log_line,
            last_log_line: log_line,
            first_time_s,
            message: clipped(&error.message).into(),
            position: clipped(&error.position).into(),
            expression: clipped(&error.expression).into(),
            other_ids: Vec::new(),
        }
    }

    fn repeat(&mut self, error: &ScriptError, log_line: u64) {
        self.count += 1;
        self.last_log_line = log_line;
        let is_like_first = self.message == clipped(&error.message) && self.position == clipped(&error.position);
        if !is_like_first && self.other_ids.len() < OTHER_IDS_MAX {
            let id = id_of(self.code, error);
            if !self.other_ids.contains(&id) {
                self.other_ids.push(id);
            }
        }
    }

    pub fn id(&self) -> String {
        id(self.code, self.file.as_deref(), &self.message, [&self.position, &self.expression])
    }

    pub fn ids(&self) -> impl Iterator<Item = String> {
        std::iter::once(self.id()).chain(self.other_ids.iter().cloned())
    }

    pub(super) fn fails_to_load_after(&self, log_line: u64) -> bool {
        self.code == ErrorCode::LoadFailure && self.last_log_line > log_line
    }
}

/// The same for an error whose line has moved. Without a file, the code around it changes with any edit nearby, so it
/// counts only where the engine gives no position.
fn id(code: ErrorCode, file: Option<&str>, message: &str, [position, expression]: [&str; 2]) -> String {
    let quoted = if position.is_empty() { expression } else { position };
    let quoted: String = quoted.split_whitespace().collect();
    format!("{code}:{}:{message}:{quoted}", file.unwrap_or_default().replace('\\', "/")).to_lowercase()
}

fn id_of(code: ErrorCode, error: &ScriptError) -> String {
    id(code, file_of(error), clipped(&error.message), [clipped(&error.position), clipped(&error.expression)])
}

fn file_of(error: &ScriptError) -> Option<&str> {
    error.file.as_deref().map(from_mission_folder).map(clipped).filter(|file| !file.is_empty())
}

#[derive(Clone)]
pub struct ErrorSites<'a> {
    sites: IndexMap<(ErrorCode, String, Option<u32>), ErrorSite>,
    pub count: u64,
    known: Option<&'a Known>,
    /// The errors that were left out as known.
    pub known_count: u64,
}

impl<'a> ErrorSites<'a> {
    pub fn new(known: Option<&'a Known>) -> ErrorSites<'a> {
        ErrorSites { sites: IndexMap::new(), count: 0, known, known_count: 0 }
    }

    pub fn note(&mut self, code: ErrorCode, error: &ScriptError, log_line: u64, time: Option<Clock>) {
        if self.known.is_some_and(|known| known.has(&id_of(code, error))) {
            self.known_count += 1;
            return;
        }
        self.count += 1;
        let place = match file_of(error) {
            Some(file) => file.to_lowercase(),
            None => {
                [&error.message, &error.position, &error.expression].map(|part| clipped(part)).join("\n").to_lowercase()
            }
        };
        let key = (code, place.replace('/', "\\"), error.line);
        if let Some(site) = self.sites.get_mut(&key) {
            site.repeat(error, log_line);
        } else if self.sites.len() < LIST_MAX {
            self.sites.insert(key, ErrorSite::new(code, error, log_line, time));
        }
    }

    /// Takes an error that the interpreter raised, written as `file:line: message`.
    pub fn note_raised(&mut self, raised: &str, log_line: u64, time: Clock) {
        let mut error = ScriptError { message: raised.into(), ..ScriptError::default() };
        if let Some((place, message)) = raised.split_once(": ")
            && let Some((file, line)) = place.rsplit_once(':')
        {
            error.message = message.into();
            error.file = Some(file.into());
            error.line = line.parse().ok();
        }
        self.note(ErrorCode::ScriptError, &error, log_line, Some(time));
    }

    pub fn ranked(self, mission: Option<&MissionFiles>, machine: Host) -> Vec<ErrorSite> {
        let mut sites: Vec<ErrorSite> = self.sites.into_values().collect();
        for site in &mut sites {
            site.source = mission.and_then(|mission| SourceLine::of(site, mission));
            site.machine = machine;
        }
        rank(&mut sites);
        sites
    }
}

/// What never ran comes first, since other errors follow from it. Then modelled files, then the most frequent.
pub(super) fn rank(sites: &mut [ErrorSite]) {
    sites.sort_by_key(|site| (site.code != ErrorCode::LoadFailure, !site.modelled, std::cmp::Reverse(site.count)));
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
