//! `replay --follow`.

mod bookmark;
mod tail;

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::Format;
use crate::cli::logs::Paths;
use crate::cli::{Done, Exit, Failure, files, interrupt, print_styled, print_with, say};
use crate::diagnostic::{Diagnostic, Severity};
use crate::replay::words::counted;
use crate::replay::{Settings, host_by_name};
use crate::report;
use bookmark::Bookmark;
use tail::{Look, Tail};

const LOOK_EVERY: Duration = Duration::from_millis(200);
/// Folders and wildcards are searched for new files once in this many looks.
const LOOKS_PER_SEARCH: u64 = 5;
const FINISHED_EXTENSIONS: [&str; 4] = ["gz", "zip", "jsonl", "wrb"];

struct Follower<'a> {
    settings: Settings<'a>,
    tails: Vec<Tail<'a>>,
    /// Where each file was left that has been replaced. If it turns up under another name, it is no news.
    left: Vec<Bookmark>,
    seen: BTreeSet<PathBuf>,
    untold: Vec<Diagnostic>,
}

/// Runs until it is interrupted, or until nobody reads its output.
pub fn follow(arguments: &[PathBuf], settings: Settings<'_>, format: Format) -> Done {
    let stop = interrupt::stop_flag();
    let mut follower =
        Follower { settings, tails: Vec::new(), left: Vec::new(), seen: BTreeSet::new(), untold: Vec::new() };
    for argument in arguments {
        follower.start(argument)?;
    }
    let mut severities = BTreeSet::new();
    for looks in 1_u64.. {
        let is_last = stop.load(Ordering::Relaxed);
        follower.look()?;
        if looks.is_multiple_of(LOOKS_PER_SEARCH) {
            follower.search(arguments);
        }
        let news = std::mem::take(&mut follower.untold);
        severities.extend(news.iter().map(|diagnostic| diagnostic.severity));
        if !print_news(&news, format)? || is_last {
            break;
        }
        std::thread::sleep(LOOK_EVERY);
    }
    Ok(Exit::of(severities.contains(&Severity::Error), severities.contains(&Severity::Unknown)))
}

fn can_grow(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    path.is_file() && !FINISHED_EXTENSIONS.contains(&extension.as_str())
}

impl<'a> Follower<'a> {
    fn start(&mut self, argument: &Path) -> Result<(), Failure> {
        let paths = Paths::of(argument)?;
        if paths.is_named && argument != "-" && !argument.exists() {
            files::open(argument)?;
        }
        if paths.is_named && (argument == "-" || !can_grow(argument)) {
            return Err(Failure::in_file(files::label(argument), "--follow needs the RPT file that the server writes"));
        }
        if paths.logs.is_empty() {
            say(format_args!("waiting for a log in {}", argument.display()));
        }
        for path in paths.logs {
            if !self.seen.insert(path.clone()) {
                continue;
            }
            if !can_grow(&path) {
                say(format_args!("note: {}: not followed: this is no RPT that can grow", path.display()));
                continue;
            }
            files::open(&path)?;
            let mut tail = self.tail_of(path, true);
            tail.look()?;
            let skipped = match tail.skipped_matches() {
                0 => String::new(),
                count => format!(", after {} that it holds already", counted(count, "match")),
            };
            say(format_args!("following {}{skipped}; Ctrl+C stops", tail.path.display()));
            self.tails.push(tail);
        }
        Ok(())
    }

    fn tail_of(&self, path: PathBuf, is_catching_up: bool) -> Tail<'a> {
        let host = host_by_name(&path.file_name().unwrap_or_default().to_string_lossy()).unwrap_or_default();
        Tail::new(path, Settings { host, ..self.settings }, is_catching_up)
    }

    fn look(&mut self) -> Result<(), Failure> {
        let mut replaced = Vec::new();
        for mut tail in std::mem::take(&mut self.tails) {
            let look = tail.look()?;
            self.untold.extend(tail.take_news());
            if look == Look::Replaced {
                self.left.push(tail.bookmark);
                replaced.push(tail.path);
            } else {
                self.tails.push(tail);
            }
        }
        for path in replaced {
            self.add(path);
        }
        Ok(())
    }

    /// A folder that cannot be read just now is tried again later.
    fn search(&mut self, arguments: &[PathBuf]) {
        let found = arguments.iter().filter_map(|argument| Paths::of(argument).ok()).flat_map(|paths| paths.logs);
        for path in found.filter(|path| can_grow(path)) {
            if self.seen.insert(path.clone()) {
                self.add(path);
            }
        }
    }

    /// Follows a new file from its start, unless it is an old one that was renamed.
    fn add(&mut self, path: PathBuf) {
        let is_renamed = |tail: &Tail<'_>| tail.bookmark.is_of(&path) && !tail.bookmark.is_of(&tail.path);
        if self.left.iter().any(|bookmark| bookmark.is_of(&path)) || self.tails.iter().any(is_renamed) {
            return;
        }
        say(format_args!("following {} from its start", path.display()));
        self.tails.push(self.tail_of(path, false));
    }
}

/// Says whether anyone still reads the output.
fn print_news(news: &[Diagnostic], format: Format) -> Result<bool, Failure> {
    if news.is_empty() {
        return Ok(true);
    }
    let text = match format {
        Format::Text if io::stdout().is_terminal() => {
            return print_styled(&report::diagnostic::text(news)).map(|()| true);
        }
        Format::Text => anstream::adapter::strip_str(&report::diagnostic::text(news)).to_string(),
        Format::Json => news.iter().map(report::json).collect::<io::Result<String>>()?,
        Format::Markdown => report::diagnostic::markdown("New in the log", &[], news) + "\n",
    };
    let mut is_read = false;
    print_with(|output| {
        output.write_all(text.as_bytes())?;
        output.flush().inspect(|()| is_read = true)
    })?;
    Ok(is_read)
}
