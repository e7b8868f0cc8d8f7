//! How well the server ran: frame rates, the share of AI on headless clients, and what became of the assaults.

use serde::Serialize;

use crate::log::{AssaultStep, Telemetry};

/// Part of the JSON report. `None` is what the log does not hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Health {
    pub server_fps: Option<Samples>,
    /// Of all headless clients together.
    pub headless_fps: Option<Samples>,
    pub headless_percent: Option<Samples>,
    /// These three are of west, east and resistance. A repeated order counts as a dispatch.
    pub dispatches: [u64; 3],
    pub arrivals: [u64; 3],
    pub stranded: [u64; 3],
    /// The minute of the last sample of the server's load, and its count of units.
    #[serde(skip)]
    last_load: Option<(u32, Option<u32>)>,
    #[serde(skip)]
    has_audited_share: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Samples {
    pub count: u64,
    pub last: u32,
    pub lowest: u32,
    /// Rounded.
    pub mean: u64,
    #[serde(skip)]
    sum: u64,
}

fn add(samples: &mut Option<Samples>, value: u32) {
    let samples = samples.get_or_insert(Samples { count: 0, last: value, lowest: value, mean: 0, sum: 0 });
    samples.count += 1;
    samples.sum += u64::from(value);
    samples.last = value;
    samples.lowest = samples.lowest.min(value);
    samples.mean = (samples.sum + samples.count / 2) / samples.count;
}

impl Health {
    #[inline]
    pub fn take(&mut self, telemetry: &Telemetry<'_>) {
        match *telemetry {
            Telemetry::ServerLoad { minute, fps, units } => self.take_load(minute, fps, units),
            Telemetry::HeadlessLoad { fps } => add(&mut self.headless_fps, fps),
            Telemetry::Delegation(delegation) => {
                if !std::mem::replace(&mut self.has_audited_share, true) {
                    self.headless_percent = None;
                }
                add(&mut self.headless_percent, delegation.percent);
            }
            // The audit's own count comes only after 21 minutes. Until then, this one stands in.
            Telemetry::HeadlessUnits(owned) if !self.has_audited_share => {
                let units = self.last_load.and_then(|(_, units)| units).filter(|&units| units > 0);
                if let Some(units) = units {
                    add(
                        &mut self.headless_percent,
                        libm::round(100.0 * f64::from(owned.min(units)) / f64::from(units)) as u32,
                    );
                }
            }
            Telemetry::Assault { side, step, .. } => {
                let counts = match step {
                    AssaultStep::Dispatched => &mut self.dispatches,
                    AssaultStep::Arrived => &mut self.arrivals,
                    AssaultStep::Stranded => &mut self.stranded,
                };
                if let Some(slot) = side.slot() {
                    counts[slot] += 1;
                }
            }
            _ => {}
        }
    }

    /// `SRVPERF` and `WASPSCALE` tell of the same moment, so a minute counts once.
    fn take_load(&mut self, minute: u32, fps: Option<u32>, units: Option<u32>) {
        if self.last_load.is_some_and(|(last, _)| last == minute) {
            return;
        }
        self.last_load = Some((minute, units));
        if let Some(fps) = fps {
            add(&mut self.server_fps, fps);
        }
    }

    /// Adds the assaults that another machine of the match logged.
    pub fn join(&mut self, other: &Health) {
        for slot in 0..3 {
            self.dispatches[slot] += other.dispatches[slot];
            self.arrivals[slot] += other.arrivals[slot];
            self.stranded[slot] += other.stranded[slot];
        }
    }
}
