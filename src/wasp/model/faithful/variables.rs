//! The ways in which the mission reads a group's variables.

use super::{Script, Step};
use crate::wasp::model::{ErrorKind, Quirk, flags};
use crate::wasp::world::{Assumption, Group, GroupId, Machine, Value};

impl Script {
    /// `getVariable` with one argument, on the server.
    #[inline]
    pub fn stored(&self, group: GroupId, name: &str) -> Option<&Value> {
        self.world().group(group)?.vars.get(name)
    }

    pub fn group_get_bool(&self, group: Option<GroupId>, on: Machine, name: &str, default: &Value) -> Option<Value> {
        let stored = group.and_then(|group| self.world().group(group)?.vars_on(on).get(name));
        Some(stored.unwrap_or(default).clone())
    }

    /// `getVariable` with a default. Even where a group honours that, a null group and a variable
    /// that was set to nil give nil.
    pub fn raw_read(&self, group: Option<GroupId>, on: Machine, name: &str, default: &Value) -> Option<Value> {
        match group.and_then(|group| self.world().group(group)).map(|group| group.vars_on(on).stored(name)) {
            Some(Some(value)) if !value.is_nil() => Some(value.clone()),
            Some(None) if self.engine.has(Assumption::GroupHonoursDefault) => Some(default.clone()),
            _ => (!self.quirk(Quirk::RawGroupDefault)).then(|| default.clone()),
        }
    }

    /// A value that a command needs as one type. `None` means that it is to be read as unset.
    pub fn typed<'v, T>(&self, value: &'v Value, as_type: impl Fn(&'v Value) -> Option<T>) -> Step<Option<T>> {
        match as_type(value) {
            None if self.quirk(Quirk::MistypedFlagStopsReader) => Err(ErrorKind::Type),
            typed => Ok(typed),
        }
    }

    /// GroupGetBool as a condition.
    #[inline]
    pub fn flag(&self, group: GroupId, name: &str) -> Step<bool> {
        self.world().group(group).map_or(Ok(false), |group| self.flag_of(group, name))
    }

    #[inline(always)]
    pub fn flag_of(&self, group: &Group, name: &str) -> Step<bool> {
        Ok(group.vars.get(name).map_or(Ok(None), |value| self.typed(value, Value::as_bool))? == Some(true))
    }

    #[inline]
    pub fn number(&self, group: GroupId, name: &str) -> Step<Option<f32>> {
        self.stored(group, name).map_or(Ok(None), |value| self.typed(value, Value::as_number))
    }

    #[inline(always)]
    pub fn is_commanded(&self, group: &Group) -> Step<bool> {
        Ok(self.flag_of(group, flags::DRIVEN)? || self.flag_of(group, flags::FOUNDED)?)
    }

    /// A raw read on the server, needed as one type.
    pub fn raw<T: Clone + Into<Value>>(
        &self,
        group: GroupId,
        name: &str,
        default: T,
        as_type: impl Fn(&Value) -> Option<T>,
    ) -> Step<Option<T>> {
        match self.raw_read(Some(group), Machine::Server, name, &default.clone().into()) {
            Some(value) => Ok(self.typed(&value, as_type)?.or(Some(default))),
            None => Ok(None),
        }
    }

    /// A raw read as the condition of an `if`.
    pub fn raw_condition(&self, group: GroupId, name: &str) -> Step<Option<bool>> {
        let flag = self.raw(group, name, false, Value::as_bool)?;
        if flag.is_none() {
            self.pass_nil()?;
        }
        Ok(flag)
    }

    /// A raw read in the block of a lazy `and`, where nil is an error.
    pub fn raw_in_block(&self, group: GroupId, name: &str) -> Step<bool> {
        self.raw(group, name, false, Value::as_bool)?.ok_or(ErrorKind::Type)
    }

    /// One above the first element of the last order. Only a raw read ever leaves an order without
    /// a number, and from then on every later order lacks one too.
    pub fn number_after(&self, order: Option<&Value>) -> Step<Option<f32>> {
        let Some(order) = order.map_or(Ok(None), |order| self.typed(order, Value::as_list))? else {
            return Ok(Some(0.0));
        };
        match order.first().filter(|number| !number.is_nil()) {
            Some(number) => Ok(Some(self.typed(number, Value::as_number)?.map_or(0.0, |number| number + 1.0))),
            None if self.quirk(Quirk::RawGroupDefault) => self.pass_nil().map(|()| None),
            None => Ok(Some(0.0)),
        }
    }

    /// Puts a local into an array, which logs an error if it is nil.
    pub fn element(&self, local: Option<impl Into<Value>>) -> Value {
        if local.is_none() {
            self.log_error(ErrorKind::Undefined);
        }
        local.into()
    }
}
