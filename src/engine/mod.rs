//! A model of the game around the scripts: machines, entities, the network, the clock and the commands.
//!
//! It knows no particular mission, does no I/O, and reads no clock or unseeded randomness. It has not been checked
//! against the game.

mod chance;
mod classes;
mod clock;
mod coast;
pub mod commands;
mod connections;
mod damage;
mod discards;
mod embedded;
mod entities;
mod guesses;
mod handlers;
mod hardships;
mod interface;
mod journal;
mod library;
mod machine;
mod markers;
mod network;
mod output;
mod print;
mod probe;
mod races;
mod scheduler;
mod simulation;
mod snapshot;
mod state_machines;
mod tape;
mod watch;

pub use chance::{Chance, Dice, Rng};
pub use classes::{Class, Family, GameConfig};
pub use clock::{Clock, FRAMES_PER_S};
pub use coast::Coast;
pub use entities::{
    Behaviour, Entities, EntityRef, Group, NewEntity, Object, Order, Properties, Seat, Unit, Vector, Waypoint,
};
pub use guesses::{Guess, Guesses};
pub use hardships::Hardships;
pub use interface::{Control, ControlKind, MouseButton, Press};
pub use journal::{Event, EventKind, Journal};
pub use library::{LIBRARY_FUNCTIONS, WithGameFiles};
pub use machine::{Machine, MachineId, Role};
pub use output::{Message, Output};
pub use probe::Probe;
pub use races::{Collision, Variable, Write};
pub use scheduler::{TIME_SLICE, Task};
pub use simulation::{STEP_S, Simulation};
pub use snapshot::Snapshot;
pub use tape::TapedEvent;

use std::sync::Arc;

use crate::sqf::bytecode::Program;
use crate::sqf::config::Config;
use crate::sqf::{Assumptions, Vm};

type Localize = dyn Fn(&str) -> Option<String> + Send + Sync;

/// What the engine is given of a mission, beside its scripts. Threads share it.
#[derive(Clone)]
pub struct Setup {
    pub program: Arc<Program>,
    pub game: Arc<GameConfig>,
    /// `description.ext`.
    pub mission_config: Arc<Config>,
    /// The stringtable: the text of a key.
    pub localize: Arc<Localize>,
    pub world_name: String,
    pub mission_name: String,
}

/// All machines of one match, on one thread.
pub struct Engine {
    pub vm: Vm,
    pub setup: Setup,
    pub entities: Entities,
    pub clock: Clock,
    pub chance: Chance,
    /// The machine that runs now.
    pub here: MachineId,
    /// The weather, the view distance and whatever else belongs to no entity.
    pub environment: Properties,
    pub coast: Coast,
    /// Takes the place of `configFile`, and what it lacks does not exist, unless a user's dump has it.
    pub config_override: Option<Arc<Config>>,
    /// With `None`, a script stops as unknown where we could only guess.
    pub guesses: Option<Guesses>,
    /// Kept for a run whose effects will be compared with another's.
    pub journal: Option<Journal>,
    /// Kept for a whole match.
    pub watch: Option<watch::Watch>,
    pub races: races::Races,
    /// Kept for a whole match that is compared with another build's.
    pub tape: Option<Vec<TapedEvent>>,
    pub output: Vec<Output>,
    /// Scripts that `execVM` only records, by the name of their file.
    pub skipped_scripts: &'static [&'static str],
    /// `endMission` or `failMission` has run on the server.
    pub has_ended: bool,
    hardships: Hardships,
    hardship_streams: hardships::HardshipStreams,
    machines: Vec<Machine>,
    /// A bit for each machine that has disconnected, by its index.
    retired: u128,
    scheduler: scheduler::Scheduler,
    network: network::Network,
    probing: probe::Probing,
    state_machines: state_machines::StateMachines,
    embedded: embedded::Embedded,
    classes: classes::ClassCache,
    thawed: snapshot::Thawed,
    rows: &'static [commands::Row],
    /// Kept so that `format` need not ask for memory twice.
    format_buffer: String,
}

impl Setup {
    /// For scripts that belong to no mission.
    pub fn bare(program: Arc<Program>) -> Setup {
        Setup {
            program,
            game: GameConfig::built_in(),
            mission_config: Arc::default(),
            localize: Arc::new(|_| None),
            world_name: String::new(),
            mission_name: String::new(),
        }
    }
}

impl Engine {
    /// A dedicated server in an empty world, at time 0.
    pub fn new(setup: Setup, assumptions: Assumptions) -> Engine {
        let mut engine = Engine {
            vm: Vm::new(setup.program.clone(), assumptions),
            setup,
            entities: Entities::default(),
            clock: Clock::running_from(0.0),
            chance: Chance::Dice(Dice::new(0, Vec::new())),
            here: MachineId::SERVER,
            environment: Properties::default(),
            coast: Coast::default(),
            config_override: None,
            guesses: None,
            journal: None,
            watch: None,
            races: races::Races::default(),
            tape: None,
            output: Vec::new(),
            skipped_scripts: &[],
            has_ended: false,
            hardships: Hardships::default(),
            hardship_streams: hardships::HardshipStreams::default(),
            machines: Vec::new(),
            retired: 0,
            scheduler: scheduler::Scheduler::default(),
            network: network::Network::default(),
            probing: probe::Probing::default(),
            state_machines: state_machines::StateMachines::default(),
            embedded: embedded::Embedded::default(),
            classes: classes::ClassCache::default(),
            thawed: snapshot::Thawed::default(),
            rows: commands::rows(),
            format_buffer: String::new(),
        };
        engine.reset(None);
        engine
    }

    /// Empties the world for a new run, whose globals are the snapshot's. It costs what the last run touched.
    pub fn reset(&mut self, snapshot: Option<&Arc<Snapshot>>) {
        self.vm.reset();
        self.entities.clear();
        self.clock = Clock::running_from(0.0);
        self.here = MachineId::SERVER;
        self.environment = Properties::default();
        self.output.clear();
        self.has_ended = false;
        self.machines.clear();
        self.retired = 0;
        self.machines.extend([Machine::new(Role::LateJoiners), Machine::new(Role::Server)]);
        self.scheduler.clear();
        self.network = network::Network::default();
        self.thawed.reset(snapshot);
        if let Some(journal) = &mut self.journal {
            journal.clear();
        }
    }
}
