//! How the AI commander counts its teams, and picks one to retire.

use super::{Script, Step};
use crate::wasp::model::{Quirk, Rule, flags};
use crate::wasp::world::{Behaviour, GroupId, Setting, Side, Unit, Value};

impl Script {
    fn has_living_ai_leader(&self, group: GroupId) -> bool {
        self.world().leader(group).is_some_and(|leader| !leader.player && leader.alive)
    }

    pub fn commanded_teams(&self, side: Side) -> Step<usize> {
        let mut commanded = 0;
        for team in self.world().teams(side) {
            commanded += usize::from(self.is_commanded(team)?);
        }
        Ok(commanded)
    }

    /// Commanded, editor, driven and server teams.
    pub fn count_teams(&self, side: Side) -> Step<[usize; 4]> {
        let (world, mut counts) = (self.world(), [0; 4]);
        for team in world.teams(side).map(|team| team.id) {
            let (is_driven, is_founded) = (self.flag(team, flags::DRIVEN)?, self.flag(team, flags::FOUNDED)?);
            let is_commanded = is_driven || is_founded;
            let is_server_team =
                is_founded && !is_driven && world.leader(team).is_some_and(|leader| world.is_local(leader));
            let kinds = [is_commanded, !is_commanded && self.has_living_ai_leader(team), is_driven, is_server_team];
            counts.iter_mut().zip(kinds).for_each(|(count, is_kind)| *count += usize::from(is_kind));
        }
        Ok(counts)
    }

    pub fn is_rich(&self, side: Side, funds: f32, target: usize) -> Step<bool> {
        Ok(self.commanded_teams(side)? >= target && funds > self.world().setting(Setting::TeamPrice) * 2.0)
    }

    /// Commanded and editor teams, counted with raw reads.
    pub fn count_founded(&self, side: Side) -> Step<[usize; 2]> {
        let (mut founded, mut editor) = (0, 0);
        for team in self.world().teams(side).map(|team| team.id) {
            if self.raw_condition(team, flags::DRIVEN)? == Some(true) || self.raw_in_block(team, flags::FOUNDED)? {
                founded += 1;
            } else if self.has_living_ai_leader(team) {
                editor += 1;
            }
        }
        Ok([founded, editor])
    }

    /// The team that a side over its target marks.
    pub fn retire_team(&mut self, side: Side) -> Step<Option<GroupId>> {
        let (world, mut pick) = (self.world(), None);
        for team in world.teams(side).map(|team| team.id) {
            if self.raw_in_block(team, flags::DRIVEN)?
                && !self.raw_in_block(team, flags::DISBAND)?
                && world.leader(team).is_some_and(|leader| leader.alive && self.is_in_the_rear(leader, side))
                && pick.is_none_or(|pick| world.size(team) < world.size(pick))
            {
                pick = Some(team);
            }
        }
        if let Some(team) = pick {
            self.rule(Rule::TeamRetired, team);
            self.out.world.broadcast(team, flags::DISBAND, true);
        }
        Ok(pick)
    }

    fn is_in_the_rear(&self, leader: &Unit, side: Side) -> bool {
        let world = self.world();
        let is_near = |unit: &&Unit| {
            world.unit_pos(unit).distance(world.unit_pos(leader)) < world.setting(Setting::RetireSafeDistance)
        };
        let is_foe =
            |other: Side| other != side && (other != Side::Civilian || self.quirk(Quirk::RetireFearsCivilians));
        leader.behaviour != Behaviour::Combat
            && !world.all_units().filter(is_near).any(|unit| unit.player || is_foe(world.unit_side(unit)))
    }

    pub fn own_strength(&self, side: Side) -> Step<usize> {
        let (world, mut strength) = (self.world(), 0);
        let far = world.setting(Setting::LoneDistance);
        for team in world.teams(side).map(|team| team.id).filter(|&team| world.living(team) > 0) {
            let from_hq =
                world.leader(team).zip(world.hq(side)).map(|(leader, hq)| world.unit_pos(leader).distance(hq.pos));
            let is_lone =
                (world.living(team) as f32) < world.setting(Setting::LoneAlive) && far > 0.0 && from_hq > Some(far);
            if !self.flag(team, flags::REFIT)? && !is_lone {
                strength += world.living(team);
            }
        }
        Ok(strength)
    }

    pub fn needs_type(&self, group: GroupId) -> Step<bool> {
        let team_type = self.raw(group, flags::TEAM_TYPE, -1.0, Value::as_number)?;
        if team_type.is_none() {
            self.pass_nil()?;
        }
        let is_server_ai = !self.world().has_player_leader(group) && !self.raw_in_block(group, flags::DRIVEN)?;
        Ok(is_server_ai && team_type.is_some_and(|team_type| team_type < 0.0))
    }
}
