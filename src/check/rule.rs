//! What a rule is, and the words that rules share.

use std::collections::BTreeMap;

use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Kind, Model, NodeId, pattern};
use crate::sqf::signatures::{Type, Types};

/// A finding lists this many of the further places that share its cause.
const FURTHER_PLACES_MAX: usize = 20;
pub const ALSO_HERE: &str = "also here";

pub struct Rule {
    pub code: &'static str,
    /// What it finds, in one line.
    pub summary: &'static str,
    /// Why that is a fault, and what the rule leaves alone.
    pub reason: &'static str,
    /// An `init.sqf` that the rule flags.
    pub example: &'static str,
    /// The same script, fixed.
    pub better: &'static str,
    pub find: fn(&Model) -> Vec<Diagnostic>,
}

impl Rule {
    /// In a file that nothing runs, a finding is only a note.
    pub fn finding(
        &self,
        model: &Model,
        severity: Severity,
        node: NodeId,
        subject: &str,
        message: String,
    ) -> Diagnostic {
        let subject = pattern::shown(subject);
        let finding = Diagnostic::new(severity, self.code, model.location(node), &subject, pattern::shown(&message));
        if model.is_reached(node) {
            return finding;
        }
        Diagnostic { severity: Severity::Note, ..finding }.with_note("no script runs this file")
    }
}

/// Adds the other places at which the same fault shows.
pub fn also_at(model: &Model, mut finding: Diagnostic, nodes: impl IntoIterator<Item = NodeId>) -> Diagnostic {
    let mut last = finding.location.clone();
    for location in nodes.into_iter().take(FURTHER_PLACES_MAX).map(|node| model.location(node)) {
        if (&location.file, location.line) != (&last.file, last.line) {
            last = location.clone();
            finding = finding.with_related(location, ALSO_HERE);
        }
    }
    finding
}

/// The groups are in the order of their keys, and none is empty.
pub fn grouped<T, K: Ord>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let mut groups = BTreeMap::<K, Vec<T>>::new();
    for item in items {
        groups.entry(key(&item)).or_default().push(item);
    }
    groups.into_values().collect()
}

/// A word for an expression that edits elsewhere leave as it is: its variable, text or command.
pub fn label(model: &Model, node: NodeId) -> String {
    let tree = model.tree();
    match tree.kind(node) {
        Kind::Variable(name) | Kind::Assign(name, _) => tree.spelling(*name).to_string(),
        Kind::Text(text) => text.chars().take(40).collect(),
        Kind::Command(command) => command.name().into(),
        Kind::Number(number) => number.to_string(),
        Kind::Array(_) => "[]".into(),
        Kind::Block(_) | Kind::Opaque(_) => "{}".into(),
    }
}

/// Such as "Array or Config".
pub fn type_names(types: Types) -> String {
    let names: Vec<String> = (types - Type::Nothing).iter().map(|it| it.to_string()).collect();
    if names.len() > 4 { format!("{} or the like", names[..3].join(", ")) } else { names.join(" or ") }
}

/// Whether no value of the `given` types is among those `taken`. Nil is passed over.
pub fn misfits(given: Types, taken: Types) -> bool {
    let given = given - Type::Nothing;
    !given.is_empty() && given.is_disjoint(taken)
}

/// Whether a condition around the node uses one of these commands.
pub fn is_guarded_by(model: &Model, node: NodeId, commands: &[&str]) -> bool {
    let tree = model.tree();
    let is_wanted = |inner| tree.command_name(inner).is_some_and(|name| commands.contains(&name));
    tree.guards(node).any(|guard| tree.glance(guard).any(is_wanted))
}
