//! The smallest world in which a pass would log its counters.
//!
//! A group with members has one man. A group that the log puts on no side is civilian, since `emptyFound` counts all
//! sides and the other counters leave that one out. There are no towns, bases or vehicles.

use super::lines::{Counters, EmptyGroups, PassLines};
use crate::log::Delegation;
use crate::wasp::model::flags;
use crate::wasp::world::{Edit, Group, GroupId, Name, Pos, Side, Unit, UnitId, Value, Vars, World};

/// Far more than the engine allows, so that a count that is only wrong still gets its predictions.
const GROUPS_MAX: u32 = 1_000;
const UNITS_MAX: u32 = 5_000;
const SIDES: [Side; 4] = [Side::West, Side::East, Side::Resistance, Side::Civilian];
const CIVILIAN: usize = 3;
const KINDS: [Kind; 4] = [Kind::Manned, Kind::Persistent, Kind::Stuck, Kind::Reaped];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Manned,
    /// Empty, and spared for its flag.
    Persistent,
    /// Empty and counted as reaped, but another machine owns it, so it stays.
    Stuck,
    /// Empty, and deleted in this pass.
    Reaped,
}

/// How many groups there are: by side, by kind, and then with a source and without.
type Census = [[[u32; 2]; KINDS.len()]; SIDES.len()];
const CENSUS_PLACES: usize = SIDES.len() * KINDS.len() * 2;

/// Is kept from pass to pass, since few groups come and go between two.
#[derive(Clone, Default)]
pub struct ImpliedWorld {
    world: World,
    census: Census,
    /// The variables of a group, by whether it has a source and whether it is persistent. Groups share them.
    vars: [[Option<Vars>; 2]; 2],
}

pub struct Implied {
    pub world: World,
    /// The audit shows that a group which was counted as reaped is still there.
    pub has_stuck_groups: bool,
    /// The world has the units of `DELEGSTAT`.
    pub has_units: bool,
}

impl ImpliedWorld {
    /// `None` if no world has these counters.
    pub fn of(&mut self, lines: &PassLines) -> Option<Implied> {
        let census = census(lines.counters.as_ref()?, lines.empty_groups.map(|line| line.fields))?;
        self.adjust_to(&census);
        let mut world = self.world.clone();
        let has_units = lines.delegation.is_some_and(|line| add_units(&mut world, &line.fields));
        let has_stuck_groups = census.iter().any(|kinds| kinds[Kind::Stuck as usize] != [0, 0]);
        Some(Implied { world, has_stuck_groups, has_units })
    }

    fn adjust_to(&mut self, census: &Census) {
        for (side, kinds) in census.iter().enumerate() {
            for (kind, counts) in KINDS.into_iter().zip(kinds) {
                for (untagged, &wanted) in counts.iter().enumerate() {
                    self.adjust_count(side, kind, untagged, wanted);
                }
            }
        }
    }

    /// `side`, `kind` and `untagged` are the place in the census.
    fn adjust_count(&mut self, side: usize, kind: Kind, untagged: usize, wanted: u32) {
        let present = std::mem::replace(&mut self.census[side][kind as usize][untagged], wanted);
        // No two groups share a serial number.
        let place = (side * KINDS.len() + kind as usize) * 2 + untagged;
        let serial = |number: u32| number as usize * CENSUS_PLACES + place;
        for number in wanted..present {
            self.world.apply(&Edit::Remove(group_id(serial(number)).0)).ok();
        }
        for number in present..wanted {
            self.add_group(serial(number), SIDES[side], kind, untagged == 0);
        }
    }

    fn add_group(&mut self, serial: usize, side: Side, kind: Kind, has_source: bool) {
        let id = group_id(serial);
        let mut group = Group::new(id, side);
        group.local = kind != Kind::Stuck;
        let is_persistent = kind == Kind::Persistent;
        let vars = &mut self.vars[usize::from(has_source)][usize::from(is_persistent)];
        group.vars = vars.get_or_insert_with(|| group_vars(has_source, is_persistent)).clone();
        self.world.insert_group(group);
        if kind == Kind::Manned {
            self.world.insert_unit(Unit::new(UnitId(Name::numbered("man-", serial)), id, Pos::default()));
        }
    }
}

fn group_vars(has_source: bool, is_persistent: bool) -> Vars {
    let source = has_source.then(|| (flags::SOURCE, Value::from("tagged")));
    source.into_iter().chain(is_persistent.then(|| (flags::PERSISTENT, true.into()))).collect()
}

fn group_id(serial: usize) -> GroupId {
    GroupId(Name::numbered("group-", serial))
}

fn census(counters: &Counters, audit: Option<EmptyGroups>) -> Option<Census> {
    if counters.empty > GROUPS_MAX || counters.groups.iter().any(|&groups| groups > GROUPS_MAX) {
        return None;
    }
    let mut persistent = counters.empty.checked_sub(counters.reaped)?;
    let mut reaped = counters.reaped;
    let audit = audit.unwrap_or(EmptyGroups { empty: [0; 3], persistent: [0; 3] });
    // A group that the sweep did not find has emptied since, and is not stuck.
    let mut may_be_stuck = counters.empty.saturating_sub(audit.persistent.iter().sum()).min(reaped);
    let mut census = Census::default();
    for (slot, kinds) in census.iter_mut().enumerate().take(CIVILIAN) {
        let mut room = counters.groups[slot];
        let mut untagged = counters.untagged[slot];
        let left_over = audit.empty[slot].saturating_sub(audit.persistent[slot]);
        let stuck = take(&mut may_be_stuck, left_over.min(room));
        reaped -= stuck;
        room -= stuck;
        let spared = take(&mut persistent, audit.persistent[slot].min(room));
        for (kind, count) in [(Kind::Manned, room - spared), (Kind::Persistent, spared), (Kind::Stuck, stuck)] {
            let without_source = take(&mut untagged, count);
            kinds[kind as usize] = [count - without_source, without_source];
        }
        if untagged > 0 {
            return None;
        }
    }
    census[CIVILIAN][Kind::Persistent as usize] = [0, persistent];
    census[CIVILIAN][Kind::Reaped as usize] = [0, reaped];
    Some(census)
}

/// Takes as much of `wanted` as there is.
fn take(supply: &mut u32, wanted: u32) -> u32 {
    let taken = wanted.min(*supply);
    *supply -= taken;
    taken
}

/// Gives the world this many local and remote units, and says whether it could. Groups of corpses are not modelled.
fn add_units(world: &mut World, &Delegation { units, local, .. }: &Delegation) -> bool {
    let manned: Vec<GroupId> = world.units().map(|unit| unit.group).collect();
    let Some(remote) = units.checked_sub(local).filter(|_| (manned.len() as u32..=UNITS_MAX).contains(&units)) else {
        return false;
    };
    let (staying, leaving) = manned.split_at(manned.len().min(local as usize));
    for &id in leaving {
        if let Some(group) = world.group_mut(id) {
            group.local = false;
        }
    }
    let crowds =
        [("local-", true, local as usize - staying.len()), ("remote-", false, remote as usize - leaving.len())];
    for (prefix, is_local, count) in crowds.into_iter().filter(|&(.., count)| count > 0) {
        let id = GroupId(Name::cut(prefix));
        world.insert_group(Group { local: is_local, ..Group::new(id, Side::Civilian) });
        for number in 0..count {
            world.insert_unit(Unit::new(UnitId(Name::numbered(prefix, number)), id, Pos::default()));
        }
    }
    true
}
