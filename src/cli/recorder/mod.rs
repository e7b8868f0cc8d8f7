//! `recorder`.

mod install;
mod simulate;

use super::Done;
use crate::wasp::recorder::Installation;

/// Add the recorder to a mission, or take it out
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  wasp-replay recorder install my.chernarus")]
pub enum Recorder {
    /// Add the recorder to a mission's folder, and show the edit
    #[command(after_help = "Example:\n  wasp-replay recorder install \"MPMissions\\[55]warfare.chernarus\" --dry-run")]
    Install {
        #[command(flatten)]
        folder: install::Folder,
        #[command(flatten)]
        probe: Probe,
    },
    /// Take the recorder out, which restores the mission's bytes
    #[command(after_help = "Example:\n  wasp-replay recorder remove \"MPMissions\\[55]warfare.chernarus\"")]
    Remove(install::Folder),
    Simulate(simulate::Simulate),
}

#[derive(clap::Args)]
pub struct Probe {
    /// Also try the engine's disputed rules, once at each start. That logs some script errors on purpose
    #[arg(long)]
    probe: bool,
}

impl Probe {
    fn installation(&self) -> Installation {
        if self.probe { Installation::RecorderAndProbe } else { Installation::Recorder }
    }
}

impl Recorder {
    pub fn run(self) -> Done {
        match self {
            Recorder::Install { folder, probe } => folder.make(probe.installation()),
            Recorder::Remove(folder) => folder.make(Installation::Nothing),
            Recorder::Simulate(command) => command.run(),
        }
    }
}
