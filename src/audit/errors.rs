//! Searches every routine for script errors, and keeps those that the script itself is to blame for.

use std::collections::BTreeMap;
use std::time::Instant;

use super::blame::{Blame, Cause, Judge};
use super::{Class, Reproduction};
use crate::search::{
    self, CallRun, Energy, Evaluation, Executor, Hint, Input, InputHints, Limits, MissionIndex, Objective, PLAUSIBLE,
    Proximity, RETUNED, Reach, RoutineId, Settings, in_parallel, reach_of,
};
use crate::sqf::FaultKind;
use crate::sqf::syntax::Place;
use crate::wasp::model::{Faithful, Function, Implementation};
use crate::wasp::world::World;

/// In steps of the VM.
const DEFAULT_WORK: u64 = 500_000;
/// A modelled function gets this many times the search of another.
const MODELLED_SHARES: u64 = 10;

pub struct ErrorSearch<'a> {
    pub index: &'a MissionIndex,
    pub settings: &'a Settings,
    pub limits: Limits,
    pub deadline: Option<Instant>,
    pub is_suspicious: bool,
}

#[derive(Default)]
pub struct ErrorsFound {
    pub findings: Vec<Reproduction>,
    pub searched: usize,
    pub partly_unknown: usize,
}

/// An error that counts, and the input that raised it.
struct Detection {
    cause: Cause,
    place: Place,
    message: String,
    implausibility: u32,
    input: Input,
}

impl Detection {
    fn id(&self) -> String {
        self.cause.id(&self.place, &self.message)
    }
}

impl ErrorSearch<'_> {
    pub fn run(&self) -> ErrorsFound {
        let index = self.index;
        let judge = Judge::new(index);
        let collector = index.look_up("GroupsGC");
        let is_searched = |&id: &RoutineId| !index[id].is_start_up && index.is_used(id);
        let routines: Vec<RoutineId> = index.ids().filter(is_searched).collect();
        let search_one = |executor: &mut Executor, number: usize| {
            let id = routines[number];
            let name = if Some(id) == collector { "GroupsGC" } else { &index[id].name };
            let shares = if Function::named(name) == Function::Other { 1 } else { MODELLED_SHARES };
            let share = shares as f64 / (routines.len() - number) as f64;
            let budget = self.limits.budget(self.deadline, share, DEFAULT_WORK * shares);
            let hints = InputHints::new(name, &[(index, id)], self.settings);
            executor.forget_coverage();
            let mut run = RoutineRun::new(self, &judge, &hints, id, executor);
            let runs = search::search(&hints, self.limits.seed, budget, &mut run);
            let found = std::mem::take(&mut run.found).into_values();
            ErrorsFound {
                findings: found.filter_map(|detection| run.finding(detection)).collect(),
                searched: usize::from(runs > 0),
                partly_unknown: usize::from(run.is_partly_unknown),
            }
        };
        merge(in_parallel(routines.len(), self.limits.threads, || Executor::start(index), search_one))
    }

    /// The error that the input still raises. Else the one of that id, if a search of its routine finds another way there.
    pub fn retry(&self, finding_id: &str, input: &Input) -> Option<Reproduction> {
        let name = input.call.name();
        let id = self.index.look_up(&name)?;
        let judge = Judge::new(self.index);
        let hints = InputHints::new(&name, &[(self.index, id)], self.settings);
        let mut executor = Executor::start(self.index);
        let mut run = RoutineRun::new(self, &judge, &hints, id, &mut executor);
        run.evaluate(input, input.world.build().ok()?);
        if run.found.is_empty() {
            search::search(&hints, self.limits.seed, self.limits.budget(None, 1.0, DEFAULT_WORK), &mut run);
            run.found.retain(|id, _| id.eq_ignore_ascii_case(finding_id));
        }
        let (_, detection) = run.found.pop_first()?;
        run.finding(detection)
    }
}

/// Of two findings with one id, the one nearer to a live server stays, and then the smaller.
fn merge(results: Vec<ErrorsFound>) -> ErrorsFound {
    let rank = |finding: &Reproduction| (finding.reach, finding.scenario.entities());
    let mut all = ErrorsFound::default();
    let mut best = BTreeMap::<String, Reproduction>::new();
    for result in results {
        all.searched += result.searched;
        all.partly_unknown += result.partly_unknown;
        for finding in result.findings {
            if best.get(&finding.diagnostic.id).is_none_or(|known| rank(&finding) < rank(known)) {
                best.insert(finding.diagnostic.id.clone(), finding);
            }
        }
    }
    all.findings = best.into_values().collect();
    all
}

/// The search of one routine.
struct RoutineRun<'a> {
    search: &'a ErrorSearch<'a>,
    judge: &'a Judge<'a>,
    hints: &'a InputHints<'a>,
    id: RoutineId,
    executor: &'a mut Executor,
    /// The most plausible input for each id.
    found: BTreeMap<String, Detection>,
    is_partly_unknown: bool,
}

impl Objective for RoutineRun<'_> {
    fn evaluate(&mut self, input: &Input, world: World) -> Evaluation {
        let Some(before) = self.executor.run_earlier_calls(world, input) else { return Evaluation::default() };
        let run = self.executor.run(&before, &input.call);
        let steps = self.executor.work();
        self.is_partly_unknown |= run.halt == Some(FaultKind::Unknown);
        let proximity = if run.faults.is_empty() { Proximity::Reached } else { Proximity::Far };
        let is_new = self.executor.note_coverage(proximity);
        if let Some(detection) = self.detect(input, &before, &run) {
            let id = detection.id();
            let is_better = self.found.get(&id).is_none_or(|known| detection.implausibility < known.implausibility);
            if is_better && input.is_replayable() {
                self.found.insert(id, detection);
            }
        }
        if !is_new {
            return Evaluation { steps, ..Evaluation::default() };
        }
        let clues = self.executor.clues(&before, &input.call);
        let energy = Energy { boost: proximity.boost(), exposure: 0, keeps_state: run.keeps_state(&before) };
        let hints = Hint::select(self.executor.steps(), clues, |_| false);
        Evaluation { steps, keep: Some((hints, energy)), ..Evaluation::default() }
    }
}

impl<'a> RoutineRun<'a> {
    fn new(
        search: &'a ErrorSearch<'a>,
        judge: &'a Judge<'a>,
        hints: &'a InputHints<'a>,
        id: RoutineId,
        executor: &'a mut Executor,
    ) -> RoutineRun<'a> {
        RoutineRun { search, judge, hints, id, executor, found: BTreeMap::new(), is_partly_unknown: false }
    }

    /// Only a run's first error says anything. The later ones may follow from it.
    fn detect(&mut self, input: &Input, before: &World, run: &CallRun) -> Option<Detection> {
        let fault = run.faults.first().filter(|fault| matches!(fault.kind, FaultKind::Script(_)))?;
        let place = fault.stack.first()?;
        let model = Faithful::MISSION.answer(before, &input.call, self.executor.engine);
        let is_modelled = model.unknown.is_none();
        let is_known_quirk = is_modelled && !model.errors.is_empty();
        if is_known_quirk {
            return None;
        }
        // What else a global holds on a server is not known, so a made-up value proves nothing.
        let constants = &self.search.index.constants;
        let sets_only_constants = input.world.vars.iter().all(|(name, _)| constants.contains_key(name));
        let cause = match self.judge.blame(self.id, fault, place, self.executor) {
            Blame::Script(cause) => cause,
            Blame::Unclear if is_modelled && sets_only_constants => Cause::Regression,
            _ if self.search.is_suspicious => Cause::Unproven,
            _ => return None,
        };
        let implausibility = self.hints.implausibility(input);
        let limit = if cause == Cause::Regression { RETUNED } else { PLAUSIBLE };
        (implausibility <= limit).then(|| Detection {
            cause,
            place: place.clone(),
            message: fault.message.clone(),
            implausibility,
            input: input.clone(),
        })
    }

    /// The same error on another input, which is no less plausible.
    fn detect_again(&mut self, input: &Input, first: &Detection) -> Option<Detection> {
        let world = input.world.build().ok().filter(|_| self.hints.keeps_pins(input))?;
        let before = self.executor.run_earlier_calls(world, input)?;
        let run = self.executor.run(&before, &input.call);
        let again = self.detect(input, &before, &run)?;
        let is_same = again.cause == first.cause && again.place == first.place;
        (is_same && again.implausibility <= first.implausibility).then_some(again)
    }

    fn finding(&mut self, first: Detection) -> Option<Reproduction> {
        let input = first.input.shrunk(&mut |input| self.detect_again(input, &first).is_some());
        let detection = self.detect_again(&input, &first)?;
        let engine = self.executor.engine;
        let mut gone_under = Vec::new();
        for assumption in engine.alternatives() {
            self.executor.engine = engine.with(assumption);
            if self.detect_again(&input, &first).is_none() {
                gone_under.push(assumption);
            }
        }
        self.executor.engine = engine;

        let scenario = input.scenario(engine);
        let has_callers = self.search.index.callers(self.id).next().is_some();
        let is_called = has_callers || input.call.function != Function::Other;
        let is_proven = detection.cause != Cause::Unproven;
        let reach = if is_called && is_proven { reach_of(&scenario).0 } else { Reach::Injected };
        let class = Class::ScriptError;
        let message = format!("{} in {}", detection.message, detection.place.file);
        let diagnostic = class.diagnostic(detection.id(), reach, &detection.place, message);
        Some(Reproduction {
            diagnostic: diagnostic.with_remedy(detection.cause.remedy()).with_gone_under(gone_under),
            class,
            reach,
            scenario,
            outcome: vec![format!("error at {}: {}", detection.place, detection.message)],
            accepted: false,
        })
    }
}
