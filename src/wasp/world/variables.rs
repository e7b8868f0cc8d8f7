//! `getVariable` and `setVariable` on any entity.

use super::{CampId, GroupId, Name, Object, TownId, UnitId, Value, Vars, VehicleId, World};

impl World {
    /// The entity's variables, as the server sees them.
    pub fn vars_of(&self, name: Name) -> Option<&Vars> {
        self.group(GroupId(name)).map(|group| &group.vars).or_else(|| {
            Some(match self.object(name)? {
                Object::Town(town) => &town.vars,
                Object::Camp(camp) => &camp.vars,
                Object::Unit(unit) => &unit.vars,
                Object::Vehicle(vehicle) => &vehicle.vars,
            })
        })
    }

    fn vars_of_mut(&mut self, name: Name) -> Option<&mut Vars> {
        Some(match self.object(name) {
            None => &mut self.group_mut(GroupId(name))?.vars,
            Some(Object::Town(_)) => &mut self.town_mut(TownId(name))?.vars,
            Some(Object::Camp(_)) => &mut self.camp_mut(CampId(name))?.vars,
            Some(Object::Unit(_)) => &mut self.unit_mut(UnitId(name))?.vars,
            Some(Object::Vehicle(_)) => &mut self.vehicle_mut(VehicleId(name))?.vars,
        })
    }

    #[inline]
    pub fn var(&self, of: impl Into<Name>, name: &str) -> Option<&Value> {
        self.vars_of(of.into())?.get(name)
    }

    /// Sets a variable on the server alone. Writing what is there already copies no table.
    pub fn set_var(&mut self, of: impl Into<Name>, name: &str, value: impl Into<Value>) {
        let (of, value) = (of.into(), value.into());
        if self.vars_of(of).is_some_and(|vars| vars.stored(name) != Some(&value))
            && let Some(vars) = self.vars_of_mut(of)
        {
            vars.set(name, value);
        }
    }

    pub fn clear_var(&mut self, of: impl Into<Name>, name: &str) {
        let of = of.into();
        if self.var(of, name).is_some()
            && let Some(vars) = self.vars_of_mut(of)
        {
            vars.unset(name);
        }
    }

    /// Sets a group's variable on every machine.
    pub fn broadcast(&mut self, group: GroupId, name: &str, value: impl Into<Value>) {
        if let Some(group) = self.group_mut(group) {
            group.broadcast(name, value);
        }
    }
}
