//! The helpers that work on units and groups.

use super::{Script, Step};
use crate::wasp::model::argument::{Body, Nullable};
use crate::wasp::model::{Effect, Quirk, Rule, flags};
use crate::wasp::world::{Class, GroupId, NEW_UNIT_PREFIX, Name, Object, Pos, Side, Unit, UnitId, Value, VehicleId};

impl Script {
    pub fn live_units(&self, objects: Vec<Nullable>) -> Vec<Name> {
        objects.into_iter().flatten().filter(|&name| self.world().object(name).is_some_and(Object::is_alive)).collect()
    }

    pub fn units_per_side(&mut self, objects: &[Nullable], sides: &[Side]) -> Value {
        let mut lists = vec![Vec::new(); sides.len()];
        for &name in objects {
            let side = name.and_then(|name| self.world().object(name)).map(|object| self.world().side(object));
            let found = sides.iter().position(|&listed| Some(listed) == side);
            self.leak("_find", found.map_or(-1.0, |index| index as f32));
            if let Some(index) = found {
                lists[index].extend(name);
            }
        }
        let lists = Value::from(lists);
        self.leak("_return", lists.clone());
        lists
    }

    pub fn config_gear(&self, class: &str) -> Value {
        let classes = self.world().config().child("CfgVehicles");
        let (soldier, backpack) = (classes.child(class), classes.child(class).child("backpack").text());
        let cargo = |list: &str, key: &str, variable_prefix: &str| {
            let (mut names, mut counts) = (Vec::new(), Vec::new());
            for (_, entry) in classes.child(backpack).child(list).entries().iter().filter(|_| !backpack.is_empty()) {
                let name = entry.child(key).text();
                if self.world().vars.get(&format!("{variable_prefix}{name}")).is_some() {
                    names.push(name);
                    counts.push(entry.child("count").number());
                }
            }
            Value::List(vec![names.into(), counts.into()])
        };
        let weapons =
            soldier.child("weapons").array().iter().filter(|weapon| !matches!(weapon.as_text(), Some("Throw" | "Put")));
        Value::List(vec![
            Value::list(weapons.cloned()),
            soldier.child("magazines").array().to_vec().into(),
            backpack.into(),
            Value::List(vec![cargo("TransportWeapons", "weapon", ""), cargo("TransportMagazines", "magazine", "Mag_")]),
        ])
    }

    pub fn unit_vehicle(&self, object: Nullable) -> Value {
        Value::or_null(
            object.map(|name| self.world().unit(UnitId(name)).and_then(|unit| unit.vehicle).map_or(name, Name::from)),
        )
    }

    pub fn change_group(&mut self, unit: UnitId, new_group: GroupId, side: Side) -> Step<()> {
        let Some(old_group) = self.world().unit(unit).map(|unit| unit.group) else { return Ok(()) };
        let living: Vec<UnitId> =
            self.world().members(old_group).filter(|unit| unit.alive).map(|unit| unit.id).collect();
        let needs_placeholder = living.len() < 2;
        self.leak("_units", living);
        let host = if !needs_placeholder {
            None
        } else if self.world().leader(old_group).is_some_and(|leader| self.world().is_local(leader)) {
            Some(old_group)
        } else if self.quirk(Quirk::PlaceholderFailureIgnored) {
            self.create_group(side, "misc")?
        } else if self.world().size(old_group) == 1 {
            return Ok(());
        } else {
            None
        };
        let placeholder = UnitId(self.world().unused_name(NEW_UNIT_PREFIX, 1));
        if let Some(host) = host {
            self.rule(Rule::PlaceholderMade, host);
            self.out.world.insert_unit(Unit::new(placeholder, host, Pos::default()));
        }
        self.out.world.join(unit, new_group, self.engine);
        self.out.world.delete_unit(placeholder, self.engine);
        if !needs_placeholder && self.quirk(Quirk::PlaceholderUnassigned) { self.use_undefined() } else { Ok(()) }
    }

    pub fn reveal_area(&mut self, observer: Name, range: f32, centre: Pos) {
        let mut targets = Vec::new();
        for name in self.world().near(centre, &[Class::All], range, self.engine).map(Object::name) {
            let crew = self.world().crew(VehicleId(name)).filter(|_| !self.quirk(Quirk::RevealSkipsCrew));
            targets.extend([name].into_iter().chain(crew.map(|unit| unit.id.0)));
        }
        self.out.effects.extend(targets.into_iter().map(|target| Effect::Reveal { observer, target }));
    }

    pub fn waypoints_complete(&self, group: GroupId) -> bool {
        self.world().group(group).is_some_and(|group| match group.current_waypoint.cmp(&group.waypoints) {
            std::cmp::Ordering::Greater => !self.quirk(Quirk::WaypointsCompleteByEquality),
            order => order.is_eq(),
        })
    }

    fn has_persistent_flag(&self, group: GroupId) -> bool {
        self.stored(group, flags::PERSISTENT)
            .is_some_and(|value| *value == true.into() || self.quirk(Quirk::PersistentFalseCountsAsSet))
    }

    pub fn can_update_team(&self, group: GroupId) -> bool {
        !(self.has_persistent_flag(group) && self.world().commander(self.world().group_side(group)).is_some())
    }

    pub fn trash(&mut self, body: Body) {
        match body {
            Body::Vehicle(vehicle) => drop(self.out.world.delete_vehicle(vehicle, self.engine)),
            Body::Unit(unit) => {
                let group = self.world().unit(unit).map(|unit| unit.group);
                self.out.world.delete_unit(unit, self.engine);
                if let Some(group) = group.filter(|&group| !self.has_persistent_flag(group)) {
                    self.out.world.delete_group(group, self.engine);
                }
            }
        }
    }
}
