//! The world in which a simulated match starts.

use super::ARMIES;
use crate::wasp::model::flags;
use crate::wasp::world::{
    Camp, CampId, Group, GroupId, HEADLESS_CLIENTS, Kind, Name, Pos, Preset, Rng, Side, SideLogic, Town, TownId, Unit,
    UnitId, Value, Vehicle, VehicleId, WorldSpec,
};
use crate::wasp::{Map, MapTown};

const MADE_UP_TOWNS: [&str; 9] = ["Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak"];
const TOWN_SPACING_M: f32 = 1500.0;
const PLAYERS_PER_SIDE: usize = 2;
pub const PLAYER_SOURCE: &str = "editor-player-slot";

/// Whole metres, to keep the replay short.
pub fn near(centre: Pos, radius_m: f32, rng: &mut Rng) -> Pos {
    let mut beside = |middle: f32| libm::roundf(middle + rng.between(-0.7, 0.7) * radius_m);
    Pos::flat(beside(centre.x), beside(centre.y))
}

fn made_up_towns(rng: &mut Rng) -> Vec<(Town, Vec<Camp>)> {
    let town = |(at, name): (usize, &str)| {
        let grid = Pos::flat((at / 3 + 2) as f32 * TOWN_SPACING_M, (at % 3 + 2) as f32 * TOWN_SPACING_M);
        let town = Town::new(TownId(Name::cut(name)), near(grid, 400.0, rng));
        let camps = (1..=rng.pick(&[0, 1, 2, 2, 2, 2]).unwrap_or(0)).map(|number| {
            Camp::new(CampId(Name::numbered(&format!("{name}-"), number)), town.id, near(town.pos, 300.0, rng))
        });
        (town.clone(), camps.collect())
    };
    MADE_UP_TOWNS.into_iter().enumerate().map(town).collect()
}

pub fn world(map: Option<&Map>, rng: &mut Rng) -> WorldSpec {
    let mut spec = WorldSpec { defaults: Preset::Lobby, ..WorldSpec::default() };
    for (town, camps) in map.map_or_else(|| made_up_towns(rng), |map| map.towns.iter().map(MapTown::entities).collect())
    {
        spec.towns.push(town);
        spec.camps.extend(camps);
    }
    let mut by_easting: Vec<Pos> = spec.towns.iter().map(|town| town.pos).collect();
    by_easting.sort_by(|a, b| a.x.total_cmp(&b.x));
    for (side, (edge, step_m)) in ARMIES.into_iter().zip([(by_easting.first(), -1200.0), (by_easting.last(), 1200.0)]) {
        let edge = edge.copied().unwrap_or_default();
        add_army(&mut spec, side, near(Pos::flat(edge.x + step_m, edge.y), 100.0, rng));
    }
    spec.sides.insert(Side::Resistance, SideLogic::default());

    let headless = Group { local: false, ..Group::new(GroupId(Name::cut("headless-client")), Side::Civilian) };
    spec.units
        .push(Unit { player: true, ..Unit::new(UnitId(Name::cut("headless-body")), headless.id, Pos::default()) });
    spec.vars.set(HEADLESS_CLIENTS, Value::list([headless.id]));
    spec.groups.push(headless);
    spec
}

fn add_army(spec: &mut WorldSpec, side: Side, base: Pos) {
    let hq = Vehicle::new(VehicleId(Name::cut(&format!("{side}-hq"))), Kind::Building, base);
    let beside_hq = Pos::flat(base.x, base.y + 60.0);
    let centre = Vehicle::new(VehicleId(Name::cut(&format!("{side}-centre"))), Kind::CommandCentre, beside_hq);
    let mut logic = SideLogic {
        hq: Some(hq.id),
        hq_deployed: true,
        structures: vec![centre.id],
        fast_travel: true,
        ..SideLogic::default()
    };
    spec.vehicles.extend([hq, centre]);
    for number in 1..=PLAYERS_PER_SIDE {
        let mut slot =
            Group { local: false, ..Group::new(GroupId(Name::numbered(&format!("{side}-slot-"), number)), side) };
        slot.vars.set(flags::PERSISTENT, true);
        slot.vars.set(flags::SOURCE, PLAYER_SOURCE);
        slot.vars.set(flags::PLAYER_ID, "simulated");
        let player = UnitId(Name::numbered(&format!("{side}-player-"), number));
        spec.units.push(Unit { player: true, ..Unit::new(player, slot.id, base) });
        logic.teams.push(Some(slot.id));
        spec.groups.push(slot);
    }
    spec.sides.insert(side, logic);
}
