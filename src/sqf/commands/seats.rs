//! Who sits where. The world has a vehicle's crew in order, so the first drives, the second guns and the third commands.

use super::operand::{Array, Hull, Man, element};
use crate::sqf::vm::value::Handle;
use crate::sqf::vm::{Halt, Value, Vm};
use crate::wasp::world::{self, Kind, UnitId, VehicleId};

commands! {
    "driver" (vm, hull: Hull) => occupant(vm, hull, 0);
    "gunner" (vm, hull: Hull) => occupant(vm, hull, 1);
    "commander" (vm, hull: Hull) => occupant(vm, hull, 2);
    "effectiveCommander" (vm, hull: Hull) => {
        let first = vm.entity(hull.0).map(|(world, name)| world.crew(VehicleId(name)).next().map_or(name, |unit| unit.id.0));
        vm.object_value(first)
    };
    "moveInDriver" (vm, man: Man, hull: Hull) => board(vm, man, hull.0, "moveInDriver")?;
    "moveInGunner" (vm, man: Man, hull: Hull) => board(vm, man, hull.0, "moveInGunner")?;
    "moveInCommander" (vm, man: Man, hull: Hull) => board(vm, man, hull.0, "moveInCommander")?;
    "moveInCargo" (vm, man: Man, seat: Value) => {
        let hull: Hull = if let Value::Array(seat) = seat { element(&seat, 0)? } else { super::Operand::read(seat)? };
        board(vm, man, hull.0, "moveInCargo")?
    };
    "moveInTurret" (vm, man: Man, seat: Array) => board(vm, man, element::<Hull>(&seat, 0)?.0, "moveInTurret")?;
    "moveOut" (vm, man: Man) => {
        vm.spend(vm.world.entity_count())?;
        vm.thing(man.0).into_iter().for_each(|unit| vm.world.seat(UnitId(unit.name()), None))
    };
}

/// A man on foot has every seat of himself. A static weapon has no driver.
fn occupant(vm: &mut Vm, hull: Hull, seat: usize) -> Value {
    let found = match vm.object(hull.0) {
        Some((world, world::Object::Vehicle(vehicle))) => {
            let seat = seat.checked_sub(usize::from(vehicle.kind == Kind::StaticWeapon));
            seat.and_then(|seat| world.crew(vehicle.id).nth(seat)).map(|unit| unit.id)
        }
        Some((_, world::Object::Unit(unit))) => Some(unit.id),
        _ => None,
    };
    vm.object_value(found)
}

/// The world does not hold which seat was asked for, so the act records that.
fn board(vm: &mut Vm, man: Man, hull: Handle, command: &str) -> Result<(), Halt> {
    vm.spend(vm.world.entity_count())?;
    let vehicle = vm.thing(hull).map(|thing| VehicleId(thing.name())).filter(|&id| vm.world.vehicle(id).is_some());
    if let Some((unit, vehicle)) = vm.thing(man.0).zip(vehicle) {
        vm.world.seat(UnitId(unit.name()), Some(vehicle));
    }
    vm.act(Some(&Value::Object(man.0)), command, Some(&Value::Object(hull)))
}
