//! Who runs what: calls, spawns, loaded files, handlers and messages.

use super::Flow;
use super::scopes::Local;
use crate::sqf::analysis::facts::{Call, CallKind, Doubt, Load, Message};
use crate::sqf::analysis::machines::Machines;
use crate::sqf::analysis::pattern;
use crate::sqf::analysis::strings::{CodeUse, code_use};
use crate::sqf::analysis::tree::{Command, NodeId};
use crate::sqf::analysis::value::{Detail, ROUTINES_MAX, Value};
use crate::sqf::signatures::Type;

impl Flow<'_> {
    /// The value of a command that loads or runs code, or `None` for any other.
    pub(super) fn invoke(&mut self, node: NodeId, command: Command, left: &Value, right: &Value) -> Option<Value> {
        let operand = command.right?;
        Some(match command.name() {
            "call" => self.call(node, command, left, right),
            "spawn" => {
                self.send(node, operand, left);
                self.note_calls(node, right.routines(), CallKind::Spawn, left);
                Value::of(Type::Script)
            }
            "execVM" | "execFSM" | "exec" => {
                let routines = self.load(node, right);
                let argument = if command.left.is_some() { left } else { &Value::UNKNOWN };
                self.note_calls(node, &routines, CallKind::Spawn, argument);
                return None;
            }
            "addAction" => {
                let routines = self.load(node, &right.item(1));
                let given = [Type::Object, Type::Object, Type::Number].map(Value::of);
                let argument = Value::tuple(given.into_iter().chain([right.item(2)]).collect());
                self.note_calls(node, &routines, CallKind::Handler, &argument);
                return None;
            }
            "preprocessFile" | "preprocessFileLineNumbers" | "loadFile" => {
                Value::of(Type::String).with(Detail::Code(self.load(node, right).into()))
            }
            "compile" => {
                let template = self.tree.operand_of(operand, "format").and_then(|array| self.tree.items(array).first());
                match self.program.code_in(template.copied().unwrap_or(operand)) {
                    Some(root) => Value::code(&[root]),
                    None => Value::code(right.routines()),
                }
            }
            _ => return None,
        })
    }

    fn load(&mut self, node: NodeId, path: &Value) -> Vec<NodeId> {
        let Some(path) = path.text() else { return Vec::new() };
        self.facts.loads.push(Load { node, path: path.clone() });
        // With its folder unknown, a path would match files that have nothing to do with it.
        if pattern::prefix(path).is_empty() {
            return Vec::new();
        }
        let files = self.program.files_matching(path).take(ROUTINES_MAX);
        let mut routines: Vec<NodeId> = files.flat_map(|(_, roots)| roots).copied().collect();
        routines.sort_unstable();
        routines
    }

    fn call(&mut self, node: NodeId, command: Command, left: &Value, code: &Value) -> Value {
        let Some(operand) = command.right else { return Value::UNKNOWN };
        if self.tree.is_block(operand) {
            let this = command.left.map(|_| ("_this", left.clone()));
            return self.inline(operand, this.as_slice());
        }
        self.send(node, operand, left);
        let this = self.tree.name("_this").and_then(|name| self.scopes.get(name));
        let (kind, argument) = match command.left {
            Some(_) => (CallKind::Call, left.clone()),
            None => (CallKind::Inheriting, this.map_or(Value::UNKNOWN, |this| this.value.clone())),
        };
        self.note_calls(node, code.routines(), kind, &argument);
        let is_global = self.tree.variable(operand).is_some_and(|name| !self.tree.is_local(name));
        if code.routines().is_empty() && !is_global {
            self.last_unknown_call = Some(node);
        }
        let mut result = Value::NONE;
        for &callee in code.routines() {
            self.take_leaks(node, callee);
            result = result.join(self.summary.results.get(&callee).unwrap_or(&Value::UNKNOWN));
        }
        result
    }

    /// A callee's assignment to a name that it has not made private reaches the caller's local of that name.
    fn take_leaks(&mut self, call: NodeId, callee: NodeId) {
        for &(name, assignment) in self.summary.leaks.get(&callee).into_iter().flatten() {
            let Some(local) = self.scopes.get(name) else {
                self.note_leak(name, assignment);
                continue;
            };
            let doubt = match local.doubt {
                None => Some(Doubt::Overwritten { call, assignment }),
                Some(earlier @ Doubt::Overwritten { .. }) => Some(earlier),
                Some(_) => None,
            };
            self.scopes.set(name, Local { value: local.value.join(&Value::UNKNOWN), doubt });
        }
    }

    fn send(&mut self, node: NodeId, function: NodeId, argument: &Value) {
        let Some(function) = self.tree.variable(function).map(|name| self.tree.key(name)) else { return };
        let Some(sender) = self.program.conventions.senders.iter().find(|it| it.function == function) else { return };
        let Some(name) = argument.item(sender.name_index).text().filter(|name| !pattern::has_holes(name)).cloned()
        else {
            return;
        };
        let payload = argument.item(sender.name_index + 1);
        for (_, roots) in self.program.files_matching(&format!("{}{name}.sqf", sender.folder)) {
            self.note_calls(node, roots, CallKind::Remote(sender.receivers), &payload);
        }
        self.facts.messages.push(Message { node, sender, name });
    }

    /// Notes that the engine will run `routine`, if `node` stands where a command takes a handler.
    pub(super) fn note_handler(&mut self, node: NodeId, routine: Option<NodeId>) {
        let Some(routine) = routine else { return };
        let is_loop_part = |(consumer, _)| self.tree.command_name(consumer) == Some("for");
        let kind = match code_use(self.tree, node) {
            Some(CodeUse::Handler) => CallKind::Handler,
            Some(CodeUse::Everywhere) => CallKind::Remote(Machines::all()),
            None if self.tree.consumer(node).is_some_and(is_loop_part) => return self.take_leaks(node, routine),
            Some(CodeUse::Compiled) | None => return,
        };
        self.note_calls(node, &[routine], kind, &Value::UNKNOWN);
    }

    fn note_calls(&mut self, node: NodeId, callees: &[NodeId], kind: CallKind, argument: &Value) {
        let choices = callees.len();
        let call = |&callee| Call { node, caller: self.routine, callee, choices, kind, argument: argument.clone() };
        self.facts.calls.extend(callees.iter().map(call));
    }
}
