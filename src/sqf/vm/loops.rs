//! The first and the next turn of each kind of loop.
//!
//! When a turn ends, its value lies on top of the stack. A loop's variables are its frame's first bindings, so the next
//! turn writes them in place.

use std::rc::Rc;

use super::frames::Frame;
use super::stack::ValueStack;
use super::{Array, Code, Fault, ForHeader, FrameRole, Halt, Symbol, Value, Vm};
use crate::sqf::Assumption;

/// Unscheduled, the engine ends a `while` quietly after this many turns.
const WHILE_TURNS_MAX: u32 = 10_000;

pub struct Loop {
    condition: Code,
    body: Code,
    pub(super) step: Option<Code>,
    phase: Phase,
    turns: u32,
    /// The bindings that outlive a turn.
    kept_bindings: usize,
    last_value: Value,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Start,
    Condition,
    Body,
    Step,
}

impl Vm {
    #[inline(always)]
    pub fn enter_for_each(&mut self, body: Code, array: Rc<Array>) -> Result<Value, Halt> {
        let items = array.items();
        let Some(first) = items.first() else { return Ok(Value::Nil) };
        self.enter_with(body, FrameRole::ForEach { array: array.clone(), index: 0 }, Symbol::X, first)?.discard();
        self.bind(Symbol::FOR_EACH_INDEX, &0.0.into());
        Ok(Value::Pending)
    }

    pub fn enter_count(&mut self, test: Code, array: Rc<Array>) -> Result<Value, Halt> {
        let items = array.items();
        let Some(first) = items.first() else { return Ok(0.0.into()) };
        self.enter_with(test, FrameRole::Count { array: array.clone(), index: 0, total: 0 }, Symbol::X, first)
    }

    pub fn enter_for(&mut self, header: &ForHeader, body: Code) -> Result<Value, Halt> {
        match header.clone() {
            ForHeader::Counted { from, to, step, .. } if !is_within(from, to, step) => Ok(Value::Nil),
            ForHeader::Counted { variable, from, to, step } => {
                self.enter_with(body, FrameRole::For { to, step }, variable, &from.into())
            }
            ForHeader::Blocks([start, condition, step]) => {
                let state = Loop { step: Some(step), phase: Phase::Start, ..self.new_loop(condition, body) };
                self.enter(start, FrameRole::Loop(Box::new(state)))
            }
        }
    }

    pub fn enter_while(&mut self, condition: Code, body: Code) -> Result<Value, Halt> {
        let state = self.new_loop(condition.clone(), body);
        self.enter(condition, FrameRole::Loop(Box::new(state)))
    }

    fn new_loop(&self, condition: Code, body: Code) -> Loop {
        let kept_bindings = self.script.bindings.len();
        Loop { condition, body, step: None, phase: Phase::Condition, turns: 0, kept_bindings, last_value: Value::Nil }
    }

    /// Nil ends the loop, unless commands refuse nil.
    pub(super) fn loop_condition(&self, value: &Value) -> Result<bool, Halt> {
        match value {
            Value::Bool(flag) => Ok(*flag),
            Value::Nil if !self.assumptions.has(Assumption::NilIsError) => Ok(false),
            other => Err(Fault::of_type(format!("the condition gave {}, expected BOOL", other.type_name()))),
        }
    }

    pub(super) fn turn_for_each(&mut self) -> Result<(), Halt> {
        let script = &mut self.script;
        let Some(Frame { role: FrameRole::ForEach { array, index }, outer_bindings, .. }) = script.frames.last_mut()
        else {
            return Ok(());
        };
        *index += 1;
        let first_own = *outer_bindings as usize;
        if !array.copy_item(*index as usize, &mut script.bindings[first_own].value) {
            self.drop_frame();
            return Ok(());
        }
        script.bindings[first_own + 1].value.overwrite(Value::Number(*index as f32));
        script.values.drop_top();
        self.restart(first_own + 2)
    }

    pub(super) fn turn_count(&mut self) -> Result<(), Halt> {
        let script = &mut self.script;
        let Some(Frame { role: FrameRole::Count { array, index, total }, outer_bindings, .. }) =
            script.frames.last_mut()
        else {
            return Ok(());
        };
        match script.values.last() {
            Some(Value::Bool(true)) => *total += 1,
            Some(Value::Bool(false) | Value::Nil) | None => {}
            Some(other) => {
                return Err(Fault::of_type(format!("the block of count gave {}, expected BOOL", other.type_name())));
            }
        }
        script.values.drop_top();
        *index += 1;
        let first_own = *outer_bindings as usize;
        if array.copy_item(*index as usize, &mut script.bindings[first_own].value) {
            return self.restart(first_own + 1);
        }
        let total = Value::Number(*total as f32);
        self.finish(&total)
    }

    #[inline(always)]
    pub(super) fn turn_for(&mut self, first_own: usize, to: f32, step: f32) -> Result<(), Halt> {
        match self.script.bindings.get_mut(first_own).map(|binding| &mut binding.value) {
            Some(Value::Number(current)) if is_within(*current + step, to, step) => {
                *current += step;
                self.script.values.drop_top();
                self.restart(first_own + 1)
            }
            _ => {
                self.drop_frame();
                Ok(())
            }
        }
    }

    pub(super) fn turn_loop(&mut self) -> Result<(), Halt> {
        let is_condition =
            |frame: &Frame| matches!(&frame.role, FrameRole::Loop(state) if state.phase == Phase::Condition);
        let goes_on = !self.script.frames.last().is_some_and(is_condition)
            || self.loop_condition(self.script.values.last().unwrap_or(&Value::Nil))?;
        let script = &mut self.script;
        let Some(Frame { role: FrameRole::Loop(state), .. }) = script.frames.last_mut() else { return Ok(()) };
        match state.phase {
            Phase::Body => script.values.move_top_to(&mut state.last_value),
            _ => script.values.drop_top(),
        }
        match state.phase {
            Phase::Start => state.kept_bindings = script.bindings.len(),
            Phase::Condition => {
                let is_cut_off = state.step.is_none() && !script.is_scheduled && state.turns == WHILE_TURNS_MAX;
                if !goes_on || is_cut_off {
                    let last_value = std::mem::take(&mut state.last_value);
                    return self.finish(&last_value);
                }
                state.turns = state.turns.saturating_add(1);
            }
            Phase::Body | Phase::Step => {}
        }
        let (phase, code) = match (state.phase, &state.step) {
            (Phase::Condition, _) => (Phase::Body, state.body.clone()),
            (Phase::Body, Some(step)) => (Phase::Step, step.clone()),
            _ => (Phase::Condition, state.condition.clone()),
        };
        state.phase = phase;
        let kept_bindings = state.kept_bindings;
        self.restart_as(code, kept_bindings)
    }
}

fn is_within(current: f32, to: f32, step: f32) -> bool {
    if step < 0.0 { current >= to } else { current <= to }
}
