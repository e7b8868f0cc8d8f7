//! What a boot of the mission leaves, without what chance or the clock decide.

mod reading;
mod text;

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use crate::diagnostic::Diagnostic;
use crate::engine::{Chance, Clock, Engine, Message};
use crate::mission::{Launch, Lobby};
use crate::soak::{Client, Match, Mission, Plan, Visit};
use crate::sqf::{Assumptions, Fault, FaultKind, Halt};

/// Each boot is read at these times of its match, so that counters and timers show as such.
const READING_TIMES_S: [f32; 2] = [15.0, 30.0];
/// What the first draw of each `random` gives in each boot. The extremes bring out even an unlikely outcome.
const FIRST_ROLLS: [Option<f32>; 4] = [Some(0.0), Some(0.9999), Some(0.5), None];
/// After this many scripts have run into a limit, the boot is given up.
const OVERRUNS_MAX: usize = 5;
/// Stands for a value that is not the same in all readings.
const VARIES: &str = "(varies)";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Section {
    Errors,
    Parameters,
    Constants,
    Prices,
    Towns,
}

/// By section, and by name in lower case.
#[derive(Default)]
pub struct BootState(BTreeMap<(Section, String), Entry>);

struct Entry {
    name: String,
    /// A long array has a line for each element.
    value: String,
}

impl BootState {
    /// Boots the server several times, with the lobby's defaults.
    pub fn of(mission: &Mission, assumptions: Assumptions) -> Result<BootState, Halt> {
        let launch = &mission.launch;
        let mut readings = Vec::new();
        for (number, first_roll) in (1..).zip(FIRST_ROLLS) {
            readings.extend(boot(launch, assumptions, number, first_roll)?);
        }
        let mut state = readings.into_iter().reduce(BootState::common_part).unwrap_or_default();
        reading::add_parameters(&mut state, &launch.description);
        if state.0.keys().any(|(section, _)| *section == Section::Prices) {
            let [first, second] = [1, 2].map(|seed| players_prices(mission, assumptions, seed));
            for (key, entry) in first.common_part(second).0 {
                state.0.entry(key).or_insert(entry);
            }
        }
        Ok(state)
    }

    /// `NAME = value` for each entry, in the order of their names.
    pub fn text(&self, section: Section) -> String {
        let entries = self.0.iter().filter(|((own, _), _)| *own == section);
        entries.map(|(_, entry)| format!("{} = {}\n", entry.name, entry.value)).collect()
    }

    fn add(&mut self, section: Section, name: &str, value: String) {
        let name = text::on_one_line(name.trim());
        self.0.insert((section, name.to_lowercase()), Entry { name, value });
    }

    fn common_part(mut self, other: BootState) -> BootState {
        self.0.retain(|key, _| other.0.contains_key(key));
        for (key, entry) in &mut self.0 {
            if other.0[key].value != entry.value {
                entry.value = VARIES.into();
            }
        }
        self
    }
}

fn boot(
    launch: &Launch,
    assumptions: Assumptions,
    number: u8,
    first_roll: Option<f32>,
) -> Result<Vec<BootState>, Halt> {
    let mut engine = launch.engine(Lobby::Defaults, assumptions.for_whole_match(), number.into());
    if let Chance::Streams { first_roll: own, .. } = &mut engine.chance {
        *own = first_roll;
    }
    // A server's uptime is a matter of chance too.
    engine.clock = Clock::before_start(f32::from(number) * 100.0, 5.0);
    // An installed recorder is no part of the mission's behaviour.
    engine.provide("WASPREC_OFF", true);
    launch.start_server(&mut engine, Lobby::Defaults)?;
    let mut readings = Vec::new();
    let mut errors = BTreeMap::new();
    for time in READING_TIMES_S {
        run_until(&mut engine, time, &mut errors)?;
        readings.push(reading::read(&engine));
    }
    for reading in &mut readings {
        for (id, message) in &errors {
            reading.add(Section::Errors, id, text::on_one_line(message));
        }
    }
    Ok(readings)
}

/// Only a player's machine loads the prices of gear.
fn players_prices(mission: &Mission, assumptions: Assumptions, seed: u64) -> BootState {
    let player = Client::Player(1);
    let time = READING_TIMES_S[0];
    let plan = Plan::new(time / 60.0, vec![Visit::lasting(player, 0.0)], assumptions);
    let mut game = Match::start(mission, &plan, seed);
    game.clients.are_players_idle = true;
    game.run_until(time, &AtomicBool::new(false), &|_| ());
    let machine = game.clients.machine_of(player);
    machine.map(|machine| reading::prices_on(&game.engine, machine)).unwrap_or_default()
}

/// `errors` gets the message of each script error, by the id of its finding.
fn run_until(engine: &mut Engine, time: f32, errors: &mut BTreeMap<String, String>) -> Result<(), Halt> {
    let last_frame = engine.clock.frame_at(time);
    let mut note = |fault: &Fault| {
        errors.entry(Diagnostic::from(fault).id).or_insert_with(|| fault.cause().to_owned());
    };
    let mut overruns = 0;
    loop {
        engine.vm.refuel();
        let ran = engine.run_next(last_frame);
        for output in engine.output.drain(..) {
            if let Message::Error(fault, None) = output.message {
                note(&fault);
            }
        }
        match ran {
            Ok(true) => {}
            Ok(false) => return engine.advance_to(last_frame),
            Err(fault) if fault.kind == FaultKind::Budget && overruns == OVERRUNS_MAX => return Err(fault),
            Err(fault) if fault.kind == FaultKind::Unknown => {}
            Err(fault) => {
                overruns += usize::from(fault.kind == FaultKind::Budget);
                note(&fault);
            }
        }
    }
}
