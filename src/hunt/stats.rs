//! How often each function, rule and quirk was reached, so that a blind generator is seen.

use enumset::EnumSet;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::replay::CallResult;
use crate::wasp::model::{Function, Quirk, Rule};

/// The fast form, indexed by each enum's discriminant.
pub struct Stats {
    pub inputs: u64,
    unanswered: u64,
    in_base: u64,
    functions: Vec<u64>,
    rules: Vec<u64>,
    quirks: Vec<u64>,
}

/// The form that is stored and shown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub inputs: u64,
    /// Calls that reached the comparison.
    pub compared: u64,
    /// Calls on something that had been deleted, or outside what an implementation can run.
    pub unanswered: u64,
    /// Calls in which a mission departs from `faithful` as its base does.
    #[serde(default, skip_serializing_if = "crate::wasp::world::is_default")]
    pub in_base: u64,
    pub functions: IndexMap<String, u64>,
    pub rules: IndexMap<String, u64>,
    /// Calls in which the quirk's switch was consulted.
    pub quirks: IndexMap<String, u64>,
}

impl Stats {
    pub fn new() -> Stats {
        let (functions, rules) = (vec![0; Function::MODELLED.len() + 1], vec![0; EnumSet::<Rule>::all().len()]);
        Stats { inputs: 0, unanswered: 0, in_base: 0, functions, rules, quirks: vec![0; EnumSet::<Quirk>::all().len()] }
    }

    pub fn note_unanswered(&mut self) {
        self.unanswered += 1;
    }

    pub fn note_in_base(&mut self) {
        self.in_base += 1;
    }

    pub fn note(&mut self, result: &CallResult) {
        self.functions[result.call.function as usize] += 1;
        result.outcome.rules.iter().for_each(|&(rule, _)| self.rules[rule as usize] += 1);
        result.outcome.fired.iter().for_each(|quirk| self.quirks[quirk as usize] += 1);
    }

    pub fn counts(&self) -> Counts {
        Counts {
            inputs: self.inputs,
            compared: self.functions.iter().sum(),
            unanswered: self.unanswered,
            in_base: self.in_base,
            functions: Function::MODELLED.iter().map(|&it| (it.to_string(), self.functions[it as usize])).collect(),
            rules: EnumSet::<Rule>::all().iter().map(|it| (it.to_string(), self.rules[it as usize])).collect(),
            quirks: Quirk::faults().iter().map(|it| (it.to_string(), self.quirks[it as usize])).collect(),
        }
    }
}

impl Counts {
    pub fn add(&mut self, other: &Counts) {
        let add = |ours: &mut u64, theirs: u64| *ours = ours.saturating_add(theirs);
        add(&mut self.inputs, other.inputs);
        add(&mut self.compared, other.compared);
        add(&mut self.unanswered, other.unanswered);
        add(&mut self.in_base, other.in_base);
        for (ours, theirs) in [
            (&mut self.functions, &other.functions),
            (&mut self.rules, &other.rules),
            (&mut self.quirks, &other.quirks),
        ] {
            theirs.iter().for_each(|(name, &count)| add(ours.entry(name.clone()).or_default(), count));
        }
    }
}
