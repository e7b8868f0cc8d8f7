//! One running script. It is plain data, so it can be set aside and resumed.

use std::rc::Rc;

use super::frames::{Frame, FrameRole};
use super::stack::ValueStack;
use super::{Code, Fault, FaultCode, Halt, Module, NamespaceId, Site, Symbol, Value, Vm};
use crate::sqf::bytecode::BlockId;
use crate::sqf::syntax::Place;

const STACK_SHOWN: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ScriptId(pub u64);

#[derive(Default)]
pub struct Script {
    /// It may sleep, and it logs undefined variables.
    pub is_scheduled: bool,
    /// Where its globals are.
    pub namespace: NamespaceId,
    /// Why it has stopped for now.
    pub pause: Option<Pause>,
    /// The `exitWith` that ended a `while` which was the script's last statement.
    pub loop_exit: Option<Site>,
    /// The `exitWith` of its outermost block that ended it.
    pub early_exit: Option<Site>,
    /// The index of the next operation in the innermost block's module.
    pub(super) next: u32,
    pub(super) frames: Vec<Frame>,
    /// How many open blocks inside the innermost frame's have no frame yet.
    pub(super) frameless_blocks: u32,
    pub(super) values: Vec<Value>,
    pub(super) bindings: Vec<Binding>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pause {
    /// Seconds of the match's clock.
    Sleep(f32),
    /// Seconds of real time.
    UiSleep(f32),
    /// The condition of `waitUntil` has been false this many times.
    Poll(u32),
    /// Its time slice is over.
    Preempted,
}

pub(super) struct Binding {
    pub symbol: Symbol,
    /// The index of the binding that this one hides.
    pub shadowed: u32,
    pub value: Value,
}

impl Script {
    pub fn has_ended(&self) -> bool {
        self.frames.is_empty()
    }

    /// Whether it can run on, and its next operation is of that module.
    #[inline(always)]
    pub(super) fn goes_on_in(&self, module: &Rc<Module>) -> bool {
        self.pause.is_none() && self.frames.last().is_some_and(|frame| Rc::ptr_eq(&frame.module, module))
    }

    /// Its last value, once it has ended.
    pub fn result(&self) -> Option<Value> {
        self.has_ended().then(|| self.values.last().cloned().unwrap_or_default())
    }

    /// Outermost first. Those of the outermost block stay when the script ends.
    pub fn locals(&self) -> impl Iterator<Item = (Symbol, &Value)> {
        let variables =
            self.bindings.iter().filter(|binding| ![Symbol::SCOPE_NAME, Symbol::NONE].contains(&binding.symbol));
        variables.map(|binding| (binding.symbol, &binding.value))
    }

    /// The outermost variable of that name.
    pub fn local_mut(&mut self, symbol: Symbol) -> Option<&mut Value> {
        self.bindings.iter_mut().find(|binding| binding.symbol == symbol).map(|binding| &mut binding.value)
    }

    /// The condition of the `waitUntil` that it is in, once that has been false.
    pub fn awaited_condition(&self) -> Option<Code> {
        let frame = self.frames.iter().rfind(|frame| matches!(frame.role, FrameRole::WaitUntil { polls: 1.. }))?;
        Some(Code { module: frame.module.clone(), block: frame.block })
    }

    /// To be called when an `exitWith` is about to end the innermost block.
    pub(super) fn note_exit(&mut self) {
        if self.frames.len() == 1 {
            let exit = self.call_sites().next();
            self.early_exit = exit;
        }
        if let [script, inner] = &self.frames[..]
            && matches!(&inner.role, FrameRole::Loop(state) if state.step.is_none())
            && inner.caller_next == script.module.compiled.block(script.block).ops.end
        {
            let exit = self.call_sites().next();
            self.loop_exit = exit;
        }
    }

    /// Each frame, innermost first, with the index of the operation that it is running.
    pub(super) fn positions(&self) -> impl Iterator<Item = (&Frame, u32)> {
        let mut next = self.next;
        self.frames.iter().rev().map(move |frame| {
            let current = if next == frame.linked_block().start { next } else { next - 1 };
            next = frame.caller_next;
            (frame, current)
        })
    }

    /// Where it is, then each `call` that led there.
    pub fn call_stack(&self) -> Vec<Place> {
        self.call_sites().take(STACK_SHOWN).map(|site| site.place()).collect()
    }

    /// The operation that it is running, then each `call` that led there.
    pub fn call_sites(&self) -> impl Iterator<Item = Site> {
        let mut is_shown = true;
        self.positions().filter_map(move |(frame, op)| {
            let site = is_shown.then(|| Site { module: frame.module.clone(), op });
            is_shown = matches!(frame.role, FrameRole::Call);
            site
        })
    }
}

impl Vm {
    /// A script that has not begun. `locals` lie around its code, and it sees no others.
    pub fn new_script(
        &mut self,
        code: Code,
        locals: Vec<(Symbol, Value)>,
        namespace: NamespaceId,
    ) -> Result<Script, Halt> {
        let mut script = Script { namespace, ..Script::default() };
        for (symbol, value) in locals {
            let shadowed = script.bindings.iter().rposition(|binding| binding.symbol == symbol);
            script.bindings.push(Binding { symbol, shadowed: shadowed.map_or(u32::MAX, |index| index as u32), value });
        }
        self.spend(code.module.block(code.block).fuel())?;
        if code.block == BlockId::WHOLE_SCRIPT {
            code.module.was_started.set(true);
        }
        script.push_frame(code).role = FrameRole::Call;
        Ok(script)
    }

    /// Makes that script the current one, and gives back the one that was.
    pub fn switch_to(&mut self, script: Script) -> Script {
        let left = std::mem::replace(&mut self.script, script);
        self.show_bindings();
        left
    }

    /// Stops the current script at its next change of block.
    pub fn pause(&mut self, pause: Pause) -> Result<(), Halt> {
        if !self.script.is_scheduled {
            return Err(Fault::error(FaultCode::CannotSuspend, "unscheduled code cannot be suspended"));
        }
        self.script.pause = Some(pause);
        Ok(())
    }

    /// Gives a value to the command that the innermost block was waiting on.
    pub fn resume_with(&mut self, value: Value) -> Value {
        self.script.frame_open_blocks();
        self.script.values.push_copy(&value);
        Value::Pending
    }
}
