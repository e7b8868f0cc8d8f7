//! The lines of the form `TAG|vN|...`. To read a new one, add an arm to [`reader_of`].

use super::fields::{Damage, Fields, count, excerpt, owner};
use super::{AssaultStep, Handover, Source, Telemetry, health};
use crate::wasp::world::{Pos, Side};

type Read<'a> = Result<Telemetry<'a>, Damage>;
type Reader = for<'a> fn(Fields<'a>) -> Read<'a>;

const SIDES: [&str; 3] = ["west", "east", "guer"];
const NOTHING: Telemetry<'_> = Telemetry::Other { minute: None };
const TAG_BYTES_MAX: usize = 11;
/// Room for an escaped bar, or one with spaces around it.
const SEPARATOR_BYTES_MAX: usize = 4;

/// The kinds of `AICOMSTAT` line whose number is the minute of the match. Others are not: a `DIRECTOR` line has the
/// minutes since the server's process started.
fn has_match_minute(kind: &str) -> bool {
    matches!(
        kind,
        "EVENT"
            | "TICK"
            | "POSTURE"
            | "FRONT"
            | "STALL"
            | "MHQRELOC"
            | "SPEARHEAD_REPICK"
            | "SPEARHEAD_POOL_EXPAND"
            | "END"
            | "FINAL"
    )
}

/// A tag's newest version, and the reader of the fields after the version.
#[inline]
fn reader_of(tag: &[u8]) -> Option<(u8, Reader)> {
    Some(match tag {
        b"AICOMSTAT" => (3, commander),
        b"WASPSTAT" => (1, statistics),
        b"PLAYERSTAT" => (1, |mut fields| count(fields.next(), "the sequence number").map(|_| NOTHING)),
        b"GCSTAT" => (1, sweep),
        b"GUERCAP" => (1, soft_cap),
        b"BASEGC" => (1, base),
        b"EMPTYGRP" => (1, empty_groups),
        b"TOWNSTAT" => (1, towns),
        b"GRPBUDGET" => (1, budget),
        b"SRVPERF" => (1, |mut fields| Ok(health::server_load(count(fields.next(), "the minute")?, fields, "units"))),
        b"CORELOOP" => (1, supervisor),
        b"MATCH" => (1, milestone),
        b"TOWNPOS" => (1, town_position),
        b"SELFTEST" => (1, |_| Ok(Telemetry::Ready)),
        b"WASPRELEASE" => (1, |fields| Ok(Telemetry::Release { git: fields.text("git")? })),
        b"TOWNENTRY" | b"TOWNINIT" => (1, |_| Ok(Telemetry::TownInit)),
        b"CAPGATE" => (1, |_| Ok(NOTHING)),
        // These have readers of their own, so only the stub of a cut one comes here.
        b"WASPREC" | b"WASPREPLAY" => (0, |_| Ok(NOTHING)),
        _ => return None,
    })
}

#[inline]
pub fn is_known(tag: &[u8]) -> bool {
    reader_of(tag).is_some()
}

/// A known tag that starts the text in other letters, in further quotes, or with something else than a bar before its
/// version: a spreadsheet, a chat or a search and replace has been at the line.
pub fn misspelt_tag(text: &[u8]) -> Option<String> {
    let text = text.strip_prefix(b"\"").unwrap_or(text);
    let tag_length = text.iter().take(TAG_BYTES_MAX).take_while(|byte| byte.is_ascii_alphabetic()).count();
    let (tag, rest) = text.split_at(tag_length);
    let separator = rest.iter().take(SEPARATOR_BYTES_MAX).take_while(|byte| !byte.is_ascii_alphanumeric());
    let [b'v' | b'V', b'0'..=b'9', ..] = rest[separator.count()..] else { return None };
    let tag = str::from_utf8(tag).ok()?.to_ascii_uppercase();
    is_known(tag.as_bytes()).then_some(tag)
}

#[inline]
pub fn parse(text: &str) -> Result<Option<Telemetry<'_>>, Damage> {
    let mut fields = Fields(text);
    let tag = fields.next();
    let version = fields.next();
    let Some((newest, read)) = reader_of(tag.as_bytes()) else {
        if let Some(read) = health::read(tag, fields) {
            return Ok(Some(read));
        }
        return match misspelt_tag(text.as_bytes()) {
            Some(tag) => Err(format!("it does not start with {tag}|v: has another program rewritten the log?")),
            None => Ok(None),
        };
    };
    match version.as_bytes() {
        [b'v', digit @ b'1'..=b'9'] if digit - b'0' <= newest => read(fields).map(Some),
        _ => Err(format!("version {:?} is unknown", excerpt(version))),
    }
}

fn sweep(fields: Fields<'_>) -> Read<'_> {
    let [reaped, empty, minute, west, east, guer, untagged @ ..] =
        fields.counts(["reaped", "emptyFound", "t", "west", "east", "guer", "untW", "untE", "untG"])?;
    let groups = [west, east, guer];
    Ok(Telemetry::Sweep { reaped, empty, groups, untagged, minute })
}

fn soft_cap(fields: Fields<'_>) -> Read<'_> {
    let [groups, limit, minute] = fields.counts(["count", "max", "t"])?;
    let percent = fields.find("pct").map(|text| text.trim().parse().unwrap_or(f32::NAN));
    Ok(Telemetry::SoftCap { groups, limit, percent, minute })
}

fn base(fields: Fields<'_>) -> Read<'_> {
    let [adopted, retasked, hulls, minute] = fields.counts(["readopted", "retasked", "deletedHulls", "t"])?;
    Ok(Telemetry::Base { adopted, retasked, hulls, minute })
}

fn empty_groups(fields: Fields<'_>) -> Read<'_> {
    let empty = fields.counts(SIDES)?;
    let persistent = fields.counts(["persW", "persE", "persG"])?;
    Ok(Telemetry::EmptyGroups { empty, persistent, minute: fields.count("t")? })
}

fn towns(fields: Fields<'_>) -> Read<'_> {
    Ok(Telemetry::Towns { held: fields.counts(SIDES)?, total: fields.count("total")?, minute: fields.count("t")? })
}

fn budget(mut fields: Fields<'_>) -> Read<'_> {
    Ok(match fields.next() {
        "WARN" | "RECOVER" => Telemetry::Other { minute: Some(count(fields.next(), "the minute")?) },
        minute => Telemetry::Budget { minute: count(minute, "the minute")?, groups: fields.counts(SIDES)? },
    })
}

fn supervisor(mut fields: Fields<'_>) -> Read<'_> {
    Ok(match (fields.next(), fields.find("id")) {
        (act @ ("RESTART" | "ALERT" | "GIVEUP"), Some("groupsgc")) => Telemetry::Supervised(act),
        _ => NOTHING,
    })
}

fn statistics(mut fields: Fields<'_>) -> Read<'_> {
    count(fields.next(), "the sequence number")?;
    Ok(match fields.next() {
        "CAPTURE" => Telemetry::Capture(handover(fields)?),
        "CAMP" => Telemetry::CampCapture(handover(fields)?),
        "KILL" => Telemetry::Kill { seconds: fields.optional_count("t")? },
        "ROUNDEND" => Telemetry::RoundEnd { side: fields.next(), seconds: count(fields.next(), "the duration")? },
        _ => NOTHING,
    })
}

/// A town's name may hold `|`, so it runs up to the two side ids.
fn handover(fields: Fields<'_>) -> Result<Handover<'_>, Damage> {
    let mut rest = fields;
    let mut name_length = rest.next().len();
    loop {
        let mut after = rest;
        let from = after.next();
        let to = after.next();
        if from.parse::<f32>().is_ok() || after.0.is_empty() || to.contains('=') {
            let town = Some(&fields.0[..name_length]).filter(|town| !town.is_empty()).ok_or("it names no town")?;
            let from = Some(owner(from)?);
            let to = owner(to)?;
            let seconds = after.optional_count("t")?;
            return Ok(Handover { town, from, to, seconds, source: Source::Statistics });
        }
        name_length += 1 + rest.next().len();
    }
}

/// The text between two keys, which may hold `|`.
fn between<'a>(fields: Fields<'a>, key: &str, next_key: &str) -> Result<&'a str, Damage> {
    let name = fields.0.split_once(key).and_then(|(_, rest)| rest.split_once(next_key));
    let without_new_fields = |name: &'a str| {
        let kept = name.split('|').enumerate().take_while(|&(at, part)| at == 0 || !part.contains('='));
        &name[..kept.map(|(_, part)| part.len() + 1).sum::<usize>() - 1]
    };
    name.map(|(name, _)| without_new_fields(name)).ok_or_else(|| format!("it has no {key} and {next_key}"))
}

fn commander(mut fields: Fields<'_>) -> Read<'_> {
    let kind = fields.next();
    let side = fields.next();
    let minute = fields.next();
    let step = match fields.next() {
        "TOWN_FLIP" => return town_flip(minute, fields),
        "ASSAULT_DISPATCH" => Some(AssaultStep::Dispatched),
        "ASSAULT_ARRIVED" => Some(AssaultStep::Arrived),
        "ASSAULT_STRANDED" => Some(AssaultStep::Stranded),
        _ => None,
    };
    // Only where a side comes before it is the third field known to be the minute.
    let (Ok(side), Ok(minute), true) = (side.parse::<Side>(), minute.parse(), has_match_minute(kind)) else {
        return Ok(NOTHING);
    };
    Ok(match step {
        Some(step) => Telemetry::Assault { side, step, minute },
        None => Telemetry::Other { minute: Some(minute) },
    })
}

fn town_flip<'a>(minute: &str, fields: Fields<'a>) -> Read<'a> {
    Ok(Telemetry::Capture(Handover {
        town: between(fields, "town=", "|from=")?,
        from: Some(owner(fields.text("fromID")?)?),
        to: owner(fields.text("toID")?)?,
        seconds: Some(count(minute, "the minute")?.saturating_mul(60)),
        source: Source::Commander,
    }))
}

fn milestone(mut fields: Fields<'_>) -> Read<'_> {
    Ok(match fields.next() {
        "START" => Telemetry::Ready,
        "END" => Telemetry::MatchEnd {
            winner: fields.text("winner")?,
            seconds: fields.count("durationSec")?,
            held: fields.counts(["townsW", "townsE", "townsG"])?,
        },
        "MILESTONE" if fields.next() == "CARRIER_CAP" => Telemetry::Capture(Handover {
            town: between(fields, "carrier=", "|newSideID=")?,
            from: None,
            to: owner(fields.text("newSideID")?)?,
            seconds: Some(fields.count("tMin")?.saturating_mul(60)),
            source: Source::Milestone,
        }),
        _ => NOTHING,
    })
}

fn town_position(mut fields: Fields<'_>) -> Read<'_> {
    let _world = fields.next();
    let whole = fields.0;
    let mut name_length = fields.next().len();
    while !fields.0.is_empty() {
        let mut after = fields;
        if let (Ok(x), Ok(y)) = (after.next().parse::<f32>(), after.next().parse::<f32>()) {
            let town = &whole[..name_length];
            return Ok(if town == "__COUNT__" {
                NOTHING
            } else {
                Telemetry::TownPosition { town, pos: Pos::flat(x, y) }
            });
        }
        name_length += 1 + fields.next().len();
    }
    Err("it has no position".into())
}
