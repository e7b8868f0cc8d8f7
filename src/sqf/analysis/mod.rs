//! A model of all the code of a mission: who runs what and where, what each scope holds, and which types flow.
//!
//! Each pass follows every routine once, and uses what the pass before learnt of the others. The number of passes is
//! fixed, so the work is linear in the size of the mission.

mod callers;
mod facts;
mod flow;
mod machines;
mod names;
pub mod pattern;
mod program;
mod reach;
mod strings;
mod structure;
mod summary;
mod tree;
mod value;

pub use facts::{Access, AccessKind, Call, CallKind, Demand, Doubt, LocalRead, Need, NodeFacts, Routine, Space};
pub use flow::fitting;
pub use machines::{Machine, Machines, describe};
pub use program::{Conventions, Input, ParsedScript, Sender, Start, path_key};
pub use strings::code_use;
pub use structure::Role;
pub use tree::{Command, Kind, Name, NodeId, Tree};

use foldhash::HashMap;
use rayon::prelude::*;
use smol_str::SmolStr;

use crate::diagnostic::Location;
use facts::Facts;
use names::Names;
use program::Program;
use summary::Summary;

/// The first finds the functions and the second their callers. Each further one carries a type through one more
/// call or variable.
const PASSES: usize = 5;

pub struct Model {
    pub program: Program,
    /// Its accesses are in `names`. Its calls are in the order of their callees, and its routines in their own.
    pub facts: Facts,
    pub names: Names,
    pub text_keys: Vec<SmolStr>,
    /// For a block and a local, the node from which the local exists there.
    declarations: HashMap<(NodeId, Name), NodeId>,
    is_reached: Vec<bool>,
    machines: HashMap<NodeId, Machines>,
}

impl Model {
    pub fn new(mut input: Input) -> Model {
        let program = Program::new(std::mem::take(&mut input.scripts), &input);
        let mut facts = Facts::default();
        for _ in 0..PASSES {
            let summary = Summary::new(&program, &input.functions, std::mem::take(&mut facts));
            let scripts: Vec<Facts> =
                program.scripts.par_iter().map(|it| flow::follow(&program, &summary, it)).collect();
            scripts.into_iter().for_each(|script| facts.append(script));
        }
        facts.calls.sort_by_key(|call| (call.callee, call.node));
        let declarations = std::mem::take(&mut facts.declarations);
        Model {
            names: Names::new(&program, &input, std::mem::take(&mut facts.accesses)),
            declarations: declarations.iter().rev().map(|it| ((it.scope, it.name), it.node)).collect(),
            is_reached: reach::reached_scripts(&program, &input, &facts),
            machines: reach::routine_machines(&program, &facts),
            text_keys: input.text_keys,
            program,
            facts,
        }
    }

    pub fn tree(&self) -> &Tree {
        &self.program.tree
    }

    /// Each use of a command.
    pub fn commands(&self) -> impl Iterator<Item = (NodeId, Command)> {
        self.tree().nodes().filter_map(|node| Some((node, self.tree().command(node)?)))
    }

    pub fn node(&self, node: NodeId) -> NodeFacts {
        self.facts.nodes[node.index()]
    }

    pub fn routine(&self, block: NodeId) -> Option<&Routine> {
        let routines = &self.facts.routines;
        routines.binary_search_by_key(&block, |routine| routine.block).ok().map(|index| &routines[index])
    }

    pub fn calls_to(&self, routine: NodeId) -> &[Call] {
        let calls = &self.facts.calls;
        &calls[calls.partition_point(|it| it.callee < routine)..calls.partition_point(|it| it.callee <= routine)]
    }

    /// False in a file that nothing runs.
    pub fn is_reached(&self, node: NodeId) -> bool {
        self.is_reached[self.program.script_index(node)]
    }

    /// Empty if no way to the node is known.
    pub fn machines(&self, node: NodeId) -> Machines {
        self.machines.get(&self.tree().routine_of(node)).copied().unwrap_or_default() & self.node(node).machines
    }

    /// Whether the node's file asks `isNil` of the name.
    pub fn is_tested_near(&self, key: &str, node: NodeId) -> bool {
        self.names.is_tested(key, Some(&self.program.script_of(node).file))
    }

    pub fn location(&self, node: NodeId) -> Location {
        self.program.script_of(node).source.location(self.tree().offset(node))
    }
}
