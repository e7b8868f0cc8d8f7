//! The lines that the modelled scripts log: typed, and printed as the mission prints them.

use smol_str::SmolStr;
use std::fmt;

use crate::wasp::world::{Assumptions, GroupId, Name, Number, Side, VehicleId};

/// The models have no frames and no kills, so these fields of the audit are constants.
const FRAMES_PER_SECOND: u8 = 50;
const COLLECTOR_NOTE: &str = "[AICOM INFORMATION] server_groupsGC.sqf:";
const COLLECTOR_WARNING: &str = "[AICOM WARNING] server_groupsGC.sqf:";
const CREATION_WARNING: &str = "[AICOM WARNING] Common_CreateGroup.sqf:";

/// An array of three goes by [`Side::WARRING`].
#[derive(Clone, Debug, PartialEq, strum::IntoStaticStr)]
pub enum Line {
    Adopted {
        side: Side,
        group: GroupId,
        teams: usize,
        cap: f32,
    },
    HullDeleted {
        side: Side,
        hull: VehicleId,
    },
    Base {
        adopted: usize,
        retasked: usize,
        hulls: usize,
    },
    Orphans {
        group: GroupId,
        reaped: usize,
        age_s: f32,
    },
    Sweep {
        reaped: usize,
        empty: usize,
        groups: [usize; 3],
        untagged: [usize; 3],
    },
    Score,
    Contested(usize),
    SoftCap {
        groups: usize,
        limit: f32,
        percent: f32,
    },
    NearCap(Side, usize),
    AtCap(Side, usize),
    NearSoftCap {
        groups: usize,
        limit: f32,
    },
    EmptyGroups {
        empty: [usize; 3],
        persistent: [usize; 3],
    },
    Delegation {
        units: usize,
        local: usize,
        remote: usize,
        percent: f32,
    },
    DelegationDead,
    Towns {
        held: [usize; 3],
        total: usize,
    },
    /// Crewed armour, cars, helicopters and jets.
    Forces {
        side: Side,
        hulls: [usize; 4],
        men: usize,
    },
    Audit {
        side: Side,
        groups: usize,
        sources: Vec<(SmolStr, usize)>,
        active_towns: f32,
        men: usize,
    },
    EmergencySweep {
        side: Side,
        groups: usize,
        source: SmolStr,
        reaped: usize,
    },
    NullGroup {
        side: Side,
        groups: usize,
        source: SmolStr,
    },
    /// A line of a script that no model logs.
    Other(SmolStr),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Logged {
    pub time: f32,
    pub line: Line,
}

impl Logged {
    pub fn at(time: f32, line: Line) -> Logged {
        Logged { time, line }
    }
}

impl Line {
    /// The entity that the line is about, if it is about one.
    pub fn subject(&self) -> Option<Name> {
        match *self {
            Line::Adopted { group, .. } | Line::Orphans { group, .. } => Some(group.0),
            Line::HullDeleted { hull, .. } => Some(hull.0),
            _ => None,
        }
    }
}

impl fmt::Display for Logged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let t = Number(Assumptions::default().round(self.time / super::PASS_INTERVAL_S));
        match &self.line {
            Line::Adopted { side, group, teams, cap } => write!(
                f,
                "{COLLECTOR_NOTE} B61 BASE-GC re-adopted untracked {} group {group} into the commander \
                 (founded->{teams}/{}), re-tasked to front.",
                side.engine_name(),
                Number(*cap)
            ),
            Line::HullDeleted { side, hull } => {
                write!(
                    f,
                    "{COLLECTOR_NOTE} B61 BASE-GC deleted idle crewed {} hull at base ({hull}).",
                    side.engine_name()
                )
            }
            Line::Base { adopted, retasked, hulls } => {
                write!(f, "BASEGC|v1|readopted={adopted}|retasked={retasked}|deletedHulls={hulls}|t={t}")
            }
            Line::Orphans { group, reaped, age_s } => write!(
                f,
                "{COLLECTOR_NOTE} reaped {reaped} zombie unit(s) from orphaned team {group} (disconnected {}s ago)",
                Number(*age_s)
            ),
            Line::Sweep { reaped, empty, groups: [west, east, guer], untagged: [unt_w, unt_e, unt_g] } => write!(
                f,
                "GCSTAT|v1|reaped={reaped}|emptyFound={empty}|west={west}|east={east}|guer={guer}\
                 |untW={unt_w}|untE={unt_e}|untG={unt_g}|t={t}"
            ),
            Line::Other(text) => f.write_str(text),
            Line::Score => write!(f, "SCORE|v1|west=0|east=0|t={t}"),
            Line::Contested(towns) => write!(f, "CONTESTED|v1|count={towns}|t={t}"),
            Line::SoftCap { groups, limit, percent } => {
                write!(f, "GUERCAP|v1|count={groups}|max={}|pct={}|t={t}", Number(*limit), Number(*percent))
            }
            Line::NearCap(side, groups) => write!(
                f,
                "{COLLECTOR_WARNING} [{}] side at {groups}/144 groups - approaching cap (>= 130); \
                 AI spawns will fail silently at 144.",
                side.engine_name()
            ),
            Line::AtCap(side, groups) => write!(
                f,
                "{COLLECTOR_WARNING} [{}] side at {groups}/144 groups - AT CAP; \
                 createGroup will return grpNull and AI spawns will silently fail.",
                side.engine_name()
            ),
            Line::NearSoftCap { groups, limit } => {
                write!(f, "{COLLECTOR_WARNING} [GUER] has {groups} groups, near its own limit of {}.", Number(*limit))
            }
            Line::EmptyGroups { empty: [west, east, guer], persistent: [pers_w, pers_e, pers_g] } => write!(
                f,
                "EMPTYGRP|v1|west={west}|east={east}|guer={guer}|persW={pers_w}|persE={pers_e}|persG={pers_g}|t={t}"
            ),
            Line::Delegation { units, local, remote, percent } => {
                write!(
                    f,
                    "DELEGSTAT|v1|total={units}|srvLocal={local}|remote={remote}|remotePct={}|t={t}",
                    Number(*percent)
                )
            }
            Line::DelegationDead => {
                write!(f, "{COLLECTOR_WARNING} DELEGATION-DEAD - delegation=2 but 0 HC-owned units at minute {t}")
            }
            Line::Towns { held: [west, east, guer], total } => {
                write!(f, "TOWNSTAT|v1|west={west}|east={east}|guer={guer}|total={total}|t={t}")
            }
            Line::Forces { side, hulls: [armour, cars, helicopters, jets], men } => write!(
                f,
                "ORBATSTAT|v1|{}|armor={armour}|car={cars}|heli={helicopters}|jet={jets}|personnel={men}|t={t}",
                side.engine_name()
            ),
            Line::Audit { side, groups, sources, active_towns, men } => {
                let sources: Vec<_> = sources.iter().map(|(source, count)| format!("{source}={count}")).collect();
                write!(
                    f,
                    "{COLLECTOR_NOTE} group audit [{}] {groups}/144: {} srvFps={FRAMES_PER_SECOND} activeTowns={} \
                     units={men} auditMs=0",
                    side.engine_name(),
                    if sources.is_empty() { "(none)".into() } else { sources.join(" ") },
                    Number(*active_towns)
                )
            }
            Line::EmergencySweep { side, groups, source, reaped } => write!(
                f,
                "{CREATION_WARNING} emergency GC for {} at {groups} groups (source: {source}) - reaped {reaped} empty groups.",
                side.engine_name()
            ),
            Line::NullGroup { side, groups, source } => write!(
                f,
                "{CREATION_WARNING} createGroup returned grpNull for {} (source: {source}) - {groups} groups on side.",
                side.engine_name()
            ),
        }
    }
}
