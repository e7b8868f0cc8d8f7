//! What the mission's own log lines say. An array of three goes by [`Side::WARRING`].

mod fields;
mod prose;
mod tagged;

use super::LogLine;
use crate::wasp::world::{Owner, Pos, Side};
use fields::Damage;

#[derive(Clone, Debug, PartialEq)]
pub enum Telemetry<'a> {
    /// The banner's first line, which starts a match.
    Island(&'a str),
    MissionName(&'a str),
    Build(&'a str),
    MissionInit {
        is_server: bool,
    },
    Release {
        git: &'a str,
    },
    /// The server finished its start-up.
    Ready,
    TownPosition {
        town: &'a str,
        pos: Pos,
    },
    Capture(Handover<'a>),
    CampCapture(Handover<'a>),
    Kill {
        seconds: Option<u32>,
    },
    /// At `f8a76de3` the side can be the loser.
    RoundEnd {
        side: &'a str,
        seconds: u32,
    },
    MatchEnd {
        winner: &'a str,
        seconds: u32,
        held: [u32; 3],
    },
    Sweep {
        reaped: u32,
        empty: u32,
        groups: [u32; 3],
        untagged: [u32; 3],
        minute: u32,
    },
    SoftCap {
        groups: u32,
        limit: u32,
        minute: u32,
    },
    Base {
        adopted: u32,
        retasked: u32,
        hulls: u32,
        minute: u32,
    },
    EmptyGroups {
        empty: [u32; 3],
        persistent: [u32; 3],
        minute: u32,
    },
    Towns {
        held: [u32; 3],
        total: u32,
        minute: u32,
    },
    /// The sum is `None` where the list of sources was cut.
    Audit {
        side: Side,
        groups: u32,
        sources_sum: Option<u64>,
    },
    CapWarning {
        side: Side,
        groups: u32,
    },
    EmergencySweep(Side),
    NullGroup(Side),
    Budget {
        groups: [u32; 3],
        minute: u32,
    },
    /// The supervisor found the collector stalled, and did this.
    Supervised(&'a str),
    /// A line of the mission's that says no more to us than, perhaps, the time.
    Other {
        minute: Option<u32>,
    },
}

/// A town, or one of its camps, changed hands.
#[derive(Clone, Debug, PartialEq)]
pub struct Handover<'a> {
    pub town: &'a str,
    pub from: Option<Owner>,
    pub to: Owner,
    pub seconds: Option<u32>,
    pub source: Source,
}

/// Up to three lines tell of one capture.
#[derive(Debug, enumset::EnumSetType)]
pub enum Source {
    Statistics,
    Commander,
    Milestone,
}

impl Telemetry<'_> {
    /// The match time that the line gives.
    pub fn seconds(&self) -> Option<u32> {
        use Telemetry::*;
        match *self {
            Capture(Handover { seconds, .. }) | CampCapture(Handover { seconds, .. }) | Kill { seconds } => seconds,
            RoundEnd { seconds, .. } | MatchEnd { seconds, .. } => Some(seconds),
            Sweep { minute, .. }
            | SoftCap { minute, .. }
            | Base { minute, .. }
            | EmptyGroups { minute, .. }
            | Towns { minute, .. }
            | Budget { minute, .. }
            | Other { minute: Some(minute) } => Some(minute.saturating_mul(60)),
            _ => None,
        }
    }
}

/// Whether a line of an RPT becomes an event. Tags that we do not read are kept too, so that a
/// converted log loses nothing that a later release could use.
pub(super) fn is_kept(text: &[u8]) -> bool {
    let is_in_tag = |byte: &&u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || **byte == b'_';
    match text.split_at(text.iter().take_while(is_in_tag).count()) {
        ([], _) if text.starts_with(prose::COMMANDER_LOG.as_bytes()) => {
            let message = text.splitn(3, |&byte| byte == b' ').nth(2).unwrap_or_default();
            [prose::COLLECTOR, prose::CREATION].iter().any(|file| message.starts_with(file.as_bytes()))
        }
        ([], _) => text.starts_with(prose::BANNER.as_bytes()),
        (_, [b'|', b'v', b'0'..=b'9', ..]) => true,
        (tag, [] | [b'|', ..]) if tagged::is_known(tag) => true,
        (tag, _) => tag == prose::MISSION_INIT.as_bytes(),
    }
}

/// `None` is a line that does not show that the mission is WASP.
pub(super) fn parse(text: &str) -> Result<Option<Telemetry<'_>>, Damage> {
    if let Some(banner) = text.strip_prefix(prose::BANNER) {
        Ok(prose::banner(banner))
    } else if let Some(message) = text.strip_prefix(prose::COMMANDER_LOG) {
        prose::commander_log(message)
    } else if text.starts_with(prose::MISSION_INIT) {
        Ok(Some(Telemetry::MissionInit { is_server: !text.contains("isServer=false") }))
    } else {
        tagged::parse(text)
    }
}

impl LogLine {
    /// The last field of a cut line may be cut too, so it is left out.
    fn trusted(&self) -> &str {
        match self.cut {
            Some(_) if self.text.contains('|') => self.text.rsplit_once('|').map_or("", |(kept, _)| kept),
            _ => &self.text,
        }
    }

    pub fn telemetry(&self) -> Result<Option<Telemetry<'_>>, Damage> {
        parse(self.trusted()).map_err(|cause| {
            let tag = fields::excerpt(self.text.split(['|', ':']).next().unwrap_or_default());
            format!("{tag}: {}", if self.cut.is_some() { "the line is cut short" } else { &cause })
        })
    }

    /// The number that the statistics lines of a match share, even if the rest is damaged.
    pub fn sequence(&self) -> Option<u32> {
        let text = self.trusted();
        let rest = text.strip_prefix("WASPSTAT|").or_else(|| text.strip_prefix("PLAYERSTAT|"))?;
        fields::count(rest.split('|').nth(1)?, "").ok()
    }
}
