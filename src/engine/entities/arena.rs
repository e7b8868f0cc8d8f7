//! Values under generational handles, so that a handle to something deleted never finds its successor.

use crate::sqf::Handle;

/// All that a look-up checks lies in one cache line with the first fields of the value.
#[repr(u32, align(64))]
enum Slot<T> {
    Free { generation: u32 },
    Used { generation: u32, value: T },
}

pub struct Arena<T> {
    slots: Vec<Slot<T>>,
    free: Vec<u32>,
    /// Those that are listed, in the order of their making.
    order: Vec<Handle>,
}

impl<T> Default for Arena<T> {
    fn default() -> Arena<T> {
        Arena { slots: Vec::new(), free: Vec::new(), order: Vec::new() }
    }
}

impl<T> Arena<T> {
    /// No handle may outlive this.
    pub fn clear(&mut self) {
        self.slots.clear();
        self.free.clear();
        self.order.clear();
    }

    pub fn insert(&mut self, value: T) -> Handle {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot::Free { generation: 0 });
            self.slots.len() as u32 - 1
        });
        let slot = &mut self.slots[index as usize];
        let (Slot::Free { generation: last } | Slot::Used { generation: last, .. }) = *slot;
        let handle = Handle { index, generation: last + 1 };
        *slot = Slot::Used { generation: handle.generation, value };
        self.order.push(handle);
        handle
    }

    #[inline]
    pub fn get(&self, handle: Handle) -> Option<&T> {
        match self.slots.get(handle.index as usize)? {
            Slot::Used { generation, value } if *generation == handle.generation => Some(value),
            _ => None,
        }
    }

    #[inline]
    pub fn get_mut(&mut self, handle: Handle) -> Option<&mut T> {
        match self.slots.get_mut(handle.index as usize)? {
            Slot::Used { generation, value } if *generation == handle.generation => Some(value),
            _ => None,
        }
    }

    /// Takes it out of the list. It can still be read until it is removed.
    pub fn unlist(&mut self, handle: Handle) {
        self.order.retain(|&listed| listed != handle);
    }

    /// It must have been unlisted.
    pub fn remove(&mut self, handle: Handle) -> Option<T> {
        self.get(handle)?;
        self.free.push(handle.index);
        match std::mem::replace(&mut self.slots[handle.index as usize], Slot::Free { generation: handle.generation }) {
            Slot::Used { value, .. } => Some(value),
            Slot::Free { .. } => None,
        }
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        self.order.iter().filter_map(|&handle| Some((handle, self.get(handle)?)))
    }
}
