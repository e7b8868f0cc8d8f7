//! Follows each routine of a script from top to bottom, with values that stand for all that it may meet.

mod calls;
mod commands;
mod control;
mod scopes;
mod variables;

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;
use std::collections::BTreeMap;

use super::facts::{Demand, Facts, NodeFacts, Routine};
use super::machines::Machines;
use super::pattern;
use super::program::{Program, Script};
use super::summary::Summary;
use super::tree::{Kind, Name, NodeId, Tree};
use super::value::{Detail, Parameter, Value};
use crate::sqf::signatures::{Type, Types};
pub use commands::fitting;
use control::Frame;
use scopes::Scopes;

struct Flow<'a> {
    program: &'a Program,
    tree: &'a Tree,
    summary: &'a Summary,
    script: &'a Script,
    facts: &'a mut Facts,
    routine: NodeId,
    scopes: Scopes,
    /// The blocks that are being followed, from the outermost.
    frames: Vec<Frame>,
    machines: Machines,
    /// The parameter that the innermost `switch` is on.
    switched: Option<Parameter>,
    case: Option<(Parameter, SmolStr)>,
    is_conditional: bool,
    /// The parameters whose type the routine has asked for, and those whose items it has counted.
    inspected: HashSet<Parameter>,
    counted: HashSet<Parameter>,
    /// The free locals that the routine has read or tested so far. A test makes later reads sound.
    free_locals: HashMap<Name, FreeUse>,
    /// The last call of code that is not known, and may have assigned to any local.
    last_unknown_call: Option<NodeId>,
    demands: Vec<Demand>,
    leaks: BTreeMap<Name, NodeId>,
    switches: Vec<(NodeId, Parameter)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FreeUse {
    Read,
    Tested,
}

pub fn follow(program: &Program, summary: &Summary, script: &Script) -> Facts {
    let tree = &program.tree;
    let unknown =
        NodeFacts { types: Types::all(), likely: Types::all(), is_parameter: false, machines: Machines::all() };
    let mut facts = Facts { nodes: tree.subtree(script.root).map(|_| unknown).collect(), ..Facts::default() };
    for routine in tree.subtree(script.root).filter(|&node| tree.is_routine(node)) {
        let flow = Flow {
            program,
            tree,
            summary,
            script,
            facts: &mut facts,
            routine,
            scopes: Scopes::default(),
            frames: Vec::new(),
            machines: Machines::all(),
            switched: None,
            case: None,
            is_conditional: false,
            inspected: HashSet::default(),
            counted: HashSet::default(),
            free_locals: HashMap::default(),
            last_unknown_call: None,
            demands: Vec::new(),
            leaks: BTreeMap::new(),
            switches: Vec::new(),
        };
        flow.run();
    }
    facts
}

impl Flow<'_> {
    fn run(mut self) {
        let argument = self.summary.arguments.get(&self.routine).cloned().unwrap_or(Value::UNKNOWN);
        let this = Value { parameter: Some(Parameter::default()), ..argument };
        let (result, _) = self.block(self.routine, &[("_this", this)]);
        self.facts.routines.push(Routine {
            block: self.routine,
            result,
            demands: self.demands,
            leaks: self.leaks.into_iter().collect(),
            switches: self.switches,
        });
    }

    fn evaluate(&mut self, node: NodeId) -> Value {
        let machines = self.machines;
        let mut value = match self.tree.kind(node) {
            Kind::Number(number) => Value::of(Type::Number).with(Detail::Number(*number)),
            Kind::Text(text) => {
                self.note_handler(node, self.program.code_in(node));
                Value::of(Type::String).with(Detail::of_text(text.clone()))
            }
            Kind::Variable(name) if pattern::has_holes(self.tree.key(*name)) => {
                self.read(node, *name);
                Value::UNKNOWN
            }
            Kind::Variable(name) => self.read(node, *name),
            Kind::Assign(name, value) => {
                let value = self.evaluate(*value);
                self.assign(node, *name, value);
                Value::of(Type::Nothing)
            }
            Kind::Array(items) => Value::tuple(items.iter().map(|&item| self.evaluate(item)).collect()),
            Kind::Block(_) if self.tree.is_routine(node) => {
                self.note_handler(node, Some(node));
                Value::code(&[node])
            }
            // The command that it belongs to follows it.
            Kind::Block(_) => Value::of(Type::Code),
            Kind::Command(command) => self.command(node, *command),
            Kind::Opaque(operands) => {
                for &operand in operands {
                    self.evaluate(operand);
                }
                Value::UNKNOWN
            }
        };
        if value.types.is_empty() {
            value = Value::UNKNOWN;
        }
        if (value.likely - Type::Nothing).is_empty() {
            value.likely = if value.types == Type::Nothing { value.types } else { Types::all() };
        }
        let index = node.index() - self.tree.span(self.script.root).start().index();
        let is_parameter = value.parameter.is_some();
        self.facts.nodes[index] =
            NodeFacts { types: value.types, likely: value.likely_types(), is_parameter, machines };
        value
    }
}
