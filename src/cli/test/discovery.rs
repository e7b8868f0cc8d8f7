//! Finds a user's tests and invariants.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::cli::logs::Paths;
use crate::cli::{Failure, files, say};
use crate::encoding::decode_text;
use crate::mission::{MissionFiles, Surroundings, TestKind, is_mission_folder};
use crate::replay::words::joined;
use crate::soak::assertions::TestScript;
use crate::sqf::{Assumptions, Files};

const FILE_MIB_MAX: u64 = 1;
/// Parts of the names that tests get by mistake, as when Notepad adds `.txt`.
const NEAR_MISSES: [&str; 7] =
    [".test.", ".tests.sqf", "_test.sqf", "-test.sqf", ".invariant.", ".invariants.sqf", "_invariant.sqf"];

pub struct TestFile {
    pub path: PathBuf,
    /// `None` for a file of another name that the user named.
    pub kind: Option<TestKind>,
    /// Its path from `root`, with forward slashes.
    pub name: String,
    /// It can include the files below this folder.
    root: PathBuf,
}

impl TestFile {
    pub fn text(&self) -> Result<String, Failure> {
        Ok(decode_text(&files::read(&self.path, FILE_MIB_MAX)?))
    }

    pub fn includes(&self) -> Surroundings {
        Surroundings::in_folder(self.root.clone())
    }
}

/// The tests and invariants below a folder or of a wildcard, in the order of their paths, or else the one file.
pub fn find(argument: &Path) -> Result<Vec<TestFile>, Failure> {
    let paths = Paths::of(argument)?;
    if paths.is_named && !argument.exists() {
        return Err(Failure::in_file(argument.display(), "there is no such folder or file"));
    }
    let mut found = Vec::new();
    for path in paths.logs.into_iter().chain(paths.others) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let kind = TestKind::of(&name);
        if kind.is_some() || paths.is_named {
            found.push(test_file(path, kind, argument)?);
        } else if name.contains(".sqf") && NEAR_MISSES.iter().any(|part| name.contains(part)) {
            say(format_args!("note: {}: not run, since it is not named *.test.sqf or *.invariant.sqf", path.display()));
        }
    }
    found.sort_by_cached_key(|file| (file.name.to_lowercase(), file.name.clone()));
    Ok(found)
}

/// A file below the current folder is named from there, so that an editor can open what we print.
fn test_file(path: PathBuf, kind: Option<TestKind>, argument: &Path) -> Result<TestFile, Failure> {
    let absolute = std::path::absolute(&path)?;
    let roots = [std::env::current_dir()?, std::path::absolute(argument)?, absolute.with_file_name("")];
    let is_plain = |rest: &&Path| rest.file_name().is_some() && rest.components().all(|it| it != Component::ParentDir);
    let below = |root: PathBuf| Some((absolute.strip_prefix(&root).ok().filter(is_plain)?, root));
    let (rest, root) =
        roots.into_iter().find_map(below).ok_or_else(|| Failure::in_file(path.display(), "this is no file"))?;
    let parts: Vec<_> = rest.iter().map(|part| part.to_string_lossy()).collect();
    Ok(TestFile { name: parts.join("/"), path, kind, root })
}

/// The invariants in the mission, those beside it if the user named a repository's folder, and those in `folders`.
pub fn invariants(
    mission: &MissionFiles,
    named: &Path,
    folders: &[PathBuf],
    assumptions: Assumptions,
) -> Result<Vec<Arc<TestScript>>, Failure> {
    let mut scripts = Vec::new();
    let mut seen = BTreeSet::new();
    let mut add = |files: &dyn Files, path: &str, text: String| {
        // The mission's own can be found again through a folder.
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        if seen.insert((name, text.clone())) {
            let compiled = TestScript::compile(files, path, &text, TestKind::Invariant, assumptions);
            scripts.push(Arc::new(compiled.map_err(|error| Failure::in_file(&error.location, &error.message))?));
        }
        Ok::<(), Failure>(())
    };
    for path in mission.all_paths().filter(|path| TestKind::of(path) == Some(TestKind::Invariant)) {
        let too_large = || Failure::in_file(path, format_args!("the file is larger than {FILE_MIB_MAX} MiB"));
        add(mission, path, decode_text(&mission.get(path).ok_or_else(too_large)?.bytes))?;
    }
    for file in beside_missions(named)?.into_iter().chain(in_folders(folders)?) {
        add(&file.includes(), &file.name, file.text()?)?;
    }
    if !scripts.is_empty() {
        say(format_args!("Invariants: {}", joined(scripts.iter().map(|script| &script.path), ", ")));
    }
    Ok(scripts)
}

/// Those in another mission of the repository are that mission's.
fn beside_missions(repository: &Path) -> Result<Vec<TestFile>, Failure> {
    if !repository.is_dir() || is_mission_folder(repository) {
        return Ok(Vec::new());
    }
    let paths = Paths::of(repository)?;
    let is_invariant = |path: &PathBuf| TestKind::of(&path.to_string_lossy()) == Some(TestKind::Invariant);
    let is_in_mission =
        |path: &PathBuf| path.ancestors().skip(1).take_while(|&folder| folder != repository).any(is_mission_folder);
    let beside = paths.logs.into_iter().chain(paths.others).filter(|path| is_invariant(path) && !is_in_mission(path));
    beside.map(|path| test_file(path, Some(TestKind::Invariant), repository)).collect()
}

fn in_folders(folders: &[PathBuf]) -> Result<Vec<TestFile>, Failure> {
    let mut invariants = Vec::new();
    for folder in folders {
        let mut found = find(folder)?;
        found.retain(|file| file.kind != Some(TestKind::Test));
        if found.is_empty() {
            return Err(Failure::in_file(folder.display(), "there is no file named *.invariant.sqf"));
        }
        invariants.extend(found);
    }
    Ok(invariants)
}
