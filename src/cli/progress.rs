//! One line on standard error that rewrites itself, at a terminal only.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::time::Duration;

pub struct Progress(ProgressBar);

impl Progress {
    pub fn new() -> Progress {
        Progress::with_template("{wide_msg}")
    }

    fn with_template(template: &str) -> Progress {
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        Progress(ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear))
    }

    /// The line is given the seconds so far.
    pub fn show(&mut self, line: impl FnOnce(f64) -> String) {
        self.0.set_message(line(self.0.elapsed().as_secs_f64()));
    }

    /// A bar over the match time of all these matches.
    pub fn of_matches(count: usize, seconds_each: f32) -> Progress {
        let progress = Progress::with_template("{msg} {wide_bar} {eta} left");
        progress.0.set_length(count as u64 * seconds_each as u64);
        progress
    }

    pub fn add_second(&self, seed: u64, time: impl std::fmt::Display) {
        self.0.inc(1);
        if !self.0.is_hidden() && self.0.position().is_multiple_of(20) {
            self.0.set_message(format!("simulating seed {seed}, at {time}"));
        }
    }

    /// Counts the seconds of work that cannot say how far it is.
    pub fn during<T>(doing: &str, work: impl FnOnce() -> T) -> T {
        let progress = Progress::with_template("{msg}, {elapsed}");
        progress.0.set_message(doing.to_owned());
        progress.0.enable_steady_tick(Duration::from_secs(1));
        work()
    }
}
