//! Reads and writes of locals, globals and the variables of entities.

use smol_str::{SmolStr, StrExt};

use super::scopes::Local;
use super::{Flow, FreeUse};
use crate::sqf::analysis::facts::{Access, AccessKind, Declaration, Doubt, LocalRead, Space};
use crate::sqf::analysis::machines::Truth;
use crate::sqf::analysis::pattern;
use crate::sqf::analysis::structure::Role;
use crate::sqf::analysis::tree::{Kind, Name, NodeId};
use crate::sqf::analysis::value::{Detail, Value};
use crate::sqf::signatures::{Type, Types};

/// Bounds the work at each call.
const LEAKS_MAX: usize = 400;

impl Flow<'_> {
    pub(super) fn read(&mut self, node: NodeId, name: Name) -> Value {
        if !self.tree.is_local(name) {
            self.note_variable(node, name, AccessKind::Read);
            return self.global(self.tree.key(name));
        }
        let Some(local) = self.scopes.get(name) else { return self.read_free(node, name) };
        let value = self.in_case(local.value.clone());
        if let Some(doubt) = local.doubt.filter(|&doubt| self.still_holds(doubt, name)) {
            self.facts.local_reads.push(LocalRead { node, routine: self.routine, name, doubt });
        }
        value
    }

    /// Inside a `case`, a parameter is what the calls with that label pass.
    fn in_case(&self, value: Value) -> Value {
        let Some((parameter, (switched, label))) = value.parameter.zip(self.case.clone()) else { return value };
        match self.summary.case_arguments.get(&(self.routine, switched, label)) {
            Some(argument)
                if value.is_unknown() && !self.inspected.contains(&parameter) || value.likely == Type::Array =>
            {
                Value { types: value.types, parameter: value.parameter, ..argument.part(parameter) }
            }
            _ => value,
        }
    }

    fn read_free(&mut self, node: NodeId, name: Name) -> Value {
        if *self.free_locals.entry(name).or_insert(FreeUse::Read) == FreeUse::Read {
            self.facts.local_reads.push(LocalRead { node, routine: self.routine, name, doubt: Doubt::Free });
        }
        // A function in a local of the same script, called by another such function.
        match self.program.assignments_in(name, self.script.root) {
            [only] => match self.tree.kind(*only) {
                Kind::Assign(_, block) if self.tree.is_block(*block) => Value::code(&[*block]).assumed(),
                _ => Value::UNKNOWN,
            },
            _ => Value::UNKNOWN,
        }
    }

    fn still_holds(&self, doubt: Doubt, name: Name) -> bool {
        let (Doubt::Declared(since) | Doubt::OneSided(since)) = doubt else { return true };
        // A read under a condition may wait for an earlier turn of a loop to have assigned the local.
        let mut blocks = self.frames.iter().map(|frame| frame.block).filter(|&block| !self.tree.contains(block, since));
        let assigns = |&block: &NodeId| {
            self.tree.role(block) == Role::Loop && !self.program.assignments_in(name, block).is_empty()
        };
        let may_be_later_turn = blocks.find(assigns).is_some() && blocks.next().is_some();
        !may_be_later_turn && self.last_unknown_call.is_none_or(|call| call < since)
    }

    fn global(&self, key: &SmolStr) -> Value {
        match self.program.conventions.flags.iter().find(|(flag, _)| flag == key) {
            Some(&(_, machines)) => Value::of(Type::Bool).with(Detail::Truth(Truth::only_on(machines))),
            None => self.summary.globals.get(key).cloned().unwrap_or(Value::UNKNOWN),
        }
    }

    pub(super) fn assign(&mut self, node: NodeId, name: Name, value: Value) {
        if !self.tree.is_local(name) {
            return self.note_variable(node, name, AccessKind::Write { value, is_public: false });
        }
        let local = Local { value, doubt: None };
        if self.tree.is_private_assignment(node) {
            return self.declare(node, name, local);
        }
        if self.scopes.get(name).is_some() {
            return self.scopes.set(name, local);
        }
        self.note_leak(name, node);
        self.declare(node, name, local);
    }

    pub(super) fn note_leak(&mut self, name: Name, assignment: NodeId) {
        if self.leaks.len() < LEAKS_MAX {
            self.leaks.entry(name).or_insert(assignment);
        }
    }

    pub(super) fn declare(&mut self, node: NodeId, name: Name, local: Local) {
        self.scopes.declare(name, local);
        if let Some(frame) = self.frames.last() {
            self.facts.declarations.push(Declaration { scope: frame.block, name, node });
        }
    }

    pub(super) fn make_private(&mut self, node: NodeId, operand: NodeId) {
        let texts = self.tree.items(operand).iter().chain([&operand]).filter_map(|&item| self.tree.text(item));
        for name in texts.filter_map(|text| self.tree.name(text)) {
            // It leaves a variable of the same block as it is.
            if !self.frames.last().is_some_and(|frame| self.scopes.is_declared_since(name, frame.start)) {
                self.declare(node, name, Local { value: Value::NONE, doubt: Some(Doubt::Declared(node)) });
            }
        }
    }

    /// After `isNil` the script is taken to cope with a local that has no value.
    pub(super) fn note_test(&mut self, name: Name) {
        match self.scopes.get(name) {
            Some(Local { value, doubt: Some(_) }) => self.scopes.set(name, Local { value: value.clone(), doubt: None }),
            Some(_) => {}
            None => _ = self.free_locals.insert(name, FreeUse::Tested),
        }
    }

    /// Replaces what is known of an operand's value, if the operand is a local.
    pub(super) fn revise(&mut self, operand: NodeId, value: Value) {
        let Some(name) = self.tree.variable(operand) else { return };
        if let Some(doubt) = self.scopes.get(name).map(|local| local.doubt) {
            self.scopes.set(name, Local { value, doubt });
        }
    }

    fn note_variable(&mut self, node: NodeId, name: Name, kind: AccessKind) {
        let (key, name) = (self.tree.key(name).clone(), self.tree.spelling(name).clone());
        self.facts.accesses.push(Access { node, space: Space::Global, name, key, kind });
    }

    /// Returns the name's key.
    pub(super) fn note_access(&mut self, node: NodeId, space: Space, name: &Value, kind: AccessKind) -> SmolStr {
        let name = name.text().cloned().unwrap_or_else(|| pattern::HOLE_TEXT.into());
        let key = name.to_ascii_lowercase_smolstr();
        self.facts.accesses.push(Access { node, space, name, key: key.clone(), kind });
        key
    }

    /// `None` for the other namespaces, which the game and other missions write too.
    fn space(&self, holder: NodeId, value: &Value) -> Option<Space> {
        if self.tree.command_name(holder) == Some("missionNamespace") {
            return Some(Space::Global);
        }
        (value.likely - Type::Nothing != Type::Namespace).then_some(Space::Entity)
    }

    pub(super) fn get_variable(&mut self, node: NodeId, holder: NodeId, left: &Value, right: &Value) -> Value {
        let (name, default) = match right.items() {
            Some([name, default, ..]) => (name, Some(default)),
            _ => (right, None),
        };
        let Some(space) = self.space(holder, left) else { return Value::UNKNOWN };
        let kind = if default.is_some() { AccessKind::ReadWithDefault } else { AccessKind::Read };
        let key = self.note_access(node, space, name, kind);
        let stored = match space {
            _ if key.trim_matches(pattern::HOLE).is_empty() => Value::UNKNOWN,
            Space::Global => self.global(&key),
            Space::Entity => self.summary.entity_variables.get(&key).cloned().unwrap_or(Value::UNKNOWN),
        };
        default.map_or_else(|| stored.clone(), |default| stored.merge(default))
    }

    pub(super) fn set_variable(&mut self, node: NodeId, holder: NodeId, left: &Value, right: &Value) {
        let Some(space) = self.space(holder, left) else { return };
        let operand = self.tree.command(node).and_then(|command| command.right);
        let is_public = match operand.map(|operand| self.tree.items(operand)) {
            Some([_, _]) => false,
            Some([_, _, public]) => self.tree.command_name(*public) != Some("false"),
            _ => true,
        };
        self.note_access(node, space, &right.item(0), AccessKind::Write { value: right.item(1), is_public });
    }

    /// A script that asks for a value's type is taken to cope with any.
    pub(super) fn note_inspection(&mut self, operand: NodeId, value: &Value) {
        self.inspected.extend(value.parameter);
        let array = |&inner: &NodeId| Some(self.tree.operands_of(inner, "select")?.0);
        let Some(root) = std::iter::successors(Some(operand), array).last() else { return };
        let Some(known) = self.tree.variable(root).and_then(|name| self.scopes.get(name)) else { return };
        let mut known = known.value.clone();
        if root == operand {
            (known.types, known.likely) = (Types::all(), Types::all());
        }
        if known.routines().is_empty() {
            known.detail = Detail::None;
        }
        self.revise(root, known);
    }
}
