//! `getVariable` and `setVariable`.

use super::operand::{Array, Operand, Text, element};
use crate::engine::machine::Namespace;
use crate::engine::races::Assignment;
use crate::engine::{Engine, EntityRef, Variable};
use crate::sqf::{Assumption, Fault, GlobalSlot, Halt, Observation, Symbol, Value};

const VARIABLES_MAX: usize = 5_000;

commands! {
    Exact "missionNamespace" (e) => Value::Namespace(e.here.namespace(Namespace::Mission));
    Exact "uiNamespace" (e) => Value::Namespace(e.here.namespace(Namespace::Ui));
    Exact "parsingNamespace" (e) => Value::Namespace(e.here.namespace(Namespace::Parsing));
    // It starts empty, as on a new server.
    Approximate "profileNamespace" (e) => Value::Namespace(e.here.namespace(Namespace::Profile));

    Exact "getVariable" (e, holder: Value, request: Value) => match request {
        Value::Array(request) => get_or(e, holder, [element(&request, 0)?, element(&request, 1)?])?,
        name => get_or(e, holder, [name, Value::Nil])?,
    };
    Exact "setVariable" (e, holder: Value, arguments: Array) => {
        let pair: [Value; 2] = [element::<Text>(&arguments, 0)?.into(), element(&arguments, 1)?];
        if matches!(holder, Value::Namespace(_)) && arguments.len() > 2 {
            return Err(Fault::of_type("a namespace takes no public element"));
        }
        let is_public = arguments.len() > 2 && element(&arguments, 2)?;
        set(e, holder, pair, is_public)?
    };
}

fn not_a_holder(value: &Value) -> Halt {
    Fault::mistyped(value, "OBJECT, GROUP or NAMESPACE")
}

/// A null gives nil even with a default, and so does a variable that was set to nil.
pub(super) fn get_or(engine: &mut Engine, holder: Value, [name, default]: [Value; 2]) -> Result<Value, Halt> {
    let name = engine.vm.symbol(&*Text::read(name)?)?;
    let entity = match holder {
        Value::Namespace(namespace) => return engine.read_global(GlobalSlot { namespace, name }, default),
        _ => EntityRef::of(&holder).ok_or_else(|| not_a_holder(&holder))?,
    };
    let Some(variables) = engine.entities.variables(entity) else { return Ok(Value::Nil) };
    let stored = variables.get(engine.here, name).map(Value::duplicate);
    engine.vm.observe(|vm| Observation::Variable {
        holder: entity.into(),
        name: vm.symbols.key(name).clone(),
        value: stored.as_ref().unwrap_or(&default).clone(),
    });
    if let (Some(journal), Some(Value::Array(_))) = (&mut engine.journal, &stored) {
        journal.shared_arrays.insert((entity, name));
    }
    if stored.is_none() {
        engine.watch_missed_variable(entity, name);
        if default.is_nil() && engine.vm.globals.is_watched {
            engine.note_miss(Variable::OfEntity(entity, engine.here, name));
        }
    }
    let takes_default =
        matches!(entity, EntityRef::Object(_)) || engine.vm.assumptions.has(Assumption::GroupHonoursDefault);
    Ok(match stored {
        Some(value) => value,
        None if takes_default => default,
        None => Value::Nil,
    })
}

pub(super) fn set_on_this_machine(engine: &mut Engine, holder: Value, pair: [Value; 2]) -> Result<Value, Halt> {
    set(engine, holder, pair, false)
}

fn set(engine: &mut Engine, holder: Value, [name, value]: [Value; 2], is_public: bool) -> Result<Value, Halt> {
    let name = engine.vm.symbol(&*Text::read(name)?)?;
    let variable = match holder {
        Value::Namespace(namespace) => Variable::Global(GlobalSlot { namespace, name }),
        _ => Variable::OfEntity(EntityRef::of(&holder).ok_or_else(|| not_a_holder(&holder))?, engine.here, name),
    };
    let assignment = Assignment { variable, value, is_public };
    if !engine.vm.globals.is_watched {
        engine.store(assignment)?;
    } else if engine.write_watched(assignment)? {
        return Ok(engine.vm.resume_with(Value::Nil));
    }
    Ok(Value::Nil)
}

impl Engine {
    #[inline]
    pub(super) fn read_global(&mut self, slot: GlobalSlot, default: Value) -> Result<Value, Halt> {
        let stored = self.global(slot);
        if self.vm.is_observing() && Engine::namespace_name(slot).is_none() {
            self.vm.observe_global(slot.name, stored.as_ref().ok().filter(|value| !value.is_nil()).unwrap_or(&default));
        }
        if default.is_nil() && self.vm.globals.is_watched && matches!(stored, Ok(Value::Nil)) {
            self.note_miss(Variable::Global(slot));
        }
        stored.map(|value| if value.is_nil() { default } else { value })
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
        if variables.count(self.here) >= VARIABLES_MAX {
            return Err(Fault::budget(format!("one object has more than {VARIABLES_MAX} variables")));
        }
        if is_public {
            self.broadcast_variable(entity, name, &value)?;
        }
        if let Some(journal) = &mut self.journal {
            journal.note_variable(entity, name);
        }
        self.watch_written_variable(name);
        self.entities.set_variable(entity, self.here, name, value);
        Ok(())
    }
}
