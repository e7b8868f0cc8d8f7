//! What an object is, and how it fares.

use super::operand::{Array, Man, Object, Operand, Team, Text, one_or_many};
use crate::engine::{self, Class, Engine, EntityRef, EventKind, Family};
use crate::sqf::{Halt, Handle, Observation, Side, Value};

commands! {
    Exact "alive" (e, object: Object) => e.entities.is_alive(object.0);
    Exact "damage" | "getDammage" (e, object: Object) => of(e, object, |object| object.damage);
    Approximate "setDamage" | "setDammage" (e, object: Object, damage: f32) => e.set_damage(object.0, damage, object.0)?;
    Approximate "speed" (e, object: Object) => {
        let ride = e.entities.object(object.0).and_then(engine::Object::vehicle);
        of(e, ride.map_or(object, Object), |object| object.speed_kmh)
    };
    Approximate "canMove" (e, object: Object) => of(e, object, |object| object.is_alive && object.can_move && object.class.family != Family::Logic);
    Approximate "canStand" | "canFire" (e, object: Object) => e.entities.is_alive(object.0);
    Approximate "lifeState" (e, man: Man) => if e.entities.is_alive(man.0) { "ALIVE" } else { "DEAD" };
    Approximate "isPlayer" (e, object: Object) => of(e, object, engine::Object::is_player);
    Exact "local" (e, object: Object) => e.is_local(object.0);
    Approximate "owner" (e, object: Object) => of(e, object, |object| object.owner.owner_id());
    Approximate "setOwner" (e, object: Object, owner: f32) => set_owner(e, object.0, owner)?;
    Approximate "name" (e, object: Object) => match e.entities.object(object.0) {
        Some(found) => found.properties.get("name").cloned().unwrap_or_else(|| found.label.as_str().into()),
        None => "Error: No vehicle".into(),
    };
    Approximate "getPlayerUID" (e, object: Object) => match e.entities.object(object.0).filter(|found| found.is_player()) {
        Some(player) => player.properties.get("uid").cloned().unwrap_or_else(|| player.label.as_str().into()),
        None => "".into(),
    };
    Approximate "netId" (_, entity: Team) => net_id(entity.0);
    Exact "typeOf" (e, object: Object) => match e.entities.object(object.0) {
        Some(found) => e.read_property(object.0, "class", found.class.name.clone())?,
        None => "".into(),
    };
    Approximate "isKindOf" (e, subject: Value, ancestor: Text) => {
        let ancestor_class = e.class(&ancestor)?;
        if let Value::Text(name) = &subject {
            e.vm.observe_comparison(&subject, &ancestor.into());
            let class = e.class(name)?;
            e.is_kind_of(&class, &ancestor_class)?
        } else {
            e.object_is_kind_of(Object::read(subject)?.0, &ancestor_class)?
        }
    };
    Approximate "countType" (e, ancestor: Text, objects: Array) => {
        let ancestor = e.class(&ancestor)?;
        e.vm.spend(objects.len())?;
        let mut count = 0;
        for Object(object) in one_or_many(&objects.into())? {
            count += usize::from(e.object_is_kind_of(object, &ancestor)?);
        }
        count
    };
    Approximate "side" (e, subject: Team) => match subject.0 {
        EntityRef::Group(group) => e.entities.group(group).map_or(Side::Unknown, |group| group.side),
        EntityRef::Object(object) => e.entities.side(object),
    };
    Exact "countSide" (e, side: Side, objects: Array) => {
        e.vm.spend(objects.len())?;
        let is_of_side = |item: &&Value| matches!(**item, Value::Object(object) if e.entities.side(object) == side);
        if side == Side::Unknown { 0 } else { objects.items().iter().filter(is_of_side).count() }
    };
    Exact "synchronizedObjects" (e, object: Object) => {
        let linked = of(e, object, |object| object.synchronized.clone());
        e.objects_value(linked.into_iter().filter(|&it| !e.entities.is_gone(it.into())).collect::<Vec<_>>())?
    };
    Exact "deleteVehicle" (e, object: Object) => e.delete_object(object.0)?;
    Approximate "reveal" (e, observer: Team, target: Value) => {
        let target: Object = one_or_many(&first_of(target))?[0];
        if !e.entities.is_null(observer.0) && e.entities.object(target.0).is_some() {
            e.record(EventKind::Reveal, "reveal", || [Some(observer.0.into()), Some(Value::Object(target.0))])?;
        }
    };
}

/// A null gives the type's default.
#[inline]
fn of<T: Default>(engine: &Engine, object: Object, read: impl FnOnce(&engine::Object) -> T) -> T {
    engine.entities.object(object.0).map(read).unwrap_or_default()
}

/// The target of `[target, accuracy]`.
fn first_of(value: Value) -> Value {
    if let Value::Array(pair) = &value { Value::array([pair.get(0).unwrap_or_default()]) } else { value }
}

/// It works only on the server. A unit takes its whole group along.
fn set_owner(engine: &mut Engine, handle: Handle, owner_id: f32) -> Result<bool, Halt> {
    engine.record(EventKind::Setting, "setOwner", || [Some(Value::Object(handle)), Some(owner_id.into())])?;
    let is_server = engine.here == engine::MachineId::SERVER;
    let Some(owner) = engine.machine_with_owner_id(owner_id).filter(|_| is_server) else { return Ok(false) };
    let Some(object) = engine.object_mut(handle).filter(|object| !object.is_player()) else { return Ok(false) };
    object.owner = owner;
    if let Some(unit) = object.unit {
        engine.set_group_owner(unit.group, owner);
    }
    Ok(true)
}

impl Engine {
    pub(super) fn object_is_kind_of(&mut self, handle: Handle, ancestor: &Class) -> Result<bool, Halt> {
        if self.entities.object(handle).is_some() {
            self.vm.observe(|_| Observation::KindOf(handle, (&**ancestor.name).into()));
        }
        self.is_of_class(handle, ancestor)
    }

    /// By the class tree, or by the very name that a stored world gives as the object's class.
    #[inline]
    pub(super) fn is_of_class(&mut self, handle: Handle, ancestor: &Class) -> Result<bool, Halt> {
        let Some(object) = self.entities.object(handle) else { return Ok(false) };
        if object.properties.is("class", &ancestor.name) {
            return Ok(true);
        }
        let class = object.class.clone();
        self.is_kind_of(&class, ancestor)
    }
}

/// In the game's shape, and never the same for two things.
fn net_id(entity: EntityRef) -> String {
    match entity {
        EntityRef::Object(Handle::NULL) | EntityRef::Group(Handle::NULL) => String::new(),
        EntityRef::Object(handle) => format!("{}:{}", handle.generation + 2, handle.index * 2),
        EntityRef::Group(handle) => format!("{}:{}", handle.generation + 2, handle.index * 2 + 1),
    }
}
