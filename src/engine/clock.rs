//! Frames, and the two clocks that count them. Until the match starts, `time` stands still while real time runs.
//!
//! A frame is always a fiftieth of a second. At a lower frame rate, scripts and messages get only some of the frames.

pub const FRAMES_PER_S: u64 = 50;

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub frame: u64,
    /// At most [`FRAMES_PER_S`].
    pub(super) frames_per_s: u64,
    /// The frame from which `time` runs, and what it reads then.
    start_frame: u64,
    start_time: f32,
    /// How far `diag_tickTime` is ahead of `time`, once that runs.
    lead_s: f64,
    /// A sleep ends on the first frame after its time, as on a server. Otherwise it ends on the dot where it can.
    oversleeps: bool,
}

impl Clock {
    /// A match that is under way.
    pub fn running_from(time: f32) -> Clock {
        Clock { frame: 0, frames_per_s: FRAMES_PER_S, start_frame: 0, start_time: time, lead_s: 0.0, oversleeps: false }
    }

    /// A server that has been up for a while, and whose match starts after a briefing.
    pub fn before_start(uptime_s: f32, briefing_s: f32) -> Clock {
        let lead_s = f64::from(uptime_s + briefing_s);
        Clock { start_frame: Clock::frames_in(briefing_s), lead_s, oversleeps: true, ..Clock::running_from(0.0) }
    }

    /// Rounded up, since a script wakes only on a frame.
    pub fn frames_in(seconds: f32) -> u64 {
        // A 32-bit 0.1 is a hair over five frames.
        const SLACK: f64 = 1e-3;
        (f64::from(seconds) * FRAMES_PER_S as f64 - SLACK).ceil().clamp(0.0, 1e15) as u64
    }

    pub fn seconds_in(frames: u64) -> f32 {
        (frames as f64 / FRAMES_PER_S as f64) as f32
    }

    /// `diag_frameNo`: how many frames scripts have had.
    pub(super) fn frames_run(&self) -> u64 {
        self.frame * self.frames_per_s / FRAMES_PER_S
    }

    /// The first frame, from that one on, in which scripts run.
    #[inline]
    pub(super) fn next_frame_from(&self, frame: u64) -> u64 {
        if self.frames_per_s == FRAMES_PER_S || frame == 0 {
            return frame;
        }
        let frames_run = (frame - 1) * self.frames_per_s / FRAMES_PER_S;
        ((frames_run + 1) * FRAMES_PER_S).div_ceil(self.frames_per_s)
    }

    fn seconds_since_start(&self) -> f64 {
        (self.frame as f64 - self.start_frame as f64) / FRAMES_PER_S as f64
    }

    pub fn has_started(&self) -> bool {
        self.frame >= self.start_frame
    }

    /// `time`.
    pub fn time(&self) -> f32 {
        (f64::from(self.start_time) + self.seconds_since_start().max(0.0)) as f32
    }

    /// `diag_tickTime`.
    pub fn tick_time(&self) -> f32 {
        (f64::from(self.start_time) + self.lead_s + self.seconds_since_start()) as f32
    }

    /// The first frame at which `time` reads at least that.
    pub fn frame_at(&self, time: f32) -> u64 {
        self.start_frame + Clock::frames_in(time - self.start_time)
    }

    /// The frame at which that much match time has passed from now.
    pub fn frame_after(&self, seconds: f32) -> u64 {
        const HAIR_S: f32 = 0.002;
        let seconds = if self.oversleeps { seconds + HAIR_S } else { seconds };
        self.frame.max(self.start_frame) + Clock::frames_in(seconds)
    }

    /// Makes `time` read exactly that now.
    pub fn set_time(&mut self, time: f32) {
        self.start_frame = self.frame;
        self.start_time = time;
    }
}
