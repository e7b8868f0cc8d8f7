//! Arrays, which are shared as in the engine, and the count of the memory that values take.

use smallvec::SmallVec;
use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use super::{Halt, Value, Vm};

thread_local! {
    /// The elements of all arrays that are alive, and the same room's worth of strings.
    static LIVE_CELLS: Cell<usize> = const { Cell::new(0) };
    /// Empty arrays to be used again. Their memory is in the cache, as that of a new one seldom is.
    static SPARE: RefCell<Vec<Rc<Array>>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn live_cells() -> usize {
    LIVE_CELLS.get()
}

#[inline]
pub(super) fn account(added: usize, removed: usize) {
    LIVE_CELLS.set((LIVE_CELLS.get() + added).saturating_sub(removed));
}

/// A position or a short list of arguments needs no memory of its own.
const INLINE_ITEMS: usize = 3;
const SPARE_MAX: usize = 16;

pub type Items = SmallVec<[Value; INLINE_ITEMS]>;

/// Never contains itself: `set` refuses that, so counting references frees every array.
pub struct Array {
    items: RefCell<Items>,
    was_changed: Cell<bool>,
}

impl Array {
    #[inline]
    pub fn new(items: impl Into<Items>) -> Rc<Array> {
        let items = items.into();
        account(items.len(), 0);
        Rc::new(Array { items: RefCell::new(items), was_changed: Cell::new(false) })
    }

    /// `fill` is given that many nils to overwrite, where they will stay.
    #[inline(always)]
    pub fn filled(length: usize, fill: impl FnOnce(&mut [Value])) -> Rc<Array> {
        let array = Array::of_nils(length);
        fill(&mut array.items.borrow_mut());
        array
    }

    fn of_nils(length: usize) -> Rc<Array> {
        let array = SPARE.with_borrow_mut(Vec::pop).unwrap_or_else(|| Array::new(Items::new()));
        account(length, 0);
        let mut items = array.items.borrow_mut();
        if length > INLINE_ITEMS {
            items.grow(length);
        }
        items.extend(nils(length));
        drop(items);
        array
    }

    /// An array of copies of the values of both lists.
    pub fn joined(first: &[Value], second: &[Value]) -> Rc<Array> {
        Array::filled(first.len() + second.len(), |items| {
            let (front, back) = items.split_at_mut(first.len());
            for (targets, sources) in [(front, first), (back, second)] {
                for (target, source) in targets.iter_mut().zip(sources) {
                    target.copy_from(source);
                }
            }
        })
    }

    #[inline]
    pub fn items(&self) -> Ref<'_, [Value]> {
        Ref::map(self.items.borrow(), Items::as_slice)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.items.borrow().len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Value> {
        self.items.borrow().get(index).map(Value::duplicate)
    }

    /// Says false, and leaves the target as it is, if there is no such element.
    #[inline(always)]
    pub(super) fn copy_item(&self, index: usize, target: &mut Value) -> bool {
        self.items.borrow().get(index).map(|item| target.copy_from(item)).is_some()
    }

    pub fn resize(&self, length: usize) {
        account(length, self.len());
        self.was_changed.set(true);
        self.items.borrow_mut().resize(length, Value::Nil);
    }

    /// Past the end, it pads the array with nil.
    #[inline(always)]
    pub fn set(&self, index: usize, value: &Value) {
        self.was_changed.set(true);
        let mut items = self.items.borrow_mut();
        if let Some(item) = items.get_mut(index) {
            return item.copy_from(value);
        }
        let gap = index - items.len();
        account(gap + 1, 0);
        if gap > 0 {
            items.extend(nils(gap));
        }
        items.push(value.duplicate());
    }

    /// Whether a script has changed it or an array inside it in place. Unchanged arrays nest no deeper than they were made.
    pub fn was_changed(&self) -> bool {
        self.was_changed.get()
            || self.items().iter().any(|item| matches!(item, Value::Array(inner) if inner.was_changed()))
    }
}

impl Drop for Array {
    fn drop(&mut self) {
        self.empty();
    }
}

impl Array {
    /// This must be the last reference to the array.
    pub(super) fn keep_spare(array: &mut Rc<Array>) {
        let Some(unique) = Rc::get_mut(array) else { return };
        unique.empty();
        array.was_changed.set(false);
        // A thread that is ending has no spares any more.
        _ = SPARE.try_with(|spare| {
            let mut spare = spare.borrow_mut();
            if spare.len() < SPARE_MAX {
                spare.push(array.clone());
            }
        });
    }

    /// Without recursion, since a script can nest arrays as deep as it likes.
    #[inline(always)]
    fn empty(&mut self) {
        let mut doomed = Vec::new();
        self.empty_into(&mut doomed);
        while let Some(mut inner) = doomed.pop() {
            if let Some(inner) = Rc::get_mut(&mut inner) {
                inner.empty_into(&mut doomed);
            }
        }
    }

    /// Drops its items, but for the arrays that nothing else holds.
    #[inline(always)]
    fn empty_into(&mut self, doomed: &mut Vec<Rc<Array>>) {
        let items = self.items.get_mut();
        account(0, items.len());
        for item in items.iter_mut().filter(|item| !item.owns_nothing()) {
            if let Value::Array(inner) | Value::Switch(inner) | Value::Tried(inner) = item
                && Rc::strong_count(inner) == 1
            {
                doomed.push(inner.clone());
            }
            item.let_go();
        }
        // What is left owns nothing, and a drop of each would only cost time.
        if items.spilled() {
            std::mem::take(items).into_vec().into_iter().for_each(std::mem::forget);
        } else {
            std::mem::forget(std::mem::take(items));
        }
    }
}

fn nils(count: usize) -> impl Iterator<Item = Value> {
    (0..count).map(|_| Value::Nil)
}

impl Vm {
    /// Unary `+`.
    #[inline]
    pub fn deep_copy(&mut self, value: &Value) -> Result<Value, Halt> {
        if let Value::Array(_) = value { self.copy_at(value, 0) } else { Ok(value.duplicate()) }
    }

    fn copy_at(&mut self, value: &Value, depth: usize) -> Result<Value, Halt> {
        let Value::Array(array) = value else { return Ok(value.clone()) };
        let depth = self.descend(depth, array.len())?;
        let copy = Array::joined(&array.items(), &[]);
        for item in copy.items.borrow_mut().iter_mut().filter(|item| matches!(item, Value::Array(_))) {
            *item = self.copy_at(item, depth)?;
        }
        Ok(copy.into())
    }
}
