//! `convert` and `simulate`: the commands that write a log.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::options::MissionMap;
use super::progress::Progress;
use super::{Done, Exit, Failure, files, logs};
use crate::log::{self, Form, LogError, Reading, Records, WriteRecords};
use crate::replay::{Simulation, simulate};
use crate::wasp::Map;

const HOURS_MAX: f32 = 48.0;

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormName {
    Rpt,
    #[value(alias = "jsonl")]
    Text,
    #[value(alias = "bincode", alias = "bin")]
    Binary,
}

#[derive(clap::Args)]
struct Target {
    /// The form to write. Without it the extension decides: .rpt, .jsonl or .wrb
    #[arg(long, value_name = "FORM")]
    to: Option<FormName>,
}

impl Target {
    fn form(&self, path: &Path) -> Result<Form, Failure> {
        let extension = path.extension().map(|extension| extension.to_string_lossy().to_lowercase());
        Ok(match (self.to, extension.as_deref()) {
            (Some(FormName::Rpt), _) | (None, Some("rpt" | "log")) => Form::Rpt,
            (Some(FormName::Text), _) | (None, Some("jsonl" | "json" | "ndjson" | "txt") | None) => Form::Text,
            (Some(FormName::Binary), _) | (None, Some("wrb" | "bin" | "bincode")) => Form::Binary,
            (None, Some(_)) => {
                return Err(Failure::in_file(
                    path.display(),
                    "name it .rpt, .jsonl or .wrb, or give --to rpt|text|binary",
                ));
            }
        })
    }
}

fn write_records(
    form: Form,
    output: &mut dyn Write,
    path: &Path,
    fill: impl FnOnce(&mut dyn WriteRecords) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut writer = log::writer(form, output).map_err(in_file(path))?;
    Progress::during("writing", || fill(&mut *writer))?;
    writer.finish().map_err(in_file(path))
}

fn in_file(path: &Path) -> impl Fn(LogError) -> Failure {
    move |error| Failure::in_file(files::label(path), error)
}

/// Write a log in another form, losing no event
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wasp-replay convert arma2oaserver.RPT -o night.wrb")]
pub struct Convert {
    /// An RPT, a text replay or a binary replay, which may be in a .gz or .zip file; - is standard input
    log: PathBuf,
    /// The same as --output
    #[arg(conflicts_with = "output")]
    file: Option<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    target: Target,
}

impl Convert {
    pub fn run(self) -> Done {
        let path = self.output.or(self.file).unwrap_or("-".into());
        let form = self.target.form(&path)?;
        let log = logs::find_one(&self.log)?;
        let convert = |output: &mut dyn Write| {
            let copy = |records: Records<'_>| {
                Ok(write_records(form, output, &path, |writer| {
                    for record in records {
                        writer.write(&record.map_err(|error| log.failure(error))?).map_err(in_file(&path))?;
                    }
                    Ok(())
                }))
            };
            log.read(Reading::Whole, copy).map_err(|error| log.failure(error))?
        };
        files::write_log(
            &path,
            |output| if form == Form::Rpt { files::sealed(output, convert) } else { convert(output) },
        )?;
        Ok(Exit::Clean)
    }
}

/// Which simulated match.
#[derive(clap::Args)]
pub struct Shape {
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The match's length, up to 48; a fraction is allowed
    #[arg(long, value_name = "H", default_value_t = 1.0, value_parser = hours)]
    hours: f32,
    /// About how many groups the three sides keep in all
    #[arg(long, value_name = "N", default_value_t = 36, value_parser = clap::value_parser!(u16).range(12..=432))]
    groups: u16,
}

impl Shape {
    pub fn simulation<'a>(&self, map: Option<&'a Map>) -> Simulation<'a> {
        Simulation { seed: self.seed, seconds: libm::roundf(self.hours * 3600.0), groups: self.groups.into(), map }
    }
}

/// Write a simulated match in which every fact is known
#[derive(clap::Args)]
#[command(after_help = "Example:\n  wasp-replay simulate --seed 7 --hours 2 -o match.jsonl")]
pub struct Simulate {
    #[command(flatten)]
    shape: Shape,
    #[command(flatten)]
    mission: MissionMap,
    /// The file to write; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    target: Target,
}

fn hours(text: &str) -> Result<f32, String> {
    let hours = text.parse().ok().filter(|&hours| hours > 0.0 && hours <= HOURS_MAX);
    hours.ok_or_else(|| format!("write a number above 0, up to {HOURS_MAX}"))
}

impl Simulate {
    pub fn run(self) -> Done {
        let map = self.mission.load()?;
        let simulation = self.shape.simulation(map.as_ref());
        let form = self.target.form(&self.output)?;
        files::write_log(&self.output, |output| {
            write_records(form, output, &self.output, |writer| {
                simulate(&simulation, &mut |record| writer.write(&record)).map_err(in_file(&self.output))
            })
        })?;
        Ok(Exit::Clean)
    }
}
