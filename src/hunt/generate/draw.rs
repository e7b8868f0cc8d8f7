//! Choices made from the fuzzer's bytes. When those run out, every choice is the first and plainest.

use arbitrary::Unstructured;

use crate::wasp::world::Pos;

pub struct Draw<'a>(Unstructured<'a>);

impl<'a> Draw<'a> {
    pub fn new(bytes: &'a [u8]) -> Draw<'a> {
        Draw(Unstructured::new(bytes))
    }

    /// One byte for each choice, so that a mutation of one byte changes one choice.
    pub fn below(&mut self, bound: usize) -> usize {
        debug_assert!(bound <= 256, "one byte cannot reach every choice");
        (usize::from(self.0.bytes(1).map_or(0, |bytes| bytes[0])) * bound) >> 8
    }

    pub fn between(&mut self, [least, most]: [usize; 2]) -> usize {
        least + self.below(most - least + 1)
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == times - 1
    }

    pub fn among<'c, T>(&mut self, choices: &'c [T]) -> Option<&'c T> {
        choices.get(self.below(choices.len()))
    }

    pub fn pick<T: Clone, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.below(N)].clone()
    }

    /// A limit itself, or just beside it.
    pub fn around(&mut self, limit: f32) -> f32 {
        limit + self.pick([0.0, -1.0, 1.0])
    }

    /// On the anchor, close by, or at one of the ranges from it. Along an axis, distances are exact.
    pub fn near(&mut self, anchor: Pos, ranges_m: &[f32]) -> Pos {
        let range = self.among(ranges_m).copied().unwrap_or(0.0);
        let (east, north) = match self.below(8) {
            0 | 1 => (0.0, 0.0),
            2 => (self.below(30) as f32, 0.0),
            3 | 4 => (self.around(range), 0.0),
            5 => (0.0, -self.around(range)),
            6 => (-range * 3.0 / 5.0, range * 4.0 / 5.0),
            _ => (self.below(16) as f32 * range / 8.0, self.below(4) as f32 * 7.5),
        };
        Pos::flat(anchor.x + east, anchor.y + north)
    }
}
