//! Which files may be written over. A file is judged by what it holds and where it lies, after links are followed.

use same_file::Handle;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::seal::is_sealed;
use super::{IS_FOLDER, STANDARD_STREAM};
use crate::cli::Failure;
use crate::log::{Event, Reader};
use crate::mission::is_mission_folder;
use crate::report::SIGNATURE;

const LOG_EXTENSIONS: [&str; 7] = ["rpt", "log", "wrb", "gz", "zip", "7z", "rar"];
const MISSION_EXTENSIONS: [&str; 11] = ["sqf", "sqs", "sqm", "fsm", "ext", "hpp", "h", "inc", "cpp", "template", "pbo"];
/// The ends of the names of snapshots, a hunt's ledger, the baseline and the settings.
const STORED_NAMES: [&str; 6] =
    [".story", ".boot", "taken-with.json", "hunt.json", "wasp-replay-baseline.json", "wasp-replay.toml"];
/// How a text replay and a binary replay start when we write them.
const OWN_LOG_STARTS: [&[u8]; 2] = [b"{\"wasp-replay\":", b"\x89WASP"];
/// How a JSON report and a SARIF file start.
const OWN_REPORT_STARTS: [&[u8]; 2] = [b"{\"version\":", b"{\"$schema\":\"https://json.schemastore.org/sarif"];
/// A server's log can open with many lines about add-ons before the first that we know.
const HEAD_BYTES: u64 = 1 << 20;
const TAIL_BYTES: u64 = 256;
/// A simulated log says so within this many events.
const LABEL_EVENTS_MAX: usize = 16;

static INPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static RESERVED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// What is to be written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    /// A page, Markdown, JSON and the like.
    Report,
    /// An RPT or a replay.
    Log,
}

/// What an existing file is.
enum Existing {
    OwnLog,
    ForeignLog,
    MissionFile,
    Stored,
    /// Empty, a report of ours, or nothing that we know. The user named it, so it may go.
    Replaceable,
}

/// Keeps this run from writing over the file.
pub fn note_input(path: &Path) {
    INPUTS.lock().expect("nothing panics under this lock").push(path.into());
}

/// Refuses an output before the work that would fill it.
pub fn reserve(path: &Path, output: Output) -> Result<(), Failure> {
    if is_stream(path) {
        return Ok(());
    }
    let resolved = resolve(path)?;
    let mut reserved = RESERVED.lock().expect("nothing panics under this lock");
    if reserved.contains(&resolved) {
        return Err(Failure::in_file(path.display(), "two outputs have this name: give each its own"));
    }
    reserved.push(resolved);
    check(path, output)
}

/// Standard output, a device or a pipe: written to, and never replaced.
pub fn is_stream(path: &Path) -> bool {
    path == STANDARD_STREAM || (path.exists() && !path.is_file() && !path.is_dir())
}

/// The one spelling of the file that a write would replace. Its folder need not exist yet.
pub fn resolve(path: &Path) -> Result<PathBuf, Failure> {
    if path.is_dir() {
        return Err(Failure::in_file(path.display(), IS_FOLDER));
    }
    let absolute = std::path::absolute(path).map_err(|error| Failure::in_file(path.display(), error))?;
    let in_real_folder = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
    Ok(absolute.canonicalize().ok().or_else(in_real_folder).unwrap_or(absolute))
}

pub fn check(path: &Path, output: Output) -> Result<(), Failure> {
    if is_stream(path) || !path.is_file() {
        return Ok(());
    }
    let failed = |error| Failure::in_file(path.display(), error);
    if is_input(path).map_err(failed)? {
        return Err(refusal(path, "this is the input too"));
    }
    // Putting a new file in its place would succeed where writing to it would not.
    if fs::metadata(path).map_err(failed)?.permissions().readonly() {
        return Err(refusal(path, "this file is read-only"));
    }
    match identify(&resolve(path)?).map_err(failed)? {
        Existing::OwnLog if output == Output::Report => Err(refusal(path, "this is a log")),
        Existing::ForeignLog => Err(refusal(path, "this is a log that wasp-replay did not write")),
        Existing::MissionFile => Err(refusal(path, "this is a mission's file")),
        Existing::Stored => Err(refusal(path, "this holds snapshots, findings or settings")),
        Existing::OwnLog | Existing::Replaceable => Ok(()),
    }
}

pub fn refusal(path: &Path, what_it_is: &str) -> Failure {
    Failure::in_file(
        path.display(),
        format_args!("{what_it_is}, so it is left as it is: choose another name, or move it"),
    )
}

fn is_input(path: &Path) -> io::Result<bool> {
    let target = Handle::from_path(path)?;
    let is_target = |input: &PathBuf| {
        if input == STANDARD_STREAM {
            return Handle::stdin().is_ok_and(|handle| handle == target);
        }
        // Opening a pipe a second time would wait for a writer.
        input.is_file() && Handle::from_path(input).is_ok_and(|handle| handle == target)
    };
    Ok(INPUTS.lock().expect("nothing panics under this lock").iter().any(is_target))
}

fn identify(path: &Path) -> io::Result<Existing> {
    let mut file = File::open(path)?;
    let head = read_from(&mut file, 0, HEAD_BYTES)?;
    let tail_start = file.metadata()?.len().saturating_sub(TAIL_BYTES);
    let tail = read_from(&mut file, tail_start, TAIL_BYTES)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let starts_as = |starts: &[&[u8]]| starts.iter().any(|start| head.starts_with(start));
    let events = first_events(&head);
    let is_simulated = events.iter().any(|event| matches!(event, Event::Match(start) if start.simulated));

    Ok(if STORED_NAMES.iter().any(|stored| name.ends_with(stored)) {
        Existing::Stored
    } else if starts_as(&OWN_REPORT_STARTS) || String::from_utf8_lossy(&tail).contains(SIGNATURE) {
        Existing::Replaceable
    } else if starts_as(&OWN_LOG_STARTS) || is_simulated || is_sealed(&mut file)? {
        Existing::OwnLog
    } else if LOG_EXTENSIONS.contains(&extension) && head.is_empty() {
        // A script may have made it for us to fill.
        Existing::OwnLog
    } else if LOG_EXTENSIONS.contains(&extension) || !events.iter().all(is_heading) {
        Existing::ForeignLog
    } else if MISSION_EXTENSIONS.contains(&extension) || path.ancestors().skip(1).any(is_mission_folder) {
        Existing::MissionFile
    } else {
        Existing::Replaceable
    })
}

fn read_from(file: &mut File, start: u64, bytes_max: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(bytes_max).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// None, if the bytes are no log.
fn first_events(head: &[u8]) -> Vec<Event> {
    let Ok(records) = Reader::new(head) else { return Vec::new() };
    records.map_while(Result::ok).take(LABEL_EVENTS_MAX).map(|record| record.event).collect()
}

/// The mission's first lines in a log look like the headings of a Markdown file, so they alone prove nothing.
fn is_heading(event: &Event) -> bool {
    matches!(event, Event::Log(line) if line.text.starts_with("##"))
}
