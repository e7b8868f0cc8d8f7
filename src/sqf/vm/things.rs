//! Objects and groups as scripts hold them, and the way between script values and the world's.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::value::Handle;
use super::{Fault, Halt, Value, Vm};
use crate::wasp::world::{self, Assumption, Bunker, CampId, GroupId, Name, Object, Side, World};

/// As deep as a replay can write.
pub const NESTING_MAX: usize = 56;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Thing {
    Entity(Name),
    Logic(Side),
    Bunker(CampId),
}

#[derive(Default)]
pub struct Things {
    handed_out: IndexSet<Thing, FixedState>,
    /// What has been deleted but is not null until the next frame, in the world that still had it.
    lingering: Vec<(Name, World)>,
    pub frame: u32,
}

impl Things {
    pub fn clear(&mut self) {
        self.handed_out.clear();
        self.lingering.clear();
        self.frame = 0;
    }

    pub fn next_frame(&mut self) {
        self.lingering.clear();
        self.frame += 1;
    }
}

impl Thing {
    pub fn name(self) -> Name {
        match self {
            Thing::Entity(name) => name,
            Thing::Logic(side) => side.logic(),
            Thing::Bunker(camp) => Name::cut(&format!("bunker of {camp}")),
        }
    }
}

impl Vm {
    fn handle(&mut self, thing: Thing) -> Handle {
        Handle(self.things.handed_out.insert_full(thing).0 as u32 + 1)
    }

    pub fn thing_value(&mut self, thing: Thing) -> Value {
        Value::Object(self.handle(thing))
    }

    /// A side that the world does not list has a logic too, with nothing on it.
    pub fn logic_value(&mut self, side: Side) -> Value {
        self.thing_value(Thing::Logic(side))
    }

    pub fn object_value(&mut self, name: Option<impl Into<Name>>) -> Value {
        Value::Object(name.map_or(Handle::NULL, |name| self.handle(Thing::Entity(name.into()))))
    }

    pub fn group_value(&mut self, group: Option<GroupId>) -> Value {
        Value::Group(group.map_or(Handle::NULL, |group| self.handle(Thing::Entity(group.0))))
    }

    /// Makes `towns` the list of towns and each id a global, as names given in the editor are.
    pub fn name_entities(&mut self) -> Result<(), Halt> {
        let towns = self.objects_value(|world| world.towns().map(|town| town.id.0).collect())?;
        self.provide("towns", towns);
        for name in self.world.names().collect::<Vec<Name>>() {
            let entity = self.import(&name.into());
            self.provide(name.as_str(), entity);
        }
        Ok(())
    }

    /// Whatever the world lists.
    pub fn objects_value(&mut self, list: impl FnOnce(&World) -> Vec<Name>) -> Result<Value, Halt> {
        let names = list(&self.world);
        self.make_room(names.len())?;
        Ok(Value::array(names.into_iter().map(|name| self.object_value(Some(name)))))
    }

    /// The world in which the entity can still be read, unless it is null.
    fn home_of(&self, name: Name) -> Option<&World> {
        let lingering = || self.things.lingering.iter().find(|(gone, _)| *gone == name).map(|(_, world)| world);
        Some(&self.world).filter(|world| world.exists(name)).or_else(lingering)
    }

    /// `None` is null.
    pub fn thing(&self, handle: Handle) -> Option<Thing> {
        let thing = *self.things.handed_out.get_index((handle.0 as usize).checked_sub(1)?)?;
        match thing {
            Thing::Entity(name) => self.home_of(name).map(|_| thing),
            Thing::Logic(_) => Some(thing),
            Thing::Bunker(camp) => {
                self.world.camp(camp).filter(|camp| matches!(camp.bunker, Bunker::Alive | Bunker::Dead)).map(|_| thing)
            }
        }
    }

    pub fn entity(&self, handle: Handle) -> Option<(&World, Name)> {
        let &Thing::Entity(name) = self.things.handed_out.get_index((handle.0 as usize).checked_sub(1)?)? else {
            return None;
        };
        Some((self.home_of(name)?, name))
    }

    pub fn object(&self, handle: Handle) -> Option<(&World, Object<'_>)> {
        let &Thing::Entity(name) = self.things.handed_out.get_index((handle.0 as usize).checked_sub(1)?)? else {
            return None;
        };
        self.world.object(name).map(|object| (&self.world, object)).or_else(|| {
            let world = self.home_of(name)?;
            Some((world, world.object(name)?))
        })
    }

    /// Runs a deletion, and lets what went linger if the engine's timing says so.
    pub fn delete(&mut self, name: Name, delete: impl FnOnce(&mut World) -> bool) -> Result<(), Halt> {
        let is_group = self.world.group(GroupId(name)).is_some();
        let lingers = if is_group {
            self.engine.has(Assumption::DeletionsWait)
        } else {
            !self.engine.has(Assumption::DeletionsAtOnce)
        };
        self.spend(self.world.entity_count())?;
        let before = lingers.then(|| self.world.clone());
        if delete(&mut self.world) {
            self.things.lingering.extend(before.map(|world| (name, world)));
        }
        Ok(())
    }

    pub fn import(&mut self, value: &world::Value) -> Value {
        match value {
            world::Value::Nil => Value::Nil,
            world::Value::Bool(flag) => (*flag).into(),
            world::Value::Number(number) => (*number).into(),
            world::Value::Text(text) => text.as_str().into(),
            world::Value::List(items) => Value::array(items.iter().map(|item| self.import(item))),
            world::Value::Side(side) => (*side).into(),
            world::Value::Null => Value::Object(Handle::NULL),
            &world::Value::Ref(name) if self.world.group(GroupId(name)).is_some() => {
                self.group_value(Some(GroupId(name)))
            }
            &world::Value::Ref(name) => match Side::of_logic(name).filter(|_| !self.world.exists(name)) {
                Some(side) => self.thing_value(Thing::Logic(side)),
                None => self.object_value(Some(name)),
            },
        }
    }

    /// What the world cannot hold is given as text. Code is opaque, since its text says nothing of what it does.
    pub fn export(&mut self, value: &Value) -> Result<world::Value, Halt> {
        self.export_at(value, 0)
    }

    fn export_at(&mut self, value: &Value, depth: usize) -> Result<world::Value, Halt> {
        Ok(match value {
            Value::Nil => world::Value::Nil,
            Value::Bool(flag) => (*flag).into(),
            Value::Number(number) => (*number).into(),
            &Value::Side(Some(side)) => side.into(),
            Value::Array(array) => {
                let depth = self.descend(depth, array.len())?;
                world::Value::List(
                    array.items().iter().map(|item| self.export_at(item, depth)).collect::<Result<_, _>>()?,
                )
            }
            Value::Object(handle) | Value::Group(handle) => {
                let is_there = |thing: &Thing| !matches!(*thing, Thing::Entity(name) if !self.world.exists(name));
                world::Value::or_null(self.thing(*handle).filter(is_there).map(Thing::name))
            }
            Value::Code(_) => "{code}".into(),
            other => self.bare_text(other)?.as_str().into(),
        })
    }

    /// Pays for one more level of an array.
    pub fn descend(&mut self, depth: usize, elements: usize) -> Result<usize, Halt> {
        if depth == NESTING_MAX {
            return Err(Fault::budget(format!("arrays nest deeper than {NESTING_MAX}")));
        }
        self.make_room(elements).map(|()| depth + 1)
    }

    /// Unary `+`.
    pub fn deep_copy(&mut self, value: &Value) -> Result<Value, Halt> {
        self.copy_at(value, 0)
    }

    fn copy_at(&mut self, value: &Value, depth: usize) -> Result<Value, Halt> {
        let Value::Array(array) = value else { return Ok(value.clone()) };
        let depth = self.descend(depth, array.len())?;
        let quickly =
            |item: &Value| if let Value::Number(number) = *item { Value::Number(number) } else { item.clone() };
        let mut copy: Vec<Value> = array.items().iter().map(quickly).collect();
        for item in copy.iter_mut().filter(|item| matches!(item, Value::Array(_))) {
            *item = self.copy_at(item, depth)?;
        }
        Ok(super::value::Array::new(copy).into())
    }
}
