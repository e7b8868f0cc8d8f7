//! Turns what a script logged into the typed line that a model would give for the same text.

use smol_str::SmolStr;

use crate::wasp::model::{Line, Logged};
use crate::wasp::world::{GroupId, Name, Side, VehicleId};

/// A guess counts only if it prints as the very same text, so a sloppy one can do no harm.
pub fn read(time: f32, text: &str) -> Logged {
    let typed = guess(text).map(|line| Logged::at(time, line)).filter(|logged| logged.to_string() == text);
    typed.unwrap_or_else(|| Logged::at(time, Line::Other(text.into())))
}

fn guess(text: &str) -> Option<Line> {
    let between =
        |start: &str, end: &str| text.split_once(start).map(|(_, rest)| rest.split(end).next().unwrap_or(rest));
    let number = |start: &str, end: &str| between(start, end)?.parse::<f32>().ok();
    let count = |start: &str, end: &str| between(start, end)?.parse::<usize>().ok();
    let side = |start: &str, end: &str| between(start, end)?.parse::<Side>().ok();
    let field = |key: &str| count(&format!("|{key}="), "|");
    let three = |[a, b, c]: [&str; 3]| Some([field(a)?, field(b)?, field(c)?]);
    let (sides, source) = (["west", "east", "guer"], || between("(source: ", ") - ").map(SmolStr::new));
    Some(match text.split('|').next()? {
        "GCSTAT" => Line::Sweep {
            reaped: field("reaped")?,
            empty: field("emptyFound")?,
            groups: three(sides)?,
            untagged: three(["untW", "untE", "untG"])?,
        },
        "BASEGC" => {
            Line::Base { adopted: field("readopted")?, retasked: field("retasked")?, hulls: field("deletedHulls")? }
        }
        "SCORE" => Line::Score,
        "CONTESTED" => Line::Contested(field("count")?),
        "GUERCAP" => {
            Line::SoftCap { groups: field("count")?, limit: number("|max=", "|")?, percent: number("|pct=", "|")? }
        }
        "EMPTYGRP" => Line::EmptyGroups { empty: three(sides)?, persistent: three(["persW", "persE", "persG"])? },
        "DELEGSTAT" => Line::Delegation {
            units: field("total")?,
            local: field("srvLocal")?,
            remote: field("remote")?,
            percent: number("|remotePct=", "|")?,
        },
        "TOWNSTAT" => Line::Towns { held: three(sides)?, total: field("total")? },
        "ORBATSTAT" => Line::Forces {
            side: side("|v1|", "|")?,
            hulls: [field("armor")?, field("car")?, field("heli")?, field("jet")?],
            men: field("personnel")?,
        },
        _ if text.contains(" re-adopted ") => {
            let (teams, cap) = between("(founded->", ")")?.split_once('/')?;
            let group = GroupId(Name::cut(between(" group ", " into the ")?));
            Line::Adopted { side: side(" untracked ", " ")?, group, teams: teams.parse().ok()?, cap: cap.parse().ok()? }
        }
        _ if text.contains(" hull at base ") => {
            Line::HullDeleted { side: side(" crewed ", " ")?, hull: VehicleId(Name::cut(between(" base (", ").")?)) }
        }
        _ if text.contains(" zombie ") => Line::Orphans {
            group: GroupId(Name::cut(between(" team ", " (disconnected")?)),
            reaped: count(" reaped ", " ")?,
            age_s: number("(disconnected ", "s ago")?,
        },
        _ if text.contains("AT CAP") => Line::AtCap(side("sqf: [", "]")?, count(" side at ", "/")?),
        _ if text.contains("] side at ") => Line::NearCap(side("sqf: [", "]")?, count(" side at ", "/")?),
        _ if text.contains("DELEGATION-DEAD") => Line::DelegationDead,
        _ if text.contains(" group audit ") => {
            let listed = between("/144: ", " srvFps=")?.split(' ').filter_map(|source| source.rsplit_once('='));
            Line::Audit {
                side: side(" audit [", "]")?,
                groups: between(" audit [", "/")?.rsplit(' ').next()?.parse().ok()?,
                sources: listed.map(|(name, count)| Some((name.into(), count.parse().ok()?))).collect::<Option<_>>()?,
                active_towns: number(" activeTowns=", " ")?,
                men: count(" units=", " ")?,
            }
        }
        _ if text.contains(" emergency GC ") => Line::EmergencySweep {
            side: side(" GC for ", " ")?,
            groups: count(" at ", " ")?,
            source: source()?,
            reaped: count(" reaped ", " ")?,
        },
        _ => Line::NullGroup { side: side(" grpNull for ", " ")?, groups: count(") - ", " ")?, source: source()? },
    })
}
