//! Running blocks, and what happens when one ends. Frames are data, so a script can be suspended.

use std::rc::Rc;

use super::value::{Array, ForHeader, Text};
use super::variables::{Binding, FOR_EACH_INDEX, Symbol, X};
use super::{Block, Fault, Halt, Value, Vm};
use crate::wasp::world::Assumption;

const DEPTH_MAX: usize = 2_000;
/// Unscheduled, the engine ends a `while` quietly after this many turns.
const WHILE_TURNS_MAX: u32 = 10_000;
const FRAME_S: f32 = 0.02;
/// A long wait is polled less often, or it would use up the budget.
const EAGER_POLLS: u32 = 50;
const LAZY_POLL_S: f32 = 0.5;

pub struct Frame {
    pub block: Rc<Block>,
    /// The operations begun so far.
    pub next: usize,
    pub role: Role,
    pub name: Option<Rc<Text>>,
    /// How much of the value stack and of the bindings belongs to the blocks around this one.
    pub outer_values: usize,
    pub outer_bindings: usize,
}

/// Why a block runs. A loop keeps one frame, and swaps its block from turn to turn.
pub enum Role {
    Plain,
    Call,
    /// Its value ends the block around it too.
    Exit,
    ForEach {
        array: Rc<Array>,
        index: usize,
    },
    Count {
        array: Rc<Array>,
        index: usize,
        total: usize,
    },
    For {
        variable: Symbol,
        to: f32,
        step: f32,
    },
    /// `while`, or `for` with three blocks.
    Loop(Box<Loop>),
    Switch(Box<Switch>),
    /// The right side of `and` or `or`.
    Lazy,
    IsNil {
        was_scheduled: bool,
    },
    Try,
    WaitUntil {
        polls: u32,
    },
}

pub struct Loop {
    pub condition: Rc<Block>,
    pub body: Rc<Block>,
    pub step: Option<Rc<Block>>,
    pub phase: Phase,
    pub turns: u32,
    /// The bindings that outlive a turn.
    pub kept_bindings: usize,
    pub last: Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Start,
    Condition,
    Body,
    Step,
}

pub struct Switch {
    pub value: Value,
    /// A `case` without a body has matched, and shares the next one.
    pub is_falling: bool,
    pub chosen: Option<Rc<Block>>,
    pub default: Option<Rc<Block>>,
}

impl Vm {
    #[inline]
    pub fn enter(&mut self, block: Rc<Block>, role: Role) -> Result<Value, Halt> {
        if !self.has_room_for_frame() {
            return Err(Fault::budget(format!(
                "blocks and calls nest deeper than {DEPTH_MAX}: is the recursion endless?"
            )));
        }
        self.spend(block.ops.len() + 1)?;
        self.push_frame(block, role, 0);
        Ok(Value::Pending)
    }

    #[inline]
    pub(super) fn has_room_for_frame(&self) -> bool {
        self.script.frames.len() < DEPTH_MAX
    }

    #[inline]
    pub(super) fn push_frame(&mut self, block: Rc<Block>, role: Role, next: usize) {
        let (outer_values, outer_bindings) = (self.script.values.len(), self.script.bindings.len());
        self.script.frames.push(Frame { block, next, role, name: None, outer_values, outer_bindings });
    }

    pub fn enter_with(&mut self, block: Rc<Block>, role: Role, variable: Symbol, value: Value) -> Result<Value, Halt> {
        self.enter(block, role)?;
        self.bind(variable, value);
        Ok(Value::Pending)
    }

    pub fn enter_for(&mut self, header: &ForHeader, body: Rc<Block>) -> Result<Value, Halt> {
        match header.clone() {
            ForHeader::Counted { from, to, step, .. } if !is_within(from, to, step) => Ok(Value::Nil),
            ForHeader::Counted { variable, from, to, step } => {
                self.enter_with(body, Role::For { variable, to, step }, variable, from.into())
            }
            ForHeader::Blocks([start, condition, step]) => {
                self.enter_loop(start, Phase::Start, condition, body, Some(step))
            }
        }
    }

    pub fn enter_while(&mut self, condition: Rc<Block>, body: Rc<Block>) -> Result<Value, Halt> {
        self.enter_loop(condition.clone(), Phase::Condition, condition, body, None)
    }

    fn enter_loop(
        &mut self,
        first: Rc<Block>,
        phase: Phase,
        condition: Rc<Block>,
        body: Rc<Block>,
        step: Option<Rc<Block>>,
    ) -> Result<Value, Halt> {
        let kept_bindings = self.script.bindings.len();
        self.enter(
            first,
            Role::Loop(Box::new(Loop { condition, body, step, phase, turns: 0, kept_bindings, last: Value::Nil })),
        )
    }

    /// Drops the innermost frame, with its values and variables.
    #[inline]
    pub fn leave(&mut self) -> Option<Role> {
        let frame = self.script.frames.pop()?;
        frame.note_coverage();
        self.operations += frame.next as u64;
        self.script.values.truncate(frame.outer_values);
        // A script's outermost variables stay, for the host to read.
        if !self.script.frames.is_empty() {
            self.unbind_to(frame.outer_bindings);
        }
        if let Role::IsNil { was_scheduled } = frame.role {
            self.script.is_scheduled = was_scheduled;
        }
        Some(frame.role)
    }

    /// Leaves blocks until that many are left.
    pub fn unwind_to(&mut self, depth: usize) {
        while self.script.frames.len() > depth {
            self.leave();
        }
    }

    /// Starts the frame's block again, or another in its place.
    #[inline]
    fn again(&mut self, block: Option<Rc<Block>>, kept_bindings: usize) -> Result<(), Halt> {
        self.unbind_to(kept_bindings);
        let Some(frame) = self.script.frames.last_mut() else { return Ok(()) };
        frame.note_coverage();
        block.into_iter().for_each(|block| frame.block = block);
        self.operations += std::mem::take(&mut frame.next) as u64;
        let cost = frame.block.ops.len() + 1;
        self.spend(cost)
    }

    /// A loop's condition. Nil ends the loop, unless commands refuse nil.
    fn is_true(&self, value: &Value) -> Result<bool, Halt> {
        match value {
            Value::Bool(flag) => Ok(*flag),
            Value::Nil if !self.engine.has(Assumption::NilIsError) => Ok(false),
            other => Err(Fault::of_type(format!("the condition gave {}, expected BOOL", other.type_name()))),
        }
    }

    /// What [`Vm::end_block`] does to a counted `for` with turns to go, where its block has left no variable of its own.
    #[inline(always)]
    pub(super) fn count_on(&mut self) -> bool {
        let script = &mut self.script;
        let Some(frame @ &Frame { role: Role::For { to, step, .. }, .. }) = script.frames.last() else { return false };
        let (length, own) = (frame.block.ops.len(), script.bindings.get_mut(frame.outer_bindings..));
        let Some([Binding { value: Value::Number(current), .. }]) = own else { return false };
        if !is_within(*current + step, to, step) || self.fuel <= length {
            return false;
        }
        *current += step;
        frame.block.note_coverage(length);
        if script.values.len() > frame.outer_values {
            script.values.pop();
        }
        self.operations += length as u64;
        self.fuel -= length + 1;
        true
    }

    /// The innermost block has run to its end.
    #[inline]
    pub(super) fn end_block(&mut self) -> Result<(), Halt> {
        let Some(frame) = self.script.frames.last_mut() else { return Ok(()) };
        let value = if self.script.values.len() > frame.outer_values {
            self.script.values.pop().unwrap_or_default()
        } else {
            Value::Nil
        };
        let own = frame.outer_bindings;
        match &mut frame.role {
            Role::ForEach { array, index } => {
                *index += 1;
                let Some((item, index)) = array.get(*index).zip(Some(*index)) else { return self.finish(value) };
                self.again(None, own)?;
                self.bind(X, item);
                self.bind(FOR_EACH_INDEX, index.into());
            }
            Role::Count { array, index, total } => {
                if !matches!(value, Value::Bool(_) | Value::Nil) {
                    return Err(Fault::of_type(format!(
                        "the block of count gave {}, expected BOOL",
                        value.type_name()
                    )));
                }
                (*index, *total) = (*index + 1, *total + usize::from(matches!(value, Value::Bool(true))));
                let (item, total) = (array.get(*index), *total);
                let Some(item) = item else { return self.finish(total.into()) };
                self.again(None, own)?;
                self.bind(X, item);
            }
            &mut Role::For { variable, to, step } => {
                let Some(&Value::Number(current)) = self.script.bindings.get(own).map(|binding| &binding.value) else {
                    return self.finish(value);
                };
                if !is_within(current + step, to, step) {
                    return self.finish(value);
                }
                self.again(None, own)?;
                self.bind(variable, (current + step).into());
            }
            Role::Loop(_) => return self.turn_loop(value),
            Role::Switch(switch) => {
                let Some(body) = switch.chosen.take().or(switch.default.take()) else {
                    let unmatched =
                        if self.engine.has(Assumption::SwitchYieldsValue) { switch.value.clone() } else { true.into() };
                    return self.finish(unmatched);
                };
                frame.role = Role::Plain;
                self.again(Some(body), own)?;
            }
            _ => return self.finish(value),
        }
        Ok(())
    }

    /// Ends the innermost block in mid-statement, as if it had run to its end with no value.
    pub fn end_block_early(&mut self) -> Result<(), Halt> {
        self.script.values.truncate(self.script.frames.last().map_or(0, |frame| frame.outer_values));
        self.end_block()
    }

    fn turn_loop(&mut self, value: Value) -> Result<(), Halt> {
        let (goes_on, bindings, is_scheduled) =
            (self.is_true(&value), self.script.bindings.len(), self.script.is_scheduled && !self.is_starting_up);
        let Some(Frame { role: Role::Loop(state), .. }) = self.script.frames.last_mut() else { return Ok(()) };
        let (phase, block) = match (state.phase, &state.step) {
            (Phase::Condition, step) => {
                if !goes_on? || (step.is_none() && !is_scheduled && state.turns == WHILE_TURNS_MAX) {
                    let last = std::mem::take(&mut state.last);
                    return self.finish(last);
                }
                state.turns = state.turns.saturating_add(1);
                (Phase::Body, state.body.clone())
            }
            (Phase::Body, Some(step)) => (Phase::Step, step.clone()),
            _ => (Phase::Condition, state.condition.clone()),
        };
        match std::mem::replace(&mut state.phase, phase) {
            Phase::Start => state.kept_bindings = bindings,
            Phase::Body => state.last = value,
            _ => {}
        }
        let kept_bindings = state.kept_bindings;
        self.again(Some(block), kept_bindings)
    }

    /// Ends the innermost block for good, and hands its value to the one around it.
    #[inline]
    pub fn finish(&mut self, mut value: Value) -> Result<(), Halt> {
        loop {
            if let Some(Frame { role: Role::WaitUntil { polls }, outer_bindings, .. }) = self.script.frames.last_mut() {
                *polls = polls.saturating_add(1);
                let (own, pause) = (*outer_bindings, if *polls <= EAGER_POLLS { FRAME_S } else { LAZY_POLL_S });
                if !self.is_true(&value)? && !self.is_starting_up {
                    self.again(None, own)?;
                    return self.suspend(pause);
                }
            }
            match self.leave() {
                Some(Role::Exit) => continue,
                Some(Role::Lazy) if !matches!(value, Value::Bool(_)) => {
                    return Err(Fault::of_type(format!("the block gave {}, expected BOOL", value.type_name())));
                }
                Some(Role::IsNil { .. }) => value = value.is_nil().into(),
                Some(Role::Try) => value = Value::Tried(Array::new(Vec::new())),
                Some(Role::WaitUntil { .. }) => value = Value::Nil,
                _ => {}
            }
            self.script.values.push(value);
            return Ok(());
        }
    }
}

impl Frame {
    #[inline]
    pub(super) fn note_coverage(&self) {
        self.block.note_coverage(self.next);
    }
}

fn is_within(current: f32, to: f32, step: f32) -> bool {
    if step < 0.0 { current >= to } else { current <= to }
}
