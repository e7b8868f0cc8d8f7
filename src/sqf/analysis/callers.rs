//! Scope is dynamic: a local that a routine does not make may be one of its caller's.

use foldhash::HashSet;

use super::Model;
use super::program::Start;
use super::strings::handler_locals;
use super::tree::{Name, NodeId};

/// A search through the callers gives up after this many calls.
const CALLS_MAX: usize = 2000;
/// The engine makes these for the scripts that it starts.
const ENGINE_LOCALS: [&str; 2] = ["_thisscript", "_thisfsm"];

/// What the ways into a routine offer for one local.
#[derive(Default)]
pub struct Provision {
    pub is_provided: bool,
    /// Where a script starts that leads to the routine without the local: a `spawn`, a handler or a script's root.
    pub lacking_start: Option<NodeId>,
}

impl Model {
    pub fn provision(&self, routine: NodeId, name: Name) -> Provision {
        let key = self.tree().key(name).as_str();
        let mut provision = Provision { is_provided: ENGINE_LOCALS.contains(&key), lacking_start: None };
        let mut pending = vec![routine];
        let mut seen = HashSet::from_iter([routine]);
        let mut budget = CALLS_MAX;
        while let Some(routine) = pending.pop().filter(|_| !ENGINE_LOCALS.contains(&key)) {
            let script = self.program.script_of(routine);
            if script.root == routine && script.start == Start::State && self.is_state_local(routine, name) {
                provision.is_provided = true;
                continue;
            }
            if script.root == routine && matches!(script.start, Start::Engine(_)) {
                provision.lacking_start.get_or_insert(routine);
            }
            for call in self.calls_to(routine) {
                let Some(left) = budget.checked_sub(1) else { return Provision { is_provided: true, ..provision } };
                budget = left;
                if !self.is_reached(call.node) && self.is_reached(routine) {
                    continue;
                }
                if !call.kind.shares_locals() {
                    if self.engine_gives(call.node, key) {
                        provision.is_provided = true;
                    } else {
                        provision.lacking_start.get_or_insert(call.node);
                    }
                } else if self.is_visible(name, call.node) {
                    provision.is_provided = true;
                } else if seen.insert(call.caller) {
                    pending.push(call.caller);
                }
            }
        }
        provision
    }

    /// Whether a node's own routine has the local at that point.
    pub fn is_visible(&self, name: Name, node: NodeId) -> bool {
        self.tree().scopes(node).any(|scope| self.declarations.get(&(scope, name)).is_some_and(|&since| since <= node))
    }

    fn is_state_local(&self, state: NodeId, name: Name) -> bool {
        let mut states = self.program.files_matching(&self.program.script_of(state).file).flat_map(|(_, roots)| roots);
        // `setFSMVariable` names a local in a string.
        self.names.may_be_set_unseen(self.tree().key(name))
            || states.any(|&root| self.declarations.contains_key(&(root, name)))
    }

    fn engine_gives(&self, handler: NodeId, key: &str) -> bool {
        let tree = self.tree();
        let consumer = tree.consumer(tree.format_of(handler).unwrap_or(handler));
        consumer.and_then(|(it, _)| tree.command_name(it)).is_some_and(|command| handler_locals(command).contains(&key))
    }
}
