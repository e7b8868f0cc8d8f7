//! Whoever is armed has a seeded chance to hit an enemy in range. There is no cover, no aiming and no ammunition.

use super::respawn::is_sheltered;
use super::{Simulation, ai_members, is_disabled};
use crate::engine::{Engine, Family, Object, Seat};
use crate::sqf::{Halt, Handle, Side};

pub(super) const STEPS_A_ROUND: u64 = 5;
/// In one round, at no distance. It falls to nothing at the weapon's range.
const HIT_CHANCE: f32 = 0.15;
/// The least part of its power that a hit has. Without wounds, the scripts' code for healing would never run.
const GRAZE: f32 = 0.1;
const FRIENDLY_FROM: f32 = 0.6;
const FIGHTING_SIDES: [Side; 3] = [Side::West, Side::East, Side::Resistance];

struct Weapon {
    range_m: f32,
    /// The armour that a full hit destroys.
    power: f32,
    ammo: &'static str,
}

const RIFLE: Weapon = Weapon { range_m: 250.0, power: 20.0, ammo: "B_556x45_Ball" };
const MOUNTED_GUN: Weapon = Weapon { range_m: 400.0, power: 60.0, ammo: "B_127x99_Ball" };
const CANNON: Weapon = Weapon { range_m: 500.0, power: 300.0, ammo: "Sh_120_HE" };

fn armour(family: Family) -> f32 {
    match family {
        Family::Man | Family::StaticWeapon => 10.0,
        Family::Car | Family::Ship => 60.0,
        Family::Helicopter | Family::Plane => 200.0,
        Family::Tank => 400.0,
        _ => 1500.0,
    }
}

impl Simulation {
    pub(super) fn fight(&mut self, engine: &mut Engine, group: Handle) -> Result<(), Halt> {
        let members = ai_members(engine, group);
        let Some(side) = members.first().map(|&leader| engine.entities.side(leader)) else { return Ok(()) };
        let targets = targets_near(engine, members[0], side);
        let is_in_combat = targets.iter().any(|&target| engine.entities.side(target) != Side::Civilian);
        let holds_fire = engine.entities.group(group).is_some_and(|group| group.properties.is("combatmode", "BLUE"));
        for man in members {
            engine.unit_mut(man).into_iter().for_each(|unit| unit.is_in_combat = is_in_combat);
            if !targets.is_empty() && !holds_fire {
                self.shoot(engine, man, &targets)?;
            }
        }
        Ok(())
    }

    fn shoot(&mut self, engine: &mut Engine, man: Handle, targets: &[Handle]) -> Result<(), Halt> {
        let Some((shooter, weapon)) = weapon_of(engine, man) else { return Ok(()) };
        let Some(target) = self.combat_chance.pick(targets) else { return Ok(()) };
        if is_sheltered(engine, man) || is_sheltered(engine, target) {
            return Ok(());
        }
        let entities = &engine.entities;
        let Some((from, to)) = entities.position(shooter).zip(entities.position(target)) else { return Ok(()) };
        let Some(object) = entities.object(target).filter(|object| object.is_alive) else { return Ok(()) };
        if !self.combat_chance.chance(HIT_CHANCE * (1.0 - from.distance(to) / weapon.range_m)) {
            return Ok(());
        }
        let crew = object.crew.clone();
        let power = weapon.power * self.combat_chance.between(GRAZE, 1.0);
        engine.hit(target, power / armour(object.class.family), shooter, weapon.ammo)?;
        if !engine.entities.is_alive(target) {
            crew.into_iter().try_for_each(|unit| engine.hit(unit, 1.0, shooter, weapon.ammo))?;
        }
        Ok(())
    }
}

impl Engine {
    pub fn is_foe(&self, side: Side, other: Side) -> bool {
        other != side && FIGHTING_SIDES.contains(&other) && self.friendliness(side, other) < FRIENDLY_FROM
    }
}

/// With what the game would name as the killer: the man on foot, or his vehicle.
fn weapon_of(engine: &Engine, man: Handle) -> Option<(Handle, &'static Weapon)> {
    let object =
        engine.entities.object(man).filter(|object| object.is_alive && !is_disabled(object, "ai autotarget"))?;
    let Some((vehicle, seat)) = object.unit?.seat else { return Some((man, &RIFLE)) };
    match (engine.entities.object(vehicle)?.class.family, seat) {
        (Family::Tank | Family::Helicopter, Seat::Gunner) | (Family::Plane, Seat::Driver) => Some((vehicle, &CANNON)),
        (_, Seat::Gunner | Seat::Turret) => Some((vehicle, &MOUNTED_GUN)),
        _ => None,
    }
}

/// The enemy's men and manned vehicles, or if there are none the buildings of its bases.
fn targets_near(engine: &mut Engine, leader: Handle, side: Side) -> Vec<Handle> {
    let foes: Vec<Side> = FIGHTING_SIDES.into_iter().filter(|&other| engine.is_foe(side, other)).collect();
    let base_structure = engine.class_named("WarfareBBaseStructure");
    let Some(centre) = engine.entities.position(leader).filter(|_| !foes.is_empty()) else { return Vec::new() };
    let can_be_hit = |object: &Object| {
        object.is_alive
            && !object.is_private
            && (object.unit.is_some() || !object.crew.is_empty() || object.class.descends_from(&base_structure))
    };
    let near: Vec<Handle> =
        engine.entities.near(centre, CANNON.range_m, can_be_hit).into_iter().map(|(handle, _)| handle).collect();
    let forces: Vec<Handle> =
        near.iter().copied().filter(|&object| foes.contains(&engine.entities.side(object))).collect();
    if !forces.is_empty() {
        return forces;
    }
    let is_hostile_building = |object: &Object| {
        object.class.family == Family::Static && foes.contains(&engine.setup.game.side_of_class(&object.class.name))
    };
    near.into_iter().filter(|&handle| engine.entities.object(handle).is_some_and(is_hostile_building)).collect()
}
