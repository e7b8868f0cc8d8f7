//! `example`, and the files that are built into the program.

use include_dir::{Dir, DirEntry, include_dir};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Done, Exit, files, print};
use crate::report::{plain, shell};

pub const LOG: &[u8] = include_bytes!("../../replays/example.rpt");

/// `mission` is sound, and the project's tests play it too. `next` holds the files of a new feature with faults.
static OUTPOSTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/examples/outposts");
/// Where each of its folders is written.
const COPIES: [(&str, &str); 4] = [("mission", "released"), ("mission", "mission"), ("tests", "tests"), ("next", "")];
const FEATURE_START: &[u8] = b"call compile preprocessFileLineNumbers \"bounty\\start.sqf\";\n";

const GUIDE: &str = "  released  a small mission, which is sound
  mission   the same with a new feature, which has two faults
  tests     tests of the mission, in SQF
  logs      a simulated log of a WASP server
";
const FIRST_COMMANDS: &str = "  wasp-replay check mission
  wasp-replay soak mission
  wasp-replay test tests --mission mission
  wasp-replay replay logs
";

/// Write a small mission, its tests and a log, to try the commands on
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wasp-replay example\n  wasp-replay check outposts/mission")]
pub struct Example {
    /// The folder to make. It must not exist yet
    #[arg(default_value = "outposts")]
    folder: PathBuf,
}

type Contents = BTreeMap<PathBuf, Vec<u8>>;

impl Example {
    pub fn run(self) -> Done {
        files::write_new_folder(&self.folder, &contents())?;
        let name = plain(self.folder.display());
        let quoted = plain(shell::path(&self.folder));
        print(&format!("Wrote {name}:\n{GUIDE}\nTry:\n  cd {quoted}\n{FIRST_COMMANDS}"))?;
        Ok(Exit::Clean)
    }
}

fn contents() -> Contents {
    let mut contents = Contents::new();
    for (source, target) in COPIES {
        let folder = OUTPOSTS.get_dir(source).expect("the folder is built in");
        add_folder(&mut contents, folder, Path::new(target));
    }
    contents.entry("mission/init.sqf".into()).or_default().extend(FEATURE_START);
    contents.insert("logs/last-night.rpt".into(), LOG.to_vec());
    contents
}

fn add_folder(contents: &mut Contents, folder: &Dir<'_>, target: &Path) {
    for entry in folder.entries() {
        let path = target.join(entry.path().file_name().unwrap_or_default());
        match entry {
            DirEntry::Dir(inner) => add_folder(contents, inner, &path),
            DirEntry::File(file) => {
                contents.insert(path, file.contents().to_vec());
            }
        }
    }
}
