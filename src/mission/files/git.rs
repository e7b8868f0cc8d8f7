//! A mission at a git revision, read through the user's own `git` with no checkout.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use super::{MissionError, MissionFiles, check_size, is_text_file, locate};

struct Blob {
    id: String,
    bytes: u64,
    path: String,
}

pub fn open(repository: &Path, revision: &str, map: Option<&str>) -> Result<MissionFiles, MissionError> {
    let label = format!("{}@{revision}", repository.display());
    let failed = |cause: String| MissionError::new(&label, cause);
    if revision.is_empty() || revision.starts_with('-') {
        return Err(failed(format!("{revision:?} is no revision")));
    }
    // Paths are matched here, not by git, to which the brackets in the mission's name are a pattern.
    let listing = git(repository, &["ls-tree", "-r", "-l", "-z", revision], "").map_err(failed)?;
    let blobs: Vec<Blob> = String::from_utf8_lossy(&listing).split('\0').filter_map(blob).collect();
    let root = mission_root(&blobs, map).map_err(failed)?;
    let wanted: Vec<&Blob> =
        blobs.iter().filter(|blob| blob.path.starts_with(&root) && is_text_file(&blob.path)).collect();
    wanted.iter().try_for_each(|blob| check_size(format_args!("{label}: {}", blob.path), blob.bytes))?;

    let requests: String = wanted.iter().flat_map(|blob| [&blob.id, "\n"]).collect();
    let contents = git(repository, &["cat-file", "--batch"], &requests).map_err(failed)?;
    let (mut files, mut rest) = (MissionFiles::new(&label), &contents[..]);
    files.name_world_after(&root);
    files.folder.clone_from(&root);
    files.siblings =
        mission_folders(&blobs).into_iter().filter(|folder| *folder != root.trim_end_matches('/')).collect();
    for blob in wanted {
        let body = rest.strip_prefix(format!("{} blob {}\n", blob.id, blob.bytes).as_bytes());
        let (bytes, after) = body
            .and_then(|body| body.split_at_checked(blob.bytes as usize))
            .ok_or_else(|| failed(format!("the repository lacks the content of {}", blob.path)))?;
        files.insert(&blob.path[root.len()..], bytes.to_vec())?;
        rest = after.get(1..).unwrap_or_default();
    }
    Ok(files)
}

/// Reads `mode type id size<TAB>path`, for a plain file.
fn blob(entry: &str) -> Option<Blob> {
    let (facts, path) = entry.split_once('\t')?;
    let [mode, _, id, bytes] = facts.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    mode.starts_with("100").then(|| Blob { id: id.into(), bytes: bytes.parse().unwrap_or(0), path: path.into() })
}

/// Empty, or ending in a slash.
fn mission_root(blobs: &[Blob], map: Option<&str>) -> Result<String, String> {
    if blobs.iter().any(|blob| locate::marks_mission(&blob.path)) {
        return Ok(String::new());
    }
    let named = map.map(|map| format!("{}/", map.replace('\\', "/").trim_end_matches('/')));
    if let Some(named) = named.filter(|named| blobs.iter().any(|blob| blob.path.starts_with(named))) {
        return Ok(named);
    }
    Ok(format!("{}/", locate::choose(&mission_folders(blobs), map)?))
}

fn mission_folders(blobs: &[Blob]) -> Vec<String> {
    let folder_of = |blob: &Blob| match blob.path.splitn(3, '/').collect::<Vec<_>>()[..] {
        [parent, child, _] if locate::holds_missions(parent) => Some(format!("{parent}/{child}")),
        _ => None,
    };
    let mut folders: Vec<String> = blobs.iter().filter_map(folder_of).collect();
    folders.dedup();
    folders
}

fn git(repository: &Path, arguments: &[&str], input: &str) -> Result<Vec<u8>, String> {
    let mut command = Command::new("git");
    command
        .arg("-C")
        .arg(repository)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| format!("a revision needs git on the PATH: {error}"))?;
    let stdin = child.stdin.take();
    let output = std::thread::scope(|scope| {
        // If git stops reading, its exit status says why.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        child.wait_with_output()
    });
    match output {
        Ok(output) if output.status.success() => Ok(output.stdout),
        Ok(output) => Err(format!("git says: {}", String::from_utf8_lossy(&output.stderr).trim())),
        Err(error) => Err(format!("git failed: {error}")),
    }
}
