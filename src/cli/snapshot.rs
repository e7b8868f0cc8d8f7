//! `snapshot`.

use super::Done;

/// Lock the results of your own matches, and review changes
#[derive(clap::Subcommand)]
pub enum Snapshot {}

impl Snapshot {
    pub fn run(self) -> Done {
        match self {}
    }
}
