//! Scripts that start, sleep and resume. They wake on frames, in the order in which they were put to sleep.

use foldhash::HashMap;
use std::collections::{BTreeMap, VecDeque};

use super::discards::MessageKind;
use super::machine::Namespace;
use super::{Clock, Engine, EntityRef, FRAMES_PER_S, MachineId};
use crate::sqf::{Code, Fault, Halt, Pause, Script, ScriptId, Site, Symbol, Value, execute};

/// The fuel after which a scheduled script yields to the others. The game's slice is far shorter, and varies.
pub const TIME_SLICE: usize = 100_000;
/// A script that uses up this many slices without a sleep is taken to spin.
const BUSY_SLICES_MAX: u32 = 200;
const SCRIPTS_MAX: usize = 2_000;
/// Scripts that start each other with no sleep between would otherwise keep one frame from ending.
const SPAWN_CHAIN_MAX: u32 = 16;
/// Handlers and init code run inside the command that causes them.
const NESTED_RUNS_MAX: usize = 16;
/// A long wait is polled less often, or waits would be most of a match's work.
const EAGER_POLLS: u32 = 50;
const LAZY_POLL_FRAMES: u64 = FRAMES_PER_S / 2;

pub struct Task {
    pub script: Script,
    pub machine: MachineId,
    /// Where its code begins.
    pub entry: Site,
    pub started_at: u64,
    pub wakes_at: u64,
    /// How many times it has been put to sleep, or to wait.
    pub pauses: u64,
    /// The frame in which its last `waitUntil` first had to wait.
    pub waiting_since: u64,
    pub has_arguments: bool,
    /// The first object or group among its arguments.
    pub subject: Option<EntityRef>,
    /// A user's test led to it.
    pub is_probed: bool,
    /// The time slices that it has used up since it last slept.
    busy_slices: u32,
    /// The message whose handler started it, until its first turn.
    message: Option<MessageKind>,
    /// How many scripts, all started in one frame, led to this one.
    chain: u32,
    is_kept: bool,
}

#[derive(Default)]
pub(super) struct Scheduler {
    /// For each frame, those that wake in it, in the order in which they were queued.
    queue: BTreeMap<u64, VecDeque<ScriptId>>,
    /// Emptied lists of the queue, to be used again.
    spare_lists: Vec<VecDeque<ScriptId>>,
    waiting: HashMap<ScriptId, Box<Task>>,
    /// Scripts that have ended, and whose results the host asked to keep.
    ended: Vec<(ScriptId, Script)>,
    /// The last script that ended and was not kept, until the host takes it.
    last_ended: Option<Box<Task>>,
    running: Option<(ScriptId, u32)>,
    scripts_started: u64,
    nested_runs: usize,
    pub was_preempted: bool,
}

impl Scheduler {
    pub fn clear(&mut self) {
        self.queue.clear();
        self.waiting.clear();
        self.ended.clear();
        self.last_ended = None;
        self.running = None;
        self.scripts_started = 0;
        self.was_preempted = false;
    }

    fn enqueue(&mut self, id: ScriptId, task: Box<Task>) {
        let spare = || self.spare_lists.pop().unwrap_or_default();
        self.queue.entry(task.wakes_at).or_insert_with(spare).push_back(id);
        self.waiting.insert(id, task);
    }

    /// The script may have been terminated meanwhile.
    fn dequeue(&mut self) -> Option<ScriptId> {
        let mut first = self.queue.first_entry()?;
        let id = first.get_mut().pop_front();
        if first.get().is_empty() {
            self.spare_lists.push(first.remove());
        }
        id
    }
}

impl Engine {
    /// Queues a script on that machine. It sees only these locals.
    pub fn start_on(
        &mut self,
        machine: MachineId,
        code: Code,
        locals: Vec<(Symbol, Value)>,
        is_scheduled: bool,
    ) -> Result<ScriptId, Halt> {
        self.start_after(0, machine, code, locals, is_scheduled)
    }

    pub(super) fn start_after(
        &mut self,
        frames: u64,
        machine: MachineId,
        code: Code,
        locals: Vec<(Symbol, Value)>,
        is_scheduled: bool,
    ) -> Result<ScriptId, Halt> {
        if self.scheduler.waiting.len() >= SCRIPTS_MAX * self.machine_ids().count() {
            return Err(Fault::budget(format!("more than {SCRIPTS_MAX} scripts run at once")));
        }
        self.note_effect();
        let entry = code.site();
        let delay = frames + if is_scheduled { self.start_delay(machine, &code) } else { 0 };
        let arguments = match locals.first() {
            Some((_, Value::Array(list))) => list.items().iter().take(8).cloned().collect(),
            Some((_, Value::Nil)) | None => Vec::new(),
            Some((_, single)) => vec![single.clone()],
        };
        let mut script = self.vm.new_script(code, locals, machine.namespace(Namespace::Mission))?;
        script.is_scheduled = is_scheduled;
        let chain = self.scheduler.running.map_or(0, |(_, chain)| chain + 1);
        let started_at = self.clock.frame;
        let wakes_at = self.clock.next_frame_from(started_at + delay.max(u64::from(chain > SPAWN_CHAIN_MAX)));
        let task = Task {
            script,
            machine,
            entry,
            started_at,
            wakes_at,
            pauses: 0,
            waiting_since: started_at,
            has_arguments: !arguments.is_empty(),
            subject: arguments.iter().find_map(EntityRef::of),
            is_probed: self.is_probed(),
            busy_slices: 0,
            message: self.watch.as_mut().and_then(|watch| watch.discards.delivering.take()),
            chain,
            is_kept: false,
        };
        self.scheduler.scripts_started += 1;
        let id = ScriptId(self.scheduler.scripts_started);
        self.scheduler.enqueue(id, Box::new(task));
        Ok(id)
    }

    /// `spawn`.
    pub fn spawn(&mut self, code: Code, this: Value) -> Result<ScriptId, Halt> {
        self.start_on(self.here, code, vec![(Symbol::THIS, this)], true)
    }

    /// Keeps the script when it ends, for its result and its locals.
    pub fn keep(&mut self, id: ScriptId) {
        if let Some(task) = self.scheduler.waiting.get_mut(&id) {
            task.is_kept = true;
        }
    }

    /// One that is waiting, or that has ended and was kept.
    pub fn script_mut(&mut self, id: ScriptId) -> Option<&mut Script> {
        let waiting = self.scheduler.waiting.get_mut(&id).map(|task| &mut task.script);
        waiting.or_else(|| self.scheduler.ended.iter_mut().find(|(kept, _)| *kept == id).map(|(_, script)| script))
    }

    /// `None` once the script has ended.
    pub fn task(&self, id: ScriptId) -> Option<&Task> {
        self.scheduler.waiting.get(&id).map(|task| &**task)
    }

    /// The scripts that have not ended, oldest first.
    pub fn tasks(&self) -> Vec<(ScriptId, &Task)> {
        let mut tasks: Vec<_> = self.scheduler.waiting.iter().map(|(id, task)| (*id, &**task)).collect();
        tasks.sort_unstable_by_key(|(id, _)| *id);
        tasks
    }

    /// Whether any script has run to the end of a time slice, so that times depend on how much work it did.
    pub fn was_preempted(&self) -> bool {
        self.scheduler.was_preempted
    }

    pub(super) fn running_script(&self) -> Option<ScriptId> {
        self.scheduler.running.map(|(id, _)| id)
    }

    pub(super) fn is_done(&self, id: ScriptId) -> bool {
        self.task(id).is_none() && self.running_script() != Some(id)
    }

    pub fn terminate(&mut self, id: ScriptId) -> Value {
        self.scheduler.waiting.remove(&id);
        if self.running_script() != Some(id) || self.scheduler.nested_runs > 0 {
            return Value::Nil;
        }
        self.vm.unwind_to(0);
        self.vm.script.pause = None;
        Value::Pending
    }

    /// Runs all that is due up to that frame. The clock stays at the last frame in which anything ran.
    ///
    /// A fault that ends a script is given back, and the next call goes on with the other scripts.
    pub fn run_until(&mut self, last_frame: u64) -> Result<(), Halt> {
        while self.run_next(last_frame)? {}
        Ok(())
    }

    /// Gives one script its turn, or delivers the messages of a new frame. Says false if nothing is due by that frame.
    pub fn run_next(&mut self, last_frame: u64) -> Result<bool, Halt> {
        let next_wake = self.scheduler.queue.keys().next().copied();
        let next_delivery = self.network.next_delivery();
        let Some(frame) = next_wake.into_iter().chain(next_delivery).min().filter(|&frame| frame <= last_frame) else {
            return Ok(false);
        };
        self.advance_to(frame)?;
        if next_delivery == Some(frame) {
            self.deliver_next()?;
        } else if let Some(id) = self.scheduler.dequeue()
            && let Some(task) = self.scheduler.waiting.remove(&id)
        {
            self.resume(id, task)?;
        }
        Ok(true)
    }

    /// Moves the clock on. Nothing that is due before then may be left to run.
    pub fn advance_to(&mut self, frame: u64) -> Result<(), Halt> {
        if frame > self.clock.frame {
            self.note_visible_state()?;
            self.entities.forget_deleted();
            self.clock.frame = frame;
        }
        Ok(())
    }

    fn resume(&mut self, id: ScriptId, mut task: Box<Task>) -> Result<(), Halt> {
        self.here = task.machine;
        self.begin_turn(task.is_probed);
        let chain = if task.started_at == self.clock.frame { task.chain } else { 0 };
        self.scheduler.running = Some((id, chain));
        task.script.pause = None;
        let idle = self.vm.switch_to(std::mem::take(&mut task.script));
        let was_interrupted = self.note_turn(Some(id), task.busy_slices);
        self.begin_slice(task.busy_slices, was_interrupted);
        let handling = task.message.take().and_then(|kind| self.begin_handling(kind));
        let ran = if task.busy_slices < BUSY_SLICES_MAX {
            self.vm.spend(1).and_then(|()| self.finish_held_write()).and_then(|()| execute(self))
        } else {
            Err(self.stop_spinning())
        };
        self.end_turn(ran.as_ref().err());
        task.script = self.vm.switch_to(idle);
        if let Some(handling) = handling {
            self.end_handling(handling, Some(&task.script));
        }
        // A test can move to another machine.
        task.machine = self.here;
        self.flush_errors();
        self.scheduler.running = None;
        match task.script.pause.filter(|_| ran.is_ok() && !task.script.has_ended()) {
            Some(pause) => self.put_to_sleep(id, task, pause),
            None if task.is_kept => self.scheduler.ended.push((id, task.script)),
            None => self.scheduler.last_ended = Some(task),
        }
        ran
    }

    fn stop_spinning(&mut self) -> Halt {
        let operations = BUSY_SLICES_MAX as usize * TIME_SLICE;
        let mut fault =
            Fault::budget(format!("the script has not slept for {operations} operations: is a loop endless?"));
        fault.stack = self.vm.script.call_stack();
        self.vm.unwind_to(0);
        fault
    }

    pub fn take_ended_task(&mut self) -> Option<Box<Task>> {
        self.scheduler.last_ended.take()
    }

    fn put_to_sleep(&mut self, id: ScriptId, mut task: Box<Task>, pause: Pause) {
        let now = self.clock.frame;
        let interruption = self.note_pause(id, &task, pause);
        let frame = match pause {
            Pause::Sleep(seconds) => self.clock.frame_after(seconds),
            Pause::UiSleep(seconds) => now + Clock::frames_in(seconds),
            Pause::Poll(polls) if polls > EAGER_POLLS => now + LAZY_POLL_FRAMES,
            Pause::Poll(_) => now,
            Pause::Preempted => now + interruption,
        };
        if pause == Pause::Preempted {
            task.busy_slices += 1;
            self.scheduler.was_preempted = true;
        } else {
            task.busy_slices = 0;
            task.pauses += 1;
        }
        if pause == Pause::Poll(1) {
            task.waiting_since = now;
        }
        task.wakes_at = self.clock.next_frame_from(frame.max(now + 1));
        self.scheduler.enqueue(id, task);
    }

    /// Runs unscheduled code on that machine to its end, even in the middle of a command. A script error ends only it.
    pub fn run_now(&mut self, machine: MachineId, code: Code, locals: Vec<(Symbol, Value)>) -> Result<Value, Halt> {
        self.run_now_keeping_locals(machine, code, locals).map(|(value, _)| value)
    }

    /// Also gives the script that has ended.
    pub(super) fn run_now_keeping_locals(
        &mut self,
        machine: MachineId,
        code: Code,
        locals: Vec<(Symbol, Value)>,
    ) -> Result<(Value, Script), Halt> {
        if self.scheduler.nested_runs == NESTED_RUNS_MAX {
            return Err(Fault::budget(format!("handlers set each other off more than {NESTED_RUNS_MAX} deep")));
        }
        let script = self.vm.new_script(code, locals, machine.namespace(Namespace::Mission))?;
        self.flush_errors();
        let outer_machine = std::mem::replace(&mut self.here, machine);
        let outer_script = self.vm.switch_to(script);
        self.scheduler.nested_runs += 1;
        let ran = execute(self);
        self.scheduler.nested_runs -= 1;
        let script = self.vm.switch_to(outer_script);
        let result = match ran {
            Ok(()) => Ok(script.result().unwrap_or_default()),
            Err(fault) if matches!(fault.kind, crate::sqf::FaultKind::Script(_)) => {
                self.vm.log_error(fault);
                Ok(Value::Nil)
            }
            Err(fault) => Err(fault),
        };
        self.flush_errors();
        self.here = outer_machine;
        result.map(|value| (value, script))
    }
}
