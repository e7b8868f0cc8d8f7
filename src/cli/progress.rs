//! One line that rewrites itself, at a terminal only.

use std::io::{IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

pub struct Progress {
    started: Instant,
    width: usize,
}

impl Progress {
    pub fn new() -> Progress {
        Progress { started: Instant::now(), width: 0 }
    }

    /// The line is given the seconds so far.
    pub fn show(&mut self, line: impl FnOnce(f64) -> String) {
        if std::io::stderr().is_terminal() {
            let line = line(self.started.elapsed().as_secs_f64());
            write!(std::io::stderr(), "\r{line:<0$}\r", self.width).ok();
            self.width = line.len();
        }
    }

    /// Counts the seconds of work that cannot say how far it is.
    pub fn during<T>(doing: &str, work: impl FnOnce() -> T) -> T {
        let (running, ended) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let mut progress = Progress::new();
                while ended.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                    progress.show(|seconds| format!("{doing}, {seconds:.0} s"));
                }
            });
            let _running = running;
            work()
        })
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.show(|_| String::new());
    }
}
