//! The globals that a boot left, in a form that threads share. A run thaws each one when it first reads it.
//!
//! A run brings a world of its own, so of the boot's entities only the logics are kept, and the rest turn null.

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};
use smol_str::{SmolStr, StrExt};
use std::sync::Arc;

use super::machine::Namespace;
use super::{Engine, EntityRef, Family, MachineId, Vector};
use crate::sqf::bytecode::{BlockId, Compiled};
use crate::sqf::signatures::Type;
use crate::sqf::{Fault, GlobalSlot, Halt, Handle, ScriptId, Side, Value};

const NESTING_MAX: usize = 32;
/// Arrays that hold each other many times over would otherwise take for ever to copy.
const VALUES_MAX: usize = 4 << 20;

#[derive(Clone)]
enum Frozen {
    Nil,
    Bool(bool),
    Number(f32),
    Text(SmolStr),
    Side(Side),
    Array(Vec<Frozen>),
    Code(Arc<Compiled>, BlockId),
    /// An index into the snapshot's logics.
    Logic(usize),
    NullObject,
    NullGroup,
    Null(Type),
    Script,
    /// It rests on a guess, or cannot be kept.
    Unknown,
}

#[derive(Clone)]
struct Logic {
    label: SmolStr,
    class: SmolStr,
    position: Vector,
    variables: Vec<(SmolStr, Frozen)>,
}

#[derive(Clone, Default)]
pub struct Snapshot {
    /// By name in lower case, each with its spelling.
    globals: IndexMap<SmolStr, (SmolStr, Frozen), FixedState>,
    logics: Vec<Logic>,
    /// By the address of each compiled file that the boot loaded.
    files: HashMap<usize, FileUse>,
}

#[derive(Clone)]
struct FileUse {
    /// For each block, how many of its operations were begun.
    progress: Box<[u32]>,
    was_started: bool,
}

#[derive(Default)]
pub(super) struct Thawed {
    snapshot: Option<Arc<Snapshot>>,
    logics: HashMap<usize, Handle>,
}

impl Thawed {
    pub fn reset(&mut self, snapshot: Option<&Arc<Snapshot>>) {
        if self.snapshot.as_ref().map(Arc::as_ptr) != snapshot.map(Arc::as_ptr) {
            self.snapshot = snapshot.cloned();
        }
        self.logics.clear();
    }
}

impl Snapshot {
    /// As the mission spells them.
    pub fn names(&self) -> impl Iterator<Item = &SmolStr> {
        self.globals.values().map(|(spelling, _)| spelling)
    }

    pub fn function(&self, name: &str) -> Option<(&Arc<Compiled>, BlockId)> {
        match self.globals.get(&name.to_ascii_lowercase_smolstr())? {
            (_, Frozen::Code(compiled, block)) => Some((compiled, *block)),
            _ => None,
        }
    }

    /// The value must hold no object.
    pub fn set(&mut self, name: &str, value: &Value, engine: &Engine) {
        let frozen = Freezer { engine, machine: engine.here, logics: IndexSet::default(), values_left: VALUES_MAX }
            .freeze(value, 0);
        self.globals.insert(name.to_ascii_lowercase_smolstr(), (name.into(), frozen));
    }

    pub fn set_function(&mut self, name: &str, compiled: Arc<Compiled>, block: BlockId) {
        self.globals.insert(name.to_ascii_lowercase_smolstr(), (name.into(), Frozen::Code(compiled, block)));
    }

    /// For each block of the file, how many operations the boot began. Empty if it never loaded the file.
    pub fn progress(&self, file: &Arc<Compiled>) -> &[u32] {
        self.files.get(&Arc::as_ptr(file).addr()).map_or(&[], |used| &used.progress)
    }

    /// Whether the boot ran the file as a script of its own, and not by `call`.
    pub fn was_started(&self, file: &Arc<Compiled>) -> bool {
        self.files.get(&Arc::as_ptr(file).addr()).is_some_and(|used| used.was_started)
    }
}

struct Freezer<'a> {
    engine: &'a Engine,
    /// Whose view of the logics' variables is kept.
    machine: MachineId,
    logics: IndexSet<Handle, FixedState>,
    values_left: usize,
}

impl Freezer<'_> {
    fn freeze(&mut self, value: &Value, depth: usize) -> Frozen {
        self.values_left = self.values_left.saturating_sub(1);
        match value {
            Value::Nil => Frozen::Nil,
            Value::Bool(flag) => Frozen::Bool(*flag),
            Value::Number(number) => Frozen::Number(*number),
            Value::Text(text) => Frozen::Text(SmolStr::new(&***text)),
            Value::Side(side) => Frozen::Side(*side),
            Value::Array(array) if depth < NESTING_MAX && self.values_left > 0 => {
                Frozen::Array(array.items().iter().map(|item| self.freeze(item, depth + 1)).collect())
            }
            Value::Code(module, block) => Frozen::Code(module.compiled.clone(), *block),
            Value::Object(handle) => match self.engine.entities.object(*handle) {
                Some(object) if object.class.family == Family::Logic => {
                    Frozen::Logic(self.logics.insert_full(*handle).0)
                }
                _ => Frozen::NullObject,
            },
            Value::Group(_) => Frozen::NullGroup,
            Value::Null(of) | Value::Widget(of, _) => Frozen::Null(*of),
            Value::Script(_) => Frozen::Script,
            _ => Frozen::Unknown,
        }
    }

    fn freeze_logic(&mut self, handle: Handle) -> Option<Logic> {
        let engine = self.engine;
        let object = engine.entities.object(handle)?;
        let variables = object.variables.on(self.machine);
        let variables = variables.map(|(name, value)| (engine.vm.symbols.key(name).clone(), self.freeze(value, 0)));
        Some(Logic {
            label: object.label.clone(),
            class: SmolStr::new(&**object.class.name),
            position: engine.entities.position(handle)?,
            variables: variables.collect(),
        })
    }
}

impl Engine {
    /// The machine's globals as they are now.
    pub fn snapshot(&self, machine: MachineId) -> Snapshot {
        let mut freezer = Freezer { engine: self, machine, logics: IndexSet::default(), values_left: VALUES_MAX };
        let mut snapshot = Snapshot::default();
        let is_doubtful =
            |slot: GlobalSlot| self.guesses.iter().any(|guesses| guesses.doubtful_globals.contains(&slot.name));
        for (slot, value) in self.vm.globals.touched() {
            if slot == machine.global(slot.name) && !value.is_nil() {
                let frozen = if is_doubtful(slot) { Frozen::Unknown } else { freezer.freeze(value, 0) };
                let spelling = self.vm.symbols.spelling(slot.name).clone();
                snapshot.globals.insert(self.vm.symbols.key(slot.name).clone(), (spelling, frozen));
            }
        }
        while let Some(logic) =
            freezer.logics.get_index(snapshot.logics.len()).copied().and_then(|it| freezer.freeze_logic(it))
        {
            snapshot.logics.push(logic);
        }
        for module in self.vm.modules() {
            let used = FileUse { progress: module.progress(), was_started: module.was_started.get() };
            snapshot.files.insert(Arc::as_ptr(&module.compiled).addr(), used);
        }
        snapshot
    }

    pub(super) fn thaw_global(&mut self, slot: GlobalSlot) -> Result<Value, Halt> {
        // Taken out and put back, since a clone would write to a count that all threads share.
        let snapshot = self.thawed.snapshot.take();
        let kept = snapshot.as_deref().filter(|_| Namespace::of(slot.namespace) == Namespace::Mission);
        let thawed = match kept.and_then(|kept| Some((kept, kept.globals.get(self.vm.symbols.key(slot.name))?))) {
            Some((kept, (name, frozen))) => self.thaw(kept, frozen, name),
            None => Ok(Value::Nil),
        };
        self.thawed.snapshot = snapshot;
        thawed.inspect(|value| self.vm.globals.provide(slot, value.clone()))
    }

    fn thaw(&mut self, snapshot: &Snapshot, frozen: &Frozen, name: &str) -> Result<Value, Halt> {
        Ok(match frozen {
            Frozen::Nil => Value::Nil,
            Frozen::Bool(flag) => Value::Bool(*flag),
            Frozen::Number(number) => Value::Number(*number),
            Frozen::Text(text) => text.as_str().into(),
            Frozen::Side(side) => Value::Side(*side),
            Frozen::Array(items) => {
                self.vm.make_room(items.len())?;
                let items: Result<Vec<Value>, Halt> =
                    items.iter().map(|item| self.thaw(snapshot, item, name)).collect();
                Value::array(items?)
            }
            Frozen::Code(compiled, block) => Value::Code(self.vm.link(compiled).module, *block),
            Frozen::Logic(index) => Value::Object(self.thaw_logic(snapshot, *index)?),
            Frozen::NullObject => Value::NULL_OBJECT,
            Frozen::NullGroup => Value::Group(Handle::NULL),
            Frozen::Null(of) => Value::Null(*of),
            // No script of a run has this id, so it counts as done.
            Frozen::Script => Value::Script(ScriptId(0)),
            Frozen::Unknown => {
                let message = format!("{name} is set by a part of the mission's start-up that cannot be run");
                return Err(Fault::unknown(message).about(name));
            }
        })
    }

    /// No scan finds it, since it is no part of the run's world.
    fn thaw_logic(&mut self, snapshot: &Snapshot, index: usize) -> Result<Handle, Halt> {
        if let Some(&handle) = self.thawed.logics.get(&index) {
            return Ok(handle);
        }
        let logic = &snapshot.logics[index];
        let class = self.class_named(&logic.class);
        let mut object = super::Object::new(logic.label.clone(), class, logic.position, MachineId::SERVER);
        object.is_listed = false;
        let handle = self.entities.add_object(object);
        self.thawed.logics.insert(index, handle);
        for (name, frozen) in &logic.variables {
            let value = self.thaw(snapshot, frozen, name)?;
            self.entities.set_variable(EntityRef::Object(handle), self.here, self.vm.symbols.of(name), value);
        }
        Ok(handle)
    }
}
