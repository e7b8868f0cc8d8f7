//! A machine for many short runs: code is compiled once, and a reset costs what the last run touched.

mod code;
mod coverage;
mod execute;
mod fault;
pub(super) mod frames;
mod loading;
mod print;
mod scheduler;
mod shortcuts;
pub(super) mod things;
mod tokens;
mod trace;
pub(super) mod value;
pub(super) mod variables;

pub use code::Block;
pub use coverage::{Coverage, Reached};
pub use fault::{Fault, FaultKind, Halt};
pub use scheduler::ScriptId;
pub use things::Thing;
pub use tokens::{Role, Token};
pub use trace::{Answer, Clue, Spot, Step, Trace};
pub use value::Value;

use std::rc::Rc;

use super::Files;
use super::commands::Scratch;
use crate::wasp::model::Effect;
use crate::wasp::world::{Assumptions, Dice, Machine, PLAYER, UnitId, World};

/// Operations, with one more for each element or 16 bytes that a command handles.
const FUEL: usize = 30_000_000;
const ELEMENTS_MAX: usize = 1_000_000;
const TEXT_BYTES_MAX: usize = 8 << 20;
/// 128 MiB of values.
const LIVE_CELLS_MAX: usize = 8 << 20;
const LOG_LINES_MAX: usize = 100_000;

pub struct Vm {
    pub world: World,
    /// What is compiled was parsed under these, so a change of the syntax's rules needs a new machine.
    pub engine: Assumptions,
    pub machine: Machine,
    pub player: Option<UnitId>,
    pub world_name: String,
    pub dice: Dice,
    /// Each `diag_log`, with its time.
    pub log: Vec<(f32, String)>,
    /// The errors after which the script went on.
    pub errors: Vec<Fault>,
    pub effects: Vec<Effect>,
    /// Each command that only acts, with its operands.
    pub acts: Vec<String>,
    /// The operations that have run, without what commands spend on elements.
    pub operations: u64,
    /// Runs are traced while this is set.
    pub trace: Option<Trace>,
    pub(super) scratch: Scratch,
    pub(super) script: scheduler::Script,
    pub(super) things: things::Things,
    /// Nothing waits, and a statement that cannot run is skipped.
    pub(super) is_starting_up: bool,
    scheduler: scheduler::Scheduler,
    symbols: variables::Symbols,
    library: loading::Library,
    fuel: usize,
    full_tank: usize,
    /// Reading it was no error, but an error that follows is likely to stem from it.
    last_unset: Option<variables::Symbol>,
}

impl Vm {
    pub fn new(files: Rc<dyn Files>, engine: Assumptions) -> Vm {
        let (world, machine, player, world_name, log, errors, effects, scratch, script, things, scheduler, last_unset) =
            Default::default();
        let (dice, symbols, library) =
            (Dice::new(0, Vec::new()), variables::Symbols::new(), loading::Library::new(files));
        Vm {
            world,
            engine,
            machine,
            player,
            world_name,
            dice,
            log,
            errors,
            effects,
            acts: Vec::new(),
            operations: 0,
            trace: None,
            scratch,
            script,
            things,
            is_starting_up: false,
            scheduler,
            symbols,
            library,
            fuel: FUEL,
            full_tank: FUEL,
            last_unset,
        }
    }

    /// Runs one of the mission's start-up scripts for the globals that it sets, and keeps those for
    /// every later run. Scripts that it starts do not run, except other start-up files.
    pub fn start_up(&mut self, block: Rc<Block>) -> Result<(), Halt> {
        self.reset(&World::default());
        self.is_starting_up = true;
        let ran = self.start(block, Value::array([(); 0]), Vec::new(), true).and_then(|_| self.run_until(0.0));
        self.is_starting_up = false;
        self.keep_globals();
        ran
    }

    /// Makes the globals as they are now those that every later run begins with.
    pub fn keep_globals(&mut self) {
        self.symbols.freeze();
        self.forget_coverage();
    }

    /// Begins a run: the globals are start-up's, with the world's variables laid over them.
    pub fn reset(&mut self, world: &World) {
        self.world = world.clone();
        (self.machine, self.last_unset) = Default::default();
        self.player = world.vars.get(PLAYER).and_then(crate::wasp::world::Value::as_name).map(UnitId);
        (self.scratch, self.scheduler) = Default::default();
        self.log.clear();
        self.errors.clear();
        self.effects.clear();
        self.acts.clear();
        if let Some(trace) = &mut self.trace {
            trace.steps.clear();
            trace.clues.iter_mut().for_each(Vec::clear);
        }
        self.things.clear();
        self.symbols.reset();
        self.refuel();
        for (name, value) in world.vars.iter() {
            let value = self.import(value);
            self.provide(name, value);
        }
    }

    /// Ends a run: writes globals and shared arrays back into the world.
    pub fn settle(&mut self) -> Result<(), Halt> {
        self.fuel = FUEL;
        self.store_shared_variables()?;
        for (name, value, initial) in self.written_globals() {
            let value = self.export(&value)?;
            let before = match (self.world.vars.stored(&name).cloned(), initial) {
                (Some(mut stored), _) => {
                    self.world.nullify(&mut stored);
                    Some(stored)
                }
                (None, Some(initial @ Value::Array(_))) => Some(self.export(&initial)?),
                // An array that the host provided for this run.
                (None, Some(_)) => continue,
                (None, None) => None,
            };
            if before.as_ref() != Some(&value) {
                self.world.vars.set(&name, value);
            }
        }
        Ok(())
    }

    pub fn refuel(&mut self) {
        self.fuel = self.full_tank;
    }

    /// Lowers the budget of later runs, for a search that must not dwell on one input.
    pub fn limit_fuel(&mut self, operations: usize) {
        self.full_tank = operations.min(FUEL);
    }

    #[inline]
    pub(super) fn spend(&mut self, fuel: usize) -> Result<(), Halt> {
        self.fuel = self.fuel.checked_sub(fuel).ok_or_else(|| out_of_fuel(self.full_tank))?;
        Ok(())
    }

    /// Pays for an array of that many elements, before it is made.
    #[inline]
    pub(super) fn make_room(&mut self, elements: usize) -> Result<(), Halt> {
        if !has_room(elements, elements) {
            return Err(Fault::budget(format!(
                "an array has more than {ELEMENTS_MAX} elements, or all values take over 128 MiB"
            )));
        }
        self.spend(elements)
    }

    /// Pays for lengthening an array.
    #[inline]
    pub(super) fn grow(&mut self, from: usize, to: usize) -> Result<(), Halt> {
        self.make_room(if to > ELEMENTS_MAX { to } else { to.saturating_sub(from) })
    }

    pub(super) fn check_text_length(&self, bytes: usize) -> Result<(), Halt> {
        if bytes > TEXT_BYTES_MAX {
            Err(Fault::budget(format!("a string is longer than {} MiB", TEXT_BYTES_MAX >> 20)))
        } else {
            Ok(())
        }
    }

    pub(super) fn make_room_for_text(&mut self, bytes: usize) -> Result<(), Halt> {
        self.check_text_length(bytes)?;
        self.make_room(bytes / size_of::<Value>())
    }

    /// Records a command that changes nothing which the world holds.
    pub(super) fn act(&mut self, left: Option<&Value>, command: &str, right: Option<&Value>) -> Result<(), Halt> {
        if self.is_starting_up {
            return Ok(());
        }
        if self.acts.len() == LOG_LINES_MAX {
            return Err(Fault::budget(format!("more than {LOG_LINES_MAX} commands act")));
        }
        let mut shown =
            |operand: Option<&Value>| operand.map(|it| self.export(it).map(|it| it.to_string())).transpose();
        let parts: Vec<String> = [shown(left)?, Some(command.into()), shown(right)?].into_iter().flatten().collect();
        let act = parts.join(" ");
        self.spend(act.len())?;
        self.acts.push(act);
        Ok(())
    }

    /// The engine cuts a line at 1023 bytes, quotes included.
    pub(super) fn write_log(&mut self, mut line: String) -> Result<(), Halt> {
        if self.log.len() == LOG_LINES_MAX {
            return Err(Fault::budget(format!("more than {LOG_LINES_MAX} lines are logged")));
        }
        line.truncate(line.floor_char_boundary(1021));
        line.shrink_to_fit();
        self.log.push((self.world.time, line));
        Ok(())
    }
}

/// Whether an array may be that long, having grown by that much.
#[inline]
fn has_room(length: usize, added: usize) -> bool {
    length <= ELEMENTS_MAX && value::live_cells() + added <= LIVE_CELLS_MAX
}

#[cold]
fn out_of_fuel(operations: usize) -> Halt {
    Fault::budget(format!("the script has not ended after {operations} operations: is a loop endless?"))
}
