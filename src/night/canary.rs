//! A fault that is planted in a copy of the user's mission. A job that does not find it proves nothing.

use super::{Job, Part};
use crate::diagnostic::{Diagnostic, Severity};
use crate::encoding::decode_text;
use crate::mission::MissionFiles;

const INIT_FILE: &str = "init.sqf";
const CANARY_FILE: &str = "wasp_replay_canary.sqf";
/// It waits so that the mission has defined its functions by then.
const HOOK: &str = "WASP_CanaryPrice = 1; \
    WASP_Canary = compile preprocessFileLineNumbers \"wasp_replay_canary.sqf\"; \
    [] spawn {sleep 5; [] call WASP_Canary};\n";
const SOUND: &str = "diag_log str (WASP_CanaryPrice + 1);\n";
const MISSPELT_CONSTANT: &str = "diag_log str (WASP_CanaryPrize + 1);\n";
/// `hunt` sees only the functions that have a model.
const WRONG_GETTER: &str = "WFBE_CO_FNC_GetTotalCamps = {-1};\n";
const WRONG_GETTER_FINDING: &str = "mission-differs-gettotalcamps";

/// Every file of the mission, with a sound canary that its init calls. A picture or a sound is left empty.
pub fn with_canary_hook(mission: &MissionFiles) -> Vec<(&str, Vec<u8>)> {
    let content = |path: &str| mission.get(path).map(|file| file.bytes.clone()).unwrap_or_default();
    let others = mission.all_paths().filter(|path| !path.eq_ignore_ascii_case(INIT_FILE));
    let mut files: Vec<_> = others.map(|path| (path, content(path))).collect();
    let init = HOOK.to_owned() + &decode_text(&content(INIT_FILE));
    files.push((INIT_FILE, init.into()));
    files.push((CANARY_FILE, SOUND.into()));
    files
}

/// The file that turns such a copy into one with a fault for this job, and its text.
pub fn planted_file(job: Job) -> (&'static str, &'static str) {
    (CANARY_FILE, if job == Job::Hunt { WRONG_GETTER } else { MISSPELT_CONSTANT })
}

/// Whether the job's run on that copy would have turned a night red, and for that fault.
pub fn has_caught_canary(part: &Part) -> bool {
    let is_canary = |finding: &Diagnostic| match part.job {
        Job::Hunt => finding.id.ends_with(WRONG_GETTER_FINDING),
        _ => finding.location.file == CANARY_FILE,
    };
    part.findings.iter().any(|finding| finding.severity <= Severity::Warning && is_canary(finding))
}
