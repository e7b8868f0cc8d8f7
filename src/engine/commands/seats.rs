//! Who sits where, and who is meant to.

use super::operand::{Array, Man, Object, Operand, Team, Text, Vehicle, element, object_or_null, one_or_many};
use crate::engine::{Engine, EventKind, Seat};
use crate::sqf::{Halt, Handle, Value};

commands! {
    Exact "vehicle" (e, object: Object) => Value::Object(e.entities.object(object.0).and_then(|it| it.vehicle()).unwrap_or(object.0));
    Approximate "crew" (e, object: Object) => e.objects_value(crew(e, object.0))?;
    Exact "driver" (e, vehicle: Vehicle) => occupant(e, vehicle, Seat::Driver);
    Exact "gunner" (e, vehicle: Vehicle) => occupant(e, vehicle, Seat::Gunner);
    Exact "commander" (e, vehicle: Vehicle) => occupant(e, vehicle, Seat::Commander);
    Approximate "turretUnit" (e, vehicle: Vehicle, path: Array) => occupant(e, vehicle, turret_seat(&path));
    Approximate "effectiveCommander" (e, vehicle: Vehicle) => {
        object_or_null(e.entities.object(vehicle.0).map(|found| found.crew.first().copied().unwrap_or(vehicle.0)))
    };
    Approximate "emptyPositions" (e, vehicle: Vehicle, seat: Text) => {
        match seat.parse().ok().and_then(|seat| e.entities.free_seats(vehicle.0, seat)) {
            Some(free) => e.guess_seats(vehicle.0).map(|()| Value::from(free))?,
            None => e.read_property(vehicle.0, &format!("empty{:.16}", seat.to_ascii_lowercase()), 0.0)?,
        }
    };

    Exact "moveInDriver" (e, man: Man, vehicle: Vehicle) => move_in(e, man, vehicle, Seat::Driver)?;
    Approximate "moveInGunner" (e, man: Man, vehicle: Vehicle) => move_in(e, man, vehicle, Seat::Gunner)?;
    Approximate "moveInCommander" (e, man: Man, vehicle: Vehicle) => move_in(e, man, vehicle, Seat::Commander)?;
    Approximate "moveInCargo" (e, man: Man, seat: Value) => {
        let vehicle = if let Value::Array(seat) = seat { element(&seat, 0)? } else { Vehicle::read(seat)? };
        move_in(e, man, vehicle, Seat::Cargo)?
    };
    Approximate "moveInTurret" (e, man: Man, seat: Array) => {
        let path: Array = element(&seat, 1)?;
        e.set_property(man.0, "turret", path.clone())?;
        move_in(e, man, element(&seat, 0)?, turret_seat(&path))?
    };
    Exact "moveOut" (e, man: Man) => e.dismount(man.0)?;

    Exact "assignAsDriver" (e, man: Man, vehicle: Vehicle) => assign(e, man, Some((vehicle.0, Seat::Driver)))?;
    Exact "assignAsGunner" (e, man: Man, vehicle: Vehicle) => assign(e, man, Some((vehicle.0, Seat::Gunner)))?;
    Exact "assignAsCommander" (e, man: Man, vehicle: Vehicle) => assign(e, man, Some((vehicle.0, Seat::Commander)))?;
    Exact "assignAsCargo" (e, man: Man, vehicle: Vehicle) => assign(e, man, Some((vehicle.0, Seat::Cargo)))?;
    Exact "unassignVehicle" (e, man: Man) => assign(e, man, None)?;
    Approximate "leaveVehicle" (e, team: Team, vehicle: Vehicle) => {
        e.record(EventKind::Action, "leaveVehicle", || [Some(team.0.into()), Some(Value::Object(vehicle.0))])?;
        for member in e.members(team).to_vec() {
            if e.entities.unit(member).is_some_and(|unit| unit.assigned.is_some_and(|(it, _)| it == vehicle.0)) {
                assign(e, Man(member), None)?;
            }
        }
    };
    Exact "assignedVehicle" (e, man: Man) => match e.entities.unit(man.0).and_then(|unit| unit.assigned) {
        Some((vehicle, _)) => Value::Object(vehicle),
        None => e.read_property(man.0, "assignedvehicle", Value::NULL_OBJECT)?,
    };
    Approximate "assignedVehicleRole" (e, man: Man) => match e.entities.unit(man.0).and_then(|unit| unit.assigned) {
        Some((_, seat @ (Seat::Driver | Seat::Cargo))) => Value::array([<&str>::from(seat)]),
        Some(_) => Value::array(["Turret".into(), Value::array([0.0])]),
        None => Value::empty_array(),
    };
    Exact "assignedDriver" (e, vehicle: Vehicle) => object_or_null(assigned(e, vehicle, Seat::Driver)?.first().copied());
    Exact "assignedGunner" (e, vehicle: Vehicle) => object_or_null(assigned(e, vehicle, Seat::Gunner)?.first().copied());
    Exact "assignedCommander" (e, vehicle: Vehicle) => object_or_null(assigned(e, vehicle, Seat::Commander)?.first().copied());
    Exact "assignedCargo" (e, vehicle: Vehicle) => {
        let units = assigned(e, vehicle, Seat::Cargo)?;
        e.objects_value(units)?
    };
    Approximate "orderGetIn" (e, units: Array, is_ordered: bool) => order_in(e, units, "ordergetin", is_ordered)?;
    Approximate "allowGetIn" (e, units: Array, is_allowed: bool) => order_in(e, units, "allowgetin", is_allowed)?;
}

/// A man on foot is his own crew.
fn crew(engine: &Engine, handle: Handle) -> Vec<Handle> {
    match engine.entities.object(handle) {
        Some(object) if object.unit.is_some() => object.vehicle().map_or(vec![handle], |vehicle| crew(engine, vehicle)),
        Some(object) => object.crew.clone(),
        None => Vec::new(),
    }
}

/// A man has every seat of himself.
fn occupant(engine: &Engine, vehicle: Vehicle, seat: Seat) -> Value {
    let man = engine.entities.unit(vehicle.0).map(|_| vehicle.0);
    object_or_null(man.or_else(|| engine.entities.occupants(vehicle.0, seat).next()))
}

fn turret_seat(path: &Array) -> Seat {
    match &*path.items() {
        [Value::Number(-1.0)] => Seat::Driver,
        [Value::Number(0.0)] => Seat::Gunner,
        [Value::Number(0.0), Value::Number(0.0)] => Seat::Commander,
        _ => Seat::Turret,
    }
}

/// Whoever is moved in is assigned to that seat too.
fn move_in(engine: &mut Engine, man: Man, vehicle: Vehicle, seat: Seat) -> Result<(), Halt> {
    engine.vm.spend(16)?;
    if engine.board(man.0, vehicle.0, seat)?
        && let Some(unit) = engine.unit_mut(man.0)
    {
        unit.assigned = Some((vehicle.0, seat));
        unit.is_ordered_in = true;
        engine.set_property(man.0, "seat", <&str>::from(seat))?;
    }
    Ok(())
}

fn assign(engine: &mut Engine, man: Man, seat: Option<(Handle, Seat)>) -> Result<(), Halt> {
    if let Some(unit) = engine.unit_mut(man.0) {
        unit.assigned = seat;
        unit.is_ordered_in &= seat.is_some();
    }
    let role = seat.map(|(vehicle, seat)| Value::array([Value::Object(vehicle), <&str>::from(seat).into()]));
    engine.set_property(man.0, "assigned seat", role.unwrap_or_else(Value::empty_array))
}

fn assigned(engine: &mut Engine, vehicle: Vehicle, seat: Seat) -> Result<Vec<Handle>, Halt> {
    engine.vm.spend(engine.entities.count() / 16)?;
    let has_seat = |object: &crate::engine::Object| {
        object.is_alive && object.unit.is_some_and(|unit| unit.assigned == Some((vehicle.0, seat)))
    };
    Ok(engine.entities.objects().filter(|(_, object)| has_seat(object)).map(|(handle, _)| handle).collect())
}

/// A unit boards while it is both ordered and allowed to, and gets out when either ends.
fn order_in(engine: &mut Engine, units: Array, name: &str, is_on: bool) -> Result<(), Halt> {
    for Man(man) in one_or_many(&units.into())? {
        engine.set_property(man, name, is_on)?;
        if let Some(unit) = engine.unit_mut(man).filter(|_| name == "ordergetin" || !is_on) {
            unit.is_ordered_in = is_on;
        }
    }
    Ok(())
}

impl Engine {
    /// Our table's seats are invented.
    fn guess_seats(&mut self, vehicle: Handle) -> Result<(), Halt> {
        let node = self.entities.object(vehicle).and_then(|object| object.class.node);
        if node.is_some_and(|node| self.setup.game.is_invented(node)) {
            self.guess(crate::engine::Guess::ConfigEntry("transportSoldier".into()))?;
        }
        Ok(())
    }
}
