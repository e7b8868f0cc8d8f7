//! The hulls in one side's turn of the base pass.

use super::base::Tally;
use super::idle::{Scene, Suspect};
use super::{Script, Step};
use crate::wasp::model::{Line, Quirk, Rule, flags};
use crate::wasp::world::{Class, Setting, Side, Unit, UnitId, Vehicle, VehicleId};

impl Script {
    pub(super) fn is_collectable(&self, hull: &Vehicle) -> bool {
        let is_armour =
            hull.kind.is(Class::Tank) || (hull.kind.is(Class::WheeledApc) && !self.quirk(Quirk::WheeledCarriersMissed));
        hull.local && hull.alive && (hull.kind.is(Class::Air) || is_armour)
    }

    pub(super) fn hull_turn(&mut self, side: Side, mut scene: Scene, tally: &mut Tally) -> Step<()> {
        let mut hulls = Vec::new();
        for (hull, crew) in self.world().vehicles_with_crew() {
            if !crew.is_empty() && self.is_collectable(hull) {
                hulls.push(hull.id);
            }
        }
        for hull in hulls {
            self.judge_hull(hull, side, &mut scene, tally)?;
        }
        Ok(())
    }

    fn shields_hull(&self, unit: &Unit) -> Step<bool> {
        let Some(group) = self.world().group(unit.group) else { return Ok(false) };
        Ok(self.flag_of(group, flags::PERSISTENT)?
            || self.is_commanded(group)?
            || (group.vars.get(flags::PATROL) == Some(&true.into()) && !self.quirk(Quirk::HullIgnoresPatrolFlag)))
    }

    fn judge_hull(&mut self, id: VehicleId, side: Side, scene: &mut Scene, tally: &mut Tally) -> Step<()> {
        let world = self.world();
        let Some((hull, crew)) = world.vehicle_with_crew(id) else { return Ok(()) };
        let Some(first) = crew.clone().next() else { return Ok(()) };
        let has_one_judge = crew.clone().nth(1).is_none() || self.quirk(Quirk::HullJudgedByFirstCrew);
        let mut judges = crew.clone().take(if has_one_judge { 1 } else { usize::MAX });
        let is_shielded = judges.clone().try_fold(false, |found, unit| Ok(found || self.shields_hull(unit)?))?;
        let commander = judges.find(|unit| unit.alive).unwrap_or(first);
        let hull_side = world.unit_side(commander);

        let qualifies = hull_side == side
            && !crew.clone().any(|unit| unit.player)
            && !is_shielded
            && hull.pos.distance(scene.hq) <= world.setting(Setting::BaseRange)
            && (hull.speed.abs() < world.setting(Setting::BaseIdleSpeed) || !hull.can_move)
            && (!world.is_hq(id) || self.quirk(Quirk::HullPassTakesHq));
        if !qualifies {
            let is_foreign = hull_side != side && hull_side != Side::Civilian;
            if hull.vars.get(flags::IDLE_SINCE).is_some()
                && (!is_foreign || self.quirk(Quirk::OtherSideClearsHullStamp))
            {
                self.clear_stamp(id.0);
            }
            return Ok(());
        }
        let suspect =
            Suspect { name: id.0, side, pos: hull.pos, behaviour: commander.behaviour, damage: hull.damage() };
        let crew: Vec<UnitId> = crew.map(|unit| unit.id).collect();
        tally.judged.insert(id.0);
        if self.has_idled_out(&suspect, scene) {
            self.rule(Rule::HullDeleted, id);
            for unit in crew {
                self.out.world.delete_unit(unit, self.engine);
            }
            self.out.world.delete_vehicle(id, self.engine);
            *scene = Scene::around(scene.hq);
            tally.hulls += 1;
            self.out.write_log(Line::HullDeleted { side, hull: id });
        }
        Ok(())
    }
}
