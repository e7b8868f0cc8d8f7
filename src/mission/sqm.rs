//! `mission.sqm`: what was placed in the editor.

use smol_str::SmolStr;

use super::{MAP_FILE, MissionError, MissionFiles};
use crate::sqf::config::{Config, ConfigValue, NodeId};
use crate::sqf::syntax::{Source, SyntaxError, SyntaxErrorKind};

/// Code that is absent or blank is `None`.
#[derive(Debug, Default)]
pub struct Sqm {
    pub groups: Vec<Group>,
    /// The empty vehicles and objects, which are in no group.
    pub vehicles: Vec<Object>,
    pub markers: Vec<Marker>,
    /// Those of groups too.
    pub triggers: Vec<Trigger>,
    #[cfg_attr(not(test), expect(dead_code))]
    pub addons: Vec<SmolStr>,
    /// Year, month, day, hour and minute, as `date` gives them.
    pub date: [f32; 5],
}

#[derive(Debug)]
pub struct Group {
    /// `WEST`, `EAST`, `GUER`, `CIV` or `LOGIC`.
    pub side: SmolStr,
    pub units: Vec<Object>,
    pub waypoints: Vec<Waypoint>,
}

/// A unit, a logic or a vehicle. A vehicle in a group starts with its crew.
#[derive(Debug)]
pub struct Object {
    /// What `synchronizations` refer to.
    pub id: Option<u32>,
    pub class: SmolStr,
    /// The global variable that holds it.
    pub name: Option<SmolStr>,
    /// The map's corner, if the file gives none.
    pub position: Position,
    pub has_position: bool,
    /// Degrees clockwise from north.
    pub direction: f32,
    pub slot: Slot,
    pub is_leader: bool,
    pub init: Option<Source>,
    /// The object is made only if this is true.
    pub presence_condition: Option<Source>,
    pub synchronizations: Vec<u32>,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    /// Only the AI controls it.
    None,
    /// The one that a single player gets. In multiplayer it is playable like the others.
    Player,
    Playable,
    /// Kept for a headless client.
    HeadlessClient,
}

/// In metres. The height is above the sea.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    pub east: f32,
    pub north: f32,
    pub height: f32,
}

#[derive(Debug)]
pub struct Waypoint {
    pub condition: Option<Source>,
    pub on_activation: Option<Source>,
}

#[derive(Debug)]
pub struct Marker {
    pub name: SmolStr,
    pub position: Position,
    pub text: SmolStr,
    /// `ICON`, `ELLIPSE` or `RECTANGLE`.
    pub shape: SmolStr,
    /// The class of its icon, as `markerType` gives it.
    pub kind: SmolStr,
    pub color: SmolStr,
    pub size: [f32; 2],
    pub direction: f32,
}

#[derive(Debug)]
#[expect(dead_code, reason = "the engine does not place triggers")]
pub struct Trigger {
    /// The global variable that holds it.
    pub name: Option<SmolStr>,
    pub position: Position,
    pub size: [f32; 2],
    pub direction: f32,
    pub is_rectangular: bool,
    /// Such as `WEST`, `ANY` or `ALPHA`.
    pub activation_by: SmolStr,
    /// Such as `PRESENT` or `NOT PRESENT`.
    pub activation_type: SmolStr,
    pub is_repeating: bool,
    /// Without one, the condition is `this`.
    pub condition: Option<Source>,
    pub on_activation: Option<Source>,
    pub on_deactivation: Option<Source>,
    pub line: u32,
}

impl Sqm {
    /// `None` if the mission has no such file.
    pub fn read(files: &MissionFiles) -> Result<Option<Sqm>, MissionError> {
        let Some(file) = files.get(MAP_FILE) else { return Ok(None) };
        let sqm = Config::read(files, &file.path, &file.bytes).and_then(|config| Sqm::from_config(&config, &file.path));
        sqm.map(Some).map_err(|error| MissionError::from_syntax(files, error))
    }

    pub(super) fn from_config(config: &Config, path: &str) -> Result<Sqm, SyntaxError> {
        let Some(node) = config.find(&["Mission"]) else {
            let is_empty = config.entries(Config::ROOT).is_empty();
            let cause =
                if is_empty { "the file is empty" } else { "there is no class Mission, so this is no mission.sqm" };
            return Err(SyntaxError::in_file(SyntaxErrorKind::BadEntry, path, cause));
        };
        let mission = Class { config, node };
        let mut triggers = mission.read_items("Sensors", Class::trigger)?;
        for group in mission.items("Groups") {
            triggers.extend(group.read_items("Sensors", Class::trigger)?);
        }
        let intel = Class { config, node: config.child(node, "Intel").unwrap_or(node) };
        // The editor leaves out what equals its default.
        let date = [("year", 2009.0), ("month", 5.0), ("day", 10.0), ("hour", 7.0), ("minute", 30.0)];
        Ok(Sqm {
            groups: mission.read_items("Groups", Class::group)?,
            vehicles: mission.read_items("Vehicles", Class::object)?,
            markers: mission.read_items("Markers", Class::marker)?,
            triggers,
            addons: config.array(node, "addOns").iter().filter_map(ConfigValue::as_text).map(SmolStr::new).collect(),
            date: date.map(|(name, default)| intel.number(name, default)),
        })
    }

    /// The units of each group in turn, then the empty vehicles.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.groups.iter().flat_map(|group| &group.units).chain(&self.vehicles)
    }

    /// The global variables that the editor's names make.
    pub fn variable_names(&self) -> impl Iterator<Item = &str> {
        let objects = self.objects().map(|object| &object.name);
        objects.chain(self.triggers.iter().map(|trigger| &trigger.name)).filter_map(Option::as_deref)
    }
}

#[derive(Clone, Copy)]
struct Class<'a> {
    config: &'a Config,
    node: NodeId,
}

impl<'a> Class<'a> {
    fn group(self) -> Result<Group, SyntaxError> {
        Ok(Group {
            side: self.text("side", "CIV"),
            units: self.read_items("Vehicles", Class::object)?,
            waypoints: self.read_items("Waypoints", Class::waypoint)?,
        })
    }

    fn object(self) -> Result<Object, SyntaxError> {
        let links = self.config.array(self.node, "synchronizations");
        Ok(Object {
            id: self.config.number(self.node, "id").map(|id| id as u32),
            class: self.text("vehicle", ""),
            name: self.variable_name("text"),
            position: self.position()?,
            has_position: self.config.child(self.node, "position").is_some(),
            direction: self.number("azimut", 0.0),
            slot: self.slot(),
            is_leader: self.flag("leader"),
            init: self.code("init"),
            presence_condition: self.code("presenceCondition"),
            synchronizations: links.iter().filter_map(ConfigValue::to_number).map(|id| id as u32).collect(),
            line: self.line(),
        })
    }

    fn slot(self) -> Slot {
        match self.text("player", "").to_ascii_uppercase().as_str() {
            "" | "NONPLAY" => Slot::None,
            _ if self.flag("forceHeadlessClient") => Slot::HeadlessClient,
            role if role.starts_with("PLAYER") => Slot::Player,
            _ => Slot::Playable,
        }
    }

    fn waypoint(self) -> Result<Waypoint, SyntaxError> {
        Ok(Waypoint { condition: self.code("expCond"), on_activation: self.code("expActiv") })
    }

    fn marker(self) -> Result<Marker, SyntaxError> {
        Ok(Marker {
            name: self.text("name", ""),
            position: self.position()?,
            text: self.text("text", ""),
            shape: self.text("markerType", "ICON"),
            kind: self.text("type", "Empty"),
            color: self.text("colorName", "Default"),
            size: [self.number("a", 1.0), self.number("b", 1.0)],
            direction: self.number("angle", 0.0),
        })
    }

    fn trigger(self) -> Result<Trigger, SyntaxError> {
        Ok(Trigger {
            name: self.variable_name("name"),
            position: self.position()?,
            size: [self.number("a", 50.0), self.number("b", 50.0)],
            direction: self.number("angle", 0.0),
            is_rectangular: self.flag("rectangular"),
            activation_by: self.text("activationBy", "NONE"),
            activation_type: self.text("activationType", "PRESENT"),
            is_repeating: self.flag("repeating"),
            condition: self.code("expCond"),
            on_activation: self.code("expActiv"),
            on_deactivation: self.code("expDesactiv"),
            line: self.line(),
        })
    }

    /// The file has east, height, north.
    fn position(self) -> Result<Position, SyntaxError> {
        if self.config.child(self.node, "position").is_none() {
            return Ok(Position::default());
        }
        let numbers: Vec<_> = self.config.array(self.node, "position").iter().map(ConfigValue::to_number).collect();
        match numbers[..] {
            [Some(east), Some(height), Some(north)] => Ok(Position { east, north, height }),
            _ => Err(self.config.error(self.node, "position[] must be three numbers")),
        }
    }

    /// The classes `Item0`, `Item1` and so on of a list, by number and not by place in the file.
    fn items(self, list: &str) -> Vec<Class<'a>> {
        let config = self.config;
        let Some(list) = config.child(self.node, list) else { return Vec::new() };
        let mut items: Vec<(u32, NodeId)> = numbered_items(config, list).collect();
        items.sort_unstable();
        items.into_iter().map(|(_, node)| Class { config, node }).collect()
    }

    fn read_items<T>(self, list: &str, read: fn(Class<'a>) -> Result<T, SyntaxError>) -> Result<Vec<T>, SyntaxError> {
        self.items(list).into_iter().map(read).collect()
    }

    fn text(self, name: &str, default: &str) -> SmolStr {
        self.config.text(self.node, name).unwrap_or(default).into()
    }

    fn number(self, name: &str, default: f32) -> f32 {
        self.config.number(self.node, name).unwrap_or(default)
    }

    fn flag(self, name: &str) -> bool {
        self.number(name, 0.0) != 0.0
    }

    fn variable_name(self, property: &str) -> Option<SmolStr> {
        Some(self.text(property, "")).filter(|name| !name.is_empty())
    }

    fn code(self, name: &str) -> Option<Source> {
        self.config.source(self.config.child(self.node, name)?).filter(|source| !source.text.trim().is_empty())
    }

    fn line(self) -> u32 {
        self.config.file_and_line(self.node).1
    }
}

/// The classes of a list that are named `Item` and a number, with those numbers.
pub(super) fn numbered_items(config: &Config, list: NodeId) -> impl Iterator<Item = (u32, NodeId)> {
    config.classes(list).filter_map(|node| {
        let name = config.name(node).to_ascii_lowercase();
        Some((name.strip_prefix("item")?.parse().unwrap_or(u32::MAX), node))
    })
}
