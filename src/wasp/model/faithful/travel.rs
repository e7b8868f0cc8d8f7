//! The destinations that the tactical menu offers for fast travel.

use super::{Script, Step};
use crate::wasp::model::{Quirk, Rule};
use crate::wasp::world::{Kind, Object, Setting, Side, Town, Unit, UnitId, Value, Vehicle};

impl Script {
    /// Each destination with the fee that the map shows.
    pub fn fast_travel(&self, traveller: UnitId, funds: f32) -> Step<Vec<Value>> {
        let (world, mut offers) = (self.world(), Vec::new());
        let Some(unit) = world.unit(traveller) else { return Ok(offers) };
        let (side, here, mode) = (world.unit_side(unit), world.unit_pos(unit), world.setting(Setting::TravelMode));
        let Some(logic) = world.logic(side).filter(|logic| mode > 0.0 && logic.fast_travel) else { return Ok(offers) };
        let base = world.hq(side).filter(|hq| hq.alive && logic.hq_deployed);
        let centres: Vec<&Vehicle> =
            world.structures(side).filter(|it| it.kind == Kind::CommandCentre && it.alive).collect();
        if !self.can_start(unit, base, &centres)? || !world.can_move(unit) {
            return Ok(offers);
        }
        let mut fee = 0.0;
        for place in world.towns().map(Object::Town).chain(centres.into_iter().chain(base).map(Object::Vehicle)) {
            let distance = world.pos(place).distance(here);
            if distance > world.setting(Setting::TravelRangeMax) || distance <= world.setting(Setting::TravelRange) {
                continue;
            }
            let mut is_skipped = matches!(place, Object::Town(town) if self.is_fully_held(town, side)? == Some(false));
            if mode == 2.0 && (matches!(place, Object::Town(_)) || !self.quirk(Quirk::TravelFeeTownsOnly)) {
                fee = self.engine.round(distance / 1000.0 * world.setting(Setting::TravelPriceKm));
                is_skipped |= self.rule_if(funds < fee, Rule::TravelTooDear, place.name());
            }
            if !is_skipped {
                offers.push(Value::List(vec![place.name().into(), fee.into()]));
            }
        }
        Ok(offers)
    }

    fn can_start(&self, unit: &Unit, base: Option<&Vehicle>, centres: &[&Vehicle]) -> Step<bool> {
        let (world, here) = (self.world(), self.world().unit_pos(unit));
        let is_near = |place| here.distance(place) < world.setting(Setting::TravelRange);
        if base
            .is_some_and(|hq| self.rule_if(is_near(hq.pos) && unit.vehicle != Some(hq.id), Rule::TravelFromHq, hq.id))
        {
            return Ok(true);
        }
        let Some(town) = here.nearest(world.towns(), |town| town.pos) else { return Ok(false) };
        // On nil neither branch runs, so the command centres are not tried either.
        let Some(is_held) = self.is_fully_held(town, world.unit_side(unit))? else { return Ok(false) };
        let centre = here.nearest(centres, |centre| centre.pos);
        Ok(self.rule_if(is_held && is_near(town.pos), Rule::TravelFromTown, town.id)
            || centre.is_some_and(|centre| self.rule_if(is_near(centre.pos), Rule::TravelFromCentre, centre.id)))
    }

    /// The menu counts the list itself, so a campless town passes as 0 of 0.
    fn is_fully_held(&self, town: &Town, side: Side) -> Step<Option<bool>> {
        let friendly = self.friendly_camps(town.id, side, false)?;
        match self.camp_list(town.id).filter(|_| town.owner.is_some() || !self.quirk(Quirk::OwnerUnset)) {
            Some(camps) => Ok(Some(town.is_held_by(side) && friendly.len() == camps.len())),
            None => self.use_undefined().map(|()| None),
        }
    }
}
