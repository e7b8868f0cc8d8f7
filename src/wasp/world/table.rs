//! Rows in the order of their making, found by name, and shared page by page between the copies of a table.
//!
//! A match's world is copied for every answer, and an answer writes a few rows of a thousand. A fuzzer's world has a
//! handful of rows and is thrown away at once. So full pages are shared and indexed, and the rest is a plain list.

use foldhash::fast::FixedState;
use std::collections::HashMap;
use std::rc::Rc;

use super::Name;

const PAGE_ROWS: usize = 16;

pub trait Row: Clone {
    fn name(&self) -> &Name;
}

/// Where a row is. It holds until the table is compacted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot(u32);

/// A removed row leaves a hole, so that no other row moves.
type Page<T> = [Option<T>; PAGE_ROWS];

#[derive(Clone, Debug)]
pub struct Table<T>(Option<Rc<Rows<T>>>);

#[derive(Clone, Debug)]
struct Rows<T> {
    pages: Vec<Rc<Page<T>>>,
    /// The rows of the pages. An entry may lead to a hole.
    index: Option<Rc<HashMap<Name, Slot, FixedState>>>,
    /// Less than a page.
    tail: Vec<Option<T>>,
    len: usize,
}

impl<T> Default for Table<T> {
    fn default() -> Table<T> {
        Table(None)
    }
}

impl<T: Row> Rows<T> {
    fn tail_start(&self) -> usize {
        self.pages.len() * PAGE_ROWS
    }

    fn find(&self, name: &Name) -> Option<(Slot, &T)> {
        if let Some(&Slot(slot)) = self.index.as_ref().and_then(|index| index.get(name))
            && let Some(row) = &self.pages[slot as usize / PAGE_ROWS][slot as usize % PAGE_ROWS]
        {
            return Some((Slot(slot), row));
        }
        for (at, row) in self.tail.iter().enumerate() {
            if let Some(row) = row.as_ref().filter(|row| row.name() == name) {
                return Some((Slot((self.tail_start() + at) as u32), row));
            }
        }
        None
    }

    fn place_mut(&mut self, Slot(slot): Slot) -> Option<&mut Option<T>> {
        let (page, row) = (slot as usize / PAGE_ROWS, slot as usize % PAGE_ROWS);
        match self.pages.get_mut(page) {
            Some(page) => Some(&mut Rc::make_mut(page)[row]),
            None => self.tail.get_mut(row),
        }
    }

    fn seal_tail(&mut self) {
        let slots = (self.tail_start() as u32..).map(Slot);
        let entries = self.tail.iter().zip(slots).filter_map(|(row, slot)| Some((*row.as_ref()?.name(), slot)));
        Rc::make_mut(self.index.get_or_insert_default()).extend(entries);
        let mut rows = self.tail.drain(..);
        self.pages.push(Rc::new(std::array::from_fn(|_| rows.next().flatten())));
    }
}

impl<T: Row> Table<T> {
    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |rows| rows.len)
    }

    /// The pages, and then the tail.
    fn runs(&self) -> impl Iterator<Item = &[Option<T>]> + Clone {
        let (pages, tail) = self.0.as_ref().map_or((&[][..], &[][..]), |rows| (&rows.pages, &rows.tail));
        pages.iter().map(|page| &page[..]).chain([tail])
    }

    pub fn iter(&self) -> Iter<'_, T> {
        let (pages, tail) = self.0.as_ref().map_or((&[][..], &[][..]), |rows| (&rows.pages, &rows.tail));
        Iter { run: [].iter(), pages: pages.iter(), tail }
    }

    pub fn iter_if(&self, is_wanted: bool) -> Iter<'_, T> {
        if is_wanted { self.iter() } else { Iter { run: [].iter(), pages: [].iter(), tail: &[] } }
    }

    #[inline]
    pub fn at(&self, Slot(slot): Slot) -> Option<&T> {
        let (rows, page, row) = (self.0.as_ref()?, slot as usize / PAGE_ROWS, slot as usize % PAGE_ROWS);
        rows.pages.get(page).map_or_else(|| rows.tail.get(row), |page| Some(&page[row]))?.as_ref()
    }

    #[inline(always)]
    pub fn find(&self, name: &Name) -> Option<(Slot, &T)> {
        self.0.as_ref()?.find(name)
    }

    #[inline(always)]
    pub fn get(&self, name: &Name) -> Option<&T> {
        Some(self.find(name)?.1)
    }

    pub fn at_mut(&mut self, slot: Slot) -> Option<&mut T> {
        Rc::make_mut(self.0.as_mut()?).place_mut(slot)?.as_mut()
    }

    pub fn get_mut(&mut self, name: &Name) -> Option<&mut T> {
        self.at_mut(self.find(name)?.0)
    }

    /// The row's name must be new to the table.
    pub fn push(&mut self, row: T) -> Slot {
        debug_assert!(self.find(row.name()).is_none(), "{} is there already", row.name());
        let empty = || Rc::new(Rows { pages: Vec::new(), index: None, tail: Vec::new(), len: 0 });
        let rows = Rc::make_mut(self.0.get_or_insert_with(empty));
        let slot = Slot((rows.tail_start() + rows.tail.len()) as u32);
        rows.tail.push(Some(row));
        rows.len += 1;
        if rows.tail.len() == PAGE_ROWS {
            rows.seal_tail();
        }
        slot
    }

    pub fn remove(&mut self, slot: Slot) -> Option<T> {
        let rows = Rc::make_mut(self.0.as_mut()?);
        rows.place_mut(slot)?.take().inspect(|_| rows.len -= 1)
    }

    /// Closes the holes if there are many, and then gives the table as it was.
    pub fn compact(&mut self) -> Option<Table<T>> {
        self.0.as_ref().filter(|rows| rows.tail_start() > rows.len + rows.len / 4 + 2 * PAGE_ROWS)?;
        let holed = std::mem::take(self);
        holed.iter().for_each(|row| _ = self.push(row.clone()));
        Some(holed)
    }

    /// The rows, less those that `other` is known to hold unchanged. Each comes with its namesake there.
    pub fn beside<'a>(&'a self, other: &'a Table<T>, mut visit: impl FnMut(&'a T, Option<&'a T>)) {
        if self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr) {
            return;
        }
        let mut their_runs = other.runs();
        for ours in self.runs() {
            let theirs = their_runs.next().unwrap_or_default();
            if std::ptr::eq(ours, theirs) {
                continue;
            }
            for (at, row) in ours.iter().enumerate().filter_map(|(at, row)| Some((at, row.as_ref()?))) {
                let in_place = theirs.get(at).and_then(Option::as_ref).filter(|it| it.name() == row.name());
                visit(row, in_place.or_else(|| other.get(row.name())));
            }
        }
    }
}

/// Written out, since the collector's time is mostly this loop, and nested adapters compile to a slower one.
#[derive(Clone)]
pub struct Iter<'a, T> {
    run: std::slice::Iter<'a, Option<T>>,
    pages: std::slice::Iter<'a, Rc<Page<T>>>,
    tail: &'a [Option<T>],
}

impl<'a, T> Iterator for Iter<'a, T> {
    type Item = &'a T;

    /// Page by page, which the compiler unrolls.
    #[inline]
    fn fold<B, F: FnMut(B, &'a T) -> B>(self, first: B, mut step: F) -> B {
        let mut folded = self.run.flatten().fold(first, &mut step);
        for page in self.pages {
            folded = page.iter().flatten().fold(folded, &mut step);
        }
        self.tail.iter().flatten().fold(folded, step)
    }

    #[inline(always)]
    fn next(&mut self) -> Option<&'a T> {
        loop {
            match self.run.next() {
                Some(Some(row)) => return Some(row),
                Some(None) => {}
                None => {
                    self.run = match self.pages.next() {
                        Some(page) => page.iter(),
                        None if self.tail.is_empty() => return None,
                        None => std::mem::take(&mut self.tail).iter(),
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wasp::world::Rng;

    impl Row for (Name, usize) {
        fn name(&self) -> &Name {
            &self.0
        }
    }

    /// Names come back after their removal, and copies are taken all along.
    #[test]
    fn a_table_and_its_copies_behave_as_plain_lists() {
        let (mut rng, mut compactions) = (Rng::new(1), 0);
        let (mut table, mut list) = (Table::<(Name, usize)>::default(), Vec::new());
        let mut copy = (table.clone(), list.clone());
        for step in 0..20_000 {
            let name = Name::numbered("row", rng.below(150));
            let at = list.iter().position(|row: &(Name, usize)| row.0 == name);
            assert_eq!(table.get(&name), at.map(|at| &list[at]));
            match at {
                None => {
                    compactions += usize::from(table.compact().is_some());
                    table.push((name, step));
                    list.push((name, step));
                }
                Some(at) if rng.chance(0.5) => (table.get_mut(&name).unwrap().1, list[at].1) = (step, step),
                Some(at) => assert_eq!(table.remove(table.find(&name).unwrap().0), Some(list.remove(at))),
            }
            if rng.chance(0.1) {
                assert!(table.iter().eq(&list) && table.len() == list.len() && copy.0.iter().eq(&copy.1));
                let mut changed = Vec::new();
                table.beside(&copy.0, |new, old| changed.extend((old != Some(new)).then_some(*new)));
                assert!(changed.iter().eq(list.iter().filter(|row| !copy.1.contains(row))));
                copy = (table.clone(), list.clone());
            }
        }
        assert!(compactions > 10);
    }
}
