//! A started mission on one thread, whose runs are traced.

use enumset::EnumSet;

use super::{Input, Routine, Survey};
use crate::sqf::{Answer, Clue, Fault, FaultKind, Spot, Step, Trace};
use crate::wasp::model::Outcome;
use crate::wasp::scripts::Runtime;
use crate::wasp::world::{Assumptions, World};

/// A search does not dwell on one input.
const FUEL: usize = 400_000;

pub struct Subject {
    runtime: Runtime,
    pub engine: Assumptions,
    /// For each spot, a bit for each answer under each [`Progress`], and one for ending there.
    seen: Vec<u16>,
    touched: Vec<Spot>,
}

pub struct Run {
    pub outcome: Outcome,
    pub faults: Vec<Fault>,
    /// What ended it before its time.
    pub halt: Option<FaultKind>,
}

/// How near a run came to what is sought. Code counts as new again at each level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    None,
    /// It ran changed code.
    Reached,
    /// That led to other values in unchanged code.
    Infected,
}

impl Progress {
    pub fn boost(self) -> u32 {
        3 * self as u32
    }
}

impl Subject {
    pub fn start(survey: &Survey) -> Subject {
        let mut runtime = Runtime::start(&survey.files, survey.engine.of_syntax());
        runtime.vm.trace = Some(Trace::default());
        runtime.vm.limit_fuel(FUEL);
        Subject { runtime, engine: survey.engine, seen: Vec::new(), touched: Vec::new() }
    }

    pub fn run(&mut self, world: &World, input: &Input) -> Run {
        let outcome = self.runtime.answer(world, &input.call, self.engine);
        let halt = self.runtime.halt.as_ref().map(|fault| fault.kind);
        Run { outcome, faults: self.runtime.faults().cloned().collect(), halt }
    }

    /// With the budget that a replay has.
    pub fn run_patiently(&mut self, world: &World, input: &Input) -> Run {
        self.runtime.vm.limit_fuel(usize::MAX);
        let run = self.run(world, input);
        self.runtime.vm.limit_fuel(FUEL);
        run
    }

    /// Runs the input again for its clues, each with the number of steps before it.
    pub fn clues(&mut self, world: &World, input: &Input) -> Vec<(usize, Clue)> {
        self.runtime.vm.trace.iter_mut().for_each(|trace| trace.clues = Some(Vec::new()));
        self.run(world, input);
        self.runtime.vm.trace.as_mut().and_then(|trace| trace.clues.take()).unwrap_or_default()
    }

    /// Those of the last run.
    pub fn steps(&self) -> &[Step] {
        self.runtime.vm.trace.as_ref().map_or(&[], |trace| &trace.steps)
    }

    /// Where the routine's file starts among this machine's spots.
    pub fn origin(&mut self, routine: &Routine) -> u32 {
        self.runtime.vm.source(&routine.file).and_then(Result::ok).map_or(0, |source| self.runtime.vm.origin(&source).0)
    }

    /// Says whether the last run did anything that none before it has.
    pub fn note_coverage(&mut self, progress: Progress) -> bool {
        const ENDS_HERE: u16 = 1 << 12;
        self.seen.resize(self.runtime.vm.spots() as usize, 0);
        let (steps, before) =
            (self.runtime.vm.trace.as_ref().map_or(&[][..], |trace| &trace.steps), self.touched.len());
        let bit = |step: &Step| (step.spot, 1 << (4 * progress as u16 + step.gist.answer() as u16));
        for (spot, bit) in steps.iter().map(bit).chain(steps.last().map(|step| (step.spot, ENDS_HERE))) {
            if let Some(seen) = self.seen.get_mut(spot.0 as usize).filter(|seen| **seen & bit == 0) {
                *seen |= bit;
                self.touched.push(spot);
            }
        }
        self.touched.len() > before
    }

    /// What the operation there has given in any run so far.
    pub fn answers(&self, spot: Spot) -> EnumSet<Answer> {
        let seen = self.seen.get(spot.0 as usize).copied().unwrap_or(0);
        EnumSet::from_u16_truncated(seen | seen >> 4 | seen >> 8)
    }

    pub fn forget_coverage(&mut self) {
        self.touched.drain(..).for_each(|spot| self.seen[spot.0 as usize] = 0);
    }
}
