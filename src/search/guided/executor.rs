//! A started mission on one thread, whose runs are traced.

use enumset::EnumSet;

use super::Input;
use crate::search::{MissionIndex, Routine};
use crate::sqf::{Answer, Fault, FaultCode, FaultKind, Pause, Spot, Step, Trace};
use crate::wasp::model::{Call, Outcome};
use crate::wasp::scripts::{Clue, Runtime};
use crate::wasp::world::{Assumptions, World};

/// A search does not dwell on one input.
const FUEL: usize = 400_000;

pub struct Executor {
    runtime: Runtime,
    pub engine: Assumptions,
    /// For each spot, a bit for each answer under each [`Proximity`], and one for ending there.
    seen: Vec<u16>,
    /// The spots at which `seen` is not 0.
    touched: Vec<Spot>,
}

/// What one call did.
pub struct CallRun {
    pub outcome: Outcome,
    pub faults: Vec<Fault>,
    /// What ended it before its time.
    pub halt: Option<FaultKind>,
    /// It had not returned when the time for which it is watched was over.
    pub is_waiting: bool,
    /// The scripts that were held in a `waitUntil` by then, those that it started included.
    pub open_waits: usize,
    /// It, or some script that it started, had not ended by then.
    pub is_unfinished: bool,
}

/// How near a run came to what is sought. Code counts as new again at each level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Proximity {
    Far,
    /// It ran changed code.
    Reached,
    /// That led to other values in unchanged code.
    Infected,
}

impl Proximity {
    pub fn boost(self) -> u32 {
        3 * self as u32
    }
}

impl CallRun {
    /// Whether it, or something that it started, is still waiting where the other run is not.
    pub fn waits_longer_than(&self, other: &CallRun) -> bool {
        let has_more_waits = self.halt.is_none() && self.open_waits > other.open_waits;
        !other.is_waiting && (self.is_waiting || has_more_waits)
    }

    /// The fault that ended it because we cannot know what the game would do.
    pub fn unknown_fault(&self) -> Option<&Fault> {
        self.faults.last().filter(|fault| fault.kind == FaultKind::Unknown)
    }

    pub fn keeps_state(&self, before: &World) -> bool {
        self.faults.is_empty() && !before.changes(&self.outcome.world).is_empty()
    }
}

impl Executor {
    pub fn start(index: &MissionIndex) -> Executor {
        let mut runtime = Runtime::new(&index.booted);
        runtime.vm_mut().trace = Some(Trace::default());
        runtime.vm_mut().limit_fuel(FUEL);
        Executor { runtime, engine: index.engine, seen: Vec::new(), touched: Vec::new() }
    }

    pub fn run(&mut self, world: &World, call: &Call) -> CallRun {
        let outcome = self.runtime.answer(world, call, self.engine);
        let halt = self.runtime.halt.as_ref().map(|fault| fault.kind);
        let waits_for_ever = self.runtime.halt.as_ref().is_some_and(|fault| fault.code == FaultCode::EndlessWait);
        let is_waiting = self.runtime.is_waiting || waits_for_ever;
        let tasks = self.runtime.mirror.engine.tasks();
        let open_waits = tasks.iter().filter(|(_, task)| matches!(task.script.pause, Some(Pause::Poll(_)))).count();
        let is_unfinished = halt.is_none() && !tasks.is_empty();
        CallRun {
            outcome,
            faults: self.runtime.faults().cloned().collect(),
            halt,
            is_waiting,
            open_waits,
            is_unfinished,
        }
    }

    /// With the budget that a replay has.
    pub fn run_patiently(&mut self, world: &World, call: &Call) -> CallRun {
        self.runtime.vm_mut().limit_fuel(usize::MAX);
        let run = self.run(world, call);
        self.runtime.vm_mut().limit_fuel(FUEL);
        run
    }

    /// The world in which the input's last call is made. `None` if an earlier call goes wrong.
    pub fn run_earlier_calls(&mut self, mut world: World, input: &Input) -> Option<World> {
        for call in &input.earlier_calls {
            let run = self.run(&world, call);
            if !run.faults.is_empty() || run.outcome.unknown.is_some() || run.is_waiting {
                return None;
            }
            world = run.outcome.world;
        }
        Some(world)
    }

    /// Runs the call again for its clues, each with the number of steps before it.
    pub fn clues(&mut self, world: &World, call: &Call) -> Vec<(usize, Clue)> {
        self.runtime.clues(world, call, self.engine)
    }

    /// Those of the last run.
    pub fn steps(&self) -> &[Step] {
        self.runtime.vm().trace.as_ref().map_or(&[], |trace| &trace.steps)
    }

    /// What the last run cost, in steps. An empty loop uses up its fuel in very few.
    pub fn work(&self) -> usize {
        let is_over_budget = self.runtime.halt.as_ref().is_some_and(|fault| fault.kind == FaultKind::Budget);
        if is_over_budget { FUEL } else { self.steps().len() }
    }

    /// Where the routine's file starts among this VM's spots.
    pub fn origin(&mut self, routine: &Routine) -> u32 {
        self.runtime.vm_mut().origin(&routine.source).0
    }

    /// Says whether the last run did anything that none before it has.
    pub fn note_coverage(&mut self, proximity: Proximity) -> bool {
        const ENDS_HERE: u16 = 1 << 12;
        self.seen.resize(self.runtime.vm().spots() as usize, 0);
        let steps = self.runtime.vm().trace.as_ref().map_or(&[][..], |trace| &trace.steps);
        let answers = steps.iter().map(|step| (step.spot, 1 << (4 * proximity as u16 + step.gist.answer() as u16)));
        let end = steps.last().map(|step| (step.spot, ENDS_HERE));
        let mut is_new = false;
        for (spot, bit) in answers.chain(end) {
            if let Some(seen) = self.seen.get_mut(spot.0 as usize).filter(|seen| **seen & bit == 0) {
                *seen |= bit;
                self.touched.push(spot);
                is_new = true;
            }
        }
        is_new
    }

    /// What the operation there has given in any run so far.
    pub fn answers(&self, spot: Spot) -> EnumSet<Answer> {
        let seen = self.seen.get(spot.0 as usize).copied().unwrap_or(0);
        EnumSet::from_u16_truncated(seen | seen >> 4 | seen >> 8)
    }

    pub fn forget_coverage(&mut self) {
        for spot in self.touched.drain(..) {
            self.seen[spot.0 as usize] = 0;
        }
    }
}
