//! The spaces that are small enough to try whole.

use crate::log::Event;
use crate::search::Scenario;
use crate::wasp::model::{Call, Function, flags};
use crate::wasp::world::{
    Bunker, Camp, CampId, Group, GroupId, Kind, Name, Owner, Pos, Setting, Side, SideLogic, Town, TownId, Unit, UnitId,
    Value, Vehicle, VehicleId,
};

/// Spells a number in mixed radix, one choice a digit. Every case of a space makes the same choices.
struct Digits {
    rest: u64,
    cases: u64,
}

impl Digits {
    fn pick<T: Clone, const N: usize>(&mut self, choices: [T; N]) -> T {
        let choice = choices[(self.rest % N as u64) as usize].clone();
        (self.rest, self.cases) = (self.rest / N as u64, self.cases * N as u64);
        choice
    }
}

/// `None` once every case of every space has been given.
pub fn nth_small(mut number: u64) -> Option<Scenario> {
    [arrays, six_flags, two_camps].into_iter().find_map(|space| {
        let mut digits = Digits { rest: number, cases: 1 };
        let scenario = space(&mut digits);
        number = number.saturating_sub(digits.cases);
        (digits.rest == 0).then_some(scenario)
    })
}

fn ask(function: Function, args: impl Into<Value>) -> Event {
    Event::Ask(Call::new(function, args))
}

/// Up to three elements of two values, and each index from before the start to past the end.
fn arrays(digits: &mut Digits) -> Scenario {
    let array = Value::list([(); 3].into_iter().filter_map(|()| digits.pick([None, Some(0.0), Some(1.0)])));
    let index = Value::from(digits.pick([-1.0, -0.5, 0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0]));
    let with_index = [Function::ArrayRemoveIndex, Function::ReplaceArray, Function::ArrayPush];
    let mut steps = with_index.map(|function| ask(function, vec![array.clone(), index.clone()])).to_vec();
    steps.push(ask(Function::ArrayShift, vec![array, Value::list([index])]));
    Scenario { steps, ..Scenario::default() }
}

/// A listed group at base, local or not, with each flag unset, false or true.
fn six_flags(digits: &mut Digits) -> Scenario {
    let mut scenario = Scenario::default();
    let mut group = Group { local: digits.pick([true, false]), ..Group::new(GroupId(Name::cut("group1")), Side::West) };
    for flag in [flags::PERSISTENT, flags::DRIVEN, flags::FOUNDED, flags::REFIT, flags::PATROL, flags::DISBAND] {
        digits.pick([None, Some(false), Some(true)]).into_iter().for_each(|value| group.vars.set(flag, value));
    }
    let (world, hq) = (&mut scenario.world, Vehicle::new(VehicleId(Name::cut("hq")), Kind::Building, Pos::default()));
    world
        .units
        .extend(digits.pick([true, false]).then(|| Unit::new(UnitId(Name::cut("unit1")), group.id, Pos::default())));
    world.sides.insert(Side::West, SideLogic { hq: Some(hq.id), teams: vec![Some(group.id)], ..SideLogic::default() });
    let of_side = [Function::CountTeams, Function::CountFoundedTeams, Function::OwnStrength, Function::RetireTeam];
    scenario.steps = of_side.map(|function| ask(function, Side::West)).to_vec();
    scenario.steps.extend([ask(Function::NeedsType, group.id), Event::Wait(360.0)]);
    (world.groups, world.vehicles) = (vec![group], vec![hq]);
    scenario
}

/// A town with up to two camps in every state, in each respawn mode.
fn two_camps(digits: &mut Digits) -> Scenario {
    const OWNERS: [Option<Owner>; 3] = [Some(Owner::West), Some(Owner::East), None];
    let mut scenario = Scenario::default();
    let id = TownId(Name::cut("town1"));
    scenario.world.towns.push(Town { owner: digits.pick(OWNERS), ..Town::new(id, Pos::default()) });
    scenario.world.vars.set(Setting::RespawnMode.name(), digits.pick([1.0, 2.0, 3.0]));
    for number in 1..=2 {
        let camp = Camp {
            owner: digits.pick(OWNERS),
            ..Camp::new(CampId(Name::numbered("camp", number)), id, Pos::default())
        };
        let bunker = digits.pick([Bunker::Alive, Bunker::Dead, Bunker::Deleted, Bunker::Unset]);
        scenario.world.camps.extend(digits.pick([Some(false), Some(true), None]).map(|deleted| Camp {
            bunker,
            deleted,
            ..camp
        }));
    }
    let (town, west) = (Value::from(id), Value::from(Side::West));
    scenario.steps = vec![
        ask(Function::GetTotalCamps, id),
        ask(Function::GetFriendlyCamps, vec![town.clone(), west.clone(), true.into()]),
        ask(Function::DepotPurchase, vec![town.clone(), west.clone(), true.into()]),
        ask(Function::CaptureRate, vec![town, west.clone()]),
        ask(Function::GetRespawnCamps, vec![Pos::default().into(), west]),
    ];
    scenario
}
