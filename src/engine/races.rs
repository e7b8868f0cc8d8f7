//! Who writes a variable while another script counts on it. In a whole match, every write passes through here.
//!
//! A script can be interrupted at a write: just before it, with the value already worked out, or just after. Only
//! variables that several scripts use are chosen, so a new constant or function adds no place to be interrupted at.

use foldhash::{HashMap, HashSet};
use smol_str::{SmolStr, StrExt};
use std::collections::VecDeque;
use std::rc::Rc;

use super::{Engine, EntityRef, MachineId, Task};
use crate::sqf::{GlobalSlot, Halt, Pause, ScriptId, Site, Spot, Symbol, Value};

/// Longer than a `waitUntil` goes without being polled.
const INTERRUPTION_FRAMES_MAX: usize = 40;
/// A flag that scripts wait for is written this often at most before it counts as an ordinary variable.
const FLAG_WRITES_MAX: u32 = 3;
const MISSES_KEPT: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    Global(GlobalSlot),
    /// As that machine sees it.
    OfEntity(EntityRef, MachineId, Symbol),
}

#[derive(Clone)]
pub struct Write {
    pub name: Symbol,
    pub site: Site,
    /// Where the script ran. For a message that is the sender.
    pub machine: MachineId,
    pub time: f32,
    script: Option<ScriptId>,
    turn: u64,
}

/// A script was interrupted just before a write, and another wrote the same variable meanwhile.
pub struct Collision {
    /// The write that undid the other, then its callers.
    pub sites: Vec<Site>,
    pub machine: MachineId,
    pub undone: Write,
}

/// A value that waits to be written.
pub(super) struct Assignment {
    pub variable: Variable,
    pub value: Value,
    pub is_public: bool,
}

struct Interruption {
    script: ScriptId,
    turn: u64,
    /// With `None` the script's time slice ran out.
    variable: Option<Variable>,
    held: Option<Assignment>,
    written_meanwhile: Option<Write>,
}

/// The writes of one name on one machine, whatever holds the variable.
struct History {
    last: Write,
    count: u32,
    has_several_writers: bool,
}

#[derive(Default)]
pub struct Races {
    pub collisions: Vec<Collision>,
    turn: u64,
    busy_slices: u32,
    histories: HashMap<(MachineId, Symbol), History>,
    /// The words in the conditions that scripts have waited for.
    awaited: HashSet<SmolStr>,
    waits_seen: HashSet<Spot>,
    interrupted: Vec<Interruption>,
    /// The one from which the script of this turn has come back.
    resumed: Option<Interruption>,
    pause_frames: u64,
    /// Each `getVariable` of this turn that gave nil.
    misses: VecDeque<(Variable, Site)>,
    /// Variables that a script failed to read, each with that script, and with the write that came too late for it.
    expected: HashMap<Variable, (Option<ScriptId>, Option<Write>)>,
    last_script: Option<ScriptId>,
}

enum Cut {
    Before,
    After,
}

impl Variable {
    pub fn name(self) -> Symbol {
        match self {
            Variable::Global(slot) => slot.name,
            Variable::OfEntity(_, _, name) => name,
        }
    }
}

impl Races {
    /// Rises whenever a script goes on or a message is delivered.
    pub(super) fn turn(&self) -> u64 {
        self.turn
    }

    /// The variables for which `getVariable` gave nil in the last turn, the latest first.
    pub fn misses(&self) -> impl Iterator<Item = &(Variable, Site)> {
        self.misses.iter().rev()
    }

    /// The script of the last turn needed this variable, which had no value.
    pub fn expect(&mut self, variable: Variable) {
        self.expected.entry(variable).or_insert((self.last_script, None));
    }

    /// The first write of an expected variable, unless the script that needed it made that itself.
    pub fn late_write(&self, variable: Variable) -> Option<&Write> {
        let (reader, write) = self.expected.get(&variable)?;
        write.as_ref().filter(|write| write.script.is_none() || write.script != *reader)
    }

    /// What another script wrote while that of the last turn was interrupted: one of these names, or else the variable
    /// at which it was interrupted.
    pub fn write_during_interruption(&self, machine: MachineId, names: &[Symbol]) -> Option<&Write> {
        let resumed = self.resumed.as_ref()?;
        let mut writes = names.iter().filter_map(|&name| Some(&self.histories.get(&(machine, name))?.last));
        let named = writes.find(|write| write.turn > resumed.turn && write.script != Some(resumed.script));
        named.or(resumed.written_meanwhile.as_ref())
    }
}

impl Engine {
    fn tracks_writers(&self) -> bool {
        self.hardships.interrupt_interval.is_some() || self.hardships.time_slice.is_some()
    }

    /// A message is delivered, or that script is about to go on. Says whether it had been interrupted at a write.
    pub(super) fn note_turn(&mut self, script: Option<ScriptId>, busy_slices: u32) -> bool {
        let races = &mut self.races;
        races.turn += 1;
        races.last_script = script;
        races.busy_slices = busy_slices;
        races.misses.clear();
        let index = races.interrupted.iter().position(|interruption| Some(interruption.script) == script);
        races.resumed = index.map(|index| races.interrupted.swap_remove(index));
        races.resumed.as_ref().is_some_and(|resumed| resumed.variable.is_some())
    }

    /// Makes the write before which the script of this turn was interrupted.
    pub(super) fn finish_held_write(&mut self) -> Result<(), Halt> {
        let Some(resumed) = &mut self.races.resumed else { return Ok(()) };
        let Some(held) = resumed.held.take() else { return Ok(()) };
        if let Some(undone) = resumed.written_meanwhile.clone()
            && !self.holds_same_array(&held)
        {
            let sites = self.vm.script.call_sites().take(4).collect();
            self.races.collisions.push(Collision { sites, machine: self.here, undone });
        }
        self.note_own_write(held.variable, &held.value);
        self.store(held)
    }

    /// Scripts that change one array in place lose nothing by each storing it again.
    fn holds_same_array(&self, assignment: &Assignment) -> bool {
        match (self.stored(assignment.variable), &assignment.value) {
            (Some(Value::Array(old)), Value::Array(new)) => Rc::ptr_eq(old, new),
            _ => false,
        }
    }

    fn stored(&self, variable: Variable) -> Option<&Value> {
        match variable {
            Variable::Global(slot) => self.vm.globals.get(slot),
            Variable::OfEntity(entity, machine, name) => self.entities.variable(entity, machine, name),
        }
    }

    /// The task's turn is over. Gives the frames for which an interruption keeps it waiting.
    pub(super) fn note_pause(&mut self, script: ScriptId, task: &Task, pause: Pause) -> u64 {
        if !self.tracks_writers() {
            return 0;
        }
        if pause == Pause::Poll(1)
            && let Some(condition) = task.script.awaited_condition()
            && self.races.waits_seen.insert(condition.site().spot())
        {
            let words = condition.text().split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            self.races.awaited.extend(words.map(|word| word.to_ascii_lowercase_smolstr()));
        }
        let frames = std::mem::take(&mut self.races.pause_frames);
        if pause == Pause::Preempted && frames == 0 {
            self.interrupt(script, None, None);
        }
        frames
    }

    fn interrupt(&mut self, script: ScriptId, variable: Option<Variable>, held: Option<Assignment>) {
        let mut interrupted = std::mem::take(&mut self.races.interrupted);
        // A script can be terminated while it is interrupted.
        interrupted.retain(|interruption| !self.is_done(interruption.script));
        interrupted.push(Interruption { script, turn: self.races.turn, variable, held, written_meanwhile: None });
        self.races.interrupted = interrupted;
    }

    /// A script's write in a whole match. Says whether the script is interrupted at it.
    pub(super) fn write_watched(&mut self, assignment: Assignment) -> Result<bool, Halt> {
        let variable = assignment.variable;
        let cut = self.running_script().and_then(|script| Some((script, self.draw_cut(script, &assignment)?)));
        if let Some((script, Cut::Before)) = cut {
            self.interrupt(script, Some(variable), Some(assignment));
        } else {
            self.note_own_write(variable, &assignment.value);
            self.store(assignment)?;
            let Some((script, _)) = cut else { return Ok(false) };
            self.interrupt(script, Some(variable), None);
        }
        self.vm.pause(Pause::Preempted).map(|()| true)
    }

    fn draw_cut(&mut self, script: ScriptId, assignment: &Assignment) -> Option<Cut> {
        let interval = self.hardships.interrupt_interval?;
        if !self.vm.script.is_scheduled || !self.can_cut_in(self.races.busy_slices) || self.is_idle(assignment) {
            return None;
        }
        let name = assignment.variable.name();
        let history = self.races.histories.get(&(self.here, name));
        let count = history.map_or(0, |history| history.count);
        let is_shared = history.is_some_and(|it| it.has_several_writers || it.last.script != Some(script));
        let key = self.vm.symbols.key(name);
        let is_flag = count < FLAG_WRITES_MAX && self.races.awaited.contains(key);
        if !is_shared && !is_flag {
            return None;
        }
        let chance = self.hardship_streams.named(self.here, &["interrupts", key]);
        // A variable that is seldom written would else never have its turn.
        if chance.below(interval.min(count + 2) as usize) != 0 {
            return None;
        }
        self.races.pause_frames = 1 + chance.below(INTERRUPTION_FRAMES_MAX) as u64;
        Some(if is_shared && chance.chance(0.6) { Cut::Before } else { Cut::After })
    }

    /// Whether it only defines a function, or gives a constant the value that it has.
    fn is_idle(&self, assignment: &Assignment) -> bool {
        match (self.stored(assignment.variable), &assignment.value) {
            (_, Value::Code(..)) => true,
            (Some(Value::Number(old)), Value::Number(new)) => old == new,
            (Some(Value::Bool(old)), Value::Bool(new)) => old == new,
            _ => false,
        }
    }

    fn note_own_write(&mut self, variable: Variable, value: &Value) {
        if (self.tracks_writers() || self.races.expected.contains_key(&variable))
            && let Some(write) = self.current_write(variable.name())
        {
            self.note_write(variable, value, self.here, write);
        }
    }

    /// Where the running script stands, if writes are watched.
    pub(super) fn current_write(&self, name: Symbol) -> Option<Write> {
        if !self.vm.globals.is_watched {
            return None;
        }
        let site = self.vm.script.call_sites().find(Site::is_in_file)?;
        let script = self.running_script();
        Some(Write { name, site, machine: self.here, time: self.clock.time(), script, turn: self.races.turn })
    }

    /// The variable changes on that machine, by a script there or by a message.
    pub(super) fn note_write(&mut self, variable: Variable, value: &Value, machine: MachineId, write: Write) {
        let write = Write { time: self.clock.time(), turn: self.races.turn, ..write };
        if let Some((_, late)) = self.races.expected.get_mut(&variable).filter(|_| !value.is_nil()) {
            late.get_or_insert_with(|| write.clone());
        }
        if !self.tracks_writers() {
            return;
        }
        for interruption in self.races.interrupted.iter_mut().filter(|it| it.variable == Some(variable)) {
            interruption.written_meanwhile = Some(write.clone());
        }
        let first = || History { last: write.clone(), count: 0, has_several_writers: false };
        let history = self.races.histories.entry((machine, write.name)).or_insert_with(first);
        history.has_several_writers |= history.last.script != write.script;
        history.count = history.count.saturating_add(1).min(u32::MAX - 2);
        history.last = write;
    }

    /// `getVariable` has given nil.
    #[cold]
    pub(super) fn note_miss(&mut self, variable: Variable) {
        let Some(site) = self.vm.script.call_sites().next() else { return };
        if self.races.misses.len() == MISSES_KEPT {
            self.races.misses.pop_front();
        }
        self.races.misses.push_back((variable, site));
    }
}
