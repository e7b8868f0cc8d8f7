use std::collections::BTreeSet;

use crate::check::rule::{Rule, also_at, is_guarded_by};
use crate::check::spelling;
use crate::check::unwritten::{is_guarded, unwritten_reads};
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Access, AccessKind, Model, Space, pattern};
use crate::sqf::signatures::later_command;

pub const RULE: Rule = Rule {
    code: "undefined-global",
    summary: "A global or a function is read, and nothing sets it.",
    reason: "The read gives nil, so a call does nothing and an `if` runs neither branch. Names that are built by \
        `format`, declared in `CfgFunctions`, given in the editor or set by the game are sound. So is a read with a \
        default, or in a file that tests the name with `isNil`. It is a warning if only another file tests it, and \
        a note if it seems to be an add-on's name, or stands under a test of `worldName`.",
    example: "income_factor = 8;\nincome = 5 * income_facter;",
    better: "income_factor = 8;\nincome = 5 * income_factor;",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    let written: Vec<&str> = model.names.written(Space::Global).map(|write| write.name.as_str()).collect();
    let add_on_tags = add_on_tags(model);
    let mut findings = Vec::new();
    for mut reads in unwritten_reads(model, Space::Global) {
        reads.retain(|read| matches!(read.kind, AccessKind::Read) && !is_guarded(model, read));
        let Some(&read) = reads.first() else { continue };
        let mut finding =
            RULE.finding(model, severity(model, read, &add_on_tags), read.node, &read.name, message(model, read));
        if findings.len() < spelling::SEARCHES_MAX {
            finding.remedy = spelling::nearest(&read.name, &written).map(|other| format!("did you mean {other}?"));
        }
        findings.push(also_at(model, finding, reads[1..].iter().map(|read| read.node)));
    }
    findings
}

fn severity(model: &Model, read: &Access, add_on_tags: &BTreeSet<&str>) -> Severity {
    // A mission for several maps may name what the editor gives on another.
    let is_for_a_map = is_guarded_by(model, read.node, &["worldName"]);
    if is_for_a_map || tag(&read.key).is_some_and(|it| add_on_tags.contains(it)) || needs_add_on(model, read) {
        Severity::Note
    } else if model.names.is_tested(&read.key, None) || pattern::has_holes(&read.key) {
        Severity::Warning
    } else {
        Severity::Error
    }
}

/// The tags of add-ons: the mission asks `isNil` of some name under each, and sets none there.
fn add_on_tags(model: &Model) -> BTreeSet<&str> {
    let mut tags: BTreeSet<&str> = model.names.tested().filter_map(tag).collect();
    for own in model.names.written(Space::Global).filter_map(|write| tag(&write.key)) {
        tags.remove(own);
    }
    tags
}

/// Whether the script first leaves unless a name of that tag exists, which no other script sets. It patches an add-on.
fn needs_add_on(model: &Model, read: &Access) -> bool {
    let tree = model.tree();
    let root = model.program.script_of(read.node).root;
    let exits = tree.statements(root).iter().take(5).filter(|&&it| tree.command_name(it) == Some("exitWith"));
    let mut tested = exits.filter_map(|&exit| tree.text(tree.operand_of(tree.condition_of(exit)?, "isNil")?));
    tested.any(|name| {
        let key = name.to_ascii_lowercase();
        let accesses = model.names.variables.get(&(Space::Global, key.as_str().into())).into_iter().flatten();
        let mut writes = accesses.filter(|access| access.is_write());
        tag(&key).is_some() && tag(&key) == tag(&read.key) && writes.all(|write| tree.contains(root, write.node))
    })
}

fn tag(key: &str) -> Option<&str> {
    Some(key.split_once('_')?.0).filter(|tag| !tag.is_empty())
}

fn message(model: &Model, read: &Access) -> String {
    let name = &read.name;
    let consumer = model.tree().consumer(read.node).filter(|(_, index)| index.is_none());
    if later_command(name).is_some() {
        format!("{name} is no command in Arma 2 OA 1.64, and no script sets a variable of that name")
    } else if matches!(consumer.and_then(|(it, _)| model.tree().command_name(it)), Some("call" | "spawn")) {
        format!("{name} is called, and no script defines it")
    } else if model.names.variables[&(Space::Global, read.key.clone())].iter().any(Access::is_write) {
        format!("{name} is read, and no script gives it a first value")
    } else {
        format!("{name} is read, and no script sets it")
    }
}
