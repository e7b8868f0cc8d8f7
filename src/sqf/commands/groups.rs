//! Groups and their members.

use super::gear::{self, Slot};
use super::operand::{Array, Object, Operand, Team, Text, element};
use crate::sqf::vm::{Fault, Halt, Value, Vm, value};
use crate::wasp::world::{self, Behaviour, ENTITIES_MAX, GroupId, NEW_UNIT_PREFIX, Side, Unit, UnitId, World};

commands! {
    "allGroups" (vm) => {
        let groups = vm.world.group_ids();
        vm.make_room(groups.len())?;
        Value::array(groups.into_iter().map(|group| vm.group_value(Some(group))))
    };
    "group" (vm, object: Object) => {
        let group = group_of(vm, Team(object.0)).map(|(_, group)| group);
        vm.group_value(group)
    };
    "units" (vm, team: Team) => {
        let group = group_of(vm, team).map(|(_, group)| group);
        vm.objects_value(|world| group.into_iter().flat_map(|group| world.members(group)).map(|unit| unit.id.0).collect())?
    };
    "leader" (vm, team: Team) => {
        let leader = group_of(vm, team).and_then(|(_, group)| vm.world.leader(group)).map(|leader| leader.id);
        vm.object_value(leader)
    };
    "currentWaypoint" (vm, team: Team) => group_of(vm, team).and_then(|(world, id)| world.group(id)).map_or(0.0, |it| f32::from(it.current_waypoint));
    "waypoints" (vm, team: Team) => {
        let group = group_of(vm, team).and_then(|(world, id)| world.group(id)).map(|group| (group.id, usize::from(group.waypoints)));
        let (id, count) = group.map_or((None, 0), |(id, count)| (Some(id), count));
        vm.make_room(3 * count)?;
        Value::array((0..count).map(|index| Value::array([vm.group_value(id), index.into()])))
    };

    "addWaypoint" (vm, team: Team, arguments: Array) => {
        super::objects::place(vm, element(&arguments, 0)?)?;
        vm.act(Some(&Value::Group(team.0)), "addWaypoint", Some(&arguments.into()))?;
        let id = group_of(vm, team).map(|(_, group)| group);
        let index = id.and_then(|id| vm.world.group_mut(id)).map(|group| {
            let count = group.waypoints;
            std::mem::replace(&mut group.waypoints, count.saturating_add(1))
        });
        Value::array([vm.group_value(id), index.map_or(-1.0, f32::from).into()])
    };
    "deleteWaypoint" (vm, waypoint: Array) => {
        let (id, index) = (group_of(vm, element(&waypoint, 0)?).map(|(_, group)| group), element::<f32>(&waypoint, 1)?);
        if let Some(group) = id.and_then(|id| vm.world.group_mut(id)).filter(|group| (0.0..f32::from(group.waypoints)).contains(&index)) {
            group.waypoints -= 1;
        }
        vm.act(None, "deleteWaypoint", Some(&waypoint.into()))?
    };
    "setCurrentWaypoint" (vm, team: Team, waypoint: Array) => {
        let (id, index) = (group_of(vm, team).map(|(_, group)| group), element::<f32>(&waypoint, 1)?);
        id.and_then(|id| vm.world.group_mut(id)).into_iter().for_each(|group| group.current_waypoint = index as u16);
        vm.act(Some(&Value::Group(team.0)), "setCurrentWaypoint", Some(&waypoint.into()))?
    };
    "setBehaviour" (vm, team: Team, name: Text) => {
        let behaviour = <Behaviour as strum::VariantArray>::VARIANTS.iter().find(|&&it| name.eq_ignore_ascii_case(it.into()));
        let members: Vec<UnitId> = group_of(vm, team).into_iter().flat_map(|(world, id)| world.members(id)).map(|unit| unit.id).collect();
        vm.spend(vm.world.entity_count())?;
        for (&behaviour, id) in behaviour.into_iter().cycle().zip(members) {
            vm.world.unit_mut(id).into_iter().for_each(|unit| unit.behaviour = behaviour);
        }
        vm.act(Some(&Value::Group(team.0)), "setBehaviour", Some(&Value::Text(name)))?
    };

    "createGroup" (vm, side: Option<Side>) => {
        let side = side.filter(|side| side.as_owner().is_some()).ok_or_else(|| Fault::unknown("the world has groups of the four sides only"))?;
        vm.spend(vm.world.entity_count())?;
        let group = vm.world.create_group(side);
        vm.group_value(group)
    };
    "deleteGroup" (vm, team: Team) => {
        let engine = vm.engine;
        if let Some((_, name)) = vm.entity(team.0) {
            vm.delete(name, |world| world.delete_group(GroupId(name), engine))?;
        }
    };
    "join" | "joinSilent" (vm, units: Array, team: Team) => {
        let group = group_of(vm, team).map(|(_, group)| group);
        vm.spend(units.len() * vm.world.entity_count())?;
        for unit in units.items().iter() {
            if let Some((_, name)) = vm.entity(Object::read(unit.clone())?.0) {
                vm.world.join(UnitId(name), group, vm.engine);
            }
        }
    };
    "createUnit" (vm, subject: Value, arguments: Array) => match subject {
        Value::Text(_) => return Err(Fault::unknown("createUnit with a class on its left runs an init string")),
        team => create_unit(vm, Team::read(team)?, &arguments)?,
    };
}

/// The group itself, a unit's, or that of a vehicle's first crew member.
fn group_of(vm: &Vm, team: Team) -> Option<(&World, GroupId)> {
    let (world, name) = vm.entity(team.0)?;
    let group = match world.group(GroupId(name)) {
        Some(group) => group.id,
        None => match world.object(name)? {
            world::Object::Unit(unit) => unit.group,
            world::Object::Vehicle(vehicle) => world.crew(vehicle.id).next()?.group,
            _ => return None,
        },
    };
    Some((world, group))
}

fn create_unit(vm: &mut Vm, team: Team, arguments: &Array) -> Result<Value, Halt> {
    let (class, pos): (Text, _) = (element(arguments, 0)?, super::objects::place(vm, element(arguments, 1)?)?);
    let Some(group) = group_of(vm, team).map(|(_, group)| group).filter(|&group| vm.world.group(group).is_some())
    else {
        return Ok(vm.object_value(None::<UnitId>));
    };
    vm.make_room_for_entity()?;
    let id = UnitId(vm.world.unused_name(NEW_UNIT_PREFIX, 1));
    vm.world.insert_unit(Unit::new(id, group, pos.unwrap_or_default()));
    vm.act(Some(&Value::Group(team.0)), "createUnit", Some(&arguments.clone().into()))?;
    let (unit, soldier) = (vm.object_value(Some(id)), vm.world.config().child("CfgVehicles").child(&class).clone());
    for (slot, list) in [(Slot::Weapon, "weapons"), (Slot::Magazine, "magazines")] {
        for item in soldier.child(list).array().iter().filter_map(world::Value::as_text) {
            gear::add(vm, Object::read(unit.clone())?, slot, value::Text::new(item, None))?;
        }
    }
    Ok(unit)
}

impl Vm {
    pub(super) fn make_room_for_entity(&mut self) -> Result<(), Halt> {
        if self.world.entity_count() >= ENTITIES_MAX {
            return Err(Fault::budget(format!("the world has more than {ENTITIES_MAX} entities")));
        }
        self.spend(8 * self.world.entity_count())
    }
}
