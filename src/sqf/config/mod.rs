//! Config text as a tree of classes and properties, with inheritance.
//!
//! `description.ext`, `mission.sqm`, state machines and the game's class definitions are all written in it.

mod builder;
mod fsm;
mod parser;
#[cfg(test)]
mod tests;
mod value;

pub use builder::{ConfigBuilder, InheritanceError};
pub use fsm::Fsm;
pub use value::ConfigValue;

use foldhash::HashMap;
use smol_str::{SmolStr, StrExt};

use super::syntax::{self, Files, Place, Source, SyntaxError, SyntaxErrorKind};
use crate::encoding::decode_text;

/// Leaves room for a dump of all the game's classes.
pub const CONFIG_BYTES_MAX: usize = 256 << 20;
/// Bounds the cost of every lookup.
const ANCESTORS_MAX: usize = 256;
const BINARIZED_MARK: &[u8] = b"\0raP";

/// A class or property of one [`Config`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

/// A name in lower case, interned, so that a walk through a class's ancestors hashes the name once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Key(u32);

#[derive(Clone, Debug)]
pub struct Config {
    nodes: Vec<Node>,
    keys: HashMap<SmolStr, Key>,
    /// Each class's own entries.
    members: HashMap<(NodeId, Key), NodeId>,
    files: Vec<SmolStr>,
    /// For a string with line breaks: the line in the file of each of its lines.
    text_lines: HashMap<NodeId, Vec<u32>>,
    redefinitions: Vec<Redefinition>,
}

#[derive(Clone, Debug)]
struct Node {
    name: SmolStr,
    owner: NodeId,
    origin: Origin,
    kind: NodeKind,
}

#[derive(Clone, Copy, Debug, Default)]
struct Origin {
    /// An index into [`Config::files`].
    file: u32,
    line: u32,
}

#[derive(Clone, Debug)]
enum NodeKind {
    Class(Class),
    Property(ConfigValue),
    /// A `delete`. It is no entry, and is kept so that a merge can repeat it.
    Deletion,
}

#[derive(Clone, Debug, Default)]
struct Class {
    parent: Option<NodeId>,
    /// In rising order.
    entries: Vec<NodeId>,
    /// False after `class Name;` alone.
    has_body: bool,
}

/// An entry that a class's text gives twice. The later one counts here; the game refuses such a file.
#[derive(Clone, Debug)]
pub struct Redefinition {
    pub node: NodeId,
    pub first_file: SmolStr,
    pub first_line: u32,
}

impl Default for Config {
    fn default() -> Config {
        let root = Node {
            name: SmolStr::default(),
            owner: Config::ROOT,
            origin: Origin::default(),
            kind: NodeKind::Class(Class { has_body: true, ..Class::default() }),
        };
        Config {
            nodes: vec![root],
            keys: HashMap::default(),
            members: HashMap::default(),
            files: vec![SmolStr::default()],
            text_lines: HashMap::default(),
            redefinitions: Vec::new(),
        }
    }
}

impl Config {
    /// The class without a name that holds all others.
    pub const ROOT: NodeId = NodeId(0);

    /// Decodes, preprocesses and parses a file. `files` serves its includes.
    pub fn read(files: &dyn Files, path: &str, bytes: &[u8]) -> Result<Config, SyntaxError> {
        if Config::is_binarized(bytes) {
            let message = "the file is binarized: give its text form, as the editor or CfgConvert writes it";
            return Err(SyntaxError::in_file(SyntaxErrorKind::Binarized, path, message));
        }
        Config::parse(&syntax::preprocess_up_to(files, path, &decode_text(bytes), CONFIG_BYTES_MAX)?)
    }

    /// Parses text that has no comments or directives, or has been through the preprocessor.
    pub fn parse(source: &Source) -> Result<Config, SyntaxError> {
        parser::parse(source)
    }

    pub fn is_binarized(bytes: &[u8]) -> bool {
        bytes.starts_with(BINARIZED_MARK)
    }

    /// `>>`: the class's own entry of that name, or else an inherited one. Case is ignored.
    pub fn child(&self, class: NodeId, name: &str) -> Option<NodeId> {
        let key = self.key(name)?;
        self.ancestry(class).find_map(|ancestor| self.members.get(&(ancestor, key)).copied())
    }

    /// Follows names down from the root.
    pub fn find(&self, path: &[&str]) -> Option<NodeId> {
        path.iter().try_fold(Config::ROOT, |class, name| self.child(class, name))
    }

    /// The class's own entries in order, as `count` and `select` see them. A property has none.
    pub fn entries(&self, id: NodeId) -> &[NodeId] {
        self.class(id).map_or(&[], |class| &class.entries)
    }

    /// Those of its own entries that are classes.
    pub fn classes(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        self.entries(id).iter().copied().filter(|&entry| self.is_class(entry))
    }

    /// Every entry at any depth, each class before what it holds.
    pub fn descendants(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let mut pending: Vec<NodeId> = self.entries(id).iter().rev().copied().collect();
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(self.entries(next).iter().rev());
            Some(next)
        })
    }

    /// `inheritsFrom`.
    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        self.class(id)?.parent
    }

    /// The class itself, its parent, and so on.
    pub fn ancestry(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(id), |&class| self.parent(class)).take(ANCESTORS_MAX + 1)
    }

    /// The class in whose braces the entry stands.
    pub fn owner(&self, id: NodeId) -> Option<NodeId> {
        (id != Config::ROOT).then(|| self.node(id).owner)
    }

    pub fn name(&self, id: NodeId) -> &str {
        &self.node(id).name
    }

    /// The names from the root down to the entry.
    pub fn path(&self, id: NodeId) -> Vec<&str> {
        let chain = std::iter::successors(Some(id), |&entry| self.owner(entry));
        let mut names: Vec<&str> = chain.filter(|&entry| entry != Config::ROOT).map(|entry| self.name(entry)).collect();
        names.reverse();
        names
    }

    pub fn is_class(&self, id: NodeId) -> bool {
        self.class(id).is_some()
    }

    /// Whether all that is known of the class is `class Name;`, so that its parent and entries are unknown.
    pub fn is_only_declared(&self, id: NodeId) -> bool {
        self.class(id).is_some_and(|class| !class.has_body)
    }

    /// `None` for a class.
    pub fn value(&self, id: NodeId) -> Option<&ConfigValue> {
        if let NodeKind::Property(value) = &self.node(id).kind { Some(value) } else { None }
    }

    /// The class's property of that name, own or inherited.
    pub fn property(&self, class: NodeId, name: &str) -> Option<&ConfigValue> {
        self.value(self.child(class, name)?)
    }

    pub fn number(&self, class: NodeId, name: &str) -> Option<f32> {
        self.property(class, name)?.to_number()
    }

    pub fn text(&self, class: NodeId, name: &str) -> Option<&str> {
        self.property(class, name)?.as_text()
    }

    /// Empty if the class has no such array.
    pub fn array(&self, class: NodeId, name: &str) -> &[ConfigValue] {
        self.property(class, name).and_then(ConfigValue::as_array).unwrap_or_default()
    }

    /// Where the entry was last defined. One that was added in code has an empty file and line 0.
    pub fn file_and_line(&self, id: NodeId) -> (&str, u32) {
        let origin = self.node(id).origin;
        (&self.files[origin.file as usize], origin.line)
    }

    /// A text property as code, each line with its true line in the file.
    pub fn source(&self, id: NodeId) -> Option<Source> {
        let text = self.value(id)?.as_text()?;
        let (file, line) = self.file_and_line(id);
        let lines = self.text_lines.get(&id).map_or(std::slice::from_ref(&line), Vec::as_slice);
        Some(Source::embedded(file, lines, text))
    }

    /// Whether an entry stands in that file.
    pub fn includes(&self, path: &str) -> bool {
        self.files.iter().any(|file| file == path)
    }

    /// An error about an entry that does not fit its purpose.
    pub fn error(&self, id: NodeId, message: impl Into<String>) -> SyntaxError {
        let (file, line) = self.file_and_line(id);
        let place = Place { file: file.into(), line, ..Place::default() };
        SyntaxError { kind: SyntaxErrorKind::BadEntry, place, message: message.into() }
    }

    pub fn redefinitions(&self) -> &[Redefinition] {
        &self.redefinitions
    }

    fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    fn class(&self, id: NodeId) -> Option<&Class> {
        if let NodeKind::Class(class) = &self.node(id).kind { Some(class) } else { None }
    }

    fn key(&self, name: &str) -> Option<Key> {
        self.keys.get(&name.to_ascii_lowercase_smolstr()).copied()
    }

    fn own_child(&self, class: NodeId, name: &str) -> Option<NodeId> {
        self.members.get(&(class, self.key(name)?)).copied()
    }
}
