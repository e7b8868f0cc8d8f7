//! Making and deleting entities, and moving units between groups.

use std::rc::Rc;

use super::{Entities, EntityRef, Group, NewEntity, Object, Unit, Vector};
use crate::engine::{Class, Engine, EventKind, Family, MachineId};
use crate::sqf::{Assumption, Fault, Halt, Handle, Side, Site, Value};

/// Groups a side, empty ones included. `createGroup` fails beyond it.
const GROUP_CAP: usize = 144;
const ENTITIES_MAX: usize = 20_000;
const CALLERS_KEPT: usize = 3;

impl Entities {
    pub fn add_group(&mut self, group: Group) -> Handle {
        self.groups.insert(group)
    }

    /// A unit becomes its group's last member.
    pub fn add_object(&mut self, mut object: Object) -> Handle {
        self.objects_made += 1;
        object.serial = self.objects_made;
        let position = object.position;
        let group = object.unit.map(|unit| unit.group);
        let handle = self.objects.insert(object);
        if let Some(grid) = &mut self.grid {
            grid.insert(handle, position);
        }
        if let Some(group) = group.and_then(|group| self.groups.get_mut(group)) {
            group.units.push(handle);
        }
        handle
    }

    /// The frame has ended, so what was deleted in it turns null.
    pub fn forget_deleted(&mut self) {
        while let Some(entity) = self.deleted.pop() {
            self.forget(entity);
        }
    }

    fn forget(&mut self, entity: EntityRef) {
        match entity {
            EntityRef::Object(handle) => drop(self.objects.remove(handle)),
            EntityRef::Group(handle) => drop(self.groups.remove(handle)),
        }
    }
}

impl Engine {
    fn make_room_for_entity(&mut self) -> Result<(), Halt> {
        if self.entities.count() >= ENTITIES_MAX {
            return Err(Fault::budget(format!("the world has more than {ENTITIES_MAX} entities")));
        }
        self.vm.spend(200)
    }

    fn current_sites(&self) -> Vec<Site> {
        self.vm.script.call_sites().filter(Site::is_in_file).take(CALLERS_KEPT).collect()
    }

    /// `createGroup`. Null at the cap.
    pub fn create_group(&mut self, side: Side) -> Result<Handle, Halt> {
        self.make_room_for_entity()?;
        if side != Side::Logic && self.entities.groups().filter(|(_, group)| group.side == side).count() >= GROUP_CAP {
            return Ok(Handle::NULL);
        }
        let mut group = Group::new(self.entities.new_label(NewEntity::Group(side)), side, self.here);
        group.made_at = self.current_sites();
        let handle = self.entities.add_group(group);
        self.group_mut(handle);
        self.tape_change(EntityRef::Group(handle), "is made", || None);
        Ok(handle)
    }

    pub fn create_vehicle(&mut self, class: Rc<Class>, position: Vector) -> Result<Handle, Halt> {
        let object = Object::new(self.entities.new_label(NewEntity::Vehicle), class, position, self.here);
        self.create_object(object)
    }

    /// Null if the group is.
    pub fn create_unit(&mut self, group: Handle, class: Rc<Class>, position: Vector) -> Result<Handle, Halt> {
        let Some(owner) = self.take_in_member(group, self.here) else { return Ok(Handle::NULL) };
        let is_logic = self.entities.group(group).is_some_and(|group| group.side == Side::Logic);
        // Whatever its class, only men and logics can be in a group.
        let class = match class.family {
            Family::Unknown => self.kind_class(&class.name, if is_logic { "Logic" } else { "CAManBase" }),
            _ => class,
        };
        let mut object = Object::new(self.entities.new_label(NewEntity::Unit(group)), class, position, owner);
        object.unit = Some(Unit::in_group(group));
        self.create_object(object)
    }

    fn create_object(&mut self, mut object: Object) -> Result<Handle, Halt> {
        self.make_room_for_entity()?;
        object.made_at = self.current_sites();
        let class = object.class.name.clone();
        let handle = self.entities.add_object(object);
        self.object_mut(handle);
        self.record(EventKind::Setting, "is made as", || {
            [Some(Value::Object(handle)), Some(class.to_ascii_lowercase().into())]
        })?;
        Ok(handle)
    }

    /// An empty group moves to the machine of its first member. Gives the group's owner, unless it is null.
    fn take_in_member(&mut self, group: Handle, owner: MachineId) -> Option<MachineId> {
        let group = self.entities.groups.get_mut(group).filter(|group| !group.is_deleted)?;
        if group.units.is_empty() {
            group.owner = owner;
        }
        Some(group.owner)
    }

    /// `deleteGroup`: only an empty group goes, and only on its own machine.
    pub fn delete_group(&mut self, handle: Handle) {
        self.watch_group_deletion(handle);
        let works_anywhere = self.vm.assumptions.has(Assumption::DeleteWorksAnywhere);
        let can_go = |group: &Group| group.units.is_empty() && (group.owner == self.here || works_anywhere);
        if self.entities.group(handle).is_some_and(can_go) {
            self.remove_group(handle, self.vm.assumptions.has(Assumption::DeletionsWait));
        }
    }

    pub fn remove_group(&mut self, handle: Handle, lingers: bool) {
        let Some(group) = self.group_mut(handle) else { return };
        group.is_deleted = true;
        self.entities.groups.unlist(handle);
        self.discard(EntityRef::Group(handle), lingers);
    }

    /// `deleteVehicle`, which never deletes a player.
    pub fn delete_object(&mut self, handle: Handle) -> Result<(), Halt> {
        let needs_locality = self.vm.assumptions.has(Assumption::DeleteNeedsLocality);
        let can_go = |object: &Object| !object.is_player() && (object.owner == self.here || !needs_locality);
        if self.entities.object(handle).is_some_and(can_go) {
            self.vm.spend(self.entities.count() / 16)?;
            self.remove_object(handle);
        }
        Ok(())
    }

    /// Whoever is aboard is left standing where it was.
    pub fn remove_object(&mut self, handle: Handle) {
        let Some(object) = self.object_mut(handle) else { return };
        let crew = object.crew.clone();
        let attachments = object.attachments.clone();
        for unit in crew.into_iter().chain([handle]) {
            self.leave_seat(unit);
        }
        for attached in attachments.into_iter().chain([handle]) {
            self.entities.attach(attached, None);
        }
        self.leave_group(handle);
        let Some(object) = self.entities.objects.get_mut(handle) else { return };
        object.is_deleted = true;
        if let Some(grid) = &mut self.entities.grid {
            grid.remove(handle, object.position);
        }
        self.entities.objects.unlist(handle);
        self.discard(EntityRef::Object(handle), !self.vm.assumptions.has(Assumption::DeletionsAtOnce));
    }

    fn discard(&mut self, entity: EntityRef, lingers: bool) {
        self.tape_change(entity, "is deleted", || None);
        if let Some((journal, label)) = self.journal.as_mut().zip(self.entities.label(entity)) {
            journal.labels.insert(entity, label.into());
        }
        if lingers { self.entities.deleted.push(entity) } else { self.entities.forget(entity) }
    }

    /// Strikes the unit off its group's list.
    pub(in crate::engine) fn leave_group(&mut self, unit: Handle) {
        let group = self.entities.unit(unit).and_then(|unit| self.entities.group(unit.group).map(|_| unit.group));
        if let Some(group) = group.and_then(|group| self.entities.groups.get_mut(group)) {
            group.units.retain(|&member| member != unit);
        }
    }

    /// `join`. Joining a null group puts the unit into a new one, if its side has room.
    pub fn join(&mut self, handle: Handle, group: Handle) -> Result<(), Halt> {
        let Some(object) = self.entities.object(handle).filter(|object| !object.is_deleted) else { return Ok(()) };
        let Some(left) = object.unit.map(|unit| unit.group) else { return Ok(()) };
        let unit_owner = object.owner;
        let group = match self.entities.group(left) {
            Some(own) if self.entities.is_gone(EntityRef::Group(group)) => self.create_group(own.side)?,
            _ => group,
        };
        let Some(group_owner) = self.take_in_member(group, unit_owner).filter(|_| group != left) else { return Ok(()) };
        self.tape_change(handle, "joins", || Some(Value::Group(group)));
        self.leave_group(handle);
        if let Some(object) = self.object_mut(handle) {
            object.owner = if object.is_player() { unit_owner } else { group_owner };
            object.unit = object.unit.map(|unit| Unit { group, ..unit });
        }
        if let Some(group) = self.entities.groups.get_mut(group) {
            group.units.push(handle);
        }
        let is_emptied = self.entities.group(left).is_some_and(|group| group.units.is_empty());
        if is_emptied && self.vm.assumptions.has(Assumption::JoinDeletesGroup) {
            self.remove_group(left, false);
        }
        Ok(())
    }

    /// Moves a group to another machine, with its units and the vehicles that they drive. Players stay.
    pub fn set_group_owner(&mut self, handle: Handle, owner: MachineId) {
        let Some(group) = self.group_mut(handle) else { return };
        group.owner = owner;
        for member in group.units.clone() {
            let Some(object) = self.object_mut(member).filter(|object| !object.is_player()) else { continue };
            object.owner = owner;
            if let Some((vehicle, super::Seat::Driver)) = object.unit.and_then(|unit| unit.seat)
                && let Some(vehicle) = self.object_mut(vehicle)
            {
                vehicle.owner = owner;
            }
        }
    }
}
