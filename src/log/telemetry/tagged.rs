//! The lines of the form `TAG|vN|...`. To read a new one, add a row to [`READERS`].

use super::fields::{Damage, Fields, count, excerpt, owner};
use super::{Handover, Source, Telemetry};
use crate::wasp::world::Pos;

type Read<'a> = Result<Telemetry<'a>, Damage>;
type Reader = for<'a> fn(Fields<'a>) -> Read<'a>;

const SIDES: [&str; 3] = ["west", "east", "guer"];
const NOTHING: Telemetry<'_> = Telemetry::Other { minute: None };

/// Each tag, its known versions, and the reader of the fields after the version.
const READERS: &[(&str, &[&str], Reader)] = &[
    ("AICOMSTAT", &["v1", "v2", "v3"], commander),
    ("WASPSTAT", &["v1"], statistics),
    ("PLAYERSTAT", &["v1"], |mut fields| count(fields.next(), "the sequence number").map(|_| NOTHING)),
    ("GCSTAT", &["v1"], |fields| {
        let [reaped, empty, minute] = fields.counts(["reaped", "emptyFound", "t"])?;
        let (groups, untagged) = (fields.counts(SIDES)?, fields.counts(["untW", "untE", "untG"])?);
        Ok(Telemetry::Sweep { reaped, empty, groups, untagged, minute })
    }),
    ("GUERCAP", &["v1"], |fields| {
        let [groups, limit, minute] = fields.counts(["count", "max", "t"])?;
        Ok(Telemetry::SoftCap { groups, limit, minute })
    }),
    ("BASEGC", &["v1"], |fields| {
        let [adopted, retasked, hulls, minute] = fields.counts(["readopted", "retasked", "deletedHulls", "t"])?;
        Ok(Telemetry::Base { adopted, retasked, hulls, minute })
    }),
    ("EMPTYGRP", &["v1"], |fields| {
        let (empty, persistent) = (fields.counts(SIDES)?, fields.counts(["persW", "persE", "persG"])?);
        Ok(Telemetry::EmptyGroups { empty, persistent, minute: fields.count("t")? })
    }),
    ("TOWNSTAT", &["v1"], |fields| {
        Ok(Telemetry::Towns { held: fields.counts(SIDES)?, total: fields.count("total")?, minute: fields.count("t")? })
    }),
    ("GRPBUDGET", &["v1"], |mut fields| match fields.next() {
        "WARN" | "RECOVER" => minute_first(fields),
        minute => Ok(Telemetry::Budget { minute: count(minute, "the minute")?, groups: fields.counts(SIDES)? }),
    }),
    ("SRVPERF", &["v1"], minute_first),
    ("CORELOOP", &["v1"], |mut fields| match (fields.next(), fields.find("id")) {
        (act @ ("RESTART" | "ALERT" | "GIVEUP"), Some("groupsgc")) => Ok(Telemetry::Supervised(act)),
        _ => Ok(NOTHING),
    }),
    ("MATCH", &["v1"], milestone),
    ("TOWNPOS", &["v1"], town_position),
    ("SELFTEST", &["v1"], |_| Ok(Telemetry::Ready)),
    ("WASPRELEASE", &["v1"], |fields| Ok(Telemetry::Release { git: fields.text("git")? })),
    ("CAPGATE", &["v1"], |_| Ok(NOTHING)),
    ("TOWNENTRY", &["v1"], |_| Ok(NOTHING)),
    ("TOWNINIT", &["v1"], |_| Ok(NOTHING)),
    // These have a reader of their own. A row here keeps even one that is cut before its version.
    ("WASPREC", &[], |_| Ok(NOTHING)),
    // The RPT reader unpacks whole ones, so only the stub of a cut one comes here.
    ("WASPREPLAY", &[], |_| Ok(NOTHING)),
];

pub fn is_known(tag: &[u8]) -> bool {
    READERS.iter().any(|(known, ..)| known.as_bytes() == tag)
}

pub fn parse(text: &str) -> Result<Option<Telemetry<'_>>, Damage> {
    let mut fields = Fields(text);
    let (tag, version) = (fields.next(), fields.next());
    let Some((_, versions, read)) = READERS.iter().find(|(known, ..)| *known == tag) else { return Ok(None) };
    if !versions.contains(&version) {
        return Err(format!("version {:?} is unknown", excerpt(version)));
    }
    read(fields).map(Some)
}

fn minute_first(mut fields: Fields<'_>) -> Read<'_> {
    Ok(Telemetry::Other { minute: Some(count(fields.next(), "the minute")?) })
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
        let (from, to) = (after.next(), after.next());
        if from.parse::<f32>().is_ok() || after.0.is_empty() || to.contains('=') {
            let town = Some(&fields.0[..name_length]).filter(|town| !town.is_empty()).ok_or("it names no town")?;
            let (from, to, seconds) = (Some(owner(from)?), owner(to)?, after.optional_count("t")?);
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
    let (_kind, side, minute) = (fields.next(), fields.next(), fields.next());
    if fields.next() != "TOWN_FLIP" {
        // Only where a side comes before it is the third field known to be the minute.
        let is_dated = side.parse::<crate::wasp::world::Side>().is_ok();
        return Ok(Telemetry::Other { minute: minute.parse().ok().filter(|_| is_dated) });
    }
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
    let (whole, mut name_length) = (fields.0, fields.next().len());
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
