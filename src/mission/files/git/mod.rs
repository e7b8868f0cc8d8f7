//! Missions at a git revision, read with no checkout.

mod history;
mod process;

pub use history::History;

use foldhash::HashSet;
use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use super::locate::Layout;
use super::open::Store;
use super::{FileType, MissionError, MissionFiles, pbo};
use crate::encoding::decode_line;

pub struct Revision {
    repository: PathBuf,
    revision: String,
    entries: Vec<TreeEntry>,
}

struct TreeEntry {
    kind: EntryKind,
    id: String,
    path: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum EntryKind {
    File,
    Link,
    Submodule,
}

/// A file whose content is to be read.
struct Wanted<'a> {
    entry: &'a TreeEntry,
    /// An index into the missions that are being loaded.
    mission: usize,
    /// From the mission's folder. `None` if the file is the mission, as a PBO.
    path: Option<&'a str>,
}

impl Revision {
    pub fn open(repository: &Path, revision: &str) -> Result<Revision, MissionError> {
        let mut opened = Revision { repository: repository.into(), revision: revision.into(), entries: Vec::new() };
        if revision.is_empty() || revision.starts_with('-') {
            return Err(opened.error(format!("{revision:?} is no revision")));
        }
        // Paths are matched here, since to git the brackets in the mission's name are a pattern. Sizes are not asked
        // for, since a partial clone would fetch each file to learn its size.
        let listing = opened.git(&["ls-tree", "-r", "-z", revision], "")?;
        opened.entries = listing.split(|&byte| byte == 0).filter_map(|row| parse_entry(&decode_line(row))).collect();
        Ok(opened)
    }

    /// A mission without its text files. Those are added to `wanted`.
    fn list<'a>(
        &'a self,
        root: &str,
        mission: usize,
        wanted: &mut Vec<Wanted<'a>>,
    ) -> Result<MissionFiles, MissionError> {
        let label = if root.is_empty() { self.label() } else { format!("{}:{root}", self.label()) };
        let mut files = MissionFiles::new(label);
        if let Some(entry) = self.entries.iter().find(|entry| entry.path == root) {
            wanted.push(Wanted { entry, mission, path: None });
            return Ok(files);
        }
        files.folder = if root.is_empty() { String::new() } else { format!("{root}/") };
        files.name_after(&if root.is_empty() { self.root_name() } else { root.into() });
        for entry in &self.entries {
            let Some(path) = entry.path.strip_prefix(&files.folder) else { continue };
            let file_type = FileType::of(path);
            // A link whose name has no extension may well be a folder's.
            let may_hide_code = file_type.is_code() || Path::new(path).extension().is_none();
            let cause = match entry.kind {
                EntryKind::File if file_type.may_be_text() => {
                    wanted.push(Wanted { entry, mission, path: Some(path) });
                    continue;
                }
                EntryKind::Submodule => "this is a submodule, whose files the revision does not hold",
                EntryKind::Link if may_hide_code => "this is a link, which is not followed in a revision",
                EntryKind::File | EntryKind::Link => {
                    files.add_unread(path)?;
                    continue;
                }
            };
            return Err(MissionError::new(files.describe_place(path, 0), format!("{cause}: name a checkout instead")));
        }
        Ok(files)
    }

    /// The path of the folder that the revision stands for. Git takes `REV:FOLDER` for a revision too.
    fn root_name(&self) -> String {
        match self.revision.split_once(':') {
            Some((_, folder)) => folder.into(),
            None => {
                self.repository.canonicalize().unwrap_or_default().to_string_lossy().trim_end_matches(".git").into()
            }
        }
    }

    /// A partial clone would fetch each missing file when it is read. This asks for them all at once.
    fn fetch_missing(&self, wanted: &[Wanted<'_>]) -> Result<(), MissionError> {
        let Some(remote) = self.promisor_remote()? else { return Ok(()) };
        let tree = self.git(&["rev-parse", "--verify", &self.revision], "")?;
        let tree = format!("{}^{{tree}}", String::from_utf8_lossy(&tree).trim());
        let objects = self.git(&["rev-list", "--objects", "--missing=print", &tree], "")?;
        let objects = String::from_utf8_lossy(&objects);
        let missing: HashSet<&str> = objects.lines().filter_map(|line| line.strip_prefix('?')).collect();
        let ids = id_lines(wanted.iter().filter(|file| missing.contains(file.entry.id.as_str())));
        if !ids.is_empty() {
            let options = ["--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none"];
            let fetch = ["-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--stdin"];
            self.git(&[&fetch[..], &options, &["--", &remote]].concat(), &ids)?;
        }
        Ok(())
    }

    /// The remote that a partial clone gets its missing files from.
    fn promisor_remote(&self) -> Result<Option<String>, MissionError> {
        let settings =
            self.git(&["config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"], "")?;
        let remote_in = |line: &str| match line.strip_prefix("remote.") {
            Some(rest) => rest.strip_suffix(".promisor true").map(str::to_owned),
            None => line.strip_prefix("extensions.partialclone ").map(str::to_owned),
        };
        Ok(String::from_utf8_lossy(&settings).lines().find_map(remote_in))
    }

    fn git(&self, arguments: &[&str], input: &str) -> Result<Vec<u8>, MissionError> {
        process::output(&self.repository, arguments, input).map_err(|cause| self.error(cause))
    }

    fn error(&self, cause: String) -> MissionError {
        MissionError::new(self.label(), cause)
    }
}

impl Store for Revision {
    fn label(&self) -> String {
        format!("{}@{}", self.repository.display(), self.revision)
    }

    fn layout(&self) -> Result<Layout, MissionError> {
        Ok(Layout::of(self.entries.iter().map(|entry| entry.path.as_str())))
    }

    fn has(&self, path: &str) -> bool {
        let is_pbo = FileType::of(path) == FileType::Archive;
        let mut rests = self.entries.iter().filter_map(|entry| entry.path.strip_prefix(path));
        rests.any(|rest| rest.starts_with('/') || (is_pbo && rest.is_empty()))
    }

    fn load(&self, paths: &[String]) -> Result<Vec<MissionFiles>, MissionError> {
        let mut wanted = Vec::new();
        let mut missions = Vec::new();
        for (index, root) in paths.iter().enumerate() {
            missions.push(self.list(root, index, &mut wanted)?);
        }
        self.fetch_missing(&wanted)?;
        let mut result = Ok(());
        let status =
            process::stream(&self.repository, &["cat-file", "--batch", "--buffer"], &id_lines(&wanted), |output| {
                result = wanted.iter().try_for_each(|file| read_object(output, file, &mut missions[file.mission]));
                Ok(())
            });
        match (result, status) {
            (Ok(()), Ok(())) => Ok(missions),
            (Err(error), Ok(())) => Err(error),
            (Ok(()), Err(cause)) => Err(self.error(cause)),
            (Err(error), Err(cause)) => Err(MissionError::new(error, cause)),
        }
    }
}

/// Reads `mode type id<TAB>path`.
fn parse_entry(row: &str) -> Option<TreeEntry> {
    let (facts, path) = row.split_once('\t')?;
    let kind = match facts.split(' ').next()? {
        "120000" => EntryKind::Link,
        "160000" => EntryKind::Submodule,
        _ => EntryKind::File,
    };
    Some(TreeEntry { kind, id: facts.rsplit(' ').next()?.into(), path: path.into() })
}

fn id_lines<'a>(files: impl IntoIterator<Item = &'a Wanted<'a>>) -> String {
    files.into_iter().flat_map(|file| [file.entry.id.as_str(), "\n"]).collect()
}

/// Reads `id blob size`, a line break, the content, and another line break.
fn read_object(output: &mut dyn BufRead, file: &Wanted<'_>, mission: &mut MissionFiles) -> Result<(), MissionError> {
    let label = mission.label.clone();
    let lacking = || MissionError::new(&label, format!("the repository lacks the content of {}", file.entry.path));
    let mut header = String::new();
    output.read_line(&mut header).map_err(|_| lacking())?;
    let size = header.trim_end().split_once(" blob ").and_then(|(_, size)| size.parse::<u64>().ok());
    let size = size.ok_or_else(lacking)?;
    let mut content = output.take(size + 1);
    let mut read = || {
        let mut bytes = vec![0; size as usize];
        content.read_exact(&mut bytes).map(|()| bytes).map_err(|_| lacking())
    };
    match file.path {
        Some(path) => mission.add(path, size, read)?,
        None => {
            pbo::check_size(&label, size)?;
            *mission = pbo::unpack(&label, &read()?)?;
        }
    }
    io::copy(&mut content, &mut io::sink()).map_err(|_| lacking())?;
    Ok(())
}
