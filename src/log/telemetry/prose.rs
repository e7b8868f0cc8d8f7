//! The lines that are sentences: the banner, and what the collector and `CreateGroup` say.

use super::fields::{Damage, count, side};
use super::{Audit, Telemetry};
use crate::wasp::world::Side;

pub const BANNER: &str = "## ";
pub const MISSION_INIT: &str = "MISSINIT";
pub const COMMANDER_LOG: &str = "[AICOM ";
pub const COLLECTOR: &str = "server_groupsGC.sqf:";
pub const CREATION: &str = "Common_CreateGroup.sqf:";
/// How a headless client's own lines end. At `f8a76de3` they have a prefix with the frame and the time.
const HEADLESS_ENDINGS: [&str; 2] =
    [".sqf: Detected an headless client.", ".sqf: Running the headless client initialization."];

#[inline]
pub fn shows_headless(text: &[u8]) -> bool {
    let text = text.strip_suffix(b"\"").unwrap_or(text);
    matches!(text, [.., b't' | b'n', b'.']) && HEADLESS_ENDINGS.iter().any(|ending| text.ends_with(ending.as_bytes()))
}

/// Whether the line is the collector's or `CreateGroup`'s.
pub fn is_of_groups(text: &[u8]) -> bool {
    let Some(rest) = text.strip_prefix(COMMANDER_LOG.as_bytes()) else { return false };
    let message = rest.splitn(2, |&byte| byte == b' ').nth(1).unwrap_or_default();
    message.starts_with(COLLECTOR.as_bytes()) || message.starts_with(CREATION.as_bytes())
}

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
        let (groups, rest) = out_of_cap(rest)?;
        return Ok(Some(Telemetry::CapWarning { side: side(name)?, groups, is_at_cap: rest.contains("AT CAP") }));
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
    let mut audit = Audit { side: side(name)?, groups, sources_sum: None, untagged: 0 };
    if let Some((sources, _)) = rest.split_once(" srvFps=") {
        let mut sum = 0;
        for (source, groups) in sources.split(' ').filter_map(|source| source.rsplit_once('=')) {
            let groups = count(groups, "a source's count")?;
            sum += u64::from(groups);
            if source == "untagged" {
                audit.untagged = groups;
            }
        }
        audit.sources_sum = Some(sum);
    }
    Ok(Telemetry::Audit(audit))
}
