//! The files that an argument stands for: itself, those in a folder, or those that a wildcard matches.

use glob::MatchOptions;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

use crate::cli::Failure;

const LOG_EXTENSIONS: [&str; 5] = ["rpt", "log", "txt", "jsonl", "wrb"];
const ARCHIVE_EXTENSIONS: [&str; 2] = ["gz", "zip"];
/// What is named after a log without being one: our own output, and the dumps of a crash.
const OTHER_EXTENSIONS: [&str; 7] = ["story", "snap", "html", "json", "md", "bidmp", "mdmp"];
const FILES_MAX: usize = 100_000;
/// Numbers in names are compared at this width.
const NUMBER_WIDTH: usize = 20;

#[derive(Default)]
pub struct Paths {
    pub logs: Vec<PathBuf>,
    /// The files that are not named like a log.
    pub others: Vec<PathBuf>,
    /// The argument is the name of its one file.
    pub is_named: bool,
}

/// Rotation adds to a name, as in `server.rpt.1`, so any of its extensions counts.
pub fn is_log_name(name: &str) -> bool {
    let name = name.to_lowercase();
    let extensions: Vec<&str> = name.split('.').skip(1).collect();
    match extensions.last() {
        Some(last) if ARCHIVE_EXTENSIONS.contains(last) => !extensions.contains(&"tar"),
        Some(last) if OTHER_EXTENSIONS.contains(last) => false,
        _ => extensions.iter().any(|extension| LOG_EXTENSIONS.contains(extension)),
    }
}

/// Puts `night-2` before `night-10`, in any case.
pub fn natural_key(name: &str) -> Vec<u8> {
    let name = name.to_lowercase().replace('\\', "/");
    let mut key = Vec::new();
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.resize(key.len() + NUMBER_WIDTH.saturating_sub(run.len()), b'0');
        }
        key.extend(run);
    }
    key
}

impl Paths {
    pub fn of(argument: &Path) -> Result<Paths, Failure> {
        let pattern = argument.to_str().filter(|text| text.contains(['*', '?']) && !argument.exists());
        let mut paths = Paths::default();
        match pattern {
            Some(pattern) => paths.add_matches(pattern)?,
            None if argument.is_dir() => paths.add_folder(argument)?,
            None => return Ok(Paths { logs: vec![argument.into()], others: Vec::new(), is_named: true }),
        }
        for list in [&mut paths.logs, &mut paths.others] {
            list.sort_by_cached_key(|path| (natural_key(&path.to_string_lossy()), path.clone()));
        }
        Ok(paths)
    }

    /// Only `*` and `?` are wildcards, since the mission's own folder has brackets in its name.
    fn add_matches(&mut self, pattern: &str) -> Result<(), Failure> {
        let escaped: String =
            pattern.chars().map(|c| if "[]".contains(c) { format!("[{c}]") } else { c.into() }).collect();
        let options = MatchOptions { case_sensitive: false, require_literal_leading_dot: true, ..MatchOptions::new() };
        let matches = glob::glob_with(&escaped, options).map_err(|error| Failure::in_file(pattern, error.msg))?;
        for path in matches {
            let path = path.map_err(|error| Failure::in_file(error.path().display(), error.error()))?;
            if path.is_dir() { self.add_folder(&path)? } else { self.add_file(path, pattern.as_ref())? }
        }
        // A wildcard that matches no usual name was meant for unusual ones.
        if self.logs.is_empty() {
            self.logs = std::mem::take(&mut self.others);
        }
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path) -> Result<(), Failure> {
        let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
        for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_shown) {
            match entry {
                Ok(entry) if entry.file_type().is_file() => self.add_file(entry.into_path(), folder)?,
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => self.others.push(entry.into_path()),
                // What a link back up leads to is found anyway.
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => return Err(Failure::in_file(folder.display(), error)),
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: PathBuf, argument: &Path) -> Result<(), Failure> {
        if self.logs.len() + self.others.len() >= FILES_MAX {
            return Err(Failure::in_file(argument.display(), format_args!("this is more than {FILES_MAX} files")));
        }
        let is_log = is_log_name(&path.file_name().unwrap_or_default().to_string_lossy());
        if is_log {
            self.logs.push(path)
        } else {
            self.others.push(path)
        }
        Ok(())
    }
}
