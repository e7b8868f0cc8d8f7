//! Making, moving and finding objects.

use super::objects::{is_kind_of, place};
use super::operand::{Array, Object, Operand, Place, Text, element};
use crate::sqf::vm::{Fault, Halt, Value, Vm};
use crate::wasp::world::{Kind, NEW_VEHICLE_PREFIX, Name, Pos, UnitId, Vehicle, VehicleId};

const NEAREST_RANGE_M: f32 = 50.0;

commands! {
    "setPos" | "setPosATL" | "setPosASL" (vm, object: Object, to: Place) => {
        let to = finite(place(vm, to.0)?.unwrap_or_default())?;
        let Some(name) = vm.thing(object.0).map(|thing| thing.name()) else { return Ok(Value::Nil) };
        vm.spend(vm.world.entity_count())?;
        vm.world.seat(UnitId(name), None);
        match vm.world.unit_mut(UnitId(name)) {
            Some(unit) => unit.pos = to,
            None => {
                let unmovable = || Fault::unknown(format!("the world cannot move {name}"));
                vm.world.vehicle_mut(VehicleId(name)).ok_or_else(unmovable)?.pos = to;
            }
        }
    };
    "createVehicle" | "createVehicleLocal" (vm, class: Text, at: Place) => create(vm, &class, at)?;
    "createVehicle" (vm, arguments: Array) => create(vm, &element::<Text>(&arguments, 0)?, element(&arguments, 1)?)?;
    "modelToWorld" (vm, object: Object, offset: Array) => {
        let from = place(vm, Value::Object(object.0))?.unwrap_or_default();
        let offset = place(vm, offset.into())?.unwrap_or_default();
        let (sin, cos) = libm::sincosf(f32::read(vm.reading(object.0, "@dir", 0.0)?)?.to_radians());
        Pos { x: from.x + offset.x * cos + offset.y * sin, y: from.y - offset.x * sin + offset.y * cos, z: from.z + offset.z }
    };
    "nearestObjects" (vm, arguments: Array) => {
        let classes: Array = element(&arguments, 1)?;
        let classes = classes.items().iter().cloned().map(Text::read).collect::<Result<Vec<_>, _>>()?;
        Value::array(nearest(vm, element(&arguments, 0)?, &classes, element(&arguments, 2)?)?)
    };
    "nearObjects" (vm, centre: Place, filter: Value) => Value::array(match filter {
        Value::Array(filter) => nearest(vm, centre, &[element(&filter, 0)?], element(&filter, 1)?)?,
        range => nearest(vm, centre, &[], f32::read(range)?)?,
    });
    "nearestObject" (vm, arguments: Array) => {
        let found = match arguments.get(0) {
            Some(Value::Number(_)) => nearest(vm, Place(arguments.into()), &[], NEAREST_RANGE_M)?,
            _ => nearest(vm, element(&arguments, 0)?, &[element(&arguments, 1)?], NEAREST_RANGE_M)?,
        };
        found.into_iter().next().unwrap_or_else(|| vm.object_value(None::<Name>))
    };
}

fn finite(pos: Pos) -> Result<Pos, Halt> {
    Pos::try_from(vec![pos.x, pos.y, pos.z]).map_err(Fault::unknown)
}

fn create(vm: &mut Vm, class: &Text, at: Place) -> Result<Value, Halt> {
    let pos = finite(place(vm, at.0)?.unwrap_or_default())?;
    vm.make_room_for_entity()?;
    let id = VehicleId(vm.world.unused_name(NEW_VEHICLE_PREFIX, 1));
    let kind = <Kind as strum::VariantArray>::VARIANTS
        .iter()
        .find(|kind| kind.class().to_string().eq_ignore_ascii_case(class));
    let mut vehicle = Vehicle::new(id, kind.copied().unwrap_or_default(), pos);
    vehicle.vars.set("@class", &class[..class.floor_char_boundary(256)]);
    vm.world.insert_vehicle(vehicle);
    Ok(vm.object_value(Some(id)))
}

/// Nearest first, wrecks and buildings included. No class means any.
fn nearest(vm: &mut Vm, centre: Place, classes: &[Text], range_m: f32) -> Result<Vec<Value>, Halt> {
    vm.spend(vm.world.entity_count() * (1 + classes.len()))?;
    let Some(centre) = place(vm, centre.0)? else { return Ok(Vec::new()) };
    let world = vm.world.clone();
    let standing = world.names().filter(|&name| world.unit(UnitId(name)).is_none_or(|unit| unit.vehicle.is_none()));
    let mut found = Vec::new();
    for object in standing.filter_map(|name| world.object(name)) {
        let (value, distance) = (vm.object_value(Some(object.name())), world.pos(object).distance(centre));
        let handle = Object::read(value.clone())?;
        if distance <= range_m && (classes.is_empty() || classes.iter().any(|class| is_kind_of(vm, handle, class))) {
            found.push((distance, value));
        }
    }
    found.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(found.into_iter().map(|(_, value)| value).collect())
}
