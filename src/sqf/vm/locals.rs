//! Local variables. Scope is dynamic, so a name means its innermost binding, even a caller's.

use super::script::Binding;
use super::stack::Stack;
use super::{Halt, Observation, Symbol, Text, Value, Vm};
use crate::sqf::Assumption;

const UNBOUND: u32 = u32::MAX;

impl Vm {
    /// The table may still hold an index from another script, so the binding's own symbol decides.
    #[inline(always)]
    pub(super) fn binding_index(&self, symbol: Symbol) -> Option<usize> {
        let index = self.symbols.innermost[symbol.index()] as usize;
        self.script.bindings.get(index).filter(|binding| binding.symbol == symbol).map(|_| index)
    }

    #[inline(always)]
    pub fn local(&self, symbol: Symbol) -> &Value {
        self.binding_index(symbol).map_or(&Value::Nil, |index| &self.script.bindings[index].value)
    }

    /// Makes a new binding in the current block, which must have its frame.
    #[inline(always)]
    pub(super) fn bind(&mut self, symbol: Symbol, value: &Value) {
        let shadowed = self.binding_index(symbol).map_or(UNBOUND, |index| index as u32);
        let bindings = &mut self.script.bindings;
        self.symbols.innermost[symbol.index()] = bindings.len() as u32;
        bindings.push_made(|| Binding { symbol, shadowed, value: Value::Nil });
        if let Some(binding) = bindings.last_mut().filter(|_| !value.is_nil()) {
            binding.value.copy_from(value);
        }
    }

    /// Makes a binding to nil in the current block, and gives its index.
    pub(super) fn bind_anew(&mut self, symbol: Symbol) -> usize {
        self.script.frame_open_blocks();
        self.bind(symbol, &Value::Nil);
        self.script.bindings.len() - 1
    }

    /// Writes the nearest binding, or else makes one.
    #[inline(always)]
    pub(super) fn set_local(&mut self, symbol: Symbol, value: Value) {
        match self.binding_index(symbol) {
            Some(index) if value.is_nil() => self.set_to_nil(index),
            Some(index) => self.script.bindings[index].value.overwrite(value),
            None => {
                self.observe(|vm| Observation::UnboundLocal(vm.symbols.key(symbol).clone()));
                self.bind(symbol, &value);
            }
        }
    }

    #[cold]
    fn set_to_nil(&mut self, index: usize) {
        let is_outermost = self.script.frames.get(1).is_none_or(|inner| index < inner.outer_bindings as usize);
        let binding = &mut self.script.bindings[index];
        binding.value = Value::Nil;
        if is_outermost && self.assumptions.has(Assumption::NilUnbinds) {
            self.symbols.innermost[binding.symbol.index()] = binding.shadowed;
            binding.symbol = Symbol::NONE;
        }
    }

    /// A variable that the block has already keeps its value.
    pub fn make_private(&mut self, symbols: impl IntoIterator<Item = Symbol>) {
        self.script.frame_open_blocks();
        let first_own = self.script.frames.last().map_or(0, |frame| frame.outer_bindings as usize);
        for symbol in symbols {
            if self.binding_index(symbol).is_none_or(|index| index < first_own) {
                self.bind(symbol, &Value::Nil);
            }
        }
    }

    #[inline(always)]
    pub(super) fn unbind_to(&mut self, count: usize) {
        let bindings = &mut self.script.bindings;
        while bindings.len() > count
            && let Some(binding) = bindings.last_mut()
        {
            self.symbols.innermost[binding.symbol.index()] = binding.shadowed;
            binding.value.let_go();
            std::mem::forget(bindings.pop());
        }
    }

    /// Makes the current script's variables the visible ones.
    pub(super) fn show_bindings(&mut self) {
        for (index, binding) in (0..).zip(&self.script.bindings) {
            self.symbols.innermost[binding.symbol.index()] = index;
        }
    }

    /// `scopeName`.
    pub fn name_scope(&mut self, name: std::rc::Rc<Text>) {
        self.script.frame_open_blocks();
        self.bind(Symbol::SCOPE_NAME, &Value::Text(name));
    }

    /// The depth of the innermost block of that name.
    pub fn scope_named(&self, name: &str) -> Result<usize, Halt> {
        let has_name = |binding: &Binding| {
            binding.symbol == Symbol::SCOPE_NAME
                && matches!(&binding.value, Value::Text(own) if own.eq_ignore_ascii_case(name))
        };
        let index = self.script.bindings.iter().rposition(has_name);
        let depth =
            index.and_then(|index| self.script.frames.iter().rposition(|frame| frame.outer_bindings as usize <= index));
        depth.ok_or_else(|| super::Fault::of_type(format!("no scope is named {name:?}")))
    }
}
