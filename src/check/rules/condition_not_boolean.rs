use crate::check::rule::{Rule, label, misfits, type_names};
use crate::diagnostic::{Diagnostic, Severity};
use crate::sqf::analysis::{Command, Model, NodeId};
use crate::sqf::signatures::Type;

pub const RULE: Rule = Rule {
    code: "condition-not-boolean",
    summary: "A block that must give true or false gives something else.",
    reason: "The blocks of `while`, `waitUntil`, `count`, `&&` and `||` are conditions. Any other value is a type \
        error. A `while` or `&&` whose block ends in an assignment gets no value at all: `=` is not `==`.",
    example: "while {count units player} do {sleep 1};",
    better: "while {count units player > 0} do {sleep 1};",
    find,
};

fn find(model: &Model) -> Vec<Diagnostic> {
    model.commands().filter_map(|(_, command)| check(model, command)).collect()
}

fn check(model: &Model, command: Command) -> Option<Diagnostic> {
    let name = command.name();
    let (block, needs_value) = match name {
        "while" | "&&" | "and" | "||" | "or" => (command.right?, true),
        "waitUntil" => (command.right?, false),
        "count" => (command.left?, false),
        _ => return None,
    };
    let last: NodeId = *model.tree().statements(block).last()?;
    let types = model.node(last).types;
    let given = if needs_value && model.tree().target(last).is_some() {
        "an assignment".into()
    } else if misfits(types, Type::Bool.into()) {
        type_names(types)
    } else {
        return None;
    };
    let message = format!("the block of {name} must end in true or false, and ends in {given}");
    Some(RULE.finding(model, Severity::Error, last, &format!("{name} {}", label(model, last)), message))
}
