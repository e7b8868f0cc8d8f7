//! What one pass over the scripts learns.

use smol_str::SmolStr;

use super::machines::Machines;
use super::program::Sender;
use super::tree::{Name, NodeId};
use super::value::{Parameter, Value};
use crate::sqf::signatures::Types;

#[derive(Default)]
pub struct Facts {
    /// One for each node.
    pub nodes: Vec<NodeFacts>,
    pub accesses: Vec<Access>,
    pub calls: Vec<Call>,
    pub loads: Vec<Load>,
    pub messages: Vec<Message>,
    pub local_reads: Vec<LocalRead>,
    pub declarations: Vec<Declaration>,
    pub handler_removals: Vec<HandlerRemoval>,
    pub routines: Vec<Routine>,
}

impl Facts {
    pub fn append(&mut self, other: Facts) {
        self.nodes.extend(other.nodes);
        self.accesses.extend(other.accesses);
        self.calls.extend(other.calls);
        self.loads.extend(other.loads);
        self.messages.extend(other.messages);
        self.local_reads.extend(other.local_reads);
        self.declarations.extend(other.declarations);
        self.handler_removals.extend(other.handler_removals);
        self.routines.extend(other.routines);
    }
}

#[derive(Clone, Copy)]
pub struct NodeFacts {
    /// As in [`Value`].
    pub types: Types,
    pub likely: Types,
    pub is_parameter: bool,
    /// The machines that the conditions around it leave, within its routine.
    pub machines: Machines,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Space {
    /// The mission's namespace.
    Global,
    /// The variables of objects and groups.
    Entity,
}

/// A use of a global, or of a variable of an object or group.
pub struct Access {
    pub node: NodeId,
    pub space: Space,
    /// As spelt. It may have holes.
    pub name: SmolStr,
    /// The name in lower case.
    pub key: SmolStr,
    pub kind: AccessKind,
}

pub enum AccessKind {
    Read,
    ReadWithDefault,
    Write {
        value: Value,
        is_public: bool,
    },
    /// By `publicVariable` and its like.
    Broadcast,
}

pub struct Call {
    pub node: NodeId,
    pub caller: NodeId,
    pub callee: NodeId,
    /// Among how many routines the call picks at run time.
    pub choices: usize,
    pub kind: CallKind,
    pub argument: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallKind {
    /// The callee sees the caller's locals.
    Call,
    /// A `call` with nothing on its left, so that the callee sees the caller's `_this` too.
    Inheriting,
    /// By `spawn`, `execVM` and their like.
    Spawn,
    /// The engine runs the callee later, on the same machine.
    Handler,
    /// The callee runs on these machines, wherever the caller ran.
    Remote(Machines),
}

impl CallKind {
    pub fn shares_locals(self) -> bool {
        matches!(self, CallKind::Call | CallKind::Inheriting)
    }
}

/// A command that reads a file.
pub struct Load {
    pub node: NodeId,
    /// It may have holes.
    pub path: SmolStr,
}

/// A call of a [`Sender`] with a known name.
pub struct Message {
    pub node: NodeId,
    pub sender: &'static Sender,
    pub name: SmolStr,
}

/// A read of a local whose value is in doubt.
pub struct LocalRead {
    pub node: NodeId,
    pub routine: NodeId,
    pub name: Name,
    pub doubt: Doubt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// The routine has no such variable here, so only a caller can provide it.
    Free,
    /// This `private` made it, and nothing has assigned to it.
    Declared(NodeId),
    /// Only one side of this `if` assigns to it.
    OneSided(NodeId),
    /// This call ran an assignment to it, in a function that did not make the name private.
    Overwritten { call: NodeId, assignment: NodeId },
}

/// Where a local comes into being.
pub struct Declaration {
    pub scope: NodeId,
    pub name: Name,
    pub node: NodeId,
}

pub struct HandlerRemoval {
    pub node: NodeId,
    pub event: SmolStr,
    /// The event for which the index was given out.
    pub added_for: SmolStr,
}

pub struct Routine {
    pub block: NodeId,
    pub result: Value,
    pub demands: Vec<Demand>,
    /// The locals that it or its callees assign without `private`, each with its first assignment.
    pub leaks: Vec<(Name, NodeId)>,
    /// Each `switch` on a parameter, with that parameter.
    pub switches: Vec<(NodeId, Parameter)>,
}

/// What a routine needs of its argument.
pub struct Demand {
    /// The command that uses the parameter.
    pub node: NodeId,
    pub parameter: Parameter,
    pub need: Need,
    /// It holds only when this other parameter is this text.
    pub case: Option<(Parameter, SmolStr)>,
    /// Whether any further condition stands around it.
    pub is_conditional: bool,
}

impl Demand {
    pub fn applies_to(&self, argument: &Value) -> bool {
        self.case.as_ref().is_none_or(|(parameter, label)| argument.part(*parameter).text() == Some(label))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// The routine takes it from an array without counting the items first.
    Present,
    Types(Types),
}
