//! What `diff` and `audit` share: how they search, and where their results go.

use std::mem::discriminant;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::options::{Assuming, WhichMap, seconds, threads};
use super::{Failure, files, print, print_raw, print_styled};
use crate::encoding::decode_text;
use crate::report::{self, review::Review};
use crate::search::Limits;
use crate::search::Scenario;
use crate::search::{MissionIndex, Pin, Settings, in_parallel};

const SMALL_FILE_MIB_MAX: u64 = 8;

#[derive(clap::Args)]
pub struct Searching {
    /// Search for this long in all
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Try this many inputs on each function
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Pin a mission variable, such as a feature's switch, in every input
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<Pin>,
    /// The shapes of arguments, and more pins [default: wasp-replay.toml, if there is one]
    #[arg(long, value_name = "FILE")]
    settings: Option<PathBuf>,
    #[command(flatten)]
    pub which: WhichMap,
    #[command(flatten)]
    pub assuming: Assuming,
}

pub fn read_small(path: &Path) -> Result<String, Failure> {
    Ok(decode_text(&files::read(path, SMALL_FILE_MIB_MAX)?))
}

impl Searching {
    pub fn limits(&self) -> Limits {
        Limits { runs: self.runs, time: self.seconds, threads: threads(self.jobs), seed: self.seed }
    }

    pub fn indexes(&self, missions: &[&Path]) -> Result<Vec<MissionIndex>, Failure> {
        let index = |(): &mut (), at: usize| {
            Ok(MissionIndex::of(&self.which.scripts(missions[at], &self.assuming)?, self.assuming.assumptions())?)
        };
        in_parallel(missions.len(), threads(self.jobs), || (), index).into_iter().collect()
    }

    /// A name that no script has is most likely mistyped, and would pin or state nothing in silence.
    pub fn settings(&self, indexes: &[MissionIndex]) -> Result<Settings, Failure> {
        let default = Some(Path::new(Settings::FILE_NAME)).filter(|path| path.exists());
        let mut settings = Settings::default();
        if let Some(path) = self.settings.as_deref().or(default) {
            settings = Settings::parse(&read_small(path)?).map_err(|cause| Failure::in_file(path.display(), cause))?;
            if let Some(name) = settings.functions().find(|name| indexes.iter().all(|it| it.look_up(name).is_none())) {
                return Err(Failure::in_file(path.display(), format_args!("the mission has no function {name}")));
            }
        }
        for Pin(name, value) in &self.set {
            settings.pins.set(name, value.clone());
        }
        let is_known = |name: &str| {
            name.starts_with('@')
                || indexes.iter().any(|it| it.constants.contains_key(name) || it.ids().any(|id| it[id].mentions(name)))
        };
        for (name, _) in settings.pins.iter().filter(|(name, _)| !is_known(name)) {
            super::say(format_args!("warning: {} is pinned, and no script names it", name.to_uppercase()));
        }
        for (name, value) in settings.pins.iter().filter(|(_, value)| !value.is_nil()) {
            let mut own = indexes.iter().filter_map(|index| index.constants.get(name));
            if let Some(own) = own.clone().next().filter(|_| own.all(|own| discriminant(own) != discriminant(value))) {
                return Err(Failure(format!(
                    "{} is pinned to {value}, and is of another type in the mission: {own}",
                    name.to_uppercase()
                )));
            }
        }
        let pinned = crate::wasp::world::WorldSpec { vars: settings.pins.clone(), ..Default::default() };
        crate::replay::Runner::new(&pinned, self.assuming.assumptions())
            .map_err(|cause| Failure::in_file("--set", cause))?;
        Ok(settings)
    }

    /// The flags that decide what a saved input means, for a suggested command.
    pub fn setting_flags(&self) -> String {
        let mut flags = self.mission_flags();
        flags.extend(self.assuming.assumptions().iter().map(|assumption| format!(" --assume {assumption}")));
        flags.extend(self.settings.iter().map(|path| format!(" --settings {}", report::shell::path(path))));
        flags
    }

    /// The flags with which another command reads the same missions.
    pub fn mission_flags(&self) -> String {
        let mut flags = self.which.flag().unwrap_or_default();
        flags.extend(self.assuming.config.iter().map(|path| format!(" --config {}", report::shell::path(path))));
        flags
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
    /// Annotations, for a GitHub workflow
    Github,
}

#[derive(clap::Args)]
pub struct Output {
    /// The folder for the replays of what is found
    #[arg(long, value_name = "DIR", default_value = "findings")]
    out: PathBuf,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Also write a Markdown summary
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Also write a page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Output {
    pub fn reserve(&self) -> Result<(), Failure> {
        self.markdown.iter().chain(&self.html).try_for_each(|path| files::reserve(path, files::Output::Report))
    }

    pub fn folder(&self) -> String {
        self.out.join("").display().to_string()
    }

    pub fn save(&self, file_name: &str, title: &str, scenario: &Scenario) -> Result<(), Failure> {
        files::create_folder(&self.out)?;
        files::write_log_bytes(&self.out.join(file_name), &scenario.replay(title)?)
    }

    pub fn show(&self, review: &Review, json: &serde_json::Value, mission: &MissionIndex) -> Result<(), Failure> {
        self.markdown.iter().try_for_each(|path| files::write_markdown(path, &review.markdown()))?;
        self.html.iter().try_for_each(|path| files::write_bytes(path, review.html().as_bytes()))?;
        print(&match self.format {
            Format::Text => return print_styled(&review.text()),
            Format::Json => report::json(json)?,
            Format::Markdown => review.markdown(),
            Format::Github => {
                return print_raw(|output| output.write_all(review.annotations(&mission.files.folder).as_bytes()));
            }
        })
    }
}
