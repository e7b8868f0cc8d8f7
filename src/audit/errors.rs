//! Searches every routine for script errors, and keeps those that the script itself is to blame for.
//!
//! Most errors in a made-up world come from the world: a variable that every real server sets is missing. So an
//! error counts only with a cause that no world could mend, or in a modelled function, whose worlds are known.

use smol_str::{SmolStr, StrExt};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use super::{Class, Finding};
use crate::diff::Limits;
use crate::hunt::{self, Reach};
use crate::search::{
    Budget, Input, Lead, Lore, Merit, PLAUSIBLE, Progress, RETUNED, Routine, RoutineId, Run, Search, Settings, Subject,
    Survey, in_parallel,
};
use crate::sqf::syntax::Place;
use crate::sqf::{Answer, Fault, FaultKind, Role, Spot};
use crate::wasp::model::{ErrorKind, Faithful, Function, Implementation};
use crate::wasp::world::World;

/// In steps of the machine.
const DEFAULT_WORK: u64 = 500_000;
const MODELLED_SHARES: u64 = 10;

pub struct Hunt<'a> {
    pub survey: &'a Survey,
    pub settings: &'a Settings,
    pub limits: Limits,
    pub end: Option<Instant>,
    pub is_suspicious: bool,
}

#[derive(Default)]
pub struct Catch {
    pub findings: Vec<Finding>,
    pub searched: usize,
    pub partly_unknown: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Syntax,
    /// Neither the routine, on this path, nor any caller has given the local a value.
    UnassignedLocal(SmolStr),
    /// No file of the mission sets the global.
    UnknownGlobal(SmolStr),
    BooleansCompared,
    /// A modelled function fails where the model does not.
    Regression,
    Unproven,
}

impl Cause {
    fn remedy(&self) -> String {
        match self {
            Cause::Syntax => "Mend the syntax. Until then the whole file does nothing.".into(),
            Cause::UnassignedLocal(name) => {
                format!(
                    "Give {name} a value before this line on every path. One that is first set inside a block is gone after it."
                )
            }
            Cause::UnknownGlobal(name) => format!("No script sets {name}. Check its spelling, or set it at start-up."),
            Cause::BooleansCompared => {
                "This engine cannot compare Booleans with == or !=. Use the value itself, or !, && and ||.".into()
            }
            Cause::Regression | Cause::Unproven => "Check the value before it is used, or give it a default.".into(),
        }
    }
}

struct Sighting {
    cause: Cause,
    place: Place,
    message: String,
    oddity: u32,
    input: Input,
}

impl Sighting {
    fn id(&self) -> String {
        let what = self.message.split(" (").next().unwrap_or_default();
        match self.cause {
            Cause::UnassignedLocal(_) | Cause::UnknownGlobal(_) | Cause::Syntax => {
                format!("error in {}: {what}", self.place.file)
            }
            _ => format!("error in {}: {}", self.place.file, self.place.excerpt),
        }
    }
}

/// The globals that something in the mission may set.
struct Known {
    names: BTreeSet<SmolStr>,
    /// What comes before the first `%` of each `format` pattern that makes an assignment or a name.
    stems: Vec<SmolStr>,
}

impl Known {
    fn of(survey: &Survey) -> Known {
        let (mut names, mut stems) = (BTreeSet::new(), Vec::new());
        let words = |text: &str| {
            text.split(|c: char| !c.is_ascii_alphanumeric() && !"_%".contains(c))
                .map(|it| it.to_ascii_lowercase_smolstr())
                .collect::<Vec<_>>()
        };
        let others = survey
            .files
            .paths()
            .filter(|path| !path.to_ascii_lowercase().ends_with(".sqf"))
            .filter_map(|path| survey.files.get(path));
        names.extend(others.flat_map(|file| words(&String::from_utf8_lossy(&file.bytes))));
        for token in
            survey.ids().flat_map(|id| &survey[id].tokens).filter(|it| matches!(it.role, Role::Assigned | Role::Text))
        {
            for word in words(&token.text) {
                stems.extend(word.split_once('%').map(|(stem, _)| SmolStr::new(stem)).filter(|stem| stem.len() > 5));
                names.insert(word);
            }
        }
        names.extend(survey.constants.keys().cloned());
        Known { names, stems }
    }

    /// The game's own modules and the CBA add-on set names of their own.
    fn has(&self, name: &str) -> bool {
        self.names.contains(name)
            || name.starts_with("bis_")
            || name.starts_with("cba_")
            || self.stems.iter().any(|stem| name.starts_with(stem.as_str()))
    }
}

impl Hunt<'_> {
    pub fn run(&self) -> Catch {
        let (survey, known) = (self.survey, Known::of(self.survey));
        let collector = survey.look_up("GroupsGC");
        let routines: Vec<RoutineId> =
            survey.ids().filter(|&id| !survey[id].is_start_up && survey.is_used(id)).collect();
        let search = |subject: &mut Subject, number: usize| {
            let (id, now) = (routines[number], Instant::now());
            let name = if Some(id) == collector { "GroupsGC" } else { &survey[id].name };
            let shares = if Function::named(name) == Function::Other { 1 } else { MODELLED_SHARES };
            let part = (self.limits.threads as u64 * shares) as f64 / (routines.len() - number) as f64;
            let own_end = |end: Instant| now + end.saturating_duration_since(now).mul_f64(part.min(1.0));
            let budget = match self.limits {
                Limits { runs: None, time: None, .. } => {
                    Budget { runs: None, work: Some(DEFAULT_WORK * shares), deadline: self.end }
                }
                Limits { runs, .. } => Budget { runs, work: None, deadline: self.end.map(own_end) },
            };
            self.search(&Lore::new(name, &[(survey, id)], self.settings), id, budget, subject, &known)
        };
        let (mut catch, mut best) = (Catch::default(), BTreeMap::<String, Finding>::new());
        for own in in_parallel(routines.len(), self.limits.threads, || Subject::start(survey), search) {
            (catch.searched, catch.partly_unknown) =
                (catch.searched + own.searched, catch.partly_unknown + own.partly_unknown);
            for finding in own.findings {
                let rank = |finding: &Finding| (finding.reach, finding.scenario.entities());
                if best.get(&finding.id).is_none_or(|known| rank(&finding) < rank(known)) {
                    best.insert(finding.id.clone(), finding);
                }
            }
        }
        Catch { findings: best.into_values().collect(), ..catch }
    }

    fn search(&self, lore: &Lore<'_>, id: RoutineId, budget: Budget, subject: &mut Subject, known: &Known) -> Catch {
        let (mut search, mut found, mut is_partly_unknown) =
            (Search::new(lore, self.limits.seed, budget), BTreeMap::<String, Sighting>::new(), false);
        subject.forget_coverage();
        while let Some((input, world)) = search.next_input() {
            let run = subject.run(&world, &input);
            search.charge(subject.steps().len(), &input);
            is_partly_unknown |= run.halt == Some(FaultKind::Unknown);
            let progress = if run.faults.is_empty() { Progress::Reached } else { Progress::None };
            let is_new = subject.note_coverage(progress);
            let sighting = self.sight(lore, id, (&input, &world), &run, subject, known);
            let is_better =
                |new: &Sighting| found.get(&new.id()).is_none_or(|old| new.oddity < old.oddity) && input.is_whole();
            sighting.filter(is_better).into_iter().for_each(|new| _ = found.insert(new.id(), new));
            if is_new {
                let clues = subject.clues(&world, &input);
                search.keep(
                    input,
                    Lead::sift(subject.steps(), clues, |_| false),
                    Merit { boost: progress.boost(), exposure: 0 },
                );
            }
        }
        let findings =
            found.into_values().filter_map(|sighting| self.finding(lore, id, sighting, subject, known)).collect();
        Catch { findings, searched: usize::from(search.runs > 0), partly_unknown: usize::from(is_partly_unknown) }
    }

    /// Only a run's first error says anything. The later ones may follow from it.
    fn sight(
        &self,
        lore: &Lore<'_>,
        id: RoutineId,
        (input, world): (&Input, &World),
        run: &Run,
        subject: &mut Subject,
        known: &Known,
    ) -> Option<Sighting> {
        let fault = run.faults.first().filter(|fault| matches!(fault.kind, FaultKind::Script(_)))?;
        let place = fault.stack.first()?;
        let model = Faithful::MISSION.answer(world, &input.call, subject.engine);
        // What else a global holds on a server is not known, so a made-up value proves nothing.
        let sets_only_constants = input.world.vars.iter().all(|(name, _)| self.survey.constants.contains_key(name));
        let cause = match self.cause(id, fault, place, subject, known) {
            // A known quirk.
            _ if model.unknown.is_none() && !model.errors.is_empty() => return None,
            Some(cause) => cause,
            _ if model.unknown.is_none() && sets_only_constants => Cause::Regression,
            _ => Some(Cause::Unproven).filter(|_| self.is_suspicious)?,
        };
        let oddity = Some(lore.oddity(input))
            .filter(|&oddity| oddity <= if cause == Cause::Regression { RETUNED } else { PLAUSIBLE })?;
        Some(Sighting { cause, place: place.clone(), message: fault.message.clone(), oddity, input: input.clone() })
    }

    fn cause(
        &self,
        id: RoutineId,
        fault: &Fault,
        place: &Place,
        subject: &mut Subject,
        known: &Known,
    ) -> Option<Cause> {
        let Some(name) = fault.message.strip_prefix("undefined variable ") else {
            // A path or a piece of code that a script puts together may come from a made-up string.
            let is_syntax =
                fault.kind == FaultKind::Script(ErrorKind::Parse) && self.survey.find(&place.file).is_some();
            let is_boolean = || {
                let last = subject.steps().last().map(|step| step.spot).unwrap_or_default();
                fault.message.starts_with("BOOL cannot be compared with BOOL")
                    && subject.answers(last).is_disjoint(Answer::True | Answer::False)
            };
            return (is_syntax && !fault.message.ends_with("does not exist"))
                .then_some(Cause::Syntax)
                .or(is_boolean().then_some(Cause::BooleansCompared));
        };
        let key = name.to_ascii_lowercase();
        if !name.starts_with('_') {
            return (!known.has(&key) && self.survey.find(&key).is_none()).then(|| Cause::UnknownGlobal(name.into()));
        }
        let is_own = self.survey[id].file == place.file && !["_this", "_x", "_foreachindex"].contains(&key.as_str());
        (is_own && !may_hold_nil(&self.survey[id], &key, subject) && !self.survey.has_caller_with(id, &key))
            .then(|| Cause::UnassignedLocal(name.into()))
    }

    fn finding(
        &self,
        lore: &Lore<'_>,
        id: RoutineId,
        first: Sighting,
        subject: &mut Subject,
        known: &Known,
    ) -> Option<Finding> {
        let again = |input: &Input, subject: &mut Subject| {
            let world = input.world.build().ok().filter(|_| lore.keeps_pins(input))?;
            let run = subject.run(&world, input);
            self.sight(lore, id, (input, &world), &run, subject, known)
                .filter(|it| (&it.cause, &it.place) == (&first.cause, &first.place) && it.oddity <= first.oddity)
        };
        let input = first.input.shrunk(&mut |input| again(input, subject).is_some());
        let (sighting, engine) = (again(&input, subject)?, subject.engine);
        let gone_under = engine.alternatives().filter(|&assumption| {
            subject.engine = engine.with(assumption);
            again(&input, subject).is_none()
        });
        let (gone_under, scenario) = (gone_under.collect(), input.scenario(engine));
        subject.engine = engine;
        let is_uncalled = input.call.function == Function::Other && self.survey.callers(id).next().is_none();
        Some(Finding {
            id: sighting.id(),
            class: Class::ScriptError,
            reach: if sighting.cause == Cause::Unproven || is_uncalled {
                Reach::Injected
            } else {
                hunt::reach_of(&scenario).0
            },
            headline: format!("{} in {}", sighting.message, sighting.place.file),
            remedy: sighting.cause.remedy(),
            outcome: vec![format!("error at {}: {}", sighting.place, sighting.message)],
            place: sighting.place,
            accepted: false,
            gone_under,
            scenario,
        })
    }
}

/// Whether the last run may have left the local nil because the world lacked something: it assigned nil, or
/// an `if` on nil ran neither branch, or a `switch` on a made-up value matched nothing.
fn may_hold_nil(routine: &Routine, name: &str, subject: &mut Subject) -> bool {
    let origin = subject.origin(routine);
    let spots = |test: &dyn Fn(&crate::sqf::Token) -> bool| -> Vec<Spot> {
        routine.tokens.iter().filter(|token| test(token)).map(|token| Spot(origin + token.offset)).collect()
    };
    let (assignments, conditions) = (
        spots(&|it| it.role == Role::Assigned && it.text == name),
        spots(&|it| it.role == Role::Other && it.text == "if"),
    );
    let reads = spots(&|it| it.role == Role::Variable && it.text == name);
    let steps = subject.steps();
    let before = &steps[..steps
        .iter()
        .position(|step| reads.contains(&step.spot) && step.gist.answer() == Answer::Nil)
        .unwrap_or(steps.len())];
    let was_assigned = before.iter().any(|step| assignments.contains(&step.spot));
    let has_nil = before.iter().any(|step| {
        step.gist.answer() == Answer::Nil && (assignments.contains(&step.spot) || conditions.contains(&step.spot))
    });
    let is_chosen_by_switch = !was_assigned
        && !assignments.is_empty()
        && routine.tokens.iter().any(|it| it.role == Role::Other && it.text == "case");
    has_nil || is_chosen_by_switch
}
