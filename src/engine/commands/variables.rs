//! `getVariable` and `setVariable`.

use super::calling;
use super::operand::{Array, Operand, Text, element};
use crate::engine::machine::Namespace;
use crate::engine::races::Assignment;
use crate::engine::{Engine, EntityRef, Variable};
use crate::sqf::signatures::Type;
use crate::sqf::{Assumption, Fault, GlobalSlot, Halt, Input, NamespaceId, Observation, Reply, Symbol, Value};

const VARIABLES_MAX: usize = 5_000;

commands! {
    Exact "missionNamespace" (e) => Value::Namespace(e.here.namespace(Namespace::Mission));
    Exact "uiNamespace" (e) => Value::Namespace(e.here.namespace(Namespace::Ui));
    Exact "parsingNamespace" (e) => Value::Namespace(e.here.namespace(Namespace::Parsing));
    // It starts empty, as on a new server.
    Approximate "profileNamespace" (e) => Value::Namespace(e.here.namespace(Namespace::Profile));

    Exact "getVariable" (e, holder: &Value, request: &Value) => {
        let holder = Holder::peek(holder)?;
        match request {
            Value::Array(request) => {
                let name: Value = element(request, 0)?;
                let default = element(request, 1)?;
                get_or(e, holder, Text::read(name)?, &default)?
            }
            name => get_or(e, holder, Text::peek(name)?, &Value::Nil)?,
        }
    };
    Exact "setVariable" (e, holder: Holder, arguments: Array) => {
        let name = element(&arguments, 0)?;
        let value = element(&arguments, 1)?;
        set(e, holder, name, &value, arguments.get(2).as_ref())?
    };
}

/// What has variables.
#[derive(Clone, Copy)]
enum Holder {
    Namespace(NamespaceId),
    Entity(EntityRef),
    /// A value of this type, which has none. A wrong name is reported before it.
    Other(Type),
}

impl Operand for Holder {
    fn read(value: Value) -> Result<Holder, Halt> {
        Holder::peek(&value)
    }

    #[inline(always)]
    fn peek(value: &Value) -> Result<Holder, Halt> {
        Ok(match value {
            Value::Namespace(namespace) => Holder::Namespace(*namespace),
            _ => EntityRef::of(value).map_or_else(|| Holder::Other(value.type_of()), Holder::Entity),
        })
    }
}

fn not_a_holder(of: Type) -> Halt {
    Fault::mistyped(&Value::Null(of), "OBJECT, GROUP or NAMESPACE")
}

pub(super) fn get_on_list(engine: &mut Engine, inputs: &[Input]) -> Result<Reply, Halt> {
    calling::on_pair(engine, inputs, get_or)
}

/// A null gives nil even with a default, and so does a variable that was set to nil.
#[inline(always)]
fn get_or(engine: &mut Engine, holder: Holder, name: Text, default: &Value) -> Result<Reply, Halt> {
    let name = engine.vm.symbol(&name)?;
    let entity = match holder {
        Holder::Namespace(namespace) => return engine.get_global_or(GlobalSlot { namespace, name }, default),
        Holder::Entity(entity) => entity,
        Holder::Other(of) => return Err(not_a_holder(of)),
    };
    let Some(variables) = engine.entities.variables(entity) else { return Ok(Reply::Nil) };
    let stored = variables.get(engine.here, name);
    engine.vm.observe(|vm| Observation::Variable {
        holder: entity.into(),
        name: vm.symbols.key(name).clone(),
        value: stored.unwrap_or(default).clone(),
    });
    if let Some(stored) = stored {
        if let (Some(journal), Value::Array(_)) = (&mut engine.journal, stored) {
            journal.shared_arrays.insert((entity, name));
        }
        return Ok(engine.vm.script.reply_with_copy(stored));
    }
    if variables.is_set_anywhere(name) {
        engine.watch_missed_variable(entity, name);
    }
    if default.is_nil() && engine.vm.globals.is_watched {
        engine.note_miss(Variable::OfEntity(entity, engine.here, name));
    }
    let takes_default =
        matches!(entity, EntityRef::Object(_)) || engine.vm.assumptions.has(Assumption::GroupHonoursDefault);
    Ok(if takes_default { engine.vm.script.reply_with_copy(default) } else { Reply::Nil })
}

pub(super) fn set_on_list(engine: &mut Engine, inputs: &[Input]) -> Result<Reply, Halt> {
    let publicity = match inputs.get(3).map(|input| engine.vm.input(input)) {
        Some(None) => return Ok(Reply::Declined),
        Some(Some(flag)) => Some(flag.duplicate()),
        None => None,
    };
    calling::on_pair(engine, inputs, |engine, holder, name, value| {
        let value = set(engine, holder, name, value, publicity.as_ref())?;
        Ok(engine.vm.reply(value))
    })
}

/// `publicity` is the third element, if there is one.
#[inline(always)]
fn set(
    engine: &mut Engine,
    holder: Holder,
    name: Text,
    value: &Value,
    publicity: Option<&Value>,
) -> Result<Value, Halt> {
    if matches!(holder, Holder::Namespace(_)) && publicity.is_some() {
        return Err(Fault::of_type("a namespace takes no public element"));
    }
    let is_public = publicity.map_or(Ok(false), bool::peek)?;
    let name = engine.vm.symbol(&name)?;
    let variable = match holder {
        Holder::Namespace(namespace) => Variable::Global(GlobalSlot { namespace, name }),
        Holder::Entity(entity) => Variable::OfEntity(entity, engine.here, name),
        Holder::Other(of) => return Err(not_a_holder(of)),
    };
    let assignment = Assignment { variable, value: value.duplicate(), is_public };
    if !engine.vm.globals.is_watched {
        engine.store(assignment)?;
    } else if engine.write_watched(assignment)? {
        return Ok(engine.vm.resume_with(Value::Nil));
    }
    Ok(Value::Nil)
}

impl Engine {
    #[inline(always)]
    fn get_global_or(&mut self, slot: GlobalSlot, default: &Value) -> Result<Reply, Halt> {
        match self.vm.globals.get(slot).filter(|_| !self.vm.is_observing()) {
            Some(value) if !value.is_nil() => Ok(self.vm.script.reply_with_copy(value)),
            Some(_) if !default.is_nil() => Ok(self.vm.script.reply_with_copy(default)),
            _ => self.read_global(slot, default).map(|value| self.vm.reply(value)),
        }
    }

    pub(super) fn read_global(&mut self, slot: GlobalSlot, default: &Value) -> Result<Value, Halt> {
        let stored = self.global(slot);
        if Engine::namespace_name(slot).is_none() {
            self.vm.observe_global(slot.name, stored.as_ref().ok().filter(|value| !value.is_nil()).unwrap_or(default));
        }
        if default.is_nil() && self.vm.globals.is_watched && matches!(stored, Ok(Value::Nil)) {
            self.note_miss(Variable::Global(slot));
        }
        stored.map(|value| if value.is_nil() { default.clone() } else { value })
    }

    #[inline]
    pub(in crate::engine) fn store(&mut self, assignment: Assignment) -> Result<(), Halt> {
        let Assignment { variable, value, is_public } = assignment;
        match variable {
            Variable::Global(slot) => self.vm.globals.assign(slot, value),
            Variable::OfEntity(entity, _, name) => self.write_variable(entity, name, value, is_public)?,
        }
        Ok(())
    }

    fn write_variable(&mut self, entity: EntityRef, name: Symbol, value: Value, is_public: bool) -> Result<(), Halt> {
        let Some(variables) = self.entities.variables(entity) else { return Ok(()) };
        if variables.has_at_least(self.here, VARIABLES_MAX) {
            return Err(Fault::budget(format!("one object has more than {VARIABLES_MAX} variables")));
        }
        if is_public {
            self.broadcast_variable(entity, name, &value)?;
        }
        if let Some(journal) = &mut self.journal {
            journal.note_variable(entity, name);
        }
        self.watch_written_variable(name, is_public);
        self.entities.set_variable(entity, self.here, name, value);
        Ok(())
    }
}
