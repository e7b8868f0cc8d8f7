//! Seeded randomness that gives the same draws on every machine.

use foldhash::HashMap;
use rand_core::{Rng as _, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Engine, MachineId};
use crate::sqf::Spot;

#[derive(Clone, Debug)]
pub struct Rng(Pcg64Mcg);

impl Rng {
    pub fn new(seed: u64) -> Rng {
        Rng(Pcg64Mcg::seed_from_u64(seed))
    }

    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// From 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + self.fraction() * (high - low)
    }

    /// From 0 up to, but not including, `bound`; 0 if that is 0.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.fraction() < probability
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        choices.get(self.below(choices.len())).copied()
    }
}

/// The engine's `random` for one call: first the rolls that the call names, then seeded ones.
///
/// A named roll may be 1, which the engine's generator can yield and ours never does.
#[derive(Clone, Debug)]
pub struct Dice {
    rolls: std::vec::IntoIter<f32>,
    rng: Rng,
}

impl Dice {
    pub fn new(seed: u64, rolls: Vec<f32>) -> Dice {
        Dice { rolls: rolls.into_iter(), rng: Rng::new(seed) }
    }

    pub fn random(&mut self, bound: f32) -> f32 {
        self.rolls.next().unwrap_or_else(|| self.rng.fraction()) * bound
    }
}

/// Where `random` draws from.
pub enum Chance {
    Dice(Dice),
    /// A stream for each use of `random` in the text, so that an edit in one place does not reshuffle all others.
    Streams {
        seed: u64,
        streams: HashMap<(MachineId, Spot), Rng>,
        /// Takes the place of each stream's first draw, so that a rare outcome can be forced.
        first_roll: Option<f32>,
    },
}

impl Chance {
    pub fn streams(seed: u64) -> Chance {
        Chance::Streams { seed, streams: HashMap::default(), first_roll: None }
    }
}

impl Rng {
    /// One of many independent streams of a seed.
    pub fn stream(seed: u64, stream: u64) -> Rng {
        Rng::new(Rng::new(seed).bits() ^ Rng::new(stream).bits())
    }
}

impl Engine {
    pub(super) fn random(&mut self, bound: f32) -> f32 {
        let (seed, streams, first_roll) = match &mut self.chance {
            Chance::Dice(dice) => return dice.random(bound),
            Chance::Streams { seed, streams, first_roll } => (*seed, streams, *first_roll),
        };
        let site = self.vm.script.call_sites().next().filter(|site| site.is_in_file());
        let spot = site.as_ref().map(|site| site.spot()).unwrap_or_default();
        let forced = first_roll.filter(|_| !streams.contains_key(&(self.here, spot)));
        let stream = streams.entry((self.here, spot)).or_insert_with(|| {
            let machine = (self.here.index() as u64) << 24;
            Rng::stream(seed, site.map_or(0, |site| site.stable_id()) ^ machine)
        });
        forced.unwrap_or_else(|| stream.fraction()) * bound
    }
}
