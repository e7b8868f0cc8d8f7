//! The search that a mission's own scripts guide. `diff` and `audit` each give it an objective.

mod corpus;
mod executor;
mod follow;
mod frontier;
mod generator;
mod in_match;
mod input;
mod input_hints;
mod mutate;

pub use corpus::{Energy, Hint};
pub use executor::{CallRun, Executor, Proximity};
pub use frontier::{Approach, GoalId};
pub use input::Input;
pub use input_hints::InputHints;

use std::time::Instant;

use super::Budget;
use crate::wasp::world::World;
use corpus::Corpus;

/// What a search is for.
pub trait Objective {
    /// Runs the input, which starts in `world`, and takes note of what it shows.
    fn evaluate(&mut self, input: &Input, world: World) -> Evaluation;

    /// Whether more runs are unlikely to show more. `last_news` is the number of the last run that was kept.
    fn is_settled(&self, _runs: u64, _last_news: u64) -> bool {
        false
    }
}

#[derive(Default)]
pub struct Evaluation {
    /// The VM's steps in the input's last call.
    pub steps: usize,
    /// Given if the input did something new, and so is worth building on.
    pub keep: Option<(Vec<Hint>, Energy)>,
    /// How near an input that is kept came to each goal.
    pub approaches: Vec<Approach>,
    pub met_goals: Vec<GoalId>,
}

/// Tries inputs until the budget is spent or the objective is settled. Gives the number of runs.
pub fn search(hints: &InputHints<'_>, seed: u64, budget: Budget, objective: &mut dyn Objective) -> u64 {
    let mut corpus = Corpus::new(hints, seed);
    let mut last_news = 0;
    while !is_spent(budget, &corpus) && !objective.is_settled(corpus.runs, last_news) {
        let Some((input, world)) = corpus.next_input() else { continue };
        let evaluation = objective.evaluate(&input, world);
        corpus.charge(evaluation.steps * (1 + input.earlier_calls.len()), &input);
        if let Some((hints, energy)) = evaluation.keep {
            last_news = corpus.runs;
            corpus.keep(input, hints, energy, evaluation.approaches);
        }
        for goal in evaluation.met_goals {
            corpus.frontier.remove(goal);
        }
    }
    corpus.runs
}

fn is_spent(budget: Budget, corpus: &Corpus<'_>) -> bool {
    budget.runs.is_some_and(|most| corpus.runs >= most)
        || budget.work.is_some_and(|most| corpus.work >= most)
        || budget.deadline.is_some_and(|deadline| Instant::now() >= deadline)
}
