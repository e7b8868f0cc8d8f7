//! What scripts expect of a value, as votes gathered from how they use it.

use strum::VariantArray;

use crate::wasp::scripts::Sort;
use crate::wasp::world::{Side, Value, WorldSpec};

const SAMPLES_MAX: usize = 12;
pub const ITEMS_MAX: usize = 16;
pub const DEPTH_MAX: usize = 4;
/// What each departure from the expected adds to an input's implausibility.
pub const RETUNED: u32 = 1;
pub const RARE: u32 = 2;
pub const BROKEN: u32 = 5;
/// Up to this, a live server may well see the input.
pub const PLAUSIBLE: u32 = BROKEN - 1;
const OBJECTS: [Sort; 5] = [Sort::Unit, Sort::Vehicle, Sort::Town, Sort::Camp, Sort::Logic];

#[derive(Clone, Debug, Default)]
pub struct Shape {
    votes: [u8; Sort::VARIANTS.len()],
    /// The elements that are picked by a literal index.
    pub items: Vec<Shape>,
    /// Any element.
    pub each: Option<Box<Shape>>,
    /// Literals that it is compared with or set to.
    pub samples: Vec<Value>,
    /// A script asks for its length, so the later items may be optional.
    pub is_counted: bool,
    pub passed: Passed,
}

/// The literals that the mission's own callers pass. Such a value is never unusual, whatever the function expects.
#[derive(Clone, Copy, Debug, Default)]
pub struct Passed {
    pub has_nil: bool,
    /// A bit for each sort.
    sorts: u16,
}

impl Passed {
    fn has(self, sort: Sort) -> bool {
        self.sorts & 1 << sort as u16 != 0
    }
}

impl Shape {
    pub fn of(sort: Sort, votes: u8) -> Shape {
        let mut shape = Shape::default();
        shape.vote(sort, votes);
        shape
    }

    /// The shape of which this is an example.
    pub fn like(value: &Value, world: &WorldSpec) -> Shape {
        let mut shape = sort_of(value, world).map_or_else(Shape::default, |sort| Shape::of(sort, 2));
        match value {
            Value::List(items) => shape.items = items.iter().take(ITEMS_MAX).map(|it| Shape::like(it, world)).collect(),
            Value::Nil | Value::Ref(_) | Value::Null => {}
            plain => shape.samples.push(plain.clone()),
        }
        shape
    }

    /// Marks the literals in it as ones that a caller passes.
    pub fn mark_as_passed(&mut self) {
        for sort in self.samples.iter().filter_map(|sample| sort_of(sample, &WorldSpec::default())) {
            self.passed.sorts |= 1 << sort as u16;
        }
        for item in &mut self.items {
            item.mark_as_passed();
        }
    }

    pub fn vote(&mut self, sort: Sort, votes: u8) {
        self.votes[sort as usize] = self.votes[sort as usize].saturating_add(votes);
    }

    pub fn is_blank(&self) -> bool {
        self.votes.iter().all(|&votes| votes == 0)
    }

    /// An element, or with no index any element.
    pub fn part(&mut self, index: Option<usize>) -> &mut Shape {
        self.votes[Sort::Array as usize] = self.votes[Sort::Array as usize].max(2);
        let Some(index) = index else { return self.each.get_or_insert_default() };
        self.items.resize_with(self.items.len().max(index + 1), Shape::default);
        &mut self.items[index]
    }

    /// Cuts the other's parts off at a depth, since a script can wrap a value in itself again and again.
    pub fn merge(&mut self, other: &Shape, depth: usize) {
        for &sort in Sort::VARIANTS {
            self.vote(sort, other.votes[sort as usize]);
        }
        self.passed.has_nil |= other.passed.has_nil;
        self.passed.sorts |= other.passed.sorts;
        self.is_counted |= other.is_counted;
        for sample in &other.samples {
            if self.samples.len() < SAMPLES_MAX && !self.samples.contains(sample) {
                self.samples.push(sample.clone());
            }
        }
        if depth < DEPTH_MAX {
            for (at, item) in other.items.iter().enumerate() {
                self.part(Some(at)).merge(item, depth + 1);
            }
            if let Some(each) = &other.each {
                self.part(None).merge(each, depth + 1);
            }
        }
    }

    /// Takes in an example. A list that is only looped over gains no fixed items from it.
    pub fn merge_example(&mut self, example: &Shape) {
        self.merge(example, DEPTH_MAX);
        for (at, item) in example.items.iter().enumerate() {
            match (self.items.get_mut(at), &mut self.each) {
                (Some(own), _) => own.merge_example(item),
                (None, Some(each)) => each.merge_example(item),
                (None, None) => {}
            }
        }
    }

    /// The sorts with enough support, each with its votes. A general vote goes to a more exact sort that has any.
    pub fn likely(&self) -> Vec<(Sort, usize)> {
        let mut votes = self.votes.map(usize::from);
        for (general, exact) in [(Sort::Object, &OBJECTS[..]), (Sort::Array, &[Sort::Position][..])] {
            let best = exact.iter().copied().max_by_key(|&sort| votes[sort as usize]);
            if let Some(best) = best.filter(|&best| votes[best as usize] > 0) {
                votes[best as usize] += std::mem::take(&mut votes[general as usize]);
            }
        }
        let most = votes.into_iter().max().unwrap_or(0);
        let is_likely = |&(sort, votes): &(Sort, usize)| votes > 0 && (votes * 4 >= most || self.passed.has(sort));
        Sort::VARIANTS.iter().copied().zip(votes).filter(is_likely).collect()
    }

    pub fn best(&self) -> Option<Sort> {
        self.likely().into_iter().rev().max_by_key(|&(_, votes)| votes).map(|(sort, _)| sort)
    }

    /// How far the value is from what the scripts expect: 0 if it fits.
    pub fn implausibility(&self, value: &Value, world: &WorldSpec) -> u32 {
        let likely = self.likely();
        let takes = |sorts: &[Sort]| likely.iter().any(|(sort, _)| sorts.contains(sort));
        match (value, sort_of(value, world)) {
            (Value::Nil, _) if self.passed.has_nil => 0,
            (Value::Nil, _) => BROKEN,
            (_, Some(sort)) if self.passed.has(sort) => 0,
            (Value::List(items), _) if takes(&[Sort::Position]) && !takes(&[Sort::Array]) => {
                if value.as_pos().is_none() { BROKEN } else { RETUNED * u32::from(items.len() == 2) }
            }
            (Value::List(items), _) if takes(&[Sort::Array]) => {
                let shape_at = |at: usize| self.items.get(at).filter(|it| !it.is_blank()).or(self.each.as_deref());
                let inner =
                    items.iter().enumerate().filter_map(|(at, item)| Some(shape_at(at)?.implausibility(item, world)));
                let missing = match self.items.len().saturating_sub(items.len()) {
                    0 => 0,
                    _ if self.is_counted && !items.is_empty() => RETUNED,
                    _ => BROKEN,
                };
                inner.sum::<u32>() + missing
            }
            (Value::Null, _) if likely.is_empty() || takes(&OBJECTS) || takes(&[Sort::Object, Sort::Group]) => RARE,
            (_, Some(Sort::Logic)) if self.best() != Some(Sort::Logic) => BROKEN,
            _ if likely.is_empty() => 0,
            (_, Some(sort))
                if self.best() == Some(sort) || (OBJECTS.contains(&sort) && self.best() == Some(Sort::Object)) =>
            {
                0
            }
            (_, Some(sort)) if takes(&[sort]) || (OBJECTS.contains(&sort) && takes(&[Sort::Object])) => RETUNED,
            (_, Some(sort)) if OBJECTS.contains(&sort) && takes(&OBJECTS) => RARE,
            _ => BROKEN,
        }
    }
}

/// `None` for nil and null.
pub fn sort_of(value: &Value, world: &WorldSpec) -> Option<Sort> {
    Some(match *value {
        Value::Nil | Value::Null => return None,
        Value::Bool(_) => Sort::Bool,
        Value::Number(_) => Sort::Number,
        Value::Text(_) => Sort::Text,
        Value::List(_) => Sort::Array,
        Value::Side(_) => Sort::Side,
        Value::Ref(name) if world.units.iter().any(|it| it.id.0 == name) => Sort::Unit,
        Value::Ref(name) if world.groups.iter().any(|it| it.id.0 == name) => Sort::Group,
        Value::Ref(name) if world.vehicles.iter().any(|it| it.id.0 == name) => Sort::Vehicle,
        Value::Ref(name) if world.towns.iter().any(|it| it.id.0 == name) => Sort::Town,
        Value::Ref(name) => Side::of_logic(name).map_or(Sort::Camp, |_| Sort::Logic),
    })
}
