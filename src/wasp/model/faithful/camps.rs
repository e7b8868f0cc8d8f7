//! The camp getters, and the depot's use of them.

use super::{Script, Step};
use crate::wasp::model::{Quirk, Rule};
use crate::wasp::world::{Bunker, Camp, CampId, Owner, Side, TownId};

impl Script {
    /// The town's variable `camps`.
    pub fn camp_list(&self, town: TownId) -> Option<Vec<&Camp>> {
        if !self.world().town(town)?.camps_listed {
            return (!self.quirk(Quirk::CampListUnset)).then(Vec::new);
        }
        Some(self.world().camps_of(town).filter(|camp| !camp.deleted || self.quirk(Quirk::NullCampCounts)).collect())
    }

    /// Compares a `sideID` with the side's id.
    pub fn is_owner(&self, owner: Option<Owner>, side: Side) -> Step<Option<bool>> {
        if owner.is_none() && self.quirk(Quirk::OwnerUnset) {
            return self.pass_nil().map(|()| None);
        }
        Ok(Some(owner.and_then(Owner::side) == Some(side)))
    }

    fn holds_camp(&self, camp: &Camp, side: Side) -> Step<bool> {
        if camp.deleted { self.pass_nil().map(|()| false) } else { Ok(self.is_owner(camp.owner, side)? == Some(true)) }
    }

    pub fn is_bunker_alive(&self, camp: &Camp) -> Step<Option<bool>> {
        if camp.bunker == Bunker::Unset && self.quirk(Quirk::BunkerUnsetCountsAlive) {
            return self.pass_nil().map(|()| None);
        }
        Ok(Some(camp.bunker == Bunker::Alive))
    }

    pub fn total_camps(&self, town: TownId) -> Step<Option<usize>> {
        match self.camp_list(town) {
            None => self.use_undefined().map(|()| None),
            Some(camps) if camps.is_empty() => Ok(Some(self.quirk(Quirk::CamplessCountsOne).into())),
            Some(camps) => Ok(Some(camps.len())),
        }
    }

    pub fn camps_on_side(&self, town: TownId, side: Side) -> Step<usize> {
        match self.camp_list(town) {
            None => self.use_undefined().map(|()| 0),
            Some(camps) if camps.is_empty() => Ok(self.quirk(Quirk::CamplessCountsOne).into()),
            Some(camps) => camps.iter().map(|camp| self.holds_camp(camp, side).map(usize::from)).sum(),
        }
    }

    pub fn friendly_camps(&self, town: TownId, side: Side, live_only: bool) -> Step<Vec<CampId>> {
        let Some(camps) = self.camp_list(town) else { return self.pass_nil().map(|()| Vec::new()) };
        let mut friendly = Vec::new();
        for camp in camps {
            if !self.holds_camp(camp, side)? {
                self.rule(Rule::CampNotOwn, camp.id);
            } else if live_only && self.is_bunker_alive(camp)? == Some(false) {
                self.rule(Rule::CampBunkerDown, camp.id);
            } else {
                friendly.push(camp.id);
            }
        }
        Ok(friendly)
    }

    /// Compares the two counts.
    pub fn holds_all_camps(&self, town: TownId, side: Side) -> Step<Option<bool>> {
        let (total, held) = (self.total_camps(town)?, self.camps_on_side(town, side)?);
        Ok(total.map(|total| total == held))
    }

    pub fn respawn_threeway(&self, side: Side) -> Step<Vec<TownId>> {
        let mut owned = Vec::new();
        for town in self.world().towns() {
            if self.is_owner(town.owner, side)? == Some(true) {
                owned.push(town.id);
            }
        }
        let mut offered = Vec::new();
        for town in owned {
            if self.holds_all_camps(town, side)? == Some(true) {
                offered.push(town);
            }
        }
        Ok(offered)
    }

    pub fn depot_sells(&self, town: TownId, side: Side, is_infantry: bool) -> Step<bool> {
        let is_refused = is_infantry && side != Side::Resistance && self.holds_all_camps(town, side)? == Some(false);
        Ok(!self.rule_if(is_refused, Rule::DepotNeedsCamps, town))
    }
}
