//! Taking a shortcut, at the same cost in fuel and operations as the long way.

use super::{Plain, Shortcut, Term, Variable, Went, Work};
use crate::sqf::vm::code::Op;
use crate::sqf::vm::frames::Role;
use crate::sqf::vm::value::Array;
use crate::sqf::vm::{Block, Value, Vm};

#[inline(always)]
fn plain(value: &Value) -> Option<Plain> {
    match *value {
        Value::Number(number) => Some(Plain::Number(number)),
        Value::Bool(flag) => Some(Plain::Bool(flag)),
        _ => None,
    }
}

impl Vm {
    #[inline(always)]
    pub(in crate::sqf::vm) fn take(&mut self, shortcut: &Shortcut, block: &Block) -> Went {
        let Work::Branch(condition, at) = &shortcut.work else {
            return self.put(&shortcut.work).map_or(Went::Nowhere, |()| Went::To(shortcut.end));
        };
        let mut fuel = self.fuel;
        let (Some(Plain::Bool(is_true)), Op::Branch(branch)) = (self.work_out(condition, &mut fuel), &block.ops[*at])
        else {
            return Went::Nowhere;
        };
        let taken = if is_true { Some(&branch.then) } else { branch.otherwise.as_ref() };
        let entry = taken.map_or(0, |taken| taken.ops.len() + 1);
        if fuel < entry || !self.has_room_for_frame() {
            return Went::Nowhere;
        }
        branch.was_false.set(branch.was_false.get() || !is_true);
        self.fuel = fuel - entry;
        let Some(taken) = taken else { return Went::To(shortcut.end) };

        // Storing binds no variable and leaves no value, so the block needs a frame only once something else comes.
        let mut next = 0;
        while let Some(Some(inner)) = taken.shortcuts.get(next)
            && self.put(&inner.work).is_some()
        {
            next = inner.end;
        }
        if next == taken.ops.len() {
            taken.note_coverage(next);
            self.operations += next as u64;
            return Went::To(shortcut.end);
        }
        self.script.frames.last_mut().into_iter().for_each(|outer| outer.next = at + 1);
        self.push_frame(taken.clone(), Role::Plain, next);
        Went::Inside
    }

    #[inline]
    fn put(&mut self, work: &Work) -> Option<()> {
        let mut fuel = self.fuel;
        match work {
            Work::Assign(Variable::Local(symbol), term) => {
                let value = self.value_of(term, &mut fuel)?;
                self.local_mut(*symbol)?.overwrite(value);
            }
            Work::Assign(Variable::Global(symbol), term) => {
                let value = self.value_of(term, &mut fuel)?;
                self.set_global(*symbol, value);
            }
            Work::Set(array, index, term) => {
                let (at, value) = (self.whole(index, &mut fuel)?, self.value_of(term, &mut fuel)?);
                let array = self.array_in(*array).filter(|array| at <= array.len())?;
                if at == array.len() {
                    fuel = fuel.checked_sub(1).filter(|_| crate::sqf::vm::has_room(at + 1, 1))?;
                }
                array.set(at, value);
            }
            Work::Branch(..) => return None,
        }
        self.fuel = fuel;
        Some(())
    }

    #[inline(always)]
    fn held_by(&self, variable: Variable) -> Option<&Value> {
        match variable {
            Variable::Local(symbol) => Some(self.local(symbol)),
            Variable::Global(symbol) => self.global_as_it_is(symbol),
        }
    }

    #[inline(always)]
    fn array_in(&self, variable: Variable) -> Option<&Array> {
        if let Value::Array(array) = self.held_by(variable)? { Some(array) } else { None }
    }

    /// Never an array, which `set` would have to search for itself.
    #[inline(always)]
    fn value_of(&self, term: &Term, fuel: &mut usize) -> Option<Value> {
        let copy = |value: &Value| match value {
            Value::Text(_) | Value::Object(_) | Value::Group(_) | Value::Side(_) => Some(value.clone()),
            _ => plain(value).map(Value::from),
        };
        match term {
            Term::Variable(variable) => copy(self.held_by(*variable)?),
            Term::Element(array, index) => copy(self.array_in(*array)?.items().get(self.whole(index, fuel)?)?),
            _ => self.work_out(term, fuel).map(Value::from),
        }
    }

    #[inline(always)]
    fn whole(&self, term: &Term, fuel: &mut usize) -> Option<usize> {
        self.number(term, fuel).filter(|&number| number as u32 as f32 == number).map(|number| number as u32 as usize)
    }

    /// Most operands are leaves, and so save a call.
    #[inline(always)]
    fn number(&self, term: &Term, fuel: &mut usize) -> Option<f32> {
        let worked_out = match *term {
            Term::Number(number) => return Some(number),
            Term::Variable(Variable::Local(symbol)) => plain(self.local(symbol)),
            _ => self.work_out(term, fuel),
        };
        if let Plain::Number(number) = worked_out? { Some(number) } else { None }
    }

    fn work_out(&self, term: &Term, fuel: &mut usize) -> Option<Plain> {
        match term {
            Term::Number(number) => Some(Plain::Number(*number)),
            Term::Variable(variable) => plain(self.held_by(*variable)?),
            Term::Chain(first, rest) => {
                let (mut left, ((last, right), between)) = (self.number(first, fuel)?, rest.split_last()?);
                for (arithmetic, right) in between {
                    let Plain::Number(next) = arithmetic.of(left, self.number(right, fuel)?)? else { return None };
                    left = next;
                }
                last.of(left, self.number(right, fuel)?)
            }
            Term::Not(term) => match self.work_out(term, fuel)? {
                Plain::Bool(flag) => Some(Plain::Bool(!flag)),
                Plain::Number(_) => None,
            },
            Term::Count(array) => Some(Plain::Number(self.array_in(*array)?.len() as f32)),
            Term::Element(array, index) => plain(self.array_in(*array)?.items().get(self.whole(index, fuel)?)?),
            Term::Among(wanted, array) => {
                let (wanted, items) = (self.number(wanted, fuel)?, self.array_in(*array)?.items());
                *fuel = fuel.checked_sub(items.len())?;
                Some(Plain::Bool(items.iter().any(|item| matches!(*item, Value::Number(it) if it == wanted))))
            }
        }
    }
}
