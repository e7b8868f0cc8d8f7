//! The names of variables and classes as numbers.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use smol_str::SmolStr;

use super::{Fault, Halt, Text, Vm};

/// Names that scripts make up while they run count too.
const SYMBOLS_MAX: usize = 1 << 20;
const NAME_BYTES_MAX: usize = 1024;

/// A name, whatever its case. Its number depends on what the thread has run before, so no output may depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);

impl Symbol {
    pub const THIS: Symbol = Symbol(0);
    pub const X: Symbol = Symbol(1);
    pub const FOR_EACH_INDEX: Symbol = Symbol(2);
    pub const EXCEPTION: Symbol = Symbol(3);
    /// `scopeName` binds it, so that a name lasts as long as its block's variables.
    pub(super) const SCOPE_NAME: Symbol = Symbol(4);
    /// Marks a binding that was dropped.
    pub(super) const NONE: Symbol = Symbol(5);

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

pub struct Symbols {
    /// From each name in lower case to its first spelling.
    names: IndexMap<SmolStr, SmolStr, FixedState>,
    /// For each symbol, the index of its innermost binding. It counts only if that binding is of this symbol.
    pub(super) innermost: Vec<u32>,
    buffer: String,
}

impl Symbols {
    pub(super) fn new() -> Symbols {
        let mut symbols = Symbols { names: IndexMap::default(), innermost: Vec::new(), buffer: String::new() };
        for name in ["_this", "_x", "_forEachIndex", "_exception", "(scope name)", "(none)"] {
            symbols.of(name);
        }
        symbols
    }

    pub fn of(&mut self, name: &str) -> Symbol {
        self.buffer.clear();
        self.buffer.push_str(name);
        self.buffer.make_ascii_lowercase();
        let index = self.names.get_index_of(self.buffer.as_str()).unwrap_or_else(|| {
            self.innermost.push(u32::MAX);
            self.names.insert_full(self.buffer.as_str().into(), name.into()).0
        });
        Symbol(index as u32)
    }

    /// In lower case.
    pub fn key(&self, symbol: Symbol) -> &SmolStr {
        self.names.get_index(symbol.index()).expect("symbols are never removed").0
    }

    /// As this thread first met it.
    pub fn spelling(&self, symbol: Symbol) -> &SmolStr {
        &self.names[symbol.index()]
    }
}

impl Vm {
    /// For a name that a script gives as a string.
    #[inline]
    pub fn symbol(&mut self, name: &Text) -> Result<Symbol, Halt> {
        match name.symbol.get() {
            Some(symbol) => Ok(symbol),
            None => self.intern(name),
        }
    }

    fn intern(&mut self, name: &Text) -> Result<Symbol, Halt> {
        if self.symbols.names.len() >= SYMBOLS_MAX || name.len() > NAME_BYTES_MAX {
            return Err(Fault::budget(format!(
                "more than {SYMBOLS_MAX} names of variables, or one of over {NAME_BYTES_MAX} bytes"
            )));
        }
        let symbol = self.symbols.of(name);
        name.symbol.set(Some(symbol));
        Ok(symbol)
    }
}
