//! One turn of the town loop, for one town.

use super::{Script, Step};
use crate::wasp::model::{ErrorKind, Quirk, Rule, flags};
use crate::wasp::world::{Assumption, Class, Owner, Setting, Side, Town, TownId};

/// What the gate makes of the forces in a town.
#[derive(Default)]
struct Balance {
    /// The side that drains the town, and its force.
    attacker: Option<(Side, usize)>,
    /// The force of an owner who protects the town.
    protector: Option<usize>,
}

impl Script {
    pub fn capture_rate(&self, town: TownId, side: Side) -> Step<Option<f32>> {
        let held = self.camps_on_side(town, side)?;
        let Some(total) = self.total_camps(town)? else { return Ok(None) };
        let share = if total == 0 { 1.0 } else { held as f32 / total as f32 };
        let rate = self.world().setting(Setting::CaptureRate) * share * self.world().setting(Setting::CaptureRateMax);
        Ok(Some(if self.rule_if(rate < 1.0, Rule::CaptureRateFloor, town) { 1.0 } else { rate }))
    }

    /// Says whether the town fell.
    pub fn capture_tick(&mut self, id: TownId) -> Step<bool> {
        let Some(mut town) = self.world().town(id).cloned() else { return Ok(false) };
        let forces = self.forces_in(&town);
        town.vars.set(flags::CONTESTED, self.is_contested(&town, forces)?);
        let taker = self.fight_over(&mut town, forces);
        self.out.world.town_mut(id).into_iter().for_each(|stored| stored.clone_from(&town));
        let Some(side) = taker? else { return Ok(false) };
        self.out.world.hand_over(id, side.as_owner());
        Ok(true)
    }

    fn forces_in(&self, town: &Town) -> [usize; 3] {
        const SCANNED: [Class; 6] = [Class::Man, Class::Car, Class::Motorcycle, Class::Tank, Class::Air, Class::Ship];
        let world = self.world();
        let range = if world.setting(Setting::CaptureMode) == 1.0 {
            Setting::CaptureThresholdRange
        } else {
            Setting::CaptureRange
        };
        let low = world
            .near(town.pos, &SCANNED, world.setting(range), self.engine)
            .filter(|&object| world.pos(object).z < 10.0);
        let sides: Vec<Side> = low.map(|object| world.side(object)).collect();
        Side::WARRING.map(|side| sides.iter().filter(|&&present| present == side).count())
    }

    fn is_contested(&self, town: &Town, forces: [usize; 3]) -> Step<bool> {
        let mut present = Side::WARRING.into_iter().zip(forces).filter(|&(_, force)| force > 0);
        match town.owner {
            None if self.quirk(Quirk::OwnerUnset) => self.use_undefined().map(|()| false),
            Some(Owner::Civilian) if self.quirk(Quirk::CivilianTownStopsCapture) => {
                // The switch yields either true, which cannot be compared, or the id 3.
                if self.engine.has(Assumption::SwitchYieldsValue) { Ok(true) } else { Err(ErrorKind::Type) }
            }
            None | Some(Owner::Civilian | Owner::Neutral) => Ok(present.count() >= 2),
            Some(_) => Ok(present.any(|(side, _)| !town.is_held_by(side))),
        }
    }

    fn balance(&self, town: &Town, forces: [usize; 3]) -> Step<Balance> {
        let mut ranked: Vec<(Side, usize)> = Side::WARRING.into_iter().zip(forces).collect();
        ranked.sort_by_key(|&(_, force)| std::cmp::Reverse(force));
        let ((leader, most), second) = (ranked[0], ranked[1].1);
        let mode = self.world().setting(Setting::CaptureMode);
        if mode == 0.0 {
            let protector =
                ranked.iter().find(|&&(side, force)| force > 0 && town.is_held_by(side)).map(|&(_, force)| force);
            let is_stopped = protector.is_some() || self.rule_if(second > 0, Rule::CaptureStandoff, town.id);
            return Ok(Balance { attacker: (!is_stopped).then_some((leader, most)), protector });
        }
        let (lead, mut is_stopped) = (most - second, false);
        if mode == 2.0 {
            self.total_camps(town.id)?;
            is_stopped = lead > 0
                && self.world().logic(leader).is_some()
                && self.holds_all_camps(town.id, leader)? == Some(false);
        }
        Ok(if self.rule_if(lead == 0, Rule::CaptureTie, town.id) {
            Balance {
                attacker: self.quirk(Quirk::CaptureTieHasNoAttacker).then_some((Side::Logic, 0)),
                protector: None,
            }
        } else if town.is_held_by(leader) {
            Balance { attacker: None, protector: Some(lead) }
        } else if self.rule_if(is_stopped, Rule::CaptureNeedsCamps, town.id) {
            Balance::default()
        } else {
            Balance { attacker: Some((leader, lead)), protector: None }
        })
    }

    fn supply_of(&self, town: &Town) -> Step<Option<f32>> {
        match town.supply {
            None if self.quirk(Quirk::CampListUnset) => self.use_undefined().map(|()| None),
            supply => Ok(supply.or(Some(town.starting_supply))),
        }
    }

    /// Changes the supply, and names the side to which the town falls.
    fn fight_over(&self, town: &mut Town, forces: [usize; 3]) -> Step<Option<Side>> {
        if self.rule_if(forces == [0; 3], Rule::CaptureNobody, town.id) {
            return Ok(None);
        }
        let Balance { attacker, protector } = self.balance(town, forces)?;
        if let Some((side, force)) = attacker {
            let rate = self.capture_rate(town.id, side)?;
            // The alarm asks whether the owner's side is present, which nothing says of civilians.
            if town.owner == Some(Owner::Civilian)
                && self.engine.has(Assumption::NilIsError)
                && self.quirk(Quirk::CivilianTownStopsCapture)
            {
                return Err(ErrorKind::Type);
            }
            let supply = self.supply_of(town)?;
            town.supply = supply.zip(rate).map(|(supply, rate)| self.engine.round(supply - force as f32 * rate));
            if self.rule_if(town.supply.is_some_and(|supply| supply < 1.0), Rule::CaptureFalls, town.id) {
                town.supply = Some(town.starting_supply);
                return Ok(Some(side));
            }
            self.rule_if(side != Side::Logic, Rule::CaptureDrains, town.id);
        }
        if let Some(force) = protector {
            self.rule(Rule::CaptureProtected, town.id);
            if let Some(supply) = self.supply_of(town)?.filter(|&supply| supply < town.starting_supply) {
                self.rule(Rule::CaptureRecovers, town.id);
                let gain = force as f32 * self.world().setting(Setting::CaptureRate);
                town.supply = Some((supply + gain).min(town.starting_supply));
            }
        }
        Ok(None)
    }
}
