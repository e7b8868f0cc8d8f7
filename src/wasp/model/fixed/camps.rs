//! Which camps a town has, and who holds them.

use crate::wasp::world::{Bunker, Camp, Side, Town, TownId, World};

pub fn of(world: &World, town: TownId) -> impl Iterator<Item = &Camp> {
    let is_listed = world.town(town).is_some_and(|town| town.camps_listed);
    world.camps_of(town).filter(move |camp| is_listed && !camp.deleted)
}

pub fn held(world: &World, town: TownId, side: Side) -> impl Iterator<Item = &Camp> {
    of(world, town).filter(move |camp| camp.is_held_by(side))
}

pub fn stands(camp: &Camp) -> bool {
    camp.bunker == Bunker::Alive
}

/// True of a campless town.
pub fn all_held(world: &World, town: TownId, side: Side) -> bool {
    of(world, town).all(|camp| camp.is_held_by(side))
}

/// The side's towns in which it holds every camp.
pub fn strongholds(world: &World, side: Side) -> impl Iterator<Item = &Town> {
    world.towns().filter(move |town| town.is_held_by(side) && all_held(world, town.id, side))
}

pub fn depot_sells(world: &World, town: TownId, side: Side, is_infantry: bool) -> bool {
    !is_infantry || side == Side::Resistance || all_held(world, town, side)
}
