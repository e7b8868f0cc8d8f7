//! A folder of matches, and the snapshots in it. Nothing is written before everything has been compared.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

use super::config::{SnapshotConfig, is_model};
use super::{Matches, boot, version1};
use crate::cli::progress::Progress;
use crate::cli::replay::night::Night;
use crate::cli::replay::selection::{ImplSelection, Implementations};
use crate::cli::{Failure, files, logs, say};
use crate::encoding::decode_text;
use crate::mission::is_mission_folder;
use crate::replay::words::{counted, joined};
use crate::report::shell::quoted;
use crate::report::snapshot::{BOOT, Changes, Item, STORY, Standing, Subject};
use crate::report::{Choice, Report, Style, plain};

const SNAPSHOTS: &str = "snapshots";
const SNAPSHOT_ENDING: &str = ".story";
const MATCH_ENDINGS: [&str; 4] = [".rpt", ".log", ".jsonl", ".wrb"];
const DEPTH_MAX: usize = 16;
const SNAPSHOT_MIB_MAX: u64 = 1024;

pub struct Folder {
    root: PathBuf,
    pub entries: Vec<Comparison>,
    config: SnapshotConfig,
    /// The options as the user typed them, to be typed again.
    options: String,
    answered_calls: u64,
    pub unanswered_calls: u64,
    /// Snapshots that were compared as version 1 told their matches.
    outdated: u64,
}

/// A snapshot, and how it stands to what is so now.
pub struct Comparison {
    pub item: Item,
    /// What accepting would lock, if that is not what the snapshot holds.
    pub text: Option<String>,
}

/// A match's story, and how many of its calls the story guards.
struct Told {
    text: String,
    answered_calls: u64,
    unanswered_calls: u64,
}

/// Whether the snapshots are only to be compared, or written too.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Check,
    Accept,
}

impl Folder {
    pub fn open(arguments: Matches, purpose: Purpose) -> Result<Folder, Failure> {
        let Matches { folder: root, mut selection, boot } = arguments;
        let is_to_be_made = purpose == Purpose::Accept && !root.exists() && (boot || selection.mission.is_some());
        if !root.is_dir() && !is_to_be_made {
            return Err(Failure::in_file(root.display(), "this is no folder: name the one that holds your snapshots"));
        }
        let mut options: String =
            selection.typed().iter().map(|(flag, value)| format!(" --{flag} {}", quoted(value))).collect();
        if let Some(config) = &selection.switches.assuming.config {
            options += &format!(" --config {}", quoted(&config.to_string_lossy()));
        }
        if boot {
            options += " --boot";
        }
        let snapshots = root.join(SNAPSHOTS);
        let locked = locked_names(&snapshots)?;
        let matches = match_names(&root)?;
        let has_matches = !matches.is_empty() || !locked.is_empty();
        let is_boot_locked = boot::is_locked_in(&snapshots);
        let is_mission_named = selection.mission.is_some() || selection.with.is_some();
        if !has_matches && !is_boot_locked && !is_mission_named && is_mission_folder(&root) {
            selection.mission = Some(root.clone());
        }
        let config = SnapshotConfig::settle(&snapshots, &mut selection)?;
        let has_boot = boot || is_boot_locked || (!has_matches && selection.mission.is_some());
        if !has_matches && !has_boot {
            let cause = "the folder holds no .rpt, .log, .jsonl or .wrb file, packed or not. \
                         To lock what a mission's boot leaves, give --mission";
            return Err(Failure::in_file(root.display(), cause));
        }
        let entries = Vec::new();
        let mut folder = Folder { root, entries, config, options, answered_calls: 0, unanswered_calls: 0, outdated: 0 };
        if has_matches {
            folder.compare_matches(matches, locked, &selection, purpose)?;
        }
        if has_boot {
            folder.compare_boot(&selection)?;
        }
        Ok(folder)
    }

    fn compare_boot(&mut self, selection: &ImplSelection) -> Result<(), Failure> {
        let mission = selection.mission.as_ref().or(selection.with.as_ref().filter(|with| !is_model(with)));
        let mission = mission.ok_or_else(|| {
            Failure::in_file(self.root.display(), "the snapshots of a boot need a mission: give --mission")
        })?;
        let files = selection.which.open_any(mission)?;
        self.entries.extend(boot::compare(&self.snapshots(), files, &selection.switches.assuming)?);
        Ok(())
    }

    fn compare_matches(
        &mut self,
        matches: Vec<String>,
        mut locked: BTreeSet<String>,
        selection: &ImplSelection,
        purpose: Purpose,
    ) -> Result<(), Failure> {
        let implementations = selection.load()?;
        let (matches, new_archives): (Vec<String>, Vec<String>) =
            matches.into_iter().partition(|name| locked.contains(name) || !is_archive(name));
        self.add_matches(matches, &mut locked, &implementations)?;
        // Version 1 did not look into archives, and its folders must stay clean.
        if purpose == Purpose::Check && self.outdated > 0 && !new_archives.is_empty() {
            say(format_args!("note: not checked until the next accept: {}", joined(new_archives, ", ")));
        } else {
            self.add_matches(new_archives, &mut locked, &implementations)?;
        }
        self.entries.sort_by(|a, b| a.item.name.cmp(&b.item.name));
        self.add_orphans(locked)
    }

    /// Takes each name out of `locked`.
    fn add_matches(
        &mut self,
        names: Vec<String>,
        locked: &mut BTreeSet<String>,
        implementations: &Implementations,
    ) -> Result<(), Failure> {
        let mut progress = Progress::new();
        let count = self.entries.len() + names.len();
        for name in names {
            progress.show(|seconds| format!("replaying {} of {count}, {seconds:.0} s", self.entries.len() + 1));
            let Some(story) = self.story_of(&name, implementations)? else {
                say(format_args!("note: {name}: passed over, since it holds no log"));
                continue;
            };
            let entry = if locked.remove(&name) {
                self.compare(name, story, implementations)?
            } else {
                self.count_calls(&story);
                Comparison::of_match(name, Standing::New, Some(story.text))
            };
            self.entries.push(entry);
        }
        Ok(())
    }

    fn compare(&mut self, name: String, story: Told, implementations: &Implementations) -> Result<Comparison, Failure> {
        let path = self.snapshot_of(&name);
        let stored = STORY.read(&read_text(&path)?).map_err(|cause| Failure::in_file(path.display(), cause))?;
        let old_form = (stored.version == 1).then(|| self.version_1_story_of(&name, implementations)).transpose()?;
        self.outdated += u64::from(old_form.is_some());
        let told = old_form.as_ref().unwrap_or(&story);
        self.count_calls(told);
        let is_same = stored.text.trim_end() == told.text.trim_end();
        let standing = match is_same {
            true => Standing::Same,
            false => Standing::Changed(Changes::between(&stored.text, &told.text, implementations.names()[1])),
        };
        let story = (!is_same || old_form.is_some()).then_some(story.text);
        Ok(Comparison::of_match(name, standing, story))
    }

    fn count_calls(&mut self, story: &Told) {
        self.answered_calls += story.answered_calls;
        self.unanswered_calls += story.unanswered_calls;
    }

    /// They come first, since on Windows a match that was renamed in case alone has the same file as its orphan.
    fn add_orphans(&mut self, names: BTreeSet<String>) -> Result<(), Failure> {
        let mut orphans = Vec::new();
        for name in names {
            let path = self.snapshot_of(&name);
            if STORY.is_ours(&read_text(&path)?) {
                orphans.push(Comparison::of_match(name, Standing::Orphaned, None));
            } else {
                say(format_args!("note: {}: this is no snapshot of ours, and is left alone", path.display()));
            }
        }
        self.entries.splice(0..0, orphans);
        Ok(())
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

    /// The text of `replay --story`. `None` for a zip file without logs.
    fn story_of(&self, name: &str, implementations: &Implementations) -> Result<Option<Told>, Failure> {
        let path = self.root.join(name);
        let is_zip = name.to_lowercase().ends_with(".zip");
        let logs = if is_zip { logs::find_in_zip(&path)? } else { logs::find(&[path])? };
        if logs.is_empty() {
            return Ok(None);
        }
        let mut report = Report::new(Style::Story, Choice::All, implementations.names());
        let played = Night::of(logs).and_then(|night| night.play(implementations.settings(), &mut report));
        played.map_err(|Failure(cause)| if is_zip { Failure::in_file(name, cause) } else { Failure(cause) })?;
        told_by(report).map(Some)
    }

    fn version_1_story_of(&self, name: &str, implementations: &Implementations) -> Result<Told, Failure> {
        let path = self.root.join(name);
        let mut report = Report::new(Style::Story, Choice::All, implementations.names());
        let rest = version1::play(files::open(&path)?, implementations.settings(), &mut report);
        report.end_log(&rest.map_err(|error| Failure::in_file(path.display(), error))?)?;
        told_by(report)
    }

    /// Keeps the implementations for later commands.
    pub fn remember(&self) -> Result<(), Failure> {
        files::create_folder(&self.snapshots())?;
        self.config.store(&self.snapshots())
    }

    pub fn accept(&self, Comparison { item, text }: &Comparison) -> Result<(), Failure> {
        let (form, path) = match item.subject {
            Subject::Match => (STORY, self.snapshot_of(&item.name)),
            Subject::Boot => (BOOT, self.snapshots().join(&item.name)),
        };
        let is_ours = |file: &str| form.is_ours(file);
        match (text, &item.standing) {
            (Some(text), _) => {
                path.parent().map_or(Ok(()), files::create_folder)?;
                files::write_own(&path, form.file_of(text).as_bytes(), is_ours)
            }
            (None, Standing::Orphaned) => files::delete_own(&path, is_ours),
            (None, _) => Ok(()),
        }
    }

    /// A command for the user to type.
    pub fn command(&self, command: &str, name: Option<&str>) -> String {
        let name = name.map(|name| format!(" {}", quoted(name))).unwrap_or_default();
        let folder = quoted(&self.root.to_string_lossy());
        plain(format_args!("wasp-replay snapshot {command} {folder}{name}{}", self.options))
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

    pub fn version_note(&self) -> String {
        if self.outdated == 0 {
            return String::new();
        }
        let snapshots = counted(self.outdated, "snapshot");
        format!(
            "{snapshots} of version 1 locked less of a stock log. To lock it all: {}\n",
            self.command("accept", None)
        )
    }
}

impl Comparison {
    fn of_match(name: String, standing: Standing, story: Option<String>) -> Comparison {
        Comparison { item: Item { name, subject: Subject::Match, standing }, text: story }
    }

    pub fn is_written_by_accepting(&self) -> bool {
        self.text.is_some() || matches!(self.item.standing, Standing::Orphaned)
    }
}

fn locked_names(snapshots: &Path) -> Result<BTreeSet<String>, Failure> {
    let names = names_below(snapshots, None)?;
    Ok(names.iter().filter_map(|name| name.strip_suffix(SNAPSHOT_ENDING)).map(str::to_owned).collect())
}

fn match_names(root: &Path) -> Result<Vec<String>, Failure> {
    let is_match = |name: &String| {
        let name = name.to_lowercase();
        let unpacked = name.strip_suffix(".gz").unwrap_or(&name);
        name.ends_with(".zip") || MATCH_ENDINGS.iter().any(|ending| unpacked.ends_with(ending))
    };
    Ok(names_below(root, Some(SNAPSHOTS))?.into_iter().filter(is_match).collect())
}

fn is_archive(name: &str) -> bool {
    let name = name.to_lowercase();
    name.ends_with(".gz") || name.ends_with(".zip")
}

pub fn read_text(path: &Path) -> Result<String, Failure> {
    Ok(decode_text(&files::read_own(path, SNAPSHOT_MIB_MAX)?))
}

fn told_by(report: Report<'_>) -> Result<Told, Failure> {
    let summary = report.summary;
    let mut text = Vec::new();
    report.write_to(&mut text).map_err(|error| Failure::in_file("the temporary folder", error))?;
    Ok(Told {
        text: String::from_utf8(text)?,
        answered_calls: summary.calls_compared,
        unanswered_calls: summary.unanswered_calls,
    })
}

/// The paths of the files, with forward slashes. Hidden ones are left out, and one folder at the top.
fn names_below(folder: &Path, left_out: Option<&str>) -> Result<BTreeSet<String>, Failure> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_left_out = entry.depth() == 1 && left_out.is_some_and(|left_out| name.eq_ignore_ascii_case(left_out));
        !name.starts_with('.') && !is_left_out
    };
    let failed = |cause: &dyn std::fmt::Display| Failure::in_file(folder.display(), cause);
    let mut names = BTreeSet::new();
    if !folder.is_dir() {
        return Ok(names);
    }
    for entry in WalkDir::new(folder).min_depth(1).follow_links(true).into_iter().filter_entry(is_wanted) {
        let entry = match entry {
            Err(error) if error.path().is_some_and(|path| path.is_symlink() && !path.exists()) => continue,
            other => other.map_err(|error| failed(&error))?,
        };
        if entry.depth() > DEPTH_MAX + 1 {
            return Err(failed(&format_args!("folders nest deeper than {DEPTH_MAX}")));
        }
        if entry.file_type().is_file() {
            let path = entry.path().strip_prefix(folder).unwrap_or(entry.path());
            let parts: Option<Vec<&str>> = path.iter().map(|part| part.to_str()).collect();
            names.insert(parts.ok_or_else(|| failed(&format_args!("the name {path:?} is no Unicode")))?.join("/"));
        }
    }
    Ok(names)
}
