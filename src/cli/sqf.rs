//! `sqf run` and `sqf commands`.

use serde_json::json;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::options::{Assuming, Format, WhichMap};
use super::sqf_check::Check;
use super::{Done, Exit, Failure, files, print, say, say_styled};
use crate::diagnostic::Diagnostic;
use crate::encoding::decode_text;
use crate::engine::{Chance, Dice, Setup, WithGameFiles};
use crate::log::{Event, Objects};
use crate::mission::Surroundings;
use crate::report;
use crate::search::MissionIndex;
use crate::sqf::bytecode::{self, Program};
use crate::sqf::syntax::preprocess;
use crate::sqf::{Fault, FaultKind, Halt};
use crate::wasp::scripts::{Mirror, Runtime};
use crate::wasp::world::{Machine, Preset, World, WorldSpec};

const PIPED_MIB_MAX: u64 = 32;

/// Run or check SQF
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  wasp-replay sqf check my.chernarus")]
pub enum Sqf {
    Run(Run),
    Check(Check),
    Commands(Commands),
}

impl Sqf {
    pub fn run(self) -> Done {
        match self {
            Sqf::Run(command) => command.run(),
            Sqf::Check(command) => command.run(),
            Sqf::Commands(command) => command.run(),
        }
    }
}

/// List the engine's commands with their types and how faithfully they run, or how much of a mission they cover
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  wasp-replay sqf commands\n  wasp-replay sqf commands a2waspwarfare@HEAD")]
pub struct Commands {
    /// Count this mission's files that need no other command, and list the missing ones: a folder or REPO@REV
    mission: Option<PathBuf>,
    /// The folder of the mission whose files are counted
    #[arg(long, value_name = "FOLDER", default_value = "Common/Functions", requires = "mission")]
    under: String,
    #[command(flatten)]
    which: WhichMap,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

impl Commands {
    fn run(self) -> Done {
        let (text, json) = match &self.mission {
            None => (report::commands::text(), report::commands::json()),
            Some(mission) => {
                let reach = MissionIndex::of(&self.which.scripts(mission, &Assuming::default())?, Default::default())?
                    .command_reach(&self.under);
                if reach.files == 0 {
                    return Err(Failure::in_file(
                        mission.display(),
                        format_args!("it has no script under {}", self.under),
                    ));
                }
                (report::sqf::command_reach(&reach, &self.under), json!(reach))
            }
        };
        print(&if self.format == Format::Json { report::json(&json)? } else { text }).map(|()| Exit::Clean)
    }
}

/// Run a script, and print its last value as `str` would
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  wasp-replay sqf run -e \"[1, 2, 3] - [2]\"\n  wasp-replay sqf run test.sqf --world match.jsonl"
)]
pub struct Run {
    /// The script; - is standard input
    #[arg(required_unless_present = "code", conflicts_with = "code")]
    file: Option<PathBuf>,
    /// The script itself, in place of a file
    #[arg(short = 'e', long = "eval", value_name = "CODE", allow_hyphen_values = true)]
    code: Option<String>,
    /// A world as JSON, or a text replay that starts with one. Its towns are in `towns`, and its ids are globals
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
    /// Start this mission first, so that the script can use its functions and constants: a folder or REPO@REV
    #[arg(long, value_name = "MISSION")]
    mission: Option<PathBuf>,
    #[command(flatten)]
    which: WhichMap,
    /// Run as a scheduled script, which can sleep and logs undefined variables
    #[arg(long)]
    scheduled: bool,
    /// The seed of `random`
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    assuming: Assuming,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

fn read_world(path: &Path) -> Result<World, Failure> {
    let failed = |cause: &dyn std::fmt::Display| Failure::in_file(files::label(path), cause);
    let mut objects = Objects::new(files::open(path)?).map_err(|error| failed(&error))?;
    while let Some((line, mut object)) = objects.read::<serde_json::Value>().map_err(|error| failed(&error))? {
        if object.get("wasp-replay").is_some()
            || matches!(serde_json::from_value(object.clone()), Ok(Event::Match(_) | Event::Note(_)))
        {
            continue;
        }
        let spec =
            serde_json::from_value::<WorldSpec>(object.get_mut("world").map(serde_json::Value::take).unwrap_or(object));
        let world =
            spec.map_err(|error| error.to_string()).and_then(|spec| spec.build().map_err(|error| error.to_string()));
        return world.map_err(|cause| failed(&format_args!("line {line}: {cause}")));
    }
    Err(failed(&"the file holds no world"))
}

/// A script from a file or from standard input: its surroundings, its name and its text.
fn read_script(file: &Path) -> Result<(Surroundings, String, String), Failure> {
    if file != "-" {
        return Ok(Surroundings::of_file(file)?);
    }
    let bytes = files::read(file, PIPED_MIB_MAX)?;
    Ok((Surroundings::in_folder(".".into()), "(standard input)".into(), decode_text(&bytes)))
}

impl Run {
    /// Without a world, a mission has its lobby's defaults, and `configFile` is the game's.
    fn set_up(&self, surroundings: Surroundings) -> Result<Mirror, Failure> {
        let assumptions = self.assuming.assumptions();
        let world = match &self.world {
            Some(path) => read_world(path)?,
            None if self.mission.is_some() => WorldSpec { defaults: Preset::Lobby, ..WorldSpec::default() }.build()?,
            None => World::default(),
        };
        let mut mirror = match &self.mission {
            Some(mission) => {
                let mut runtime = Runtime::new(&self.which.scripts(mission, &self.assuming)?.booted(assumptions));
                runtime
                    .enter_world(&world, Machine::Server)
                    .map_err(|fault| Failure::in_file(mission.display(), fault))?;
                runtime.mirror
            }
            None => {
                let program = Program::new(WithGameFiles(surroundings), assumptions);
                let mut mirror =
                    Mirror::new(Setup { game: self.assuming.game_config()?, ..Setup::bare(program) }, assumptions);
                mirror.enter(&world, Machine::Server, None);
                mirror
            }
        };
        mirror.engine.vm.assumptions = assumptions;
        mirror.engine.chance = Chance::Dice(Dice::new(self.seed, Vec::new()));
        if self.world.is_none() {
            mirror.engine.config_override = None;
        }
        Ok(mirror)
    }

    fn run(self) -> Done {
        let (surroundings, name, text) = match (&self.file, &self.code) {
            (Some(file), _) => read_script(file)?,
            (None, code) => (
                Surroundings::in_folder(".".into()),
                "(-e)".into(),
                code.as_deref().unwrap_or_default().trim_start_matches('\u{FEFF}').into(),
            ),
        };
        let source = preprocess(&surroundings, &name, &text).map_err(Halt::from);
        let mut mirror = self.set_up(surroundings)?;
        let value = source.and_then(|source| {
            let script = bytecode::compile(Arc::new(source), self.assuming.assumptions().of_syntax());
            mirror.run_script(&Arc::new(script), self.scheduled)
        });
        let faults: Vec<&Fault> = mirror.engine.errors().chain(value.as_ref().err().map(|fault| &**fault)).collect();
        let log: Vec<&str> = mirror.engine.lines().map(|(_, line)| line).collect();
        let value = value.as_ref().ok().filter(|_| faults.is_empty());
        if self.format == Format::Json {
            let described = |fault: &&Fault| json!({ "kind": fault.kind.to_string(), "code": fault.code.to_string(), "message": fault.message, "stack": fault.stack });
            let errors: Vec<_> = faults.iter().map(described).collect();
            print(&report::json(&json!({ "value": value, "errors": errors, "log": log }))?)?;
        } else {
            log.iter().for_each(|line| say(format_args!("log: {line}")));
            let diagnostics: Vec<Diagnostic> = faults.iter().map(|&fault| fault.into()).collect();
            say_styled(&report::diagnostic::text(&diagnostics));
            value.iter().try_for_each(|value| {
                print(&value.split('\n').map(|line| report::plain(line) + "\n").collect::<String>())
            })?;
        }
        Ok(Exit::of(faults.iter().any(|fault| fault.kind != FaultKind::Unknown), !faults.is_empty()))
    }
}
