//! `recorder install` and `recorder remove`.

use std::path::{Path, PathBuf};

use crate::cli::options::{Format, WhichMap};
use crate::cli::{Done, Exit, Failure, files, print};
use crate::mission::MissionFiles;
use crate::report::{self, recorder::Edits};
use crate::wasp::recorder::{self, FileEdit, Installation};

#[derive(clap::Args)]
pub struct Folder {
    /// A mission's folder, or a checkout of its repository
    mission: PathBuf,
    #[command(flatten)]
    which: WhichMap,
    /// Only show the edit
    #[arg(long)]
    dry_run: bool,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

impl Folder {
    pub fn make(self, wanted: Installation) -> Done {
        if !self.mission.is_dir() {
            let cause = "this is no folder: a PBO must be unpacked, and a revision checked out";
            return Err(Failure::in_file(self.mission.display(), cause));
        }
        let mission = MissionFiles::open(&self.mission, self.which.map.as_deref())?;
        let edits = recorder::edits(&mission, wanted)?;
        if !self.dry_run {
            apply(Path::new(&mission.label), &edits)?;
        }
        let shown = Edits::of(&mission.label, &edits, wanted, !self.dry_run);
        print(&if self.format == Format::Json { report::json(&shown)? } else { shown.text() }).map(|()| Exit::Clean)
    }
}

/// Makes all the edits, or takes back those that were made.
fn apply(root: &Path, edits: &[FileEdit]) -> Result<(), Failure> {
    let path_of = |edit: &FileEdit| root.join(edit.path.replace('\\', "/"));
    for (done, edit) in edits.iter().enumerate() {
        if let Err(Failure(cause)) = files::edit_mission_file(&path_of(edit), edit.new.as_deref()) {
            let undo = |edit: &FileEdit| files::edit_mission_file(&path_of(edit), edit.old.as_deref());
            let undone = edits[..done].iter().rev().try_for_each(undo);
            return Err(Failure(match undone {
                Ok(()) => format!("{cause}; nothing was changed"),
                Err(Failure(again)) => format!("{cause}; and an edit could not be taken back: {again}"),
            }));
        }
    }
    Ok(())
}
