//! Fast travel.

use super::camps;
use crate::wasp::world::{Assumptions, Kind, Name, Pos, Setting, UnitId, Value, VehicleId, World};

/// Each destination with its fee; `None` where the journey cannot start.
pub fn offers(world: &World, traveller: UnitId, funds: f32, engine: Assumptions) -> Option<Vec<Value>> {
    let unit = world.unit(traveller).filter(|unit| world.can_move(unit))?;
    let (side, here) = (world.unit_side(unit), world.unit_pos(unit));
    let (mode, near_m) = (world.setting(Setting::TravelMode), world.setting(Setting::TravelRange));
    let logic = world.logic(side).filter(|logic| logic.fast_travel && mode > 0.0)?;

    let towns = camps::strongholds(world, side).map(|town| (town.id.0, town.pos));
    let centres = world.structures(side).filter(|structure| structure.kind == Kind::CommandCentre);
    let buildings = centres.chain(world.hq(side).filter(|_| logic.hq_deployed)).filter(|building| building.alive);
    let stations: Vec<(Name, Pos)> = towns.chain(buildings.map(|building| (building.id.0, building.pos))).collect();

    // Of the towns only the nearest is a start, and the HQ is none for someone inside it.
    let nearest_town = here.nearest(world.towns(), |town| town.pos)?.id.0;
    let is_start = |name: Name| match world.vehicle(VehicleId(name)) {
        Some(building) => unit.vehicle != Some(building.id) || logic.hq != Some(building.id),
        None => name == nearest_town,
    };
    stations.iter().find(|&&(name, pos)| is_start(name) && here.distance(pos) < near_m)?;

    let offer = |(name, pos): (Name, Pos)| {
        let distance = here.distance(pos);
        let fee = (mode == 2.0).then(|| engine.round(distance / 1000.0 * world.setting(Setting::TravelPriceKm)));
        let is_offered = near_m < distance
            && distance <= world.setting(Setting::TravelRangeMax)
            && fee.is_none_or(|fee| fee <= funds);
        is_offered.then(|| Value::List(vec![name.into(), fee.unwrap_or(0.0).into()]))
    };
    Some(stations.into_iter().filter_map(offer).collect())
}
