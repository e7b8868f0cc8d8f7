//! Groups and their members.

use super::operand::{Array, Man, Object, Operand, Team, Text, element, object_or_null, one_or_many, optional};
use crate::engine::{Behaviour, Engine, EntityRef, EventKind};
use crate::sqf::{Halt, Handle, Side, Value};

commands! {
    Exact "allGroups" (e) => {
        let groups = e.entities.groups().filter(|(_, group)| group.side != Side::Logic);
        let groups: Vec<Value> = groups.map(|(handle, _)| Value::Group(handle)).collect();
        e.vm.make_room(groups.len())?;
        Value::array(groups)
    };
    Exact "group" (e, object: Object) => Value::Group(e.entities.group_of(object.0.into()).unwrap_or(Handle::NULL));
    Exact "units" (e, team: Team) => e.objects_value(Vec::from(e.members(team)))?;
    Approximate "leader" | "formationLeader" (e, team: Team) => object_or_null(e.members(team).first().copied());
    Approximate "selectLeader" (e, team: Team, leader: Man) => {
        e.record(EventKind::Setting, "selectLeader", || [Some(team.0.into()), Some(Value::Object(leader.0))])?;
        if let Some(group) = e.entities.group_of(team.0).and_then(|group| e.group_mut(group)) {
            group.units.sort_by_key(|&unit| unit != leader.0);
        }
    };
    Approximate "behaviour" (e, object: Object) => {
        let first = e.entities.object(object.0).and_then(|found| found.crew.first().copied());
        e.entities.unit(first.unwrap_or(object.0)).map_or("ERROR", |unit| {
            if unit.is_in_combat && unit.behaviour != Behaviour::Careless { Behaviour::Combat } else { unit.behaviour }.into()
        })
    };
    Approximate "setBehaviour" (e, team: Team, name: Text) => {
        if let Ok(behaviour) = name.parse::<Behaviour>() {
            for member in e.members(team).to_vec() {
                if let Some(unit) = e.unit_mut(member) {
                    unit.behaviour = behaviour;
                }
            }
        }
        super::properties::set_on_group(e, team, "behaviour", &name)?
    };

    Exact "createCenter" (_, side: Side) => side;
    Exact "createGroup" (e, side: Side) => match side {
        Side::Enemy | Side::Friendly | Side::Unknown => Value::Group(Handle::NULL),
        side => Value::Group(e.create_group(side)?),
    };
    Exact "deleteGroup" (e, team: Team) => if let EntityRef::Group(group) = team.0 { e.delete_group(group) };
    Exact "join" | "joinSilent" (e, units: Array, team: Team) => {
        let group = e.entities.group_of(team.0).unwrap_or(Handle::NULL);
        e.vm.spend(units.len() * 16)?;
        one_or_many::<Object>(&units.into())?.into_iter().try_for_each(|unit| e.join(unit.0, group))?
    };
    Approximate "createUnit" (e, subject: Value, arguments: Array) => match subject {
        Value::Text(class) => create_with_init(e, &class, &arguments)?.into(),
        team => {
            let unit = create(e, Team::read(team)?, &element::<Text>(&arguments, 0)?, &arguments, 1)?;
            e.apply_placement(unit, &arguments)?;
            Value::Object(unit)
        }
    };
}

impl Engine {
    pub(super) fn members(&self, team: Team) -> &[Handle] {
        self.entities.group_of(team.0).and_then(|group| self.entities.group(group)).map_or(&[], |group| &group.units)
    }
}

fn create(
    engine: &mut Engine,
    team: Team,
    class_name: &Text,
    arguments: &Array,
    position_index: usize,
) -> Result<Handle, Halt> {
    let position = engine.destination(element(arguments, position_index)?)?;
    let class = engine.class(class_name)?;
    let Some(group) = engine.entities.group_of(team.0).filter(|_| !engine.lacks_class(&class)) else {
        return Ok(Handle::NULL);
    };
    let unit = engine.create_unit(group, class, position)?;
    engine.issue_gear(unit, class_name);
    Ok(unit)
}

/// The old form: `class createUnit [position, group, init, skill, rank]`.
fn create_with_init(engine: &mut Engine, class: &Text, arguments: &Array) -> Result<(), Halt> {
    let unit = create(engine, element(arguments, 1)?, class, arguments, 0)?;
    if let Some(skill) = optional::<f32>(arguments, 3)? {
        engine.set_property(unit, "skill", skill)?;
    }
    if let Some(rank) = optional::<Text>(arguments, 4)? {
        engine.set_property(unit, "rank", rank.to_ascii_uppercase())?;
    }
    match optional::<Text>(arguments, 2)?.filter(|init| unit != Handle::NULL && !init.is_empty()) {
        Some(init) => engine.run_init_code_everywhere(unit, init),
        None => Ok(()),
    }
}
