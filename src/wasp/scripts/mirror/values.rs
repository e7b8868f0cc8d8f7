//! The way between the world's values and the engine's.

use super::{Mirror, Thing};
use crate::engine::{EntityRef, Vector};
use crate::sqf::{self, Halt, Handle, Value};
use crate::wasp::world::{self, Name, Pos, Side};

const SIDES: [(Side, sqf::Side); 6] = [
    (Side::West, sqf::Side::West),
    (Side::East, sqf::Side::East),
    (Side::Resistance, sqf::Side::Resistance),
    (Side::Civilian, sqf::Side::Civilian),
    (Side::Logic, sqf::Side::Logic),
    (Side::Enemy, sqf::Side::Enemy),
];

impl From<Side> for sqf::Side {
    fn from(side: Side) -> sqf::Side {
        SIDES[side as usize].1
    }
}

impl From<Side> for Value {
    fn from(side: Side) -> Value {
        Value::Side(side.into())
    }
}

pub fn world_side(side: sqf::Side) -> Option<Side> {
    SIDES.iter().find(|(_, own)| *own == side).map(|(side, _)| *side)
}

impl From<Pos> for Vector {
    fn from(pos: Pos) -> Vector {
        Vector::new(pos.x, pos.y, pos.z)
    }
}

impl From<Vector> for Pos {
    fn from(vector: Vector) -> Pos {
        Pos { x: vector.x, y: vector.y, z: vector.z }
    }
}

/// With a null for each entity.
pub fn plain_value(value: &world::Value) -> Value {
    match value {
        world::Value::Nil => Value::Nil,
        world::Value::Bool(flag) => (*flag).into(),
        world::Value::Number(number) => (*number).into(),
        world::Value::Text(text) => text.as_str().into(),
        world::Value::List(items) => Value::array(items.iter().map(plain_value)),
        world::Value::Side(side) => (*side).into(),
        world::Value::Null | world::Value::Ref(_) => Value::NULL_OBJECT,
    }
}

impl Mirror {
    /// Null unless the world has such an object.
    pub fn object(&self, name: Name) -> Handle {
        self.handle(Thing::Entity(name))
    }

    /// A side that the world does not list has a logic too, with nothing on it.
    pub fn logic(&self, side: Side) -> Value {
        Value::Object(self.handle(Thing::Logic(side)))
    }

    pub(super) fn handle(&self, thing: Thing) -> Handle {
        match self.entities.get(&thing) {
            Some(EntityRef::Object(handle) | EntityRef::Group(handle)) => *handle,
            None => Handle::NULL,
        }
    }

    /// Even if it has been deleted in this run. `None` for what is no part of the world.
    pub fn thing(&self, entity: EntityRef) -> Option<Thing> {
        self.things.get(&entity).copied().or_else(|| {
            let is_listed = match entity {
                EntityRef::Object(handle) => self.engine.entities.object(handle).is_none_or(|object| object.is_listed),
                EntityRef::Group(_) => true,
            };
            Some(Thing::Entity(Name::cut(self.label(entity).filter(|_| is_listed)?)))
        })
    }

    pub(super) fn label(&self, entity: EntityRef) -> Option<&str> {
        let deleted = || Some(self.engine.journal.as_ref()?.labels.get(&entity)?.as_str());
        self.engine.entities.label(entity).or_else(deleted)
    }

    pub fn import(&self, value: &world::Value) -> Value {
        match value {
            world::Value::List(items) => Value::array(items.iter().map(|item| self.import(item))),
            &world::Value::Ref(name) => match self.entities.get(&Thing::Entity(name)) {
                Some(&entity) => entity.into(),
                None => Side::of_logic(name).map_or(Value::NULL_OBJECT, |side| self.logic(side)),
            },
            plain => plain_value(plain),
        }
    }

    /// What the world cannot hold is given as text. Code is opaque here, and is told apart among the side effects.
    pub fn export(&mut self, value: &Value) -> Result<world::Value, Halt> {
        self.export_at(value, 0)
    }

    fn export_at(&mut self, value: &Value, depth: usize) -> Result<world::Value, Halt> {
        if let Some(entity) = EntityRef::of(value) {
            return Ok(match (self.engine.entities.is_gone(entity), self.thing(entity)) {
                (true, _) => world::Value::Null,
                (false, Some(thing)) => thing.name().into(),
                (false, None) => self.label(entity).unwrap_or_default().into(),
            });
        }
        Ok(match value {
            Value::Nil => world::Value::Nil,
            Value::Bool(flag) => (*flag).into(),
            Value::Number(number) => (*number).into(),
            Value::Text(text) => self.engine.vm.make_room_for_text(text.len()).map(|()| (&***text).into())?,
            &Value::Side(side) => world_side(side).map_or_else(|| side.to_string().as_str().into(), world::Value::Side),
            Value::Array(array) => {
                let depth = self.engine.vm.descend(depth, array.len())?;
                let items: Result<_, Halt> = array.items().iter().map(|item| self.export_at(item, depth)).collect();
                world::Value::List(items?)
            }
            Value::Code(..) => "{code}".into(),
            other => self.engine.bare_text(other)?.as_str().into(),
        })
    }
}
