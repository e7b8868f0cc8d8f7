//! The lobby's slots: the editor's playable units.

use smol_str::SmolStr;

use super::Session;
use crate::engine::{Engine, EntityRef, MachineId, Vector};
use crate::sqf::{Halt, Handle, Side};

pub struct Slot {
    pub side: Side,
    /// Kept for a headless client.
    pub is_reserved: bool,
    /// The last machine that took it.
    pub taken_by: Option<MachineId>,
    /// Its place among the editor's objects.
    pub(super) object: usize,
    pub(super) group: Handle,
    pub(super) class: SmolStr,
    pub(super) name: Option<SmolStr>,
    pub(super) position: Vector,
}

impl Session {
    /// Gives the slot's unit. If there is none, since the AI is off or a script has deleted it, the game makes one.
    pub fn take_slot(&mut self, engine: &mut Engine, index: usize, machine: MachineId) -> Result<Handle, Halt> {
        let slot = &mut self.slots[index];
        slot.taken_by = Some(machine);
        if let Some(unit) = unit_of_slot(engine, index) {
            return Ok(unit);
        }
        engine.here = MachineId::SERVER;
        if engine.entities.is_gone(EntityRef::Group(slot.group)) {
            slot.group = engine.create_group(slot.side)?;
        }
        let class = engine.class_named(&slot.class);
        let unit = engine.create_unit(slot.group, class, slot.position)?;
        make_playable(engine, unit, index);
        if let Some((object, name)) = engine.object_mut(unit).zip(slot.name.as_ref()) {
            object.properties.provide("varname", name.as_str().into());
        }
        engine.publish_name(unit);
        self.objects[slot.object] = unit;
        Ok(unit)
    }
}

/// A unit that respawns hands its slot on.
fn unit_of_slot(engine: &Engine, index: usize) -> Option<Handle> {
    let mut playable = engine.entities.objects().filter(|(_, object)| object.unit.is_some_and(|unit| unit.is_playable));
    playable.find(|(_, object)| object.properties.number("slot") == Some(index as f32)).map(|(handle, _)| handle)
}

pub(super) fn make_playable(engine: &mut Engine, unit: Handle, index: usize) {
    let Some(object) = engine.object_mut(unit) else { return };
    object.properties.provide("slot", index.into());
    object.unit.iter_mut().for_each(|unit| unit.is_playable = true);
}
