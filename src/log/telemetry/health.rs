//! The lines for the table of health, and one that only shows that a pass is logged in full. No finding needs them, so
//! one that cannot be read is left out.

use super::fields::{Fields, count};
use super::{Delegation, Telemetry};

const NOTHING: Telemetry<'_> = Telemetry::Other { minute: None };

#[inline]
pub fn is_known(tag: &[u8]) -> bool {
    matches!(tag, b"WASPSCALE" | b"HCSTAT" | b"HCDELEG" | b"DELEGSTAT" | b"CONTESTED")
}

/// Takes the fields after the version.
pub fn read<'a>(tag: &str, mut fields: Fields<'a>) -> Option<Telemetry<'a>> {
    let read = match tag {
        "WASPSCALE" => count(fields.next(), "").ok().map(|minute| server_load(minute, fields, "AI_TOT")),
        "HCSTAT" => frame_rate(fields).map(|fps| Telemetry::HeadlessLoad { fps }),
        "HCDELEG" => headless_units(fields),
        "DELEGSTAT" => delegation(fields),
        "CONTESTED" => Some(Telemetry::Contested),
        _ => return None,
    };
    Some(read.unwrap_or(NOTHING))
}

pub fn server_load<'a>(minute: u32, fields: Fields<'_>, units_key: &str) -> Telemetry<'a> {
    let units = fields.optional_count(units_key).ok().flatten();
    Telemetry::ServerLoad { minute, fps: frame_rate(fields), units }
}

fn frame_rate(fields: Fields<'_>) -> Option<u32> {
    let fps: f32 = fields.first("fps")?.parse().ok()?;
    (0.0..1e4).contains(&fps).then(|| libm::roundf(fps) as u32)
}

/// `perHC=5:75,6:81` gives each owner's units.
fn headless_units<'a>(fields: Fields<'_>) -> Option<Telemetry<'a>> {
    let mut units = 0_u32;
    for entry in fields.first("perHC")?.split(',') {
        let (_owner, owned) = entry.split_once(':')?;
        units = units.saturating_add(count(owned, "").ok()?);
    }
    Some(Telemetry::HeadlessUnits(units))
}

fn delegation<'a>(fields: Fields<'_>) -> Option<Telemetry<'a>> {
    let [units, local, remote, percent] = fields.counts(["total", "srvLocal", "remote", "remotePct"]).ok()?;
    Some(Telemetry::Delegation(Delegation { units, local, remote, percent }))
}
