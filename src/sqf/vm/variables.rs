//! Local and global variables, each found by one index.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use smol_str::{SmolStr, StrExt};

use super::value::Text;
use super::{Clue, Fault, Halt, Value, Vm};
use crate::wasp::world::Assumption;

/// Names that scripts make up while they run count too.
const SYMBOLS_MAX: usize = 1 << 20;
const UNBOUND: u32 = u32::MAX;

/// A variable's name, whatever its case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol(u32);

pub const THIS: Symbol = Symbol(0);
pub const X: Symbol = Symbol(1);
pub const FOR_EACH_INDEX: Symbol = Symbol(2);
pub const EXCEPTION: Symbol = Symbol(3);

#[derive(Default)]
struct Slot {
    /// The name as it was first written.
    spelling: SmolStr,
    /// The running script's innermost binding.
    binding: u32,
    /// What start-up left, which every run begins with.
    initial: Value,
    /// This run's own value, once it has touched the variable.
    current: Option<Value>,
    /// The host gave it this run's value.
    is_provided: bool,
}

pub struct Symbols {
    slots: IndexMap<SmolStr, Slot, FixedState>,
    /// The globals that have a value of this run's own.
    touched: Vec<Symbol>,
    /// Those of them that a script assigned to.
    assigned: Vec<Symbol>,
}

pub struct Binding {
    symbol: Symbol,
    pub value: Value,
    shadowed: u32,
}

impl Symbols {
    pub fn new() -> Symbols {
        let mut symbols = Symbols { slots: IndexMap::default(), touched: Vec::new(), assigned: Vec::new() };
        ["_this", "_x", "_forEachIndex", "_exception"].into_iter().for_each(|name| _ = symbols.of(name));
        symbols
    }

    pub fn of(&mut self, name: &str) -> Symbol {
        let entry = self.slots.entry(name.to_ascii_lowercase_smolstr());
        let symbol = Symbol(entry.index() as u32);
        entry.or_insert_with(|| Slot { spelling: name.into(), binding: UNBOUND, ..Slot::default() });
        symbol
    }

    pub fn name(&self, symbol: Symbol) -> &SmolStr {
        &self.slots[symbol.0 as usize].spelling
    }

    fn slot(&mut self, symbol: Symbol) -> &mut Slot {
        &mut self.slots[symbol.0 as usize]
    }

    /// Forgets what the last run did to the globals.
    pub fn reset(&mut self) {
        self.assigned.clear();
        for symbol in self.touched.drain(..) {
            let slot = &mut self.slots[symbol.0 as usize];
            (slot.current, slot.is_provided) = (None, false);
        }
    }

    /// Makes the globals as they are now those that every later run begins with.
    pub fn freeze(&mut self) {
        for symbol in self.touched.drain(..) {
            let slot = &mut self.slots[symbol.0 as usize];
            (slot.initial, slot.is_provided) = (slot.current.take().unwrap_or_default(), false);
        }
    }

    /// Makes these bindings the visible ones, or hides them again.
    pub fn show(&mut self, bindings: &[Binding], is_shown: bool) {
        (0..)
            .zip(bindings)
            .for_each(|(index, binding)| self.slot(binding.symbol).binding = if is_shown { index } else { UNBOUND });
    }
}

impl Vm {
    pub fn symbol(&mut self, name: &Text) -> Result<Symbol, Halt> {
        if let Some(symbol) = name.symbol.get() {
            return Ok(symbol);
        }
        if self.symbols.slots.len() >= SYMBOLS_MAX || name.len() > 1024 {
            return Err(Fault::budget(format!(
                "more than {SYMBOLS_MAX} names of variables, or one of over 1024 bytes"
            )));
        }
        name.symbol.set(Some(self.symbols.of(name)));
        self.symbol(name)
    }

    #[inline]
    pub fn local(&self, symbol: Symbol) -> &Value {
        let binding = self.symbols.slots[symbol.0 as usize].binding;
        self.script.bindings.get(binding as usize).map_or(&Value::Nil, |binding| &binding.value)
    }

    #[inline]
    pub(super) fn local_mut(&mut self, symbol: Symbol) -> Option<&mut Value> {
        Some(&mut self.script.bindings.get_mut(self.symbols.slot(symbol).binding as usize)?.value)
    }

    /// `None` where reading it would have to copy it first.
    #[inline]
    pub(super) fn global_as_it_is(&self, symbol: Symbol) -> Option<&Value> {
        let slot = &self.symbols.slots[symbol.0 as usize];
        slot.current.as_ref().or(Some(&slot.initial).filter(|value| !matches!(value, Value::Array(_))))
    }

    /// Makes a new binding in the current block.
    #[inline]
    pub fn bind(&mut self, symbol: Symbol, value: Value) {
        let shadowed = std::mem::replace(&mut self.symbols.slot(symbol).binding, self.script.bindings.len() as u32);
        self.script.bindings.push(Binding { symbol, value, shadowed });
    }

    /// Writes the nearest binding, even a caller's, or else makes one.
    #[inline]
    pub fn set_local(&mut self, symbol: Symbol, value: Value) {
        let index = self.symbols.slot(symbol).binding as usize;
        let is_dropped = value.is_nil()
            && self.engine.has(Assumption::NilUnbinds)
            && self.script.frames.get(1).is_none_or(|inner| index < inner.outer_bindings);
        match self.script.bindings.get_mut(index) {
            Some(binding) => {
                binding.value = value;
                if is_dropped {
                    self.symbols.slot(symbol).binding = binding.shadowed;
                }
            }
            None => {
                self.note(|vm| Clue::Local(vm.symbols.name(symbol).clone()));
                self.bind(symbol, value)
            }
        }
    }

    /// A variable that the block has already keeps its value.
    pub fn make_private(&mut self, symbol: Symbol) {
        let (index, own) =
            (self.symbols.slot(symbol).binding, self.script.frames.last().map_or(0, |frame| frame.outer_bindings));
        if index == UNBOUND || (index as usize) < own {
            self.bind(symbol, Value::Nil);
        }
    }

    #[inline]
    pub(super) fn unbind_to(&mut self, count: usize) {
        while self.script.bindings.len() > count {
            let Some(Binding { symbol, shadowed, .. }) = self.script.bindings.pop() else { return };
            self.symbols.slot(symbol).binding = shadowed;
        }
    }

    #[inline]
    pub fn global(&mut self, symbol: Symbol) -> Result<Value, Halt> {
        self.global_or(symbol, &Value::Nil)
    }

    #[inline]
    pub fn global_or(&mut self, symbol: Symbol, default: &Value) -> Result<Value, Halt> {
        let value = self.own_global(symbol).map(|value| if value.is_nil() { default.clone() } else { value });
        if self.trace.is_some() && !matches!(value, Ok(Value::Code(_))) {
            self.note(|vm| {
                let value = vm.export(value.as_ref().unwrap_or(default)).unwrap_or_default();
                Clue::Read { holder: None, name: vm.symbols.name(symbol).clone(), value }
            });
        }
        value
    }

    /// Every global that start-up has set.
    pub fn initial_globals(&self) -> Vec<(SmolStr, Value)> {
        let set = self.symbols.slots.values().filter(|slot| !slot.initial.is_nil());
        set.map(|slot| (slot.spelling.clone(), slot.initial.clone())).collect()
    }

    /// An array of start-up's is copied at the first touch, so that no run changes it for the next.
    fn own_global(&mut self, symbol: Symbol) -> Result<Value, Halt> {
        let slot = self.symbols.slot(symbol);
        match slot.current.as_ref().unwrap_or(&slot.initial) {
            Value::Undetermined => Err(self.undetermined(symbol)),
            value if slot.current.is_some() || !matches!(value, Value::Array(_)) => Ok(value.clone()),
            array => {
                let array = array.clone();
                let copy = self.deep_copy(&array)?;
                self.lay_global(symbol, copy.clone());
                Ok(copy)
            }
        }
    }

    pub fn undetermined(&self, symbol: Symbol) -> Halt {
        Fault::unknown(format!(
            "{} is set by a part of the mission's start-up that cannot be run",
            self.symbols.name(symbol)
        ))
    }

    fn lay_global(&mut self, symbol: Symbol, value: Value) {
        if self.symbols.slot(symbol).current.replace(value).is_none() {
            self.symbols.touched.push(symbol);
        }
    }

    pub fn set_global(&mut self, symbol: Symbol, value: Value) {
        self.lay_global(symbol, value);
        if !self.is_starting_up && !self.symbols.assigned.iter().rev().take(32).any(|&recent| recent == symbol) {
            self.symbols.assigned.push(symbol);
        }
    }

    /// Gives a global a value for this run, as part of the setting and not as something a script did.
    pub fn provide(&mut self, name: &str, value: impl Into<Value>) {
        let symbol = self.symbols.of(name);
        self.lay_global(symbol, value.into());
        self.symbols.slot(symbol).is_provided = true;
    }

    pub fn global_named(&mut self, name: &str) -> Result<Value, Halt> {
        let symbol = self.symbols.of(name);
        self.global(symbol)
    }

    /// The globals that scripts assigned to, or whose arrays they may have changed, each with what
    /// start-up had left in it.
    pub(super) fn written_globals(&self) -> Vec<(SmolStr, Value, Option<Value>)> {
        let Symbols { slots, touched, assigned } = &self.symbols;
        let entry = |symbol: &Symbol| {
            let Slot { spelling, initial, current, is_provided, .. } = &slots[symbol.0 as usize];
            let is_assigned = assigned.contains(symbol);
            let current = current.clone().filter(|value| is_assigned || matches!(value, Value::Array(_)))?;
            Some((
                spelling.clone(),
                current,
                (!is_assigned).then(|| if *is_provided { Value::Nil } else { initial.clone() }),
            ))
        };
        touched.iter().filter_map(entry).collect()
    }

    pub(super) fn binding_name(&self, binding: &Binding) -> &SmolStr {
        self.symbols.name(binding.symbol)
    }
}
