//! Who is in which group and vehicle, and the writes that keep that consistent.

use smallvec::SmallVec;

use super::table::{Row, Slot, Table};
use super::{Group, GroupId, Name, Unit, UnitId, Vehicle, VehicleId, World};

/// Units in order. Most are held in the row itself, so that copying a page takes one allocation.
type Roster = SmallVec<[Slot; 8]>;

/// A group with its members, or a vehicle with its crew.
#[derive(Debug)]
pub(super) struct Manned<T> {
    pub entity: T,
    roster: Roster,
}

/// `SmallVec::clone` copies item by item, which is several times slower.
impl<T: Clone> Clone for Manned<T> {
    fn clone(&self) -> Manned<T> {
        Manned { entity: self.entity.clone(), roster: Roster::from_slice(&self.roster) }
    }
}

impl<T: Row> Row for Manned<T> {
    fn name(&self) -> &Name {
        self.entity.name()
    }
}

/// The members of a group or the crew of a vehicle, the dead included.
#[derive(Clone)]
pub struct Men<'a> {
    slots: std::slice::Iter<'a, Slot>,
    units: &'a Table<Unit>,
}

impl Men<'_> {
    pub fn is_empty(&self) -> bool {
        self.slots.len() == 0
    }
}

impl<'a> Iterator for Men<'a> {
    type Item = &'a Unit;

    #[inline]
    fn next(&mut self) -> Option<&'a Unit> {
        self.units.at(*self.slots.next()?)
    }
}

impl<T: Row> Table<Manned<T>> {
    fn add(&mut self, entity: T) {
        self.compact();
        self.push(Manned { entity, roster: Roster::new() });
    }

    fn enrol(&mut self, name: Option<Name>, unit: Slot) {
        name.and_then(|name| self.get_mut(&name)).into_iter().for_each(|row| row.roster.push(unit));
    }

    fn strike_off(&mut self, name: Option<Name>, unit: Slot) {
        name.and_then(|name| self.get_mut(&name)).into_iter().for_each(|row| row.roster.retain(|it| *it != unit));
    }

    /// Follows the units from one table to its compacted copy.
    fn follow(&mut self, from: &Table<Unit>, to: &Table<Unit>) {
        let moved = |&slot: &Slot| Some(to.find(from.at(slot)?.name())?.0);
        for row in std::mem::take(self).iter() {
            self.push(Manned { entity: row.entity.clone(), roster: row.roster.iter().filter_map(moved).collect() });
        }
    }
}

impl World {
    fn men<'a, T>(&'a self, of: Option<&'a Manned<T>>) -> Men<'a> {
        Men { slots: of.map_or([].iter(), |row| row.roster.iter()), units: &self.units }
    }

    /// `units`.
    pub fn members(&self, group: GroupId) -> Men<'_> {
        self.men(self.groups.get(&group.0))
    }

    pub fn size(&self, group: GroupId) -> usize {
        self.members(group).slots.len()
    }

    /// `crew`.
    pub fn crew(&self, vehicle: VehicleId) -> Men<'_> {
        self.men(self.vehicles.get(&vehicle.0))
    }

    pub fn groups_with_members(&self) -> impl Iterator<Item = (&Group, Men<'_>)> {
        self.groups.iter().map(|row| (&row.entity, self.men(Some(row))))
    }

    pub fn group_with_members(&self, group: GroupId) -> Option<(&Group, Men<'_>)> {
        let row = self.groups.get(&group.0)?;
        Some((&row.entity, self.men(Some(row))))
    }

    pub fn vehicle_with_crew(&self, vehicle: VehicleId) -> Option<(&Vehicle, Men<'_>)> {
        let row = self.vehicles.get(&vehicle.0)?;
        Some((&row.entity, self.men(Some(row))))
    }

    pub fn vehicles_with_crew(&self) -> impl Iterator<Item = (&Vehicle, Men<'_>)> {
        self.vehicles.iter().map(|row| (&row.entity, self.men(Some(row))))
    }

    /// Heeds no cap, unlike `createGroup`.
    pub fn insert_group(&mut self, group: Group) {
        self.groups.add(group);
    }

    pub fn insert_vehicle(&mut self, vehicle: Vehicle) {
        self.vehicles.add(vehicle);
    }

    /// Its group and its vehicle must be there already.
    pub fn insert_unit(&mut self, unit: Unit) {
        if let Some(holed) = self.units.compact() {
            self.groups.follow(&holed, &self.units);
            self.vehicles.follow(&holed, &self.units);
        }
        let (group, vehicle) = (unit.group.0, unit.vehicle.map(Name::from));
        let slot = self.units.push(unit);
        self.groups.enrol(Some(group), slot);
        self.vehicles.enrol(vehicle, slot);
    }

    pub fn remove_unit(&mut self, id: UnitId) {
        let Some((slot, _)) = self.units.find(&id.0) else { return };
        let Some(unit) = self.units.remove(slot) else { return };
        self.groups.strike_off(Some(unit.group.0), slot);
        self.vehicles.strike_off(unit.vehicle.map(Name::from), slot);
    }

    /// Whoever is aboard is left standing where the vehicle was.
    pub fn remove_vehicle(&mut self, id: VehicleId) {
        let Some((slot, _)) = self.vehicles.find(&id.0) else { return };
        for rider in self.crew(id).map(|unit| unit.id).collect::<Vec<_>>() {
            self.seat(rider, None);
        }
        self.vehicles.remove(slot);
    }

    pub fn remove_group(&mut self, id: GroupId) {
        let Some((slot, _)) = self.groups.find(&id.0) else { return };
        for member in self.members(id).map(|unit| unit.id).collect::<Vec<_>>() {
            self.remove_unit(member);
        }
        self.groups.remove(slot);
    }

    /// Makes the unit the group's last member.
    pub fn transfer(&mut self, id: UnitId, group: GroupId) {
        let Some((slot, _)) = self.units.find(&id.0).filter(|(_, unit)| unit.group != group) else { return };
        let left = self.units.at_mut(slot).map(|unit| std::mem::replace(&mut unit.group, group).0);
        self.groups.strike_off(left, slot);
        self.groups.enrol(Some(group.0), slot);
    }

    /// Puts the unit in the vehicle's last seat, or on foot where it is.
    pub fn seat(&mut self, id: UnitId, vehicle: Option<VehicleId>) {
        let Some((slot, unit)) = self.units.find(&id.0).filter(|(_, unit)| unit.vehicle != vehicle) else { return };
        let (here, left) = (self.unit_pos(unit), unit.vehicle);
        self.units.at_mut(slot).into_iter().for_each(|unit| (unit.pos, unit.vehicle) = (here, vehicle));
        self.vehicles.strike_off(left.map(Name::from), slot);
        self.vehicles.enrol(vehicle.map(Name::from), slot);
    }
}
