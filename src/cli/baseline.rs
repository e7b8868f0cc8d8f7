//! `--baseline` and `--accept`.

use std::path::{Path, PathBuf};

use super::review::read_small;
use super::{Failure, files, say};
use crate::diagnostic::{Baseline, BaselineOwner};
use crate::replay::words::counted;

#[derive(clap::Args)]
pub struct Accepting {
    /// The accepted findings [default: wasp-replay-baseline.json, if there is one]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Accept all that is found, and write the baseline
    #[arg(long, alias = "write-baseline")]
    accept: bool,
}

impl Accepting {
    fn path(&self) -> &Path {
        self.baseline.as_deref().unwrap_or(Path::new(Baseline::FILE_NAME))
    }

    /// For another command that is to read the same file.
    pub fn existing_path(&self) -> Option<&Path> {
        self.baseline.as_deref().filter(|path| path.exists())
    }

    pub fn is_given(&self) -> bool {
        self.accept || self.baseline.is_some()
    }

    /// Call it before the work starts, so that a bad file is refused at once.
    pub fn read(&self) -> Result<Baseline, Failure> {
        let path = self.path();
        let must_exist = self.baseline.is_some() && !self.accept;
        if !must_exist && !path.exists() {
            return Ok(Baseline::default());
        }
        Baseline::parse(&read_small(path)?).map_err(|cause| Failure::in_file(path.display(), cause))
    }

    /// With `--accept`, puts the ids into the baseline and writes it.
    pub fn update(&self, baseline: &mut Baseline, owner: BaselineOwner, ids: &[&str]) -> Result<(), Failure> {
        if !self.accept {
            return Ok(());
        }
        baseline.replace(owner, ids);
        self.write(baseline, ids.len())
    }

    /// The same for a command that sees only a sample of the faults. What it accepted before may well still be there.
    pub fn extend(&self, baseline: &mut Baseline, ids: Vec<String>) -> Result<(), Failure> {
        if !self.accept {
            return Ok(());
        }
        let count = ids.len();
        baseline.extend(ids);
        self.write(baseline, count)
    }

    fn write(&self, baseline: &Baseline, count: usize) -> Result<(), Failure> {
        let json = serde_json::to_string_pretty(baseline)? + "\n";
        files::write_own(self.path(), json.as_bytes(), |old| Baseline::parse(old).is_ok())?;
        say(format_args!("{}: {} accepted", self.path().display(), counted(count, "finding")));
        Ok(())
    }
}
