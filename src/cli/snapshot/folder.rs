//! A folder of matches, and the snapshots in it. Nothing is written before every match has been replayed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::Matches;
use super::sitting::Sitting;
use crate::cli::progress::Progress;
use crate::cli::replay::cast::Cast;
use crate::cli::{Failure, files};
use crate::encoding::decode_text;
use crate::log::Reader;
use crate::replay::Session;
use crate::replay::words::counted;
use crate::report::shell::quoted;
use crate::report::snapshot::{self, Changes, Item, Standing};
use crate::report::{Choice, Report, Style, plain};

const SNAPSHOTS: &str = "snapshots";
const SNAPSHOT_ENDING: &str = ".story";
const MATCH_ENDINGS: [&str; 4] = [".rpt", ".log", ".jsonl", ".wrb"];
const DEPTH_MAX: usize = 16;

pub struct Folder {
    root: PathBuf,
    pub entries: Vec<Entry>,
    sitting: Sitting,
    /// The options as the user typed them, to be typed again.
    options: String,
    answered_calls: u64,
    pub unanswered_calls: u64,
}

pub struct Entry {
    pub item: Item,
    /// What accepting would lock, if that is news.
    story: Option<String>,
}

impl Folder {
    pub fn open(Matches { folder: root, mut casting }: Matches) -> Result<Folder, Failure> {
        if !root.is_dir() {
            return Err(Failure::in_file(root.display(), "this is no folder: name the one that holds your matches"));
        }
        let options = casting.typed().iter().map(|(flag, value)| format!(" --{flag} {}", quoted(value))).collect();
        let sitting = Sitting::settle(&root.join(SNAPSHOTS), &mut casting)?;
        let mut folder = Folder { root, entries: Vec::new(), sitting, options, answered_calls: 0, unanswered_calls: 0 };
        let is_match = |name: &String| MATCH_ENDINGS.iter().any(|ending| name.to_lowercase().ends_with(ending));
        let matches: Vec<String> = names_below(&folder.root, 0)?.into_iter().filter(is_match).collect();
        let locked = if folder.snapshots().is_dir() { names_below(&folder.snapshots(), 1)? } else { BTreeSet::new() };
        let mut locked: BTreeSet<&str> = locked.iter().filter_map(|name| name.strip_suffix(SNAPSHOT_ENDING)).collect();
        if matches.is_empty() && locked.is_empty() {
            return Err(Failure::in_file(folder.root.display(), "the folder holds no .rpt, .log, .jsonl or .wrb file"));
        }
        let (cast, count, mut progress) = (casting.load()?, matches.len(), Progress::new());
        for name in matches {
            progress.show(|seconds| format!("replaying {} of {count}, {seconds:.0} s", folder.entries.len() + 1));
            let story = folder.story_of(&name, &cast)?;
            let standing = match locked.remove(name.as_str()).then(|| folder.locked_story(&name)).transpose()? {
                None => Standing::New,
                Some(old) if old.trim_end() == story.trim_end() => Standing::Same,
                Some(old) => Standing::Changed(Changes::between(&old, &story, cast.names()[1])),
            };
            let story = Some(story).filter(|_| !matches!(standing, Standing::Same));
            folder.entries.push(Entry { item: Item { name, standing }, story });
        }
        let orphan = |name: &str| Entry { item: Item { name: name.into(), standing: Standing::Orphaned }, story: None };
        // First, since on Windows a match that was renamed in case alone has the same file as its orphan.
        folder.entries.splice(0..0, locked.into_iter().map(orphan));
        Ok(folder)
    }

    pub fn items(&self) -> impl Iterator<Item = &Item> + Clone {
        self.entries.iter().map(|entry| &entry.item)
    }

    pub fn snapshots(&self) -> PathBuf {
        self.root.join(SNAPSHOTS)
    }

    fn snapshot_of(&self, name: &str) -> PathBuf {
        self.snapshots().join(format!("{name}{SNAPSHOT_ENDING}"))
    }

    /// The text of `replay --story`.
    fn story_of(&mut self, name: &str, cast: &Cast) -> Result<String, Failure> {
        let (path, mut report, mut story) =
            (self.root.join(name), Report::new(Style::Story, Choice::All, cast.names()), Vec::new());
        let log = Reader::new(files::open(&path)?)
            .and_then(|records| Session::play(records, cast.settings(), 0, &mut report));
        let log = log.map_err(|error| Failure::in_file(path.display(), error))?;
        self.answered_calls += report.summary.calls_compared;
        self.unanswered_calls += report.summary.unanswered_calls;
        let told = report.end_log(&log).and_then(|()| report.write_to(&mut story));
        told.map_err(|error| Failure::in_file("the temporary folder", error))?;
        Ok(String::from_utf8(story)?)
    }

    fn locked_story(&self, name: &str) -> Result<String, Failure> {
        let path = self.snapshot_of(name);
        let bytes = fs::read(&path).map_err(|error| Failure::in_file(path.display(), error))?;
        snapshot::story_in(&decode_text(&bytes)).map_err(|cause| Failure::in_file(path.display(), cause))
    }

    /// Keeps the implementations for later commands.
    pub fn remember(&self) -> Result<(), Failure> {
        files::create_folder(&self.snapshots())?;
        self.sitting.store(&self.snapshots())
    }

    pub fn accept(&self, Entry { item, story }: &Entry) -> Result<(), Failure> {
        let path = self.snapshot_of(&item.name);
        match (story, &item.standing) {
            (Some(story), _) => {
                path.parent().map_or(Ok(()), files::create_folder)?;
                files::write_own(&path, snapshot::file_of(story).as_bytes(), is_snapshot)
            }
            (None, Standing::Orphaned) => files::delete_own(&path, is_snapshot),
            (None, _) => Ok(()),
        }
    }

    /// A command for the user to type.
    pub fn command(&self, command: &str, name: Option<&str>) -> String {
        let name = name.map(|name| format!(" {}", quoted(name))).unwrap_or_default();
        plain(format_args!(
            "wasp-replay snapshot {command} {}{name}{}",
            quoted(&self.root.to_string_lossy()),
            self.options
        ))
    }

    /// There were calls, and none could be answered.
    pub fn guards_nothing(&self) -> bool {
        self.answered_calls == 0 && self.unanswered_calls > 0
    }

    /// What the snapshots do not guard.
    pub fn caveat(&self) -> String {
        match self.unanswered_calls {
            0 => String::new(),
            calls => format!("Locked as unknown, and so not guarded: {}. `replay` says why.\n", counted(calls, "call")),
        }
    }
}

fn is_snapshot(text: &str) -> bool {
    snapshot::story_in(text).is_ok()
}

/// The paths of the files, with forward slashes. Hidden ones are left out, and the snapshots' own folder.
fn names_below(folder: &Path, depth: usize) -> Result<BTreeSet<String>, Failure> {
    let (failed, mut names) =
        (|cause: &dyn std::fmt::Display| Failure::in_file(folder.display(), cause), BTreeSet::new());
    if depth > DEPTH_MAX {
        return Err(failed(&format_args!("folders nest deeper than {DEPTH_MAX}")));
    }
    for entry in fs::read_dir(folder).map_err(|error| failed(&error))? {
        let entry = entry.map_err(|error| failed(&error))?;
        let name =
            entry.file_name().into_string().map_err(|name| failed(&format_args!("the name {name:?} is no Unicode")))?;
        if name.starts_with('.') || (depth == 0 && name.eq_ignore_ascii_case(SNAPSHOTS)) {
            continue;
        }
        if entry.path().is_dir() {
            names.extend(names_below(&entry.path(), depth + 1)?.into_iter().map(|below| format!("{name}/{below}")));
        } else if entry.path().is_file() {
            names.insert(name);
        }
    }
    Ok(names)
}
