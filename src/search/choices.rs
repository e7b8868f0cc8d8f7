//! The source of every choice that a generator makes: a fuzzer's bytes, or a seed.

use arbitrary::Unstructured;

use crate::wasp::world::Rng;

pub struct Choices<'a>(Source<'a>);

enum Source<'a> {
    Bytes(Unstructured<'a>),
    Seeded(Rng),
}

impl<'a> Choices<'a> {
    /// One byte makes one choice, so that a mutation of one byte changes one choice. When the bytes run out, every
    /// choice is the first and plainest.
    pub fn from_bytes(bytes: &'a [u8]) -> Choices<'a> {
        Choices(Source::Bytes(Unstructured::new(bytes)))
    }

    pub fn from_seed(seed: u64) -> Choices<'a> {
        Choices(Source::Seeded(Rng::new(seed)))
    }

    /// A source of its own for another generator.
    pub fn fork(&mut self) -> Choices<'static> {
        Choices::from_seed((0..8).fold(0, |seed, _| seed << 8 | self.below(256) as u64))
    }

    /// From 0 up to, but not including, `bound`; 0 if that is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        match &mut self.0 {
            Source::Bytes(input) => {
                debug_assert!(bound <= 256, "one byte cannot reach every choice");
                let byte = input.bytes(1).map_or(0, |bytes| bytes[0]);
                (usize::from(byte) * bound) >> 8
            }
            Source::Seeded(rng) => rng.below(bound),
        }
    }

    pub fn between(&mut self, [least, most]: [usize; 2]) -> usize {
        least + self.below(most - least + 1)
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == times - 1
    }

    pub fn pick<T: Clone, const N: usize>(&mut self, options: [T; N]) -> T {
        options[self.below(N)].clone()
    }

    pub fn among<'o, T>(&mut self, options: &'o [T]) -> Option<&'o T> {
        options.get(self.below(options.len()))
    }

    pub fn among_mut<'o, T>(&mut self, options: &'o mut [T]) -> Option<&'o mut T> {
        options.get_mut(self.below(options.len()))
    }

    /// One of the options, each as often as its weight says.
    pub fn weighted<T>(&mut self, options: impl Iterator<Item = (T, usize)> + Clone) -> Option<T> {
        let total: usize = options.clone().map(|(_, weight)| weight).sum();
        let fraction = self.below(256) << 8 | self.below(256);
        let mut ticket = (fraction * total) >> 16;
        for (option, weight) in options {
            if ticket < weight {
                return Some(option);
            }
            ticket -= weight;
        }
        None
    }

    /// A limit itself, or just beside it.
    pub fn around(&mut self, limit: f32) -> f32 {
        limit + self.pick([0.0, -1.0, 1.0])
    }
}
