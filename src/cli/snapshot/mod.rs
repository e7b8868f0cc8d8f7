//! `snapshot`.

mod boot;
mod config;
mod folder;
mod review;
mod version1;

pub use review::self_tests;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use super::options::Format;
use super::replay::selection::ImplSelection;
use super::{Done, Exit, Failure, print};
use crate::replay::words::counted;
use crate::report::snapshot::Summary;
use crate::report::{self, plain};
use folder::{Folder, Purpose};

/// Lock a mission's constants or your matches' results, and review changes
#[derive(clap::Subcommand)]
#[command(after_help = "Examples:
  wasp-replay snapshot accept locked --mission my.chernarus   # constants, prices, parameters, towns
  wasp-replay snapshot accept matches --with my.chernarus
  wasp-replay snapshot check matches")]
pub enum Snapshot {
    /// Say what changed since the snapshots were accepted
    #[command(after_help = "Example:\n  wasp-replay snapshot check matches")]
    Check {
        #[command(flatten)]
        matches: Matches,
        /// Show every changed line, not only the first change of each kind
        #[arg(long, conflicts_with = "format")]
        all_lines: bool,
        #[arg(long, value_enum, default_value_t = Format::Text)]
        format: Format,
    },
    /// Step through the changes, to accept, reject or skip each
    #[command(after_help = "Example:\n  wasp-replay snapshot review matches")]
    Review(Matches),
    /// Lock the results as they are now, and delete orphaned snapshots
    #[command(after_help = "Example:\n  wasp-replay snapshot accept matches --with \"[55]warfare.chernarus\"")]
    Accept {
        #[command(flatten)]
        matches: Matches,
        /// Only these matches, named from the folder, or a part of the boot such as prices.boot
        #[arg(value_name = "MATCH")]
        only: Vec<String>,
        #[arg(long, value_enum, default_value_t = Format::Text)]
        format: Format,
    },
}

#[derive(clap::Args)]
pub struct Matches {
    /// A folder of .rpt, .log, .jsonl and .wrb files, which may be in .gz or .zip files. It remembers --with, --against, --mission and --map
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    selection: ImplSelection,
    /// Beside the matches, lock what the mission's boot leaves. In a folder with no match, --mission is enough
    #[arg(long)]
    boot: bool,
}

impl Snapshot {
    pub fn run(self) -> Done {
        match self {
            Snapshot::Check { matches, all_lines, format } => {
                check(&Folder::open(matches, Purpose::Check)?, all_lines, format)
            }
            Snapshot::Accept { matches, only, format } => {
                accept(Folder::open(matches, Purpose::Accept)?, &only, format)
            }
            Snapshot::Review(matches) => {
                let folder = Folder::open(matches, Purpose::Check)?;
                if Summary::of(folder.items()).is_clean() {
                    check(&folder, false, Format::Text)
                } else if io::stdin().is_terminal() && io::stdout().is_terminal() {
                    review::ask(&folder, &mut io::stdin().lock(), &print)
                } else {
                    review::print_commands(&folder)
                }
            }
        }
    }
}

fn json(summary: &Summary<'_>, folder: &Folder) -> io::Result<String> {
    #[derive(serde::Serialize)]
    struct Whole<'a> {
        #[serde(flatten)]
        summary: &'a Summary<'a>,
        unanswered_calls: u64,
    }
    report::json(&Whole { summary, unanswered_calls: folder.unanswered_calls })
}

fn check(folder: &Folder, all_lines: bool, format: Format) -> Done {
    let summary = Summary::of(folder.items());
    if format == Format::Json {
        print(&json(&summary, folder)?)?;
    } else {
        let changed = folder.items().filter(|item| item.changes().is_some());
        let lines = if all_lines { changed.map(|item| item.text(usize::MAX)).collect() } else { summary.examples() };
        let [review, accept] = ["review", "accept"].map(|command| folder.command(command, None));
        let next = format!("\nTo go through these: {review}\nTo accept them all:  {accept}\n");
        print(&(summary.headlines() + &lines + if summary.is_clean() { "" } else { &next }))?;
        print(&(folder.caveat() + &folder.version_note()))?;
    }
    Ok(Exit::of(!summary.is_clean(), folder.guards_nothing()))
}

fn accept(mut folder: Folder, only: &[String], format: Format) -> Done {
    let only: Vec<String> = only.iter().map(|name| name.replace('\\', "/")).collect();
    if let Some(name) = only.iter().find(|&name| folder.items().all(|item| item.name != *name)) {
        return Err(Failure::in_file(name, "the folder has no such match or snapshot; name it from the folder"));
    }
    folder.entries.retain(|entry| only.is_empty() || only.contains(&entry.item.name));
    folder.remember()?;
    folder.entries.iter().try_for_each(|entry| folder.accept(entry))?;
    let summary = Summary::of(folder.items());
    let done = folder.entries.iter().filter(|entry| entry.is_written_by_accepting()).count();
    print(&match format {
        Format::Json => json(&summary, &folder)?,
        Format::Text if done == 0 => summary.headlines() + &folder.caveat(),
        Format::Text => {
            let place = plain(folder.snapshots().display());
            format!("{}Accepted {}, in {place}\n{}", summary.headlines(), counted(done, "snapshot"), folder.caveat())
        }
    })
    .map(|()| Exit::Clean)
}
