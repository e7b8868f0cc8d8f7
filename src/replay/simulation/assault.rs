//! One side's attack on one town: the march, the fight, the camps, the capture.

use super::rear::TEAM_SOURCE;
use super::{Played, Script, living_groups, players};
use crate::wasp::model::Function;
use crate::wasp::world::{Bunker, CampId, GroupId, Kind, Pos, Side, TownId, UnitId, Value, Vars, World};

const MARCH_MINUTES: f32 = 2.5;
const FUNDS_MAX: usize = 900;

pub struct Assault {
    town: TownId,
    centre: Pos,
    team: GroupId,
    /// Raised when the attackers arrive.
    garrison: Option<GroupId>,
}

fn survivors(world: &World, group: GroupId) -> Vec<UnitId> {
    world.members(group).filter(|unit| unit.alive).map(|unit| unit.id).collect()
}

impl Script<'_> {
    /// Takes the attack one tick further, and gives it back unless it is over.
    pub(super) fn press(&mut self, side: Side, assault: Option<Assault>) -> Played<Option<Assault>> {
        let Some(mut assault) = assault else { return self.plan(side) };
        let Assault { town, centre, team, .. } = assault;
        if self.world().living(team) == 0 || self.world().town(town).is_some_and(|town| town.is_held_by(side)) {
            return Ok(None);
        }
        match assault.garrison {
            None if self.every(MARCH_MINUTES) => assault.garrison = Some(self.arrive(side, &assault)?),
            None => {}
            Some(garrison) if self.world().living(garrison) > 0 => self.exchange_fire(side, &assault, garrison)?,
            Some(_) => {
                let open = self.world().camps_of(town).find(|camp| !camp.is_held_by(side)).map(|camp| camp.id);
                match open {
                    Some(camp) => self.take_camp(side, &assault, camp)?,
                    None => {
                        self.move_group(team, centre)?;
                        if self.ask(Function::CaptureTick, [town.into()])? == true.into() {
                            return self.consolidate(side, &assault).map(|()| None);
                        }
                        self.drive_out(side, &assault)?;
                    }
                }
            }
        }
        Ok(Some(assault))
    }

    fn plan(&mut self, side: Side) -> Played<Option<Assault>> {
        let Some(team) = self.pick(|world| living_groups(world, side, TEAM_SOURCE)) else { return Ok(None) };
        let world = self.world();
        let foreign = world.towns().filter(|town| !town.is_held_by(side));
        let target = world.hq(side).and_then(|hq| hq.pos.nearest(foreign, |town| town.pos));
        let Some((town, centre)) = target.map(|town| (town.id, town.pos)) else { return Ok(None) };
        self.ask(Function::AssignTown, [team.into(), town.into()])?;
        Ok(Some(Assault { town, centre, team, garrison: None }))
    }

    fn arrive(&mut self, side: Side, assault: &Assault) -> Played<GroupId> {
        self.note(format!("{side} attacks {} with {}", assault.town, assault.team))?;
        let outskirts = self.near(assault.centre, 350.0);
        self.move_group(assault.team, outskirts)?;
        let owner = self.world().town(assault.town).and_then(|town| town.owner?.side()).unwrap_or(Side::Resistance);
        let post = self.pick(|world| world.camps_of(assault.town).map(|camp| camp.pos).collect());
        let post = self.near(post.unwrap_or(assault.centre), 30.0);
        let gun = self.rng.chance(0.3);
        let men = 2 + self.rng.below(3);
        self.raise(owner, "town-ai", post, men, gun.then_some(Kind::StaticWeapon), Vars::default())
    }

    fn exchange_fire(&mut self, side: Side, assault: &Assault, garrison: GroupId) -> Played {
        let losing = if self.rng.chance(0.3) { assault.team } else { garrison };
        if let Some(victim) = self.pick(|world| survivors(world, losing)) {
            self.kill(victim)?;
            let ride = self.world().unit(victim).and_then(|unit| unit.vehicle);
            if let Some(wreck) = ride.filter(|_| self.world().living(losing) == 0) {
                self.set(wreck, |patch| patch.alive = Some(false))?;
            }
        }
        let defender = self.world().group_side(garrison);
        let unlucky = if self.rng.chance(0.7) { side } else { defender };
        if self.every(1.5) { self.player_dies(unlucky, assault) } else { Ok(()) }
    }

    fn player_dies(&mut self, side: Side, assault: &Assault) -> Played {
        let Some(player) = self.pick(|world| players(world, side)) else { return Ok(()) };
        let spot = self.pick(|world| world.camps_of(assault.town).map(|camp| camp.pos).collect());
        let death = self.near(spot.unwrap_or(assault.centre), 70.0);
        self.set(player, |patch| (patch.pos, patch.alive) = (Some(death), Some(false)))?;
        self.ask(Function::PlayerRespawn, [death.into(), side.into()])?;
        let base = self.world().hq(side).map(|hq| hq.pos);
        self.set(player, |patch| (patch.pos, patch.alive) = (base, Some(true)))
    }

    fn take_camp(&mut self, side: Side, assault: &Assault, camp: CampId) -> Played {
        if self.every(0.7) {
            let bunker = if self.rng.chance(0.15) { Bunker::Dead } else { Bunker::Alive };
            self.set(camp, |patch| (patch.owner, patch.bunker) = (Some(side.as_owner()), Some(bunker)))?;
            self.ask(Function::CaptureRate, [assault.town.into(), side.into()])?;
        }
        if self.every(2.0) { self.player_dies(side, assault) } else { Ok(()) }
    }

    /// Whoever else stands in the town's centre is fought one at a time.
    fn drive_out(&mut self, side: Side, assault: &Assault) -> Played {
        let rival = self.pick(|world| {
            let near = world.all_units().filter(|unit| world.unit_pos(unit).distance(assault.centre) < 50.0);
            near.filter(|unit| world.unit_side(unit) != side && !unit.player).map(|unit| unit.id).collect()
        });
        rival.map_or(Ok(()), |rival| self.kill(rival))
    }

    fn consolidate(&mut self, side: Side, assault: &Assault) -> Played {
        self.ask(Function::GetTotalCampsOnSide, [assault.town.into(), side.into()])?;
        self.ask(Function::DepotPurchase, [assault.town.into(), side.into(), true.into()])?;
        if let Some(player) = self.pick(|world| players(world, side)) {
            self.set(player, |patch| patch.pos = Some(assault.centre))?;
            let funds = Value::from(self.rng.below(FUNDS_MAX));
            self.ask(Function::FastTravel, [player.into(), funds])?;
            let base = self.world().hq(side).map(|hq| hq.pos);
            self.set(player, |patch| patch.pos = base)?;
        }
        self.ask(Function::AiRespawn, [assault.team.into(), assault.centre.into()]).map(drop)
    }
}
