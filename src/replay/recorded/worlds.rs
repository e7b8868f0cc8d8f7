//! Worlds built from the recorder's rows.

use foldhash::{HashMap, HashSet};
use smol_str::SmolStr;

use super::mirror::Mirror;
use crate::log::recording::{Asked, Held, Id, Members};
use crate::wasp::model::Call;
use crate::wasp::world::{
    Camp, CampId, Group, GroupId, Name, Patch, Side, SideLogic, THREE_WAY, Town, TownId, Unit, UnitId, Value, Vars,
    Vehicle, VehicleId, World, WorldSpec,
};

/// Two machines put one town this close, and no two towns are.
const SAME_PLACE_M: f32 = 25.0;
const UNITS_MAX: usize = 20_000;

/// The ids of one machine, with the names that they have in a world.
#[derive(Default)]
pub struct Naming(pub HashMap<Id, Name>);

impl Naming {
    fn give(&mut self, id: Id, prefix: &str) -> Name {
        *self.0.entry(id).or_insert_with(|| Name::numbered(prefix, id.0 as usize))
    }

    pub fn of(&self, id: Option<Id>) -> Option<Name> {
        self.0.get(&id?).copied()
    }

    /// What the world does not hold becomes `stranger`.
    fn translated(&self, value: &Value, stranger: &Value) -> Value {
        let mut value = value.clone();
        value.map_leaves(&mut |leaf| {
            if leaf.as_name().is_some() {
                *leaf = self.of(Id::of(leaf)).map_or_else(|| stranger.clone(), Value::Ref);
            }
        });
        value
    }

    pub fn vars(&self, names: &[SmolStr], values: Option<&Vec<Value>>) -> Vars {
        let pairs = names.iter().zip(values.into_iter().flatten()).filter(|(_, value)| !value.is_nil());
        pairs.map(|(name, value)| (name.as_str(), self.translated(value, &Value::Null))).collect()
    }
}

impl Mirror {
    /// The settings, towns and camps. A town in `view` is as that machine saw it, and is named by its ids.
    fn map(&self, view: &[Held], time: f32) -> Result<(WorldSpec, Naming), String> {
        let mut spec = WorldSpec { time, ..WorldSpec::default() };
        let mut naming = Naming::default();
        let mut taken = HashSet::<Name>::default();
        let mut seen = 0;
        for own in self.held.values() {
            let row = self.towns.get(&own.id).ok_or("a town's place was not recorded")?;
            let viewed = view.iter().find(|it| it.pos.distance(own.pos) < SAME_PLACE_M);
            let held = viewed.unwrap_or(own);
            if held.camps.len() > row.camps.len() {
                return Err(format!("the caller saw camps of {} that the server had not recorded", row.name));
            }
            let mut name = |wanted: Name, spare: Name, id: Option<Id>| {
                let name = if !wanted.as_str().is_empty() && taken.insert(wanted) { wanted } else { spare };
                naming.0.extend(id.filter(|_| viewed.is_some()).map(|id| (id, name)));
                name
            };
            let id = TownId(name(Name::cut(&row.name), Name::numbered("town-", own.id.0 as usize), Some(held.id)));
            for (number, (&(camp, owner, bunker), &pos)) in (1..).zip(held.camps.iter().zip(&row.camps)) {
                let spare = Name::numbered("camp-", spec.camps.len());
                let name = CampId(name(Name::numbered(&format!("{id}-"), number), spare, camp));
                spec.camps.push(Camp { owner, bunker, deleted: camp.is_none(), ..Camp::new(name, id, pos) });
            }
            let name = Some(row.name.clone()).filter(|name| name != id.0.as_str() && !name.is_empty());
            spec.towns.push(Town {
                name,
                owner: held.owner,
                camps_listed: held.camps_listed,
                ..Town::new(id, row.pos)
            });
            seen += usize::from(viewed.is_some());
        }
        if seen < view.len() {
            return Err("the caller saw a town that the server had not recorded".into());
        }
        Ok((spec, naming))
    }

    /// Adds the settings, with a caller's own laid over the server's.
    fn finish(
        &self,
        mut spec: WorldSpec,
        naming: &Naming,
        rules: Option<&(bool, Vec<Value>)>,
    ) -> Result<World, String> {
        spec.vars = naming.vars(&self.names.settings, Some(&self.settings));
        spec.vars.overlay(&naming.vars(&self.names.settings, rules.map(|(_, values)| values)));
        spec.vars.set(THREE_WAY, rules.map_or(self.is_three_way, |&(is_three_way, _)| is_three_way));
        spec.build().map_err(|error| format!("the recorded state is impossible: {error}"))
    }

    /// All that the server saw. An empty group is local if its last leader was.
    pub fn world(&self, time: f32) -> Result<(World, Naming), String> {
        let (mut spec, mut naming) = self.map(&[], time)?;
        // A group that was deleted while the recorder went through the list has no row.
        let groups = self.group_order.iter().filter_map(|&id| Some((id, self.groups.get(&id)?)));
        let groups: Vec<_> = groups.map(|(id, row)| (id, GroupId(naming.give(id, "group-")), row)).collect();
        let hulls = self.hull_order.iter().filter_map(|&id| Some((id, self.hulls.get(&id)?)));
        let hulls: Vec<_> = hulls.map(|(id, row)| (id, VehicleId(naming.give(id, "hull-")), row)).collect();
        for &(id, group, row) in &groups {
            let vars = naming.vars(&self.names.of_groups, self.flags.get(&id));
            spec.groups.push(Group { local: self.led_from_server.contains(&id), vars, ..Group::new(group, row.side) });
            self.add_members(&mut spec, &mut naming, (id, group), &row.members)?;
        }
        for &(id, hull, row) in &hulls {
            let vars = naming.vars(&self.names.of_hulls, self.flags.get(&id));
            spec.vehicles.push(Vehicle {
                alive: row.alive,
                damage: Some(row.damage),
                speed: row.speed,
                can_move: row.can_move,
                local: row.local,
                vars,
                ..Vehicle::new(hull, row.kind, row.pos)
            });
        }
        for (&side, row) in &self.sides {
            let teams = row.teams.iter().map(|&team| naming.of(team).map(GroupId)).collect();
            spec.sides.insert(side, SideLogic { hq: naming.of(row.hq).map(VehicleId), teams, ..SideLogic::default() });
        }
        let mut world = self.finish(spec, &naming, None)?;
        // One by one, since a crew's order is not that of the groups.
        for (_, hull, row) in hulls {
            for rider in row.crew.iter().filter_map(|&rider| naming.of(Some(rider))) {
                world.patch(&Patch { vehicle: Some(Some(hull)), ..Patch::of(rider) }).map_err(|it| it.to_string())?;
            }
        }
        Ok((world, naming))
    }

    fn add_members(
        &self,
        spec: &mut WorldSpec,
        naming: &mut Naming,
        (id, group): (Id, GroupId),
        members: &Members,
    ) -> Result<(), String> {
        match *members {
            Members::Listed(ref units) => {
                for &unit in units {
                    let row = self.units.get(&unit).ok_or("a unit was not recorded")?;
                    // One that changed groups while the recorder went through them is listed twice.
                    if naming.of(Some(unit)).is_none() {
                        spec.units.push(Unit {
                            alive: row.alive,
                            damage: Some(row.damage),
                            player: row.player,
                            playable: row.playable,
                            behaviour: row.behaviour,
                            ..Unit::new(UnitId(naming.give(unit, "unit-")), group, row.pos)
                        });
                    }
                }
            }
            // Of a far group only the counts matter, so its members all stand at one spot.
            Members::Counted { all, living, players, is_leader_alive } => {
                let pos = self.spots.get(&id).copied().unwrap_or_default();
                for at in 0..all {
                    let from_last = all - 1 - at;
                    let blank = Unit::new(UnitId(Name::numbered(&format!("{group}-man-"), at + 1)), group, pos);
                    let alive = if at == 0 { is_leader_alive } else { from_last < living };
                    spec.units.push(Unit { alive, player: from_last < players, ..blank });
                }
            }
        }
        if spec.units.len() > UNITS_MAX { Err(format!("the state has more than {UNITS_MAX} units")) } else { Ok(()) }
    }

    /// The world as the caller saw it, the call in that world, and the answer that it got.
    pub fn question(&self, asked: &Asked, time: f32) -> Result<(World, Call, Option<Value>), String> {
        let (mut spec, naming) = self.map(&asked.towns, time)?;
        let group_of = |side: Side| GroupId(Name::cut(&format!("{side}-bystanders")));
        spec.groups.extend(Side::WARRING.map(|side| Group::new(group_of(side), side)));
        for (number, &(kind, side, pos)) in asked.bystanders.iter().enumerate().filter(|(_, it)| it.1.slot().is_some())
        {
            let ride = kind.map(|kind| Vehicle::new(VehicleId(Name::numbered("bystander-hull-", number)), kind, pos));
            let blank = Unit::new(UnitId(Name::numbered("bystander-", number)), group_of(side), pos);
            spec.units.push(Unit { vehicle: ride.as_ref().map(|ride| ride.id), ..blank });
            spec.vehicles.extend(ride);
        }
        let stranger = Value::Ref(Name::cut("an unrecorded object"));
        let mut args = naming.translated(&asked.args, &stranger);
        if let (Value::List(args), Some(spot)) = (&mut args, asked.spot)
            && let Some(death) = args.first_mut()
        {
            *death = spot.into();
        }
        if args.any(&mut |leaf| *leaf == stranger) {
            return Err(format!("{} was asked about an object that is no town", asked.function));
        }
        let answer = asked.answer.as_ref().map(|answer| naming.translated(answer, &stranger));
        Ok((self.finish(spec, &Naming::default(), asked.rules.as_ref())?, Call::new(asked.function, args), answer))
    }
}
