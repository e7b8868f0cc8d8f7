//! What the collector logs in one pass. A server's lines and an implementation's take this one form, to be compared.

use crate::log::{Audit, Delegation, LogLine, Telemetry};
use crate::wasp::model::{Line, Logged};
use crate::wasp::world::Side;

/// The fields of `GCSTAT`. An array of three is west, east and resistance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Counters {
    pub reaped: u32,
    pub empty: u32,
    pub groups: [u32; 3],
    pub untagged: [u32; 3],
}

/// The fields of `GUERCAP`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share {
    pub groups: u32,
    pub limit: u32,
    pub percent: Option<f32>,
}

/// The fields of `EMPTYGRP`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EmptyGroups {
    pub empty: [u32; 3],
    pub persistent: [u32; 3],
}

/// One of the six warnings, each of which has a timer of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Warning {
    pub slot: usize,
    pub is_at_cap: bool,
}

/// What a line says, and its number in the log. An implementation's lines have the number 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Numbered<T> {
    pub line: u64,
    pub fields: T,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PassLines {
    pub counters: Option<Counters>,
    pub share: Option<Numbered<Share>>,
    /// The count of groups in each warning, by [`Warning::index`].
    pub warnings: [Option<Numbered<u32>>; 6],
    pub empty_groups: Option<Numbered<EmptyGroups>>,
    pub delegation: Option<Numbered<Delegation>>,
    pub audits: [Option<Numbered<Audit>>; 3],
}

impl Warning {
    pub fn all() -> impl Iterator<Item = Warning> {
        (0..3).flat_map(|slot| [false, true].map(|is_at_cap| Warning { slot, is_at_cap }))
    }

    pub fn index(self) -> usize {
        2 * self.slot + usize::from(self.is_at_cap)
    }

    pub fn text(self, groups: u32) -> String {
        let place = if self.is_at_cap { "at" } else { "near" };
        format!("logs a warning that {} is {place} the cap, with {groups} groups", Side::WARRING[self.slot])
    }
}

impl Counters {
    pub fn text(&self) -> String {
        let Counters { reaped, empty, groups: [west, east, guer], .. } = self;
        format!("logs GCSTAT with reaped={reaped}, emptyFound={empty}, west={west}, east={east}, guer={guer}")
    }
}

impl Share {
    pub fn text(&self) -> String {
        let percent = self.percent.map(|percent| format!(", pct={percent}")).unwrap_or_default();
        format!("logs GUERCAP with count={}, max={}{percent}", self.groups, self.limit)
    }
}

pub fn audit_text(Audit { side, groups, sources_sum, untagged }: &Audit) -> String {
    let sources = sources_sum.map(|sum| format!(", whose sources add up to {sum} with {untagged} untagged"));
    format!("logs an audit of {side} with {groups} groups{}", sources.unwrap_or_default())
}

pub fn delegation_text(Delegation { units, remote, percent, .. }: &Delegation) -> String {
    format!("logs DELEGSTAT with total={units}, remote={remote}, remotePct={percent}")
}

impl PassLines {
    pub fn of(log: &[Logged]) -> PassLines {
        let mut lines = PassLines::default();
        for logged in log {
            lines.take_logged(logged);
        }
        lines
    }

    /// Says whether the line is one of those that are compared.
    pub fn take_logged(&mut self, logged: &Logged) -> bool {
        let narrow = |counts: [usize; 3]| counts.map(|count| count as u32);
        match logged.line {
            // Every pass has these, so they skip the detour through their text.
            Line::Sweep { reaped, empty, groups, untagged } => {
                let groups = narrow(groups);
                let untagged = narrow(untagged);
                self.take(
                    0,
                    &Telemetry::Sweep { reaped: reaped as u32, empty: empty as u32, groups, untagged, minute: 0 },
                )
            }
            Line::SoftCap { groups, limit, percent } => {
                let percent = Some(percent);
                self.take(0, &Telemetry::SoftCap { groups: groups as u32, limit: limit as u32, percent, minute: 0 })
            }
            Line::Score | Line::Contested(_) | Line::Forces { .. } | Line::Towns { .. } => false,
            _ => match (LogLine { text: logged.to_string(), cut: None }).telemetry() {
                Ok(Some(telemetry)) => self.take(0, &telemetry),
                _ => false,
            },
        }
    }

    /// Says whether the line is one of those that are compared.
    pub fn take(&mut self, line: u64, telemetry: &Telemetry<'_>) -> bool {
        match *telemetry {
            Telemetry::Sweep { reaped, empty, groups, untagged, .. } => {
                self.counters = Some(Counters { reaped, empty, groups, untagged });
            }
            Telemetry::SoftCap { groups, limit, percent, .. } => {
                self.share = Some(Numbered { line, fields: Share { groups, limit, percent } });
            }
            Telemetry::CapWarning { side, groups, is_at_cap } => {
                let Some(slot) = side.slot() else { return false };
                self.warnings[Warning { slot, is_at_cap }.index()] = Some(Numbered { line, fields: groups });
            }
            Telemetry::EmptyGroups { empty, persistent, .. } => {
                self.empty_groups = Some(Numbered { line, fields: EmptyGroups { empty, persistent } });
            }
            Telemetry::Delegation(fields) => self.delegation = Some(Numbered { line, fields }),
            Telemetry::Audit(fields) => {
                let Some(slot) = fields.side.slot() else { return false };
                self.audits[slot] = Some(Numbered { line, fields });
            }
            _ => return false,
        }
        true
    }

    /// The first line of the audit, if the pass has one.
    pub fn audit_line(&self) -> Option<u64> {
        let first_side = self.audits.iter().flatten().next();
        self.empty_groups.map(|it| it.line).or(first_side.map(|it| it.line))
    }

    pub fn texts(&self) -> Vec<String> {
        let mut texts = Vec::from_iter(self.counters.as_ref().map(Counters::text));
        texts.extend(self.share.map(|share| share.fields.text()));
        for warning in Warning::all() {
            texts.extend(self.warnings[warning.index()].map(|groups| warning.text(groups.fields)));
        }
        texts.extend(self.delegation.map(|delegation| delegation_text(&delegation.fields)));
        texts.extend(self.audits.iter().flatten().map(|audit| audit_text(&audit.fields)));
        texts
    }
}
