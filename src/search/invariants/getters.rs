//! The camp getters and their gates.

use super::{Held, Invariant, Probe, is_sub_list, items};
use crate::wasp::model::{Call, Function, Query};
use crate::wasp::world::{
    Bunker, CampId, Group, GroupId, Name, Owner, Pos, Setting, Side, SideLogic, Town, TownId, Unit, UnitId, Value,
    World, WorldSpec,
};

const GUEST: &str = "invariant-guest";

impl Probe<'_> {
    pub(super) fn check_getters(&self, query: &Query<'_>) -> Held {
        match *query {
            Query::GetTotalCamps(town) | Query::GetTotalCampsOnSide(town, _) => self.counts_agree(town)?,
            Query::GetFriendlyCamps(town, side, _) => self.live_filter(town, side)?,
            Query::CaptureRate(town, side) => self.capture_rate(town, side)?,
            Query::DepotPurchase(town, side @ (Side::West | Side::East), true) => self.gates_agree(town, side)?,
            Query::GetRespawnCamps(death, side) => self.respawn_camps(death.0, side)?,
            Query::GetRespawnThreeway(_)
            | Query::DepotPurchase(..)
            | Query::FastTravel(..)
            | Query::PlayerRespawn(..) => {}
            Query::CaptureTick(town) => return self.lone_attacker(town).and_then(|()| self.is_fair()),
            _ => return Ok(()),
        }
        Invariant::PureAndFair
            .requires(self.world.changes(&self.outcome.world).is_empty(), "a getter changes nothing")?;
        self.is_fair()
    }

    fn counts_agree(&self, town: TownId) -> Held {
        let mut sum = 0;
        for side in Side::WARRING {
            let listed = items(&self.ask(self.world, Function::GetFriendlyCamps, [town.into(), side.into()])).len();
            let counted = self.ask(self.world, Function::GetTotalCampsOnSide, [town.into(), side.into()]);
            Invariant::CountsAgree.requires(counted == listed.into(), "a side's count is the length of its list")?;
            sum += listed;
        }
        let total = self.ask(self.world, Function::GetTotalCamps, [town.into()]).as_number();
        Invariant::CountsAgree.requires(total >= Some(sum as f32), "the sides' counts add up to at most the total")
    }

    fn live_filter(&self, town: TownId, side: Side) -> Held {
        let [live, all] = [true, false]
            .map(|live| self.ask(self.world, Function::GetFriendlyCamps, [town.into(), side.into(), live.into()]));
        let has_repeat = items(&all).iter().enumerate().any(|(at, camp)| items(&all)[..at].contains(camp));
        Invariant::LiveFilter
            .requires(is_sub_list(&live, &all) && !has_repeat, "the live camps are a sub-list, with no camp twice")
    }

    fn capture_rate(&self, town: TownId, side: Side) -> Held {
        let rate = self.outcome.value.as_number().unwrap_or(f32::NAN);
        let most = self.world.setting(Setting::CaptureRate) * self.world.setting(Setting::CaptureRateMax);
        Invariant::CaptureRate.requires((1.0..=most.max(1.0)).contains(&rate), "the rate is from 1 to its maximum")?;
        let Some(camp) = self.world.camps_of(town).find(|camp| !camp.is_held_by(side)) else { return Ok(()) };
        let mut gained = self.world.clone();
        gained.camp_mut(camp.id).into_iter().for_each(|camp| camp.owner = side.as_owner());
        let then = self.ask(&gained, Function::CaptureRate, [town.into(), side.into()]).as_number();
        Invariant::CaptureRate.requires(then >= Some(rate), "the rate never falls when the attacker gains a camp")
    }

    /// The town and its camps alone, with another owner, and one soldier of the side at `pos`.
    fn siege(&self, town: TownId, owner: Owner, side: Side, pos: Pos) -> Option<WorldSpec> {
        let town = Town { owner: Some(owner), ..self.world.town(town)?.clone() };
        let mut spec = WorldSpec {
            camps: self.world.camps_of(town.id).cloned().collect(),
            towns: vec![town],
            ..WorldSpec::default()
        };
        let group = Group::new(GroupId(Name::cut("invariant-guests")), side);
        spec.units.push(Unit::new(UnitId(Name::cut(GUEST)), group.id, pos));
        spec.groups.push(group);
        spec.sides.insert(side, SideLogic { fast_travel: true, ..SideLogic::default() });
        Some(spec)
    }

    fn lone_attacker(&self, id: TownId) -> Held {
        let Some(town) = self.world.town(id).filter(|_| self.world.camps_of(id).next().is_none()) else {
            return Ok(());
        };
        let Some(mut world) = self.siege(id, Owner::East, Side::West, town.pos).and_then(|spec| spec.build().ok())
        else {
            return Ok(());
        };
        world.vars.set(Setting::CaptureMode.name(), self.world.setting(Setting::CaptureMode));
        let falls = (0..=town.supply.unwrap_or(town.starting_supply) as u32).any(|_| {
            world = self.answer(&world, Function::CaptureTick, id).world;
            world.town(id).is_some_and(|town| town.is_held_by(Side::West))
        });
        Invariant::CaptureRate.requires(falls, "a lone attacker takes a campless town")
    }

    fn gates_agree(&self, id: TownId, side: Side) -> Held {
        let gates = || {
            let (pos, own) = (self.world.town(id)?.pos, side.as_owner()?);
            let mut besieged = self.siege(id, Owner::Neutral, side, pos)?;
            besieged.towns[0].supply = Some(1.0);
            besieged.vars.set(Setting::CaptureMode.name(), 2.0);
            let start = Town {
                owner: Some(own),
                ..Town::new(TownId(Name::cut("invariant-start")), Pos::flat(pos.x + 1000.0, pos.y))
            };
            let mut held = self.siege(id, own, side, start.pos)?;
            held.towns.push(start);
            let held = held.build().ok()?;
            Some([
                self.ask(&besieged.build().ok()?, Function::CaptureTick, [id.into()]) == true.into(),
                items(&self.ask(&held, Function::GetRespawnThreeway, [side.into()])).contains(&id.into()),
                !items(&self.ask(&held, Function::FastTravel, [Name::cut(GUEST).into(), 0.0.into()])).is_empty(),
            ])
        };
        let agree = gates().is_none_or(|gates| gates.iter().all(|&gate| self.outcome.value == gate.into()));
        Invariant::GatesAgree.requires(agree, "capture, depot, fast travel and respawn agree on who holds all camps")
    }

    fn respawn_camps(&self, death: Pos, side: Side) -> Held {
        let rule = Invariant::RespawnCamps;
        let offered = &self.outcome.value;
        let is_usable = |camp: &Value| {
            let camp = camp.as_name().and_then(|name| self.world.camp(CampId(name)));
            camp.is_some_and(|camp| camp.is_held_by(side) && camp.bunker == Bunker::Alive)
        };
        rule.requires(items(offered).iter().all(is_usable), "every camp is the side's and has a living bunker")?;
        let offered_if = |change: &dyn Fn(&mut World)| {
            let mut world = self.world.clone();
            change(&mut world);
            self.ask(&world, Function::GetRespawnCamps, [death.into(), side.into()])
        };
        let [second, third] =
            [2.0, 3.0].map(|mode| offered_if(&|world| world.vars.set(Setting::RespawnMode.name(), mode)));
        rule.requires(is_sub_list(&third, &second), "mode 3 offers a subset of mode 2")?;
        let with_guest = |guest_side| {
            offered_if(&|world| {
                let group = Group::new(GroupId(world.unused_name("invariant-guests-", 1)), guest_side);
                let guest = Unit::new(UnitId(world.unused_name(GUEST, 1)), group.id, death);
                world.insert_group(group);
                world.insert_unit(guest);
            })
        };
        let hostile = if side == Side::West { Side::East } else { Side::West };
        rule.requires(is_sub_list(&with_guest(hostile), offered), "a hostile never adds a camp")?;
        rule.requires(is_sub_list(offered, &with_guest(side)), "a friend never removes a camp")
    }

    /// The mission gives a civilian west alone as an enemy, and never asks about one.
    fn is_fair(&self) -> Held {
        if self.call.args.any(&mut |value| *value == Side::Civilian.into()) {
            return Ok(());
        }
        let swap = |side| match side {
            Side::West => Side::East,
            Side::East => Side::West,
            other => other,
        };
        let swap_owner = |owner: &mut Option<Owner>| {
            *owner = owner.map(|it| it.side().and_then(|side| swap(side).as_owner()).unwrap_or(it))
        };
        let mut spec = self.world.to_spec();
        spec.towns.iter_mut().for_each(|town| swap_owner(&mut town.owner));
        spec.camps.iter_mut().for_each(|camp| swap_owner(&mut camp.owner));
        spec.groups.iter_mut().for_each(|group| group.side = swap(group.side));
        spec.sides = spec.sides.into_iter().map(|(side, logic)| (swap(side), logic)).collect();
        // The crews' order is the world's own, which writing it out by groups would lose.
        spec.units
            .sort_by_key(|unit| unit.vehicle.and_then(|ride| self.world.crew(ride).position(|it| it.id == unit.id)));
        let mut call: Call = self.call.clone();
        call.args.map_leaves(&mut |value| *value = value.as_side().map_or(value.clone(), |side| swap(side).into()));
        let is_same =
            spec.build().is_ok_and(|world| self.subject.answer(&world, &call, self.engine).value == self.outcome.value);
        Invariant::PureAndFair.requires(is_same, "swapping west and east everywhere swaps the answers")
    }
}
