//! `sqf run` and `sqf commands`.

use serde_json::json;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::options::{Assuming, Format, WhichMap};
use super::sqf_check::Check;
use super::{Done, Exit, Failure, files, print, say};
use crate::encoding::decode_text;
use crate::log::{Event, Objects};
use crate::mission::Surroundings;
use crate::report;
use crate::search::MissionIndex;
use crate::sqf::syntax::preprocess;
use crate::sqf::{self, Fault, FaultKind, Value, Vm};
use crate::wasp::world::{Dice, World, WorldSpec};

const PIPED_MIB_MAX: u64 = 32;
/// How long a scheduled script may sleep in all.
const SCHEDULED_S: f32 = 24.0 * 3600.0;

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

/// List the engine commands that can be run, or how much of a mission they cover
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
            None => (report::sqf::commands(), json!({ "commands": sqf::runnable(), "acts": sqf::acts_only() })),
            Some(mission) => {
                let reach = MissionIndex::of(&self.which.scripts(mission)?.files, Default::default())?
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
    fn run(self) -> Done {
        let (surroundings, name, text) = match (&self.file, &self.code) {
            (Some(file), _) => read_script(file)?,
            (None, code) => (
                Surroundings::in_folder(".".into()),
                "(-e)".into(),
                code.as_deref().unwrap_or_default().trim_start_matches('\u{FEFF}').into(),
            ),
        };
        let world = self.world.as_deref().map(read_world).transpose()?.unwrap_or_default();
        let source = preprocess(&surroundings, &name, &text);
        let engine = self.assuming.assumptions();
        let mut vm = match &self.mission {
            Some(mission) => (self.which.scripts(mission)?.machine_on(&world, engine))
                .map_err(|fault| Failure::in_file(mission.display(), format_args!("it does not start: {fault}")))?,
            None => {
                let mut vm = Vm::new(Rc::new(surroundings), engine);
                vm.reset(&world);
                vm
            }
        };
        vm.dice = Dice::new(self.seed, Vec::new());
        let value = source.map_err(|error| Box::new(Fault::from(error))).and_then(|source| {
            vm.name_entities()?;
            let block = vm.compile_source(&Rc::new(source));
            let script = vm.start(block, Value::Nil, Vec::new(), self.scheduled)?;
            while let Some(time) = vm.wakes_at(script) {
                if time > world.time + SCHEDULED_S {
                    return Err(Fault::budget("the script is still sleeping after a day"));
                }
                vm.run_until(time)?;
            }
            vm.text(&vm.result().unwrap_or_default())
        });
        let faults: Vec<&Fault> = vm.errors.iter().chain(value.as_ref().err().map(|fault| &**fault)).collect();
        let value = value.as_ref().ok().filter(|_| faults.is_empty());
        if self.format == Format::Json {
            let described = |fault: &&Fault| json!({ "kind": fault.kind.to_string(), "message": fault.message, "stack": fault.stack });
            let (errors, log): (Vec<_>, Vec<_>) =
                (faults.iter().map(described).collect(), vm.log.iter().map(|(_, line)| line).collect());
            print(&report::json(&json!({ "value": value, "errors": errors, "log": log }))?)?;
        } else {
            vm.log.iter().for_each(|(_, line)| say(format_args!("log: {line}")));
            faults.iter().for_each(|fault| report::sqf::fault(fault).lines().for_each(say));
            value.iter().try_for_each(|value| {
                print(&value.split('\n').map(|line| report::plain(line) + "\n").collect::<String>())
            })?;
        }
        Ok(Exit::of(faults.iter().any(|fault| fault.kind != FaultKind::Unknown), !faults.is_empty()))
    }
}
