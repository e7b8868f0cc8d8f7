//! The checks on the collector's counters.
//!
//! Counts are not expected to balance from pass to pass: other scripts remove groups too.

use super::{Check, Start, Stock, Subject};
use crate::log::{Audit, Host, Telemetry};
use crate::replay::verdict::{GroupSample, LIST_MAX};
use crate::replay::{Clock, words};
use crate::wasp::world::{GROUP_CAP, Side};

const WARNING_GROUPS: u32 = 130;
const EMERGENCY_GROUPS: u32 = 140;
/// Rounding and load can skip one minute, but not two.
const SILENT_MINUTES_MAX: u32 = 2;
/// The collector's first pass waits for the server's start-up.
const FIRST_PASS_MINUTE_MAX: u32 = 4;
/// The mission repeats a warning after five minutes, and a pass can come a minute late.
const WARNING_LASTS_MINUTES: u32 = 6;

#[derive(Clone, Default)]
pub struct Watch {
    pub last: Option<Pass>,
    first_minute: u32,
    warned_minute: [Option<u32>; 3],
}

#[derive(Clone, Copy)]
pub struct Pass {
    line: u64,
    minute: u32,
    reaped: u32,
    empty: u32,
    pub groups: [u32; 3],
}

fn raise(peak: &mut Option<[u32; 3]>, groups: [u32; 3]) {
    *peak = Some([0, 1, 2].map(|slot| peak.map_or(0, |peak| peak[slot]).max(groups[slot])));
}

impl Stock<'_> {
    pub(super) fn watch_collector(&mut self, line: u64, telemetry: &Telemetry<'_>) {
        match *telemetry {
            Telemetry::Sweep { reaped, empty, groups, untagged, minute } => {
                self.take_pass(Pass { line, minute, reaped, empty, groups });
                self.check_at_most(line, "reaped", reaped, "emptyFound", empty);
                for slot in 0..3 {
                    self.check_at_most(line, "untagged groups", untagged[slot], "its side's count", groups[slot]);
                }
            }
            Telemetry::SoftCap { groups, limit, minute, .. } => self.take_soft_cap(line, groups, limit, minute),
            Telemetry::Base { adopted, retasked, hulls, .. } => {
                let totals = &mut self.verdict.collector;
                totals.adopted += u64::from(adopted);
                totals.retasked += u64::from(retasked);
                totals.hulls_deleted += u64::from(hulls);
            }
            Telemetry::EmptyGroups { empty, persistent, minute } => {
                self.check_leftovers(line, empty, persistent, minute)
            }
            Telemetry::Audit(Audit { side, groups, sources_sum: Some(sum), .. }) if sum != u64::from(groups) => {
                self.find(Check::CountersDisagree, Subject::Counter("audit"), line, || {
                    format!("The audit gives {side} {groups} groups, but its sources add up to {sum}.")
                });
            }
            Telemetry::CapWarning { side, groups, .. } => {
                if let Some(slot) = side.slot() {
                    self.collector.warned_minute[slot] = Some(self.verdict.duration_s.0 / 60);
                    if self.collector.last.is_none_or(|pass| pass.groups[slot] != groups) {
                        self.check_cap(line, side, groups);
                    }
                }
            }
            Telemetry::Budget { groups, .. } => {
                raise(&mut self.verdict.groups.peak_between_passes, groups);
                for (side, groups) in Side::WARRING.into_iter().zip(groups) {
                    self.check_cap(line, side, groups);
                }
            }
            Telemetry::EmergencySweep(side) => self.find(Check::EmergencySweep, Subject::Side(side), line, || {
                format!("CreateGroup ran an emergency sweep for {side}, as it does from {EMERGENCY_GROUPS} groups.")
            }),
            Telemetry::NullGroup(side) => self.find(Check::NullGroup, Subject::Side(side), line, || {
                format!("createGroup returned a null group for {side}: something did not spawn.")
            }),
            Telemetry::Supervised("GIVEUP") => {
                self.find(Check::DeadCollector, Subject::Counter("supervisor"), line, || {
                    "The collector is dead: its supervisor gave up restarting it.".into()
                })
            }
            Telemetry::Supervised(act) => {
                self.find(Check::CollectorStalled, Subject::Counter("supervisor"), line, || {
                    format!("The collector stalled: its supervisor logged {act}.")
                })
            }
            _ => {}
        }
    }

    fn take_pass(&mut self, pass: Pass) {
        match self.collector.last.replace(pass) {
            Some(previous) => {
                self.check_warnings(previous);
                if pass.minute > previous.minute + SILENT_MINUTES_MAX {
                    self.find(Check::CollectorStalled, Subject::Match, pass.line, || {
                        format!(
                            "The collector stalled: it logged no pass between minutes {} and {}.",
                            previous.minute, pass.minute
                        )
                    });
                }
            }
            None => self.collector.first_minute = pass.minute,
        }
        let totals = &mut self.verdict.collector;
        let trend = &mut self.verdict.groups;
        totals.passes += 1;
        totals.reaped += u64::from(pass.reaped);
        raise(&mut trend.peak, pass.groups);
        trend.last = Some(GroupSample { time_s: Clock(pass.minute.saturating_mul(60)), groups: pass.groups });
        trend.samples.extend(trend.last.filter(|_| trend.samples.len() < LIST_MAX));
        for (side, groups) in Side::WARRING.into_iter().zip(pass.groups) {
            self.check_cap(pass.line, side, groups);
        }
    }

    fn check_cap(&mut self, line: u64, side: Side, groups: u32) {
        let (check, meaning) = match groups {
            ..WARNING_GROUPS => return,
            WARNING_GROUPS..EMERGENCY_GROUPS => (Check::NearCap, "near the cap (the mission warns from 130)"),
            _ if groups < GROUP_CAP as u32 => {
                (Check::EmergencySweep, "where each new group needs an emergency sweep (from 140)")
            }
            _ => (Check::AtCap, "at the cap: no new group can be made"),
        };
        self.find(check, Subject::Counter(side.engine_name()), line, || {
            format!("{side} has {groups} of {GROUP_CAP} groups, {meaning}.")
        });
    }

    /// Waits for the next pass, since a warning follows its own pass and the log may end between them.
    fn check_warnings(&mut self, pass: Pass) {
        if self.start == Start::Unseen && pass.minute < self.collector.first_minute + WARNING_LASTS_MINUTES {
            return;
        }
        for (slot, side) in Side::WARRING.into_iter().enumerate() {
            let is_warned =
                self.collector.warned_minute[slot].is_some_and(|minute| minute + WARNING_LASTS_MINUTES >= pass.minute);
            if pass.groups[slot] >= WARNING_GROUPS && !is_warned {
                self.find_at(
                    Check::MissingWarning,
                    Subject::Side(side),
                    pass.line,
                    Clock(pass.minute.saturating_mul(60)),
                    || format!("{side} had {} groups, but the collector logged no warning.", pass.groups[slot]),
                );
            }
        }
    }

    fn take_soft_cap(&mut self, line: u64, groups: u32, limit: u32, minute: u32) {
        self.verdict.groups.resistance_limit = Some(limit);
        if let Some(pass) = self.collector.last.filter(|pass| pass.minute == minute && pass.groups[2] != groups) {
            self.find(Check::CountersDisagree, Subject::Counter("GUERCAP"), line, || {
                format!("GUERCAP counts {groups} resistance groups, and GCSTAT of the same pass {}.", pass.groups[2])
            });
        }
        if groups >= limit && limit > 0 {
            self.find(Check::SoftCap, Subject::Match, line, || {
                format!("resistance has {groups} groups, at its own limit of {limit}: towns get no new garrisons.")
            });
        }
    }

    fn check_at_most(&mut self, line: u64, part_name: &'static str, part: u32, whole_name: &str, whole: u32) {
        if part > whole {
            self.find(Check::CountersDisagree, Subject::Counter(part_name), line, || {
                format!("The counters disagree: {part_name} is {part}, more than {whole_name}, which is {whole}.")
            });
        }
    }

    /// The audit comes after the sweep of its pass, so it should find persistent groups only.
    fn check_leftovers(&mut self, line: u64, empty: [u32; 3], persistent: [u32; 3], minute: u32) {
        for slot in 0..3 {
            self.check_at_most(line, "persistent empty groups", persistent[slot], "the empty count", empty[slot]);
        }
        let Some(pass) = self.collector.last.filter(|pass| minute.abs_diff(pass.minute) <= 1) else { return };
        let left = [0, 1, 2].map(|slot| empty[slot].saturating_sub(persistent[slot]));
        // A group that the sweep did not find has emptied since, and is no leftover.
        let stuck = left.iter().sum::<u32>().min(pass.empty.saturating_sub(persistent.iter().sum()));
        if stuck > 0 {
            self.find(Check::DeletionDidNothing, Subject::Match, line, || {
                let sides = Side::WARRING.into_iter().zip(left).filter(|&(_, left)| left > 0).map(|(side, _)| side);
                format!(
                    "A deletion did nothing: {} ({}) still there after the pass of minute {}. The sweep found {} empty \
                     and counted {} as reaped, yet the audit finds {}. A headless client may own it.",
                    words::counted(stuck, "empty, non-persistent group"),
                    words::joined(sides, ", "),
                    pass.minute,
                    pass.empty,
                    pass.reaped,
                    empty.iter().sum::<u32>(),
                )
            });
        }
    }

    pub(super) fn check_collector_alive(&mut self) {
        let now = self.verdict.duration_s.0 / 60;
        let clock_line = self.clock_line;
        let is_whole = self.start == Start::Banner
            && self.is_ready
            && self.machine() == Host::Server
            && self.verdict.damaged.count == 0;
        match self.collector.last {
            Some(Pass { line, minute, .. }) if now > minute + SILENT_MINUTES_MAX => {
                self.find_at(Check::DeadCollector, Subject::Match, line, Clock(minute.saturating_mul(60)), || {
                    format!("The collector is dead: its last pass was in minute {minute}, and line {clock_line} is from minute {now}.")
                });
            }
            None if is_whole && now > FIRST_PASS_MINUTE_MAX => {
                self.find(Check::DeadCollector, Subject::Match, clock_line, || {
                    format!("The collector is dead: by minute {now} it has not logged one pass.")
                })
            }
            _ => {}
        }
    }
}
