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

    /// Counts the seconds of work that cannot say how far it is.
    pub fn during<T>(doing: &str, work: impl FnOnce() -> T) -> T {
        let progress = Progress::with_template("{msg}, {elapsed}");
        progress.0.set_message(doing.to_owned());
        progress.0.enable_steady_tick(Duration::from_secs(1));
        work()
    }
}
