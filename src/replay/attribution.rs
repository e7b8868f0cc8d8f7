//! Ties each difference between two outcomes to a smallest set of quirks that reproduces it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::{CallResult, words};
use crate::wasp::model::{Fact, Faithful, Implementation, Outcome, Quirks, Topic, surplus};
use crate::wasp::world::Assumptions;

type Topics = BTreeMap<Topic, Vec<Fact>>;

/// The quirks that explain a difference. With none, it is unexplained: a new fault of the mission,
/// or of a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cause(pub Quirks);

impl Cause {
    pub const UNEXPLAINED: Cause = Cause(Quirks::empty());

    /// The differences that are worth showing, by cause.
    pub fn each_in(differences: &[Difference]) -> impl Iterator<Item = (Cause, Vec<&Difference>)> {
        let mut causes = BTreeMap::<Cause, Vec<&Difference>>::new();
        for difference in differences.iter().filter(|it| it.shown(0).chain(it.shown(1)).next().is_some()) {
            causes.entry(difference.cause).or_default().push(difference);
        }
        causes.into_iter()
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<String> = self.0.iter().map(|quirk| quirk.to_string()).collect();
        f.pad(&if names.is_empty() { "unexplained".into() } else { names.join(" + ") })
    }
}

impl serde::Serialize for Cause {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|quirk| quirk.entry().name))
    }
}

/// What two outcomes say about one topic, less what both say.
pub struct Difference {
    pub topic: Topic,
    pub cause: Cause,
    pub facts: [Vec<Fact>; 2],
}

impl Difference {
    /// One side's facts, without bookkeeping unless nothing explains it.
    pub fn shown(&self, side: usize) -> impl Iterator<Item = &Fact> {
        self.facts[side].iter().filter(|fact| self.cause == Cause::UNEXPLAINED || !words::is_bookkeeping(fact))
    }
}

/// The faithful model's answers to one call, under the sets of switches that have been tried.
struct Trials<'a> {
    result: &'a CallResult,
    engine: Assumptions,
    answers: Vec<Trial>,
}

struct Trial {
    switched_on: Quirks,
    /// Those of them that the model asked about. With any of the others off, it would answer the same.
    fired: Quirks,
    topics: Topics,
}

impl Trials<'_> {
    fn reproduces(&mut self, quirks: Quirks, topic: Topic, facts: &[Fact]) -> bool {
        let given = facts_on(self.answer_with(quirks), topic);
        given.len() == facts.len() && (given == facts || surplus(given, facts).is_empty())
    }

    fn answer_with(&mut self, quirks: Quirks) -> &Topics {
        let stands_for = |trial: &Trial| trial.fired.is_subset(quirks) && quirks.is_subset(trial.switched_on);
        let known = self.answers.iter().position(stands_for);
        let at = known.unwrap_or_else(|| {
            let CallResult { before, call, .. } = self.result;
            let outcome = Faithful(quirks).answer(before, call, self.engine);
            self.answers.push(Trial {
                switched_on: quirks,
                fired: outcome.fired,
                topics: outcome.facts_by_topic(before),
            });
            self.answers.len() - 1
        });
        &self.answers[at].topics
    }

    /// Drops quirks in catalogue order until none can go. One drop can free an earlier quirk.
    fn cause(&mut self, fired: Quirks, topic: Topic, quirky: &[Fact], plain: &[Fact]) -> Option<Cause> {
        if !self.reproduces(Quirks::empty(), topic, plain) || !self.reproduces(fired, topic, quirky) {
            return None;
        }
        // One quirk is the usual cause, and the topics of a call share these few trials.
        if let Some(only) = fired.iter().rev().find(|&quirk| self.reproduces(quirk.into(), topic, quirky)) {
            return Some(Cause(only.into()));
        }
        let mut needed = fired;
        loop {
            let before = needed;
            for quirk in before {
                // No single quirk does it, so two are as few as can be.
                if needed.len() > 2 && self.reproduces(needed - quirk, topic, quirky) {
                    needed -= quirk;
                }
            }
            if needed == before {
                return Some(Cause(needed));
            }
        }
    }
}

fn facts_on(topics: &Topics, topic: Topic) -> &[Fact] {
    topics.get(&topic).map_or(&[], Vec::as_slice)
}

/// Where the result's outcome and another answer to the same call differ.
pub fn differences(result: &CallResult, other: &Outcome, engine: Assumptions) -> Vec<Difference> {
    if !result.outcome.differs_from(other) {
        return Vec::new();
    }
    let ours = result.outcome.facts_by_topic(&result.before);
    let theirs = other.facts_by_topic(&result.before);
    let mut trials = Trials { result, engine, answers: Vec::new() };
    let mut fired = result.outcome.fired;
    if fired.is_empty() {
        fired = Faithful::MISSION.answer(&result.before, &result.call, engine).fired;
    } else {
        // Only the faithful model fires quirks, so the outcome is one of its own.
        trials.answers.push(Trial { switched_on: fired, fired, topics: ours.clone() });
    }
    let mut topics: BTreeSet<Topic> = ours.keys().chain(theirs.keys()).copied().collect();
    if result.outcome.acts.is_none() || other.acts.is_none() {
        topics.remove(&Topic::Acts);
    }
    let mut found = Vec::new();
    for topic in topics {
        let ours = facts_on(&ours, topic);
        let theirs = facts_on(&theirs, topic);
        if ours == theirs {
            continue;
        }
        let facts = [surplus(ours, theirs), surplus(theirs, ours)];
        if facts.iter().any(|facts| !facts.is_empty()) {
            let cause = trials.cause(fired, topic, ours, theirs).or_else(|| trials.cause(fired, topic, theirs, ours));
            found.push(Difference { topic, cause: cause.unwrap_or(Cause::UNEXPLAINED), facts });
        }
    }
    if found.is_empty() {
        // The same facts in another order, which no topic shows.
        let facts = result.outcome.contrast(other, &result.before);
        found.push(Difference { topic: Topic::Mission, cause: Cause::UNEXPLAINED, facts });
    }
    found
}
