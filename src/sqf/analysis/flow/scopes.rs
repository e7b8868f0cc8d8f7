//! The locals that exist at one point of a routine. Changes can be taken back, so that each branch starts afresh.

use foldhash::HashMap;
use std::collections::BTreeMap;

use crate::sqf::analysis::facts::Doubt;
use crate::sqf::analysis::tree::{Name, NodeId};
use crate::sqf::analysis::value::Value;

#[derive(Clone)]
pub struct Local {
    pub value: Value,
    pub doubt: Option<Doubt>,
}

struct Binding {
    name: Name,
    local: Local,
    /// The binding of the same name that this one hides.
    hidden: Option<usize>,
}

#[derive(Default)]
pub struct Scopes {
    bindings: Vec<Binding>,
    innermost: HashMap<Name, usize>,
    /// The earlier state of each binding that was changed.
    undo: Vec<(usize, Local)>,
}

/// The start of a block.
#[derive(Clone, Copy)]
pub struct Mark {
    bindings: usize,
    undo: usize,
}

/// What a block did to the locals around it.
pub type Changes = BTreeMap<usize, Local>;

impl Scopes {
    pub fn get(&self, name: Name) -> Option<&Local> {
        self.innermost.get(&name).map(|&index| &self.bindings[index].local)
    }

    /// Does nothing if there is no such local.
    pub fn set(&mut self, name: Name, local: Local) {
        if let Some(&index) = self.innermost.get(&name) {
            self.replace(index, local);
        }
    }

    pub fn declare(&mut self, name: Name, local: Local) {
        let hidden = self.innermost.insert(name, self.bindings.len());
        self.bindings.push(Binding { name, local, hidden });
    }

    pub fn is_declared_since(&self, name: Name, mark: Mark) -> bool {
        self.innermost.get(&name).is_some_and(|&index| index >= mark.bindings)
    }

    pub fn mark(&self) -> Mark {
        Mark { bindings: self.bindings.len(), undo: self.undo.len() }
    }

    /// Drops the block's own locals, and takes back its changes to the others.
    pub fn leave(&mut self, mark: Mark) -> Changes {
        for binding in self.bindings.drain(mark.bindings..).rev() {
            match binding.hidden {
                Some(index) => self.innermost.insert(binding.name, index),
                None => self.innermost.remove(&binding.name),
            };
        }
        let mut changes = Changes::new();
        for (index, earlier) in self.undo.drain(mark.undo..).rev() {
            if let Some(binding) = self.bindings.get_mut(index) {
                let latest = std::mem::replace(&mut binding.local, earlier);
                changes.entry(index).or_insert(latest);
            }
        }
        changes
    }

    pub fn apply(&mut self, changes: Changes) {
        for (index, local) in changes {
            self.replace(index, local);
        }
    }

    /// The changes after one of several paths was taken. With `fork`, a local that only some of them assign is
    /// in doubt because of that node. Without, it counts as assigned.
    pub fn join(&self, paths: Vec<Changes>, fork: Option<NodeId>) -> Changes {
        let path_count = paths.len();
        let mut outcomes = BTreeMap::<usize, Vec<Local>>::new();
        for (index, local) in paths.into_iter().flatten().filter(|(index, _)| *index < self.bindings.len()) {
            outcomes.entry(index).or_default().push(local);
        }
        let join = |(index, mut locals): (usize, Vec<Local>)| {
            let before = &self.bindings[index].local;
            if locals.len() < path_count {
                locals.push(before.clone());
            }
            let value = locals.iter().fold(Value::NONE, |all, local| all.join(&local.value));
            (index, Local { value, doubt: join_doubts(before.doubt, &locals, fork) })
        };
        outcomes.into_iter().map(join).collect()
    }

    fn replace(&mut self, index: usize, local: Local) {
        let earlier = std::mem::replace(&mut self.bindings[index].local, local);
        self.undo.push((index, earlier));
    }
}

fn join_doubts(before: Option<Doubt>, locals: &[Local], fork: Option<NodeId>) -> Option<Doubt> {
    if locals.iter().all(|local| local.doubt == before) {
        return before;
    }
    let mut doubts = locals.iter().filter_map(|local| local.doubt);
    match before {
        Some(Doubt::Declared(_)) if doubts.clone().any(|doubt| !matches!(doubt, Doubt::Overwritten { .. })) => {
            fork.map(Doubt::OneSided)
        }
        // A second `if` that assigns it may well cover the cases that the first one left.
        Some(_) => None,
        None => doubts.next(),
    }
}
