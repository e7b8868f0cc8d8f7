//! Plain state that one command sets and another may read, such as fuel or the colour of a marker.

use smol_str::SmolStr;

use crate::engine::{Engine, EntityRef};
use crate::sqf::{Fault, Halt, Handle, Observation, Value};

const PROPERTIES_MAX: usize = 500;

#[derive(Clone)]
struct Property {
    /// In lower case.
    name: SmolStr,
    value: Value,
    /// A script set it, and not whoever built the world.
    was_set: bool,
}

#[derive(Clone, Default)]
pub struct Properties {
    /// The [`name_bit`] of each that has been set. Most that are asked for have not, and this spares the search.
    names: u64,
    list: Vec<Property>,
}

#[inline(always)]
fn name_bit(name: &str) -> u64 {
    let last = name.bytes().next_back().unwrap_or(0);
    1 << ((name.len() * 11 + usize::from(last)) % 64)
}

impl Properties {
    #[inline]
    pub fn get(&self, name: &str) -> Option<&Value> {
        if self.names & name_bit(name) == 0 {
            return None;
        }
        self.list.iter().find(|property| property.name == name).map(|property| &property.value)
    }

    pub fn number(&self, name: &str) -> Option<f32> {
        if let Value::Number(number) = self.get(name)? { Some(*number) } else { None }
    }

    /// Whether it is this text, in any case.
    #[inline]
    pub fn is(&self, name: &str, wanted: &str) -> bool {
        matches!(self.get(name), Some(Value::Text(text)) if text.eq_ignore_ascii_case(wanted))
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.put(name, value, true);
    }

    /// Sets it as part of the world, and not as something that a script did.
    pub fn provide(&mut self, name: &str, value: Value) {
        self.put(name, value, false);
    }

    fn put(&mut self, name: &str, value: Value, was_set: bool) {
        self.names |= name_bit(name);
        match self.list.iter_mut().find(|property| property.name == name) {
            Some(property) => {
                property.value = value;
                property.was_set = was_set;
            }
            None => self.list.push(Property { name: name.into(), value, was_set }),
        }
    }

    /// Those that scripts have set.
    pub fn changes(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.list.iter().filter(|property| property.was_set).map(|property| (property.name.as_str(), &property.value))
    }

    /// Those that scripts have set, as pairs in the order of their names.
    pub fn changes_as_value(&self) -> Value {
        let mut changes: Vec<_> = self.changes().collect();
        changes.sort_by_key(|(name, _)| *name);
        Value::array(changes.into_iter().map(|(name, value)| Value::array([name.into(), value.clone()])))
    }

    pub fn unset(&mut self, name: &str) {
        self.list.retain(|property| property.name != name);
    }

    /// A value of another type than the default counts as none.
    fn get_or(&self, name: &str, default: Value) -> Value {
        self.get(name).filter(|value| value.type_of() == default.type_of()).cloned().unwrap_or(default)
    }

    fn check_room(&self, name: &str) -> Result<(), Halt> {
        if self.list.len() >= PROPERTIES_MAX || name.len() > 1024 {
            return Err(Fault::budget(format!("one thing has more than {PROPERTIES_MAX} settings")));
        }
        Ok(())
    }
}

impl Engine {
    /// An array is the script's own copy.
    pub(in crate::engine) fn read_property(
        &mut self,
        entity: impl Into<EntityRef>,
        name: &str,
        default: impl Into<Value>,
    ) -> Result<Value, Halt> {
        let entity = entity.into();
        let Some(properties) = self.entities.properties(entity) else { return Ok(default.into()) };
        let value = properties.get_or(name, default.into());
        self.vm.observe(|_| Observation::Property { holder: entity.into(), name: name.into(), value: value.clone() });
        self.vm.deep_copy(&value)
    }

    pub(in crate::engine) fn read_number(&mut self, object: Handle, name: &str, default: f32) -> Result<f32, Halt> {
        let value = self.read_property(object, name, default)?;
        Ok(if let Value::Number(number) = value { number } else { default })
    }

    pub(in crate::engine) fn set_property(
        &mut self,
        entity: impl Into<EntityRef>,
        name: &str,
        value: impl Into<Value>,
    ) -> Result<(), Halt> {
        let value = self.vm.deep_copy(&value.into())?;
        let entity = entity.into();
        self.tape_change(entity, name, || Some(value.clone()));
        let properties = match entity {
            EntityRef::Object(handle) => self.object_mut(handle).map(|object| &mut object.properties),
            EntityRef::Group(handle) => self.group_mut(handle).map(|group| &mut group.properties),
        };
        let Some(properties) = properties else { return Ok(()) };
        properties.check_room(name)?;
        properties.set(name, value);
        Ok(())
    }

    pub(in crate::engine) fn read_environment(&mut self, name: &str, default: impl Into<Value>) -> Result<Value, Halt> {
        let value = self.environment.get_or(name, default.into());
        self.vm.observe(|_| Observation::Property { holder: Value::Nil, name: name.into(), value: value.clone() });
        self.vm.deep_copy(&value)
    }

    pub(in crate::engine) fn environment_number(&mut self, name: &str, default: f32) -> Result<f32, Halt> {
        let value = self.read_environment(name, default)?;
        Ok(if let Value::Number(number) = value { number } else { default })
    }

    pub(in crate::engine) fn set_environment(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Halt> {
        let value = self.vm.deep_copy(&value.into())?;
        self.environment.check_room(name)?;
        self.environment.set(name, value);
        if let Some(journal) = &mut self.journal {
            journal.has_new_environment = true;
        }
        Ok(())
    }
}
