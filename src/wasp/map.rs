//! The towns and camps of a `mission.sqm`, and what is wrong with them.

use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

use super::init_field::InitField;
use crate::mission::sqm::Object;
use crate::mission::{MAP_FILE, MissionError, MissionFiles, Sqm};
use crate::wasp::world::{Camp, CampId, Name, Pos, Town, TownId, WorldSpec};

pub const TOWN_CLASS: &str = "LocationLogicDepot";
const CAMP_CLASS: &str = "LocationLogicCamp";
/// The largest real map has 46 towns and 81 camps.
const PLACES_MAX: usize = 2_000;

#[derive(Debug, Serialize)]
pub struct Map {
    pub towns: Vec<MapTown>,
    pub warnings: Vec<Warning>,
}

#[derive(Debug, Serialize)]
pub struct MapTown {
    /// The name that logs print.
    pub name: String,
    /// The name in the editor.
    pub variable: Option<String>,
    pub pos: Pos,
    pub starting_supply: Option<f32>,
    pub camps: Vec<MapCamp>,
    pub line: usize,
    #[serde(skip)]
    id: Name,
}

#[derive(Debug, Serialize)]
pub struct MapCamp {
    /// Ours: the town's name and the camp's place in its list.
    pub name: Name,
    pub pos: Pos,
    pub line: usize,
}

#[derive(Debug, Serialize)]
pub struct Warning {
    pub kind: WarningKind,
    pub line: usize,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum WarningKind {
    RepeatedId,
    RepeatedName,
    DepotIsNoTown,
    CampWithoutOneTown,
    CamplessTown,
    UnknownName,
    WrongTotal,
}

impl Map {
    pub fn of(files: &MissionFiles) -> Result<Map, MissionError> {
        let Some(sqm) = Sqm::read(files)? else {
            let cause = format!("the mission has no {MAP_FILE}, so its towns and camps are unknown");
            return Err(MissionError::new(&files.label, cause));
        };
        Map::from_sqm(&sqm).map_err(|cause| MissionError::new(files.describe_place(MAP_FILE, 0), cause))
    }

    fn from_sqm(sqm: &Sqm) -> Result<Map, String> {
        let of_class = |class: &str| sqm.objects().filter(|object| object.class.eq_ignore_ascii_case(class)).collect();
        let depots: Vec<&Object> = of_class(TOWN_CLASS);
        let camps: Vec<&Object> = of_class(CAMP_CLASS);
        if depots.len() + camps.len() > PLACES_MAX {
            return Err(format!("there are more than {PLACES_MAX} towns and camps"));
        }
        if let Some(object) = depots.iter().chain(&camps).find(|object| !object.has_position) {
            return Err(format!("line {}: position[] must be three numbers", object.line));
        }
        let mut map = Map { towns: Vec::new(), warnings: Vec::new() };
        let camps_by_depot = map.assign_camps(&depots, &camps);
        let mut ids = BTreeSet::new();
        for (depot, camps) in depots.into_iter().zip(camps_by_depot) {
            map.add_town(depot, camps, &mut ids);
        }
        if map.towns.is_empty() {
            return Err("no LocationLogicDepot runs Init_Town.sqf, so this is no Warfare mission".into());
        }
        map.check_ids(sqm);
        for object in sqm.objects() {
            map.check_lists(object);
        }
        map.warnings.sort_by_key(|warning| (warning.kind, warning.line));
        Ok(map)
    }

    /// The town of that name in logs or in the editor, ignoring case.
    pub fn town(&self, name: &str) -> Option<&MapTown> {
        let is_named = |known: &str| known.to_lowercase() == name.to_lowercase();
        let is_close = |town: &&MapTown| is_named(&town.name) || town.variable.as_deref().is_some_and(is_named);
        let exact = self.towns.iter().find(|town| town.name == name);
        exact.or_else(|| self.towns.iter().find(is_close))
    }

    pub fn add_to(&self, world: &mut WorldSpec) {
        for (town, camps) in self.towns.iter().map(MapTown::entities) {
            world.towns.push(town);
            world.camps.extend(camps);
        }
    }

    fn warn(&mut self, kind: WarningKind, object: &Object, message: String) {
        self.warnings.push(Warning { kind, line: object.line as usize, message });
    }

    /// The camps of each depot.
    fn assign_camps<'a>(&mut self, depots: &[&Object], camps: &[&'a Object]) -> Vec<Vec<&'a Object>> {
        let mut camps_by_depot = vec![Vec::new(); depots.len()];
        for &camp in camps {
            // Where an id is used twice, a link that both ends hold is the one that was meant.
            let linked_ends = |depot| [link_index(camp, depot), link_index(depot, camp)].iter().flatten().count();
            let strengths: Vec<usize> = depots.iter().map(|depot| linked_ends(depot)).collect();
            let best = strengths.iter().copied().max().unwrap_or(0).max(1);
            let linked: Vec<usize> = (0..depots.len()).filter(|&index| strengths[index] == best).collect();
            if linked.len() != 1 {
                let message = format!("the camp at {} is linked to {} towns", flat_position(camp), linked.len());
                self.warn(WarningKind::CampWithoutOneTown, camp, message);
            }
            for index in linked {
                camps_by_depot[index].push(camp);
            }
        }
        camps_by_depot
    }

    fn add_town(&mut self, depot: &Object, mut camps: Vec<&Object>, ids: &mut BTreeSet<Name>) {
        let init = InitField::of(depot);
        let Some((name, starting_supply)) = init.town() else {
            return self.warn(
                WarningKind::DepotIsNoTown,
                depot,
                "this depot does not run Init_Town.sqf with a name".into(),
            );
        };
        if self.towns.iter().any(|town| town.name == name) {
            self.warn(WarningKind::RepeatedName, depot, format!("a second town is named {name}"));
        }
        if camps.is_empty() {
            self.warn(WarningKind::CamplessTown, depot, format!("{name} has no camps"));
        }
        camps.sort_by_key(|camp| link_index(depot, camp).unwrap_or(usize::MAX));
        let id = unused_id(ids, name, None);
        let numbered_camp = |(number, camp): (usize, &Object)| MapCamp {
            name: unused_id(ids, name, Some(number)),
            pos: flat_position(camp),
            line: camp.line as usize,
        };
        self.towns.push(MapTown {
            name: name.into(),
            variable: depot.name.as_deref().map(str::to_owned),
            pos: flat_position(depot),
            starting_supply,
            camps: (1..).zip(camps).map(numbered_camp).collect(),
            line: depot.line as usize,
            id,
        });
    }

    fn check_ids(&mut self, sqm: &Sqm) {
        let mut lines = BTreeMap::new();
        for object in sqm.objects() {
            let Some(id) = object.id else { continue };
            if let Some(earlier) = lines.insert(id, object.line) {
                let message = format!("id {id} is repeated from line {earlier}; what the engine links is not known");
                self.warn(WarningKind::RepeatedId, object, message);
            }
        }
    }

    fn check_lists(&mut self, object: &Object) {
        let init = InitField::of(object);
        for (list, mut names) in init.removed_towns() {
            let is_town =
                |name: &str| self.towns.iter().any(|town| town.name == name || town.variable.as_deref() == Some(name));
            names.retain(|name| !is_town(name));
            if !names.is_empty() {
                self.warn(
                    WarningKind::UnknownName,
                    object,
                    format!("{list} names unknown towns: {}", names.join(", ")),
                );
            }
        }
        if let Some(total) = init.total_towns().filter(|&total| total != self.towns.len() as f32) {
            let message = format!("totalTowns says {total}, but there are {} towns", self.towns.len());
            self.warn(WarningKind::WrongTotal, object, message);
        }
    }
}

/// Where `to` stands in the synchronizations of `from`.
fn link_index(from: &Object, to: &Object) -> Option<usize> {
    from.synchronizations.iter().position(|&id| Some(id) == to.id)
}

fn flat_position(object: &Object) -> Pos {
    Pos::flat(object.position.east, object.position.north)
}

/// An id made of a name and perhaps a number, short enough and unlike those before it.
fn unused_id(used: &mut BTreeSet<Name>, name: &str, mut number: Option<usize>) -> Name {
    let stem = name[..name.floor_char_boundary(24)].replace(char::is_control, " ");
    loop {
        let id = number.map_or_else(|| Name::cut(&stem), |number| Name::numbered(&format!("{stem}-"), number));
        if !id.as_str().is_empty() && used.insert(id) {
            return id;
        }
        number = Some(number.map_or(used.len(), |number| number + used.len()));
    }
}

impl MapTown {
    /// The town and its camps as a match starts them.
    pub fn entities(&self) -> (Town, Vec<Camp>) {
        let mut town = Town::new(TownId(self.id), self.pos);
        town.name = (self.id.as_str() != self.name).then(|| self.name.as_str().into());
        town.starting_supply = self.starting_supply.map_or(town.starting_supply, |supply| supply.clamp(1.0, 1e6));
        town.supply = Some(town.starting_supply);
        (town, self.camps.iter().map(|camp| Camp::new(CampId(camp.name), TownId(self.id), camp.pos)).collect())
    }
}
