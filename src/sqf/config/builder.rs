//! Builds a config tree, from code, from text or from another tree.

use smol_str::{SmolStr, StrExt};

use super::{ANCESTORS_MAX, Class, Config, ConfigValue, Key, Node, NodeId, NodeKind, Origin, Redefinition};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum InheritanceError {
    #[error("class {0} would inherit from itself")]
    Cycle(SmolStr),
    #[error("class {0} has more than {ANCESTORS_MAX} ancestors")]
    TooDeep(SmolStr),
}

/// Start from `default()`, or from a [`Config`] with `from`.
#[derive(Default)]
pub struct ConfigBuilder {
    config: Config,
    /// Where the entries that are added next stand.
    origin: Origin,
}

impl From<Config> for ConfigBuilder {
    fn from(config: Config) -> ConfigBuilder {
        ConfigBuilder { config, origin: Origin::default() }
    }
}

impl ConfigBuilder {
    /// The tree so far.
    pub fn config(&self) -> &Config {
        &self.config
    }

    pub fn finish(self) -> Config {
        self.config
    }

    /// Adds a class, or opens the owner's class of that name again.
    pub fn class(&mut self, owner: NodeId, name: &str) -> NodeId {
        let id = self.entry(owner, name);
        match &mut self.node_mut(id).kind {
            NodeKind::Class(class) => class.has_body = true,
            other => *other = NodeKind::Class(Class { has_body: true, ..Class::default() }),
        }
        id
    }

    pub fn set_parent(&mut self, id: NodeId, parent: NodeId) -> Result<(), InheritanceError> {
        for (depth, ancestor) in self.config.ancestry(parent).enumerate() {
            if ancestor == id {
                return Err(InheritanceError::Cycle(self.config.name(id).into()));
            }
            if depth == ANCESTORS_MAX {
                return Err(InheritanceError::TooDeep(self.config.name(id).into()));
            }
        }
        if let NodeKind::Class(class) = &mut self.node_mut(id).kind {
            class.parent = Some(parent);
        }
        Ok(())
    }

    /// Adds a property, or replaces the owner's entry of that name.
    pub fn property(&mut self, owner: NodeId, name: &str, value: impl Into<ConfigValue>) -> NodeId {
        let id = self.entry(owner, name);
        self.node_mut(id).kind = NodeKind::Property(value.into());
        self.config.text_lines.remove(&id);
        id
    }

    /// The class that a parent's name means inside `scope`: an entry of it, own or inherited, or else of a class around it.
    pub fn find_class(&self, scope: NodeId, name: &str) -> Option<NodeId> {
        let config = &self.config;
        let scopes = std::iter::successors(Some(scope), |&class| config.owner(class));
        scopes.filter_map(|class| config.child(class, name)).find(|&found| config.is_class(found))
    }

    /// Lays another tree over this one, as an addon patches the game's classes. Its properties and parents win,
    /// and what it does not mention stays.
    pub fn merge(&mut self, other: &Config) -> Result<(), InheritanceError> {
        // The node here for each node there. An owner always comes before its entries.
        let mut ids = vec![Config::ROOT];
        let mut later_parents = Vec::new();
        for node in &other.nodes[1..] {
            let owner = ids[node.owner.0 as usize];
            self.set_origin(&other.files[node.origin.file as usize], node.origin.line);
            let id = match &node.kind {
                NodeKind::Property(value) => self.property(owner, &node.name, value.clone()),
                NodeKind::Deletion => self.delete(owner, &node.name),
                NodeKind::Class(class) if class.has_body => self.class(owner, &node.name),
                NodeKind::Class(_) => self.declare(owner, &node.name),
            };
            if let NodeKind::Class(Class { parent: Some(parent), .. }) = node.kind {
                match ids.get(parent.0 as usize) {
                    // The other tree knew the inherited class of this name only as a declaration.
                    Some(&parent) if parent == id => {}
                    Some(&parent) => self.set_parent(id, parent)?,
                    None => later_parents.push((id, parent)),
                }
            }
            ids.push(id);
        }
        self.origin = Origin::default();
        for (id, parent) in later_parents {
            self.set_parent(id, ids[parent.0 as usize])?;
        }
        Ok(())
    }

    pub(super) fn set_origin(&mut self, file: &str, line: u32) {
        let files = &mut self.config.files;
        if files[self.origin.file as usize] != file {
            let known = files.iter().position(|known| known == file);
            self.origin.file = known.unwrap_or(files.len()) as u32;
            if known.is_none() {
                files.push(file.into());
            }
        }
        self.origin.line = line;
    }

    pub(super) fn set_text_lines(&mut self, id: NodeId, lines: Vec<u32>) {
        self.config.text_lines.insert(id, lines);
    }

    /// `class Name;`, which says that the class exists, here or in an ancestor.
    pub(super) fn declare(&mut self, owner: NodeId, name: &str) -> NodeId {
        self.config.child(owner, name).unwrap_or_else(|| self.entry(owner, name))
    }

    pub(super) fn delete(&mut self, owner: NodeId, name: &str) -> NodeId {
        let deleted = self.config.key(name).and_then(|key| self.config.members.remove(&(owner, key)));
        if let (Some(deleted), NodeKind::Class(class)) = (deleted, &mut self.node_mut(owner).kind)
            && let Ok(index) = class.entries.binary_search(&deleted)
        {
            class.entries.remove(index);
        }
        self.push_node(owner, name, NodeKind::Deletion)
    }

    /// To be called before text defines an entry.
    pub(super) fn note_if_defined(&mut self, owner: NodeId, name: &str) {
        let config = &mut self.config;
        if let Some(node) = config.own_child(owner, name).filter(|&node| !config.is_only_declared(node)) {
            let (file, first_line) = config.file_and_line(node);
            config.redefinitions.push(Redefinition { node, first_file: file.into(), first_line });
        }
    }

    /// The owner's own entry of that name. A new one is a declared class.
    fn entry(&mut self, owner: NodeId, name: &str) -> NodeId {
        let next_key = Key(self.config.keys.len() as u32);
        let key = *self.config.keys.entry(name.to_ascii_lowercase_smolstr()).or_insert(next_key);
        if let Some(&id) = self.config.members.get(&(owner, key)) {
            self.node_mut(id).origin = self.origin;
            return id;
        }
        let id = self.push_node(owner, name, NodeKind::Class(Class::default()));
        self.config.members.insert((owner, key), id);
        if let NodeKind::Class(class) = &mut self.node_mut(owner).kind {
            class.entries.push(id);
        }
        id
    }

    fn push_node(&mut self, owner: NodeId, name: &str, kind: NodeKind) -> NodeId {
        self.config.nodes.push(Node { name: name.into(), owner, origin: self.origin, kind });
        NodeId(self.config.nodes.len() as u32 - 1)
    }

    fn node_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.config.nodes[id.0 as usize]
    }
}
