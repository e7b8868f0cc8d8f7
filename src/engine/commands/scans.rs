//! Lists of objects, and those near a place.

use std::rc::Rc;

use super::operand::{Array, Operand, Place, Text, element, object_or_null, one_or_many};
use crate::engine::{Class, Engine, Family, Guess, Object};
use crate::sqf::{Assumption, Halt, Handle, Value};

const NEAREST_RANGE_M: f32 = 50.0;

commands! {
    Exact "allUnits" (e) => list(e, |object| object.is_alive && object.unit.is_some() && object.class.family != Family::Logic)?;
    Exact "playableUnits" (e) => list(e, |object| object.is_alive && object.unit.is_some_and(|unit| unit.is_playable || unit.is_player))?;
    Exact "switchableUnits" (_) => Value::empty_array();
    Approximate "vehicles" (e) => {
        doubt_unknown_classes(e, &listed(e, |object| object.class.family == Family::Unknown))?;
        list(e, |object| object.class.family.is_vehicle())?
    };
    Approximate "allDead" (e) => list(e, |object| !object.is_alive)?;
    Approximate "allMissionObjects" | "entities" (e, class: Text) => {
        let classes = if class.is_empty() { Vec::new() } else { vec![e.class(&class)?] };
        e.vm.spend(e.entities.count())?;
        let found = of_classes(e, listed(e, |_| true), &classes, Engine::is_of_class)?;
        e.objects_value(found)?
    };

    Approximate "nearEntities" (e, centre: Place, filter: Value) => near_entities(e, centre, filter)?;
    Approximate "nearestObjects" (e, arguments: Array) => {
        let classes = classes_named(e, &Value::Array(element(&arguments, 1)?))?;
        let found = nearest(e, element(&arguments, 0)?, &classes, element(&arguments, 2)?)?;
        e.objects_value(found)?
    };
    Approximate "nearObjects" (e, centre: Place, filter: Value) => {
        let (classes, radius_m) = read_filter(e, filter)?;
        let found = nearest(e, centre, &classes, radius_m)?;
        e.objects_value(found)?
    };
    Approximate "nearestObject" (e, arguments: Array) => {
        let found = match arguments.get(0) {
            Some(Value::Number(_)) => nearest(e, Place(arguments.into()), &[], NEAREST_RANGE_M)?,
            _ => nearest_of_class(e, element(&arguments, 0)?, &element::<Text>(&arguments, 1)?)?,
        };
        object_or_null(found.first().copied())
    };
    Approximate "nearestObject" (e, centre: Place, class: Text) => object_or_null(nearest_of_class(e, centre, &class)?.first().copied());
    Exact "unitsBelowHeight" (e, objects: Array, height: f32) => {
        e.vm.make_room(objects.len())?;
        let is_low = |object| e.entities.position(object).is_some_and(|position| position.z < height);
        Value::array(objects.items().iter().filter(|item| matches!(**item, Value::Object(object) if is_low(object))).cloned())
    };
}

fn listed(engine: &Engine, is_wanted: impl Fn(&Object) -> bool) -> Vec<Handle> {
    let mut found = Vec::with_capacity(engine.entities.count());
    for (handle, object) in engine.entities.objects() {
        if is_wanted(object) && object.is_seen_by(engine.here) {
            found.push(handle);
        }
    }
    found
}

fn list(engine: &mut Engine, is_wanted: impl Fn(&Object) -> bool) -> Result<Value, Halt> {
    engine.vm.spend(engine.entities.count() / 16)?;
    engine.objects_value(listed(engine, is_wanted))
}

/// We take what is of no known family for a thing, and not for a vehicle.
fn doubt_unknown_classes(engine: &mut Engine, objects: &[Handle]) -> Result<(), Halt> {
    match objects.iter().find_map(|&handle| engine.entities.object(handle)) {
        Some(object) => engine.guess(Guess::Class((&**object.class.name).into())),
        None => Ok(()),
    }
}

fn classes_named(engine: &mut Engine, names: &Value) -> Result<Vec<Rc<Class>>, Halt> {
    let names = one_or_many::<Text>(names)?;
    engine.vm.spend(names.len())?;
    names.iter().map(|name| engine.class(name)).collect()
}

/// A radius, or classes and a radius.
fn read_filter(engine: &mut Engine, filter: Value) -> Result<(Vec<Rc<Class>>, f32), Halt> {
    match filter {
        Value::Array(filter) => Ok((classes_named(engine, &element(&filter, 0)?)?, element(&filter, 1)?)),
        radius => Ok((vec![engine.class_named("All")], f32::read(radius)?)),
    }
}

type KindTest = fn(&mut Engine, Handle, &Class) -> Result<bool, Halt>;

/// No class means any.
fn of_classes(
    engine: &mut Engine,
    objects: Vec<Handle>,
    classes: &[Rc<Class>],
    test: KindTest,
) -> Result<Vec<Handle>, Halt> {
    if classes.is_empty() {
        return Ok(objects);
    }
    engine.vm.spend(objects.len() * classes.len())?;
    let mut found = Vec::with_capacity(objects.len());
    for object in objects {
        for class in classes {
            if test(engine, object, class)? {
                found.push(object);
                break;
            }
        }
    }
    Ok(found)
}

/// Never a building, nor a unit inside a vehicle. The order is that of making; the game's is not known.
fn near_entities(engine: &mut Engine, centre: Place, filter: Value) -> Result<Value, Halt> {
    let (classes, radius_m) = read_filter(engine, filter)?;
    let Some(centre) = engine.locate(centre)?.filter(|_| !classes.is_empty()) else { return Ok(Value::empty_array()) };
    engine.vm.spend(engine.entities.count().min(256) / 4)?;
    let finds_dead = engine.vm.assumptions.has(Assumption::NearFindsCorpses);
    let omits_rim = engine.vm.assumptions.has(Assumption::NearOmitsRim);
    let is_entity = |object: &Object| {
        object.class.family != Family::Static && (object.is_alive || finds_dead) && object.is_seen_by(engine.here)
    };
    let near = engine.entities.near(centre, radius_m, is_entity).into_iter();
    let near = near.filter(|&(_, distance)| !omits_rim || distance < radius_m).map(|(handle, _)| handle).collect();
    let found = of_classes(engine, near, &classes, Engine::is_of_class)?;
    engine.objects_value(found)
}

/// Nearest first, wrecks and buildings included. The map's own objects are not in our world.
fn nearest(engine: &mut Engine, centre: Place, classes: &[Rc<Class>], radius_m: f32) -> Result<Vec<Handle>, Halt> {
    engine.vm.spend(engine.entities.count().min(256) / 4)?;
    let Some(centre) = engine.locate(centre)? else { return Ok(Vec::new()) };
    let mut near = engine.entities.near(centre, radius_m, |object| object.is_seen_by(engine.here));
    near.sort_by(|one, other| one.1.total_cmp(&other.1));
    of_classes(engine, near.into_iter().map(|(handle, _)| handle).collect(), classes, Engine::object_is_kind_of)
}

fn nearest_of_class(engine: &mut Engine, centre: Place, class: &Text) -> Result<Vec<Handle>, Halt> {
    let class = engine.class(class)?;
    nearest(engine, centre, &[class], NEAREST_RANGE_M)
}
