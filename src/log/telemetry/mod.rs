//! What the mission's own log lines say. An array of three goes by [`Side::WARRING`].

mod fields;
mod health;
mod prose;
mod tagged;

pub(super) use prose::COMMANDER_LOG;

use super::{EngineMessage, LogLine, engine};
use crate::wasp::world::{Owner, Pos, Side};
use fields::Damage;

#[derive(Clone, Debug, PartialEq)]
pub enum Telemetry<'a> {
    /// The banner's first line, which starts a match.
    Island(&'a str),
    MissionName(&'a str),
    Build(&'a str),
    MissionInit {
        is_server: Option<bool>,
    },
    /// A town's init field logs this, and init fields run before the script that logs the banner.
    TownInit,
    /// Only a headless client logs this line.
    Headless,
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
        /// Not a number, if the field is none.
        percent: Option<f32>,
        minute: u32,
    },
    /// A line that every pass logs and that nobody has a use for. A log that has it was not filtered.
    Contested,
    Delegation(Delegation),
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
    Audit(Audit),
    CapWarning {
        side: Side,
        groups: u32,
        is_at_cap: bool,
    },
    ServerLoad {
        minute: u32,
        fps: Option<u32>,
        units: Option<u32>,
    },
    HeadlessLoad {
        fps: u32,
    },
    /// How many units the headless clients own together.
    HeadlessUnits(u32),
    Assault {
        side: Side,
        step: AssaultStep,
        minute: u32,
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

/// One side's line of the collector's audit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Audit {
    pub side: Side,
    pub groups: u32,
    /// `None` where the list of sources was cut.
    pub sources_sum: Option<u64>,
    pub untagged: u32,
}

/// Who owns the living units, players included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Delegation {
    pub units: u32,
    pub local: u32,
    pub remote: u32,
    pub percent: u32,
}

/// What became of a team that the AI commander sends against a town.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AssaultStep {
    Dispatched,
    Arrived,
    Stranded,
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
    #[inline]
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
            | ServerLoad { minute, .. }
            | Assault { minute, .. }
            | Other { minute: Some(minute) } => Some(minute.saturating_mul(60)),
            _ => None,
        }
    }

    /// Whether the script that logs the line runs on the server alone.
    #[inline]
    pub fn is_server_only(&self) -> bool {
        use Telemetry::*;
        let is_of_the_collector = matches!(self, Sweep { .. } | SoftCap { .. } | Contested | Towns { .. } | Audit(_));
        let is_of_the_match = matches!(self, Ready | Capture(_) | Kill { .. } | RoundEnd { .. } | MatchEnd { .. });
        is_of_the_collector || is_of_the_match || matches!(self, Budget { .. } | ServerLoad { .. })
    }
}

#[inline]
pub(super) fn is_in_tag(byte: u8) -> bool {
    byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_'
}

/// What a line of the mission's is to us.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Read,
    /// Telemetry with a tag that we do not know.
    Unread,
}

/// `None` is a line that becomes no event.
#[inline]
pub(super) fn kind_of(text: &[u8]) -> Option<Kind> {
    let tag_length = text.iter().take_while(|&&byte| is_in_tag(byte)).count();
    let is_read = match text.split_at(tag_length) {
        (tag @ [_, ..], [b'|', b'v', b'0'..=b'9', ..]) => {
            return Some(if tagged::is_known(tag) || health::is_known(tag) { Kind::Read } else { Kind::Unread });
        }
        ([], [b'[', ..]) => prose::is_of_groups(text) || prose::shows_headless(text),
        ([], [b'#', ..]) => text.starts_with(prose::BANNER.as_bytes()),
        (tag, [] | [b'|', ..]) if tagged::is_known(tag) => true,
        (tag, _) if tag == prose::MISSION_INIT.as_bytes() => true,
        _ => prose::shows_headless(text) || tagged::misspelt_tag(text).is_some(),
    };
    (is_read || wraps_a_pass(text)).then_some(Kind::Read)
}

/// Whether a whole `GCSTAT` stands after some other text.
fn wraps_a_pass(text: &[u8]) -> bool {
    const TAG: &[u8] = b"GCSTAT";
    let Some(bar) = memchr::memchr_iter(b'|', text).find(|&bar| text[..bar].ends_with(TAG)) else { return false };
    let line = String::from_utf8_lossy(&text[bar - TAG.len()..]);
    matches!(tagged::parse(line.trim_end_matches('"')), Ok(Some(_)))
}

pub(super) fn is_kept(text: &[u8]) -> bool {
    kind_of(text).is_some()
}

/// `None` is a line that does not show that the mission is WASP.
#[inline]
pub(super) fn parse(text: &str) -> Result<Option<Telemetry<'_>>, Damage> {
    if let Some(banner) = text.strip_prefix(prose::BANNER) {
        Ok(prose::banner(banner))
    } else if let Some(message) = text.strip_prefix(prose::COMMANDER_LOG) {
        prose::commander_log(message)
    } else if text.starts_with(prose::MISSION_INIT) {
        let is_server = text.rsplit_once("isServer=").map(|(_, value)| !value.starts_with("false"));
        Ok(Some(Telemetry::MissionInit { is_server }))
    } else if prose::shows_headless(text.as_bytes()) && (text.starts_with('[') || !text.contains('|')) {
        Ok(Some(Telemetry::Headless))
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

    pub fn wraps_a_pass(&self) -> bool {
        wraps_a_pass(self.text.as_bytes())
    }

    pub fn engine_message(&self) -> Option<EngineMessage<'_>> {
        engine::read(&self.text)
    }

    /// The number that the statistics lines of a match share, even if the rest is damaged.
    pub fn sequence(&self) -> Option<u32> {
        let text = self.trusted();
        let rest = text.strip_prefix("WASPSTAT|").or_else(|| text.strip_prefix("PLAYERSTAT|"))?;
        fields::count(rest.split('|').nth(1)?, "").ok()
    }
}
