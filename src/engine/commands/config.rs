//! `configFile` and `missionConfigFile`.

use std::rc::Rc;

use super::operand::{Operand, Text};
use crate::engine::{Engine, Guess};
use crate::sqf::config::{Config, ConfigValue, NodeId};
use crate::sqf::signatures::Type;
use crate::sqf::{ConfigEntry, Fault, Halt, Observation, Value};

type Entry = Rc<ConfigEntry>;

const DEPTH_MAX: usize = 64;
/// The trees that an entry can be of.
const GAME: u8 = 0;
const MISSION: u8 = 1;
const OVERRIDE: u8 = 2;
/// Without a whole dump, we take any class that a mission names in these lists to exist.
const OPEN_LISTS: [&str; 4] = ["CfgVehicles", "CfgWeapons", "CfgMagazines", "CfgAmmo"];

impl Operand for Entry {
    fn read(value: Value) -> Result<Entry, Halt> {
        if let Value::Config(entry) = value { Ok(entry) } else { Err(Fault::mistyped(&value, "CONFIG")) }
    }
}

commands! {
    Approximate "configFile" (e) => root("bin\\config.bin", if e.config_override.is_some() { OVERRIDE } else { GAME });
    Exact "missionConfigFile" (_) => root("description.ext", MISSION);
    Exact ">>" (e, entry: Entry, name: Text) => e.config_child(entry, &name)?;
    Exact "configName" (_, entry: Entry) => if entry.outer.is_some() { entry.name.as_str() } else { "" };
    Approximate "inheritsFrom" (e, entry: Entry) => e.config_parent(&entry)?;
    Approximate "isClass" (e, entry: Entry) => {
        e.ask_config(&entry, None)?;
        entry.node.map_or_else(|| e.is_assumed_class(&entry), |node| e.tree(&entry).is_class(node))
    };
    Approximate "isNumber" (e, entry: Entry) => matches!(e.config_value(&entry, Type::Number)?, Some(ConfigValue::Number(_)));
    Approximate "isText" (e, entry: Entry) => matches!(e.config_value(&entry, Type::String)?, Some(ConfigValue::Text(_)));
    Approximate "isArray" (e, entry: Entry) => matches!(e.config_value(&entry, Type::Array)?, Some(ConfigValue::Array(_)));
    Approximate "getNumber" (e, entry: Entry) => get_number(e, &entry)?;
    Approximate "getText" (e, entry: Entry) => get_text(e, &entry)?;
    Approximate "getArray" (e, entry: Entry) => match e.config_value(&entry, Type::Array)? {
        Some(items @ ConfigValue::Array(_)) => {
            let array = imported(items);
            e.vm.deep_copy(&array)?
        }
        _ => Value::empty_array(),
    };
}

fn root(name: &str, tree: u8) -> Value {
    Value::Config(Rc::new(ConfigEntry { outer: None, name: name.into(), tree, node: Some(Config::ROOT) }))
}

fn imported(value: &ConfigValue) -> Value {
    match value {
        ConfigValue::Number(number) => (*number).into(),
        ConfigValue::Text(text) => (**text).into(),
        ConfigValue::Array(items) => Value::array(items.iter().map(imported)),
    }
}

/// The game evaluates text that is no plain number, such as `1 + 2`.
fn get_number(engine: &mut Engine, entry: &Entry) -> Result<f32, Halt> {
    let value = engine.config_value(entry, Type::Number)?;
    let is_sum = |text: &str| text.starts_with(|c: char| c.is_ascii_digit() || "(-_".contains(c));
    match value.and_then(ConfigValue::to_number) {
        None if entry.tree != OVERRIDE && value.and_then(ConfigValue::as_text).is_some_and(is_sum) => {
            engine.guess(Guess::ConfigEntry(entry.name.clone())).map(|()| 0.0)
        }
        number => Ok(number.unwrap_or(0.0)),
    }
}

fn get_text(engine: &mut Engine, entry: &Entry) -> Result<String, Halt> {
    let text = engine.config_value(entry, Type::String)?.and_then(ConfigValue::as_text).map(str::to_owned);
    Ok(match (text, &entry.outer) {
        (Some(text), _) => text.strip_prefix('$').and_then(|key| (engine.setup.localize)(key)).unwrap_or(text),
        (None, Some(class)) if !engine.is_known(entry) && entry.name.eq_ignore_ascii_case("displayName") => {
            class.name.to_string()
        }
        (None, _) => String::new(),
    })
}

/// The name of the list that the entry stands in, if that is one of the root's.
fn list_of(entry: &ConfigEntry) -> Option<&str> {
    entry.outer.as_ref().filter(|list| list.ancestors().count() == 2).map(|list| list.name.as_str())
}

impl Engine {
    fn tree(&self, entry: &ConfigEntry) -> &Config {
        match (entry.tree, &self.config_override) {
            (MISSION, _) => &self.setup.mission_config,
            (OVERRIDE, Some(config)) => config,
            _ => &self.setup.game.tree,
        }
    }

    /// A property of the game's config, if it is known. Nothing is guessed.
    pub(super) fn known_config_value(&self, path: &[&str]) -> Option<&ConfigValue> {
        let mut trees = self.config_override.iter().chain([&self.setup.game.tree]);
        trees.find_map(|tree| tree.value(tree.find(path)?))
    }

    /// `>>`.
    pub(super) fn config_child(&mut self, outer: Entry, name: &str) -> Result<Value, Halt> {
        let depth = outer.ancestors().count();
        if depth > DEPTH_MAX || name.len() > 1024 {
            return Err(Fault::budget(format!(
                "a config path is deeper than {DEPTH_MAX}, or a name in it has over 1024 bytes"
            )));
        }
        self.vm.spend(depth * 4)?;
        let tree = self.tree(&outer);
        let node = outer.node.and_then(|node| tree.child(node, name));
        let name = node.map_or(name, |node| tree.name(node)).into();
        let mut entry = ConfigEntry { tree: outer.tree, outer: Some(outer), name, node };
        if node.is_none() {
            self.fall_back(&mut entry);
        }
        Ok(Value::Config(Rc::new(entry)))
    }

    /// Looks further for an entry that its own tree lacks.
    fn fall_back(&self, entry: &mut ConfigEntry) {
        let game = &self.setup.game;
        let is_vehicle =
            |entry: &ConfigEntry| list_of(entry).is_some_and(|list| list.eq_ignore_ascii_case("CfgVehicles"));
        if entry.tree == OVERRIDE && game.has_dump() {
            let path = entry.path();
            let node = game.tree.find(&path.iter().map(|name| name.as_str()).collect::<Vec<_>>());
            // A list stays the override's, so that what neither has does not exist.
            if let Some(node) = node.filter(|&node| !game.is_invented(node) && path.len() > 1) {
                entry.tree = GAME;
                entry.node = Some(node);
            }
        } else if entry.tree == GAME && is_vehicle(entry) {
            entry.node = game.find_class(&entry.name).0;
        } else if entry.tree == GAME && entry.name.eq_ignore_ascii_case("side") {
            entry.node =
                entry.outer.as_ref().filter(|class| is_vehicle(class)).and_then(|class| game.likely_side(&class.name));
        }
    }

    fn is_known(&self, entry: &ConfigEntry) -> bool {
        let game = &self.setup.game;
        entry.tree != GAME || game.is_whole() || entry.node.is_some_and(|node| !game.is_invented(node))
    }

    fn is_assumed_class(&self, entry: &ConfigEntry) -> bool {
        let is_open = list_of(entry).is_some_and(|list| OPEN_LISTS.iter().any(|open| open.eq_ignore_ascii_case(list)));
        is_open && !entry.name.is_empty() && !self.is_known(entry)
    }

    /// A script asks what is there. `None` asks for a class.
    fn ask_config(&mut self, entry: &Entry, wanted: Option<Type>) -> Result<(), Halt> {
        if entry.ancestors().last().is_some_and(|root| root.tree != MISSION) {
            self.vm.observe(|_| Observation::Config(entry.clone(), wanted));
        }
        if self.is_known(entry) {
            return Ok(());
        }
        let name = entry.name.clone();
        self.guess(if list_of(entry).is_some() { Guess::Class(name) } else { Guess::ConfigEntry(name) })
    }

    fn config_value(&mut self, entry: &Entry, wanted: Type) -> Result<Option<&ConfigValue>, Halt> {
        self.ask_config(entry, Some(wanted))?;
        Ok(entry.node.and_then(|node| self.tree(entry).value(node)))
    }

    /// `count`.
    pub(super) fn config_entries(&mut self, entry: &Entry) -> Result<&[NodeId], Halt> {
        if !self.is_known(entry) {
            self.guess(Guess::ConfigEntry(entry.name.clone()))?;
        }
        Ok(entry.node.map_or(&[], |node| self.tree(entry).entries(node)))
    }

    /// `select`.
    pub(super) fn nth_config_entry(&mut self, outer: Entry, index: i64) -> Result<Value, Halt> {
        let entries = self.config_entries(&outer)?;
        let found = usize::try_from(index).ok().and_then(|position| entries.get(position));
        let node = *found.ok_or_else(|| super::arrays::out_of_range(index, entries.len()))?;
        let name = self.tree(&outer).name(node).to_owned();
        self.config_child(outer, &name)
    }

    fn config_parent(&mut self, entry: &Entry) -> Result<Value, Halt> {
        self.ask_config(entry, None)?;
        let tree = self.tree(entry);
        // A class that we know only by its name has its parent's node.
        let is_own = |node: NodeId| tree.name(node).eq_ignore_ascii_case(&entry.name);
        let node = entry.node.and_then(|node| if is_own(node) { tree.parent(node) } else { Some(node) });
        let name = node.map_or("", |node| tree.name(node)).into();
        Ok(Value::Config(Rc::new(ConfigEntry { outer: entry.outer.clone(), name, tree: entry.tree, node })))
    }
}
