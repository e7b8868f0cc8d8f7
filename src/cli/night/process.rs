//! Runs one job as a process of this same program. If it crashes or runs out of memory, the night goes on and says so.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::cli::{Exit, interrupt};

const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// Ctrl+C reaches the job too, and it gets this long to write what it has found.
const WIND_UP_TIME: Duration = Duration::from_secs(5);
const MESSAGE_LINES_MAX: usize = 4;

pub enum JobError {
    Interrupted,
    /// It took its arguments or files for bad input.
    Refused(String),
    Broke(String),
}

/// Gives what the job printed, if it came to a verdict.
pub fn run(arguments: &[OsString]) -> Result<String, JobError> {
    let (status, output, messages) = start_and_wait(arguments).map_err(|error| JobError::Broke(error.to_string()))?;
    let ended_with = |exit: Exit| status.code() == Some(exit as i32);
    if [Exit::Clean, Exit::Finding, Exit::Undecided].into_iter().any(ended_with) {
        Ok(output)
    } else if interrupt::stop_flag().load(Relaxed) {
        Err(JobError::Interrupted)
    } else if ended_with(Exit::BadInput) {
        Err(JobError::Refused(error_in(&messages)))
    } else {
        Err(JobError::Broke(format!("it ended with {status}. {}", error_in(&messages))))
    }
}

fn start_and_wait(arguments: &[OsString]) -> io::Result<(ExitStatus, String, String)> {
    // A pipe would fill up while this thread waits.
    let output = tempfile::tempfile()?;
    let messages = tempfile::tempfile()?;
    let mut command = Command::new(std::env::current_exe()?);
    command.args(arguments).stdin(Stdio::null()).stdout(output.try_clone()?).stderr(messages.try_clone()?);
    let status = wait(command.spawn()?)?;
    Ok((status, read_all(output)?, read_all(messages)?))
}

fn wait(mut child: Child) -> io::Result<ExitStatus> {
    let mut interrupted_at = None;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        let is_interrupted = interrupt::stop_flag().load(Relaxed);
        if is_interrupted && interrupted_at.get_or_insert_with(Instant::now).elapsed() > WIND_UP_TIME {
            child.kill()?;
        }
        std::thread::sleep(POLL_INTERVAL);
    }
}

fn read_all(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// The line of the error, or else the last few lines.
fn error_in(messages: &str) -> String {
    if let Some(error) = messages.lines().find_map(|line| line.strip_prefix("error: ")) {
        return error.into();
    }
    let lines: Vec<&str> = messages.trim().lines().collect();
    lines[lines.len().saturating_sub(MESSAGE_LINES_MAX)..].join(" ")
}
