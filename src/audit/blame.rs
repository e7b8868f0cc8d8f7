//! Whether a script is to blame for its error.
//!
//! Most errors in a made-up world come from the world: a variable that every real server sets is missing. So an
//! error counts only with a cause that no world could remove, or in a modelled function, whose worlds are known.

use smol_str::SmolStr;

use super::known_globals::KnownGlobals;
use crate::search::{Executor, MissionIndex, Routine, RoutineId};
use crate::sqf::syntax::Place;
use crate::sqf::{Answer, Fault, FaultCode, Role, Spot, Step};

/// The engine gives these their values.
const ENGINE_LOCALS: [&str; 5] = ["_this", "_x", "_foreachindex", "_exception", "_thisfsm"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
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
    pub fn remedy(&self) -> String {
        match self {
            Cause::Syntax => "Fix the syntax. Until then the whole file does nothing.".into(),
            Cause::UnassignedLocal(name) => format!(
                "Give {name} a value before this line on every path. One that is first set inside a block is gone after it."
            ),
            Cause::UnknownGlobal(name) => format!("No script sets {name}. Check its spelling, or set it at start-up."),
            Cause::BooleansCompared => {
                "This engine cannot compare Booleans with == or !=. Use the value itself, or !, && and ||.".into()
            }
            Cause::Regression | Cause::Unproven => "Check the value before it is used, or give it a default.".into(),
        }
    }

    /// Users' baselines hold these ids, so their wording must stay.
    pub fn id(&self, place: &Place, message: &str) -> String {
        let what = match self {
            Cause::UnassignedLocal(name) | Cause::UnknownGlobal(name) => &format!("undefined variable {name}"),
            Cause::Syntax => message.split(" (").next().unwrap_or_default(),
            _ => &place.excerpt,
        };
        format!("error in {}: {what}", place.file)
    }
}

pub enum Blame {
    Script(Cause),
    /// A server has something that the search lacks, such as a global that another script sets.
    Setting,
    Unclear,
}

enum Symptom<'a> {
    Undefined(&'a str),
    Syntax,
    BooleansCompared,
    Other,
}

impl Symptom<'_> {
    fn of(fault: &Fault) -> Symptom<'_> {
        match (fault.code, &fault.subject) {
            (FaultCode::UndefinedVariable, Some(name)) => Symptom::Undefined(name),
            (FaultCode::SyntaxError, _) => Symptom::Syntax,
            (FaultCode::BooleansCompared, _) => Symptom::BooleansCompared,
            _ => Symptom::Other,
        }
    }
}

pub struct Judge<'a> {
    index: &'a MissionIndex,
    known: KnownGlobals,
}

impl<'a> Judge<'a> {
    pub fn new(index: &'a MissionIndex) -> Judge<'a> {
        Judge { index, known: KnownGlobals::of(index) }
    }

    /// For the first error of the run that the executor has just made of the routine.
    pub fn blame(&self, id: RoutineId, fault: &Fault, place: &Place, executor: &mut Executor) -> Blame {
        // Code that a script puts together may come from a made-up string.
        let is_written_out = self.index.find(&place.file).is_some();
        match Symptom::of(fault) {
            Symptom::Syntax if is_written_out => Blame::Script(Cause::Syntax),
            Symptom::BooleansCompared if never_gave_an_answer(executor) => Blame::Script(Cause::BooleansCompared),
            Symptom::Undefined(name) if name.starts_with('_') => self.blame_local(id, name, place, executor),
            Symptom::Undefined(name) if is_written_out => {
                let key = name.to_ascii_lowercase();
                let is_set = self.known.has(&key) || self.index.find(&key).is_some();
                if is_set { Blame::Setting } else { Blame::Script(Cause::UnknownGlobal(name.into())) }
            }
            _ => Blame::Unclear,
        }
    }

    fn blame_local(&self, id: RoutineId, name: &str, place: &Place, executor: &mut Executor) -> Blame {
        let routine = &self.index[id];
        let key = name.to_ascii_lowercase();
        let is_unassigned = routine.file == place.file
            && !ENGINE_LOCALS.contains(&key.as_str())
            && !may_hold_nil(routine, &key, executor)
            && !self.index.has_caller_with(id, &key);
        if is_unassigned { Blame::Script(Cause::UnassignedLocal(name.into())) } else { Blame::Unclear }
    }
}

/// A comparison that has worked on other inputs fails here only because of a made-up value.
fn never_gave_an_answer(executor: &Executor) -> bool {
    let last = executor.steps().last().map(|step| step.spot).unwrap_or_default();
    executor.answers(last).is_disjoint(Answer::True | Answer::False)
}

/// Whether the last run may have left the local nil because the world lacked something: it assigned nil, or
/// an `if` on nil ran neither branch, or a `switch` on a made-up value matched nothing.
fn may_hold_nil(routine: &Routine, name: &str, executor: &mut Executor) -> bool {
    let origin = executor.origin(routine);
    let spots = |role: Role, text: &str| -> Vec<Spot> {
        let tokens = routine.tokens.iter().filter(|token| token.role == role && token.text == text);
        tokens.map(|token| Spot(origin + token.offset)).collect()
    };
    let assignments = spots(Role::Assigned, name);
    let conditions = spots(Role::Other, "if");
    let reads = spots(Role::Variable, name);
    let gave_nil_at = |step: &Step, spots: &[Spot]| step.gist.answer() == Answer::Nil && spots.contains(&step.spot);

    let steps = executor.steps();
    let failed_read = steps.iter().position(|step| gave_nil_at(step, &reads)).unwrap_or(steps.len());
    let before = &steps[..failed_read];
    let has_met_nil = before.iter().any(|step| gave_nil_at(step, &assignments) || gave_nil_at(step, &conditions));
    let was_assigned = before.iter().any(|step| assignments.contains(&step.spot));
    let is_chosen_by_switch = !was_assigned && !assignments.is_empty() && !spots(Role::Other, "case").is_empty();
    has_met_nil || is_chosen_by_switch
}
