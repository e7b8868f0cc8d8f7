//! The recorder's SQF, and the edits that put it into a mission or take it out. Nothing here writes a file.

mod hooks;

use crate::mission::{MissionError, MissionFiles};
use hooks::{COLLECTOR_FILE, INIT_FILE};

pub const RECORDER_FILE: &str = "wasp_recorder.sqf";
pub const PROBE_FILE: &str = "wasp_probe.sqf";
const RECORDER: &str = include_str!("wasp_recorder.sqf");
const PROBE: &str = include_str!("wasp_probe.sqf");
/// Starts each file of ours, in every version.
const SIGNATURE: &[u8] = b"// wasp-replay:";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Installation {
    Nothing,
    Recorder,
    RecorderAndProbe,
}

/// `None` is a file that is not there.
pub struct FileEdit {
    /// From the mission's folder, with backslashes.
    pub path: String,
    pub old: Option<Vec<u8>>,
    pub new: Option<Vec<u8>>,
}

impl FileEdit {
    pub fn is_of_our_file(&self) -> bool {
        [RECORDER_FILE, PROBE_FILE].iter().any(|name| name.eq_ignore_ascii_case(&self.path))
    }
}

/// What must change for the mission to hold just that. In this order, no hook ever lacks its file.
pub fn edits(files: &MissionFiles, wanted: Installation) -> Result<Vec<FileEdit>, MissionError> {
    let failed = |path: &str, cause: String| {
        MissionError::new(format!("{}: {path}", files.label), cause + "; nothing was changed")
    };
    let mut edits = Vec::new();
    for path in [INIT_FILE, COLLECTOR_FILE] {
        match files.get(path) {
            Some(file) => {
                let new = hooks::rewritten(path, &file.bytes, wanted).map_err(|cause| failed(&file.path, cause))?;
                edits.push(FileEdit { path: file.path.clone(), old: Some(file.bytes.clone()), new: Some(new) });
            }
            None if wanted == Installation::Nothing => {}
            None => return Err(failed(path, "the file is missing, and the recorder needs a hook in it".into())),
        }
    }
    let has_crlf = files.get(INIT_FILE).is_some_and(|file| memchr::memmem::find(&file.bytes, b"\r\n").is_some());
    for (path, text, from) in
        [(RECORDER_FILE, RECORDER, Installation::Recorder), (PROBE_FILE, PROBE, Installation::RecorderAndProbe)]
    {
        let (old, is_wanted) = (files.get(path), wanted >= from);
        if old.is_some_and(|old| !old.bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&old.bytes).starts_with(SIGNATURE))
        {
            if is_wanted {
                return Err(failed(path, "the mission has a file of its own by this name".into()));
            }
            continue;
        }
        let new = is_wanted.then(|| text.replace('\n', if has_crlf { "\r\n" } else { "\n" }).into_bytes());
        edits.push(FileEdit {
            path: old.map_or(path, |old| &old.path).into(),
            old: old.map(|old| old.bytes.clone()),
            new,
        });
    }
    edits.retain(|edit| edit.old != edit.new);
    edits.sort_by_key(|edit| (edit.new.is_none(), !edit.is_of_our_file()));
    Ok(edits)
}

/// Makes the edits in memory. A file of ours that no hook loads is left there.
pub fn edited(mut files: MissionFiles, wanted: Installation) -> Result<MissionFiles, MissionError> {
    for FileEdit { path, new, .. } in edits(&files, wanted)? {
        new.map_or(Ok(()), |bytes| files.insert(&path, bytes))?;
    }
    Ok(files)
}

#[cfg(test)]
#[test]
fn the_recorder_reads_every_parameter_that_is_modelled() {
    use crate::wasp::world::Setting;
    use strum::VariantArray;
    let parameters = Setting::VARIANTS.iter().map(|setting| setting.name()).filter(|name| name.starts_with("WFBE_C_"));
    let missing: Vec<&str> = parameters.filter(|name| !RECORDER.contains(&format!("\"{name}\""))).collect();
    assert_eq!(missing, [""; 0]);
}
