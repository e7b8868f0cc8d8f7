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
    /// A stream for each use of `random` in the text, named by its file and statement, so that an edit reshuffles no other.
    Streams {
        seed: u64,
        numbers: HashMap<(MachineId, Spot), u64>,
        streams: HashMap<u64, Rng>,
        /// Takes the place of each stream's first draw, so that a rare outcome can be forced.
        first_roll: Option<f32>,
    },
}

impl Chance {
    pub fn streams(seed: u64) -> Chance {
        Chance::Streams { seed, numbers: HashMap::default(), streams: HashMap::default(), first_roll: None }
    }
}

impl Rng {
    /// The number of the stream that has this name on that machine. Spacing and case do not count.
    pub(super) fn stream_number(machine: MachineId, name: &[&str]) -> u64 {
        // FNV-1a, which is the same on every system.
        let bytes = name.iter().flat_map(|part| part.bytes().chain([0])).filter(|byte| !byte.is_ascii_whitespace());
        bytes.fold(0xCBF2_9CE4_8422_2325 + machine.index() as u64, |hash, byte| {
            (hash ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0000_01B3)
        })
    }

    /// One of many independent streams of a seed.
    pub fn stream(seed: u64, stream: u64) -> Rng {
        Rng::new(Rng::new(seed).bits() ^ Rng::new(stream).bits())
    }
}

impl Engine {
    /// One of the match's streams of chance, by a number that is the caller's own.
    pub fn stream(&self, number: u64) -> Rng {
        Rng::stream(self.seed(), number)
    }

    pub fn seed(&self) -> u64 {
        if let Chance::Streams { seed, .. } = self.chance { seed } else { 0 }
    }

    pub(super) fn random(&mut self, bound: f32) -> f32 {
        let (seed, numbers, streams, first_roll) = match &mut self.chance {
            Chance::Dice(dice) => return dice.random(bound),
            Chance::Streams { seed, numbers, streams, first_roll } => (*seed, numbers, streams, *first_roll),
        };
        let site = self.vm.script.call_sites().next().filter(|site| site.is_in_file());
        let spot = site.as_ref().map(|site| site.spot()).unwrap_or_default();
        let forced = first_roll.filter(|_| !numbers.contains_key(&(self.here, spot)));
        let number = *numbers.entry((self.here, spot)).or_insert_with(|| {
            let name = site.as_ref().map_or(["", ""], |site| [site.file(), site.statement()]);
            Rng::stream_number(self.here, &name)
        });
        let stream = streams.entry(number).or_insert_with(|| Rng::stream(seed, number));
        forced.unwrap_or_else(|| stream.fraction()) * bound
    }
}
