//! Who sits where.

use super::{Entities, Seat};
use crate::engine::Engine;
use crate::engine::handlers::Raised;
use crate::sqf::{Halt, Handle, Value};

impl Entities {
    /// Those of the vehicle's crew who have that kind of seat.
    pub fn occupants(&self, vehicle: Handle, seat: Seat) -> impl Iterator<Item = Handle> {
        let crew = self.object(vehicle).into_iter().flat_map(|vehicle| &vehicle.crew).copied();
        crew.filter(move |&unit| self.unit(unit).is_some_and(|unit| unit.seat == Some((vehicle, seat))))
    }

    /// `None` where the class's seats are not known.
    pub fn free_seats(&self, vehicle: Handle, seat: Seat) -> Option<usize> {
        let seats = self.object(vehicle)?.class.seats?.count(seat);
        Some(seats.saturating_sub(self.occupants(vehicle, seat).filter(|&unit| self.is_alive(unit)).count()))
    }

    /// Seats a unit that is on foot, whether or not there is room.
    pub fn seat(&mut self, handle: Handle, vehicle: Handle, seat: Seat) {
        let Some(object) = self.objects.get_mut(handle) else { return };
        let Some(unit) = &mut object.unit else { return };
        unit.seat = Some((vehicle, seat));
        if let Some(grid) = &mut self.grid {
            grid.remove(handle, object.position);
        }
        if let Some(vehicle) = self.objects.get_mut(vehicle) {
            vehicle.crew.push(handle);
        }
    }
}

impl Engine {
    /// Says whether there was a seat. A vehicle is local where its driver is.
    pub fn board(&mut self, handle: Handle, vehicle: Handle, seat: Seat) -> Result<bool, Halt> {
        let can_board = self.entities.object(vehicle).is_some_and(|it| !it.is_deleted && it.unit.is_none());
        let is_shared = matches!(seat, Seat::Cargo | Seat::Turret);
        let holders: Vec<Handle> = self.entities.occupants(vehicle, seat).filter(|_| !is_shared).collect();
        let is_full =
            self.entities.free_seats(vehicle, seat) == Some(0) || self.entities.first_living(&holders).is_some();
        let Some(owner) =
            self.entities.object(handle).filter(|it| it.unit.is_some() && !it.is_deleted).map(|it| it.owner)
        else {
            return Ok(false);
        };
        if !can_board || is_full {
            return Ok(false);
        }
        for unit in holders.into_iter().chain([handle]) {
            self.leave_seat(unit);
        }
        self.object_mut(handle);
        self.entities.seat(handle, vehicle, seat);
        if let Some(vehicle) =
            self.entities.objects.get_mut(vehicle).filter(|it| seat == Seat::Driver && !it.is_private)
        {
            vehicle.owner = owner;
        }
        self.raise_seat_event("getin", handle, vehicle, seat).map(|()| true)
    }

    pub fn dismount(&mut self, handle: Handle) -> Result<(), Halt> {
        match self.leave_seat(handle) {
            Some((vehicle, seat)) => self.raise_seat_event("getout", handle, vehicle, seat),
            None => Ok(()),
        }
    }

    fn raise_seat_event(&mut self, event: &str, unit: Handle, vehicle: Handle, seat: Seat) -> Result<(), Halt> {
        let seat = <&str>::from(if seat == Seat::Turret { Seat::Gunner } else { seat }).to_lowercase();
        self.raise(vehicle, event, Raised::Everywhere, &[seat.into(), Value::Object(unit)])
    }

    /// Puts the unit on the ground where its vehicle is, and gives the seat that it had.
    pub fn leave_seat(&mut self, handle: Handle) -> Option<(Handle, Seat)> {
        let (vehicle, seat) = self.entities.unit(handle)?.seat?;
        let position = self.entities.position(handle)?;
        let object = self.object_mut(handle)?;
        object.position = position;
        object.unit.as_mut()?.seat = None;
        if let Some(grid) = &mut self.entities.grid {
            grid.insert(handle, position);
        }
        if let Some(vehicle) = self.entities.objects.get_mut(vehicle) {
            vehicle.crew.retain(|&unit| unit != handle);
        }
        Some((vehicle, seat))
    }
}
