//! The one set of objects and groups that all machines see.

mod arena;
mod grid;
mod group;
mod labels;
mod lifecycle;
mod object;
mod properties;
mod seats;
mod variables;
mod vector;

pub use group::{Group, Waypoint};
pub use labels::NewEntity;
pub use object::{Behaviour, Object, Order, Seat, Unit};
pub use properties::Properties;
pub use variables::Variables;
pub use vector::Vector;

use super::{Engine, Family, MachineId};
use crate::sqf::{Handle, Side, Symbol, Value};
use arena::Arena;
use grid::Grid;

/// Attachments that hang on each other deeper than this do not follow.
const ATTACHMENT_DEPTH_MAX: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EntityRef {
    Object(Handle),
    Group(Handle),
}

#[derive(Default)]
pub struct Entities {
    objects: Arena<Object>,
    groups: Arena<Group>,
    /// Holds the objects that sit in no vehicle. Building it pays only in a long match.
    grid: Option<Grid>,
    deleted: Vec<EntityRef>,
    objects_made: u64,
    pub labels: labels::Labels,
}

impl From<Handle> for EntityRef {
    fn from(object: Handle) -> EntityRef {
        EntityRef::Object(object)
    }
}

impl From<EntityRef> for Value {
    fn from(entity: EntityRef) -> Value {
        match entity {
            EntityRef::Object(handle) => Value::Object(handle),
            EntityRef::Group(handle) => Value::Group(handle),
        }
    }
}

impl EntityRef {
    pub fn of(value: &Value) -> Option<EntityRef> {
        match *value {
            Value::Object(handle) => Some(EntityRef::Object(handle)),
            Value::Group(handle) => Some(EntityRef::Group(handle)),
            _ => None,
        }
    }
}

impl Entities {
    pub(super) fn clear(&mut self) {
        self.objects.clear();
        self.groups.clear();
        self.grid = None;
        self.deleted.clear();
        self.objects_made = 0;
        self.labels = labels::Labels::default();
    }

    /// To be called while there is no object yet.
    pub fn index_by_place(&mut self) {
        debug_assert_eq!(self.objects.len(), 0);
        self.grid = Some(Grid::default());
    }

    /// `None` is null.
    #[inline]
    pub fn object(&self, handle: Handle) -> Option<&Object> {
        self.objects.get(handle)
    }

    #[inline]
    pub fn group(&self, handle: Handle) -> Option<&Group> {
        self.groups.get(handle)
    }

    /// For setting up a world. What scripts change goes through the engine, which notes it.
    pub fn object_mut(&mut self, handle: Handle) -> Option<&mut Object> {
        self.objects.get_mut(handle)
    }

    pub fn group_mut(&mut self, handle: Handle) -> Option<&mut Group> {
        self.groups.get_mut(handle)
    }

    #[inline]
    pub fn unit(&self, handle: Handle) -> Option<&Unit> {
        self.object(handle)?.unit.as_ref()
    }

    /// Those that are not deleted, in the order of their making.
    pub fn objects(&self) -> impl Iterator<Item = (Handle, &Object)> {
        self.objects.iter()
    }

    pub fn groups(&self) -> impl Iterator<Item = (Handle, &Group)> {
        self.groups.iter()
    }

    pub fn count(&self) -> usize {
        self.objects.len() + self.groups.len()
    }

    #[inline]
    pub fn is_null(&self, entity: EntityRef) -> bool {
        match entity {
            EntityRef::Object(handle) => self.object(handle).is_none(),
            EntityRef::Group(handle) => self.group(handle).is_none(),
        }
    }

    /// Whether it is null, or will be when the frame ends.
    pub fn is_gone(&self, entity: EntityRef) -> bool {
        match entity {
            EntityRef::Object(handle) => self.object(handle).is_none_or(|object| object.is_deleted),
            EntityRef::Group(handle) => self.group(handle).is_none_or(|group| group.is_deleted),
        }
    }

    pub fn label(&self, entity: EntityRef) -> Option<&str> {
        Some(match entity {
            EntityRef::Object(handle) => &self.object(handle)?.label,
            EntityRef::Group(handle) => &self.group(handle)?.label,
        })
    }

    pub fn properties(&self, entity: EntityRef) -> Option<&Properties> {
        Some(match entity {
            EntityRef::Object(handle) => &self.object(handle)?.properties,
            EntityRef::Group(handle) => &self.group(handle)?.properties,
        })
    }

    #[inline]
    pub fn variables(&self, entity: EntityRef) -> Option<&Variables> {
        Some(match entity {
            EntityRef::Object(handle) => &self.object(handle)?.variables,
            EntityRef::Group(handle) => &self.group(handle)?.variables,
        })
    }

    pub fn variables_mut(&mut self, entity: EntityRef) -> Option<&mut Variables> {
        Some(match entity {
            EntityRef::Object(handle) => &mut self.objects.get_mut(handle)?.variables,
            EntityRef::Group(handle) => &mut self.groups.get_mut(handle)?.variables,
        })
    }

    /// `None` is a variable that was never set.
    pub fn variable(&self, entity: EntityRef, machine: MachineId, name: Symbol) -> Option<&Value> {
        self.variables(entity)?.get(machine, name)
    }

    pub fn set_variable(&mut self, entity: EntityRef, machine: MachineId, name: Symbol, value: Value) {
        if let Some(variables) = self.variables_mut(entity) {
            variables.set(machine, name, value);
        }
    }

    /// All variables of all entities, as that machine sees them.
    pub(super) fn variables_on(&self, machine: MachineId) -> Vec<(EntityRef, Symbol, Value)> {
        let objects = self.objects().map(|(handle, object)| (EntityRef::Object(handle), &object.variables));
        let groups = self.groups().map(|(handle, group)| (EntityRef::Group(handle), &group.variables));
        let views = objects.chain(groups).map(|(entity, variables)| (entity, variables.on(machine)));
        views.flat_map(|(entity, view)| view.map(move |(name, value)| (entity, name, value.clone()))).collect()
    }

    /// A unit in a vehicle is where that is.
    #[inline]
    pub fn position(&self, handle: Handle) -> Option<Vector> {
        let object = self.object(handle)?;
        Some(object.vehicle().and_then(|vehicle| self.object(vehicle)).unwrap_or(object).position)
    }

    /// The object must sit in no vehicle. What is attached to it follows.
    pub fn move_to(&mut self, handle: Handle, to: Vector) {
        self.move_with_attachments(handle, to, 0);
    }

    fn move_with_attachments(&mut self, handle: Handle, to: Vector, depth: usize) {
        let Some(object) = self.objects.get_mut(handle).filter(|object| !object.is_deleted) else { return };
        let from = std::mem::replace(&mut object.position, to);
        if let Some(grid) = self.grid.as_mut().filter(|_| object.vehicle().is_none()) {
            grid.shift(handle, from, to);
        }
        if object.attachments.is_empty() || depth == ATTACHMENT_DEPTH_MAX {
            return;
        }
        let heading = object.properties.number("dir").unwrap_or(0.0);
        for attached in object.attachments.clone() {
            if let Some((_, offset)) = self.object(attached).and_then(|object| object.attached_to) {
                self.move_with_attachments(attached, to + offset.turned(heading), depth + 1);
            }
        }
    }

    /// `attachTo`, or with `None` `detach`.
    pub fn attach(&mut self, handle: Handle, to: Option<(Handle, Vector)>) {
        let Some(object) = self.objects.get_mut(handle) else { return };
        let left = std::mem::replace(&mut object.attached_to, to);
        if let Some(carrier) = left.and_then(|(carrier, _)| self.objects.get_mut(carrier)) {
            carrier.attachments.retain(|&attached| attached != handle);
        }
        if let Some((carrier_handle, _)) = to
            && let Some(carrier) = self.objects.get_mut(carrier_handle)
        {
            carrier.attachments.push(handle);
            let position = carrier.position;
            self.move_to(carrier_handle, position);
        }
    }

    /// The objects that sit in no vehicle and are within the radius, each with its distance, in the order of their making.
    pub fn near(&self, centre: Vector, radius_m: f32, is_wanted: impl Fn(&Object) -> bool) -> Vec<(Handle, f32)> {
        let within = |handle: Handle, object: &Object| {
            // Most of a map is far to the east or west, and so needs no square root.
            if (object.position.x - centre.x).abs() > radius_m + 1.0 || object.vehicle().is_some() {
                return None;
            }
            let distance = object.position.distance(centre);
            (distance <= radius_m && is_wanted(object)).then_some((handle, distance))
        };
        let Some(candidates) =
            self.grid.as_ref().and_then(|grid| grid.within(centre, radius_m, self.objects.len() / 4))
        else {
            return self.objects().filter_map(|(handle, object)| within(handle, object)).collect();
        };
        let mut found: Vec<_> =
            candidates.iter().copied().filter_map(|handle| within(handle, self.object(handle)?)).collect();
        found.sort_unstable_by_key(|(handle, _)| self.object(*handle).map(|object| object.serial));
        found
    }

    /// The group itself, a unit's, or that of a vehicle's first crew member.
    pub fn group_of(&self, entity: EntityRef) -> Option<Handle> {
        let group = match entity {
            EntityRef::Group(handle) => handle,
            EntityRef::Object(handle) => {
                let object = self.object(handle)?;
                object.unit.as_ref().or_else(|| self.unit(*object.crew.first()?))?.group
            }
        };
        self.group(group).map(|_| group)
    }

    /// `side`: the dead, captives and empty vehicles are civilian, and a vehicle follows its first living crew member.
    pub fn side(&self, handle: Handle) -> Side {
        let Some(object) = self.object(handle) else { return Side::Unknown };
        match &object.unit {
            _ if object.class.family == Family::Logic => Side::Logic,
            _ if !object.is_alive || matches!(object.properties.get("captive"), Some(Value::Bool(true))) => {
                Side::Civilian
            }
            Some(unit) => self.group(unit.group).map_or(Side::Civilian, |group| group.side),
            None => self.first_living(&object.crew).map_or(Side::Civilian, |unit| self.side(unit)),
        }
    }

    pub fn is_alive(&self, handle: Handle) -> bool {
        self.object(handle).is_some_and(|object| object.is_alive)
    }

    pub fn first_living(&self, units: &[Handle]) -> Option<Handle> {
        units.iter().copied().find(|&unit| self.is_alive(unit))
    }
}

impl Engine {
    /// `None` if it is null or deleted.
    pub fn object_mut(&mut self, handle: Handle) -> Option<&mut Object> {
        self.note_effect();
        let object = self.entities.objects.get_mut(handle).filter(|object| !object.is_deleted)?;
        if let Some(journal) = &mut self.journal {
            journal.note_entity(EntityRef::Object(handle));
        }
        Some(object)
    }

    pub fn unit_mut(&mut self, handle: Handle) -> Option<&mut Unit> {
        self.object_mut(handle)?.unit.as_mut()
    }

    pub fn group_mut(&mut self, handle: Handle) -> Option<&mut Group> {
        let group = self.entities.groups.get_mut(handle).filter(|group| !group.is_deleted)?;
        if let Some(journal) = &mut self.journal {
            journal.note_entity(EntityRef::Group(handle));
        }
        Some(group)
    }

    pub fn is_local(&self, handle: Handle) -> bool {
        self.entities.object(handle).is_some_and(|object| object.owner == self.here)
    }
}
