//! Units, vehicles, towns and camps.

use super::operand::{Array, Object, Operand, Place, Team, Text, element, mistyped};
use crate::sqf::vm::things::Thing;
use crate::sqf::vm::value::Handle;
use crate::sqf::vm::{Clue, Fault, Halt, Value, Vm};
use crate::wasp::model::Effect;
use crate::wasp::world::{self, Bunker, Class, Machine, Name, Pos, Side, Unit, UnitId, Vehicle, VehicleId, World};

const NULL_DISTANCE_M: f32 = 1e10;
const EFFECTS_MAX: usize = 100_000;

commands! {
    "alive" (vm, object: Object) => match vm.object(object.0) {
        Some((_, object)) => object.is_alive(),
        None => match vm.thing(object.0) {
            Some(Thing::Bunker(camp)) => vm.world.camp(camp).is_some_and(|camp| camp.bunker == Bunker::Alive),
            other => other.is_some(),
        },
    };
    "damage" | "getDammage" (vm, object: Object) => either(vm, object, |_, unit| unit.damage(), |_, hull| hull.damage());
    "speed" (vm, object: Object) => either(vm, object, |world, unit| ride(world, unit).map_or(0.0, |it| it.speed), |_, hull| hull.speed);
    "canMove" (vm, object: Object) => either(vm, object, |_, unit| unit.alive, |_, hull| hull.alive && hull.can_move);
    "isPlayer" (vm, object: Object) => either(vm, object, |_, unit| unit.player, |_, _| false);
    "local" (vm, object: Object) => is_local(vm, object);
    "owner" (vm, object: Object) => if vm.thing(object.0).is_none() { 0.0 } else if is_on_server(vm, object) { 2.0 } else { 3.0 };
    "name" (vm, object: Object) => vm.thing(object.0).map_or("Error: No vehicle".into(), |thing| thing.name().to_string());
    "getPlayerUID" (vm, object: Object) => either(vm, object, |_, unit| if unit.player { unit.id.to_string() } else { String::new() }, |_, _| String::new());
    "rank" (vm, object: Object) => either(vm, object, |_, _| "PRIVATE", |_, _| "");
    "behaviour" (vm, object: Object) => {
        let in_charge = |world: &World, hull: &Vehicle| world.crew(hull.id).next().map(|unit| unit.behaviour);
        either(vm, object, |_, unit| Some(unit.behaviour), in_charge).map_or("ERROR", <&str>::from)
    };
    "typeOf" (vm, object: Object) => {
        let class = class_of(vm, object).map(|class| class.to_string()).unwrap_or_default();
        vm.reading(object.0, "@class", class)?
    };
    "isKindOf" (vm, subject: Value, ancestor: Text) => match subject {
        Value::Text(name) => {
            vm.note_compared(&Value::Text(name.clone()), &Value::Text(ancestor.clone()));
            name.eq_ignore_ascii_case(&ancestor) || name.parse().ok().zip(ancestor.parse().ok()).is_some_and(|(class, ancestor)| Class::is(class, ancestor))
        }
        object => is_kind_of(vm, Object::read(object)?, &ancestor),
    };
    "side" (vm, subject: Team) => Value::Side(side_of(vm, subject.0));
    "countSide" (vm, side: Option<Side>, objects: Array) => {
        vm.spend(objects.len())?;
        let is_of_side = |item: &&Value| matches!(**item, Value::Object(handle) if side.is_some() && side_of(vm, handle) == side);
        objects.items().iter().filter(is_of_side).count()
    };

    "getPos" | "position" | "getPosATL" | "getPosASL" (vm, object: Object) => position(vm, object.0).unwrap_or_default();
    "distance" (vm, from: Place, to: Place) => match (place(vm, from.0)?, place(vm, to.0)?) {
        (Some(from), Some(to)) => from.distance(to),
        _ => NULL_DISTANCE_M,
    };
    "nearEntities" (vm, centre: Place, filter: Value) => near_entities(vm, centre.0, filter)?;
    "unitsBelowHeight" (vm, objects: Array, height: f32) => {
        vm.make_room(objects.len())?;
        let is_low = |item: &&Value| matches!(**item, Value::Object(handle) if position(vm, handle).is_some_and(|pos| pos.z < height));
        Value::array(objects.items().iter().filter(is_low).cloned())
    };

    "vehicle" (vm, object: Object) => match either(vm, object, |_, unit| unit.vehicle, |_, _| None) {
        None => Value::Object(object.0),
        ride => vm.object_value(ride),
    };
    "crew" (vm, object: Object) => {
        let aboard = |world: &World, hull: VehicleId| world.crew(hull).map(|unit| unit.id.0).collect::<Vec<Name>>();
        let crew = either(vm, object, |world, unit| unit.vehicle.map_or(vec![unit.id.0], |it| aboard(world, it)), |world, hull| aboard(world, hull.id));
        vm.objects_value(|_| crew)?
    };
    "allUnits" (vm) => vm.objects_value(|world| world.all_units().map(|unit| unit.id.0).collect())?;
    "playableUnits" (vm) => vm.objects_value(|world| world.units().filter(|unit| unit.is_playable()).map(|unit| unit.id.0).collect())?;
    "vehicles" (vm) => vm.objects_value(|world| world.vehicles().map(|hull| hull.id.0).collect())?;
    "allDead" (vm) => vm.objects_value(|world| {
        let bodies = world.units().filter(|unit| !unit.alive).map(|unit| unit.id.0);
        bodies.chain(world.vehicles().filter(|hull| !hull.alive).map(|hull| hull.id.0)).collect()
    })?;

    "setDamage" | "setDammage" (vm, object: Object, damage: f32) => {
        let (name, damage) = (vm.thing(object.0).map(Thing::name), if damage > 0.0 { damage.min(1.0) } else { 0.0 });
        // The dead stay dead.
        if let Some(unit) = name.and_then(|name| vm.world.unit_mut(UnitId(name))).filter(|unit| unit.alive) {
            (unit.damage, unit.alive) = (Some(damage), damage < 1.0);
        } else if let Some(hull) = name.and_then(|name| vm.world.vehicle_mut(VehicleId(name))).filter(|hull| hull.alive) {
            (hull.damage, hull.alive) = (Some(damage), damage < 1.0);
        }
    };
    "deleteVehicle" (vm, object: Object) => {
        let engine = vm.engine;
        match vm.thing(object.0) {
            Some(Thing::Entity(name)) if !matches!(class_of(vm, object), Some(Class::Town | Class::Camp)) => {
                vm.delete(name, |world| world.delete_unit(UnitId(name), engine) || world.delete_vehicle(VehicleId(name), engine))?;
            }
            Some(thing) => return Err(Fault::unknown(format!("the world cannot do without {}", thing.name()))),
            None => {}
        }
    };
    "reveal" (vm, observer: Team, target: Object) => {
        if vm.effects.len() == EFFECTS_MAX {
            return Err(Fault::budget(format!("more than {EFFECTS_MAX} things are revealed")));
        }
        let pair = vm.thing(observer.0).zip(vm.thing(target.0));
        vm.effects.extend(pair.map(|(observer, target)| Effect::Reveal { observer: observer.name(), target: target.name() }))
    };
}

/// Reads a unit or a vehicle. Anything else gives the type's default.
fn either<T: Default>(
    vm: &Vm,
    object: Object,
    of_unit: impl FnOnce(&World, &Unit) -> T,
    of_vehicle: impl FnOnce(&World, &Vehicle) -> T,
) -> T {
    match vm.object(object.0) {
        Some((world, world::Object::Unit(unit))) => of_unit(world, unit),
        Some((world, world::Object::Vehicle(vehicle))) => of_vehicle(world, vehicle),
        _ => T::default(),
    }
}

fn ride<'a>(world: &'a World, unit: &Unit) -> Option<&'a Vehicle> {
    world.vehicle(unit.vehicle?)
}

pub fn is_aboard(vm: &Vm, unit: Object, vehicle: Handle) -> bool {
    let seat = either(vm, unit, |_, unit| Some(unit.vehicle.map_or(unit.id.0, Name::from)), |_, _| None);
    seat.is_some() && seat == vm.thing(vehicle).map(Thing::name)
}

fn is_on_server(vm: &Vm, object: Object) -> bool {
    vm.thing(object.0).is_some() && !either(vm, object, |world, unit| !world.is_local(unit), |_, hull| !hull.local)
}

fn is_local(vm: &Vm, object: Object) -> bool {
    match vm.machine {
        Machine::Server => is_on_server(vm, object),
        Machine::Headless => {
            either(vm, object, |world, unit| !unit.player && !world.is_local(unit), |_, hull| !hull.local)
        }
    }
}

fn class_of(vm: &Vm, object: Object) -> Option<Class> {
    vm.object(object.0).map(|(_, object)| object.class()).or_else(|| match vm.thing(object.0)? {
        Thing::Bunker(_) => Some(Class::Building),
        _ => Some(Class::Logic),
    })
}

/// By the class tree, or by the very name of the object's own class.
pub fn is_kind_of(vm: &mut Vm, object: Object, ancestor: &str) -> bool {
    let Some(name) = vm.thing(object.0).map(Thing::name) else { return false };
    vm.note(|_| Clue::KindOf(name, ancestor.into()));
    let own = || vm.world.var(name, "@class").and_then(world::Value::as_text);
    class_of(vm, object).zip(ancestor.parse().ok()).is_some_and(|(class, ancestor)| class.is(ancestor))
        || own().is_some_and(|own| own.eq_ignore_ascii_case(ancestor))
}

fn side_of(vm: &Vm, handle: Handle) -> Option<Side> {
    match vm.entity(handle) {
        Some((world, name)) => {
            world.group(world::GroupId(name)).map(|group| group.side).or_else(|| Some(world.side(world.object(name)?)))
        }
        None => {
            vm.thing(handle).map(|thing| if matches!(thing, Thing::Logic(_)) { Side::Logic } else { Side::Civilian })
        }
    }
}

fn position(vm: &Vm, handle: Handle) -> Option<Pos> {
    vm.object(handle).map(|(world, object)| world.pos(object)).or_else(|| match vm.thing(handle)? {
        Thing::Bunker(camp) => vm.world.camp(camp).map(|camp| camp.pos),
        _ => Some(Pos::default()),
    })
}

/// A position, or an object's. `None` is a null object.
pub fn place(vm: &Vm, value: Value) -> Result<Option<Pos>, Halt> {
    match value {
        Value::Object(handle) => Ok(position(vm, handle)),
        Value::Array(parts) => {
            let z = if parts.len() > 2 { element(&parts, 2)? } else { 0.0 };
            Ok(Some(Pos { x: element(&parts, 0)?, y: element(&parts, 1)?, z }))
        }
        other => Err(mistyped(&other, "OBJECT or a position")),
    }
}

/// Every entity's type is one of [`Class`], so no other name finds anything.
fn near_entities(vm: &mut Vm, centre: Value, filter: Value) -> Result<Value, Halt> {
    let (classes, radius_m): (Vec<Class>, f32) = match filter {
        Value::Array(filter) => {
            let names = match element(&filter, 0)? {
                Value::Array(names) => names.items().to_vec(),
                name => vec![name],
            };
            vm.spend(names.len())?;
            let names = names.into_iter().map(Text::read).collect::<Result<Vec<_>, _>>()?;
            (names.iter().filter_map(|name| name.parse().ok()).take(64).collect(), element(&filter, 1)?)
        }
        radius => (vec![Class::All], f32::read(radius)?),
    };
    vm.spend(vm.world.entity_count() / 4)?;
    let (centre, engine) = (place(vm, centre)?, vm.engine);
    vm.objects_value(|world| {
        centre
            .into_iter()
            .flat_map(|centre| world.near(centre, &classes, radius_m, engine))
            .map(world::Object::name)
            .collect()
    })
}
