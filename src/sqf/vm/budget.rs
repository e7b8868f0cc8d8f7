//! Limits on time and memory. Fuel counts operations, with one more for each element or 16 bytes that a command handles.

use super::array::live_cells;
use super::{Fault, Halt, Pause, Value, Vm};

const FUEL: usize = 30_000_000;
const ELEMENTS_MAX: usize = 1_000_000;
const TEXT_BYTES_MAX: usize = 8 << 20;
/// 128 MiB of values.
const LIVE_CELLS_MAX: usize = 8 << 20;
/// As deep as a replay can write.
const NESTING_MAX: usize = 56;

pub(super) struct Budget {
    /// What is left of the current time slice.
    in_slice: usize,
    /// What is left beyond it.
    reserve: usize,
    slice: usize,
    full: usize,
}

impl Default for Budget {
    fn default() -> Budget {
        Budget { in_slice: 0, reserve: FUEL, slice: usize::MAX, full: FUEL }
    }
}

impl Vm {
    pub fn refuel(&mut self) {
        self.budget.in_slice = 0;
        self.budget.reserve = self.budget.full;
        self.error_count = 0;
        self.begin_slice();
    }

    /// For the host's own work after a run, whatever limit the run had.
    pub fn refuel_in_full(&mut self) {
        self.budget.in_slice = FUEL;
        self.budget.reserve = 0;
    }

    /// Lowers the budget of later runs, for a search that must not dwell on one input.
    pub fn limit_fuel(&mut self, operations: usize) {
        self.budget.full = operations.min(FUEL);
    }

    /// A scheduled script yields when it has used that much fuel at one go. With `None` it runs until it sleeps.
    pub fn set_time_slice(&mut self, fuel: Option<usize>) {
        self.budget.slice = fuel.unwrap_or(usize::MAX);
    }

    pub fn begin_slice(&mut self) {
        let budget = &mut self.budget;
        let left = budget.reserve + budget.in_slice;
        budget.in_slice = left.min(budget.slice);
        budget.reserve = left - budget.in_slice;
    }

    #[inline(always)]
    pub fn spend(&mut self, fuel: usize) -> Result<(), Halt> {
        match self.budget.in_slice.checked_sub(fuel) {
            Some(left) => self.budget.in_slice = left,
            None => self.overrun_slice(fuel)?,
        }
        Ok(())
    }

    /// Says false, and spends nothing, if that would end the time slice.
    #[inline(always)]
    pub(super) fn spend_within_slice(&mut self, fuel: usize) -> bool {
        let Some(left) = self.budget.in_slice.checked_sub(fuel) else { return false };
        self.budget.in_slice = left;
        true
    }

    pub fn lengthen_slice(&mut self, fuel: usize) {
        let moved = fuel.min(self.budget.reserve);
        self.budget.reserve -= moved;
        self.budget.in_slice += moved;
    }

    #[cold]
    fn overrun_slice(&mut self, fuel: usize) -> Result<(), Halt> {
        let budget = &mut self.budget;
        budget.reserve = budget.reserve.checked_sub(fuel - budget.in_slice).ok_or_else(|| {
            Fault::budget(format!("the script has not ended after {} operations: is a loop endless?", budget.full))
        })?;
        budget.in_slice = 0;
        self.begin_slice();
        if self.script.is_scheduled {
            self.script.pause.get_or_insert(Pause::Preempted);
        }
        Ok(())
    }

    /// Pays for an array of that many elements, before it is made.
    #[inline]
    pub fn make_room(&mut self, elements: usize) -> Result<(), Halt> {
        if elements > ELEMENTS_MAX || live_cells() + elements > LIVE_CELLS_MAX {
            return Err(out_of_memory());
        }
        self.spend(elements)
    }

    /// Pays for lengthening an array.
    #[inline]
    pub fn grow(&mut self, from: usize, to: usize) -> Result<(), Halt> {
        if to > ELEMENTS_MAX { Err(out_of_memory()) } else { self.make_room(to.saturating_sub(from)) }
    }

    pub fn check_text_length(&self, bytes: usize) -> Result<(), Halt> {
        if bytes > TEXT_BYTES_MAX {
            return Err(Fault::budget(format!("a string is longer than {} MiB", TEXT_BYTES_MAX >> 20)));
        }
        Ok(())
    }

    pub fn make_room_for_text(&mut self, bytes: usize) -> Result<(), Halt> {
        self.check_text_length(bytes)?;
        self.make_room(bytes / size_of::<Value>())
    }

    /// Pays for going into an array at that depth, and gives the depth of its elements.
    pub fn descend(&mut self, depth: usize, elements: usize) -> Result<usize, Halt> {
        if depth == NESTING_MAX {
            return Err(Fault::budget(format!("arrays nest deeper than {NESTING_MAX}")));
        }
        self.make_room(elements).map(|()| depth + 1)
    }
}

#[cold]
fn out_of_memory() -> Halt {
    Fault::budget(format!("an array has more than {ELEMENTS_MAX} elements, or all values take over 128 MiB"))
}
