use foldhash::HashMap;

use crate::check::rule::{Rule, also_at, grouped};
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::Assumption;
use crate::sqf::analysis::{Access, AccessKind, Model, Name, Space, pattern};
use crate::sqf::signatures::{Type, Types};

pub const RULE: Rule = Rule {
    code: "group-default",
    summary: "A group's `getVariable` relies on its default.",
    reason: "WASP's makers report that a group gives nil for an unset variable, whatever the default. The community \
        wiki says that the default works: `--assume default=honoured` turns the rule off. A holder counts as a group \
        if it is known to be one, if its name holds groups elsewhere, or if the variable is only seen on groups. A result that is tested with \
        `isNil` is left alone.",
    example: "_group = group player;\n_group setVariable [\"kills\", (_group getVariable [\"kills\", 0]) + 1];",
    better: "_group = group player;\n_kills = _group getVariable \"kills\";\nif (isNil \"_kills\") then {_kills = 0};\n\
        _group setVariable [\"kills\", _kills + 1];",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    if model.program.engine.has(Assumption::GroupHonoursDefault) {
        return Vec::new();
    }
    let tally = tally(model);
    let mut findings = Vec::new();
    for ((_, key), accesses) in model.names.variables.iter().filter(|((space, _), _)| *space == Space::Entity) {
        let is_on = |only: Type| accesses.iter().any(|access| holder(model, access) == only);
        let is_group_variable = !pattern::has_holes(key) && is_on(Type::Group) && !is_on(Type::Object);
        let is_on_group = |read: &Access| {
            let types = holder(model, read);
            let by_name = || usual_type(model, &tally, read).map_or(is_group_variable, |usual| usual == Type::Group);
            types == Type::Group || types.contains(Type::Group) && by_name()
        };
        let reads = accesses.iter().filter(|access| matches!(access.kind, AccessKind::ReadWithDefault));
        let reads = reads.filter(|read| is_on_group(read) && !is_tested(model, read));
        for reads in grouped(reads, |read| model.tree().statement_of(read.node)) {
            let name = &reads[0].name;
            let message = format!("a group that lacks \"{name}\" gives nil, and not this default");
            let finding = RULE.finding(model, Severity::Warning, reads[0].node, name, message);
            let finding = finding.with_gone_under([Assumption::GroupHonoursDefault]);
            findings.push(also_at(model, finding, reads[1..].iter().map(|read| read.node)));
        }
    }
    findings
}

/// How often each name is known to hold a group, and an object.
fn tally(model: &Model) -> HashMap<(Name, Types), usize> {
    let mut tally = HashMap::default();
    for node in model.tree().nodes() {
        if let Some(name) = model.tree().variable(node) {
            *tally.entry((name, model.node(node).likely - Type::Nothing)).or_default() += 1;
        }
    }
    tally
}

/// What the holder's variable holds wherever its type is known.
fn usual_type(model: &Model, tally: &HashMap<(Name, Types), usize>, read: &Access) -> Option<Type> {
    let name = model.tree().variable(model.tree().command(read.node)?.left?)?;
    let count = |only: Type| tally.get(&(name, only.into())).copied().unwrap_or_default();
    if matches!(model.tree().key(name).as_str(), "_x" | "_this") {
        return None;
    }
    match (count(Type::Group), count(Type::Object)) {
        (groups, objects) if groups > 4 * objects => Some(Type::Group),
        (_, objects) => (objects > 0).then_some(Type::Object),
    }
}

fn holder(model: &Model, access: &Access) -> Types {
    let holder = model.tree().command(access.node).and_then(|command| command.left);
    holder.map_or(Types::all(), |holder| model.node(holder).likely - Type::Nothing)
}

fn is_tested(model: &Model, read: &Access) -> bool {
    let tree = model.tree();
    let local = tree.parent(read.node).and_then(|parent| tree.target(parent));
    let names_it = |node| tree.text(node).is_some_and(|text| text.eq_ignore_ascii_case(&read.key));
    let tests_it = |node| tree.command_name(node) == Some("isNil") && tree.glance(node).any(names_it);
    local.is_some_and(|local| model.is_tested_near(tree.key(local), read.node))
        || tree.ancestors(read.node).any(|outer| tree.command_name(outer) == Some("isNil"))
        || tree.guards(read.node).any(|guard| tree.glance(guard).any(tests_it))
}
