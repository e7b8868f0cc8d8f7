//! `recorder`.

use super::Done;

/// Add the recorder to a mission, or take it out
#[derive(clap::Subcommand)]
pub enum Recorder {}

impl Recorder {
    pub fn run(self) -> Done {
        match self {}
    }
}
