//! The difference between two worlds, as a list of single changes.

use smol_str::SmolStr;

use super::rosters::Manned;
use super::table::{Row, Table};
use super::{GroupId, Machine, Name, Owner, Side, Value, Vars, World};

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Created(Name),
    Deleted(Name),
    Field {
        of: Name,
        field: Field,
        value: Value,
    },
    /// A nil value means that the variable is no longer set.
    Var {
        of: Holder,
        name: SmolStr,
        value: Value,
    },
    /// The group was appended to the side's teams.
    Listed {
        side: Side,
        group: GroupId,
    },
    /// The side's teams changed in another way.
    Teams {
        side: Side,
        teams: Value,
    },
}

/// What a variable belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Mission,
    Collector,
    Logic(Side),
    Entity(Name, Machine),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Field {
    Owner,
    Supply,
    Bunker,
    Group,
    Vehicle,
    Position,
    Alive,
    Damage,
}

fn owner_value(owner: Option<Owner>) -> Value {
    owner.map(|owner| f32::from(owner.id())).into()
}

#[derive(Default)]
struct Changes(Vec<Change>);

impl Changes {
    fn table<T: Row>(&mut self, before: &Table<T>, after: &Table<T>, compare: impl Fn(&mut Changes, Name, &T, &T)) {
        let mut deleted = 0;
        before.beside(after, |old, new| match new {
            Some(new) => compare(self, *old.name(), old, new),
            None => {
                deleted += 1;
                self.0.push(Change::Deleted(*old.name()));
            }
        });
        if after.len() + deleted > before.len() {
            after.beside(before, |new, old| self.0.extend(old.is_none().then(|| Change::Created(*new.name()))));
        }
    }

    fn field<T: PartialEq>(&mut self, of: Name, field: Field, [old, new]: [T; 2], value: impl Fn(T) -> Value) {
        if old != new {
            self.0.push(Change::Field { of, field, value: value(new) });
        }
    }

    #[inline]
    fn vars(&mut self, of: Holder, old: &Vars, new: &Vars) {
        old.each_change(new, |name, value| self.0.push(Change::Var { of, name: name.clone(), value: value.clone() }));
    }

    fn entity_vars(&mut self, of: Name, old: &Vars, new: &Vars) {
        self.vars(Holder::Entity(of, Machine::Server), old, new);
    }
}

impl World {
    /// What differs in `after`, in engine order. The clock is left out.
    pub fn changes(&self, after: &World) -> Vec<Change> {
        let mut changes = Changes::default();
        changes.table(&self.towns, &after.towns, |changes, of, old, new| {
            changes.field(of, Field::Owner, [old.owner, new.owner], owner_value);
            changes.field(of, Field::Supply, [old.supply, new.supply], Value::from);
            changes.entity_vars(of, &old.vars, &new.vars);
        });
        changes.table(&self.camps, &after.camps, |changes, of, old, new| {
            if new.deleted && !old.deleted {
                changes.0.push(Change::Deleted(of));
            }
            changes.field(of, Field::Owner, [old.owner, new.owner], owner_value);
            changes.field(of, Field::Bunker, [old.bunker, new.bunker], |bunker| <&str>::from(bunker).into());
            changes.entity_vars(of, &old.vars, &new.vars);
        });
        changes.table(
            &self.groups,
            &after.groups,
            |changes, of, Manned { entity: old, .. }, Manned { entity: new, .. }| {
                changes.entity_vars(of, &old.vars, &new.vars);
                changes.vars(Holder::Entity(of, Machine::Headless), &old.headless_vars, &new.headless_vars);
            },
        );
        changes.table(&self.units, &after.units, |changes, of, old, new| {
            changes.field(of, Field::Group, [old.group, new.group], Value::from);
            changes.field(of, Field::Vehicle, [old.vehicle, new.vehicle], Value::from);
            if old.vehicle == new.vehicle {
                changes.field(of, Field::Position, [old.pos, new.pos], Value::from);
            }
            changes.field(of, Field::Alive, [old.alive, new.alive], Value::from);
            changes.field(of, Field::Damage, [old.damage, new.damage], Value::from);
            changes.entity_vars(of, &old.vars, &new.vars);
        });
        changes.table(
            &self.vehicles,
            &after.vehicles,
            |changes, of, Manned { entity: old, .. }, Manned { entity: new, .. }| {
                changes.field(of, Field::Position, [old.pos, new.pos], Value::from);
                changes.field(of, Field::Alive, [old.alive, new.alive], Value::from);
                changes.field(of, Field::Damage, [old.damage, new.damage], Value::from);
                changes.entity_vars(of, &old.vars, &new.vars);
            },
        );
        if !std::ptr::eq(self.sides(), after.sides()) {
            let unlisted = super::SideLogic::default();
            for (&side, new) in after.sides() {
                let old = self.logic(side).unwrap_or(&unlisted);
                if old == new {
                    continue;
                }
                let mut typed = |name: &str, [old, new]: [Value; 2]| {
                    let of = Holder::Logic(side);
                    changes.0.extend((old != new).then(|| Change::Var { of, name: name.into(), value: new }));
                };
                typed("wfbe_hq", [old.hq, new.hq].map(Value::or_null));
                typed("wfbe_hq_deployed", [old.hq_deployed, new.hq_deployed].map(Value::from));
                typed("wfbe_commander", [old.commander, new.commander].map(Value::or_null));
                typed("wfbe_structures", [old, new].map(|logic| logic.structures.clone().into()));
                let (old_teams, new_teams) = (after.with_nulls(&old.teams), after.with_nulls(&new.teams));
                match new_teams.strip_prefix(&old_teams[..]) {
                    Some(added) => {
                        changes.0.extend(added.iter().flatten().map(|&group| Change::Listed { side, group }))
                    }
                    None => {
                        let teams = Value::list(new_teams.iter().map(|team| team.map_or(Value::Null, Value::from)));
                        changes.0.push(Change::Teams { side, teams });
                    }
                }
                changes.vars(Holder::Logic(side), &old.vars, &new.vars);
            }
        }
        changes.vars(Holder::Mission, &self.vars, &after.vars);
        changes.vars(Holder::Collector, &self.collector, &after.collector);
        changes.0
    }

    /// A list of teams with a null for each group that is gone.
    fn with_nulls(&self, teams: &[Option<GroupId>]) -> Vec<Option<GroupId>> {
        teams.iter().map(|team| team.filter(|&team| self.group(team).is_some())).collect()
    }
}
