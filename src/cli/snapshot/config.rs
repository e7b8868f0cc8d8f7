//! The implementations that a folder's snapshots were taken with, so that a check needs no options.

use serde::{Deserialize, Serialize};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use crate::cli::replay::selection::ImplSelection;
use crate::cli::{Failure, files};
use crate::encoding::decode_text;
use crate::log::check_version;

const FILE: &str = "taken-with.json";
const VERSION: u32 = 1;

/// A mission is a path from the snapshots' folder, so that a checkout can lie anywhere.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SnapshotConfig {
    version: u32,
    with: Option<String>,
    against: Option<String>,
    mission: Option<String>,
    map: Option<String>,
}

impl SnapshotConfig {
    /// The options that were typed, or else those that are stored, which then fill `casting`.
    pub fn settle(snapshots: &Path, selection: &mut ImplSelection) -> Result<SnapshotConfig, Failure> {
        let file = snapshots.join(FILE);
        let base = normal(snapshots)?;
        if selection.with.is_some() || selection.against.is_some() || selection.mission.is_some() || !file.exists() {
            let stored = |path: &Option<PathBuf>| path.as_deref().map(|path| from_folder(&base, path)).transpose();
            let with = stored(&selection.with)?;
            let against = stored(&selection.against)?;
            let mission = stored(&selection.mission)?;
            return Ok(SnapshotConfig { version: VERSION, with, against, mission, map: selection.which.map.clone() });
        }
        let mut config = SnapshotConfig::read(&file).map_err(|cause| Failure::in_file(file.display(), cause))?;
        let found = |name: &Option<String>| {
            name.as_ref()
                .map(|name| if is_model(Path::new(name)) { Ok(name.into()) } else { normal(&base.join(name)) })
                .transpose()
        };
        selection.with = found(&config.with)?;
        selection.against = found(&config.against)?;
        selection.mission = found(&config.mission)?;
        config.map = selection.which.map.take().or(config.map);
        selection.which.map.clone_from(&config.map);
        Ok(config)
    }

    fn read(file: &Path) -> Result<SnapshotConfig, String> {
        let text = decode_text(&fs::read(file).map_err(|error| error.to_string())?);
        let tree: serde_json::Value = serde_json::from_str(&text).map_err(|error| error.to_string())?;
        check_version(tree["version"].as_u64().and_then(|it| it.try_into().ok()).unwrap_or(0), VERSION)?;
        serde_json::from_str(&text).map_err(|error| error.to_string())
    }

    pub fn store(&self, snapshots: &Path) -> Result<(), Failure> {
        let json = serde_json::to_string_pretty(self)? + "\n";
        files::write_own(&snapshots.join(FILE), json.as_bytes(), |old| {
            serde_json::from_str::<SnapshotConfig>(old).is_ok()
        })
    }
}

pub fn is_model(name: &Path) -> bool {
    name == "faithful" || name == "fixed"
}

/// Absolute and without `..`. `REPO@REV` is no file, so the file system is not asked.
fn normal(path: &Path) -> io::Result<PathBuf> {
    let mut normal = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == Component::ParentDir { _ = normal.pop() } else { normal.push(part) }
    }
    Ok(normal)
}

fn from_folder(base: &Path, named: &Path) -> io::Result<String> {
    let path = normal(named)?;
    let shared = base.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    // Two drives of Windows have no path between them.
    if is_model(named) || shared == 0 {
        return Ok(if is_model(named) { named } else { &path }.to_string_lossy().into());
    }
    let up = base.components().skip(shared).map(|_| "..".into());
    let parts: Vec<_> =
        up.chain(path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy())).collect();
    Ok(parts.join("/"))
}
