//! What goes on behind the front: teams founded and recalled, patrols, idlers, players who leave.

use super::setting::PLAYER_SOURCE;
use super::{Played, Script, living_groups, players};
use crate::wasp::model::{Function, flags};
use crate::wasp::world::{Edit, Entities, GroupId, Kind, Pos, Side, Unit, UnitId, Value, Vars};

pub const TEAM_SOURCE: &str = "aicom";
const PATROL_SOURCE: &str = "side-patrol";
const ROAMER_SOURCE: &str = "guer-roamer";
const PATROLS_MAX: usize = 2;

impl Script<'_> {
    pub(super) fn run_rear(&mut self, side: Side) -> Played {
        let Some(base) = self.world().hq(side).map(|hq| hq.pos) else { return Ok(()) };
        let teams = living_groups(self.world(), side, TEAM_SOURCE).len();
        if self.has_room(side) && (teams == 0 || self.is_due_to_grow()) {
            self.found_team(side, base)?;
        }
        if self.every(6.0) {
            self.run_patrol(side, base)?;
        }
        if self.every(15.0) && self.has_room(side) {
            let spot = self.near(base, 200.0);
            let ride = self.rng.pick(&[None, Some(Kind::Tank), Some(Kind::WheeledApc)]);
            self.raise(side, "misc", spot, 2, ride.flatten(), Vars::default())?;
        }
        if self.every(8.0) {
            self.review_teams(side)?;
        }
        if self.every(25.0) {
            self.lose_player(side, base)?;
        }
        if self.every(30.0) { self.regain_player(side, base) } else { Ok(()) }
    }

    /// Resistance keeps small bands between the towns, and loses one now and then.
    pub(super) fn run_countryside(&mut self) -> Played {
        if self.has_room(Side::Resistance) && self.is_due_to_grow() {
            let town = self.pick(|world| world.towns().map(|town| town.pos).collect()).unwrap_or_default();
            let spot = self.near(Pos::flat(town.x, town.y + 700.0), 200.0);
            self.raise(Side::Resistance, ROAMER_SOURCE, spot, 2, None, Vars::default())?;
        }
        let doomed = self.pick(|world| living_groups(world, Side::Resistance, ROAMER_SOURCE));
        doomed.filter(|_| self.every(6.0)).map_or(Ok(()), |band| self.wipe_out(band))
    }

    fn has_room(&self, side: Side) -> bool {
        self.world().groups().filter(|group| group.side == side && self.world().size(group.id) > 0).count()
            < self.groups_per_side
    }

    /// A side fills up in about an hour, whatever its size.
    fn is_due_to_grow(&mut self) -> bool {
        self.every(50.0 / self.groups_per_side.max(1) as f32)
    }

    fn wipe_out(&mut self, group: GroupId) -> Played {
        let men: Vec<UnitId> = self.world().members(group).filter(|unit| unit.alive).map(|unit| unit.id).collect();
        men.into_iter().try_for_each(|man| self.kill(man))
    }

    fn found_team(&mut self, side: Side, base: Pos) -> Played {
        let mut vars: Vars = [(flags::FOUNDED, true), (flags::DRIVEN, self.rng.chance(0.6))].into_iter().collect();
        vars.set(flags::STRIKES, 0.0);
        let spot = self.near(base, 150.0);
        let men = 3 + self.rng.below(3);
        let ride = self.rng.pick(&[None, Some(Kind::Car), Some(Kind::Apc)]).flatten();
        let team = self.raise(side, TEAM_SOURCE, spot, men, ride, vars)?;
        self.edit(Edit::Enlist(team))
    }

    /// A patrol gathers at base, and later drives off or is lost.
    fn run_patrol(&mut self, side: Side, base: Pos) -> Played {
        let patrols = living_groups(self.world(), side, PATROL_SOURCE);
        match self.rng.pick(&patrols).filter(|_| patrols.len() >= PATROLS_MAX || !self.has_room(side)) {
            Some(patrol) if self.rng.chance(0.4) => self.wipe_out(patrol),
            Some(patrol) => {
                let beat = self.near(Pos::flat(base.x, base.y + 1500.0), 400.0);
                self.move_group(patrol, beat)
            }
            None => {
                let spot = self.near(base, 200.0);
                let vars = [(flags::PATROL, true)].into_iter().collect();
                self.raise(side, PATROL_SOURCE, spot, 2, Some(Kind::Apc), vars).map(drop)
            }
        }
    }

    fn review_teams(&mut self, side: Side) -> Played {
        self.ask(Function::CountTeams, [side.into()])?;
        self.ask(Function::OwnStrength, [side.into()])?;
        let team = self.pick(|world| {
            let mut teams = living_groups(world, side, TEAM_SOURCE);
            teams.retain(|&team| world.group(team).is_some_and(|team| team.local));
            teams
        });
        team.map_or(Ok(()), |team| self.ask(Function::RecallTeam, [team.into()]).map(drop))
    }

    /// The player's soldier stays behind, and the slot's group passes to the server.
    fn lose_player(&mut self, side: Side, base: Pos) -> Played {
        let leaver = self.pick(|world| players(world, side)).and_then(|player| self.world().unit(player));
        let Some((player, slot)) = leaver.map(|unit| (unit.id, unit.group)) else { return Ok(()) };
        self.note(format!("{player} disconnects"))?;
        let soldier = Unit::new(UnitId(self.new_id("man-")), slot, self.near(base, 100.0));
        self.edit(Edit::Add(Entities { units: vec![soldier], ..Entities::default() }))?;
        self.edit(Edit::Remove(player.0))?;
        let vars =
            [(flags::PLAYER_ID, Value::Nil), (flags::ORPHANED_AT, self.world().time.into())].into_iter().collect();
        self.set(slot, |patch| (patch.local, patch.vars) = (Some(true), Some(vars)))
    }

    fn regain_player(&mut self, side: Side, base: Pos) -> Played {
        let slot = self.pick(|world| {
            let is_slot = |group: GroupId| world.var(group, flags::SOURCE) == Some(&PLAYER_SOURCE.into());
            world
                .teams(side)
                .map(|team| team.id)
                .filter(|&team| is_slot(team) && world.var(team, flags::PLAYER_ID).is_none())
                .collect()
        });
        let Some(slot) = slot else { return Ok(()) };
        let player = Unit { player: true, ..Unit::new(UnitId(self.new_id(&format!("{side}-joiner-"))), slot, base) };
        self.note(format!("{} connects", player.id))?;
        self.edit(Edit::Add(Entities { units: vec![player], ..Entities::default() }))?;
        self.set(slot, |patch| {
            (patch.local, patch.vars) = (Some(false), Some([(flags::PLAYER_ID, "simulated")].into_iter().collect()))
        })
    }
}
