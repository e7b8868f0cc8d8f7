//! What a loaded server and a slow line do to a match: late starts, short time slices and late messages.
//!
//! Each decision comes from a stream of chance that is named after its subject, so code that does nothing moves none.

use foldhash::HashMap;

use super::{Clock, Engine, FRAMES_PER_S, MachineId, Rng, TIME_SLICE};
use crate::sqf::Code;
use crate::sqf::bytecode::BlockId;

/// In a whole match a script that wakes gets this much more fuel, so that where it stops does not depend on how much
/// code it has. In a real server's log, no init script cuts in on another.
const LONG_SLICE: usize = 10_000_000;
/// After this many short slices without a sleep, a script is left to finish its work.
const SHORT_SLICES_MAX: u32 = 50;
const START_DELAY_FRAMES_MAX: usize = 5;
/// The share of the scripts that wake when the frame's time is nearly spent.
const CUT_SHORT_CHANCE: f32 = 0.25;

/// The default is a calm match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hardships {
    /// Scripts that are spawned together start in any order.
    pub shuffles_starts: bool,
    /// The most operations that a script runs at one go.
    pub time_slice: Option<u32>,
    /// A script is interrupted at one in this many writes of a variable that other scripts use too.
    pub interrupt_interval: Option<u32>,
    /// The longest that a message takes.
    pub lag_ms: Option<u32>,
    pub frames_per_s: Option<u32>,
    /// A driver gets stuck once in this many seconds.
    pub stuck_interval_s: Option<u32>,
}

#[derive(Default)]
pub(super) struct HardshipStreams {
    seed: u64,
    streams: HashMap<u64, Rng>,
}

impl HardshipStreams {
    /// The stream of that machine whose name is made of these parts.
    pub fn named(&mut self, machine: MachineId, parts: &[&str]) -> &mut Rng {
        let key = Rng::stream_number(machine, parts);
        self.streams.entry(key).or_insert_with(|| Rng::stream(self.seed, key))
    }
}

impl Engine {
    /// To be called before any script starts.
    pub fn impose(&mut self, hardships: Hardships, seed: u64) {
        self.hardships = hardships;
        self.hardship_streams = HardshipStreams { seed, streams: HashMap::default() };
        self.clock.frames_per_s = hardships.frames_per_s.map_or(FRAMES_PER_S, u64::from);
    }

    /// The frames for which a new script waits before its first turn.
    pub(super) fn start_delay(&mut self, machine: MachineId, code: &Code) -> u64 {
        if !self.hardships.shuffles_starts {
            return 0;
        }
        let entry = code.site();
        let first_statement = if code.block == BlockId::WHOLE_SCRIPT { "" } else { entry.statement() };
        let chance = self.hardship_streams.named(machine, &["start", entry.file(), first_statement]);
        chance.below(START_DELAY_FRAMES_MAX + 1) as u64
    }

    /// Gives the script that resumes its fuel. `busy_slices` is how often it has been stopped since it last slept.
    pub(super) fn begin_slice(&mut self, busy_slices: u32, was_interrupted: bool) {
        if let Some(longest) = self.hardships.time_slice.filter(|_| self.can_cut_in(busy_slices)) {
            let slice = if busy_slices == 0 { self.first_slice(longest) } else { longest as usize };
            self.vm.set_time_slice(Some(slice));
            self.vm.begin_slice();
            self.vm.set_time_slice(Some(TIME_SLICE));
            return;
        }
        self.vm.begin_slice();
        let had_short_slices = self.hardships.time_slice.is_some() && busy_slices == SHORT_SLICES_MAX;
        let is_fresh = busy_slices == 0 || was_interrupted || had_short_slices;
        if is_fresh && (self.watch.is_some() || !self.clock.has_started()) {
            self.vm.lengthen_slice(LONG_SLICE);
        }
    }

    /// Behind the loading screen the game gives scripts nearly all of each frame.
    pub(super) fn can_cut_in(&self, busy_slices: u32) -> bool {
        busy_slices < SHORT_SLICES_MAX && self.clock.has_started() && !self.is_probed()
    }

    /// A script that wakes gets what the others have left of the frame's time.
    fn first_slice(&mut self, longest: u32) -> usize {
        let chance = self.hardship_streams.named(self.here, &["slices"]);
        if !chance.chance(CUT_SHORT_CHANCE) {
            return longest as usize;
        }
        // As many cuts fall between 10 and 100 operations as between 100 and 1,000.
        libm::powf(longest as f32, chance.fraction()) as usize
    }

    /// The frames that a message from the machine that runs now spends on its way.
    pub(super) fn travel_frames(&mut self, to: MachineId) -> u64 {
        let Some(lag_ms) = self.hardships.lag_ms.filter(|_| to != self.here) else { return 1 };
        let chance = self.hardship_streams.named(self.here, &["lag"]);
        Clock::frames_in(chance.between(0.0, lag_ms as f32 / 1000.0)).max(1)
    }
}
