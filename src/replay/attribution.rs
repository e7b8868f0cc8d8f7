//! Ties each difference between two outcomes to a smallest set of quirks that reproduces it.

use foldhash::HashMap;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::{CallResult, words};
use crate::wasp::model::{Fact, FactsByTopic, Faithful, Implementation, Outcome, Quirks, Topic, surplus};
use crate::wasp::world::Assumptions;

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

/// The pairs of quirks that have explained a topic in one match. A match shows the same difference pass after pass, and
/// to find a pair takes a run of the model for each quirk that fired, where to confirm it takes one.
#[derive(Default)]
pub struct KnownPairs(HashMap<(Topic, Quirks), Quirks>);

impl KnownPairs {
    const ENTRIES_MAX: usize = 1_000;

    fn get(&self, topic: Topic, fired: Quirks) -> Option<Quirks> {
        self.0.get(&(topic, fired)).copied()
    }

    fn insert(&mut self, topic: Topic, fired: Quirks, pair: Quirks) {
        if self.0.len() == Self::ENTRIES_MAX {
            self.0.clear();
        }
        self.0.insert((topic, fired), pair);
    }
}

/// The faithful model's answers to one call, under the sets of switches that have been tried.
struct Trials<'a> {
    result: &'a CallResult,
    engine: Assumptions,
    /// The quirks that can be a cause.
    suspects: Quirks,
    answers: Vec<Trial>,
    known_pairs: &'a mut KnownPairs,
}

struct Trial {
    consulted: Quirks,
    fired: Quirks,
    facts: FactsByTopic,
}

impl Trial {
    /// The model answers the same under any switches that agree on those it read.
    fn stands_for(&self, quirks: Quirks) -> bool {
        quirks & self.consulted == self.fired
    }
}

impl Trials<'_> {
    fn reproduces(&mut self, quirks: Quirks, topic: Topic, facts: &[Fact]) -> bool {
        let given = self.answer_with(quirks).on(topic);
        given.len() == facts.len() && (given == facts || surplus(given, facts).is_empty())
    }

    fn answer_with(&mut self, quirks: Quirks) -> &FactsByTopic {
        if let Some(known) = self.answers.iter().position(|trial| trial.stands_for(quirks)) {
            return &self.answers[known].facts;
        }
        let CallResult { before, call, .. } = self.result;
        let outcome = Faithful(quirks).answer(before, call, self.engine);
        let facts = outcome.facts_by_topic(before);
        &self.answers.push_mut(Trial { consulted: outcome.consulted, fired: outcome.fired, facts }).facts
    }

    fn cause(&mut self, topic: Topic, quirky: &[Fact], plain: &[Fact]) -> Option<Cause> {
        let suspects = self.suspects;
        if !self.reproduces(Quirks::empty(), topic, plain) || !self.reproduces(suspects, topic, quirky) {
            return None;
        }
        // One quirk is the usual cause, and the topics of a call share these few trials.
        if let Some(only) = suspects.iter().rev().find(|&quirk| self.reproduces(quirk.into(), topic, quirky)) {
            return Some(Cause(only.into()));
        }
        // No single quirk does it, so two are as few as can be.
        if let Some(pair) = self.known_pairs.get(topic, suspects)
            && self.reproduces(pair, topic, quirky)
        {
            return Some(Cause(pair));
        }
        let needed = self.needed_for(topic, quirky);
        if needed.len() == 2 {
            self.known_pairs.insert(topic, suspects, needed);
        }
        Some(Cause(needed))
    }

    /// Drops quirks in catalogue order until none can go, or two are left. One drop can free an earlier quirk.
    fn needed_for(&mut self, topic: Topic, facts: &[Fact]) -> Quirks {
        let mut needed = self.suspects;
        loop {
            let before = needed;
            for quirk in before {
                if needed.len() > 2 && self.reproduces(needed - quirk, topic, facts) {
                    needed -= quirk;
                }
            }
            if needed == before {
                return needed;
            }
        }
    }
}

/// Where the result's outcome and another answer to the same call differ.
pub fn differences(result: &CallResult, other: &Outcome, engine: Assumptions) -> Vec<Difference> {
    differences_in_match(result, other, engine, &mut KnownPairs::default())
}

/// As [`differences`], for one of many calls.
pub fn differences_in_match(
    result: &CallResult,
    other: &Outcome,
    engine: Assumptions,
    known_pairs: &mut KnownPairs,
) -> Vec<Difference> {
    if !result.outcome.differs_from(other) {
        return Vec::new();
    }
    let ours = result.outcome.facts_by_topic(&result.before);
    let theirs = other.facts_by_topic(&result.before);
    let fired = result.outcome.fired;
    let mut trials = Trials { result, engine, suspects: fired, answers: Vec::new(), known_pairs };
    if fired.is_empty() {
        trials.suspects = Faithful::MISSION.answer(&result.before, &result.call, engine).fired;
    } else {
        // Only the faithful model fires quirks, so the outcome is one of its own.
        trials.answers.push(Trial { consulted: fired, fired, facts: ours.clone() });
    }
    let mut topics: BTreeSet<Topic> = ours.topics().chain(theirs.topics()).collect();
    if result.outcome.acts.is_none() || other.acts.is_none() {
        topics.remove(&Topic::Acts);
    }
    let mut found = Vec::new();
    for topic in topics {
        let ours = ours.on(topic);
        let theirs = theirs.on(topic);
        if ours == theirs {
            continue;
        }
        let facts = [surplus(ours, theirs), surplus(theirs, ours)];
        if facts.iter().any(|facts| !facts.is_empty()) {
            let cause = trials.cause(topic, ours, theirs).or_else(|| trials.cause(topic, theirs, ours));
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
