//! The first and the next turn of each kind of loop.

use std::rc::Rc;

use super::frames::Frame;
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
    pub fn enter_for_each(&mut self, body: Code, array: Rc<Array>) -> Result<Value, Halt> {
        let Some(first) = array.get(0) else { return Ok(Value::Nil) };
        self.enter_with(body, FrameRole::ForEach { array, index: 0 }, Symbol::X, first)?;
        self.bind(Symbol::FOR_EACH_INDEX, 0.0.into());
        Ok(Value::Pending)
    }

    pub fn enter_count(&mut self, test: Code, array: Rc<Array>) -> Result<Value, Halt> {
        let Some(first) = array.get(0) else { return Ok(0.0.into()) };
        self.enter_with(test, FrameRole::Count { array, index: 0, total: 0 }, Symbol::X, first)
    }

    pub fn enter_for(&mut self, header: &ForHeader, body: Code) -> Result<Value, Halt> {
        match header.clone() {
            ForHeader::Counted { from, to, step, .. } if !is_within(from, to, step) => Ok(Value::Nil),
            ForHeader::Counted { variable, from, to, step } => {
                self.enter_with(body, FrameRole::For { variable, to, step }, variable, from.into())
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

    pub(super) fn turn_for_each(&mut self, value: Value) -> Result<(), Halt> {
        let Some(Frame { role: FrameRole::ForEach { array, index }, outer_bindings, .. }) =
            self.script.frames.last_mut()
        else {
            return Ok(());
        };
        *index += 1;
        let position = *index as usize;
        let first_own = *outer_bindings as usize;
        let Some(item) = array.get(position) else { return self.finish(value) };
        value.discard();
        self.restart_with(first_own, [(Symbol::X, item), (Symbol::FOR_EACH_INDEX, position.into())])
    }

    pub(super) fn turn_count(&mut self, value: Value) -> Result<(), Halt> {
        let Some(Frame { role: FrameRole::Count { array, index, total }, outer_bindings, .. }) =
            self.script.frames.last_mut()
        else {
            return Ok(());
        };
        match value {
            Value::Bool(true) => *total += 1,
            Value::Bool(false) | Value::Nil => {}
            other => {
                return Err(Fault::of_type(format!("the block of count gave {}, expected BOOL", other.type_name())));
            }
        }
        *index += 1;
        let total = *total as usize;
        let first_own = *outer_bindings as usize;
        let Some(item) = array.get(*index as usize) else { return self.finish(total.into()) };
        self.restart_with(first_own, [(Symbol::X, item)])
    }

    pub(super) fn turn_for(&mut self, variable: Symbol, to: f32, step: f32, value: Value) -> Result<(), Halt> {
        let first_own = self.script.frames.last().map_or(0, |frame| frame.outer_bindings as usize);
        match self.script.bindings.get(first_own).map(|binding| &binding.value) {
            Some(&Value::Number(current)) if is_within(current + step, to, step) => {
                value.discard();
                self.restart_with(first_own, [(variable, (current + step).into())])
            }
            _ => self.finish(value),
        }
    }

    /// The loop's variables are the frame's first bindings, so a turn writes them in place.
    #[inline(always)]
    fn restart_with<const COUNT: usize>(
        &mut self,
        first_own: usize,
        variables: [(Symbol, Value); COUNT],
    ) -> Result<(), Halt> {
        self.restart(None, first_own + COUNT)?;
        for (binding, (symbol, value)) in self.script.bindings[first_own..].iter_mut().zip(variables) {
            debug_assert!([symbol, Symbol::NONE].contains(&binding.symbol));
            binding.value.overwrite(value);
        }
        Ok(())
    }

    pub(super) fn turn_loop(&mut self, value: Value) -> Result<(), Halt> {
        let is_condition =
            |frame: &Frame| matches!(&frame.role, FrameRole::Loop(state) if state.phase == Phase::Condition);
        let goes_on = !self.script.frames.last().is_some_and(is_condition) || self.loop_condition(&value)?;
        let binding_count = self.script.bindings.len();
        let is_scheduled = self.script.is_scheduled;
        let Some(Frame { role: FrameRole::Loop(state), .. }) = self.script.frames.last_mut() else { return Ok(()) };
        match state.phase {
            Phase::Start => state.kept_bindings = binding_count,
            Phase::Body => state.last_value.overwrite(value),
            Phase::Condition => {
                let is_cut_off = state.step.is_none() && !is_scheduled && state.turns == WHILE_TURNS_MAX;
                if !goes_on || is_cut_off {
                    let last_value = std::mem::take(&mut state.last_value);
                    return self.finish(last_value);
                }
                state.turns = state.turns.saturating_add(1);
            }
            Phase::Step => {}
        }
        let (phase, code) = match (state.phase, &state.step) {
            (Phase::Condition, _) => (Phase::Body, state.body.clone()),
            (Phase::Body, Some(step)) => (Phase::Step, step.clone()),
            _ => (Phase::Condition, state.condition.clone()),
        };
        state.phase = phase;
        let kept_bindings = state.kept_bindings;
        self.restart(Some(code), kept_bindings)
    }
}

fn is_within(current: f32, to: f32, step: f32) -> bool {
    if step < 0.0 { current >= to } else { current <= to }
}
