//! Arrays, which are shared as in the engine, and the count of the memory that values take.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use super::stack::ValueStack;
use super::{Halt, Value, Vm};

thread_local! {
    /// The elements of all arrays that are alive, and the same room's worth of strings.
    static LIVE_CELLS: Cell<usize> = const { Cell::new(0) };
}

pub(super) fn live_cells() -> usize {
    LIVE_CELLS.get()
}

#[inline]
pub(super) fn account(added: usize, removed: usize) {
    LIVE_CELLS.set((LIVE_CELLS.get() + added).saturating_sub(removed));
}

/// Never contains itself: `set` refuses that, so counting references frees every array.
pub struct Array {
    items: RefCell<Vec<Value>>,
    was_changed: Cell<bool>,
}

impl Array {
    #[inline]
    pub fn new(items: Vec<Value>) -> Rc<Array> {
        account(items.len(), 0);
        Rc::new(Array { items: RefCell::new(items), was_changed: Cell::new(false) })
    }

    #[inline]
    pub fn items(&self) -> Ref<'_, [Value]> {
        Ref::map(self.items.borrow(), Vec::as_slice)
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
    #[inline]
    pub fn set(&self, index: usize, value: &Value) {
        self.was_changed.set(true);
        let mut items = self.items.borrow_mut();
        if let Some(item) = items.get_mut(index) {
            return item.copy_from(value);
        }
        account(index + 1 - items.len(), 0);
        if index > items.len() {
            items.resize(index, Value::Nil);
        }
        items.push_copy(value);
    }

    /// Whether a script has changed it or an array inside it in place. Unchanged arrays nest no deeper than they were made.
    pub fn was_changed(&self) -> bool {
        self.was_changed.get()
            || self.items().iter().any(|item| matches!(item, Value::Array(inner) if inner.was_changed()))
    }
}

/// Without recursion, since a script can nest arrays as deep as it likes.
impl Drop for Array {
    fn drop(&mut self) {
        let doomed = self.items.get_mut();
        account(0, doomed.len());
        while let Some(value) = doomed.pop() {
            match value {
                Value::Array(inner) | Value::Switch(inner) | Value::Tried(inner) => {
                    if let Some(mut inner) = Rc::into_inner(inner) {
                        account(0, inner.len());
                        doomed.append(inner.items.get_mut());
                    }
                }
                other => other.discard(),
            }
        }
    }
}

impl Vm {
    /// Unary `+`.
    pub fn deep_copy(&mut self, value: &Value) -> Result<Value, Halt> {
        self.copy_at(value, 0)
    }

    fn copy_at(&mut self, value: &Value, depth: usize) -> Result<Value, Halt> {
        let Value::Array(array) = value else { return Ok(value.clone()) };
        let depth = self.descend(depth, array.len())?;
        let mut copy: Vec<Value> = array.items().iter().map(Value::duplicate).collect();
        for item in copy.iter_mut().filter(|item| matches!(item, Value::Array(_))) {
            *item = self.copy_at(item, depth)?;
        }
        Ok(Array::new(copy).into())
    }
}
