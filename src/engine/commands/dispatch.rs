//! The engine as the VM's host: finds a command's row and runs it.

use super::{Body, Fidelity, Row};
use crate::engine::races::Assignment;
use crate::engine::{Engine, EntityRef, EventKind, Guess, Variable};
use crate::sqf::bytecode::CommandId;
use crate::sqf::signatures::{Locality, Signature, Type, Types};
use crate::sqf::{Fault, GlobalSlot, Halt, Handle, Host, Input, Reply, ScriptId, Side, Text, Value, Vm};

impl Host for Engine {
    #[inline(always)]
    fn vm(&mut self) -> &mut Vm {
        &mut self.vm
    }

    #[inline(always)]
    fn nular(&mut self, command: CommandId) -> Result<Reply, Halt> {
        match self.rows[command.index()] {
            Row { body: Body::Nular(run), is_direct: true, .. } => run(self),
            _ => self.run_slowly(command, &[]),
        }
    }

    #[inline(always)]
    fn unary(&mut self, command: CommandId, input: &Input) -> Result<Reply, Halt> {
        match self.rows[command.index()] {
            Row { body: Body::Unary(run), is_direct: true, .. } => run(self, input),
            _ => self.run_slowly(command, std::slice::from_ref(input)),
        }
    }

    #[inline(always)]
    fn binary(&mut self, command: CommandId, inputs: &[Input; 2]) -> Result<Reply, Halt> {
        match self.rows[command.index()] {
            Row { body: Body::Binary(run), is_direct: true, .. } => run(self, inputs),
            _ => self.run_slowly(command, inputs),
        }
    }

    fn takes_list(command: CommandId, elements: usize) -> bool {
        super::row(command).on_list.is_some_and(|on_list| on_list.lengths.contains(&elements))
    }

    #[inline(always)]
    fn on_list(&mut self, command: CommandId, inputs: &[Input]) -> Result<Reply, Halt> {
        let on_list = self.rows[command.index()].on_list.expect("the VM has asked whether it takes a list");
        (on_list.run)(self, inputs)
    }

    fn initial_global(&mut self, slot: GlobalSlot) -> Result<Value, Halt> {
        self.thaw_global(slot)
    }

    #[inline(never)]
    fn assign_watched(&mut self, slot: GlobalSlot, value: Value) -> Result<bool, Halt> {
        self.write_watched(Assignment { variable: Variable::Global(slot), value, is_public: false })
    }

    fn record_call(&mut self, function: &str, arguments: Value) -> Result<(), Halt> {
        self.record(EventKind::Network, &format!("call {function}"), || [Some(arguments), None])
    }
}

impl Engine {
    /// Stubs, watched commands, and the rows that have no code of their own.
    #[inline(never)]
    fn run_slowly(&mut self, command: CommandId, inputs: &[Input]) -> Result<Reply, Halt> {
        if inputs.iter().any(|input| self.vm.input(input).is_none()) {
            return Ok(Reply::Declined);
        }
        let mut operands = inputs.iter().rev().filter_map(|input| self.vm.input(input)).cloned();
        let right = operands.next();
        let left = operands.next();
        let row = self.rows[command.index()];
        let form = fitting_form(command, left.as_ref(), right.as_ref())?;
        if self.watch.is_some() && acts_only_locally(form) {
            self.watch_locality(command, left.as_ref().or(right.as_ref()));
        }
        match row.fidelity {
            Fidelity::Stub => self.guess(Guess::Stub(command.name()))?,
            Fidelity::Missing => self.guess(Guess::MissingCommand(command.name()))?,
            Fidelity::Exact | Fidelity::Approximate => {}
        }
        match (row.body, inputs) {
            (Body::Nular(run), _) => return run(self),
            (Body::Unary(run), [input]) => return run(self, input),
            (Body::Binary(run), _) if let Ok(inputs) = inputs.try_into() => return run(self, inputs),
            _ => inputs.iter().for_each(|input| self.vm.release(input)),
        }
        match row.body {
            Body::Setter(property) => match (left.as_ref().and_then(EntityRef::of), right) {
                (Some(entity), Some(value)) => self.set_property(entity, property, value)?,
                (_, right) => self.record(EventKind::Setting, command.name(), || [left, right])?,
            },
            Body::OnControl(run, kind) => {
                if let Some(kind) = kind {
                    self.record(kind, command.name(), || [left.clone(), right.clone()])?;
                }
                let (control, operand) = self.control_operands(left, right.unwrap_or_default())?;
                return run(self, control, operand).map(|value| self.vm.reply(value));
            }
            Body::Recorded(kind) => self.record(kind, command.name(), || [left, right])?,
            _ => {}
        }
        Ok(self.vm.reply(blank(form.result)))
    }
}

/// Getters are left out: what they give for a remote object is only known of a later game.
pub(super) fn acts_only_locally(form: &Signature) -> bool {
    form.arguments == Locality::Local && form.effect != Locality::Unspecified
}

fn fitting_form(command: CommandId, left: Option<&Value>, right: Option<&Value>) -> Result<&'static Signature, Halt> {
    // A stored world has one null for objects and groups.
    let fits = |types: Types, value: Option<&Value>| match value {
        Some(Value::Object(Handle::NULL)) => !types.is_disjoint(Type::Object | Type::Group),
        value => value.is_none_or(|value| types.contains(value.type_of())),
    };
    let forms = command.forms();
    let fitting = forms.iter().find(|form| fits(form.left, left) && fits(form.right, right));
    fitting.ok_or_else(|| {
        let with_left = || forms.iter().filter(|form| fits(form.left, left));
        let (value, types): (_, Types) = match with_left().next() {
            Some(_) => (right, with_left().map(|form| form.right).collect()),
            None => (left, forms.iter().map(|form| form.left).collect()),
        };
        let names: Vec<&str> = types.iter().map(|wanted| Value::Null(wanted).type_name()).collect();
        Fault::mistyped(value.unwrap_or(&Value::Nil), &names.join(" or "))
    })
}

/// The empty value of the first of those types.
fn blank(types: Types) -> Value {
    match types.iter().next().unwrap_or(Type::Nothing) {
        Type::Bool => false.into(),
        Type::Number => 0.0.into(),
        Type::String => "".into(),
        Type::Text => Value::StructuredText(Text::new("")),
        Type::Array => Value::empty_array(),
        Type::Side => Side::Unknown.into(),
        Type::Object => Value::NULL_OBJECT,
        Type::Group => Value::Group(Handle::NULL),
        Type::Script => Value::Script(ScriptId(0)),
        of @ (Type::Control | Type::Display | Type::Location | Type::Task | Type::TeamMember | Type::DiaryRecord) => {
            Value::Null(of)
        }
        _ => Value::Nil,
    }
}
