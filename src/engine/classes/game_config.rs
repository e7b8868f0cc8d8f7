//! `configFile`: our own small table, with a user's dump of the game's classes over it.

use foldhash::HashMap;
use smol_str::{SmolStr, StrExt};
use std::sync::{Arc, LazyLock};

use super::Certainty;
use crate::sqf::Side;
use crate::sqf::config::{Config, ConfigBuilder, ConfigValue, InheritanceError, NodeId};
use crate::sqf::syntax::Source;

const TABLE_LABEL: &str = "(class table)";

static BUILT_IN: LazyLock<Arc<GameConfig>> = LazyLock::new(|| {
    let text = include_str!("table.hpp").lines().map(|line| line.split("//").next().unwrap_or_default());
    let source = Source::plain(TABLE_LABEL, &text.collect::<Vec<_>>().join("\n"));
    let tree = Config::parse(&source).expect("a test reads the table");
    let patterns = |list: &str| -> Vec<(SmolStr, SmolStr)> {
        let entries = tree.find(&[list]).into_iter().flat_map(|list| tree.entries(list));
        let rows = entries.filter_map(|&entry| Some((tree.name(entry), tree.value(entry)?.as_array()?)));
        rows.flat_map(|(name, items)| {
            items
                .iter()
                .filter_map(ConfigValue::as_text)
                .map(move |pattern| (pattern.to_ascii_lowercase_smolstr(), name.into()))
        })
        .collect()
    };
    let (families, sides) = (patterns("Families"), patterns("Sides"));
    Arc::new(GameConfig { tree: Arc::new(tree), families, sides, implied: HashMap::default(), dump: None })
});

#[derive(Clone)]
pub struct GameConfig {
    pub tree: Arc<Config>,
    /// A pattern of class names in lower case, and their parent. The first that fits counts.
    families: Vec<(SmolStr, SmolStr)>,
    sides: Vec<(SmolStr, SmolStr)>,
    /// The parents that a mission's lists suggest, by class name in lower case.
    implied: HashMap<SmolStr, SmolStr>,
    dump: Option<Dump>,
}

#[derive(Clone, Copy)]
struct Dump {
    /// It holds all of the game's classes, so what it lacks does not exist.
    is_whole: bool,
}

impl GameConfig {
    pub fn built_in() -> Arc<GameConfig> {
        BUILT_IN.clone()
    }

    /// A dump that defines the root class `All` is taken as whole, and replaces the table.
    pub fn with_dump(dump: Config) -> Result<GameConfig, InheritanceError> {
        let is_whole = dump.find(&["CfgVehicles", "All"]).is_some_and(|root| !dump.entries(root).is_empty());
        let tree = if is_whole {
            dump
        } else {
            let mut builder = ConfigBuilder::from(Config::clone(&BUILT_IN.tree));
            builder.merge(&dump)?;
            builder.finish()
        };
        Ok(GameConfig { tree: Arc::new(tree), dump: Some(Dump { is_whole }), ..GameConfig::clone(&BUILT_IN) })
    }

    /// Each pair is a class and its likely parent.
    pub fn with_implied(&self, classes: impl IntoIterator<Item = (SmolStr, SmolStr)>) -> GameConfig {
        let mut config = self.clone();
        for (name, parent) in classes {
            config.implied.entry(name.to_ascii_lowercase_smolstr()).or_insert(parent);
        }
        config
    }

    pub fn has_dump(&self) -> bool {
        self.dump.is_some()
    }

    pub fn is_whole(&self) -> bool {
        self.dump.is_some_and(|dump| dump.is_whole)
    }

    /// Whether the entry is our own invention, and not the game's.
    pub fn is_invented(&self, node: NodeId) -> bool {
        self.tree.file_and_line(node).0 == TABLE_LABEL
    }

    fn vehicle_class(&self, name: &str) -> Option<NodeId> {
        self.tree
            .find(&["CfgVehicles", name])
            .filter(|&node| self.tree.is_class(node) && !self.tree.is_only_declared(node))
    }

    /// The class's own entry, or else that of its likely parent.
    pub(in crate::engine) fn find_class(&self, name: &str) -> (Option<NodeId>, Certainty) {
        if let Some(node) = self.vehicle_class(name) {
            let is_cut_short = self.tree.ancestry(node).any(|ancestor| self.tree.is_only_declared(ancestor));
            return (Some(node), if is_cut_short { Certainty::Partial } else { Certainty::Whole });
        }
        if self.is_whole() || name.is_empty() {
            return (None, Certainty::Whole);
        }
        let key = name.to_ascii_lowercase_smolstr();
        match (first_fit(&self.families, &key), self.implied.get(&key)) {
            (Some(parent), _) => (self.vehicle_class(parent), Certainty::Family),
            (None, Some(parent)) => (self.vehicle_class(parent), Certainty::Implied),
            (None, None) => (None, Certainty::Partial),
        }
    }

    /// By its entry `side`, or else by its name.
    pub(in crate::engine) fn side_of_class(&self, name: &str) -> Side {
        let entry = self
            .vehicle_class(name)
            .and_then(|class| self.tree.child(class, "side"))
            .or_else(|| self.likely_side(name));
        let number = entry.and_then(|entry| self.tree.value(entry)?.to_number());
        number
            .and_then(|number| [Side::East, Side::West, Side::Resistance].get(number as usize).copied())
            .unwrap_or(Side::Civilian)
    }

    /// The entry `side` that the name of a class suggests.
    pub(in crate::engine) fn likely_side(&self, name: &str) -> Option<NodeId> {
        let side = first_fit(&self.sides, &name.to_ascii_lowercase()).unwrap_or("civilian");
        self.tree.find(&["SideNumbers", side])
    }
}

fn first_fit<'a>(patterns: &'a [(SmolStr, SmolStr)], name: &str) -> Option<&'a str> {
    patterns.iter().find(|(pattern, _)| fits(pattern, name)).map(|(_, value)| value.as_str())
}

/// A pattern has a `*` at its start, its end, both or neither.
fn fits(pattern: &str, name: &str) -> bool {
    let part = pattern.trim_matches('*');
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (true, true) => name.contains(part),
        (true, false) => name.ends_with(part),
        (false, true) => name.starts_with(part),
        (false, false) => name == part,
    }
}

#[cfg(test)]
#[test]
fn every_family_has_a_class_in_the_table() {
    for (pattern, parent) in &BUILT_IN.families {
        assert!(BUILT_IN.vehicle_class(parent).is_some(), "{pattern}: {parent}");
    }
}
