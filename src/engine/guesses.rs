//! Where we do not know what the game would answer. A single call stops there as unknown. A whole match cannot, so
//! it goes on with a guess, and keeps count.

use smol_str::SmolStr;
use std::collections::BTreeMap;

use super::Engine;
use crate::sqf::syntax::Place;
use crate::sqf::{Fault, FaultCode, Halt, Site, Symbol};

/// An error this many operations after a guess, in the same turn of a script, may stem from it.
const DOUBT_OPERATIONS: u64 = 200;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Guess {
    /// A command that has no row.
    MissingCommand(&'static str),
    /// A command whose row only gives a likely answer.
    Stub(&'static str),
    /// What a class inherits from, or whether it exists.
    Class(SmolStr),
    /// A property of the game's config.
    ConfigEntry(SmolStr),
    /// A script that comes with the game.
    GameFile(SmolStr),
}

pub struct Uses {
    pub count: u64,
    pub first_place: Option<Place>,
}

#[derive(Default)]
pub struct Guesses {
    pub made: BTreeMap<Guess, Uses>,
    /// The globals that were assigned in a statement that held a guess.
    pub(super) doubtful_globals: foldhash::HashSet<Symbol>,
    last: Option<LastGuess>,
}

struct LastGuess {
    guess: Guess,
    /// The frame counts too, since handlers that the world raises have no turn of their own.
    frame_and_turn: (u64, u64),
    operations: u64,
}

impl Guesses {
    pub fn merge(&mut self, other: Guesses) {
        for (guess, uses) in other.made {
            self.made.entry(guess).or_insert(Uses { count: 0, first_place: uses.first_place }).count += uses.count;
        }
    }
}

impl Guess {
    pub fn subject(&self) -> &str {
        match self {
            Guess::MissingCommand(name) | Guess::Stub(name) => name,
            Guess::Class(name) | Guess::ConfigEntry(name) | Guess::GameFile(name) => name,
        }
    }

    fn fault(&self) -> Halt {
        let fault = match self {
            Guess::MissingCommand(name) | Guess::Stub(name) => {
                Fault::error(FaultCode::UnknownCommand, format!("the command {name} cannot be run here"))
            }
            Guess::Class(name) => Fault::error(
                FaultCode::UnknownClass,
                format!("the class {name} is not known: --config loads a dump of the game's classes"),
            ),
            Guess::ConfigEntry(name) => Fault::error(
                FaultCode::UnknownClass,
                format!("the config entry {name} is not known: --config loads a dump of the game's classes"),
            ),
            Guess::GameFile(path) => Fault::unknown(format!("{path} is a file of the game, not of the mission")),
        };
        fault.about(self.subject())
    }
}

impl Engine {
    /// Says that the answer which follows is a guess.
    pub(super) fn guess(&mut self, guess: Guess) -> Result<(), Halt> {
        // An error that came before this guess cannot stem from it.
        self.flush_errors();
        // A user's test is unknown from here. It goes on for now, so that its next guesses can be named too.
        if !self.may_guess(guess.subject()) {
            let mut fault = guess.fault();
            fault.stack = self.vm.script.call_stack();
            self.tell_probe_of_fault(&fault);
            return Ok(());
        }
        let Some(guesses) = &mut self.guesses else { return Err(guess.fault()) };
        let site = self.vm.script.call_sites().next();
        let first_place = || self.vm.script.call_sites().find(Site::is_in_file).map(|site| site.place());
        guesses.made.entry(guess.clone()).or_insert_with(|| Uses { count: 0, first_place: first_place() }).count += 1;
        guesses.doubtful_globals.extend(site.and_then(|site| site.assigned_global()));
        let frame_and_turn = (self.clock.frame, self.races.turn());
        guesses.last = Some(LastGuess { guess, frame_and_turn, operations: self.vm.operations });
        Ok(())
    }

    /// The guess that an error may stem from, which came when the VM had run that many operations.
    pub fn guess_before(&self, error_at: u64) -> Option<Guess> {
        let last = self.guesses.as_ref()?.last.as_ref()?;
        let is_same_turn = last.frame_and_turn == (self.clock.frame, self.races.turn());
        (is_same_turn && error_at.saturating_sub(last.operations) <= DOUBT_OPERATIONS).then(|| last.guess.clone())
    }
}
