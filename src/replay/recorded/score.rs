//! How the predictions fared against a recording. These types are part of the JSON report.

use serde::Serialize;

use super::reality::disagreement;
use super::{Observed, Question};
use crate::replay::verdict::LIST_MAX;
use crate::replay::{CallResult, Clock, divergences, words};
use crate::wasp::model::Function;
use crate::wasp::world::Pos;

const FACTS_MAX: usize = 20;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Recording {
    pub lines: u64,
    pub calls: Tally,
    pub passes: Tally,
    pub deaths: u64,
    pub misses: Vec<Miss>,
    pub gaps: Vec<Gap>,
    pub probe: Vec<Probed>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Tally {
    pub agreed: u64,
    pub missed: u64,
    /// Missed, while the world may have moved on.
    pub undecided: u64,
    /// Not predicted.
    pub unknown: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Miss {
    pub function: Function,
    /// The kind of line that was predicted, in a stock log.
    #[serde(skip)]
    pub topic: &'static str,
    pub line: u64,
    pub time_s: Clock,
    /// How many frames went by during the call. With any, the miss is undecided.
    pub frames: u32,
    pub call: String,
    pub subjects: Vec<String>,
    pub pos: Option<Pos>,
    pub predicted: Vec<String>,
    pub observed: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Gap {
    pub line: u64,
    /// The last time before it.
    pub time_s: Clock,
    pub cause: String,
    /// The next full state, if there is one.
    pub until_s: Option<Clock>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Probed {
    pub rule: String,
    /// `default`, a reading's name, `unknown` if the trial failed, or `other` if no reading describes the server.
    pub reading: String,
}

impl Miss {
    pub fn is_of_pass(&self) -> bool {
        self.function == Function::GroupsGC
    }
}

impl Recording {
    pub fn has_bad_news(&self) -> bool {
        self.calls.missed + self.passes.missed > 0 || !self.gaps.is_empty()
    }

    /// The calls and passes that are undecided or unknown.
    pub fn open_questions(&self) -> u64 {
        [self.calls, self.passes].iter().map(|tally| tally.undecided + tally.unknown).sum()
    }

    /// Counts one prediction, and gives its miss.
    pub fn score(&mut self, question: &Question, result: &CallResult) -> Option<&Miss> {
        let tally = if matches!(question.observed, Observed::Pass(_)) { &mut self.passes } else { &mut self.calls };
        if result.outcome.unknown.is_some() {
            tally.unknown += 1;
            return None;
        }
        let Some(mut found) = disagreement(result, &question.observed) else {
            tally.agreed += 1;
            return None;
        };
        *(if question.frames == 0 { &mut tally.missed } else { &mut tally.undecided }) += 1;
        if self.misses.len() == LIST_MAX {
            return None;
        }
        for facts in [&mut found.predicted, &mut found.observed] {
            facts.truncate(FACTS_MAX);
        }
        found.subjects.truncate(FACTS_MAX);
        self.misses.push(Miss {
            function: result.call.function,
            topic: "",
            line: question.line,
            time_s: result.outcome.world.time.into(),
            frames: question.frames,
            call: words::call(&result.call),
            pos: divergences::place(result, &found.subjects),
            subjects: divergences::subjects(result, found.subjects),
            predicted: found.predicted,
            observed: found.observed,
        });
        self.misses.last()
    }
}
