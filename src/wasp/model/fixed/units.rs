//! Units: sorting, moving between groups, revealing and clearing away.

use super::teams;
use crate::wasp::model::argument::{Body, Nullable};
use crate::wasp::model::{Effect, Outcome, flags};
use crate::wasp::world::{Assumptions, Class, GroupId, Name, Object, Pos, Side, UnitId, Value, World};

fn existing<'w>(world: &'w World, objects: &[Nullable]) -> impl Iterator<Item = Object<'w>> {
    objects.iter().filter_map(|&name| world.object(name?))
}

pub fn living(world: &World, objects: &[Nullable]) -> Value {
    Value::list(existing(world, objects).filter(|object| object.is_alive()).map(Object::name))
}

/// A side that is named twice gets its objects at the first mention.
pub fn by_side(world: &World, objects: &[Nullable], sides: &[Side]) -> Value {
    Value::list(sides.iter().enumerate().map(|(at, side)| {
        let belongs = |&object: &Object<'_>| world.side(object) == *side && !sides[..at].contains(side);
        Value::list(existing(world, objects).filter(belongs).map(Object::name))
    }))
}

pub fn carrier(world: &World, name: Name) -> Name {
    match world.object(name) {
        Some(Object::Unit(unit)) => unit.vehicle.map_or(name, |vehicle| vehicle.0),
        _ => name,
    }
}

/// A placeholder keeps the old group alive, and only the machine that owns the group can make one.
pub fn change_group(world: &mut World, id: UnitId, group: GroupId) {
    if world.unit(id).is_some_and(|unit| world.size(unit.group) > 1 || world.is_local(unit)) {
        world.join(id, group, Assumptions::default());
    }
}

pub fn reveal(out: &mut Outcome, observer: Name, range: f32, centre: Pos, engine: Assumptions) {
    for object in out.world.near(centre, &[Class::All], range, engine) {
        out.effects.push(Effect::Reveal { observer, target: object.name() });
        if let Object::Vehicle(vehicle) = object {
            out.effects.extend(out.world.crew(vehicle.id).map(|unit| Effect::Reveal { observer, target: unit.id.0 }));
        }
    }
}

pub fn trash(world: &mut World, body: Body, engine: Assumptions) {
    match body {
        Body::Unit(id) => {
            let Some(group) = world.unit(id).map(|unit| unit.group) else { return };
            if world.delete_unit(id, engine) && !teams::is(world, group, flags::PERSISTENT) {
                world.delete_group(group, engine);
            }
        }
        Body::Vehicle(id) => {
            world.delete_vehicle(id, engine);
        }
    }
}
