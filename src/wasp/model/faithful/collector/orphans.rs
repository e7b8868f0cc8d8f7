//! The teams of players who left and did not come back.

use super::{Script, Step};
use crate::wasp::model::{Line, Quirk, Rule, flags};
use crate::wasp::world::{GroupId, Setting, UnitId, VehicleId};

impl Script {
    pub(super) fn orphan_pass(&mut self) -> Step<()> {
        let timeout = self.world().setting(Setting::OrphanTimeout);
        if timeout <= 0.0 {
            return Ok(());
        }
        let marked = self.world().groups().filter(|group| group.vars.get(flags::ORPHANED_AT).is_some());
        for group in marked.map(|group| group.id).collect::<Vec<_>>() {
            let Some(since) = self.number(group, flags::ORPHANED_AT)?.filter(|&since| since >= 0.0) else { continue };
            let age_s = self.world().time - since;
            if age_s >= timeout
                && !self.rule_if(self.stored(group, flags::PLAYER_ID).is_some(), Rule::OrphanReclaimed, group)
            {
                self.rule(Rule::OrphanReaped, group);
                let reaped = self.reap_orphans(group);
                self.out.world.clear_var(group, flags::ORPHANED_AT);
                self.out.write_log(Line::Orphans { group, reaped, age_s });
            }
        }
        Ok(())
    }

    fn reap_orphans(&mut self, group: GroupId) -> usize {
        let vehicles = self.team_vehicles(group);
        let members = self.world().members(group).filter(|unit| !unit.player && !unit.is_playable());
        let mut reaped = 0;
        for unit in members.map(|unit| unit.id).collect::<Vec<UnitId>>() {
            let went = self.out.world.delete_unit(unit, self.engine);
            reaped += self.counted(went);
        }
        for vehicle in vehicles {
            let world = self.world();
            let is_own_hq = world.hq(world.group_side(group)).is_some_and(|hq| hq.id == vehicle);
            if !is_own_hq
                && (!world.is_hq(vehicle) || self.quirk(Quirk::OrphanTakesForeignHq))
                && (world.crew(vehicle).next().is_none() || self.quirk(Quirk::OrphanTakesSharedVehicle))
            {
                let went = self.out.world.delete_vehicle(vehicle, self.engine);
                reaped += self.counted(went);
            }
        }
        reaped
    }

    /// GetTeamVehicles: those that members ride in, unless a player other than the leader does too.
    fn team_vehicles(&self, group: GroupId) -> Vec<VehicleId> {
        let (world, mut vehicles) = (self.world(), Vec::new());
        let leader = world.leader(group).map(|leader| leader.id);
        for vehicle in world.members(group).filter_map(|unit| unit.vehicle) {
            if !vehicles.contains(&vehicle) && !world.crew(vehicle).any(|unit| unit.player && Some(unit.id) != leader) {
                vehicles.push(vehicle);
            }
        }
        vehicles
    }
}
