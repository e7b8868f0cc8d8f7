//! The snapshots of a mission's boot, one file for each section.

use std::path::Path;
use std::sync::Arc;
use strum::VariantArray;

use super::folder::{Comparison, read_text};
use crate::cli::Failure;
use crate::cli::options::Assuming;
use crate::cli::progress::Progress;
use crate::mission::MissionFiles;
use crate::report::snapshot::{BOOT, Changes, Item, Standing, Subject};
use crate::soak::Mission;
use crate::testing::boot_state::{BootState, Section};

fn name_of(section: Section) -> String {
    format!("{section}.boot")
}

pub fn is_locked_in(snapshots: &Path) -> bool {
    Section::VARIANTS.iter().any(|&section| snapshots.join(name_of(section)).exists())
}

/// Boots the mission, and compares what that leaves with the snapshots.
pub fn compare(snapshots: &Path, files: MissionFiles, assuming: &Assuming) -> Result<Vec<Comparison>, Failure> {
    let mission = Mission::new(Arc::new(files), &*assuming.game_config()?, assuming.assumptions());
    let failed = |cause: String| Failure::in_file(&mission.files.label, format_args!("it does not boot: {cause}"));
    if let Some(error) = mission.load_errors().first() {
        let place = if error.location.is_known() { format!("{}: ", error.location) } else { String::new() };
        return Err(failed(place + &error.message));
    }
    let state = Progress::during("booting", || BootState::of(&mission, assuming.assumptions()));
    let state = state.map_err(|fault| failed(fault.to_string()))?;
    Section::VARIANTS.iter().map(|&section| compare_section(snapshots, section, state.text(section))).collect()
}

fn compare_section(snapshots: &Path, section: Section, text: String) -> Result<Comparison, Failure> {
    let name = name_of(section);
    let path = snapshots.join(&name);
    let standing = if path.exists() {
        let stored = BOOT.read(&read_text(&path)?).map_err(|cause| Failure::in_file(path.display(), cause))?;
        Changes::between_boots(section, &stored.text, &text).map_or(Standing::Same, Standing::Changed)
    } else {
        Standing::New
    };
    let text = (!matches!(standing, Standing::Same)).then_some(text);
    Ok(Comparison { item: Item { name, subject: Subject::Boot, standing }, text })
}
