//! Blocks, branches and loops.

use super::Flow;
use super::scopes::{Changes, Local, Mark};
use crate::sqf::analysis::facts::Doubt;
use crate::sqf::analysis::machines::{Machines, Truth};
use crate::sqf::analysis::pattern::HOLE_TEXT;
use crate::sqf::analysis::tree::{Command, NodeId};
use crate::sqf::analysis::value::{Detail, Value};
use crate::sqf::signatures::Type;

pub struct Frame {
    pub block: NodeId,
    pub start: Mark,
    /// The value and the changes of each `exitWith` or `case` that leaves the block.
    exits: Vec<(Value, Changes)>,
}

impl Flow<'_> {
    /// Follows a block with some locals of its own. Its changes to other locals are returned, and not applied.
    pub(super) fn block(&mut self, block: NodeId, locals: &[(&str, Value)]) -> (Value, Changes) {
        let machines = self.machines;
        let start = self.scopes.mark();
        self.frames.push(Frame { block, start, exits: Vec::new() });
        for (name, value) in locals {
            if let Some(name) = self.tree.name(name) {
                self.declare(*self.tree.span(block).start(), name, Local { value: value.clone(), doubt: None });
            }
        }
        let mut result = Value::of(Type::Nothing);
        for &statement in self.tree.statements(block) {
            result = self.evaluate(statement);
        }
        self.machines = machines;
        let changes = self.scopes.leave(start);
        let exits = self.frames.pop().map(|frame| frame.exits).unwrap_or_default();
        if exits.is_empty() {
            return (result, changes);
        }
        // An exit skips the rest of the block, for which the path without changes stands.
        let mut paths = vec![changes, Changes::new()];
        for (value, changes) in exits {
            result = result.join(&value);
            paths.push(changes);
        }
        (result, self.scopes.join(paths, None))
    }

    /// Follows an operand that may or may not run, on those of the current machines that are among `machines`.
    fn branch(&mut self, operand: Option<NodeId>, machines: Machines, locals: &[(&str, Value)]) -> (Value, Changes) {
        let Some(block) = operand else { return (Value::of(Type::Nothing), Changes::new()) };
        if !self.tree.is_block(block) || self.tree.is_routine(block) {
            self.last_unknown_call = Some(block);
            return (Value::UNKNOWN, Changes::new());
        }
        let outside = (self.machines, self.is_conditional);
        (self.machines, self.is_conditional) = (self.machines & machines, true);
        let outcome = self.block(block, locals);
        (self.machines, self.is_conditional) = outside;
        outcome
    }

    fn optional(&mut self, operand: Option<NodeId>, machines: Machines, locals: &[(&str, Value)]) -> Value {
        let (value, changes) = self.branch(operand, machines, locals);
        let changes = self.scopes.join(vec![changes, Changes::new()], None);
        self.scopes.apply(changes);
        value
    }

    pub(super) fn inline(&mut self, block: NodeId, locals: &[(&str, Value)]) -> Value {
        let (value, changes) = self.block(block, locals);
        self.scopes.apply(changes);
        value
    }

    /// The value of a command that runs blocks, or `None` for any other. Its operands have been evaluated.
    pub(super) fn control(&mut self, node: NodeId, command: Command, left: &Value, right: &Value) -> Option<Value> {
        let operand = command.right?;
        let is_block = self.tree.is_block(operand);
        Some(match command.name() {
            "if" => Value::of(Type::If).with(Detail::Truth(right.truth())),
            "then" => self.if_then(node, operand, left.truth()),
            "exitWith" => {
                let exit = self.branch(Some(operand), left.truth().when_true, &[]);
                self.leave_with(exit);
                self.machines &= left.truth().when_false;
                Value::of(Type::Nothing)
            }
            "&&" | "and" | "||" | "or" => self.logical(command, left.truth(), right.truth()),
            "switch" => Value { parameter: right.parameter, ..Value::of(Type::Switch) },
            "case" => Value::of(Type::Switch).with(right.detail.clone()),
            ":" | "default" => self.case(operand, left),
            "do" => self.do_block(node, command.left?, operand, left),
            "forEach" | "count" | "forEachMember" if command.left.is_some() => {
                let locals = [("_x", right.any_item()), ("_forEachIndex", Value::of(Type::Number))];
                self.repeat(node, command.left, &locals);
                if command.name() == "count" { Value::of(Type::Number) } else { Value::UNKNOWN }
            }
            "waitUntil" => {
                self.repeat(node, Some(operand), &[]);
                Value::of(Type::Nothing)
            }
            "try" => {
                self.optional(Some(operand), Machines::all(), &[]);
                Value::of(Type::Exception)
            }
            "catch" => {
                self.optional(Some(operand), Machines::all(), &[("_exception", Value::UNKNOWN)]);
                Value::UNKNOWN
            }
            "isNil" if is_block => {
                for name in self.tree.subtree(operand).filter_map(|inner| self.tree.variable(inner)) {
                    self.note_test(name);
                }
                self.inline(operand, &[]);
                Value::of(Type::Bool)
            }
            _ => return None,
        })
    }

    fn if_then(&mut self, node: NodeId, operand: NodeId, truth: Truth) -> Value {
        let (first, second) = match self.tree.operands_of(operand, "else") {
            Some((first, second)) => (first, Some(second)),
            None => (operand, None),
        };
        let (first_value, first_changes) = self.branch(Some(first), truth.when_true, &[]);
        let (second_value, second_changes) = self.branch(second, truth.when_false, &[]);
        let changes = self.scopes.join(vec![first_changes, second_changes], Some(node));
        self.scopes.apply(changes);
        self.withdraw_tests(node, first);
        first_value.join(&second_value)
    }

    /// `if (isNil "_a") then {_a = 0}` does not give a free local a value, since that `_a` ends with the block.
    fn withdraw_tests(&mut self, fork: NodeId, branch: NodeId) {
        let condition = self.tree.condition_of(fork).into_iter().flat_map(|condition| self.tree.glance(condition));
        let tested = condition.filter_map(|node| self.tree.name(self.tree.text(self.tree.operand_of(node, "isNil")?)?));
        for name in tested.filter(|&name| !self.program.assignments_in(name, branch).is_empty()) {
            self.free_locals.remove(&name);
        }
    }

    fn logical(&mut self, command: Command, left: Truth, mut right: Truth) -> Value {
        let is_and = matches!(command.name(), "&&" | "and");
        if command.right.is_some_and(|operand| self.tree.is_block(operand)) {
            right = self.optional(command.right, if is_and { left.when_true } else { left.when_false }, &[]).truth();
        }
        Value::of(Type::Bool).with(Detail::Truth(if is_and { left.and(right) } else { left.or(right) }))
    }

    fn leave_with(&mut self, exit: (Value, Changes)) {
        if let Some(frame) = self.frames.last_mut() {
            frame.exits.push(exit);
        }
    }

    fn case(&mut self, body: NodeId, label: &Value) -> Value {
        let exit = match self.switched {
            Some(parameter) if self.tree.is_block(body) => {
                // No call is known to reach `default`, or a case inside a case.
                let label = label.text().filter(|_| self.case.is_none()).cloned().unwrap_or(HOLE_TEXT.into());
                let outer = self.case.replace((parameter, label));
                let exit = self.block(body, &[]);
                self.case = outer;
                exit
            }
            _ => self.branch(Some(body), Machines::all(), &[]),
        };
        self.leave_with(exit);
        Value::of(Type::Nothing)
    }

    fn do_block(&mut self, node: NodeId, head: NodeId, body: NodeId, head_value: &Value) -> Value {
        match self.tree.command_name(head) {
            Some("switch") if self.tree.is_block(body) => {
                let outer = std::mem::replace(&mut self.switched, head_value.parameter);
                self.switches.extend(self.switched.map(|parameter| (node, parameter)));
                let value = self.inline(body, &[]);
                self.switched = outer;
                // With no match it gives true.
                value.assumed()
            }
            Some("with") if self.tree.is_block(body) => self.inline(body, &[]),
            Some("while") => {
                self.forget_assigned_in(node);
                self.optional(self.tree.operand_of(head, "while"), Machines::all(), &[]);
                self.repeat(node, Some(body), &[]);
                Value::UNKNOWN
            }
            _ => {
                let mut counters: Vec<&str> = self.tree.loop_variable(head).into_iter().collect();
                // In `for [{_i = 0}, {..}, {..}]` the first block makes the variables.
                let setup = self.tree.operand_of(head, "for").and_then(|blocks| self.tree.items(blocks).first());
                let assignments = setup.map_or(&[][..], |&setup| self.tree.statements(setup));
                let number = if assignments.is_empty() { Value::of(Type::Number) } else { Value::UNKNOWN };
                counters
                    .extend(assignments.iter().filter_map(|&it| Some(self.tree.key(self.tree.target(it)?).as_str())));
                let locals: Vec<_> = counters.into_iter().map(|name| (name, number.clone())).collect();
                self.repeat(node, Some(body), &locals);
                Value::UNKNOWN
            }
        }
    }

    /// Follows a loop's body once, as any of its turns.
    fn repeat(&mut self, node: NodeId, body: Option<NodeId>, locals: &[(&str, Value)]) {
        let mark = self.scopes.mark();
        self.forget_assigned_in(node);
        let (_, changes) = self.branch(body, Machines::all(), locals);
        self.scopes.leave(mark);
        let changes = self.scopes.join(vec![changes, Changes::new()], None);
        self.scopes.apply(changes);
    }

    /// An earlier turn of a loop may have given a local any value, and so its first one.
    fn forget_assigned_in(&mut self, node: NodeId) {
        for name in self.tree.subtree(node).filter_map(|inner| self.tree.target(inner)) {
            if let Some(local) = self.scopes.get(name) {
                let doubt = local.doubt.filter(|doubt| matches!(doubt, Doubt::Declared(_)));
                let detail = if local.value.routines().is_empty() { Detail::None } else { local.value.detail.clone() };
                self.scopes.set(name, Local { value: Value::UNKNOWN.with(detail), doubt });
            }
        }
    }
}
