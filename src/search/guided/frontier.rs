//! For each piece of code that a search has yet to reach, the inputs that came nearest.

use std::collections::BTreeMap;

use crate::search::Choices;

const LEADERS_MAX: usize = 6;
/// A goal is left alone after this many runs that came no nearer.
const PATIENCE_RUNS: u32 = 3_000;

/// A number that an objective gives to something that it wants run.
pub type GoalId = usize;

/// How near one run came to a goal.
#[derive(Clone)]
pub struct Approach {
    pub goal: GoalId,
    pub distance: usize,
    /// The indices of the run's hints that bear on where it turned away, the likeliest first.
    pub hints: Vec<usize>,
    /// It stopped for lack of time or of fuel, so another length of watch may take it further.
    pub was_cut_short: bool,
}

/// An entry of the corpus, and its approach.
#[derive(Clone)]
pub(super) struct Leader {
    pub entry: usize,
    pub approach: Approach,
}

#[derive(Default)]
struct Pursuit {
    /// All at the same distance, the oldest first.
    leaders: Vec<Leader>,
    /// These two count from the last step forward.
    work: u64,
    runs: u32,
}

#[derive(Default)]
pub(super) struct Frontier(BTreeMap<GoalId, Pursuit>);

impl Frontier {
    pub fn add(&mut self, entry: usize, approach: Approach) {
        let pursuit = self.0.entry(approach.goal).or_default();
        match pursuit.leaders.first().map(|leader| leader.approach.distance) {
            Some(nearest) if nearest < approach.distance => return,
            Some(nearest) if nearest > approach.distance => *pursuit = Pursuit::default(),
            // The oldest stays, since it is likely the smallest.
            _ if pursuit.leaders.len() == LEADERS_MAX => _ = pursuit.leaders.remove(1),
            _ => {}
        }
        pursuit.leaders.push(Leader { entry, approach });
    }

    pub fn remove(&mut self, goal: GoalId) {
        self.0.remove(&goal);
    }

    /// One for the goal that has had the least work since it last came nearer.
    pub fn choose(&self, choices: &mut Choices<'_>) -> Option<Leader> {
        let hopeful = self.0.values().filter(|pursuit| pursuit.runs < PATIENCE_RUNS);
        choices.among(&hopeful.min_by_key(|pursuit| pursuit.work)?.leaders).cloned()
    }

    pub fn charge(&mut self, goal: GoalId, work: u64) {
        if let Some(pursuit) = self.0.get_mut(&goal) {
            pursuit.work += work;
            pursuit.runs += 1;
        }
    }
}
