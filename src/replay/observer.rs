//! What a report is told while a match is played.

use super::{CallResult, Clock, Difference, MatchVerdict, Miss, PassLines, TownState};
use crate::log::Telemetry;
use crate::wasp::model::Outcome;
use crate::wasp::world::{Edit, Name, Pos, World};

/// One thing that happens in a match.
#[derive(Clone, Copy)]
pub enum ReplayEvent<'a> {
    World(&'a World),
    Note(&'a str),
    Edit(&'a Edit),
    Call {
        result: &'a CallResult,
        variant: &'a Outcome,
        differences: &'a [Difference],
    },
    /// What each implementation would log in a pass of a stock log. Its world is made up, so it is not told.
    LoggedPass {
        reference: &'a PassLines,
        variant: &'a PassLines,
        differences: &'a [Difference],
    },
    /// The server did otherwise than was just predicted.
    Miss(&'a Miss),
    /// The whole world, whenever time is about to pass.
    State(&'a World),
    /// The world is unknown until the next state.
    Blind,
    Death(Pos),
    /// A line that the mission logged, or would.
    Logged(&'a Telemetry<'a>),
    /// What a stock log implies of a town. These come last, town by town.
    Town {
        state: &'a TownState,
        pos: Option<Pos>,
        camps: &'a [(Name, Pos)],
    },
}

pub trait Observer {
    fn on_event(&mut self, time: Clock, event: ReplayEvent<'_>);
    fn verdict(&mut self, verdict: MatchVerdict);

    /// Whether [`ReplayEvent::Town`] is worth working out.
    fn draws_map(&self) -> bool {
        false
    }
}

/// A function that takes each verdict is an observer for verdicts alone.
impl<F: FnMut(MatchVerdict)> Observer for F {
    fn on_event(&mut self, _: Clock, _: ReplayEvent<'_>) {}

    fn verdict(&mut self, verdict: MatchVerdict) {
        self(verdict);
    }
}
