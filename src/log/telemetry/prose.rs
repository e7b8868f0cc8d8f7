//! The lines that are sentences: the banner, and what the collector and `CreateGroup` say.

use super::Telemetry;
use super::fields::{Damage, count, side};
use crate::wasp::world::Side;

pub const BANNER: &str = "## ";
pub const MISSION_INIT: &str = "MISSINIT";
pub const COMMANDER_LOG: &str = "[AICOM ";
pub const COLLECTOR: &str = "server_groupsGC.sqf:";
pub const CREATION: &str = "Common_CreateGroup.sqf:";

pub fn banner(text: &str) -> Option<Telemetry<'_>> {
    let (key, value) = text.split_once(':')?;
    let value = value.trim();
    let bare = value.strip_prefix('[').map_or(value, |inner| inner.strip_suffix(']').unwrap_or(inner));
    match key {
        "Island Name" => Some(Telemetry::Island(bare)),
        "Mission Name" => Some(Telemetry::MissionName(bare)),
        "Build" => Some(Telemetry::Build(value)),
        _ => None,
    }
}

/// Takes what follows [`COMMANDER_LOG`].
pub fn commander_log(text: &str) -> Result<Option<Telemetry<'_>>, Damage> {
    let text = text.split_once("] ").map_or("", |(_, text)| text);
    if let Some(text) = text.strip_prefix(COLLECTOR).map(str::trim_start) {
        if let Some(audit) = text.strip_prefix("group audit [") {
            return self::audit(audit).map(Some);
        }
        let warning = text.strip_prefix('[').and_then(|text| text.split_once("] side at "));
        let Some((name, rest)) = warning else { return Ok(None) };
        return Ok(Some(Telemetry::CapWarning { side: side(name)?, groups: out_of_cap(rest)?.0 }));
    }
    let Some(text) = text.strip_prefix(CREATION).map(str::trim_start) else { return Ok(None) };
    Ok(if let Some(rest) = text.strip_prefix("emergency GC for ") {
        Some(Telemetry::EmergencySweep(first_word_side(rest)?))
    } else if let Some(rest) = text.strip_prefix("createGroup returned grpNull for ") {
        Some(Telemetry::NullGroup(first_word_side(rest)?))
    } else {
        None
    })
}

fn first_word_side(text: &str) -> Result<Side, Damage> {
    side(text.split(' ').next().unwrap_or_default())
}

/// Reads `n/144`, and gives what follows the slash.
fn out_of_cap(text: &str) -> Result<(u32, &str), Damage> {
    let (groups, rest) = text.split_once('/').ok_or("it has no count of groups")?;
    Ok((count(groups, "the count of groups")?, rest))
}

fn audit(text: &str) -> Result<Telemetry<'_>, Damage> {
    let (name, rest) = text.split_once("] ").ok_or("it names no side")?;
    let (groups, rest) = out_of_cap(rest)?;
    let sources = rest.split_once(" srvFps=").map(|(sources, _)| {
        let counts = sources.split(' ').filter_map(|source| Some(source.rsplit_once('=')?.1));
        counts.map(|text| count(text, "a source's count").map(u64::from)).sum::<Result<u64, Damage>>()
    });
    Ok(Telemetry::Audit { side: side(name)?, groups, sources_sum: sources.transpose()? })
}
