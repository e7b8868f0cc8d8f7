//! Scripts that start, sleep and resume on the world's clock.

use smol_str::SmolStr;
use std::rc::Rc;

use super::frames::{Frame, Role};
use super::variables::{Binding, THIS};
use super::{Block, Fault, Halt, Value, Vm};

const SCRIPTS_MAX: usize = 2_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScriptId(u32);

#[derive(Default)]
pub struct Script {
    id: ScriptId,
    pub frames: Vec<Frame>,
    pub values: Vec<Value>,
    pub bindings: Vec<Binding>,
    pub is_scheduled: bool,
    /// `None` while it runs, and once it has ended.
    pub wakes_at: Option<f32>,
}

#[derive(Default)]
pub struct Scheduler {
    /// In the order in which they went to sleep.
    waiting: Vec<Script>,
    /// The first script of the run, once it has ended.
    first: Option<Script>,
    started: u32,
}

impl Vm {
    /// Queues a script, which sees none of its starter's variables. `locals` lie around its code.
    pub fn start(
        &mut self,
        block: Rc<Block>,
        this: Value,
        locals: Vec<(&str, Value)>,
        is_scheduled: bool,
    ) -> Result<ScriptId, Halt> {
        if self.scheduler.waiting.len() >= SCRIPTS_MAX {
            return Err(Fault::budget(format!("more than {SCRIPTS_MAX} scripts run at once")));
        }
        let id = ScriptId(self.scheduler.started);
        self.scheduler.started += 1;
        let starter = self.switch_to(Script { id, is_scheduled, wakes_at: Some(self.world.time), ..Script::default() });
        let entered = self.enter_with(block, Role::Call, THIS, this);
        for (name, value) in locals {
            let symbol = self.symbols.of(name);
            self.bind(symbol, value);
        }
        let own = self.script.bindings.len();
        self.script.frames.iter_mut().for_each(|frame| frame.outer_bindings = own);
        let script = self.switch_to(starter);
        self.scheduler.waiting.push(script);
        entered.map(|_| id)
    }

    fn switch_to(&mut self, script: Script) -> Script {
        self.symbols.show(&self.script.bindings, false);
        self.symbols.show(&script.bindings, true);
        std::mem::replace(&mut self.script, script)
    }

    pub fn suspend(&mut self, seconds: f32) -> Result<(), Halt> {
        if !self.script.is_scheduled {
            return Err(Fault::of_type("unscheduled code cannot be suspended"));
        }
        self.script.wakes_at = Some(self.world.time + seconds.max(0.0));
        Ok(())
    }

    /// Runs whatever is due up to that time, earliest first. The clock stays at the last thing run.
    pub fn run_until(&mut self, time: f32) -> Result<(), Halt> {
        loop {
            let due = self.scheduler.waiting.iter().enumerate().filter_map(|(at, script)| Some((script.wakes_at?, at)));
            let Some((wakes_at, at)) = due.filter(|&(wakes_at, _)| wakes_at <= time).min_by(|a, b| a.0.total_cmp(&b.0))
            else {
                return Ok(());
            };
            self.spend(self.scheduler.waiting.len())?;
            self.world.time = wakes_at;
            self.things.next_frame();
            let script = self.scheduler.waiting.remove(at);
            self.switch_to(Script { wakes_at: None, ..script });
            let ran = self.execute();
            if ran.is_err() {
                self.unwind_to(0);
                self.script.wakes_at = None;
            }
            self.script.frames.iter().for_each(Frame::note_coverage);
            match self.switch_to(Script::default()) {
                script if script.wakes_at.is_some() => self.scheduler.waiting.push(script),
                script if script.id == ScriptId(0) => self.scheduler.first = Some(script),
                _ => {}
            }
            ran?;
        }
    }

    /// `None` once the script has ended.
    pub fn wakes_at(&self, id: ScriptId) -> Option<f32> {
        self.scheduler.waiting.iter().find(|script| script.id == id)?.wakes_at
    }

    pub fn is_done(&self, id: ScriptId) -> bool {
        self.wakes_at(id).is_none() && self.script.id != id
    }

    pub fn terminate(&mut self, id: ScriptId) -> Value {
        self.scheduler.waiting.retain(|script| script.id != id);
        if self.script.id != id {
            return Value::Nil;
        }
        self.unwind_to(0);
        Value::Pending
    }

    /// The value of the run's first script, if it has ended.
    pub fn result(&self) -> Option<Value> {
        self.scheduler.first.as_ref().map(|script| script.values.last().cloned().unwrap_or_default())
    }

    fn first_script(&self) -> Option<&Script> {
        self.scheduler.waiting.iter().chain(&self.scheduler.first).find(|script| script.id == ScriptId(0))
    }

    /// The variables of the run's first script, outermost first.
    pub fn first_locals(&self) -> impl Iterator<Item = (&SmolStr, &Value)> {
        self.first_script()
            .into_iter()
            .flat_map(|script| &script.bindings)
            .map(|binding| (self.binding_name(binding), &binding.value))
    }

    /// The outermost variable of that name, which for one given to [`Vm::start`] is that one.
    pub fn first_local(&self, name: &str) -> Option<Value> {
        self.first_locals().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.clone())
    }

    pub fn set_first_local(&mut self, name: &str, value: Value) {
        let Some(at) = self.first_locals().position(|(known, _)| known.eq_ignore_ascii_case(name)) else { return };
        if let Some(script) = self.scheduler.waiting.iter_mut().find(|script| script.id == ScriptId(0)) {
            script.bindings[at].value = value;
        }
    }
}
