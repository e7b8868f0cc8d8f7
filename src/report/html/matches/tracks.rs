//! Values over time, kept as their changes.

use indexmap::IndexSet;
use serde::Serialize;
use serde::ser::SerializeSeq;
use std::hash::Hash;

use crate::replay::Clock;
use crate::wasp::world::Pos;

/// Far more than any real thing has. A track stops growing here.
const CHANGES_MAX: usize = 20_000;
/// The page puts groups on a grid of this size.
const STEP_M: f32 = 10.0;

#[derive(Serialize)]
#[serde(transparent)]
pub struct Track<T>(Vec<(Clock, T)>);

impl<T> Default for Track<T> {
    fn default() -> Self {
        Track(Vec::new())
    }
}

impl<T: PartialEq> Track<T> {
    /// The last value of one second stands for it.
    pub fn set(&mut self, time: Clock, value: T) {
        let time = self.0.pop_if(|(last, _)| *last >= time).map_or(time, |(last, _)| last);
        if self.0.len() < CHANGES_MAX && self.last() != Some(&value) {
            self.0.push((time, value));
        }
    }

    pub fn at(&self, time: Clock) -> Option<&T> {
        self.0[..self.0.partition_point(|(since, _)| *since <= time)].last().map(|(_, value)| value)
    }

    fn last(&self) -> Option<&T> {
        self.0.last().map(|(_, value)| value)
    }
}

/// Where a group or vehicle is and how many men it has. It is written as differences, four numbers a point, to be small.
#[derive(Default)]
pub struct Path(Vec<[i32; 4]>);

impl Path {
    /// A move within `spacing_s` of the last point is left out, unless the group's size changed. Gives the points added.
    pub fn set(&mut self, time: Clock, pos: Option<Pos>, men: usize, spacing_s: u32) -> usize {
        let (last, step) =
            (self.0.last().copied(), |metres: f32| libm::roundf(metres.clamp(-1e6, 1e6) / STEP_M) as i32);
        let [x, y] = pos.map(|pos| [step(pos.x), step(pos.y)]).or(last.map(|[_, x, y, _]| [x, y])).unwrap_or_default();
        let point = [time.0 as i32, x, y, men as i32];
        let is_due = last.is_none_or(|last| {
            last[3] != point[3] || (last[1..] != point[1..] && point[0] - last[0] >= spacing_s as i32)
        });
        self.0.extend(is_due.then_some(point));
        usize::from(is_due)
    }
}

impl Serialize for Path {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut numbers = serializer.serialize_seq(None)?;
        for (point, last) in self.0.iter().zip([&[0; 4]].into_iter().chain(&self.0)) {
            point.iter().zip(last).try_for_each(|(now, before)| numbers.serialize_element(&(now - before)))?;
        }
        numbers.end()
    }
}

/// Values that many tracks share, by number.
#[derive(Serialize)]
#[serde(transparent)]
pub struct Shared<T>(IndexSet<T>);

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Shared(IndexSet::new())
    }
}

impl<T: Eq + Hash> Shared<T> {
    pub fn number(&mut self, value: T) -> usize {
        self.0.insert_full(value).0
    }
}
