//! GetRespawnCamps, and the respawn of players and AI leaders.

use super::{Script, Step};
use crate::wasp::model::{Call, ErrorKind, Quirk, Rule, flags};
use crate::wasp::world::{
    AMBULANCE_RANGE_M, Assumption, Camp, CampId, Class, GroupId, Name, Object, Pos, Setting, Side, Value,
};

impl Script {
    pub fn respawn_camps(&self, death: Pos, side: Side) -> Step<Option<Vec<CampId>>> {
        if self.engine.has(Assumption::CommaIsError) && self.quirk(Quirk::StrayComma) {
            self.log_error(ErrorKind::Parse);
            return Ok(None);
        }
        let camps = match self.world().setting(Setting::RespawnMode) {
            1.0 => self.camps_of_nearest_town(death, side)?,
            2.0 => self.camps_in_range(death, side, false)?,
            3.0 => self.camps_in_range(death, side, true)?,
            _ => Vec::new(),
        };
        camps.iter().for_each(|&camp| self.rule(Rule::CampOffered, camp));
        Ok(Some(camps))
    }

    fn camps_of_nearest_town(&self, death: Pos, side: Side) -> Step<Vec<CampId>> {
        let world = self.world();
        let Some(town) = death.nearest(world.towns(), |town| town.pos) else { return Ok(Vec::new()) };
        if self.rule_if(town.pos.distance(death) >= world.setting(Setting::RespawnRange), Rule::TownOutOfRange, town.id)
        {
            return Ok(Vec::new());
        }
        let friendly = self.friendly_camps(town.id, side, true)?;
        let camps = friendly.iter().filter_map(|&camp| world.camp(camp));
        let nearest = death.nearest(camps.clone(), |camp| camp.pos).map(|camp| camp.id);
        let is_dropped = |camp: &Camp| {
            let is_dropped = self.is_unsafe(camp, death, side)
                && (Some(camp.id) == nearest || !self.quirk(Quirk::ClassicChecksOneCamp));
            self.rule_if(is_dropped, Rule::CampUnsafe, camp.id)
        };
        Ok(camps.filter(|camp| !is_dropped(camp)).map(|camp| camp.id).collect())
    }

    fn camps_in_range(&self, death: Pos, side: Side, needs_town: bool) -> Step<Vec<CampId>> {
        let world = self.world();
        let mut offered = Vec::new();
        for object in world.near(death, &[Class::Camp], world.setting(Setting::RespawnRange), self.engine) {
            let Object::Camp(camp @ Camp { owner: Some(_), .. }) = object else { continue };
            let town = world.town(camp.town).filter(|_| needs_town);
            if town.is_some_and(|town| town.owner.is_none()) && self.quirk(Quirk::OwnerUnset) {
                self.use_undefined()?;
            }
            let has_bunker = self.is_bunker_alive(camp)? == Some(true);
            let refusals = [
                (!camp.is_held_by(side), Rule::CampNotOwn),
                (town.is_some_and(|town| !town.is_held_by(side)), Rule::CampTownNotOwn),
                (!has_bunker, Rule::CampBunkerDown),
            ];
            if !refusals.into_iter().any(|(applies, rule)| self.rule_if(applies, rule, camp.id))
                && !self.rule_if(self.is_unsafe(camp, death, side), Rule::CampUnsafe, camp.id)
            {
                offered.push(camp.id);
            }
        }
        Ok(offered)
    }

    fn is_unsafe(&self, camp: &Camp, death: Pos, side: Side) -> bool {
        const SCANNED: [Class; 5] = [Class::Man, Class::Car, Class::Motorcycle, Class::Tank, Class::Air];
        let (world, radius) = (self.world(), self.world().setting(Setting::RespawnSafeRadius));
        let has_hostile = |classes: &[Class]| {
            let around = world.near(camp.pos, classes, radius, self.engine);
            around.filter(|&object| self.is_hostile(world.side(object), side)).count() > 0
        };
        world.setting(Setting::RespawnRule) > 0.0
            && death.distance(camp.pos) < radius
            && (has_hostile(&SCANNED)
                || has_hostile(&[Class::StaticWeapon, Class::Ship]) && !self.quirk(Quirk::HostilesMissGunsAndBoats))
    }

    fn is_hostile(&self, other: Side, side: Side) -> bool {
        if self.world().is_three_way() || (side == Side::Resistance && !self.quirk(Quirk::ResistanceFearsItself)) {
            return other != side && Side::WARRING.contains(&other);
        }
        other == (if side == Side::West { Side::East } else { Side::West })
            || (other == Side::Resistance && self.world().setting(Setting::RespawnRule) == 2.0)
    }

    /// Appends GetRespawnCamps to a list, as both callers do. A nil answer makes the list nil.
    fn with_camps(&self, mut points: Vec<Name>, death: Pos, side: Side) -> Step<Option<Vec<Name>>> {
        if self.world().setting(Setting::RespawnMode) > 0.0 {
            let Some(camps) = self.respawn_camps(death, side)? else {
                self.pass_nil()?;
                return self.use_undefined().map(|()| None);
            };
            points.extend(camps.into_iter().map(Name::from));
        }
        Ok(Some(points))
    }

    /// The points that follow the base, mobile and leader ones.
    pub fn player_respawn(&self, death: Pos, side: Side) -> Step<Option<Vec<Name>>> {
        let is_defender = side == Side::Resistance;
        let held = if is_defender && self.world().is_three_way() { self.respawn_threeway(side)? } else { Vec::new() };
        let Some(mut points) = self.with_camps(held.into_iter().map(Name::from).collect(), death, side)? else {
            return Ok(None);
        };
        for town in self.world().towns().filter(|_| is_defender) {
            let is_free = !town.is_held_by(Side::West) && !town.is_held_by(Side::East);
            if is_free && (!points.contains(&town.id.0) || self.quirk(Quirk::ThreewayTownListedTwice)) {
                points.push(town.id.0);
            }
        }
        Ok(Some(points))
    }

    fn ai_points(&self, death: Pos, side: Side) -> Step<Option<Vec<Name>>> {
        let mut points = self.with_camps(Vec::new(), death, side)?;
        if let Some(points) = points.as_mut().filter(|_| self.world().setting(Setting::RespawnMobile) > 0.0) {
            let ambulances = self.world().near(death, &[Class::Ambulance], AMBULANCE_RANGE_M, self.engine);
            points.extend(ambulances.filter(|ambulance| ambulance.is_alive()).map(Object::name));
        }
        Ok(points)
    }

    /// Where the group's leader comes back. Start-up gives every team an empty `wfbe_respawn`, so an
    /// unset one is read as that.
    pub fn ai_respawn(&mut self, group: GroupId, death: Pos, call: &Call) -> Step<Value> {
        let side = self.world().group_side(group);
        let choice = self.stored(group, flags::RESPAWN).cloned().unwrap_or("".into());
        let is_forced = choice.as_text().is_some_and(|text| text.eq_ignore_ascii_case("forceRespawn"));
        let is_stale = !is_forced && !call.meanwhile.is_empty() && self.quirk(Quirk::AiRespawnStaleCamps);
        let early = if is_stale { Some(self.ai_points(death, side)?) } else { None };
        self.out.pass_meanwhile(call);
        let points = match early {
            Some(points) => points,
            None if is_forced => None,
            None => self.ai_points(death, side)?,
        };

        let chosen = choice.as_name().filter(|&name| self.world().object(name).is_some_and(Object::is_alive));
        if is_forced || (chosen.is_none() && matches!(choice, Value::Ref(_) | Value::Null)) {
            self.out.world.broadcast(group, flags::RESPAWN, "");
        }
        if let Some(points) = points.filter(|points| !points.is_empty()) {
            self.rule(Rule::RespawnDrawn, group);
            let drawn = self.draw(&points, &mut call.dice(), Quirk::AiRespawnUpperBound);
            return drawn.map_or_else(|| self.use_undefined().map(|()| Value::Nil), |index| Ok(points[index].into()));
        }
        if self.rule_if(chosen.is_some(), Rule::RespawnChosen, group) {
            return Ok(chosen.into());
        }
        self.rule(Rule::RespawnAtBase, group);
        let (world, hq) = (self.world(), self.world().hq(side));
        let place = match world.structures(side).next() {
            Some(_) => hq.and_then(|hq| hq.pos.nearest(world.structures(side), |structure| structure.pos)),
            None => hq,
        };
        Ok(Value::or_null(place.map(|place| place.id)))
    }
}
