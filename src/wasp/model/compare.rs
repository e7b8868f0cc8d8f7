//! The one place that decides whether two outcomes are equal, and in what they differ.

use foldhash::{HashMap, HashMapExt};
use smol_str::SmolStr;

use super::{Effect, ErrorKind, Logged, Outcome};
use crate::wasp::world::{Change, Holder, Name, Value, World};

/// One thing that a call did.
#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    Value(Value),
    Argument(Value),
    Local(SmolStr, Value),
    Error(ErrorKind),
    Change(Change),
    Effect(Effect),
    Act(String),
    Log(Logged),
}

/// What facts are about. Two quirks in one call are told apart by the topics that they touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Topic {
    Answer,
    Errors,
    Entity(Name),
    Mission,
    Acts,
    Log(&'static str),
}

/// The facts of one outcome, each topic's in the order in which they came.
#[derive(Clone)]
pub struct FactsByTopic(HashMap<Topic, Vec<Fact>>);

impl FactsByTopic {
    /// In no order.
    pub fn topics(&self) -> impl Iterator<Item = Topic> {
        self.0.keys().copied()
    }

    pub fn on(&self, topic: Topic) -> &[Fact] {
        self.0.get(&topic).map_or(&[], Vec::as_slice)
    }
}

impl Fact {
    fn topic(&self) -> Topic {
        match *self {
            Fact::Value(_) | Fact::Argument(_) | Fact::Local(..) => Topic::Answer,
            Fact::Error(_) => Topic::Errors,
            Fact::Act(_) => Topic::Acts,
            Fact::Change(Change::Created(name) | Change::Deleted(name) | Change::Field { of: name, .. })
            | Fact::Change(Change::Var { of: Holder::Entity(name, _), .. })
            | Fact::Effect(Effect::Reveal { observer: name, .. }) => Topic::Entity(name),
            Fact::Change(Change::Listed { group, .. }) | Fact::Effect(Effect::Move { group, .. }) => {
                Topic::Entity(group.0)
            }
            Fact::Change(Change::Var { .. } | Change::Teams { .. }) => Topic::Mission,
            Fact::Log(ref logged) => logged.line.subject().map_or(Topic::Log((&logged.line).into()), Topic::Entity),
        }
    }
}

impl Outcome {
    /// Compares values, kinds of error, arguments, final worlds and log lines, but not the order of
    /// effects. An unknown outcome is no evidence either way, so it differs from nothing.
    pub fn differs_from(&self, other: &Outcome) -> bool {
        let count = |effects: &[Effect], effect| effects.iter().filter(|&listed| listed == effect).count();
        let same = (&self.value, &self.argument, &self.locals, self.errors, &self.log)
            == (&other.value, &other.argument, &other.locals, other.errors, &other.log)
            && self
                .effects
                .iter()
                .chain(&other.effects)
                .all(|effect| count(&self.effects, effect) == count(&other.effects, effect))
            && self.acts.as_ref().zip(other.acts.as_ref()).is_none_or(|(ours, theirs)| ours == theirs)
            && self.world.changes(&other.world).is_empty();
        !same && self.unknown.is_none() && other.unknown.is_none()
    }

    /// Everything that the call did to `before`.
    pub fn facts(&self, before: &World) -> impl Iterator<Item = Fact> {
        std::iter::once(Fact::Value(self.value.clone()))
            .chain(self.argument.clone().map(Fact::Argument))
            .chain(self.locals.iter().map(|(name, value)| Fact::Local(name.clone(), value.clone())))
            .chain(self.errors.iter().map(Fact::Error))
            .chain(before.changes(&self.world).into_iter().map(Fact::Change))
            .chain(self.effects.iter().copied().map(Fact::Effect))
            .chain(self.acts.iter().flatten().cloned().map(Fact::Act))
            .chain(self.log.iter().cloned().map(Fact::Log))
    }

    /// What this outcome has and the other lacks, then the reverse. Where the two have the same facts in another
    /// order, all of each.
    pub fn contrast(&self, other: &Outcome, before: &World) -> [Vec<Fact>; 2] {
        let ours: Vec<Fact> = self.facts(before).collect();
        let theirs: Vec<Fact> = other.facts(before).collect();
        let own = [surplus(&ours, &theirs), surplus(&theirs, &ours)];
        if own.iter().all(Vec::is_empty) && ours != theirs { [ours, theirs] } else { own }
    }

    pub fn facts_by_topic(&self, before: &World) -> FactsByTopic {
        // A collector pass has about this many.
        let mut topics = HashMap::<Topic, Vec<Fact>>::with_capacity(28);
        for fact in self.facts(before) {
            topics.entry(fact.topic()).or_default().push(fact);
        }
        FactsByTopic(topics)
    }
}

/// The facts of `these` that `those` lacks, repeats counted.
pub fn surplus(these: &[Fact], those: &[Fact]) -> Vec<Fact> {
    let mut unmatched: Vec<&Fact> = those.iter().rev().collect();
    let mut take = |fact| unmatched.iter().rposition(|&other| other == fact).map(|at| unmatched.remove(at));
    these.iter().filter(|&fact| take(fact).is_none()).cloned().collect()
}
