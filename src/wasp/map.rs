//! The towns and camps of a `mission.sqm`, and what is wrong with them.

use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

use super::init_field::InitField;
use crate::encoding::decode_text;
use crate::mission::MAP_FILE;
use crate::mission::config::{self, Class, SyntaxError};
use crate::mission::{MissionError, MissionFiles};
use crate::wasp::world::{Camp, CampId, Name, Pos, Town, TownId, WorldSpec};

const TOWN_CLASS: &str = "LocationLogicDepot";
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

/// An editor object.
struct Placed<'a> {
    class: &'a Class,
    id: Option<&'a str>,
    links: Vec<&'a str>,
    init: InitField,
}

impl Placed<'_> {
    fn is(&self, kind: &str) -> bool {
        self.class.text("vehicle").is_some_and(|found| found.eq_ignore_ascii_case(kind))
    }

    fn link_to(&self, other: &Placed<'_>) -> Option<usize> {
        self.links.iter().position(|&link| Some(link) == other.id)
    }

    /// The file has east, height, north.
    fn pos(&self) -> Result<Pos, SyntaxError> {
        let number = |entry: &config::Entry| entry.text()?.parse().ok().filter(|number: &f32| number.is_finite());
        match self.class.array("position").iter().map(number).collect::<Vec<_>>()[..] {
            [Some(east), Some(_), Some(north)] => Ok(Pos::flat(east, north)),
            _ => Err(SyntaxError { line: self.class.line, cause: "position[] must be three numbers".into() }),
        }
    }
}

impl Map {
    pub fn of(files: &MissionFiles) -> Result<Map, MissionError> {
        let label = &files.label;
        let file = files.get(MAP_FILE).ok_or_else(|| {
            MissionError::new(label, format!("the mission has no {MAP_FILE}, so its towns and camps are unknown"))
        })?;
        let place =
            if std::path::Path::new(label).is_file() { label.clone() } else { format!("{label}: {}", file.path) };
        if file.bytes.starts_with(b"\0raP") {
            return Err(MissionError::new(place, "the file is binarized: give its text form, as the editor saves it"));
        }
        if file.bytes.is_empty() {
            return Err(MissionError::new(place, "the file is empty"));
        }
        Map::parse(&decode_text(&file.bytes))
            .map_err(|SyntaxError { line, cause }| MissionError::new(format!("{place}: line {line}"), cause))
    }

    fn parse(text: &str) -> Result<Map, SyntaxError> {
        let root = config::parse(text)?;
        let refuse = |cause: &str| SyntaxError { line: 1, cause: cause.into() };
        let mission =
            root.class("Mission").ok_or_else(|| refuse("there is no class Mission, so this is no mission.sqm"))?;
        let groups = mission.class("Groups").map(Class::items).unwrap_or_default();
        let lists = groups.into_iter().chain([mission]).filter_map(|holder| holder.class("Vehicles"));
        let objects: Vec<Placed<'_>> = (lists.flat_map(Class::items))
            .map(|class| Placed {
                class,
                id: class.text("id"),
                links: class.array("synchronizations").iter().filter_map(config::Entry::text).collect(),
                init: InitField::read(class.text("init").unwrap_or_default()),
            })
            .collect();
        if objects.iter().filter(|object| object.is(TOWN_CLASS) || object.is(CAMP_CLASS)).count() > PLACES_MAX {
            return Err(refuse(&format!("there are more than {PLACES_MAX} towns and camps")));
        }
        let mut map = Map { towns: Vec::new(), warnings: Vec::new() };
        map.read_towns(&objects)?;
        if map.towns.is_empty() {
            return Err(refuse("no LocationLogicDepot runs Init_Town.sqf, so this is no Warfare mission"));
        }
        map.check_ids(&objects);
        objects.iter().for_each(|object| map.check_lists(object));
        map.warnings.sort_by_key(|warning| (warning.kind, warning.line));
        Ok(map)
    }

    /// The town of that name in logs or in the editor, ignoring case.
    pub fn town(&self, name: &str) -> Option<&MapTown> {
        let is_named = |known: &str| known.to_lowercase() == name.to_lowercase();
        (self.towns.iter().find(|town| town.name == name)).or_else(|| {
            self.towns.iter().find(|town| is_named(&town.name) || town.variable.as_deref().is_some_and(is_named))
        })
    }

    pub fn add_to(&self, world: &mut WorldSpec) {
        for (town, camps) in self.towns.iter().map(MapTown::entities) {
            world.towns.push(town);
            world.camps.extend(camps);
        }
    }

    fn warn(&mut self, kind: WarningKind, line: usize, message: String) {
        self.warnings.push(Warning { kind, line, message });
    }

    fn read_towns(&mut self, objects: &[Placed<'_>]) -> Result<(), SyntaxError> {
        let depots: Vec<&Placed<'_>> = objects.iter().filter(|object| object.is(TOWN_CLASS)).collect();
        let mut camps_of: Vec<Vec<&Placed<'_>>> = vec![Vec::new(); depots.len()];
        for camp in objects.iter().filter(|object| object.is(CAMP_CLASS)) {
            // Where an id is used twice, a link that both ends hold is the one that was meant.
            let ends = |depot: &&Placed<'_>| camp.link_to(depot).iter().chain(&depot.link_to(camp)).count();
            let strengths: Vec<usize> = depots.iter().map(ends).collect();
            let best = strengths.iter().copied().max().unwrap_or(0).max(1);
            let towns: Vec<usize> = (0..depots.len()).filter(|&at| strengths[at] == best).collect();
            if towns.len() != 1 {
                let message = format!("the camp at {} is linked to {} towns", camp.pos()?, towns.len());
                self.warn(WarningKind::CampWithoutOneTown, camp.class.line, message);
            }
            towns.into_iter().for_each(|at| camps_of[at].push(camp));
        }
        let mut ids = BTreeSet::new();
        for (depot, mut camps) in depots.into_iter().zip(camps_of) {
            let line = depot.class.line;
            let Some((name, starting_supply)) = depot.init.town() else {
                self.warn(WarningKind::DepotIsNoTown, line, "this depot does not run Init_Town.sqf with a name".into());
                continue;
            };
            if self.towns.iter().any(|town| town.name == name) {
                self.warn(WarningKind::RepeatedName, line, format!("a second town is named {name}"));
            }
            if camps.is_empty() {
                self.warn(WarningKind::CamplessTown, line, format!("{name} has no camps"));
            }
            camps.sort_by_key(|camp| depot.link_to(camp).unwrap_or(usize::MAX));
            let id = unused_id(&mut ids, name, None);
            let camps = (1..).zip(camps).map(|(number, camp)| {
                Ok(MapCamp { name: unused_id(&mut ids, name, Some(number)), pos: camp.pos()?, line: camp.class.line })
            });
            let (camps, variable) = (camps.collect::<Result<_, _>>()?, depot.class.text("text").map(str::to_owned));
            self.towns.push(MapTown {
                name: name.into(),
                variable,
                pos: depot.pos()?,
                starting_supply,
                camps,
                line,
                id,
            });
        }
        Ok(())
    }

    fn check_ids(&mut self, objects: &[Placed<'_>]) {
        let mut first_lines = BTreeMap::new();
        for (id, line) in objects.iter().filter_map(|object| Some((object.id?, object.class.line))) {
            if let Some(earlier) = first_lines.insert(id, line) {
                let message = format!("id {id} is repeated from line {earlier}; what the engine links is not known");
                self.warn(WarningKind::RepeatedId, line, message);
            }
        }
    }

    fn check_lists(&mut self, object: &Placed<'_>) {
        for (list, mut names) in object.init.removed_towns() {
            let is_town =
                |name: &str| self.towns.iter().any(|town| town.name == name || town.variable.as_deref() == Some(name));
            names.retain(|name| !is_town(name));
            if !names.is_empty() {
                let message = format!("{list} names unknown towns: {}", names.join(", "));
                self.warn(WarningKind::UnknownName, object.class.line, message);
            }
        }
        if let Some(total) = object.init.total_towns().filter(|&total| total != self.towns.len() as f32) {
            let message = format!("totalTowns says {total}, but there are {} towns", self.towns.len());
            self.warn(WarningKind::WrongTotal, object.class.line, message);
        }
    }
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
