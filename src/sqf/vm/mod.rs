//! Runs compiled code. It knows variables, blocks and errors, and reaches everything else through a [`Host`].

mod array;
mod budget;
mod coverage;
mod execute;
mod fault;
mod frames;
mod fused;
mod globals;
mod inputs;
mod linking;
mod locals;
mod loops;
mod recovery;
mod script;
mod stack;
mod symbols;
mod trace;
mod value;

pub use array::Array;
pub use coverage::{Coverage, Reached};
pub use execute::execute;
pub use fault::{ErrorKind, Fault, FaultCode, FaultKind, Halt};
pub use frames::{FrameRole, Switch};
pub use globals::{GlobalSlot, NamespaceId};
pub use inputs::{Input, Reply};
pub use linking::{Code, Module, Site};
pub use script::{Pause, Script, ScriptId};
pub use symbols::Symbol;
pub use trace::{Answer, Observation, Spot, Step, Trace};
pub use value::{ConfigEntry, ForHeader, Handle, Text, Value};

use std::rc::Rc;
use std::sync::Arc;

use super::Assumptions;
use super::bytecode::{CommandId, Program};
use super::signatures::Type;

/// What surrounds a VM: the commands, and the world that they act on.
///
/// A command reads its operands with [`Vm::input`], releases them, and gives its value to [`Vm::reply`].
pub trait Host {
    fn vm(&mut self) -> &mut Vm;

    fn nular(&mut self, command: CommandId) -> Result<Reply, Halt>;

    fn unary(&mut self, command: CommandId, input: &Input) -> Result<Reply, Halt>;

    fn binary(&mut self, command: CommandId, inputs: &[Input; 2]) -> Result<Reply, Halt>;

    /// Whether the binary command can do without an array, when a list of that length is written on its right.
    fn takes_list(command: CommandId, elements: usize) -> bool;

    /// The inputs are the left operand, and then the elements.
    fn on_list(&mut self, command: CommandId, inputs: &[Input]) -> Result<Reply, Halt>;

    /// The value of a global that this run has not touched yet.
    fn initial_global(&mut self, slot: GlobalSlot) -> Result<Value, Halt>;

    /// An assignment while globals are watched. Says whether it has paused the script.
    fn assign_watched(&mut self, slot: GlobalSlot, value: Value) -> Result<bool, Halt>;

    /// The stub of that function was called.
    fn record_call(&mut self, function: &str, arguments: Value) -> Result<(), Halt>;
}

/// One thread's interpreter. Its values count references without locks, so threads share only compiled code.
pub struct Vm {
    pub program: Arc<Program>,
    /// Those that concern the grammar must be the program's.
    pub assumptions: Assumptions,
    /// The script that runs now.
    pub script: Script,
    pub symbols: symbols::Symbols,
    pub globals: globals::Globals,
    /// The errors after which a script went on.
    pub errors: Vec<Halt>,
    /// The operations that have run, without what commands spend on elements.
    pub operations: u64,
    /// Runs are traced while this is set.
    pub trace: Option<Trace>,
    budget: budget::Budget,
    /// What `typeName` gives, by type, once it has been asked for.
    type_names: Vec<Option<Rc<Text>>>,
    linked: linking::Linked,
    /// The errors logged since the budget was last filled.
    error_count: usize,
    /// Reading it was no error, but an error that follows is likely to stem from it.
    last_unset: Option<smol_str::SmolStr>,
}

impl Vm {
    pub fn new(program: Arc<Program>, assumptions: Assumptions) -> Vm {
        Vm {
            program,
            assumptions,
            script: Script::default(),
            symbols: symbols::Symbols::new(),
            globals: globals::Globals::default(),
            errors: Vec::new(),
            operations: 0,
            trace: None,
            budget: budget::Budget::default(),
            type_names: Vec::new(),
            linked: linking::Linked::default(),
            error_count: 0,
            last_unset: None,
        }
    }

    /// `typeName`. Scripts ask for it all the time, so each text is made once.
    pub fn type_name(&mut self, of: Type) -> Rc<Text> {
        if self.type_names.len() <= of as usize {
            self.type_names.resize(of as usize + 1, None);
        }
        self.type_names[of as usize].get_or_insert_with(|| Text::new(Value::Null(of).type_name())).clone()
    }

    /// Begins a run. It costs what the last run touched.
    pub fn reset(&mut self) {
        self.globals.reset();
        self.errors.clear();
        self.last_unset = None;
        self.linked.begin_run();
        if let Some(trace) = &mut self.trace {
            trace.clear();
        }
        self.refuel();
    }
}
